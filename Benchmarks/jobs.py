"""Jobs to measure: a plain flip and a plain pan of one second at 1280×720 to add keys to, and jobs from files."""

import json
import os
import re
from pathlib import Path
from typing import Any

from harness import ART, Json

FRAME = [1280, 720]
FRAMES = 30
HILLS, ACE, STAR = (str(ART / name) for name in ("hills.jpg", "ace.png", "star.png"))
PATH_KEYS = {"image", "video", "audio", "path", "shader", "book", "pages"}


def scene(*layers: Json) -> Json:
    return {"size": FRAME, "duration": 1, "background": "black", "layers": list(layers)}


def over_hills(layer: Json) -> Json:
    return scene({"size": FRAME, "image": HILLS}, layer)


def throughout(**keys: object) -> Json:
    """An animation that moves in every frame."""
    return {"duration": 1, "easing": "linear", **keys}


def flip(face: Json | None = None, to: Json | None = None, **keys: object) -> Json:
    """A card that turns over. `face` has keys for both of its sides, and `to` has more for it to animate."""
    face = face or {}
    card = {"size": [400, 560], "perspective": 1400, "image": ACE, "back": {"image": STAR} | face}
    return over_hills(card | face | {"animations": [throughout(to={"rotateY": 180} | (to or {}))]} | keys)


def change(transition: str | Json, **keys: object) -> Json:
    """The flip's card, with a transition in place of its turn."""
    animation = throughout(transition=transition, face={"image": STAR})
    return over_hills({"size": [400, 560], "image": ACE, "animations": [animation], **keys})


def pan(*layers_above: Json, **keys: object) -> Json:
    move = throughout(to={"crop": [0.06, 0.09, 0.81, 0.81]}) | {"from": {"crop": [0, 0.05, 0.85, 0.85]}}
    return scene({"size": FRAME, "image": HILLS, "animations": [move], **keys}, *layers_above)


def viewing(**keys: object) -> Json:
    """The same move as `pan`, as a view."""
    move = throughout(to={"view": {"center": [0.465, 0.495], "zoom": 1 / 0.81}})
    start = {"view": {"center": [0.425, 0.475], "zoom": 1 / 0.85}}
    return scene({"size": FRAME, "image": HILLS, "animations": [move | {"from": start}], **keys})


def shadow(radius: float, **keys: object) -> Json:
    return {"radius": radius, "offset": [0, 10], **keys}


def read_job(path: Path) -> Json:
    """A file's job without its outputs, and with absolute paths, so that it can be sent from any folder."""

    def resolved(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: resolved(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [resolved(item, key) for item in value]
        return os.path.normpath(path.parent / value) if key in PATH_KEYS and isinstance(value, str) else value

    job = json.loads(re.sub(r"(?m)^\s*//.*", "", path.read_text()))
    return {key: resolved(value, key) for key, value in job.items() if key not in ("output", "outputs")}


def revealing(seconds: float) -> Json:
    """200 letters that fold in over a photo. A quarter of them are on their way at a time."""
    start = {"opacity": 0, "rotateX": -90, "translate": [0, 20]}
    reveal = {"by": "letter", "stagger": 0.8 * seconds / 200, "duration": 0.2 * seconds, "from": start}
    text = {
        "string": "Quick brown foxes leapt over forty lazy dogs, " * 5 + "again today",
        "size": 64,
        "reveal": reveal,
    }
    layers = [{"size": ["100%", "100%"], "image": HILLS}, {"text": text | {"color": "white", "padding": 40}}]
    return {"size": [1280, 720], "duration": seconds, "layers": layers}


def confetti(seconds: float) -> Json:
    """500 pieces that tumble over a photo, all in view for most of the time."""
    turns = {f"rotate{axis}": {"random": [-900, 900]} for axis in "XYZ"}
    fall = {"duration": seconds, "easing": "linear", "to": {"position": {"random": [[0, 500], [1280, 740]]}, **turns}}
    piece = {"each": 500, "size": [12, 20], "position": {"random": [[0, -20], [1280, 200]]}, "animations": [fall]}
    piece["background"] = {"pick": ["gold", "hotpink", "aqua", "lime"]}
    return {"size": [1280, 720], "duration": seconds, "layers": [{"size": ["100%", "100%"], "image": HILLS}, piece]}
