"""`flipd inspect` and its route, against what is drawn. The values are in InspectorTests.swift."""

import json
import random

import numpy as np
import pytest
from scenes import TRANSITIONS
from support import art, flip_job, flipd, pixels, save

UNIT_CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]
COLOURS = ["red", "lime", "blue"]


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def inspect(daemon, job, **query):
    answer = daemon.request("POST", "/v1/inspect", job, **query)
    assert answer.status == 200, answer.body
    return lines(answer.body)


def marked(rng, size, first):
    """A clear layer with soft dots on three of its corners, from the one numbered `first`."""
    dots = []
    for index, colour in enumerate(COLOURS):
        gradient = {"type": "radial", "colors": [colour, "transparent"], "start": [0.5, 0.5], "end": [1, 1]}
        dots.append(
            {
                "size": [6, 6],
                "position": np.multiply(UNIT_CORNERS[(first + index) % 4], size).tolist(),
                "gradient": gradient,
            }
        )
    return {"id": "marked", "size": size, "layers": dots, **turned(rng, 25)}


def turned(rng, most):
    keys = {f"rotate{axis}": rng.uniform(-most, most) for axis in "XYZ"}
    keys |= {"scale": rng.uniform(0.8, 1.1), "anchor": [rng.uniform(0.4, 0.6), rng.uniform(0.4, 0.6)]}
    keys |= {"translate": [rng.uniform(-6, 6) for _ in range(3)], "perspective": rng.uniform(400, 900)}
    return {key: value for key, value in keys.items() if rng.random() < 0.6}


def marked_scene(rng, transition, first):
    """The marked layer lies on the old or the new face of a card, in one of the things that can hold a card."""
    face = {"layers": [marked(rng, [36, 30], first)]}
    if rng.random() < 0.3:
        face["view"] = {"zoom": 1.2, "center": [rng.random(), rng.random()]}
    is_incoming = rng.random() < 0.5
    change = {"transition": transition, "duration": 1, "easing": "linear", "face": face if is_incoming else {}}
    card = {"size": [190, 170], "animations": [change], **turned(rng, 15), **({} if is_incoming else face)}
    holder = rng.choice(
        [
            turned(rng, 20),
            turned(rng, 20) | {"preserve3D": True, "sublayerPerspective": 700},
            {"corners": [[10, 20], [280, 5], [290, 290], [25, 270]]},
            turned(rng, 10) | {"thickness": 8, "edgeColor": "transparent"},
            {"bend": rng.uniform(-70, 70), "bendAxis": rng.uniform(0, 90)},
        ]
    )
    job = {
        "size": [300, 300],
        "pixelRatio": rng.choice([1, 1.5]),
        "background": "black",
        "layers": [holder | {"layers": [card]}],
    }
    early = rng.uniform(0.05, 0.22)
    return job, 1 - early if is_incoming else early


def centroid(weights):
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / weights.sum()


@pytest.mark.parametrize("seed", range(78))
def test_corners_agree_with_marks_in_the_drawn_frame(seed, studio):
    moving_whole = [name for name in TRANSITIONS if not name.startswith("curl")]
    first = seed % 4
    job, time = marked_scene(random.Random(seed), moving_whole[seed % len(moving_whole)], first)
    ((layer,),) = (line["layers"] for line in inspect(studio, job, times=time, layer="marked"))
    frame = studio.frame(job, time)
    for channel in range(len(COLOURS)):
        assert np.abs(centroid(frame[..., channel]) - layer["corners"][(first + channel) % 4]).max() < 0.1
    if layer["matrix"]:
        x, y, w = np.dot(layer["matrix"], [36, 30, 1])
        assert [x / w, y / w] == pytest.approx(layer["corners"][2])


@pytest.mark.parametrize("transition,time", [("flipFromLeft", 0.3), ("cubeFromTop", 0.2), ("flipFromTop", 0.4)])
def test_a_layers_own_corners_follow_its_transition(transition, time, studio):
    card = marked(random.Random(time), [120, 90], 0)
    card["animations"] = [{"transition": transition, "duration": 1, "face": {}}]
    job = {"size": [300, 300], "background": "black", "layers": [card]}
    (line,) = inspect(studio, job, times=time, layer="marked")
    (layer,) = (layer for layer in line["layers"] if layer["face"] == "/layers/0")
    frame = studio.frame(job, time)
    assert np.abs([centroid(frame[..., channel]) for channel in range(3)] - np.array(layer["corners"][:3])).max() < 0.1


TEMPLATE = """{
  "size": [90, 30], "fps": 10, "duration": 1, "grid": {"columns": "all"},
  "layers": [
    {"if": false},
    {"each": {"letters": "{{word}}"}, "id": "cell", "text": "{{_item}}"}
  ],
  "output": {"path": "{{unused}}.png", "times": [0], "pixelRatio": 2}
}"""


def test_the_command_and_the_route_give_the_same_lines(tmp_path, studio):
    (tmp_path / "job.json").write_text(TEMPLATE)
    printed = lines(flipd("inspect", tmp_path / "job.json", "--set", "word=abc", "--frames", "4-5").stdout)
    assert [(line["frame"], line["time"]) for line in printed] == [(4, 0.4), (5, 0.5)]
    last = printed[0]["layers"][-1]
    assert (last["id"], last["pointer"], last["line"], last["copies"]) == ("cell", "/layers/1", 5, [2])
    assert last["corners"] == [[120, 0], [180, 0], [180, 60], [120, 60]]
    assert inspect(studio, TEMPLATE.replace("{{word}}", "abc").encode(), frames="4-5") == printed
    assert len(inspect(studio, TEMPLATE.replace("{{word}}", "a").encode())) == 10
    assert [path.name for path in tmp_path.iterdir()] == ["job.json"]


@pytest.mark.parametrize(
    "flags,words",
    [
        (["--layer", "crad"], 'did you mean "card"'),
        (["--frames", "0-99"], "frames 0 to"),
        (["--times", "x"], "seconds"),
    ],
)
def test_a_wrong_choice_says_what_there_is(flags, words, tmp_path, studio):
    job = {"size": [8, 8], "layers": [{"id": "card"}]}
    assert words in flipd("inspect", save(tmp_path / "job.json", job), *flags, status=2).stderr
    answer = studio.request("POST", "/v1/inspect", job, **{flags[0][2:]: flags[1]})
    assert answer.status in (400, 422) and words in answer.json["detail"]


def test_the_route_keeps_to_the_roots_and_the_quota(serve, tmp_path):
    daemon = serve("--shared", "--root", tmp_path, "--limit", "userSpoolBytes=100000")
    outside = {"size": [8, 8], "layers": [{"image": art("star.png")}]}
    assert daemon.request("POST", "/v1/inspect", outside).status == 403
    long = {"size": [8, 8], "duration": 100, "layers": [{}]}
    assert "userSpoolBytes" in daemon.request("POST", "/v1/inspect", long).json["detail"]
    assert len(inspect(daemon, long, frames="0-9")) == 10


def test_the_frame_routes_take_a_pixel_ratio(daemon):
    job = flip_job()
    posted = daemon.request("POST", "/v1/frame", job, time=0.1, pixelRatio=2.5)
    stored = daemon.request("GET", f"/v1/jobs/{daemon.run(job)['id']}/frame", time=0.1, pixelRatio=2.5)
    assert posted.body == stored.body and (pixels(posted.body) == daemon.frame(job | {"pixelRatio": 2.5}, 0.1)).all()
    assert [daemon.request("POST", "/v1/frame", job, pixelRatio=wrong).status for wrong in (0, 9999)] == [400, 422]
