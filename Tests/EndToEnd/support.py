"""Runs the real flipd, as a command and as a daemon, and reads what it draws."""

import base64
import contextlib
import copy
import ctypes
import ctypes.util
import http.client
import io
import json
import os
import platform
import signal
import socket
import sqlite3
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
FLIPD = os.environ.get("FLIPD", str(ROOT / ".build/release/flipd"))
ART = ROOT / "Tests/Reference/art"
# A shell command for a stand-in that hangs. It outlasts every wait, so a test that sees it end knows that it was ended.
HANG = "exec /bin/sleep 1000"

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="acting as another user needs root; run as root")
needs_osmesa = pytest.mark.skipif(not ctypes.util.find_library("OSMesa"), reason="this version of Mesa has no OSMesa")


def art(name):
    return str(ART / name)


def flipd(*arguments, status=0, **options):
    """Runs a command and checks its exit status, unless that is None."""
    options.setdefault("text", True)
    run = subprocess.run([FLIPD, *map(str, arguments)], capture_output=True, timeout=300, **options)
    assert status is None or run.returncode == status, run.stderr
    return run


def save(path, job):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(job, indent=1))
    return path


def flip_job(size=(96, 72), duration=0.4, **keys):
    """A card that flips over a photo."""
    flip = {"transition": "flipFromRight", "duration": duration, "face": {"image": art("star.png")}}
    card = {"size": [size[1] * 0.5, size[1] * 0.7], "image": art("back.png"), "animations": [flip]}
    return {"size": list(size), "layers": [{"size": list(size), "image": art("hills.jpg")}, card], **keys}


def long_job(**keys):
    """A job that runs for much longer than any test."""
    return flip_job(size=(1280, 720), duration=3000, **{"output": {"format": "jpeg"}, **keys})


def data_uri(path):
    return "data:;base64," + base64.b64encode(Path(path).read_bytes()).decode()


def contents(folder):
    """Every file below a folder, hidden ones too."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def pixels(source, mode="RGBA"):
    return np.asarray(Image.open(io.BytesIO(source) if isinstance(source, bytes) else source).convert(mode)).astype(int)


def premultiplied(rgba):
    result = rgba.astype(float)
    result[..., :3] *= result[..., 3:] / 255
    return result


def psnr(a, b):
    return 10 * np.log10(255**2 / max(np.mean((np.asarray(a, float) - b) ** 2), 1e-3))


def until(condition, seconds=30):
    """Polls until the condition gives something true, and returns that."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.01)
    return result


def children(pid):
    return [int(word) for path in Path(f"/proc/{pid}/task").glob("*/children") for word in read(path).split()]


def read(path):
    """The text of a file in /proc, which is empty once its process has gone."""
    try:
        return Path(path).read_text()
    except OSError:
        return ""


def is_alive(pid):
    return stat_fields(f"/proc/{pid}")[:1] not in ([], ["Z"])


def stat_fields(path):
    """What follows the name in the `stat` of a process or a thread, the state first. Empty once that has gone."""
    return read(f"{path}/stat").rpartition(")")[2].split()


def processor_seconds(pid):
    return sum(map(int, stat_fields(f"/proc/{pid}")[11:13])) / os.sysconf("SC_CLK_TCK")


def is_at_rest(pid):
    """Whether no thread of a process, or of one below it, runs or waits for a core or a disk."""
    states = [stat_fields(thread)[:1] for thread in Path(f"/proc/{pid}/task").glob("*")]
    return ["R"] not in states and ["D"] not in states and all(map(is_at_rest, children(pid)))


def journal(daemon, sql, *values):
    with contextlib.closing(sqlite3.connect(daemon.state / "journal.sqlite")) as database, database:
        return database.execute(sql, values).fetchall()


def with_ffmpeg(folder, text):
    """An environment in which `ffmpeg` is this script."""
    (folder / "ffmpeg").write_text(text)
    (folder / "ffmpeg").chmod(0o755)
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}


@contextlib.contextmanager
def acting_as(user):
    """Changes the user of this thread alone. The C library's own call would change that of all threads."""
    if user is None:
        yield
        return
    setresuid = {"x86_64": 117, "aarch64": 147}[platform.machine()]
    assert ctypes.CDLL(None).syscall(setresuid, -1, user, -1) == 0
    try:
        yield
    finally:
        ctypes.CDLL(None).syscall(setresuid, -1, 0, -1)


class Answer:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    @property
    def json(self):
        return json.loads(self.body)


class Daemon:
    """A `flipd serve` with its own socket and state."""

    user = None

    def __init__(self, folder, *arguments, **options):
        self.socket, self.state, self.log = folder / "s", folder / "state", folder / "log"
        self.arguments, self.options = [str(argument) for argument in arguments], options
        self.start()

    def start(self):
        command = [FLIPD, "serve", "--socket", self.socket, "--state", self.state, *self.arguments]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, stderr=log, **{"cwd": self.socket.parent, **self.options})
        until(self.is_up)

    def is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.request("GET", "/v1/health").status == 200
        except OSError:
            return False

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(timeout=120)

    @property
    def workers(self):
        return children(self.process.pid)

    def connect(self):
        connection = http.client.HTTPConnection("localhost")
        connection.sock = socket.socket(socket.AF_UNIX)
        with acting_as(self.user):
            connection.sock.connect(str(self.socket))
        connection.sock.settimeout(120)
        return connection

    def seen_by(self, user):
        """The same daemon, for requests of another user. That needs root."""
        for folder in (self.socket.parent, self.socket.parent.parent):
            folder.chmod(0o755)
        self.socket.chmod(0o666)
        view = copy.copy(self)
        view.user = user
        return view

    def request(self, method, path, body=None, headers=None, **query):
        connection = self.connect()
        try:
            body = json.dumps(body).encode() if isinstance(body, dict) else body
            connection.request(method, path + ("?" + urlencode(query) if query else ""), body, headers or {})
            return Answer(connection.getresponse())
        finally:
            connection.close()

    def submit(self, job, **query):
        """Returns the id of an accepted job."""
        answer = self.request("POST", "/v1/jobs", job, **query)
        assert answer.status == 202, answer.body
        return answer.json["id"]

    def status(self, job_id, **query):
        return self.request("GET", f"/v1/jobs/{job_id}", **query).json

    def wait(self, job_id):
        return self.status(job_id, wait="true")

    def run(self, job, **query):
        """Returns the status of a job that has ended well."""
        status = self.request("POST", "/v1/jobs", job, wait="true", **query).json
        assert status.get("state") == "done", status
        return status

    def frames(self, job, times=(0,), **query):
        """The job's frames at these times, as an array of straight RGBA."""
        status = self.run({**job, "output": {"format": "rgba", "times": list(times)}}, numbered="false", **query)
        data = self.request("GET", f"/v1/jobs/{status['id']}/files/0").body
        return np.frombuffer(data, np.uint8).reshape(-1, status["height"], status["width"], 4).astype(int)

    def frame(self, job, time=0, **query):
        return self.frames(job, [time], **query)[0]
