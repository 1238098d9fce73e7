"""Every Swift example of the manual, built as a user's package would build it, and run against a real daemon."""

import json
import os
import re
import shutil
import subprocess

from PIL import Image
from support import ROOT

# It stays between runs, so that only what has changed is compiled again.
PACKAGE = ROOT / ".build/swift-examples"
MANIFEST = """// swift-tools-version: 6.0
import PackageDescription

let libraries = ["FlipScene", "FlipClient"].map {{ Target.Dependency.product(name: $0, package: "flipd") }}
let package = Package(
  name: "Examples",
  dependencies: [.package(name: "flipd", path: "../..")],
  targets: {names}.map {{ .executableTarget(name: $0, dependencies: libraries) }}
)
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def examples():
    """The examples by their page and their place on it, such as `clients_1`."""
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    return {
        f"{page.stem.replace('-', '_')}_{number}": code
        for page in pages
        for number, code in enumerate(blocks(page, "swift"), 1)
    }


def write_if_changed(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def build(programs):
    write_if_changed(PACKAGE / "Package.swift", MANIFEST.format(names=json.dumps(sorted(programs))))
    for name, code in programs.items():
        write_if_changed(PACKAGE / "Sources" / name / "main.swift", code)
    command = ["swift", "build", "--package-path", PACKAGE, "--disable-index-store", "-debug-info-format", "none"]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert run.returncode == 0, run.stdout


def builds_a_job(printed, folder, daemon):
    assert json.loads(printed)["layers"][0]["animations"][0]["transition"] == "flipFromRight"
    for name, kind in [("card.gif", "GIF"), ("fetched.webp", "WEBP")]:
        picture = Image.open(folder / name)
        assert (picture.format, picture.size, picture.is_animated) == (kind, (640, 480), True)


def follows_a_template(printed, folder, daemon):
    first, *_, last_status, size = printed.splitlines()
    ann, bob = (daemon.request("GET", "/v1/templates/greeting.gif", name=name).body for name in ("Ann", "Bob"))
    assert (first, last_status, size) == (f"{len(ann)} []", "done 60 of 60", str(len(bob)))


def catches_a_problem(printed, folder, daemon):
    problem, mistake = printed.splitlines()
    assert problem.startswith("bad-input /layers/0/image ") and "absent.png" in problem
    assert mistake.startswith("/layers/0/image ") and "absent.png" in mistake


def turns_a_book(printed, folder, daemon):
    assert printed == "done\n"
    book = Image.open(folder / "look-inside.webp")
    closed = book.convert("RGBA").getchannel("A").getbbox()
    book.seek(book.n_frames - 1)
    opened = book.convert("RGBA").getchannel("A").getbbox()
    assert opened[2] - opened[0] > 1.8 * (closed[2] - closed[0])


def fills_a_template(printed, folder, daemon):
    assert printed == '["badge", "name", "price", "rarity"]\ndone\n'
    assert Image.open(folder / "out/Ace.gif").size == (320, 440)


def inspects_a_job(printed, folder, daemon):
    assert printed == "true true\n"


CHECKS = {
    "inspect_1": inspects_a_job,
    "clients_1": builds_a_job,
    "clients_2": follows_a_template,
    "clients_3": catches_a_problem,
    "clients_4": turns_a_book,
    "templates_1": fills_a_template,
}


# They are one test, so that a parallel run builds them once.
def test_the_swift_examples_build_and_do_what_the_manual_says(serve, tmp_path):
    programs = examples()
    assert programs.keys() == CHECKS.keys(), "each example needs a check"
    build(programs)
    daemon = serve("--workers", 2, "--templates", ROOT / "examples/clients/templates")
    for name in ("back.png", "front.png"):
        shutil.copy(ROOT / "examples/art" / name, tmp_path)
    shutil.copy(ROOT / "examples/books/catalogue.pdf", tmp_path)
    (tmp_path / "card.json").write_text(blocks(ROOT / "docs/templates.md", "json")[0])
    environment = {**os.environ, "FLIPD_SOCKET": str(daemon.socket)}
    for name, check in CHECKS.items():
        program = PACKAGE / ".build/debug" / name
        run = subprocess.run([program], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
        assert run.returncode == 0, f"{name}: {run.stderr}"
        check(run.stdout, tmp_path, daemon)
