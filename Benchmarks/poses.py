"""The workloads' geometry, worked out for the peers before their clocks start."""

import math
from dataclasses import dataclass

import numpy as np
from harness import WORKLOADS, Json
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Card:
    image: str
    # From the image's unit square to the frame's pixels, row by row.
    matrix: tuple[float, ...]
    opacity: float
    brightness: float


def ease_in_out(x: float) -> float:
    t = np.linspace(0, 1, 2001)
    return float(np.interp(x, 3 * (1 - t) * t * (0.42 * (1 - t) + 0.58 * t) + t**3, 3 * (1 - t) * t**2 + t**3))


def pose(layer: Json, canvas: list[int], time: float) -> Card | None:
    values: Json = {"rotateY": 0, "scale": 1, "opacity": 1, "crop": [0, 0, 1, 1]}
    (width, height), front, back = layer["size"], layer["image"], layer.get("back", layer)["image"]
    retreat, brightness = 0.0, 1.0
    for animation in layer.get("animations", []):
        share = min(max((time - animation.get("start", 0)) / animation["duration"], 0), 1)
        share = share if animation.get("easing") == "linear" else ease_in_out(share)
        for key, end in animation.get("to", {}).items():
            start = np.array(animation.get("from", {}).get(key, values[key]))
            values[key] = start + (np.array(end) - start) * share
        if "transition" in animation:
            tilt = math.sin(math.pi * share) if share < 1 else 0
            values["rotateY"], back = -180 * share, animation["face"]["image"]
            retreat, brightness = width / 2 * tilt, 1 - 0.3 * tilt
    if values["opacity"] < 1 / 512:
        return None
    angle = math.radians(values["rotateY"])
    is_reversed = math.cos(angle) < 0
    angle -= math.copysign(math.pi, angle) if is_reversed else 0
    distance, (x, y) = layer.get("perspective", 2.5 * max(width, height)), layer.get("position", np.array(canvas) / 2)
    left, top, across, down = values["crop"]
    width, height = width * values["scale"] / across, height * values["scale"] / down
    centred = np.array([[width, 0, -width * (left + across / 2)], [0, height, -height * (top + down / 2)], [0, 0, 1]])
    turned = np.array([[math.cos(angle), 0, 0], [0, 1, 0], [math.sin(angle) / distance, 0, 1 + retreat / distance]])
    matrix: Matrix = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ turned @ centred
    image = str(WORKLOADS / (back if is_reversed else front))
    return Card(image, tuple((matrix / matrix[2, 2]).flat), float(values["opacity"]), brightness)


def poses(job: Json) -> tuple[list[Card], list[list[Card]]]:
    """The cards that never move, and those that do in each frame."""

    def cards(moving: bool, time: float) -> list[Card]:
        found = (pose(layer, job["size"], time) for layer in job["layers"] if ("animations" in layer) == moving)
        return [card for card in found if card]

    return cards(False, 0), [cards(True, index / job["fps"]) for index in range(round(job["duration"] * job["fps"]))]
