"""`each` over texts and folders, through each interface. The logic is in TemplateRepeatTests.swift."""

import json

import pytest
from PIL import Image
from support import flipd, pixels, processor_seconds, save

STRIP = {
    "size": [24, 8],
    "grid": {"columns": "all"},
    "layers": [{"each": {"files": "pages/{{sku}}"}, "image": "{{_item}}"}],
    "output": "out/{{sku}}.png",
}


def paint(path, colour):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (8, 8), colour).save(path)


def colours(picture):
    return "".join("rgb"[pixel.argmax()] for pixel in pixels(picture)[4, [2, 11, 21], :3])


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "templates"
    save(folder / "strip.json", STRIP)
    paint(folder / "pages/a/page 10.png", "blue")
    paint(folder / "pages/a/page 2 {{x}}.png", "red")
    paint(folder / "pages/a/.hidden.png", "lime")
    (folder / "pages/a/notes.txt").write_text("not a picture")
    paint(folder / "pages/b/1.png", "lime")
    paint(tmp_path / "private/secret.png", "blue")
    return folder


def test_a_template_draws_what_its_written_out_job_does(studio):
    def cell(number, letter, colour):
        flaps = [flap | {"face": {"text": each}} for each in "ABC"[: "ABC".index(letter) + 1]]
        return {"rotateZ": -20 + 20 * number, "background": colour, "text": f"{number}/3", "animations": flaps}

    flap = {"transition": "flap", "start": "then", "duration": 0.2}
    flaps = flap | {"each": {"letters": "ABC", "until": "{{_item}}"}, "face": {"text": "{{_item}}"}}
    copy = {"each": {"letters": "{{word}}"}, "text": "{{_index}}/{{_count}}", "animations": [flaps]}
    copy |= {"rotateZ": {"spread": [-20, 20]}, "background": {"spread": ["#ff0000", "#0100fe"]}}
    template = {"size": [150, 60], "values": {"word": "CAB"}, "grid": {"columns": "all"}, "layers": [copy]}
    cells = [cell(0, "C", "#ff0000"), cell(1, "A", "#80007f"), cell(2, "B", "#0100fe")]
    written = {"size": [150, 60], "grid": {"columns": 3}, "layers": cells}
    times = [0, 0.13, 0.3, 0.47, 1]
    assert (studio.frames(template, times) == studio.frames(written, times)).all()


def test_a_folders_pictures_come_in_the_order_of_their_names(folder):
    flipd("render", folder / "strip.json", "--set", "sku=a")
    assert colours(folder / "out/a.png") == "rrb"
    refusal = flipd("check", folder / "strip.json", "--set", "sku=c", status=None)
    assert refusal.returncode and "/layers/0/each/files" in refusal.stderr and "pages/c" in refusal.stderr


def test_a_resumed_batch_draws_the_row_whose_folder_has_changed(folder):
    (folder / "rows.csv").write_text("sku\na\nb\n")
    command = ["batch", folder / "strip.json", "--data", folder / "rows.csv", "--resume"]
    flipd(*command)
    untouched = (folder / "out/b.png").stat().st_mtime_ns
    paint(folder / "pages/a/page 3.png", "lime")
    flipd(*command)
    assert colours(folder / "out/a.png") == "rgb" and (folder / "out/b.png").stat().st_mtime_ns == untouched


def test_a_served_folder_counts_for_the_etag(serve, folder):
    shop = serve("--templates", folder)
    first = shop.request("GET", "/v1/templates/strip.png", sku="a")
    known = {"If-None-Match": first.headers["ETag"]}
    assert (
        colours(first.body) == "rrb"
        and shop.request("GET", "/v1/templates/strip.png", None, known, sku="a").status == 304
    )
    paint(folder / "pages/a/page 3.png", "lime")
    assert colours(shop.request("GET", "/v1/templates/strip.png", None, known, sku="a").body) == "rgb"


@pytest.mark.parametrize("sku", ["../../private", "../../missing", "link", "linked"])
def test_a_value_lists_and_reads_nothing_outside_the_templates(sku, serve, folder, tmp_path):
    (folder / "pages/link").symlink_to(tmp_path / "private")
    (folder / "pages/linked").mkdir()
    (folder / "pages/linked/1.png").symlink_to(tmp_path / "private/secret.png")
    answer = serve("--templates", folder).request("GET", "/v1/templates/strip.png", sku=sku)
    assert answer.status == 403 and b"secret" not in answer.body


def test_a_posted_job_lists_only_under_the_roots(serve, folder, tmp_path):
    daemon = serve("--root", folder)
    job = STRIP | {"output": {"format": "png"}}
    daemon.run(job | {"values": {"sku": "a"}}, base=folder)
    answer = daemon.request("POST", "/v1/jobs", job | {"values": {"sku": "../../private"}}, base=folder)
    assert answer.status == 403 and b"secret" not in answer.body


def test_each_pass_over_a_text_counts_toward_the_limit(daemon):
    copies = {"each": 40, "layers": [{"each": {"words": "{{a}}"}}]}
    answer = daemon.request("POST", "/v1/jobs", {"size": [8, 8], "values": {"a": " " * 100_000}, "layers": [copies]})
    assert answer.status >= 400 and "templateValues" in json.dumps(answer.json)


@pytest.mark.parametrize("each", [{"letters": "{{a}}"}, {"words": "{{a}}"}, {"letters": "a", "pad": 1e9}])
def test_a_million_items_are_refused_before_they_are_made(each, daemon):
    job = {"size": [8, 8], "values": {"a": "é " * 1_000_000}, "layers": [{"each": each, "text": "{{_item}}"}]}
    before = processor_seconds(daemon.process.pid)
    answer = daemon.request("POST", "/v1/jobs", job)
    assert answer.status >= 400 and "templateValues" in json.dumps(answer.json)
    assert processor_seconds(daemon.process.pid) - before < 1
