"""`flip` and `pan` on the folders that phones, cameras and photo libraries make."""

import json
import os
import struct
import subprocess

import pytest
from media import ffmpeg
from PIL import Image
from support import flipd
from test_slideshows import EXIF_IFD, TAKEN, TAKEN_ZONE, printed, shown

MAKER_NOTE = 0x927C


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "show").mkdir()
    return tmp_path / "show"


def photo(path, taken=None, zone=None, identifier=None, **options):
    exif = Image.Exif()
    note = None
    if identifier:
        # One entry: tag 17, of text, which follows the directory at byte 32.
        entry = struct.pack(">HHHII", 1, 17, 2, len(identifier) + 1, 32)
        note = b"Apple iOS\0\0\1MM" + entry + bytes(4) + identifier.encode() + b"\0"
    exif[EXIF_IFD] = {tag: value for tag, value in {TAKEN: taken, TAKEN_ZONE: zone, MAKER_NOTE: note}.items() if value}
    Image.new("RGB", (64, 36), "red").save(path, exif=exif.tobytes(), **options)


def clip(path, *options, **tags):
    names = {"identifier": "com.apple.quicktime.content.identifier", "date": "com.apple.quicktime.creationdate"}
    pairs = [word for name, value in tags.items() for word in ("-metadata", f"{names.get(name, name)}={value}")]
    container = options or ("-f", "mov", "-movflags", "use_metadata_tags")
    ffmpeg("-f", "lavfi", "-i", "color=blue:64x36:r=25:d=0.4", *pairs, *container, path)


def named(folder, *words):
    run = flipd("pan", *words, "--print-job", cwd=folder)
    return shown(json.loads(run.stdout)), run.stderr


def test_one_photo_is_one_slide_unless_its_files_are_named(folder, tmp_path):
    photo(folder / "IMG_0001.JPG", identifier="first-one")
    clip(folder / "renamed.MOV", identifier="first-one")
    photo(folder / "IMG_E0001.JPG")
    photo(folder / "IMG_0002.JPG", identifier="second-one")
    clip(folder / "IMG_0002.MOV", identifier="of another phone")
    photo(folder / "motion.jpg", xmp=b'<x GCamera:MotionPhoto="1"/>')
    clip(folder / "motion.mp4")
    (tmp_path / "c.csv").write_text("file,caption\nIMG_0001.JPG,Lunch\n")
    job, said = printed(folder, "--captions", "c.csv")
    assert shown(job) == ["IMG_E0001.JPG", "IMG_0002.JPG", "IMG_0002.MOV", "motion.jpg"]
    assert job["layers"][0]["layers"][-1]["text"]["string"] == "Lunch"
    assert len(said.splitlines()) == 1 and "passed over 3 files that would repeat a photo" in said
    assert named(folder, "IMG_0001.JPG", "renamed.MOV") == (["IMG_0001.JPG", "renamed.MOV"], "")
    assert named(folder, ".", "renamed.MOV")[0][-1] == "renamed.MOV"


def test_a_wildcard_may_name_sidecars_the_song_and_the_last_film(folder):
    for name in ("a.jpg", "a-edited.jpg", "b.jpg"):
        photo(folder / name)
    (folder / "a.jpg.json").write_text("{}")
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", folder / "song.wav")
    flags = ["--audio", "song.wav", "--size", "32x18", "--fps", 1, "-o", "film.mp4"]
    flipd("pan", *sorted(os.listdir(folder)), *flags, cwd=folder)
    order, said = named(folder, *sorted(path.name for path in folder.glob("[!.]*")), *flags)
    assert order == ["a-edited.jpg", "a.jpg", "b.jpg"]
    assert "is the output" in said and "name the folder in place of its files to pass over 1 file" in said
    assert "is not an image" in flipd("pan", "a.jpg", "a.jpg.json", "--print-job", cwd=folder, status=2).stderr


@pytest.mark.parametrize("command", ["flip", "pan"])
def test_named_files_are_framed_as_their_folder_is(command, folder):
    for name, size in (("a.jpg", "60x240"), ("b.jpg", "160x120")):
        ffmpeg("-f", "lavfi", "-i", f"testsrc2=s={size}", "-frames:v", 1, folder / name)
    run = flipd(command, "show/a.jpg", "show/b.jpg", "--print-job", cwd=folder.parent)
    assert json.loads(run.stdout) == printed(folder, command=command)[0]


def test_every_kind_of_date_sorts_into_one_day(folder, tmp_path):
    photo(folder / "z.tif", "2024:06:01 08:00:00")
    photo(tmp_path / "y.jpg", "2024:06:01 09:00:00")
    subprocess.run(["cjxl", tmp_path / "y.jpg", folder / "y.jxl"], check=True, capture_output=True)
    clip(folder / "x.mp4", "-metadata:s:v", "handler_name=GoPro AVC", creation_time="2024-06-01T10:00:00Z")
    photo(folder / "w.jpg", "2024:06:01 11:00:00")
    # Only this clip knows the zone, and it is passed over.
    clip(folder / "w.mov", identifier="w", date="2024-06-01T10:59:59+0700", creation_time="2024-07-15T09:00:00Z")
    photo(folder / "IMG-20240601-WA0001.jpg")
    clip(folder / "v.mp4", creation_time="2024-06-01T06:00:00Z")
    photo(folder / "u(1).png")
    at_two = {"title": "u.png", "photoTakenTime": {"timestamp": "1717225200"}}
    (folder / "u.png.supplemental-metadata(1).json").write_text(json.dumps(at_two))
    photo(folder / "a.png")
    job, said = printed(folder, "--sort", "date")
    assert shown(job) == ["z.tif", "y.jxl", "x.mp4", "w.jpg", "IMG-20240601-WA0001.jpg", "v.mp4", "u(1).png", "a.png"]
    assert 'found no date for 1 file, and went by the time of the last change: "a.png"' in said


@pytest.mark.parametrize("zone,order", [("AAA-3", ["a.jpg", "b.mp4"]), ("AAA3", ["b.mp4", "a.jpg"])])
def test_with_no_zone_in_any_file_the_machines_counts(zone, order, folder, monkeypatch):
    photo(folder / "a.jpg", "2024:06:01 10:00:00")
    clip(folder / "b.mp4", creation_time="2024-06-01T10:00:00Z")
    monkeypatch.setenv("TZ", zone)
    assert shown(printed(folder, "--sort", "date")[0]) == order
