"""For scale: ffmpeg's perspective filter on pan, and a Chromium screenshot a frame on flip."""

import base64
import json
import subprocess
from pathlib import Path

from harness import ART, Figure, Json, best_in_turn, plain, serving, timed, workload

PAGE = f"""<body style="margin: 0; overflow: hidden; background: url({ART}/hills.jpg) 0 0 / 1920px 1080px">
<div id="card" style="position: absolute; left: 660px; top: 120px; transform-style: preserve-3d">
<img src="{ART}/back.png" style="backface-visibility: hidden; display: block">
<img src="{ART}/star.png" style="position: absolute; top: 0; backface-visibility: hidden; transform: rotateY(180deg)">
</div>"""


def ffmpeg(out: Path) -> None:
    left, top, side = "0.25*on/120", "(0.05+0.15*on/120)", "(0.85-0.15*on/120)"
    corners = ":".join(f"W*({left}+{x}*{side}):H*({top}+{y}*{side})" for y in (0, 1) for x in (0, 1))
    filters = f"scale=1920:1080,format=gbrp,loop=119:1,perspective={corners}:eval=frame"
    command = ["ffmpeg", "-v", "error", "-i", str(ART / "hills.jpg"), "-vf", filters, f"{out}/%04d.ppm"]
    subprocess.run(command, check=True)


def chromium(scratch: Path) -> float:
    """Seconds for 120 screenshots of a page that has loaded."""
    (scratch / "page.html").write_text(PAGE)
    # Chromium's DevTools pipe is its descriptors 3 and 4.
    command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", "--headless", "--no-sandbox"]
    command += ["--remote-debugging-pipe", "--disable-background-networking", f"--user-data-dir={scratch}/profile"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as browser:
        pending = bytearray()
        session: Json = {}

        def call(method: str, **parameters: object) -> Json:
            assert browser.stdin and browser.stdout
            browser.stdin.write(
                json.dumps({"id": 1, "method": method, "params": parameters, **session}).encode() + b"\0"
            )
            while True:
                while (end := pending.find(0)) < 0:
                    pending.extend(browser.stdout.read(1 << 20) or b"null\0")
                message = json.loads(pending[:end])
                del pending[: end + 1]
                if "id" in message:
                    return dict(message["result"])

        def shoot(frames: int) -> None:
            for index in range(frames):
                call(
                    "Runtime.evaluate",
                    expression=f"card.style.transform = 'perspective(2000px) rotateY({1.5 * index}deg)'",
                )
                picture = call("Page.captureScreenshot", optimizeForSpeed=True)["data"]
                (scratch / f"shot{index}.png").write_bytes(base64.b64decode(picture))

        target = call("Target.createTarget", url=f"file://{scratch}/page.html")["targetId"]
        session["sessionId"] = call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        call("Emulation.setDeviceMetricsOverride", width=1920, height=1080, deviceScaleFactor=1, mobile=False)
        shoot(5)
        seconds = timed(lambda: shoot(120))
        session.clear()
        call("Browser.close")
    return seconds


def run(flipd: Path, scratch: Path) -> list[Figure]:
    out = scratch / "out"
    with serving(flipd, scratch) as daemon:
        pan, flip = (workload(name) | {"output": f"{out}/%04d.ppm"} for name in ("pan", "flip"))
        rivals = {"pan": lambda: daemon.run(pan), "flip": lambda: daemon.run(flip), "ffmpeg": lambda: ffmpeg(out)}
        best = best_in_turn(dict(rivals), out, 120 * 1920 * 1080 * 3, rounds=2)
    return [
        plain("pan: ffmpeg ÷ flipd", best["ffmpeg"] / best["pan"]),
        plain("flip: Chromium ÷ flipd", chromium(scratch) / best["flip"]),
    ]
