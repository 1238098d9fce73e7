"""Sound in a video: when it is heard, how loud, and in which outputs."""

from pathlib import Path

import numpy as np
import pytest
from media import RATE, SIZE, clip_job, ffmpeg, heard, lavfi, level, noting_calls, numbered, numbers, tone, tones
from players import probe
from support import data_uri, flip_job

CODECS = {"a.mp4": "aac", "a.webm": "opus"}


def film(audio, duration=2, **keys):
    return {"size": [32, 32], "background": "red", "fps": 10, "duration": duration, "audio": audio, **keys}


def assert_tones(path, expected):
    found = tones(heard(path))
    assert found.shape == np.shape(expected), found
    assert np.abs(found - expected).max() < 0.02, found


def talkie(folder, name="clip.mp4", options=""):
    """A clip of two seconds, with a tone from 0.5 to 1."""
    picture, sound = numbered(folder / "mute.mp4", 60), tone(folder / "own.wav", 2, after=0.5, until=1)
    ffmpeg("-i", picture, "-i", sound, *options.split(), folder / name)
    return str(folder / name)


@pytest.mark.parametrize("name", CODECS)
def test_tracks_are_placed_trimmed_and_cut_and_keep_their_levels(render, tmp_path, name):
    tracks = [
        {"path": tone(tmp_path / "a.wav", 3, after=1), "start": 0.25, "trim": [0.75, 1.5]},
        {"path": tone(tmp_path / "b.wav", 9, pitch=440, channels=2, rate=22050), "start": 0.7, "volume": 2},
    ]
    render(film(tracks), name)
    assert [stream["codec_name"] for stream in probe(tmp_path / name, "streams")][1:] == [CODECS[name]]
    assert_tones(tmp_path / name, [[0.5, 2]])
    samples = heard(tmp_path / name)
    assert abs(len(samples) / RATE - 2) < 0.025
    levels = [level(samples, 0.75, 0.95), level(samples, 0.75, 0.95, 440), level(samples, 1.1, 1.9)]
    assert levels == pytest.approx([0.25, 0.5, 0], abs=0.015)


@pytest.mark.parametrize("ending", ["mp3", "m4a", "opus", "ogg", "flac", "aiff", "webm"])
def test_a_loop_of_any_format_keeps_time(render, tmp_path, ending):
    sound = tone(tmp_path / f"sound.{ending}", 0.5, after=0.1, until=0.3)
    render(film({"path": data_uri(sound), "loop": True}, 5), "a.mp4")
    expected = np.arange(10)[:, None] * 0.5 + [0.1, 0.3]
    assert np.abs(tones(heard(tmp_path / "a.mp4")) - expected).max() < 0.02


def test_a_loop_of_vorbis_in_matroska_is_as_long_as_its_samples(render, tmp_path):
    """Its packets differ in length, and only newer versions of ffmpeg note their padding in the file."""
    sound = tone(tmp_path / "sound.mka", 0.517, after=0.1, until=0.3, rate=RATE)
    render(film({"path": sound, "loop": True}, 2), "a.mp4")
    periods = np.diff(tones(heard(tmp_path / "a.mp4"))[:, 0])
    # The first packet has no samples. Older versions give it 2.7 ms of the file's time all the same.
    assert periods == pytest.approx([len(heard(sound)) / RATE] * 3, abs=0.003)


def test_a_tone_is_on_time_at_the_end_of_ten_minutes(render, tmp_path):
    beep = {"path": tone(tmp_path / "a.wav", 0.5), "start": 599.2}
    long_loop = {"path": tone(tmp_path / "b.mp3", 199.01, after=198.5, until=198.8, rate=16000), "loop": True}
    render(film([beep, long_loop], 600, fps=0.5), "a.mp4")
    assert_tones(tmp_path / "a.mp4", [[198.5, 198.8], [397.51, 397.81], [596.52, 596.82], [599.2, 599.7]])


def test_fades_end_with_the_sound_or_with_the_job(render, tmp_path):
    tracks = [
        {"path": tone(tmp_path / "a.wav", 2), "fadeIn": 1, "fadeOut": 0.5},
        {"path": tone(tmp_path / "b.wav", 0.5, pitch=400), "loop": True, "fadeOut": 2},
    ]
    render(film(tracks, 3), "a.mp4")
    samples = heard(tmp_path / "a.mp4")
    around = [(time - 0.05, time + 0.05) for time in (0.5, 1.25, 1.75, 2.5)]
    assert [level(samples, *span) * 4 for span in around] == pytest.approx([0.5, 1, 0.5, 0], abs=0.04)
    assert [level(samples, *span, 400) * 4 for span in around] == pytest.approx([1, 0.875, 0.625, 0.25], abs=0.04)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"start": 0.3}, [[0.8, 1.3]]),
        ({"trim": [0.25, 1.25], "loop": True}, [[0.25, 0.75], [1.25, 1.75], [2.25, 2.75]]),
        ({"rate": 2}, [[0.25, 0.5]]),
        ({"rate": 1.25}, [[0.4, 0.8]]),
        ({"rate": 0.5}, [[1, 2]]),
        ({"rate": 0.4}, [[1.25, 2.5]]),
    ],
)
def test_a_clips_own_sound_follows_its_picture(render, tmp_path, keys, expected):
    render(clip_job({"path": talkie(tmp_path), "volume": 1, **keys}, duration=3), "a.mp4")
    assert_tones(tmp_path / "a.mp4", expected)
    start = expected[0][0]
    assert level(heard(tmp_path / "a.mp4"), start + 0.1, start + 0.15) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.webm"])
def test_a_clip_that_starts_late_keeps_its_sound_in_step(render, tmp_path, name):
    render(clip_job({"path": talkie(tmp_path, name, "-output_ts_offset 4"), "volume": 1}), "a.mp4")
    assert_tones(tmp_path / "a.mp4", [[0.5, 1]])


def test_a_clip_is_heard_only_until_its_face_is_replaced(render, tmp_path):
    video = {"path": talkie(tmp_path), "volume": 1, "loop": True, "trim": [0.6, 0.9]}
    changes = [
        {"transition": "flipFromRight", "start": 0.5, "duration": 0.2, "face": {"layers": [{"video": video}]}},
        {"transition": "flipFromRight", "start": 1, "duration": 1, "face": {"background": "red"}},
    ]
    render({"size": SIZE, "duration": 3, "layers": [{"size": SIZE, "animations": changes}]}, "a.mp4")
    samples = heard(tmp_path / "a.mp4")
    levels = [level(samples, start, start + 0.1) * 4 for start in (0.35, 0.55, 1.45, 2.05)]
    assert levels == pytest.approx([0, 1, 0.5, 0], abs=0.04)


def test_frames_cut_the_sound_to_match(render, tmp_path):
    job = film({"path": tone(tmp_path / "a.wav", 30, after=20, until=20.5), "start": 1}, 30)
    render(job, {"path": "a.mp4", "frames": [208, 219]})
    assert_tones(tmp_path / "a.mp4", [[0.2, 0.7]])


def test_a_warning_tells_when_no_output_has_sound(render, tmp_path):
    job = film(tone(tmp_path / "a.wav", 1), 0.3)
    for output in ("a.gif", {"path": "a.mp4", "count": 2}, {"path": "a.mp4", "times": [0, 0.1]}):
        assert "no output has sound" in render(job, output).stderr
    assert len(probe(tmp_path / "a.mp4", "streams")) == 1
    assert "warning" not in render(job, ["a.gif", "a.mp4"]).stderr
    assert "warning" not in render(clip_job(talkie(tmp_path)), "a.mp4").stderr
    assert len(probe(tmp_path / "a.mp4", "streams")) == 1
    assert "has no sound" in render(clip_job({"path": "mute.mp4", "volume": 1}), "a.mp4").stderr


@pytest.mark.parametrize("name", CODECS)
def test_a_pipe_gets_sound_in_step_and_the_same_bytes_each_time(render, tmp_path, name):
    job = film(tone(tmp_path / "a.wav", 2, after=0.5, until=1))
    runs = [render(job, name, "-o", "-", "--format", name[2:], text=False).stdout for _ in range(3)]
    assert len(set(runs)) == 1
    (tmp_path / name).write_bytes(runs[0])
    assert_tones(tmp_path / name, [[0.5, 1]])
    assert all(abs(float(stream["start_time"])) < 0.025 for stream in probe(tmp_path / name, "streams"))


@pytest.mark.parametrize("name", CODECS)
def test_max_bytes_is_met_with_sound(render, tmp_path, name):
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=3:seed=1", tmp_path / "a.wav")
    said = render(flip_job(duration=3, audio="a.wav"), {"path": name, "maxBytes": 25000}).stderr
    assert 15000 < (tmp_path / name).stat().st_size <= 25000
    assert "kbit/s" in said
    assert np.std(heard(tmp_path / name)) > 0.05


def test_a_sound_stays_in_step_when_its_channels_change(render, tmp_path):
    source = tone(tmp_path / "a.wav", 2, after=0.5, until=1)
    bare = ["-write_xing", 0, "-id3v2_version", 0, "-f", "mp3", "-"]
    parts = [ffmpeg("-i", source, "-af", pan, *bare) for pan in ("pan=mono|c0=c0", "pan=stereo|c0=c0|c1=c0")]
    (tmp_path / "b.mp3").write_bytes(b"".join(parts))
    ffmpeg("-i", numbered(tmp_path / "mute.mp4", 150), "-i", tmp_path / "b.mp3", "-c", "copy", tmp_path / "b.mkv")
    render(clip_job({"path": "b.mkv", "volume": 1}), "a.mp4")
    assert_tones(tmp_path / "a.mp4", [[0.525, 1.025], [2.56, 3.06]])
    render(film({"path": "b.mp3", "trim": [0.8, 9]}, 4), "b.mp4")
    assert_tones(tmp_path / "b.mp4", [[0, 0.225], [1.76, 2.26]])
    samples = heard(tmp_path / "a.mp4")
    assert level(samples, 2.7, 2.9) == pytest.approx(level(samples, 0.7, 0.9), abs=0.01)


@pytest.mark.parametrize("rate", [1, 2])
def test_a_sound_that_begins_after_its_picture_waits(render, tmp_path, rate):
    picture, sound = numbered(tmp_path / "mute.mp4", 90), tone(tmp_path / "a.wav", 1, after=0.2, until=0.8)
    ffmpeg("-i", picture, "-itsoffset", 1, "-i", sound, "-c:v", "copy", tmp_path / "b.mp4")
    render(clip_job({"path": "b.mp4", "volume": 1, "rate": rate}), "a.mp4")
    assert_tones(tmp_path / "a.mp4", [[1.2 / rate, 1.8 / rate]])


@pytest.mark.parametrize("ending", ["ogg", "opus"])
def test_a_chained_ogg_plays_all_of_its_links(render, tmp_path, ending):
    tone(tmp_path / f"a.{ending}", 3, after=2, until=2.5)
    tone(tmp_path / f"b.{ending}", 1, after=0.25, until=0.75)
    (tmp_path / "chain").write_bytes(b"".join((tmp_path / f"{name}.{ending}").read_bytes() for name in "ab"))
    assert "warning" not in render(film({"path": "chain", "trim": [1, 9], "loop": True}, 5), "a.mp4").stderr
    assert_tones(tmp_path / "a.mp4", [[1, 1.5], [2.25, 2.75], [4, 4.5]])


@pytest.mark.parametrize("ending", ["wav", "flac", "ogg", "m4a", "ac3"])
def test_surround_sound_is_folded_down_at_the_usual_level(render, tmp_path, ending):
    front, centre, back = (f"0.2*sin(2*PI*{pitch}*t)" for pitch in (400, 1000, 1600))
    # AC-3 states levels of its own, which newer versions of ffmpeg follow.
    stated = ["-center_mixlev", 0.707, "-surround_mixlev", 0.707] if ending == "ac3" else []
    ffmpeg(*lavfi(f"aevalsrc={front}|0|{centre}|0|{back}|0:c=5.1:d=1"), *stated, tmp_path / f"b.{ending}")
    render(film(f"b.{ending}", 1), "a.mp4")
    levels = [level(heard(tmp_path / "a.mp4"), 0.2, 0.8, pitch) / 0.2 for pitch in (400, 1000, 1600)]
    assert levels == pytest.approx([1, 0.707, 0.707], abs=0.04)


@pytest.mark.parametrize(("pitch", "volume"), [(440, 1), (50, 1), (440, 20)])
def test_a_sum_that_is_too_loud_is_turned_down_and_not_clipped(render, tmp_path, pitch, volume):
    loud = {"path": tone(tmp_path / "a.wav", 1, pitch, 0.9), "start": 0.5, "volume": volume}
    render(film([loud, tone(tmp_path / "b.wav", 3, level=0.9)], 3), "a.mp4")
    samples = heard(tmp_path / "a.mp4")
    wanted = level(samples, 0.8, 1.3, pitch) ** 2 + level(samples, 0.8, 1.3) ** 2
    assert wanted / 2 == pytest.approx(np.mean(samples[round(0.8 * RATE) : round(1.3 * RATE)] ** 2), rel=0.002)
    assert 0.85 < np.abs(samples[round(0.8 * RATE) : round(1.3 * RATE)]).max() < 1.02
    assert [level(samples, 0.1, 0.4), level(samples, 2.5, 2.9)] == pytest.approx([0.9, 0.9], abs=0.02)


@pytest.mark.parametrize("ending", ["wma", "ac3", "eac3"])
def test_sounds_of_older_devices_play(render, tmp_path, ending):
    sound = tone(tmp_path / f"sound.{ending}", 9, after=7.5, until=8)
    assert "warning" not in render(film({"path": sound, "trim": [7, 9]}), "a.mp4").stderr
    assert tones(heard(tmp_path / "a.mp4")) == pytest.approx(np.array([[0.5, 1]]), abs=0.06)


def test_a_steady_tone_is_not_taken_for_a_transport_stream(render, tmp_path):
    render(film(tone(tmp_path / "a.wav", 12, rate=48000)), "a.mp4")
    assert level(heard(tmp_path / "a.mp4"), 0.5, 1.5) == pytest.approx(0.25, abs=0.01)


def test_a_voice_memo_in_amr_plays_with_its_pauses(render, tmp_path):
    # Debian's ffmpeg has no encoder for AMR. Any bits make a frame of speech, and one byte makes a frame of a pause.
    noise = np.random.default_rng(1)
    speech = b"".join(b"\x3c" + noise.bytes(31) for _ in range(25))
    (tmp_path / "a.amr").write_bytes(b"#!AMR\n" + speech + b"\x7c" * 50 + speech)
    assert "warning" not in render(film("a.amr"), "a.mp4").stderr
    first, pause, _, second = np.abs(heard(tmp_path / "a.mp4")[: 2 * RATE]).reshape(4, -1)[:, RATE // 10 :].mean(1)
    assert min(first, second) > 0.01 > pause


@pytest.mark.parametrize("name", ["b.mp4", "b.mkv", "b.ts"])
def test_a_clip_lasts_as_long_as_its_sound(render, tmp_path, name):
    picture, sound = numbered(tmp_path / "mute.mp4", 30), tone(tmp_path / "a.wav", 3, after=2, until=2.8)
    ffmpeg("-i", picture, "-i", sound, "-c:v", "copy", "-c:a", "aac", tmp_path / name)
    render(clip_job({"path": name, "volume": 1}), ["a.mp4", "a.rgba"])
    assert_tones(tmp_path / "a.mp4", [[2, 2.8]])
    shown = numbers(np.fromfile(tmp_path / "a.rgba", np.uint8).reshape(-1, 32, 96, 4))
    assert shown[:90] == [*range(30), *[29] * 60]
    assert len(shown) < 94


@pytest.mark.parametrize(
    ("name", "codec"), [("b.mp4", "copy"), ("b.mkv", "copy"), ("b.ts", "copy"), ("b.mpg", "mpeg2video")]
)
def test_a_picture_that_starts_late_is_held_while_the_sound_plays(render, tmp_path, name, codec):
    picture, sound = numbered(tmp_path / "mute.mp4", 20, fps=25), tone(tmp_path / "a.wav", 9, after=1, until=8.5)
    ffmpeg("-itsoffset", 8, "-i", picture, "-i", sound, "-c:v", codec, "-fps_mode", "passthrough", tmp_path / name)
    render(clip_job({"path": name, "volume": 1}, fps=5), ["a.mp4", "a.rgba"])
    assert tones(heard(tmp_path / "a.mp4")) == pytest.approx(np.array([[1, 8.5]]), abs=0.04)
    shown = numbers(np.fromfile(tmp_path / "a.rgba", np.uint8).reshape(-1, 32, 96, 4))
    assert shown[:41] == [0] * 41
    assert shown[41:45] == pytest.approx([5, 10, 15, 19], abs=1)


@pytest.mark.parametrize("name", ["b.ts", "b.mpg"])
def test_a_sound_that_starts_late_in_a_stream_is_found(render, tmp_path, name):
    picture, sound = numbered(tmp_path / "mute.mp4", 275, fps=25), tone(tmp_path / "a.wav", 2, after=0.5, until=1)
    ffmpeg("-i", picture, "-itsoffset", 9, "-i", sound, tmp_path / name)
    render(clip_job({"path": name, "volume": 1}, fps=2), "a.mp4")
    assert_tones(tmp_path / "a.mp4", [[9.5, 10]])


@pytest.mark.parametrize(("name", "codec"), [("b.mts", "ac3"), ("b.avi", "mp3"), ("b.mpg", "mp2"), ("b.wmv", "wmav2")])
def test_a_camcorders_sound_is_in_step_after_a_seek(render, tmp_path, name, codec):
    picture, sound = numbered(tmp_path / "mute.mp4", 225, fps=25), tone(tmp_path / "a.wav", 9, after=7.5, until=8)
    ffmpeg("-i", picture, "-i", sound, "-c:a", codec, tmp_path / name)
    assert "warning" not in render(clip_job({"path": name, "volume": 1, "trim": [7, 9]}), "a.mp4").stderr
    assert tones(heard(tmp_path / "a.mp4")) == pytest.approx(np.array([[0.5, 1]]), abs=0.05)


def test_the_first_track_that_can_be_decoded_is_heard(render, tmp_path):
    def with_unknown_track(name, options):
        data = Path(talkie(tmp_path, name, options)).read_bytes()
        before, _, after = data.rpartition(b"sowt")
        (tmp_path / name).write_bytes(before + b"apac" + after)
        return clip_job({"path": name, "volume": 1})

    render(with_unknown_track("two.mov", "-map 0 -map 1 -map 1 -c:a:0 pcm_s16le -c:a:1 aac"), "a.mp4")
    assert_tones(tmp_path / "a.mp4", [[0.5, 1]])
    job = with_unknown_track("one.mov", "-c:a pcm_s16le")
    assert 'one.mov" has sound that ffmpeg cannot decode' in render(job, "b.mp4", status=None).stderr
    render(clip_job("one.mov"), "b.mp4")


CLOCKS = {
    "slow": ("TS*1.008", 1.008),
    "fast": ("TS*0.992", 0.992),
    "jittering": ("TS+(random(0)-0.5)*0.02/TB+sin(N/4)*0.03/TB", 1),
    "in bursts": ("TS-mod(N\\,4)*0.02/TB", 1),
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_a_sound_whose_clock_is_unsteady_plays_whole_and_in_step(render, tmp_path, clock):
    stamps, stretch = CLOCKS[clock]
    ffmpeg("-f", "wav", "-i", tone(tmp_path / "a.wav", 12, until=11, rate=48000), "-c:a", "aac", tmp_path / "a.mka")
    ffmpeg("-i", tmp_path / "a.mka", "-c", "copy", "-bsf:a", f"setts=ts={stamps}", tmp_path / "b.mka")
    render(film("b.mka", 12, fps=1), "a.mp4")
    samples = heard(tmp_path / "a.mp4")
    assert tones(samples)[-1, 1] == pytest.approx(11 * stretch, abs=0.07)
    # Three samples in a row give a sine's amplitude and pitch, so a hole or a cut shows as a spike in this.
    steady = samples[RATE // 5 : 10 * RATE]
    residue = steady[2:] + steady[:-2] - 2 * np.cos(2 * np.pi * 1000 / RATE) * steady[1:-1]
    assert np.abs(residue).max() < 0.005


@pytest.mark.parametrize("ending", ["mp3", "m4a", "opus", "ogg", "flac", "wav", "webm"])
def test_a_late_part_of_a_sound_is_sought(render, tmp_path, ending):
    sound = tone(tmp_path / f"sound.{ending}", 14, after=12.5, until=13, rate=16000)
    environment = noting_calls(tmp_path)
    render(film({"path": sound, "trim": [12, 14]}), "a.mp4", env=environment)
    render(film(sound, 14), "b.mp4", "--frames", "120-139", env=environment)
    for name in ("a.mp4", "b.mp4"):
        assert_tones(tmp_path / name, [[0.5, 1]])
    assert (tmp_path / "calls").read_text().count(" -ss ") == 2


def test_a_trim_into_a_gap_of_a_sound_keeps_time(render, tmp_path):
    sound = tone(tmp_path / "a.wav", 14, after=12.5, until=13, rate=16000)
    ffmpeg("-i", sound, "-af", "aselect='not(between(t,1,12))'", "-c:a", "flac", tmp_path / "b.mka")
    render(film({"path": "b.mka", "trim": [11, 14]}, 3), "a.mp4")
    assert_tones(tmp_path / "a.mp4", [[1.5, 2]])
