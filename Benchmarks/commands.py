"""Whole commands through this build and the last release's, in processor time."""

import ctypes
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from clips import call, ffmpeg
from harness import WORKLOADS, Figure, at_least, at_most, plain
from release import RELEASE, release_program

ROUNDS = 3
PHOTOS = Path("/usr/share/backgrounds/mate/nature")
EXAMPLES = WORKLOADS.parents[1] / "examples"
FULL_HD = [1920, 1080]
ROWS = 60
PR_SET_CHILD_SUBREAPER = 36


@dataclass
class Race:
    """The two builds, and a folder for their inputs and outputs."""

    builds: dict[str, Path]
    scratch: Path

    def speed(self, what: str, arguments: list[str | Path], least: float) -> list[Figure]:
        """Runs each build in an empty folder, `run`. Its last round's files stay in a folder of the build's name."""
        times: dict[str, list[float]] = {build: [] for build in self.builds}
        for _ in range(ROUNDS):
            for build, program in self.builds.items():
                folder = self.scratch / "run"
                folder.mkdir()
                times[build].append(processor_seconds([program, *arguments], folder))
                shutil.rmtree(self.scratch / build, ignore_errors=True)
                folder.rename(self.scratch / build)
        # The machine's speed drifts, so each time is held against the other build's in the same round.
        ratio = statistics.median(old / new for old, new in zip(times["old"], times["new"], strict=True))
        seconds = [plain(f"{what}: {build}, processor s", statistics.median(times[build])) for build in times]
        return [*seconds, at_least(f"{what}: {RELEASE} ÷ this build", ratio, least)]


def processor_seconds(command: list[str | Path], folder: Path) -> float:
    """In user and in system mode, of a command and all that it starts."""
    # A decoder whose worker is killed falls to this process, which then learns its time too.
    set_option = ctypes.CDLL(None).prctl
    set_option(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while True:
            os.wait()
    except ChildProcessError:
        set_option(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def decibels(program: Path, show: list[str | Path], video: Path) -> float:
    """The PSNR of a show's video against the frames that the same build draws, over all planes and frames."""
    graph = "[0]scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd,format=yuv420p[drawn];[1][drawn]psnr"
    inputs: list[str | Path] = ["-f", "ppm_pipe", "-framerate", "30", "-i", "-", "-i", video]
    with subprocess.Popen([program, *show, "--format", "ppm", "-o", "-"], stdout=subprocess.PIPE) as drawing:
        command = ["ffmpeg", *inputs, "-lavfi", graph, "-f", "null", "-"]
        report = subprocess.run(command, stdin=drawing.stdout, capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"PSNR .* average:(\S+)", report)[-1])


def slideshow(race: Race) -> list[Figure]:
    what = "a 1080p slideshow to MP4"
    photos = [PHOTOS / f"{name}.jpg" for name in ("Storm", "RainDrops", "YellowFlower", "GreenMeadow")]
    show: list[str | Path] = ["pan", *photos, "--size", "1920x1080"]
    figures = race.speed(what, [*show, "-o", "show.mp4"], 1.5)
    videos = {build: race.scratch / build / "show.mp4" for build in race.builds}
    scores = {build: decibels(program, show, videos[build]) for build, program in race.builds.items()}
    return [
        *figures,
        at_most(f"{what}: bytes ÷ {RELEASE}'s", videos["new"].stat().st_size / videos["old"].stat().st_size, 1.05),
        at_least(f"{what}: dB above {RELEASE}", scores["new"] - scores["old"], -0.5),
    ]


def heics(race: Race) -> list[Figure]:
    """Photos of a phone's 12 megapixels, with a phone's grain. One in four is upright."""
    folder = race.scratch / "heics"
    folder.mkdir()
    sizes = {"Dune": "4032:3024", "Garden": "4032:3024", "Wood": "3024:4032", "TwoWings": "4032:3024"}
    for name, size in sizes.items():
        large = race.scratch / "large.jpg"
        filters = f"scale={size}:force_original_aspect_ratio=increase,crop={size},noise=alls=4"
        ffmpeg("-i", PHOTOS / f"{name}.jpg", "-vf", filters, "-q:v", "2", large)
        call("heif-enc", "-q", "50", "-p", "preset=ultrafast", large, "-o", folder / f"{name}.heic")
    return race.speed("a show of HEICs to MP4", ["pan", folder, "-o", "show.mp4"], 1.6)


def batch(race: Race) -> list[Figure]:
    """The example's cards, each as an MP4, a GIF and a poster."""
    template = (EXAMPLES / "batch/cards.json").read_text()
    (race.scratch / "cards.json").write_text(template.replace("../art/", f"{EXAMPLES}/art/").replace("out/", "run/"))
    header, *cards = (EXAMPLES / "batch/cards.csv").read_text().splitlines()
    columns = [card.rsplit(",", header.count(","))[1:] for card in cards]
    rows = [",".join([f"Card {row}", *columns[row % len(columns)]]) for row in range(ROWS)]
    (race.scratch / "cards.csv").write_text("\n".join([header, *rows]))
    arguments: list[str | Path] = ["batch", race.scratch / "cards.json", "--data", race.scratch / "cards.csv"]
    return race.speed(f"a batch of {ROWS} small rows", arguments, 1.3)


def hdr_clip(race: Race) -> list[Figure]:
    """Three seconds of HLG in HEVC, as an iPhone records them. Raw frames leave no encoder's time to hide flipd's."""
    clip = race.scratch / "hlg.mp4"
    moving = "scale=2400:1500,crop=1920:1080:n:n,format=yuv420p10le"
    tags = ["-color_primaries", "bt2020", "-color_trc", "arib-std-b67", "-colorspace", "bt2020nc"]
    codec = ["-c:v", "libx265", "-preset", "ultrafast", "-b:v", "8M", "-x265-params", "log-level=error"]
    ffmpeg("-loop", "1", "-r", "30", "-i", PHOTOS / "Dune.jpg", "-vf", moving, "-frames:v", "90", *codec, *tags, clip)
    job = race.scratch / "hlg.json"
    job.write_text(json.dumps({"size": FULL_HD, "duration": 3, "layers": [{"size": FULL_HD, "video": str(clip)}]}))
    return race.speed("a 1080p HDR clip to raw frames", ["render", job, "--format", "ppm", "-o", "-"], 2.5)


def run(flipd: Path, scratch: Path) -> list[Figure]:
    race = Race({"old": release_program().resolve(), "new": flipd.resolve()}, scratch)
    return [figure for measure in (slideshow, heics, batch, hdr_clip) for figure in measure(race)]
