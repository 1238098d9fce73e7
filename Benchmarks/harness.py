"""A daemon to measure, and the ways in which it is measured."""

import contextlib
import functools
import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# What was measured, its value, its target ("" for none), and whether that is met.
Figure = tuple[str, float, str, bool]

WORKLOADS = Path(__file__).resolve().parent / "workloads"
ART = WORKLOADS.parents[1] / "Tests/Reference/art"
CORES = len(os.sched_getaffinity(0))


def at_most(what: str, value: float, limit: float) -> Figure:
    return what, value, f"<= {limit:g}", value <= limit


def at_least(what: str, value: float, limit: float) -> Figure:
    return what, value, f">= {limit:g}", value >= limit


def plain(what: str, value: float) -> Figure:
    return what, value, "", True


def workload(name: str) -> Json:
    job: Json = json.loads((WORKLOADS / f"{name}.json").read_text())
    return job


def output_bytes(job: Json) -> int:
    """The size of a workload's PPM frames."""
    width, height = job["size"]
    return int(width * height * 3 * job["fps"] * job["duration"])


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(commands: list[list[str]], rounds: int = 3) -> list[float]:
    """The least seconds of each, when they are run in turn."""
    quiet = functools.partial(subprocess.run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    by_round = [[timed(functools.partial(quiet, command)) for command in commands] for _ in range(rounds)]
    return [min(times) for times in zip(*by_round, strict=True)]


def rendering(flipd: Path, path: Path, job: Json, fps: int = 600) -> list[str]:
    path.write_text(json.dumps(job | {"fps": fps}))
    return [str(flipd), "render", str(path), "-o", "-"]


def megabytes(pid: int, field: str = "VmHWM") -> float:
    """A process's peak of resident memory, or another field of its status."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def best_in_turn(rivals: dict[str, Callable[[], object]], out: Path, size: int, rounds: int = 5) -> dict[str, float]:
    """Each one's best time to write `size` bytes into `out`."""
    return {name: min(times) for name, times in times_in_turn(rivals, out, size, rounds).items()}


def times_in_turn(rivals: dict[str, Callable[[], object]], out: Path, size: int, rounds: int) -> dict[str, list[float]]:
    """Each one's time in each round to write `size` bytes into `out`."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    chunk = bytes(1 << 22)
    for _ in range(rounds):
        for name, work in rivals.items():
            shutil.rmtree(out, ignore_errors=True)
            out.mkdir()
            # On a virtual machine, memory that has lain free is slow to touch.
            with (out / "warm").open("wb") as file:
                for _ in range(size // len(chunk) + 1):
                    file.write(chunk)
            (out / "warm").unlink()
            times[name].append(timed(work))
    shutil.rmtree(out)
    return times


class Daemon:
    def __init__(self, process: subprocess.Popen[bytes], socket_path: Path) -> None:
        self.process, self.socket = process, socket_path

    @property
    def workers(self) -> list[int]:
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        found: list[int] = []
        for path in tasks:
            with contextlib.suppress(OSError):
                found += map(int, path.read_text().split())
        return found

    def request(self, method: str, target: str, body: Json | bytes = b"") -> tuple[int, bytes]:
        """Written on the socket, since the client's own time counts against flipd."""
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        head = f"{method} {target} HTTP/1.0\r\nContent-Length: {len(data)}\r\n\r\n".encode()
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(str(self.socket))
            client.sendall(head + data)
            answer = b"".join(iter(lambda: client.recv(1 << 18), b""))
        return int(answer[9:12]), answer[answer.index(b"\r\n\r\n") + 4 :]

    def submit(self, job: Json, wait: bool = False) -> Json:
        status, body = self.request("POST", f"/v1/jobs?wait={str(wait).lower()}", job)
        answer: Json = json.loads(body)
        if status != (200 if wait else 202) or (wait and answer["state"] != "done"):
            raise RuntimeError(f"a job went wrong: {answer}")
        return answer

    def run(self, job: Json) -> Json:
        return self.submit(job, wait=True)


def send(daemon: Daemon, job: Json, repeats: int, out: Path) -> None:
    """Runs a job so many times, four at a time, each into a folder of its own."""
    with ThreadPoolExecutor(4) as clients:
        list(clients.map(daemon.run, (job | {"output": f"{out}/{index}/%04d.ppm"} for index in range(repeats))))


@contextlib.contextmanager
def serving(flipd: Path, scratch: Path, *arguments: str) -> Iterator[Daemon]:
    """A daemon with default settings, whose relative paths are those of the workloads."""
    command = [str(flipd), "serve", "--socket", str(scratch / "s"), "--state", str(scratch / "state"), *arguments]
    with subprocess.Popen(command, cwd=WORKLOADS, stderr=subprocess.DEVNULL) as process:
        try:
            daemon = Daemon(process, scratch / "s")
            while not daemon.socket.exists() and process.poll() is None:
                time.sleep(0.02)
            time.sleep(0.05)
            daemon.request("GET", "/v1/health")
            yield daemon
        finally:
            process.terminate()
    shutil.rmtree(scratch / "state")
