"""What foil, a reflection, a reveal and confetti cost."""

from pathlib import Path

from harness import Figure, Json, at_least, at_most, best, rendering
from jobs import confetti, flip, revealing

MOST_OF_A_PLAIN_FLIP = 1.6
LEAST_FRAMES_A_SECOND = 60
# Of the jobs whose speed is stated by itself. The command's start counts too.
FPS, SECONDS = 60, 4


def against_plain_flip(flipd: Path, scratch: Path) -> list[Figure]:
    looks: dict[str, Json] = {"plain": {}, "foil": {"foil": 1}, "a reflection": {"reflection": {}}}
    plain, *others = best(
        [rendering(flipd, scratch / f"{name}.json", flip(**keys), 3000) for name, keys in looks.items()]
    )
    return [
        at_most(f"a flip with {name} ÷ a plain one", seconds / plain, MOST_OF_A_PLAIN_FLIP)
        for name, seconds in zip(list(looks)[1:], others, strict=True)
    ]


def frames_a_second(flipd: Path, scratch: Path) -> list[Figure]:
    jobs = {"a reveal of 200 letters": revealing(SECONDS), "500 pieces of confetti": confetti(SECONDS)}
    times = best([rendering(flipd, scratch / f"{name}.json", job, FPS) for name, job in jobs.items()])
    return [
        at_least(f"{name} at 720p, frames a second", FPS * SECONDS / seconds, LEAST_FRAMES_A_SECOND)
        for name, seconds in zip(jobs, times, strict=True)
    ]


def run(flipd: Path, scratch: Path) -> list[Figure]:
    return against_plain_flip(flipd, scratch) + frames_a_second(flipd, scratch)
