"""Drives a real Chromium. The benchmarks and the README's screenshot use it too."""

import base64
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

# Each key's code, and the text that it types.
KEYS = {
    "Tab": (9, ""),
    "Enter": (13, "\r"),
    "Escape": (27, ""),
    " ": (32, " "),
    "End": (35, ""),
    "Home": (36, ""),
    "ArrowLeft": (37, ""),
    "ArrowRight": (39, ""),
    "[": (219, "["),
    "]": (221, "]"),
}


class Browser:
    """Speaks the DevTools protocol over a pipe, so no port is opened. The browser reaches only 127.0.0.1."""

    def __init__(self, profile: Path) -> None:
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
        flags += [
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--window-size=1280,900",
        ]
        flags += ["--remote-debugging-pipe", f"--user-data-dir={profile}"]
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        self.session: dict[str, Any] = {}
        self.number, self.unread = 0, b""
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin and self.process.stdout
        self.number += 1
        request = {"id": self.number, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                chunk = os.read(self.process.stdout.fileno(), 1 << 16)
                assert chunk, "chromium has ended"
                self.unread += chunk
            message, _, self.unread = self.unread.partition(b"\0")
            if (answer := json.loads(message)).get("id") == self.number:
                assert "result" in answer, answer
                return answer["result"]

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait(self, condition: str, seconds: float = 30) -> None:
        """Polls until an expression is true in the page. The benchmarks use this file without support.py."""
        end = time.monotonic() + seconds
        while not self.evaluate(condition):
            assert time.monotonic() < end, f"this never held: {condition}"
            time.sleep(0.01)

    def open(self, place: Path | str) -> None:
        """Takes a file's path, or an address."""
        url = place if isinstance(place, str) else place.as_uri()
        self.call("Page.navigate", url=url)
        self.wait(f"location.href == '{url}' && document.readyState == 'complete'")

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        return self.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => {expression})")

    def filter(self, text: str) -> None:
        self.fill("#filter", text)

    def fill(self, selector: str, text: str) -> None:
        assert self.each(selector, "(e.focus(), e.select())")
        self.call("Input.insertText", text=text)

    def press(self, key: str) -> None:
        code, text = KEYS[key]
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def box(self, selector: str) -> list[float]:
        """An element's x, y, width and height in the window."""
        return list(self.each(selector, "(b => [b.x, b.y, b.width, b.height])(e.getBoundingClientRect())")[0])

    def mouse(self, kind: str, x: float, y: float) -> None:
        """`kind` is Pressed, Moved or Released, each with the left button."""
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, button="left", clickCount=1)

    def touch(self, kind: str, x: float, y: float) -> None:
        """The same with a finger."""
        name = {"Pressed": "touchStart", "Moved": "touchMove", "Released": "touchEnd"}[kind]
        self.call("Input.dispatchTouchEvent", type=name, touchPoints=[] if kind == "Released" else [{"x": x, "y": y}])

    def click(self, selector: str) -> None:
        x, y, width, height = self.box(selector)
        for kind in ("Pressed", "Released"):
            self.mouse(kind, x + width / 2, y + height / 2)

    def emulate(self, width: int, height: int, scheme: str = "light") -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self, **options: object) -> bytes:
        """The window, by default as a PNG."""
        return base64.b64decode(self.call("Page.captureScreenshot", **options)["data"])

    def close(self) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
