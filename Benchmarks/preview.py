"""How fast `flipd preview` plays in Chromium, which shares the cores with it and has no GPU."""

import contextlib
import json
import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from browser import Browser
from harness import ART, Figure, Json, at_least, at_most, best_in_turn, output_bytes, plain, serving, timed

IS_DRAWN = "document.getElementById('frame').ariaBusy == 'false'"
PLAYING_SECONDS = 4
# The page may paint several patches for one refresh of the screen. They show as one frame, so they count as one.
COUNT_FRAMES = """window.painted = 0;
let isCounted = false;
const paint = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...given) {
  if (!isCounted) painted++;
  isCounted = true;
  queueMicrotask(() => (isCounted = false));
  paint.apply(this, given);
};"""
MEASURE_RATE = f"""new Promise(done => {{
  const [first, began] = [painted, performance.now()];
  setTimeout(() => done((painted - first) / (performance.now() - began) * 1000), {PLAYING_SECONDS * 1000});
}})"""


def flip(degrees: int = 180) -> Json:
    """The workload `flip` at 720p. It has 60 frames a second, so that the page may show more than 30."""
    card = {"size": [400, 560], "image": str(ART / "back.png"), "back": {"image": str(ART / "star.png")}}
    turn = {"duration": 2, "easing": "linear", "to": {"rotateY": degrees}}
    layers = [{"size": [1280, 720], "image": str(ART / "hills.jpg")}, card | {"animations": [turn]}]
    return {"size": [1280, 720], "fps": 60, "duration": 2, "background": "black", "layers": layers}


@contextlib.contextmanager
def on_two_cores() -> Iterator[None]:
    """What is started meanwhile has two cores."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextlib.contextmanager
def previewing(flipd: Path, job: Path, browser: Browser) -> Iterator[None]:
    """The job is in the browser, with its first frame drawn."""
    command = [str(flipd), "preview", "--no-open", str(job)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            browser.open(process.stdout.readline().strip())
            browser.wait(IS_DRAWN)
            yield
        finally:
            process.terminate()


def run(flipd: Path, scratch: Path) -> list[Figure]:
    path, out = scratch / "flip.json", scratch / "out"
    path.write_text(json.dumps(flip()))
    with on_two_cores():
        with serving(flipd, scratch) as daemon:
            job: Json = flip() | {"output": f"{out}/%04d.ppm"}
            raw = best_in_turn({"raw": lambda: daemon.run(job)}, out, output_bytes(job))["raw"]
        with contextlib.closing(Browser(scratch / "profile")) as browser:
            browser.emulate(1440, 1000)
            with previewing(flipd, path, browser):
                browser.evaluate(COUNT_FRAMES)

                def until_painted(count: int) -> None:
                    browser.wait(f"painted > {count}")

                def step() -> None:
                    count = browser.evaluate("painted")
                    browser.press("ArrowRight")
                    until_painted(count)

                def edit(degrees: int) -> float:
                    # Edits fall at all points between two of the page's looks at the file.
                    time.sleep(degrees % 10 * 0.017)
                    count = browser.evaluate("painted")
                    path.write_text(json.dumps(flip(degrees)))
                    return timed(lambda: until_painted(count))

                steps = [timed(step) for _ in range(20)]
                edits = [edit(degrees) for degrees in range(171, 181)]
                browser.press(" ")
                rates, selected_rates = [], []
                for _ in range(3):
                    rates.append(browser.evaluate(MEASURE_RATE))
                    browser.press("[")
                    selected_rates.append(browser.evaluate(MEASURE_RATE))
                    browser.press("Escape")
    return [
        at_least(
            "a 720p flip of 60 frames a second, on two cores: frames shown a second", statistics.median(rates), 30
        ),
        at_least(
            "with the card selected ÷ with none", statistics.median(selected_rates) / statistics.median(rates), 0.9
        ),
        plain("the same frames written raw, a second", job["fps"] * job["duration"] / raw),
        plain("from an arrow key to the next frame, ms", statistics.median(steps) * 1000),
        at_most("from saving the job to its new frame, the slowest of 10, s", max(edits), 1),
    ]
