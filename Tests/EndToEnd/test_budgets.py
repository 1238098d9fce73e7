"""`maxBytes`."""

import json
import re

import numpy as np
import pytest
from PIL import Image, ImageFilter
from players import by_pillow, probe
from support import art, contents, flip_job, flipd, psnr


def pan(**keys):
    move = {"duration": 2, "easing": "linear", "to": {"crop": [0.2, 0.2, 0.6, 0.6]}}
    return {"size": [320, 180], "duration": 2, "layers": [{"image": art("hills.jpg"), "animations": [move]}], **keys}


@pytest.mark.parametrize("ending", ["gif", "webp", "jpg", "mp4", "webm"])
@pytest.mark.parametrize("share", [0.75, 0.35, 0.1])
def test_a_file_shrinks_to_most_of_its_budget(ending, share, render, tmp_path):
    job, path = pan(duration=0) if ending == "jpg" else pan(), tmp_path / f"a.{ending}"
    render(job, path.name)
    budget = int(path.stat().st_size * share)
    status = json.loads(render(job, {"path": path.name, "maxBytes": budget}, "--json").stdout)
    (output,), (warning,) = status["outputs"], status["warnings"]
    assert 0.7 * budget <= path.stat().st_size == output["bytes"] <= budget
    assert f"to fit {budget} bytes" in warning and ("pixels" in warning) == (output["width"] < 320)
    if ending in ("mp4", "webm"):
        assert len(probe(path, "packets")) == output["frameCount"] == status["framesDone"]
        assert float(probe(path, "format")["duration"]) == pytest.approx(2, abs=0.01)
    else:
        assert Image.open(path).size == (output["width"], output["height"])
        assert ending == "jpg" or sum(by_pillow(path)[1]) == 2000
    assert sorted(contents(tmp_path)) == [path.name, "job.json"]


def test_a_file_that_fits_is_left_as_it_is(render, tmp_path):
    run = render(pan(), ["a.gif", {"path": "b.gif", "maxBytes": 100_000_000}])
    assert run.stderr == "" and (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


def test_when_nothing_fits_the_job_says_what_would_and_keeps_the_older_file(render, tmp_path):
    (tmp_path / "a.gif").write_text("older")
    stderr = render(pan(), {"path": "a.gif", "maxBytes": 100}, status=1).stderr
    assert "/output/maxBytes" in stderr and (tmp_path / "a.gif").read_text() == "older"
    render(pan(), {"path": "a.gif", "maxBytes": int(re.search(r"has (\d+) bytes", stderr)[1])})


def test_the_flag_counts_as_upload_limits_do(render):
    piped = render(pan(), "a.gif", "--max-bytes", "50kB", "-o", "-", text=False)
    assert b"to fit 50000 bytes" in piped.stderr and 35_000 <= len(piped.stdout) <= 50_000
    assert "to fit 51200 bytes" in render(pan(), "a.gif", "--max-bytes", "50KiB").stderr
    assert "500kB" in render(pan(), "a.gif", "--max-bytes", "big", status=2).stderr


def test_the_presets_take_the_flags(tmp_path):
    flags = ["--quality", 50, "--effort", "fast", "--max-bytes", "8MB", "--fps", 12, "--print-job", "-o", "a.webp"]
    job = json.loads(flipd("pan", art("hills.jpg"), *flags).stdout)
    assert (job["fps"], job["output"]) == (
        12,
        {"path": "a.webp", "quality": 50, "effort": "fast", "maxBytes": 8_000_000},
    )
    flipd(
        "flip",
        art("star.png"),
        art("back.png"),
        "--size",
        "40x50",
        "--count",
        4,
        "--columns",
        2,
        "-o",
        tmp_path / "a.png",
    )
    assert Image.open(tmp_path / "a.png").size == (80, 100)


@pytest.mark.parametrize("path", ["a.png", "%d.jpg", "a.ppm"])
def test_a_budget_that_cannot_be_kept_is_refused(path, render):
    assert "is for one jpeg, gif" in render(flip_job(), {"path": path, "maxBytes": 1000}, status=2).stderr


def test_a_spooled_jpeg_has_a_budget_and_o_can_drop_it(daemon, render, tmp_path):
    output = {"times": [0], "maxBytes": 1500}
    assert 1050 <= daemon.run(flip_job(output={"format": "jpeg", **output}))["outputs"][0]["bytes"] <= 1500
    render(flip_job(), {"path": "a.jpg", **output}, "-o", tmp_path / "look.png")
    assert Image.open(tmp_path / "look.png").size == (96, 72)


def test_attempts_that_are_thrown_away_do_not_count_against_the_spool(serve):
    daemon = serve("--shared")
    status = daemon.run(
        {
            "size": [64, 64],
            "layers": [{"text": "flipd", "animations": [{"duration": 2, "to": {"rotateZ": 360}}]}],
            "output": {"format": "gif", "maxBytes": 20_000},
        }
    )
    stored = int(daemon.request("GET", "/metrics").body.split()[-1])
    assert status["warnings"] and 0 < stored - status["outputs"][0]["bytes"] < 1000


def test_a_gif_in_a_budget_is_as_good_as_a_smaller_one_that_is_chosen_by_hand(render, tmp_path):
    job = pan(fps=20)
    job["layers"][0]["animations"][0]["start"] = 0.5
    render(job, [{"path": "truth.png", "times": [0]}, {"path": "by-hand.gif", "pixelRatio": 0.7, "fps": 12.5}])
    render(job, {"path": "budget.gif", "maxBytes": int((tmp_path / "by-hand.gif").stat().st_size * 1.15)})

    def from_afar(name):
        picture = Image.open(tmp_path / name).convert("RGB").resize(job["size"], Image.BICUBIC)
        return np.asarray(picture.filter(ImageFilter.GaussianBlur(2)))

    truth = from_afar("truth.png")
    assert psnr(from_afar("budget.gif"), truth) > psnr(from_afar("by-hand.gif"), truth) - 0.5


@pytest.mark.parametrize("share", [0.9, 0.6])
def test_a_gif_of_a_card_with_text_stays_sharp(render, tmp_path, share):
    flip = {
        "transition": "flipFromRight",
        "start": 0.5,
        "duration": 1,
        "face": {"background": "gold", "text": "Thanks"},
    }
    card = {"size": [260, 170], "background": "white", "text": "Ada Lovelace", "animations": [flip]}
    job = {"size": [360, 240], "fps": 20, "background": "#14532d", "layers": [card]}
    render(job, [{"path": "truth.png", "times": [0]}, {"path": "whole.gif"}])
    render(job, {"path": "budget.gif", "maxBytes": int((tmp_path / "whole.gif").stat().st_size * share)})
    chosen, truth = (np.asarray(Image.open(tmp_path / name).convert("RGB")) for name in ("budget.gif", "truth.png"))
    assert chosen.shape == truth.shape and psnr(chosen, truth) > 45
