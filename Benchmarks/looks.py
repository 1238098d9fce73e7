"""What effects add to a job's time and memory."""

import contextlib
import functools
import itertools
import statistics
from collections.abc import Callable
from pathlib import Path

from costs import flip_with
from harness import Daemon, Figure, Json, at_most, megabytes, output_bytes, plain, serving, times_in_turn, workload
from jobs import FRAMES, HILLS, change, flip, pan, shadow
from stopwatch import least_in_turn, ppm_seconds

ROUNDS = 5
MOST_MEGABYTES = 300

VIGNETTE = {"gradient": {"type": "radial", "colors": ["transparent", "#000a"], "start": [0.5, 0.5], "end": [1.2, 1.2]}}
INSET = {"frame": [32, 80, 336, 300], "image": HILLS}
MOTION_BLUR = {"motionBlur": 180}
# Each look, the plain job under it, and the most that it may cost in times that job.
LOOKS: dict[str, tuple[Json, Json, float]] = {
    "parent shadow, σ 4": (flip(shadow=shadow(4, plane="parent")), flip(), 2),
    "parent shadow, σ 12": (flip(shadow=shadow(12, plane="parent")), flip(), 2),
    "content shadow, σ 4": (flip(shadow=shadow(4, shape="content")), flip(), 2.5),
    "blur, σ 2": (flip(filter={"blur": 2}), flip(), 2.5),
    "blend": (flip({"layers": [{"blend": "overlay", "background": "#f80"}]}), flip(), 1.6),
    "mask": (flip(mask={"gradient": {"colors": ["black", "transparent"]}}), flip(), 2),
    "group opacity": (flip({"layers": [INSET]}, opacity=0.7), flip(), 2),
    "curl": (change("curlUp"), flip(), 4),
    "motion blur": (flip() | MOTION_BLUR, flip(), 6),
    "motion blur and a shadow": (flip(shadow=shadow(8, plane="parent")) | MOTION_BLUR, flip(), 10),
    "vignette over a pan": (pan(VIGNETTE), pan(), 1.7),
    "saturation of a pan": (pan(filter={"saturation": 0.5}), pan(), 2),
}

# A blur changes its size somewhere in each doubling of σ, so a sawtooth shows only with several steps to a doubling.
SHADOW_DEVIATIONS = [1, 1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48]
# A wider shadow covers more pixels, and the times have some noise.
MOST_SHADOW_RISE = 1.25


def ceilings(daemon: Daemon, out: Path) -> list[Figure]:
    figures = []
    for name, (job, under, ceiling) in LOOKS.items():
        own, base = least_in_turn(*(functools.partial(ppm_seconds, daemon, each, out) for each in (job, under)))
        figures.append(at_most(f"{name}, {own / FRAMES * 1000:.1f} ms a frame, ÷ plain", own / base, ceiling))
    return figures


def shadow_sweep(daemon: Daemon, out: Path) -> list[Figure]:
    """A shadow on the table changes its outline in every frame, so none of its blurs can be kept."""
    jobs = [flip(), *(flip(shadow=shadow(deviation, plane="parent")) for deviation in SHADOW_DEVIATIONS)]
    base, *seconds = least_in_turn(*(functools.partial(ppm_seconds, daemon, job, out) for job in jobs), rounds=ROUNDS)
    costs = dict(zip(SHADOW_DEVIATIONS, seconds, strict=True))
    rise, narrow, wide = max((costs[b] / costs[a], a, b) for a, b in itertools.combinations(costs, 2) if b <= 2 * a)
    return [
        *(
            plain(f"the sweep of a parent shadow: σ {deviation} ÷ plain", cost / base)
            for deviation, cost in costs.items()
        ),
        at_most(f"its steepest rise within a doubling: σ {wide} ÷ σ {narrow}", rise, MOST_SHADOW_RISE),
    ]


def blurred_pan(deviation: float) -> Json:
    """A pan that has to be blurred anew in every frame."""
    job = workload("pan")
    job["duration"] = 0.5
    job["layers"][0]["filter"] = {"blur": deviation, "opaque": True}
    return job


def pan_over_blur(width: int) -> Json:
    """A pan of this width over a still, blurred copy of its photo."""
    job = workload("pan")
    photo = job["layers"][0]
    backdrop = {"size": photo["size"], "image": photo["image"], "filter": {"blur": 40, "opaque": True}}
    return job | {"layers": [backdrop, photo | {"size": [width, photo["size"][1]]}]}


def full_hd(flipd: Path, scratch: Path) -> list[Figure]:
    """Looks on the 1080p workloads: their times by the clock, and their memory."""
    jobs = {
        "a pan": workload("pan"),
        "a pan 1440 wide over a still blur": pan_over_blur(1440),
        "a pan 1900 wide over a still blur": pan_over_blur(1900),
        "a blur of 8": blurred_pan(8),
        "a blur of 40": blurred_pan(40),
        "a flip": flip_with(),
        "a flip with thickness and gloss": flip_with(thickness=8, gloss=0.6),
        "a flip with its shadow on the table": flip_with(shadow={"plane": "parent", "radius": 16}),
        "a flip with motion blur": flip_with() | {"motionBlur": 180},
    }
    out = scratch / "out"
    with contextlib.ExitStack() as stack:
        daemons = {}
        # A daemon each, so that none pays for another's pictures pushing its own out of the cache.
        for index, name in enumerate(jobs):
            (scratch / str(index)).mkdir()
            daemons[name] = stack.enter_context(serving(flipd, scratch / str(index)))
        runs: dict[str, Callable[[], object]] = {
            name: functools.partial(daemons[name].run, job | {"output": f"{out}/%04d.ppm"})
            for name, job in jobs.items()
        }
        times = times_in_turn(runs, out, output_bytes(workload("pan")), ROUNDS)
        peaks = {name: max(map(megabytes, daemon.workers)) for name, daemon in daemons.items()}

    def compare(more: str, less: str, limit: float) -> Figure:
        ratio = statistics.median(first / second for first, second in zip(times[more], times[less], strict=True))
        return at_most(f"{more} ÷ {less}", ratio, limit)

    return [
        compare("a blur of 40", "a blur of 8", 1.5),
        compare("a pan 1440 wide over a still blur", "a pan", 1.3),
        compare("a pan 1900 wide over a still blur", "a pan", 1.3),
        compare("a flip with thickness and gloss", "a flip", 2),
        *(at_most(f"{name}: a worker's peak, MB", peak, MOST_MEGABYTES) for name, peak in peaks.items()),
    ]


def run(flipd: Path, scratch: Path) -> list[Figure]:
    with serving(flipd, scratch) as daemon:
        figures = ceilings(daemon, scratch / "out") + shadow_sweep(daemon, scratch / "out")
        peak = max(map(megabytes, daemon.workers))
    return [*figures, plain("a worker's peak after all these in one daemon, MB", peak), *full_hd(flipd, scratch)]
