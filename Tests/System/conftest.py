import os
import shutil
import tempfile
from pathlib import Path

import pytest
from host import FLIPD, ROOT, run
from machine import Machine

CACHE = ROOT / ".build/system"


@pytest.fixture(scope="session")
def package():
    """What `make deb` has built."""
    version = run(FLIPD, "--version").stdout.split()[1]
    return ROOT / f".build/flipd_{version}_{run('dpkg', '--print-architecture').stdout.strip()}.deb"


@pytest.fixture(scope="session")
def tree(package):
    assert os.geteuid() == 0, "booting a system needs root"
    depends = run("dpkg-deb", "--field", package, "Depends").stdout.strip()
    run(ROOT / "Tests/System/bootstrap", CACHE / "tree", depends, timeout=3600)
    return CACHE / "tree"


@pytest.fixture(scope="module")
def booted(tree, package):
    """A fresh system with the package just installed. Ann and Bob are in the group flipd, and Eve is not."""
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        machine = Machine(Path(scratch, "flipd-test"))
        run("cp", "-a", "--reflink=auto", tree, machine.root)
        shutil.copy(package, machine.path("/root/flipd.deb"))
        try:
            machine.boot()
            machine.sh("dpkg -i flipd.deb; useradd -m -G flipd ann; useradd -m -G flipd bob; useradd -m eve")
            yield machine
        finally:
            machine.power_off()
