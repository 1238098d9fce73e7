"""Limits, and random damage to valid jobs and requests."""

import contextlib
import copy
import json
import random
import resource
import socket

import jsonschema
import pytest
from scenes import scene
from support import ROOT

SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/job.schema.json").read_text()))
SAMPLES = sorted([*(ROOT / "Tests/Reference/cases").glob("*.json"), *(ROOT / "examples").glob("*.json")])
ODD = [
    None,
    True,
    0,
    -1,
    1,
    0.5,
    1e-9,
    1e9,
    -1e9,
    1e300,
    2**63,
    "",
    "x",
    "none",
    "\0",
    "%",
    [],
    {},
    [0, 0],
    [[]],
    [1e9, 1e-9],
]


def nested(depth):
    return {"layers": [nested(depth - 1)] if depth else []}


def test_limits_refuse_at_once_under_a_memory_cap(serve, tmp_path):
    daemon = serve("--workers", 1)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    size = {"size": [8, 8], "output": f"{tmp_path}/%d.ppm"}
    samples = {"drag": [[0, 0]] * 1_000_001, "to": {"opacity": 0}}
    for name, status, body in [
        ("jobBytes=67108864", 413, b" " * ((64 << 20) + 1)),
        ("jobBytes=67108864", 413, iter([b" " * (1 << 20)] * 65)),
        ("jsonDepth=256", 422, b"[" * 10_000_000),
        ("jsonValues=8000000", 422, b"[" + b"0," * 30_000_000),
        ("layerDepth=32", 422, size | nested(33)),
        ("layers=10000", 422, size | {"layers": [{}] * 10_001}),
        ("animations=100000", 422, size | {"layers": [{"animations": [{"to": {}}] * 100_001}]}),
        ("4095 bytes", 422, size | {"output": "a/" * 100_000 + "a.ppm"}),
        ("keyframes=1000000", 422, size | {"layers": [{"animations": [samples]}]}),
        ("frameSide=16384", 422, size | {"size": [16385, 1]}),
        ("framePixels=70000000", 422, size | {"pixelRatio": 1100}),
        ("framePixels=70000000", 422, size | {"size": [999, 999], "output": {"count": 99, "columns": 9}}),
        ("frames=1000000", 422, size | {"duration": 1e9, "fps": 1e5}),
        ("free room", 422, size | {"size": [8000, 8000], "duration": 30000}),
    ]:
        answer = daemon.request("POST", "/v1/jobs", body)
        assert answer.status == status and name in answer.json["detail"], answer.body
    assert list(tmp_path.iterdir()) == []
    for at_the_limit in (nested(32), {"layers": [{"background": "red"}] * 10_000}, {"size": [16384, 1]}):
        daemon.run(size | at_the_limit)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []:
        yield node, key
        yield from places(node[key])


def mutate(job, rng):
    job = copy.deepcopy(job)
    for _ in range(rng.randint(1, 2)):
        (node, key), (other, name) = rng.sample(list(places(job)), 2)
        choice = rng.random()
        if choice < 0.1:
            del node[key]
        elif choice < 0.25 and isinstance(node, dict):
            node[str(name)] = copy.deepcopy(other[name])
        elif choice < 0.7 and isinstance(node[key], int | float):
            node[key] = rng.choice([0, 1e-9, 1e-4, 1e4, 1e9, -1e9, 90, -node[key]])
        else:
            node[key] = copy.deepcopy(rng.choice(ODD))
    return job


def replaced_workers(daemon):
    return int(daemon.request("GET", "/metrics").body.split(b"\nflipd_workers_replaced_total ")[1].split()[0])


@pytest.mark.parametrize("seed", range(4))
def test_mutated_jobs_get_a_frame_or_a_refusal(seed, serve):
    daemon, rng = serve("--workers", 1, "--limit", "framePixels=500k"), random.Random(seed)
    statuses = []
    for _ in range(250):
        path = rng.choice(SAMPLES)
        job = mutate(rng.choice([json.loads(path.read_text()), scene(rng)]), rng)
        job.pop("output", None)
        answer = daemon.request("POST", "/v1/frame", job, base=path.parent, time=rng.random(), format="rgba")
        assert answer.status == 200 or (answer.status == 422 and answer.json["detail"]), (job, answer.body)
        # The schema may let through what only flipd can judge, but must not mark a valid job as wrong.
        assert answer.status != 200 or "null" in json.dumps(job) or SCHEMA.is_valid(job), job
        assert replaced_workers(daemon) == 0, job
        statuses.append(answer.status)
    assert statuses.count(200) > 50 < statuses.count(422)


def test_mutated_requests_never_crash_the_daemon(serve, tmp_path):
    daemon, rng = (
        serve("--workers", 1, "--shared", "--limit", "framePixels=100k", "--limit", "frames=50"),
        random.Random(0),
    )
    job = json.dumps({"size": [8, 8], "layers": [{"text": "é", "animations": [{"to": {"scale": 2}}]}]})
    job_id = daemon.submit(job.encode())
    heads = ["POST /v1/jobs?base=/a&numbered=1", "POST /v1/frame?time=1e0&format=ppm", f"GET /v1/jobs/{job_id}/files/0"]
    heads += ["GET /v1/jobs?limit=5&cursor=9", f"GET /v1/jobs/{job_id}/frame?time=0.1"]
    for _ in range(1000):
        text = f"{rng.choice(heads)} HTTP/1.1\r\nHost: x\r\nIdempotency-Key: {rng.random()}\r\n"
        data = bytearray(f"{text}Content-Length: {len(job)}\r\n\r\n{job}".encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 2)] = rng.choice([b"", rng.randbytes(1), b"9" * 20, b"%00", b"-", b"\\u"])
        with daemon.connect().sock as client, contextlib.suppress(ConnectionError):
            client.sendall(data)
            client.shutdown(socket.SHUT_WR)
            assert not client.recv(12).endswith(b" 500"), data
    assert replaced_workers(daemon) == 0
    assert "error:" not in daemon.log.read_text()


def test_the_schema_takes_every_sample_and_finds_mistakes():
    for path in SAMPLES:
        SCHEMA.validate(json.loads(path.read_text()))
    for wrong in ({"opacity": 2}, {"fit": "covr"}, {"size": [1]}, {"rotatey": 1}, {"back": {"scale": 2}}):
        assert not SCHEMA.is_valid({"size": [8, 8], "layers": [wrong]})
