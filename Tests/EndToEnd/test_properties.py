"""Seeded scenes never pop, and look the same through any window and at any size. SCENES=3000 tries more."""

import json
import os
import random

import pytest
from properties import change_under_a_crop, change_under_a_scale, largest_pop, pop_at, without
from scenes import LOOKS, TRANSITIONS, bent_scene, book_scene, card_scene, styled_scene, viewed_scene
from support import art

# So many seeds of each kind give every look and every transition a turn.
COUNTS = {styled_scene: 36, bent_scene: 15, book_scene: 15, viewed_scene: 15, card_scene: 24}
SEEDS = [
    pytest.param(kind, seed, id=f"{kind.__name__}-{seed}")
    for kind, count in COUNTS.items()
    for seed in range(int(os.environ.get("SCENES", count)))
]
TIMES = [0.2, 0.37]
# Levels of 255. Two ways of painting one picture differ by less, and a part that is lost or misplaced by more.
NOTICEABLE = 30


def seeded(kind, seed):
    # The looks and the transitions come round together after 60 seeds. With this shift, 180 have every pair.
    shift = 0 if kind is styled_scene else seed // 60
    look, transition = list(LOOKS)[seed % len(LOOKS)], TRANSITIONS[(seed + shift) % len(TRANSITIONS)]
    return kind(random.Random(seed), look, transition)


def starts_and_ends(job):
    """Of the animations on the job's own clock."""
    moments = set()

    def note(keys):
        if "start" in keys and "duration" in keys:
            moments.update([keys["start"], keys["start"] + keys["duration"]])
        return keys

    json.loads(json.dumps(job), object_hook=note)
    return sorted(moments)


def without_jumps(job):
    """A push and a curl cut sublayers off at once, and layers that leave one plane change their order."""

    def clipped(keys):
        cuts = any(change.get("transition", "").startswith(("push", "curl")) for change in keys.get("animations", []))
        return keys | {"clip": True} if cuts else keys

    return json.loads(json.dumps(without(job, "motionBlur", "preserve3D")), object_hook=clipped)


@pytest.mark.parametrize("kind,seed", SEEDS)
def test_nothing_pops_as_an_animation_starts_or_ends(kind, seed, studio):
    job = without_jumps(seeded(kind, seed))
    assert pop_at(studio, job, starts_and_ends(job)) < NOTICEABLE


@pytest.mark.parametrize("kind,seed", SEEDS)
def test_a_crop_changes_nothing(kind, seed, studio):
    assert change_under_a_crop(studio, seeded(kind, seed), TIMES) < NOTICEABLE


@pytest.mark.parametrize("kind,seed", SEEDS)
def test_a_scale_changes_nothing(kind, seed, studio):
    assert change_under_a_scale(studio, seeded(kind, seed), TIMES) < NOTICEABLE


CARDS = {
    "plain": {},
    "with a back": {"back": {"image": art("tree.png")}, "shadow": {"offset": [6, 3]}},
    "one-sided": {"doubleSided": False},
    "thick": {"thickness": 9, "cornerRadius": 8, "back": {"background": "gold", "axis": "x"}},
}
TURNS = [{"rotateY": 180}, {"rotateY": -180}, {"rotateX": 180}, {"rotateY": 360}, {"rotateY": 130, "rotateX": 20}]
KINDS = [
    "flipFromRight",
    "flipFromTop",
    "cubeFromLeft",
    "cubeFromTop",
    "pushFromLeft",
    "crossDissolve",
    "curlUp",
    "flap",
]


@pytest.mark.parametrize("transition", KINDS)
@pytest.mark.parametrize("kind", CARDS)
@pytest.mark.parametrize("turns", ["itself", "with its space"])
def test_a_transition_is_continuous_while_its_layer_turns_over(transition, kind, turns, studio):
    rng = random.Random(transition + kind + turns)
    for to in [TURNS[0], rng.choice(TURNS[1:])]:
        change = {"transition": transition, "duration": 1, "easing": "linear"}
        if "back" not in CARDS[kind] or rng.random() < 0.6:
            change["face"] = {"background": "blue"}
        turn = {"duration": 1, "easing": "linear", "to": to}
        card = {"size": [44, 56], "image": art("ace.png"), "animations": [change], **CARDS[kind]}
        if turns == "itself":
            card["animations"].append(turn)
        else:
            card = {"preserve3D": True, "animations": [turn], "layers": [card]}
        job = {"size": [80, 80], "background": "#264", "layers": [card]}
        assert largest_pop(studio, job) < NOTICEABLE, to
        assert pop_at(studio, job, [1e-6, 1]) < NOTICEABLE, to


@pytest.mark.parametrize("transition", ["cubeFromLeft", "cubeFromRight", "cubeFromTop"])
@pytest.mark.parametrize("degrees", [84, 90, 93])
def test_a_thick_card_stays_in_view_through_a_cube_that_starts_edge_on(transition, degrees, studio):
    change = {"transition": transition, "start": 0.1, "duration": 0.8, "face": {"background": "blue"}}
    card = {"size": [44, 56], "background": "red", "thickness": 9, "rotateY": degrees, "animations": [change]}
    job = {"size": [80, 80], "layers": [{"preserve3D": True, "layers": [card]}]}
    assert largest_pop(studio, job) < NOTICEABLE and pop_at(studio, job, [0.1, 0.9]) < NOTICEABLE
    ink = studio.frames(job, [0, 0.15, 0.3, 0.5, 0.85])[..., 3].sum((1, 2))
    assert ink.min() > 0.6 * ink[0]
