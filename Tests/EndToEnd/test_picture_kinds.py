"""The rows of the manual's table of images, but for SVG."""

import json
import os
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from pictures import (
    ALPHA,
    OPAQUE,
    PHOTO,
    RGB,
    RGBA,
    difference,
    encoded,
    linear,
    png,
    refusal,
    run,
    showing,
    tiff,
    warnings,
)
from PIL import Image, ImageCms
from support import ROOT, flipd, save

HEIF_PLUGINS = list(Path("/usr/lib").glob("*/libheif/plugins/*.so"))
LIGHT = linear(RGB)
COVER = ALPHA[..., None] / 255
DEEP_LIGHT = (LIGHT * 65535).round().astype(np.uint16)
SRGB_PROFILE = b"sRGB\0\0" + zlib.compress(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
# From linear sRGB to linear BT.2020, by ITU-R BT.2087.
TO_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
WIDE_LIGHT = (LIGHT @ TO_2020.T * 65535).round().clip(0, 65535).astype(np.uint16)
WIDE_POINTS = struct.pack(">8I", 31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600)
LINEAR_GAMMA = struct.pack(">I", 100000)

EXACT = {
    "deep alpha with a profile": (png(RGBA.astype(np.uint16) * 257, iCCP=SRGB_PROFILE), RGBA),
    "gAMA": (png(DEEP_LIGHT, gAMA=LINEAR_GAMMA), OPAQUE),
    "gAMA with cHRM": (png(WIDE_LIGHT, gAMA=LINEAR_GAMMA, cHRM=WIDE_POINTS), OPAQUE),
    "gAMA that means sRGB": (png(RGB, gAMA=struct.pack(">I", 45455)), OPAQUE),
    "sRGB before gAMA": (png(RGB, sRGB=b"\0", gAMA=LINEAR_GAMMA), OPAQUE),
    "cICP before a profile": (png(WIDE_LIGHT, cICP=bytes([9, 8, 0, 1]), iCCP=SRGB_PROFILE), OPAQUE),
    "half floats": (tiff(LIGHT.astype("f2")), OPAQUE),
    "doubles": (tiff(np.dstack([LIGHT, COVER]), extra=2, order=">"), RGBA),
    "float alpha": (tiff(np.dstack([LIGHT, COVER]).astype("f4"), extra=2), RGBA),
    "premultiplied floats": (tiff(np.dstack([LIGHT * COVER, COVER]).astype("f4"), extra=1), RGBA),
    "premultiplied half floats": (tiff(np.dstack([LIGHT * COVER, COVER]).astype("f2"), extra=1), RGBA),
    "spare channel": (tiff(RGBA, extra=0, order=">"), OPAQUE),
    "unlabelled alpha": (tiff(RGBA), RGBA),
    "PFM": (b"PF\n75 105\n-1.0\n" + LIGHT[::-1].astype("<f4").tobytes(), OPAQUE),
    "comments": (b"P6 #a\n#b\r\n\n75#c\n#d\n105\n255\n" + RGB.tobytes(), OPAQUE),
    "comments in text": (b"P3 75 105 255\n#a\n#b\n" + " ".join(map(str, RGB.ravel())).encode(), OPAQUE),
    "CRLF": (b"P6\r\n75 105\r\n255\r\n" + RGB.tobytes(), OPAQUE),
    "CRLF in a PFM": (b"PF\r\n75 105\r\n-1.0\r\n" + LIGHT[::-1].astype("<f4").tobytes(), OPAQUE),
    "float alpha to 255": (tiff(np.dstack([LIGHT, ALPHA]).astype("f4"), extra=2), RGBA),
    "full 32 bits": (tiff(RGBA.astype("u4") * 0x01010101, extra=2), RGBA),
    "BMP with an even fourth byte": (encoded(PHOTO.convert("RGBA"), "BMP"), OPAQUE),
    "BMP": (encoded(PHOTO, "BMP"), OPAQUE),
}


@pytest.mark.parametrize("kind", EXACT)
def test_it_draws_right_with_no_warning(kind, studio, tmp_path):
    data, wanted = EXACT[kind]
    (tmp_path / "a").write_bytes(data)
    assert difference(studio.frame(showing(tmp_path / "a")), wanted) < (0.2 if wanted is RGBA else 0.05)
    assert warnings(studio, showing(tmp_path / "a")) == []


@pytest.mark.parametrize(
    "name,source,command",
    [
        ("a.jxl", png(RGBA), "cjxl -d 0"),
        ("a.jxl", png(RGBA.astype(np.uint16) * 257), "cjxl -d 0.3"),
        ("a.avif", png(RGBA), "avifenc -s 9 --min 0 --max 4 --premultiply"),
        (
            "a.avif",
            png(np.dstack([WIDE_LIGHT, ALPHA.astype(np.uint16) * 257])),
            "avifenc -s 9 --min 0 --max 0 -d 12 --cicp 9/8/9",
        ),
    ],
    ids=["JPEG XL", "deep lossy JPEG XL", "premultiplied AVIF", "nclx"],
)
def test_what_encoders_write(name, source, command, studio, tmp_path):
    (tmp_path / "source.png").write_bytes(source)
    run(*command.split(), tmp_path / "source.png", tmp_path / name)
    assert difference(studio.frame(showing(tmp_path / name)), RGBA) < 1


@pytest.mark.parametrize(
    "orientation,stored,noted_size,command",
    [
        (2, Image.Transpose.FLIP_LEFT_RIGHT, None, "heif-enc -q 90"),
        (3, Image.Transpose.ROTATE_180, None, "heif-enc -q 90"),
        (5, Image.Transpose.TRANSPOSE, None, "heif-enc -q 90"),
        (6, Image.Transpose.ROTATE_90, (192, 128), "heif-enc -q 90"),
        (8, Image.Transpose.ROTATE_270, None, "avifenc -s 9"),
        (6, None, (192, 128), "heif-enc -q 90"),
        (6, Image.Transpose.ROTATE_90, None, "avifenc -s 9 --irot 3"),
    ],
    ids=["mirrored", "upside down", "transposed", "on its side", "AVIF", "turned already", "with a box too"],
)
def test_a_heic_is_turned_once(orientation, stored, noted_size, command, studio, tmp_path):
    upright = PHOTO.convert("RGB").resize((128, 192))
    exif = Image.Exif()
    exif[0x0112] = 1
    if noted_size:
        exif[0x8769] = {0xA002: noted_size[0], 0xA003: noted_size[1]}
    (upright if stored is None else upright.transpose(stored)).save(tmp_path / "a.jpg", exif=exif, quality=98)
    path = tmp_path / "a.heic"
    run(*command.split(), tmp_path / "a.jpg", "-o", path)
    # The orientation is put in afterwards, so that the encoder makes no box of it.
    before, after = (struct.pack(">HHIH", 0x0112, 3, 1, code) for code in (1, orientation))
    assert before in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(before, after))
    frame = studio.frame({"size": [128, 192], "layers": [{"image": str(path)}]})
    assert np.abs(frame[..., :3] - np.asarray(upright, int)).mean() < 4


def test_a_heic_whose_profile_was_stripped(studio, tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    PHOTO.resize((128, 128)).save(tmp_path / "a.jpg", icc_profile=profile, quality=98)
    run("heif-enc", tmp_path / "a.jpg", "-o", tmp_path / "plain.heic")
    whole = struct.pack(">I", 12 + len(profile)) + b"colrprof" + profile
    # A filler after the list of properties keeps every offset.
    plain = (tmp_path / "plain.heic").read_bytes()
    start = plain.index(b"ipco") - 4
    length = int.from_bytes(plain[start : start + 4])
    properties = plain[start + 4 : start + length].replace(whole, struct.pack(">I", 12) + b"colrprof")
    assert len(properties) == length - 4 - len(profile)
    filler = struct.pack(">I", len(profile)) + b"free" + bytes(len(profile) - 8)
    stripped = plain[:start] + struct.pack(">I", 4 + len(properties)) + properties + filler + plain[start + length :]
    (tmp_path / "a.heic").write_bytes(stripped)
    frames = [studio.frame(showing(tmp_path / name)) for name in ("a.heic", "plain.heic")]
    assert np.abs(frames[0].astype(int) - frames[1]).max() <= 2


def test_a_heic_with_a_tone_map(studio, tmp_path):
    def box(name, body):
        return struct.pack(">I", 8 + len(body)) + name + body

    def children(data):
        while data:
            length = int.from_bytes(data[:4])
            yield data[4:8], data[8:length]
            data = data[length:]

    exif = Image.Exif()
    exif[271] = "A phone"
    PHOTO.resize((128, 128)).save(tmp_path / "a.jpg", exif=exif, quality=98)
    run("heif-enc", tmp_path / "a.jpg", "-o", tmp_path / "plain.heic")
    plain = (tmp_path / "plain.heic").read_bytes()
    meta = dict(children(plain))[b"meta"]
    parts = dict(children(meta[4:]))
    main, notes, tone_map = 1, 2, 9
    count = int.from_bytes(parts[b"iinf"][4:6]) + 1
    entry = box(b"infe", b"\2\0\0\0" + struct.pack(">HH", tone_map, 0) + b"tmap\0")
    parts[b"iinf"] = bytes(4) + struct.pack(">H", count) + parts[b"iinf"][6:] + entry
    # It borrows the place of the last item's data.
    start, places = parts[b"iloc"][:6], parts[b"iloc"][8:]
    last = places[-(len(places) // (count - 1)) :]
    parts[b"iloc"] = start + struct.pack(">H", count) + places + struct.pack(">H", tone_map) + last[2:]
    parts[b"iref"] = bytes(4) + box(b"cdsc", struct.pack(">4H", notes, 2, main, tone_map))
    parts[b"iref"] += box(b"dimg", struct.pack(">3H", tone_map, 1, main))
    # The new description goes at the end, so that the picture's data stays where it is.
    longer = box(b"meta", meta[:4] + b"".join(box(name, body) for name, body in parts.items()))
    (tmp_path / "a.heic").write_bytes(plain.replace(b"meta", b"free", 1) + longer)
    assert np.array_equal(studio.frame(showing(tmp_path / "a.heic")), studio.frame(showing(tmp_path / "plain.heic")))


def test_all_of_a_loaders_complaint_is_shown(studio, tmp_path):
    (tmp_path / "a").write_bytes((ROOT / "Tests/Reference/inputs/phone.heic").read_bytes()[:3000])
    assert "bad seek" in (detail := refusal(studio, showing(tmp_path / "a"))) and "Unexpected end of file" in detail


def test_hdr_is_mapped(studio, tmp_path):
    # The codes of PQ for 0, 26, 203 and 1,000 cd/m².
    greys = np.array([[[0], [24906], [38055], [49271]]], np.uint16)
    (tmp_path / "a.png").write_bytes(png(greys.repeat(3, axis=2), cICP=bytes([9, 16, 0, 1])))
    assert studio.frame(showing(tmp_path / "a.png", (4, 1)))[0, :, 1] == pytest.approx([0, 100, 207, 243], abs=1)


def test_a_line_feed_may_be_the_first_sample(studio, tmp_path):
    (tmp_path / "a").write_bytes(b"P6\r1 1\r255\r\n\x40\x80")
    assert studio.frame(showing(tmp_path / "a", (1, 1)))[0, 0].tolist() == [10, 64, 128, 255]


@pytest.mark.parametrize("space,samples", [("labs", RGBA), ("lab", OPAQUE), ("xyz", OPAQUE)])
def test_a_tiff_in_another_colour_model(space, samples, studio, tmp_path):
    (tmp_path / "a.png").write_bytes(png(RGBA if samples is RGBA else RGB))
    run("vips", "colourspace", tmp_path / "a.png", tmp_path / "a.tif", space)
    assert difference(studio.frame(showing(tmp_path / "a.tif")), samples) < 1
    assert warnings(studio, showing(tmp_path / "a.tif")) == []


def test_sixteen_bit_lab_keeps_its_alpha(studio, tmp_path):
    white = np.dstack([np.full(RGB.shape, (65535, 0, 0)), ALPHA.astype(int) * 257]).astype("u2")
    (tmp_path / "a").write_bytes(tiff(white, extra=2, model=8))
    assert np.array_equal(studio.frame(showing(tmp_path / "a"))[..., 3], ALPHA)


def with_first_sample(value, samples):
    floats = samples.astype("f4")
    floats[0, 0, 0] = value
    return tiff(floats)


FRAMES = {"save_all": True, "duration": 100, "append_images": [PHOTO.rotate(180)]}
WARNED = {
    **{kind: (encoded(PHOTO, kind, **FRAMES), "is animated") for kind in ("GIF", "WEBP", "AVIF", "PNG")},
    "pages": (encoded(PHOTO, "TIFF", **FRAMES), "has several pages"),
    "unknown code": (png(RGB, cICP=bytes([99, 13, 0, 1])), "names its colours by codes"),
    "floats to 255": (tiff(RGB.astype("f4")), "has floating-point samples"),
    **{f"floats to 255, and {odd}": (with_first_sample(odd, RGB), "has floating") for odd in (280, np.nan, np.inf)},
    **{f"bytes as {kind}": (tiff(RGB.astype(kind)), "has integer samples") for kind in ("i2", "i4", "u4")},
    "sixteen bits as i4": (tiff(RGB.astype("i4") * 257), "has integer samples"),
    "undeclared alpha": (encoded(Image.fromarray(RGBA), "BMP"), "may have alpha"),
    "bright floats": (tiff(np.where(LIGHT == 1, 4, LIGHT).astype("f4")), "is HDR"),
}


@pytest.mark.parametrize("kind", WARNED)
def test_it_draws_with_a_warning_every_time(kind, studio, tmp_path):
    data, words = WARNED[kind]
    (tmp_path / "a").write_bytes(data)
    assert difference(studio.frame(showing(tmp_path / "a")), OPAQUE) < 3
    # By now the daemon has the file's header in its cache.
    (warning,) = warnings(studio, showing(tmp_path / "a"))
    assert warning.startswith(f'/layers/0/image: "{tmp_path}/a" {words}')


def test_check_and_each_row_of_a_batch_warn(tmp_path):
    (tmp_path / "a.png").write_bytes(WARNED["PNG"][0])
    run("cjxl", tmp_path / "a.png", tmp_path / "a.jxl")
    PHOTO.save(tmp_path / "still.png")
    said = flipd("check", save(tmp_path / "job.json", showing("a.jxl") | {"output": "a.ppm"})).stderr
    assert '/layers/0/image: "a.jxl" is animated' in said
    (tmp_path / "rows.csv").write_text("n,file\n1,a.jxl\n2,still.png\n3,a.jxl\n")
    template = save(tmp_path / "template.json", showing("{{file}}") | {"output": "{{n}}.ppm"})
    flipd("batch", template, "--data", tmp_path / "rows.csv", "--report", tmp_path / "report.jsonl")
    rows = sorted(map(json.loads, (tmp_path / "report.jsonl").read_text().splitlines()), key=lambda row: row["row"])
    assert ["is animated" in json.dumps(row) for row in rows] == [True, False, True]
    assert np.abs(np.asarray(Image.open(tmp_path / "1.ppm"), int) - RGB).mean() < 3


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}], ids=str)
def test_a_jpeg_is_whole_or_not_whatever_its_ending(options, studio, tmp_path):
    def job(data):
        path = tmp_path / str(zlib.crc32(data))
        path.write_bytes(data)
        return showing(path)

    whole = encoded(PHOTO, "JPEG", quality=95, **options)
    data, marker = whole[:-2], whole[-2:]
    wanted = studio.frame(job(whole))
    for ending in (b"", b"\xff", bytes(500), bytes(500) + marker, marker + bytes(500), b" " * 99 + marker + b"more"):
        assert np.array_equal(studio.frame(job(data + ending)), wanted)
    for cut in (data[:-8], data[: len(data) // 2] + bytes(len(data)), data[: data.rfind(b"\xff\xda")]):
        assert "cut-off" in refusal(studio, job(cut))
    for ending in (marker, b"\n", b"\r\n", marker + b"\n"):
        assert np.array_equal(studio.frame(job(data + bytes(3000) + ending)), wanted)
        assert "cut-off" in refusal(studio, job(data[:-100] + bytes(3000) + ending))


def test_a_run_length_bmp_is_whole_or_not_whatever_its_header_says(studio, tmp_path):
    def job(code):
        info = struct.pack("<IiiHHIIiiII", 40, 8, 4, 1, 8, 1, 0, 0, 0, 2, 0) + b"\0\0\0\0\xff\0\0\0"
        path = tmp_path / str(len(code))
        path.write_bytes(b"BM" + struct.pack("<III", 0, 0, 14 + len(info)) + info + code)
        return showing(path, (8, 4))

    # A run of five, three pixels as they are, and the end of the row.
    row = bytes([5, 1, 0, 3, 1, 1, 1, 0, 0, 0])
    for code in (row * 4 + b"\0\1", row * 4):
        assert (studio.frame(job(code)) == (0, 0, 255, 255)).all()
    for code in (row * 2, row * 3 + row[:5]):
        assert "cut-off" in refusal(studio, job(code))


def new_kind(name, image, folder):
    path = folder / name
    if name == "a.jxl":
        image.save(folder / "source.ppm")
        run("cjxl", "-d", "0", "-e", "1", folder / "source.ppm", path)
    elif name == "a.tif":
        path.write_bytes(tiff(np.asarray(image.convert("RGB")).astype("f2") / 255))
    else:
        image.save(path)
    return path


@pytest.mark.parametrize("name", ["a.jxl", "a.bmp", "a.pbm"])
def test_a_cut_off_file_is_refused(name, studio, tmp_path):
    path = new_kind(name, PHOTO.convert("1") if name == "a.pbm" else PHOTO, tmp_path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "cut-off" in refusal(studio, showing(path))


@pytest.mark.parametrize("name", ["a.jxl", "a.bmp", "a.tif"])
def test_the_pixel_limit_holds(name, tmp_path):
    job = save(tmp_path / "job.json", showing(new_kind(name, PHOTO, tmp_path)) | {"output": "a.ppm"})
    assert "75×105 pixels" in flipd("check", job, "--limit", "imagePixels=7874", status=2).stderr
    flipd("check", job, "--limit", "imagePixels=7875")


def test_a_tiff_may_have_a_huge_tag_or_strip(studio, tmp_path):
    """From version 8.17 on, libvips has limits of its own for these."""
    photoshop_layers = 37724
    PHOTO.save(tmp_path / "tag.tif", tiffinfo={photoshop_layers: bytes(80 << 20)})
    assert difference(studio.frame(showing(tmp_path / "tag.tif")), OPAQUE) < 1
    noise = np.random.default_rng(0).integers(0, 256, (5000, 5000, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "strip.tif", compression="packbits", strip_size=1 << 30)
    frame = studio.frame(showing(tmp_path / "strip.tif", (50, 50), size=[50, 50]))
    assert np.abs(frame[..., :3] - 127.5).max() < 8

    job = save(tmp_path / "job.json", showing(tmp_path / "strip.tif") | {"output": "a.ppm"})
    assert "5000×5000" in flipd("check", job, "--limit", "imagePixels=24000000", status=2).stderr


@pytest.mark.skipif(not HEIF_PLUGINS, reason="this version of libheif has its decoders built in")
def test_a_missing_heic_decoder_is_named(render, tmp_path):
    PHOTO.save(tmp_path / "a.png")
    run("heif-enc", tmp_path / "a.png", "-o", tmp_path / "a.heic")
    (tmp_path / "plugins").mkdir()
    env = os.environ | {"LIBHEIF_PLUGIN_PATH": str(tmp_path / "plugins")}
    said = render(showing(tmp_path / "a.heic"), "b.png", env=env, status=None).stderr
    assert "libheif-plugin-libde265" in said and "broken" not in said
    report = flipd("doctor", "--socket", tmp_path / "s", env=env).stdout
    assert re.search(r"^missing +images +HEIC: .*libheif-plugin-libde265", report, re.MULTILINE)


@pytest.mark.parametrize("name", ["a.jxl", "a.bmp"])
def test_the_memory_limit_holds(name, tmp_path):
    def render(path, status):
        job = save(tmp_path / "job.json", showing(path) | {"output": "a.ppm"})
        return flipd("render", job, "--limit", "workerMemory=250MiB", status=status)

    render(new_kind(name, PHOTO, tmp_path), 0)
    if name == "a.jxl":
        # cjxl takes most of a minute to make this.
        large = ROOT / "Tests/Reference/large/black-12000x12000.jxl"
    else:
        large = new_kind(name, Image.new("1", (12000, 12000)), tmp_path)
    assert "workerMemory" in render(large, 1).stderr
