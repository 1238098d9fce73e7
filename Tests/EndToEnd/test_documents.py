"""Pages of PDFs and TIFFs as images."""

import os
import signal
import subprocess

import numpy as np
import pytest
from documents import PAGE, Poppler, page_at, pdf, picture, scans, tiff
from pictures import refusal, showing
from reportlab.lib.colors import red
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString
from reportlab.pdfgen.canvas import Canvas
from support import FLIPD, HANG, contents, flipd, is_alive, pixels, psnr, save, until


def small_print(path, size=(150, 200)):
    canvas = Canvas(str(path), pagesize=size)
    canvas.setFont("Times-Roman", 7)
    for line in range(20):
        canvas.drawString(6, 8 + 9.3 * line, "The quick brown fox jumps over the lazy dog")
    canvas.save()
    return str(path)


def by_poppler(path, *flags):
    return pixels(subprocess.check_output(["pdftoppm", "-cropbox", *map(str, flags), path]))


def sharpness(frame):
    return np.abs(np.diff(frame[..., 1], axis=1)).mean()


@pytest.mark.parametrize("make,name", [(pdf, "a.pdf"), (tiff, "a.tif"), (pdf, "-a 100% é.png")])
def test_page_picks_a_page_at_its_own_size(make, name, studio, tmp_path):
    sizes = [PAGE, (90, 40), (30, 50)]
    path = make(tmp_path / name, sizes)
    for keys in ({}, {"page": 2}, {"page": 3}):
        number = keys.get("page", 1)
        width, height = sizes[number - 1]
        frame = studio.frame(showing(path, (100, 100), **keys))
        assert frame[..., 3].sum() == 255 * width * height
        assert psnr(frame[:height, :width, :3], np.asarray(picture(number, (width, height)))) > 26
        assert [page_at(frame, 5, 5), page_at(frame, 25, 25)] == ["mark", number]
    said = refusal(studio, showing(path, page=4))
    assert "3 pages" in said and name in said


@pytest.mark.parametrize("make,name", [(pdf, "a.pdf"), (tiff, "a.tif")])
def test_each_face_has_its_own_page(make, name, studio, tmp_path):
    path = make(tmp_path / name)
    change = {"transition": "crossDissolve", "duration": 1, "face": {"image": path, "page": 3}}
    card = {"image": path, "back": {"image": path, "page": 2}, "size": PAGE}
    layers = [card | {"position": [30, 40], "animations": [change]}, card | {"position": [90, 40], "rotateY": 180}]
    frames = studio.frames({"size": [120, 80], "layers": layers}, [0, 1])
    assert [page_at(frame, x, 40) for frame in frames for x in (30, 90)] == [1, 2, 3, 2]


def test_a_picture_has_one_page(studio, tmp_path):
    path = scans(tmp_path, 1) + "/p1.png"
    assert page_at(studio.frame(showing(path, page=1)), 30, 40) == 1
    assert "1 page" in refusal(studio, showing(path, page=2))
    for page in (0, -1, 1.5, "two"):
        assert refusal(studio, showing(path, page=page))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_page_is_its_crop_box_turned_upright(degrees, studio, tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"), pagesize=(100, 100), cropBox=(10, 20, 90, 60))
    canvas.setPageRotation(degrees)
    for x, y, name in [(10, 20, "red"), (50, 20, "lime"), (10, 40, "blue")]:
        canvas.setFillColor(name)
        canvas.rect(x, y, 40, 20, stroke=0, fill=1)
    canvas.save()
    quarters = np.rot90([[[0, 0, 255, 255], [255] * 4], [[255, 0, 0, 255], [0, 255, 0, 255]]], -degrees // 90)
    width, height = (40, 80) if degrees % 180 else (80, 40)
    frame = studio.frame(showing(tmp_path / "a.pdf", (100, 100)))
    assert frame[..., 3].sum() == 255 * width * height
    assert np.array_equal(frame[height // 4 : height : height // 2, width // 4 : width : width // 2], quarters)
    part = studio.frame(showing(tmp_path / "a.pdf", (40, 40), size=[40, 40], fit="fill", crop=[0.5, 0.5, 0.5, 0.5]))
    assert np.abs(part[2:-2, 2:-2] - quarters[1, 1]).max() <= 2


def test_a_turned_page_whose_pixels_are_not_quite_square_is_drawn(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"), pagesize=A4)
    canvas.setPageRotation(90)
    canvas.showPage()
    canvas.save()
    flipd("book", tmp_path / "a.pdf", "--size", "500x400", "--times", 0, "-o", tmp_path / "a.png")


def test_a_page_is_drawn_on_white_with_its_annotations(studio, tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"), pagesize=PAGE)
    canvas.linkRect("", "top", (10, 10, 50, 70), color=red, thickness=8)
    canvas.bookmarkPage("top")
    canvas.showPage()
    canvas.save()
    frame = studio.frame(showing(tmp_path / "a.pdf", PAGE, background="blue"))
    assert page_at(frame, 30, 40) == "blank" and frame[40, 11].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize("how", ["as it is", "size", "scale", "pixelRatio", "crop", "a zoom"])
def test_small_print_is_as_sharp_as_popplers(how, studio, tmp_path):
    path, whole = small_print(tmp_path / "a.pdf"), {"size": [150, 200]}
    keys = {
        "size": {"size": [750, 1000]},
        "scale": {"scale": 5},
        "crop": whole | {"crop": [0, 0, 0.2, 0.2]},
        "a zoom": whole | {"animations": [{"duration": 1, "to": {"crop": [0, 0, 0.2, 0.2]}}]},
    }.get(how, {})
    job = showing(path, (150, 200), **keys)
    if how == "pixelRatio":
        job = showing(path, (30, 40), **whole) | {"pixelRatio": 5}
    frame, expected = studio.frame(job, 1), by_poppler(path, "-r", 72 if how == "as it is" else 360)[:200, :150]
    assert sharpness(frame) > 0.9 * sharpness(expected)
    assert abs(frame.mean() - expected.mean()) < 3


@pytest.mark.parametrize("motion", [{"rotateY": 80}, {"scale": 0.2}, {"scale": 4}, {"crop": [0, 0, 0.3, 0.3]}], ids=str)
def test_a_page_is_drawn_once_and_only_if_it_shows(motion, render, tmp_path):
    poppler, path = Poppler(tmp_path), pdf(tmp_path / "a.pdf", 5)
    card = {"image": path, "page": 2, "back": {"image": path, "page": 3}, "animations": [{"duration": 1, "to": motion}]}
    unseen = [{"image": path, "page": 4, "opacity": 0}, {"image": path, "page": 5, "position": [900, 0]}]
    render({"size": [100, 100], "layers": [card, *unseen]}, "out/%d.ppm", "--workers", 2, env=poppler.env)
    assert poppler.pages == [2]


def test_a_book_draws_each_page_in_its_range_once(tmp_path):
    poppler, path = Poppler(tmp_path), pdf(tmp_path / "a.pdf", 30)
    flags = ["--size", "160x120", "--fps", 10, "--workers", 2, "-o", tmp_path / "a.webp"]
    flipd("book", path, *flags, env=poppler.env)
    assert poppler.pages == list(range(1, 13))
    poppler.log.write_text("")
    flipd("book", path, *flags, "--times", 0, env=poppler.env)
    assert poppler.pages == [1]


def test_a_daemon_draws_a_page_once_in_each_worker_and_sees_it_change(serve, tmp_path):
    poppler, path = Poppler(tmp_path), pdf(tmp_path / "a.pdf")
    daemon = serve("--workers", 2, env=poppler.env)
    job = showing(path, animations=[{"duration": 2, "to": {"rotateY": 60}}])
    daemon.run(job | {"output": {"format": "rgba"}})
    assert poppler.pages in ([1], [1, 1])
    small_print(path, PAGE)
    assert page_at(daemon.frame(job), 2, 40) == "blank"


def spoil(path, how):
    pdf(path, encrypt="secret" if how == "locked" else None)
    whole = path.read_bytes()
    spoilt = {"cut off": whole[: len(whole) // 2], "empty": b"", "text": b"Dear Sir,\n", "hollow": b"%PDF-1.4\n%%EOF\n"}
    path.write_bytes(spoilt.get(how, whole))
    if how == "no pages":
        Canvas(str(path)).save()
    if how == "huge":
        pdf(path, [(200_000, 200_000)])


BAD = {
    "locked": "password",
    "cut off": "cut-off",
    "empty": "empty",
    "text": "not",
    "hollow": "broken",
    "no pages": "no pages",
    "huge": "imagePixels",
}


@pytest.mark.parametrize("key", ["image", "book"])
@pytest.mark.parametrize("how", BAD)
def test_a_bad_pdf_is_named_before_anything_is_drawn(how, key, render, tmp_path):
    spoil(tmp_path / "a.pdf", how)
    said = render({"size": [40, 40], "layers": [{key: "a.pdf"}]}, "out/%d.png", status=2).stderr
    assert "a.pdf" in said and BAD[how] in said.split("a.pdf")[-1] and f"/layers/0/{key}" in said
    assert not (tmp_path / "out").exists()


def test_a_pdf_that_only_restricts_its_use_opens(studio, tmp_path):
    assert page_at(studio.frame(showing(pdf(tmp_path / "a.pdf", encrypt=""))), 30, 40) == 1


@pytest.mark.parametrize("size", [(14400, 14400), (14400, 3), (3, 3)])
def test_the_largest_and_smallest_pages_of_the_format_are_drawn(size, studio, tmp_path):
    job = showing(pdf(tmp_path / "a.pdf", [size]), size=[60, 60], fit="fill")
    assert page_at(studio.frame(job), 40, 30) == ("mark" if size == (3, 3) else 1)


@pytest.mark.parametrize("program,named", [("pdftoppm", "page 2"), ("pdfinfo", "a.pdf")])
def test_a_slow_poppler_is_stopped_and_named(program, named, render, tmp_path):
    poppler, job = Poppler(tmp_path, HANG, program), showing(pdf(tmp_path / "a.pdf"), page=2)
    run = render(job, "a.png", "--limit", "frameSeconds=1", env=poppler.env, status=None)
    assert run.returncode and all(words in run.stderr for words in ("a.pdf", named, "frameSeconds")), run.stderr
    assert len(poppler.pids) == 1 and not is_alive(poppler.pids[0])


def test_several_slow_pages_in_a_frame_are_each_within_the_limit_or_named(render, tmp_path):
    poppler, path = Poppler(tmp_path, 'sleep 0.6; PATH=${PATH#*:} exec pdftoppm "$@"'), pdf(tmp_path / "a.pdf", 5)
    job = {"size": [160, 120], "layers": [{"book": {"pages": path, "turned": 1.3}}]}
    run = render(job, "a.png", "--limit", "frameSeconds=1", env=poppler.env, status=None)
    assert run.returncode == 0 or "a.pdf" in run.stderr, run.stderr


def test_without_poppler_the_message_and_doctor_say_what_to_install(render, tmp_path):
    bare, path = {**os.environ, "PATH": "/nowhere"}, pdf(tmp_path / "a.pdf")
    assert "poppler-utils" in render(showing(path), "a.png", env=bare, status=2).stderr
    assert "poppler-utils" in flipd("book", path, "-o", tmp_path / "a.gif", env=bare, status=2).stderr
    assert "poppler-utils" in flipd("doctor", "--socket", tmp_path / "s", env=bare).stdout
    assert "poppler-utils" not in flipd("doctor", "--socket", tmp_path / "s").stdout
    render(showing(tiff(tmp_path / "a.tif"), page=2), "a.png", env=bare)


def test_a_pdf_opens_no_other_file(studio, tmp_path):
    """Whoever opened the pipe would wait for ever."""
    os.mkfifo(tmp_path / "other")
    other = PDFString(str(tmp_path / "other"))
    canvas = Canvas(str(tmp_path / "a.pdf"), pagesize=PAGE)
    form = {"Type": PDFName("XObject"), "Subtype": PDFName("Form"), "BBox": PDFArray([0, 0, *PAGE]), "F": other}
    form["Ref"] = PDFDictionary({"F": other, "Page": 0})
    canvas._doc.addForm("outside", PDFStream(PDFDictionary(form), content="1 0 0 rg 0 0 9 9 re f"))
    canvas.doForm("outside")
    canvas.linkURL((tmp_path / "other").as_uri(), (0, 0, 9, 9))
    canvas.setCatalogEntry("OpenAction", PDFDictionary({"S": PDFName("GoToR"), "F": other, "D": PDFArray([0])}))
    canvas.save()
    assert page_at(studio.frame(showing(tmp_path / "a.pdf")), 30, 40) == "blank"


def test_a_cancelled_job_leaves_no_poppler(serve, tmp_path):
    poppler = Poppler(tmp_path, HANG)
    daemon = serve("--workers", 1, env=poppler.env)
    job_id = daemon.submit(showing(pdf(tmp_path / "a.pdf")) | {"output": {"format": "png"}})
    (pid,) = until(lambda: poppler.pids)
    assert daemon.request("POST", f"/v1/jobs/{job_id}/cancel").json["state"] == "cancelled"
    until(lambda: not is_alive(pid), seconds=5)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("program", ["pdftoppm", "pdfinfo"])
def test_an_interrupted_command_leaves_no_poppler(program, number, tmp_path):
    poppler = Poppler(tmp_path, HANG, program)
    command = [FLIPD, "book", pdf(tmp_path / "a.pdf"), "-o", tmp_path / "out/a.gif"]
    with subprocess.Popen(command, env=poppler.env) as process:
        try:
            until(lambda: poppler.pids)
            process.send_signal(number)
            process.wait(timeout=5)
        finally:
            process.kill()
    until(lambda: not any(map(is_alive, poppler.pids)), seconds=5)


def test_a_pdf_in_a_folder_is_no_slide(tmp_path):
    folder = scans(tmp_path / "photos", 2)
    pdf(tmp_path / "photos/notes.pdf")
    job = flipd("pan", folder, "--print-job").stdout
    assert "p2.png" in job and "notes" not in job


def test_a_pdf_travels_to_a_daemon_and_is_protected_from_outputs(serve, tmp_path):
    daemon = serve("--shared", "--workers", 1)
    pdf(tmp_path / "a.png")
    job = save(tmp_path / "job.json", showing("a.png", page=2) | {"output": "b.png"})
    flipd("submit", job, "--socket", daemon.socket)
    assert page_at(pixels(tmp_path / "b.png"), 30, 40) == 2
    before = contents(tmp_path)
    assert "would replace" in flipd("render", job, "-o", tmp_path / "a.png", status=2).stderr
    assert contents(tmp_path) == before
