"""What is painted once and kept looks as it does when it is painted in place."""

import random

import numpy as np
import pytest
from properties import differences
from scenes import LOOKS, styled_layer
from support import ART, art, premultiplied, psnr

PANEL = {"frame": [8, 8, 104, 60], "cornerRadius": 6, "gradient": {"colors": ["navy", "teal"]}, "text": "Ace of clubs"}
CARD = {"size": [120, 160], "image": art("ace.png"), "cornerRadius": 10, "clip": True, "layers": [PANEL]}


def turning(card, **keys):
    turn = {"duration": 2, "easing": "linear", "from": {"rotateY": 0}, "to": {"rotateY": 80}}
    return {"size": [220, 240], "background": "#264", "layers": [card | {"animations": [turn]}], **keys}


def resting(card, degrees, **keys):
    return {"size": [220, 240], "background": "#264", "layers": [card | {"rotateY": degrees}], **keys}


@pytest.mark.parametrize("look", [None, *LOOKS])
@pytest.mark.parametrize("tilt", [0, -7])
def test_a_turning_card_looks_as_one_that_rests_at_its_angle(look, tilt, studio):
    card = CARD | (LOOKS[look](random.Random(3))[0] if look else {}) | {"rotateZ": tilt}
    moving = premultiplied(studio.frames(turning(card), [0.05, 0.75, 1.75]))
    still = premultiplied(np.array([studio.frame(resting(card, 40 * time), time) for time in (0.05, 0.75, 1.75)]))
    assert psnr(moving, still) > 38 and differences(moving, still).max() < 16


@pytest.mark.parametrize("tilt", [0, -7])
@pytest.mark.parametrize("degrees", [20, 50])
def test_a_kept_face_meets_the_goal_of_the_reference_scenes(degrees, tilt, studio):
    card = CARD | {"rotateZ": tilt}
    large = studio.frame(resting(card, degrees, pixelRatio=4))
    truth = large.reshape(240, 4, 220, 4, 4).mean((1, 3))
    assert psnr(studio.frame(turning(card), degrees / 40), truth) > 45


@pytest.mark.parametrize("colours", [{"saturation": 0.3}, {"brightness": 0.7, "contrast": 1.2, "saturation": 1.3}])
def test_an_image_that_is_recoloured_once_looks_as_one_that_is_recoloured_in_each_frame(colours, studio):
    photo = {"size": [220, 240], "image": art("hills.jpg"), "filter": colours}
    later = {"start": 1, "duration": 1, "to": {"filter": {"saturation": 0}}}
    once, each_time = (studio.frame(resting(layer, 20)) for layer in (photo, photo | {"animations": [later]}))
    assert differences(premultiplied(once[None]), premultiplied(each_time[None])).max() <= 2
    assert psnr(once, studio.frame(resting(photo | {"filter": {}}, 20))) < 30


@pytest.mark.parametrize("radius", [3, 4, 12])
def test_a_coarse_shadow_is_within_a_few_levels_of_a_fine_one(radius, studio):
    card = CARD | {"rotateZ": 9, "shadow": {"plane": "parent", "color": "black", "offset": [20, 20], "radius": radius}}
    later = {"start": 1, "duration": 1, "to": {"shadow": {"radius": 0}}}
    coarse, fine = (
        studio.frame(resting(each, 50, background="white")) for each in (card, card | {"animations": [later]})
    )
    assert np.abs(coarse - fine).max() <= 6 and coarse[120, 110:, 0].min() < 60


@pytest.mark.parametrize("seed", range(6))
def test_what_the_cache_holds_changes_nothing(seed, serve, studio):
    rng = random.Random(seed)
    job = turning(CARD | {"layers": [PANEL, *(styled_layer(rng, 1) for _ in range(2))]})
    times = np.linspace(0, 2, 9).tolist()
    run = studio.frames(job, times)
    assert np.array_equal(serve("--workers", 1).frames(job, times[::-3]), run[::-3])


def test_a_changed_image_is_not_shown_from_the_cache(studio, tmp_path):
    card = CARD | {"image": str(tmp_path / "face.png")}
    frames = []
    for name in ("ace.png", "back.png"):
        (tmp_path / "face.png").write_bytes((ART / name).read_bytes())
        frames.append(studio.frame(turning(card), 0.5))
    assert psnr(*frames) < 20


def test_a_sublayers_gloss_follows_the_card_that_holds_it(studio):
    card = CARD | {"layers": [PANEL | {"gloss": 1}]}
    moving, still = studio.frames(turning(card), [0.7]), studio.frames(resting(card, 28))
    assert differences(premultiplied(moving), premultiplied(still)).max() < 16


@pytest.mark.parametrize("seconds", [0.5, 2])
@pytest.mark.parametrize(
    ("keys", "level"),
    [({"filter": {"brightness": 4}}, 255), ({"layers": [{"background": "#ccc", "blend": "multiply"}]}, 102)],
)
def test_a_flips_shade_falls_on_the_finished_face(keys, level, seconds, studio):
    flip = {"transition": "flipFromLeft", "duration": seconds, "easing": "linear", "shade": 1}
    card = {"size": [120, 160], "background": "#808080", "animations": [flip], **keys}
    frame = studio.frame({"size": [220, 240], "layers": [card]}, seconds / 6)
    assert frame[120, 110, 0] == pytest.approx(level / 2, abs=1.5)


FAR_SHADOW = {"color": "black", "offset": [0, 105], "radius": 2}
OUTSIDE = {
    "a caption": {"layers": [{"frame": [0, 90, 80, 20], "background": "red"}]},
    "a traced shadow": {"shadow": FAR_SHADOW | {"shape": "content"}},
    "a box's shadow": {"shadow": FAR_SHADOW, "filter": {"saturation": 0.5}},
    "a sublayer's shadow": {"layers": [{"size": [30, 30], "background": "red", "shadow": FAR_SHADOW}]},
    "its shadow on the face": {
        "layers": [{"size": [30, 30], "background": "red", "shadow": FAR_SHADOW | {"plane": "parent"}}]
    },
}


@pytest.mark.parametrize("part", OUTSIDE)
@pytest.mark.parametrize("keys", [{}, {"filter": {"contrast": 0.9}}])
def test_what_lies_wholly_outside_a_moving_card_stays(part, keys, studio):
    card = {"size": [80, 80], "position": [110, 60], "gradient": {"colors": ["gold", "teal"]}} | keys | OUTSIDE[part]
    moving, still = studio.frames(turning(card), [0.5]), studio.frames(resting(card, 20))
    assert np.ptp(still[0, 130:, :, 1]) > 50 and differences(premultiplied(moving), premultiplied(still)).max() < 16


def test_hairlines_stay_sharp_as_a_card_begins_to_turn(studio):
    lines = [{"frame": [10, 80 + 4 * row, 100, 1], "background": "black"} for row in range(8)]
    frames = studio.frames(turning({"size": CARD["size"], "background": "white", "layers": [PANEL, *lines]}), [0, 1e-4])
    assert np.abs(frames[0] - frames[1])[118:154, 62:158].max() < 4


@pytest.mark.parametrize("shape", [{"type": "radial", "start": [0.5, 0.5], "end": [1.2, 1.2]}, {"end": [1, 0.8]}])
def test_a_gradient_over_a_change_looks_as_one_at_rest(shape, studio):
    ground = {"background": "white", "animations": [{"duration": 1, "to": {"rotateZ": 1}}], "scale": 2}
    job = {"size": [900, 700], "layers": [ground, {"gradient": {"colors": ["transparent", "#200a"], **shape}}]}
    kept, in_place = studio.frames(job, [0.5, 1])
    assert 0 < np.abs(kept - in_place).max() <= 2
