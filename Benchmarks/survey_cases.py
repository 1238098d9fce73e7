"""What the survey measures. To add a feature, add a line to one of the tables; a new example or scene needs none."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path

from harness import ART, Json
from interfaces import Interface, by_batch, by_command, by_socket, by_url
from jobs import ACE, HILLS, change, flip, over_hills, pan, read_job, scene, shadow, throughout, viewing
from looks import INSET, LOOKS
from schema_gaps import schema_transitions

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Case:
    job: Json
    # The name of the case whose cost this one's is divided by.
    against: str = "plain flip"
    output: Json = field(default_factory=lambda: {"path": "%04d.ppm"})
    interface: Interface = by_socket


def on_pan(job: Json) -> Case:
    return Case(job, "plain pan")


def written(path: str, **keys: object) -> Case:
    return Case(flip(), output={"path": path, **keys})


def pan_written(path: str) -> Case:
    return Case(pan(), "plain pan", {"path": path})


def example(path: Path) -> Case:
    """A batch's template takes the first row of its table."""
    job, table = read_job(path), path.with_suffix(".csv")
    if table.exists():
        row = next(csv.DictReader(table.read_text().splitlines()))
        job = json.loads(json.dumps(job).replace("{{_row}}", "1"))
        job["values"] = {column.lower(): cell for column, cell in row.items() if cell}
    return Case(job)


def gradient(kind: str, **keys: object) -> Json:
    colors = ["gold", "crimson", "navy"]
    return {"image": None, "gradient": {"type": kind, "colors": colors, "start": [0.5, 0.5], "end": [1, 1], **keys}}


def moving(**to: object) -> Json:
    """The card does not turn, so that only these keys change."""
    return over_hills({"size": [400, 560], "image": ACE, "animations": [throughout(to=to)]})


CLIP = str(ROOT / "examples/art/valley.mp4")
CATALOGUE = str(ROOT / "examples/books/catalogue.pdf")
FRAMED: Json = {"border": {"width": 8, "color": "white"}, "cornerRadius": 22, "shadow": shadow(12)}
STICKER = str(ART / "sticker.png")
ROUND: Json = {"cornerRadius": 22}
WORDS = {"string": "Sunlit hills in June, and a long walk home", "size": 44, "color": "white"}
SKEW = [1, 0, 0, 0, 0.2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
RAISED = {"size": [300, 420], "image": ACE, "translate": [0, 0, 80], "rotateY": 30}
SPACE = {"size": [400, 560], "preserve3D": True, "layers": [RAISED, RAISED | {"rotateY": -30}]}
SHRINKING_DISC = {"cornerRadius": 200, "background": "black", "animations": [throughout(to={"scale": 0.3})]}
PINNED = [[400, 80], [800, 120], [780, 600], [420, 660]]
REPINNED = {"corners": [[500, 140], [900, 60], [860, 680], [480, 560]]}
PINS = [{"size": [40, 40], "position": [f"{10 * n}%", f"{20 + 6 * n}%"], "image": STICKER} for n in range(1, 10)]
GIF, POSTER = {"path": "a.gif"}, {"path": "a.png", "times": [0.2]}

PLAIN = {"plain flip": Case(flip()), "plain pan": on_pan(pan())}

KEYS = {
    "position": Case(moving(position=[900, 400])),
    "size": Case(moving(size=[500, 640])),
    "translate": Case(moving(translate=[200, 40, 200])),
    "scale": Case(moving(scale=1.25)),
    "rotateX": Case(moving(rotateX=180)),
    "rotateZ": Case(flip(rotateZ=8)),
    "rotateZ, animated": Case(moving(rotateZ=90)),
    "anchor": Case(flip(anchor=[0, 0.5])),
    "transform": Case(flip(transform=SKEW)),
    "sublayerPerspective": Case(flip({"layers": [RAISED]}, sublayerPerspective=900)),
    "preserve3D": Case(over_hills(SPACE | {"animations": [throughout(to={"rotateY": 180})]})),
    "opacity": Case(flip(to={"opacity": 0.2})),
    "zIndex": Case(flip({"layers": [INSET | {"zIndex": 1}, {"size": [200, 400], "image": ACE}]})),
    "doubleSided": Case(flip(back=None, doubleSided=False)),
    "back's axis": Case(flip(back={"image": ACE, "axis": "x"})),
    "cornerRadius": Case(flip(**ROUND)),
    "cornerRadius, animated": Case(flip(to={"cornerRadius": 120})),
    "clip": Case(flip({"layers": [INSET | {"frame": [-40, -40, 480, 300]}]}, clip=True, **ROUND)),
    "border": Case(flip(border={"width": 8, "color": "white"}, **ROUND)),
    "box shadow": Case(flip(shadow=shadow(12, color="#0008"), **ROUND)),
    "box shadow, animated": Case(flip(shadow=shadow(4), to={"shadow": {"radius": 28}}, **ROUND)),
    "content shadow, animated": Case(flip(shadow=shadow(4, shape="content"), to={"shadow": {"radius": 28}})),
    "parent shadow of a cut-out": Case(flip({"image": STICKER}, shadow=shadow(12, plane="parent"))),
    "blur, animated": Case(flip(to={"filter": {"blur": 16}})),
    "brightness and contrast": Case(flip(filter={"brightness": 1.2, "contrast": 1.3})),
    "mask, animated": Case(flip(mask=SHRINKING_DISC)),
    "backdropBlur": Case(flip({"image": None, "background": "#fff4"}, backdropBlur=20, **ROUND)),
    "thickness": Case(flip(thickness=10, edgeColor="gold", **ROUND)),
    "gloss": Case(flip(gloss=0.6)),
    "foil": Case(flip(foil=1)),
    "foil with a mask": Case(flip(foil={"mask": STICKER})),
    "reflection": Case(flip(reflection={})),
    "corners, animated": Case(over_hills({"image": ACE, "corners": PINNED, "animations": [throughout(to=REPINNED)]})),
    "bend": Case(flip(bend=60)),
    "bend on a slanted axis, with a shade": Case(flip(bend=60, bendAxis=30, shade=0.3)),
    "bend with text, a border and a shadow": Case(flip({"text": WORDS}, bend=60, **FRAMED)),
    "bend of a clip with text": Case(flip({"image": None, "video": CLIP, "text": WORDS}, bend=60)),
    "bend in a dissolve": Case(change("crossDissolve", bend=60)),
    "page": Case(flip({"image": CATALOGUE, "page": 3})),
    "book": Case(over_hills({"book": {"pages": CATALOGUE, "hold": 0, "duration": 0.5}})),
    "background": Case(flip({"image": None, "background": "teal"}, to={"background": "gold"})),
    "gradient, animated": Case(flip(gradient("linear", locations=[0, 0.3, 1]), to={"gradient": {"end": [2, 0]}})),
    "fit and focus": Case(flip({"image": HILLS, "fit": "cover"}, to={"focus": [1, 0.5]})),
    "view": on_pan(viewing()),
    "view with pins": on_pan(viewing(layers=PINS)),
    "text": Case(flip({"text": WORDS})),
    "text with an outline and a box": Case(flip({"text": WORDS | {"outline": {"width": 3}, "box": {"padding": 12}}})),
    "reveal": Case(flip({"text": WORDS | {"reveal": {"by": "letter", "from": {"rotateX": -90}}}})),
    "number": Case(flip({"text": WORDS | {"string": "£{n}", "decimals": 2}}, to={"text": {"number": 49.99}})),
    "grid and each": Case(flip({"grid": {"columns": 5, "gap": 8}, "layers": [{"each": 35, "image": STICKER}]})),
    "video": Case(flip({"image": None, "video": CLIP})),
    "video that fills the frame": on_pan(scene({"size": ["100%", "100%"], "video": CLIP})),
    "blur of a pan": on_pan(pan(filter={"blur": 8, "opaque": True})),
    "backdropBlur over a pan": on_pan(pan({"frame": [140, 480, 1000, 180], "backdropBlur": 20, **ROUND})),
    "text over a pan": on_pan(pan({"frame": [140, 480, 1000, 180], "text": WORDS})),
    "motion blur of a pan": on_pan(pan() | {"motionBlur": 180}),
    "transparent canvas": Case(scene(flip()["layers"][1]) | {"background": "transparent"}),
    **{f"{kind} gradient": Case(flip(gradient(kind))) for kind in ("linear", "radial", "conic")},
    **{f"blend {mode}": Case(flip(blend=mode)) for mode in ("multiply", "screen", "overlay", "plusLighter")},
}

TRANSITIONS = {
    **{name: Case(change(name)) for name in schema_transitions()},
    "shader": Case(change({"shader": str(ROOT / "docs/pictures/iris.glsl")})),
    **{
        f"{name} of the whole frame": on_pan(scene(change(name, size=[1280, 720], image=HILLS)["layers"][1]))
        for name in ("crossDissolve", "pushFromRight", "cubeFromRight", "curlUp")
    },
}

FORMATS = {
    "ppm stream": written("a.ppm"),
    "rgba": written("%04d.rgba"),
    "png": written("%04d.png"),
    "jpeg": written("%04d.jpeg"),
    "jpeg sheet": written("a.jpeg", columns=6),
    "apng": written("a.apng"),
    "gif": written("a.gif"),
    "webp": written("a.webp"),
    "mp4": written("a.mp4"),
    "webm": written("a.webm"),
    "gif of a pan": pan_written("a.gif"),
    "mp4 of a pan": pan_written("a.mp4"),
}

INTERFACES = {
    "socket, one png": Case(flip(), output=POSTER),
    "command": Case(flip(), interface=by_command),
    "command, one png": Case(flip(), "interface: socket, one png", POSTER, by_command),
    "batch": Case(flip(), interface=by_batch),
    "batch, one png a row": Case(flip(), "interface: socket, one png", POSTER, by_batch),
    "URL, gif": Case(flip(), "format: gif", GIF, by_url),
    "URL, one png": Case(flip(), "interface: socket, one png", POSTER, by_url),
}

EXAMPLES = sorted(path for path in (ROOT / "examples").rglob("*.json") if "out" not in path.relative_to(ROOT).parts)
SCENES = {path.stem: Case(read_job(path)) for path in sorted((ROOT / "Benchmarks/scenes").glob("*.json"))}

GROUPS = {
    "key": KEYS,
    "look": {name: on_pan(job) if under == pan() else Case(job) for name, (job, under, _) in LOOKS.items()},
    "transition": TRANSITIONS,
    "format": FORMATS,
    "interface": INTERFACES,
    "example": {path.stem: example(path) for path in EXAMPLES},
    "scene": SCENES,
}
CASES = {f"{group}: {name}": case for group, cases in GROUPS.items() for name, case in cases.items()}
