"""Makes a variable font with a slant axis, since not every release of Debian has one."""

import math

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation

FAMILY = "Leaning Stem"
# In degrees. A font that is sheared for want of an italic leans by 11.3°.
SLANT = 8
# The stem of its only letter, l, in thousandths of an em.
HEIGHT = 750
REGULAR_WIDTH = 100
BLACK_WIDTH = 250


def save(path):
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for corner in [(100, HEIGHT), (100 + REGULAR_WIDTH, HEIGHT), (100 + REGULAR_WIDTH, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    empty = TTGlyphPen(None).glyph()

    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "space", "l"])
    font.setupCharacterMap({ord(" "): "space", ord("l"): "l"})
    font.setupGlyf({".notdef": empty, "space": empty, "l": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (500, 0), "space": (300, 0), "l": (500, 100)})
    font.setupHorizontalHeader(ascent=900, descent=-200)
    font.setupNameTable({"familyName": FAMILY, "styleName": "Regular", "psName": "LeaningStem"})
    font.setupOS2(usWeightClass=400)
    font.setupPost()
    instances = [
        {"stylename": name + suffix, "location": {"wght": weight, "slnt": slant}}
        for name, weight in [("Regular", 400), ("Bold", 700), ("Black", 900)]
        for suffix, slant in [("", 0), (" Italic", -SLANT)]
    ]
    font.setupFvar([("wght", 400, 400, 900, "Weight"), ("slnt", -SLANT, 0, 0, "Slant")], instances)

    def moving(axis, support, *shifts):
        """Moves each corner to the right. Four more points stand for the glyph's metrics."""
        return TupleVariation({axis: support}, [(shift, 0) for shift in (*shifts, 0, 0, 0, 0)])

    wider, lean = BLACK_WIDTH - REGULAR_WIDTH, round(HEIGHT * math.tan(math.radians(SLANT)))
    font.setupGvar(
        {"l": [moving("wght", (0, 1, 1), 0, 0, wider, wider), moving("slnt", (-1, -1, 0), 0, lean, lean, 0)]}
    )
    font.save(path)
