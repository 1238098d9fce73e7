"""Every route keeps to the quotas, and no user shuts out another. How well is measured by `make bench`."""

import contextlib
import fcntl
import json
import os
import select
import signal
import termios

import pytest
from support import (
    Answer,
    art,
    contents,
    data_uri,
    flip_job,
    is_at_rest,
    long_job,
    needs_root,
    read,
    until,
    with_ffmpeg,
)

ANN, BOB = 61001, 61002
SMALL = {"size": [8, 8], "background": "red"}
SLOW = {"size": [2000, 2000], "duration": 30000, "output": {"format": "png"}}


def with_image(padding=0):
    """A job that a worker has to look at before it is accepted."""
    return SMALL | {"layers": [{"image": data_uri(art("star.png"))}], "$schema": " " * padding}


def stored_bytes(daemon):
    return int(daemon.request("GET", "/metrics").body.split()[-1])


@contextlib.contextmanager
def held_up(daemon, path, job, count=1):
    """Posts a job so many times, and gives the connections once the daemon has taken each as far as it can."""

    def is_read(connection):
        return not any(fcntl.ioctl(connection.sock, termios.TIOCOUTQ, bytes(4)))

    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(contextlib.closing(daemon.connect())) for _ in range(count)]
        for connection in connections:
            connection.request("POST", path, json.dumps(job))
        until(lambda: all(map(is_read, connections)) and is_at_rest(daemon.process.pid))
        yield connections


def is_answered(connection):
    return bool(select.select([connection.sock], [], [], 0)[0])


def test_the_frame_routes_keep_to_the_quotas(serve):
    daemon = serve("--shared", "--limit", "userJobs=1", "--limit", "userSpoolBytes=100k")
    stored = daemon.run(SMALL)["id"]
    before = stored_bytes(daemon)
    too_large = daemon.request("POST", "/v1/frame", {"size": [400, 400]}, format="ppm")
    assert too_large.status == 422 and "userSpoolBytes" in too_large.json["detail"]
    assert [daemon.request("POST", "/v1/frame", SMALL).status for _ in range(5)] == [200] * 5
    assert stored_bytes(daemon) == before
    daemon.submit({"size": [2000, 2000], "duration": 30000, "output": {"format": "mp4"}})
    for answer in (daemon.request("POST", "/v1/frame", SMALL), daemon.request("GET", f"/v1/jobs/{stored}/frame")):
        assert answer.status == 429 and "userJobs" in answer.json["detail"]


def test_a_frame_counts_as_stored_until_its_client_has_it(daemon):
    connection = daemon.connect()
    connection.request("POST", "/v1/frame?format=rgba", '{"size": [3000, 2000]}')
    response = connection.getresponse()
    assert stored_bytes(daemon) == 24_000_000 == len(response.read())
    assert stored_bytes(daemon) == 0
    assert contents(daemon.state / "spool") == {}


def test_a_client_that_has_its_answer_can_use_the_room_again(serve):
    daemon = serve("--shared", "--limit", "userSpoolBytes=500k")
    for _ in range(30):
        assert len(daemon.request("POST", "/v1/frame", {"size": [300, 300]}, format="rgba").body) == 360_000
        assert daemon.request("POST", "/v1/jobs", b" " * 400_000, wait="perhaps").status == 400


def test_an_upload_counts_as_stored_until_it_is_read(serve):
    daemon = serve("--shared", "--limit", "userSpoolBytes=1500k")
    large = SMALL | {"$schema": " " * 1_000_000}
    with daemon.connect().sock as stalled:
        stalled.sendall(b"POST /v1/jobs HTTP/1.1\r\nHost: x\r\nContent-Length: 2000000\r\n\r\n" + b" " * 1_000_000)
        until(lambda: stored_bytes(daemon) == 1_000_000)
        refusal = daemon.request("POST", "/v1/jobs", large)
        assert refusal.status == 429 and "userSpoolBytes" in refusal.json["detail"]
    until(lambda: stored_bytes(daemon) == 0)
    daemon.run(large)


def test_a_daemons_encoder_gives_way_to_its_workers(serve, tmp_path):
    daemon = serve(env=with_ffmpeg(tmp_path, f"#!/bin/sh\ncat > /dev/null\nnice > {tmp_path}/niceness\n"))
    daemon.run(SMALL | {"output": {"format": "mp4"}})
    assert int((tmp_path / "niceness").read_text()) == min(os.nice(0) + 6, 19)


def test_frames_as_video_start_few_encoders(serve, tmp_path):
    script = f"#!/bin/sh\ntouch {tmp_path}/in/$$; ls {tmp_path}/in | wc -l >> {tmp_path}/counts\n"
    script += f"cat > /dev/null; flock --shared {tmp_path}/gate true; rm {tmp_path}/in/$$\n"
    (tmp_path / "in").mkdir()
    daemon = serve("--workers", 2, env=with_ffmpeg(tmp_path, script))
    # No encoder ends until the daemon has started as many as it will.
    with (tmp_path / "gate").open("w") as gate:
        fcntl.flock(gate, fcntl.LOCK_EX)
        with held_up(daemon, "/v1/frame?format=mp4", SMALL, 16) as waiting:
            until(lambda: read(tmp_path / "counts") and is_at_rest(daemon.process.pid))
            fcntl.flock(gate, fcntl.LOCK_UN)
            answers = [Answer(connection.getresponse()) for connection in waiting]
    counts = [int(line) for line in (tmp_path / "counts").read_text().split()]
    assert [answer.status for answer in answers] == [200] * 16 and len(counts) == 16 and max(counts) <= 3


def test_large_jobs_are_open_one_for_each_worker(daemon):
    job = long_job(output={"format": "mp4"}) | {"size": [2560, 1440]}
    ids = [daemon.submit(job) for _ in range(2)]
    # A job reaches the workers a moment after its answer, so a later one could pass it.
    until(lambda: all(daemon.status(each)["state"] == "running" for each in ids))
    # These are longer, since a slow machine would make the first two give way to jobs of their own size.
    ids += [daemon.submit(job | {"duration": 30000}) for _ in range(3)]
    until(lambda: all(daemon.status(each)["framesDone"] > 10 for each in ids[:2]))
    daemon.run(flip_job())
    assert [daemon.status(each)["state"] for each in ids] == ["running"] * 2 + ["queued"] * 3
    assert [read(f"/proc/{pid}/comm") for pid in daemon.workers].count("ffmpeg\n") <= 2
    assert daemon.request("POST", f"/v1/jobs/{ids[4]}/cancel").json["state"] == "cancelled"
    daemon.request("DELETE", f"/v1/jobs/{ids[0]}")
    # Either of the two that are left may be next.
    until(lambda: any(daemon.status(each)["framesDone"] for each in ids[2:4]))


@needs_root
def test_users_get_equal_shares_however_many_jobs_they_have(serve):
    daemon = serve("--shared", "--workers", 2)
    ann, bob = daemon.seen_by(ANN), daemon.seen_by(BOB)
    job = SLOW | {"size": [200, 200]}
    many, one = [ann.submit(job) for _ in range(6)], bob.submit(job)
    before = sum(ann.status(each)["framesDone"] for each in many)
    until(lambda: bob.status(one)["framesDone"] > 3000)
    # Shared by job, Ann would have had six times Bob's frames.
    assert sum(ann.status(each)["framesDone"] for each in many) - before < 2.5 * bob.status(one)["framesDone"]


@needs_root
@pytest.mark.parametrize("stuck_in", ["frames", "checks", "large checks"])
def test_a_job_passes_another_users_that_are_stuck(stuck_in, serve):
    daemon = serve("--shared", "--workers", 1)
    ann, bob = daemon.seen_by(ANN), daemon.seen_by(BOB)
    padding = 1 << 20 if stuck_in == "large checks" else 0
    if stuck_in == "frames":
        job_id = ann.submit(SLOW)
        until(lambda: ann.status(job_id)["framesDone"] > 4)
    # A stopped worker stands for one that is busy with something slow.
    (worker,) = daemon.workers
    os.kill(worker, signal.SIGSTOP)
    with held_up(ann, "/v1/jobs", with_image(padding), 8) as waiting:
        bob.run(with_image(padding))
        assert not all(map(is_answered, waiting)) and "replaced" not in daemon.log.read_text()
        os.kill(worker, signal.SIGCONT)
        assert [each.getresponse().status for each in waiting] == [202] * 8


def test_a_large_job_that_is_slow_to_check_does_not_block_the_next(serve):
    daemon = serve("--workers", 1)
    (worker,) = daemon.workers
    os.kill(worker, signal.SIGSTOP)
    with held_up(daemon, "/v1/jobs", with_image(1 << 20)) as (slow,):
        daemon.submit(SMALL | {"$schema": " " * (1 << 20)})
        assert not is_answered(slow)
        os.kill(worker, signal.SIGCONT)
        assert slow.getresponse().status == 202


@needs_root
def test_one_user_cannot_hold_all_connections(serve):
    daemon = serve("--shared", "--limit", "userConnections=5")
    ann, bob = daemon.seen_by(ANN), daemon.seen_by(BOB)
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(contextlib.closing(ann.connect())) for _ in range(5)]
        refusal = ann.request("POST", "/v1/jobs", SMALL)
        assert refusal.status == 429 and "userConnections=5" in refusal.json["detail"]
        held += [stack.enter_context(contextlib.closing(ann.connect())) for _ in range(200)]
        assert held[-1].sock.recv(1) == b""
        bob.run(SMALL)
        held[0].request("GET", "/v1/health")
        assert held[0].getresponse().status == 200

    def is_served():
        with contextlib.suppress(OSError):
            return ann.request("GET", "/v1/health").status == 200

    until(is_served)
