"""A table's values reach the picture as they were written, whatever their encoding or their characters."""

import base64
import csv
from xml.sax.saxutils import escape

import pytest
from support import flipd, pixels, save

BATCH = ["batch", "t.json", "--data", "t.csv"]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="30">{}</svg>'
VALUES = ["R&D 100%", '</text><rect width="99" height="99"/><text>', "x' y=\"9\" fill='red", "#1 %41 &amp;", "41 ]]> é"]


def draw(folder, layer, values, **keys):
    save(folder / "t.json", {"size": [300, 30], "layers": [layer], "output": "{{_row}}.png", **keys})
    with (folder / "t.csv").open("w") as file:
        csv.writer(file).writerows([["v"], *([value] for value in values)])
    flipd(*BATCH, cwd=folder)
    return [pixels(folder / f"{row + 1}.png").tobytes() for row in range(len(values))]


def uri(body):
    return "data:image/svg+xml;base64," + base64.b64encode(SVG.format(body).encode()).decode()


@pytest.mark.parametrize("inner", ["{{v}}", "<![CDATA[{{v}}]]>", "%{{v}}"])
def test_a_value_in_an_svg_stays_text(inner, tmp_path):
    start = inner[0] if inner[0] == "%" else ""
    whole = [uri(f'<text y="20">{start}{escape(value)}</text>') for value in VALUES]
    expected = draw(tmp_path, {"image": "{{v}}"}, whole)
    assert len(set(expected)) == len(VALUES)
    written = "data:image/svg+xml," + SVG.format(f'<text y="20">{inner}</text>')
    assert draw(tmp_path, {"image": written}, VALUES) == expected
    assert draw(tmp_path, {"image": "a"}, VALUES, files={"a": written}) == expected


def test_a_value_in_an_attribute_adds_no_other(tmp_path):
    written = "data:," + SVG.format("<rect width='300' height='30' fill='{{v}}'/>")
    draw(tmp_path, {"image": written}, ["#f00", "blue' opacity='0"])
    assert [pixels(tmp_path / f"{row}.png")[9, 9].tolist() for row in (1, 2)] == [[255, 0, 0, 255], [0, 0, 0, 255]]


def test_an_escaped_colour_is_a_colour_only_in_a_tag(tmp_path):
    written = "data:," + SVG.format("<rect width='300' height='30' fill='{{v}}'/>")
    cells = ["#f00", "%23f00", "%23F00F", "%23ff0000", "%23ff0000ff"]
    assert len(set(draw(tmp_path, {"image": written}, cells))) == 1
    written = "data:," + SVG.format("<text y='20'>{{v}}</text>")
    assert len(set(draw(tmp_path, {"image": written}, cells[:2]))) == 2


def test_a_cell_may_hold_all_of_the_data(tmp_path):
    body = '<circle r="20" fill="red"/>'
    expected = draw(tmp_path, {"image": "{{v}}"}, [uri(body)])
    assert any(expected[0])
    assert draw(tmp_path, {"image": "data:image/svg+xml,{{v}}"}, [SVG.format(body)]) == expected
    assert draw(tmp_path, {"image": "data:image/svg+xml;base64,{{v}}"}, [uri(body).partition(",")[2]]) == expected


def test_a_table_in_another_encoding_is_refused_until_that_is_named(tmp_path):
    save(tmp_path / "t.json", {"size": [9, 9], "output": "out/{{v}}.png"})
    (tmp_path / "t.csv").write_bytes("v\r\nМосква\r\n".encode("cp1251"))
    said = flipd(*BATCH, cwd=tmp_path, status=2).stderr
    assert said.startswith("flipd: t.csv: line 2: ") and "--encoding" in said and not (tmp_path / "out").exists()
    assert flipd(*BATCH, "--encoding", "windows-1251", cwd=tmp_path).stderr == ""
    assert [path.name for path in tmp_path.glob("out/*.png")] == ["Москва.png"]
    assert flipd(*BATCH, "--encoding", "runes", cwd=tmp_path, status=2).stderr.startswith("flipd: --encoding should")
    assert "--data" in flipd(*BATCH[:2], "--encoding", "cp1251", cwd=tmp_path, status=2).stderr


def test_a_colon_ends_the_place_whatever_word_follows(tmp_path):
    save(tmp_path / "t.json", {"size": [8, 8], "layers": [{"opacity": "{{a}}"}], "output": "{{_row}}.png"})
    (tmp_path / "rows.jsonl").write_text('{"a": 1}\n{"A": 1, "A ": 1}\n{"a": 2}\n')
    run = flipd("batch", "t.json", "--data", "rows.jsonl", cwd=tmp_path, status=1)
    assert run.stderr.splitlines() == [
        'flipd: rows.jsonl, line 2: columns 1 and 2 are both called "a"; rename one',
        'flipd: rows.jsonl, line 3, column "a", /layers/0/opacity: should be at most 1, not "2" (t.json, line 8)',
    ]


def test_an_error_cell_fails_its_row_or_its_caption(tmp_path):
    save(tmp_path / "t.json", {"size": [9, 9], "output": "out/{{v}}.png"})
    (tmp_path / "t.csv").write_text('v,unused\n="007",#REF!\n#N/A,\n')
    said = flipd(*BATCH, cwd=tmp_path, status=1).stderr
    assert said.startswith('flipd: t.csv, line 3, column "v"') and "#N/A" in said and said.count("\n") == 1
    assert [path.name for path in tmp_path.glob("out/*.png")] == ["007.png"]
    (tmp_path / "c.csv").write_text("file,caption\n007,#NV\n")
    said = flipd("pan", "out", "--captions", "c.csv", "--print-job", cwd=tmp_path, status=2).stderr
    assert "line 2" in said and "#NV" in said
