import json
import os
import pty
import signal
import socket
import subprocess

import numpy as np
import pytest
from PIL import Image
from support import FLIPD, art, children, contents, flip_job, flipd, is_alive, long_job, pixels, psnr, save, until

COMMANDS = ["flip", "pan", "render", "check", "serve", "submit", "status", "wait", "cancel", "doctor"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    assert f"Example:\n  flipd {command}" in flipd(command, "--help").stdout
    assert command in flipd("--help").stdout


@pytest.mark.parametrize(
    "words,message",
    [
        ("rendr x", 'did you mean "render"'),
        ("render", "usage is flipd render JOB"),
        ("render job.json --wokers 2", 'did you mean "--workers"'),
        ("render job.json --workers 0", "from 1 to"),
        ("render job.json --workers", "needs a value"),
        ("render job.json --frames 5-2", "in order"),
        ("render job.json --frames 0-99", "frames 0 to 12 only"),
        ("render job.json --times 1 --count 2", "--times cannot"),
        ("render job.json -o - --json", "keep one"),
        ("render job.json -o a.jpg", "cannot hold 13 frames"),
        ("render job.json -o a.bmp", "names no format"),
        ("render job.json -o 100%.ppm", "write %%"),
        ("render job.json --limit frams=3", 'did you mean "frames"'),
        ("render job.json --limit frames=3", "frames=3"),
        ("render nope.json", "no such file"),
        ("flip a.png", "something is missing"),
        ("flip a.png b.png", "-o card.gif"),
        ("flip a.png b.png -o c.gif", 'a.png" does not exist'),
        ("pan a.png -o c.gif --size 0x5", "640x480"),
    ],
)
def test_bad_usage(words, message, tmp_path):
    save(tmp_path / "job.json", flip_job(output="out/%d.ppm"))
    run = flipd(*words.split(), cwd=tmp_path, status=2)
    assert message in run.stderr and run.stdout == ""
    assert os.listdir(tmp_path) == ["job.json"]


def test_all_mistakes_come_at_once_with_their_lines(daemon, tmp_path):
    (tmp_path / "job.json").write_text(
        '{"size": [9, 9], "output": "a.ppm",\n"layers": [{"rotatey": 1,\n"anchorPoint": [0, 0],\n"opacity": "0.5"}]}'
    )
    for command in (["render"], ["check"], ["submit", "--socket", daemon.socket]):
        lines = flipd(*command, "job.json", cwd=tmp_path, status=2).stderr.splitlines()
        assert lines[0] == 'flipd: job.json: line 2, /layers/0/rotatey: unknown key "rotatey"; did you mean "rotateY"?'
        assert "line 3" in lines[1] and '"anchor"' in lines[1]
        assert "line 4, /layers/0/opacity" in lines[2]
    (tmp_path / "job.json").write_text('{"size": [9, 9],\n\n"layers": [{"image": "gone.png"}], "output": "a.ppm"}')
    assert (
        "line 3, /layers/0/image" in flipd("submit", "--socket", daemon.socket, tmp_path / "job.json", status=2).stderr
    )


def test_paths_resolve_against_the_right_folders(daemon, tmp_path):
    home = tmp_path / "100%d ü"
    job = save(home / "jobs/job.json", {"size": [4, 4], "layers": [{"image": "a.png"}], "output": "out/%d.ppm"})
    Image.new("RGB", (4, 4), "red").save(home / "jobs/a.png")
    for command in (["render"], ["submit", f"--socket={daemon.socket}"]):
        flipd(*command, "jobs/job.json", cwd=home)
        flipd(*command, "jobs/job.json", "-o", "here.png", "--pixel-ratio=2", cwd=home)
        flipd(*command, "-", "-o", "piped.ppm", input=job.read_text(), cwd=home / "jobs")
        assert pixels(home / "here.png").shape == (8, 8, 4)
        for name in ("jobs/out/0.ppm", "here.png", "jobs/piped.ppm"):
            assert pixels(home / name)[1, 1].tolist() == [255, 0, 0, 255]
            (home / name).unlink()


def test_o_replaces_only_the_path(tmp_path):
    job = save(tmp_path / "job.json", flip_job(output={"path": "x", "format": "rgba", "count": 2}))
    status = json.loads(flipd("render", job, "-o", tmp_path / "o/%d.bin", "--json").stdout)
    assert {name: len(data) for name, data in contents(tmp_path / "o").items()} == {"0.bin": 27648, "1.bin": 27648}
    assert (status["state"], status["framesDone"], status["output"]) == ("done", 2, f"{tmp_path}/o/%d.bin")


def test_the_bar_shows_only_on_a_terminal(tmp_path):
    job = save(tmp_path / "job.json", flip_job(duration=100, output="a.ppm"))
    assert flipd("render", job).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([FLIPD, "render", job], stderr=theirs, check=True, env={**os.environ, "TERM": "xterm"})
    shown = os.read(ours, 1 << 16)
    assert b"/3001 frames" in shown and b"frames/s" in shown and b"left" in shown


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_stopped_render_leaves_nothing(number, name, tmp_path):
    job = save(tmp_path / "job.json", long_job(output=f"out/{name}"))
    with subprocess.Popen([FLIPD, "render", job, "--workers", "2"]) as run:
        try:
            # A video has an encoder beside the workers.
            helpers = until(lambda: len(found := children(run.pid)) == 2 + (name == "a.mp4") and found)
            until((tmp_path / "out").exists)
        finally:
            run.send_signal(number)
        assert run.wait(timeout=60) == -number
    until(lambda: not any(map(is_alive, helpers)))
    assert contents(tmp_path / "out") == {}


def test_job_control(daemon, tmp_path):
    env = {**os.environ, "FLIPD_SOCKET": str(daemon.socket)}
    slow = flipd("submit", save(tmp_path / "slow.json", long_job()), "--detach", env=env).stdout.strip()
    quick = flipd("submit", save(tmp_path / "quick.json", flip_job()), "--detach", env=env).stdout.strip()
    flipd("wait", quick, "-o", tmp_path / "out/%d.ppm", env=env)
    assert len(contents(tmp_path / "out")) == 13
    assert [line.split()[:2] for line in flipd("status", env=env).stdout.splitlines()[1:]] == [
        [quick, "done"],
        [slow, "running"],
    ]
    assert "cancelled" in flipd("cancel", slow, env=env).stdout
    assert json.loads(flipd("wait", slow, "--json", env=env, status=1).stdout)["state"] == "cancelled"
    assert "no job" in flipd("status", "nope", env=env, status=1).stderr
    for words in (["status"], ["wait", quick], ["cancel", quick], ["submit", tmp_path / "quick.json"]):
        assert "flipd serve" in flipd(*words, "--socket", tmp_path / "none", status=3).stderr


def test_check_and_doctor(daemon, tmp_path):
    job = save(tmp_path / "job.json", flip_job(output="out/%d.rgba"))
    assert flipd("check", job).stdout.startswith(f"96×72, 13 frames at 30 fps, 13 rgba files, {96 * 72 * 4 * 13} bytes")
    assert not (tmp_path / "out").exists()
    report = flipd("doctor", "--socket", daemon.socket).stdout
    assert (
        all(word in report for word in ("llvmpipe", "HEIC", "libx264", str(daemon.socket))) and "missing" not in report
    )
    bare = flipd("doctor", "--socket", tmp_path / "none", env={**os.environ, "PATH": "/nowhere"}).stdout
    assert "apt install ffmpeg" in bare and "flipd serve" in bare


@pytest.fixture
def photos(tmp_path):
    """A white disc on grey, in photos of three shapes."""
    for name, (width, height) in {"wide.jpg": (900, 600), "tall.jpg": (600, 900), "square.png": (80, 80)}.items():
        y, x = np.mgrid[:height, :width]
        disc = np.hypot(x - width / 2, y - height / 2) < min(width, height) / 8
        Image.fromarray(np.uint8(np.where(disc, 255, 100))).save(tmp_path / name)
    return ["wide.jpg", "tall.jpg", "square.png"]


@pytest.mark.parametrize("command,count", [("flip", 3), ("pan", 3), ("pan", 1)])
def test_slideshows_stretch_nothing_and_loop(command, count, photos, studio, tmp_path):
    flags = [command, *photos[:count], "--size", "320x240", "--background", "black", "--hold", 1, "--duration", 0.5]
    job = json.loads(flipd(*flags, "--print-job", cwd=tmp_path).stdout)
    resting = studio.frames(job, [1.5 * index + 0.5 for index in range(count)], base=tmp_path)
    for frame in resting:
        rows, columns = np.nonzero(frame[..., 0] > 180)
        assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=1)
    if "duration" in job:
        assert psnr(*studio.frames(job, [0, job["duration"]], base=tmp_path)) > 60
    if command == "flip":
        turning = studio.frames(job, np.arange(0, job["duration"], 0.05), base=tmp_path)[..., :3]
        assert turning[:, [0, -1]].max() == turning[:, :, [0, -1]].max() == 0
    flipd(*flags, "--times", 0.5, "-o", "a.png", cwd=tmp_path)
    assert np.array_equal(pixels(tmp_path / "a.png"), resting[0])


def test_flip_makes_a_gif_in_one_command(tmp_path):
    flipd("flip", art("ace.png"), art("../inputs/phone.heic"), "-o", tmp_path / "card.gif")
    gif = Image.open(tmp_path / "card.gif")
    assert (gif.n_frames, gif.height, gif.info["loop"]) == (100, 640, 0)


@pytest.mark.parametrize("http_status,exit_status", [(422, 2), (500, 1)])
def test_an_unknown_code_from_a_newer_daemon_is_judged_by_its_status(tmp_path, http_status, exit_status):
    body = json.dumps({"type": "about:blank", "title": "", "status": http_status, "code": "new", "detail": "refused"})
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(tmp_path / "s"))
        listener.listen()
        listener.settimeout(60)
        with subprocess.Popen([FLIPD, "status", "--socket", tmp_path / "s"], stderr=subprocess.PIPE) as client:
            with listener.accept()[0] as connection:
                connection.recv(4096)
                connection.sendall(f"HTTP/1.1 {http_status} No\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            assert (client.communicate()[1], client.returncode) == (b"flipd: refused\n", exit_status)
