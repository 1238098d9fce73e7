"""Spans, outlines, spacing, boxes and the other styles of a text, by their pixels and their warnings."""

import json
import os
import shutil

import jsonschema
import numpy as np
import pytest
import variable_font
from support import ROOT, data_uri, flipd, pixels, psnr, save
from test_text import FONTS, ink, lines

SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/job.schema.json").read_text()))
MONO, SERIF = "DejaVu Sans Mono", "DejaVu Serif"
# A glyph of MONO at the size of 20, and the height of a line.
ADVANCE, LINE = 20 * 1233 / 2048, 20 * 2384 / 2048
RED, BLUE, WHITE = [255, 0, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]


def label(words, face=(200, 100), **keys):
    """A job of one text, whose `words` are a string or a list of spans."""
    text = {"string" if isinstance(words, str) else "spans": words, "font": "DejaVu Sans", "size": 20, **keys}
    return {"size": list(face), "layers": [{"text": text}]}


def span(string, **keys):
    return {"string": string, **keys}


def only(color, frame):
    """The frame without its pixels of other colours."""
    return frame * (np.abs(frame - color)[..., :3].max(axis=2, keepdims=True) < 8)


def extent(frame):
    left, top, right, bottom = ink(frame)
    return np.array([right - left, bottom - top])


def same(studio, first, second):
    frame = studio.frame(first)
    return frame.any() and np.array_equal(frame, studio.frame(second))


@pytest.mark.parametrize("words", ["AVATAR office <b>x</b> &amp;", "مرحبا بالعالم", "long office " * 500], ids=range(3))
def test_spans_of_one_style_are_the_plain_string(words, studio):
    parts = [words[:1], "", words[1:9], words[9:]]
    assert same(studio, label(words), label([span(part) for part in parts]))
    style = {"size": 27, "weight": 700, "italic": True, "color": "red", "font": SERIF}
    assert same(studio, label(words, **style), label([span(part, **style) for part in parts]))


@pytest.mark.parametrize("words", ["AVAVAV", "ببببب"])
def test_a_change_of_colour_keeps_kerning_and_joins(words, studio):
    spans = [span(letter, color=["red", "blue"][index % 2]) for index, letter in enumerate(words)]
    coloured, plain = studio.frame(label(spans)), studio.frame(label(words))
    assert ink(coloured) == ink(plain) and psnr(coloured[..., 3], plain[..., 3]) > 38
    assert only(RED, coloured).any() and only(BLUE, coloured).any()


def test_spans_share_a_baseline_and_wrap_as_one(studio):
    frame = studio.frame(label([span("H", color="red", size=60), span("H", color="blue")]))
    large, small = only(RED, frame), only(BLUE, frame)
    assert ink(large)[3] == ink(small)[3] and ink(large)[2] < ink(small)[0]
    assert [extent(large)[1], extent(small)[1]] == pytest.approx([60 * 0.729, 20 * 0.729], abs=1.5)
    wrapped = studio.frame(label([span("HHHHHHH HHH"), span("HHHH", color="red")]))
    assert psnr(wrapped[..., 3], studio.frame(label("HHHHHHH\nHHHHHHH"))[..., 3]) > 50


def test_the_spans_of_a_long_text_keep_their_places(studio):
    spans = [span("a\n" * 3000), span("HH", color="red", weight=700), span("\nb" * 3000, color="blue")]
    few = [span("a\n" * 5), spans[1], span("\nb" * 5, color="blue")]
    assert psnr(*(studio.frame(label(each, lineHeight=1.5, shrink=False)) for each in (spans, few))) > 50


def test_shrink_scales_spans_together(studio):
    spans = [span("HHH", color="red", size=300), span("HHH", color="blue", size=150)]
    frame = studio.frame(label(spans, shrink=True, padding=20))
    assert extent(only(RED, frame)) / extent(only(BLUE, frame)) == pytest.approx(2, abs=0.15)
    assert 20 <= ink(frame)[0] < 27 and 175 < ink(frame)[2] <= 180


def test_spans_may_name_font_files(studio, tmp_path):
    shutil.copy(f"{FONTS}DejaVuSerif.ttf", tmp_path / "a.ttf")
    files = [span("One ", font="a.ttf"), span("two "), span("three", font=data_uri(f"{FONTS}DejaVuSansMono.ttf"))]
    families = [span("One ", font=SERIF), span("two "), span("three", font=MONO)]
    assert np.array_equal(studio.frame(label(files), base=tmp_path), studio.frame(label(families)))
    assert studio.run(label(files), base=tmp_path)["warnings"] == []
    (tmp_path / "a.ttf").write_text("not a font")
    problem = studio.request("POST", "/v1/jobs", label(files), base=tmp_path).json
    assert (problem["status"], problem["pointer"]) == (422, "/layers/0/text/spans/0/font")


def test_submit_carries_the_font_of_a_span(serve, studio, tmp_path):
    (tmp_path / "root").mkdir()
    daemon = serve("--root", tmp_path / "root")
    shutil.copy(f"{FONTS}DejaVuSerif.ttf", tmp_path / "a.ttf")
    job = save(tmp_path / "job.json", label([span("a"), span("b", font="a.ttf")]) | {"output": "out.png"})
    flipd("submit", job, "--socket", daemon.socket)
    assert np.array_equal(pixels(tmp_path / "out.png"), studio.frame(label([span("a"), span("b", font=SERIF)])))


def test_a_batch_fills_spans_as_text_and_sees_their_fonts_change(studio, tmp_path):
    template = label([span("{{a}}", color="{{color}}"), span("{{b}}", font="a.ttf")], maxLines="{{lines}}")
    save(tmp_path / "t.json", template | {"output": "{{_row}}.png"})
    (tmp_path / "t.csv").write_text("a,b,color,lines\n<b>,007.50,red,1\n")
    for file, family in (("DejaVuSerif", SERIF), ("DejaVuSansMono", MONO)):
        shutil.copy(f"{FONTS}{file}.ttf", tmp_path / "a.ttf")
        flipd("batch", "t.json", "--data", "t.csv", "--resume", cwd=tmp_path)
        expected = studio.frame(label([span("<b>", color="red"), span("007.50", font=family)]))
        assert np.array_equal(pixels(tmp_path / "1.png"), expected)


def slant(frame):
    """How far the top of a stem lies to the right of its foot, as a share of its height."""
    rows = np.nonzero(frame[..., 3].max(axis=1) == 255)[0][2:-2]
    centres = [np.average(np.arange(frame.shape[1]), weights=frame[row, :, 3]) for row in rows]
    return -np.polyfit(rows, centres, 1)[0]


def test_italic_is_the_fonts_own_or_slanted(studio, render, tmp_path):
    assert same(studio, label("fa", font=SERIF, italic=True), label("fa", font=f"{FONTS}DejaVuSerif-Italic.ttf"))
    assert slant(studio.frame(label("I", size=80))) == pytest.approx(0, abs=0.01)
    upright = label("I", size=80, italic=True, font=f"{FONTS}DejaVuSans.ttf")
    assert slant(studio.frame(upright)) == pytest.approx(0.2, abs=0.02)
    # These rules, unlike most systems', do not slant a font.
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir><dir>{FONTS}</dir></fontconfig>")
    render(upright, "bare.png", env=os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")})
    assert slant(pixels(tmp_path / "bare.png")) == pytest.approx(0.2, abs=0.02)


@pytest.fixture
def stem_font(tmp_path):
    variable_font.save(tmp_path / "stem.ttf")
    return str(tmp_path / "stem.ttf")


@pytest.mark.parametrize("by_name", [False, True])
@pytest.mark.parametrize("weight,stem", [(400, 100), (650, 175), (900, 250)])
def test_italic_leans_a_variable_font_along_its_own_axis(by_name, weight, stem, stem_font, render, tmp_path):
    config = tmp_path / "fonts.conf"
    config.write_text(
        f"<fontconfig><dir>{tmp_path}</dir><include>{os.environ['FONTCONFIG_FILE']}</include></fontconfig>"
    )
    font = variable_font.FAMILY if by_name else stem_font
    env = os.environ | ({"FONTCONFIG_FILE": str(config)} if by_name else {})
    for italic, lean in [(False, 0), (True, np.tan(np.radians(variable_font.SLANT)))]:
        render(label("l", size=80, font=font, weight=weight, italic=italic), "a.png", env=env)
        frame = pixels(tmp_path / "a.png")
        assert slant(frame) == pytest.approx(lean, abs=0.01)
        assert frame[..., 3].sum() / 255 == pytest.approx(stem * variable_font.HEIGHT * (80 / 1000) ** 2, rel=0.03)


def test_a_span_after_a_leaning_one_stands_upright(stem_font, studio):
    frame = studio.frame(label([span("l ", italic=True), span("l", color="red")], size=80, font=stem_font))
    assert slant(only(RED, frame)) == pytest.approx(0, abs=0.01)


def test_an_outline_lies_outside_the_glyphs_with_round_corners(studio):
    plain = studio.frame(label("HI", size=60, color="white"))
    outlined = studio.frame(label("HI", size=60, color="white", outline={"width": 8, "color": "red"}))
    assert (outlined[plain[..., 3] == 255] == WHITE).all()
    left, top, right, bottom = ink(plain)
    assert ink(outlined) == pytest.approx((left - 8, top - 8, right + 8, bottom + 8), abs=1)
    assert outlined[top - 4, left - 4].tolist() == RED and outlined[top - 7, left - 7, 3] == 0


def test_a_translucent_outline_is_even_and_leaves_the_letters_alone(studio):
    spans = [span("H"), span("H", weight=700)]
    solid = studio.frame(label(spans, size=60))[..., 3] == 255
    hollow = studio.frame(label(spans, size=60, color="transparent", outline={"width": 12, "color": "#00000080"}))
    assert hollow[solid][:, 3].max() == 0 and hollow[..., 3].max() == 128


@pytest.mark.parametrize("words", ["i.", "🎉"])
def test_a_wide_outline_has_no_holes(words, studio):
    keys = {"face": (200, 200), "size": 40, "font": SERIF}
    glyphs = np.argwhere(studio.frame(label(words, **keys))[..., 3] == 255)
    outlined = studio.frame(label(words, outline={"width": 20}, **keys))[..., 3]
    for angle in range(0, 360, 15):
        for reach in (0, 6, 12, 17):
            step = np.rint(reach * np.array([np.sin(np.radians(angle)), np.cos(np.radians(angle))])).astype(int)
            assert outlined[tuple((glyphs + step).T)].min() > 250


@pytest.mark.parametrize(
    "keys", [{"align": "left", "verticalAlign": "top"}, {"align": "right", "verticalAlign": "bottom"}]
)
def test_the_face_does_not_cut_an_outline(keys, studio):
    middle, corner = (studio.frame(label("Hg", outline={"width": 10}, **each)) for each in ({}, keys))
    assert corner[..., 3].sum() == pytest.approx(middle[..., 3].sum(), rel=0.005)


@pytest.mark.parametrize("spacing", [-2, 10])
def test_letter_spacing_lies_between_the_letters(spacing, studio):
    plain, spaced = (studio.frame(label("HHHHH", letterSpacing=each)) for each in (0, spacing))
    assert ink(spaced)[0] == pytest.approx(ink(plain)[0] - 2 * spacing, abs=1)
    assert ink(spaced)[2] == pytest.approx(ink(plain)[2] + 2 * spacing, abs=1)


@pytest.mark.parametrize("height", [0.8, 1.75])
def test_line_height_is_the_step_between_baselines(height, studio):
    one, three = (studio.frame(label(words, lineHeight=height, verticalAlign="top")) for words in ("H", "H\nH\nH"))
    assert ink(three)[1] == ink(one)[1] and ink(three)[3] - ink(one)[3] == 2 * 20 * height
    assert same(studio, label("H", lineHeight=height), label("H"))


def test_vertical_alignment_and_padding(studio):
    keys = {"font": MONO, "padding": [30, 10]}
    assert ink(studio.frame(label("█", align="left", verticalAlign="top", **keys)))[:2] == pytest.approx(
        (30, 10), abs=1
    )
    assert ink(studio.frame(label("█", align="right", verticalAlign="bottom", **keys)))[2:] == pytest.approx(
        (170, 90), abs=1
    )
    assert [lines(studio.frame(label("HHHHH HHHHH", padding=padding))) for padding in (0, 30)] == [1, 2]


@pytest.mark.parametrize(
    ("words", "most", "shown"),
    [
        ("one two three four five", 2, "one two\nthree fou…"),
        ("one two three four five " * 400, 2, "one two\nthree fou…"),
        ("Hi incomprehensibilities", 1, "Hi incomp…"),
        ("abcdefghijklmnop", 1, "abcdefghi…"),
        ("abcdefgh jklmnop", 1, "abcdefgh…"),
        ("one\ntwo\nthree", 2, "one\ntwo…"),
        ("one two three\nfour", 2, "one two\nthree…"),
        ("one\n\n", 1, "one"),
        ("one two", 1, "one two"),
        ("abcdefghe\u0301xyz", 1, "abcdefghe\u0301…"),
        ("one two three \U00013000", 1, "one two t…"),
    ],
    ids=range(11),
)
def test_max_lines_cuts_with_an_ellipsis_and_no_warning(words, most, shown, studio):
    keys = {"face": (round(10.5 * ADVANCE), 50), "font": MONO}
    assert same(studio, label(words, maxLines=most, **keys), label(shown, **keys))
    assert studio.run(label(words, maxLines=most, **keys))["warnings"] == []


def test_an_ellipsis_follows_the_style_and_the_direction_before_it(studio):
    keys = {"face": (round(5.5 * ADVANCE), 50), "font": MONO}
    cut = label([span("ab"), span("cd", color="red"), span("efgh", color="blue")], maxLines=1, **keys)
    assert same(studio, cut, label([span("ab"), span("cd…", color="red")], **keys))
    hebrew = studio.frame(label("שלום " * 20, maxLines=1))
    left, top, right, _ = ink(hebrew)
    assert not hebrew[top + 4 : top + 9, left : left + 14].any() and hebrew[top + 6, right - 14 : right].any()


def test_shrink_lowers_the_size_before_max_lines_cuts(studio):
    frame = studio.frame(label("HHH HHH HHH HHH HHH HHH", maxLines=1, shrink=True))
    assert lines(frame) == 1 and extent(frame)[0] > 195
    assert (np.diff((frame[ink(frame)[1] + 1, :, 3] > 60).astype(int), prepend=0) == 1).sum() > 24
    assert same(studio, label("one\ntwo\nthree", maxLines=2, shrink=True), label("one\ntwo…"))


@pytest.mark.parametrize(
    ("words", "columns", "rows"), [("a█c", 3, 1), ("abcdefgh abcdefghi", 9, 2), ("abcd\n12", 4, 2)]
)
def test_a_box_hugs_the_text(words, columns, rows, studio):
    frame = studio.frame(label(words, font=MONO, color="white", box={}))
    assert extent(frame) == pytest.approx([columns * ADVANCE + 24, rows * LINE + 12], abs=1.5)
    left, top, _, _ = ink(frame)
    assert frame[50, left + 3].tolist() == [0, 0, 0, 160] and frame[top, left, 3] == 0
    assert (frame == WHITE).all(axis=2).any()


def test_a_box_stays_in_the_face_and_needs_a_text(studio):
    badge = studio.frame(label("New", align="right", verticalAlign="top", padding=5, box={"color": "red"}))
    assert ink(badge)[1:3] == (5, 195)
    tight = studio.frame(label("New", face=(200, 26), box={"color": "red", "cornerRadius": 99}))
    assert extent(tight)[1] == 26 and tight[1, ink(tight)[0] + 1, 3] == 0
    assert not studio.frame(label(" ", box={})).any()


def test_language_picks_forms_and_the_locale_does_not(studio, render, tmp_path):
    plain, russian, serbian = (studio.frame(label("б", size=60, language=tag)) for tag in (None, "ru", "sr-Cyrl"))
    assert np.array_equal(plain, russian) and psnr(plain, serbian) < 35
    render(label("б", size=60), "a.png", env=os.environ | {"LANG": "sr_RS.UTF-8", "LANGUAGE": "sr", "FC_LANG": "sr"})
    assert np.array_equal(pixels(tmp_path / "a.png"), plain)


def test_a_han_language_leaves_latin_letters_in_their_font(studio):
    assert same(studio, label("Hello", font="sans", language="ja"), label("Hello", font="sans"))


@pytest.mark.parametrize(
    ("job", "said"),
    [
        (label("Hello", padding=[80, 0]), "word broken"),
        (label("Hello", letterSpacing=40), "word broken"),
        (label("Hello", face=(70, 100), box={}), "word broken"),
        (label([span("Hel"), span("lo", size=200)], face=(200, 900)), '"Hello" has a word broken'),
        (label("H\nH", lineHeight=5, shrink=False), "is cut"),
        (label("H", face=(200, 26), outline={"width": 10}, shrink=False), "is cut"),
        (label("H", face=(200, 40), padding=[0, 15], verticalAlign="top", size=40, shrink=False), "is cut"),
        (label("a b c d e f", face=(20, 40), maxLines=4), "is cut"),
        (label("abcdefghijklmnop", face=(70, 100), maxLines=2), "word broken"),
        (label("Hello", padding=50, shrink=True), "has no room"),
        (label("Hello", face=(200, 20), padding=[0, 15], verticalAlign="top"), "has no room"),
        (label("H\nH", lineHeight=5), None),
        (label("H\nH\nH\nH\nH", lineHeight=0.9), None),
        (label("Hello", padding=[0, 45]), None),
        (label("Hello", face=(200, 26), box={}), None),
        (label("Hello there", size=90, shrink=True, outline={"width": 30}, box={}, letterSpacing=9, maxLines=1), None),
    ],
    ids=range(16),
)
def test_warnings_follow_the_new_keys(job, said, studio):
    SCHEMA.validate(job)
    assert [said in warning for warning in studio.run(job)["warnings"]] == ([True] if said else [])


@pytest.mark.parametrize(
    ("keys", "pointer", "said"),
    [
        ({"spans": [span("b")]}, "spans", "only one"),
        ({"string": None, "spans": ["b"]}, "spans/0", '{"string"'),
        ({"string": None, "spans": [{}]}, "spans/0", '"string" is missing'),
        ({"string": None, "spans": [span("b", outline={})]}, "spans/0/outline", "move it to the text"),
        ({"string": None, "spans": [span("b")] * 1001}, "spans", "1000 spans"),
        ({"string": None, "spans": [span("b" * 60_000)] * 2}, "spans", "100000 bytes"),
        ({"outline": {"width": 21}}, "outline/width", "from 0 to 20 points"),
        ({"letterSpacing": -11}, "letterSpacing", "from -10 to 80 points"),
        ({"lineHeight": 24}, "lineHeight", "multiple of the size"),
        ({"verticalAlign": "middle"}, "verticalAlign", '"center"'),
        ({"padding": [1, -1]}, "padding/1", "at least 0"),
        ({"maxLines": 0}, "maxLines", "at least 1"),
        ({"box": {"radius": 1}}, "box/radius", "cornerRadius"),
        ({"language": "zh_CN"}, "language", "BCP 47"),
        ({"language": ""}, "language", "BCP 47"),
        ({"direction": "right"}, "direction", "rtl"),
        ({"bold": True}, "bold", '"weight": 700'),
    ],
    ids=range(17),
)
def test_a_mistake_is_placed_and_explained(keys, pointer, said, studio):
    problem = studio.request("POST", "/v1/jobs", label("a", **keys)).json
    assert problem["pointer"] == f"/layers/0/text/{pointer}" and said in problem["detail"]


EXTREMES = [
    label("a b", padding=1e9, align="left"),
    label("a b", box={"padding": 1e9, "cornerRadius": 1e9}, align="right"),
    label("a🎉b", size=1e5, outline={"width": 1e5}, letterSpacing=4e5, lineHeight=10),
    label("a b " * 50, size=0.01, outline={}, letterSpacing=-0.005, lineHeight=0.1, shrink=True),
    label([span("a", size=1e5), span("b " * 50, size=0.01)], shrink=True, maxLines=10**9),
    label([span("", size=1e5), span("a b", size=0.01)], letterSpacing=4e5, outline={"width": 1e5}),
    label("i" * 20_000, letterSpacing=-10, maxLines=1),
    label("W" * 20_000, size=0.01, letterSpacing=0.04, maxLines=2),
    label([span("ab ", size=5 + index / 100) for index in range(1000)], maxLines=3),
    label([], box={}, maxLines=1),
    label("\n\n", face=(1, 1), maxLines=1, lineHeight=0.1),
]


@pytest.mark.parametrize("job", EXTREMES, ids=range(len(EXTREMES)))
def test_extreme_values_are_drawn(job, studio):
    workers = studio.workers
    assert studio.frame(job).shape == (job["size"][1], job["size"][0], 4)
    assert set(workers) <= set(studio.workers)
