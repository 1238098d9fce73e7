"""Runs commands on this machine."""

import functools
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "EndToEnd"))
import support  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
FLIPD = ROOT / ".build/release/flipd"

# A whole system takes longer over things than a daemon does.
until = functools.partial(support.until, seconds=60)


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


def contents(folder):
    """Every file below a folder, hidden ones too."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
