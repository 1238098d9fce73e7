"""How soon one frame, or one answer, comes."""

import json
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from harness import WORKLOADS, Figure, at_least, at_most, plain, serving, timed, workload


def run(flipd: Path, scratch: Path) -> list[Figure]:
    job = workload("thumb") | {"pixelRatio": 2}
    body = json.dumps(job).encode()

    def command(*words: object, text: bytes = b"") -> float:
        line = [str(word) for word in words]
        return timed(lambda: subprocess.run(line, input=text, cwd=WORKLOADS, stdout=subprocess.DEVNULL, check=True))

    with serving(flipd, scratch) as daemon:

        def frame() -> float:
            return timed(lambda: daemon.request("POST", "/v1/frame?time=0.17&format=rgba", body))

        idle = statistics.median(frame() for _ in range(300))
        cold = min(command(flipd, "render", "-", "--times", 0.17, "-o", scratch / "f.rgba", text=body) for _ in range(5))
        ours = statistics.median(command(flipd, "status", "--socket", daemon.socket) for _ in range(40))
        url = "http://localhost/v1/jobs"
        curl = statistics.median(command("curl", "-s", "--unix-socket", daemon.socket, url) for _ in range(40))

        long = workload("pan") | {"fps": 250, "output": f"{scratch}/out/%d.ppm"}
        busy: list[float] = []
        frames, seconds = 0, 0.0
        while len(busy) < 400:
            status, waits = daemon.submit(long), []
            while status["state"] != "done":
                time.sleep(random.uniform(0.002, 0.012))
                waits.append(frame())
                status = json.loads(daemon.request("GET", f"/v1/jobs/{status['id']}")[1])
            busy += waits[:-1]
            shutil.rmtree(scratch / "out")
            alone = daemon.run(long)
            frames, seconds = frames + alone["frameCount"], seconds + alone["seconds"]
            shutil.rmtree(scratch / "out")
        one_frame = seconds / frames * len(daemon.workers)
    return [
        plain("a 640×480 frame from a warm daemon, ms", idle * 1000),
        at_least("a cold render ÷ that", cold / idle, 20),
        at_most("99th percentile beside a 1080p job, less the idle median, in that job's frames",
                (statistics.quantiles(busy, n=100)[98] - idle) / one_frame, 2),
        at_most("flipd status ÷ curl", ours / curl, 3),
    ]
