"""Makes documents whose pages can be told apart by their colour, and watches poppler draw them."""

import os
import shutil

import numpy as np
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

PAGE = (60, 80)
# Of the black square in each page's top left corner.
MARK = 16


def colour(number):
    return (40 + 60 * (number % 4), 40 + 60 * (number // 4 % 4), 40 + 60 * (number // 16 % 4))


def page_at(frame, x, y):
    """The number of the page that a pixel shows, or else "blank", "mark", "table" for nothing, or the pixel."""
    pixel = frame[y, x]
    known = {number: colour(number) for number in range(1, 64)} | {"blank": (255, 255, 255), "mark": (0, 0, 0)}
    names = [name for name, rgb in known.items() if np.abs(pixel - [*rgb, 255]).max() < 10]
    return "table" if pixel[3] == 0 else names[0] if names else pixel.tolist()


def shapes(pages):
    return [PAGE] * pages if isinstance(pages, int) else pages


def pdf(path, pages=3, **options):
    """`pages` is a count, or each page's size."""
    canvas = Canvas(str(path), **options)
    for number, (width, height) in enumerate(shapes(pages), 1):
        canvas.setPageSize((width, height))
        canvas.setFillColorRGB(*np.divide(colour(number), 255))
        canvas.rect(0, 0, width, height, stroke=0, fill=1)
        canvas.setFillColorRGB(0, 0, 0)
        canvas.rect(0, height - MARK, MARK, MARK, stroke=0, fill=1)
        canvas.showPage()
    canvas.save()
    return str(path)


def picture(number, size=PAGE):
    image = Image.new("RGB", size, colour(number))
    image.paste("black", (0, 0, MARK, MARK))
    return image


def scans(folder, pages=3):
    """The same pages as a folder of pictures."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, size in enumerate(shapes(pages), 1):
        picture(number, size).save(folder / f"p{number}.png")
    return str(folder)


def tiff(path, pages=3):
    first, *rest = (picture(number, size) for number, size in enumerate(shapes(pages), 1))
    first.save(path, save_all=True, append_images=rest)
    return str(path)


class Poppler:
    """An environment in which a program of poppler's notes each of its runs, and then runs `instead` if it is given."""

    def __init__(self, folder, instead=None, program="pdftoppm"):
        self.log, script = folder / "runs", folder / "bin" / program
        script.parent.mkdir()
        self.log.touch()
        real = f'exec {shutil.which(program)} "$@"'
        script.write_text(f'#!/bin/sh\necho "$$ $*" >> {self.log}\n{instead or real}\n')
        script.chmod(0o755)
        self.env = {**os.environ, "PATH": f"{script.parent}:{os.environ['PATH']}"}

    @property
    def runs(self):
        return [line.split() for line in self.log.read_text().splitlines()]

    @property
    def pages(self):
        return sorted(int(words[words.index("-f") + 1]) for words in self.runs)

    @property
    def pids(self):
        return [int(words[0]) for words in self.runs]
