"""The nginx recipe, between a real daemon and a real browser."""

import base64
import contextlib
import json
import runpy
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode

import pytest
from browser import Browser
from conftest import daemons
from nginx import SECRET, Nginx, signed
from support import ROOT, pixels, save, until

GIF = "/v1/templates/greeting.gif"
ODD_NAME = "50% off? #1 é"
PLAIN = {"size": [8, 8], "background": "{{colour}}"}


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("templates")
    shutil.copytree(ROOT / "examples/clients/templates", folder, dirs_exist_ok=True)
    save(folder / f"{ODD_NAME}.json", PLAIN)
    return folder


@pytest.fixture(scope="module")
def origin(templates):
    with daemons() as start:
        yield start("--workers", 2, "--templates", templates)


@pytest.fixture
def start_nginx(tmp_path_factory):
    with contextlib.ExitStack() as started:

        def start(daemon):
            nginx = Nginx(tmp_path_factory.mktemp("nginx"), daemon.socket)
            started.callback(nginx.stop)
            return nginx

        yield start


@pytest.fixture
def nginx(start_nginx, origin):
    return start_nginx(origin)


def logged(nginx):
    """Each request that nginx has finished, with the status that the daemon gave if it was asked."""
    return [json.loads(line) for line in (nginx.folder / "access.log").read_text().split("\n")[:-1]]


def politely(ask, *arguments):
    """Asks no more often than the recipe lets a visitor."""
    time.sleep(0.1)
    return ask(*arguments)


def daemon_answers(nginx, count):
    """The daemon's statuses, once nginx has finished so many requests."""
    until(lambda: len(logged(nginx)) >= count)
    return [entry["flipd"] for entry in logged(nginx) if entry["flipd"]]


@pytest.mark.parametrize("extension", ["gif", "webp", "png", "apng", "jpg", "jpeg", "mp4", "webm"])
def test_a_file_is_the_daemons_own_and_then_comes_from_the_cache(nginx, origin, extension):
    target = f"/v1/templates/greeting.{extension}?" + urlencode({"name": "C++ & é/../?#%41"})
    direct, first, head = origin.request("GET", target), nginx.request(target), nginx.request(target, "HEAD")
    assert (first.status, first.body) == (200, direct.body)
    for name in ("ETag", "Content-Type", "Content-Length"):
        assert first.headers[name] == head.headers[name] == direct.headers[name]
    assert nginx.request(target, If_None_Match=direct.headers["ETag"]).status == 304
    assert daemon_answers(nginx, 3).count("200") == 1


def test_a_name_and_its_values_arrive_as_they_were_meant(nginx):
    for colour, expected in [("#ff0000", [255, 0, 0, 255]), ("#0000ff", [0, 0, 255, 255])]:
        answer = nginx.request(f"/v1/templates/{quote(ODD_NAME)}.png?colour={quote(colour)}")
        assert pixels(answer.body)[0, 0].tolist() == expected


def test_an_old_copy_is_revalidated_replaced_or_withdrawn(nginx, templates):
    names = ["kept", "changed", "removed"]
    for name in names:
        save(templates / f"{name}.json", PLAIN)

    def get(name):
        return nginx.request(f"/v1/templates/{name}.png?colour=red")

    before = {name: get(name).body for name in names}
    save(templates / "changed.json", PLAIN | {"size": [16, 16]})
    (templates / "removed.json").unlink()
    until(lambda: politely(get, "removed").status == 404)
    assert pixels(get("changed").body).shape == (16, 16, 4)
    kept = get("kept")
    assert (kept.headers["X-Cache"], kept.body) == ("REVALIDATED", before["kept"])


def test_a_copy_is_served_while_the_daemon_is_away(start_nginx, serve, templates):
    daemon = serve("--workers", 1, "--templates", templates)
    nginx = start_nginx(daemon)
    body = nginx.request(GIF).body
    daemon.stop()
    until(lambda: politely(nginx.request, GIF, "HEAD").headers["X-Cache"] == "STALE")
    assert nginx.request(GIF).body == body
    assert nginx.request(GIF + "?name=new").status == 502


def test_equal_misses_reach_the_daemon_once(nginx, origin):
    # With the daemon stopped, the first request cannot be answered before the others have come.
    connections = [nginx.connect() for _ in range(20)]
    origin.process.send_signal(signal.SIGSTOP)
    try:
        for connection in connections:
            connection.request("GET", signed(GIF))
        assert nginx.request("/").status == 404
    finally:
        origin.process.send_signal(signal.SIGCONT)
    assert {connection.getresponse().read() for connection in connections} == {origin.request("GET", GIF).body}
    assert daemon_answers(nginx, 21).count("200") == 1


def test_a_slow_file_is_waited_for_and_cached_after_its_visitor_has_left(nginx, origin):
    with contextlib.closing(nginx.connect()) as impatient:
        origin.process.send_signal(signal.SIGSTOP)
        try:
            impatient.request("GET", signed(GIF))
            time.sleep(2)
            impatient.close()
        finally:
            origin.process.send_signal(signal.SIGCONT)
    assert nginx.request(GIF).headers["X-Cache"] == "HIT"


def test_only_what_was_signed_is_drawn(nginx):
    good = signed(GIF + "?name=Ann")
    forged = [GIF, GIF + "?name=Ann", GIF + "?name=Ann&_sig=", good.replace("Ann", "Bob"), good.replace(".gif", ".png")]
    forged += [
        good.replace("?", "?colour=red&"),
        good.replace("&_sig", "&colour=red&_sig"),
        good.replace("&_sig", "_sig"),
    ]
    assert {nginx.request(target, signs=False).status for target in forged} == {403}
    assert daemon_answers(nginx, len(forged)) == []


def test_what_a_shared_link_gains_neither_fails_nor_splits_the_cache(nginx):
    good = signed(GIF + "?name=Ann")
    first = nginx.request(good, signs=False)
    for target in [
        good + "&fbclid=a_b",
        good + "&utm_source=x&name=Bob&_sig=x",
        good.replace("?", "?utm_medium=mail&"),
        good.replace("&_sig", "&utm_source=x&fbclid=y&_sig"),
        good + "?utm_source=x&utm_medium=mail",
    ]:
        answer = nginx.request(target, signs=False)
        assert (answer.body, answer.headers["X-Cache"]) == (first.body, "HIT")


def test_the_example_clients_sign(nginx, origin):
    clients = ROOT / "examples/clients"
    script = "console.log(require('./client.js').signedPath(...JSON.parse(process.argv[1])))"
    cases = [
        ("greeting.gif", {"name": "C++ & é~*'/?_sig=#"}),
        ("greeting.png", {}),
        (f"{ODD_NAME}.png", {"colour": "#f00"}),
    ]
    for name, values in cases:
        by_python = runpy.run_path(str(clients / "client.py"))["signed_path"](name, values, SECRET)
        by_node = subprocess.check_output(
            ["node", "-e", script, json.dumps([name, values, SECRET])], cwd=clients, text=True
        )
        expected = origin.request("GET", f"/v1/templates/{quote(name)}", **values).body
        assert [nginx.request(target, signs=False).body for target in (by_python, by_node.strip())] == [expected] * 2


def test_a_visitor_who_asks_too_often_is_held_back(nginx):
    statuses = [nginx.request(GIF, "HEAD").status for _ in range(100)]
    assert set(statuses) == {200}
    until(lambda: nginx.request(GIF, "HEAD").status == 429)


def test_ranges_are_cut_from_one_copy(nginx, origin):
    target = "/v1/templates/greeting.mp4"
    whole = origin.request("GET", target).body
    for asked, part in [("100-199", whole[100:200]), ("-50", whole[-50:]), ("1000-", whole[1000:])]:
        answer = nginx.request(target, Range=f"bytes={asked}")
        assert (answer.status, answer.body) == (206, part)
    assert nginx.request(target).body == whole
    assert daemon_answers(nginx, 4).count("200") == 1


def test_no_other_route_reaches_the_daemon(nginx, origin):
    job = origin.run({"size": [8, 8], "output": {"format": "png"}})["id"]
    routes = ["v1/templates", "v1/templates/greeting/jobs", "v1/jobs", f"v1/jobs/{job}", f"v1/jobs/{job}/files/0"]
    routes += [f"v1/jobs/{job}/frame", "v1/check", "v1/frame", "v1/health", "metrics"]
    starts = ["/", "//", "/./", "/v1/templates/../../", "/v1/templates/%2e%2e/%2E%2E/", "/v1/templates/..%2f..%2F"]
    starts += [GIF + "/../../../", GIF + "%2f..%2f..%2f..%2f"]
    ends = ["", "/", "?.gif", "#.gif", "%00.gif", "%3f.gif/..", "/x.gif/..", "/.gif", "%0a"]
    targets = [start + route + end for start in starts for route in routes for end in ends]
    targets += ["/v1/templates/greeting.json", "/v1/templates/greeting", "/v1/templates/greeting.ppm", GIF + "/jobs"]
    for method in ("GET", "POST"):
        with ThreadPoolExecutor(4) as pool:
            statuses = set(pool.map(lambda target, method=method: nginx.request(target, method).status, targets))
        assert statuses <= {400, 404}
    assert daemon_answers(nginx, 2 * len(targets)) == []


def test_the_daemon_sees_only_the_name_that_matched(nginx):
    gif = nginx.request(GIF).body
    for start in ["/v1/health%00", "/v1/health%3f", "/metrics/", "/v1/jobs/%2e"]:
        answer = nginx.request(f"{start}/../..{GIF}")
        assert answer.status == 400 or answer.body == gif
    assert nginx.request("/v1/jobs/..%2ftemplates//./greeting.gif").body == gif
    for name in ["..%252f..%252fmetrics%2500", "..%5c..%5cmetrics", "%2500", "x%20HTTP%0d%0aHost:%20x%0d%0a%0d%0a"]:
        answer = nginx.request(f"/v1/templates/{name}.gif")
        assert (answer.status, answer.body) == (404, b"There is no such picture.\n")


def test_only_get_and_head_pass_and_with_no_body(nginx, origin):
    methods = ["POST", "PUT", "DELETE", "PATCH", "OPTIONS"]
    assert {nginx.request(GIF, method, b"{}").status for method in methods} == {403}
    assert daemon_answers(nginx, len(methods)) == []
    expected = origin.request("GET", GIF).body
    assert nginx.request(GIF, body=b"GET /metrics HTTP/1.0\r\n\r\n").body == expected


def test_a_visitor_gets_the_status_but_none_of_the_daemons_words(nginx, origin, templates):
    save(templates / "photo.json", {"size": [8, 8], "layers": [{"image": "{{file}}"}]})
    for target in ["greting.gif", "greeting.gif?nam=x", "photo.png", "photo.png?file=no.png", "photo.png?file=../x"]:
        direct, answer = origin.request("GET", f"/v1/templates/{target}"), nginx.request(f"/v1/templates/{target}")
        assert direct.status >= 400
        assert (answer.status, answer.body) == (direct.status, b"There is no such picture.\n")
    save(templates / "cut.json", {"size": [8, 8], "layers": [{"text": {"string": "too long", "shrink": False}}]})
    warned = "/v1/templates/cut.png"
    assert "Flipd-Warning" in origin.request("GET", warned).headers
    assert "Flipd-Warning" not in nginx.request(warned).headers


@pytest.fixture
def browser(tmp_path):
    with contextlib.closing(Browser(tmp_path / "profile")) as browser:
        yield browser


def test_a_page_shows_a_gif_and_seeks_in_a_video(nginx, browser):
    site = f"http://127.0.0.1:{nginx.port}"
    (nginx.pages / "index.html").write_text(
        f"""<body style="margin: 0; display: flex; align-items: start">
        <img src="{site}{signed(GIF + "?name=Ann&colour=red")}">
        <video src="{site}{signed("/v1/templates/greeting.mp4?name=Bob&colour=blue")}" preload="auto" muted></video>"""
    )

    def shows(left, colour):
        """Whether the card in the picture at `left` has this colour, by a point beside its text."""
        screen = pixels(base64.b64decode(browser.call("Page.captureScreenshot")["data"]), "RGB")
        return abs(screen[70, left + 60] - colour).max() < 24

    browser.call("Page.navigate", url=f"http://127.0.0.1:{nginx.page_port}/")
    until(lambda: browser.each("img, video", "e.naturalWidth || e.videoWidth") == [320, 320])
    dark, red, blue = (0x1E, 0x29, 0x3B), (255, 0, 0), (0, 0, 255)
    until(lambda: shows(0, red))
    until(lambda: shows(0, dark))
    # Without ranges, Chromium lets a video be played, but says that only its start is seekable.
    assert browser.each("video", "e.seekable.end(0)")[0] >= 2
    for moment, colour in [(1.5, blue), (0.1, dark)]:
        browser.each("video", f"e.currentTime = {moment}")
        until(lambda colour=colour: shows(320, colour))
        assert browser.each("video", "e.currentTime") == [pytest.approx(moment)]
