"""What `pan` does by itself and what it can be told: sweeps, faces, views, cards, music and beats."""

import copy
import json
import subprocess

import numpy as np
import pytest
from media import ffmpeg, heard, level, numbered, numbers, played, tone
from PIL import Image, ImageDraw
from support import FLIPD, ROOT, art, flipd, psnr
from test_slideshows import ORIENTATION, change_times, photo, printed, transitions

# From the package python-matplotlib-data. Her head, from the cap to the chin, lies in this box.
PORTRAIT, HEAD = "/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg", (165, 15, 365, 335)
SIZES = ["320x180", "180x320", "240x240"]
# What stores an upright picture so that each of EXIF's orientations stands it up again.
STORING = dict(zip(range(2, 9), [0, 3, 1, 5, 2, 6, 4], strict=True))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "show").mkdir()
    return tmp_path / "show"


def ruler(size):
    """A picture whose red tells how far across each pixel is, and whose green how far down."""
    rows, columns = np.indices(size[::-1]) + 0.5
    return Image.fromarray(np.dstack([columns / size[0] * 255, rows / size[1] * 255, rows * 0]).round().astype("u1"))


def shown_parts(frames):
    """The left, top, right and bottom of what each frame shows of a ruler."""
    sides = [frames[:, :, 0, 0], frames[:, 0, :, 1], frames[:, :, -1, 0], frames[:, -1, :, 1]]
    return np.column_stack([side.mean(axis=1) for side in sides]) / 255


def film(studio, folder, *flags):
    job, said = printed(folder, "--fps", 10, *flags)
    assert said == ""
    for layer in job["layers"]:
        layer.update(json.loads(json.dumps(layer).replace('"show/', f'"{folder}/')))
    return played(studio, job).astype(int), job


@pytest.mark.parametrize("picture,size", [((2400, 300), "320x180"), ((900, 600), "180x320"), ((300, 1500), "320x180")])
def test_a_sweep_shows_both_ends_and_keeps_to_its_speed(picture, size, folder, studio):
    for name in ("1.png", "2.png"):
        ruler(picture).save(folder / name)
    frames, job = film(studio, folder, "--size", size)
    starts = change_times(job)
    axis = 0 if picture[0] > picture[1] else 1
    for begin, end in [(0, starts[0]), (starts[0] + 1, starts[1])]:
        parts = shown_parts(frames[round(begin * 10) : round(end * 10) + 1])
        assert parts[:, axis].min() < 0.01 and parts[:, axis + 2].max() > 0.99
        assert parts[:, 1 - axis].max() < 0.01 and parts[:, 3 - axis].min() > 0.99
        steps = np.diff(parts[:, axis])
        assert steps.min() >= 0 or steps.max() <= 0
        side = frames.shape[2 - axis] / np.mean(parts[:, axis + 2] - parts[:, axis])
        assert np.abs(parts[10:, axis] - parts[:-10, axis]).max() * side < 320 / 2 * 1.03


def test_a_sweep_with_too_little_time_stays_around_its_subject(folder, studio):
    picture = Image.new("RGB", (4000, 300), (110, 120, 130))
    ImageDraw.Draw(picture).circle((3000, 150), 80, fill=(250, 150, 110))
    for name in ("1.png", "2.png"):
        picture.save(folder / name)
    frames, _ = film(studio, folder, "--size", "320x180", "--hold", 1, "--duration", 0)
    places = [np.nonzero(frame[90, :, 0] > 200)[0].mean() for frame in frames[:10]]
    assert len(frames) == 20 and places[0] - places[9] == pytest.approx(0.9 * 160, abs=12)


def regions(box, size):
    (left, top, right, bottom), (width, height) = box, size
    area = f'a:x="{(left + right) / 2 / width}" a:y="{(top + bottom) / 2 / height}"'
    area += f' a:w="{(right - left) / width}" a:h="{(bottom - top) / height}" a:unit="normalized"'
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:m="http://www.metadataworkinggroup.com/schemas/regions/"
     xmlns:a="http://ns.adobe.com/xmp/sType/Area#" xmlns:d="http://ns.adobe.com/xap/1.0/sType/Dimensions#">
    <m:Regions rdf:parseType="Resource"><m:AppliedToDimensions d:w="{width}" d:h="{height}" d:unit="pixel"/>
    <m:RegionList><rdf:Bag><rdf:li><rdf:Description m:Type="Face"><m:Area {area}/></rdf:Description></rdf:li>
    </rdf:Bag></m:RegionList></m:Regions></rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def with_decoy(size, place):
    """A dull picture with something that draws the eye."""
    picture = Image.new("RGB", size, (110, 110, 110))
    ImageDraw.Draw(picture).circle(place, 70, fill=(250, 150, 110))
    return picture


def assert_whole_in_every_frame(frames, shape):
    """Of a blue frame around a head. It would touch the film's edge, or lose its shape, if any of it were cut."""
    for frame in frames:
        rows, columns = np.nonzero(frame[..., 2] - frame[..., :2].max(axis=2) > 110)
        assert rows.min() > 0 and rows.max() < frame.shape[0] - 1
        assert columns.min() > 0 and columns.max() < frame.shape[1] - 1
        assert np.ptp(columns) == pytest.approx(np.ptp(rows) * shape, abs=3)


@pytest.mark.parametrize("orientation,ending", [*((code, "jpg") for code in range(1, 9)), (6, "webp"), (1, "heic")])
def test_a_face_that_is_marked_stays_whole(orientation, ending, folder, studio, tmp_path):
    upright, mask = with_decoy((1200, 900), (150, 150)), Image.new("L", (1200, 900))
    for picture, ink in ((upright, (0, 0, 255)), (mask, 255)):
        ImageDraw.Draw(picture).rectangle((1020, 720, 1120, 820), fill=ink)
    if orientation > 1:
        upright, mask = (picture.transpose(STORING[orientation]) for picture in (upright, mask))
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    path = tmp_path / "1.jpg" if ending == "heic" else folder / f"1.{ending}"
    upright.save(path, exif=exif, xmp=regions(mask.getbbox(), mask.size), quality=95)
    if ending == "heic":
        subprocess.run(["vips", "copy", path, folder / "1.heic"], check=True)
    for size in SIZES:
        frames, job = film(studio, folder, "--size", size, "--fps", 2)
        assert "image" in job["layers"][0]
        assert_whole_in_every_frame(frames, 1)


@pytest.mark.parametrize("picture,corner", [((1500, 1000), (1000, 380)), ((1000, 1500), (-100, 900))])
def test_a_face_that_only_the_detector_finds_stays_whole(picture, corner, folder, studio):
    scene, portrait = with_decoy(picture, (300, 150)), Image.open(PORTRAIT).convert("L").convert("RGB")
    ImageDraw.Draw(portrait).rectangle(HEAD, outline=(0, 0, 255), width=12)
    scene.paste(portrait, corner)
    scene.save(folder / "1.jpg", quality=95)
    for size in SIZES:
        frames, job = film(studio, folder, "--size", size, "--fps", 2, "--zoom", 2)
        assert "image" in job["layers"][0]
        assert_whole_in_every_frame(frames, (HEAD[2] - HEAD[0]) / (HEAD[3] - HEAD[1]))


def test_the_table_sends_a_pan_through_its_stops(folder, studio, tmp_path):
    for name in ("1.png", "2.png", "3.png"):
        ruler((1280, 720)).save(folder / name)
    table = "file,views,transition\n1,14% 18% 8x > 86% 81% 8x > whole,\n2,right > left,pushFromTop\n3,still,\n"
    (tmp_path / "c.csv").write_text(table)
    frames, job = film(studio, folder, "--size", "320x180", "--captions", "c.csv", "--no-loop")
    first, second, third, _ = (round(time * 10) for time in change_times(job))
    parts = shown_parts(frames)
    for x, y, half in [(0.14, 0.18, 1 / 16), (0.86, 0.81, 1 / 16), (0.5, 0.5, 0.5)]:
        stop = [x - half, y - half, x + half, y + half]
        assert np.count_nonzero(np.abs(parts[: first + 1] - stop).max(axis=1) < 0.006) >= 5
    # It pulls back on its way across the map.
    assert (parts[: first // 2, 2] - parts[: first // 2, 0]).max() > 0.6
    assert parts[first + 10, 2] > 0.99 > parts[second, 2] and parts[second, 0] < 0.01 < parts[first + 10, 0]
    assert transitions(job)[0]["transition"] == "pushFromTop"
    assert np.array_equal(frames[second + 11], frames[third - 1])


def test_a_drawing_and_a_transparent_picture_stand_still_and_show_whole(folder, studio):
    (folder / "1.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30"><path d="M0 0H40V30H0ZM2 2V28H38V2Z"/></svg>'
    )
    cutout = Image.new("RGBA", (400, 300))
    ImageDraw.Draw(cutout).rectangle((0, 0, 399, 299), outline="white", width=20)
    cutout.save(folder / "2.png")
    ruler((400, 300)).convert("RGBA").save(folder / "3.png")
    frames, _ = film(studio, folder, "--size", "320x180")
    for index, (ink, ground) in enumerate([(0, 255), (255, 0)]):
        early, late = frames[index * 40 + 1], frames[index * 40 + 29]
        assert np.array_equal(early, late)
        assert early[[2, -3, 90, 90, 90], [160, 160, 44, 10, 160], 0].tolist() == [ink, ink, ink, ground, ground]
    assert not np.array_equal(frames[81], frames[109])


@pytest.mark.parametrize("flags", [[], ["--fit", "blur"], ["--focus", "center"], ["--size", "90x160"]])
def test_a_loop_has_no_frame_twice_and_no_jump(flags, folder, studio):
    for name in ("1.png", "2.png"):
        ruler((800, 600)).save(folder / name)
    frames, job = film(studio, folder, "--size", "160x90", *flags)
    assert len(frames) == 80 and "duration" not in job
    # The first slide's own clock can be run a frame back from where the film starts.
    earlier = copy.deepcopy(job)
    for keys in [earlier["layers"][0], *earlier["layers"][0].get("layers", [])]:
        for animation in keys.get("animations", []):
            if animation.get("start", 0) == -1:
                animation["start"] += 0.1
    assert psnr(studio.frame(earlier), frames[-1]) > 55


def test_the_printed_job_is_short_and_its_slides_can_be_moved_and_added(folder, studio):
    colors = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (0, 255, 255)]
    for index, color in enumerate(colors):
        photo(folder / f"{index}.png", size=(1600 if index == 2 else 160, 90), color=color)
    assert len(flipd("pan", folder.name, "--print-job", cwd=folder.parent).stdout.splitlines()) <= 36
    frames, job = film(studio, folder, "--size", "32x18")
    animations = job["layers"][0]["animations"]
    green, blue = (animations.index(change) for change in transitions(job)[:2])
    animations[green], animations[blue] = animations[blue], animations[green]
    animations.insert(green, copy.deepcopy(animations[blue]))
    edited = played(studio, job)
    assert len(edited) == len(frames) + 40
    middles = [tuple(frame[9, 16, :3]) for frame in edited]
    assert [middles.count(color) // 10 for color in colors[1:]] == [6, int(animations[blue]["hold"]), 3, 3]
    assert middles.index(colors[1]) < middles.index(colors[2])


def test_cards_a_logo_and_an_ending(folder, studio, tmp_path):
    photo(folder / "1.png", color=(200, 0, 0))
    photo(folder / "2.png", color=(0, 0, 200))
    photo(folder / "logo.png", size=(60, 30), color=(0, 255, 0))
    flags = ["--size", "320x180", "--title", "{{Elm}} <b>\nsmall", "--end", "End", "--logo", "show/logo.png"]
    frames, _ = film(studio, folder, *flags, "--text-color", "yellow", "--font", "DejaVu Serif")
    assert len(frames) == 161
    title, ending, last = frames[0], frames[125], frames[-1]
    assert title[170, 10, :3] == pytest.approx([100, 0, 0], abs=3) and np.array_equal(title, frames[29])
    assert ending[170, 10, :3] == pytest.approx([0, 0, 100], abs=3)
    written = np.flatnonzero((title[..., :2].min(axis=2) > 128).any(axis=1))
    heading, detail = np.split(written, np.flatnonzero(np.diff(written) > 1) + 1)
    assert len(heading) > 1.5 * len(detail)
    logos = (frames[..., :3] == [0, 255, 0]).all(axis=3)
    assert logos[:150, 15, 300].all() and logos[125].sum() > 5 * logos[0].sum()
    assert last[..., :3].max() == 0
    assert change_times(printed(folder, *flags, "--length", 60)[0]) == [3, 29, 55, 59, 60]
    looped, _ = film(studio, folder, *flags, "--loop")
    assert len(looped) == 160 and psnr(looped[-1], looped[0]) > 35


def test_a_clip_is_trimmed_slowed_and_never_makes_the_film_longer(folder, studio, tmp_path):
    numbered(folder / "1.mp4", 100, fps=10)
    numbered(
        folder / "2.mov", 120, fps=120, options="-movflags use_metadata_tags -metadata com.apple.quicktime.model=X"
    )
    (tmp_path / "c.csv").write_text("file,trim,rate\n1,2s-4s,2x\n")
    frames, _ = film(studio, folder, "--size", "96x32", "--duration", 0, "--captions", "c.csv")
    assert numbers(frames) == [*range(20, 40, 2), *range(0, 120, 3)]
    (tmp_path / "c.csv").write_text("file,hold\n1,1\n2,1\n")
    assert len(film(studio, folder, "--size", "96x32", "--captions", "c.csv")[0]) == 40
    (tmp_path / "c.csv").write_text("file,trim\n2,\n1,20-30\n")
    said = flipd("pan", folder, "--captions", "c.csv", "--print-job", cwd=tmp_path, status=2).stderr
    assert "c.csv: line 3: the trim starts at 20 s" in said


def test_songs_follow_each_other_and_sink_under_a_clip(folder, tmp_path):
    photo(folder / "1.png")
    photo(folder / "3.png")
    silent = numbered(tmp_path / "silent.mp4", 60)
    ffmpeg("-i", silent, "-i", tone(tmp_path / "voice.wav", 2, pitch=3000), "-c", "copy", folder / "2.mkv")
    tone(folder / "10.wav", 7, pitch=1000)
    tone(folder / "9.wav", 1.5, pitch=500)
    flags = ["--size", "96x54", "--audio", folder, "--length", "audio", "--duration", 0]
    assert flipd("pan", folder, *flags, "-o", tmp_path / "a.mp4").stderr == ""
    sound = heard(tmp_path / "a.mp4")
    assert len(sound) / 48000 == pytest.approx(8.5, abs=0.06)
    spans = [(0.2, 1.4), (1.6, 2.8), (3.4, 5.1), (5.9, 6.4)]
    wanted = {500: [0.25, 0, 0, 0], 1000: [0, 0.25, 0.05, 0.25], 3000: [0, 0, 0.25, 0]}
    for pitch, levels in wanted.items():
        assert [level(sound, *span, pitch) for span in spans] == pytest.approx(levels, abs=0.015)


@pytest.mark.parametrize("command", ["flip", "pan"])
def test_changes_fall_on_the_beat(command, folder, studio):
    for index, color in enumerate(["red", "lime", "blue"]):
        photo(folder / f"{index}.png", color=color)
    flags = ["--size", "64x36", "--bpm", 70, "--beat-offset", 0.2, "--hold", 3, "--duration", 0.5]
    job, _ = printed(folder, *flags, command=command)
    for index, beat in enumerate([4, 8]):
        time = 0.2 + beat * 60 / 70
        before, after = studio.frames(job, [time - 0.03, time + 0.03], base=folder.parent)[:, 18, 32, :3]
        assert (before.argmax(), after.argmax()) == (index, index + 1)


@pytest.mark.parametrize("size", ["1920x1080", "1080x1920"])
def test_the_manuals_tour_of_a_house(size, tmp_path):
    page = (ROOT / "docs/slideshows.md").read_text().split("## A tour of a house")[1].split("\n## ")[0]
    blocks = [block for block in page.split("\n\n") if block.startswith(" " * 7)]
    table, _, command = ("\n".join(line[7:] for line in block.splitlines()) for block in blocks[:3])
    (tmp_path / "house").mkdir()
    (tmp_path / "tour.csv").write_text(table)
    for row in table.splitlines()[1:]:
        name = row.split(",")[0]
        if name.endswith(".svg"):
            (tmp_path / "house" / name).write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"/>')
        else:
            Image.open(art("hills.jpg")).save(tmp_path / "house" / name)
    photo(tmp_path / "logo.png")
    tone(tmp_path / "song.mp3", 5)
    command = command.replace("flipd", FLIPD).replace("1920x1080", size) + " --pixel-ratio 0.1 --fps 2"
    run = subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (0, "")
    assert len(heard(tmp_path / "tour.mp4")) > 30 * 48000
