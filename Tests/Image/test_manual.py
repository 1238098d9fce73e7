"""The commands and the Job of docs/containers.md."""

import io
import shutil

import pages
import yaml
from host import ROOT, run, until
from nginx import Nginx
from PIL import Image
from podman import ARCHIVE, flipd

ONE_COMMAND, DAEMON, JOB = (block.text for block in pages.blocks(ROOT / "docs/containers.md"))


def test_one_command(work):
    for picture in ("front.png", "back.png"):
        shutil.copy(ROOT / "examples/art" / picture, work)
    assert run("sh", "-ec", ONE_COMMAND, cwd=work).stderr == ""
    with Image.open(work / "flip.gif") as flip:
        assert flip.n_frames > 10


def test_the_daemon_beside_nginx(work, tmp_path):
    run("sh", "-ec", DAEMON.replace("sudo ", "").replace("/srv/", f"{work}/"), cwd=ARCHIVE.parent)
    shutil.copy(ROOT / "examples/clients/templates/greeting.json", work / "flipd-templates")
    socket = work / "flipd-daemon/flipd.sock"
    as_nginx = ["setpriv", "--reuid=www-data", "--regid=www-data", "--clear-groups"]
    health = ["curl", "-f", "--unix-socket", socket, "http://localhost/v1/health"]
    until(lambda: run(*as_nginx, *health, status=None).returncode == 0)
    assert run("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", *health, status=None).returncode != 0
    run("podman", "exec", "flipd", "flipd", "status")

    nginx = Nginx(tmp_path, socket)
    try:
        answer = nginx.request("/v1/templates/greeting.gif?name=Ann")
    finally:
        nginx.stop()
    assert answer.status == 200 and Image.open(io.BytesIO(answer.body)).n_frames > 10


def test_the_jobs_shards_make_the_whole_batch(work):
    job = yaml.safe_load(JOB)["spec"]
    pod = job["template"]["spec"]
    (container,) = pod["containers"]
    user = pod["securityContext"]["runAsUser"]
    # The example takes its pictures from the folder beside it.
    shutil.copytree(ROOT / "examples/art", work / "art")
    shutil.copy(ROOT / "examples/batch/cards.csv", work)
    (work / "cards.json").write_text((ROOT / "examples/batch/cards.json").read_text().replace("../art", "art"))

    made = []
    for index in range(job["completions"]):
        flipd(work, *(word.replace("$(JOB_COMPLETION_INDEX)", str(index)) for word in container["args"]), user=user)
        made.append(len(list(work.glob("out/cards/*.mp4"))))
    assert made == [2, 4, 5, 6]
    gallery = ["--resume", "--gallery", "out/cards.html"]
    whole = flipd(work, "batch", "cards.json", "--data", "cards.csv", *gallery, "--json", user=user)
    assert yaml.safe_load(whole.stdout)["skipped"] == 6 and (work / "out/cards.html").exists()
