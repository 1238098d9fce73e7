"""Scenes that people would publish, through a warm daemon and through Skia, in processor time."""

from functools import partial
from pathlib import Path

import cv2
from harness import Figure, at_least, plain, serving
from jobs import read_job
from skia_cards import FRAMES, SkiaCards
from stopwatch import least_in_turn, ppm_seconds

CARDS = Path(__file__).resolve().parent / "cards"
# The least that Skia's time may be over flipd's.
FLOORS = {"card": 1.5, "foil": 1.5, "frosted": 1.0, "dissolve": 1.0}
# A race counts only if both draw the same picture.
LEAST_DECIBELS = 37


def worst_decibels(ours: Path, theirs: Path) -> float:
    names = (f"{index:04d}.ppm" for index in range(FRAMES))
    return min(float(cv2.PSNR(cv2.imread(str(ours / name)), cv2.imread(str(theirs / name)))) for name in names)


def run(flipd: Path, scratch: Path) -> list[Figure]:
    figures, peer = [], SkiaCards()
    ours, theirs = scratch / "flipd", scratch / "skia"
    with serving(flipd, scratch) as daemon:
        for name, floor in FLOORS.items():
            job = read_job(CARDS / f"{name}.json")
            own, skia = least_in_turn(partial(ppm_seconds, daemon, job, ours), partial(peer.ppm_seconds, name, theirs))
            figures += [
                plain(f"{name}: flipd, ms a frame", own / FRAMES * 1000),
                plain(f"{name}: Skia, ms a frame", skia / FRAMES * 1000),
                at_least(f"{name}: Skia ÷ flipd", skia / own, floor),
                at_least(f"{name}: the least alike frames, dB", worst_decibels(ours, theirs), LEAST_DECIBELS),
            ]
    return figures
