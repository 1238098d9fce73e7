"""What `flipd inspect` costs, against drawing the same frames."""

import json
from pathlib import Path

from harness import Figure, Json, at_most, best
from jobs import ACE, STAR, throughout

FRAMES = 10_000


def run(flipd: Path, scratch: Path) -> list[Figure]:
    card = {"size": [200, 280], "image": ACE, "back": {"image": STAR}, "animations": [throughout(to={"rotateY": 180})]}
    seconds = throughout()["duration"]
    job: Json = {
        "size": [640, 480],
        "background": "#14532d",
        "duration": seconds,
        "fps": FRAMES / seconds,
        "layers": [card],
    }
    path = scratch / "flip.json"
    path.write_text(json.dumps(job))
    inspected, drawn = best([[str(flipd), "inspect", str(path)], [str(flipd), "render", str(path), "-o", "-"]])
    return [at_most("inspecting 10,000 frames of a flip ÷ drawing them at 640×480", inspected / drawn, 0.1)]
