"""Text that would be cut shrinks. Text that is cut all the same, or has a word broken, is warned of."""

import json

import numpy as np
import pytest
from support import ROOT, art, data_uri, flipd, save

MONO = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"
CUT, BROKEN = "is cut", "word broken"


def text(string="$12.99", **keys):
    return {"text": {"string": string, "font": "DejaVu Sans", "size": 32, "shrink": False, **keys}}


PRICE = text()
WIDE, NARROW = [200, 100], [80, 100]


def warnings(studio, *layers, **keys):
    job = {"size": [300, 300], "layers": list(layers), "output": {"format": "rgba", "count": 2}, **keys}
    return studio.run(job)["warnings"]


def change(**keys):
    return {"animations": [{"transition": "flipFromLeft", **keys}]}


@pytest.mark.parametrize(
    ("size", "face", "harms"),
    [
        ([200, 12], PRICE, [CUT]),
        (NARROW, PRICE, [BROKEN]),
        ([80, 40], PRICE, [CUT, BROKEN]),
        ([100, 60], text("one two three"), [CUT]),
        ([15, 100], text("W"), [CUT]),
        ([60, 200], text("שלוםשלום"), [BROKEN]),
        ([200, 200], text("a\n" * 3000), [CUT]),
        ([200, 1e5], text("word " * 1000 + "m" * 20 + " word" * 500), [BROKEN]),
        ([70, 100], text("iiiii", font=MONO), [BROKEN]),
        ([70, 100], text("iiiii", font=data_uri(MONO)), [BROKEN]),
        ([200, 10], text("a\n" * 5000, shrink=True), [CUT]),
        ([80, 200], text("ＨＥＬＬＯ"), [BROKEN]),
    ],
    ids=range(12),
)
def test_a_misfit_is_named(size, face, harms, studio):
    (warning,) = warnings(studio, {}, {"id": "price", "size": size, **face})
    assert warning.startswith("/layers/1/text: ") and 'the layer "price"' in warning and '"shrink"' in warning
    assert [harm for harm in (CUT, BROKEN) if harm in warning] == harms


@pytest.mark.parametrize(
    "layer",
    [
        {"size": WIDE, **PRICE},
        {"size": [200, 32], **PRICE},
        {"size": [70, 100], **text("iiiii")},
        {"size": [80, 40], **text(shrink=True)},
        {"size": [100, 200], **text("one two well-made")},
        {"size": [114, 100], **text("$12.99      ")},
        {"size": [200, 100], **text("jf", align="left")},
        {"size": [40, 300], **text("你好。世界")},
        {"size": [80, 200], **text("ＨＥＬＬＯ", shrink=True)},
        {"size": [200, 1e5], **text("some words " * 1000)},
        {"size": [10, 10], **text("  \n\n ")},
        {"size": WIDE, "scale": 0.1, **PRICE},
        {**PRICE, "animations": [{"from": {"size": [0, 0]}, "to": {"size": WIDE}}]},
        {**PRICE, "animations": [{"from": {"size": NARROW, "opacity": 0}, "to": {"size": WIDE}}]},
        {"size": NARROW, **text("1"), **change(face=PRICE, to={"size": WIDE})},
        {"size": WIDE, **PRICE, **change(face=text("1"), to={"size": NARROW})},
        {"size": NARROW, "back": PRICE, **change(to={"size": WIDE})},
        {"size": NARROW, "back": PRICE, "animations": [{"to": {"size": WIDE, "rotateY": 180}}]},
    ],
)
def test_text_that_fits_gets_no_warning(layer, studio):
    assert warnings(studio, layer) == []


SQUEEZE = [{"at": 0, "size": WIDE}, {"at": 0.4, "size": NARROW}, {"at": 1, "size": WIDE}]


@pytest.mark.parametrize(
    ("layer", "face"),
    [
        ({"size": NARROW, "back": PRICE}, "/back"),
        ({"size": NARROW, **change(face=PRICE)}, "/animations/0/face"),
        ({"size": WIDE, **change(face={"layers": [PRICE]}, to={"size": NARROW})}, "/animations/0/face/layers/0"),
        ({"size": NARROW, "layers": [{"layers": [PRICE]}]}, "/layers/0/layers/0"),
        ({"image": art("back.png"), "size": [None, 100], **PRICE}, ""),
        ({"image": art("back.png"), "crop": [0, 0, 0.1, 1], **PRICE}, ""),
        ({"size": WIDE, "animations": [{"to": {"size": NARROW}}], **PRICE}, ""),
        ({"animations": [{"keyframes": SQUEEZE}], "layers": [PRICE]}, "/layers/0"),
    ],
)
def test_every_face_is_held_to_the_size_that_it_has(layer, face, studio):
    assert [warning.partition(":")[0] for warning in warnings(studio, layer)] == [f"/layers/0{face}/text"]


LOW, TALL = [200, 12], [200, 100]
GROWING = {"size": LOW, "animations": [{"start": 1, "to": {"size": TALL}}]}
LET_GO = {"drag": [[0, 0], [1, 30], [2, 0]], "range": [0, 100], "to": {"size": TALL}}


@pytest.mark.parametrize(
    ("layer", "keys", "shrinks"),
    [
        (lambda face: {"size": LOW, **face}, {}, True),
        (lambda face: {"size": [80, 40], **face}, {"outline": {}, "box": {}}, True),
        (lambda face: {"size": LOW, "animations": [{"to": {"scale": 2, "size": LOW}}], **face}, {}, True),
        (lambda face: {**GROWING, "layers": [{"size": LOW, **face}]}, {}, True),
        (lambda face: {"size": NARROW, **face}, {}, False),
        (lambda face: {"size": LOW, **face}, {"maxLines": 1}, False),
        (lambda face: {**GROWING, **face}, {}, False),
        (lambda face: {**GROWING, "layers": [{"layers": [face]}]}, {}, False),
        (lambda face: {**GROWING, "background": "red", "mask": face}, {}, False),
        (lambda face: {"size": LOW, "animations": [LET_GO], **face}, {}, False),
    ],
    ids=range(10),
)
def test_text_that_would_be_cut_shrinks_by_default(layer, keys, shrinks, studio):
    default, on, off = (layer(text(shrink=shrink, **keys)) for shrink in (None, True, False))
    frames = [studio.frame({"size": [300, 300], "layers": [each]}) for each in (default, on, off)]
    assert [np.array_equal(frames[0], frame) for frame in frames[1:]] == [shrinks, not shrinks]
    assert warnings(studio, default) == ([] if shrinks else warnings(studio, off))


def test_a_size_that_no_output_shows_does_not_count(studio):
    layer = {"size": NARROW, "animations": [{"to": {"size": WIDE}}], **PRICE}
    assert [len(warnings(studio, layer, output={"times": [time]})) for time in (0, 1)] == [1, 0]


def test_thousands_of_cut_labels_give_a_short_list(tmp_path):
    layers = [{"size": [9, 9], **text(str(number))} for number in range(2000)]
    run = flipd("check", "--json", save(tmp_path / "job.json", {"size": [9, 9], "layers": layers}))
    found = json.loads(run.stdout)["warnings"]
    assert len(found) == 21 and found[-1].startswith("2000 texts do not fit")


def test_render_says_it_and_a_batch_says_it_for_each_row(tmp_path):
    job = {"size": NARROW, "layers": [PRICE], "output": "a.png"}
    assert 'warning: /layers/0/text: "$12.99"' in flipd("render", save(tmp_path / "job.json", job)).stderr
    save(tmp_path / "t.json", job | {"layers": [text("{{price}}")], "output": "{{_row}}.png"})
    (tmp_path / "t.csv").write_text("price\n$12.99\n$1\n$12.99\n")
    for _ in ("rendered", "up to date"):
        said = flipd("batch", "t.json", "--data", "t.csv", "--resume", cwd=tmp_path).stderr.splitlines()
        places = [f'flipd: warning: t.csv, line {line}, column "price", /layers/0/text' for line in (2, 4)]
        assert [line.partition(': "$')[0] for line in said] == places


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/**/*.json")), ids=lambda path: path.name)
def test_the_examples_fit(path):
    table = path.with_suffix(".csv")
    command = ["batch", path, "--data", table, "--dry-run"] if table.exists() else ["check", path]
    assert "shrink" not in flipd(*command).stderr
