"""What a template's file costs by its URL: a 304, equal requests at once, and many different ones."""

import json
import os
import shutil
import socket
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ART, Daemon, Figure, Json, at_most, megabytes, plain, serving, timed

OK, NOT_MODIFIED = 200, 304
HEAD_BYTES = 4096
DISCARDED = bytearray(1 << 18)
EQUAL_REQUESTS = 50
DIFFERENT_REQUESTS = 10_000
# By then the caches of the daemon and its workers have reached their size.
WARMING_REQUESTS = 2000

CARD: Json = {
    "size": [640, 480],
    "layers": [
        {"size": [640, 480], "image": "hills.jpg", "fit": "cover"},
        {
            "size": [240, 336],
            "image": "back.png",
            "animations": [
                {
                    "transition": "flipFromRight",
                    "duration": 1,
                    "face": {"background": "white", "text": {"string": "{{name}}", "size": 32}},
                }
            ],
        },
    ],
}


def send(daemon: Daemon, target: str, header: str = "") -> socket.socket:
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(daemon.socket))
    client.sendall(f"GET /v1/templates/{target} HTTP/1.0\r\n{header}\r\n".encode())
    return client


def receive(client: socket.socket, status: int = OK) -> bytes:
    """Reads a whole answer, and gives its start. The rest is not kept, since the client's time counts against flipd."""
    with client:
        answer = client.recv(HEAD_BYTES)
        while client.recv_into(DISCARDED):
            pass
    if int(answer[9:12]) != status:
        raise RuntimeError(f"a request went wrong: {answer[:400]!r}")
    return answer


def revalidation(daemon: Daemon) -> list[Figure]:
    """The PNG is the same one each time, which is the quickest that a worker draws it."""
    target = "card.png?name=Ace&_time=0.8"
    tag = receive(send(daemon, target)).split(b"ETag: ")[1].split(b"\r\n")[0].decode()
    drawn, confirmed = [], []
    for _ in range(300):
        drawn.append(timed(lambda: receive(send(daemon, target))))
        confirmed.append(timed(lambda: receive(send(daemon, target, f"If-None-Match: {tag}\r\n"), NOT_MODIFIED)))
    return [
        plain("a template's 640×480 PNG, ms", statistics.median(drawn) * 1000),
        at_most("a 304 ÷ that", statistics.median(confirmed) / statistics.median(drawn), 0.2),
    ]


def sharing(daemon: Daemon) -> list[Figure]:
    def at_once(count: int) -> float:
        target = f"card.gif?name={time.monotonic_ns()}"
        return timed(lambda: [receive(client) for client in [send(daemon, target) for _ in range(count)]])

    rounds = [(at_once(1), at_once(EQUAL_REQUESTS)) for _ in range(9)]
    one, many = (statistics.median(times) for times in zip(*rounds, strict=True))
    return [
        plain("its GIF of 31 frames, ms", one * 1000),
        at_most(f"{EQUAL_REQUESTS} equal requests at once ÷ that", many / one, 2),
    ]


def growth(daemon: Daemon) -> list[Figure]:
    def memory_after(numbers: range) -> tuple[float, float]:
        with ThreadPoolExecutor(4) as clients:
            list(clients.map(lambda number: receive(send(daemon, f"card.png?name={number}&_time=1")), numbers))
        return megabytes(daemon.process.pid, "VmRSS"), sum(megabytes(pid, "VmRSS") for pid in daemon.workers)

    before = memory_after(range(WARMING_REQUESTS))
    after = memory_after(range(WARMING_REQUESTS, WARMING_REQUESTS + DIFFERENT_REQUESTS))
    what = f"after {DIFFERENT_REQUESTS:,} different requests ÷ before"
    return [
        at_most(f"the daemon's memory {what}", after[0] / before[0], 1.1),
        at_most(f"the workers' memory {what}", after[1] / before[1], 1.1),
    ]


def run(flipd: Path, scratch: Path) -> list[Figure]:
    folder = scratch / "templates"
    folder.mkdir()
    for name in ("hills.jpg", "back.png"):
        shutil.copy(ART / name, folder)
    (folder / "card.json").write_text(json.dumps(CARD))
    # A template that has only just been written is read again for each request.
    os.utime(folder / "card.json", (0, 0))
    with serving(flipd, scratch, "--templates", str(folder)) as daemon:
        figures = revalidation(daemon) + sharing(daemon) + growth(daemon)
    shutil.rmtree(folder)
    return figures
