"""`make install`, and the manual page and completions that it brings."""

import os
import pty
import re
import select
import subprocess

import pytest
from host import FLIPD, contents, make, run, until

# Each shell finds the script in the usual way, by the command's name.
SHELLS = {
    "bash": (["bash", "--norc"], ". /usr/share/bash-completion/bash_completion"),
    "zsh": (["zsh", "-f"], "fpath+=$XDG_DATA_DIRS/zsh/site-functions; autoload compinit; compinit -uD"),
    "fish": (["fish"], ""),
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


def test_destdir_stages_the_default_prefix_and_uninstall_empties_it(tmp_path):
    make("install", f"DESTDIR={tmp_path}", umask=0o077)
    top = tmp_path / "usr/local"
    for unit in ("system", "user"):
        assert "\nExecStart=/usr/local/bin/flipd serve" in (top / f"lib/systemd/{unit}/flipd.service").read_text()
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o777 not in (0o644, 0o755)] == []
    for program in ("bin/flipd", "libexec/flipd/flipd-worker"):
        assert ".symtab" not in run("readelf", "--sections", top / program).stdout

    (top / "bin/other").write_text("stays")
    make("uninstall", f"DESTDIR={tmp_path}")
    assert list(contents(tmp_path)) == ["usr/local/bin/other"]
    assert list(tmp_path.rglob("*flipd*")) == []


def test_systemd_finds_the_program_under_an_awkward_prefix(tmp_path):
    prefix = tmp_path / "R&D 100%"
    make("install", f"PREFIX={prefix}/")
    run("systemd-analyze", "verify", "--man=no", *prefix.glob("lib/systemd/system/*"))


def test_a_relative_prefix_is_refused(tmp_path):
    assert "absolute" in make("install", "PREFIX=here", f"DESTDIR={tmp_path}/", status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_manual_has_every_command_and_option(prefix):
    environment = {**os.environ, "MANPATH": str(prefix / "share/man"), "MANWIDTH": "200", "LC_ALL": "C.UTF-8"}
    page = run("man", "--warnings=w", "--no-hyphenation", "flipd", env=environment)
    assert page.stderr == ""
    commands = re.findall(r"^  ([a-z]+)  ", run(FLIPD, "--help").stdout, re.MULTILINE)
    assert "serve" in commands
    for command in commands:
        assert f"flipd {command}" in page.stdout
        for option in re.findall(r"--[a-z-]+", run(FLIPD, command, "--help").stdout):
            assert option in page.stdout


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    "typed, completed",
    [
        ("ser\t", "serve"),
        ("serve --shar\t", "serve --shared"),
        ("render --format jp\t", "render --format jpeg"),
        ("render some-\t", "render some-job.json"),
        ("render x -o some-\t", "render x -o some-job.json"),
    ],
)
def test_the_tab_key_completes(prefix, tmp_path, shell, typed, completed):
    (tmp_path / "some-job.json").touch()
    # In place of flipd, a script that keeps what the shell made of the line.
    (tmp_path / "flipd").write_text('#!/bin/sh\necho "$*" >partial; mv partial line\n')
    (tmp_path / "flipd").chmod(0o755)
    command, setup = SHELLS[shell]
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "HOME": tmp_path, "XDG_DATA_DIRS": prefix / "share"}
    # Without this folder, fish starts to read every manual page in the background.
    (tmp_path / ".local/share/fish/generated_completions").mkdir(parents=True)
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    process = subprocess.Popen(
        ["setsid", "-c", *command], cwd=tmp_path, env={**environment, "TERM": "xterm"}, **streams
    )

    def has_run():
        while select.select([keyboard], [], [], 0)[0]:
            os.read(keyboard, 4096)
        return (tmp_path / "line").exists()

    try:
        os.write(keyboard, f"{setup}\nflipd {typed}\n".encode())
        until(has_run, seconds=30)
        assert (tmp_path / "line").read_text().strip() == completed
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(terminal)
