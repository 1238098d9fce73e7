"""`flip` and `pan` from a folder: its order, what is passed over, framing and captions."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import art, flipd, pixels, psnr

EXIF_IFD, ORIENTATION, TAKEN, TAKEN_ZONE = 0x8769, 0x0112, 0x9003, 0x9011
GREY = (110, 120, 130)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "show").mkdir()
    return tmp_path / "show"


def photo(path, size=(160, 90), color=GREY, **options):
    Image.new("RGB", size, color).save(path, **options)


def printed(folder, *flags, command="pan", **options):
    """The job, and what was said."""
    run = flipd(command, folder.name, *flags, "--print-job", cwd=folder.parent, **options)
    return json.loads(run.stdout), run.stderr


def transitions(job):
    return [animation for animation in job["layers"][0]["animations"] if "transition" in animation]


def change_times(job):
    """When each transition starts, and when the last has ended."""
    times, now = [], 0
    for animation in job["layers"][0]["animations"]:
        if "transition" in animation:
            times.append(now)
        if "transition" in animation or list(animation) == ["start", "hold"]:
            now += animation.get("duration", 0) + animation.get("hold", 0)
    return [*times, now]


def escaped(text):
    """As a job file spells it."""
    return text.replace("{{", "{{{{")


def shown(job):
    """The names of the slides, in their order."""

    def name(face):
        source = face.get("image") or face.get("video")
        if source is None:
            return name(face["layers"][0])
        return os.path.basename(source["path"] if isinstance(source, dict) else source)

    return [name(job["layers"][0])] + [name(change["face"]) for change in transitions(job)[:-1]]


@pytest.mark.parametrize("command", ["flip", "pan"])
def test_a_folder_gives_its_pictures_in_natural_order(command, folder):
    names = ["1.png", "2.JPG", "10.jpg", "a {{b}} 100%d.png", "Beach", "c.dat", "data:x.png", "圖片.png"]
    for name in names:
        photo(folder / name, format="PNG")
    (folder / "sub.jpg").mkdir()
    for name in (".hidden.jpg", "sub.jpg/3.jpg", "raw.dng"):
        photo(folder / name, format="TIFF")
    (folder / "._1.png").write_text("left by a Mac")
    (folder / "edits.aae").write_text('<?xml version="1.0"?><plist/>')
    (folder / "notes.txt").write_text("BM is how a bitmap starts")
    os.mkfifo(folder / "pipe.jpg")
    (folder / "captions.csv").write_text("file,caption\n")
    job, said = printed(folder, command=command)
    assert shown(job) == [escaped(name) for name in names]
    assert len(said.splitlines()) == 1 and "warning: passed over 5 files" in said
    assert "passed over 4 files" in printed(folder, "--captions", "show/captions.csv", command=command)[1]


def test_named_files_keep_their_order_unless_asked(folder):
    for name in ("10.png", "9.png"):
        photo(folder / name)
    for flags, order in (([], ["10.png", "9.png"]), (["--sort", "name"], ["9.png", "10.png"])):
        assert shown(json.loads(flipd("pan", "10.png", "9.png", *flags, "--print-job", cwd=folder).stdout)) == order


def test_date_order_goes_by_exif_and_then_by_the_file(folder, tmp_path):
    def taken(path, time, zone=None):
        exif = Image.Exif()
        exif.get_ifd(EXIF_IFD).update({TAKEN: time} | ({TAKEN_ZONE: zone} if zone else {}))
        photo(path, exif=exif)

    taken(folder / "e.jpg", "2001:09:09 12:00:00", "+11:00")
    taken(folder / "d.jpg", "0000:00:00 00:00:00")
    taken(tmp_path / "c.jpg", "2001:09:09 02:00:00", "+00:00")
    subprocess.run(["vips", "copy", tmp_path / "c.jpg", folder / "c.heic"], check=True)
    taken(folder / "b.webp", "2001:09:08 22:00:00", "-05:00")
    photo(folder / "a.png")
    # The first is 01:46 on that day.
    for name, seconds in {"d.jpg": 1e9, "a.png": 1.1e9, "b.webp": 1, "c.heic": 2, "e.jpg": 3}.items():
        os.utime(folder / name, (seconds, seconds))
    assert shown(printed(folder, "--sort", "date")[0]) == ["e.jpg", "d.jpg", "c.heic", "b.webp", "a.png"]


@pytest.mark.parametrize("focus", ["auto", "center"])
def test_a_broken_picture_stops_the_show_before_it_draws(focus, folder, tmp_path):
    for name in ("1.png", "2.png"):
        photo(folder / name)
    shutil.copy(art("../inputs/cut-off.jpg"), folder / "3.jpg")
    (folder / "4.jpg").touch()
    (folder / "5.jpg").symlink_to("gone.jpg")
    command = ["pan", folder, "--focus", focus, "--size", "32x18", "--fps", 1, "-o", tmp_path / "out/%d.ppm"]
    said = flipd(*command, status=2).stderr
    for words in ('3.jpg" is a cut-off', '4.jpg" is empty', '5.jpg" does not exist', "--skip-broken"):
        assert words in said
    assert not (tmp_path / "out").exists()
    run = flipd(*command, "--skip-broken", "--json")
    assert run.stderr.count("warning: left out") == len(json.loads(run.stdout)["warnings"]) == 3
    assert len(os.listdir(tmp_path / "out")) == 8


@pytest.mark.parametrize(
    "words,message",
    [
        ("pan empty", "no pictures or clips"),
        ("flip one", "needs two"),
        ("pan two --fit stretch", "auto, cover, contain or blur"),
        ("pan two --sort size", "name or date"),
        ("pan two --transition curlUp,curlUpp", 'did you mean "curlUp"'),
        ("pan two --length 1.5 --duration 1", "2 transitions take 2 s"),
        ("pan two --length 0.01", "too short for 2 slides"),
        ("pan two --length 9 --hold 1", "sets the hold"),
        ("pan two --length audio", "--audio"),
        ("pan two --audio gone.mp3", 'gone.mp3" does not exist'),
        ("pan two --captions gone.csv", "gone.csv: cannot be read"),
        ("pan two --captions bad.csv --captions head.csv", "takes one table"),
        ("pan two --captions bad.csv", "bad.csv: line 2: the hold"),
        ("pan two --captions head.csv", 'did you mean "fiel"'),
        ("pan two --beat-offset 1", "--bpm"),
        ("pan two --bpm 10 --length 4", "too few beats"),
        ("pan two --zoom 0.5", "from 1 to 1000"),
        ("pan two --logo gone.png", 'gone.png" does not exist'),
        ("pan two --audio one", "there are no sounds in"),
        ("pan two --text-color reddish", "a colour"),
    ],
)
def test_mistakes_say_what_to_change(words, message, tmp_path):
    for name, count in (("empty", 0), ("one", 1), ("two", 2)):
        (tmp_path / name).mkdir()
        for index in range(count):
            photo(tmp_path / name / f"{index}.png")
    (tmp_path / "bad.csv").write_text("file,caption,hold\n0.png,Paris, France\n")
    (tmp_path / "head.csv").write_text("fiel,caption\n0.png,Paris\n")
    assert message in flipd(*words.split(), "-o", "a.gif", cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "a.gif").exists()


def test_a_film_is_no_slide_of_the_next_and_a_photo_is_never_replaced(folder):
    for name in ("1.png", "2.png"):
        photo(folder / name)
    command = ["pan", ".", "--size", "32x18", "--fps", 2, "-o"]
    flipd(*command, "film.gif", cwd=folder)
    first = (folder / "film.gif").read_bytes()
    assert "is the output" in flipd(*command, "film.gif", cwd=folder).stderr
    assert (folder / "film.gif").read_bytes() == first
    flipd(*command, "2.png", "--times", 0, cwd=folder, status=2)
    assert Image.open(folder / "2.png").size == (160, 90)


def test_earlier_outputs_are_no_slides_until_they_are_renamed(folder):
    photo(folder / "1.png")
    (folder / "film.gif").touch()
    for name in ("film.gif", "100%% sheet.jpg", "100%% sheet.jpg"):
        flipd("pan", "show", "--size", "32x18", "--times", 0, "-o", f"show/{name}", cwd=folder.parent)
    job, said = printed(folder)
    assert shown(job) == ["1.png"] and said.count("is an earlier output") == 2
    (folder / "100% sheet.jpg").rename(folder / "2.jpg")
    assert shown(printed(folder)[0]) == ["1.png", "2.jpg"]


def test_the_output_never_replaces_the_captions(folder, tmp_path):
    photo(folder / "1.png")
    table = tmp_path / "captions.csv"
    table.write_text("file,caption\n1.png,One\n")
    run = flipd("pan", folder, "--captions", table, "-o", table, "--format", "gif", "--count", 1, status=2)
    assert "replace" in run.stderr and table.read_text().startswith("file,")


@pytest.mark.parametrize("kind", ["plain", "over an output", "broken", "linked"])
def test_the_output_never_replaces_an_original(kind, folder, tmp_path):
    photo(folder / "1.png")
    original = tmp_path / "dog.gif" if kind == "linked" else folder / "dog.gif"
    command = ["pan", folder, "--size", "32x18", "--fps", 1, "--skip-broken", "-o", original]
    if kind == "over an output":
        flipd(*command)
    photo(original, save_all=True, append_images=[Image.new("RGB", (160, 90), "red")])
    if kind == "broken":
        os.truncate(original, 20)
    if kind == "linked":
        (folder / "2.gif").symlink_to(original)
    before = original.read_bytes()
    for flags in ([], ["--print-job"]):
        assert "may be an original" in flipd(*command, *flags, status=2).stderr
    assert original.read_bytes() == before


@pytest.mark.parametrize("count", [1, 2])
def test_an_upright_photo_shows_whole_over_its_blur(count, folder, studio):
    stripes = np.zeros((320, 180, 3), np.uint8) + 120
    stripes[np.arange(320) % 8 < 4] = 220
    stripes[:10], stripes[-10:] = (255, 0, 0), (0, 0, 255)
    for index in range(count):
        Image.fromarray(stripes).save(folder / f"{index}.png")
    job, _ = printed(folder, "--size", "320x180")
    for frame in studio.frames(job, np.arange(0, 8, 0.5), base=folder.parent)[..., :3]:
        middle, side = frame[:, 160], frame[:, 20]
        assert (middle[:12, 0] - middle[:12, 1]).max() > 150 and (middle[-12:, 2] - middle[-12:, 1]).max() > 150
        assert np.ptp(side) < 12 and 70 < side.mean() < 130
    before, first, after = studio.frames(job, [8 - 1 / 25, 0, 1 / 25], base=folder.parent)
    assert psnr(before, first) > psnr(first, after) - 3
    contained, _ = printed(folder, "--size", "320x180", "--fit", "contain", "--background", "lime")
    assert studio.frame(contained, base=folder.parent)[90, 20].tolist() == [0, 255, 0, 255]


@pytest.mark.parametrize("command", ["flip", "pan"])
@pytest.mark.parametrize(
    "size,centre,orientation",
    [
        ((300, 900), (150, 60), 1),
        ((300, 900), (80, 830), 6),
        ((1200, 300), (1120, 150), 3),
        ((640, 480), (60, 420), 8),
    ],
)
def test_the_subject_stays_whole_in_view(command, size, centre, orientation, folder, studio):
    upright = Image.new("RGB", size, GREY)
    ImageDraw.Draw(upright).circle(centre, 36, fill=(250, 150, 110))
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    stored = upright.rotate({1: 0, 3: 180, 6: 90, 8: 270}[orientation], expand=True)
    for name in ("1.jpg", "2.jpg"):
        stored.save(folder / name, exif=exif, quality=95)
    job, _ = printed(folder, "--size", "320x180", "--fit", "cover", "--hold", 2, "--duration", 0, command=command)
    for frame in studio.frames(job, [0, 1, 1.99, 2, 3, 3.99], base=folder.parent):
        rows, columns = np.nonzero(frame[..., 0] - frame[..., 2] > 70)
        assert len(rows) > 100 and np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)


@pytest.mark.parametrize("command", ["flip", "pan"])
def test_captions_are_only_text_and_the_printed_job_draws_the_same(command, folder, tmp_path):
    captions = ['{{name}} <b>&amp;</b> 100%d "so"', "A long day. " * 25]
    photo(folder / "a {{b}} 5%.png", color="white")
    photo(folder / "Ünï.png", size=(90, 160), color="black")
    cells = [caption.replace('"', '""') for caption in captions]
    (tmp_path / "c.csv").write_text(
        f'File,Caption\nA {{{{b}}}} 5%,"{cells[0]}"\nshow/üNÏ.PNG,"{cells[1]}"\nlost.png,x\n'
    )
    flags = ["--captions", "c.csv", "--size", "640x360", "--hold", 1, "--duration", 1, "--times", "0.5,1.3,2.5"]
    job, said = printed(folder, *flags, "-o", "again/%d.png", command=command)
    assert said == 'flipd: warning: c.csv: line 4: "lost.png" names no file of the show\n'
    faces = [job["layers"][0], transitions(job)[0]["face"]]
    assert [face["layers"][-1]["text"]["string"] for face in faces] == [escaped(text.strip()) for text in captions]
    assert flipd(command, "show", *flags, "-o", "direct/%d.png", cwd=tmp_path).stderr == said
    assert flipd("render", "-", input=json.dumps(job), cwd=tmp_path).stderr == ""
    for name in ("0.png", "1.png", "2.png"):
        assert (tmp_path / "direct" / name).read_bytes() == (tmp_path / "again" / name).read_bytes()
    # On a white photo, white letters stand on a dark plate in the lower half.
    grey = pixels(tmp_path / "direct/0.png", "L")
    rows, columns = np.nonzero(grey < 90)
    plate = grey[rows.min() : rows.max(), columns.min() : columns.max()]
    assert rows.min() > 180 and 0.04 < (plate > 200).mean() < 0.4


@pytest.mark.parametrize("command", ["flip", "pan"])
def test_warnings_speak_of_files_and_captions_and_come_once(command, folder):
    photo(folder / "1.png")
    photo(folder / "2.png")
    photo(folder / "3.png", save_all=True, append_images=[Image.new("RGB", (160, 90), "red")])
    (folder / "c.csv").write_text(f"file,caption\n1,{'w' * 100}\n2,{'word ' * 9000}\n")
    flags = ["--captions", "c.csv", "--size", "320x180", "--times", 0, "-o", "a.ppm"]
    said = flipd(command, "1.png", "2.png", "3.png", *flags, cwd=folder).stderr
    assert sorted(line.removeprefix("flipd: warning: ") for line in said.splitlines()) == [
        '"3.png" is animated, and only its first frame is drawn',
        'the caption of "1.png" has a word that is longer than a line; shorten it, or put a space in it',
        'the caption of "2.png" is too long to read at this size; shorten it',
    ]


def test_many_captions_that_do_not_fit_are_counted(folder):
    for index in range(22):
        photo(folder / f"{index}.png")
    (folder / "c.csv").write_text("file,caption\n" + "".join(f"{index},{index}{'w' * 100}\n" for index in range(22)))
    said = flipd("pan", ".", "--captions", "c.csv", "--size", "320x180", "--times", 0, "-o", "a.ppm", cwd=folder).stderr
    assert "shorten those captions" in said and "shrink" not in said


@pytest.mark.parametrize("command", ["flip", "pan"])
def test_a_length_sets_the_hold_and_transitions_take_turns(command, folder, tmp_path):
    for index in range(4):
        photo(folder / f"{index}.png")
    (tmp_path / "c.csv").write_text("file,caption,hold\n1.png,,7\n")
    flags = ["--length", 20, "--duration", 1, "--captions", "c.csv", "--transition", "curlUp, cubefromleft,pushFromTop"]
    job, _ = printed(folder, *flags, command=command)
    assert job["duration"] == 20
    assert list(zip(change_times(job)[:-1], (change["transition"] for change in transitions(job)), strict=True)) == [
        (3, "curlUp"),
        (11, "cubeFromLeft"),
        (15, "pushFromTop"),
        (19, "curlUp"),
    ]
