"""Who may do what."""

import json
import os
import shutil
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from support import art, contents, data_uri, flip_job, flipd, needs_root, save, until


def showing(image, **keys):
    return {"size": [8, 8], "layers": [{"image": str(image)}], **keys}


@pytest.fixture
def root(tmp_path):
    """A root, beside a folder with a secret in it."""
    for name, colour in (("root", "green"), ("rootless", "red")):
        (tmp_path / name).mkdir()
        Image.new("RGB", (8, 8), colour).save(tmp_path / name / "a.png")
    return tmp_path / "root"


def test_paths_never_leave_a_root(serve, root):
    outside = root.parent / "rootless"
    for name, target in {"out": outside, "rel": "../rootless", "pic.png": outside / "a.png", "in": root}.items():
        (root / name).symlink_to(target)
    daemon = serve("--root", root)
    for folder in (
        "../rootless",
        outside,
        "out",
        "rel",
        "in/../rootless",
        "new/../../rootless",
        "/no/such",
        "/proc/self/cwd",
    ):
        for job in (showing(f"{folder}/a.png"), showing("a.png", output=f"{folder}/%d.ppm")):
            answer = daemon.request("POST", "/v1/jobs", job)
            assert answer.status == 403 or (str(folder).startswith("new") and answer.status == 422), (job, answer.body)
    assert daemon.request("POST", "/v1/jobs", showing("pic.png")).status == 403
    assert daemon.request("POST", "/v1/jobs", showing("a.png"), base=outside).status == 403
    assert (
        daemon.request(
            "POST", "/v1/jobs", {"size": [8, 8], "layers": [{"text": {"string": "x", "font": "out/a.ttf"}}]}
        ).status
        == 403
    )
    daemon.run(showing("in/../root/a.png", output="in/made/%d.ppm"))
    assert (root / "made/0.ppm").exists() and os.listdir(outside) == ["a.png"]


def test_a_link_that_is_swapped_in_later_leads_nowhere(serve, root):
    outside = root.parent / "rootless"
    daemon = serve("--root", root, "--workers", 1)
    (root / "real").mkdir()
    (root / "out").symlink_to("real")
    writing = daemon.submit({"size": [500, 500], "duration": 30000, "output": "out/%d.png"})
    until(lambda: (root / "out/0.png").exists())
    (root / "link").symlink_to(outside)
    (root / "link").rename(root / "out")
    assert daemon.wait(writing)["error"]["code"] == "forbidden-path"
    assert os.listdir(outside) == ["a.png"]

    done = daemon.run(showing("a.png", output="b.png"))["id"]
    for name in ("a.png", "b.png"):
        (root / name).unlink()
        (root / name).symlink_to(outside / "a.png")
    assert daemon.request("GET", f"/v1/jobs/{done}/files/0").status == 404
    assert daemon.request("GET", f"/v1/jobs/{done}/frame").status == 403


def test_the_state_folder_is_out_of_reach(serve):
    for daemon in (serve(), serve("--root", "/")):
        spooled = daemon.run({"size": [8, 8]})["id"]
        for job in (
            showing(daemon.state / f"spool/{spooled}/0.ppm"),
            {"size": [8, 8], "output": f"{daemon.state}/x/a.ppm"},
        ):
            assert daemon.request("POST", "/v1/jobs", job).status == 403


def test_a_file_that_the_daemon_knows_is_out_of_reach_in_the_state_folder(daemon, tmp_path):
    (tmp_path / "art").mkdir()
    daemon.run(showing(shutil.copy(art("star.png"), tmp_path / "art")))
    # Moving its folder leaves the file itself unchanged.
    moved = (tmp_path / "art").rename(daemon.state / "art")
    assert daemon.request("POST", "/v1/jobs", showing(moved / "star.png")).status == 403


def test_a_fifo_or_a_device_is_refused(daemon, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    for path in (tmp_path / "fifo", "/dev/zero", tmp_path):
        assert "not a regular file" in daemon.request("POST", "/v1/jobs", showing(path)).json["detail"]
        assert "not a regular file" in flipd("render", "-", "-o", "-", input=json.dumps(showing(path)), status=2).stderr


@pytest.mark.parametrize(
    "output", ["out/%03d.ppm", "all.rgba", "a.gif", "out/%d.gif", {"path": "%d.png", "frames": [3, 5]}]
)
def test_submit_carries_files_and_fetches_frames(output, serve, tmp_path):
    daemon = serve("--shared")
    for name in ("here", "there"):
        save(tmp_path / name / "job.json", flip_job(output=output))
    flipd("render", tmp_path / "here/job.json")
    status = json.loads(flipd("submit", tmp_path / "there/job.json", "--socket", daemon.socket, "--json").stdout)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert status["output"].startswith(str(tmp_path / "there")) and contents(daemon.state / "spool") == {}


def test_submit_says_what_to_do_when_the_files_are_too_large(serve, tmp_path):
    daemon = serve("--shared", "--limit", "jobBytes=10k")
    run = flipd("submit", save(tmp_path / "job.json", flip_job(output="a.ppm")), "--socket", daemon.socket, status=2)
    assert "flipd render" in run.stderr and "--root" in run.stderr


def test_a_shared_daemon_runs_only_the_operators_shaders(serve, tmp_path):
    for folder in ("shaders", "root"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{folder}.glsl").write_text("vec4 transition(vec2 uv) { return vec4(0, 1, 0, 1); }")
    own = tmp_path / "root/root.glsl"
    with_folder = serve("--shared", "--root", own.parent, "--shaders", tmp_path / "shaders")

    def job(shader):
        return {"size": [8, 8], "layers": [{"animations": [{"transition": {"shader": str(shader)}}]}]}

    assert with_folder.frame(job("shaders.glsl"), 0.1)[4, 4].tolist() == [0, 255, 0, 255]
    carried = job("shaders.glsl") | {"files": {"shaders.glsl": data_uri(own)}}
    for daemon in (with_folder, serve("--shared", "--root", own.parent)):
        for refused in (job(own), job("../root/root.glsl"), job(data_uri(own)), carried):
            assert daemon.request("POST", "/v1/jobs", refused).status == 403


def as_user(user, daemon, path, *options):
    for folder in (daemon.socket.parent, daemon.socket.parent.parent):
        folder.chmod(0o755)
    daemon.socket.chmod(0o666)
    command = [shutil.which("curl"), "-s", "--unix-socket", daemon.socket, *options, f"http://localhost{path}"]
    return json.loads(subprocess.run(command, user=user, cwd="/", capture_output=True, check=True).stdout)


@needs_root
def test_a_personal_daemon_serves_only_its_user(daemon):
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o600
    assert as_user(61001, daemon, "/v1/health")["code"] == "forbidden-user"


@needs_root
def test_users_of_a_shared_daemon_are_kept_apart(serve):
    daemon = serve("--shared", "--limit", "userJobs=1", "--limit", "userSpoolBytes=1g")
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o660
    slow = json.dumps({"size": [2000, 2000], "duration": 30000, "output": {"format": "png"}})
    first, second = (
        as_user(user, daemon, "/v1/jobs", "-d", slow, "-H", "Idempotency-Key: k")["id"] for user in (61001, 61002)
    )
    assert first != second
    until(lambda: as_user(61001, daemon, f"/v1/jobs/{first}")["state"] == "running")
    assert as_user(61001, daemon, "/v1/jobs", "-d", slow)["status"] == 429
    assert [job["id"] for job in as_user(61002, daemon, "/v1/jobs")["jobs"]] == [second]
    for method, route in [
        ("GET", ""),
        ("GET", "/events"),
        ("GET", "/files/0"),
        ("GET", "/frame"),
        ("POST", "/cancel"),
        ("DELETE", ""),
    ]:
        assert as_user(61002, daemon, f"/v1/jobs/{first}{route}", "-X", method)["status"] == 404
    assert as_user(61001, daemon, f"/v1/jobs/{first}")["state"] == "running"


def test_a_users_spool_is_limited(serve):
    daemon = serve("--shared", "--limit", "userSpoolBytes=100k")
    assert daemon.request("POST", "/v1/jobs", {"size": [400, 400]}).status == 422
    first = daemon.run({"size": [150, 150]})["id"]
    assert daemon.request("POST", "/v1/jobs", {"size": [150, 150]}).status == 429
    daemon.request("DELETE", f"/v1/jobs/{first}")
    daemon.request("DELETE", f"/v1/jobs/{daemon.run({'size': [150, 150]})['id']}")
    growing = showing(data_uri(art("sticker.png")), duration=30000, output={"format": "png"})
    assert "userSpoolBytes" in daemon.wait(daemon.submit(growing))["error"]["detail"]
    assert contents(daemon.state / "spool") == {}
    turning = {"image": growing["layers"][0]["image"], "animations": [{"duration": 30000, "to": {"rotateZ": 1e8}}]}
    endless = {"size": [64, 64], "layers": [turning], "output": {"format": "gif"}}
    assert "userSpoolBytes" in daemon.wait(daemon.submit(endless))["error"]["detail"]


def test_the_count_of_stored_bytes_stays_true(serve):
    daemon = serve("--shared", "--workers", 1)

    def stored():
        return int(daemon.request("GET", "/metrics").body.split()[-1])

    ids = [daemon.submit({"size": [8, 8], "duration": 30000, "output": {"format": "ppm"}}) for _ in range(6)]
    daemon.run({"size": [8, 8]})
    for job_id in reversed(ids):
        daemon.request("POST", f"/v1/jobs/{job_id}/cancel")
    assert 0 < stored() - sum(map(len, contents(daemon.state / "spool").values())) < 1000
    with ThreadPoolExecutor(6) as pool:
        for job in daemon.request("GET", "/v1/jobs").json["jobs"]:
            list(pool.map(daemon.request, ["DELETE"] * 6, [f"/v1/jobs/{job['id']}"] * 6))
    assert stored() == 0
