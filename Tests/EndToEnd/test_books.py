"""The `book` layer and `flipd book`."""

import json
import shutil
import signal

import numpy as np
import pytest
from documents import PAGE, colour, page_at, pdf, picture, scans, tiff
from pictures import refusal
from PIL import Image
from properties import largest_jump, pop_at
from support import contents, flipd, pixels, psnr, save, until
from test_documents import sharpness, small_print

pytest_plugins = ["previewing"]

NOTICEABLE = 30
BINDINGS, COVERS = ["left", "right", "top"], ["hard", "soft", "none"]
WIDE, SQUARE = (120, 80), (60, 60)
BLANK = "blank"


def book(pages, layer=None, **keys):
    """A job whose pages show at the size `PAGE`, in the middle of a square."""
    size = [60, 160] if keys.get("binding") == "top" else [120, 80]
    return {"size": [180, 180], "layers": [{"size": size, "book": {"pages": pages, **keys}, **(layer or {})}]}


def leafing(pages, last, layer=None, **keys):
    """`turned` is the time."""
    turn = {"duration": last, "easing": "linear", "to": {"book": {"turned": last}}}
    return book(pages, {"animations": [turn], **(layer or {})}, turned=0, **keys)


def spread(frame, binding="left"):
    """The pages in the order in which they are read, or the one of a closed book. Each must be the right way up."""
    corners = [(60, 10), (60, 90)] if binding == "top" else [(30, 50), (90, 50)]
    outer = [(90, 20), (90, 160)] if binding == "top" else [(40, 90), (140, 90)]
    if all(page_at(frame, *point) == "table" for point in outer):
        corners = [(60, 50)]
    pages = [page_at(frame, x + 30, y + 40) for x, y in corners]
    for page, (x, y) in zip(pages, corners, strict=True):
        assert page == BLANK or page_at(frame, x + 6, y + 6) == "mark", f"page {page} is not upright"
    return tuple(pages[::-1] if binding == "right" else pages)


def spreads(studio, pages, count, **keys):
    frames = studio.frames(leafing(pages, count, **keys), range(count))
    return [spread(frame, keys.get("binding")) for frame in frames]


def small(job):
    return job | {"pixelRatio": 0.4, "background": "#8ac"}


def length(job, folder):
    return json.loads(flipd("check", save(folder / "job.json", job | {"fps": 10}), "--json").stdout)["frameCount"]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """PDFs by their number of pages."""
    folder = tmp_path_factory.mktemp("shelf")
    return {count: pdf(folder / f"{count}.pdf", count) for count in (1, 2, 5, 12)}


@pytest.fixture(scope="module")
def twelve(tmp_path_factory):
    return scans(tmp_path_factory.mktemp("twelve"), 12)


WITH_A_COVER = {
    1: [(1,), (BLANK,)],
    2: [(1,), (2,)],
    5: [(1,), (2, 3), (4, 5), (BLANK,)],
    12: [(1,), (2, 3), (4, 5), (6, 7), (8, 9), (10, 11), (12,)],
}
WITH_NO_COVER = {
    1: [(1, BLANK)],
    2: [(1, 2)],
    5: [(1, 2), (3, 4), (5, BLANK)],
    12: [(1, 2), (3, 4), (5, 6), (7, 8), (9, 10), (11, 12)],
}


@pytest.mark.parametrize("binding", BINDINGS)
@pytest.mark.parametrize("cover", COVERS)
@pytest.mark.parametrize("count", WITH_A_COVER)
def test_the_right_pages_lie_on_the_right_sides(count, cover, binding, shelf, studio):
    expected = (WITH_NO_COVER if cover == "none" else WITH_A_COVER)[count]
    # No more leaves turn than there are.
    assert spreads(studio, shelf[count], len(expected) + 1, cover=cover, binding=binding) == [*expected, expected[-1]]


@pytest.mark.parametrize("binding", BINDINGS)
@pytest.mark.parametrize("cover", ["hard", "soft"])
def test_a_leaf_in_the_air_shows_its_own_sides_between_its_neighbours(cover, binding, twelve, studio):
    def seen(frame):
        """Pages by their hue, since they may lie in shade."""
        rgb = frame[frame[..., 3] == 255][:, :3] + 1e-3
        hues = rgb / rgb.sum(1, keepdims=True)
        shares = {number: np.divide(colour(number), sum(colour(number))) for number in range(1, 9)}
        return {number for number, hue in shares.items() if (np.abs(hues - hue).max(1) < 0.01).sum() > 150}

    frames = studio.frames(leafing(twelve, 3, cover=cover, binding=binding), [0.3, 0.8, 2.3, 2.75])
    assert [seen(frame) for frame in frames] == [{1, 3}, {2, 3}, {4, 5, 7}, {4, 6, 7}]


@pytest.mark.parametrize(
    "keys,expected",
    [
        ({"range": [1, 4]}, [(1,), (2, 3), (4,), (4,)]),
        ({"range": [1, 3]}, [(1,), (2, 3)]),
        ({"range": [4, 7]}, [(4, 5), (4, 5), (4, 5), (6, 7)]),
        ({"range": [5, 8]}, [(BLANK, 5), (BLANK, 5), (BLANK, 5), (6, 7), (8,)]),
        ({"range": [2, 2]}, [(2,), (2,)]),
        ({"range": [10, 999]}, [(10, 11)] * 6 + [(12,)]),
        ({"range": [4, 6], "cover": "none"}, [(4, 5), (6, BLANK), (6, BLANK)]),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
@pytest.mark.parametrize("kind", ["pdf", "folder"])
def test_a_range_keeps_pages_on_their_sides(kind, keys, expected, shelf, twelve, studio):
    assert spreads(studio, shelf[12] if kind == "pdf" else twelve, len(expected), **keys) == expected


def test_a_range_that_starts_past_the_end_gives_the_count(shelf, twelve, studio):
    for pages in (shelf[12], twelve, [f"{twelve}/p1.png"] * 12):
        assert "12 p" in refusal(studio, book(pages, range=[13, 20]))


@pytest.mark.parametrize("make", [pdf, scans, tiff])
@pytest.mark.parametrize("binding", ["left", "right"])
def test_a_page_of_another_shape_is_whole_on_white_and_a_wide_one_spans_a_spread(binding, make, studio, tmp_path):
    pages = make(tmp_path / ("a.tif" if make is tiff else "a"), [PAGE, SQUARE, PAGE, WIDE, PAGE, WIDE, PAGE])
    _, square, wide, before, later, last = studio.frames(leafing(pages, 6, binding=binding, gutter=0), range(6))
    x = 30 if binding == "left" else 90
    assert [page_at(square, x + 6, y) for y in (54, 66, 90, 116, 126)] == [BLANK, "mark", 2, 2, BLANK]
    for frame, number in [(wide, 4), (later, 6)]:
        assert [page_at(frame, x, 56) for x in (36, 60, 89, 90, 96, 144)] == ["mark", *[number] * 5]
    assert spread(before, binding) == (5, BLANK) and spread(last, binding) == (7,)


def test_a_page_that_is_twice_as_tall_spans_a_calendars_spread(studio, tmp_path):
    frame = studio.frame(book(pdf(tmp_path / "a", [PAGE, (60, 160), PAGE]), binding="top", turned=1, gutter=0))
    assert [page_at(frame, 66, y) for y in (16, 50, 96, 160)] == ["mark", 2, 2, 2]


@pytest.mark.parametrize("binding", BINDINGS)
@pytest.mark.parametrize("shape", [(60, 80), (160, 90), (30, 120)])
def test_with_no_size_a_book_has_its_pages_shape_and_stays_in_its_parent(shape, binding, studio, tmp_path):
    job = leafing(scans(tmp_path, [SQUARE, *[shape] * 5]), 2, binding=binding) | {"size": [200, 150]}
    del job["layers"][0]["size"]
    cover = studio.frames(job, [1, *np.linspace(0, 2, 21).tolist()])[..., 3]
    width, height = (cover[0] > 127).sum(1).max(), (cover[0] > 127).sum(0).max()
    assert width / height == pytest.approx(shape[0] / shape[1] * (0.5 if binding == "top" else 2), rel=0.1)
    assert cover[:, [0, -1]].max() == cover[:, :, [0, -1]].max() == 0


def test_a_page_at_rest_is_as_sharp_as_an_image_and_darkens_at_the_spine(studio, tmp_path):
    path = small_print(tmp_path / "a.pdf")
    image = studio.frame({"size": [150, 200], "layers": [{"image": path}]})
    for pages in (path, [path]):
        job = book(pages, {"size": [300, 200]}, cover="none", turned=0, gutter=0) | {"size": [300, 200]}
        page = studio.frame(job)[:, :150]
        assert sharpness(page[:, 2:-2]) > 0.98 * sharpness(image[:, 2:-2]) and psnr(page[:, 2:], image[:, 2:]) > 40
    row = studio.frame(book([{"background": "white"}] * 4, turned=1, gutter=0.5))[90, :, 0]
    assert row[50] == row[130] == 255 and row[89] == row[90] == pytest.approx(128, abs=20)


VIEWS = {
    "from above": {},
    "tilted": {"rotateX": 50, "rotateZ": 15, "shadow": {"radius": 3, "offset": [2, 4]}},
    "from the side": {"rotateY": 55, "perspective": 250},
    "from behind": {"rotateY": 160, "rotateX": 20},
}
PLAYS = [(12, cover, BINDINGS[(i + j) % 3], view) for i, cover in enumerate(COVERS) for j, view in enumerate(VIEWS)]
PLAYS += [(count, cover, "left", "from above") for count in (2, 5) for cover in ("hard", "soft")]


@pytest.mark.parametrize("count,cover,binding,view", PLAYS)
def test_no_frame_pops_from_closed_to_closed(count, cover, binding, view, twelve, studio):
    pages = [f"{twelve}/p{number}.png" for number in range(1, count + 1)]
    job = small(book(pages, VIEWS[view], cover=cover, binding=binding, hold=0, duration=1))
    turns = (count + 1) // 2 - 1 if cover == "none" else count // 2
    end = (studio.request("POST", "/v1/check", job | {"fps": 100}).json["frameCount"] - 1) / 100
    # Leaves rise or land at these times.
    moments = [*range(turns + 1), *(turns + 0.17 * bundle + part for bundle in range(6) for part in (0, 1))]
    assert pop_at(studio, job, [max(time, 1e-6) for time in moments]) < NOTICEABLE
    for times in [(0, turns), (turns, end)]:
        jump, time = largest_jump(studio, job, *times, count=60, suspects=1)
        assert jump < NOTICEABLE, time
    assert np.array_equal(*studio.frames(job, [0, end + 0.01]))


@pytest.mark.parametrize("turned", [0, 1.4, 2])
def test_a_book_turns_over_with_no_pop(turned, twelve, studio):
    over = {"rotateX": 15, "animations": [{"duration": 1, "easing": "linear", "to": {"rotateY": 180}}]}
    job = small(book(twelve, over, turned=turned))
    assert pop_at(studio, job, [0.5]) < NOTICEABLE and largest_jump(studio, job, 0, 1, count=60)[0] < NOTICEABLE


@pytest.mark.parametrize("turned", [0.4, 2.3])
@pytest.mark.parametrize("key", ["rotateX", "rotateY"])
def test_an_edge_on_book_keeps_its_standing_leaf_and_its_stacks(key, turned, twelve, studio):
    angles = (89.9, 89.9999, 90, 90.0001, 90.01, 90.1)
    ink = [studio.frame(book(twelve, {key: degrees}, turned=turned))[..., 3].sum() for degrees in angles]
    assert ink == pytest.approx([ink[0]] * len(angles), rel=0.1)


@pytest.mark.parametrize("keys", [{"rotateZ": 30}, {"position": [90.5, 90]}], ids=str)
def test_the_table_does_not_show_through_the_spine(keys, twelve, studio):
    assert studio.frame(book(twelve, keys, turned=2))[70:110, 70:110, 3].min() > 250


def test_from_behind_nothing_shows_through_the_spine(twelve, studio):
    frame = studio.frame(book(twelve, {"rotateY": 160, "rotateX": 20}, cover="none", binding="top", turned=5))
    # The outside is white and the spine grey, but every page has a colour.
    assert frame[70:110, 75:105, 3].min() > 250 and np.ptp(frame[70:110, 75:105, :3], axis=2).max() < 20


def test_from_behind_a_closed_book_shows_its_back_cover(twelve, studio):
    assert spread(studio.frame(book(twelve, {"rotateY": 180}, turned=0))) == (12,)


def test_a_book_plays_by_itself(shelf, studio, tmp_path):
    times = [0, 1.2, 2.1, 3.3, 4.2, 5.4, 9]
    expected = [(1,), (1,), (2, 3), (2, 3), (4, 5), (4, 5)]
    assert [spread(frame) for frame in studio.frames(book(shelf[5]), times)] == [*expected, (1,)]
    assert [spread(frame) for frame in studio.frames(book(shelf[5], close=False), times)] == [*expected, (4, 5)]
    assert length(book(shelf[5], close=False), tmp_path) == 55 < length(book(shelf[5]), tmp_path)
    assert length(book(shelf[5], turned=1), tmp_path) == 1


def test_turned_is_the_same_whether_set_animated_or_dragged(twelve, studio):
    drag = {"drag": [[0, 150], [1, 66]], "range": [150, 30], "duration": 0.3, "to": {"book": {"turned": 2}}}
    dragged = studio.frames(book(twelve, {"animations": [drag]}, turned=1), [0, 1, 1.3])
    still = studio.frame(book(twelve, turned=1.7))
    assert psnr(still, dragged[1]) > 45 and psnr(still, studio.frame(leafing(twelve, 3), 1.7)) > 45
    assert [spread(dragged[0]), spread(dragged[2])] == [(2, 3), (4, 5)]


@pytest.mark.parametrize("kind", ["pdf", "folder"])
def test_the_preview_follows_a_drag(kind, shelf, twelve, preview, tmp_path):
    pages = shelf[12] if kind == "pdf" else twelve
    drag = {"drag": [[0, 150], [1, 140]], "range": [150, 30], "to": {"book": {"turned": 2}}}
    job = save(tmp_path / "job.json", book(pages, {"animations": [drag]}, turned=1))
    running = preview(job, workers=1)
    asked = {"scene": running.state()["scene"]["revision"], "times": [0]}
    layers = running.request("POST", "inspect", asked).json["layers"]
    corners = np.concatenate([layer["corners"] for layer in layers])
    assert np.abs([corners.min(0) - [30, 50], corners.max(0) - [150, 130]]).max() < 4
    gesture = {"animation": "/layers/0/animations/0", "samples": [[0, 150], [1, 30]]}
    answer = running.request("POST", "frames", asked | {"times": [1], "gesture": gesture})
    assert answer.status == 200, answer.body
    assert spread(np.frombuffer(answer.body, np.uint8).reshape(180, 180, 4).astype(int)) == (4, 5)


def test_pages_may_be_faces_with_text_and_pages_of_documents(shelf, studio):
    words = {"text": {"string": "Once upon a time", "size": 14}}
    dot = {"layers": [{"size": [200, 20], "background": "black"}]}
    job = leafing([{"image": shelf[5], "page": 4}, words, dot, shelf[2]], 2, gutter=0)
    first, second, last = studio.frames(job, [0, 1, 2])
    assert [spread(first), spread(last)] == [(4,), (1,)]
    alone = studio.frame({"size": PAGE, "layers": [{"size": PAGE, "background": "white", **words}]})
    assert psnr(second[50:130, 32:90], alone[:, 2:]) > 40
    assert [page_at(second, 120, 90), page_at(second, 120, 60), page_at(second, 170, 90)] == ["mark", BLANK, "table"]


@pytest.mark.parametrize("key,value", [("image", "a.png"), ("text", "a"), ("layers", []), ("back", {}), ("bend", 9)])
def test_a_book_has_no_other_face(key, value, twelve, studio):
    said = refusal(studio, book(twelve, {key: value}))
    assert '"book"' in said and f'"{key}"' in said


def test_a_folder_gives_its_pictures_in_their_natural_order(studio, tmp_path):
    folder = scans(tmp_path / "scans", 12)
    (tmp_path / "scans/notes.txt").write_text("")
    (tmp_path / "scans/.p0.png").write_text("")
    pdf(tmp_path / "scans/a.pdf")
    assert spreads(studio, folder, 7) == WITH_A_COVER[12]
    (tmp_path / "empty").mkdir()
    assert "0 pictures" in refusal(studio, book(str(tmp_path / "empty")))
    (tmp_path / "scans/p3.png").write_text("broken")
    assert "p3.png" in refusal(studio, book(folder))


def test_a_folder_in_the_folder_is_no_page(studio, tmp_path):
    (tmp_path / "old.png").mkdir()
    assert spreads(studio, scans(tmp_path, 2), 2) == WITH_A_COVER[2]


@pytest.mark.parametrize("output,keys", [("p2.png", {}), ("p%d.png", {}), ("p5.png", {"range": [1, 2]})], ids=str)
def test_no_output_replaces_a_page_of_a_folder(output, keys, render, tmp_path):
    before = contents(tmp_path / scans(tmp_path / "scans", 5))
    run = render(book("scans", **keys), f"scans/{output}", "--count", 3 if "%" in output else 1, status=None)
    assert contents(tmp_path / "scans") == before and "would replace" in run.stderr


def test_a_books_own_output_does_not_become_one_of_its_pages(tmp_path):
    folder = tmp_path / scans(tmp_path / "scans", 2)
    command = ["book", ".", "--size", "80x60", "--fps", 5, "-o", "look.gif"]
    flipd(*command, cwd=folder)
    first = (folder / "look.gif").read_bytes()
    flipd(*command, cwd=folder)
    assert (folder / "look.gif").read_bytes() == first


@pytest.mark.parametrize("written", ["{{title}}", {"pages": "{{title}}"}], ids=["short", "long"])
def test_a_template_url_reaches_only_its_own_folders_and_its_tag_follows_them(written, serve, tmp_path):
    folder = tmp_path / "templates"
    save(folder / "look.json", book("") | {"layers": [{"size": [120, 80], "book": written}]})
    for place in (folder / "a", folder / "leaky", tmp_path / "private"):
        scans(place, 2)
    (folder / "link").symlink_to(tmp_path / "private")
    (folder / "leaky/p0.png").symlink_to(tmp_path / "private/p2.png")
    shop = serve("--workers", 1, "--templates", folder)

    def get(title, tag=None):
        return shop.request("GET", "/v1/templates/look.png", None, tag and {"If-None-Match": tag}, title=title, _time=0)

    for title in ("../private", tmp_path / "private", "link", "leaky", "../nothing"):
        answer = get(title)
        assert answer.status == 403 and str(folder).encode() not in answer.body, (title, answer.body)
    answer = get("a")
    assert spread(pixels(answer.body)) == (1,) and get("a", answer.headers["ETag"]).status == 304
    for change, front in [
        (lambda: picture(7).save(folder / "a/p0.png"), 7),
        (lambda: picture(9).save(folder / "a/p0.png"), 9),
        ((folder / "a/p0.png").unlink, 1),
    ]:
        change()
        answer = get("a", answer.headers["ETag"])
        assert answer.status == 200 and spread(pixels(answer.body)) == (front,)


@pytest.mark.parametrize("flags", [[], ["--shared"]], ids=["reads them", "may not read them"])
@pytest.mark.parametrize("make", [pdf, scans])
def test_submit_gives_what_render_does(make, flags, serve, tmp_path):
    daemon = serve("--workers", 1, *flags)
    job = book("") | {"layers": [{"book": {"pages": "pages", "range": [2, 5]}}], "fps": 3, "output": "out/%d.png"}
    for name in ("here", "there"):
        save(tmp_path / name / "job.json", job)
        make(tmp_path / name / "pages", 7)
    flipd("render", tmp_path / "here/job.json")
    flipd("submit", tmp_path / "there/job.json", "--socket", daemon.socket)
    assert (
        contents(tmp_path / "there/out") == contents(tmp_path / "here/out") and len(contents(tmp_path / "here/out")) > 9
    )


def test_a_daemon_lists_no_folder_outside_its_roots(serve, twelve, tmp_path):
    answer = serve("--workers", 1, "--root", tmp_path).request("POST", "/v1/jobs", book(twelve))
    assert answer.status == 403 and b"p1.png" not in answer.body


@pytest.mark.parametrize("make", [pdf, scans])
def test_a_book_goes_on_after_a_restart_with_the_pages_it_had(make, serve, tmp_path):
    daemon, job = serve("--workers", 1), small(book(make(tmp_path / "pages", 5), hold=0.1, duration=2))
    expected = daemon.run(job | {"output": f"{tmp_path}/whole/%d.ppm"})
    job_id = daemon.submit(job | {"output": f"{tmp_path}/out/%d.ppm"})
    until(lambda: daemon.status(job_id)["framesDone"])
    daemon.stop(signal.SIGKILL)
    assert len(contents(tmp_path / "out")) < expected["frameCount"]
    if make is scans:
        picture(9).save(tmp_path / "pages/p0.png")
    daemon.start()
    assert daemon.wait(job_id)["state"] == "done"
    written = {name: data for name, data in contents(tmp_path / "out").items() if not name.startswith(".")}
    assert written == contents(tmp_path / "whole")


def test_each_title_of_a_batch_has_its_own_length_and_is_redone_when_its_folder_changes(shelf, tmp_path):
    keys = {"pages": "{{file}}", "range": [1, 8], "hold": 1, "duration": 1, "close": False}
    save(tmp_path / "t.json", {"size": [60, 40], "fps": 1, "layers": [{"book": keys}], "output": "{{id}}/%d.png"})
    shutil.copy(shelf[12], tmp_path / "long.pdf")
    scans(tmp_path / "scans", 5)
    (tmp_path / "rows.csv").write_text(f"id,file\na,{shelf[1]}\nb,long.pdf\nc,scans\n")

    def counts(*flags):
        report = flipd("batch", "t.json", "--data", "rows.csv", "--report", "-", *flags, cwd=tmp_path).stdout
        redone = {line["row"] for line in map(json.loads, report.splitlines()) if not line["skipped"]}
        return [len(list((tmp_path / name).glob("*.png"))) for name in "abc"], redone

    assert counts() == ([2, 10, 6], {1, 2, 3})
    assert counts("--resume") == ([2, 10, 6], set())
    scans(tmp_path / "scans", 7)
    assert counts("--resume") == ([2, 10, 8], {3})


def printed(*arguments):
    return json.loads(flipd("book", *arguments, "--print-job").stdout)


def test_the_command_only_writes_a_job(shelf, tmp_path):
    flags = ["--binding", "right", "--cover", "soft", "--pages", "2-5", "--hold", 0.5, "--duration", 0.4]
    flags += ["--size", "120x90", "--background", "navy", "--fps", 4, "--motion-blur", 20]
    flipd("book", shelf[12], *flags, "-o", tmp_path / "a.gif")
    job = printed(shelf[12], *flags, "-o", tmp_path / "b.gif")
    keys = {"pages": shelf[12], "range": [2, 5], "binding": "right", "cover": "soft", "hold": 0.5, "duration": 0.4}
    assert job["layers"][0]["book"] == keys and (job["size"], job["motionBlur"]) == ([120, 90], 20)
    flipd("render", save(tmp_path / "job.json", job))
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


def test_the_command_shows_12_pages_and_says_when_there_are_more(shelf, tmp_path):
    quick = ["--size", "80x60", "--count", 2, "--workers", 1, "-o", tmp_path / "a.mp4"]
    longer = scans(tmp_path / "scans", 13)
    assert "12 of 13" in flipd("book", longer, *quick).stderr
    assert (
        "12 of" not in flipd("book", shelf[12], *quick).stderr + flipd("book", longer, "--pages", "1-", *quick).stderr
    )


def test_the_command_takes_pictures_and_a_length(twelve, tmp_path):
    pages = [f"{twelve}/p{number}.png" for number in (3, 1, 2)]
    flipd("book", *pages, "--length", 3, "--fps", 4, "--pixel-ratio", 0.1, "-o", tmp_path / "%02d.png")
    frames = sorted(tmp_path.iterdir())
    width, height = Image.open(frames[0]).size
    assert len(frames) == 12 and page_at(pixels(frames[0]), width // 2, height // 2) == 3


def test_the_command_shows_all_pages_of_several_pdfs(shelf):
    pages = printed(shelf[2], shelf[5])["layers"][0]["book"]["pages"]
    assert [(page["image"], page["page"]) for page in pages] == [
        (shelf[count], number) for count in (2, 5) for number in range(1, count + 1)
    ]


@pytest.mark.parametrize("inner,outer", [(["{{f}}"], "pages"), ({"pages": ["{{f}}"]}, None)], ids=["short", "long"])
def test_a_value_is_confined_in_a_book_on_a_books_page(inner, outer, serve, twelve, tmp_path):
    pages = [{"layers": [{"book": inner}]}]
    save(tmp_path / "t/a.json", {"size": [40, 40], "layers": [{"book": {outer: pages} if outer else pages}]})
    shop = serve("--workers", 1, "--templates", tmp_path / "t")
    assert shop.request("GET", "/v1/templates/a.png", f=f"{twelve}/p1.png").status == 403


def test_a_row_with_a_mistake_is_not_told_that_its_folder_is_no_file(twelve, tmp_path):
    keys = {"pages": "{{file}}", "range": [1, "{{last}}"]}
    save(tmp_path / "t.json", {"size": [40, 40], "layers": [{"book": keys}], "output": "a.gif"})
    (tmp_path / "rows.csv").write_text(f"file,last\n{twelve},x\n")
    (said,) = flipd("batch", "t.json", "--data", "rows.csv", cwd=tmp_path, status=1).stderr.splitlines()
    assert 'column "last"' in said


def test_a_folders_pages_count_as_layers_and_a_vanishing_book_draws_nothing(twelve, studio, render):
    assert "layers=5" in render(book(twelve), "a.gif", "--limit", "layers=5", status=2).stderr
    assert studio.frame(book(twelve, {"size": [5e-322, 100]}, turned=2)).max() == 0


@pytest.mark.parametrize(
    "flag,value,said",
    [
        ("--pages", "5-2", "--pages"),
        ("--pages", "0-3", "--pages"),
        ("--pages", "6-9", "5 pages"),
        ("--binding", "bottom", "--binding"),
        ("--cover", "leather", "--cover"),
        ("--duration", 0, "--duration"),
    ],
)
def test_the_command_explains_a_wrong_flag(flag, value, said, shelf, tmp_path):
    stderr = flipd("book", shelf[5], flag, value, "-o", tmp_path / "a.gif", status=2).stderr
    assert said in stderr and "/layers" not in stderr
