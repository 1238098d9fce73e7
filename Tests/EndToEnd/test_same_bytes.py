"""A frame is a pure function of its job and its time."""

import os
import random

import numpy as np
import pytest
from scenes import layer, scene
from support import art, contents, flip_job, flipd, needs_osmesa, read, save


@pytest.mark.parametrize("name", ["flip", "scene"])
def test_workers_runs_and_commands_agree(name, serve, tmp_path):
    job = flip_job((400, 300)) if name == "flip" else scene(random.Random(1))
    path = save(tmp_path / "job.json", job)
    flipd("render", path, "--workers", 1, "-o", tmp_path / "one/%d.rgba")
    expected = contents(tmp_path / "one")
    assert len(set(expected.values())) > 10
    flipd("render", path, "--workers", 3, "-o", tmp_path / "three/%d.rgba")
    assert contents(tmp_path / "three") == expected
    for workers in (1, 3):
        socket = serve("--workers", workers).socket
        flipd("submit", path, "--socket", socket, "-o", tmp_path / f"{workers}/%d.rgba")
        assert contents(tmp_path / f"{workers}") == expected
        flipd("submit", path, "--socket", socket, "--frames", "7-7", "-o", tmp_path / f"alone{workers}/%d.rgba")
        assert contents(tmp_path / f"alone{workers}") == {"7.rgba": expected["7.rgba"]}


@pytest.mark.parametrize("seed", range(25))
def test_redrawing_only_the_damage_changes_nothing(seed, studio):
    rng = random.Random(seed)
    job, times = scene(rng), [index / 20 for index in range(14)]
    run = studio.frames(job, times)
    for index in rng.sample(range(1, len(times)), 4):
        assert np.array_equal(studio.frame(job, times[index]), run[index])


def test_a_tiny_cache_changes_nothing(serve, studio):
    job, times = flip_job((1600, 1200)), [0.1, 0.3, 0.1, 0.2]
    pressed = serve("--workers", 1, "--limit", "workerMemory=400M")
    assert np.array_equal(pressed.frames(job, times), studio.frames(job, times))


@pytest.mark.parametrize(
    "variable", ["LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "LANGUAGE", "FC_LANG", "PANGO_LANGUAGE"]
)
def test_the_locale_changes_nothing(variable, tmp_path):
    # A rule of the kind that distributions ship, to give a language its own fonts.
    (tmp_path / "fonts.conf").write_text("""<fontconfig><match>
      <test name="lang" compare="contains"><string>uk</string></test>
      <edit name="family" mode="prepend" binding="strong"><string>DejaVu Serif</string></edit>
    </match><include>/etc/fonts/fonts.conf</include></fontconfig>""")
    (tmp_path / "text.svg").write_text("""<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50">
      <text y="30" font-family="sans" font-size="20">Hello, світ</text>
      <switch><rect systemLanguage="uk" width="9" height="9"/><circle r="9"/></switch>
    </svg>""")
    layers = [{"frame": [0, 0, 200, 50], "image": "text.svg"}, {"frame": [0, 50, 200, 50], "text": "Hello, світ 漢字"}]
    job = save(tmp_path / "job.json", {"size": [200, 100], "layers": layers})
    bare = {"PATH": os.environ["PATH"], "FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    flipd("render", job, "-o", tmp_path / "bare.ppm", env=bare)
    flipd("render", job, "-o", tmp_path / "local.ppm", env=bare | {variable: "uk_UA"})
    assert (tmp_path / "bare.ppm").read_bytes() == (tmp_path / "local.ppm").read_bytes()


@needs_osmesa
def test_egl_draws_as_osmesa_does(serve, studio):
    egl = serve("--workers", 1, env={**os.environ, "FLIPD_GL": "egl"})
    assert [daemon.request("GET", "/v1/health").json["backend"] for daemon in (studio, egl)] == ["osmesa", "egl"]
    for job in (flip_job((400, 300)), scene(random.Random(2))):
        assert np.array_equal(egl.frames(job, [0, 0.15, 0.3]), studio.frames(job, [0, 0.15, 0.3]))


def test_egl_takes_over_when_osmesa_does_not_load(serve, tmp_path):
    (tmp_path / "libOSMesa.so.8").write_text("not a library")
    daemon = serve("--workers", 1, env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)})
    assert daemon.request("GET", "/v1/health").json["backend"] == "egl"


@pytest.mark.parametrize("background", ["transparent", "white"])
def test_a_kept_backdrop_changes_nothing(background, serve, studio):
    job = flip_job((1100, 300), duration=1, background=background)
    job["layers"][0] |= {"opacity": 0.8, "animations": [{"start": 0.8, "to": {"opacity": 0.5}}]}
    job["layers"].insert(1, {"size": [400, 100], "rotateZ": 5, "shadow": {}, "text": "Still"})
    times = np.arange(61) / 60
    run = serve("--workers", 1).frames(job, times)
    for index in (30, 45, 50, 60):
        assert np.array_equal(studio.frame(job, times[index]), run[index])


def test_a_still_background_keeps_its_bytes_through_a_flip(studio):
    frames = studio.frames(flip_job((1100, 300), duration=1), [0, 0.3, 0.6, 1])
    assert (frames[:, :, :400] == frames[0, :, :400]).all()
    assert len({frame.tobytes() for frame in frames}) == 4


@pytest.mark.parametrize("axis", ["rotateX", "rotateY"])
@pytest.mark.parametrize("keys", [{}, {"cornerRadius": 20, "clip": True, "text": "Clipped"}])
def test_what_passes_over_a_turned_card_changes_only_its_own_pixels(axis, keys, serve):
    card = {"size": [300, 280], "image": art("back.png"), "animations": [{"duration": 1, "to": {axis: 50}}], **keys}
    path = {"duration": 2, "easing": "linear", "to": {"position": [200, 160]}}
    dot = {"size": [6, 6], "position": [-200, 160], "background": "red", "animations": [path]}
    daemon, times = serve("--workers", 1), np.arange(21) / 10
    bare, dotted = (daemon.frames({"size": [400, 320], "layers": [card, *more]}, times) for more in ([], [dot]))
    assert (bare != dotted).any(axis=3).sum(axis=(1, 2)).tolist() == [0] * 10 + [18] + [36] * 10


def test_text_at_rest_keeps_its_bytes_beside_what_moves_under_it(serve):
    text = {"frame": [0, 0, 700, 200], "text": {"string": "Mammoth wombats", "size": 70}}
    path = {"duration": 1, "easing": "linear", "to": {"translate": [613, 7]}}
    dot = {"frame": [11, 75, 37, 41], "background": "white", "animations": [path]}
    job = {"size": [700, 200], "background": "white", "layers": [dot, text]}
    frames = serve("--workers", 1).frames(job, np.arange(31) / 30)
    assert frames[0].min() == 0
    assert (frames == frames[0]).all()


def test_single_frames_of_the_same_size_leave_a_job_as_it_was(serve, tmp_path):
    job, daemon = flip_job((1024, 768), duration=1, fps=90), serve("--workers", 1)
    flipd("render", save(tmp_path / "job.json", job), "-o", tmp_path / "alone/%d.rgba")
    expected, job_id, served = contents(tmp_path / "alone"), daemon.submit(job | {"output": f"{tmp_path}/o/%d.rgba"}), 0
    while daemon.status(job_id)["state"] != "done":
        assert daemon.request("POST", "/v1/frame", job, time=0.5, format="rgba").body == expected["45.rgba"]
        served += 1
    assert served > 0
    assert contents(tmp_path / "o") == expected


def test_a_pan_in_slabs_has_the_same_bytes_alone_and_lies_where_it_does_in_tiles(studio):
    pan = {"duration": 1, "from": {"crop": [0, 0, 0.8, 0.8]}, "to": {"crop": [0.2, 0.1, 0.7, 0.7]}}
    photo = {"size": [1280, 200], "image": art("hills.jpg"), "animations": [pan]}
    dot = {"frame": [9, 50, 30, 30], "background": "red", "animations": [{"duration": 2, "to": {"translate": [99, 0]}}]}
    job, times = {"size": [1280, 200], "layers": [photo, dot]}, [0, 0.5, 1, 1.2, 1.5]
    run = studio.frames(job, times)
    for index, time in enumerate(times):
        assert np.array_equal(studio.frame(job, time), run[index])
    # A frame with anything turned in it is painted in tiles.
    speck = {"frame": [0, 0, 1, 1], "background": "#00000001", "rotateZ": 10}
    in_tiles = studio.frames(job | {"layers": [photo, dot, speck]}, times)
    assert 0 < np.abs(in_tiles - run).max() <= 3


@pytest.mark.parametrize("seed", range(6))
def test_a_large_tilted_card_leaves_nothing_behind(seed, serve):
    rng = random.Random(seed)
    card = layer(rng, moving=False) | {"size": [420, 380], "position": [300, 300], "background": "teal"}
    card["animations"] = [{"duration": 1, "to": {"rotateY": 200, "rotateZ": rng.uniform(-90, 90)}}]
    job, times, daemon = {"size": [600, 600], "layers": [card]}, np.arange(13) / 12, serve("--workers", 1)
    run = daemon.frames(job, times)
    for index in range(1, len(times)):
        assert np.array_equal(daemon.frame(job, times[index]), run[index])


def test_every_worker_deflates_at_one_address(serve):
    """ISA-L's bytes depend on it, too seldom for a comparison of files to show."""
    for daemon in (serve("--workers", 1), serve("--workers", 1)):
        daemon.run(flip_job(output={"format": "png"}))
        assert any(line.startswith("2000000000-") for line in read(f"/proc/{daemon.workers[0]}/maps").splitlines())
