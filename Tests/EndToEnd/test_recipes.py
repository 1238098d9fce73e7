"""The commands and scripts that the manual gives, run as they are written."""

import json
import os
import re
import shutil
import subprocess

import pytest
from support import FLIPD, ROOT, contents, flipd, save

ODD_FOLDER = "C++ & co/100%41 #1?{a,b}=[é]"


def test_the_curl_of_the_readme_works_in_a_folder_with_any_name(daemon, tmp_path):
    folder = tmp_path / ODD_FOLDER
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("out"))
    (command,) = re.findall(r"^curl (?:.*\\\n)*.*", (ROOT / "README.md").read_text(), re.MULTILINE)
    environment = {**os.environ, "FLIPD_SOCKET": str(daemon.socket)}
    run = subprocess.run(["sh", "-c", command], cwd=folder, env=environment, capture_output=True, check=True)
    status = json.loads(run.stdout)
    assert status.get("state") == "done", status
    assert len(contents(folder / "examples/out")) == status["fileCount"]


def test_our_own_client_sends_a_folder_with_any_name(daemon, tmp_path):
    folder = tmp_path / ODD_FOLDER
    job = save(folder / "job.json", {"size": [8, 8], "layers": [{"image": "a.png"}], "output": "out.png"})
    shutil.copy(ROOT / "examples/art/front.png", folder / "a.png")
    job_id = flipd("submit", "--socket", daemon.socket, "--detach", job).stdout.strip()
    assert daemon.wait(job_id)["state"] == "done" and (folder / "out.png").exists()


def array_task(folder, task, array, **environment):
    """Runs one task of the array script, with the variables that Slurm would set."""
    save(folder / "t.json", {"size": [8, 8], "output": "{{name}}.png"})
    (folder / "rows.csv").write_text("name\n" + "".join(f"n{row}\n" for row in range(9)))
    facts = {"ID": task, "MIN": min(array), "MAX": max(array), "COUNT": len(array)}
    environment |= {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in facts.items()}
    command = [ROOT / "examples/batch/array.sbatch", "t.json", "--data", "rows.csv", "--dry-run", "--report", "-"]
    environment = {**os.environ, "FLIPD": FLIPD, **environment}
    return subprocess.run(["bash", *command], cwd=folder, env=environment, capture_output=True, text=True)


def rows(run):
    assert run.returncode == 0, run.stderr
    return [json.loads(line)["row"] for line in run.stdout.splitlines()[1:]]


@pytest.mark.parametrize("array", [range(4), range(1, 5)])
def test_a_task_that_runs_again_gets_the_same_rows(tmp_path, array):
    first = {task: rows(array_task(tmp_path, task, array)) for task in array}
    assert sorted(row for share in first.values() for row in share) == list(range(1, 10))
    for again in ([array[0], array[3]], [array[2]], array[1:3]):
        for task in again:
            assert rows(array_task(tmp_path, task, again, SHARDS="4")) == first[task]


@pytest.mark.parametrize(("array", "shards"), [([3], ""), ([3, 4], ""), ([1, 3], ""), ([1, 5], "4"), ([1], "four")])
def test_an_array_whose_shards_are_in_doubt_is_refused(tmp_path, array, shards):
    run = array_task(tmp_path, array[0], array, SHARDS=shards)
    assert run.returncode == 2 and "SHARDS" in run.stderr
