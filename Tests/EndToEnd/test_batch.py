"""flipd batch: rows, failures, resuming, shards and daemons."""

import json
import os
import pty
import random
import re
import shutil
import signal
import subprocess

import pytest
from support import FLIPD, ROOT, art, children, contents, flip_job, flipd, is_alive, pixels, save, until

BATCH = ["batch", "template.json", "--data", "rows.csv"]


def template(**keys):
    face = {"text": {"string": "{{name}}", "shrink": True}, "background": "white"}
    flip = {"transition": "flipFromRight", "duration": 0.1, "face": face}
    card = {"size": ["{{width}}", 30], "image": "{{image}}", "animations": [flip]}
    return {"size": [64, 48], "layers": [card], "output": "out/{{name}}/%d.png", **keys}


def table(count, width=20):
    return "name,width,image\n" + "".join(f"n{row},{width + row % 30}.5,{'ab'[row % 2]}.png\n" for row in range(count))


class Project:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        save(folder / "template.json", template())
        shutil.copy(art("back.png"), folder / "a.png")
        shutil.copy(art("star.png"), folder / "b.png")
        self.write(table(6))

    def write(self, rows, **keys):
        (self.folder / "rows.csv").write_bytes(rows if isinstance(rows, bytes) else rows.encode())
        save(self.folder / "template.json", template(**keys))

    def run(self, *flags, status=0):
        return flipd(*BATCH, *flags, status=status, cwd=self.folder)

    def start(self, *flags, **options):
        return subprocess.Popen([FLIPD, *BATCH, *map(str, flags)], cwd=self.folder, **options)

    def report(self, *flags, status=0):
        return [json.loads(line) for line in self.run("--report", "-", *flags, status=status).stdout.splitlines()]

    def resume(self, *flags):
        """The rows that had to be rendered."""
        return [line["row"] for line in self.report("--resume", *flags) if not line["skipped"]]

    def files(self):
        return {name: data for name, data in contents(self.out).items() if not name.startswith(".flipd-batch/")}

    def take_files(self):
        files = self.files()
        shutil.rmtree(self.out)
        return files

    def reboot(self):
        for path in self.out.glob(".flipd-batch/*"):
            path.write_text(re.sub(r'"boot":"[^"]*"', '"boot":"earlier"', path.read_text()))

    def cut_short(self):
        """Leaves the records as they were just before the run's last sync."""
        for path in self.out.glob(".flipd-batch/*"):
            path.write_text("".join(line for line in path.read_text().splitlines(True) if '"seal"' in line))

    def records(self):
        return sum(path.read_text().count('"seal"') for path in self.out.glob(".flipd-batch/*.jsonl"))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_row_gives_the_bytes_of_the_job_written_out(project):
    assert "6 rendered, 0 up to date, 0 failed" in project.run().stdout
    text = json.dumps(template(output="one/%d.png")).replace('"{{width}}"', "23.5")
    job = json.loads(text.replace("{{name}}", "n3").replace("{{image}}", "b.png"))
    flipd("render", save(project.folder / "one.json", job))
    assert contents(project.out / "n3") == contents(project.folder / "one") != contents(project.out / "n1")


@pytest.mark.parametrize(
    "saved",
    [
        'sep=;\r\nCards;;\r\n;;\r\n Name ;WIDTH;Image\r\nFée;20,5;a.png\r\n"x\r\ny";31;b.png\r\n'.encode("utf-8-sig"),
        'name\twidth\timage\r\nFée\t20.5\ta.png\r\n\r\n"x\ny"\t31\tb.png'.encode("utf-16"),
    ],
    ids=["german-excel", "unicode-text"],
)
def test_a_saved_table_gives_the_frames_of_the_clean_one(project, saved):
    project.write('name,width,image\nFée,20.5,a.png\n"x\ny",31,b.png\n')
    project.run()
    clean = project.take_files()
    project.write(saved)
    project.run()
    assert project.files() == clean and "x_y/0.png" in clean


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_bad_rows_are_told_with_line_and_column_and_the_rest_go_on(project, flags):
    rows = ["a,20,a.png", "b,wide,a.png", "", "c,20,gone.png", ",20,a.png", "a,21,b.png", 'd,"1,234",a.png', "e,,a.png"]
    project.write("\n".join(["Name,Width,Image", *rows, "z,20,b.png"]))
    said = project.run(*flags, "--report", "report.jsonl", status=1).stderr.splitlines()
    expected = [
        (3, "width", 'not "wide"'),
        (5, "image", "does not exist"),
        (6, "name", "empty"),
        (7, "name", "also the output of rows.csv, line 2"),
        (8, "width", "write 1234 or 1.234"),
        (9, "width", "an empty cell"),
    ]
    for message, (line, column, cause) in zip(said, expected, strict=True):
        assert message.startswith(f'flipd: rows.csv, line {line}, column "{column}"') and cause in message
    report = [json.loads(line) for line in (project.folder / "report.jsonl").read_text().splitlines()]
    good = "valid" if flags else "done"
    assert [(line["row"], line["state"]) for line in report] == list(enumerate([good, *["failed"] * 6, good], 1))
    assert (report[2]["line"], report[2]["columns"], report[2]["error"]["code"]) == (5, ["image"], "bad-input")
    assert not project.out.exists() if flags else sorted(os.listdir(project.out)) == [".flipd-batch", "a", "z"]


def test_a_dry_run_decodes_the_images(project):
    shutil.copy(ROOT / "Tests/Reference/inputs/cut-off.jpg", project.folder / "b.png")
    assert [line["state"] for line in project.report("--dry-run", status=1)] == ["valid", "failed"] * 3


@pytest.mark.parametrize(
    ("keys", "flags", "cause"),
    [
        ({"backgrond": "{{name}}"}, [], 'did you mean "background"'),
        ({"fps": -1}, [], "template.json: line"),
        ({"background": "{{nmae}}"}, [], 'did you mean "name"'),
        ({"layers": [{"image": "gone.png"}]}, [], "does not exist"),
        ({"output": None}, [], "no output path"),
        ({}, ["-o", "one.gif"], "all 6 rows would write to one path"),
        ({}, ["-o", "out/{{name}}%d.png"], "run into the frame's number"),
        ({}, ["-o", "-"], "standard output"),
        ({}, ["--shard", "4/4"], "K from 0"),
        ({}, ["--report", "rows.csv"], "would replace"),
        ({}, ["--data", "book.xlsx"], "cannot open it as a workbook"),
    ],
)
def test_a_mistake_of_the_whole_batch_is_told_once(project, keys, flags, cause):
    project.write(table(6), **keys)
    (project.folder / "book.xlsx").write_bytes(b"PK\x03\x04\x14\x00")
    assert project.run(*flags, status=2).stderr.count(cause) == 1
    assert not project.out.exists()


def test_a_template_without_its_table_is_refused(project):
    assert "--data" in flipd(*BATCH[:2], status=2, cwd=project.folder).stderr


def test_values_cannot_lead_an_output_out_of_its_folder(tmp_path):
    project = Project(tmp_path / "{{odd}} 100%")
    project.write("name,width,image\n" + "".join(f"{name},20,a.png\n" for name in ["..", "../up", "/root", "5%d"]))
    before = set(contents(tmp_path))
    project.run("-o", "out/{{name}}/x.png", "--times", "0")
    assert set(project.files()) == {"_/x.png", ".._up/x.png", "_root/x.png", "5%d/x.png"}
    assert all(name.startswith("{{odd}} 100%/out/") for name in set(contents(tmp_path)) - before)


def test_resume_redoes_only_what_changed(project):
    assert project.resume() == [1, 2, 3, 4, 5, 6]
    assert project.resume() == []
    project.write(table(6).replace("22.5", "9"))
    assert project.resume() == [3]
    project.write(table(6))
    assert project.resume() == [3]
    shutil.copy(art("ace.png"), project.folder / "b.png")
    assert project.resume() == [2, 4, 6]
    (project.out / "n0/2.png").unlink()
    os.truncate(project.out / "n4/1.png", 10)
    assert project.resume() == [1, 5]
    project.write(table(6).replace("image\n", "image\nnew,20,a.png\n"))
    assert project.resume() == [1]
    resumed = project.files()
    assert not any(line["skipped"] for line in project.report())
    assert project.files() == resumed
    assert len(project.resume("--pixel-ratio", 2)) == 7


def test_records_hold_in_a_copy_with_other_inodes_and_paths(tmp_path):
    project = Project(tmp_path / "here")
    project.run()
    project.folder = shutil.copytree(project.folder, tmp_path / "there")
    assert project.resume() == []


def test_records_do_not_pile_up(project):
    project.write(table(2))
    project.run()
    for _ in range(12):
        (project.out / "n0/0.png").unlink()
        assert project.resume() == [1]
        project.reboot()
    assert len(list(project.out.glob(".flipd-batch/*"))) <= 9


def test_after_a_power_cut_only_settled_records_hold(project):
    project.run()
    project.reboot()
    assert project.resume() == []
    expected = project.take_files()
    project.run()
    project.cut_short()
    project.reboot()
    # A power cut can leave a file its size and its time, and nothing but zeros.
    lost = project.out / "n2/1.png"
    status = lost.stat()
    lost.write_bytes(bytes(status.st_size))
    os.utime(lost, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert project.resume() == [1, 2, 3, 4, 5, 6]
    assert project.files() == expected


@pytest.mark.parametrize(("seed", "output"), [(1, "out/{{name}}/%d.png"), (2, "out/{{name}}.webp")])
def test_a_killed_batch_resumes_to_the_same_files(project, seed, output):
    project.write(table(40), output=output)
    project.run()
    expected = project.take_files()
    # Older files in the way make every write a replacement, which needs a temporary name.
    project.write(table(40, width=5), output=output)
    project.run()
    project.write(table(40), output=output)
    for moment in sorted(random.Random(seed).sample(range(41, 70), 4)):
        process = project.start("--resume")
        until(lambda moment=moment, process=process: project.records() >= moment or process.poll() is not None)
        workers = children(process.pid)
        process.kill()
        process.wait()
        until(lambda workers=workers: not any(map(is_alive, workers)))
    assert len(project.resume()) <= 80 - moment
    assert project.files() == expected


def test_an_interrupt_ends_the_batch_and_blames_no_row(project):
    project.write(table(3000))
    process = project.start(stderr=subprocess.PIPE, text=True)
    until(project.records)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1] == "flipd: interrupted\n"
    assert process.returncode == -signal.SIGINT


def test_shards_at_once_give_exactly_the_whole_batch(project):
    project.write(table(14))
    project.run()
    whole = project.take_files()
    shards = [project.start("--shard", f"{k}/3", "--workers", 1, "--report", f"{k}.jsonl") for k in range(3)]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    rows = [json.loads(line)["row"] for k in range(3) for line in (project.folder / f"{k}.jsonl").open()]
    assert sorted(rows) == list(range(1, 15))
    assert project.files() == whole
    assert project.resume() == []


def test_a_clash_is_seen_across_shards(project):
    project.write("name,width,image\nx,20,a.png\nx,21,a.png\n")
    assert "also the output of" in project.run("--shard", "1/2", status=1).stderr


@pytest.mark.parametrize("mode", [[], ["--shared"]])
def test_a_daemon_with_a_short_queue_gives_the_same_files(project, serve, mode):
    project.write(table(12) + "bad,20,gone.png\n")
    project.run(status=1)
    local = project.take_files()
    daemon = serve("--workers", 2, "--limit", "queuedJobs=1", *mode)
    assert 'line 14, column "image"' in project.run("--socket", daemon.socket, status=1).stderr
    assert project.files() == local
    assert "0 rendered, 12 up to date, 1 failed" in project.run("--resume", status=1).stdout


def test_no_daemon_is_status_3(project):
    project.run("--socket", project.folder / "none", status=3)


def test_job_files_folders_and_json_lines(tmp_path):
    for name in "ab":
        save(tmp_path / f"jobs/{name}.json", flip_job(output=f"../out/{name}.ppm"))
    save(tmp_path / "bad.json", flip_job(fps="fast", output="out/bad.ppm"))
    lines = [json.dumps(flip_job(output=path)) for path in ["more/c.ppm", "out/./a.ppm"]]
    (tmp_path / "list.jsonl").write_text("\n".join([lines[0], '{"size": ', lines[1]]))
    command = ["batch", "jobs", "bad.json", "list.jsonl", "--resume", "--json"]
    run = flipd(*command, status=1, cwd=tmp_path)
    places = ["bad.json, line ", "list.jsonl, line 2: ", "list.jsonl, line 3, /output"]
    assert all(place in line for place, line in zip(places, run.stderr.splitlines(), strict=True))
    assert (tmp_path / "out/a.ppm").read_bytes() == (tmp_path / "more/c.ppm").read_bytes()
    assert (tmp_path / "more/.flipd-batch").is_dir()
    status = json.loads(flipd(*command, status=1, cwd=tmp_path).stdout)
    assert [status[key] for key in ["state", "rendered", "skipped", "failed"]] == ["failed", 0, 3, 3]


def test_a_terminal_gets_one_bar_with_the_time_left(project):
    project.write(table(3000))
    ours, theirs = pty.openpty()
    process = project.start(stderr=theirs, env={**os.environ, "TERM": "xterm"})
    os.close(theirs)
    try:
        shown = b""
        while b" left" not in shown:
            shown += os.read(ours, 4096)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
    assert b"/3000 jobs" in shown and b"\n" not in shown


@pytest.mark.parametrize(("name", "rows"), [("cards", 6), ("flash-cards", 4)])
def test_the_examples_give_a_different_picture_for_each_row(tmp_path, name, rows):
    example = ROOT / "examples/batch" / name
    flipd("batch", f"{example}.json", "--data", f"{example}.csv", "--times", 1, "-o", tmp_path / "{{_row}}.png")
    assert len({pixels(path).tobytes() for path in tmp_path.glob("*.png")}) == rows
