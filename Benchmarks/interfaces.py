"""The four ways to ask flipd for a job. Each gives the processor time that a frame takes by that way."""

import json
import os
import resource
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import Daemon, Json
from stopwatch import daemon_seconds

BATCH_ROWS = 10


@dataclass
class Installation:
    flipd: Path
    daemon: Daemon
    # The daemon serves the templates in this folder.
    templates: Path
    out: Path

    def writing(self, job: Json, folder: str = "") -> Json:
        """Empties `out`, and moves the job's output there."""
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        return job | {"output": job["output"] | {"path": str(self.out / folder / job["output"]["path"])}}

    def command(self, verb: str, job: Json, *flags: str) -> tuple[float, Json]:
        """The processor time of a command with its workers, and what it reports."""
        (self.out / "job.json").write_text(json.dumps(job))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        report = subprocess.check_output([self.flipd, verb, self.out / "job.json", "--json", *flags])
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, json.loads(report)


Interface = Callable[[Installation, Json], float]


def frame_count(job: Json) -> int:
    """Of a job that states its duration and keeps the default rate."""
    return len(job["output"].get("times", [])) or round(job["duration"] * 30)


def by_socket(installation: Installation, job: Json) -> float:
    job, status = installation.writing(job), dict[str, int]()
    seconds = daemon_seconds(installation.daemon, lambda: status.update(installation.daemon.run(job)))
    return seconds / status["frameCount"]


def by_command(installation: Installation, job: Json) -> float:
    seconds, _ = installation.command("render", installation.writing(job))
    return seconds / frame_count(job)


def by_batch(installation: Installation, job: Json) -> float:
    job, table = installation.writing(job, "{{name}}"), installation.out / "rows.csv"
    table.write_text("name\n" + "".join(f"row{index}\n" for index in range(BATCH_ROWS)))
    seconds, summary = installation.command("batch", job, "--data", str(table))
    return seconds / int(summary["rendered"]) / frame_count(job)


def by_url(installation: Installation, job: Json) -> float:
    template, output = installation.templates / "job.json", job["output"]
    if not template.exists() or template.read_text() != json.dumps(job):
        template.write_text(json.dumps(job))
        # A template that has only just been written is read again for each request.
        long_ago = template.stat().st_mtime - 3600
        os.utime(template, (long_ago, long_ago))
    query = f"?_time={output['times'][0]}" if "times" in output else ""

    def fetch() -> None:
        status, body = installation.daemon.request("GET", f"/v1/templates/job{Path(output['path']).suffix}{query}")
        if status != 200:
            raise RuntimeError(f"a request went wrong: {body[:400]!r}")

    return daemon_seconds(installation.daemon, fetch) / frame_count(job)
