"""preserve3D."""

import numpy as np
import pytest


def space(*layers, **keys):
    return {"size": [200, 200], "layers": [{"preserve3D": True, "perspective": 500, "layers": list(layers), **keys}]}


def test_depth_decides_and_level_layers_keep_their_order(studio):
    red, blue = ({"size": [80, 80], "background": name} for name in ("red", "blue"))
    assert studio.frame(space(red | {"translate": [0, 0, 1]}, blue))[100, 100, 0] == 255
    assert studio.frame(space(red | {"translate": [0, 0, 1]}, blue, rotateY=180))[100, 100, 2] == 255
    for turn in (30, 200):
        assert studio.frame(space(red, blue, rotateY=turn, rotateX=20))[100, 100].tolist() == [0, 0, 255, 255]


def test_translucent_layers_cut_each_other_along_a_smooth_line(studio):
    red = {"size": [160, 160], "background": [1, 0, 0, 0.6], "rotateY": 30}
    blue = {"size": [160, 160], "background": [0, 0, 1, 0.6], "rotateY": -30}
    frame = studio.frame(space(red, blue, rotateZ=10))[70:130, 80:120]
    assert np.abs(frame[..., 3] - 255 * 0.84).max() <= 2
    near, far = 255 * 0.6 / 0.84, 255 * 0.24 / 0.84
    assert frame[30, 0, :3] == pytest.approx([near, 0, far], abs=2)
    assert frame[30, -1, :3] == pytest.approx([far, 0, near], abs=2)
    # Where the cut crosses each row follows from how much of the row is red.
    crossings = ((frame[..., 0] - far) / (near - far)).sum(axis=1)
    assert np.abs(np.diff(crossings) + np.tan(np.radians(10))).max() < 0.08


def test_a_closed_box_has_no_seams_and_no_spikes(studio):
    sides = [([0, 0, 40], 0, 0), ([0, 0, -40], 0, 180), ([40, 0, 0], 0, 90), ([-40, 0, 0], 0, -90)]
    sides += [([0, -40, 0], 90, 0), ([0, 40, 0], -90, 0)]
    faces = [{"size": [80, 80], "background": "white", "translate": t, "rotateX": x, "rotateY": y} for t, x, y in sides]
    turn = [{"duration": 1, "easing": "linear", "to": {"rotateY": 12}}]
    for frame in studio.frames(space(*faces, rotateX=-25, animations=turn), np.linspace(0, 1, 100)):
        assert frame[65:135, 70:130, 3].min() >= 254
        assert frame[:35, :, 3].max() == frame[165:, :, 3].max() == 0


def test_a_space_multiplies_each_sublayers_opacity(studio):
    red, blue = ({"size": [80, 80], "background": name} for name in ("red", "blue"))
    assert studio.frame(space(red, blue, opacity=0.5))[100, 100] == pytest.approx([85, 0, 170, 191], abs=2)
