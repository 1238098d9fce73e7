"""Forms, ranges, warnings in headers, /v1/check, and a status's times."""

import json
import random
import re
import socket
import subprocess
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

import pytest
from forms import BOUNDARY, form
from support import ART, flip_job, flipd, journal, long_job, pixels, save, until

PICTURE = {"size": [64, 64], "layers": [{"image": "é a/b.ppm"}], "output": {"format": "png"}}


def test_a_form_brings_every_byte_of_a_file_to_every_route(studio):
    # Line ends, dashes and near misses of the boundary, wherever the reader's buffer ends.
    pieces = [b"\r\n--", b"\r", b"\n", b"\0", b"\xff", b"-", b"\r\n--" + BOUNDARY[:-1].encode() + b"!"]
    for side in (64, 400):
        data = b"".join(random.Random(side).choices(pieces, k=side * side * 3))[: side * side * 3]
        job = PICTURE | {"size": [side, side]}
        body, headers = form({"é a/b.ppm": b"P6 %d %d 255\n" % (side, side) + data, "unused": b"", "job": job})
        assert studio.request("POST", "/v1/frame", body, headers, format="ppm").body.endswith(data)
    job_id = studio.request("POST", "/v1/jobs", body, headers, wait="true").json["id"]
    assert studio.request("GET", f"/v1/jobs/{job_id}/frame", format="ppm").body.endswith(data)
    assert studio.request("POST", "/v1/check", body + b"\r\n", headers).json["width"] == 400


def test_curl_sends_a_form_as_the_manual_shows_it(studio, tmp_path):
    job = {"size": [64, 48], "layers": [{"image": "front.jpg"}]}
    parts = ["-F", f"job=@{save(tmp_path / 'job.json', job)}", "-F", f"front.jpg=@{ART / 'hills.jpg'}"]
    command = ["curl", "-s", "--unix-socket", studio.socket, *parts, "http://localhost/v1/frame"]
    drawn = subprocess.run(command, capture_output=True, check=True).stdout
    assert (pixels(drawn) == studio.frame(job | {"layers": [{"image": str(ART / "hills.jpg")}]})).all()


def test_a_form_as_node_writes_it_keeps_odd_names(studio):
    script = """
        const name = 'é "a";/b.ppm', form = new FormData();
        form.append("job", JSON.stringify({size: [1, 1], layers: [{image: name}]}));
        form.append(name, new Blob(["P6 1 1 255\\nabc"]), "other.ppm");
        const posting = new Response(form);
        posting.text().then((body) => console.log(JSON.stringify([body, posting.headers.get("content-type")])));
    """
    body, kind = json.loads(subprocess.run(["node", "-e", script], capture_output=True, check=True).stdout)
    answer = studio.request("POST", "/v1/frame", body.encode(), {"Content-Type": kind}, format="ppm")
    assert answer.body.endswith(b"abc")


def test_a_small_template_that_grows_large_is_held_to_the_real_limits(serve):
    daemon = serve("--workers", 1, "--limit", "jobBytes=1m")
    uri = "data:image/x-portable-pixmap,P6 1 1 255 abc" + "x" * 10_000
    for route, status in [("jobs", 202), ("frame", 200), ("check", 200)]:
        fits, past = ({"size": [1, 1], "layers": [{"each": count, "image": uri}]} for count in (50, 200))
        assert daemon.request("POST", f"/v1/{route}", fits).status == status
        assert re.search(r"jobBytes=10\d{5};", daemon.request("POST", f"/v1/{route}", past).json["detail"])


def test_a_bad_form_says_what_is_wrong(serve):
    daemon = serve("--workers", 1, "--limit", "jobBytes=20k")
    good, headers = form({"job": {"size": [1, 1]}})
    for body, status, words in [
        (good[:-12], 400, "cut off"),
        (good.replace(b' name="job";', b""), 400, "no name"),
        (b"nothing", 400, "no parts"),
        (form({"a": b""})[0], 400, 'no part "job"'),
        (form([("job", {}), ("job", {})])[0], 400, "two parts"),
        (form({"job": {"size": [1, 1], "files": {"a": "data:,"}}, "a": b""})[0], 400, "both a part"),
        (form({"job": b'{\n"size": 1}', "a": b""})[0], 422, '"line":2'),
        (form({"job": PICTURE, "a": bytes(17000)})[0], 413, "jobBytes"),
        (form({"job": PICTURE, "a": bytes(30000)})[0], 413, "jobBytes"),
    ]:
        for route in ("jobs", "frame", "check"):
            answer = daemon.request("POST", f"/v1/{route}", body, headers)
            assert answer.status == status and words in answer.json["detail"] + answer.body.decode(), answer.body
    assert (
        "boundary" in daemon.request("POST", "/v1/jobs", good, {"Content-Type": "multipart/form-data"}).json["detail"]
    )
    assert daemon.request("POST", "/v1/jobs", {"size": [1, 1]}, headers).status == 202


def test_a_posted_template_is_filled_on_every_route(studio):
    outputs = [
        {"if": "{{big}}", "format": "png", "pixelRatio": 4},
        {"format": "png", "pixelRatio": "{{ratio}}"},
    ]
    layers = [{"background": "{{tint}}"}, {"if": "{{big}}", "background": "blue"}]
    job = {"values": {"big": False, "ratio": "2", "tint": "red"}, "size": [4, 4], "layers": layers, "outputs": outputs}
    for (body, headers), side, colour in [
        ((job, None), 8, [255, 0, 0, 255]),
        (form({"job": job, "values": {"big": True}}), 16, [0, 0, 255, 255]),
    ]:
        frame = studio.request("POST", "/v1/frame", body, headers).body
        assert pixels(frame).shape[0] == side and pixels(frame)[0, 0].tolist() == colour
        assert studio.request("POST", "/v1/check", body, headers).json["width"] == side
        job_id = studio.request("POST", "/v1/jobs", body, headers, wait="true").json["id"]
        assert studio.request("GET", f"/v1/jobs/{job_id}/frame").body == frame
    problem = studio.request("POST", "/v1/frame", job | {"values": job["values"] | {"ratio": "x"}}).json
    assert problem["pointer"] == "/outputs/1/pixelRatio" and 'ratio="x"' in problem["detail"]
    # A frame is written to no path, and is drawn whatever the conditions say.
    unwritten = {"parameters": {}, "size": [4, 4], "outputs": [{"if": False, "path": "{{id}}.png"}]}
    assert studio.request("POST", "/v1/frame", unwritten).status == 200


def test_check_answers_as_the_command_does_and_stores_nothing(daemon, tmp_path):
    job = flip_job(outputs=["a/%d.ppm", {"path": "a.gif", "gap": 2}])
    expected = json.loads(flipd("check", "--json", save(tmp_path / "job.json", job)).stdout)
    assert daemon.request("POST", "/v1/check", job, base=tmp_path).json == expected and expected["warnings"]
    (tmp_path / "cut.jpg").write_bytes((ART / "hills.jpg").read_bytes()[:5000])
    cut = daemon.request("POST", "/v1/check", {"size": [8, 8], "layers": [{"image": "cut.jpg"}]}, base=tmp_path)
    assert (cut.status, cut.json["code"]) == (422, "bad-input")
    assert daemon.request("GET", "/v1/jobs").json == {"jobs": []} and not (tmp_path / "a").exists()


@pytest.mark.parametrize("is_spooled", [True, False])
def test_a_jobs_file_answers_ranges_and_tags(is_spooled, studio, tmp_path):
    output = {"format": "gif"} if is_spooled else str(tmp_path / "a.gif")
    path = f"/v1/jobs/{studio.run(flip_job(output=output))['id']}/files/0"
    whole = studio.request("GET", path)
    data, size, tag = whole.body, len(whole.body), whole.headers["ETag"]
    assert whole.headers["Accept-Ranges"] == "bytes"
    for headers, status, body, extent in [
        ({"Range": "bytes=0-"}, 206, data, f"bytes 0-{size - 1}/{size}"),
        ({"Range": "bytes=10-19", "If-Range": tag}, 206, data[10:20], f"bytes 10-19/{size}"),
        ({"Range": "bytes=-7"}, 206, data[-7:], f"bytes {size - 7}-{size - 1}/{size}"),
        ({"Range": "bytes=10-19", "If-Range": '"older"'}, 200, data, None),
        ({"Range": "bytes=10-19", "If-Range": "W/" + tag}, 200, data, None),
        ({"Range": "bytes=10-19", "If-None-Match": tag}, 304, b"", None),
        ({"If-None-Match": '"older"'}, 200, data, None),
        ({"Range": "bytes=-7", "If-Match": f'"older", {tag}'}, 206, data[-7:], f"bytes {size - 7}-{size - 1}/{size}"),
    ]:
        answer = studio.request("GET", path, None, headers)
        assert (answer.status, answer.body, answer.headers["Content-Range"]) == (status, body, extent)
        assert answer.headers["ETag"] == tag
    past = studio.request("GET", path, None, {"Range": f"bytes={size}-"})
    assert (past.status, past.headers["Content-Range"]) == (416, f"bytes */{size}")
    for other in ('"older"', "W/" + tag):
        assert studio.request("GET", path, None, {"If-Match": other, "If-None-Match": tag}).status == 412
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(studio.socket))
        client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nIf-None-Match: {tag}\r\n\r\n".encode())
        head, rest = client.makefile("rb").read().split(b"\r\n\r\n", 1)
    assert head.startswith(b"HTTP/1.1 304") and rest == b""
    assert b"Content-Length" not in head and b"Transfer-Encoding" not in head
    # A HEAD may leave no bytes behind on a connection that is used again.
    connection = studio.connect()
    for method, body in [("HEAD", b""), ("GET", data)]:
        connection.request(method, path)
        response = connection.getresponse()
        assert response.read() == body and response.headers["Content-Length"] == str(size)
    if not is_spooled:
        (tmp_path / "a.gif").write_bytes(b"newer")
        assert studio.request("GET", path, None, {"If-None-Match": tag}).body == b"newer"


def test_every_picture_carries_its_warnings_within_a_small_head(studio):
    def job(count):
        texts = [{"text": {"string": f"Tröööööp{index}", "shrink": False}} for index in range(count)]
        return {"size": [40, 40], "layers": texts, "output": {"format": "png"}}

    status = studio.run(job(2))
    stored = [studio.request("GET", f"/v1/jobs/{status['id']}/{end}") for end in ("frame", "files/0")]
    for answer in [studio.request("POST", "/v1/frame", job(2)), *stored]:
        assert [unquote(value) for value in answer.headers.get_all("Flipd-Warning")] == status["warnings"]
    crowded = studio.request("POST", "/v1/frame", job(60)).headers
    assert len(crowded.as_bytes()) < 3500 and "more warning" in unquote(crowded.get_all("Flipd-Warning")[-1])


def times(status):
    return [datetime.fromisoformat(status[key]) for key in ("createdAt", "startedAt", "endedAt")]


def test_a_status_has_times_and_bytes_that_outlast_a_restart(daemon, tmp_path):
    before = datetime.now(UTC) - timedelta(milliseconds=1)
    status = daemon.run(flip_job(outputs=[f"{tmp_path}/a.gif", {"path": f"{tmp_path}/a.png", "times": [0]}]))
    moments = [before, *times(status), datetime.now(UTC) + timedelta(milliseconds=1)]
    assert moments == sorted(moments)
    assert status["bytes"] == sum(path.stat().st_size for path in tmp_path.iterdir())
    assert status["duration"] == 0.4
    running = daemon.submit(long_job())
    early = until(lambda: (found := daemon.status(running))["framesDone"] and found)
    assert "endedAt" not in early and "bytes" not in early and early["duration"] == 3000
    daemon.stop()
    daemon.start()
    assert daemon.status(status["id"]) == status
    cancelled = daemon.request("POST", f"/v1/jobs/{running}/cancel").json
    assert [cancelled[key] for key in ("createdAt", "startedAt")] == [early["createdAt"], early["startedAt"]]
    assert times(cancelled) == sorted(times(cancelled))

    # As a flipd that knew none of these keys has left it.
    daemon.stop()
    keys = ("createdAt", "startedAt", "endedAt", "duration")
    journal(daemon, "UPDATE jobs SET status = json_remove(status, '$.bytes', ?, ?, ?, ?)", *(f"$.{k}" for k in keys))
    daemon.start()
    assert daemon.status(status["id"]) == {key: value for key, value in status.items() if key not in keys}


def test_render_and_a_batch_report_give_the_same_keys(tmp_path):
    job = save(tmp_path / "job.json", flip_job(output="{{name}}.gif"))
    (tmp_path / "rows.csv").write_text("name\nb\n")
    flipd("batch", job, "--data", tmp_path / "rows.csv", "--report", tmp_path / "report")
    rendered = flipd("render", job, "--set", "name=a", "--json").stdout
    for status in map(json.loads, (rendered, (tmp_path / "report").read_text())):
        assert times(status) == sorted(times(status))
        assert (status["duration"], status["bytes"]) == (0.4, (tmp_path / "a.gif").stat().st_size)
