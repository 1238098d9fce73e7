"""`flip` and `pan` with clips as slides, and with music."""

import json

import numpy as np
import pytest
from media import ffmpeg
from PIL import Image
from support import flipd
from test_slideshows import printed, shown

SAMPLE_RATE = 8000
SMALL = ["--size", "96x54", "--fps", 10]


def make_clip(path, *options, size="96x54"):
    """Three seconds with a tone. Frame n, of ten a second, is a grey of 40 + 6n."""
    picture = f"nullsrc=s={size}:r=10:d=3,format=rgb24,geq=r=40+6*N:g=40+6*N:b=40+6*N"
    sources = ["-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", "sine=880:d=3"]
    ffmpeg(*sources, "-pix_fmt", "yuv420p", "-qp", 0, *options, "-f", "mp4", path)


def loudness(path):
    """Of the left channel, for each tenth of a second. ffmpeg's own tone has 0.088."""
    samples = np.frombuffer(
        ffmpeg("-i", path, "-af", "pan=mono|c0=c0", "-ar", SAMPLE_RATE, "-f", "f32le", "-"), np.float32
    )
    tenth = SAMPLE_RATE // 10
    return np.sqrt((samples[: len(samples) // tenth * tenth].reshape(-1, tenth) ** 2).mean(axis=1))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "show").mkdir()
    for name in ("1.png", "3.png"):
        Image.new("RGB", (96, 54), "red").save(tmp_path / "show" / name)
    return tmp_path / "show"


@pytest.mark.parametrize("command,size", [("pan", "96x54"), ("pan", "54x96"), ("flip", "96x54")])
def test_a_clip_plays_whole_between_its_neighbours(command, size, folder, studio):
    make_clip(folder / "2 {{clip}} 5%", size=size)
    job = json.loads(flipd(command, folder, *SMALL, "--hold", 1, "--duration", 0, "--print-job").stdout)
    assert job["duration"] == 5
    middles = studio.frames(job, np.arange(50) / 10 + 0.05)[:, 27, 48, :3]
    assert (middles[:10] == [255, 0, 0]).all() and (middles[40:] == [255, 0, 0]).all()
    assert np.rint((middles[10:40, 1] - 40) / 6).tolist() == list(range(30))


def test_a_clip_is_heard_while_it_shows(folder, tmp_path):
    make_clip(folder / "2.mp4", size="54x96")
    (tmp_path / "c.csv").write_text("file,caption,hold\n2,,2\n")
    flags = ["--hold", 1, "--duration", 0, "--captions", "c.csv"]
    assert flipd("pan", folder, *SMALL, *flags, "-o", "a.mp4", cwd=tmp_path).stderr == ""
    levels = loudness(tmp_path / "a.mp4")
    assert levels[:9].max() < 0.005 and levels[31:].max() < 0.005
    assert levels[11:29] == pytest.approx(0.088, abs=0.03)


def test_an_animation_repeats_in_a_folder_and_by_name(folder, studio):
    frames = [Image.new("RGB", (96, 54), color) for color in ("lime", "blue")]
    frames[0].save(folder / "2.gif", save_all=True, append_images=frames[1:], duration=200)
    job = json.loads(flipd("pan", folder, *SMALL, "--hold", 1, "--duration", 0, "--print-job").stdout)
    assert studio.frames(job, [1.1, 1.3, 1.5, 1.7])[:, 27, 48, 2].tolist() == [0, 255, 0, 255]
    assert "video" in flipd("pan", folder / "1.png", folder / "2.gif", "--print-job").stdout


def test_a_clip_of_another_kind_is_told_which_kinds_play(folder):
    ffmpeg("-f", "lavfi", "-i", "color=s=32x18:d=0.2", folder / "old.flv")
    assert "passed over 1 file" in flipd("pan", folder, "--print-job").stderr
    assert "use MP4, MOV" in flipd("pan", folder / "old.flv", "--print-job", status=2).stderr


def test_camcorders_clips_are_slides_and_their_sounds_are_not(folder):
    kinds = {"a.MTS": "mpegts", "b.AVI": "avi", "c.mpg": "mpeg", "d.wmv": "asf", "e.MOD": "vob", "f": "mpegts"}
    for name, container in kinds.items():
        ffmpeg("-f", "lavfi", "-i", "testsrc2=s=64x48:r=25:d=0.4", "-f", container, folder / name)
    for name in ("g.wma", "h.ac3"):
        ffmpeg("-f", "lavfi", "-i", "sine=d=0.4", folder / name)
    (folder / "i.ts").write_text("export const a = 1;\n")
    job, said = printed(folder)
    assert shown(job) == ["1.png", "3.png", *kinds]
    assert len(said.splitlines()) == 1 and "passed over 3 files" in said


def test_a_named_clip_shows_though_it_is_the_music_too(folder):
    make_clip(folder / "2.mp4")
    run = flipd("pan", "1.png", "2.mp4", "3.png", "--audio", "2.mp4", "--print-job", cwd=folder)
    assert shown(json.loads(run.stdout)) == ["1.png", "2.mp4", "3.png"]


def test_a_lone_clip_is_cut_with_a_warning(tmp_path):
    make_clip(tmp_path / "a.mp4")
    assert "cut by 2 s" in flipd("pan", tmp_path / "a.mp4", "--length", 1, "--print-job").stderr
    assert flipd("pan", tmp_path / "a.mp4", "--length", 3, "--print-job").stderr == ""


def test_clips_sort_by_their_own_time_and_broken_ones_are_named(folder):
    make_clip(folder / "4.mov", "-metadata", "creation_time=2001-01-01T00:00:00Z")
    job = json.loads(flipd("pan", folder, "--sort", "date", "--print-job").stdout)
    assert job["layers"][0]["video"].endswith("4.mov")
    (folder / "cut.mp4").write_bytes((folder / "4.mov").read_bytes()[:2000])
    assert 'cut.mp4" is' in flipd("pan", folder, "--print-job", status=2).stderr
    assert "cut.mp4" not in flipd("pan", folder, "--skip-broken", "--print-job").stdout


@pytest.mark.parametrize("command", ["flip", "pan"])
def test_music_repeats_and_fades_out(command, folder, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=440:d=1.5", folder / "my song.wav")
    run = flipd(command, folder, *SMALL, "--audio", folder / "my song.wav", "--length", 8, "-o", tmp_path / "a.mp4")
    assert run.stderr == ""
    levels = loudness(tmp_path / "a.mp4")
    assert len(levels) == 80 and levels[1:59].min() > 0.05
    assert levels[70] < 0.7 * levels[55] and levels[79] < 0.1 * levels[55]


def test_the_music_can_set_the_length(folder, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=440:d=7.3", tmp_path / "song.mp3")
    job = json.loads(flipd("pan", folder, "--audio", tmp_path / "song.mp3", "--length", "audio", "--print-job").stdout)
    assert job["duration"] == pytest.approx(7.3, abs=0.06)
    assert job["output"] == "out.mp4"
    said = flipd("pan", folder, "--audio", folder / "1.png", "--print-job", status=2).stderr
    assert '1.png" is a picture' in said
