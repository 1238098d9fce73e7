"""Dragging a layer in the page of flipd preview."""

import json

import numpy as np
import pytest
from previewing import Hand, rendered
from support import ROOT, save, until

pytest_plugins = ["previewing"]

EXAMPLE = ROOT / "examples/drag-to-flip.json"
# The example's own drawn finger lies below this, and moves with the clock.
CARD = np.s_[:418]


def example_with(tmp_path, **keys):
    """The example's card alone, with other keys."""
    job = json.loads(EXAMPLE.read_text())
    art = {"image": str(EXAMPLE.parent / "art/back.png"), "back": {"image": str(EXAMPLE.parent / "art/front.png")}}
    return save(tmp_path / "job.json", job | {"layers": [job["layers"][0] | art | keys]})


def recorded(page):
    return json.loads(until(lambda: page.text("#gesture-text")))


@pytest.mark.parametrize("tool", ["mouse", "touch"])
def test_the_card_follows_and_snaps_to_the_nearer_side(page, preview, tmp_path, tool):
    page.show(preview(EXAMPLE))
    # It is taken hold of at any place, also once it has turned over, and goes on from where it is.
    for start, end, held, snapped in [(300, 440, 45, 0), (100, 520, 135, 180), (400, 260, 135, 180)]:
        hand = Hand(page, tool=tool).hold((start, 240), (end, 240))
        page.comes_to_show(rendered(example_with(tmp_path, rotateY=held, animations=[]), 0), CARD)
        hand.lift()
        page.comes_to_show(rendered(example_with(tmp_path, rotateY=snapped, animations=[]), 0), CARD)
    page.press("Home")
    page.comes_to_show(rendered(EXAMPLE, 0))


def test_the_copied_gesture_draws_what_the_page_has_shown(page, preview, tmp_path):
    turn = {"start": 0.5, "drag": [[0, 40], [1, 41]], "range": [40, 600], "duration": 1, "to": {"rotateY": 180}}
    running = preview(example_with(tmp_path, animations=[turn]))
    page.show(running)
    page.evaluate("""asked = []; send = fetch;
      fetch = (route, options) => (route == 'frames' && asked.push(JSON.parse(options.body)), send(route, options))""")
    Hand(page).hold((100, 240), (400, 240)).lift()
    recorded(page)
    page.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    page.click("#copy")
    until(lambda: "Copied" in page.text("#gesture-hint"))
    gesture = json.loads(page.evaluate("navigator.clipboard.readText()"))
    assert gesture | {"drag": turn["drag"]} == turn
    assert (gesture["drag"][0], gesture["drag"][-1][1]) == ([0, 40], 340)
    page.comes_to_show(rendered(example_with(tmp_path / "pasted", animations=[gesture]), 1000))
    last = page.evaluate("asked.at(-1)")
    assert last["gesture"]["samples"] == gesture["drag"]
    for time in (0.5 + gesture["drag"][-1][0] * 0.7, 0.8 + gesture["drag"][-1][0]):
        shown = np.frombuffer(running.request("POST", "frames", last | {"times": [time]}).body, np.uint8)
        assert np.array_equal(shown.reshape(480, 640, 4)[..., :3], rendered(tmp_path / "pasted/job.json", time))


def test_coordinates_are_the_canvass_points_at_any_zoom(page, preview):
    page.show(preview(EXAMPLE, "--pixel-ratio", 2), size=(500, 900))
    assert page.box("#frame")[2] <= 500
    Hand(page).hold((100, 240), (460, 240)).lift()
    samples = recorded(page)["drag"]
    assert [samples[0][1], samples[-1][1]] == pytest.approx([40, 400], abs=1.5)


def test_the_drag_at_the_playhead_is_the_one_that_is_performed(page, preview):
    page.show(preview(EXAMPLE))
    page.scrub(60)
    page.settle()
    Hand(page).hold((100, 240), (500, 240)).lift()
    Hand(page).hold((500, 240), (100, 240)).lift()
    gesture = recorded(page)
    assert gesture["start"] == 2.2 and len(gesture["drag"]) > 2, "the first press was beside the card"


def test_a_sublayer_with_a_range_of_shares_is_dragged_along_its_own_axis(page, preview, tmp_path):
    def card(x, colour):
        push = {"transition": "pushFromBottom", "drag": [[0, 0], [1, 0.1]], "face": {"background": colour}}
        return {"frame": [x, 0, 100, 100], "background": "black", "animations": [push]}

    group = {"frame": [100, 100, 200, 100], "layers": [card(0, "red"), card(100, "blue")]}
    page.show(preview(save(tmp_path / "job.json", {"size": [300, 200], "background": "white", "layers": [group]})))
    Hand(page, 300).hold((250, 190), (250, 120)).lift()
    assert recorded(page)["drag"][-1][1] == pytest.approx(0.7)
    until(lambda: page.seen()[[102, 198], 250].tolist() == [[0, 0, 255]] * 2)
    assert page.seen()[150, 150].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "keys,change,way",
    [
        ({}, {"transition": "flipFromRight"}, (-30, 0)),
        ({}, {"transition": "flipFromLeft"}, (30, 0)),
        ({"thickness": 8}, {"to": {"rotateY": 180}}, (30, 0)),
        ({"anchor": [0, 0.5], "position": [100, 100]}, {"to": {"rotateY": 180}}, (-30, 0)),
        ({}, {"to": {"position": ["50%", 20], "opacity": 0}}, (0, -30)),
        ({"position": [150, 100]}, {"to": {"position": ["90%", "50%"]}}, (30, 0)),
    ],
)
def test_with_the_default_range_a_card_goes_the_way_of_the_finger(keys, change, way, page, preview, tmp_path):
    card = {"size": [100, 100], "animations": [change | {"drag": [[0, 0], [1, 0.1]]}], **keys}
    page.show(preview(save(tmp_path / "job.json", {"size": [300, 200], "layers": [card]})))
    Hand(page, 300).hold((150, 100), np.subtract((150, 100), way)).lift()
    assert recorded(page)["drag"][-1][1] == pytest.approx(-0.3)


def test_the_keys_can_drag(page, preview, tmp_path):
    page.show(preview(EXAMPLE))
    page.each("#key-drag", "e.focus()")
    for key in ["Enter", *["ArrowRight"] * 12, "Enter"]:
        page.press(key)
    assert recorded(page)["drag"][-1][1] == 40 + 0.6 * 560
    page.comes_to_show(rendered(example_with(tmp_path, rotateY=180, animations=[]), 0), CARD)


def test_the_gesture_to_copy_follows_an_edit(page, preview, tmp_path):
    turn = {"drag": [[0, 40], [1, 41]], "range": [40, 600], "duration": 9, "to": {"rotateY": 180}}
    page.show(preview(example_with(tmp_path, animations=[turn])))
    Hand(page).hold((100, 240), (400, 240)).lift()
    samples = recorded(page)["drag"]
    assert 'longer "duration"' in page.text("#gesture-hint")
    edited = turn | {"to": {"rotateY": 90}}
    example_with(tmp_path, animations=[edited])
    until(lambda: recorded(page) == edited | {"drag": samples})


def test_an_edit_ends_a_drag_that_is_held(page, preview, tmp_path):
    page.show(preview(example_with(tmp_path)))
    page.click("#key-drag")
    page.wait("document.getElementById('key-drag').ariaPressed == 'true'")
    example_with(tmp_path, cornerRadius=3)
    page.wait("document.getElementById('key-drag').ariaPressed == 'false'")
    assert page.text("#gesture-text") == ""
