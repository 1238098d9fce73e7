"""Processor time, user and system, which other work on the machine disturbs less than it does the clock."""

import contextlib
import ctypes
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from harness import Daemon, Json

LIBC = ctypes.CDLL(None)
ROUNDS = 3


def processor_seconds(pid: int) -> float:
    """Of a process and all that it has started, whether they still run or have ended."""
    clock = ctypes.c_int()
    if LIBC.clock_getcpuclockid(pid, ctypes.byref(clock)):
        return 0
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        own = time.clock_gettime(clock.value)
    except OSError:
        return 0
    ended = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    children: list[int] = []
    for path in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            children += map(int, path.read_text().split())
    return own + ended + sum(map(processor_seconds, children))


def daemon_seconds(daemon: Daemon, work: Callable[[], object]) -> float:
    """What a daemon, its workers and their encoders spend while `work` is done."""
    start = processor_seconds(daemon.process.pid)
    work()
    return processor_seconds(daemon.process.pid) - start


def ppm_seconds(daemon: Daemon, job: Json, out: Path) -> float:
    """The cost of a job as PPM files, which stay in `out`."""
    shutil.rmtree(out, ignore_errors=True)
    return daemon_seconds(daemon, lambda: daemon.run(job | {"output": f"{out}/%04d.ppm"}))


def least_in_turn(*rivals: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """The least cost that each one reports. They take turns, since the machine's speed drifts."""
    costs = [[rival() for rival in rivals] for _ in range(rounds)]
    return [min(own) for own in zip(*costs, strict=True)]
