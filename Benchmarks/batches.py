"""How `flipd batch` scales with its rows, and what a resume saves.

Alone: python3 Benchmarks/batches.py .build/release/flipd
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ART = Path(__file__).resolve().parents[1] / "Tests/Reference/art"

# Jobs this small leave the batch's own costs nowhere to hide.
TEMPLATE = {
    "size": [160, 120],
    "fps": 12,
    "background": "white",
    "layers": [
        {
            "size": [70, 98],
            "image": str(ART / "back.png"),
            "back": {"background": "{{colour}}", "text": "{{name}}"},
            "animations": [{"transition": "flipFromRight", "duration": 0.5}],
        }
    ],
    "output": "out/{{name}}/%d.png",
}


@dataclass
class Cost:
    seconds: float
    # Peaks of resident memory, in KiB.
    own_memory: int
    total_memory: int


def peak_memory(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
    except (OSError, IndexError):
        return 0


def children(pid: int) -> list[int]:
    try:
        return [int(word) for path in Path(f"/proc/{pid}/task").glob("*/children") for word in path.read_text().split()]
    except OSError:
        return []


def measure(flipd: Path, folder: Path, *flags: str, renders: int) -> Cost:
    command = [str(flipd), "batch", "template.json", "--data", "rows.csv", "--json", *flags]
    began, own, total = time.perf_counter(), 0, 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.1)
                break
            except subprocess.TimeoutExpired:
                own = max(own, peak_memory(process.pid))
                total = max(total, own + sum(map(peak_memory, children(process.pid))))
    seconds = time.perf_counter() - began
    if process.returncode != 0 or json.loads(output)["rendered"] != renders:
        raise RuntimeError(f"the batch should have rendered {renders} jobs: {output!r}")
    print(
        f"  {renders} rendered: {seconds:.2f} s, flipd {own >> 10} MiB, with workers {total >> 10} MiB", file=sys.stderr
    )
    return Cost(seconds, own, total)


def write_batch(folder: Path, rows: int) -> Path:
    folder.mkdir(parents=True)
    (folder / "template.json").write_text(json.dumps(TEMPLATE))
    lines = (f"Card {row:05},#{row * 1677 % 0x1000000:06x}\n" for row in range(rows))
    (folder / "rows.csv").write_text("name,colour\n" + "".join(lines))
    return folder


def run(flipd: Path, scratch: Path) -> list[tuple[str, float, str, bool]]:
    """Gives (what, measured ratio, target, met) for each figure."""
    flipd, folder = flipd.resolve(), scratch / "batches"
    try:
        few = measure(flipd, write_batch(folder / "few", 1000), renders=1000)
        many = measure(flipd, write_batch(folder / "many", 10_000), renders=10_000)
        resumed = measure(flipd, folder / "many", "--resume", renders=0)
        # A short run on each side of the long one evens out a machine whose speed drifts.
        again = measure(flipd, write_batch(folder / "again", 1000), renders=1000)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    slower = many.seconds / ((few.seconds + again.seconds) / 2)
    # The worse of the two, so that the workers' bulk cannot hide growth in flipd itself.
    larger = max(many.own_memory / few.own_memory, many.total_memory / few.total_memory)
    share = resumed.seconds / many.seconds
    return [
        ("time of 10,000 rows over 1,000", slower, "<= 11", slower <= 11),
        ("memory of 10,000 rows over 1,000", larger, "<= 1.5", larger <= 1.5),
        ("time of a resume with nothing to do over the full run", share, "< 0.05", share < 0.05),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="flipd-bench-") as temporary:
        for what, ratio, target, met in run(Path(sys.argv[1]), Path(temporary)):
            print(f"{what}: {ratio:.3f} ({target}: {'met' if met else 'missed'})")
