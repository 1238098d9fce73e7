"""OpenCV, Skia and pixman on the workloads, with every advantage, and a peer that only writes the files.

Before the clock starts, images are decoded, poses are worked out and the still backdrop is drawn. After it, only the
cards' bounding boxes are restored, drawn and converted, and a frame like the last one is not drawn at all.
"""

import contextlib
import multiprocessing
import os
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import cv2
import numpy as np
import pixman
import skia
from harness import CORES, Json
from numpy.typing import NDArray
from poses import Card, Matrix, poses

Pixels = NDArray[np.uint8]
Box = tuple[slice, slice]
COLORS = {"black": (0, 0, 0), "white": (255, 255, 255), "#14532d": (20, 83, 45)}


class Writer:
    def __init__(self, job: Json) -> None:
        self.size = job["size"]
        self.header = "P6\n{} {}\n255\n".format(*self.size).encode()
        self.frame: Pixels = np.full((*self.size[::-1], 3), COLORS[job["background"]], np.uint8)
        self.still, self.moving = poses(job)

    def draw(self, cards: list[Card]) -> None:
        pass

    def write(self, folder: Path, indices: range) -> None:
        folder.mkdir(exist_ok=True)
        for index in indices:
            self.draw(self.moving[index])
            file = os.open(f"{folder}/{index:04d}.ppm", os.O_WRONLY | os.O_CREAT)
            os.posix_fallocate(file, 0, len(self.header) + self.frame.size)
            os.writev(file, [self.header, self.frame.data])
            os.close(file)


class Painter(Writer):
    def __init__(self, job: Json) -> None:
        super().__init__(job)
        cards = {*self.still, *(card for frame in self.moving for card in frame)}
        self.images = {name: cv2.imread(name)[..., ::-1].copy() for name in {card.image for card in cards}}
        self.places = {card: self.place(card) for card in cards}
        self.target = self.prepare()
        for card in self.still:
            self.paint(card)
        self.backdrop = self.target.copy()
        self.finish((slice(None), slice(None)))
        self.packed_backdrop = self.frame.copy()
        self.shown: list[Card] = []

    def place(self, card: Card) -> tuple[Matrix, Box, Matrix]:
        """The matrix from the image's pixels, the bounding box, and the corners."""
        unit = np.array(card.matrix).reshape(3, 3)
        corners = unit @ [[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]]
        corners = (corners[:2] / corners[2]).T
        low, high = (np.clip(end, 0, self.size).astype(int) for end in (corners.min(0), corners.max(0) + 1))
        height, width, _ = self.images[card.image].shape
        return unit / [width, height, 1], (slice(low[1], high[1]), slice(low[0], high[0])), corners

    def prepare(self) -> Pixels:
        return self.frame

    def paint(self, card: Card) -> None:
        raise NotImplementedError

    def finish(self, box: Box) -> None:
        pass

    def draw(self, cards: list[Card]) -> None:
        # No two cards of a workload overlap, so one that has not changed can stay.
        old, new = ([card for card in a if card not in b] for a, b in ((self.shown, cards), (cards, self.shown)))
        whole = (slice(0, self.size[1]), slice(0, self.size[0]))
        if any(self.places[card][1] == whole for card in new):
            old = []
        for card in old:
            box = self.places[card][1]
            self.target[box] = self.backdrop[box]
            if self.target is not self.frame:
                self.frame[box] = self.packed_backdrop[box]
        for card in new:
            self.paint(card)
            self.finish(self.places[card][1])
        self.shown = cards


class OpenCV(Painter):
    def prepare(self) -> Pixels:
        cv2.setNumThreads(1)
        # OpenCV counts from pixels' centres.
        self.matrices = {
            card: [[1, 0, -box[1].start - 0.5], [0, 1, -box[0].start - 0.5], [0, 0, 1]]
            @ matrix
            @ [[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]
            for card, (matrix, box, _) in self.places.items()
        }
        return self.frame

    def paint(self, card: Card) -> None:
        (_, box, corners), matrix = self.places[card], self.matrices[card]
        part = self.frame[box]
        if not part.size:
            return
        is_plain = card.opacity == card.brightness == 1
        warped = part if is_plain else part.copy()
        warp, matrix = (cv2.warpAffine, matrix[:2]) if abs(matrix[2, 0]) < 1e-12 else (cv2.warpPerspective, matrix)
        warp(self.images[card.image], matrix, part.shape[1::-1], warped, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT)
        if card.brightness < 1:
            mask = np.zeros(part.shape[:2], np.uint8)
            cv2.fillConvexPoly(mask, (corners - [box[1].start, box[0].start]).astype(np.int32), 1)
            cv2.copyTo(cv2.convertScaleAbs(warped, warped, card.brightness), mask, part)
        elif card.opacity < 1:
            cv2.addWeighted(warped, card.opacity, part, 1 - card.opacity, 0, part)


class BGRAPainter(Painter):
    """A library that is fastest with four bytes a pixel. OpenCV packs what it has drawn."""

    def prepare(self) -> Pixels:
        cv2.setNumThreads(1)
        target: Pixels = cv2.cvtColor(self.frame, cv2.COLOR_RGB2BGRA)
        return target

    def finish(self, box: Box) -> None:
        if self.frame[box].size:
            cv2.cvtColor(self.target[box], cv2.COLOR_BGRA2RGB, self.frame[box])


class Skia(BGRAPainter):
    def prepare(self) -> Pixels:
        target = super().prepare()
        kind = {"colorType": skia.kBGRA_8888_ColorType}
        self.surface = skia.Surface(target, **kind, alphaType=skia.kPremul_AlphaType)
        self.sampling = skia.SamplingOptions(skia.FilterMode.kLinear)
        images = {
            name: skia.Image.fromarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA), **kind, alphaType=skia.kOpaque_AlphaType)
            for name, rgb in self.images.items()
        }
        self.orders = {}
        for card, (matrix, _, _) in self.places.items():
            paint = skia.Paint(AntiAlias=True, Alphaf=card.opacity)
            if card.brightness < 1:
                grey = skia.Color(*[round(255 * card.brightness)] * 3)
                paint.setColorFilter(skia.ColorFilters.Blend(grey, skia.BlendMode.kModulate))
            self.orders[card] = images[card.image], skia.Matrix.MakeAll(*matrix.flat), paint
        return target

    def paint(self, card: Card) -> None:
        (image, matrix, paint), canvas = self.orders[card], self.surface.getCanvas()
        canvas.setMatrix(matrix)
        canvas.drawImage(image, 0, 0, self.sampling, paint)


class Pixman(BGRAPainter):
    def prepare(self) -> Pixels:
        target = super().prepare()
        self.shaded = np.zeros_like(target)
        self.surface, self.shaded_surface = (pixman.image_of(pixels, pixman.ARGB) for pixels in (target, self.shaded))
        self.texels = {name: cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA) for name, rgb in self.images.items()}
        self.orders = {}
        for card, (matrix, box, corners) in self.places.items():
            # A card that is edge-on has no inverse, and shows nothing.
            if abs(np.linalg.det(matrix)) < 1e-12:
                continue
            source = pixman.image_of(self.texels[card.image], pixman.ARGB)
            pixman.warp(source, self.sampling_matrix(matrix, box))
            mask = pixman.black(card.opacity) if card.opacity < 1 else None
            shade = pixman.black(1 - card.brightness) if card.brightness < 1 else None
            hides_frame = not mask and (corners[0] <= 1e-6).all() and (corners[2] >= self.size).all()
            self.orders[card] = pixman.SOURCE if hides_frame else pixman.OVER, source, mask, shade
        return target

    @staticmethod
    def sampling_matrix(matrix: Matrix, box: Box) -> Matrix:
        inverse: Matrix = np.linalg.inv(matrix) @ [[1, 0, box[1].start], [0, 1, box[0].start], [0, 0, 1]]
        # pixman's fast paths need a last row of exactly (0, 0, 1).
        if abs(matrix[2, 0]) < 1e-12:
            return inverse
        # A perspective is too fine for 16.16 fixed point, unless the matrix is scaled up as far as the box allows.
        reach = np.abs(inverse) @ [box[1].stop - box[1].start + 2, box[0].stop - box[0].start + 2, 1]
        return inverse * (30_000 / float(reach.max()))

    def paint(self, card: Card) -> None:
        if card not in self.orders:
            return
        (operator, source, mask, shade), box = self.orders[card], self.places[card][1]
        if shade:
            at_origin = slice(0, box[0].stop - box[0].start), slice(0, box[1].stop - box[1].start)
            pixman.composite(pixman.SOURCE, source, None, self.shaded_surface, at_origin)
            pixman.composite(pixman.ATOP, shade, None, self.shaded_surface, at_origin)
            source = self.shaded_surface
        pixman.composite(operator, source, mask, self.surface, box)


PAINTERS: dict[str, type[Writer]] = {"OpenCV": OpenCV, "Skia": Skia, "pixman": Pixman}
PEERS = {"writing": Writer} | PAINTERS


def work(name: str, job: Json, repeats: int, core: int, orders: Connection) -> None:
    peer = PEERS[name](job)
    count = len(peer.moving)
    orders.send(None)
    while out := orders.recv():
        if repeats == 1:
            # Short runs by turns keep the cores evenly loaded.
            for first in range(core * 4, count, CORES * 4):
                peer.write(out / "0", range(first, min(first + 4, count)))
        for repeat in range(core, repeats if repeats > 1 else 0, CORES):
            peer.write(out / str(repeat), range(count))
        orders.send(None)


@contextlib.contextmanager
def ready(name: str, job: Json, repeats: int, out: Path) -> Iterator[Callable[[], None]]:
    """One process a core, and the call that makes them do the workload."""
    context = multiprocessing.get_context("spawn")
    pipes = [context.Pipe() for _ in range(CORES)]
    for core, (_, theirs) in enumerate(pipes):
        context.Process(target=work, args=(name, job, repeats, core, theirs), daemon=True).start()
        theirs.close()

    def tell(order: Path | None) -> None:
        for ours, _ in pipes:
            ours.send(order)
        for ours, _ in pipes if order else []:
            ours.recv()

    for ours, _ in pipes:
        ours.recv()
    yield lambda: tell(out)
    tell(None)
