"""Runs `flipd preview`, and uses its page as a person would.

Tests name this file as a plugin, for its fixtures. Some import it before that, hence PYTEST_DONT_REWRITE.
"""

import http.client
import json
import signal
import subprocess
from urllib.parse import urlsplit

import numpy as np
import pytest
from browser import Browser
from support import FLIPD, Answer, flipd, pixels, until


class Preview:
    """A `flipd preview`. With `opens`, the environment must name a browser that is not a real one."""

    def __init__(self, *arguments, command="preview", opens=False, workers=2, **options):
        words = [FLIPD, command, "--workers", str(workers), *([] if opens else ["--no-open"]), *map(str, arguments)]
        self.process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.stderr.read()
        self.port, self.root = urlsplit(self.url).port, urlsplit(self.url).path

    def request(self, method, route, body=None, headers=None):
        """A route that starts with a slash gets no token before it."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            path = route if route.startswith("/") else self.root + route
            connection.request(method, path, None if body is None else json.dumps(body), headers or {})
            return Answer(connection.getresponse())
        finally:
            connection.close()

    def state(self):
        return self.request("GET", "state").json

    def type(self, **typed):
        return self.request("POST", "choice", {"row": 1, "typed": typed}).json

    def stop(self):
        """Returns what it has said."""
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=30)[1]


class Page(Browser):
    def show(self, preview, size=(1280, 900)):
        self.emulate(*size)
        self.open(preview.url)
        self.settle()

    def settle(self):
        self.wait("document.getElementById('frame').ariaBusy == 'false'")

    def text(self, selector):
        return "\n".join(self.each(selector, "e.checkVisibility() ? e.innerText : ''"))

    @property
    def playhead(self):
        return self.each("input[type=range]", "e.valueAsNumber")[0]

    def scrub(self, frame):
        self.each("#scrubber", f"(e.value = {frame}, e.dispatchEvent(new Event(`input`)))")

    def seen(self):
        """The screen's pixels where the frame is."""
        x, y, width, height = map(int, self.box("#frame"))
        return pixels(self.screenshot(), "RGB")[y : y + height, x : x + width]

    def comes_to_show(self, expected, part=np.s_[:]):
        until(lambda: np.array_equal(self.seen()[part], expected[part]))


class Hand:
    """Moves over the frame in the canvas's points."""

    def __init__(self, page, canvas_width=640, tool="mouse"):
        self.left, self.top, width, _ = page.box("#frame")
        self.scale, self.send = width / canvas_width, getattr(page, tool)

    def hold(self, start, end):
        self.act("Pressed", start)
        for point in np.linspace(start, end, 5)[1:]:
            self.act("Moved", point)
        return self

    def click(self, point):
        self.act("Pressed", point)
        self.lift()

    def lift(self):
        self.act("Released", self.point)

    def act(self, kind, point):
        self.point = point
        self.send(kind, self.left + point[0] * self.scale, self.top + point[1] * self.scale)


def rendered(job, time, *flags):
    """The pixels of `flipd render` at a time."""
    return pixels(flipd("render", job, "--times", time, "--format", "png", "-o", "-", *flags, text=False).stdout, "RGB")


@pytest.fixture
def preview():
    """Starts previews with the given arguments."""
    started = []

    def start(*arguments, **options):
        started.append(Preview(*arguments, **options))
        return started[-1]

    yield start
    for one in started:
        if one.process.poll() is None:
            one.stop()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    page = Page(tmp_path_factory.mktemp("profile"))
    watch = "addEventListener(`${type}`, e => errors.push(String(e.message || e.reason || e.violatedDirective)))"
    types = "['error', 'unhandledrejection', 'securitypolicyviolation']"
    page.call("Page.enable")
    page.call("Page.addScriptToEvaluateOnNewDocument", source=f"errors = []; for (const type of {types}) {watch}")
    yield page
    page.close()


@pytest.fixture
def page(chromium):
    """The browser. A script's error, or something that the page's policy has blocked, fails the test."""
    yield chromium
    errors = chromium.evaluate("errors")
    chromium.open("about:blank")
    assert errors == []
