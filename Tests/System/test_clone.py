import shutil

from host import ROOT, contents, run
from PIL import Image


def test_a_clone_builds_installs_and_renders_after_it_is_deleted(tmp_path):
    checkout, prefix, frames = tmp_path / "checkout", tmp_path / "prefix", tmp_path / "frames"
    run("git", "clone", "--quiet", ROOT.as_uri(), checkout)
    # With an outer make's flags, -o build would pass the build over.
    run("env", "-u", "MAKEFLAGS", "make", "-C", checkout, "install", f"PREFIX={prefix}", timeout=3600)
    shutil.rmtree(checkout)

    example = prefix / "share/doc/flipd/examples/tap-to-reveal.json"
    run(prefix / "bin/flipd", "render", example, "--count", 8, "-o", frames / "%d.png", cwd=tmp_path)
    assert len(set(contents(frames).values())) > 4
    first = Image.open(frames / "0.png").convert("RGB")
    assert (first.size, first.getpixel((0, 0))) == ((640, 480), (0x14, 0x53, 0x2D))
    assert len(set(first.crop((40, 46, 156, 215)).tobytes())) > 30, "the first card has no picture"
