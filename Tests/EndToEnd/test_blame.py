"""A message names what the user has to change: the flag, the column or the job."""

import json
import shutil

import pytest
from support import art, flipd, save

JOB = {"size": [20, 20], "duration": 1, "output": {"path": "out/a.gif"}}


def batch(folder, template, rows, *flags, status=1):
    save(folder / "t.json", {"size": [20, 20], "output": "out/{{name}}.png", **template})
    (folder / "rows").write_text(rows)
    return flipd("batch", "t.json", "--data", "rows", *flags, cwd=folder, status=status).stderr.splitlines()


@pytest.mark.parametrize(
    ("output", "flags"),
    [
        ({}, "-o a.bmp"),
        ({}, "-o 100%.gif"),
        ({}, "-o a.jpg"),
        ({}, "-o %d.mp4"),
        ({}, "--format jpeg"),
        ({}, "--frames 0-99"),
        ({}, "--times 2000000000"),
        ({}, "--count 2000000"),
        ({}, "--pixel-ratio 9000"),
        ({}, "--pixel-ratio 0.001"),
        ({}, "--columns 2"),
        ({"frames": [20, 29]}, "--fps 5"),
        ({"format": "png"}, "--max-bytes 1kB"),
        ({"format": "png", "columns": 2}, "--format gif"),
        ({"matte": "none"}, "--format mp4"),
        ({"format": "jpeg", "count": 1}, "--count 2"),
    ],
)
def test_a_wrong_flag_is_named_in_place_of_the_job(output, flags, studio, tmp_path):
    save(tmp_path / "job.json", JOB | {"output": JOB["output"] | output})
    save(tmp_path / "list.json", JOB | {"output": None, "outputs": [JOB["output"] | output]})
    (tmp_path / "rows").write_text("name\na\n")
    words = [*flags.split(), "--quality", 50]
    for command in ["render job.json", "check list.json", f"submit job.json --socket {studio.socket}"]:
        assert flipd(*command.split(), *words, cwd=tmp_path, status=2).stderr.startswith(f"flipd: {flags}: ")
    for command in ["batch job.json", "batch job.json --data rows"]:
        run = flipd(*command.split(), *words, cwd=tmp_path, status=None)
        assert run.returncode and f": {flags}: " in run.stderr and "/output" not in run.stderr


def test_flags_are_named_in_later_failures_and_in_presets(tmp_path):
    job = save(tmp_path / "job.json", JOB)
    (tmp_path / "folder.gif").mkdir()
    assert flipd("render", job, "-o", "folder.gif", cwd=tmp_path, status=2).stderr.startswith("flipd: -o folder.gif: ")
    assert flipd("render", job, "--max-bytes", 1, status=1).stderr.startswith("flipd: --max-bytes 1: ")
    run = flipd("pan", art("ace.png"), "-o", tmp_path / "a.gif", "--frames", "0-9999", status=2)
    assert run.stderr.startswith("flipd: --frames 0-9999: ")


@pytest.mark.parametrize("flags", [[], ["--dry-run"], ["--workers", 4]])
def test_all_of_a_rows_mistakes_come_at_once_and_rows_in_order(flags, tmp_path):
    layer = {"size": ["{{width}}", 9], "image": "art/{{picture}}"}
    rows = "name,width,picture\n" + "a,9,gone\n,wide,gone\na,wide,\n" * 10
    said = batch(tmp_path, {"layers": [layer]}, rows, *flags)
    expected = [(2, "picture")] + [
        (line, column)
        for line in range(3, 32)
        for column in (["name", "picture"] if line % 3 == 2 else ["name", "width", "picture"])
    ]
    for message, (line, column) in zip(said, expected, strict=True):
        assert message.startswith(f'flipd: rows, line {line}, column "{column}"')


def test_each_missing_key_and_empty_part_of_a_path_is_told(tmp_path):
    rows = [{"a": "", "b": ""}, {"c": 1}]
    said = batch(tmp_path, {"output": "{{a}}/{{b}}.png"}, "\n".join(map(json.dumps, rows)))
    assert [message.split(": ")[1] for message in said] == [
        f'rows, line {line}, column "{column}"' for line in (1, 2) for column in "ab"
    ]


def transition(**shader):
    return {"animations": [{"transition": shader, "face": {}}]}


@pytest.mark.parametrize(
    ("layers", "kinds"),
    [
        ([{"image": "art/{{file}}"}], ["image"]),
        ([{"image": "art/{{file}}.png"}], ["image"]),
        ([{"image": "art/{{file}}"}, {"back": {"image": "art/{{file}}"}}], ["image", "image"]),
        ([{"text": {"string": "a", "font": "art/{{file}}"}}], ["font"]),
        ([transition(shader="art/{{file}}")], ["shader"]),
    ],
)
def test_an_empty_cell_in_a_path_is_named(layers, kinds, tmp_path):
    (tmp_path / "art").mkdir()
    for message, kind in zip(batch(tmp_path, {"layers": layers}, "name,file\na,\n"), kinds, strict=True):
        assert 'column "file"' in message and f"the cell is empty, but the {kind}'s path needs it" in message


def test_an_empty_cell_may_be_an_optional_part_of_a_name(tmp_path):
    shutil.copy(art("ace.png"), tmp_path)
    assert batch(tmp_path, {"layers": [{"image": "ace{{kind}}.png"}]}, "name,kind\na,\n", status=0) == []
