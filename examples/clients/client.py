#!/usr/bin/env python3
"""A client of flipd in Python 3.9 or later, with no packages. It finds the daemon at $FLIPD_SOCKET or /run/flipd.sock.

client.py NAME.EXT [name=value ...]   draws one of the daemon's templates into the file NAME.EXT
client.py JOB.json                    runs a job, and fetches its files if it gives them no path
client.py JOB.json SECONDS            saves its frame at that time as frame.png
"""

from __future__ import annotations

import base64
import hashlib
import http.client
import json
import os
import socket
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

SOCKET = os.environ.get("FLIPD_SOCKET", "/run/flipd.sock")


class FlipdError(Exception):
    """A refusal or a failed job. `problem["code"]` is stable, so a program can branch on it."""

    def __init__(self, problem: dict[str, Any]) -> None:
        place = f"line {problem['line']}: " if "line" in problem else ""
        super().__init__(f"{problem['code']}: {place}{problem['detail']}")
        self.problem = problem


class UnixConnection(http.client.HTTPConnection):
    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        try:
            self.sock.connect(SOCKET)
        except OSError as error:
            raise ConnectionError(f"cannot reach flipd on {SOCKET}: {error.strerror}") from error


def request(method: str, target: str, body: bytes | None = None) -> http.client.HTTPResponse:
    """Gives an answer whose body is still to be read."""
    connection = UnixConnection("localhost")
    connection.request(method, target, body, {"Connection": "close"})
    answer = connection.getresponse()
    if answer.status >= 400:
        is_problem = answer.headers.get_content_type() == "application/problem+json"
        raise FlipdError(json.load(answer) if is_problem else {"code": "bad-request", "detail": answer.reason})
    return answer


def draw_template(name: str, values: dict[str, str]) -> bytes:
    """The file of a template, such as card.gif."""
    answer = request("GET", f"/v1/templates/{quote(name, safe='')}?{urlencode(values)}")
    for warning in answer.headers.get_all("Flipd-Warning", []):
        print("warning:", unquote(warning), file=sys.stderr)
    return answer.read()


def signed_path(name: str, values: dict[str, str], secret: str) -> str:
    """The path at which nginx.conf serves a template's file."""
    query = urlencode(values)
    signature = base64.urlsafe_b64encode(hashlib.md5(f"{name}/{query} {secret}".encode()).digest()).decode().rstrip("=")
    return f"/v1/templates/{quote(name, safe='')}?{query}{'&' if query else ''}_sig={signature}"


def draw_frame(path: Path, time: float, pixel_ratio: float | None = None) -> bytes:
    """One frame of a job file, as a PNG."""
    query = {"base": path.absolute().parent, "time": time} | ({"pixelRatio": pixel_ratio} if pixel_ratio else {})
    return request("POST", f"/v1/frame?{urlencode(query)}", path.read_bytes()).read()


def inspect_job(path: Path, times: list[float]) -> list[dict[str, Any]]:
    """Where a job file's layers are at these times."""
    query = urlencode({"base": path.absolute().parent, "times": ",".join(map(str, times))})
    return [json.loads(line) for line in request("POST", f"/v1/inspect?{query}", path.read_bytes())]


def run_job(path: Path) -> dict[str, Any]:
    """Runs a job file, shows its progress, and gives its final status."""
    query = urlencode({"base": path.absolute().parent})
    status: dict[str, Any] = json.load(request("POST", f"/v1/jobs?{query}", path.read_bytes()))
    for line in request("GET", f"/v1/jobs/{status['id']}/events"):
        status = json.loads(line)
        print(f"{status['state']}: {status['framesDone']} of {status['frameCount']} frames", file=sys.stderr)
    for warning in status["warnings"]:
        print("warning:", warning, file=sys.stderr)
    if status["state"] != "done":
        raise FlipdError(status.get("error", {"code": status["state"], "detail": "the job did not finish"}))
    return status


def fetch_files(status: dict[str, Any]) -> None:
    """Saves the files that a job left in the daemon's spool. They are numbered through all of its outputs."""
    first = 0
    for output in status["outputs"]:
        if "output" in output:
            print(output["output"])
        else:
            for index in range(first, first + output["fileCount"]):
                contents = request("GET", f"/v1/jobs/{status['id']}/files/{index}").read()
                save(f"{status['id']}-{index}.{output['format']}", contents)
        first += output["fileCount"]


def save(name: str, contents: bytes) -> None:
    Path(name).write_bytes(contents)
    print(name)


def main(arguments: list[str]) -> None:
    name, *pairs = arguments or [""]
    if name.endswith(".json") and len(pairs) == 1 and pairs[0].replace(".", "", 1).isdecimal():
        save("frame.png", draw_frame(Path(name), float(pairs[0])))
    elif not name or any("=" not in pair for pair in pairs):
        sys.exit(__doc__)
    elif name.endswith(".json"):
        fetch_files(run_job(Path(name)))
    else:
        save(name, draw_template(name, dict(pair.split("=", 1) for pair in pairs)))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (FlipdError, OSError, http.client.HTTPException) as error:
        sys.exit(str(error))
