"""Templates on the command line and in batches."""

import csv
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from support import FLIPD, ROOT, art, contents, flipd, pixels, save

SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/job.schema.json").read_text()))
MANUAL = (ROOT / "docs/templates.md").read_text()
CARD, ROW = (json.loads(block) for block in re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL))
COLOURS = ["red", "gold", "navy", "teal", "#a0a8"]


class Twins:
    """Makes a random template, and beside it the job that says the same with none of a template's keys.

    All lengths and times are sums of powers of two, so both come to the same numbers.
    """

    def __init__(self, rng):
        self.rng, self.parameters, self.values = rng, {}, {}

    def value(self, value):
        """A placeholder that comes to this value, by one of the ways that there are."""
        name = f"p{len(self.parameters)}"
        way = self.rng.choice(["given", "default", "empty", "map"])
        self.parameters[name] = {
            "given": {"default": "unused"},
            "map": {"from": f"{name} key", "map": {"A": value, "b": "unused"}},
        }.get(way, {"default": value})
        self.values |= {"given": {name: value}, "empty": {name: ""}, "map": {f"{name} key": " a "}}.get(way, {})
        return "{{" + name + "}}"

    def animations(self):
        """The list for the template, and a function that writes it out so many seconds later."""
        written, plain, end = [], [], 0
        for _ in range(self.rng.randint(0, 2)):
            start, delay, duration = self.rng.choice(["then", 0, 0.25]), self.rng.choice([0, 0.125]), 0.25
            count, stagger = self.rng.randint(1, 2), self.rng.choice([0, 0.125])
            key = self.rng.choice(["rotateY", "rotateZ", "cornerRadius"])
            angles = [self.rng.randint(5, 60) for _ in range(count)]
            timing = {"start": start, "delay": delay, "duration": self.value(duration), "stagger": stagger}
            written.append({"each": angles, **timing, "to": {key: "{{_item}}"}})
            for index, angle in enumerate(angles):
                begin = delay + (end + min(index, 1) * stagger if start == "then" else start + index * stagger)
                plain.append({"start": begin, "duration": duration, "to": {key: angle}})
                end = begin + duration
        return written, lambda later: [animation | {"start": animation["start"] + later} for animation in plain]

    def face(self, depth):
        """A grid of layers for the template, and a function that writes them out in a size, so many seconds later."""
        columns, gap, padding = self.rng.choice([1, 2, 4]), self.rng.choice([0, 2]), self.rng.choice([0, 4])
        written, copies = [], []
        for _ in range(self.rng.randint(1, 2)):
            items = [{"colour": self.rng.choice(COLOURS), "on": self.rng.choice(["yes", "No", 1])} for _ in range(2)]
            stagger, share = self.rng.choice([0, 0.125]), self.rng.choice([None, 25, 50])
            animations, timed = self.animations()
            inner, laid_out = self.face(depth + 1) if depth == 0 else ({}, lambda *_: [])
            each = self.rng.choice([items, self.value(json.dumps(items))]) if depth == 0 else items
            if isinstance(each, str) and "map" in self.parameters[each.strip("{}")]:
                each = items
            layer = {"each": each, "stagger": stagger, "if": "{{_item.on}}", "background": "{{_item.colour}}"}
            layer |= {"animations": animations, **inner} | ({"size": [f"{share}%", "25%"]} if share else {})
            written += [layer, {"unless": self.value(self.rng.choice(["x", 1])), "background": "white"}]
            kept = [(index, item) for index, item in enumerate(items) if item["on"] != "No"]
            copies += [(item["colour"], index * stagger, share, timed, laid_out) for index, item in kept]

        def plain(size, later):
            counts = np.array([columns, max(-(-len(copies) // columns), 1)])
            cell = np.maximum((size - 2 * padding - (counts - 1) * gap) / counts, 0)
            layers = []
            for place, (colour, delay, share, timed, laid_out) in enumerate(copies):
                centre = padding + np.array([place % columns, place // columns]) * (cell + gap) + cell / 2
                own = size * [share, 25] / 100 if share else cell
                keys = {"size": list(own), "position": list(centre), "background": colour}
                layers.append(keys | {"animations": timed(later + delay), "layers": laid_out(own, later + delay)})
            return layers

        return {"grid": {"columns": columns, "gap": gap, "padding": padding}, "layers": written}, plain


@pytest.mark.parametrize("seed", range(12))
def test_a_template_draws_what_its_written_out_job_draws(studio, tmp_path, seed):
    twins = Twins(random.Random(seed))
    keys, plain = twins.face(0)
    canvas = {"size": [256, 192], "fps": 8, "background": "white"}
    template = canvas | keys | {"parameters": twins.parameters}
    SCHEMA.validate(template)
    job = canvas | {"layers": plain(np.array(canvas["size"], float), 0)}
    flipd("render", save(tmp_path / "job.json", job), "-o", tmp_path / "job.rgba")
    expected = (tmp_path / "job.rgba").read_bytes()

    path = save(tmp_path / "template.json", template)
    flags = [word for name, value in twins.values.items() for word in ("--set", f"{name}={value}")]
    with (tmp_path / "row.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", *twins.values], [1, *twins.values.values()]])
    flipd("render", path, *flags, "-o", tmp_path / "render.rgba")
    flipd("submit", path, *flags, "-o", tmp_path / "submit.rgba", "--socket", studio.socket)
    flipd("batch", path, "--data", tmp_path / "row.csv", "-o", tmp_path / "batch.rgba")
    studio.run(template | {"values": twins.values, "output": str(tmp_path / "posted.rgba")})
    for way in ["render", "submit", "batch", "posted"]:
        assert (tmp_path / f"{way}.rgba").read_bytes() == expected, way


def test_tap_to_reveal_draws_what_the_written_out_reference_job_draws(studio):
    example = json.loads((ROOT / "examples/tap-to-reveal.json").read_text())
    cells = example["layers"][0]["layers"][0]

    def card(index, item):
        def is_kept(animation):
            return ("unless" if item.get("tapped") else "if") not in animation

        steps = [{k: v for k, v in a.items() if k not in ("if", "unless")} for a in cells["animations"] if is_kept(a)]
        steps[-1]["start"] = item["back"]
        frame = [32 + index % 4 * 148, 38 + index // 4 * 212, 132, 185]
        return {"frame": frame, "cornerRadius": 8, "image": "art/back.png", "animations": steps}

    written = example | {"layers": [card(index, item) for index, item in enumerate(cells["each"])]}
    times, base = [0, 0.3, 0.5, 1.3, 2.2, 2.5], ROOT / "examples"
    assert np.array_equal(studio.frames(example, times, base=base), studio.frames(written, times, base=base))


def test_the_manuals_first_commands_work(tmp_path):
    save(tmp_path / "card.json", CARD)
    commands = MANUAL.split("all come from it:\n\n")[1].split("\n\n")[0]
    path = {"PATH": f"{Path(FLIPD).parent}:/usr/bin:/bin"}
    subprocess.run(["bash", "-e", "-c", commands], cwd=tmp_path, env=path, check=True)
    assert sorted(path.name for path in tmp_path.glob("out/*.gif")) == ["Ace.gif", "King.gif", "Queen.gif"]
    flipd("render", save(tmp_path / "row.json", ROW))
    for job in (CARD, ROW, *(json.loads(p.read_text().split("\n", 1)[1]) for p in ROOT.glob("examples/batch/*.json"))):
        SCHEMA.validate(job)


def test_the_batch_example_gives_three_files_for_each_uneven_row(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("out"))
    folder = tmp_path / "examples/batch"
    assert flipd("batch", "cards.json", "--data", "cards.csv", cwd=folder).stderr == ""
    for row in csv.DictReader((folder / "cards.csv").open()):
        assert all((folder / f"out/cards/{row['name']}.{ending}").stat().st_size for ending in ("mp4", "gif"))
        poster = pixels(folder / f"out/cards/{row['name']}.jpg", "RGB")
        assert (np.abs(poster[104, 120] - [0xFD, 0xE0, 0x47]).max() < 40) == bool(row["badge"])
        colour = {"land": "166534", "water": "0e7490", "night": "312e81", "hero": "991b1b", "": "475569"}
        assert np.abs(poster[310, 160] - list(bytes.fromhex(colour[row["category"].lower()]))).max() < 12


def test_size_replaces_the_canvas(tmp_path):
    job = save(tmp_path / "t.json", {"size": [8, 8], "layers": [{"size": ["50%", "50%"], "background": "red"}]})
    flipd("render", job, "--size", "40x20", "-o", tmp_path / "a.png")
    alpha = pixels(tmp_path / "a.png")[..., 3]
    assert alpha.shape == (20, 40) and alpha[5:15, 10:30].all() and np.count_nonzero(alpha) == 200
    assert "flipd: --size 99999x1: " in flipd("check", job, "--size", "99999x1", status=2).stderr


@pytest.mark.parametrize("command", ["render", "check", "submit", "batch"])
def test_every_command_tells_a_mistake_in_the_templates_terms(tmp_path, studio, command):
    lines = ['{"size": [8, 8], "output": "a.png", "layers": [', '{"each": 3},', '{"image": "{{picture}}"}]}']
    (tmp_path / "t.json").write_text("\n".join(lines))

    def stderr(*flags):
        socket = ["--socket", studio.socket] if command == "submit" else []
        run = flipd(command, "t.json", *flags, *socket, cwd=tmp_path, status=None)
        assert run.returncode == (1 if command == "batch" else 2)
        return run.stderr

    assert 'line 3, /layers/1/image: the value "picture" is missing' in stderr()
    assert 'did you mean "picture"' in stderr("--set", "pitcure=a.png")
    lost = stderr("--set", "picture=lost.png")
    assert "line 3, /layers/1/image: " in lost and lost.endswith('(with picture="lost.png")\n')
    save(tmp_path / "t.json", {"size": [8, 8], "layers": [{"each": 1000, "layers": [{"each": 10**6}]}]})
    assert "layers=10000" in stderr("-o", "a.png")


def test_a_warning_names_the_place_in_the_template(tmp_path):
    label = {"each": ["Hi", "{{a}}"], "size": [40, 20], "text": {"string": "{{_item}}", "size": 12, "shrink": False}}
    job = save(tmp_path / "t.json", {"size": [80, 40], "values": {"idle": 1}, "layers": [{"each": 2}, label]})
    idle, cut = json.loads(flipd("check", job, "--set", "a=Far too many words", "--json").stdout)["warnings"]
    assert idle.startswith('/values: the value "idle" names no placeholder')
    assert cut.startswith("/layers/1/text: ") and cut.endswith('(with a="Far too many words", _index=1)')


def test_o_takes_placeholders_but_the_current_folder_has_none(tmp_path):
    folder = tmp_path / "{{a}}"
    outputs = [{"if": False, "path": "{{only here}}.gif"}, "{{missing}}.gif"]
    save(folder / "t.json", {"size": [8, 8], "outputs": outputs})
    flipd("render", "t.json", "--set", "a=x/y", "--set", "only here=1", "-o", "{{a}}.png", cwd=folder)
    assert "{{{{" in flipd("render", "t.json", "-o", "{{a}}.png", cwd=folder, status=2).stderr
    flipd("render", "t.json", "-o", "{{{{a}}.png", cwd=folder)
    assert set(contents(folder)) == {"t.json", "x_y.png", "{{a}}.png"}


def batch(folder, template, table, *flags, name="rows.csv", status=0):
    save(folder / "t.json", {"size": [8, 8], "output": "out/{{_row}}.png"} | template)
    (folder / name).write_text(table)
    return flipd("batch", "t.json", "--data", name, *flags, cwd=folder, status=status).stderr.splitlines()


def test_a_column_with_a_default_may_be_missing_and_set_fills_every_row(tmp_path):
    template = {"parameters": {"colour": {"default": "blue"}}, "background": "{{colour}}"}
    (warning,) = batch(tmp_path, template, "id,color\n1,red\n")
    assert 'no column "colour"' in warning and '"color"' in warning
    assert list(pixels(tmp_path / "out/1.png")[0, 0]) == [0, 0, 255, 255]
    assert batch(tmp_path, template, "id,colour\n1,red\n", "--set", "colour=lime") == []
    assert list(pixels(tmp_path / "out/1.png")[0, 0]) == [0, 255, 0, 255]


def test_json_rows_may_lack_optional_keys_and_hold_lists(tmp_path):
    template = {"parameters": {"tags": {"default": []}}, "grid": {"columns": 2}}
    template["layers"] = [{"each": "{{tags}}", "background": "{{_item.colour}}"}]
    rows = [{"id": 1}, {"tags": [{"colour": "red"}, {"colour": "blue"}]}]
    assert batch(tmp_path, template, json.dumps({"rows": rows}), name="rows.json") == []
    assert not pixels(tmp_path / "out/1.png").any()
    assert pixels(tmp_path / "out/2.png", "RGB")[0, [0, 7]].tolist() == [[255, 0, 0], [0, 0, 255]]


def test_rows_are_found_in_a_wrapper_that_has_one_of_their_keys(tmp_path):
    template = {"parameters": {"colour": {"default": "blue"}}, "background": "{{colour}}", "output": "out/{{name}}.png"}
    table = {"name": "Spring", "products": [{"name": "A", "colour": "red"}, {"name": "B"}]}
    batch(tmp_path, template, json.dumps(table), name="rows.json")
    assert sorted(path.stem for path in tmp_path.glob("out/*.png")) == ["A", "B"]


def test_a_batch_for_a_daemon_takes_limits_on_its_template(tmp_path, studio):
    flags = ["--socket", studio.socket, "--limit", "layers=2"]
    (message,) = batch(tmp_path, {"layers": [{"each": 3}]}, "id\n1\n", *flags, status=2)
    assert "layers=2" in message


def test_a_rows_mistakes_name_its_line_its_column_and_the_templates_line(tmp_path):
    template = {"parameters": {"rim": {"from": "rarity", "map": {"rare": "gold"}}}, "background": "{{rim}}"}
    template["layers"] = [{"each": "{{count}}", "image": art("back.png"), "opacity": "{{opacity}}"}]
    table = "rarity,count,opacity\nRare,2,1\nodd,3,2\nrare,1e9,1\n"
    entry, opacity, limit = batch(tmp_path, template, table, status=1)
    text = (tmp_path / "t.json").read_text()

    def place(word):
        return f"(t.json, line {text[: text.index(word)].count(chr(10)) + 1})"

    assert entry.startswith('flipd: rows.csv, line 3, column "rarity", /background: ') and 'one of "rare"' in entry
    assert entry.endswith(place("{{rim}}")) and opacity.endswith(place("{{opacity}}"))
    assert opacity.startswith('flipd: rows.csv, line 3, column "opacity", /layers/0/opacity: should be at most 1')
    assert limit.startswith('flipd: rows.csv, line 4, column "count", /layers/0/each: ') and "layers=10000" in limit
    assert [path.name for path in tmp_path.glob("out/*.png")] == ["1.png"]


def test_a_template_that_is_too_large_stops_a_batch_once(tmp_path):
    (message,) = batch(tmp_path, {"layers": [{"each": 10**9}]}, "id\n1\n2\n", status=2)
    assert message.startswith("flipd: t.json: line ") and "layers=10000" in message


def test_a_posted_template_outlasts_a_restart_as_the_job_that_it_came_to(daemon):
    template = {"size": [60, 20], "values": {"a": "{{b}}", "n": 2}, "layers": [{"each": "{{n}}", "text": "{{a}}"}]}
    job_id = daemon.run(template)["id"]
    daemon.stop()
    daemon.start()
    frame = pixels(daemon.request("GET", f"/v1/jobs/{job_id}/frame").body)
    assert np.array_equal(frame, daemon.frame({"size": [60, 20], "layers": [{"text": "{{{{b}}"}] * 2}))
