"""How the daemon takes abuse and load."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Daemon, Figure, Json, at_most, megabytes, plain, serving, timed, workload


def refusals(daemon: Daemon, scratch: Path) -> list[Figure]:
    base: Json = {"size": [8, 8], "output": f"{scratch}/refused/%d.ppm"}
    nested: Json = {}
    for _ in range(33):
        nested = {"layers": [nested]}
    (scratch / "huge.pgm").write_bytes(b"P5 30000 30000 255\n")
    os.truncate(scratch / "huge.pgm", 900_000_019)
    jobs: dict[str, Json | bytes] = {
        "jobBytes": b" " * (65 << 20),
        "jsonDepth": b"[" * 1_000_000,
        "jsonValues": b"[" + b"0," * 30_000_000,
        "layerDepth": base | nested,
        "layers": base | {"layers": [{}] * 10_001},
        "keyframes": base | {"layers": [{"animations": [{"drag": [[0, 0]] * 1_000_001, "to": {}}]}]},
        "frameSide": base | {"size": [20_000, 1]},
        "framePixels": base | {"size": [9000, 9000]},
        "frames": base | {"duration": 1e6},
        "free room": base | {"size": [8000, 8000], "duration": 30_000},
        "imagePixels": base | {"layers": [{"image": str(scratch / "huge.pgm")}]},
    }
    times = {}
    for name, job in jobs.items():
        body, start = job if isinstance(job, bytes) else json.dumps(job).encode(), time.perf_counter()
        status, answer = daemon.request("POST", "/v1/jobs", body)
        times[name] = time.perf_counter() - start
        if status not in (413, 422) or name.encode() not in answer:
            raise RuntimeError(f"{name} was not refused: {answer!r}")
    slowest = max(times, key=times.__getitem__)
    return [at_most(f"the slowest of {len(times)} refusals ({slowest}), s", times[slowest], 1)]


def soak(daemon: Daemon, scratch: Path) -> list[Figure]:
    job, out = workload("thumb") | {"pixelRatio": 0.25, "duration": 0.125}, scratch / "soak"

    def send(index: int) -> None:
        status = daemon.submit(job | {"output": f"{out}/{index}/%d.ppm"})
        daemon.request("GET", f"/v1/jobs/{status['id']}?wait=true")

    def use(indices: range) -> tuple[float, int]:
        with ThreadPoolExecutor(64) as clients:
            list(clients.map(send, indices))
        time.sleep(1)
        pids = [daemon.process.pid, *daemon.workers]
        return megabytes(daemon.process.pid, "VmRSS"), sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids)

    early = use(range(1000))
    workers_early = max(megabytes(pid, "VmRSS") for pid in daemon.workers)
    late = []
    seconds = timed(lambda: late.append(use(range(1000, 10_000)))) - 1
    lost = 10_000 - sum(len(os.listdir(folder)) == 3 for folder in out.iterdir())
    return [
        at_most("jobs lost of 10000 from 64 clients", lost, 0),
        plain("those jobs a second", 9000 / seconds),
        at_most("the daemon's memory after 10000 ÷ after 1000", late[0][0] / early[0], 1.1),
        at_most("a worker's memory, likewise", max(megabytes(pid, "VmRSS") for pid in daemon.workers) / workers_early, 1.1),
        at_most("descriptors gained", late[0][1] - early[1], 0),
    ]


def run(flipd: Path, scratch: Path) -> list[Figure]:
    figures = []
    for part in (refusals, soak):
        with serving(flipd, scratch) as daemon:
            figures += part(daemon, scratch)
    return figures
