"""Drives a real Chromium."""

import json
import os
import signal
import subprocess

from support import until


class Browser:
    """Speaks the DevTools protocol over a pipe, so no port is opened. The browser reaches only 127.0.0.1."""

    def __init__(self, profile):
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
        flags += [
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--window-size=1280,900",
        ]
        flags += ["--remote-debugging-pipe", f"--user-data-dir={profile}"]
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        self.session, self.number, self.unread = {}, 0, b""
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method, **params):
        self.number += 1
        request = {"id": self.number, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                chunk = self.process.stdout.read1()
                assert chunk, "chromium has ended"
                self.unread += chunk
            message, _, self.unread = self.unread.partition(b"\0")
            if (answer := json.loads(message)).get("id") == self.number:
                return answer["result"]

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        until(lambda: self.evaluate(f"location.href == '{path.as_uri()}' && document.readyState == 'complete'"))

    def each(self, selector, expression="e.textContent"):
        return self.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => {expression})")

    def filter(self, text):
        self.each("#filter", "(e.focus(), e.select())")
        self.call("Input.insertText", text=text)

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
