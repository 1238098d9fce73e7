#!/usr/bin/env python3
"""Writes the three PDFs that titles.csv lists: a catalogue, a calendar and a booklet.

    make_pdfs.py [FOLDER]    by default, this file's own

Each page is an SVG, and rsvg-convert (apt install librsvg2-bin) binds them.
"""

import calendar
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from html import escape
from pathlib import Path

SERIF, SANS = "Liberation Serif", "Liberation Sans"
PAPER, INK, GREY = "#fffdf8", "#26221f", "#77706a"
CLAY, MOSS, SEA, OCHRE, SAND, MIST = "#b5532f", "#4d6b50", "#27506b", "#dfa53a", "#efe2cc", "#dbe5e4"


class Page:
    """A page that is measured in points."""

    def __init__(self, width: int, height: int, colour: str = PAPER) -> None:
        self.width, self.height = width, height
        self.parts: list[str] = []
        self.box(0, 0, width, height, colour)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.parts.append(f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>')

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self.parts.append(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>')

    def shape(self, outline: str, colour: str, x: float = 0, y: float = 0, scale: float = 1) -> None:
        place = f"translate({x} {y}) scale({scale})"
        self.parts.append(f'<path d="{outline}" fill="{colour}" fill-rule="evenodd" transform="{place}"/>')

    def text(
        self, x: float, y: float, words: str, size: float, colour: str = INK, font: str = SERIF, anchor: str = "start"
    ) -> None:
        style = f'font-family="{font}" font-size="{size}" fill="{colour}" text-anchor="{anchor}"'
        self.parts.append(f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>')

    def centred(self, y: float, words: str, size: float, colour: str = INK, font: str = SERIF) -> None:
        self.text(self.width / 2, y, words, size, colour, font, "middle")

    def paragraph(self, x: float, y: float, words: str, size: float, letters: int) -> None:
        for index, line in enumerate(textwrap.wrap(words, letters)):
            self.text(x, y + 1.45 * size * index, line, size)

    def svg(self) -> str:
        size = f'width="{self.width}pt" height="{self.height}pt" viewBox="0 0 {self.width} {self.height}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(self.parts)}</svg>'


@dataclass
class Pot:
    name: str
    price: int
    glaze: str
    # It stands on the origin, and is about 100 high.
    outline: str
    story: str


POTS = [
    Pot(
        "The tall vase",
        64,
        CLAY,
        "M-18 0C-48-40-34-66-11-82V-104L-16-112H16L11-104V-82C34-66 48-40 18 0Z",
        "Narrow enough at the neck to hold one branch upright, and heavy enough at the foot to stay put when it does.",
    ),
    Pot(
        "The morning jug",
        48,
        SEA,
        "M-30 0C-40-34-24-56-24-74L-38-92H22V-78C62-82 60-26 33-24L30 0ZM24-68L32-34C50-38 50-70 24-68Z",
        "It holds a litre of milk and pours without a drip. The handle is pulled by hand, with room for four fingers.",
    ),
    Pot(
        "The deep bowl",
        36,
        MOSS,
        "M-20 0V-7C-46-14-58-36-60-62H60C58-36 46-14 20-7V0Z",
        "For soup, for noodles, or for dough left to rise. The glaze pools at the bottom, where it turns almost black.",
    ),
]


def catalogue() -> list[Page]:
    """Eight upright pages."""

    def still_life(ground: str, table: str) -> Page:
        page = Page(420, 560, ground)
        page.box(0, 440, 420, 120, table)
        return page

    cover = still_life(CLAY, "#8f3f22")
    cover.disc(210, 330, 128, OCHRE)
    cover.shape(POTS[0].outline, PAPER, 170, 462, 2.1)
    cover.shape(POTS[2].outline, SEA, 280, 480, 1.3)
    cover.centred(108, "Kiln & Field", 58, PAPER)
    cover.centred(144, "STONEWARE FOR EVERY DAY", 14, SAND, SANS)
    pages = [cover]
    for index, (pot, ground) in enumerate(zip(POTS, [SAND, OCHRE, MIST], strict=True)):
        picture = still_life(ground, PAPER if index == 1 else "#cdbb9f")
        picture.shape(pot.outline, pot.glaze, 205, 468, 2.9)
        words = Page(420, 560)
        words.text(52, 84, f"No. {index + 1}", 14, pot.glaze, SANS)
        words.text(52, 132, pot.name, 42)
        words.paragraph(52, 176, pot.story, 17, 44)
        for row, (size, scale) in enumerate([("Small", 0.75), ("Medium", 1), ("Large", 1.25)]):
            y = 340 + 62 * row
            words.box(52, y - 44, 316, 0.8, GREY)
            words.shape(pot.outline, pot.glaze, 80, y + 8, 0.33 * scale)
            words.text(128, y - 7, size, 16, INK, SANS)
            words.text(368, y - 7, f"€{pot.price * scale:.0f}", 16, INK, SANS, "end")
        words.text(368, 526, f"Kiln & Field  ·  {2 * index + 3}", 10, GREY, SANS, "end")
        pages += [picture, words]
    back = Page(420, 560, SEA)
    back.shape(POTS[1].outline, SAND, 206, 270, 0.9)
    back.centred(322, "Come and see the kiln", 26, PAPER)
    back.centred(350, "The workshop is open on Fridays and Saturdays.", 12, MIST, SANS)
    return [*pages, back]


def hills(month: int) -> Page:
    """The same view in the colours of a month, with the sun as high as it then stands."""
    seasons = [
        ["#d5e1ec", "#a9bdd0", "#7591ad", "#f6f8fa"],
        ["#e6f0dc", "#b3cf9a", "#7fae72", MOSS],
        ["#fbe9b7", "#d9c36a", "#8fa650", "#3f6b45"],
        ["#f6d9b8", OCHRE, CLAY, "#6b3524"],
    ]
    sky, *slopes = seasons[month % 12 // 3]
    page = Page(560, 400, sky)
    page.disc(60 + 36 * month, 70 + 16 * abs(month - 6.5), 38, PAPER)
    for index, colour in enumerate(slopes):
        y, sway = 210 + 56 * index, (70 - 14 * index) * (-1) ** (index + month)
        page.shape(f"M0 {y}Q140 {y - sway} 290 {y}T560 {y}V400H0Z", colour)
    return page


def wall_calendar(year: int = 2028) -> list[Page]:
    """Twenty-five wide pages: a cover, and a picture over each month."""
    cover = hills(9)
    cover.text(36, 84, "A Year in the Hills", 40)
    cover.text(36, 378, str(year), 44, PAPER, SANS)
    pages = [cover]
    for month in range(1, 13):
        days = Page(560, 400)
        days.text(36, 66, calendar.month_name[month], 38)
        days.text(524, 66, str(year), 20, GREY, SANS, "end")
        for column in range(7):
            days.text(40 + 70 * column, 102, calendar.day_abbr[column].upper(), 11, GREY, SANS)
        for row, week in enumerate(calendar.monthcalendar(year, month)):
            days.box(36, 112 + 45 * row, 488, 0.8, GREY)
            for column, day in enumerate(week):
                if day:
                    days.text(40 + 70 * column, 134 + 45 * row, str(day), 17, CLAY if column == 6 else INK, SANS)
        pages += [hills(month), days]
    return pages


def booklet() -> list[Page]:
    """Five square pages, of which the second is twice as wide and so fills a spread."""

    def shore(width: int) -> Page:
        page = Page(width, 400, MIST)
        page.disc(width - 90, 170, 44, OCHRE)
        for y, colour in [(230, "#7fa6b8"), (280, SEA), (345, SAND)]:
            page.shape(f"M0 {y}q50-22 100 0{'t100 0' * (width // 100)}V400H0Z", colour)
        page.shape("M-22 0H22L14 10H-14ZM0-3V-44L22-3Z", PAPER, 130, 252, 1.4)
        return page

    cover = shore(400)
    cover.text(32, 76, "Harbour Walks", 44, SEA)
    cover.text(34, 104, "TWO ROUTES FOR A FREE AFTERNOON", 12, INK, SANS)
    view = shore(800)
    view.text(40, 84, "Start where the road ends,", 28, SEA)
    view.text(440, 84, "and keep the sea on your left.", 26, SEA)
    walks = {
        "To the lighthouse": (
            "4 km, level all the way",
            "Follow the quay past the net lofts, and cross the lock by its upper gate. From there the sea wall leads "
            "straight to the light. The bench behind it is out of the wind.",
        ),
        "Around the marsh": (
            "7 km, muddy after rain",
            "Take the boardwalk behind the boatyard, and turn inland at the second hide. Go at low tide, when the "
            "waders come close to the path. The ferry brings you back.",
        ),
    }
    pages = [cover, view]
    for number, (title, (facts, route)) in enumerate(walks.items(), 1):
        page = Page(400, 400)
        page.disc(66, 72, 22, CLAY)
        page.text(66, 80, str(number), 22, PAPER, SANS, "middle")
        page.text(44, 146, title, 34, SEA)
        page.text(44, 174, facts, 13, GREY, SANS)
        page.paragraph(44, 218, route, 16, 46)
        pages.append(page)
    back = Page(400, 400, SEA)
    back.centred(206, "Check the tide before you go.", 20, PAPER)
    return [*pages, back]


def bind(pages: list[Page], pdf: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{number}.svg") for number in range(len(pages))]
        for file, page in zip(files, pages, strict=True):
            file.write_text(page.svg(), encoding="utf-8")
        # With a fixed date, the same pages give the same bytes.
        environment = os.environ | {"SOURCE_DATE_EPOCH": "0"}
        subprocess.run(["rsvg-convert", "--format=pdf", f"--output={pdf}", *files], env=environment, check=True)


if __name__ == "__main__":
    if not shutil.which("rsvg-convert"):
        sys.exit("make_pdfs.py: rsvg-convert is missing; install it (apt install librsvg2-bin)")
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    folder.mkdir(parents=True, exist_ok=True)
    for name, pages in [("catalogue", catalogue()), ("calendar", wall_calendar()), ("booklet", booklet())]:
        bind(pages, folder / f"{name}.pdf")
