"""A single frame goes ahead of a job, even in the middle of one of its files."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import contents, flip_job, flipd, save, until

# Each frame is written in several pieces.
JOB = flip_job((1024, 768), duration=1, fps=90)


def single(daemon, job=JOB, format="rgba"):
    answer = daemon.request("POST", "/v1/frame", job, time=0.5, format=format)
    assert answer.status == 200, answer.body
    return answer.body


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expected")
    flipd("render", save(folder / "job.json", JOB), "-o", folder / "frames/%d.rgba")
    return contents(folder / "frames")


def test_a_frame_of_the_same_size_leaves_the_job_as_it_was(expected, serve, tmp_path):
    daemon = serve("--workers", 1)
    job_id, served = daemon.submit(JOB | {"output": f"{tmp_path}/%d.rgba"}), 0
    while daemon.status(job_id)["state"] != "done":
        assert single(daemon) == expected["45.rgba"]
        served += 1
    assert served > 1
    assert contents(tmp_path) == expected


@pytest.mark.parametrize("event", ["kill", "cancel"])
def test_what_befalls_a_paused_job(event, expected, serve, tmp_path):
    daemon = serve("--workers", 1)
    single(daemon)
    job_id = daemon.submit(JOB | {"output": f"{tmp_path}/%d.rgba"})
    until(lambda: any(tmp_path.iterdir()))
    with ThreadPoolExecutor(1) as client:
        slow = client.submit(single, daemon, JOB | {"pixelRatio": 4}, "png")
        time.sleep(0.2)
        assert not slow.done() and daemon.status(job_id)["state"] == "running"
        if event == "kill":
            os.kill(daemon.workers[0], signal.SIGKILL)
        else:
            daemon.request("POST", f"/v1/jobs/{job_id}/cancel")
        assert slow.result().startswith(b"\x89PNG")
    assert daemon.wait(job_id)["state"] == {"kill": "done", "cancel": "cancelled"}[event]
    written = contents(tmp_path)
    assert written == {name: expected[name] for name in (expected if event == "kill" else written)}
