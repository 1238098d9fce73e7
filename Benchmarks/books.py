"""What a bend and a turning leaf cost, and how a book's time and memory grow with its document."""

import functools
import random
from pathlib import Path

import skia
from harness import Daemon, Figure, Json, at_most, plain, serving
from jobs import FRAME, FRAMES, flip, shadow, throughout
from shows import watch
from stopwatch import least_in_turn, ppm_seconds

A4 = (595, 842)
MARGIN = 60
LINE_HEIGHT = 14
SENTENCE = "a leaf of paper bends as it turns over the spine and darkens while its shadow falls on the page beneath"
WORDS = SENTENCE.split()
ROUNDS = 5


def make_pdf(path: Path, pages: int) -> Path:
    """Pages of small print under a coloured band. The first pages are the same whatever the count."""
    font = skia.Font(skia.Typeface("DejaVu Serif"), 10)
    stream = skia.FILEWStream(str(path))
    with skia.PDF.MakeDocument(stream) as document:
        for page in range(pages):
            chance = random.Random(page)
            with document.page(*A4) as canvas:
                canvas.drawRect(skia.Rect(0, 0, A4[0], MARGIN), skia.Paint(Color=0xFF000000 + chance.getrandbits(24)))
                for y in range(2 * MARGIN, A4[1] - MARGIN, LINE_HEIGHT):
                    canvas.drawString(" ".join(chance.choices(WORDS, k=16)), MARGIN, y, font, skia.Paint())
    stream.flush()
    return path


def turning(pdf: Path, **keys: object) -> Json:
    """A soft leaf is in the air in every frame."""
    turn = throughout(to={"book": {"turned": 2.98}})
    layer = {"book": {"pages": str(pdf), "turned": 2.02}, "animations": [turn], **keys}
    return {"size": FRAME, "duration": 1, "background": "#e9e4da", "layers": [layer]}


def frame_costs(daemon: Daemon, pdf: Path, out: Path) -> list[Figure]:
    races: dict[str, tuple[Json, Json, float | None]] = {
        "a bent card ÷ a flat one": (flip(bend=60), flip(), 2),
        "with a shade and a slanted axis ÷ a flat one": (flip(bend=60, bendAxis=30, shade=0.3), flip(), None),
        "a tilted bent card ÷ a tilted flat one": (flip(bend=60, rotateZ=8), flip(rotateZ=8), 2),
        "a leaf in the air ÷ a plain flip": (turning(pdf), flip(), 4),
        "with the book's shadow ÷ a plain flip": (turning(pdf, shadow=shadow(12)), flip(), 4),
        "in a tilted book ÷ a plain flip": (turning(pdf, rotateX=35), flip(), None),
    }
    figures = []
    for name, (job, under, ceiling) in races.items():
        rivals = (functools.partial(ppm_seconds, daemon, each, out) for each in (job, under))
        own, base = least_in_turn(*rivals, rounds=ROUNDS)
        what = f"{name}, at {own / FRAMES * 1000:.1f} ms a frame"
        figures.append(plain(what, own / base) if ceiling is None else at_most(what, own / base, ceiling))
    return figures


def book(flipd: Path, pdf: Path, *flags: str) -> list[str]:
    """Raw frames are thrown away, so that no encoder's time hides flipd's."""
    return [str(flipd), "book", str(pdf), "--size", "1280x720", "--format", "ppm", "-o", "-", *flags]


def growth(flipd: Path, short: Path, long: Path) -> list[Figure]:
    def seconds(pdf: Path) -> float:
        return watch(book(flipd, pdf, "--pages", "1-12", "--cover", "soft"))[0]

    of_short, of_long = least_in_turn(functools.partial(seconds, short), functools.partial(seconds, long))
    few, many = (watch(book(flipd, long, "--pages", f"1-{count}", "--fps", "5"))[1] for count in (20, 200))
    return [
        plain("12 pages as raw frames of 720p, s", of_short),
        at_most("the first 12 pages of 1,000 ÷ a PDF of those 12", of_long / of_short, 1.2),
        plain("the peak of flipd and its workers for 20 pages, MB", few),
        at_most("for 200 pages ÷ for 20", many / few, 1.05),
    ]


def run(flipd: Path, scratch: Path) -> list[Figure]:
    short, long = make_pdf(scratch / "short.pdf", 12), make_pdf(scratch / "long.pdf", 1000)
    with serving(flipd, scratch) as daemon:
        costs = frame_costs(daemon, short, scratch / "out")
    return costs + growth(flipd, short, long)
