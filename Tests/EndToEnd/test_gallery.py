"""The gallery of flipd batch, opened from disk in Chromium."""

import csv

import pytest
from browser import Browser
from support import flip_job, flipd, save, until

HTML = '</script><!--<img src=x onerror="window.hacked=1"><b>&amp; #?%41'


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


def gallery(folder, rows, output, *flags, status=0, size=(96, 72)):
    save(folder / "template.json", flip_job(size=size, background="{{colour}}", output=output))
    with (folder / "rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("name", "colour"), *rows])
    command = ["batch", "template.json", "--data", "rows.csv", "--gallery", "page/index.html", *flags]
    flipd(*command, status=status, cwd=folder)
    return folder / "page/index.html"


def test_failures_come_first_and_html_stays_text(browser, tmp_path):
    browser.open(gallery(tmp_path, [("Ace", "red"), (HTML, "red"), ("Bad", HTML)], "out/{{name}}.gif", status=1))
    name = HTML.replace("/", "_")
    assert browser.each("h2") == ["Row 3 failed", "../out/Ace.gif", f"../out/{name}.gif"]
    assert browser.each("#summary") == ["3 jobs, 1 failed"]
    (reason,) = browser.each(".reason")
    assert 'column "colour"' in reason and "</script>" in reason and "not a colour" in reason
    assert browser.each("bdi").count(HTML) == 2
    until(lambda: browser.each("img", "e.naturalWidth") == [96, 96])
    assert browser.each("b") == [] and browser.evaluate("window.hacked") is None
    for text, rows in [("ACE", ["Row 1, line 2"]), ("not a colour", ["line 4"]), ("no such thing", [])]:
        browser.filter(text)
        assert browser.each(".place") == rows


def test_numbered_frames_play(browser, tmp_path):
    browser.open(gallery(tmp_path, [("a #1", "red")], "out/{{name}}/%03d.png", "--frames", "4-6"))
    seen = set()

    def has_shown_all():
        seen.update(browser.each("img", "e.naturalWidth ? e.currentSrc.slice(-7) : ''"))
        return seen - {""} == {"004.png", "005.png", "006.png"}

    until(has_shown_all)


def test_a_video_plays(browser, tmp_path):
    browser.open(gallery(tmp_path, [("a", "red")], "out/{{name}}.webm"))
    until(lambda: browser.each("video", "e.videoWidth == 96 && e.currentTime > 0") == [True])


@pytest.mark.parametrize("output", ["out/{{name}}/%d.ppm", {"path": "out/{{name}}.rgba", "times": [0.1]}])
def test_raw_frames_get_a_small_picture_once(browser, tmp_path, output):
    browser.open(gallery(tmp_path, [("a", "red")], output, size=(480, 360)))
    until(lambda: browser.each("img", "[e.naturalWidth, e.naturalHeight]") == [[240, 180]])
    (picture,) = (tmp_path / "page/flipd-pictures").iterdir()
    written = picture.stat().st_mtime_ns
    page = gallery(tmp_path, [("a", "red")], output, "--resume", size=(480, 360))
    assert picture.stat().st_mtime_ns == written and picture.name in page.read_text()


def test_ten_thousand_rows_keep_the_document_small(browser, tmp_path):
    rows = [(f"card-{row}", "red" if row == 9876 else "no") for row in range(10_000)]
    browser.open(gallery(tmp_path, rows, "out/{{name}}.png", "--times", "0", status=1))
    assert browser.each("#summary") == ["10000 jobs, 9999 failed"]
    assert len(browser.each("*", "0")) < 1500
    browser.each("#next", "e.click()")
    assert browser.each("h2")[0] == "Row 61 failed"
    browser.filter("card-9876")
    until(lambda: browser.each("img", "e.naturalWidth") == [96])
