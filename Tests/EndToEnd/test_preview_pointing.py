"""Selecting and measuring in the page of flipd preview, and the previews of flip, pan and book."""

import json
import re

import numpy as np
import pytest
from PIL import Image
from previewing import Hand
from support import ROOT, art, save, until

pytest_plugins = ["previewing"]

HTML = '<img src=x onerror="errors.push(1)">'
SLIDE = {"duration": 2, "easing": "linear", "to": {"translate": [120, 0]}}
CARD = {"id": HTML, "frame": [40, 40, 100, 80], "background": "navy", "text": HTML, "animations": [SLIDE]}
TABLE = {"size": [400, 300], "fps": 10, "layers": [{"background": "white"}, CARD]}


@pytest.fixture
def chart(tmp_path):
    """A grey picture with a green part, which has the shape of the frame."""
    pixels = np.full((600, 1000, 3), 90, np.uint8)
    pixels[300:450, 600:800] = [0, 200, 0]
    Image.fromarray(pixels).save(tmp_path / "chart.png")
    return {"size": [400, 300], "layers": [{"size": ["100%", "100%"], "image": "chart.png"}]}


def values(page):
    return dict(page.each("#layer-values dt", "[e.textContent, e.nextSibling.textContent]"))


def outlined(page):
    return [float(number) for number in re.findall(r"[\d.]+", page.each("#selected", "e.getAttribute(`d`)")[0])]


def comes_to_select(page, name):
    until(lambda: page.text("#layer-name").startswith(name))


def test_a_click_selects_the_top_layer_and_another_the_one_beneath(page, preview, tmp_path):
    page.show(preview(save(tmp_path / "job.json", TABLE), "--pixel-ratio", 2))
    hand = Hand(page, 400)
    hand.click((60, 60))
    comes_to_select(page, f"{HTML}, line ")
    assert values(page)["position"] == "[90, 80]" and values(page)["perspective"] == "250"
    assert json.loads(values(page)["text"])["string"] == HTML and page.each("#panels img") == []
    assert outlined(page) == [80, 80, 280, 80, 280, 240, 80, 240]
    page.scrub(10)
    until(lambda: values(page).get("translate") == "[60, 0, 0]" and outlined(page)[0] == 200)
    hand.click((120, 60))
    comes_to_select(page, "#ffffff")


def test_the_keys_select_and_the_outline_moves_as_it_plays(page, preview, tmp_path):
    page.show(preview(save(tmp_path / "job.json", TABLE)))
    for key, name in [("]", "#ffffff"), ("]", HTML), ("[", "#ffffff"), ("Escape", "Click"), ("[", HTML)]:
        page.press(key)
        comes_to_select(page, name)
    page.press(" ")
    seen = set()
    until(lambda: seen.add(outlined(page)[0]) or len(seen) > 4)
    assert all(left % 6 == 4 for left in seen)


@pytest.mark.parametrize("which", [0, 1])
@pytest.mark.parametrize("keys", [{}, {"view": {"center": [0.7, 0.6], "zoom": 2}}, {"crop": [0.4, 0.2, 0.6, 0.8]}])
def test_a_dragged_box_pasted_into_the_job_fills_the_frame(which, keys, chart, page, preview, tmp_path):
    def saved(keys):
        return save(tmp_path / "job.json", chart | {"layers": [chart["layers"][0] | keys]})

    def green():
        return (page.seen() == [0, 200, 0]).all(axis=2)

    page.show(preview(saved(keys)))
    rows, columns = np.nonzero(green())
    Hand(page, 400).hold((columns.max() + 1, rows.min()), (columns.min(), rows.max() + 1)).lift()
    pasted = json.loads("{" + until(lambda: page.each("#measures pre"))[which] + "}")
    assert green().mean() < 0.4
    saved((keys if "view" in pasted else {}) | pasted)
    until(lambda: green()[8:-8, 8:-8].all())


def test_a_selection_stays_with_its_layer_through_an_edit(page, preview, tmp_path):
    page.show(preview(save(tmp_path / "job.json", TABLE)))
    page.press("[")
    comes_to_select(page, HTML)
    save(tmp_path / "job.json", TABLE | {"layers": [{}, {}, CARD | {"cornerRadius": 7}]})
    until(lambda: values(page).get("cornerRadius") == "7")


@pytest.mark.parametrize("tool", ["mouse", "touch"])
def test_a_box_is_for_the_face_that_shows_and_only_on_its_image(tool, chart, page, preview, tmp_path):
    change = {"transition": "pushFromLeft", "start": -1, "face": {"image": "chart.png", "fit": "contain"}}
    job = save(
        tmp_path / "job.json",
        chart | {"layers": [{"image": art("star.png"), "size": [400, 300], "animations": [change]}]},
    )
    line = next(number for number, text in enumerate(job.read_text().splitlines(), 1) if '"face"' in text)
    page.show(preview(job))
    Hand(page, 400, tool).hold((100, 100), (300, 140)).lift()
    until(lambda: page.text("#measure-hint").endswith(f"of chart.png. Paste one into its face, at line {line}."))
    Hand(page, 400, tool).hold((100, 10), (300, 20)).lift()
    until(lambda: "No image" in page.text("#measure-hint") and page.each("#measures pre") == [])


def test_the_pointers_place_shows_in_points_and_in_the_images_units(chart, page, preview, tmp_path):
    page.show(preview(save(tmp_path / "job.json", chart), "--pixel-ratio", 2))
    Hand(page, 400).act("Moved", (250, 150))
    until(lambda: page.text("#place") == "250, 150 pt · 0.6, 0.5 of chart.png")


def test_four_clicks_give_corners_in_the_selected_layers_parent(page, preview, tmp_path):
    group = {"frame": [100, 100, 100, 100], "scale": 2, "layers": [{"id": "screen", "size": [20, 20]}]}
    page.show(preview(save(tmp_path / "job.json", {"size": [400, 300], "layers": [group]})))
    hand = Hand(page, 400)
    clicks = [[60, 70], [200, 60], [210, 190], [70, 180]]
    for expected in [clicks, [[5, 10], [75, 5], [80, 70], [10, 65]]]:
        page.click("#pick-corners")
        for point, word in zip(clicks, ["top left", "top right", "bottom right", "bottom left"], strict=True):
            until(lambda word=word: word in page.text("#measure-hint"))
            hand.click(point)
        assert json.loads("{" + until(lambda: page.text("#measures pre")) + "}") == {"corners": expected}
        hand.click((150, 150))
        comes_to_select(page, "screen" if expected is clicks else "group")


def test_bars_are_named_and_folded_under_a_ruler(page, preview, tmp_path):
    layers = [{"each": 30, "stagger": 0.1, "image": art("star.png"), "animations": [SLIDE]}]
    (tmp_path / "job.json").write_text(json.dumps({"size": [80, 60], "layers": layers}))
    page.show(preview(tmp_path / "job.json"))
    assert page.each("#bars .label") == ["star.png ×30 line 1 · translate"] and page.text("#bars .span") == "0 – 4.9 s"
    assert page.each(".tick") == ["0 s", "1 s", "2 s", "3 s", "4 s"]
    start, _, width, _ = page.box(".bar")
    assert page.each(".tick", "e.getBoundingClientRect().x")[2] == pytest.approx(start + width * 2 / 4.9, abs=1)


def test_a_pans_preview_follows_its_table(chart, page, preview, tmp_path):
    table = tmp_path / "tour.csv"
    table.write_text("file,views\nchart.png,whole\n")
    page.show(preview("chart.png", "--captions", table, "--size", "400x300", "--preview", command="pan", cwd=tmp_path))
    rows, columns = np.nonzero((page.seen() == [0, 200, 0]).all(axis=2))
    Hand(page, 400).hold((columns.min(), rows.min()), (columns.max(), rows.max())).lift()
    cell = until(lambda: page.text("#measures pre"))
    table.write_text("file,views\nchart.png,nowhere\n")
    until(lambda: "tour.csv" in page.text("#mistakes"))
    table.write_text(f"file,views\nchart.png,{cell}\n")
    until(lambda: (page.seen()[8:-8, 8:-8] == [0, 200, 0]).all())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["chart.png", "tour.csv"]


@pytest.mark.parametrize("command", ["flip", "book"])
def test_a_presets_preview_follows_its_folder(command, preview, tmp_path):
    def add(*names):
        for name in names:
            (tmp_path / f"{name}.png").write_bytes((ROOT / "examples/art/front.png").read_bytes() + name.encode())

    add("a", "b")
    running = preview(tmp_path, "--preview", command=command)
    frames = running.state()["scene"]["frameCount"]
    add("c", "d")
    until(lambda: running.state()["scene"]["frameCount"] > frames)
