"""Workbooks as tables: their cells come as a spreadsheet shows them, from the right sheet."""

import datetime
import json
import os
import signal
import socket
import subprocess
import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from support import FLIPD, HANG, art, flipd, is_alive, read, save, until

pytest_plugins = ["previewing"]

DAY = datetime.date(2026, 3, 4)
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def workbook(path, hidden=(), **sheets):
    """A cell is a value, or a value and its format. Columns are narrow, which must not round anything."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        sheet.column_dimensions["A"].width = 4
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, style = cell if isinstance(cell, tuple) else (cell, None)
                written = sheet.cell(line, column, value)
                written.number_format = style or written.number_format
    book.save(path)


def rewrite(path, *changes):
    """Changes the XML of the first sheet, since openpyxl stores no results of formulas."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"].replace("<v></v>", "<v/>").replace("<v />", "<v/>")
    for old, new in changes:
        assert old in sheet
        sheet = sheet.replace(old, new)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (parts | {"xl/worksheets/sheet1.xml": sheet}).items():
            archive.writestr(name, text)


def open_document(path, sheet):
    """Writes an OpenDocument spreadsheet, whose one sheet holds this XML."""
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    parts = {"office": "office", "table": "table", "text": "text", "draw": "drawing", "manifest": "manifest"}
    names = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{part}:1.0"' for short, part in parts.items()
    )
    names += ' xmlns:xlink="http://www.w3.org/1999/xlink"'
    table = f'<table:table table:name="A">{sheet}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    entry = '<manifest:file-entry manifest:full-path="{}" manifest:media-type="{}"/>'
    entries = entry.format("/", kind) + entry.format("content.xml", "text/xml")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", kind)
        archive.writestr("content.xml", f"<office:document-content {names}>{body}</office:document-content>")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {names}>{entries}</manifest:manifest>")


def batch(folder, *flags, status=0, locale="C.UTF-8", path=os.environ["PATH"], **keys):
    save(folder / "t.json", {"size": [8, 8], "output": "out/{{_row}} {{v}}.png", **keys})
    (folder / "scratch").mkdir(exist_ok=True)
    env = os.environ | {"LC_ALL": locale, "TMPDIR": str(folder / "scratch"), "PATH": path}
    command = ["batch", "t.json", "--data", "book.xlsx", "--dry-run", "--report", "-", *flags]
    run = flipd(*command, cwd=folder, status=status, env=env)
    assert not list((folder / "scratch").iterdir())
    return run


def values(run):
    """What each good row has put into its file's name, where a slash becomes `_`."""
    outputs = [json.loads(line).get("output") for line in run.stdout.splitlines()]
    return [output.rpartition("/")[2].partition(" ")[2].removesuffix(".png") for output in outputs if output]


def test_cells_come_as_they_are_shown(tmp_path):
    cells = [
        ("Zoë Иван", "Zoë Иван"),
        (19.99, "19.99"),
        (-5, "-5"),
        (4006381333931, "4006381333931"),
        ("0045", "0045"),
        ((45, "00000"), "00045"),
        ((2.675, "0.00"), "2.68"),
        ((0.256, "0%"), "26%%"),
        ((1234.5, '"$"#,##0.00'), "$1,234.50"),
        ((1234.5, ACCOUNTING), "$1,234.50"),
        ((DAY, "d mmmm yyyy"), "4 March 2026"),
        ((DAY, "mm-dd-yy"), "3_4_2026"),
        (datetime.timedelta(hours=30), "30:00:00"),
        (False, "FALSE"),
        ("=A3*2", "39.98"),
        ('say "a, b"', 'say "a, b"'),
    ]
    workbook(tmp_path / "book.xlsx", Cards=[["V"], *([cell] for cell, _ in cells)])
    assert values(batch(tmp_path)) == [shown for _, shown in cells]


def test_the_region_decides_the_look_but_not_the_number(tmp_path):
    rows = [["v", "n"], [(DAY, "mm-dd-yy"), (1234, "#,##0")], [True, 1.234], [2.5, (-12.5, ACCOUNTING)]]
    workbook(tmp_path / "book.xlsx", Лист1=rows)
    keys = {"output": "out/{{_row}} {{v}} {{n}}.png", "parameters": {"n": {"decimals": 1}}}
    assert values(batch(tmp_path, locale="de_DE.UTF-8", **keys)) == ["04.03.2026 1234.0", "WAHR 1.2", "2,5 -12.5"]
    assert values(batch(tmp_path, locale="C", **keys)) == ["3_4_2026 1234.0", "TRUE 1.2", "2.5 -12.5"]


def test_an_error_fails_its_row_by_the_sheets_own_number(tmp_path):
    workbook(
        tmp_path / "book.xlsx", Cards=[[], ["Price list"], ["v", "note"], ["a", "two\nlines"], [], ["=1/0"], ["b"]]
    )
    run = batch(tmp_path, status=1)
    assert values(run) == ["a", "b"] and 'book.xlsx, line 6, column "v"' in run.stderr and "#DIV/0!" in run.stderr


def test_stored_results_count_unless_all_are_zero(tmp_path):
    book = tmp_path / "book.xlsx"
    workbook(book, Cards=[["v"], ["=_xlfn.NEWFUNCTION(1)"]])
    rewrite(book, ("<v/>", "<v>7</v>"))
    assert values(batch(tmp_path)) == ["7"]
    workbook(book, Cards=[["v"], [4], ["=A2*2"], [('=A2&"x"', "0.00")], [("=DATE(2026,3,4)", "yyyy-mm-dd")], [True]])
    rewrite(book, ("<v/>", "<v>0</v>"))
    assert values(batch(tmp_path)) == ["4", "8", "4x", "2026-03-04", "TRUE"]


def test_a_result_that_would_be_lost_unseen_is_refused(tmp_path):
    workbook(tmp_path / "book.xlsx", Cards=[["v"], ["=IFERROR(_xlfn.NEWFUNCTION(1),2)"]])
    rewrite(tmp_path / "book.xlsx", ("<v/>", "<v>7</v>"), ("<f>", '<f t="array" ref="A2">'))
    run = batch(tmp_path, status=None)
    # Newer versions of LibreOffice no longer hide the error, and then only its row fails.
    assert (run.returncode == 2 and '"NEWFUNCTION"' in run.stderr) or (run.returncode == 1 and "Err:" in run.stderr)


def test_the_visible_sheet_with_the_columns_is_read(tmp_path):
    sheets = {"Old": [["v"], ["old"]], "Notes": [["Read me"]], "Empty": [], 'R&D "1"': [["v"], ["new"]]}
    workbook(tmp_path / "book.xlsx", hidden=["Old"], **sheets)
    assert values(batch(tmp_path)) == ["new"]
    assert 'in the sheet "Notes", a column "v" is needed' in batch(tmp_path, "--sheet", "Notes", status=2).stderr


def test_of_two_such_sheets_one_has_to_be_named(tmp_path):
    workbook(tmp_path / "book.xlsx", May=[["v"], ["a"]], June=[["v"], ["b"]])
    assert '"May", "June" could each be the table; name one with --sheet' in batch(tmp_path, status=2).stderr
    assert values(batch(tmp_path, "--sheet", "june")) == ["b"]
    assert 'it has "May", "June"' in batch(tmp_path, "--sheet", "July", status=2).stderr


def test_a_chart_is_no_sheet(tmp_path):
    workbook(tmp_path / "book.xlsx", Notes=[["Read me"]], Cards=[["v"], [1], [2]])
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    for place in (book["Notes"], book["Cards"], book.create_chartsheet("Graph")):
        chart = BarChart()
        chart.add_data(Reference(book["Cards"], 1, 2, 1, 3))
        place.add_chart(chart)
    book.save(tmp_path / "book.xlsx")
    assert values(batch(tmp_path)) == ["1", "2"]


def test_nothing_that_is_linked_is_fetched(tmp_path):
    """LibreOffice would wait for ever on the listener, which never answers, and on the pipe."""
    os.mkfifo(tmp_path / "pipe.png")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        links = [
            ("image", f"{address}/a.png"),
            ("object", f"{address}/a.ods"),
            ("image", f"file://{tmp_path}/pipe.png"),
        ]
        frames = "".join(f'<draw:frame><draw:{kind} xlink:href="{link}"/></draw:frame>' for kind, link in links)
        cells = (f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in ("v", "a"))
        rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
        open_document(tmp_path / "book.xlsx", f"<table:shapes>{frames}</table:shapes>{rows}")
        assert values(batch(tmp_path)) == ["a"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_any_folder_serves_for_temporary_files(tmp_path):
    folder = tmp_path / 'é a+b&(c)%20"'
    folder.mkdir()
    workbook(folder / "book.xlsx", Cards=[["v"], ["a"]])
    assert values(batch(folder)) == ["a"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_batch_that_is_stopped_leaves_no_process_and_no_file(stop, tmp_path):
    """Like LibreOffice, the stand-in does its work in a child, and keeps temporary files."""
    workbook(tmp_path / "book.xlsx", Cards=[["v"], ["a"]])
    save(tmp_path / "t.json", {"size": [8, 8], "output": "{{v}}.png"})
    (tmp_path / "soffice").write_text(f"#!/bin/sh\nmktemp\n{HANG} &\necho $! >child\nwait\n")
    (tmp_path / "soffice").chmod(0o755)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    env = os.environ | {"TMPDIR": str(scratch), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with subprocess.Popen([FLIPD, "batch", "t.json", "--data", "book.xlsx"], cwd=tmp_path, env=env) as running:
        child = int(until(lambda: read(tmp_path / "child")))
        running.send_signal(stop)
    until(lambda: not is_alive(child) and not list(scratch.iterdir()))


def test_without_libreoffice_it_says_what_to_install(tmp_path):
    workbook(tmp_path / "book.xlsx", Cards=[["v"], ["a"]])
    remedy = "apt install libreoffice-calc"
    assert remedy in batch(tmp_path, status=2, path=str(tmp_path)).stderr
    assert remedy in flipd("doctor", env=os.environ | {"PATH": str(tmp_path)}).stdout


def test_captions_come_from_a_workbook(tmp_path):
    rows = [["File", "Caption"], ["star", (DAY, "yyyy-mm-dd")]]
    workbook(tmp_path / "book.xlsx", First=rows[:1], Second=rows)
    flags = ["--captions", tmp_path / "book.xlsx", "--sheet", "Second", "--print-job"]
    assert '"2026-03-04"' in flipd("pan", art("star.png"), art("ace.png"), *flags).stdout


def test_the_preview_follows_a_workbook(preview, tmp_path):
    job = save(tmp_path / "job.json", {"size": ["{{v}}", 8]})
    workbook(tmp_path / "book.xlsx", Cards=[["v"], [20]])
    running = preview(job, "--data", tmp_path / "book.xlsx")
    assert running.state()["scene"]["width"] == 20
    workbook(tmp_path / "book.xlsx", Cards=[["v"], ["=5*6"]])
    assert running.state()["scene"]["width"] == 30
