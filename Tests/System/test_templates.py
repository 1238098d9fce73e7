"""A folder of templates under a real systemd, with Debian's own nginx in front, set up by the manual's commands."""

import json
import re
import runpy

import pytest
from host import ROOT, until
from machine import DROP_INS, SOCKET
from PIL import Image

FOLDER = "/srv/flipd-templates"
GREETING = "/usr/share/doc/flipd/examples/clients/templates/greeting.json"


def follow(machine, page, heading):
    """Runs the first commands below a heading of the manual, as root."""
    text = (ROOT / "docs" / page).read_text()
    commands = re.search(rf"^#+ {heading}$.*?^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
    machine.sh(commands.replace("sudo ", ""))


@pytest.fixture(scope="module")
def machine(booted):
    follow(booted, "operating.md", "A folder of templates")
    return booted


def fetch(machine, url, user="ann", options=f"--unix-socket {SOCKET}"):
    """The HTTP status of a request, and the path of its body."""
    code = machine.sh(f"curl -s -o answer -w '%{{http_code}}' {options} '{url}'", user, status=None)
    return int(code), machine.path(f"/home/{user}/answer")


def offered(machine):
    return [template["name"] for template in machine.request("/v1/templates")[1]["templates"]]


def test_a_member_gets_what_render_draws(machine):
    assert "greeting" in offered(machine)
    machine.sh(f"flipd render {GREETING} --set name=Ann -o direct.gif", "ann")
    code, body = fetch(machine, "http://localhost/v1/templates/greeting.gif?name=Ann")
    assert (code, body.read_bytes()) == (200, machine.path("/home/ann/direct.gif").read_bytes())


def test_a_new_template_reads_its_own_folder_and_nothing_else(machine):
    offered(machine)
    daemon = machine.show("MainPID")
    template = {"size": [8, 8], "layers": [{"image": "{{picture}}"}]}
    machine.sh(f"cat >{FOLDER}/photo.json; chmod 644 {FOLDER}/photo.json", input=json.dumps(template))
    for path in (f"{FOLDER}/inside.png", "/srv/outside.png"):
        Image.new("RGB", (8, 8), "blue").save(machine.path(path))
        machine.sh(f"chmod 644 {path}")
    code, body = fetch(machine, "http://localhost/v1/templates/photo.png?picture=inside.png")
    assert (code, Image.open(body).convert("RGB").getpixel((4, 4))) == (200, (0, 0, 255))
    assert fetch(machine, "http://localhost/v1/templates/photo.png?picture=../outside.png")[0] == 403
    assert machine.show("MainPID") == daemon


def test_it_goes_together_with_a_shared_folder(machine):
    follow(machine, "operating.md", "A shared folder")
    assert sorted(machine.sh(f"ls {DROP_INS}").split()) == ["shared-folder.conf", "templates.conf"]
    status = machine.request("/v1/jobs?wait=true", job={"size": [8, 8], "output": "square.png"})[1]
    assert (status["state"], status["output"]) == ("done", "/srv/flipd/square.png")
    assert "greeting" in offered(machine)


def test_nginx_serves_the_files_and_no_other_route(machine):
    machine.sh("apt-get install -y -qq nginx")
    follow(machine, "clients.md", "nginx")
    target = "/v1/templates/greeting.gif?name=Eve"
    secret = machine.path("/etc/nginx/flipd-secret.conf").read_text().split('"')[1]
    # Following the recipe a second time must not void the URLs that are out.
    follow(machine, "clients.md", "nginx")
    signed = runpy.run_path(str(ROOT / "examples/clients/client.py"))["signed_path"](
        "greeting.gif", {"name": "Eve"}, secret
    )
    until(lambda: fetch(machine, "http://127.0.0.1:8080" + signed, "eve", options="")[0] == 200)
    direct = fetch(machine, "http://localhost" + target)[1]
    assert machine.path("/home/eve/answer").read_bytes() == direct.read_bytes()
    assert machine.sh("find /var/lib/nginx/flipd -type f")
    assert fetch(machine, "http://127.0.0.1:8080/v1/templates", "eve", options="")[0] == 404
