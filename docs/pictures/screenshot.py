"""Takes the README's screenshot of `flipd preview`: screenshot.py FLIPD, with Benchmarks in PYTHONPATH."""

import contextlib
import sys
import tempfile
import time
from pathlib import Path

from browser import Browser
from preview import previewing

HERE = Path(__file__).resolve().parent


def stroke(browser: Browser, *points: tuple[int, int]) -> None:
    """Presses at the first of some points of the frame, and lets go at the last."""
    left, top, _, _ = browser.box("#frame")
    steps = [("Pressed", points[0]), *(("Moved", point) for point in points[1:]), ("Released", points[-1])]
    for kind, (x, y) in steps:
        browser.mouse(kind, left + x, top + y)
        time.sleep(0.2)


with tempfile.TemporaryDirectory() as profile, contextlib.closing(Browser(Path(profile))) as browser:
    browser.emulate(1100, 640, "dark")
    with previewing(Path(sys.argv[1]), HERE.parents[1] / "examples/foil-card.json", browser):
        for _ in range(24):
            browser.press("ArrowRight")
        time.sleep(1)
        browser.click("#bars .label")
        stroke(browser, (220, 95), (290, 165))
        (HERE / "preview.webp").write_bytes(browser.screenshot(format="webp", quality=90))
