"""Fonts that are installed, replaced or removed while flipd runs, or between two runs."""

import base64
import json
import os
import shutil
import signal
import subprocess

import numpy as np
import pytest
from previewing import Preview
from support import FLIPD, children, contents, flipd, pixels, save, until
from test_text import FONTS

SERIF = "DejaVu Serif"
LATER = f"{SERIF}, DejaVu Sans"
TEXT = f'<text y="30" font-size="24" font-family="{SERIF}">Rag</text>'


class Machine:
    """A folder of fonts with only DejaVu Sans in it, and an environment in which it is all that is installed."""

    def __init__(self, folder):
        self.fonts, self.config = folder / "fonts", folder / "fonts.conf"
        self.cache = folder / "cache"
        self.env = os.environ | {"FONTCONFIG_FILE": str(self.config)}
        self.install("DejaVuSans")
        self.configure("")

    def install(self, name, into="."):
        (self.fonts / into).mkdir(parents=True, exist_ok=True)
        # As a package does it, so that no worker can find half a file.
        shutil.copy(f"{FONTS}{name}.ttf", self.fonts.parent / "new")
        (self.fonts.parent / "new").rename(self.fonts / into / f"{name}.ttf")

    def configure(self, rules):
        self.config.write_text(
            f"<fontconfig><dir>{self.fonts}</dir><cachedir>{self.cache}</cachedir>{rules}</fontconfig>"
        )


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "machine")


def label(font, **keys):
    return {"size": [120, 40], "layers": [{"text": {"string": "Rag", "font": font, "size": 24}}], **keys}


def test_every_worker_follows_the_installed_fonts(machine, serve, studio):
    daemon = serve("--workers", 2, env=machine.env)

    def draws(font, family):
        return (daemon.frames(label(font), range(200)) == studio.frame(label(family))).all()

    assert daemon.request("POST", "/v1/jobs", label(SERIF)).status == 422
    assert draws(LATER, "DejaVu Sans")
    machine.install("DejaVuSerif", into="new/folder")
    assert draws(LATER, SERIF) and draws(SERIF, SERIF)
    machine.configure(f"<alias><family>Brand</family><prefer><family>{SERIF}</family></prefer></alias>")
    assert draws("Brand", SERIF)
    shutil.rmtree(machine.fonts / "new")
    assert draws(LATER, "DejaVu Sans")
    workers = daemon.workers
    assert draws(LATER, "DejaVu Sans") and daemon.workers == workers


def embedded(content):
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40">{content}</svg>'
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.encode()).decode()


@pytest.mark.parametrize(
    ("content", "follows"),
    [(TEXT, True), (f'<image width="120" height="40" href="{embedded(TEXT)}"/>', True), ('<circle r="9"/>', False)],
    ids=["text", "embedded", "no text"],
)
def test_an_svg_follows_them_if_it_has_text(content, follows, machine, serve):
    job = {"size": [120, 40], "layers": [{"image": embedded(content)}]}
    daemon = serve("--workers", 1, env=machine.env)
    before, workers = daemon.frame(job), daemon.workers
    machine.install("DejaVuSerif")
    assert np.array_equal(daemon.frame(job), before) != follows
    assert (daemon.workers != workers) == follows


def test_a_job_starts_over_rather_than_have_two_fonts(machine, studio, tmp_path):
    job = save(tmp_path / "job.json", label(LATER, duration=100, output="out/%d.png"))
    with subprocess.Popen([FLIPD, "render", job, "--workers", "1"], env=machine.env) as render:
        until((tmp_path / "out/0.png").exists)
        (worker,) = children(render.pid)
        os.kill(worker, signal.SIGSTOP)
        machine.install("DejaVuSerif")
        os.kill(worker, signal.SIGKILL)
    assert render.returncode == 0
    files = contents(tmp_path / "out")
    assert len(files) == 3000 and len(set(files.values())) == 1
    assert np.array_equal(pixels(files["0.png"]), studio.frame(label(SERIF)))


def test_a_pipe_fails_rather_than_have_two_fonts(machine, tmp_path):
    job = save(tmp_path / "job.json", label(LATER, duration=1000))
    command = [FLIPD, "render", job, "--workers", "1", "-o", "-", "--format", "rgba"]
    with subprocess.Popen(command, env=machine.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as render:
        render.stdout.peek(1)
        machine.install("DejaVuSerif")
        os.kill(children(render.pid)[0], signal.SIGKILL)
        _, said = render.communicate()
    assert render.returncode == 1 and b"the installed fonts have changed" in said


def test_the_tag_of_a_template_with_text_follows_them(machine, serve, tmp_path):
    save(tmp_path / "templates/text.json", label(LATER))
    save(tmp_path / "templates/plain.json", {"size": [8, 8]})
    daemon = serve("--workers", 2, "--templates", tmp_path / "templates", env=machine.env)
    paths = [f"/v1/templates/{name}.png" for name in ("text", "plain")]
    first = [daemon.request("GET", path) for path in paths]

    def again():
        return [
            daemon.request("GET", path, None, {"If-None-Match": old.headers["ETag"]})
            for path, old in zip(paths, first, strict=True)
        ]

    assert [answer.status for answer in again()] == [304, 304]
    machine.install("DejaVuSerif")
    text, plain = again()
    assert (text.status, plain.status) == (200, 304) and text.body != first[0].body


@pytest.mark.parametrize("through_daemon", [False, True])
def test_resume_holds_on_a_node_with_the_same_fonts_and_no_other(through_daemon, machine, serve, tmp_path):
    save(tmp_path / "text.json", label(LATER, output="text.png"))
    save(tmp_path / "plain.json", {"size": [8, 8], "output": "plain.png"})

    def redone(node):
        before = {path.name: path.stat().st_mtime_ns for path in tmp_path.glob("*.png")}
        command = ["batch", "text.json", "plain.json", "--resume"]
        if through_daemon:
            flipd(*command, "--socket", serve("--workers", 1, env=node.env).socket, cwd=tmp_path)
        else:
            flipd(*command, cwd=tmp_path, env=node.env)
        return sorted(path.name for path in tmp_path.glob("*.png") if path.stat().st_mtime_ns != before.get(path.name))

    assert redone(machine) == ["plain.png", "text.png"]
    twin = Machine(tmp_path / "twin")
    assert redone(twin) == []
    twin.install("DejaVuSerif")
    assert redone(twin) == ["text.png"]


def test_a_frame_is_drawn_again_when_its_worker_has_newer_fonts(machine, serve, studio, tmp_path):
    # Fontconfig lists no file of rules that is missing, so only a new worker notices this one.
    machine.configure(f'<include ignore_missing="yes">{tmp_path}/more.conf</include>')
    daemon = serve("--workers", 1, env=machine.env)
    daemon.frame(label(LATER))
    (tmp_path / "more.conf").write_text(f"<fontconfig><dir>{FONTS}</dir></fontconfig>")
    os.kill(daemon.workers[0], signal.SIGKILL)
    assert np.array_equal(daemon.frame(label(LATER)), studio.frame(label(SERIF)))


def test_doctor_names_the_fonts_that_are_missing(machine, tmp_path):
    def report():
        return flipd("doctor", "--socket", tmp_path / "none", env=machine.env).stdout

    assert "apt install fonts-liberation" in report()
    shutil.rmtree(machine.fonts)
    assert "apt install fonts-dejavu-core" in report()


def test_the_preview_shows_a_missing_family_until_it_is_installed(machine, tmp_path):
    preview = Preview(save(tmp_path / "job.json", label(SERIF)), env=machine.env)
    try:
        assert "is not installed" in json.dumps(preview.state()["mistakes"])
        machine.install("DejaVuSerif")
        assert preview.state()["mistakes"] == []
    finally:
        preview.stop()
