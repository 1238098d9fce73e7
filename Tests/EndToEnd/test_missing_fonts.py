"""A family or a character that no font has is an error, unless something right can stand in."""

import pytest
from PIL import Image
from support import flipd, journal, save
from test_rich_text import label, same, span

HIEROGLYPH = "\U00013000"


@pytest.mark.parametrize(
    ("job", "pointer", "said"),
    [
        (label("a", font="No Such Brand"), "/font", '"No Such Brand" is not installed'),
        (label("a", font="Brand, 'Other Brand'"), "/font", "none of the font families"),
        (label("a", font="Verdana"), "/font", "add a fallback"),
        (label("a", font="Calibri"), "/font", "install fonts-crosextra-carlito"),
        (label("a", font="noto sans cjk jp"), "/font", "install fonts-noto-cjk"),
        (label("a", font="DejaVu Sans Bold Italic"), "/font", 'write "DejaVu Sans", with a "weight"'),
        (label("a", font="Helvetica-Bold"), "/font", 'write "Helvetica"'),
        (label("a", font="brand.ttf, serif"), "/font", '"brand.ttf" alone'),
        (label([span("a"), span("b", font="Brand")]), "/spans/1/font", '"Brand"'),
        (label([span("a"), span(HIEROGLYPH, weight=700)]), "", "(U+13000), which no font has"),
        (label("word " * 3000 + "கி"), "", "fonts-noto-core"),
        (label("\U00020bb7"), "", "install fonts-noto-cjk"),
        (label("\U000f1234"), "", "private-use"),
    ],
    ids=range(13),
)
def test_what_is_missing_is_placed_and_has_a_remedy(job, pointer, said, studio):
    problem = studio.request("POST", "/v1/jobs", job).json
    assert (problem["code"], problem["pointer"]) == ("bad-input", "/layers/0/text" + pointer)
    assert said in problem["detail"]


@pytest.mark.parametrize(
    ("font", "drawn"),
    [
        ("Brand, serif", "DejaVu Serif"),
        ("\"Brand One\" , 'dejavu sans mono', serif", "DejaVu Sans Mono"),
        ("monospace, DejaVu Serif", "DejaVu Sans Mono"),
        ("Verdana, ui-serif", "DejaVu Serif"),
        ("Arial", "Liberation Sans"),
        ("Helvetica, DejaVu Serif", "Liberation Sans"),
        ("Times New Roman", "Liberation Serif"),
    ],
)
def test_the_first_family_that_can_be_had_is_used(font, drawn, studio):
    assert same(studio, label("Rag", font=font), label("Rag", font=drawn))


@pytest.mark.parametrize(
    "font", ["sans-serif, 'Apple Color Emoji', 'Noto Color Emoji'", "Noto Color Emoji, sans", "DejaVu Sans, emoji"]
)
def test_an_emoji_font_in_a_list_gets_no_digits_or_spaces(font, studio):
    assert same(studio, label("No 1 #🎉", font=font), label("No 1 #🎉", font="DejaVu Sans"))


def test_invisible_characters_need_no_font_and_leave_no_ink(studio):
    for hidden in "\x01\x1b\x7f\x9d\xad\u200d\u2066\ufe0f\ufeff\ufffc\U000e0041\U000e0100":
        assert same(studio, label(f"H{hidden}H"), label("HH")), ascii(hidden)
    assert not studio.frame(label("\u3000\u3164\uffa0\U0001bca0")).any()
    assert same(studio, label("H\vH"), label("H\nH"))


def test_a_batch_fails_only_the_row_with_the_character(tmp_path):
    save(tmp_path / "t.json", label("{{name}}") | {"output": "{{_row}}.png"})
    (tmp_path / "t.csv").write_text(f"name\nAnn\n{HIEROGLYPH}\n")
    said = flipd("batch", "t.json", "--data", "t.csv", cwd=tmp_path, status=1).stderr
    assert 'line 3, column "name"' in said and "U+13000" in said
    assert [path.name for path in tmp_path.glob("*.png")] == ["1.png"]


def test_a_batch_names_the_templates_missing_family_once(tmp_path):
    save(tmp_path / "t.json", label("{{name}}", font="Brand") | {"output": "{{_row}}.png"})
    (tmp_path / "t.csv").write_text("name\nAnn\nBo\nCy\n")
    first, rest = flipd("batch", "t.json", "--data", "t.csv", cwd=tmp_path, status=1).stderr.splitlines()
    assert '"Brand" is not installed' in first and "2 more rows failed" in rest


def test_a_slideshow_quotes_the_caption_once(tmp_path):
    for name in "ab":
        Image.new("RGB", (64, 48)).save(tmp_path / f"{name}.png")
    (tmp_path / "c.csv").write_text(f"file,caption\na,At Giza {HIEROGLYPH}\n")
    said = flipd("pan", "a.png", "b.png", "--captions", "c.csv", "-o", "a.gif", cwd=tmp_path, status=2).stderr
    assert said.count("At Giza") == 1 and "fonts-noto-core" in said and "/layers" not in said


@pytest.mark.parametrize(
    ("warnings", "state"), [('["the font family \\"Gone\\" is not installed"]', "done"), ("[]", "failed")]
)
def test_an_old_journals_job_may_lack_a_font_only_if_it_was_accepted_so(warnings, state, daemon):
    job = daemon.run(label("a", font="mono") | {"output": {"format": "rgba"}})["id"]
    daemon.stop()
    journal(daemon, "UPDATE texts SET text = CAST(replace(CAST(text AS TEXT), 'mono', 'Gone') AS BLOB)")
    status = "json_set(status, '$.state', 'queued', '$.warnings', json(?))"
    journal(daemon, f"UPDATE jobs SET state = 'queued', ended_at = NULL, status = {status}", warnings)
    journal(
        daemon, "UPDATE jobs SET terms = json_object('base', '/', 'firstNumber', 0, 'hasSeparateFiles', json('false'))"
    )
    journal(daemon, "PRAGMA user_version = 1")
    daemon.start()
    assert daemon.wait(job)["state"] == state
