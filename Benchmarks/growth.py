"""Whether cost grows in step with a job: ten times the work may take at most 15 times as long."""

import base64
import json
import math
import random
import resource
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import Figure, Json, at_most, timed

MOST_GROWTH = 15
REFUSED = 2


def cell(index: int) -> Json:
    return {"frame": [index % 100 * 20, index // 100 * 10, 20, 10]}


def grid(layers: list[Json]) -> Json:
    return {"size": [2000, 1000], "duration": 0.2, "layers": layers}


def label(index: int, **keys: object) -> Json:
    return cell(index) | {"text": {"string": str(index), "size": 7, **keys}}


def labels(count: int) -> Json:
    return grid([label(index) for index in range(count)])


def moving_labels(count: int) -> Json:
    move = {"animations": [{"duration": 0.2, "to": {"translate": [3, 2]}}]}
    return grid([label(index) | move for index in range(count)])


def tiles(**keys: object) -> Callable[[int], Json]:
    """Makes jobs of so many coloured layers with these keys."""
    return lambda count: grid([cell(index) | {"background": "teal", **keys} for index in range(count)])


def one_layer(animations: list[Json]) -> Json:
    return {"size": [64, 64], "duration": 1, "layers": [{"background": "teal", "animations": animations}]}


def animations(count: int) -> Json:
    return one_layer([{"start": index / count, "to": {"rotateZ": index}} for index in range(count)])


def keyframes(count: int) -> Json:
    stops = [{"at": index / count, "rotateZ": index} for index in range(count + 1)]
    return one_layer([{"duration": 1, "keyframes": stops}])


def growing_text(frames: int) -> Json:
    growth = {"duration": frames / 30, "from": {"size": [100, 100]}, "to": {"size": [200, 200]}}
    return {"size": [200, 200], "layers": [{"text": "Some words that wrap", "animations": [growth]}]}


def families(count: int) -> Json:
    return grid([label(index, font=f"Family {index}, sans") for index in range(count)])


def images(count: int) -> Json:
    def uri(index: int) -> str:
        return "data:;base64," + base64.b64encode(b"P6 2 2 255\n" + index.to_bytes(3) * 4).decode()

    return grid([cell(index) | {"image": uri(index)} for index in range(count)])


def text(unit: str, **keys: object) -> Callable[[int], Json]:
    """Makes jobs whose one text repeats `unit` for so many bytes."""

    def job(length: int) -> Json:
        string = unit * (length // len(unit.encode()))
        return {"size": [200, 200], "layers": [{"text": {"string": string, **keys}}]}

    return job


def one_line(length: int) -> Json:
    return {"size": [200, 200], "layers": [{"size": [1e6, 200], "text": "some words " * (length // 11)}]}


def space(planes: list[Json]) -> Json:
    return {"size": [400, 400], "layers": [{"preserve3D": True, "layers": planes}]}


def stacked_planes(count: int) -> Json:
    plane = {"size": [30, 30], "background": "#3b82f680", "rotateY": 20}
    return space([plane | {"translate": [0, 0, index / 100]} for index in range(count)])


def carousel(count: int) -> Json:
    def slat(degrees: float) -> Json:
        x, z = 180 * math.sin(math.radians(degrees)), 180 * math.cos(math.radians(degrees))
        return {"size": [1000 / count, 60], "background": "#3b82f680", "translate": [x, 0, z], "rotateY": degrees}

    return space([slat(360 * index / count) for index in range(count)])


def scattered_planes(count: int) -> Json:
    """Small tiles that each lean their own way, and touch no other."""
    pick = random.Random(1).uniform

    def tile(index: int) -> Json:
        place = {"position": [index % 100 * 4 + 2, index // 100 * 4 + 2], "size": [2.5, 2.5]}
        return place | {"background": "#3b82f680", "rotateX": pick(-60, 60), "rotateY": pick(-60, 60)}

    return space([tile(index) for index in range(count)])


def crossing_planes(count: int) -> Json:
    pick = random.Random(1).uniform

    def plane() -> Json:
        pose = {"translate": [pick(-40, 40) for _ in range(3)], "rotateX": pick(0, 180), "rotateY": pick(0, 180)}
        return {"size": [300, 300], "background": "#3b82f680", **pose}

    return space([plane() for _ in range(count)])


# Each kind of job, and the smaller of its two sizes.
CASES: dict[str, tuple[Callable[[int], Json], int]] = {
    "labels": (labels, 1000),
    "moving labels": (moving_labels, 1000),
    "plain layers": (tiles(), 1000),
    "layers with shadows": (tiles(shadow={"radius": 2}), 1000),
    "groups": (tiles(opacity=0.5, layers=[{"size": [5, 5], "background": "red"}]), 450),
    "animations": (animations, 9000),
    "keyframes": (keyframes, 20_000),
    "frames of a text that grows": (growing_text, 100),
    "labels in as many font families": (families, 200),
    "images in data: URIs": (images, 1000),
    "bytes of short lines": (text("a\n"), 9800),
    "bytes of CRLF lines": (text("a\r\n"), 9800),
    "bytes of empty lines": (text("\n"), 9800),
    "bytes of lines that shrink": (text("a\n", shrink=True), 9800),
    "bytes of one word": (text("a"), 9800),
    "bytes of one word that shrinks": (text("a", shrink=True), 9800),
    "bytes of words": (text("some words "), 9800),
    "bytes of words that shrink": (text("some words ", shrink=True), 9800),
    "bytes of one line": (one_line, 9800),
    "bytes of Hebrew": (text("שלום "), 9800),
    "bytes of mixed scripts": (text("a ש я ب "), 9800),
    "bytes in two directions that shrink": (text("aא", shrink=True), 9800),
    "stacked planes": (stacked_planes, 900),
    "planes of a carousel": (carousel, 200),
    "scattered planes": (scattered_planes, 900),
}


def render(flipd: Path, scratch: Path, job: Json, status: int = 0) -> None:
    path = scratch / "job.json"
    path.write_text(json.dumps(job | {"output": "out.ppm"}))
    command = subprocess.run([flipd, "render", path, "--workers", "1"], capture_output=True, text=True)
    if command.returncode != status:
        raise RuntimeError(f"a job went wrong: {command.stderr}")


def cpu_seconds(flipd: Path, scratch: Path, job: Json) -> float:
    """The least processor time that `flipd render` and its worker take for a job, in two runs."""
    times = []
    for _ in range(2):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        render(flipd, scratch, job)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def run(flipd: Path, scratch: Path) -> list[Figure]:
    figures = []
    for name, (make, count) in CASES.items():
        small = cpu_seconds(flipd, scratch, make(count))
        large = cpu_seconds(flipd, scratch, make(10 * count))
        figures.append(at_most(f"{10 * count:,} {name} ÷ {count:,}", large / small, MOST_GROWTH))
    # By the clock, since a refusal exits without waiting for its worker, whose processor time is then not counted.
    drawing = timed(lambda: render(flipd, scratch, crossing_planes(20)))
    refusal = timed(lambda: render(flipd, scratch, crossing_planes(200), status=REFUSED))
    return [*figures, at_most("refusing 200 crossing planes ÷ drawing 20", refusal / drawing, 1)]
