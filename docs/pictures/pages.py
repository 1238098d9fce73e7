"""Follows a page of the manual as its reader does, for the tests and for the page's pictures.

    pages.py FLIPD    draws the pictures of every such page again

A page is followed by its fenced blocks, in one shell:

- `sh` is typed. If it ends in `&`, it starts a daemon, and the next block waits until that answers.
- `text` is what the `sh` block before it prints. Only a block that has one may fail.
- Any other is a file, whose name ends the paragraph before it: "Save this as `card.json`:".

A picture in a folder below `pictures` is the file of that name that the page's commands wrote.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "docs/tutorial.md", ROOT / "docs/cookbook.md"]

PRELUDE = """
set -e
trap 'for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done; wait' EXIT
"""
AWAIT_DAEMON = "until flipd status >/dev/null 2>&1; do kill -0 $!; sleep 0.05; done"


@dataclass
class Block:
    language: str
    text: str
    introduction: str


@dataclass
class Step:
    """A block of commands, what the page says that they print, and what they did print."""

    commands: str
    shown: str | None
    printed: str


def blocks(page: Path) -> list[Block]:
    found = re.findall(r"(.*?)^```(\w+)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [Block(language, text, before.strip().split("\n\n")[-1]) for before, language, text in found]


def pictures(page: Path) -> list[Path]:
    return [page.parent / path for path in re.findall(r"\]\(((?:docs/)?pictures/\w+/[^)]+)\)", page.read_text())]


def written(folder: Path, name: str) -> Path:
    """The one file of this name that a page wrote in `folder`."""
    (path,) = (path for path in folder.rglob(name) if "examples" not in path.relative_to(folder).parts)
    return path


def script(block: Block, log: Path, may_fail: bool) -> str:
    if block.language != "sh":
        name = re.search(r"Save\s+this\s+as\s+`([^`]+)`[^`]*:$", block.introduction)
        assert name, f"no file is named before this block:\n{block.text}"
        return f"printf %s {shlex.quote(block.text)} >{shlex.quote(name[1])}"
    typed = f"{{\n{block.text}}} >{shlex.quote(str(log))} 2>&1" + (" || true" if may_fail else "")
    return f"{typed}\n{AWAIT_DAEMON}" if block.text.endswith("&\n") else typed


def follow(page: Path, folder: Path, flipd: Path) -> list[Step]:
    """Follows the page in an empty folder, whose path must be short enough for a socket."""
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("out"))
    logs = folder / ".logs"
    logs.mkdir()
    found = blocks(page)
    shown = {index - 1: block.text for index, block in enumerate(found) if block.language == "text"}
    todo = {index: block for index, block in enumerate(found) if block.language != "text"}
    lines = [PRELUDE, *(script(block, logs / str(index), index in shown) for index, block in todo.items())]
    environment = os.environ | {
        "PATH": f"{flipd.absolute().parent}:{os.environ['PATH']}",
        "XDG_STATE_HOME": str(folder / ".state"),
        "FLIPD_SOCKET": str(folder / "not-yet-set"),
    }
    environment.pop("STATE_DIRECTORY", None)
    run = subprocess.run(["bash", "-c", "\n".join(lines)], cwd=folder, env=environment, stdin=subprocess.DEVNULL)
    ran = sorted(int(log.name) for log in logs.iterdir())
    steps = [Step(found[index].text, shown.get(index), (logs / str(index)).read_text()) for index in ran]
    assert run.returncode == 0, f"{page.name} fails at\n{steps[-1].commands}{steps[-1].printed}"
    return steps


def draw(page: Path, flipd: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="flipd-") as scratch:
        follow(page, Path(scratch), flipd)
        for picture in pictures(page):
            picture.parent.mkdir(exist_ok=True)
            shutil.copyfile(written(Path(scratch), picture.name), picture)


if __name__ == "__main__":
    for each in PAGES:
        draw(each, Path(sys.argv[1]))
