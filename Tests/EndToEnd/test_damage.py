"""What happens when the state folder, a disk or an output folder is damaged. No loss is silent."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import FLIPD, ROOT, contents, flip_job, flipd, journal, long_job, read, save, until

SMALL = {"size": [8, 8], "background": "red"}


def test_a_clean_stop_leaves_no_log(daemon):
    job_id = daemon.run(SMALL)["id"]
    daemon.submit(long_job())
    assert daemon.stop() == 0
    assert [path.name for path in daemon.state.glob("journal*")] == ["journal.sqlite"]
    daemon.start()
    assert daemon.status(job_id)["state"] == "done" and "error" not in daemon.log.read_text()


@pytest.mark.parametrize("lost", ["journal.sqlite", "journal.sqlite-wal", "journal.sqlite*"])
def test_spools_outlive_their_journal(lost, daemon):
    job_id = daemon.run(flip_job())["id"]
    daemon.stop(signal.SIGKILL)
    before = contents(daemon.state / "spool")
    for path in daemon.state.glob(lost):
        path.unlink()
    daemon.start()
    log = daemon.log.read_text()
    assert contents(daemon.state / "spool") == before and len(before) == 13
    assert "is missing" in log and f"does not know ({job_id}); they are kept" in log
    assert len(list(daemon.state.glob("lost-*-wal"))) == (lost == "journal.sqlite")
    daemon.run(SMALL)


@pytest.mark.parametrize("log", [b"", b"garbage " * 1000])
def test_jobs_that_went_with_a_damaged_log_are_counted(log, daemon, tmp_path):
    daemon.run(SMALL)
    daemon.stop()
    daemon.start()
    for number in range(2):
        daemon.run(SMALL | {"output": f"{tmp_path}/{number}.ppm"})
    daemon.stop(signal.SIGKILL)
    (daemon.state / "journal.sqlite-wal").write_bytes(log)
    daemon.start()
    missing = 3 - len(daemon.request("GET", "/v1/jobs").json["jobs"])
    assert f"missing the last {missing} job(s)" in daemon.log.read_text()


@pytest.mark.parametrize("is_backup", [True, False])
def test_a_journal_replaced_under_the_daemon_is_saved_and_harms_no_other(is_backup, daemon):
    path, older = daemon.state / "journal.sqlite", daemon.run(SMALL)["id"]
    daemon.stop()
    backup = path.read_bytes() if is_backup else b""
    daemon.start()
    newer = daemon.run(SMALL)["id"]
    path.unlink()
    path.write_bytes(backup)
    assert daemon.request("POST", "/v1/jobs", SMALL).status == 503 and daemon.stop() == 0
    daemon.start()
    listed = [job["id"] for job in daemon.request("GET", "/v1/jobs").json["jobs"]]
    assert listed == ([older] if is_backup else [newer, older])
    assert [newer.encode() in saved.read_bytes() for saved in daemon.state.glob("lost-*.sqlite")] == [True] * is_backup


def test_a_spool_that_was_removed_is_made_again(daemon):
    shutil.rmtree(daemon.state / "spool")
    assert daemon.request("DELETE", f"/v1/jobs/{daemon.run(SMALL)['id']}").status == 204
    assert contents(daemon.state / "spool") == {}


def test_a_journal_that_is_no_database_is_left_alone(daemon):
    daemon.run(SMALL)
    daemon.stop()
    (daemon.state / "journal.sqlite").write_bytes(b"garbage " * 1000)
    before = contents(daemon.state)
    assert "move it" in flipd("serve", "--state", daemon.state, "--socket", daemon.socket, status=1).stderr
    assert contents(daemon.state) == before


@pytest.mark.parametrize("lost", ["journal.sqlite", "journal.sqlite-wal", "journal.sqlite*"])
def test_a_journal_deleted_under_the_daemon_takes_no_job_and_is_saved_again(lost, daemon):
    job_id = daemon.run(SMALL)["id"]
    for path in daemon.state.glob(lost):
        path.unlink()
    for answer in (daemon.request("POST", "/v1/jobs", SMALL), daemon.request("GET", "/v1/health")):
        assert answer.status == 503 and "was deleted" in answer.json["detail"]
    assert daemon.stop() == 0
    daemon.start()
    assert [(job["id"], job["state"]) for job in daemon.request("GET", "/v1/jobs").json["jobs"]] == [(job_id, "done")]
    daemon.run(SMALL)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE jobs SET status = '{\"id\": ' WHERE id = ?",
        "UPDATE jobs SET terms = x'00ff' WHERE id = ?",
        "UPDATE jobs SET progress = '[]' WHERE id = ?",
        "UPDATE jobs SET status = json_set(status, '$.outputs[0].width', 9000000000000000000) WHERE id = ?",
        "UPDATE jobs SET status = json_set(status, '$.outputs[0].fileCount', -1) WHERE id = ?",
        "UPDATE jobs SET status = json_set(status, '$.id', 'other') WHERE id = ?",
        "UPDATE jobs SET progress = json_set(progress, '$.runs', json('[[0, 9000000000000000000]]')) WHERE id = ?",
        "UPDATE jobs SET stored_bytes = 9223372036854775807 WHERE id = ?",
        "DELETE FROM texts WHERE id = ?",
    ],
)
def test_a_damaged_row_fails_that_job_alone(damage, daemon):
    done, damaged, sound = daemon.run(SMALL)["id"], daemon.submit(long_job()), daemon.submit(long_job())
    daemon.stop()
    journal(daemon, damage, damaged)
    daemon.start()
    status = daemon.wait(damaged)
    assert status["state"] == "failed" and "damaged" in status["error"]["detail"]
    until(lambda: daemon.status(sound)["state"] == "running" and f"job {damaged} failed" in daemon.log.read_text())
    assert [job["id"] for job in daemon.request("GET", "/v1/jobs").json["jobs"]] == [sound, damaged, done]
    assert daemon.request("DELETE", f"/v1/jobs/{damaged}").status == 204


def test_a_job_that_the_journal_refuses_leaves_no_files_and_takes_no_room(daemon):
    journal(daemon, "CREATE TRIGGER refuse BEFORE INSERT ON jobs BEGIN SELECT RAISE(ABORT, 'refused'); END")
    for job in (SMALL, long_job()):
        assert daemon.request("POST", "/v1/jobs", job).status == 500
    assert b"\nflipd_stored_bytes 0\n" in daemon.request("GET", "/metrics").body
    assert list((daemon.state / "spool").iterdir()) == []


def fill(disk):
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_daemon_starts_on_a_full_disk_and_lets_jobs_be_deleted(stop, daemon, small_disk):
    daemon.stop()
    daemon.state = small_disk / "state"
    daemon.start()
    small = [daemon.run(SMALL | {"output": f"{daemon.socket.parent}/{number}.ppm"})["id"] for number in range(2)]
    large = daemon.submit(long_job())
    assert daemon.wait(large)["state"] == "failed"
    daemon.stop(stop)
    fill(small_disk)
    daemon.start()
    fill(small_disk)
    refusal = daemon.request("POST", "/v1/jobs", SMALL)
    assert refusal.status == 500 and "is full" in refusal.json["detail"] and "DELETE" in refusal.json["detail"]
    assert "is full" in daemon.log.read_text()
    # The first two free no room of their own.
    assert [daemon.request("DELETE", f"/v1/jobs/{each}").status for each in (*small, large)] == [204] * 3
    daemon.run(SMALL)


def test_a_disk_with_no_inodes_left_is_full_too(daemon, small_disk):
    subprocess.run(["mount", "-o", "remount,nr_inodes=60", small_disk], check=True)
    daemon.stop()
    daemon.state = small_disk / "state"
    daemon.start()
    job_id = daemon.submit(SMALL | {"duration": 10})
    assert daemon.wait(job_id)["state"] == "failed"
    daemon.stop()
    with contextlib.suppress(OSError):
        for number in range(60):
            (small_disk / str(number)).touch()
    daemon.start()
    assert "is full" in daemon.request("POST", "/v1/jobs", SMALL).json["detail"]
    assert daemon.request("DELETE", f"/v1/jobs/{job_id}").status == 204
    daemon.run(SMALL)


@pytest.mark.parametrize("name", ["%d.jpg", "%d/a.jpg", "all.rgba", "a.mp4"])
def test_a_job_whose_folder_is_renamed_is_not_done(name, serve, tmp_path):
    daemon = serve("--workers", 1)
    # After this, a job with the same images is accepted with no help from the worker.
    daemon.run(flip_job())
    (worker,) = daemon.workers
    os.kill(worker, signal.SIGSTOP)
    job_id = daemon.submit(flip_job(output=f"{tmp_path}/out/{name}"))
    until((tmp_path / "out").exists)
    (tmp_path / "out").rename(tmp_path / "moved")
    (tmp_path / "out").mkdir()
    os.kill(worker, signal.SIGCONT)
    error = daemon.wait(job_id)["error"]
    assert error["code"] == "write-failed" and f'"{tmp_path}/out" was moved' in error["detail"]


def test_frames_that_went_while_the_daemon_was_stopped_are_drawn_again(daemon, tmp_path):
    job_id = daemon.submit(long_job(output=f"{tmp_path}/out/%d.jpg"))
    until(lambda: daemon.status(job_id)["framesDone"] > 20)
    daemon.stop()
    shutil.rmtree(tmp_path / "out")
    daemon.start()
    until(lambda: all((tmp_path / f"out/{number}.jpg").exists() for number in range(20)))


@pytest.fixture
def late_failing_disk(tmp_path):
    if os.geteuid() != 0 or not os.path.exists("/dev/fuse"):
        pytest.skip("mounting a FUSE disk needs root and /dev/fuse; run as root, and give a container that device")
    disk = tmp_path / "disk"
    disk.mkdir()
    with subprocess.Popen([sys.executable, ROOT / "Tests/EndToEnd/late_failing_disk.py", disk]) as server:
        try:
            until(disk.is_mount)
            yield disk
        finally:
            subprocess.run(["umount", "-l", disk], check=False)
            server.kill()


@pytest.mark.parametrize("name", ["%d.ppm", "%d.png", "all.rgba", "a.gif", "a.webm"])
def test_an_error_that_comes_only_at_close_fails_the_job(name, late_failing_disk, tmp_path):
    job = save(tmp_path / "job.json", flip_job())
    assert "no space" in flipd("render", job, "-o", late_failing_disk / name, status=1).stderr.lower()
    until(lambda: os.listdir(late_failing_disk) == [])


def test_an_error_at_the_close_of_standard_output_fails_the_job(late_failing_disk, tmp_path):
    command = [FLIPD, "render", save(tmp_path / "job.json", flip_job()), "-o", "-"]
    with contextlib.suppress(OSError), (late_failing_disk / "out").open("wb") as out:
        run = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 1 and "no space" in run.stderr


@pytest.mark.parametrize("route", ["/v1/jobs", "/v1/frame"])
def test_a_stop_while_images_are_probed_is_answered(route, serve):
    daemon = serve("--workers", 1)
    (worker,) = daemon.workers
    os.kill(worker, signal.SIGSTOP)
    reads = read(f"/proc/{daemon.process.pid}/io")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(daemon.request, "POST", route, flip_job())
        # The daemon reads a busy worker's use of memory many times a second.
        for _ in range(5):
            reads = until(lambda seen=reads: (now := read(f"/proc/{daemon.process.pid}/io")) != seen and now)
        assert not answer.done()
        assert daemon.stop() == 0
        assert answer.result().status == 503 and "flipd is stopping" in answer.result().json["detail"]
