"""Clips from camcorders, capture cards and video calls: odd containers, fields, and sizes that change."""

import os
import subprocess

import numpy as np
import pytest
from media import clip_job, encode, ffmpeg, lavfi, noting_calls, numbered, numbers, played
from support import contents

# A clip at this scale is too large to be kept whole, so it is sought as a real one is.
LARGE = 8
CONTAINERS = {
    "MTS": ("a.mts", "-c:v libx264 -bf 3 -mpegts_m2ts_mode 1"),
    "MPEG-2 in a transport stream": ("a.ts", "-c:v mpeg2video -bf 2"),
    "MPG": ("a.mpg", "-c:v mpeg2video -bf 2"),
    "MPEG-1": ("a.mpg", "-c:v mpeg1video"),
    "H.264 in an MPG": ("a.mpg", "-c:v libx264 -bf 3"),
    "Motion JPEG": ("a.avi", "-c:v mjpeg -pix_fmt yuvj422p"),
    "MPEG-4 in an AVI": ("a.avi", "-c:v mpeg4 -bf 2"),
    "Xvid": ("a.avi", "-c:v libxvid -bf 2"),
    "H.264 in an AVI": ("a.avi", "-c:v libx264 -bf 3"),
    "WMV": ("a.wmv", "-c:v wmv2"),
    "an AVI that mkvmerge has remuxed": ("a.avi", "-c:v mpeg4 -bf 2"),
}


@pytest.mark.parametrize("kind", CONTAINERS)
def test_every_frame_shows_in_a_run_and_after_a_seek(studio, render, tmp_path, kind):
    name, options = CONTAINERS[kind]
    path = numbered(tmp_path / name, 150, 25, f"-g 12 -q:v 3 {options}", scale=LARGE)
    if "mkvmerge" in kind:
        subprocess.run(["mkvmerge", "-q", "-o", tmp_path / "a.mkv", path], check=True)
        path = str(tmp_path / "a.mkv")
    job = clip_job(path, fps=25)
    run = played(studio, job)
    assert numbers(run) == [*range(150), 149]
    backwards = [149, 148, 121, 120, 119, 118, 97, 13, 0]
    assert (studio.frames(job, [index / 25 for index in backwards]) == run[backwards]).all()
    said = render(job, {"path": "%d.ppm", "frames": [140, 140]}, env=noting_calls(tmp_path)).stderr
    assert "warning" not in said
    assert all(" -ss " in call for call in (tmp_path / "calls").read_text().splitlines())


def test_a_recording_that_begins_between_keyframes_plays(studio, tmp_path):
    numbered(tmp_path / "a.ts", 75, 25, "-c:v libx264 -g 25 -sc_threshold 0", scale=LARGE)
    data = (tmp_path / "a.ts").read_bytes()
    (tmp_path / "b.ts").write_bytes(data[len(data) // 188 // 6 * 188 :])
    shown = numbers(played(studio, clip_job(str(tmp_path / "b.ts"), fps=25)))
    assert shown[-51:] == [*range(25, 75), 74]
    assert set(shown[:-51]) <= {25}


@pytest.mark.parametrize("name", ["a.ts", "a.mpg"])
def test_two_recordings_in_one_stream_are_refused(render, tmp_path, name):
    numbered(tmp_path / name, 50, 25, "-q:v 1", scale=LARGE)
    (tmp_path / "b").write_bytes((tmp_path / name).read_bytes() * 2)
    assert "has a clock that jumps" in render(clip_job("b"), "a.rgba", status=2).stderr


@pytest.mark.parametrize("name", ["a.avi", "a.wmv"])
def test_a_cut_off_avi_or_wmv_is_refused(render, tmp_path, name):
    path = numbered(tmp_path / name, 100, scale=LARGE)
    os.truncate(path, os.path.getsize(path) * 2 // 3)
    assert "is cut off" in render(clip_job(name), "a.rgba", status=2).stderr


INTERLACED = {
    "top first": ("a.mp4", "tff", "-c:v libx264 -flags +ildct+ilme -x264-params tff=1"),
    "bottom first": ("a.mts", "bff", "-c:v libx264 -flags +ildct+ilme -x264-params bff=1"),
    "MPEG-2": ("a.mpg", "tff", "-c:v mpeg2video -bf 2 -q:v 2 -flags +ildct+ilme"),
    "DV": ("a.avi", "bff", "-c:v dvvideo"),
    "ProRes": ("a.mov", "tff", "-c:v prores -flags +ildct -pix_fmt yuv422p10le"),
    "by its container alone": ("a.mkv", "tff", "-c:v ffvhuff -field_order tt"),
}


@pytest.mark.parametrize("kind", INTERLACED)
def test_an_interlaced_clip_has_no_combs_and_the_same_bytes_alone(render, tmp_path, kind):
    name, order, options = INTERLACED[kind]
    sources = [*lavfi("color=black:720x576:r=50:d=2"), *lavfi("color=white:80x576:r=50:d=2")]
    moving = f"overlay=x=t*300,interlace=scan={order}:lowpass=0,format=yuv420p"
    ffmpeg(*sources, "-filter_complex", moving, "-g", 12, *options.split(), tmp_path / name)
    job = {"size": [720, 8], "fps": 25, "layers": [{"size": [720, 576], "video": name}]}
    render(job, ["run/%02d.ppm", "a.rgba"])
    frames = np.fromfile(tmp_path / "a.rgba", np.uint8).reshape(-1, 8, 720, 4)[..., 1].astype(int)
    assert len({frame[4].argmax() for frame in frames}) == 50
    assert (np.abs(np.diff(frames[:49], axis=1)) > 100).sum() == 0
    for index in (36, 37, 49):
        render(job, {"path": "alone/%02d.ppm", "frames": [index, index]})
    assert contents(tmp_path / "alone").items() <= contents(tmp_path / "run").items()


def test_a_progressive_clip_in_a_codec_of_television_keeps_its_fine_lines(studio, tmp_path):
    frames = np.zeros((4, 48, 64, 3), int)
    frames[0::2, 0::2], frames[1::2, 1::2] = 255, 255
    shown = studio.frame(clip_job(encode(tmp_path / "a.mpg", frames, 25, "-c:v mpeg2video -q:v 1"), (64, 48)), 0.08)
    assert np.abs(shown[..., :3] - frames[2]).max() < 30


@pytest.mark.parametrize("second", [(180, 320), (160, 90), (640, 180), (241, 181)])
@pytest.mark.parametrize(("ending", "codec"), [("webm", "libvpx"), ("ts", "libx264")])
def test_a_clip_that_changes_size_keeps_its_proportions(studio, tmp_path, second, ending, codec):
    for index, (width, height) in enumerate([(320, 180), second]):
        frames = np.full((10, height, width, 3), 128)
        frames[:, height // 2 - 30 : height // 2 + 30, width // 2 - 30 : width // 2 + 30] = 255
        form = "yuv444p" if codec == "libx264" and width % 2 else "yuv420p"
        encode(tmp_path / f"{index}.{ending}", frames, 10, f"-c:v {codec} -pix_fmt {form} -bf 0")
    (tmp_path / "list").write_text(f"file 0.{ending}\nfile 1.{ending}\n")
    ffmpeg("-f", "concat", "-i", tmp_path / "list", "-c", "copy", tmp_path / f"a.{ending}")
    job = {"size": [320, 180], "fps": 10, "layers": [{"video": str(tmp_path / f"a.{ending}")}]}
    frames = played(studio, job)
    for frame, side in ((frames[5], 60), (frames[15], 60 * min(320 / second[0], 180 / second[1]))):
        rows, columns = np.nonzero(frame[..., 1] > 192)
        assert [np.ptp(rows) + 1, np.ptp(columns) + 1] == pytest.approx([side, side], abs=2)
        assert [rows.mean(), columns.mean()] == pytest.approx([90, 160], abs=2.5)
