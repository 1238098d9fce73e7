"""flipd preview as a command and as a server: how it starts and ends, and who may see what."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from media import ffmpeg, ffmpegs
from support import HANG, acting_as, art, children, flip_job, flipd, is_alive, needs_root, read, save, until

pytest_plugins = ["previewing"]


@pytest.fixture
def job(tmp_path):
    return save(tmp_path / "job.json", flip_job())


def listening_addresses(pid):
    """Each as /proc has it, such as 0100007F:1F90."""
    sockets = {os.path.realpath(path).rpartition("[")[2][:-1] for path in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [line.split() for name in ("tcp", "tcp6") for line in read(f"/proc/{pid}/net/{name}").splitlines()[1:]]
    return [row[1] for row in rows if row[3] == "0A" and row[9] in sockets]


def test_it_listens_on_loopback_alone_and_serve_on_no_port(preview, job, daemon):
    running = preview(job)
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", running.url)
    assert listening_addresses(running.process.pid) == [f"0100007F:{running.port:04X}"]
    assert listening_addresses(daemon.process.pid) == []


@pytest.fixture
def port():
    """A port that a server may listen on, and that the kernel gives to no other test in the meantime."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def test_ctrl_c_ends_it_and_its_workers_and_frees_the_port(preview, job, port):
    first = preview(job, "--port", port)
    assert first.request("POST", "downloads/mp4").status == 200
    workers = until(lambda: children(first.process.pid))
    refusal = flipd("preview", job, "--no-open", "--port", first.port, status=1)
    assert refusal.stdout == "" and f"port {first.port}: address already in use" in refusal.stderr
    first.stop()
    assert first.process.returncode == -signal.SIGINT
    until(lambda: not any(map(is_alive, workers)))
    second = preview(job, "--port", first.port)
    assert second.port == first.port and second.root != first.root


def test_every_route_needs_the_token_the_host_and_the_origin(preview, job):
    running = preview(job)
    frame = {"scene": running.state()["scene"]["revision"], "times": [0]}
    routes = [("GET", "", None), ("GET", "main.js", None), ("GET", "state", None), ("POST", "frames", frame)]
    routes += [
        ("POST", "inspect", frame),
        ("POST", "hold", frame | {"animation": "/layers/1/animations/0"}),
        ("POST", "choice", {"row": 1, "typed": {}}),
        ("POST", "downloads/gif", None),
    ]
    for method, route, body in routes:
        for prefix in ("/", "/" + "0" * 32 + "/"):
            assert running.request(method, prefix + route, body).status == 403
        for header in [{"Host": f"example.test:{running.port}"}, {"Origin": "http://example.test"}, {"Origin": "null"}]:
            assert running.request(method, route, body, header).status == 403
        answer = running.request(method, route, body, {"Origin": f"http://127.0.0.1:{running.port}"})
        assert answer.status == 200 and "default-src 'none'" in answer.headers["Content-Security-Policy"]
    for route in ("job.json", "../job.json", f"..%2F..{job}", "downloads/png", "downloads/gif/../../job.json"):
        assert running.request("GET", route).status == 404


def test_a_request_that_the_page_would_not_send_is_refused(preview, job):
    running = preview(job)
    scene = running.state()["scene"]["revision"]
    gesture = {"animation": "/layers/1/animations/0", "samples": [[0, 0], [1, 1]]}
    for keys in [{"times": []}, {"times": [-1]}, {"times": [1e300]}, {"times": "0"}, {"gesture": gesture}]:
        for route in ("frames", "inspect", "hold"):
            good = {"scene": scene, "times": [0], "animation": "/layers/1/animations/0"}
            assert running.request("POST", route, good | keys).status == 400
    assert running.request("POST", "frames", {"scene": scene, "times": [0] * 10_000}).status == 400
    assert running.request("POST", "frames", {"scene": scene + 1, "times": [0]}).status == 409


def test_the_form_reaches_only_files_that_the_job_leads_to(preview, tmp_path):
    for name in ("jobs/own.png", "art/a.png", "art/b.png", "private/secret.png", "private/given.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(art("star.png"), tmp_path / name)
    secret = tmp_path / "private/secret.png"
    (tmp_path / "jobs/link.png").symlink_to(secret)
    layers = [{"image": "{{free}}"}, {"image": "../art/{{name}}.png"}, {"each": "{{list}}", "image": "{{_item.path}}"}]
    job = save(tmp_path / "jobs/job.json", {"size": [9, 9], "values": {"name": "a", "list": []}, "layers": layers})
    running = preview(job, "--set", f"free={tmp_path}/private/given.png")
    for typed in [{}, {"name": "b"}, {"free": "own.png"}, {"list": '[{"path": "own.png"}]'}]:
        assert running.type(**typed)["mistakes"] == []
    outside = [str(secret), "../private/secret.png", "../private/missing.png", "link.png"]
    others = [{"name": "../private/secret"}, {"list": f'[{{"path": "{secret}"}}]'}]
    for typed in [{"free": path} for path in outside] + others:
        (mistake,) = running.type(**typed)["mistakes"]
        assert "outside the job's folder" in mistake["detail"]


def test_a_path_that_the_form_only_turns_on_or_picks_from_a_map_is_free(preview, tmp_path):
    for name in ("given.png", "mapped.png"):
        shutil.copy(art("star.png"), tmp_path / name)
    parameters = {"on": {"default": ""}, "kind": {"map": {"a": "../mapped"}, "default": None}}
    layers = [{"if": "{{on}}", "image": "{{path}}"}, {"image": "{{kind}}.png"}]
    job = save(tmp_path / "jobs/job.json", {"size": [9, 9], "parameters": parameters, "layers": layers})
    assert preview(job, "--set", f"path={tmp_path}/given.png").type(on="yes", kind="a")["mistakes"] == []


def test_a_job_with_mistakes_gives_no_download_of_the_last_good_one(preview, tmp_path):
    running = preview(save(tmp_path / "job.json", flip_job(values={"colour": "red"}, background="{{colour}}")))
    assert running.state()["scene"] and running.type(colour="no colour")["mistakes"]
    assert running.request("POST", "downloads/gif").status == 409


def test_a_placeholder_gets_a_field_and_one_in_the_outputs_path_may_stay_empty(preview, tmp_path):
    job = save(tmp_path / "job.json", {"size": [99, 99], "layers": [{"text": "{{{{a}}"}], "output": "{{name}}.gif"})
    running = preview(job)
    assert [field["name"] for field in running.state()["form"]["fields"]] == ["name"]
    assert running.state()["scene"] and running.state()["mistakes"] == []
    save(job, {"size": [99, 99], "background": "{{colour}}"})
    assert [field["name"] for field in running.state()["form"]["fields"]] == ["colour"] and running.state()["mistakes"]
    assert running.type(colour="red")["mistakes"] == []


def test_a_download_takes_the_settings_of_the_jobs_output_in_that_format(preview, tmp_path):
    outputs = [{"path": "poster.png", "times": [0], "pixelRatio": 2}, {"path": "a.gif", "quality": 10, "plays": 2}]
    job = save(tmp_path / "job.json", flip_job(outputs=outputs))
    running = preview(job)
    assert [running.state()["scene"][key] for key in ("width", "frameCount")] == [192, 13]
    running.request("POST", "downloads/gif")
    until(lambda: running.request("GET", "downloads/gif").json["state"] == "done")
    flipd("render", job)
    assert running.request("GET", "downloads/gif/file").body == (tmp_path / "a.gif").read_bytes()


def test_with_no_ffmpeg_a_video_can_be_seen_but_not_downloaded(preview, tmp_path):
    running = preview(save(tmp_path / "job.json", flip_job(output="a.mp4")), env=os.environ | {"PATH": str(tmp_path)})
    state = running.state()
    assert state["mistakes"] == [] and "ffmpeg" in state["warnings"][0]["detail"]
    assert "install it" in running.request("POST", "downloads/mp4").json["detail"]


def test_a_clips_decoder_goes_on_from_frame_to_frame_until_the_file_changes(preview, tmp_path):
    def record(source):
        ffmpeg("-f", "lavfi", "-i", f"{source}=size=640x360:duration=4", tmp_path / "new.mp4")
        (tmp_path / "new.mp4").rename(tmp_path / "clip.mp4")

    def decoders_after(time):
        shown = running.request("POST", "frames", {"scene": running.state()["scene"]["revision"], "times": [time]})
        assert shown.body == flipd("render", job, "--times", time, "--format", "rgba", "-o", "-", text=False).stdout
        return ffmpegs(running.process.pid)

    record("testsrc2")
    job = save(tmp_path / "job.json", {"size": [640, 360], "layers": [{"video": "clip.mp4"}]})
    running = preview(job, workers=1)
    (decoder,) = decoders_after(0.2)
    assert decoders_after(0.4) == decoders_after(0.6) == [decoder]
    record("testsrc")
    (other,) = set(decoders_after(0.8)) - {decoder}
    running.stop()
    until(lambda: not is_alive(decoder) and not is_alive(other))


def test_a_clip_that_is_written_over_gives_no_more_frames(preview, tmp_path):
    clip = tmp_path / "clip.mp4"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=640x360:duration=4", clip)
    running = preview(save(tmp_path / "job.json", {"size": [640, 360], "layers": [{"video": "clip.mp4"}]}), workers=1)
    scene = running.state()["scene"]["revision"]
    assert running.request("POST", "frames", {"scene": scene, "times": [0.2]}).status == 200
    clip.write_bytes(b"")
    assert "changed" in running.request("POST", "frames", {"scene": scene, "times": [0.4]}).json["detail"]


def test_a_job_in_shared_memory_is_a_file_like_any_other(preview):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        shutil.copy(art("star.png"), folder)
        job = {"size": [9, 9], "layers": [{"image": "star.png"}]}
        running = preview(save(Path(folder, "job.json"), job))
        assert running.state()["mistakes"] == []
        save(Path(folder, "job.json"), job | {"size": [20, 9]})
        assert running.state()["scene"]["width"] == 20


def test_a_piped_job_is_read_once(preview, job):
    with subprocess.Popen(["cat", job], stdout=subprocess.PIPE) as source:
        running = preview("-", stdin=source.stdout)
    assert running.type()["mistakes"] == [] and running.state()["scene"]["width"] == 96


@pytest.mark.parametrize("variable", ["", "missing:opener --new %s"])
def test_it_opens_a_browser_that_outlives_it(preview, job, tmp_path, variable, request):
    script = tmp_path / ("opener" if variable else "xdg-open")
    script.write_text(f'#!/bin/sh\necho $$ "$@" > {tmp_path}/opened\n{HANG}\n')
    script.chmod(0o755)
    running = preview(job, opens=True, env=os.environ | {"PATH": str(tmp_path), "BROWSER": variable})
    pid, *words = until(lambda: read(tmp_path / "opened")).split()
    request.addfinalizer(lambda: os.kill(int(pid), signal.SIGKILL))
    assert words[:-1] == (["--new"] if variable else []) and running.root not in words[-1]
    ticket = urlsplit(words[-1]).path
    assert running.request("GET", ticket + "state").status == 403
    answer = running.request("GET", ticket)
    assert (answer.status, answer.headers["Location"]) == (303, running.url)
    assert running.request("GET", ticket).status == 403
    running.stop()
    assert is_alive(pid)


@needs_root
def test_the_browsers_address_is_no_use_to_another_user(preview, job, tmp_path, page):
    script = tmp_path / "opener"
    script.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/opened\n')
    script.chmod(0o755)
    running = preview(job, opens=True, env=os.environ | {"BROWSER": str(script)})
    url = until(lambda: read(tmp_path / "opened")).strip()
    assert running.request("GET", "").status == 200
    with acting_as(65534):
        assert running.request("GET", urlsplit(url).path).status == 403
    page.call("Page.navigate", url=url)
    page.wait(f"location.href == '{running.url}' && document.readyState == 'complete'")
    page.settle()


def test_with_no_browser_it_says_so_and_serves(preview, job, tmp_path):
    running = preview(job, opens=True, env=os.environ | {"PATH": str(tmp_path), "BROWSER": ""})
    assert running.request("GET", "").status == 200
    assert "open the address in a browser yourself" in running.stop()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["missing.json"], "cannot read the job"),
        (["job.json", "--data", "missing.csv"], "cannot read the table"),
        (["job.json", "--port", "65536"], "--port should be"),
        (["job.json", "--encoding", "latin1"], "--data"),
    ],
)
def test_what_no_edit_can_mend_is_refused_at_once(job, words, complaint):
    run = flipd("preview", "--no-open", *words, status=2, cwd=job.parent)
    assert run.stdout == "" and complaint in run.stderr
