"""`flipd serve --templates`: the listing, files by URL, and jobs from values."""

import io
import json
import os
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest
from forms import form
from PIL import Image
from support import ART, contents, data_uri, flipd, long_job, pixels, save, until

TURN = {"duration": 0.3, "to": {"rotateY": 60}}
CARD = {
    "parameters": {"name": {"description": "On the card."}, "tint": {"default": "teal"}},
    "size": [96, 72],
    "layers": [{"size": [60, 60], "background": "{{tint}}", "text": "{{name}}", "animations": [TURN]}],
    "output": "out/{{id}}.gif",
}
PHOTO = {"size": [8, 8], "layers": [{"image": "{{photo}}"}], "output": {"format": "png"}}
SLOW = {"size": [640, 480], "duration": "{{seconds}}", "layers": [{"background": "red", "animations": [TURN]}]}
RED, BLUE, LIME = [255, 0, 0, 255], [0, 0, 255, 255], [0, 255, 0, 255]
SHADER = b"vec4 transition(vec2 uv) { return vec4(0.0, 1.0, 0.0, 1.0); }"


def png(colour):
    file = io.BytesIO()
    Image.new("RGBA", (8, 8), tuple(colour)).save(file, "PNG")
    return file.getvalue()


def middle(answer):
    assert answer.status == 200, answer.body
    return pixels(answer.body)[4, 4].tolist()


def get(daemon, file, headers=None, **values):
    return daemon.request("GET", f"/v1/templates/{file}", None, headers, **values)


def post(daemon, name, values, files=None, **query):
    body, headers = form({"values": values} | files) if files else (values, None)
    return daemon.request("POST", f"/v1/templates/{name}/jobs", body, headers, **query)


def metric(daemon, name):
    return int(re.search(rf"^flipd_{name} (\d+)", daemon.request("GET", "/metrics").body.decode(), re.M)[1])


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "templates"
    for name, template in {"card": CARD, "photo": PHOTO, "slow": SLOW}.items():
        save(folder / f"{name}.json", template)
    (folder / "red.png").write_bytes(png(RED))
    (tmp_path / "secret.png").write_bytes(png(BLUE))
    return folder


@pytest.fixture
def shop(serve, folder):
    return serve("--workers", 2, "--templates", folder)


def test_the_listing_follows_the_folder_and_survives_a_broken_template(shop, folder):
    (folder / "broken.json").write_text('{\n"size": [1 1]}')
    (folder / ".card.json").write_text("{}")
    (folder / "folder.json").mkdir()
    (folder / "slow.json").unlink()
    broken, card, photo = shop.request("GET", "/v1/templates").json["templates"]
    assert card == {"name": "card", "parameters": CARD["parameters"] | {"id": {}}}
    assert photo == {"name": "photo", "parameters": {"photo": {}}}
    assert (broken["name"], broken["error"]["line"]) == ("broken", 2)
    assert (get(shop, "broken.png").status, get(shop, "broken.png").json["line"]) == (422, 2)
    assert get(shop, "card.png", name="Ace").status == 200


def test_a_daemon_without_templates_says_how_to_get_them(studio, tmp_path):
    assert studio.request("GET", "/v1/templates").json == {"templates": []}
    assert "--templates" in get(studio, "card.png").json["detail"]
    assert "is not a folder" in flipd("serve", "--templates", tmp_path / "none", status=2).stderr


@pytest.mark.parametrize("kind", ["png", "jpg", "gif", "webp", "apng", "mp4", "webm"])
def test_a_file_is_what_render_writes_and_is_the_same_each_time(kind, shop, folder, tmp_path):
    time = {"_time": 0.2} if kind in ("png", "jpg") else {}
    flags = ["--times", 0.2] if time else []
    name = "A&b é+"
    flipd("render", folder / "card.json", "--set", f"name={name}", "--workers", 2, "-o", tmp_path / f"a.{kind}", *flags)
    before = contents(folder)
    whole = get(shop, f"card.{kind}", name=name, **time)
    assert whole.body == (tmp_path / f"a.{kind}").read_bytes()
    part = get(shop, f"card.{kind}", {"Range": "bytes=100-", "If-Range": whole.headers["ETag"]}, name=name, **time)
    assert (part.status, part.body) == (206, whole.body[100:])
    head = shop.request("HEAD", f"/v1/templates/card.{kind}", name=name, **time)
    assert (head.body, head.headers["Content-Length"]) == (b"", str(len(whole.body)))
    assert contents(folder) == before and contents(shop.state / "spool") == {}
    assert shop.request("GET", "/v1/jobs").json == {"jobs": []}


def test_a_file_has_the_look_of_the_templates_output_of_its_format(shop, folder, tmp_path):
    outputs = [
        {"path": "{{id}}.mp4", "quality": 30},
        {"path": "sheet.jpg", "columns": 3, "pixelRatio": 0.25},
        {"path": "{{id}}.jpg", "times": [0], "matte": "black", "quality": 50, "pixelRatio": 3, "maxBytes": 1800},
        {"if": "{{small}}", "path": "small.gif", "pixelRatio": 0.5},
        {"path": "{{id}}.gif", "fps": 10, "plays": 2, "matte": "none", "pixelRatio": 2},
    ]
    template = {key: CARD[key] for key in ("size", "layers")} | {"values": {"tint": "red"}, "outputs": outputs}
    save(folder / "many.json", template)
    written = tmp_path / "written"
    settings = ["--set", "name=Ace", "--set", "id=a", "--set", "small=no", "--workers", 2]
    flipd("render", save(written / "many.json", template), *settings)
    for kind in ("mp4", "jpg", "gif"):
        assert get(shop, f"many.{kind}", name="Ace", small="no").body == (written / f"a.{kind}").read_bytes(), kind
    assert pixels(get(shop, "many.gif", name="Ace", small="yes").body).shape == (36, 48, 4)
    assert "Flipd-Warning" not in get(shop, "many.png", name="Ace", small="no").headers


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_video_of_a_clip_with_sound_is_the_same_each_time(kind, shop, folder):
    sources = ["-f", "lavfi", "-i", "testsrc=d=1:s=96x72", "-f", "lavfi", "-i", "sine=d=1"]
    subprocess.run(["ffmpeg", "-v", "error", *sources, folder / "a.mp4"], check=True)
    save(folder / "film.json", {"size": [96, 72], "layers": [{"video": "{{clip}}"}], "audio": "{{clip}}"})
    first, second = (get(shop, f"film.{kind}", clip="a.mp4") for _ in range(2))
    assert first.status == 200 and first.body == second.body and metric(shop, "frames_total") == 2 * 31


def test_the_tag_follows_the_values_the_template_and_its_files(shop, folder):
    first = get(shop, "photo.png", photo="red.png")
    known = {"If-None-Match": f'"other", W/{first.headers["ETag"]}'}
    drawn = metric(shop, "frames_total")
    again = get(shop, "photo.png", known, photo="red.png")
    assert (again.status, again.body, again.headers["ETag"]) == (304, b"", first.headers["ETag"])
    assert metric(shop, "frames_total") == drawn
    shop.stop()
    shop.start()
    assert get(shop, "photo.png", known, photo="red.png").status == 304
    for file, values in [("photo.jpg", {}), ("photo.png", {"_time": 1}), ("photo.png", {"photo": "./red.png"})]:
        assert get(shop, file, known, **{"photo": "red.png"} | values).status == 200
    (folder / "red.png").write_bytes(png(LIME))
    changed = get(shop, "photo.png", known, photo="red.png")
    assert middle(changed) == LIME
    save(folder / "photo.json", PHOTO | {"size": [9, 9]})
    assert get(shop, "photo.png", {"If-None-Match": changed.headers["ETag"]}, photo="red.png").status == 200
    (folder / "red.png").unlink()
    assert get(shop, "photo.png", {"If-None-Match": "*"}, photo="red.png").status == 422


def test_an_old_template_and_a_new_folder_are_seen_at_once(serve, folder, tmp_path):
    (tmp_path / "current").symlink_to(folder)
    shop = serve("--workers", 1, "--shared", "--templates", tmp_path / "current")
    for colour, expected in [("#f00", RED), ("#00f", BLUE)]:
        os.utime(save(folder / "plain.json", {"size": [8, 8], "background": colour}), (0, 0))
        assert middle(get(shop, "plain.png")) == middle(get(shop, "plain.png")) == expected
    assert middle(get(shop, "photo.png", photo="red.png")) == RED
    shutil.copytree(folder, tmp_path / "next")
    (tmp_path / "next/red.png").write_bytes(png(LIME))
    (tmp_path / "current").unlink()
    (tmp_path / "current").symlink_to(tmp_path / "next")
    assert middle(get(shop, "photo.png", photo="red.png")) == LIME


def ask(daemon, target):
    connection = daemon.connect()
    connection.request("GET", target)
    return connection


def test_equal_requests_share_a_rendering_that_outlives_the_first_client(shop):
    # With the workers stopped, the rendering stays in flight until every request has come.
    workers = shop.workers
    for worker in workers:
        os.kill(worker, signal.SIGSTOP)
    first = ask(shop, "/v1/templates/slow.gif?seconds=20")
    others = [ask(shop, "/v1/templates/slow.gif?seconds=20") for _ in range(8)]
    until(lambda: metric(shop, "template_requests") == 9)
    first.close()
    for worker in workers:
        os.kill(worker, signal.SIGCONT)
    (body,) = {connection.getresponse().read() for connection in others}
    assert body.startswith(b"GIF89a") and metric(shop, "frames_total") == 600
    assert metric(shop, "stored_bytes") == 0


def test_an_animation_holds_no_frame_up_counts_as_a_job_and_ends_with_its_clients(serve, folder):
    shop = serve("--workers", 1, "--templates", folder, "--limit", "queuedJobs=3")
    waiting = [ask(shop, f"/v1/templates/slow.apng?seconds={30000 + index}") for index in range(2)]
    until(lambda: metric(shop, "template_requests") == 2)
    assert get(shop, "card.png", name="Ace").status == get(shop, "card.gif", name="Ace").status == 200
    shop.submit(long_job())
    until(lambda: get(shop, "card.png", name="Ace").status == 429)
    assert post(shop, "card", {"name": "Ace", "id": 1}).status == 429
    assert shop.request("POST", "/v1/check", {"size": [1, 1]}).status == 429
    for connection in waiting:
        connection.close()
    until(lambda: get(shop, "card.png", name="Ace").status == 200)


def test_a_growing_animation_is_held_to_the_spool_quota(serve, folder):
    shutil.copy(ART / "hills.jpg", folder)
    spin = {"image": "hills.jpg", "animations": [{"duration": 3000, "to": {"rotateZ": 90000}}]}
    save(folder / "spin.json", {"size": [200, 200], "layers": [spin]})
    shop = serve("--workers", 1, "--shared", "--templates", folder, "--limit", "userSpoolBytes=200k")
    assert "userSpoolBytes" in get(shop, "spin.apng").json["detail"]
    assert metric(shop, "stored_bytes") == 0 and get(shop, "spin.jpg").status == 200


def test_mistakes_name_the_value_and_the_line_and_no_path_of_the_server(shop, folder, tmp_path):
    assert (answer := get(shop, "card.png", nane="Ace")).status == 400 and '"name"' in answer.json["detail"]
    assert (answer := get(shop, "card.png")).status == 422 and '"name" is missing' in answer.json["detail"]
    problem = get(shop, "card.png", name="Ace", tint="blurple").json
    assert "{{tint}}" in (folder / "card.json").read_text().splitlines()[problem["line"] - 1]
    assert 'tint="blurple"' in problem["detail"]
    assert get(shop, "card.png", name="Ace", _time="nan").status == 400
    assert get(shop, "card.png%00.gif", name="Ace").status == 400
    assert "UTF-8" in get(shop, "card.png?name=Jos%E9").json["detail"]
    assert get(shop, "photo.png", photo="art/none.png").json["detail"].startswith('"art/none.png" does not exist')
    save(folder / "far.json", {"size": [8, 8], "layers": [{"image": f"{tmp_path}/none.png"}]})
    assert get(shop, "far.png").json["detail"].startswith('"…/none.png" does not exist')
    save(folder / "id.json", {"size": [8, 8], "layers": [{"id": "/srv/shop/plan", "background": "glod"}]})
    assert get(shop, "id.png").json["detail"].endswith('(in the layer "…/plan")')
    save(folder / "matte.json", {"size": [8, 8], "output": {"path": "a.gif", "matte": "#ff000080"}})
    assert get(shop, "matte.gif").status == 422
    save(folder / "huge.json", {"size": [8, 8], "layers": [{"each": "{{n}}", "layers": [{"each": "{{n}}"}]}]})
    assert "layers=10000" in get(shop, "huge.png", n=9000).json["detail"]
    save(tmp_path / "outside.json", {"size": [8, 8]})
    for file in ("card", "card.json", "none.png", ".png", "..%2Foutside.png", "../outside.png", "a" * 300 + ".png"):
        assert (answer := get(shop, file, name="Ace")).status == 404 and str(tmp_path) not in answer.body.decode()


def test_a_file_carries_its_warnings_with_values_as_text(shop, folder):
    save(folder / "cut.json", {"size": [40, 4], "layers": [{"text": {"string": "{{words}}", "shrink": False}}]})
    (warning,) = get(shop, "cut.png", words="Nö room\r\nX: y").headers.get_all("Flipd-Warning")
    assert re.fullmatch(r"[\w.~%-]+", warning, re.A) and '"Nö room' in unquote(warning)


def test_a_missing_font_is_the_requests_mistake(shop, folder):
    save(folder / "font.json", {"size": [40, 40], "layers": [{"text": {"string": "a", "font": "{{font}}"}}]})
    problem = get(shop, "font.png", font="Nö Such").json
    assert problem["status"] == 422 and 'family "Nö Such" is not installed' in problem["detail"]


@pytest.mark.parametrize("flags", [[], ["--shared"]])
def test_a_value_reaches_only_files_below_the_folder(flags, serve, folder, tmp_path):
    shop = serve("--workers", 1, "--templates", folder, *flags)
    (folder / "link.png").symlink_to(tmp_path / "secret.png")
    (folder / "up").symlink_to(tmp_path)
    (folder / "alias.png").symlink_to("red.png")
    (tmp_path / "there").mkdir()
    assert middle(get(shop, "photo.png", photo="alias.png")) == RED
    names = ["link.png", "up/secret.png", "up/none.png", "../secret.png", "../none.png", f"{tmp_path}/secret.png"]
    names += [f"{tmp_path}/none.png", "../there/../templates/red.png", "../none/../templates/red.png"]
    for name in names:
        for answer in (get(shop, "photo.png", photo=name), post(shop, "photo", {"photo": name})):
            assert answer.status == 403 and "only a file below" in answer.json["detail"], name
    shader = {"transition": {"shader": "{{v}}"}, "face": {}}
    for keys in [
        {"layers": [{"text": {"string": "a", "font": "{{v}}"}}]},
        {"layers": [{"mask": {"image": "{{v}}"}}]},
        {"layers": [{"animations": [shader]}]},
        {"layers": [{"video": {"path": "{{v}}"}}]},
        {"layers": [{"each": ["red.png", "{{v}}"], "image": "{{_item}}"}]},
        {"audio": [{"path": "{{v}}"}]},
    ]:
        save(folder / "other.json", {"size": [8, 8]} | keys)
        for name in ("../secret.png", data_uri(tmp_path / "secret.png")):
            assert get(shop, "other.png", v=name).status == 403, keys
    save(folder / "carried.json", {"size": [8, 8], "layers": [{"image": "a"}], "files": {"a": "{{v}}"}})
    assert get(shop, "carried.png", v=data_uri(tmp_path / "secret.png")).status == 403


def test_the_templates_own_files_and_shaders_serve_a_shared_daemon_and_nobody_else(serve, folder, tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    (root / "blue.png").write_bytes(png(BLUE))
    (folder / "lime.glsl").write_bytes(SHADER)
    shop = serve("--workers", 1, "--shared", "--root", root, "--templates", folder)
    svg = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'><rect width='8' height='8' fill='{{v}}'/></svg>"  # noqa: E501
    mapped = {"parameters": {"file": {"from": "v", "map": {"blue": "../root/blue.png"}}}}
    change = {"duration": 1, "transition": {"shader": "{{v}}.glsl"}, "face": {}}
    for keys, layer, value, expected in [
        ({}, {"image": "red.png", "if": "{{v}}"}, "yes", RED),
        (mapped, {"image": "{{file}}"}, "Blue", BLUE),
        ({}, {"image": svg}, "blue", BLUE),
        ({}, {"each": ["../root/blue.png", svg], "image": "{{_item}}"}, "red", RED),
        ({}, {"animations": [change]}, "lime", LIME),
    ]:
        save(folder / "own.json", {"size": [8, 8], "layers": [layer]} | keys)
        assert middle(get(shop, "own.png", v=value, _time=0.5)) == expected
    assert post(shop, "own", {"v": "mine"}, {"mine.glsl": SHADER}).status == 403
    assert get(shop, "photo.png", photo=root / "blue.png").status == 403
    assert shop.request("POST", "/v1/frame", {"size": [8, 8], "layers": [{"image": f"{folder}/red.png"}]}).status == 403
    assert post(shop, "card", {"name": "Ace", "id": "../a"}, wait="true").json["output"] == f"{root}/out/.._a.gif"


def test_a_templates_own_file_outside_its_folder_needs_a_daemon_that_may_read_it(shop, serve, folder):
    save(folder / "far.json", {"size": [8, 8], "layers": [{"image": "../secret.png"}]})
    assert middle(get(shop, "far.png")) == BLUE
    shop.stop()
    shared = serve("--workers", 1, "--shared", "--templates", folder)
    for answer in (get(shared, "far.png"), post(shared, "far", {})):
        assert answer.status == 403 and 'secret.png" is outside' in answer.json["detail"]
        assert "copy it to the templates' folder" in answer.json["detail"]


def test_values_make_a_job_as_a_posted_one(shop, folder, tmp_path):
    status = post(shop, "card", {"name": 7, "id": "a"}, wait="true").json
    assert (status["state"], status["output"]) == ("done", f"{folder}/out/a.gif")
    assert (folder / "out/a.gif").read_bytes() == get(shop, "card.gif", name=7).body
    assert post(shop, "card", {"name": 7, "id": "a"}, base=tmp_path).json["output"] == f"{tmp_path}/out/a.gif"

    def send(_):
        return shop.request("POST", "/v1/templates/photo/jobs", {"photo": "red.png"}, {"Idempotency-Key": "k"})

    with ThreadPoolExecutor(4) as pool:
        assert len({(answer.status, answer.headers["Location"]) for answer in pool.map(send, range(4))}) == 1
    assert '"nane"' in post(shop, "card", {"nane": "Ace"}).json["detail"]
    assert post(shop, "card", b"[]").status == post(shop, "card", b"{").status == 400
    assert '"name" is missing' in post(shop, "card", b"").json["detail"]


def test_an_upload_is_named_by_a_value_and_replaces_nothing_of_the_templates(shop, folder, tmp_path):
    (tmp_path / "mine.png").write_bytes(png(LIME))
    command = [
        "curl",
        "-s",
        "--unix-socket",
        shop.socket,
        "-F",
        'values={"photo": "red.png"}',
        "-F",
        "red.png=@mine.png",
    ]
    run = subprocess.run(
        [*command, "http://localhost/v1/templates/photo/jobs?wait=true"], cwd=tmp_path, capture_output=True
    )
    assert middle(shop.request("GET", f"/v1/jobs/{json.loads(run.stdout)['id']}/files/0")) == LIME
    assert "reads no file" in post(shop, "photo", {"photo": "red.png"}, {"name": b"Ace"}).json["detail"]
    for keys in [
        {"layers": [{"image": "red.png"}, {"image": "{{v}}"}]},
        {"layers": [{"image": "{{v}}"}, {"image": "red.png"}]},
        {"layers": [{"each": ["{{v}}", "red.png"], "image": "{{_item}}"}]},
        {"layers": [{"image": "{{v}}"}], "files": {"red.png": data_uri(folder / "red.png")}},
        {"layers": [{"video": {"path": "red.png", "start": "{{n}}"}}, {"image": "{{v}}"}]},
    ]:
        save(folder / "logo.json", {"size": [8, 8], "parameters": {"n": {}}} | keys)
        answer = post(shop, "logo", {"v": "red.png", "n": 0}, {"red.png": png(LIME)})
        assert answer.status == 403 and "the template itself names" in answer.json["detail"], keys


def test_a_stored_job_keeps_its_scope_after_a_restart(shop, folder, tmp_path):
    spin = {"duration": 3000, "to": {"rotateZ": 90000}}
    save(folder / "long.json", long_job() | {"layers": [{"image": "{{photo}}", "animations": [spin]}]})
    job_id = post(shop, "long", {"photo": "red.png"}).json["id"]
    shop.stop()
    shop.arguments = ["--shared"]
    shop.start()
    assert pixels(shop.request("GET", f"/v1/jobs/{job_id}/frame").body)[360, 640].tolist() == RED
    shop.stop()
    (folder / "red.png").unlink()
    (folder / "red.png").symlink_to(tmp_path / "secret.png")
    shop.arguments = []
    shop.start()
    assert shop.wait(job_id)["error"]["code"] == "forbidden-path"
    assert shop.request("GET", f"/v1/jobs/{job_id}/frame").status == 403
