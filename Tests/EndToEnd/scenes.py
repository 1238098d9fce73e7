"""Seeded random jobs that use most of the format."""

from support import art

TRANSITIONS = [f"{kind}From{side}" for kind in ("flip", "push", "cube") for side in ("Left", "Right", "Top", "Bottom")]
TRANSITIONS += ["crossDissolve", "curlUp", "curlDown"]


def color(rng):
    return f"#{rng.randrange(1 << 24):06x}" + rng.choice(["", "", "80"])


def face(rng):
    keys = {"background": color(rng)} if rng.random() < 0.6 else {}
    if rng.random() < 0.7:
        keys |= {"image": art(rng.choice(["star.png", "sticker.png", "back.png"]))}
        keys |= {"fit": rng.choice(["cover", "contain", "fill"])}
    if rng.random() < 0.15:
        keys["text"] = "Flip it"
    return keys


def layer(rng, depth=0, moving=True):
    options = {
        "rotateX": rng.uniform(-80, 80),
        "rotateY": rng.uniform(-180, 180),
        "rotateZ": rng.uniform(-180, 180),
        "opacity": rng.uniform(0.2, 1),
        "scale": [rng.uniform(0.4, 1.5), rng.uniform(0.4, 1.5)],
        "anchor": [rng.random(), rng.random()],
        "cornerRadius": rng.uniform(0, 30),
        "border": {"width": rng.uniform(0.5, 6), "color": color(rng)},
        "shadow": {"radius": rng.uniform(0, 8)},
        "clip": True,
        "back": face(rng),
    }
    keys = {key: value for key, value in options.items() if rng.random() < 0.3} | face(rng)
    keys["size"] = [rng.uniform(30, 150), rng.uniform(30, 150)]
    keys["position"] = [rng.uniform(0, 200 >> depth), rng.uniform(0, 150 >> depth)]
    if depth < 2 and rng.random() < 0.4:
        keys["layers"] = [layer(rng, depth + 1, moving) for _ in range(rng.randint(1, 2))]
    if moving and rng.random() < 0.6:
        change = rng.choice(
            [
                {"to": {"translate": [rng.uniform(-60, 60), rng.uniform(-60, 60)]}},
                {"to": {"opacity": 0, "rotateY": 200}},
                {"transition": rng.choice(TRANSITIONS), "face": face(rng)},
            ]
        )
        keys["animations"] = [{"start": rng.uniform(0, 0.3), "duration": rng.uniform(0.1, 0.4), **change}]
    return keys


def scene(rng):
    layers = [layer(rng) for _ in range(4)]
    space = {"preserve3D": True, "layers": [layer(rng, 1) for _ in range(3)]}
    space["animations"] = [{"duration": 0.3, "to": {"rotateY": 70}}]
    return {"size": [260, 200], "duration": 0.7, "background": color(rng), "layers": [*layers, space]}


def gradient(rng):
    count = rng.randint(2, 4)
    keys = {"type": rng.choice(["linear", "radial", "conic"]), "colors": [color(rng) for _ in range(count)]}
    if rng.random() < 0.5:
        keys["locations"] = sorted(rng.random() for _ in range(count))
    return keys | {"start": [rng.random(), rng.random()], "end": [rng.random(), rng.random()]}


def radius(rng):
    """Of a blur. Small and large ones are drawn in different ways."""
    return rng.choice([rng.uniform(0.2, 3), rng.uniform(3, 20)])


def timed(rng, **change):
    return {"start": rng.uniform(0, 0.3), "duration": rng.uniform(0.1, 0.4), **change}


def mask(rng):
    shape = rng.choice([{"gradient": gradient(rng)}, {"image": art("sticker.png")}, {"background": "black"}])
    keys = shape | {"scale": rng.uniform(0.7, 1.3), "cornerRadius": rng.uniform(0, 40)}
    if rng.random() < 0.5:
        keys["animations"] = [timed(rng, to={"translate": [rng.uniform(-30, 30), 9], "rotateY": 40})]
    return keys


def shadow(rng, **keys):
    return {"radius": radius(rng), "offset": [rng.uniform(-9, 9), rng.uniform(-9, 9)], **keys}


# For each look, the keys that give it to a layer, and values to animate it to.
LOOKS = {
    "gradient": lambda rng: ({"gradient": gradient(rng)}, {"gradient": {"end": [rng.random(), rng.random()]}}),
    "blur": lambda rng: ({"filter": {"blur": radius(rng)}}, {"filter": {"blur": radius(rng)}}),
    "opaque blur": lambda rng: ({"filter": {"blur": radius(rng), "opaque": True}}, {"filter": {"blur": 0}}),
    "colour filter": lambda rng: (
        {"filter": {"brightness": rng.uniform(0.5, 1.5), "saturation": rng.uniform(0, 2)}},
        {"filter": {"contrast": rng.uniform(0.5, 2)}},
    ),
    "mask": lambda rng: ({"mask": mask(rng)}, {"scale": 1.2}),
    "blend": lambda rng: ({"blend": rng.choice(["multiply", "screen", "overlay", "plusLighter"])}, {"opacity": 0.5}),
    "backdrop blur": lambda rng: (
        {"backdropBlur": radius(rng), "background": "#ffffff30", "image": art("sticker.png")},
        {"backdropBlur": radius(rng)},
    ),
    "content shadow": lambda rng: ({"shadow": shadow(rng, shape="content")}, {"shadow": shadow(rng)}),
    "parent shadow": lambda rng: ({"shadow": shadow(rng, plane="parent")}, {"shadow": shadow(rng, color=color(rng))}),
    "thickness": lambda rng: (
        {"thickness": rng.uniform(1, 14), "edgeColor": color(rng), "rotateX": rng.uniform(-60, 60)},
        {"thickness": rng.uniform(0, 14), "rotateY": rng.choice([90, 180])},
    ),
    "gloss": lambda rng: ({"gloss": rng.uniform(0.3, 1), "rotateY": rng.uniform(-50, 50)}, {"gloss": rng.random()}),
    "border": lambda rng: ({}, {"border": {"width": rng.uniform(1, 9), "color": color(rng)}}),
}


def with_looks(rng, keys, names):
    """Gives a layer these looks, and animates some of them."""
    for name in names:
        own, animated = LOOKS[name](rng)
        keys = keys | own
        if not own or rng.random() < 0.35:
            keys["animations"] = [*keys.get("animations", []), timed(rng, to=animated)]
    return keys


def styled_layer(rng, depth=0):
    """A layer with a few looks, perhaps around others like it. Many stand still, so that they can be kept."""
    keys = layer(rng, 2, moving=rng.random() < 0.6)
    keys["position"] = [rng.uniform(20, 200 >> depth), rng.uniform(20, 150 >> depth)]
    if depth < 2 and rng.random() < 0.5:
        keys["layers"] = [styled_layer(rng, depth + 1) for _ in range(rng.randint(1, 2))]
    return with_looks(rng, keys, rng.sample(list(LOOKS), rng.randint(0, 2)))


def styled_scene(rng, look, transition):
    """Nested looks, flat and in a shared space, around a card that has this look and makes this transition."""
    incoming = face(rng) | {"gradient": gradient(rng), "layers": [styled_layer(rng, 2)]}
    card = face(rng) | {"size": [90, 110], "cornerRadius": 9, "layers": [styled_layer(rng, 2)]}
    card["animations"] = [{"start": 0.1, "duration": 0.4, "transition": transition, "face": incoming}]
    space = {"preserve3D": True, "layers": [styled_layer(rng, 1) for _ in range(2)]}
    space["animations"] = [timed(rng, to={"rotateY": 70})]
    layers = [styled_layer(rng), space, styled_layer(rng)]
    rng.choice([layers, space["layers"]]).insert(2, with_looks(rng, card, [look]))
    job = {"size": [260, 200], "duration": 0.7, "background": color(rng), "layers": layers}
    return job | ({"motionBlur": rng.choice([90, 360])} if rng.random() < 0.15 else {})


def bend(rng):
    keys = {"bend": rng.choice([0, rng.uniform(-90, 90), rng.uniform(-360, 360)]), "shade": rng.random()}
    return keys | {"bendAxis": rng.choice([0, 90, rng.uniform(-180, 180)])}


def among_others(rng, keys):
    """A scene with this layer between two that have looks, and a shared space whose layers have `shade`."""
    space = {"preserve3D": True, "layers": [layer(rng, 2) | {"shade": rng.random()} for _ in range(2)]}
    space["animations"] = [timed(rng, to={"rotateY": 70})]
    layers = [styled_layer(rng, 1), space, keys, styled_layer(rng, 2)]
    job = {"size": [260, 200], "duration": 0.7, "background": color(rng), "layers": layers}
    return job | ({"motionBlur": 180} if rng.random() < 0.1 else {})


def changing(rng, transition):
    incoming = face(rng) | {"layers": [styled_layer(rng, 2)]}
    return [{"start": 0.1, "duration": 0.4, "transition": transition, "face": incoming}]


def bent_scene(rng, look, transition):
    """A bent card with this look and this transition. What cannot bend goes to a sublayer of the card."""
    card = layer(rng, 2, moving=False) | bend(rng) | {"size": [90, 110], "position": [130, 100]}
    card["animations"] = [timed(rng, to=bend(rng))] if rng.random() < 0.6 or not card["bend"] else []
    inner = face(rng) | {"size": [50, 60], "shade": rng.random(), "animations": []}
    (inner if transition.startswith("cube") else card)["animations"] += changing(rng, transition)
    if look in ("thickness", "backdrop blur"):
        return among_others(rng, card | {"layers": [with_looks(rng, inner, [look])]})
    return among_others(rng, with_looks(rng, card | {"layers": [inner]}, [look]))


def book_scene(rng, look, transition):
    """A book with this look, or on a card that has it. The card or one of the pages makes the transition."""
    pages = [face(rng) | {"layers": [styled_layer(rng, 2)] * (rng.random() < 0.3)} for _ in range(rng.randint(3, 7))]
    book = {"pages": pages, "binding": rng.choice(["left", "right", "top"])}
    book["cover"] = rng.choice(["hard", "soft", "none"])
    turns = {"rotateX": rng.uniform(-50, 50), "rotateY": rng.uniform(-180, 180), "rotateZ": rng.uniform(-180, 180)}
    keys = {key: value for key, value in turns.items() if rng.random() < 0.4} | {"size": [120, 90], "book": book}
    if rng.random() < 0.5:
        book |= {"hold": 0.03, "duration": rng.uniform(0.1, 0.3)}
    else:
        book["turned"] = rng.choice([0, 1, rng.uniform(0, 2)])
        keys["animations"] = [timed(rng, to={"book": {"turned": rng.choice([2, rng.uniform(0, 4)])}})]
    card = {"size": [150, 130], "shade": rng.random()}
    if rng.random() < 0.5:
        card["animations"] = changing(rng, transition)
    else:
        pages[rng.randint(0, 2)]["layers"] = [face(rng) | {"size": [40, 40], "animations": changing(rng, transition)}]
    if look in ("gradient", "backdrop blur", "thickness", "gloss", "border"):
        return among_others(rng, with_looks(rng, card | {"layers": [keys]}, [look]))
    return among_others(rng, card | {"layers": [with_looks(rng, keys, [look])]})


def view(rng):
    return {"view": {"center": [rng.random(), rng.random()], "zoom": rng.choice([1, rng.uniform(1, 3)])}}


def viewed_scene(rng, look, transition):
    """A card with this look whose view moves, with a sublayer that has the look too, and a transition to another."""

    def looking(keys):
        pin = with_looks(rng, face(rng) | {"size": ["30%", 30], "position": ["40%", "60%"]}, [look])
        keys = {key: value for key, value in keys.items() if key != "focus"} | view(rng)
        return keys | {"layers": [pin], "animations": [timed(rng, to=view(rng))] * (rng.random() < 0.7)}

    card = looking(layer(rng, 2, moving=False) | {"size": [110, 90], "position": [130, 100]})
    card["animations"].append({"start": 0.1, "duration": 0.4, "transition": transition, "face": looking(face(rng))})
    return among_others(rng, with_looks(rng, card, [look]))


def moving_text(rng):
    start = rng.choice(
        [{"opacity": 0}, {"rotateX": -90}, {"translate": [0, "80%"], "scale": 0.3, "filter": {"blur": 3}}]
    )
    reveal = {"by": rng.choice(["letter", "word", "line"]), "stagger": 0.04, "from": start, **timed(rng)}
    return {"string": "Flip it over", "size": 22, "color": color(rng), "reveal": reveal}


def corners(rng):
    square = [(80, 30), (180, 30), (180, 140), (80, 140)]
    return [[x + rng.uniform(-20, 20), y + rng.uniform(-20, 20)] for x, y in square]


def card_scene(rng, look, transition):
    """A card with this look and some of foil, a reflection, corners, a bend and a reveal. A part of it has a flap."""
    reflection = {"opacity": rng.uniform(0.3, 1), "length": rng.uniform(0.2, 1), "gap": rng.uniform(0, 6)}
    foil = {"amount": rng.uniform(0.4, 1)} | ({"mask": art("sticker.png")} if rng.random() < 0.3 else {})
    options = {"foil": foil, "reflection": reflection, "text": moving_text(rng)}

    def dressed(keys):
        return keys | {key: value for key, value in options.items() if rng.random() < 0.6}

    inner = dressed(face(rng) | {"size": [50, 40], "animations": changing(rng, rng.choice(["flap", transition]))})
    card = dressed(layer(rng, 2, moving=False) | {"size": [90, 110], "position": [130, 80], "layers": [inner]})
    card["animations"] = changing(rng, rng.choice(["flap", transition]))
    card["animations"] += [timed(rng, to={"foil": rng.random(), "reflection": rng.random()})] * (rng.random() < 0.3)
    neighbour = face(rng) | {"size": [60, 70], "position": [100, 100], "reflection": reflection}
    can_bend = look not in ("thickness", "backdrop blur") and not transition.startswith("cube")
    card = with_looks(rng, card | (bend(rng) if can_bend and rng.random() < 0.25 else {}), [look])
    if rng.random() < 0.35:
        card = pinned(card) | {"corners": corners(rng)}
        card["animations"].append(timed(rng, to={"corners": corners(rng)}))
    job = among_others(rng, card)
    job["layers"].insert(rng.choice([2, 3]), neighbour)
    return job


def pinned(keys):
    """The layer without what cannot stand beside `corners`."""

    def unturned(values):
        return {key: value for key, value in values.items() if key != "position" and not key.startswith("rotate")}

    changes = [change | {"to": unturned(change["to"])} if "to" in change else change for change in keys["animations"]]
    return unturned(keys) | {"animations": changes}
