"""Animations that workers encode in pieces, and videos, held against the raw frames by two outside decoders."""

import json
import os
import random
import re
import signal
import time

import numpy as np
import pytest
from PIL import Image
from players import at_rate, blurred, by_ffmpeg, by_pillow, decode, probe
from support import art, contents, flip_job, flipd, pixels, premultiplied, psnr, save, until, with_ffmpeg

ENDINGS = ["gif", "webp", "apng"]
FPS = 25
FLOORS = {"gif": 30, "webp": 27, "apng": 70}


def sticker(size):
    """Something with black and with soft edges, which moves, rests, and shrinks."""
    moves = [{"duration": 0.3, "to": {"translate": [size[0] / 4, 0]}}, {"start": 0.6, "to": {"scale": 0.4}}]
    dot = {"size": [6, 6], "background": "black"}
    layer = {"size": [size[1] * 0.8] * 2, "image": art("sticker.png"), "layers": [dot], "animations": moves}
    return {"size": size, "layers": [layer]}


def resting(size):
    job = flip_job(size, duration=0.2) | {"duration": 1.2}
    job["layers"][1]["animations"][0]["start"] = 0.5
    return job


SCENES = {
    "opaque": flip_job(duration=0.8),
    "odd": flip_job((97, 71), duration=0.7),
    "transparent": sticker([81, 63]),
    "equal frames": resting((96, 72)),
    "all equal": flip_job() | {"layers": flip_job()["layers"][:1], "duration": 1},
    "one frame": flip_job() | {"duration": 0},
    "one pixel": {"size": [1, 1], "layers": [{"background": "red", "animations": [{"to": {"background": "blue"}}]}]},
    "empty": {"size": [5, 3], "duration": 0.5},
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("scene", SCENES)
def test_both_decoders_show_the_raw_frames(scene, ending, render, studio, tmp_path):
    job = SCENES[scene] | {"fps": FPS}
    count = json.loads(render(job, {"path": f"a.{ending}", "matte": "none"}, "--json").stdout)["frameCount"]
    expected = studio.frames(job, np.arange(count) / FPS)
    if ending == "gif":
        expected[..., 3] = np.where(expected[..., 3] >= 128, 255, 0)
    for player in (by_pillow, by_ffmpeg):
        frames, delays = player(tmp_path / f"a.{ending}")
        assert sum(delays) == count * 1000 // FPS or len(frames) == 1
        shown = frames.repeat(count, 0) if len(frames) == 1 else at_rate(frames, delays, FPS)
        assert np.array_equal(shown[..., 3], expected[..., 3])
        assert min(map(psnr, premultiplied(shown), premultiplied(expected))) > FLOORS[ending]


def test_a_webp_joins_equal_frames_across_pieces(render, tmp_path):
    render(resting((96, 72)) | {"fps": FPS}, "a.webp")
    assert by_pillow(tmp_path / "a.webp")[1] == [520, 40, 40, 40, 40, 40, 480]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("scene", [resting, sticker])
def test_workers_and_pipes_do_not_change_the_bytes(scene, ending, render, tmp_path):
    job, keys = scene([200, 150]) | {"fps": 50}, {"matte": "none"} if scene is sticker else {}
    for workers in (1, 3):
        render(job, {"path": f"{workers}.{ending}", **keys}, "--workers", workers)
    piped = render(job, {"path": f"x.{ending}", **keys}, "-o", "-", text=False).stdout
    assert (tmp_path / f"1.{ending}").read_bytes() == (tmp_path / f"3.{ending}").read_bytes() == piped


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_worker_killed_in_mid_piece_changes_nothing(ending, daemon, tmp_path):
    job, rng = flip_job((640, 480), duration=12, output=f"{tmp_path}/a.{ending}"), random.Random(ending)
    daemon.run(job)
    expected = contents(tmp_path)
    job_id = daemon.submit(job)
    for share in (10, 100):
        until(lambda share=share: daemon.status(job_id)["framesDone"] > share)
        # Progress is reported between pieces, so this moves the kill to a seeded moment within one.
        time.sleep(rng.uniform(0, 0.01))
        os.kill(rng.choice(daemon.workers), signal.SIGKILL)
    assert daemon.wait(job_id)["state"] == "done" and contents(tmp_path) == expected
    assert "is replaced" in daemon.log.read_text()


@pytest.mark.parametrize(("keys", "plays"), [({}, 0), ({"loop": False}, 1), ({"plays": 1}, 1), ({"plays": 3}, 3)])
def test_plays(keys, plays, render, tmp_path):
    render(flip_job(), [{"path": f"a.{ending}", **keys} for ending in ENDINGS])
    loops = [Image.open(tmp_path / f"a.{ending}").info.get("loop") for ending in ENDINGS]
    # A GIF counts the plays after the first.
    assert loops == [{0: 0, 1: None, 3: 2}[plays], plays, plays]


@pytest.mark.parametrize("ending", ["webp", "apng"])
@pytest.mark.parametrize("fps", [90, 95, 100, 240])
def test_no_frame_is_so_short_that_browsers_slow_it(ending, fps, render, tmp_path):
    spin = {"duration": 2, "easing": "linear", "to": {"rotateZ": 700}}
    job = {"size": [32, 32], "fps": fps, "duration": 2, "layers": [{"image": art("star.png"), "animations": [spin]}]}
    run = render(job, f"a.{ending}")
    delays = by_pillow(tmp_path / f"a.{ending}")[1]
    assert min(delays) > 10 and sum(delays) == 2000 and ("dropped" in run.stderr) == (fps > 90)


def test_several_png_frames_in_one_file_are_an_animation(render, tmp_path):
    render(flip_job(), ["a.png", "a.apng", {"path": "still.png", "times": [0]}])
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "a.apng").read_bytes()
    assert [Image.open(tmp_path / name).is_animated for name in ("a.png", "still.png")] == [True, False]


def test_a_card_leaves_no_ghost_on_a_gradient(render, tmp_path):
    y = np.linspace(0, 1, 200)[:, None, None]
    Image.fromarray(np.uint8(np.repeat((1 - y) * [30, 41, 59] + y * [99, 102, 241], 320, 1))).save(tmp_path / "sky.png")
    card = {"size": [80, 110], "position": [60, 100], "image": art("hills.jpg"), "shadow": {"radius": 14}}
    card["animations"] = [{"duration": 1.5, "to": {"position": [260, 100], "rotateY": 360}}]
    job = {"size": [320, 200], "fps": FPS, "duration": 2, "layers": [{"image": "sky.png"}, card]}
    render(job, ["a.gif", {"path": "last.png", "frames": [49, 49]}])
    error = by_pillow(tmp_path / "a.gif")[0][-1] - pixels(tmp_path / "last.png")
    assert np.abs(blurred(error[..., :3], 2))[:, :180].max() <= 3


@pytest.mark.parametrize("keys", [{"lossy": 30}, {"lossy": 100}])
def test_a_lossy_gif_keeps_thin_clear_gaps(keys, render, studio, tmp_path):
    dark = np.random.default_rng(1).integers(0, 40, (60, 60, 4), np.uint8)
    dark[..., 3] = np.where(np.arange(60) % 3, 255, 0)
    Image.fromarray(dark).save(tmp_path / "comb.png")
    move = {"duration": 2, "easing": "linear", "to": {"translate": [20, 0]}}
    job = {"size": [120, 60], "fps": 10, "layers": [{"image": str(tmp_path / "comb.png"), "animations": [move]}]}
    render(job, {"path": "a.gif", "matte": "none", **keys})
    frames, _ = by_pillow(tmp_path / "a.gif")
    assert np.array_equal(frames[..., 3] > 0, studio.frames(job, np.arange(21) / 10)[..., 3] >= 128)


@pytest.mark.parametrize("moves", [True, False])
def test_still_parts_of_a_transparent_gif_keep_their_colours_where_pieces_meet(moves, render, tmp_path):
    move = {"duration": 3, "easing": "linear", "to": {"position": [140, 145]}}
    star = {"size": [30, 30], "position": [20, 145], "image": art("star.png"), "animations": [move] * moves}
    card = {"size": [120, 120], "cornerRadius": 15, "image": art("hills.jpg")}
    render({"size": [160, 160], "fps": FPS, "duration": 3, "layers": [card, star]}, {"path": "a.gif", "matte": "none"})
    for player in (by_pillow, by_ffmpeg):
        still = player(tmp_path / "a.gif")[0][:, 25:120, 25:135]
        assert len(still) == 75 and (still == still[0]).all()


def test_lossy_trades_pixels_for_bytes(render, studio, tmp_path):
    job, amounts = flip_job((320, 240)), (0, 40, 100)
    render(job, [{"path": f"{lossy}.gif", "lossy": lossy} for lossy in amounts])
    sizes = [(tmp_path / f"{lossy}.gif").stat().st_size for lossy in amounts]
    scores = [psnr(pixels(tmp_path / f"{lossy}.gif"), studio.frame(job)) for lossy in amounts]
    assert sizes[0] > sizes[1] > sizes[2] and scores[0] > scores[2] > 26


@pytest.mark.parametrize("ending", [*ENDINGS, "mp4", "webm"])
def test_more_effort_gives_fewer_bytes(ending, render, tmp_path):
    efforts = ("fast", "balanced", "small")
    render(flip_job((320, 240), duration=1), [{"path": f"{effort}.{ending}", "effort": effort} for effort in efforts])
    fast, balanced, small = ((tmp_path / f"{effort}.{ending}").stat().st_size for effort in efforts)
    assert fast >= balanced >= small and fast > small


def test_more_effort_never_gives_a_grainy_photo_more_bytes(render, tmp_path):
    ramp = np.linspace(40, 200, 400)[:, None, None]
    Image.fromarray(np.random.default_rng(0).normal(ramp, 1.5, (400, 600, 3)).astype(np.uint8)).save(tmp_path / "a.ppm")
    job = {"size": [600, 400], "background": "black", "layers": [{"image": "a.ppm"}]}
    render(job, [{"path": f"{effort}.png", "effort": effort} for effort in ("balanced", "small")])
    assert (tmp_path / "small.png").stat().st_size <= (tmp_path / "balanced.png").stat().st_size


def test_a_webm_keeps_its_alpha(render, studio, tmp_path):
    job = sticker([81, 63]) | {"fps": FPS}
    render(job, {"path": "a.webm", "matte": "none"})
    # ffmpeg's own decoder of VP9 drops the alpha.
    frames = decode(tmp_path / "a.webm", (82, 64), "-c:v", "libvpx-vp9")[:, :63, :81]
    expected = studio.frames(job, np.arange(len(frames)) / FPS)
    assert psnr(frames[..., 3], expected[..., 3]) > 32 and psnr(premultiplied(frames), premultiplied(expected)) > 27
    assert "use rgba, png" in render(job, {"path": "a.mp4", "matte": "none"}, status=2).stderr


@pytest.mark.parametrize("ending", ["mp4", "webm"])
def test_a_video_says_how_its_colours_are_coded(ending, render, tmp_path):
    render(flip_job(), f"a.{ending}")
    (stream,) = probe(tmp_path / f"a.{ending}", "streams")
    tags = [stream[key] for key in ("color_space", "color_primaries", "color_transfer", "color_range")]
    assert tags == ["bt709", "bt709", "iec61966-2-1", "tv"]


def test_the_smallest_1080p_video_stays_within_level_4(render, tmp_path):
    render({"size": [1920, 1080], "duration": 0.1}, {"path": "a.mp4", "effort": "small"})
    assert probe(tmp_path / "a.mp4", "streams")[0]["level"] == 40


@pytest.mark.parametrize(("size", "workers", "threads"), [([64, 64], 3, 3), ([7680, 4320], 4, 2)])
def test_ffmpeg_gets_a_thread_for_each_worker_that_memory_allows(size, workers, threads, tmp_path):
    env = with_ffmpeg(tmp_path, f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\nexec cat > /dev/null\n')
    job = save(tmp_path / "job.json", {"size": size, "fps": 4, "duration": 1, "output": "a.mp4"})
    flipd("render", job, "--workers", workers, env=env)
    assert re.search(r"-i pipe:0 .*-threads (\d+)", (tmp_path / "arguments").read_text())[1] == str(threads)
