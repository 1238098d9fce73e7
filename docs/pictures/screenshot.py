"""Takes the README's screenshot of `flipd preview`: screenshot.py FLIPD, with Benchmarks in PYTHONPATH."""

import contextlib
import sys
import tempfile
import time
from pathlib import Path

from browser import Browser
from preview import previewing

HERE = Path(__file__).resolve().parent


def drag(browser: Browser, places: range, lets_go: bool) -> None:
    left, top, _, height = browser.box("#frame")
    browser.mouse("Pressed", left + places[0], top + height / 2)
    for place in places[1:]:
        time.sleep(0.03)
        browser.mouse("Moved", left + place, top + height / 2)
    if lets_go:
        browser.mouse("Released", left + places[-1], top + height / 2)


with tempfile.TemporaryDirectory() as profile, contextlib.closing(Browser(Path(profile))) as browser:
    browser.emulate(1100, 790, "dark")
    with previewing(Path(sys.argv[1]), HERE.parents[1] / "examples/drag-to-flip.json", browser):
        # One gesture fills the panel, and the next is caught half way.
        drag(browser, range(80, 480, 30), lets_go=True)
        time.sleep(1)
        browser.press("Home")
        drag(browser, range(80, 480, 30), lets_go=False)
        (HERE / "preview.webp").write_bytes(browser.screenshot(format="webp", quality=90))
