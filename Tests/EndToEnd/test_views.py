"""A face's `view`, on pixels."""

import re
import subprocess

import numpy as np
import pytest
from media import clip_job, ffmpeg, heard, level, numbered, tone
from PIL import Image
from support import ROOT, art, flipd, psnr, read, save

HILLS = art("hills.jpg")
SHAPES = [[320, 180], [180, 320], [240, 240]]


def filling(size, **keys):
    return {"size": size, "layers": [{"size": size, **keys}]}


def centroid(weights):
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / weights.sum()


def moving(start, end, **keys):
    return [{"duration": 1, "easing": "linear", "from": {"view": start}, "to": {"view": end}, **keys}]


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    """A black map with a soft red mark at 30%, 40%."""
    rows, columns = np.indices((800, 1200)) + 0.5
    pixels = np.zeros((800, 1200, 3), np.uint8)
    pixels[..., 0] = 255 * np.exp(-((columns - 360) ** 2 + (rows - 320) ** 2) / 200) + 0.5
    path = tmp_path_factory.mktemp("views") / "chart.png"
    Image.fromarray(pixels).save(path)
    return str(path)


@pytest.fixture(scope="module")
def huge_picture(tmp_path_factory):
    """144 megapixels, which take 576 MB when they are whole."""
    path = tmp_path_factory.mktemp("views") / "huge.jpg"
    subprocess.run(["vips", "embed", HILLS, path, "0", "0", "12000", "12000", "--extend", "mirror"], check=True)
    return str(path)


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", read(f"/proc/{pid}/status"))[1]) / 1024


@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("center,zoom", [([0.5, 0.5], 1), ([0.3, 0.6], 2.5), ([0, 1], 8), ([0.7, 0.2], 200)])
def test_a_view_draws_what_the_equal_crop_draws(size, center, zoom, studio):
    shape = np.array(size) / Image.open(HILLS).size
    window = shape / shape.max() / zoom
    crop = [*np.clip(center - window / 2, 0, 1 - window), *window]
    # Only a crop that is animated may sample the pixels beside it, as a view does.
    cropped = filling(size, image=HILLS, crop=crop, animations=[{"to": {"crop": crop}}])
    viewed = filling(size, image=HILLS, view={"center": center, "zoom": zoom})
    assert np.abs(studio.frame(viewed) - studio.frame(cropped)).max() <= 1


@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize(
    "keys", [{}, {"fit": "contain"}, {"rotateY": 25, "perspective": "none"}, {"sublayerPerspective": 300}]
)
def test_a_pin_stays_on_its_map(size, keys, chart, studio):
    move = moving({"center": [0.35, 0.45], "zoom": 1.5}, {"center": [0.29, 0.41], "zoom": 5})
    dot = {"type": "radial", "colors": ["lime", "transparent"], "start": [0.5, 0.5], "end": [1, 1]}
    pin = {"size": [8, 8], "position": ["30%", "40%"], "gradient": dot, "blend": "plusLighter"}
    job = filling(size, image=chart, animations=move, layers=[pin], **keys) | {"background": "black"}
    for frame in studio.frames(job, np.linspace(0, 1, 9)):
        assert centroid(frame[..., 1]) == pytest.approx(centroid(frame[..., 0]), abs=0.1)


def test_the_path_is_that_of_the_paper(chart, studio):
    """The mark's place and size tell the view. The formulas are those of van Wijk and Nuij, with ρ² = 2."""
    start, end, widths = np.array([0.27, 0.4]), np.array([0.34, 0.42]), [320 / 8, 320 / 6]
    job = filling([320, 240], image=chart)
    job["layers"][0]["animations"] = moving({"center": [*start], "zoom": 8}, {"center": [*end], "zoom": 6})
    content = np.array([360, 240])
    way = np.linalg.norm((end - start) * content)
    slopes = [(widths[1] ** 2 - widths[0] ** 2 + 4 * way**2 * (-1) ** i) / (4 * widths[i] * way) for i in (0, 1)]
    first, last = -np.arcsinh(slopes)
    times = [0.25, 0.5, 0.75]
    for time, frame in zip(times, studio.frames(job, times), strict=True):
        at = first + time * (last - first)
        gone = widths[0] / 2 * (np.cosh(first) * np.tanh(at) - np.sinh(first))
        zoom = 320 / (widths[0] * np.cosh(first) / np.cosh(at))
        center = start + (end - start) * gone / way
        assert centroid(frame[..., 0]) == pytest.approx([160, 120] + ([0.3, 0.4] - center) * content * zoom, abs=0.1)
        assert np.sqrt(frame[..., 0].sum() / 255 / (200 * np.pi)) == pytest.approx(0.3 * zoom, rel=0.01)


def test_a_slow_move_does_not_jitter(chart, studio):
    move = moving({"center": [0.32, 0.41], "zoom": 3}, {"center": [0.3, 0.4], "zoom": 3.3})
    frames = studio.frames(filling([320, 180], image=chart, animations=move), np.linspace(0, 1, 60))
    places = np.array([centroid(frame[..., 0]) for frame in frames])
    assert np.abs(np.diff(places, 2, axis=0)).max() < 0.05


@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("keys", [{}, {"path": "straight"}, {"easing": {"damping": 3}}])
def test_no_move_shows_past_an_edge(size, keys, studio):
    move = moving({"center": [0, 0], "zoom": 30}, {"center": [1, 1], "zoom": 1.2}, **keys)
    assert studio.frames(filling(size, image=HILLS, animations=move), np.linspace(0, 1, 40))[..., 3].min() == 255


@pytest.mark.parametrize("transition", [None, "crossDissolve", "flipFromLeft"])
def test_text_a_gradient_and_sublayers_travel_and_are_cut(transition, studio):
    content = {
        "gradient": {"colors": ["navy", "teal"]},
        "text": {"string": "Here", "size": 20, "color": "white"},
        "layers": [{"frame": [40, 10, 100, 14], "background": "gold"}],
    }
    viewed = content | {"view": {"center": [0.6, 0.4], "zoom": 2}}
    by_hand = {"layers": [{"size": [100, 80], "scale": 2, "translate": [-20, 16], **content}]}

    def frame(face, **keys):
        change = [{"transition": transition, "duration": 1, "face": face}] if transition else []
        card = {"size": [100, 80], "cornerRadius": 12, **face, **keys, "animations": change}
        return studio.frame({"size": [200, 140], "background": "red", "layers": [card]}, 0.3)

    assert psnr(frame(viewed), frame(by_hand, clip=True)) > 50


def test_a_page_is_sharp_under_a_close_view(studio):
    page = {"image": str(ROOT / "examples/books/catalogue.pdf"), "page": 3, "fit": "fill"}
    crop = [0.1, 0.1, 0.2, 0.2]
    cropped = filling([200, 280], **page, crop=crop, animations=[{"to": {"crop": crop}}])
    viewed = filling([200, 280], **page, view={"center": [0.2, 0.2], "zoom": 5})
    assert psnr(studio.frame(viewed), studio.frame(cropped)) > 50


def test_sounds_follow_each_other_and_sink_under_a_clip(tmp_path):
    silent = numbered(tmp_path / "silent.mp4", 30)
    talk = tmp_path / "talk.mkv"
    flags = ["-i", silent, "-i", tone(tmp_path / "voice.wav", 1, pitch=3000), "-c", "copy", talk]
    ffmpeg(*flags)
    first = {"path": tone(tmp_path / "a.wav", 5, pitch=500), "trim": [1, 5], "duck": 0.25}
    second = {"path": tone(tmp_path / "b.wav", 2, pitch=1000), "start": "then"}
    job = clip_job({"path": str(talk), "start": 1, "volume": 1}, duration=5, audio=[first, second], output="a.mp4")
    flipd("render", save(tmp_path / "job.json", job))
    sound = heard(tmp_path / "a.mp4")
    spans = [(0.1, 0.6), (1.1, 1.9), (2.6, 3.9), (4.1, 4.9)]
    assert [level(sound, *span, 500) for span in spans] == pytest.approx([0.25, 0.0625, 0.25, 0], abs=0.01)
    assert [level(sound, *span, 1000) for span in spans] == pytest.approx([0, 0, 0, 0.25], abs=0.01)
    assert 0.1 < level(sound, 0.8, 0.9, 500) < 0.2
    job["audio"][0]["loop"] = True
    assert "never ends" in flipd("check", save(tmp_path / "job.json", job), status=2).stderr


@pytest.mark.parametrize("keys", [{}, {"rotateY": 60}, {"rotateX": 70}, {"filter": {"saturation": 0.8}}])
def test_a_huge_picture_is_decoded_only_where_it_shows(keys, huge_picture, serve):
    """The view lies across the seams of four tiles. A crop around it is small enough to be decoded whole."""
    daemon = serve("--workers", 1)
    near = {"center": [0.5, 0.5], "zoom": 2000 / 400}
    crop = [3096 / 12000, 3096 / 12000, 2000 / 12000, 2000 / 12000]
    whole = daemon.frame(
        filling([400, 400], image=huge_picture, view={"center": [4096 / 12000] * 2, "zoom": 30}, **keys)
    )
    # A turned picture has textures at several steps of filtering, which come on top of the whole picture's 576 MB too.
    assert peak_megabytes(daemon.workers[0]) < (700 if "rotateX" in keys or "rotateY" in keys else 500)
    assert psnr(whole, daemon.frame(filling([400, 400], image=huge_picture, crop=crop, view=near, **keys))) > 33
