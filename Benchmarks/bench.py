"""Measures flipd: bench.py [SECTION...]. The exit status is 1 when a target is missed."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import batches
import books
import cards
import clips
import commands
import costs
import foil
import growth
import inspecting
import latency
import looks
import others
import pans
import preview
import race
import release
import service
import sharing
import shows
import survey
import templates
import workloads
from harness import CORES, WORKLOADS, Figure

SECTIONS: dict[str, Callable[[Path, Path], list[Figure]]] = {
    "previews": race.run,
    "cards": cards.run,
    "workloads": workloads.run,
    "release": release.run,
    "others": others.run,
    "latency": latency.run,
    "costs": costs.styles,
    "looks": looks.run,
    "memory": costs.memory,
    "growth": growth.run,
    "service": service.run,
    "sharing": sharing.run,
    "batches": batches.run,
    "templates": templates.run,
    "clips": clips.run,
    "shows": shows.run,
    "pans": pans.run,
    "foil": foil.run,
    "inspect": inspecting.run,
    "books": books.run,
    "commands": commands.run,
    "preview": preview.run,
    "survey": survey.run,
}


def main() -> int:
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"unknown section {unknown.pop()}; use {', '.join(SECTIONS)}")
    flipd = Path(os.environ.get("FLIPD", WORKLOADS.parents[1] / ".build/release/flipd"))
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    print(f"{CORES} cores:", next((line.partition(": ")[2] for line in lines if line.startswith("model name")), ""))
    missed = 0
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory(prefix="flipd-") as scratch:
            for what, value, target, is_met in SECTIONS[name](flipd, Path(scratch)):
                print(f"  {what:80} {value:9.2f}  {target}{'' if is_met else '  MISSED'}", flush=True)
                missed += not is_met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
