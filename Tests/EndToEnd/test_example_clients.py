"""The clients in examples/clients, run against a real daemon."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import daemons
from support import ROOT, art, contents, flip_job, flipd, long_job, save, until

FOLDER = ROOT / "examples/clients"
# With -S, Python has no packages but its own.
COMMANDS = {"python": [sys.executable, "-S", FOLDER / "client.py"], "node": ["node", FOLDER / "client.js"]}


@pytest.fixture(scope="module")
def origin():
    with daemons() as start:
        yield start("--workers", 2, "--templates", FOLDER / "templates")


@pytest.fixture(params=COMMANDS)
def start_client(request, tmp_path, origin):
    """Starts the client in the empty folder `tmp_path/here`."""
    (tmp_path / "here").mkdir()

    def start(*arguments, socket=origin.socket):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": tmp_path / "here"}
        environment = {**os.environ, "FLIPD_SOCKET": str(socket)}
        return subprocess.Popen([*COMMANDS[request.param], *arguments], env=environment, **options)

    return start


def finish(client, status=0):
    """The client's output and its messages."""
    output, messages = client.communicate(timeout=120)
    assert client.returncode == status, messages
    assert "Traceback" not in messages and "    at " not in messages
    return output, messages


def test_a_template_is_drawn_with_its_values(start_client, origin, tmp_path):
    name = "C++ & a=b\n100%41 é"
    assert finish(start_client("greeting.gif", f"name={name}", "colour=#a00")) == ("greeting.gif\n", "")
    expected = origin.request("GET", "/v1/templates/greeting.gif", name=name, colour="#a00").body
    assert contents(tmp_path / "here") == {"greeting.gif": expected}


def test_warnings_are_shown_as_text(start_client, serve, tmp_path):
    text = {"string": "{{name}}", "shrink": False}
    template = save(tmp_path / "templates/tiny.json", {"size": [8, 8], "layers": [{"text": text}]})
    origin = serve("--workers", 1, "--templates", template.parent)
    values = "name=é 100% Ж"
    expected = flipd("check", template, "--set", values, "-o", tmp_path / "a.gif").stderr.replace("flipd: ", "")
    assert "warning" in expected and "Ж" in expected
    assert finish(start_client("tiny.gif", values, socket=origin.socket))[1] == expected


def test_a_job_gives_its_progress_and_its_files(start_client, tmp_path):
    folder = tmp_path / "a b&c+é"
    outputs = [{"path": "own/%d.png", "count": 2}, {"format": "png", "count": 2}, {"format": "gif"}]
    job = save(folder / "job.json", flip_job(outputs=outputs) | {"background": "red"})
    job.write_text(job.read_text().replace(art("back.png"), "back.png"))
    shutil.copy(art("back.png"), folder)
    output, messages = finish(start_client(os.path.relpath(job, tmp_path / "here")))
    path, *names = output.splitlines()
    fetched = contents(tmp_path / "here")
    assert os.path.realpath(path) == str(folder / "own/%d.png")
    assert [name.partition("-")[2] for name in names] == ["2.png", "3.png", "4.gif"]
    assert [fetched[name] for name in names[:2]] == [(folder / f"own/{n}.png").read_bytes() for n in (0, 1)]
    assert fetched[names[2]].startswith(b"GIF89a")
    assert messages.splitlines()[-1] == "done: 17 of 17 frames"


def test_mistakes_are_told_and_write_nothing(start_client, tmp_path):
    job = save(tmp_path / "job.json", {"size": [8, 8], "layrs": []})
    assert finish(start_client(job), 1)[1].startswith("invalid-job: line 6: ")
    assert '"nam"' in finish(start_client("greeting.gif", "nam=x"), 1)[1]
    assert finish(start_client("nothing.gif"), 1)[1].startswith("not-found: ")
    assert finish(start_client("greeting.gif", "name=" + "x" * 100_000), 1)[1].startswith("bad-request: ")
    assert "name=value" in finish(start_client("greeting.gif", "Ann"), 1)[1]
    assert "/absent" in finish(start_client("greeting.gif", socket=tmp_path / "absent"), 1)[1]
    assert contents(tmp_path / "here") == {}


@pytest.mark.parametrize("ending", ["cancel", "stop", "kill"])
def test_a_job_that_does_not_finish_is_a_failure(start_client, serve, tmp_path, ending):
    daemon = serve("--workers", 1)
    client = start_client(save(tmp_path / "job.json", long_job()), socket=daemon.socket)
    assert "frames" in client.stderr.readline()
    (job,) = until(lambda: daemon.request("GET", "/v1/jobs").json["jobs"])
    if ending == "cancel":
        daemon.request("POST", f"/v1/jobs/{job['id']}/cancel")
    else:
        daemon.stop(signal.SIGTERM if ending == "stop" else signal.SIGKILL)
    assert finish(client, 1)[0] == ""


def test_one_frame_is_fetched(start_client, origin, tmp_path):
    job = flip_job()
    assert finish(start_client(save(tmp_path / "job.json", job), "0.15")) == ("frame.png\n", "")
    assert (tmp_path / "here/frame.png").read_bytes() == origin.request("POST", "/v1/frame", job, time=0.15).body


def test_a_job_is_inspected(origin, tmp_path):
    job = save(tmp_path / "job.json", flip_job())
    python = (
        "import client, json, pathlib, sys; print(json.dumps(client.inspect_job(pathlib.Path(sys.argv[1]), [0, 0.1])))"
    )
    node = "require('./client.js').inspectJob(process.argv[1], [0, 0.1]).then(got => console.log(JSON.stringify(got)))"
    expected = [json.loads(line) for line in flipd("inspect", job, "--times", "0,0.1").stdout.splitlines()]
    for command in [[sys.executable, "-B", "-c", python], ["node", "-e", node]]:
        environment = os.environ | {"FLIPD_SOCKET": str(origin.socket)}
        assert json.loads(subprocess.check_output([*command, job], cwd=FOLDER, env=environment)) == expected
