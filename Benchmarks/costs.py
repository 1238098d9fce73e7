"""What size, style and length add to a job's time and memory."""

import contextlib
import functools
import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from harness import ART, Figure, Json, at_most, best_in_turn, megabytes, plain, serving, workload


def flip_with(**keys: object) -> Json:
    job = workload("flip")
    job["layers"][1] |= keys
    return job


def many(layers: int = 1, keyframes: int = 2, frames: int = 60) -> Json:
    steps = [{"at": index / (keyframes - 1), "rotateY": index % 2 * 60} for index in range(keyframes)]
    card = {"size": [20, 28], "image": str(ART / "star.png"), "animations": [{"duration": 1, "keyframes": steps}]}
    cards = [card | {"position": [index * 37 % 320, index * 53 % 240]} for index in range(layers)]
    return {"size": [320, 240], "duration": 1, "fps": frames, "layers": cards}


def styles(flipd: Path, scratch: Path) -> list[Figure]:
    parts = [
        {"frame": [40, 40, 520, 520], "image": str(ART / "tree.png")},
        {"frame": [40, 600, 520, 90], "text": {"string": "A still title", "size": 56}},
        {"frame": [40, 720, 300, 60], "background": "gold"},
    ]
    composed = {"image": None, "background": "white", "layers": parts}
    jobs = {
        "plain": flip_with(),
        "4K": workload("flip") | {"pixelRatio": 2},
        "styled": flip_with(cornerRadius=32, shadow={}),
        "composed": flip_with(**composed, back=composed),
        "200 layers": many(layers=200),
        "2000 layers": many(layers=2000),
        "10000 keyframes": many(keyframes=10_000),
        "100000 keyframes": many(keyframes=100_000),
        "600 frames": many(frames=600),
        "6000 frames": many(frames=6000),
    }
    out = scratch / "out"
    with contextlib.ExitStack() as stack:
        runs: dict[str, Callable[[], object]] = {}
        # A daemon each, so that none pays for another's pictures pushing its own out of the cache.
        for index, (name, job) in enumerate(jobs.items()):
            (scratch / str(index)).mkdir()
            daemon = stack.enter_context(serving(flipd, scratch / str(index)))
            runs[name] = functools.partial(daemon.run, job | {"output": f"{out}/%04d.ppm"})
        best = best_in_turn({name: runs.pop(name) for name in list(runs)[:4]}, out, 120 * 3840 * 2160 * 3)
        best |= best_in_turn(dict(runs), out, 6000 * 320 * 240 * 3, rounds=3)
    pairs = [("4K", "plain", 4.5), ("styled", "plain", 1.5), ("composed", "plain", 1.5)]
    pairs += [
        (f"{count * 10} {what}", f"{count} {what}", 12)
        for count, what in ((200, "layers"), (10_000, "keyframes"), (600, "frames"))
    ]
    return [at_most(f"{more} ÷ {less}", best[more] / best[less], limit) for more, less, limit in pairs]


def peak(command: list[str], text: str = "") -> float:
    """The highest resident memory of a command or of any process that it started, in MB."""
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
    assert process.stdin
    process.stdin.write(text)
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command[:2]} failed")
    return usage.ru_maxrss * 1024 / 1e6


def memory(flipd: Path, scratch: Path) -> list[Figure]:
    figures = []
    for name in ("ppm", "mp4"):
        command = [str(flipd), "render", "-", "-o", "-", "--format", name]
        short, long = (peak(command, json.dumps(many(frames=frames))) for frames in (600, 6000))
        figures.append(at_most(f"peak memory, 6000 ÷ 600 frames of {name}", long / short, 1.1))

    photo = cv2.resize(cv2.imread(str(ART / "hills.jpg")), (8000, 6000))
    data = np.asarray(cv2.imencode(".jpg", photo)[1]).tobytes()
    photos = [scratch / f"photo{index}.jpg" for index in range(200)]
    for path in photos:
        path.write_bytes(data)
    peaks = []
    for count in (20, 200):
        show = [str(flipd), "pan", *map(str, photos[:count]), "--size", "1920x1080", "--fps", "1", "--print-job"]
        job = json.loads(subprocess.run([*show, "--hold", "1.5"], capture_output=True, check=True).stdout)
        with serving(flipd, scratch) as daemon:
            daemon.run(job | {"output": {"format": "jpeg"}})
            peaks.append(max(map(megabytes, daemon.workers)))
    return figures + [
        at_most("a worker's peak on 200 photos of 48 megapixels, MB", peaks[1], 600),
        plain("a worker's peak on 20 of them, MB", peaks[0]),
        at_most("200 ÷ 20", peaks[1] / peaks[0], 1.2),
    ]
