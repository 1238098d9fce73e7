"""The keys of docs/looks.md through `check`, `flip`, batches and the API."""

import json
import shutil

import pytest
from support import art, flipd, pixels, save

FLIP = ["flip", art("star.png"), art("back.png")]


def test_flip_takes_thickness_gloss_and_motion_blur():
    job = json.loads(flipd(*FLIP, "--thickness", 6, "--gloss", 0.5, "--motion-blur", 180, "--print-job").stdout)
    assert (job["layers"][0]["thickness"], job["layers"][0]["gloss"], job["motionBlur"]) == (6, 0.5, 180)
    plain = flipd(*FLIP, "--print-job").stdout
    assert not any(key in plain for key in ("thickness", "gloss", "motionBlur"))


@pytest.mark.parametrize(("flag", "most"), [("thickness", 1000), ("gloss", 1), ("motion-blur", 360)])
def test_the_flags_of_flip_are_bounded_and_listed(flag, most):
    refusal = flipd(*FLIP, f"--{flag}", most + 1, "--print-job", status=2).stderr
    assert f"--{flag} should be a number from 0 to {most}" in refusal
    assert f"--{flag}" in flipd("flip", "--help").stdout and f"--{flag}" not in flipd("pan", "--help").stdout
    assert all(flag in flipd("completions", shell).stdout for shell in ("bash", "zsh", "fish"))


def test_check_looks_into_a_mask(tmp_path):
    job = {"size": [40, 20], "layers": [{"mask": {"image": "lost.png"}}], "output": "a.png"}
    assert "/layers/0/mask/image" in flipd("check", save(tmp_path / "job.json", job), status=2).stderr
    job["layers"] = [{"edgeColor": "red", "mask": {"text": {"string": "Much too long", "size": 40, "shrink": False}}}]
    warnings = flipd("check", save(tmp_path / "job.json", job)).stderr
    assert "/layers/0/mask/text" in warnings and "/layers/0/edgeColor: the edge never shows" in warnings


def test_a_deep_nest_of_effects_is_refused_by_its_limit(serve):
    layer = {"background": "red"}
    for _ in range(7):
        layer = {"filter": {"blur": 1}, "layers": [layer]}
    job = {"size": [8, 8], "layers": [layer]}
    answer = serve("--workers", 1).request("POST", "/v1/jobs", job)
    assert answer.status == 422 and "effectDepth=6" in answer.json["detail"]
    serve("--workers", 1, "--limit", "effectDepth=7").run(job)


def test_a_table_fills_the_new_keys(tmp_path):
    def job(colour, blend, amount, shape, output):
        card = {"size": [30, 30], "rotateY": 40, "gradient": {"colors": [colour, "white"], "locations": [amount, 1]}}
        card |= {"blend": blend, "thickness": amount, "gloss": amount, "edgeColor": colour, "backdropBlur": amount}
        card |= {"filter": {"saturation": amount}, "mask": {"image": shape}}
        return {"size": [40, 40], "background": "gray", "motionBlur": amount, "layers": [card], "output": output}

    for name in ("sticker.png", "star.png"):
        shutil.copy(art(name), tmp_path)
    save(tmp_path / "t.json", job("{{colour}}", "{{blend}}", "{{amount}}", "{{shape}}", "{{_row}}.png"))
    rows = ['"rgb(255, 0, 0)",screen,50%,sticker.png', "hsl(240 100% 50%),normal,0.25,star.png"]
    (tmp_path / "t.csv").write_text("\n".join(["colour,blend,amount,shape", *rows]))
    flipd("batch", "t.json", "--data", "t.csv", cwd=tmp_path)
    for row, values in enumerate([("red", "screen", 0.5, "sticker.png"), ("blue", "normal", 0.25, "star.png")], 1):
        flipd("render", save(tmp_path / "job.json", job(*values, "alone.png")))
        assert (pixels(tmp_path / f"{row}.png") == pixels(tmp_path / "alone.png")).all()
    assert (pixels(tmp_path / "1.png") != pixels(tmp_path / "2.png")).any()

    (tmp_path / "t.csv").write_text("colour,blend,amount,shape\nred,scren,0,star.png\nred,screen,0,\n")
    faults = flipd("batch", "t.json", "--data", "t.csv", cwd=tmp_path, status=None).stderr
    assert 'column "blend", /layers/0/blend' in faults and 'column "shape", /layers/0/mask/image' in faults
