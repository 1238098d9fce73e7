"""Work that whole commands leave out or share, and which must not show in what they make."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from media import noting_calls, numbered
from players import decode, probe
from support import FLIPD, HANG, ROOT, art, children, flip_job, flipd, is_alive, psnr, save, until, with_ffmpeg

PHOTOS = [art("hills.jpg"), art("tree.png")]
SHORT_SHOW = ["--size", "320x180", "--hold", 1.5, "--duration", 0.5]
FFMPEG = shutil.which("ffmpeg")


def is_encoded_as_a_drift(video):
    """x264 writes its settings into the stream."""
    return b" mbtree=0 " in video.read_bytes()


def test_a_show_is_encoded_as_a_drift_and_looks_as_good(tmp_path):
    flipd("pan", *PHOTOS, *SHORT_SHOW, "-o", tmp_path / "a.mp4")
    assert is_encoded_as_a_drift(tmp_path / "a.mp4")
    script = f'#!/bin/sh\nexec {FFMPEG} $(echo "$@" | sed "s/-crf [^ ]* -x264-params [^ ]*/-crf 18/")\n'
    flipd("pan", *PHOTOS, *SHORT_SHOW, "-o", tmp_path / "b.mp4", env=with_ffmpeg(tmp_path, script))
    assert not is_encoded_as_a_drift(tmp_path / "b.mp4")
    raw = flipd("pan", *PHOTOS, *SHORT_SHOW, "--format", "rgba", "-o", "-", text=False).stdout
    drawn = np.frombuffer(raw, np.uint8).reshape(-1, 180, 320, 4).astype(int)
    drift, usual = (psnr(decode(tmp_path / name, (320, 180)), drawn) for name in ("a.mp4", "b.mp4"))
    assert drift >= usual - 0.5
    assert (tmp_path / "a.mp4").stat().st_size <= 1.05 * (tmp_path / "b.mp4").stat().st_size


def test_a_flip_a_clip_and_a_small_file_keep_the_usual_settings(render, tmp_path):
    numbered(tmp_path / "clip.mp4", 10)
    render(flip_job(duration=2), "flip.mp4")
    flipd("pan", *PHOTOS, tmp_path / "clip.mp4", *SHORT_SHOW, "-o", tmp_path / "mixed.mp4")
    flipd("pan", *PHOTOS, *SHORT_SHOW, "--effort", "small", "-o", tmp_path / "small.mp4")
    assert not any(is_encoded_as_a_drift(tmp_path / f"{name}.mp4") for name in ("flip", "mixed", "small"))


def test_a_1080p_drift_stays_within_level_4(tmp_path):
    flipd("pan", *PHOTOS, "--size", "1920x1080", "--frames", "0-29", "-o", tmp_path / "a.mp4")
    assert is_encoded_as_a_drift(tmp_path / "a.mp4")
    assert probe(tmp_path / "a.mp4", "streams")[0]["level"] == 40


@pytest.fixture
def heics(tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    shutil.copy(ROOT / "Tests/Reference/inputs/phone.heic", folder)
    for source in (art("hills.jpg"), art("star.png"), art("../inputs/display-p3.png")):
        subprocess.run(["heif-enc", source, "-o", folder / f"{Path(source).stem}.heic"], check=True)
    return folder


@pytest.mark.parametrize("flags", [[], ["--focus", "center", "--workers", 1]])
def test_a_show_of_heics_has_the_frames_of_its_job(flags, heics, tmp_path):
    show = ["pan", heics, "--size", "200x150", "--fps", 2, *flags]
    job = save(tmp_path / "job.json", json.loads(flipd(*show, "--print-job").stdout))
    output = ["--format", "rgba", "-o", "-"]
    assert flipd(*show, *output, text=False).stdout == flipd("render", job, *output, text=False).stdout


def test_a_show_decodes_each_heic_once(heics, tmp_path):
    (tmp_path / "count.c").write_text(
        """
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <unistd.h>
        struct error { int code, subcode; const char *message; };
        typedef struct error decode(void *, void *, int, int, void *);
        struct error heif_decode_image(void *handle, void *image, int space, int chroma, void *options) {
          write(2, "decoding\\n", 9);
          decode *real = dlsym(dlopen("libheif.so.1", RTLD_LAZY), "heif_decode_image");
          return real(handle, image, space, chroma, options);
        }
        """
    )
    subprocess.run(["gcc", "-shared", "-fPIC", "count.c", "-o", "count.so"], cwd=tmp_path, check=True)
    (tmp_path / "scratch").mkdir()
    env = os.environ | {"LD_PRELOAD": str(tmp_path / "count.so"), "TMPDIR": str(tmp_path / "scratch")}
    run = flipd("pan", heics, "--size", "200x150", "--fps", 2, "--workers", 2, "-o", tmp_path / "a.gif", env=env)
    assert run.stderr.count("decoding\n") == 4


def test_a_heic_with_broken_pixels_still_stops_a_show_before_it_starts(heics, tmp_path):
    whole = (heics / "hills.heic").read_bytes()
    start = whole.index(b"mdat") + 4
    (heics / "hills.heic").write_bytes(whole[:start] + b"\xff" * (len(whole) - start))
    assert re.search("hills.heic.* broken HEIC", flipd("pan", heics, "-o", tmp_path / "a.gif", status=None).stderr)
    flipd("pan", heics, "--skip-broken", "--size", "200x150", "--fps", 2, "-o", tmp_path / "a.gif")


def batch_of_cards(folder, rows):
    """The arguments of a batch in which each row has its own colour, and every other one its own size."""
    job = flip_job(background="{{colour}}", outputs=["out/{{_row}}.mp4", "out/{{_row}}.webm", "out/{{_row}}.gif"])
    job["layers"], job["size"] = job["layers"][1:], ["{{width}}", 72]
    lines = [f"#{row * 20:02x}4080,{96 + row % 2 * 15}" for row in range(rows)]
    (folder / "rows.csv").write_text("\n".join(["colour,width", *lines]))
    return ["batch", save(folder / "job.json", job), "--data", folder / "rows.csv", "--workers", 2]


def made(folder):
    return {path.name: path.read_bytes() for path in (folder / "out").glob("[0-9]*")}


def test_the_videos_of_a_batch_share_an_ffmpeg_and_have_the_bytes_that_they_have_alone(daemon, tmp_path):
    batch = batch_of_cards(tmp_path, 12)
    flipd(*batch, env=noting_calls(tmp_path))
    assert len((tmp_path / "calls").read_text().splitlines()) <= 12
    together = made(tmp_path)
    shutil.rmtree(tmp_path / "out")
    flipd(*batch[:-2], "--socket", daemon.socket)
    assert len(together) == 36 and together == made(tmp_path)


@pytest.mark.parametrize("fault", ["exit 1", "kill -9 $$", "echo Error >&2; exit 0", HANG])
def test_videos_whose_shared_ffmpeg_fails_are_made_alone(fault, tmp_path):
    batch = batch_of_cards(tmp_path, 3)
    flipd(*batch)
    expected = made(tmp_path)
    shutil.rmtree(tmp_path / "out")
    spoil = f"touch {tmp_path}/shared; head -c 100000 /dev/zero >&4"
    script = f'#!/bin/sh\ncase "$*" in *pipe:0*) exec {FFMPEG} "$@";; esac\n{spoil}\n{fault}\n'
    flipd(*batch, "--limit", "frameSeconds=3", env=with_ffmpeg(tmp_path, script))
    assert (tmp_path / "shared").exists() and made(tmp_path) == expected


def test_waiting_videos_leave_descriptors_for_the_other_rows(tmp_path):
    job = save(tmp_path / "job.json", flip_job(outputs=["out/{{_row}}.mp4", "out/{{_row}}.gif"]))
    (tmp_path / "rows.csv").write_text("n\n" + "1\n" * 70)
    batch = [FLIPD, "batch", job, "--data", tmp_path / "rows.csv", "--workers", "8"]
    subprocess.run(["prlimit", "--nofile=256", *batch], check=True, capture_output=True)
    assert len(made(tmp_path)) == 140


def test_a_video_that_cannot_be_encoded_fails_only_its_own_row(tmp_path):
    script = f'#!/bin/sh\ncase "$*" in *112x72*) echo too wide >&2; exit 1;; esac\nexec {FFMPEG} "$@"\n'
    run = flipd(*batch_of_cards(tmp_path, 3), status=1, env=with_ffmpeg(tmp_path, script))
    assert "too wide" in run.stderr
    assert sorted(path.name for path in (tmp_path / "out").glob("*.mp4")) == ["1.mp4", "3.mp4"]


def test_an_interrupted_batch_ends_its_shared_ffmpeg(tmp_path):
    env = with_ffmpeg(tmp_path, f"#!/bin/sh\n{HANG}\n")
    with subprocess.Popen([FLIPD, *map(str, batch_of_cards(tmp_path, 3))], env=env) as process:
        until(lambda: len(children(process.pid)) > 2)
        started = children(process.pid)
        process.send_signal(signal.SIGINT)
        process.wait(30)
    until(lambda: not any(map(is_alive, started)))
    assert {path.suffix for path in (tmp_path / "out").iterdir()} <= {".gif"}
