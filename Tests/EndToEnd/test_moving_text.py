"""Reveals and numbers, on pixels."""

import json

import numpy as np
import pytest
from support import flipd, psnr, save

TEXTS = {
    "kerning and ligatures": "AVATAR office waffle To. fjord",
    "Arabic": "السلام عليكم ورحمة الله",
    "Hindi": "हिन्दी में क्षत्रिय लिखिए",
    "mixed": "Go שלום עולם 12 👨‍👩‍👧 日本語",
}


def titled(text, **keys):
    return {"size": [300, 160], "background": "white", "layers": [{"text": {"size": 36, **text}, **keys}]}


def ink(frames):
    return 255 - frames[..., :3].min(axis=-1)


def extent(frame):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(ink(frame) > 100)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()])


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("by", ["letter", "word", "line"])
def test_a_revealed_text_ends_as_the_plain_one(name, by, studio):
    text = {"string": TEXTS[name]}
    plain = studio.frame(titled(text))
    reveal = {"by": by, "stagger": 0, "duration": 1, "from": {"opacity": 0, "rotateX": -90}}
    start, almost, end = studio.frames(titled(text | {"reveal": reveal}), [0, 0.9999, 1])
    assert ink(start).max() == 0 and (end == plain).all()
    # Just before the end each part is still drawn alone, so this holds the parts to the whole text's shaping.
    assert psnr(almost, plain) > 36


@pytest.mark.parametrize("string,leads", [("one two six", 0), ("واحد اثنان ستة", 2)])
def test_words_come_in_reading_order(string, leads, studio):
    job = titled({"string": string, "reveal": {"stagger": 1, "duration": 0.5}})
    first, second, whole = map(extent, studio.frames(job, [0.7, 1.7, 2.7]))
    assert first[leads] == second[leads] == whole[leads]
    assert first[2] - first[0] < second[2] - second[0] - 40 < whole[2] - whole[0] - 80


def test_each_part_moves_about_its_own_middle(studio):
    job = titled({"string": "█    █", "reveal": {"start": 1, "from": {"scale": 0.5}}})
    small, whole = studio.frames(job, [0, 2])
    for half in (np.s_[:, :150], np.s_[:, 150:]):
        (near, far), (whole_near, whole_far) = (extent(frame[half]).reshape(2, 2) for frame in (small, whole))
        assert abs(near + far - whole_near - whole_far).max() <= 3
        assert abs(2 * (far - near) - (whole_far - whole_near)).max() <= 3


@pytest.mark.parametrize("by,parts", [("letter", 20), ("word", 4), ("line", 2)])
def test_the_job_lasts_until_the_last_part_has_arrived(by, parts, tmp_path):
    text = {"string": "seven seven seven seven", "reveal": {"by": by, "start": 1, "stagger": 1, "duration": 2}}
    job = titled(text) | {"fps": 1, "pixelRatio": 0.1, "output": "%d.png"}
    flipd("render", save(tmp_path / "job.json", job))
    assert len(list(tmp_path.glob("*.png"))) == parts + 3


def test_what_max_lines_cuts_takes_no_time(tmp_path):
    text = {"string": "seven " * 200, "maxLines": 1, "reveal": {"stagger": 1, "duration": 1}}
    forecast = flipd("check", save(tmp_path / "job.json", titled(text) | {"fps": 1}), "--json")
    assert 3 <= json.loads(forecast.stdout)["frameCount"] <= 4


def counting(to, **text):
    return titled(text, animations=[{"duration": 1, "easing": "linear", "to": {"text": {"number": to}}}])


def test_a_number_draws_what_its_digits_would(studio):
    job = counting(-2469.13, string="£{n} <{n}>", decimals=1, point=",", thousands=".", size=20)
    for time, digits in [(0, "0,0"), (0.5, "-1.234,6"), (1, "-2.469,1")]:
        assert (studio.frame(job, time) == studio.frame(titled({"string": f"£{digits} <{digits}>", "size": 20}))).all()


def test_a_count_neither_trembles_nor_changes_its_size(studio):
    # Its digits differ in width by default. Version 4 has the second name.
    font = "Inter, Inter Variable"
    frames = studio.frames(counting(8888, string="{n}█", number=1111, font=font, align="left"), [0, 0.3, 1])
    assert len({extent(frame)[2] for frame in frames}) == 1
    frames = studio.frames(counting(1e8, string="█{n}", size=150, shrink=True), [0, 0.001, 1])
    assert np.ptp([extent(frame)[[1, 3]] for frame in frames], axis=0).max() <= 1


def test_a_spring_does_not_count_past_its_number(studio):
    job = counting(99, string="{n}")
    job["layers"][0]["animations"][0]["easing"] = {"response": 0.6, "dampingFraction": 0.3}
    overshot, end = studio.frames(job, [0.3, 1])
    assert (overshot == end).all()
