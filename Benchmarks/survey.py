"""The processor time of every example, key, transition, format and interface, small and large, with the worst first.

survey_cases.py lists them. SURVEY="a regular expression" picks cases by name, and SURVEY_JOBS names a folder in which
to leave their jobs, for a profiler.
"""

import contextlib
import json
import math
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Figure, Json, at_least, at_most, plain, serving
from interfaces import Installation
from release import RELEASE, release_program
from schema_gaps import unsurveyed
from stopwatch import least_in_turn
from survey_cases import CASES, PLAIN, SCENES, Case

# Every job is scaled to these many pixels, so that jobs of other shapes can be compared.
AREAS = {"small": 384 * 216, "large": 1280 * 720}
# The first round decodes the pictures and compiles the shaders.
ROUNDS = 3
LEAST_GAIN_OF_A_SCENE = 2


def job_at(size: str, case: Case) -> Json:
    return case.job | {"pixelRatio": math.sqrt(AREAS[size] / math.prod(case.job["size"])), "output": case.output}


def is_chosen(name: str) -> bool:
    return bool(re.search(os.environ.get("SURVEY", ""), name))


@contextlib.contextmanager
def installed(flipd: Path, folder: Path) -> Iterator[Installation]:
    templates = folder / "templates"
    templates.mkdir(parents=True)
    with serving(flipd, folder, "--templates", str(templates)) as daemon:
        yield Installation(flipd, daemon, templates, folder / "out")


def keep_job(name: str, job: Json) -> None:
    if folder := os.environ.get("SURVEY_JOBS"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        (Path(folder) / (re.sub(r"\W+", "-", name, flags=re.ASCII) + ".json")).write_text(json.dumps(job, indent=2))


def gap(installation: Installation, size: str, name: str) -> Figure:
    case = CASES[name]
    keep_job(f"{size} {name}", job_at(size, case))
    pair = case, (PLAIN | CASES)[case.against]
    own, base = least_in_turn(*(partial(it.interface, installation, job_at(size, it)) for it in pair), rounds=ROUNDS)
    return plain(f"{size} {name}, {own * 1000:.2f} ms a frame, ÷ {case.against.split(': ')[-1]}", own / base)


def gain(now: Installation, release: Installation, size: str, name: str) -> Figure:
    case = SCENES[name]
    new, old = least_in_turn(*(partial(case.interface, it, job_at(size, case)) for it in (now, release)), rounds=ROUNDS)
    what = f"{size} scene: {name}, {new * 1000:.2f} ms a frame: {RELEASE} ÷ this build"
    return at_least(what, old / new, LEAST_GAIN_OF_A_SCENE) if size == "large" else plain(what, old / new)


def run(flipd: Path, scratch: Path) -> list[Figure]:
    with installed(flipd, scratch / "now") as now:
        gaps = [gap(now, size, name) for name in CASES if is_chosen(name) for size in AREAS]
        gains = []
        if scenes := [name for name in SCENES if is_chosen(f"scene: {name}")]:
            with installed(release_program(), scratch / "release") as release:
                gains = [gain(now, release, size, name) for size in AREAS for name in scenes]
    lacking = unsurveyed([job_at("large", case) for case in CASES.values()])
    return [
        *sorted(gaps, key=lambda figure: -figure[1]),
        *gains,
        at_most(" ".join(["names in the schema that no case uses", *lacking]), len(lacking), 0),
    ]
