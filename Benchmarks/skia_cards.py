"""The jobs in cards/, drawn by Skia's CPU rasterizer as a practised user would draw them.

The peer gets every advantage: pictures are decoded and all that is still is painted before the clock starts, and a
face has only one texel to a point.
"""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
import skia
from harness import ART
from skia import Canvas, GradientShader, Image, Matrix, Paint, Rect, RRect

Point = tuple[float, float]
Scene = Callable[[Canvas, int], None]

WIDTH, HEIGHT, FRAMES = 1280, 720, 60
SCREEN, CARD, GLASS = Rect(WIDTH, HEIGHT), Rect(400, 560), Rect.MakeXYWH(140, 480, 1000, 180)
OUTLINE = RRect(CARD, 22, 22)
SMOOTH = skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kNearest)


def painted(rect: Rect, draw: Callable[[Canvas], object]) -> Image:
    surface = skia.Surface(int(rect.width()), int(rect.height()))
    draw(surface.getCanvas())
    return surface.makeImageSnapshot()


def blurred(image: Image, sigma: float) -> Image:
    blur = skia.ImageFilters.Blur(sigma, sigma, skia.TileMode.kMirror, None, image.bounds())
    return painted(image, lambda canvas: canvas.drawImage(image, 0, 0, paint=Paint(ImageFilter=blur)))


def copy(canvas: Canvas, image: Image) -> None:
    canvas.drawImage(image, 0, 0, paint=Paint(BlendMode=skia.BlendMode.kSrc))


def linear(rect: Rect, start: Point, end: Point, colors: list[int], **more: object) -> Paint:
    """As in flipd, a gradient is laid out in the unit square and stretched."""
    stretch = Matrix.MakeRectToRect(Rect(1, 1), rect, Matrix.kFill_ScaleToFit)
    return Paint(AntiAlias=True, Shader=GradientShader.MakeLinear([start, end], colors, localMatrix=stretch), **more)


def label(canvas: Canvas, rect: Rect, text: str, size: float, color: int) -> None:
    font = skia.Font(skia.Typeface("Noto Sans", skia.FontStyle.Bold()), size)
    font.setSubpixel(True)
    font.setBaselineSnap(False)
    font.setHinting(skia.FontHinting.kNone)
    metrics = font.getMetrics()
    x, y = rect.centerX() - font.measureText(text) / 2, rect.centerY() - (metrics.fAscent + metrics.fDescent) / 2
    canvas.drawString(text, x, y, font, Paint(AntiAlias=True, Color=color))


def between(start: Sequence[float], end: Sequence[float], index: int) -> list[float]:
    return [first + (last - first) * index / FRAMES for first, last in zip(start, end, strict=True)]


def table(canvas: Canvas) -> None:
    canvas.scale(WIDTH, HEIGHT)
    canvas.drawPaint(Paint(Shader=GradientShader.MakeRadial((0.5, 0.5), 0.7, [0xFF2F7D5B, 0xFF0A2A1E])))


def caption(canvas: Canvas) -> None:
    canvas.clear(0x40000000)
    label(canvas, Rect(1000, 180), "Sunlit hills in June", 48, 0xFFFFFFFF)


class SkiaCards:
    """Holds what is still. Each scene draws the frame of an index."""

    def __init__(self) -> None:
        self.hills = Image.open(str(ART / "hills.jpg")).makeRasterImage().withDefaultMipmaps()
        self.table, self.caption = painted(SCREEN, table), painted(GLASS, caption)
        self.fill = painted(SCREEN, self.blurred_fill)
        self.faces = self.face("Sunlit hills", [0, 0.1, 0.504, 0.8]), self.face("Dim hills", [0.45, 0.1, 0.504, 0.8])
        self.scenes: dict[str, Scene] = {
            scene.__name__: scene for scene in (self.card, self.foil, self.frosted, self.dissolve)
        }

    def photo(self, canvas: Canvas, rect: Rect, crop: Sequence[float], alpha: float = 1) -> None:
        source = Rect.MakeXYWH(*np.multiply(crop, [self.hills.width(), self.hills.height()] * 2))
        canvas.drawImageRect(self.hills, source, rect, SMOOTH, Paint(Alphaf=alpha), canvas.kFast_SrcRectConstraint)

    def pan(self, canvas: Canvas, index: int, alpha: float = 1) -> None:
        self.photo(canvas, SCREEN, between([0, 0.05, 0.85, 0.85], [0.25, 0.2, 0.7, 0.7], index), alpha)

    def blurred_fill(self, canvas: Canvas) -> None:
        copy(canvas, blurred(painted(SCREEN, lambda sharp: self.photo(sharp, SCREEN, [0, 0, 1, 1])), 39))
        canvas.drawColor(0x66000000)

    def face(self, title: str, crop: Sequence[float]) -> Paint:
        def draw(canvas: Canvas) -> None:
            panel, rules = Rect.MakeXYWH(16, 16, 368, 528), Rect.MakeXYWH(32, 396, 336, 132)
            canvas.drawPaint(linear(CARD, (0, 0), (1, 1), [0xFF8A6418, 0xFFF7E08C, 0xFFA87C22]))
            canvas.drawRoundRect(panel, 10, 10, linear(panel, (0.5, 0), (0.5, 1), [0xFF26235C, 0xFF12122E]))
            label(canvas, Rect.MakeXYWH(32, 24, 336, 52), title, 32, 0xFFFFE9A3)
            self.photo(canvas, Rect.MakeXYWH(32, 80, 336, 300), crop)
            canvas.drawRoundRect(rules, 6, 6, Paint(AntiAlias=True, Color=0xFFFBF3DC))
            label(canvas, rules, "Pick one more", 24, 0xFF2B2110)

        return Paint(AntiAlias=True, Shader=painted(CARD, draw).withDefaultMipmaps().makeShader(SMOOTH))

    def card(self, canvas: Canvas, index: int) -> None:
        """Leaves the canvas in the plane of the face that shows."""
        is_back = index > FRAMES / 2
        angle = math.pi * (index / FRAMES - is_back)
        pose = Matrix.Translate(WIDTH / 2, HEIGHT / 2)
        pose.preRotate(-6)
        pose.preConcat(Matrix.MakeAll(math.cos(angle), 0, 0, 0, 1, 0, math.sin(angle) / 1400, 0, 1))
        pose.preTranslate(-CARD.centerX(), -CARD.centerY())
        shadow = skia.Path.RRect(OUTLINE)
        shadow.transform(pose)
        shadow.offset(10, 16)
        copy(canvas, self.table)
        blur = skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, 12)
        canvas.drawPath(shadow, Paint(Color=0x99000000, MaskFilter=blur))
        canvas.concat(pose)
        canvas.drawRRect(OUTLINE, self.faces[is_back])

    def foil(self, canvas: Canvas, index: int) -> None:
        self.card(canvas, index)
        share, colors = index / FRAMES, [0xFFFF5FA2, 0xFFFFD84D, 0xFF5DFFB0, 0xFF4DC3FF, 0xFFB86BFF]
        start, end = (share - 1, share - 1), (share + 1, share + 1)
        canvas.drawRRect(OUTLINE, linear(CARD, start, end, colors, Alphaf=0.6, BlendMode=skia.BlendMode.kOverlay))

    def frosted(self, canvas: Canvas, index: int) -> None:
        """Blurring at a quarter of the size is four times as fast as saveLayer with a backdrop filter."""
        self.pan(canvas, index)
        under, small = canvas.getSurface().makeImageSnapshot(GLASS.round()), Rect(250, 45)
        sampling = skia.SamplingOptions(skia.FilterMode.kLinear)
        shrunk = painted(small, lambda quarter: quarter.drawImageRect(under, small, sampling))
        canvas.clipRRect(RRect(GLASS, 24, 24), True)
        canvas.drawImageRect(blurred(shrunk, 20 / 4), GLASS, SMOOTH)
        canvas.drawImage(self.caption, GLASS.left(), GLASS.top())

    def dissolve(self, canvas: Canvas, index: int) -> None:
        copy(canvas, self.fill)
        crop = between([0.1, 0.1, 0.3375, 0.8], [0.3, 0.15, 0.3375, 0.8], index)
        self.photo(canvas, Rect.MakeXYWH(370, 0, 540, 720), crop)
        self.pan(canvas, index, 1 - index / FRAMES)

    def ppm_seconds(self, name: str, out: Path) -> float:
        """The processor time of a scene as PPM files, which stay in `out`."""
        cv2.setNumThreads(1)
        out.mkdir(exist_ok=True)
        pixels, rgb = np.zeros((HEIGHT, WIDTH, 4), np.uint8), np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        # Skia's own order of channels is the fastest.
        order = self.table.colorType()
        surface = skia.Surface(pixels, order, skia.kPremul_AlphaType)
        to_rgb = cv2.COLOR_BGRA2RGB if order == skia.kBGRA_8888_ColorType else cv2.COLOR_RGBA2RGB
        canvas, start = surface.getCanvas(), time.process_time()
        for index in range(FRAMES):
            with skia.AutoCanvasRestore(canvas):
                self.scenes[name](canvas, index)
            with open(f"{out}/{index:04d}.ppm", "wb") as file:
                file.write(b"P6\n%d %d\n255\n" % (WIDTH, HEIGHT))
                file.write(cv2.cvtColor(pixels, to_rgb, rgb).data)
        return time.process_time() - start
