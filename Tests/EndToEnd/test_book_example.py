"""examples/books, and the jobs and commands of docs/books.md, drawn small."""

import csv
import json
import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from support import ROOT, flipd, pixels, save

EXAMPLE = ROOT / "examples/books"
MANUAL = (ROOT / "docs/books.md").read_text()
# For each file: the turns within the template's range, and its cover's width over its height.
EXPECTED = {"catalogue.pdf": (4, 0.75), "calendar.pdf": (5, 1.4), "booklet.pdf": (3, 1)}


def printed(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_script_makes_the_pdfs_that_come_with_it(tmp_path):
    printed(EXAMPLE / "make_pdfs.py", tmp_path)
    assert {path.name for path in tmp_path.glob("*.pdf")} == EXPECTED.keys()
    for name in EXPECTED:
        made, kept = (printed("pdftotext", "-raw", folder / name, "-") for folder in (tmp_path, EXAMPLE))
        assert made.count("\f") == kept.count("\f") and "".join(made.split()) == "".join(kept.split()), name


def test_each_title_gets_a_video_a_gif_and_a_poster(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "examples/books", ignore=shutil.ignore_patterns("out"))
    (command,) = re.findall(r"^    flipd (batch .*)", MANUAL, re.MULTILINE)
    assert "warning" not in flipd(*shlex.split(command), "--pixel-ratio", 0.25, "--fps", 5, cwd=tmp_path).stderr
    titles = list(csv.DictReader((folder / "titles.csv").read_text().splitlines()))
    assert {title["file"] for title in titles} == EXPECTED.keys()
    for title in titles:
        turns, shape = EXPECTED[title["file"]]
        video, gif, poster = (folder / f"out/{title['title']}.{ending}" for ending in ("mp4", "gif", "jpg"))
        seconds = float(printed("ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "format=duration", video))
        # The riffle back takes between one turn and two.
        assert 0.9 < seconds - (turns * 2.1 + 1.2) < 2.1, title
        assert Image.open(gif).n_frames > 3 * turns

        above_caption = pixels(poster)[:160, :, :3].astype(int)
        is_cover = np.abs(above_caption - above_caption[0, 0]).max(axis=2) > 40
        assert is_cover.any(axis=0).sum() / is_cover.any(axis=1).sum() == pytest.approx(shape, rel=0.12), title


@pytest.fixture
def files(tmp_path):
    """A folder with every file that the manual names."""
    for name in ("catalogue.pdf", "report.pdf"):
        shutil.copy(EXAMPLE / "catalogue.pdf", tmp_path / name)
    (tmp_path / "scans").mkdir()
    for name in ("cover", "one", "two", "back", "scans/1", "scans/2"):
        Image.new("RGB", (30, 40), "teal").save(tmp_path / f"{name}.jpg")
    return tmp_path


@pytest.mark.parametrize("command", re.findall(r"^    flipd (book .*)", MANUAL, re.MULTILINE))
def test_the_manuals_commands(files, command):
    words = shlex.split(command)
    flipd(*words, "--pixel-ratio", 0.1, "--fps", 2, cwd=files)
    assert (files / words[-1]).exists()


@pytest.mark.parametrize("text", re.findall(r"^```json\n(.*?)^```", MANUAL, re.M | re.S), ids=len)
def test_the_manuals_jobs_and_layers(files, text):
    written = json.loads(text)
    job = written if "output" in written else {"size": [1280, 720], "layers": [written], "output": "a.webp"}
    assert "warning" not in flipd("render", save(files / "job.json", job), "--pixel-ratio", 0.1, "--fps", 2).stderr
