"""Every output format, read back by another decoder."""

import json
import os
import subprocess

import numpy as np
import pytest
from PIL import Image
from players import by_pillow as animation
from support import FLIPD, art, contents, flip_job, pixels, psnr, save


def video(path):
    probe = subprocess.run(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path], capture_output=True, check=True
    )
    stream = json.loads(probe.stdout)["streams"][0]
    command = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 3).astype(int), stream


@pytest.mark.parametrize("ending,floor", [("ppm", 70), ("png", 70), ("jpg", 30), ("webp", 27), ("gif", 32)])
def test_a_file_a_frame(ending, floor, render, studio, tmp_path):
    render(flip_job(), f"out/{'100%% ' if ending == 'ppm' else ''}%03d.{ending}")
    files = sorted((tmp_path / "out").iterdir())
    assert [path.name.removeprefix("100% ") for path in files] == [f"{index:03d}.{ending}" for index in range(13)]
    assert Image.open(files[0]).format == {"jpg": "JPEG"}.get(ending, ending.upper())
    for path, expected in zip(files, studio.frames(flip_job(), np.arange(13) / 30), strict=True):
        assert psnr(pixels(path), expected) > floor


@pytest.mark.parametrize("kind", ["ppm", "rgba"])
def test_a_stream_and_a_pipe_hold_the_frames_in_order(kind, render, tmp_path):
    job = flip_job(duration=5)
    render(job, f"out/%04d.{kind}")
    expected = b"".join(data for _, data in sorted(contents(tmp_path / "out").items()))
    render(job, f"all.{kind}", "--workers", 3)
    assert (tmp_path / f"all.{kind}").read_bytes() == expected
    assert render(job, f"x.{kind}", "-o", "-", "--workers", 3, text=False).stdout == expected


def test_frames_times_and_count(render, tmp_path):
    render(flip_job(), "all/%d.ppm")
    every = contents(tmp_path / "all")
    for keys, picked in [
        ({"frames": [3, 4]}, {3: 3, 4: 4}),
        ({"times": [0.2, 0]}, {0: 6, 1: 0}),
        ({"count": 3}, {0: 0, 1: 6, 2: 12}),
        ({"frames": [2, 8], "count": 2}, {0: 2, 1: 8}),
    ]:
        name = "".join(keys)
        render(flip_job(), {"path": f"{name}/%d.ppm", **keys})
        assert contents(tmp_path / name) == {f"{number}.ppm": every[f"{frame}.ppm"] for number, frame in picked.items()}


@pytest.mark.parametrize("ending", ["gif", "webp"])
@pytest.mark.parametrize("fps", [24, 30, 60])
def test_an_animation_lasts_as_long_as_its_job(ending, fps, render, studio, tmp_path):
    job = flip_job(fps=fps) | {"duration": 4}
    job["layers"][1]["animations"] = [{"duration": 4, "easing": "linear", "to": {"rotateZ": 360}}]
    run = render(job, f"a.{ending}")
    frames, delays = animation(tmp_path / f"a.{ending}")
    is_thinned = ending == "gif" and fps == 60
    assert (sum(delays), len(frames)) == (4000, 200 if is_thinned else 4 * fps)
    assert ("50 frames a second" in run.stderr) == is_thinned
    assert Image.open(tmp_path / f"a.{ending}").info["loop"] == 0
    for frame, expected in zip(frames[[0, -1]], studio.frames(job, [0, 4 - 1 / fps]), strict=True):
        assert psnr(frame, expected) > 27


def test_loop_matte_and_quality(render, tmp_path):
    sticker = {"size": [160, 160], "layers": [{"image": art("sticker.png"), "animations": [{"to": {"scale": 0.3}}]}]}
    render(sticker, {"path": "once.gif", "loop": False, "matte": "navy"})
    assert "loop" not in Image.open(tmp_path / "once.gif").info
    assert animation(tmp_path / "once.gif")[0][-1, 0, 0].tolist() == [0, 0, 128, 255]
    render(sticker, {"path": "clear.gif", "matte": "none"})
    render(sticker, {"path": "clear.webp", "loop": False})
    assert Image.open(tmp_path / "clear.webp").info["loop"] == 1
    for name in ("clear.gif", "clear.webp"):
        solid = (animation(tmp_path / name)[0][..., 3] > 127).sum(axis=(1, 2))
        assert solid[-1] / solid[0] == pytest.approx(0.09, abs=0.01)
    for ending in ("jpg", "webp", "gif", "mp4"):
        for quality in (10, 95):
            render(flip_job((320, 240)), {"path": f"{quality}.{ending}", "times": [0], "quality": quality})
        assert (tmp_path / f"10.{ending}").stat().st_size < (tmp_path / f"95.{ending}").stat().st_size * 0.8


def test_gif_gradients_neither_band_nor_crawl(render, studio, tmp_path):
    y, x = np.mgrid[:200, :300]
    Image.fromarray(np.uint8(np.dstack([x * 0.8, y * 1.2, 250 - x * 0.4 - y * 0.5]))).save(tmp_path / "sky.png")
    card = {"size": [40, 56], "position": [40, 40], "image": art("star.png"), "animations": [{"to": {"rotateY": 180}}]}
    job = {"size": [300, 200], "layers": [{"image": str(tmp_path / "sky.png")}, card]}
    render(job, "a.gif")
    frames, _ = animation(tmp_path / "a.gif")
    assert (frames[:, :, 80:] == frames[0, :, 80:]).all()
    error = (frames[0] - studio.frame(job))[:, 80:, :3]
    # The eye averages dither away, but not bands.
    assert np.sqrt(np.mean(error.reshape(50, 4, 55, 4, 3).mean(axis=(1, 3)) ** 2)) < 0.4 * np.sqrt(np.mean(error**2))
    job["layers"] = [
        job["layers"][0] | {"scale": 1.2, "animations": [{"easing": "linear", "to": {"translate": [2, 0]}}]}
    ]
    render(job, "b.gif")
    assert np.diff(animation(tmp_path / "b.gif")[0], axis=0).any(axis=3).mean() < 0.05


@pytest.mark.parametrize("ending", ["png", "ppm", "jpg"])
def test_a_sheet(ending, render, studio, tmp_path):
    render(flip_job(), {"path": f"sheet.{ending}", "count": 5, "columns": 3})
    sheet = pixels(tmp_path / f"sheet.{ending}")
    assert sheet.shape == (144, 288, 4)
    for index, frame in enumerate(studio.frames(flip_job(), np.arange(5) / 10)):
        assert psnr(sheet[index // 3 * 72 :, index % 3 * 96 :][:72, :96], frame) > (30 if ending == "jpg" else 70)
    assert sheet[120, 250].tolist() == ([0] * 4 if ending == "png" else [255] * 4)


@pytest.mark.parametrize("ending", ["mp4", "webm"])
def test_an_odd_video_has_the_right_colours_and_length(ending, render, tmp_path):
    colours = [[220, 30, 40], [20, 180, 60], [30, 60, 230]]
    bands = [{"frame": [0, 223 * i, 375, 223], "background": [c / 255 for c in rgb]} for i, rgb in enumerate(colours)]
    job = {"size": [375, 667], "fps": 24, "duration": 0.5, "layers": bands}
    render(job, f"-a 'b'.{ending}")
    (tmp_path / f"piped.{ending}").write_bytes(render(job, f"x.{ending}", "-o", "-", text=False).stdout)
    for name in ("-a 'b'", "piped"):
        frames, stream = video(tmp_path / f"{name}.{ending}")
        assert frames.shape == (12, 668, 376, 3)
        assert [stream[key] for key in ("pix_fmt", "color_space", "r_frame_rate")] == ["yuv420p", "bt709", "24/1"]
        assert np.abs(frames[6, [100, 330, 667]][:, [100, 375]] - np.array(colours)[:, None]).max() <= 4


@pytest.mark.parametrize(
    "script,message", [(None, "apt install ffmpeg"), ("echo no codec >&2; echo x; exit 1", "no codec")]
)
def test_a_missing_or_failing_ffmpeg_leaves_no_file(script, message, render, tmp_path):
    if script:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
    run = render(flip_job((640, 480)), "out/a.mp4", env={**os.environ, "PATH": str(tmp_path)}, status=1)
    assert "ffmpeg" in run.stderr and message in run.stderr
    assert not list(tmp_path.glob("out/*"))


def test_a_closed_pipe_ends_the_job(tmp_path):
    job = save(tmp_path / "job.json", flip_job(duration=10000))
    with subprocess.Popen([FLIPD, "render", job, "-o", "-"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.read(2) == b"P6"
        run.stdout.close()
        assert run.wait(timeout=60) == 1 and b"broken pipe" in run.stderr.read()


def test_older_files_are_replaced_and_nothing_else_is_touched(render, tmp_path):
    render(flip_job(), "out/%d.ppm")
    (tmp_path / "out/notes.txt").write_text("mine")
    before = contents(tmp_path / "out")
    run = render(flip_job(duration=0.1), "out/%d.ppm")
    after = contents(tmp_path / "out")
    assert "higher-numbered frames" in run.stderr
    assert after.keys() == before.keys() and {name for name in after if after[name] != before[name]} == {
        "1.ppm",
        "2.ppm",
        "3.ppm",
    }


@pytest.mark.parametrize(
    "output", ["in/0.png", "in/%d.png", "link/../link/%d.png", {"path": "job.json", "format": "ppm"}]
)
def test_an_input_is_never_replaced(output, render, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "link").symlink_to("in")
    Image.new("RGB", (4, 4)).save(tmp_path / "in/0.png")
    assert "own input" in render({"size": [8, 8], "layers": [{"image": "in/0.png"}]}, output, status=2).stderr
    assert Image.open(tmp_path / "in/0.png").size == (4, 4)


def test_a_large_gif_and_the_encoders_memory_limit(render, tmp_path):
    render({"size": [3000, 3000], "background": "teal"}, "a.gif")
    assert pixels(tmp_path / "a.gif")[-1, -1].tolist() == [0, 128, 128, 255]
    sheet = {"path": "b.png", "count": 1600, "columns": 40}
    assert "the encoder needs" in render({"size": [200, 200]}, sheet, "--limit", "workerMemory=220M", status=1).stderr


def test_a_moving_shadow_leaves_no_trail_in_a_gif(render, tmp_path):
    card = {"frame": [20, 30, 40, 40], "image": art("star.png"), "shadow": {}}
    card["animations"] = [{"duration": 1, "to": {"translate": [200, 0]}}]
    render({"size": [300, 100], "background": "#eceef2", "layers": [card]}, "a.gif")
    assert (animation(tmp_path / "a.gif")[0][-1, :, :180, :3] == [0xEC, 0xEE, 0xF2]).all()
