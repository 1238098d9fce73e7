"""The example's array script under a real Slurm. `make test-slurm` starts one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "EndToEnd"))
from support import FLIPD, ROOT, contents, flip_job, flipd, save, until  # noqa: E402

pytestmark = pytest.mark.skipif("FLIPD_TEST_CLUSTER" not in os.environ, reason="needs a cluster; run make test-slurm")

ROWS = 45
BATCH = ["template.json", "--data", "rows.csv"]


def slurm(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=120, **options).stdout.strip()


def sbatch(folder, *options, arguments=(), **environment):
    command = ["sbatch", "--parsable", "--cpus-per-task=2", *options, ROOT / "examples/batch/array.sbatch"]
    return slurm(*command, *BATCH, *arguments, cwd=folder, env={**os.environ, "FLIPD": FLIPD, **environment})


def await_all():
    until(lambda: not slurm("squeue", "--noheader"), seconds=240)


def previews(folder):
    return {name: data for name, data in contents(folder).items() if name.endswith(".png")}


@pytest.fixture
def expected(tmp_path):
    """Writes the batch, and gives the files of a local run."""
    save(tmp_path / "template.json", flip_job(size=(320, 240), background="{{colour}}", output="out/{{_row}}/%02d.png"))
    (tmp_path / "rows.csv").write_text("colour\n" + "".join(f"#{row * 4999:06x}\n" for row in range(ROWS)))
    flipd("batch", *BATCH, "-o", "local/{{_row}}/%02d.png", cwd=tmp_path)
    return previews(tmp_path / "local")


def test_an_array_with_a_requeued_task_gives_the_bytes_of_a_local_run(tmp_path, expected):
    array = sbatch(tmp_path, "--array=1-3", "--hold")
    slurm("scontrol", "release", f"{array}_1")
    until(lambda: any(path.stat().st_size for path in tmp_path.glob("out/.flipd-batch/*")), seconds=120)
    slurm("scontrol", "requeue", f"{array}_1")
    slurm("scontrol", "release", array)
    last = sbatch(tmp_path, f"--dependency=afterany:{array}", arguments=["--gallery", "out/index.html"])
    await_all()

    assert previews(tmp_path / "out") == expected
    requeued = (tmp_path / f"slurm-{array}_1.out").read_text()
    assert requeued.count("shard 1/3, workers 2") == 2
    assert " 0 up to date" not in requeued.splitlines()[-1]
    assert f"0 rendered, {ROWS} up to date, 0 failed" in (tmp_path / f"slurm-{last}.out").read_text()
    assert (tmp_path / "out/index.html").read_text().count('{"row":') == ROWS


def test_some_tasks_run_alone_only_when_told_the_number_of_shards(tmp_path, expected):
    refused = sbatch(tmp_path, "--array=0,2")
    sbatch(tmp_path, "--array=1,4", SHARDS="5")
    await_all()
    assert "set SHARDS" in (tmp_path / f"slurm-{refused}_0.out").read_text()
    share = {name: data for name, data in expected.items() if (int(name.split("/")[0]) - 1) % 5 in (1, 4)}
    assert previews(tmp_path / "out") == share


def test_tasks_counted_from_1_get_the_same_rows_when_they_run_again(tmp_path, expected):
    sbatch(tmp_path, "--array=1-4")
    await_all()
    assert previews(tmp_path / "out") == expected
    first = {task: next(tmp_path.glob(f"slurm-*_{task}.out")).read_text().splitlines()[0] for task in (2, 4)}
    again = sbatch(tmp_path, "--array=2,4", SHARDS="4")
    await_all()
    for task, line in first.items():
        assert (tmp_path / f"slurm-{again}_{task}.out").read_text().splitlines()[0] == line
