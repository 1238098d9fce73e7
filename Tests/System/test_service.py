"""The units, under a real systemd."""

import json
import re
import shutil
import time

import pytest
from host import ROOT, contents, until
from machine import DROP_INS, EXAMPLE
from PIL import Image

SQUARE = {"size": [32, 32], "duration": 0.1, "layers": [{"size": [16, 16], "background": "red"}]}
LONG = f"{EXAMPLE} --count 1500 --format png"


@pytest.fixture
def machine(booted):
    yield booted
    booted.sh(
        f"""systemctl stop flipd.service
        rm -rf {DROP_INS} /var/lib/flipd /var/cache/flipd /srv/flipd /home/*/*
        systemctl daemon-reload; systemctl reset-failed; systemctl start flipd.socket"""
    )


@pytest.fixture(scope="module")
def undisturbed(booted):
    """The frames of LONG, drawn with no daemon."""
    booted.sh(f"flipd render {LONG} -o undisturbed/%d.png")
    return contents(booted.path("/root/undisturbed"))


def start_long_job(machine):
    # With many cores, the job would be over before it could be disturbed.
    machine.drop_in('Environment="FLIPD_OPTIONS=--workers 2"')
    job_id = machine.sh(f"flipd submit --detach {LONG} -o frames/%d.png", "ann")
    until(lambda: machine.status(job_id)["framesDone"] >= 50)
    return job_id


def finish(machine, job_id):
    machine.sh(f"flipd wait {job_id} -o frames/%d.png", "ann")
    return contents(machine.path("/home/ann/frames"))


def spooled(machine, job_id):
    """When each of a job's spooled frames was written."""
    return {path.name: path.stat().st_mtime_ns for path in machine.path(f"/var/lib/flipd/spool/{job_id}").glob("*.png")}


def share_folder(machine):
    """As docs/operating.md says."""
    machine.sh(
        f"""install -d -m 2770 -g flipd /srv/flipd
        install -D -m 644 -t {DROP_INS} /usr/share/doc/flipd/systemd/shared-folder.conf
        systemctl daemon-reload; systemctl try-restart flipd.service"""
    )


def test_the_first_request_starts_the_service(machine):
    assert (machine.show("ActiveState", "flipd.socket"), machine.show("ActiveState")) == ("active", "inactive")
    code, health = machine.request("/v1/health")
    assert (code, health["backend"].lower()) == (200, "osmesa")
    assert (machine.show("Type"), machine.show("ActiveState")) == ("notify", "active")
    assert machine.sh(f"stat -c %U /proc/{machine.show('MainPID')}") == "flipd"


def test_systemd_finds_no_fault_in_the_units(machine):
    done = machine.run("systemd-analyze verify --man=no flipd.service flipd.socket")
    assert done.stdout + done.stderr == ""


def test_the_exposure_is_at_most_1_5(machine):
    report = machine.sh("systemd-analyze security flipd.service")
    assert float(re.search(r"Overall exposure level for flipd.service: ([\d.]+)", report)[1]) <= 1.5


def test_the_sandbox_is_in_force(machine):
    # In a container, systemd passes over what it cannot set up, and the other tests would then show nothing.
    machine.request("/v1/health")
    worker = machine.workers()[0]
    status = machine.sh(f"cat /proc/{worker}/status")
    assert {"Seccomp:\t2", "NoNewPrivs:\t1", "CapBnd:\t0000000000000000"} <= set(status.splitlines())
    mounts = {line.split()[4]: line.split()[5] for line in machine.sh(f"cat /proc/{worker}/mountinfo").splitlines()}
    assert (mounts["/"][:2], mounts["/var/lib/flipd"][:2]) == ("ro", "rw")
    assert machine.sh(f"ls /proc/{worker}/root/home") == ""
    assert machine.sh(f"readlink /proc/{worker}/ns/net") != machine.sh("readlink /proc/1/ns/net")


def test_a_member_gets_frames_from_submit(machine):
    machine.sh(f"cp -r $(dirname {EXAMPLE}) cards; flipd submit cards/tap-to-reveal.json", "ann")
    machine.sh(f"flipd render {EXAMPLE} -o direct/%04d.ppm", "ann")
    frames = contents(machine.path("/home/ann/cards/out/tap-to-reveal"))
    assert len(frames) > 90 and frames == contents(machine.path("/home/ann/direct"))
    assert machine.sh("stat -c %U cards/out/tap-to-reveal/0000.ppm", "ann") == "ann"


def test_another_user_is_refused(machine):
    assert machine.sh("stat -c '%a %G' /run/flipd.sock") == "660 flipd"
    refusal = machine.run(f"flipd submit {EXAMPLE} -o frames/%d.ppm", "eve", status=3)
    assert "group" in refusal.stderr
    assert machine.show("ActiveState") == "inactive"


def test_members_cannot_see_each_others_jobs(machine):
    job = {**SQUARE, "output": {"format": "png"}}
    ids = {user: machine.request("/v1/jobs?wait=true", user, job)[1]["id"] for user in ("ann", "bob")}
    for user, job_id in ids.items():
        assert [status["id"] for status in machine.request("/v1/jobs", user)[1]["jobs"]] == [job_id]
    for method, tail in [("GET", ""), ("GET", "/files/0"), ("POST", "/cancel"), ("DELETE", "")]:
        assert machine.request(f"/v1/jobs/{ids['ann']}{tail}", "bob", method=method)[0] == 404
    assert machine.status(ids["ann"])["state"] == "done"
    for folder in ("/var/lib/flipd", "/var/cache/flipd"):
        assert "Permission denied" in machine.run(f"ls {folder}", "bob", status=2).stderr


def test_a_job_goes_on_after_a_restart(machine, undisturbed):
    job_id = start_long_job(machine)
    before = spooled(machine, job_id)
    machine.sh("systemctl restart flipd.service")
    assert machine.status(job_id)["state"] != "done"
    assert finish(machine, job_id) == undisturbed
    assert len(before.items() & spooled(machine, job_id).items()) >= 50, "the job began again"


def test_a_killed_worker_is_replaced(machine, undisturbed):
    job_id = start_long_job(machine)
    daemon, workers = machine.show("MainPID"), machine.workers()
    machine.sh(f"kill -KILL {workers[0]}")
    assert machine.status(job_id)["state"] == "running"
    assert finish(machine, job_id) == undisturbed
    assert (machine.show("MainPID"), len(machine.workers())) == (daemon, len(workers))


def test_a_killed_daemon_comes_back_with_no_request(machine, undisturbed):
    job_id = start_long_job(machine)
    machine.sh(f"kill -KILL {machine.show('MainPID')}")
    assert len(spooled(machine, job_id)) < len(undisturbed)
    until(lambda: len(spooled(machine, job_id)) == len(undisturbed), seconds=200)
    assert machine.show("NRestarts") == "1"
    assert finish(machine, job_id) == undisturbed


def test_a_job_goes_on_after_a_reboot_with_no_request(machine, undisturbed):
    job_id = start_long_job(machine)
    machine.power_off()
    assert len(spooled(machine, job_id)) < len(undisturbed)
    machine.boot()
    until(lambda: len(spooled(machine, job_id)) == len(undisturbed), seconds=200)
    assert finish(machine, job_id) == undisturbed


def test_the_watchdog_spares_a_live_daemon_and_replaces_a_hung_one(machine):
    machine.request("/v1/health")
    assert machine.show("WatchdogUSec") == "30s"
    machine.drop_in("WatchdogSec=2")
    machine.sh("systemctl restart flipd.service")
    daemon = machine.show("MainPID")
    # Time passing is the subject: the daemon has to outlive two periods of the watchdog.
    time.sleep(5)
    assert machine.show("MainPID") == daemon
    machine.sh(f"kill -STOP {daemon}")
    until(lambda: machine.show("MainPID") not in ("0", daemon))
    assert machine.request("/v1/health")[0] == 200


def test_a_stop_is_clean_and_leaves_the_socket(machine):
    start_long_job(machine)
    began = time.monotonic()
    machine.sh("systemctl stop flipd.service")
    assert time.monotonic() - began < 30
    assert (machine.show("Result"), machine.show("ExecMainStatus")) == ("success", "0")
    assert machine.request("/v1/health")[0] == 200


def test_journald_reads_the_priorities(machine):
    job_id = machine.request("/v1/jobs?wait=true", job={**SQUARE, "output": {"format": "png"}})[1]["id"]
    worker = machine.workers()[0]
    machine.sh(f"kill -KILL {worker}")
    log = until(lambda: len(lines := machine.log()) >= 3 and lines)
    assert [priority for priority, _ in log] == [5, 6, 4], log
    assert "listening on systemd's socket" in log[0][1]
    assert log[1][1].startswith(f"job {job_id} done") and log[2][1].startswith(f"worker {worker} is replaced")


def test_a_daemon_that_cannot_start_logs_an_error(machine):
    machine.drop_in('Environment="FLIPD_OPTIONS=--root /srv/missing"')
    machine.sh("systemctl start flipd.service", status=1)
    assert "/srv/missing" in machine.sh("journalctl --sync; journalctl -t flipd -p err -o cat")


def test_the_drop_in_leaves_frames_that_members_can_read(machine):
    card = {"size": [24, 32], "image": "back.png"}
    job = {**SQUARE, "layers": [card], "output": "/srv/flipd/out/%d.png"}
    assert machine.request("/v1/jobs?wait=true", job={**SQUARE, "output": job["output"]})[0] == 403
    share_folder(machine)
    machine.sh(f"cp $(dirname {EXAMPLE})/art/back.png /srv/flipd", "ann")
    code, status = machine.request("/v1/jobs?wait=true", job=job)
    assert (code, status["state"]) == (200, "done"), status
    machine.sh("cp /srv/flipd/out/0.png .; rm -r /srv/flipd/out", "bob")
    assert Image.open(machine.path("/home/bob/0.png")).size == (32, 32)
    machine.sh("ls /srv/flipd", "eve", status=2)
    assert machine.request("/v1/jobs", job={**job, "output": "/var/cache/flipd/%d.png"})[0] == 403


@pytest.mark.parametrize("font", ["sans", "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"])
@pytest.mark.parametrize("ending", ["gif", "webp"])
def test_text_and_animations_work_in_the_sandbox(machine, font, ending):
    flip = {"transition": "flipFromRight", "duration": 0.4, "face": {"background": "red"}}
    card = {"size": [120, 60], "text": {"string": "Ace", "size": 40, "font": font}, "animations": [flip]}
    job = json.dumps({"size": [120, 60], "background": "white", "layers": [card]})
    # As on a machine whose font cache is stale: fontconfig then wants a folder to write to.
    machine.sh("rm -rf /var/cache/fontconfig/*")
    assert "warning" not in machine.run(f"flipd submit - -o served.{ending}", "ann", input=job).stderr
    machine.sh(f"flipd render - -o direct.{ending}", "ann", input=job)
    served, direct = (machine.path(f"/home/ann/{name}.{ending}") for name in ("served", "direct"))
    assert served.read_bytes() == direct.read_bytes()
    animation = Image.open(served)
    assert animation.n_frames > 5 and sum(animation.convert("L").histogram()[:64]) > 200
    assert [line for line in machine.log() if not re.search(r"listening on|^job \w+ done", line[1])] == []


def test_every_image_format_loads_in_the_sandbox(machine):
    names = ["phone.heic", "scan.tif", "display-p3.png", "progressive.jpg", "really-a-webp.jpg"]
    for name in names:
        shutil.copy(ROOT / "Tests/Reference/inputs" / name, machine.path("/home/ann"))
    machine.sh(f"flipd flip {' '.join(names)} --size 64x64 --print-job -o unused.gif >job.json", "ann")
    machine.sh("flipd submit job.json -o served.rgba; flipd render job.json -o direct.rgba; cmp *.rgba", "ann")


def test_mesa_keeps_its_shaders_in_the_cache_folder(machine):
    machine.sh(f"flipd submit {EXAMPLE} --count 4 -o frames/%d.ppm", "ann")
    until(lambda: list(machine.path("/var/cache/flipd").glob("mesa_shader_cache*/*/*")))


def test_the_personal_service(machine):
    machine.sh("systemctl start user@$(id -u eve).service")
    try:
        done = machine.run("systemd-analyze --user verify --man=no flipd.service flipd.socket", "eve")
        assert done.stdout + done.stderr == ""
        machine.sh("systemctl --user enable --now flipd.socket", "eve")
        assert machine.sh("stat -c %a $XDG_RUNTIME_DIR/flipd.sock", "eve") == "600"
        assert machine.sh("systemctl --user is-active flipd.service", "eve", status=3) == "inactive"

        job = {**SQUARE, "output": "frames/%d.png"}
        _, status = machine.request("/v1/jobs?wait=true", "eve", job, socket="$XDG_RUNTIME_DIR/flipd.sock")
        assert (status["state"], status["output"]) == ("done", "/home/eve/frames/%d.png")
        assert machine.path("/home/eve/.local/state/flipd/journal.sqlite").exists()
        machine.sh("systemctl --user restart flipd.service", "eve")
        assert status["id"] in machine.sh("flipd status", "eve")
        machine.sh(f"flipd submit {EXAMPLE} --count 4 -o card.gif", "eve")
        assert Image.open(machine.path("/home/eve/card.gif")).n_frames == 4
        assert machine.show("ActiveState") == "inactive"

        machine.sh("systemctl --user disable --now flipd.socket; test ! -e $XDG_RUNTIME_DIR/flipd.sock", "eve")
    finally:
        machine.sh("systemctl stop user@$(id -u eve).service")
