"""`bend` and `shade`, against a ray caster and against flat layers. BENDS=300 tries more seeds."""

import os
import random

import numpy as np
import pytest
from media import ffmpeg
from pictures import refusal
from PIL import Image
from properties import averaged, differences, largest_jump, pop_at
from rays import cast
from scenes import TRANSITIONS
from support import ROOT, art, pixels, premultiplied, psnr

NOTICEABLE = 30
CARD = {"size": [48, 64], "image": art("ace.png"), "perspective": 200}
BENT = {"bend": 130, "bendAxis": 25, "rotateY": 35, "rotateX": 10}
IRIS = {"shader": str(ROOT / "docs/pictures/iris.glsl")}
FLIPS = [name for name in TRANSITIONS if name.startswith("flip")]


def alone(layer, **keys):
    return {"size": [100, 100], "layers": [layer], **keys}


def drawn(studio, layer, time=0, **keys):
    return premultiplied(studio.frame(alone(layer, **keys), time))


def change(first, second):
    return differences(first[None], second[None])[0]


def linearly(**keys):
    return [{"duration": 1, "easing": "linear", **keys}]


@pytest.fixture(scope="module")
def waves(tmp_path_factory):
    """Pictures that differ everywhere, and are smooth enough to look alike through any filter."""
    folder, (y, x) = tmp_path_factory.mktemp("waves"), np.indices((192, 192)) / 192
    channels = {
        "front": [x, y, 0.5 + 0.5 * np.sin(11 * x + 7 * y), 1 + 0 * x],
        "back": [0.5 + 0.5 * np.cos(9 * x - 8 * y), 1 - x, y, 1 + 0 * x],
        "solid": [y, x, 0.5 + 0.5 * np.sin(7 * x + 11 * y)],
        "sheer": [1 - y, 0.5 + 0.5 * np.sin(10 * x), x, 0.3 + 0.6 * y],
    }
    for name, bands in channels.items():
        Image.fromarray(np.round(255 * np.dstack(bands)).astype(np.uint8)).save(folder / f"{name}.png")
    return {name: str(folder / f"{name}.png") for name in channels}


def seeded(seed, waves):
    rng = random.Random(seed)

    def signed(low, high):
        return round(rng.choice([-1, 1]) * rng.uniform(low, high), 2)

    options = {
        "bendAxis": rng.choice([90, 180, signed(0, 180), signed(0, 360)]),
        "anchor": rng.choice([[0, 0.5], [1, 1], [round(rng.random(), 2), round(rng.random(), 2)]]),
        "scale": rng.choice([signed(0.6, 1.4), [signed(0.5, 1.5), signed(0.5, 1.5)]]),
        "rotateX": signed(0, 80),
        "rotateY": signed(0, 180),
        "rotateZ": signed(0, 180),
        "shade": round(rng.random(), 2),
        "cornerRadius": rng.randint(2, 30),
        "back": {"image": waves["back"], "fit": "fill"},
    }
    layer = {key: value for key, value in options.items() if rng.random() < 0.55}
    if "back" not in layer and rng.random() < 0.3:
        layer["doubleSided"] = False
    ratio = rng.choice([1, 1, 1.5, 2])
    side = 96 / ratio
    layer |= {
        "size": [round(side * rng.uniform(0.4, 0.8), 1) for _ in "wh"],
        "position": [side / 2, side / 2],
        "bend": rng.choice([signed(0.01, 5), signed(360, 360), *[signed(5, 360)] * 5]),
        "perspective": rng.choice(["none", round(side * rng.uniform(0.5, 1)), 3 * side]),
        "image": waves[rng.choice(["front", "solid", "sheer"])],
        "fit": "fill",
    }
    return {"size": [side, side], "pixelRatio": ratio, "layers": [layer]}


@pytest.mark.parametrize("seed", range(int(os.environ.get("BENDS", 20))))
def test_a_bent_layer_is_where_rays_find_it(seed, studio, waves, record_property):
    job = seeded(seed, waves)
    (layer,) = job["layers"]
    expected = cast(job, *(premultiplied(pixels(face["image"])) for face in (layer, layer.get("back")) if face))
    score = psnr(expected, premultiplied(studio.frame(job)))
    record_property("psnr", float(score))
    assert score >= 40, job


HARD_VIEWS = {
    "along a tube": {"size": [46, 68], "bend": 330, "rotateX": -74, "perspective": "none"},
    "partly behind the viewer": {"size": [90, 105], "anchor": [0.32, 0.77], "bend": -250, "bendAxis": 90}
    | {"rotateX": -18, "rotateY": -120, "perspective": 52},
}


@pytest.mark.parametrize("name", HARD_VIEWS)
def test_no_part_of_a_bent_layer_is_lost(name, studio):
    job = alone(HARD_VIEWS[name] | {"position": [48, 48], "background": "red"}, size=[96, 96])
    assert psnr(cast(job, np.full((2, 2, 4), [255, 0, 0, 255])), premultiplied(studio.frame(job))) >= 40


@pytest.mark.parametrize("axis", [0, 30, 90])
def test_a_bent_layer_outside_the_frame_draws_nothing(axis, studio):
    card = {"size": [60, 60], "background": "red", "bend": 90, "bendAxis": axis}
    places = [[-200, 50], [300, 50], [50, -200], [50, 300], [300, 300]]
    assert not studio.frame({"size": [100, 100], "layers": [card | {"position": place} for place in places]}).any()


@pytest.mark.parametrize("left", [10.25, 10.5, 10.75])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_fold_covers_its_share_of_a_pixel(mode, left, studio, tmp_path):
    Image.new(mode, (64, 64), "red").save(tmp_path / "a.png")
    radius = 60 / (2 * np.pi)
    tube = {"size": [60, 60], "position": [left + radius, 50], "bend": 360, "perspective": "none"}
    tube["image"] = str(tmp_path / "a.png")
    assert drawn(studio, tube)[50, 9:12, 3] == pytest.approx([0, 255 * (11 - left), 255], abs=12)


ON_A_FACE = {
    "sublayers": {"layers": [{"size": [30, 20], "position": [16, 20], "rotateZ": 20, "image": art("hills.jpg")}]},
    "a sublayer that sticks out": {"layers": [{"size": [60, 20], "position": [26, 62], "background": "teal"}]},
    "a sublayer that is cut off": {
        "clip": True,
        "cornerRadius": 14,
        "layers": [{"size": [70, 9], "background": "red"}],
    },
    "a bent sublayer": {"layers": [{"size": [30, 40], "bend": -150, "rotateY": 30, "background": "teal"}]},
    "a sublayer's shadow": {"layers": [{"size": [20, 20], "background": "teal", "shadow": {"offset": [5, 5]}}]},
    "text": {"text": {"string": "Bent text", "size": 16, "color": "blue"}},
    "a gradient": {"image": art("sticker.png"), "gradient": {"colors": ["red", "blue"]}},
    "a border": {"cornerRadius": 12, "border": {"width": 4, "color": "blue"}},
    "a colour filter": {"filter": {"saturation": 0, "brightness": 0.7}},
    "a mask": {"mask": {"size": [36, 50], "cornerRadius": 18, "background": "black"}},
}
ON_A_FACE |= {
    "a shader" if name == IRIS else name: {"animations": linearly(transition=name, face={"background": "blue"})}
    for name in [IRIS, *(name for name in TRANSITIONS if not name.startswith(("flip", "cube")))]
}


def assert_bends_as_its_picture(studio, layer, folder):
    """The picture has a margin, so it is 1.5 times as long and bends by 1.5 times as much."""
    picture = studio.frame({"size": [72, 96], "pixelRatio": 4, "layers": [layer]}, 0.4)
    Image.fromarray(picture.astype(np.uint8)).save(folder / "flat.png")
    copy = CARD | BENT | {"size": [72, 96], "image": str(folder / "flat.png"), "bend": 1.5 * BENT["bend"]}
    assert change(drawn(studio, layer | BENT, 0.4), drawn(studio, copy)) < NOTICEABLE


# The roll of a curl has a height, which a picture of it lacks.
@pytest.mark.parametrize("name", [name for name in ON_A_FACE if not name.startswith("curl")])
def test_what_is_on_a_face_bends_with_it(name, studio, tmp_path):
    assert_bends_as_its_picture(studio, CARD | ON_A_FACE[name], tmp_path)


@pytest.mark.parametrize("transition", ["curlUp", "curlDown"])
def test_a_curl_changes_a_bent_face_inside_its_outline(transition, studio):
    layer = CARD | BENT | {"background": "red", "image": art("hills.jpg")}
    job = alone(layer | {"animations": linearly(transition=transition, start=0.1, face={"background": "blue"})})
    before, during, after = premultiplied(studio.frames(job, [0, 0.5, 1.1]))
    assert averaged((during - before)[None], 4)[..., 3].min() > -NOTICEABLE
    assert min(change(during, before), change(during, after)) > 100
    assert pop_at(studio, job, [0.1, 1.1]) < NOTICEABLE


def test_a_clip_plays_on_a_bent_layer(studio, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=96x128:duration=0.6", tmp_path / "a.mp4")
    layer = {"size": [48, 64], "perspective": 200, "video": str(tmp_path / "a.mp4")}
    assert_bends_as_its_picture(studio, layer, tmp_path)
    assert not np.array_equal(*studio.frames(alone(layer | BENT), [0, 0.4]))


ON_A_LAYER = {
    "a back": {"back": {"image": art("tree.png")}, "rotateY": 140},
    "a back about x": {"back": {"image": art("tree.png"), "axis": "x"}, "rotateX": 150},
    "one side": {"doubleSided": False, "rotateY": 140},
    "a mirror": {"scale": [-1, 1.2], "back": {"background": "red"}},
    "gloss": {"gloss": 1, "image": art("back.png")},
    "shade": {"shade": 0.8},
    "a blur": {"filter": {"blur": 4}, "rotateY": 60},
    "an opaque blur": {"filter": {"blur": 4, "opaque": True}},
    "opacity": {"opacity": 0.5, **ON_A_FACE["sublayers"]},
    "a blend": {"blend": "multiply"},
    "a shadow": {"shadow": {"offset": [12, 8], "radius": 2, "color": "black"}, "rotateY": 60},
    "a shadow of a turned layer": {"shadow": {"offset": [12, 8], "radius": 2, "color": "black"}, "rotateZ": 90},
    "a shadow on the parent": {"shadow": {"offset": [12, 8], "radius": 2, "color": "black", "plane": "parent"}},
    "a shadow of a cut-out": {"image": art("sticker.png"), "shadow": {"offset": [6, 6], "color": "black"}},
    "a content shadow": {"image": art("sticker.png"), "shadow": {"offset": [6, 6], "shape": "content"}},
}


@pytest.mark.parametrize("name", [*ON_A_FACE, *ON_A_LAYER])
def test_bend_passes_through_0_with_no_pop(name, studio):
    layer = CARD | BENT | (ON_A_FACE | ON_A_LAYER)[name] | {"bend": -40}
    layer["animations"] = [*layer.get("animations", []), *linearly(to={"bend": 40})]
    frames = premultiplied(studio.frames(alone(layer, background="#8ac"), [0.5 - 1e-4, 0.5, 0.5 + 1e-4]))
    assert differences(frames[:2], frames[1:]).max() < NOTICEABLE
    # Nor does a layer that never bends look different, once its shadow is on the parent too.
    flat = layer | {"bend": 0, "animations": layer["animations"][:-1]}
    if "shadow" in flat:
        flat["shadow"] = flat["shadow"] | {"plane": "parent"}
    assert change(frames[1], drawn(studio, flat, 0.5, background="#8ac")) < NOTICEABLE


ROLLED = CARD | {"bend": 300, "rotateY": 60, "bendAxis": 10, "back": {"image": art("back.png")}}


def test_opacity_and_blend_act_on_both_sides_as_one(studio):
    solid, table = drawn(studio, ROLLED), np.array([128, 192, 64, 255])
    assert np.abs(drawn(studio, ROLLED | {"opacity": 0.5}) - solid / 2).max() < 4
    expected = table * (solid / 255 + 1 - solid[..., 3:] / 255)
    assert np.abs(drawn(studio, ROLLED | {"blend": "multiply"}, background="#80c040") - expected).max() < 4


@pytest.mark.parametrize("keys", [{}, {"rotateZ": 70}, {"rotateY": 200, "cornerRadius": 16}, {"anchor": [0, 0.5]}])
def test_a_shadow_is_the_bent_outline_on_the_parent(keys, studio):
    layer = ROLLED | {"background": "white", "back": {"background": "white"}} | keys
    cover = drawn(studio, layer)[..., 3]
    shadowed = drawn(studio, layer | {"shadow": {"offset": [9, 5], "radius": 0, "color": "black"}})[..., 3]
    assert psnr(shadowed[5:, 9:], cover[5:, 9:] + cover[:-5, :-9] * (1 - cover[5:, 9:] / 255)) > 35


def test_gloss_follows_the_curve(studio):
    layer = {"size": [80, 60], "background": "black", "gloss": 1, "rotateY": 20, "perspective": "none"}
    flat, bent = (drawn(studio, layer | {"bend": bend})[40, :, 0] for bend in (0, 110))
    along, radius, turn = np.arange(-34, 35), 80 / np.radians(110), np.radians(20)
    bent_x = radius * (np.sin(along / radius) * np.cos(turn) + (1 - np.cos(along / radius)) * np.sin(turn))
    seen = [np.interp(x, np.arange(100) - 49.5, row) for x, row in [(along * np.cos(turn), flat), (bent_x, bent)]]
    assert seen[0].max() > 100 and np.abs(seen[0] - seen[1]).max() < 16


def test_motion_blur_follows_a_bend_that_alone_changes(studio):
    layer = CARD | {"animations": linearly(duration=0.1, to={"bend": 340})}
    instants = premultiplied(studio.frames(alone(layer), np.linspace(0.05 - 1 / 60, 0.05 + 1 / 60, 32).tolist()))
    blurred = drawn(studio, layer, 0.05, motionBlur=360)
    assert psnr(blurred, instants.mean(0)) > max(36, psnr(blurred, drawn(studio, layer, 0.05)))


SIDES = {
    "plain": {},
    "with a back": {"back": {"image": art("tree.png")}, "shade": 0.5, "shadow": {"offset": [6, 3]}},
    "one-sided": {"doubleSided": False, "bend": -250},
    "reversed": {"back": {"image": art("tree.png")}, "rotateY": 170, "anchor": [0.2, 0.7], "bend": 280},
}


@pytest.mark.parametrize("transition", FLIPS)
@pytest.mark.parametrize("kind", SIDES)
def test_a_flip_of_a_bent_layer_has_no_pop(kind, transition, studio):
    flip = linearly(transition=transition, start=0.1, face={"background": "blue"})
    job = alone(CARD | BENT | SIDES[kind] | {"animations": flip}, size=[80, 80])
    assert pop_at(studio, job, [0.1, 0.35, 0.6, 0.85, 1.1]) < NOTICEABLE
    assert largest_jump(studio, job, 0.1, 1.1, count=40, suspects=1)[0] < NOTICEABLE


def test_a_flip_flattens_the_bend_as_it_nears_edge_on(studio):
    flip = linearly(transition="flipFromRight", pullBack=False, face={"background": "blue"})
    card = CARD | {"bend": 200, "animations": flip}
    at_60_degrees = drawn(studio, card, 1 / 3)[..., 3]
    outlines = [drawn(studio, CARD | {"bend": 100, "rotateY": turn})[..., 3] for turn in (60, -60)]
    assert max(psnr(at_60_degrees, outline) for outline in outlines) > 35
    assert drawn(studio, card, 0.5)[..., 3].sum() < 255 * 64


@pytest.mark.parametrize("turns", [{}, {"rotateY": 30}, {"rotateX": -60}, {"rotateY": 130, "rotateX": 40}])
@pytest.mark.parametrize("place", ["alone", "in a space", "in a turned space"])
def test_shade_darkens_a_flat_layer_by_its_angle_to_the_canvas(place, turns, studio):
    card = {"size": [60, 60], "background": "#c86432", "shade": 0.8}
    layer = {
        "alone": card | turns,
        "in a space": {"preserve3D": True, "layers": [card | turns]},
        "in a turned space": {"preserve3D": True, "layers": [card], **turns},
    }[place]
    cosine = np.cos(np.radians([turns.get("rotateX", 0), turns.get("rotateY", 0)])).prod()
    expected = [*np.array([200, 100, 50]) * (1 - 0.8 * np.sqrt(1 - cosine**2)), 255]
    assert np.abs(drawn(studio, layer)[50, 50] - expected).max() <= 2


def test_shade_and_the_axis_are_animated(studio):
    moving = CARD | BENT | {"animations": linearly(to={"shade": 1, "bendAxis": 125})}
    assert psnr(drawn(studio, moving, 0.5), drawn(studio, CARD | BENT | {"shade": 0.5, "bendAxis": 75})) > 45


@pytest.mark.parametrize("bend", [{"bend": 20}, {"animations": linearly(to={"bend": 20})}], ids=["set", "animated"])
@pytest.mark.parametrize("other", ["thickness", "backdropBlur", "transition", "preserve3D"])
def test_what_cannot_be_drawn_bent_is_refused_by_both_names(other, bend, studio):
    layer = CARD | bend
    if other == "transition":
        layer["animations"] = [*layer.get("animations", []), *linearly(transition="cubeFromLeft", face={})]
    else:
        layer = {"preserve3D": True, "layers": [layer]} if other == "preserve3D" else layer | {other: 4}
    said = refusal(studio, alone(layer))
    assert '"bend"' in said and f'"{other}"' in said


@pytest.mark.parametrize("keys", [{"bend": 361}, {"bend": -361}, {"shade": 1.5}, {"preserve3D": True, "bend": 9}])
def test_a_wrong_bend_or_shade_is_refused(keys, studio):
    assert refusal(studio, alone(keys))
