"""Foil, reflections, corners and flaps, on pixels."""

import json

import numpy as np
import pytest
from PIL import Image
from support import art, flipd, pixels, premultiplied, psnr

HILLS = art("hills.jpg")


def canvas(*layers, **keys):
    return {"size": [240, 240], "background": "black", "layers": list(layers), **keys}


def warped(path, corners, side, fine=4):
    """The picture on these corners of a black square, by Pillow, at several samples a pixel."""
    picture = Image.open(path).convert("RGB")
    sources = [(0, 0), (picture.width, 0), picture.size, (0, picture.height)]
    rows = []
    for (x, y), (u, v) in zip(np.array(corners) * fine, sources, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    mapping = np.linalg.solve(rows, np.ravel(sources)).tolist()
    large = picture.transform((side * fine,) * 2, Image.Transform.PERSPECTIVE, mapping, Image.Resampling.BILINEAR)
    return np.asarray(large.reduce(fine))


SHAPES = [
    [[30, 20], [210, 50], [200, 190], [15, 225]],
    [[90, 30], [150, 30], [235, 200], [5, 200]],
    [[200, 40], [220, 200], [30, 180], [60, 20]],
    [[220, 30], [20, 40], [40, 200], [190, 220]],
    [[-60, -30], [300, 40], [260, 290], [10, 200]],
]


@pytest.mark.parametrize("corners", SHAPES)
def test_corners_draw_what_an_independent_warp_does(corners, studio):
    layer = {"image": HILLS, "fit": "fill", "size": [200, 120], "anchor": [0.2, 0.9], "corners": corners}
    assert psnr(studio.frame(canvas(layer))[..., :3], warped(HILLS, corners, 240)) >= 38


def test_corners_move_in_straight_lines_between_points_and_percentages(studio):
    start, end = np.array(SHAPES[:2], float)
    shares = [[f"{value / 2.4}%" for value in corner] for corner in end]
    change = {"duration": 1, "easing": "linear", "to": {"corners": shares}}
    layer = {"image": HILLS, "fit": "fill", "corners": SHAPES[0], "animations": [change]}
    assert psnr(studio.frame(canvas(layer), 0.25)[..., :3], warped(HILLS, start + (end - start) / 4, 240)) >= 38


@pytest.mark.parametrize("opacity,length,gap", [(0.35, 0.4, 0), (1, 1, 6), (0.6, 0.15, 20)])
@pytest.mark.parametrize("picture", ["hills.jpg", "sticker.png"])
def test_a_reflection_follows_its_formula(opacity, length, gap, picture, studio):
    card = {"frame": [40, 10, 160, 100], "image": art(picture), "cornerRadius": 12, "text": "Mirror"}
    expected = premultiplied(studio.frame(canvas(card, background="transparent")))
    fade = opacity * np.clip(1 - (np.arange(100) + 0.5) / (100 * length), 0, 1)
    expected[110 + gap : 210 + gap] = expected[10:110][::-1] * fade[:, None, None]
    card["reflection"] = {"opacity": opacity, "length": length, "gap": gap}
    drawn = premultiplied(studio.frame(canvas(card, background="transparent")))
    assert psnr(drawn[110:], expected[110:]) > 45 and psnr(drawn[:110], expected[:110]) > 50


def test_a_reflection_turns_in_its_layers_plane(studio):
    turn = {"frame": [60, 10, 120, 100], "rotateY": 50, "rotateX": -20, "perspective": 400}
    card = {"image": HILLS, "reflection": {"opacity": 0.8, "length": 0.9}}
    around = turn | {"layers": [card | {"size": [120, 100]}]}
    own = studio.frame(canvas(card | turn))
    assert psnr(own, studio.frame(canvas(around))) > 42 and own[125:150, 110:130, :3].mean() > 15


@pytest.mark.parametrize("degrees", [60, 80, 90, 100])
def test_a_thick_layers_edge_is_reflected_too(degrees, studio):
    slab = {
        "frame": [60, 10, 120, 100],
        "background": "red",
        "thickness": 24,
        "rotateY": degrees,
        "perspective": "none",
    }
    own = studio.frame(canvas(slab | {"reflection": 1}))
    around = studio.frame(
        canvas({"frame": slab["frame"], "reflection": 1, "layers": [slab | {"frame": [0, 0, 120, 100]}]})
    )
    assert psnr(own, around) > 42 and own[115, :, 0].max() > 100


def test_a_later_reflection_hides_an_earlier_one(studio):
    red = {"frame": [20, 20, 120, 100], "background": "red", "reflection": 0.5}
    blue = {"frame": [100, 20, 120, 100], "background": "blue", "reflection": 0.5}
    row = studio.frame(canvas(red, blue))[125, :, :3]
    assert row[60, 0] > 100 and row[120].tolist() == row[180].tolist() == [0, 0, row[60, 0]]
    assert studio.frame(canvas(red | {"zIndex": 1}, blue))[125, 120, :3].tolist() == row[60].tolist()


FOIL = {"size": [120, 160], "background": "#404040", "foil": 1}


def hues(frame):
    return np.diff(frame[100:140, 100:140, :3], axis=2)


@pytest.mark.parametrize("move", [{"rotateY": 12}, {"rotateX": 15}, {"rotateZ": 30}, {"translate": [0, 50]}])
@pytest.mark.parametrize("mover", ["itself", "its parent"])
def test_foil_moves_whenever_its_layer_does(move, mover, studio):
    change = {"animations": [{"duration": 1, "to": move}]}
    card = FOIL | change if mover == "itself" else {"size": [120, 160], "layers": [FOIL], **change}
    start, end = studio.frames(canvas(card), [0, 1])
    end = np.roll(end, -move.get("translate", [0, 0])[1], axis=0)
    assert abs(hues(start)[18:22, 18:22] - hues(end)[18:22, 18:22]).mean() > 5


def test_foil_leaves_print_legible_at_any_angle(studio):
    turn = {"animations": [{"duration": 1, "easing": "linear", "from": {"rotateY": -60}, "to": {"rotateY": 60}}]}

    def luminance(paper):
        frames = studio.frames(canvas(FOIL | turn | {"background": paper}), np.linspace(0, 1, 25).tolist())
        return (frames[:, 60:180, 105:135, :3] / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]

    # WCAG asks for this contrast of large text.
    assert ((luminance("white") + 0.05) / (luminance("black") + 0.05)).min() > 3


def test_foil_keeps_to_its_mask_its_colours_and_what_is_not_clear(studio, tmp_path):
    sticker = {"size": [120, 120], "image": art("sticker.png")}
    plain, foiled = (studio.frame(canvas(sticker | {"foil": foil}, background="transparent")) for foil in (0, 1))
    assert abs(plain - foiled)[..., 3].max() <= 1 and abs(plain - foiled).max() > 40

    Image.fromarray(np.array([[[0, 0, 0, 255]] * 8 + [[0, 0, 0, 0]] * 8], np.uint8)).save(tmp_path / "left.png")
    foil = {"mask": str(tmp_path / "left.png"), "colors": ["red", "maroon"]}
    card = studio.frame(canvas(FOIL | {"foil": foil}))[45:195, :, :3]
    assert (card[:, 130:178] == 0x40).all()
    assert (card[:, 62:110, 0] > card[:, 62:110, 1]).all() and (card[..., 1] == card[..., 2]).all()


def halves(top, bottom):
    return {"gradient": {"colors": [top, bottom], "locations": [0.5, 0.5]}}


def test_a_flap_falls_forward_and_shows_the_new_lower_half_on_its_reverse(studio):
    flap = {"transition": "flap", "duration": 1, "easing": "linear", "face": halves("blue", "white")}
    card = {"size": [100, 160], "perspective": 400, **halves("red", "lime"), "animations": [flap]}
    rising, landing = studio.frames(canvas(card), [1 / 3, 2 / 3])[..., :3]
    # At 60°, the flap's edge is 40 from the hinge and 69 nearer, so it is seen at 48, and is 121 wide.
    shaded = 255 * (1 - 0.3 * np.sin(np.pi / 3))
    assert rising[69, 120].tolist() == [0, 0, 255] and abs(rising[[74, 74], [120, 178]] - [shaded, 0, 0]).max() <= 2
    assert landing[74, 120].tolist() == [0, 0, 255] and abs(landing[[166, 166], [120, 178]] - shaded).max() <= 2
    # The shadow is darkest at the hinge, and has reached the end of the lower half by the time that the flap lands.
    assert rising[124, 120, 1] < 170 and rising[195, 120].tolist() == [0, 255, 0]
    assert 100 < landing[190, 120, 1] < 245 and landing[190, 120, 0] == 0


def test_flip_has_foil_and_a_reflection(tmp_path):
    pictures = [art("ace.png"), art("back.png")]
    (card,) = json.loads(flipd("flip", "--foil", *pictures, "--reflection", 0.6, "--print-job").stdout)["layers"]
    assert "foil" in card and card["reflection"]["opacity"] == 0.6

    flipd("flip", *pictures, "--reflection", "--background", "black", "--times", 0, "-o", tmp_path / "a.png")
    column = pixels(tmp_path / "a.png")[..., :3].mean(axis=(1, 2))
    edge = np.flatnonzero(column > column.max() / 2)[-1]
    assert column[edge + 5] > column[edge + 40] > 5 and column[-1] < 2
