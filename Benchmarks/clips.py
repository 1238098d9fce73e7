"""A clip as a face, against ffmpeg alone."""

import functools
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import ART, Figure, Json, at_most, megabytes, plain, serving, times_in_turn

ROUNDS = 5
SIZE = [1920, 1080]
FRAMES = 240
# What each clip shows. The grain makes the second as slow to decode as a phone's.
CLIPS = {
    "a plain 1080p clip": ["-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30"],
    "a grainy 1080p clip": [
        *["-loop", "1", "-framerate", "30", "-i", str(ART / "hills.jpg")],
        *["-vf", "scale=2400:1350,crop=1920:1080:n:n,format=yuv420p,noise=alls=12:allf=t", "-b:v", "16M"],
    ],
}


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def ffmpeg(*arguments: str | Path) -> None:
    call("ffmpeg", "-v", "error", "-nostdin", "-y", *arguments)


def show(clip: Path, count: int) -> Json:
    """A film that flips from one part of a clip to the next."""
    faces = [{"video": {"path": str(clip), "trim": [index % 20 / 10, 8]}} for index in range(count)]
    flips = [
        {"transition": "flipFromRight", "start": index / 3, "duration": 0.2, "face": face}
        for index, face in enumerate(faces)
    ]
    layer = {"size": [640, 360], "animations": flips}
    return {"size": [640, 360], "duration": count / 3, "layers": [layer], "output": {"format": "jpeg"}}


def run(flipd: Path, scratch: Path) -> list[Figure]:
    figures = []
    out = scratch / "out"
    clips = {name: scratch / f"{index}.mp4" for index, name in enumerate(CLIPS)}
    with serving(flipd, scratch) as daemon:
        for name, clip in clips.items():
            ffmpeg(*CLIPS[name], "-frames:v", str(FRAMES), "-preset", "veryfast", "-pix_fmt", "yuv420p", clip)
            job: Json = {"size": SIZE, "layers": [{"size": SIZE, "video": str(clip)}], "output": f"{out}/%04d.ppm"}
            job["duration"] = FRAMES / 30
            rivals: dict[str, Callable[[], object]] = {
                "flipd": functools.partial(daemon.run, job),
                "ffmpeg": functools.partial(ffmpeg, "-i", clip, out / "%04d.ppm"),
            }
            times = times_in_turn(rivals, out, SIZE[0] * SIZE[1] * 3 * FRAMES, ROUNDS)
            ratio = statistics.median(own / other for own, other in zip(times["flipd"], times["ffmpeg"], strict=True))
            figures.append(at_most(f"{name} to PPM ÷ ffmpeg alone", ratio, 2))
            figures.append(plain(f"{name} to PPM, frames a second", FRAMES / min(times["flipd"])))

    peaks = []
    for count in (4, 40):
        with serving(flipd, scratch) as daemon:
            daemon.run(show(clips["a plain 1080p clip"], count))
            peaks.append(max(map(megabytes, daemon.workers)))
    return [*figures, at_most("a worker's peak with 40 clips ÷ with 4", peaks[1] / peaks[0], 1.3)]
