"""The socket API, and docs/openapi.json held against it."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from support import ROOT, contents, flip_job, flipd, long_job, pixels, psnr, save, until

SPEC = json.loads((ROOT / "docs/openapi.json").read_text())
USUAL_HEADERS = {"Date", "Connection", "Content-Type", "Content-Length", "Transfer-Encoding"}


def resolve(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return SPEC["components"][section][name]


def test_every_route_answers_as_the_spec_says(serve, tmp_path):
    daemon = serve("--root", tmp_path, "--templates", tmp_path, "--limit", "queuedJobs=2", "--limit", "jobBytes=2k")
    job = {"size": [8, 8], "background": "red"}
    slow = job | {"size": [2000, 2000], "duration": 30000, "output": {"format": "png"}}
    save(tmp_path / "card.json", job | {"parameters": {"photo": {"default": None}}, "layers": [{"image": "{{photo}}"}]})
    save(tmp_path / "broken.json", [])
    seen = set()

    def call(method, template, status, body=None, query=None, headers=None, **names):
        answer = daemon.request(method, template.format(**names), body, headers, **(query or {}))
        assert answer.status == status, answer.body
        operation = SPEC["paths"][template][method.lower()]
        known = {resolve(each)["name"] for each in operation.get("parameters", [])}
        assert {*(query or {}), *(headers or {})} <= known or status == 400 or "values" in known
        response = resolve(operation["responses"][str(status)])
        listed = response.get("headers", {})
        assert all(name in answer.headers for name, header in listed.items() if resolve(header).get("required"))
        assert set(answer.headers) - USUAL_HEADERS <= set(listed)
        seen.add((template, method.lower(), str(status)))
        if answer.body:
            kind = answer.headers.get_content_type()
            schema = response["content"][kind].get("schema", {}) | {"components": SPEC["components"]}
            for line in answer.body.splitlines() if "json" in kind else []:
                jsonschema.validate(json.loads(line), schema)
        return answer

    done = call("POST", "/v1/jobs", 200, job, {"wait": "true", "base": tmp_path}).json["id"]
    call("POST", "/v1/check", 200, job, {"numbered": "false"})
    shown = job | {"layers": [{"id": "a", "bend": 9}, {"rotateY": 9}]}
    for query in [{"times": "0,1"}, {"frames": "0-0", "layer": "a"}]:
        call("POST", "/v1/inspect", 200, shown, query)
    call("GET", "/v1/templates", 200)
    drawn, filled, card = "/v1/templates/{name}.{ext}", "/v1/templates/{name}/jobs", {"name": "card", "ext": "png"}
    for route, names in [(drawn, card), ("/v1/jobs/{id}/files/{n}", {"id": done, "n": 0})]:
        call("GET", route, 206, headers={"Range": "bytes=0-1"}, **names)
        call("GET", route, 412, headers={"If-Match": '"older"'}, **names)
        call("GET", route, 416, headers={"Range": "bytes=9999-"}, **names)
        for method in ("GET", "HEAD"):
            tag = call(method, route, 200, **names).headers["ETag"]
            call(method, route, 304, headers={"If-None-Match": tag}, **names)
    for status, values, name in [(403, {"photo": "/a"}, "card"), (404, {}, "none"), (422, {}, "broken")]:
        call("GET", drawn, status, query=values, name=name, ext="png")
        call("POST", filled, status, values, name=name)
    call("GET", drawn, 400, query={"_time": "late"}, **card)
    call("POST", filled, 400, b"{", **card)
    call("POST", filled, 413, b" " * 3000, **card)
    call("POST", filled, 200, {}, {"wait": "true"}, **card)
    daemon.wait(call("POST", filled, 202, {}, **card).json["id"])
    for route in ("/v1/jobs", "/v1/frame", "/v1/check", "/v1/inspect"):
        call("POST", route, 400, b"{")
        call("POST", route, 403, job | {"layers": [{"image": "/etc/hostname"}]})
        call("POST", route, 413, b" " * 3000)
        call("POST", route, 422, {"sise": 1, "fps": 0})
    running, other = (call("POST", "/v1/jobs", 202, slow, {"numbered": "true"}).json["id"] for _ in range(2))
    for route in ("/v1/jobs", "/v1/frame", "/v1/check", "/v1/inspect"):
        call("POST", route, 429, job)
    call("GET", drawn, 429, **card)
    call("POST", filled, 429, {}, **card)
    call("GET", "/v1/jobs/{id}/files/{n}", 409, id=running, n=899999)
    call("POST", "/v1/jobs/{id}/cancel", 200, id=running)
    call("DELETE", "/v1/jobs/{id}", 204, id=other)
    call("GET", "/v1/jobs", 200, query={"state": "cancelled", "limit": 1})
    call("GET", "/v1/jobs", 400, query={"state": "late"})
    call("POST", "/v1/frame", 200, job, {"time": 1, "format": "jpeg"})
    for route in ("", "/events", "/files/{n}", "/frame"):
        call("GET", "/v1/jobs/{id}" + route, 200, id=done, n=0)
        call("GET", "/v1/jobs/{id}" + route, 404, id=other, n=0)
    call("GET", "/v1/jobs/{id}", 400, query={"wait": "perhaps"}, id=done)
    call("GET", "/v1/jobs/{id}/frame", 400, query={"time": "nan"}, id=done)
    call("POST", "/v1/jobs/{id}/cancel", 404, id=other)
    call("DELETE", "/v1/jobs/{id}", 404, id=other)
    call("GET", "/v1/health", 200)
    call("GET", "/v1/fonts", 200)
    call("GET", "/metrics", 200)
    promised = {(p, m, s) for p, item in SPEC["paths"].items() for m, op in item.items() for s in op["responses"]}
    assert seen == {entry for entry in promised if entry[2] != "default"}


def test_the_spec_has_the_routes_and_the_parameters_of_the_code():
    source = (ROOT / "Sources/Frontends/FlipService/Routes/API.swift").read_text()
    frame = re.search(r"frameParameters = (.+)", source)[1]
    coded = {
        (method, path): set(re.findall(r'"(\w+)"', rest.replace("frameParameters", frame)))
        for method, path, rest in re.findall(r'Route\("(\w+)", "(.+?)"(.*?)\) \{', source)
    }
    promised = {}
    for path, item in SPEC["paths"].items():
        for method, operation in item.items():
            names = {each["name"] for each in map(resolve, operation.get("parameters", [])) if each["in"] == "query"}
            # The route of a template's file judges its parameters itself.
            route = (method.upper().replace("HEAD", "GET"), re.sub(r"\{[^/]+\}", "*", path))
            promised[route] = set() if "values" in names else names
    assert coded == promised


def test_the_spec_and_the_manual_list_every_code():
    codes = re.findall(
        r'Code\(rawValue: "(.+?)"\)', (ROOT / "Sources/Model/FlipProtocol/Diagnostics/ProblemCode.swift").read_text()
    )
    assert sorted(codes) == sorted(SPEC["components"]["schemas"]["Problem"]["properties"]["code"]["examples"])
    assert [code for code in codes if f"`{code}`" not in (ROOT / "docs/api.md").read_text()] == []


def test_curl_as_the_readme_shows_it(daemon, tmp_path):
    command = ["curl", "-s", "--unix-socket", daemon.socket, "--data-binary", "@-"]
    url = f"http://localhost/v1/jobs?wait=true&base={tmp_path}"
    job = json.dumps(flip_job(output="out/%04d.ppm")).encode()
    status = json.loads(subprocess.run([*command, url], input=job, capture_output=True, check=True).stdout)
    assert [status[key] for key in ("state", "framesDone", "output")] == ["done", 13, f"{tmp_path}/out/%04d.ppm"]
    assert daemon.request("GET", f"/v1/jobs/{status['id']}/files/12").body == contents(tmp_path)["out/0012.ppm"]


def test_problems_say_where(daemon):
    syntax = daemon.request("POST", "/v1/jobs", b'{\n "size": [1 2]}').json
    assert (syntax["code"], syntax["line"], syntax["column"]) == ("invalid-json", 2, 13)
    invalid = daemon.request("POST", "/v1/jobs", {"size": [1, 1], "layers": [{"fit": "covr", "x": 1}]}).json
    assert {entry["pointer"] for entry in invalid["errors"]} == {"/layers/0/fit", "/layers/0/x"}
    assert 'did you mean "wait"' in daemon.request("POST", "/v1/jobs", flip_job(), wiat="true").json["detail"]
    assert daemon.request("PUT", "/v1/jobs").headers["Allow"] == "POST, GET"
    assert daemon.request("GET", "/v2").json["code"] == "not-found"


def test_pages_hold_every_job_once_newest_first(daemon):
    ids = [daemon.run({"size": [4, 4]})["id"] for _ in range(7)]
    listed, query = [], {}
    for _ in range(3):
        page = daemon.request("GET", "/v1/jobs", limit=3, **query).json
        listed, query = listed + [job["id"] for job in page["jobs"]], {"cursor": page.get("next")}
    assert listed == ids[::-1] and query["cursor"] is None
    assert daemon.request("GET", "/v1/jobs", state="running").json == {"jobs": []}


def test_events_follow_a_job_to_its_end(daemon):
    job_id = daemon.submit(flip_job((640, 480), duration=60, output={"format": "jpeg"}))
    events = [json.loads(line) for line in daemon.request("GET", f"/v1/jobs/{job_id}/events").body.splitlines()]
    counts = [event["framesDone"] for event in events]
    assert counts == sorted(counts) and len(set(counts)) > 2
    assert (events[-1]["state"], counts[-1]) == ("done", 1801)


def test_an_idempotency_key_gives_one_job_even_after_a_restart(daemon):
    def send(key):
        return daemon.request("POST", "/v1/jobs", flip_job(), {"Idempotency-Key": key}).json["id"]

    with ThreadPoolExecutor(8) as pool:
        (first,) = set(pool.map(send, ["a"] * 16))
    daemon.stop()
    daemon.start()
    assert send("a") == first != send("b")


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp", "ppm"])
def test_frame_routes(kind, studio):
    job = flip_job()
    stored = studio.run(job)["id"]
    before = studio.request("GET", "/v1/jobs", limit=1).json
    posted = studio.request("POST", "/v1/frame", job, time=0.1, format=kind)
    assert (posted.headers["Flipd-Width"], posted.headers["Flipd-Height"]) == ("96", "72")
    assert studio.request("GET", f"/v1/jobs/{stored}/frame", time=0.1, format=kind).body == posted.body
    assert studio.request("GET", "/v1/jobs", limit=1).json == before
    assert psnr(pixels(posted.body), studio.frame(job, 0.1)) > 27


def test_the_spool_has_one_file_for_an_animation_a_video_or_a_sheet(studio):
    for output, count, start in [
        ({}, 13, b"P6"),
        ({"format": "gif"}, 1, b"GIF89a"),
        ({"format": "webm"}, 1, b"\x1aE\xdf\xa3"),
        ({"format": "png", "columns": 4}, 1, b"\x89PNG"),
    ]:
        status = studio.run(flip_job(output=output))
        assert status["fileCount"] == count and "output" not in status
        assert studio.request("GET", f"/v1/jobs/{status['id']}/files/{count - 1}").body.startswith(start)
    assert studio.request("POST", "/v1/frame", flip_job(), format="mp4").body[4:8] == b"ftyp"


def test_cancel_stops_the_files_and_delete_frees_the_spool(daemon, tmp_path):
    own, spooled = daemon.submit(long_job(output=f"{tmp_path}/%d.jpg")), daemon.submit(long_job())
    until(lambda: all(daemon.status(each)["framesDone"] for each in (own, spooled)))
    status = daemon.request("POST", f"/v1/jobs/{own}/cancel").json
    assert status["state"] == "cancelled" and len(contents(tmp_path)) == status["framesDone"]
    for job_id in (own, spooled):
        assert daemon.request("DELETE", f"/v1/jobs/{job_id}").status == 204
    daemon.run({"size": [4, 4], "output": f"{tmp_path}/last.ppm"})
    assert len(contents(tmp_path)) == status["framesDone"] + 1
    assert list((daemon.state / "spool").iterdir()) == []


def test_keep_forgets_old_jobs_but_not_their_own_files(serve, tmp_path):
    daemon = serve("--keep", "1s")
    daemon.run(flip_job(output=f"{tmp_path}/%d.ppm"))
    daemon.run(flip_job())
    until(lambda: daemon.request("GET", "/v1/jobs").json["jobs"] == [])
    assert list((daemon.state / "spool").iterdir()) == [] and len(contents(tmp_path)) == 13


def test_a_small_job_and_a_frame_pass_many_long_ones(serve):
    daemon = serve("--workers", 1)
    slow = [daemon.submit(long_job()) for _ in range(12)]
    daemon.run(flip_job())
    assert daemon.request("POST", "/v1/frame", flip_job()).status == 200
    assert {daemon.status(each)["state"] for each in slow} == {"queued", "running"}
    assert daemon.request("POST", f"/v1/jobs/{slow[-1]}/cancel").json["state"] == "cancelled"
    assert 'flipd_jobs_ended_total{state="cancelled"} 1\n' in daemon.request("GET", "/metrics").body.decode()


def test_slow_and_vanished_clients_hold_nothing_up(daemon):
    big = daemon.run({"size": [2000, 2000]})["id"]
    body = json.dumps(flip_job(duration=20))
    stalled = []
    for text in [
        "POST /v1/jobs HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000\r\n\r\n" + " " * 400000,
        "GET /v1/hea",
        f"GET /v1/jobs/{big}/files/0 HTTP/1.1\r\nHost: x\r\n\r\n",
    ] * 10:
        stalled.append(daemon.connect().sock)
        stalled[-1].sendall(text.encode())
    with daemon.connect().sock as gone:
        gone.sendall(
            f"POST /v1/jobs?wait=true HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        until(lambda: len(daemon.request("GET", "/v1/jobs").json["jobs"]) == 2)
    daemon.run(flip_job())
    until(lambda: len(daemon.request("GET", "/v1/jobs", state="done").json["jobs"]) == 3)
    for each in stalled:
        each.close()


def test_one_daemon_for_a_state_and_a_socket(daemon, tmp_path):
    assert "another flipd" in flipd("serve", "--state", daemon.state, "--socket", tmp_path / "s", status=1).stderr
    assert "another daemon" in flipd("serve", "--state", tmp_path, "--socket", daemon.socket, status=1).stderr
    (tmp_path / "notes").write_text("mine")
    assert "not a socket" in flipd("serve", "--state", tmp_path, "--socket", tmp_path / "notes", status=1).stderr
    assert (tmp_path / "notes").read_text() == "mine"
    daemon.run(flip_job())
    assert daemon.stop() == 0 and not daemon.socket.exists()
