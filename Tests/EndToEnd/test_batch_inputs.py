"""No job of a batch replaces a file that another one reads."""

import json
import shutil

import pytest
from support import ROOT, art, contents, flipd, save

TEMPLATE = {"size": [8, 8], "layers": [{"image": "{{image}}", "opacity": "{{opacity}}"}], "output": "art/{{name}}.png"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "art").mkdir()
    for name in ["plain", "kept", "f002"]:
        shutil.copy(art("star.png"), tmp_path / f"art/{name}.png")
    return tmp_path


def job(output, layer=None):
    return {"size": [8, 8], "duration": 0.1, "layers": [layer or {}], "output": output}


def still(path):
    return {"path": path, "format": "png", "count": 1}


def states(folder, *arguments, status=1):
    run = flipd("batch", *arguments, "--report", "-", status=status, cwd=folder)
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    return [line["error"]["detail"] if "error" in line else line["state"] for line in lines]


def run_table(folder, rows, *flags):
    (folder / "rows.csv").write_text("\n".join(["name,image,opacity", *rows]))
    return states(folder, save(folder / "template.json", TEMPLATE).name, "--data", "rows.csv", *flags)


def run_jobs(folder, jobs, *flags, status=1):
    (folder / "jobs.jsonl").write_text("\n".join(map(json.dumps, jobs)))
    return states(folder, "jobs.jsonl", *flags, status=status)


@pytest.mark.parametrize("writer", [0, 1])
@pytest.mark.parametrize("reader", ["new,art/kept.png,1", "new,art/kept.png,wrong", ",art/kept.png,1"])
def test_a_row_cannot_replace_the_image_of_another_even_a_bad_one(folder, writer, reader):
    rows = [reader]
    rows.insert(writer, "kept,art/plain.png,1")
    before = (folder / "art/kept.png").read_bytes()
    for flags in ([], ["--dry-run"], ["--resume"]):
        results = run_table(folder, rows, *flags)
        assert f'art/kept.png", an input of rows.csv, line {3 - writer}' in results[writer]
        assert (results[1 - writer] in ("done", "valid")) == (reader == "new,art/kept.png,1")
    assert "an input of" in run_table(folder, rows, "--shard", f"{writer}/2")[0]
    assert (folder / "art/kept.png").read_bytes() == before


def test_fonts_shaders_and_job_files_are_inputs_too(folder, daemon):
    shutil.copy("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", folder / "own.ttf")
    shutil.copy(ROOT / "docs/pictures/iris.glsl", folder)
    layer = {"text": {"string": "A", "font": "own.ttf"}, "animations": [{"transition": {"shader": "iris.glsl"}}]}
    save(folder / "reader.json", job("reader.gif", layer))
    names = ["own.ttf", "iris.glsl", "reader.json"]
    before = [(folder / name).read_bytes() for name in names]
    for flags in ([], ["--socket", daemon.socket]):
        *refused, own, last = run_jobs(
            folder, [job(still(name)) for name in [*names, "jobs.jsonl"]], "reader.json", *flags
        )
        assert all("an input of reader.json" in detail for detail in refused) and len(refused) == 3
        assert "own input" in own and last == "done"
    assert [(folder / name).read_bytes() for name in names] == before


@pytest.mark.parametrize("flag", ["--report", "--gallery"])
@pytest.mark.parametrize("path", ["art/kept.png", "jobs/a.json"])
def test_a_report_or_a_gallery_cannot_replace_an_input(folder, flag, path):
    save(folder / "jobs/a.json", job("a.gif", {"image": "../art/kept.png"}))
    before = contents(folder)
    assert "would replace" in flipd("batch", "jobs", flag, path, status=2, cwd=folder).stderr
    assert contents(folder) == before
