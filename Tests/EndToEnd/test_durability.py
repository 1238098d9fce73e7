"""Nothing that was accepted is lost, whatever dies."""

import contextlib
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image
from support import (
    FLIPD,
    HANG,
    art,
    contents,
    flip_job,
    is_alive,
    journal,
    long_job,
    processor_seconds,
    save,
    until,
    with_ffmpeg,
)


def kill(pid, number=signal.SIGKILL):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def jobs_into(folder):
    outputs = ["frames/%03d.ppm", "stream.rgba", {"path": "sheet.png", "columns": 8, "count": 40}]
    jobs = [flip_job((320, 240), duration=4, output=output) for output in outputs]
    return [(job, {"base": folder}) for job in jobs]


@pytest.mark.parametrize("victim", ["worker", "daemon"])
def test_kill_at_fifty_seeded_moments(victim, serve, tmp_path):
    daemon, rng = serve("--workers", 2), random.Random(victim)
    for job, query in jobs_into(tmp_path / "calm"):
        daemon.run(job, **query)
    expected = contents(tmp_path / "calm")
    for number in range(25):
        # Every second round replaces the files of the one before.
        folder = tmp_path / str(number // 2)
        ids = [daemon.submit(job, **query) for job, query in jobs_into(folder)]
        for _ in range(2):
            # The moment of the kill is the subject, and no condition should choose it.
            time.sleep(rng.uniform(0, 0.15))
            workers = until(lambda: sorted(daemon.workers))
            if victim == "worker":
                kill(rng.choice(workers))
                continue
            daemon.stop(signal.SIGKILL)
            until(lambda workers=workers: not any(map(is_alive, workers)))
            assert all(data == expected[name] for name, data in contents(folder).items() if name in expected)
            daemon.start()
        assert [daemon.wait(each)["state"] for each in ids] == ["done"] * 3
        assert contents(folder) == expected
        if number % 2:
            shutil.rmtree(folder)


def interrupted(daemon, tmp_path, number=signal.SIGTERM):
    """Stops the daemon in the middle of a job whose first frames are in the journal."""
    shutil.copy(art("back.png"), tmp_path / "card.png")
    job = flip_job((640, 480), duration=40, output=f"{tmp_path}/out/%d.jpg")
    job["layers"][1]["image"] = str(tmp_path / "card.png")
    job_id = daemon.submit(job)
    until(lambda: journal(daemon, "SELECT 1 FROM jobs WHERE progress ->> '$.runs[0][0]' = 0"))
    daemon.stop(number)
    assert journal(daemon, "SELECT state FROM jobs") == [("running",)]
    (tmp_path / "out/0.jpg").write_text("marked")
    return job_id


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_job_goes_on_from_the_journal_and_not_from_the_files(number, daemon, tmp_path):
    job_id = interrupted(daemon, tmp_path, number)
    (tmp_path / "out/1200.jpg").write_text("planted")
    daemon.start()
    assert daemon.wait(job_id)["framesDone"] == len(contents(tmp_path / "out")) == 1201
    assert (tmp_path / "out/0.jpg").read_bytes() == b"marked"
    assert Image.open(tmp_path / "out/1200.jpg").size == (640, 480)


@pytest.mark.parametrize("cause", ["input", "reboot"])
def test_a_job_starts_again_after(cause, daemon, tmp_path):
    job_id = interrupted(daemon, tmp_path)
    if cause == "input":
        shutil.copy(art("ace.png"), tmp_path / "card.png")
    else:
        journal(daemon, "UPDATE jobs SET unsynced_boot = 'earlier' WHERE unsynced_boot IS NOT NULL")
    daemon.start()
    assert daemon.wait(job_id)["state"] == "done"
    assert Image.open(tmp_path / "out/0.jpg").size == (640, 480)


def test_after_a_reboot_only_unsettled_jobs_are_drawn_again(daemon, tmp_path):
    settled = daemon.run(flip_job(output=f"{tmp_path}/settled/%d.ppm"))["id"]
    daemon.stop()
    daemon.start()
    cancelled = daemon.submit(long_job())
    daemon.request("POST", f"/v1/jobs/{cancelled}/cancel")
    unsettled = daemon.run(flip_job(output=f"{tmp_path}/unsettled/%d.ppm"))["id"]
    daemon.stop(signal.SIGKILL)
    expected = contents(tmp_path / "unsettled")
    journal(daemon, "UPDATE jobs SET unsynced_boot = 'earlier' WHERE unsynced_boot IS NOT NULL")
    for name in ("settled", "unsettled"):
        (tmp_path / name / "3.ppm").write_text("")
    daemon.start()
    assert [daemon.wait(each)["state"] for each in (settled, cancelled, unsettled)] == ["done", "cancelled", "done"]
    assert contents(tmp_path / "unsettled") == expected and (tmp_path / "settled/3.ppm").read_text() == ""
    # It settles by itself, too.
    until(lambda: not journal(daemon, "SELECT 1 FROM jobs WHERE unsynced_boot IS NOT NULL"), seconds=120)


def test_submit_waits_through_a_restart(daemon, tmp_path):
    job = save(tmp_path / "job.json", flip_job((640, 480), duration=40, output="out/%d.jpg"))
    with subprocess.Popen([FLIPD, "submit", job, "--socket", daemon.socket]) as client:
        until(lambda: (tmp_path / "out/0.jpg").exists())
        assert daemon.stop() == 0
        daemon.start()
        assert client.wait(timeout=120) == 0
    assert len(contents(tmp_path / "out")) == 1201


def test_workers_still_start_after_the_program_is_replaced(serve, tmp_path, monkeypatch):
    def install():
        for name in ("flipd", "flipd-worker"):
            shutil.copy(Path(FLIPD).with_name(name), tmp_path / "new")
            (tmp_path / "new").rename(tmp_path / name)

    install()
    monkeypatch.setattr("support.FLIPD", str(tmp_path / "flipd"))
    daemon = serve("--workers", 1)
    install()
    kill(*daemon.workers)
    daemon.run(flip_job())


def test_a_hung_worker_is_replaced_and_its_job_goes_on(serve, tmp_path):
    daemon = serve("--workers", 1, "--limit", "frameSeconds=2")
    job_id = daemon.submit(flip_job((640, 480), duration=20, output=f"{tmp_path}/%d.jpg"))
    until(lambda: daemon.status(job_id)["framesDone"])
    (worker,) = daemon.workers
    kill(worker, signal.SIGSTOP)
    assert daemon.wait(job_id)["state"] == "done"
    assert not is_alive(worker) and len(contents(tmp_path)) == 601


def test_a_job_that_keeps_killing_workers_fails_alone(serve, tmp_path):
    daemon = serve("--workers", 1)
    heavy = "vec4 transition(vec2 p) { for (int i = 0; i < 60000; i++) p = fract(sin(p.yx) * 9.); return p.xyxy; }"
    (tmp_path / "t.glsl").write_text(heavy)
    card = {"animations": [{"transition": {"shader": str(tmp_path / "t.glsl")}}]}
    doomed = daemon.submit({"size": [3000, 3000], "layers": [card], "output": {"times": [0.1]}})
    until(lambda: daemon.status(doomed)["state"] == "running")
    innocent = daemon.submit({"size": [8, 8]})
    killed = set()

    def has_ended():
        workers = set(daemon.workers) - killed
        # Only the heavy frame takes a worker this much time.
        if any(processor_seconds(worker) > 1 for worker in workers):
            for worker in workers:
                kill(worker, signal.SIGSEGV)
            killed.update(workers)
        return daemon.status(doomed)["state"] == "failed"

    until(has_ended, seconds=120)
    assert "frame 0 has killed 3 workers" in daemon.status(doomed)["error"]["detail"]
    assert daemon.wait(innocent)["state"] == "done"


def test_a_job_past_the_memory_limit_fails_alone(serve):
    daemon = serve("--workers", 1, "--limit", "workerMemory=400MiB")
    status = daemon.wait(daemon.submit(flip_job((8000, 8000), output={"format": "jpeg"})))
    assert (status["state"], status["error"]["code"]) == ("failed", "limit-exceeded")
    assert "workerMemory" in status["error"]["detail"]
    daemon.run(flip_job())


@pytest.mark.parametrize("name", ["%d.png", "a.gif", "a.webp", "a.mp4"])
def test_a_full_disk_fails_the_job_with_the_path_and_the_cause(name, daemon, small_disk):
    (small_disk / "filler").write_bytes(bytes((1 << 20) - 4096))
    status = daemon.wait(daemon.submit(flip_job((640, 480), duration=2, output=f"{small_disk}/{name}")))
    assert status["state"] == "failed"
    assert str(small_disk) in status["error"]["detail"] and "no space" in status["error"]["detail"].lower()
    assert os.listdir(small_disk) == ["filler"]
    refusal = daemon.request("POST", "/v1/jobs", flip_job(output=f"{small_disk}/%d.ppm"))
    assert (refusal.status, refusal.json["code"]) == (422, "limit-exceeded")
    daemon.run(flip_job())


def test_a_folder_that_cannot_be_made_fails_the_job(daemon, tmp_path):
    (tmp_path / "file").write_text("")
    error = daemon.wait(daemon.submit(flip_job(output=f"{tmp_path}/file/%d.ppm")))["error"]
    assert error["code"] == "write-failed" and f"{tmp_path}/file/" in error["detail"]
    assert "not a directory" in error["detail"]


def test_an_encoder_that_does_not_start_fails_every_time(serve, tmp_path):
    daemon = serve(env=with_ffmpeg(tmp_path, "not a program"))
    job = {"size": [2, 2], "duration": 5, "output": {"format": "mp4"}}
    assert {daemon.wait(daemon.submit(job))["state"] for _ in range(200)} == {"failed"}


def test_a_hung_encoder_can_be_cancelled_and_is_given_up_on(serve, tmp_path):
    env, job = with_ffmpeg(tmp_path, f"#!/bin/sh\n{HANG}\n"), {"size": [2, 2], "output": {"format": "mp4"}}
    daemon = serve(env=env)
    job_id = daemon.submit(job)
    until(lambda: daemon.status(job_id)["framesDone"])
    assert daemon.request("POST", f"/v1/jobs/{job_id}/cancel").json["state"] == "cancelled"
    impatient = serve("--limit", "frameSeconds=1", env=env)
    assert impatient.wait(impatient.submit(job))["state"] == "failed"


def test_jobs_wait_while_no_worker_starts(serve, tmp_path, monkeypatch):
    worker = Path(FLIPD).with_name("flipd-worker")
    monkeypatch.setattr("support.FLIPD", shutil.copy(FLIPD, tmp_path))
    (tmp_path / worker.name).symlink_to(worker)
    daemon = serve("--workers", 1)
    (tmp_path / worker.name).unlink()
    (tmp_path / worker.name).symlink_to(shutil.which("false"))
    kill(*daemon.workers)
    job_id = daemon.submit({"size": [2, 2]})
    assert [daemon.request("POST", "/v1/jobs", flip_job()).status for _ in range(2)] == [503, 503]
    assert "no worker starts" in daemon.log.read_text()
    (tmp_path / worker.name).unlink()
    (tmp_path / worker.name).symlink_to(worker)
    assert daemon.wait(job_id)["state"] == "done"
