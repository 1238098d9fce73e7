"""SVG files as editors save them."""

import base64
import gzip
import socket

import numpy as np
import pytest
from pictures import OPAQUE, PHOTO, difference, encoded, refusal, showing, warnings
from PIL import Image
from support import flipd, save

BLUE = '<rect width="100%" height="100%" fill="blue"/>'
SIZE = 'width="75" height="105"'
PNG = encoded(PHOTO, "PNG")


def svg(attributes=SIZE, body=BLUE):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>'


def embedded(data, kind="png"):
    return (
        f'<image {SIZE} preserveAspectRatio="none" href="data:image/{kind};base64,{base64.b64encode(data).decode()}"/>'
    )


def address(text):
    return "data:image/svg+xml;base64," + base64.b64encode(text.encode()).decode()


def included(text):
    return f'<include xmlns="http://www.w3.org/2001/XInclude" href="{address(text)}"/>'


def job(folder, text, *canvas, **keys):
    (folder / "a.svg").write_bytes(text if isinstance(text, bytes) else text.encode())
    return showing(folder / "a.svg", *canvas, **keys)


@pytest.mark.parametrize(
    "text",
    [
        svg('width="0.5in" height="0.25in"'),
        svg('width="12.7mm" height="18pt" viewBox="0 0 0.02 0.01"'),
        svg('width="3em" viewBox="0 0 2e8 1e8"'),
        svg(body='<rect width="0.5in" height="0.25in" fill="blue"/>'),
        "<!--" + "Free to use.\n" * 9000 + "-->" + svg('viewBox="0 0 48 24"'),
        gzip.compress(svg('viewBox="0 0 48 24"').encode()),
        svg('viewBox="0 0 48 24"').encode("utf-16"),
    ],
    ids=["inches", "millimetres", "ems", "inches inside", "licence", "compressed", "UTF-16"],
)
def test_it_has_a_browsers_size(text, studio, tmp_path):
    wanted = np.zeros((105, 75))
    wanted[:24, :48] = 255
    assert np.abs(studio.frame(job(tmp_path, text))[..., 3] - wanted).max() < 32


@pytest.mark.parametrize("box", ["4.5 1.5", "0.003 0.001", "3e-9 1e-9", "100.5 33.5", "90000 30000", "3e12 1e12"])
def test_any_view_box_keeps_its_shape(box, studio, tmp_path):
    text = svg(f'viewBox="0 0 {box}"', BLUE + '<rect x="50%" width="50%" height="100%" fill="red"/>')
    frame = studio.frame(job(tmp_path, text, (90, 40), size=[90, 40], fit="contain"))
    # Where both rectangles end within one pixel, a little of the lower shows through.
    assert np.abs(frame[5:35, :44] - (0, 0, 255, 255)).max() < 16
    assert np.abs(frame[5:35, 46:] - (255, 0, 0, 255)).max() < 16
    assert frame[5:35, :, 3].min() == 255
    assert frame[:5, :, 3].max() == 0 and frame[35:, :, 3].max() == 0


def small_map(unit, left, top, size="", more=""):
    body = f"""<path stroke="red" fill="blue" stroke-width="{2 * unit}"
      d="M{left + 5 * unit} {top + 5 * unit}h{70 * unit}l{-30 * unit} {20 * unit}z"/>
      <g transform="translate({left} {top})"><circle cx="90%" cy="50%" r="10%"/>{more}</g>"""
    return svg(f'{size} viewBox="{left} {top} {90 * unit} {30 * unit}"', body)


@pytest.mark.parametrize("size", ["", 'width="90" height="60"'])
@pytest.mark.parametrize("unit", [2e-5, 1 / 256 / 30, 0.0041 / 30])
def test_a_map_in_degrees_looks_as_one_in_pixels(size, unit, studio, tmp_path):
    wanted = studio.frame(job(tmp_path, small_map(1, 0, 0, size), (90, 60), size=[90, 60], fit="contain"))
    tiny = job(tmp_path, small_map(unit, 0.5, -0.25, size), (90, 60), size=[90, 60], fit="contain")
    assert difference(studio.frame(tiny), wanted) < 1 and warnings(studio, tiny) == []


@pytest.mark.parametrize(
    "more",
    [
        '<line x2="100%" y2="100%" stroke="lime" style="stroke-width: 5%"/>',
        '<mask id="m"><rect width="50%" height="100%" fill="white"/></mask><g mask="url(#m)">' + BLUE + "</g>",
        "<style>svg > path { fill: lime }</style>",
        '<svg viewBox="0 0 3 1"><rect width="1" height="1"/></svg>',
    ],
    ids=["percentage in a style", "mask", "style sheet", "inner drawing"],
)
def test_a_map_in_degrees_is_right_or_warned_of(more, studio, tmp_path):
    wanted = studio.frame(job(tmp_path, small_map(1, 0, 0, more=more), size=[75, 25]))
    tiny = job(tmp_path, small_map(1e-4, 0, 0, more=more), size=[75, 25])
    assert difference(studio.frame(tiny), wanted) < 0.5 or "view box so small" in warnings(studio, tiny)[0]


def test_a_large_embedded_picture(studio, tmp_path):
    data = encoded(PHOTO.resize((1800, 2520), Image.Resampling.NEAREST), "PNG", compress_level=0)
    assert len(data) > 10 << 20
    large = job(tmp_path, svg(body=embedded(data)))
    assert difference(studio.frame(large), OPAQUE) < 3 and warnings(studio, large) == []


GAPS = {
    "holds a picture (PNG) that is not drawn": embedded(PNG, "jpeg"),
    "holds a picture (Netpbm) that is not drawn": embedded(encoded(PHOTO, "PPM"), "x-netpbm"),
    "holds a cut-off": embedded(PNG[: len(PNG) // 2]),
    "has a foreignObject": "<foreignObject/>",
    'links to "o.png"': f'<image {SIZE} href="o.png"/>',
    'links to "o.svg#a"': '<use href="o.svg#a"/>',
    'links to "o.svg#b"': "<g style=\"filter: url('o.svg#b')\"/>",
    'links to "inner.png"': embedded(svg(body=BLUE + '<image href="inner.png"/>').encode(), "svg+xml"),
    "brings a font": "<style>@font-face { src: url(a.woff) }</style>",
    "has flowed text": "<flowRoot><flowPara>a</flowPara></flowRoot>",
    "uses a CSS variable": '<rect style="--c:blue;fill:var(--c)"/>',
    'links to "used.png"': '<g display="none"><image id="a" href="used.png"/></g><use href="#a"/>',
    'links to "o.svg#c"': "<style>@namespace url(name); g { fill: url(o.svg#c) }</style>",
    "has text on a path": "<text><textPath>a</textPath></text>",
}


@pytest.mark.parametrize("words", GAPS)
def test_what_is_not_drawn_is_said(words, studio, tmp_path):
    (warning,) = warnings(studio, job(tmp_path, svg(body=GAPS[words])))
    assert warning.startswith(f'/layers/0/image: "{tmp_path}/a.svg" {words}')


def test_an_embedded_webp_is_either_drawn_or_warned_of(studio, tmp_path):
    """Only newer versions of librsvg draw it."""
    holder = job(tmp_path, svg(body=embedded(encoded(PHOTO, "WEBP", lossless=True), "webp")))
    frame, said = studio.frame(holder), warnings(studio, holder)
    if said:
        assert frame.max() == 0 and "holds a picture (WebP) that is not drawn" in said[0]
    else:
        assert difference(frame, OPAQUE) < 3


def test_what_loses_nothing_gets_no_warning(studio, tmp_path):
    body = embedded(PNG) + embedded(encoded(Image.new("RGBA", (4, 4)), "PNG")) + "<!-- <foreignObject/> -->"
    body += '<a href="page.html"><use href="#a" fill="url( #b )"/></a><foreignObject requiredExtensions="editor"/>'
    body += "<flowRoot><flowRegion><rect/></flowRegion> <flowPara/></flowRoot>"
    body += '<g id="layer" style="display: none"><g><image href="sketch.png"/></g></g>'
    body += "<style>@namespace svg url(http://www.w3.org/2000/svg);</style>"
    assert warnings(studio, job(tmp_path, svg(body=body))) == []


def test_it_opens_no_other_file(studio, tmp_path):
    (tmp_path / "part.xml").write_text(svg())
    (tmp_path / "style.css").write_text("rect { fill: blue }")
    body = f"""<style>@import "file://{tmp_path}/style.css";</style><rect {SIZE} fill="none"/>
      <image {SIZE} href="{tmp_path}/part.xml"/>
      <include xmlns="http://www.w3.org/2001/XInclude" href="file://{tmp_path}/part.xml"><fallback/></include>"""
    assert studio.frame(job(tmp_path, svg(body=body))).max() == 0
    PHOTO.save(tmp_path / "photo.png")
    with socket.create_server(("127.0.0.1", 0)) as server:
        for link in (f"file://{tmp_path}/photo.png", f"http://127.0.0.1:{server.getsockname()[1]}/photo.png"):
            assert studio.frame(job(tmp_path, svg(body=f'<image {SIZE} href="{link}"/>'))).max() == 0
        # A connection would be waiting by now.
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    entity = f'<!DOCTYPE svg [<!ENTITY part SYSTEM "file://{tmp_path}/part.xml">]>' + svg(body="&part;")
    assert "broken SVG" in refusal(studio, job(tmp_path, entity))


PICTURE = embedded(PNG)
PART = address(svg(body=f'<g id="a">{PICTURE}</g>'))
PNG_ADDRESS = "data:image/png;base64," + base64.b64encode(PNG).decode()
XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'
HOLDERS = {
    "image": svg(body=embedded(svg(body=PICTURE).encode(), "svg+xml")),
    "use": svg(body=f'<use href="{PART}#a"/>'),
    "mask": svg(body=f'<rect mask="url({PART}#a)"/>'),
    "include": svg(body=included(PICTURE)),
    "entity": f"<!DOCTYPE svg [<!ENTITY e '{PICTURE}'>]>" + svg(body="&e;"),
    "default": f'<!DOCTYPE svg [<!ATTLIST image href CDATA "{PNG_ADDRESS}">]>' + svg(body="<image/>"),
    "href first": svg(body=f'<image {XLINK} href="{PNG_ADDRESS}" xlink:href="#a"/>'),
    "href last": svg(body=f'<image {XLINK} xlink:href="#a" href="{PNG_ADDRESS}"/>'),
    "line break": svg(body=PICTURE.replace("data:", "da&#10;ta:")),
    "hidden": svg(body=f'<g display="none">{PICTURE}</g>'),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_an_embedded_picture_keeps_to_the_pixel_limit(holder, tmp_path):
    path = save(tmp_path / "job.json", job(tmp_path, HOLDERS[holder]) | {"output": "a.ppm"})
    assert "holds a picture that is 75×105" in flipd("check", path, "--limit", "imagePixels=7874", status=2).stderr


BALLAST = "<!--" + "x" * 9_500_000 + "-->"
LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(10))
NESTED = f"<!DOCTYPE svg [{LAUGHS}]>" + svg(body='<g id="&a10;"/>')
GROWING = {
    "nested": NESTED,
    "by character references": NESTED.replace("&a", "&#38;a", 100),
    "included": svg(body=included(NESTED)),
    "repeated": f'<!DOCTYPE svg [<!ENTITY a "{"x" * 10**6}">]>' + svg(body=f'<g id="{"&a;" * 10**5}"/>'),
}


@pytest.mark.parametrize("kind", GROWING)
def test_a_huge_one_whose_entities_grow_is_refused(kind, studio, tmp_path):
    assert "entities" in refusal(studio, job(tmp_path, GROWING[kind] + BALLAST))


def test_a_huge_one_may_have_flat_entities(studio, tmp_path):
    entities = '<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY st "fill:#00f;"><!ENTITY n "R&amp;D">'
    start = f'<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [{entities}]>'
    text = f'{start}<svg xmlns="&ns;" {SIZE}><rect {SIZE} style="&st;"/>{BALLAST}</svg>'
    assert (studio.frame(job(tmp_path, text)) == (0, 0, 255, 255)).all()


@pytest.mark.parametrize("side", [1080, 2160])
def test_text_in_a_small_view_box_is_drawn_without_a_word(side, render, tmp_path):
    letters = '<text y="6" font-size="8">H</text><text x="6" y="12" font-size="8">H</text>'
    (tmp_path / "a.svg").write_text(svg('viewBox="0 0 12 12"', letters))
    run = render({"size": [side, side], "layers": [{"size": [side, side], "image": "a.svg"}]}, "a.rgba")
    assert "Pango" not in run.stderr
    ink = np.fromfile(tmp_path / "a.rgba", np.uint8)[3::4].reshape(2, side // 2, 2, side // 2).mean(axis=(1, 3))
    assert ink[0, 0] > 20 and ink[1, 1] == pytest.approx(ink[0, 0], rel=0.05)
