"""Damaged sound fails its job where it would be heard, and what only looks like damage plays."""

import re
import struct
from pathlib import Path

import numpy as np
import pytest
from media import RATE, clip_job, ffmpeg, heard, lavfi, level, tone
from support import art


def film(audio, duration=10):
    return {"size": [16, 16], "fps": 1, "duration": duration, "audio": audio}


def blank(path, start, end):
    """Fills a file with zeros between two shares of its length."""
    data = bytearray(path.read_bytes())
    start, end = round(len(data) * start), round(len(data) * end)
    data[start:end] = bytes(end - start)
    path.write_bytes(data)


def time_of_refusal(run, name):
    found = re.search(rf'{name}" is damaged after ([\d.]+) s', run.stderr)
    assert found, run.stderr
    return float(found[1])


@pytest.mark.parametrize("filling", ["zeros", "noise"])
@pytest.mark.parametrize("ending", ["m4a", "mp3", "aac", "ac3", "flac", "ogg", "opus", "mka", "wma", "ts"])
def test_damaged_sound_fails_with_its_name_and_time(render, tmp_path, ending, filling):
    path = tmp_path / f"song.{ending}"
    ffmpeg(*lavfi("anoisesrc=d=10:seed=1:a=0.3:r=44100"), path)
    data = bytearray(path.read_bytes())
    start, length = len(data) // 2, len(data) // 10
    data[start : start + length] = bytes(length) if filling == "zeros" else np.random.default_rng(1).bytes(length)
    path.write_bytes(data)
    said = render(film(path.name), "a.mp4", status=None).stderr
    found = re.search(rf'{path.name}" has damaged sound at ([\d.]+) s', said)
    assert found and 3.9 < float(found[1]) < 5.5, said
    assert not (tmp_path / "a.mp4").exists()
    render(film({"path": path.name, "trim": [0, 3]}), "a.mp4")


def test_a_trim_may_start_after_the_damage_but_not_within_it(render, tmp_path):
    path = Path(tone(tmp_path / "a.m4a", 30))
    data = bytearray(path.read_bytes())
    data[len(data) // 10 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 10)
    path.write_bytes(data)
    assert "damaged sound at 10 s" in render(film({"path": "a.m4a", "trim": [10, 30]}), "a.mp4", status=None).stderr
    render(film({"path": "a.m4a", "trim": [17, 30]}, 2), "a.mp4")
    assert level(heard(tmp_path / "a.mp4"), 0.1, 1.9) == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize("kind", ["joined", "joined with covers", "a cover at the end", "padded"])
def test_tags_in_an_mp3_are_no_damage(render, tmp_path, kind):
    plain = ffmpeg("-i", tone(tmp_path / "a.wav", 2), "-write_id3v1", 1, "-metadata", "title=a", "-f", "mp3", "-")
    ffmpeg("-i", tmp_path / "a.wav", "-i", art("hills.jpg"), "-map", 0, "-map", 1, "-c:v", "copy", tmp_path / "c.mp3")
    cover = Path(art("hills.jpg")).read_bytes()
    ape = b"APETAGEX" + struct.pack("<4I8x", 2000, len(cover) + 32, 1, 0)
    data = {
        "joined": plain * 2,
        "joined with covers": (tmp_path / "c.mp3").read_bytes() * 2,
        "a cover at the end": plain + ape + cover + ape,
        "padded": plain + bytes(50000),
    }[kind]
    (tmp_path / "b.mp3").write_bytes(data)
    render(film("b.mp3", 6), "a.mp4")
    assert level(heard(tmp_path / "a.mp4"), 0.5, 1.5) == pytest.approx(0.25, abs=0.02)


def test_an_mp3_with_a_hole_is_not_called_cut_off(render, tmp_path):
    path = Path(tone(tmp_path / "a.mp3", 10))
    blank(path, 0.5, 0.8)
    assert "seems to be damaged" in render(film("a.mp3", 1), "a.mp4").stderr


@pytest.mark.parametrize("ending", ["mp3", "flac", "ogg", "mka", "wma", "avi"])
def test_a_sound_whose_end_was_never_downloaded_is_refused(render, tmp_path, ending):
    path = tmp_path / f"song.{ending}"
    ffmpeg(*lavfi("anoisesrc=d=10:seed=1:a=0.3:r=44100"), path)
    path.write_bytes(path.read_bytes() + bytes(5000))
    assert "warning" not in render(film(path.name), "a.mp4").stderr
    blank(path, 0.55, 1)
    assert 4.5 < time_of_refusal(render(film(path.name), "b.mp4", status=2), path.name) < 6.2


@pytest.mark.parametrize("codecs", ["-c:v mjpeg -c:a pcm_s16le", "-c:v mpeg4 -c:a mp3"])
def test_an_avi_with_a_hole_is_refused_and_one_with_dropped_frames_is_not(render, tmp_path, codecs):
    path = tmp_path / "tape.avi"
    ffmpeg(*lavfi("testsrc2=64x48:d=10"), *lavfi("anoisesrc=d=10:seed=1"), "-q:v", 5, *codecs.split(), path)
    data = bytearray(path.read_bytes())
    # The header counts frames that were dropped at the end.
    place = data.index(b"vids") + 32
    data[place : place + 4] = struct.pack("<I", 300)
    path.write_bytes(data)
    job = clip_job({"path": path.name, "volume": 1}, fps=1)
    assert "warning" not in render(job, "a.mp4").stderr
    blank(path, 0.3, 0.6)
    assert 2.5 < time_of_refusal(render(job, "b.mp4", status=2), path.name) < 3.5


def test_a_wma_whose_packets_last_longer_than_their_bytes_suggest_is_whole(render, tmp_path):
    # By way of a WAV, many frames come to share a packet, as in a file of Windows' own encoder.
    ffmpeg("-i", tone(tmp_path / "a.wav", 10, rate=8000), "-c:a", "wmav2", "-b:a", "32k", tmp_path / "b.wav")
    ffmpeg("-i", tmp_path / "b.wav", "-c", "copy", tmp_path / "a.wma")
    # At a varying bit rate, a quiet passage has fewer bytes a second than the header says.
    stated, doubled = (struct.pack("<2I", 8000, byte_rate) for byte_rate in (4000, 8000))
    data = (tmp_path / "a.wma").read_bytes()
    assert stated in data
    (tmp_path / "a.wma").write_bytes(data.replace(stated, doubled))
    render(film("a.wma"), "a.mp4")
    assert np.abs(heard(tmp_path / "a.mp4")[RATE : 9 * RATE]).reshape(-1, RATE // 100).max(1).min() > 0.2
