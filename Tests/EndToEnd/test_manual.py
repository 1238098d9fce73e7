"""The README, the tutorial and the cookbook, followed as they are written, and the links of every page."""

import contextlib
import json
import re
import runpy
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from support import FLIPD, ROOT, flipd, pixels, psnr

pages = SimpleNamespace(**runpy.run_path(str(ROOT / "docs/pictures/pages.py")))
README, TUTORIAL, COOKBOOK = pages.PAGES
EVERY_PAGE = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
LARGEST_PICTURE = 350_000


@contextlib.contextmanager
def followed(page):
    """The folder in which the page was followed, and its steps, once they have given what the page shows."""
    # Not under pytest's own folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="flipd-") as scratch:
        steps = pages.follow(page, Path(scratch), Path(FLIPD))
        for step in steps:
            assert "warning" not in step.printed.replace('"warnings":[]', ""), step
            assert step.shown is None or without_times(step.printed) == without_times(step.shown)
        for picture in pages.pictures(page):
            assert_alike(picture, pages.written(Path(scratch), picture.name))
        yield Path(scratch), steps


def without_times(text):
    return re.sub(r"in [\d.]+ s", "", text)


def frames(path):
    return [np.asarray(frame.convert("RGBA")).astype(int) for frame in ImageSequence.Iterator(Image.open(path))]


def assert_alike(shown, drawn):
    """Compares small copies of the first and the last frame, since the tests' fonts are not those of the pictures."""
    assert Image.open(shown).size == Image.open(drawn).size, f"{shown.name}: run make pictures"
    both = frames(shown), frames(drawn)
    assert (len(both[0]) > 1) == (len(both[1]) > 1)
    for index in (0, -1):
        small = [Image.fromarray(each[index].astype(np.uint8)).resize((12, 8), Image.Resampling.BOX) for each in both]
        assert psnr(*map(np.asarray, small)) > 24, f"{shown.name}: run make pictures"


def share(frame, colour):
    """The part of a frame that has about this colour."""
    return np.mean(np.abs(frame[..., :3] - ImageColor.getrgb(colour)).max(axis=2) < 24)


def video(path):
    """A video's width, height and number of frames."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-select_streams", "v", path]
    (stream,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"]
    return stream["width"], stream["height"], int(stream["nb_frames"])


def frame_at(job, time):
    options = ["--times", time, "--pixel-ratio", 1, "--format", "png", "-o", "-"]
    return pixels(flipd("render", job, *options, text=False).stdout)


def assert_loop_closes(job):
    assert psnr(frame_at(job, 0), frame_at(job, json.loads(job.read_text())["duration"])) > 35


SUN, CARD_BACK, CLAY = "#ffe066", "#9f1239", "#b5532f"


def test_the_readme():
    with followed(README) as (folder, steps):
        card = frames(folder / "card.webp")
        assert share(card[0], CARD_BACK) > 0.1 and max(share(frame, SUN) for frame in card) > 0.005
        assert_loop_closes(folder / "card.json")
        book = frames(folder / "book.webp")
        assert share(book[0], CLAY) > 0.1 and max(share(frame, "#fffdf8") for frame in book) > 0.2
        assert Image.open(folder / "flip.gif").is_animated
        assert video(folder / "slideshow.mp4")[:2] == (640, 360)
        assert '"state":"done"' in steps[-1].printed
        assert len(list(folder.glob("examples/out/tap-to-reveal/*.ppm"))) == 96


def test_the_tutorial():
    with followed(TUTORIAL) as (folder, _):
        folder /= "tutorial"
        labels = {
            "label.webp": "gold",
            "out/Harbour.webp": "gold",
            "out/Midnight.webp": "gold",
            "out/Valley.webp": "pink",
            "out/Stars.webp": "skyblue",
            "out/Compass.webp": "white",
            "out/Queued.webp": "gold",
            "ann.gif": "gold",
        }
        label = np.s_[167:197, 109:211]
        for name, colour in labels.items():
            first, *_, last = frames(folder / name)
            assert share(first[label], CARD_BACK) > 0.4 and share(last[label], colour) > 0.4, name
        assert share(pixels(folder / "bob.png")[label], "pink") > 0.4
        assert (folder / "out/Harbour.webp").read_bytes() == (folder / "label.webp").read_bytes()
        gallery = (folder / "out/index.html").read_text()
        assert all(f"{name}.webp" in gallery for name in ("Harbour", "Valley", "Stars", "Compass"))


def test_the_cookbook():
    with followed(COOKBOOK) as (folder, _):
        folder /= "cookbook"
        shown = {picture.stem for picture in pages.pictures(COOKBOOK)}
        assert {job.stem for job in folder.glob("*.json")} <= shown
        for name in ("compare", "coin"):
            assert_loop_closes(folder / f"{name}.json")

        # Each of the four pictures comes to the middle once.
        middles = [frame_at(folder / "cover-flow.json", time)[30:170, 230:330] for time in (0, 0.5, 1, 1.5)]
        assert sum(share(middle, CARD_BACK) > 0.4 for middle in middles) == 1
        assert len({middle.tobytes() for middle in middles}) == 4

        closed, *_, opened = frames(folder / "pack.webp")
        assert share(closed, CARD_BACK) < 0.01 and share(opened, CARD_BACK) < 0.01
        assert share(frame_at(folder / "pack.json", 1.4), CARD_BACK) > 0.1
        blank, *_, board = frames(folder / "board.gif")
        cells = np.array_split(board[:, 10:-10], 10, axis=1)
        assert "".join("x" if share(cell, "#fde047") else " " for cell in cells) == "xxxxxx xx "
        assert share(blank, "#fde047") == 0
        assert share(frames(folder / "stars.webp")[-1], "white") > share(frames(folder / "sail.webp")[-1], "white") > 0
        desk, played = pixels(folder / "art/rooms/desk.jpg"), frame_at(folder / "screen.json", 1)
        assert share(desk[170:400, 225:660], "#23262e") > 0.99 and share(played[170:400, 225:660], "#23262e") < 0.1

        deck, *_, hand = frames(folder / "hand.webp")
        assert share(deck, "#fffdf7") < 0.02 and share(hand, "#fffdf7") > 0.15
        # The rest of the deck stays in view while the first card is in the air.
        assert share(frame_at(folder / "hand.json", 0.58)[50:125, 45:90], CARD_BACK) > 0.4

        assert video(folder / "title.mp4") == (1280, 720, 90)
        assert share(pixels(folder / "title.jpg")[480:], "white") > 0.02
        assert video(folder / "story.mp4") == (720, 1280, 135)

        for time, line in [(0, 96), (1.5, 384)]:
            # Whole columns, since the sky is grey by itself in the rows where its blue turns to orange.
            colourfulness = np.ptp(frame_at(folder / "compare.json", time)[..., :3], axis=2)
            assert colourfulness[:, : line - 4].max() <= 2
            assert colourfulness[:, line + 4 :].mean(axis=0).min() > 20

        assert (folder / "countdown.gif").stat().st_size <= 150_000
        assert len({frame_at(folder / "countdown.json", second + 0.3).tobytes() for second in range(6)}) == 6

        for coin in (frames(folder / "coin.webp")[0], pixels(folder / "coin-sheet.png")[:, :64]):
            assert (coin[0, 0, 3], coin[len(coin) // 2, len(coin) // 2, 3]) == (0, 255)

        link = pixels(folder / "link.jpg")
        assert link.shape[:2] == (630, 1200) and share(link[80:460, 80:720], "white") > 0.05


def test_the_pages_pictures_are_small_and_all_in_use():
    shown = {picture for page in pages.PAGES for picture in pages.pictures(page)}
    assert shown == {path for path in ROOT.glob("docs/pictures/*/*") if path.suffix != ".pyc"}
    assert [path.name for path in shown if path.stat().st_size > LARGEST_PICTURE] == []


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", EVERY_PAGE, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", README.read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))
