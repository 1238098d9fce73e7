"""Runs commands on this machine."""

import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FLIPD = ROOT / ".build/release/flipd"


def run(*command, status=0, timeout=300, **options):
    """Runs a command and checks its exit status, unless that is None."""
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=timeout, **options)
    assert status is None or done.returncode == status, f"{command}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done


def make(*arguments, **options):
    """Makes a target from the binaries that are already built."""
    return run("make", "-C", ROOT, "-o", "build", *arguments, **options)


def until(condition, seconds=60):
    """Polls until the condition gives something true, and returns that."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.05)
    return result


def contents(folder):
    """Every file below a folder, hidden ones too."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
