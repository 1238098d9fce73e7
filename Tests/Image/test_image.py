"""The image, under a user that it does not know, with no network and nothing writable but one folder."""

import json
import os
import re
import shutil
import signal
import tarfile
from pathlib import Path

import podman
import pytest
from host import FLIPD, ROOT, run, until
from media import ffmpeg
from PIL import Image
from podman import ARCHIVE, EXAMPLES, IMAGE, STRANGER, flipd, shell
from support import children, read, save

WORKER_AND_DECODER = ["flipd-worker\n", "ffmpeg\n"]
LONG_JOB = {
    "size": [640, 360],
    "duration": 3000,
    "layers": [{"video": {"path": "clip.mp4", "loop": True}}],
    "output": "long.mp4",
}


def frame_count(path):
    entries = ["-count_frames", "-select_streams", "v", "-show_entries", "stream=nb_read_frames"]
    return int(run("ffprobe", "-v", "error", *entries, "-of", "csv=p=0", path).stdout)


def is_serving(work):
    return run(FLIPD, "status", "--socket", work / "flipd.sock", status=None).returncode == 0


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


def test_it_starts_flipd_as_a_user_who_is_not_root(work):
    assert podman.inspect(IMAGE, ".Config.Entrypoint") == "[/usr/bin/flipd]"
    assert shell(work, "id -u", user=None) == "1000\n"
    assert "render" in flipd(work, user=None).stdout


@pytest.mark.skipif("bookworm" not in Path("/etc/os-release").read_text(), reason="the stated size is of Debian 12")
def test_its_size_is_as_stated():
    stated = re.search(r"(\d+) MiB as an archive and (\d+) MiB", (ROOT / "docs/containers.md").read_text()).groups()
    sizes = [ARCHIVE.stat().st_size, int(podman.inspect(IMAGE, ".Size"))]
    assert [size / 2**20 for size in sizes] == pytest.approx([int(size) for size in stated], rel=0.1)


def test_it_has_no_compiler_and_nothing_of_this_machine(work):
    assert shell(work, "for name in cc gcc clang swift ld as make apt-get; do command -v $name; done; true") == ""
    assert shell(work, "find /tmp /var/log /root /home /etc/apt -type f ! -name '.*' ! -name 70debconf", user=0) == ""
    assert "GPL" in shell(work, "cat /usr/share/doc/libimagequant0/copyright")


def test_both_kinds_of_archive_lead_to_it():
    loaded = podman.inspect(IMAGE, ".Id")
    for kind in ("oci-archive", "docker-archive"):
        assert run("podman", "pull", "--quiet", f"{kind}:{ARCHIVE}").stdout.strip() == loaded
    with tarfile.open(ARCHIVE) as archive:
        assert json.load(archive.extractfile("manifest.json"))[0]["RepoTags"] == [f"{IMAGE}:latest"]


def test_doctor_misses_only_workbooks_and_a_daemon(work):
    report = flipd(work, "doctor")
    assert [row.split()[1] for row in report.stdout.splitlines() if not row.startswith("ok")] == ["tables", "daemon"]
    assert report.stderr == ""


@pytest.mark.parametrize("user", [None, STRANGER])
@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_flip_is_as_it_is_outside(name, user, work):
    for picture in ("front.png", "back.png"):
        shutil.copy(ROOT / "examples/art" / picture, work)
    words = ["flip", "front.png", "back.png", "--size", "240x320", "-o"]
    assert flipd(work, *words, name, user=user).stderr == ""
    run(FLIPD, *words, f"outside-{name}", cwd=work)
    assert (work / name).stat().st_uid == (user or 1000)
    assert frame_count(work / name) == frame_count(work / f"outside-{name}") > 10
    measured = run("ffmpeg", "-i", work / name, "-i", work / f"outside-{name}", "-lavfi", "psnr", "-f", "null", "-")
    assert float(re.search(r"average:(\S+)", measured.stderr)[1]) > 45


def test_a_book(work):
    done = flipd(work, "book", f"{EXAMPLES}/books/catalogue.pdf", "--pages", "1-3", "--size", "320x240", "-o", "a.webp")
    assert done.stderr == ""
    with Image.open(work / "a.webp") as book:
        assert book.n_frames > 20 and len(book.convert("RGB").getcolors(1 << 24)) > 100


def test_the_main_scripts_and_emoji_have_fonts(work):
    """flipd refuses a text that has a character with no font."""
    words = "Việt Привет Γειά 日本語かな 中文 한국어 مرحبا שלום नमस्ते বাংলা ગુજરાતી ਪੰਜਾਬੀ தமிழ் తెలుగు ಕನ್ನಡ മലയാളം සිංහල สวัสดี ລາວ ខ្មែរ မြန်မာ አማርኛ 🎉"  # noqa: E501
    save(work / "job.json", {"size": [600, 300], "layers": [{"text": {"string": words, "size": 24}}]})
    assert flipd(work, "render", "job.json", "-o", "a.png").stderr == ""


def test_a_daemon_serves_a_job_stops_cleanly_and_remembers(work):
    socket = ["--socket", work / "flipd.sock"]
    daemon = podman.start(work, "serve", "--shared")
    until(lambda: is_serving(work))
    # Neither path is mounted.
    outside = work / "outside"
    shutil.copytree(ROOT / "examples/art", outside / "art")
    shutil.copy(ROOT / "examples/tap-to-reveal.json", outside)
    run(FLIPD, "submit", *socket, outside / "tap-to-reveal.json", "-o", outside / "a.gif")
    assert frame_count(outside / "a.gif") > 10
    job = {"size": [64, 64], "duration": 1, "layers": [{"background": "red"}], "output": {"format": "gif"}}
    answer = run("curl", "-sS", "--unix-socket", socket[1], "-d", json.dumps(job), "http://localhost/v1/jobs?wait=true")

    assert podman.stop(daemon) == 0
    assert run("podman", "logs", daemon).stderr.splitlines()[-1].endswith("stopped")
    assert not (work / "flipd.sock").exists() and not (work / "flipd-state/journal.sqlite-wal").exists()

    podman.start(work, "serve", "--shared")
    until(lambda: is_serving(work))
    status = run(FLIPD, "status", *socket, "--json", json.loads(answer.stdout)["id"])
    assert json.loads(status.stdout)["state"] == "done"


@pytest.fixture
def rendering(work):
    """A container whose workers are in the middle of a clip, and its process 1."""
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=1280x720:d=20", "-preset", "ultrafast", work / "clip.mp4")
    save(work / "job.json", LONG_JOB)
    name = podman.start(work, "render", "job.json")
    return name, int(podman.inspect(name, ".State.Pid"))


def decoding(first):
    """A worker below this process and its ffmpeg, or None."""
    pairs = ((parent, child) for parent in descendants(first) for child in children(parent))
    return next((pair for pair in pairs if [read(f"/proc/{pid}/comm") for pid in pair] == WORKER_AND_DECODER), None)


def test_a_rendering_that_is_stopped_leaves_no_file(rendering, work):
    name, first = rendering
    until(lambda: decoding(first))
    assert podman.stop(name) == 128 + signal.SIGTERM
    assert sorted(os.listdir(work)) == ["clip.mp4", "job.json"]


def test_the_decoder_of_a_dead_worker_is_reaped(rendering):
    name, first = rendering
    worker, decoder = until(lambda: decoding(first))
    os.kill(worker, signal.SIGKILL)
    until(lambda: not Path(f"/proc/{decoder}").exists())
    assert podman.inspect(name, ".State.Status") == "running"


def test_a_command_with_no_handler_is_stopped_too(work):
    name = run(*podman.container(work, "--detach", "--interactive"), "check", "-").stdout.strip()
    until(lambda: children(int(podman.inspect(name, ".State.Pid"))))
    assert podman.stop(name) == 128 + signal.SIGTERM
