"""The workloads through this build and through the last release's, in turn. RELEASE_FLIPD names a build of that."""

import contextlib
import copy
import functools
import os
import shutil
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import WORKLOADS, Figure, Json, at_least, output_bytes, plain, send, serving, times_in_turn, workload

RELEASE = "1e0d509"
ROUNDS = 21
# How often each is sent, and the least that the release's time may be over this build's.
TARGETS = {"thumb": (100, 1.15), "tilted flip": (1, 1.0), "flip": (1, 1.0), "pan": (1, 1.15), "table": (1, 1.0)}


def job_named(name: str) -> Json:
    if name != "tilted flip":
        return workload(name)
    job = copy.deepcopy(workload("flip"))
    job["layers"][1]["rotateZ"] = 8
    return job


def build_release() -> Path:
    """Builds the release from the repository's history, once."""
    root = WORKLOADS.parents[1]
    folder = root / ".build" / f"release-{RELEASE}"
    program = folder / ".build/release/flipd"
    if not program.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=root, check=True, capture_output=True).stdout
        subprocess.run(["tar", "x"], cwd=folder, input=archive, check=True)
        # Its own Makefile installs the libraries that it needed.
        subprocess.run(["make", "build"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return program


def release_program() -> Path:
    return Path(os.environ["RELEASE_FLIPD"]) if "RELEASE_FLIPD" in os.environ else build_release()


def run(flipd: Path, scratch: Path) -> list[Figure]:
    release = release_program()
    figures = []
    out = scratch / "out"
    with contextlib.ExitStack() as stack:
        daemons = {}
        for build, program in {"release": release, "now": flipd}.items():
            (scratch / build).mkdir()
            daemons[build] = stack.enter_context(serving(program, scratch / build))
        for name, (repeats, least) in TARGETS.items():
            job = job_named(name)
            rivals: dict[str, Callable[[], object]] = {
                build: functools.partial(send, daemon, job, repeats, out) for build, daemon in daemons.items()
            }
            times = times_in_turn(rivals, out, output_bytes(job) * repeats, ROUNDS)
            figures += [plain(f"{name}: {build}, ms", statistics.median(times[build]) * 1000) for build in times]
            # The machine's speed drifts, so each time is held against the other build's in the same round.
            ratio = statistics.median(old / new for old, new in zip(times["release"], times["now"], strict=True))
            figures.append(at_least(f"{name}: {RELEASE} ÷ this build", ratio, least))
    return figures
