"""The package's life: what it depends on, and its upgrade, removal and purge."""

import pytest
from host import make, until
from machine import EXAMPLE

# The same files under a later version.
UPGRADE = """rm -rf next; dpkg-deb -R flipd.deb next; sed -i 's/^Version: .*/&+1/' next/DEBIAN/control
dpkg-deb -Znone -b next next.deb; dpkg -i next.deb"""


@pytest.fixture
def machine(booted):
    yield booted
    booted.sh("dpkg --purge flipd; systemctl reset-failed; dpkg -i flipd.deb")


def enabled(machine):
    return machine.sh("systemctl is-enabled flipd.socket flipd.service", status=None).split()


def test_installing_enables_the_units_and_starts_only_the_socket(machine):
    assert enabled(machine) == ["enabled", "enabled"]
    assert (machine.show("ActiveState", "flipd.socket"), machine.show("ActiveState")) == ("active", "inactive")
    assert machine.sh("getent passwd flipd").endswith("/nologin")
    assert machine.sh("dpkg --verify flipd") == ""
    assert "swift" not in machine.sh("ldd /usr/bin/flipd /usr/libexec/flipd/flipd-worker").lower()


def test_an_upgrade_restarts_the_daemon_and_keeps_socket_and_job(machine):
    job_id = machine.sh(f"flipd submit --detach {EXAMPLE} --count 20000 -o frames/%d.jpg", "ann")
    daemon, socket = machine.show("MainPID"), machine.show("InvocationID", "flipd.socket")
    machine.sh(UPGRADE)
    assert machine.show("MainPID") not in ("0", daemon)
    assert machine.show("InvocationID", "flipd.socket") == socket
    done = machine.status(job_id)["framesDone"]
    until(lambda: machine.status(job_id)["framesDone"] > done)


def test_an_upgrade_leaves_disabled_units_alone(machine):
    machine.sh("systemctl disable --now flipd.socket flipd.service")
    machine.sh(UPGRADE)
    assert enabled(machine) == ["disabled", "disabled"]
    assert (machine.show("ActiveState", "flipd.socket"), machine.show("ActiveState")) == ("inactive", "inactive")


def test_removal_keeps_the_jobs_for_the_next_install(machine):
    job_id = machine.sh(f"flipd submit --detach {EXAMPLE} --count 4 -o frames/%d.ppm", "ann")
    daemon = machine.show("MainPID")
    machine.sh(f"dpkg --remove flipd; test ! -e /run/flipd.sock; test ! -e /proc/{daemon}; test ! -e /usr/bin/flipd")
    machine.sh("dpkg -i flipd.deb")
    machine.sh(f"flipd wait {job_id} -o kept/%d.ppm; test -s kept/3.ppm", "ann")


def test_a_purge_leaves_nothing(machine):
    machine.sh(f"flipd submit {EXAMPLE} --count 4 -o frames/%d.ppm", "ann")
    machine.sh("dpkg --purge flipd")
    assert machine.sh("find /etc /run /tmp /usr /var -name '*flipd*'") == ""
    assert machine.sh("systemctl list-units --all --no-legend 'flipd*'") == ""


def test_video_works_in_the_sandbox_once_ffmpeg_is_there(machine):
    assert "ffmpeg" in machine.run(f"flipd submit {EXAMPLE} --count 8 -o card.mp4", "ann", status=None).stderr
    machine.sh("apt-get install -y --no-download $(dpkg-deb --field flipd.deb Recommends | tr -d ,)")
    for name in ("card.mp4", "card.webm"):
        machine.sh(f"flipd submit {EXAMPLE} --count 8 -o {name}", "ann")
        probe = f"ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 {name}"
        assert machine.sh(probe, "ann") == "8"


def test_egl_stands_in_for_osmesa(machine):
    machine.sh(f"flipd submit {EXAMPLE} --count 8 -o osmesa.rgba", "ann")
    machine.sh("apt-get install -y --no-download libegl1 libegl-mesa0 libgl1-mesa-dri; dpkg --remove libosmesa6")
    machine.sh("systemctl restart flipd.service")
    assert machine.request("/v1/health")[1]["backend"].lower() == "egl"
    machine.sh(f"flipd submit {EXAMPLE} --count 8 -o egl.rgba; cmp egl.rgba osmesa.rgba", "ann")


def test_make_install_gives_the_same_service_with_no_package(machine):
    machine.sh("dpkg --purge flipd")
    make("install", f"DESTDIR={machine.root}")
    try:
        machine.sh("systemd-sysusers flipd.conf; systemctl daemon-reload; systemctl enable --now flipd.socket")
        example = EXAMPLE.replace("/usr/", "/usr/local/")
        machine.sh(f"/usr/local/bin/flipd submit {example} --count 4 -o local/%d.ppm; test -s local/3.ppm", "ann")
    finally:
        machine.sh("systemctl disable --now flipd.socket flipd.service")
        make("uninstall", f"DESTDIR={machine.root}")
