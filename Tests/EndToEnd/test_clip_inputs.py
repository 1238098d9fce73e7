"""Clips and sounds as inputs: what is refused, what they may reach, and that their decoders end."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from media import clip_job, ffmpeg, ffmpegs, heard, level, noting_calls, numbered, numbers, tone
from PIL import Image
from support import FLIPD, HANG, art, flipd, is_alive, save, until, with_ffmpeg


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return numbered(tmp_path_factory.mktemp("clip") / "a.mp4", 300, options="-g 30 -movflags +faststart", scale=6)


def sound_job(audio):
    return {"size": [16, 16], "duration": 1, "audio": audio}


LISTS = {
    "HLS": "#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\n{}\n#EXT-X-ENDLIST\n",
    "concat": "ffconcat version 1.0\nfile {}\n",
    "bare concat": "# my clips\nfile '{}'\n",
    "DASH": '<?xml version="1.0"?>\n<MPD profiles="urn:mpeg:dash:profile:full:2011"><BaseURL>{}</BaseURL></MPD>',
}


@pytest.mark.parametrize("kind", LISTS)
@pytest.mark.parametrize("make_job", [clip_job, sound_job])
def test_a_list_is_refused_by_name_and_opens_nothing(render, tmp_path, kind, make_job):
    # Whatever opened this would wait for ever.
    os.mkfifo(tmp_path / "other.ts")
    (tmp_path / "list.mp4").write_text(LISTS[kind].format(tmp_path / "other.ts"))
    assert 'list.mp4" is a playlist' in render(make_job("list.mp4"), "a.mp4", status=2).stderr


def test_a_format_that_is_not_listed_is_refused(render, tmp_path, clip):
    ffmpeg("-i", clip, "-t", 1, "-f", "flv", tmp_path / "b.mp4")
    said = render(clip_job("b.mp4"), "%d.png", status=2).stderr
    assert "is of another format" in said and "cut off" not in said


def test_ffmpeg_never_gets_a_users_name(render, tmp_path, clip):
    name = "concat:-i a,b'.mp4"
    ffmpeg("-i", clip, "-i", tone(tmp_path / "a.wav", 1), "-t", 0.2, tmp_path / name)
    render(clip_job({"path": name, "volume": 1}, audio=name), "out.mp4", env=noting_calls(tmp_path))
    calls = (tmp_path / "calls").read_text()
    assert calls.count("-format_whitelist") >= 3
    assert "concat" not in calls
    assert str(tmp_path) not in calls


@pytest.mark.parametrize(
    "options",
    ["-f mp4", "-f mp4 -movflags +faststart", "-f mp4 -movflags empty_moov", "-f matroska", "-f matroska -live 1"],
)
def test_a_cut_off_clip_is_refused(render, tmp_path, clip, options):
    ffmpeg("-i", clip, "-c", "copy", *options.split(), tmp_path / "b")
    os.truncate(tmp_path / "b", (tmp_path / "b").stat().st_size * 2 // 3)
    assert '/b" is cut off' in render(clip_job("b"), "out/%d.png", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_a_cut_off_animation_is_refused(render, tmp_path, name):
    first, *rest = (Image.effect_noise((32, 32), 50) for _ in range(9))
    first.save(tmp_path / name, save_all=True, append_images=rest)
    os.truncate(tmp_path / name, (tmp_path / name).stat().st_size * 2 // 3)
    assert "cut off" in render(clip_job(name), "a.rgba", status=2).stderr.replace("-", " ")


@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.caf", "a.w64", "a.wma", "a.flac"])
def test_a_cut_off_sound_is_warned_of(render, tmp_path, name):
    job = sound_job(tone(tmp_path / name, 2))
    assert "warning" not in render(job, "a.mp4").stderr
    os.truncate(tmp_path / name, (tmp_path / name).stat().st_size // 2)
    assert "is cut off" in render(job, "a.mp4").stderr


@pytest.mark.parametrize("chunk", [b"RIFF", b"data"])
def test_a_whole_wav_that_overstates_its_length_is_not_called_cut_off(render, tmp_path, chunk):
    data = bytearray(Path(tone(tmp_path / "a.wav", 1)).read_bytes())
    place = data.index(chunk) + 4
    data[place : place + 4] = len(data).to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(data)
    assert "warning" not in render(sound_job("a.wav"), "a.mp4").stderr


def test_an_mp4_that_overstates_its_data_is_cut_off_only_if_a_packet_is(render, tmp_path, clip):
    data = bytearray(Path(clip).read_bytes())
    place = data.index(b"mdat") - 4
    data[place : place + 4] = len(data).to_bytes(4, "big")
    (tmp_path / "b.mp4").write_bytes(data)
    assert "warning" not in render(clip_job("b.mp4", duration=0.1), "a.rgba").stderr
    (tmp_path / "b.mp4").write_bytes(data[:-1])
    assert "is cut off" in render(clip_job("b.mp4", duration=0.1), "b.rgba", status=2).stderr


def test_an_mp4_of_unknown_duration_ends_with_its_last_frame(render, tmp_path):
    path = Path(numbered(tmp_path / "a.mp4", 10, options="-movflags frag_keyframe+empty_moov"))
    data = bytearray(path.read_bytes())
    place = data.index(b"mdhd") + 20
    data[place : place + 4] = b"\xff" * 4
    path.write_bytes(data)
    assert "11 frames" in render(clip_job("a.mp4"), "a.rgba", "--limit", "frames=100").stdout


@pytest.mark.parametrize("kind", ["clip", "sound"])
def test_an_input_that_is_overwritten_while_it_is_read_fails_the_job(render, tmp_path, clip, kind):
    path = shutil.copy(clip, tmp_path) if kind == "clip" else tone(tmp_path / "a.wav", 1)
    # By the time that its decoder runs, the file has been opened and found unchanged.
    overwrite = f'case "$*" in *self/fd/0*) printf x | dd of={path} bs=1 seek=5000 conv=notrunc;; esac'
    environment = with_ffmpeg(tmp_path, f'#!/bin/sh\n{overwrite}\nexec {shutil.which("ffmpeg")} "$@"\n')
    job = clip_job(path, duration=0.1) if kind == "clip" else sound_job(path)
    assert "changed while the job ran" in render(job, "out.mp4", "--workers", 1, env=environment, status=None).stderr
    assert not (tmp_path / "out.mp4").exists()


@pytest.mark.parametrize("cut", ["open-ended data", "before the data", "after a fragment's index", "in its header"])
def test_an_mp4_that_no_box_shows_to_be_cut_off_is_refused(render, tmp_path, clip, cut):
    plain = Path(clip).read_bytes()
    data = plain.index(b"mdat") - 4
    open_ended = plain[:data] + bytes(4) + plain[data + 4 :]
    fragments = ffmpeg("-i", clip, "-c", "copy", "-movflags", "frag_keyframe+empty_moov", "-f", "mp4", "-")
    whole, length = {
        "open-ended data": (open_ended, (data + len(plain)) // 2),
        "before the data": (plain, data),
        "after a fragment's index": (fragments, fragments.rindex(b"mdat") - 4),
        "in its header": (fragments, fragments.rindex(b"moof") + 2),
    }[cut]
    (tmp_path / "b.mp4").write_bytes(whole + bytes(3))
    assert "warning" not in render(clip_job("b.mp4", duration=0.1), "a.rgba").stderr
    (tmp_path / "b.mp4").write_bytes(whole[:length])
    assert 'b.mp4" is cut off' in render(clip_job("b.mp4"), "b.rgba", status=2).stderr


def test_stray_bytes_after_a_fragment_are_warned_of(render, tmp_path, clip):
    fragments = ffmpeg("-i", clip, "-c", "copy", "-movflags", "frag_keyframe+empty_moov", "-f", "mp4", "-")
    (tmp_path / "b.mp4").write_bytes(fragments[: fragments.rindex(b"moof")])
    assert "may be cut off" in render(clip_job("b.mp4", duration=0.1), "a.rgba").stderr


@pytest.mark.parametrize(("name", "make_job"), [("b.mkv", clip_job), ("b.mkv", sound_job), ("b.ogg", sound_job)])
def test_a_hole_that_ffmpeg_skips_is_warned_of(render, tmp_path, clip, name, make_job):
    picture = ["-i", clip, "-c:v", "copy"] if name == "b.mkv" else []
    ffmpeg("-i", tone(tmp_path / "a.wav", 10), *picture, tmp_path / name)
    job = make_job(name) | {"duration": 0.1}
    assert "warning" not in render(job, "a.mp4").stderr
    data = bytearray((tmp_path / name).read_bytes())
    middle, length = len(data) // 2, len(data) // 10
    data[middle : middle + length] = bytes(length)
    (tmp_path / name).write_bytes(data)
    assert "seems to be damaged" in render(job, "b.mp4").stderr


@pytest.mark.parametrize("command", ["render", "check", "inspect"])
def test_a_stop_while_a_clip_is_examined_ends_by_its_signal(command, clip, tmp_path):
    job = save(tmp_path / "job.json", clip_job(clip) | {"output": "a.gif"})
    (tmp_path / "ffprobe").write_text(f"#!/bin/sh\ntouch {tmp_path}/begun\n{HANG}\n")
    (tmp_path / "ffprobe").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    # The failed examination races with the signal's handler.
    for _ in range(10):
        with subprocess.Popen([FLIPD, command, job], env=env, stderr=subprocess.PIPE, text=True) as process:
            until((tmp_path / "begun").exists)
            process.terminate()
            assert (process.stderr.read(), process.wait()) == ("flipd: interrupted\n", -signal.SIGTERM)
        (tmp_path / "begun").unlink()


# A process counts only once it is waited for, and flipd leaves its workers to end by themselves. So this adopts them.
TELL_PEAK = """
import contextlib, ctypes, os, resource, subprocess, sys
PR_SET_CHILD_SUBREAPER = 36
ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
subprocess.run(sys.argv[1:], check=True)
with contextlib.suppress(ChildProcessError):
    while os.wait():
        pass
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def test_a_long_sound_is_examined_in_little_memory(tmp_path):
    # These are 240,000 packets, as many as 85 minutes of AAC have.
    silence = ["-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono:d=30"]
    ffmpeg(*silence, "-c:a", "libopus", "-frame_duration", 2.5, tmp_path / "a.mka")
    ffmpeg("-stream_loop", 19, "-i", tmp_path / "a.mka", "-c", "copy", tmp_path / "b.mka")

    def peak(name):
        """The most memory that any process has had, in MiB."""
        job = save(tmp_path / "job.json", sound_job(name) | {"output": "a.mp4"})
        # A child starts with its parent's peak, so a small process stands between pytest and flipd.
        said = subprocess.check_output([sys.executable, "-S", "-c", TELL_PEAK, FLIPD, "check", job], text=True)
        assert "30 frames" in said
        return int(said.split()[-1]) / 1024

    short = peak("a.mka")
    # Only a worker is this large, so it is among those that were measured.
    assert short > 60
    assert peak("b.mka") < short + 10


def test_damage_in_the_middle_fails_the_job(render, tmp_path, clip):
    data = bytearray(Path(clip).read_bytes())
    middle = (data.index(b"mdat") + len(data)) // 2
    data[middle : middle + 2000] = b"\xff" * 2000
    (tmp_path / "b.mp4").write_bytes(data)
    assert 'b.mp4" is damaged at or before' in render(clip_job("b.mp4"), "a.rgba", status=None).stderr
    assert not (tmp_path / "a.rgba").exists()


def test_the_wrong_kind_of_file_is_named(render, tmp_path, clip):
    song = tone(tmp_path / "a.wav", 1)
    ffmpeg("-i", song, "-i", art("star.png"), "-c:v", "png", "-disposition:v", "attached_pic", tmp_path / "cover.m4a")
    Image.new("RGB", (8, 8)).save(tmp_path / "still.gif")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "words.mp4").write_text("no clip at all")
    (tmp_path / "list.xspf").write_text('<?xml version="1.0"?>\n<playlist><trackList/></playlist>')
    (tmp_path / "list.m3u").write_text("a.wav\n")
    ffmpeg("-i", clip, "-frames:v", 3, tmp_path / "moving.apng")
    cases = [
        (clip_job("list.xspf"), "is text, perhaps a playlist"),
        (sound_job("list.xspf"), "is text, perhaps a playlist"),
        (sound_job("list.m3u"), "is text, perhaps a playlist"),
        (clip_job("moving.apng"), "is an animated PNG"),
        (clip_job(art("star.png")), 'give it as "image"'),
        ({"size": [16, 16], "layers": [{"image": clip}]}, 'give it as "video"'),
        (clip_job(song), "has no picture"),
        (clip_job("cover.m4a"), "has no picture"),
        (clip_job(art("hills.jpg")), 'give it as "image"'),
        (clip_job("still.gif"), 'give it as "image"'),
        (clip_job("empty.mp4"), "is empty"),
        (clip_job("words.mp4"), "is not a clip that flipd reads"),
        (clip_job({"path": clip, "trim": [10, 11]}), "/layers/0/video/trim"),
        (sound_job(clip), "has no sound"),
        (sound_job(art("hills.jpg")), "has no sound"),
        (sound_job([song, {"path": song, "trim": [2, 3]}]), "/audio/1/trim"),
    ]
    for job, words in cases:
        assert words in render(job, "out.mp4", status=2).stderr


def test_a_missing_ffmpeg_says_what_to_install(render, tmp_path, clip):
    nowhere = {"PATH": "/nowhere"}
    for job in (clip_job(clip), sound_job(tone(tmp_path / "a.wav", 1))):
        assert "apt install ffmpeg" in render(job, "%d.png", status=None, env=nowhere).stderr
    assert "clips and sounds" in flipd("doctor", env=nowhere).stdout
    assert ["ok", "clips"] in [line.split()[:2] for line in flipd("doctor").stdout.splitlines()]


def test_roots_hold_for_clips_and_sounds(serve, tmp_path, clip):
    (tmp_path / "root").mkdir()
    daemon = serve("--root", tmp_path / "root")
    for job in (clip_job(clip), sound_job(tone(tmp_path / "a.wav", 1))):
        assert daemon.request("POST", "/v1/jobs", job).json["code"] == "forbidden-path"
    assert numbers(daemon.frames(clip_job(shutil.copy(clip, tmp_path / "root")), [1])) == [30]


def test_limits_hold_for_a_decoder(render, tmp_path, clip):
    job = clip_job(clip)
    assert "imagePixels=1000" in render(job, "a.rgba", "--limit", "imagePixels=1000", status=2).stderr
    busy = with_ffmpeg(tmp_path, "#!/bin/sh\nwhile :; do :; done\n")
    assert "frameSeconds=1" in render(job, "a.rgba", "--limit", "frameSeconds=1", env=busy, status=None).stderr
    greedy = with_ffmpeg(tmp_path, "#!/usr/bin/env python3\nimport signal\nx = b'x' * 500_000_000\nsignal.pause()\n")
    assert "workerMemory" in render(job, "a.rgba", "--limit", "workerMemory=400000000", env=greedy, status=None).stderr


def endless_job(folder, clip):
    song = {"path": tone(folder / "a.wav", 60, rate=8000), "loop": True}
    return clip_job({"path": clip, "loop": True, "rate": 0.01}, duration=20000, audio=song, output={"format": "mp4"})


@pytest.mark.parametrize("ending", ["cancel", "kill"])
def test_no_ffmpeg_outlives_its_job(daemon, tmp_path, clip, ending):
    job_id = daemon.submit(endless_job(tmp_path, clip))
    # The encoder, and decoders of the sound and of the clip.
    running = until(lambda: len(found := ffmpegs(daemon.process.pid)) >= 3 and found)
    if ending == "cancel":
        daemon.request("POST", f"/v1/jobs/{job_id}/cancel")
        assert daemon.wait(job_id)["state"] == "cancelled"
    else:
        daemon.stop(signal.SIGKILL)
    until(lambda: not any(map(is_alive, running)) and not ffmpegs(daemon.process.pid))


def test_a_decoder_ends_with_a_job_that_has_not_played_it_to_its_end(daemon, clip):
    daemon.frames(clip_job(clip), [0, 1])
    until(lambda: not ffmpegs(daemon.process.pid))


@pytest.mark.parametrize("victim", ["decoder", "worker"])
def test_a_killed_decoder_or_worker_loses_no_frame(serve, tmp_path, clip, victim):
    daemon = serve("--workers", 1)
    job_id = daemon.submit(clip_job({"path": clip, "rate": 0.1}, output=str(tmp_path / "a.rgba")))
    (decoder,) = until(lambda: ffmpegs(daemon.process.pid))
    os.kill(decoder if victim == "decoder" else daemon.workers[0], signal.SIGKILL)
    assert daemon.wait(job_id)["state"] == "done"
    until(lambda: not is_alive(decoder))
    frames = np.fromfile(tmp_path / "a.rgba", np.uint8).reshape(-1, 32, 96, 4)
    assert numbers(frames) == [index // 10 for index in range(3000)] + [299]


def test_a_film_starts_over_when_the_decoder_of_its_sound_is_killed(render, tmp_path):
    once = f'case "$*" in *atrim*) mkdir {tmp_path}/killed 2>/dev/null && kill -9 $$;; esac'
    environment = with_ffmpeg(tmp_path, f'#!/bin/sh\n{once}\nexec {shutil.which("ffmpeg")} "$@"\n')
    render(sound_job(tone(tmp_path / "a.wav", 1)), "a.mp4", env=environment)
    assert (tmp_path / "killed").exists()
    assert level(heard(tmp_path / "a.mp4"), 0.1, 0.9) == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("program", ["ffprobe", "ffmpeg"])
def test_a_program_that_is_killed_is_started_again_and_the_clip_is_not_blamed(render, tmp_path, clip, program):
    def killing(condition):
        (tmp_path / program).write_text(f'#!/bin/sh\n{condition} && kill -9 $$\nexec {shutil.which(program)} "$@"\n')
        (tmp_path / program).chmod(0o755)
        return {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}

    job = clip_job(clip, duration=0.1)
    render(job, "a.rgba", env=killing(f"mkdir {tmp_path}/killed 2>/dev/null"))
    assert (tmp_path / "killed").exists()
    said = render(job, "b.rgba", env=killing("true"), status=1).stderr
    assert f"because {program} ended with" in said


@pytest.mark.parametrize("victim", ["encoder", "mixer"])
def test_a_templates_url_starts_over_when_a_process_is_killed(serve, tmp_path, victim):
    (tmp_path / "templates").mkdir()
    tone(tmp_path / "templates/a.wav", 1)
    save(tmp_path / "templates/a.json", sound_job("a.wav"))
    # The encoder leaves a long file behind. The mixer is the parent of the sound's decoder.
    pattern, kill = (
        ("*libx264*", "head -c 99999 /dev/zero; kill -9 $$") if victim == "encoder" else ("*atrim*", "kill -9 $PPID")
    )
    once = f'case "$*" in {pattern}) mkdir {tmp_path}/killed 2>/dev/null && {{ {kill}; }};; esac'
    environment = with_ffmpeg(tmp_path, f'#!/bin/sh\n{once}\nexec {shutil.which("ffmpeg")} "$@"\n')
    daemon = serve("--templates", tmp_path / "templates", env=environment)
    first, second = (daemon.request("GET", "/v1/templates/a.mp4") for _ in range(2))
    assert (tmp_path / "killed").exists()
    assert (first.status, first.body) == (200, second.body)


def test_too_many_sounds_at_once_are_named_as_the_cause(render, tmp_path):
    song = tone(tmp_path / "a.wav", 60, rate=8000)
    job = sound_job([{"path": song, "trim": [index, 60]} for index in range(30)]) | {"duration": 30, "fps": 1}
    said = render(job, "a.mp4", "--limit", "workerMemory=250MiB", status=None).stderr
    assert "too many sounds play at once" in said


def test_a_show_keeps_only_the_decoders_that_are_in_view(tmp_path, clip):
    def face(index):
        return {"video": {"path": clip, "trim": [index / 2, 9]}}

    changes = [{"transition": "flipFromRight", "start": n / 4, "duration": 0.1, "face": face(n)} for n in range(1, 9)]
    job = {"size": [96, 32], "duration": 2.3, "layers": [{"size": [96, 32], **face(0), "animations": changes}]}
    count = f"cat /proc/$PPID/task/*/children | wc -w >> {tmp_path}/counts"
    environment = with_ffmpeg(tmp_path, f'#!/bin/sh\n{count}\nexec {shutil.which("ffmpeg")} "$@"\n')
    flipd("render", save(tmp_path / "job.json", job | {"output": "a.rgba"}), "--workers", 1, env=environment)
    counts = [int(line) for line in (tmp_path / "counts").read_text().split()]
    assert len(counts) == 9
    assert max(counts) <= 2
