"""The page of flipd preview, in Chromium."""

import base64
import re
import shutil
import subprocess

import numpy as np
import pytest
from previewing import rendered
from support import ROOT, art, contents, flip_job, flipd, pixels, save, until

pytest_plugins = ["previewing"]

HTML = '</pre><img src=x onerror="window.hacked=1"><b>&amp;'
CARDS = ROOT / "examples/batch/cards.json"
# After each refresh for which the page has painted, this counts one, and notes the canvas's pixels if `shown` is a set.
COUNT_FRAMES = """painted = 0; shown = null; isNoted = true; paint = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...given) {
  paint.apply(this, given);
  isNoted = false;
  queueMicrotask(() => {
    if (!isNoted) painted++, shown?.add(this.canvas.toDataURL());
    isNoted = true;
  });
}"""


def test_the_scrubber_steps_through_the_pixels_of_render(page, preview, tmp_path):
    job = save(tmp_path / "job.json", flip_job(size=(321, 241), duration=1, output="out/%d.png"))
    page.show(preview(job))
    assert page.box("#frame")[2:] == [321, 241]
    assert page.each("input[type=range]", "[e.min, e.max, e.step]")[0] == ["0", "30", "1"]
    page.each("#scrubber", "e.focus()")
    for keys, frame in [([], 0), (["End"], 30), (["ArrowLeft"] * 11, 19), (["Home", "ArrowRight"], 1)]:
        for key in keys:
            page.press(key)
        assert page.playhead == frame
        page.comes_to_show(rendered(job, frame / 30))
    assert set(contents(tmp_path)) == {"job.json"}


def test_a_bar_lies_under_the_scrubber_for_the_time_of_its_animation(page, preview, tmp_path):
    turn, fade = {"start": 1, "duration": 1, "to": {"rotateY": 90}}, {"start": "then", "delay": 1, "to": {"opacity": 0}}
    layers = [{"id": "card", "background": "red", "animations": [turn, fade | {"duration": 1}]}]
    page.show(preview(save(tmp_path / "job.json", {"size": [64, 64], "layers": layers})))
    assert [re.sub(r"line \d+ · ", "", label) for label in page.each("#bars .label")] == [
        "card rotateY",
        "card opacity",
    ]
    left, _, width, _ = page.box("#scrubber")
    ends = page.each(".bar", "[e.getBoundingClientRect().left, e.getBoundingClientRect().right]")
    assert np.allclose((np.array(ends) - left) / width, [[0.25, 0.5], [0.75, 1]], atol=0.015)
    page.click(".bar")
    assert page.playhead == 45


def test_a_chequerboard_shows_through_and_a_large_frame_is_fitted(page, preview, tmp_path):
    job = {"size": [200, 100], "layers": [{"frame": [0, 0, 100, 100], "background": "red"}]}
    page.show(preview(save(tmp_path / "job.json", job)))
    seen = page.seen()
    assert (seen[:, :100] == [255, 0, 0]).all() and len(np.unique(seen[:, 100:].reshape(-1, 3), axis=0)) == 2
    save(tmp_path / "job.json", job | {"pixelRatio": 10})
    until(lambda: page.box("#frame")[2:] == [980, 490])
    page.click("#zoom")
    assert page.box("#frame")[2:] == [2000, 1000]


def test_it_plays_by_the_clock_loops_and_pauses_on_an_exact_frame(page, preview, tmp_path):
    job = save(tmp_path / "job.json", flip_job(duration=0.5, fps=2000))
    page.show(preview(job))
    page.evaluate(COUNT_FRAMES)
    page.click("#loop")
    page.click("#play")
    until(lambda: page.playhead == 1000 and page.each("#play", "e.ariaLabel") == ["Play"])
    assert page.evaluate("painted") < 100, "no screen shows 2000 frames a second, so most are dropped"
    page.click("#loop")
    page.each("#scrubber", "e.focus()")
    page.press(" ")
    places = []
    until(lambda: places.append(page.playhead) or (np.diff(places) < 0).sum() >= 2)
    page.wait("painted > 110")
    page.press(" ")
    page.comes_to_show(rendered(job, page.playhead / 2000))


@pytest.mark.parametrize("speed", [1, 4])
def test_each_frame_that_plays_is_one_of_renders(page, preview, tmp_path, speed):
    job = save(tmp_path / "job.json", flip_job(duration=1, fps=100))
    frames = np.frombuffer(flipd("render", job, "--format", "rgba", "-o", "-", text=False).stdout, np.uint8)
    expected = {frame.tobytes() for frame in frames.reshape(-1, 96 * 72 * 4)}
    page.show(preview(job))
    page.evaluate(COUNT_FRAMES + "; shown = new Set()")
    page.each("#speed", f"(e.value = {speed}, e.dispatchEvent(new Event(`change`)))")
    page.click("#play")
    page.wait("shown.size > 40")
    shown = [pixels(base64.b64decode(uri.split(",")[1])) for uri in page.evaluate("[...shown]")]
    assert {frame.astype(np.uint8).tobytes() for frame in shown} <= expected


def test_speed_scales_the_clock(page, preview, tmp_path):
    page.show(preview(save(tmp_path / "job.json", flip_job(duration=600, fps=100))))
    page.each("#speed", "(e.value = 4, e.dispatchEvent(new Event(`change`)))")
    page.click("#play")
    until(lambda: page.playhead > 0)
    # Each reading is taken as the playhead moves, so a slow machine only spreads them out.
    readings = page.evaluate("""new Promise(done => {
      const readings = [];
      new MutationObserver(() => {
        readings.push([performance.now() / 1000, scrubber.valueAsNumber / 100]);
        if (readings.length >= 20 && readings.at(-1)[0] - readings[0][0] > 1) done([...readings]);
      }).observe(number, {childList: true});
    })""")
    assert np.polyfit(*np.transpose(readings), 1)[0] == pytest.approx(4, rel=0.15)


def test_it_follows_edits_and_keeps_the_playhead(page, preview, tmp_path):
    shutil.copy(art("star.png"), tmp_path / "face.png")
    job = flip_job(duration=1)
    job["layers"][1]["image"] = "face.png"
    path = save(tmp_path / "job.json", job)
    page.show(preview(path))
    page.scrub(6)
    job["layers"][1]["cornerRadius"] = 12
    page.comes_to_show(rendered(save(path, job), 0.2))
    job["layers"][1]["rotateZ"] = 20
    save(tmp_path / "job.json~", job | {"fps": 60}).rename(path)
    page.comes_to_show(rendered(path, 0.2))
    assert page.playhead == 12
    shutil.copy(art("back.png"), tmp_path / "new.png").rename(tmp_path / "face.png")
    page.comes_to_show(rendered(path, 0.2))


def test_a_mistake_shows_over_the_last_good_frame_until_it_is_mended(page, preview, tmp_path):
    path = tmp_path / "job.json"

    def write(layer):
        path.write_text(f'{{"size": [80, 60], "background": "navy",\n"layers": [\n{{"size": [20, 20], {layer}}}]}}')

    write('"background": "red"')
    good = rendered(path, 0)
    page.show(preview(path))
    broken = [('"opacty": 1', 'did you mean "opacity"'), ('"opacity" 1', "column"), ('"image": "a/b.png"', "not exist")]
    for layer, words in broken:
        write(layer)
        until(lambda words=words: words in page.text("#mistakes"))
        assert "job.json, line 3" in page.text("#mistakes") and layer in page.text("#mistakes")
        page.comes_to_show(good)
    (tmp_path / "a").mkdir()
    shutil.copy(art("star.png"), tmp_path / "a/b.png")
    page.comes_to_show(rendered(path, 0))
    assert page.text("#mistakes") == ""
    write('"text": {"string": "far too long for its layer", "shrink": false}')
    until(lambda: "line 3, /layers/0/text" in page.text("#warnings"))


def test_a_job_that_starts_out_broken_can_be_mended_and_the_end_is_shown(page, preview, tmp_path):
    (tmp_path / "job.json").write_text("{")
    running = preview(tmp_path / "job.json")
    page.open(running.url)
    until(lambda: "line 1" in page.text("#mistakes"))
    expected = rendered(save(tmp_path / "job.json", flip_job()), 0)
    page.settle()
    page.comes_to_show(expected)
    running.stop()
    until(lambda: "has ended" in page.text("#mistakes"))


def test_a_clip_shows_plays_and_sets_the_length(page, preview, tmp_path):
    def record(seconds):
        sources = ["-f", "lavfi", "-i", "testsrc2=size=160x120:rate=30", "-f", "lavfi", "-i", "sine"]
        subprocess.run(["ffmpeg", "-v", "error", *sources, "-t", str(seconds), tmp_path / "new.mp4"], check=True)
        (tmp_path / "new.mp4").rename(tmp_path / "clip.mp4")

    record(1)
    layer = {"video": {"path": "clip.mp4", "volume": 1}}
    job = save(tmp_path / "job.json", {"size": [160, 120], "layers": [layer], "output": "out.mp4"})
    page.show(preview(job))
    assert page.each("#scrubber", "e.max") == ["30"] and page.text("#warnings") == ""
    record(2)
    page.wait("scrubber.max == 60")
    page.scrub(45)
    page.comes_to_show(rendered(job, 1.5))
    page.evaluate(COUNT_FRAMES)
    page.click("#play")
    page.wait("painted > 10")


def test_a_jobs_text_stays_text(page, preview, tmp_path):
    layer = {"id": HTML, "size": [9, 9], "text": "{{<b>}}{{kind}}", "animations": [{"to": {"opacity": 0}}]}
    parameters = {"<b>": {"description": HTML, "default": HTML}, "kind": {"map": {HTML: "a"}, "default": "b"}}
    job = {"size": [64, 64], "parameters": parameters, "layers": [layer]}
    page.show(preview(save(tmp_path / "<b>.json", job)))
    save(tmp_path / "<b>.json", job | {HTML: 1})
    until(lambda: "<img" in page.text("#mistakes"))
    assert HTML in page.text("#bars") and HTML in page.text("#fields p") and HTML in page.each("#fields option")
    assert page.text("h1") == "<b>.json" and page.each("#fields input[type=text]", "e.value") == [HTML]
    assert page.each("img, b") == [] and page.evaluate("window.hacked") is None


def test_the_form_fills_a_template_in(page, preview, tmp_path):
    dots = {"each": "{{places}}", "size": [8, 8], "position": ["{{_item}}", 50], "background": "{{ink}}"}
    ink = {"from": "mood", "map": {"calm": "blue", "loud": "red"}, "default": "gray"}
    parameters = {"title": {}, "ink": ink, "places": {"default": [10, 30]}}
    job = {"size": [120, 60], "background": "white", "parameters": parameters, "layers": [{"text": "{{title}}"}, dots]}
    path = save(tmp_path / "job.json", job)
    page.open(preview(path).url)
    until(lambda: '"title" is missing' in page.text("#mistakes"))
    assert page.each("#fields label") == ["title", "mood", "places"]
    assert page.each("[name=places]", "e.value") == ["[10,30]"]
    page.fill("[name=title]", "Ace")
    page.settle()
    page.comes_to_show(rendered(path, 0, "--set", "title=Ace"))
    page.each("[name=mood]", "(e.value = `loud`, e.dispatchEvent(new Event(`change`)))")
    page.fill("[name=places]", "[20, 60, 100]")
    values = {"title": "Ace", "mood": "loud", "places": [20, 60, 100]}
    page.comes_to_show(rendered(save(tmp_path / "filled.json", job | {"values": values}), 0))


def test_it_steps_through_rows_and_follows_the_table(page, preview, tmp_path):
    job = {"size": [120, 40], "background": "{{colour}}", "layers": [{"text": "{{_row}} {{name}}"}]}
    path, table = save(tmp_path / "job.json", job), tmp_path / "rows.csv"
    table.write_text("name,colour\nAce,red\nKing,gold\n")

    def row(text, colour):
        return rendered(save(tmp_path / "row.json", job | {"background": colour, "layers": [{"text": text}]}), 0)

    page.show(preview(path, "--data", table))
    page.fill("[name=name]", "Typed")
    page.comes_to_show(row("1 Typed", "red"))
    page.click("#next-row")
    page.comes_to_show(row("2 King", "gold"))
    assert page.each("[name=name]", "e.value") == ["King"] and page.text("#row-count") == "of 2"
    table.write_text("name,colour\nQueen,pink\n")
    page.comes_to_show(row("1 Queen", "pink"))


@pytest.mark.parametrize("ending", ["gif", "webp", "mp4"])
def test_a_download_is_the_file_that_render_writes(page, preview, tmp_path, ending):
    job = save(tmp_path / "jobs/card.json", flip_job(output="out/%d.ppm"))
    page.show(preview(job))
    page.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    page.click(f"[data-format={ending}]")
    until((tmp_path / f"card.{ending}").exists)
    assert set(contents(job.parent)) == {"card.json"}
    flipd("render", job, "--workers", 2, "-o", tmp_path / f"rendered.{ending}")
    until(lambda: (tmp_path / f"card.{ending}").read_bytes() == (tmp_path / f"rendered.{ending}").read_bytes())


def test_a_long_download_shows_progress_and_can_be_cancelled(page, preview, tmp_path):
    running = preview(save(tmp_path / "job.json", flip_job(duration=20_000)))
    page.show(running)
    page.click("[data-format=gif]")
    page.wait("progress.checkVisibility() && progress.value > 0")
    page.click("#cancel")
    page.wait("!progress.checkVisibility()")
    assert running.request("GET", "downloads/gif").json["state"] == "cancelled"


def test_it_has_a_dark_side_and_fits_a_narrow_window(page, preview):
    page.show(preview(CARDS, "--data", CARDS.with_suffix(".csv")), size=(320, 640))
    right = "e.checkVisibility() ? e.getBoundingClientRect().right : 0"
    assert max(page.each("canvas, button, input, select, .bar", right)) <= 320
    for scheme, is_dark in [("light", False), ("dark", True)]:
        page.emulate(320, 640, scheme)
        red = int(page.evaluate("getComputedStyle(document.body).backgroundColor").split(",")[0].removeprefix("rgb("))
        assert (red < 128) == is_dark


def test_tab_reaches_every_control(page, preview):
    page.show(preview(CARDS, "--data", CARDS.with_suffix(".csv")))
    page.each("button, input, select", "e.missed = e.checkVisibility() && !e.disabled")
    for _ in page.each("button, input, select, [tabindex]", "0"):
        page.press("Tab")
        page.evaluate("document.activeElement.missed = false")
    assert not any(page.each("button, input, select", "e.missed && e.outerHTML"))
