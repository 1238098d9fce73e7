import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import ROOT, Daemon, flipd, save

os.environ["FONTCONFIG_FILE"] = str(ROOT / "Tests/fonts.conf")


def pytest_configure(config):
    """Gives each of pytest-xdist's processes two cores.

    flipd and ffmpeg start a worker or a thread for each core that they may use. With all cores in every process, the
    load and the memory would grow as the square of their number.
    """
    if hasattr(config, "workerinput"):
        cores, number = sorted(os.sched_getaffinity(0)), int(config.workerinput["workerid"].removeprefix("gw"))
        os.sched_setaffinity(0, {cores[index % len(cores)] for index in (2 * number, 2 * number + 1)})


@contextlib.contextmanager
def daemons():
    started = []
    # Not under pytest's own folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="flipd-") as scratch:

        def start(*arguments, **options):
            folder = Path(scratch, str(len(started)))
            folder.mkdir()
            started.append(Daemon(folder, *arguments, **options))
            return started[-1]

        try:
            yield start
        finally:
            for daemon in started:
                daemon.stop(signal.SIGKILL)


@pytest.fixture
def serve():
    """Starts daemons with the given arguments."""
    with daemons() as start:
        yield start


@pytest.fixture
def daemon(serve):
    return serve("--workers", 2)


@pytest.fixture(scope="session")
def studio():
    """One daemon for the tests that only look at pixels, and so leave it as they found it."""
    with daemons() as start:
        yield start("--workers", 2)


@pytest.fixture
def small_disk(tmp_path):
    """A file system of 1 MiB."""
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "none", tmp_path], capture_output=True).returncode:
        pytest.skip("mounting a small disk was refused; run as root, and give a container CAP_SYS_ADMIN")
    yield tmp_path
    subprocess.run(["umount", "-l", tmp_path], check=True)


@pytest.fixture
def render(tmp_path):
    """Renders a job with this output, or with this list of them, from `tmp_path/job.json`."""

    def run(job, output, *flags, **options):
        key = "outputs" if isinstance(output, list) else "output"
        return flipd("render", save(tmp_path / "job.json", job | {key: output}), *flags, **options)

    return run
