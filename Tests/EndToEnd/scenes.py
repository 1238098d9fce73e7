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
