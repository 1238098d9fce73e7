import os
import sys
import tempfile
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "System"), str(TESTS.parent / "docs/pictures")]
from host import run  # noqa: E402
from podman import ARCHIVE, SETTINGS, STORAGE  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def store():
    """Has podman keep the image in a store of its own, which is gone after the tests."""
    assert os.geteuid() == 0, "these tests run containers as root"
    with tempfile.TemporaryDirectory(prefix="flipd-") as scratch:
        for variable, text in [("CONTAINERS_CONF", SETTINGS), ("CONTAINERS_STORAGE_CONF", STORAGE)]:
            Path(scratch, variable).write_text(text.format(folder=scratch))
            os.environ[variable] = f"{scratch}/{variable}"
        run("podman", "load", "-i", ARCHIVE)
        yield
        run("podman", "rmi", "--all", "--force")
        run("umount", "--lazy", f"{scratch}/root/overlay", status=None)


@pytest.fixture
def work():
    """A folder that any user may write to. It is not below pytest's own, whose path can be too long for a socket."""
    with tempfile.TemporaryDirectory(prefix="flipd-") as scratch:
        Path(scratch).chmod(0o777)
        yield Path(scratch)
        run("podman", "rm", "--all", "--force", "--time", 0)
