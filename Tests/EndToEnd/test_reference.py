"""Frames against a browser's, which drew them at four times the size. The bent ones have no score for a browser."""

import json

import numpy as np
import pytest
from support import ROOT, flipd, pixels, premultiplied, psnr

CASES = ROOT / "Tests/Reference/cases"
FLOORS = json.loads((CASES / "floors").read_text())


@pytest.mark.parametrize("name", FLOORS)
def test_case(name, tmp_path):
    job = CASES / f"{name}.json"
    flipd("render", job, "-o", tmp_path / "%d.rgba")
    strip = np.split(pixels(CASES / f"{name}.png"), len(json.loads(job.read_text())["output"]["times"]), axis=1)
    for index, expected in enumerate(strip):
        actual = premultiplied(np.fromfile(tmp_path / f"{index}.rgba", np.uint8).reshape(expected.shape))
        expected = premultiplied(expected)
        # No worse than the floor, nor than the browser itself at one sample a pixel. Past 60 dB, only rounding differs.
        assert psnr(expected, actual) >= max(FLOORS[name]["floor"], min(FLOORS[name].get("chromium", 0), 60))
        assert np.mean(np.abs(expected - actual).max(axis=2) > 96) <= 0.001


@pytest.mark.parametrize("job", sorted((ROOT / "examples").glob("*.json")), ids=lambda path: path.stem)
def test_example_runs_and_moves(job, tmp_path):
    flipd("render", job, "--count", 6, "-o", tmp_path / "%d.ppm")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) >= 3
