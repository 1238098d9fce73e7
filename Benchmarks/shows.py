"""How a slideshow's time and memory grow with its folder, and what its looks cost."""

import contextlib
import functools
import subprocess
import time
from pathlib import Path

import cv2
import numpy as np
from harness import ART, Figure, at_most, megabytes, plain, timed

# A phone's 12 megapixels. Every third photo is upright, and so gets the blurred fill.
PHOTO = (4032, 3024)
ROUNDS = 2


def make_folder(folder: Path, count: int, upright_every: int) -> Path:
    """Photos, each a file of its own, and a table of captions beside their folder."""
    hills = cv2.imread(str(ART / "hills.jpg"))
    wide, tall = (
        np.asarray(cv2.imencode(".jpg", cv2.resize(hills, size))[1]).tobytes() for size in (PHOTO, PHOTO[::-1])
    )
    folder.mkdir()
    for number in range(1, count + 1):
        (folder / f"{number}.jpg").write_bytes(wide if number % upright_every else tall)
    rows = [f"{number}.jpg,The hills on day {number}" for number in range(1, count + 1)]
    folder.with_suffix(".csv").write_text("\n".join(["file,caption", *rows]))
    return folder


def pan(flipd: Path, folder: Path, *flags: str) -> list[str]:
    """Raw frames are thrown away, so that no encoder's time hides flipd's."""
    return [str(flipd), "pan", str(folder), "-o", "-", *flags]


def captions(folder: Path) -> list[str]:
    return ["--captions", str(folder.with_suffix(".csv"))]


def peaks(command: list[str]) -> tuple[float, list[float]]:
    """The seconds that a command takes, and the most megabytes that it and each of its workers hold."""
    start = time.perf_counter()
    most: dict[int, float] = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            # A process may end while it is read.
            with contextlib.suppress(OSError, StopIteration):
                tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
                workers = [int(word) for path in tasks for word in path.read_text().split()]
                most |= {pid: megabytes(pid) for pid in [process.pid, *workers]}
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, list(most.values())


def watch(command: list[str]) -> tuple[float, float]:
    """The same, with the sum of the peaks."""
    seconds, each = peaks(command)
    return seconds, sum(each)


def growth(flipd: Path, scratch: Path) -> list[Figure]:
    folders = [make_folder(scratch / str(count), count, upright_every=3) for count in (20, 200)]
    rounds = [[watch(pan(flipd, folder, *captions(folder), "--fps", "4")) for folder in folders] for _ in range(ROUNDS)]
    (few_seconds, few_peak), (many_seconds, many_peak) = np.min(rounds, axis=0).tolist()
    return [
        plain("a show of 20 photos with captions, s", few_seconds),
        at_most("its time with 200 photos ÷ with 20", many_seconds / few_seconds, 12),
        plain("the peaks of flipd and its workers with 20, MB", few_peak),
        at_most("with 200 ÷ with 20", many_peak / few_peak, 1.2),
    ]


def looks(flipd: Path, scratch: Path) -> list[Figure]:
    folder = make_folder(scratch / "upright", 4, upright_every=1)
    commands = {
        "cover": pan(flipd, folder, "--size", "1280x720", "--fit", "cover"),
        "the blurred fill": pan(flipd, folder, "--size", "1280x720", "--fit", "blur"),
        "cover with captions": pan(flipd, folder, "--size", "1280x720", "--fit", "cover", *captions(folder)),
    }
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(ROUNDS + 1):
        for name, command in commands.items():
            seconds = timed(functools.partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))
            best[name] = min(best[name], seconds)
    return [plain(f"a show with {name} ÷ with cover", best[name] / best["cover"]) for name in list(commands)[1:]]


def run(flipd: Path, scratch: Path) -> list[Figure]:
    return growth(flipd, scratch) + looks(flipd, scratch)
