import io
import os
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps
from support import ROOT, art, data_uri, flipd, pixels, psnr, save

INPUTS = ROOT / "Tests/Reference/inputs"
EXPECTED = pixels(INPUTS / "expected.png", "RGB")


def showing(image, size=(150, 210), **keys):
    return {"size": list(size), "layers": [{"image": str(image), **keys}]}


def vips(*arguments):
    subprocess.run(["vips", *map(str, arguments)], check=True)


@pytest.mark.parametrize("name", sorted(set(os.listdir(INPUTS)) - {"cut-off.jpg"}))
def test_a_picture_as_people_save_it(name, studio):
    frame = studio.frame(showing(INPUTS / name))[..., :3]
    is_lossy = name.lower().endswith(("jpg", "jpeg", "heic")) or "p3" in name
    assert psnr(frame, EXPECTED) > 33 if is_lossy else np.array_equal(frame, EXPECTED)


@pytest.mark.parametrize(
    "name,mode", [("a.gif", "P"), ("p.png", "P"), ("g.png", "L"), ("ga.png", "LA"), ("b.png", "1"), ("g.pgm", "L")]
    + [("b.pbm", "1"), ("g.jpg", "L"), ("a.avif", "RGB"), ("a.webp", "RGBA"), ("a.tif", "RGBA")],
)  # fmt: skip
def test_other_kinds_draw_as_another_decoder_reads_them(name, mode, studio, tmp_path):
    Image.open(INPUTS / "expected.png").convert(mode).save(tmp_path / name)
    assert psnr(studio.frame(showing(tmp_path / name)), pixels(tmp_path / name)) > 38


def test_cmyk_is_converted_by_its_profile(studio, tmp_path):
    vips("icc_transform", INPUTS / "expected.png", f"{tmp_path}/cmyk.jpg[Q=98]", "cmyk", "--input-profile", "srgb")
    vips("icc_transform", tmp_path / "cmyk.jpg", tmp_path / "back.png", "srgb", "--embedded", "--intent", "perceptual")
    assert Image.open(tmp_path / "cmyk.jpg").mode == "CMYK"
    frame = studio.frame(showing(tmp_path / "cmyk.jpg"))
    assert psnr(frame, pixels(tmp_path / "back.png")) > 45 and psnr(frame[..., :3], EXPECTED) > 20


@pytest.mark.parametrize(
    "header,sample", [("P3 1 1 15\n", b"15 5 0\n"), ("P6 1 1 1023\n", struct.pack(">3H", 1023, 341, 0))]
)
def test_netpbm_is_scaled_by_its_white(header, sample, studio, tmp_path):
    (tmp_path / "a.ppm").write_bytes(header.encode() + sample)
    assert studio.frame(showing(tmp_path / "a.ppm", (1, 1)))[0, 0].tolist() == [255, 85, 0, 255]


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("size", [(150, 210), (2408, 2000), (2403, 2001)])
def test_orientation_acts_before_crop_and_shrinking(orientation, size, studio, tmp_path):
    exif = Image.Exif()
    exif[274] = orientation
    Image.open(INPUTS / "expected.png").convert("RGB").resize(size).save(tmp_path / "a.jpg", exif=exif, subsampling=0)
    ImageOps.exif_transpose(Image.open(tmp_path / "a.jpg")).save(tmp_path / "a.ppm")
    for keys in ({}, {"crop": [0.25, 0, 0.75, 0.5]}):
        tagged, upright = (studio.frame(showing(tmp_path / name, (120, 120), **keys)) for name in ("a.jpg", "a.ppm"))
        assert psnr(tagged, upright) > 46


def test_svg_is_drawn_at_the_size_at_which_it_shows(studio, tmp_path):
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" width="10" height="10">
      <circle cx="5" cy="5" r="4" fill="red"/><image width="10" height="10" x:href="file://{tmp_path}/o.png"/>
      <image width="10" height="10" x:href="o.png"/></svg>"""
    (tmp_path / "a.svg").write_text(svg)
    Image.new("RGB", (10, 10), "lime").save(tmp_path / "o.png")
    frame = studio.frame(showing(tmp_path / "a.svg", (400, 400), frame=[0, 0, 400, 400]))
    alpha = frame[..., 3]
    assert alpha.sum() / 255 == pytest.approx(np.pi * 160**2, rel=0.003)
    assert ((alpha > 10) & (alpha < 245)).sum() < 2 * 2 * np.pi * 160
    assert frame[..., 1].max() == 0
    half = {"size": [200, 400], "image": "data:image/svg+xml," + svg, "crop": [0.5, 0, 0.5, 1]}
    assert psnr(studio.frame({"size": [200, 400], "layers": [half]})[..., 3], alpha[:, 200:]) > 45


def test_a_panorama_wider_than_a_texture(studio, tmp_path):
    row = np.random.default_rng(1).integers(0, 256, (1, 40000, 3), np.uint8)
    Image.fromarray(np.repeat(row, 50, axis=0)).save(tmp_path / "wide.png")
    width = 3000 / 40000
    pan = {
        "duration": 1,
        "easing": "linear",
        "from": {"crop": [0, 0, width, 1]},
        "to": {"crop": [1 - width, 0, width, 1]},
    }
    job = showing(tmp_path / "wide.png", (3000, 50), frame=[0, 0, 3000, 50], animations=[pan])
    for time, frame in zip((0, 0.4, 1), studio.frames(job, [0, 0.4, 1]), strict=True):
        assert np.array_equal(frame[25, :, :3], row[0, int(37000 * time) :][:3000])


def test_a_changed_file_is_noticed(studio, tmp_path):
    for colour in ((255, 0, 0), (0, 0, 255)):
        Image.new("RGB", (4, 4), colour).save(tmp_path / "a.ppm")
        os.utime(tmp_path / "a.ppm", (1, 1))
        assert tuple(studio.frame(showing(tmp_path / "a.ppm", (4, 4)))[1, 1, :3]) == colour


def test_carried_files(studio):
    uri = data_uri(INPUTS / "expected.png")
    wrapped = "\n".join(uri[start : start + 76] for start in range(0, len(uri), 76)).rstrip("=")
    for job in (showing(uri), showing(wrapped), showing("no/such.png") | {"files": {"no/such.png": uri}}):
        assert np.array_equal(studio.frame(job)[..., :3], EXPECTED)


@pytest.mark.parametrize(
    "kind", ["jpg", "progressive", "png", "webp", "gif", "tif", "avif", "ppm", "plain-text.ppm", "phone.heic"]
)
def test_a_cut_off_file_is_refused_by_name(kind, tmp_path):
    if "." in kind:
        whole = (INPUTS / kind).read_bytes()
    else:
        path = tmp_path / f"whole.{'jpg' if kind == 'progressive' else kind}"
        Image.open(INPUTS / "expected.png").convert("RGB").save(path, progressive=kind == "progressive")
        whole = path.read_bytes()
    (tmp_path / "half").write_bytes(whole[: len(whole) * 2 // 3])
    job = save(tmp_path / "job.json", showing("half") | {"output": "out/%d.ppm"})
    assert f'/layers/0/image: "{tmp_path}/half" is' in flipd("check", job, status=2).stderr
    run = flipd("render", job, status=None)
    assert run.returncode in (1, 2) and "half" in run.stderr
    assert not list(tmp_path.glob("out/*"))


def test_what_is_no_image_is_refused(studio, tmp_path):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 30000, 30000, 8, 2, 0, 0, 0))
    postscript = io.BytesIO()
    Image.new("RGB", (8, 8)).save(postscript, "EPS")
    damaged = bytearray((ROOT / "Tests/Reference/art/hills.jpg").read_bytes())
    del damaged[20000:30000]
    cases = {
        "huge": (b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"x"), "imagePixels=270000000"),
        "empty": (b"", "is empty"),
        "eps": (postscript.getvalue(), "not an image that flipd reads"),
        "csv": (b"1,2\n3,4\n", "not an image that flipd reads"),
        "damaged": (damaged, "broken JPEG"),
        "cut": ((INPUTS / "cut-off.jpg").read_bytes(), "cut-off"),
    }
    for name, (data, message) in cases.items():
        (tmp_path / name).write_bytes(data)
        problem = studio.request("POST", "/v1/frame", showing(tmp_path / name)).json
        assert problem["status"] == 422 and message in problem["detail"] and name in problem["detail"]
    for image, message in (
        (art("nope.png"), "does not exist"),
        ("https://example.com/a.png", "no URLs"),
        ("data:;base64,!", "base64"),
    ):
        assert message in studio.request("POST", "/v1/frame", showing(image)).json["detail"]


def test_two_spellings_of_a_name_are_two_files(studio, tmp_path):
    names = {"\u00e9.png": "red", "e\u0301.png": "blue"}
    for name, colour in names.items():
        Image.new("RGB", (1, 1), colour).save(tmp_path / name)
    layers = [{"frame": [x, 0, 1, 1], "image": name} for x, name in enumerate(names)]
    assert studio.frame({"size": [2, 1], "layers": layers}, base=tmp_path)[0, :, 0].tolist() == [255, 0]
