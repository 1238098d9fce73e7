"""The four workloads through a warm daemon, beside OpenCV, Skia, pixman and only writing the files."""

import contextlib
import functools
import shutil
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import peers
from harness import Figure, at_least, at_most, best_in_turn, megabytes, output_bytes, plain, send, serving, workload

# How often each is sent, the least lead over the fastest peer, and the most time against only writing.
TARGETS = {"flip": (1, 1.0, 7), "pan": (1, 1.4, 6), "table": (1, 1.2, None), "thumb": (100, 1.0, None)}


def check_same_scene(rivals: dict[str, Callable[[], object]], out: Path) -> None:
    frames = {}
    for name in ("flipd", *peers.PAINTERS):
        out.mkdir()
        rivals[name]()
        paths = sorted((out / "0").iterdir())
        # Blurred, since the peers' fine detail is aliased.
        frames[name] = np.array([cv2.blur(cv2.imread(str(path)), (9, 9)) for path in paths[:: len(paths) // 6]], float)
        shutil.rmtree(out)
        if np.mean((frames[name] - frames["flipd"]) ** 2, axis=(1, 2, 3)).max() > 255**2 / 10**3.2:
            raise RuntimeError(f"{name} does not draw the same scene")


def run(flipd: Path, scratch: Path) -> list[Figure]:
    figures, out = [], scratch / "out"
    with serving(flipd, scratch) as daemon:
        for name, (repeats, lead, overhead) in TARGETS.items():
            job = workload(name)
            with contextlib.ExitStack() as stack:
                rivals: dict[str, Callable[[], object]] = {"flipd": functools.partial(send, daemon, job, repeats, out)}
                rivals |= {peer: stack.enter_context(peers.ready(peer, job, repeats, out)) for peer in peers.PEERS}
                check_same_scene(rivals, out)
                best = best_in_turn(rivals, out, output_bytes(job) * repeats)
            figures += [plain(f"{name}: {rival}, ms", seconds * 1000) for rival, seconds in best.items()]
            what, ratio = f"{name}: flipd ÷ writing", best["flipd"] / best["writing"]
            figures.append(at_most(what, ratio, overhead) if overhead else plain(what, ratio))
            fastest = min(best[peer] for peer in peers.PAINTERS)
            figures.append(at_least(f"{name}: fastest peer ÷ flipd", fastest / best["flipd"], lead))
        figures.append(at_most("a worker's peak, MB", max(map(megabytes, daemon.workers)), 300))
        figures.append(at_most("the daemon's peak, MB", megabytes(daemon.process.pid), 60))
    return figures
