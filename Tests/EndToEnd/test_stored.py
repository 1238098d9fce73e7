"""What earlier releases stored opens whole.

Each folder of `stored` is named after a release's commit, and has what that release wrote: a dump of its journal, the
statuses that it gave for the ended jobs, and a batch's records. These files never change.
"""

import contextlib
import json
import sqlite3
import time

import pytest
from support import ROOT, flipd, journal, save

STORED = ROOT / "Tests/EndToEnd/stored"
RELEASES = sorted(path.name for path in STORED.iterdir() if path.is_dir())
# The job that waits in each journal has "{{name}}" as its text, which was no placeholder then.
WAITING_JOB = {"size": [120, 40], "background": "white", "layers": [{"text": {"string": "{{{{name}}", "size": 20}}]}


def restore(daemon, dump):
    daemon.stop()
    for path in daemon.state.glob("journal.sqlite*"):
        path.unlink()
    with contextlib.closing(sqlite3.connect(daemon.state / "journal.sqlite")) as database:
        database.executescript(dump.read_text())
        # The daemon would rightly forget jobs that ended so long ago.
        database.executescript(f"UPDATE jobs SET ended_at = {time.time()} WHERE ended_at IS NOT NULL")
    daemon.start()


@pytest.mark.parametrize("release", RELEASES)
def test_a_journal_keeps_every_status_and_finishes_its_waiting_job(release, daemon):
    restore(daemon, STORED / release / "journal.sql")
    ((waiting,),) = journal(daemon, "SELECT id FROM jobs WHERE idempotency_key = 'order-7'")
    finished = daemon.wait(waiting)
    assert (finished["state"], finished["framesDone"]) == ("done", 300)
    fresh = daemon.run({**WAITING_JOB, "output": {"format": finished["format"]}})
    first_frames = [daemon.request("GET", f"/v1/jobs/{job['id']}/files/0").body for job in (finished, fresh)]
    assert first_frames[0] == first_frames[1]

    # The second start finds a journal that is migrated already.
    daemon.stop()
    daemon.start()
    for old in json.loads((STORED / release / "statuses.json").read_text()):
        new = daemon.status(old["id"])
        assert {key: new.get(key) for key in old} == old
        assert new["outputs"][0]["output"] == old["output"]
    again = daemon.request("POST", "/v1/jobs", WAITING_JOB, {"Idempotency-Key": "order-7"})
    assert again.json["id"] == waiting


def test_frames_of_an_earlier_boot_are_drawn_again_and_a_newer_journal_is_refused(daemon):
    restore(daemon, STORED / "after-a-power-cut.sql")
    assert daemon.wait("000000000000000a")["error"]["code"] == "write-failed"
    assert daemon.wait("000000000000000b")["framesDone"] == 3
    assert daemon.request("GET", "/v1/jobs/000000000000000b/files/2").body == b"P6\n1 1\n255\n\xff\0\0"
    daemon.stop()
    ((version,),) = journal(daemon, "PRAGMA user_version")
    journal(daemon, f"PRAGMA user_version = {version + 1}")
    assert "newer flipd" in flipd("serve", "--state", daemon.state, "--socket", daemon.socket, status=1).stderr


def records(text):
    return [record for record in map(json.loads, text.splitlines()) if "seal" in record]


@pytest.mark.parametrize("release", RELEASES)
def test_batch_records_come_whole_through_a_merge(release, tmp_path):
    stored = (STORED / release / "records.jsonl").read_text()
    folder = tmp_path / "out/.flipd-batch"
    folder.mkdir(parents=True)
    for run in range(9):
        (folder / f"{run}.jsonl").write_text(stored)
    template = save(tmp_path / "cards.json", {"size": [8, 8], "output": "out/{{name}}.gif"})
    (tmp_path / "cards.csv").write_text("name\nqueen\n")
    flipd("batch", template, "--data", tmp_path / "cards.csv", "--resume")
    kept = [record for path in folder.iterdir() for record in records(path.read_text())]
    assert len(kept) == 3
    assert [record for record in records(stored) if record not in kept] == []
