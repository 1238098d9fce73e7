"""Video as a face: which frame shows, what it looks like, and how long its job lasts."""

import json
import math
import struct
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from media import SIZE, clip_job, encode, ffmpeg, numbered, numbers, played
from PIL import Image
from players import by_pillow, probe
from support import art, contents, data_uri, flipd, pixels, premultiplied, psnr, save

NTSC = Fraction(30000, 1001)
# A clip of 90 frames at this scale is too large to be kept whole, so it is decoded as a real one is.
LARGE = 8


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Three seconds at 30 frames a second, with B-frames and several keyframes."""
    return numbered(tmp_path_factory.mktemp("clip") / "a.mp4", 90, options="-g 24 -bf 3", scale=LARGE)


KINDS = {
    "24": ("a.mp4", 24, ""),
    "29.97": ("a.mp4", NTSC, ""),
    "60": ("a.mov", 60, ""),
    "a late start": ("a.mp4", 30, "-output_ts_offset 7.3"),
    "a late start in Matroska": ("a.mkv", 30, "-output_ts_offset 7.3"),
    "milliseconds": ("a.mkv", 30, ""),
    "milliseconds at 29.97": ("a.webm", NTSC, "-deadline realtime"),
    "fragments": ("a.mp4", 30, "-movflags frag_keyframe+empty_moov"),
    "open groups": ("a.mp4", 30, "-x264-params open-gop=1:b-adapt=0:scenecut=0"),
    "HEVC": ("a.mp4", 30, "-c:v libx265 -preset ultrafast -x265-params log-level=error"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_frame_is_the_one_that_a_player_shows(studio, tmp_path, kind):
    name, fps, options = KINDS[kind]
    job = clip_job(numbered(tmp_path / name, 90, fps, f"-g 20 -bf 3 {options}", scale=LARGE))
    expected = [math.floor(Fraction(index, 30) * fps) for index in range(math.ceil(Fraction(90 * 30) / fps))]
    assert numbers(played(studio, job)) == [*expected, 89]
    backwards = [len(expected) - 1, 41, 39, 20, 19]
    assert numbers(studio.frames(job, [index / 30 for index in backwards])) == [expected[i] for i in backwards]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_varying_rate(studio, tmp_path, name):
    starts = np.cumsum([0] + [10 + index * 37 % 90 for index in range(89)]).tolist()
    stamps = "+".join(f"eq(N,{index})*{start}" for index, start in enumerate(starts))
    options = f"-vf settb=1/1000,setpts='{stamps}' -fps_mode passthrough -enc_time_base 1:1000 -g 25"
    job = clip_job(numbered(tmp_path / name, 90, options=options, scale=LARGE), fps=50, duration=4.8)
    assert numbers(played(studio, job)) == [sum(start <= 20 * frame for start in starts) - 1 for frame in range(240)]


def test_an_edit_list_hides_the_frames_before_a_cut(studio, tmp_path, clip):
    ffmpeg("-ss", 1, "-i", clip, "-c", "copy", tmp_path / "cut.mp4")
    assert numbers(played(studio, clip_job(str(tmp_path / "cut.mp4")))) == [*range(30, 90), 89]


def test_packets_that_give_no_frame_shift_nothing(studio, tmp_path):
    options = f"-c:v libvpx -cpu-used 5 -auto-alt-ref 1 -lag-in-frames 16 -passlogfile {tmp_path}/log"
    # With this clock, a frame that only serves as a reference has a stamp of its own.
    options += " -enc_time_base 1:1000 -vf noise=alls=30,scale=96:32"
    for step in "12":
        path = numbered(tmp_path / "a.webm", 90, 25, f"{options} -pass {step}")
    assert len({packet["pts"] for packet in probe(path, "packets")}) > 90
    assert numbers(played(studio, clip_job(path, fps=50, duration=3.6))) == [index // 2 for index in range(180)]


@pytest.mark.parametrize(
    ("keys", "duration", "expected"),
    [
        ({"start": 0.5}, None, [0] * 15 + [*range(90), 89]),
        ({"start": -2}, None, [*range(60, 90), 89]),
        ({"trim": [1, 2]}, 1.5, list(range(30, 60)) + [59] * 15),
        ({"trim": [2.5, 99]}, None, [*range(75, 90), 89]),
        ({"rate": 2}, None, [*range(0, 90, 2), 89]),
        ({"rate": 0.5, "trim": [0, 0.5]}, None, [index // 2 for index in range(30)] + [14]),
        ({"loop": True}, 4, list(range(90)) + list(range(30))),
        ({"loop": True}, None, [0]),
        ({"loop": True, "trim": [1, 1.4], "rate": 3, "start": 0.1}, 0.5, [30] * 3 + [30, 33, 36, 39] * 3),
    ],
)
def test_start_trim_rate_and_loop(studio, clip, keys, duration, expected):
    job = clip_job({"path": clip, **keys}) | ({"duration": duration} if duration else {})
    assert numbers(played(studio, job)) == expected


def test_start_counts_on_the_clock_of_a_transitions_face(studio, clip):
    face = {"video": {"path": clip, "start": 0.2, "trim": [0, 1]}}
    change = {"transition": "flipFromRight", "start": 1, "duration": 0.1, "face": face}
    job = {"size": SIZE, "layers": [{"size": SIZE, "background": "white", "animations": [change]}]}
    assert numbers(played(studio, job))[33:] == [0] * 3 + [*range(30), 29]


def test_one_clip_on_several_faces_at_different_times(studio, clip):
    starts = [0, -0.1, -1, 0.5]
    layers = [
        {"frame": [0, row * SIZE[1], *SIZE], "video": {"path": clip, "start": start, "loop": True}}
        for row, start in enumerate(starts)
    ]
    frames = played(studio, {"size": [SIZE[0], 4 * SIZE[1]], "duration": 2.5, "layers": layers})
    for strip, start in zip(np.split(frames, 4, axis=1), starts, strict=True):
        assert numbers(strip) == [max(frame - round(start * 30), 0) % 90 for frame in range(75)]


def test_the_same_bytes_alone_and_with_any_number_of_workers(render, tmp_path):
    source = tmp_path / "a.mp4"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=640x480:r=60:d=1", "-g", 25, source)
    card = {"size": [120, 90], "video": {"path": str(source), "loop": True, "rate": 1.5}}
    turning = card | {"animations": [{"duration": 1.2, "to": {"rotateY": 60}}]}
    job = {"size": [160, 120], "duration": 1.2, "motionBlur": 180, "layers": [turning]}
    for workers in (1, 3):
        gif = {"path": f"{workers}/a.gif", "matte": "none"}
        render(job, [f"{workers}/%02d.ppm", gif, f"{workers}/a.webp"], "--workers", workers)
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
    for frame in (13, 20, 35):
        render(job, {"path": "alone/%02d.ppm", "frames": [frame, frame]})
    assert contents(tmp_path / "alone").items() <= contents(tmp_path / "1").items()


PATCHES = np.array([[[200, 40, 40], [40, 180, 60]], [[30, 60, 210], [235, 235, 20]], [[12, 12, 12], [245, 245, 245]]])


def patches(size):
    rows, columns = np.arange(size[1]) * 3 // size[1], np.arange(size[0]) * 2 // size[0]
    return PATCHES[rows][:, columns][None].repeat(2, 0)


def middles(frame, rows=3, columns=2):
    height, width, _ = frame.shape
    down, across = ((np.arange(n) + 0.5) * side / n for n, side in ((rows, height), (columns, width)))
    return frame[down.astype(int)][:, across.astype(int), :3]


def coded(matrix, levels="tv", form="yuv420p", tagged=True):
    tags = f"-colorspace {matrix} -color_range {levels}" if tagged else "-bsf:v h264_metadata=matrix_coefficients=2"
    scale = f"scale=out_color_matrix={matrix}:out_range={levels}:flags=accurate_rnd"
    return f"-vf {scale},format={form} {tags} -crf 1"


@pytest.mark.parametrize(
    ("name", "size", "options"),
    [
        ("a.mp4", (64, 48), coded("bt709")),
        ("a.mp4", (1280, 48), coded("smpte170m")),
        ("a.mp4", (64, 48), coded("bt709", "pc")),
        ("a.webm", (64, 48), coded("smpte170m", "pc") + " -crf 0 -lossless 1"),
        ("a.mp4", (64, 48), coded("smpte170m", tagged=False)),
        ("a.mp4", (1280, 48), coded("bt709", tagged=False)),
        ("a.mp4", (64, 48), coded("bt709", form="yuv420p10le")),
        ("a.mp4", (65, 47), coded("bt709", "pc", "yuv444p")),
        ("a.webm", (65, 47), coded("bt709") + " -crf 0 -lossless 1"),
        ("a.mov", (64, 48), "-c:v png"),
    ],
)
def test_colours(studio, tmp_path, name, size, options):
    frame = studio.frame(clip_job(encode(tmp_path / name, patches(size), 30, options), size))
    assert np.abs(middles(frame) - PATCHES).max() <= 2


def test_the_quick_conversion_agrees_with_ffmpegs_exact_one(studio, tmp_path):
    photo = pixels(art("hills.jpg"), "RGB")[None, :360, :600]
    path = encode(tmp_path / "a.mp4", photo, 30, coded("bt709") + " -chroma_sample_location center")
    scale = "scale=in_color_matrix=bt709:flags=bilinear+accurate_rnd+full_chroma_int,format=rgb24"
    exact = np.frombuffer(ffmpeg("-i", path, "-vf", scale, "-f", "rawvideo", "-"), np.uint8).reshape(photo.shape[1:])
    assert psnr(studio.frame(clip_job(path, (600, 360)))[..., :3], exact) > 50


@pytest.mark.parametrize(
    ("matrix", "turn"),
    [
        ((0, 1, -1, 0), lambda grid: np.rot90(grid, -1)),
        ((0, -1, 1, 0), np.rot90),
        ((-1, 0, 0, -1), lambda grid: np.rot90(grid, 2)),
        ((-1, 0, 0, 1), np.fliplr),
        ((0, 1, 1, 0), lambda grid: grid.swapaxes(0, 1)),
        ((0, -1, -1, 0), lambda grid: np.rot90(grid, 2).swapaxes(0, 1)),
    ],
)
def test_a_phones_clip_stands_upright_at_its_own_size(studio, tmp_path, matrix, turn):
    path = Path(encode(tmp_path / "a.mp4", patches((64, 48)), 30, coded("bt709")))
    data = bytearray(path.read_bytes())
    a, b, c, d = (number << 16 for number in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(data)
    frame = studio.frame({"size": [80, 80], "layers": [{"video": str(path)}]})
    height, width, _ = turn(patches((64, 48))[0]).shape
    assert (frame[..., 3] > 0).sum() == width * height
    shown = frame[40 - height // 2 : 40 + height // 2, 40 - width // 2 : 40 + width // 2]
    assert np.abs(middles(shown, *turn(PATCHES).shape[:2]) - turn(PATCHES)).max() <= 2


def test_pixels_that_are_not_square_and_a_crop(studio, tmp_path):
    path = encode(tmp_path / "a.mp4", patches((32, 48)), 30, coded("bt709") + " -aspect 4:3")
    whole = studio.frame({"size": [64, 48], "layers": [{"video": path}]})
    assert whole[..., 3].min() == 255
    assert np.abs(middles(whole) - PATCHES).max() <= 2
    part = studio.frame({"size": [32, 24], "layers": [{"video": path, "crop": [0.5, 0.5, 0.5, 0.5]}]})
    assert (part == whole[24:, 32:]).all()


def test_a_frame_that_goes_straight_to_the_output_has_the_bytes_of_a_painted_one(studio, tmp_path):
    photo = pixels(art("hills.jpg"), "RGB")[None, :360, :600]
    layer = {"video": encode(tmp_path / "a.mp4", photo, 30, "-pix_fmt yuv420p"), "position": [250, 210]}
    speck = {"frame": [100, 100, 1, 1], "background": "red"}
    straight, painted = (studio.frame({"size": [500, 400], "layers": layers}) for layers in ([layer], [layer, speck]))
    assert np.argwhere((straight != painted).any(axis=2)).tolist() == [[100, 100]]


def test_alpha_in_a_webm(studio, tmp_path):
    frames = np.zeros((2, 32, 48, 4), int) + [200, 40, 40, 255]
    frames[:, :, :16, 3], frames[:, :, 16:32, 3] = 0, 128
    frame = studio.frame(clip_job(encode(tmp_path / "a.webm", frames, 30, "-pix_fmt yuva420p -lossless 1"), (48, 32)))
    assert np.abs(premultiplied(frame) - premultiplied(frames[0])).max() <= 3


@pytest.mark.parametrize(("transfer", "paper"), [("smpte2084", 0.58), ("arib-std-b67", 0.75)])
def test_hdr_is_mapped_with_no_warning(studio, tmp_path, transfer, paper):
    frames = np.repeat([0, round(paper * 255), 255], 16)[None, None, :, None] + np.zeros((2, 32, 48, 3), int)
    tags = f"setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer}"
    options = f"-vf scale=out_color_matrix=bt2020,format=yuv420p10le,{tags} -crf 1"
    job = clip_job(encode(tmp_path / "a.mp4", frames, 30, options), (48, 32))
    black, white, peak = studio.frame(job)[16, 8::16, 1]
    assert black <= 1 and 200 < white < 215 and peak > 252
    assert not studio.run(job).get("warnings")


@pytest.mark.parametrize(("transfer", "levels"), [("arib-std-b67", "tv"), ("smpte2084", "pc"), ("bt709", "tv")])
def test_the_quick_way_for_wide_colours_agrees_with_that_of_photos(studio, tmp_path, transfer, levels):
    def shown(form):
        tags = f"setparams=range={levels}:colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer}"
        options = f"-vf scale=out_color_matrix=bt2020:out_range={levels},format={form},{tags} -qp 0"
        return studio.frame(clip_job(encode(tmp_path / f"{form}.mp4", frames, 30, options), (64, 48)))

    frames = patches((64, 48)) * 0.5 + 60
    assert np.abs(middles(shown("yuv420p10le")).astype(int) - middles(shown("yuv444p10le"))).max() <= 3


@pytest.mark.parametrize(
    ("transfer", "samples"), [("arib-std-b67", np.linspace(0.7, 1, 7)), ("smpte2084", np.linspace(0.5, 0.74, 7))]
)
def test_hdr_keeps_its_highlights_apart(studio, tmp_path, transfer, samples):
    frames = np.repeat(np.round(samples * 255), 16)[None, None, :, None] + np.zeros((2, 32, 112, 3), int)
    tags = f"setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer}"
    options = f"-vf scale=out_color_matrix=bt2020,format=yuv420p10le,{tags} -crf 1"
    levels = studio.frame(clip_job(encode(tmp_path / "a.mp4", frames, 30, options), (112, 32)))[16, 8::16, 1]
    assert np.diff(levels.astype(int)).min() >= 5


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.gif", {"disposal": 2}), ("a.gif", {"disposal": [1, 3, 1, 2]}), ("a.webp", {"lossless": True})],
)
def test_an_animated_picture_plays_with_no_ffmpeg(render, tmp_path, name, options):
    frames = np.zeros((4, 24, 40, 4), np.uint8)
    frames[:, 18:] = [0, 0, 255, 255]
    for index, frame in enumerate(frames):
        frame[2:12, 8 * index : 8 * index + 12] = [255, 60 * index, 0, 255 if name == "a.gif" else 160]
    first, *rest = map(Image.fromarray, frames)
    first.save(tmp_path / name, save_all=True, append_images=rest, duration=[50, 10, 200, 50], **options)
    render(clip_job(name, (40, 24), fps=20), "a.rgba", env={"PATH": "/nowhere"})
    shown = np.fromfile(tmp_path / "a.rgba", np.uint8).reshape(-1, 24, 40, 4)
    # Browsers show a frame of 10 ms for 100 ms.
    expected = by_pillow(tmp_path / name)[0][[0, 1, 1, 2, 2, 2, 2, 3, 3]]
    assert np.abs(premultiplied(shown) - premultiplied(expected)).max() <= 1.5
    assert 'give it as "video"' in render({"size": [9, 9], "layers": [{"image": name}]}, "a.png").stderr


def test_a_long_animation_is_played_from_anywhere(studio, tmp_path, clip):
    ffmpeg("-i", clip, "-vf", "setpts=N/25/TB", "-r", 25, tmp_path / "a.gif")
    job = clip_job({"path": str(tmp_path / "a.gif"), "loop": True, "trim": [2, 9]}, fps=25, duration=2)
    assert numbers(played(studio, job)) == list(range(50, 90)) + list(range(50, 60))


def test_a_clip_in_files_or_a_data_uri(studio, clip):
    assert numbers(studio.frames(clip_job(data_uri(clip)), [2])) == [60]
    assert numbers(studio.frames(clip_job("a", files={"a": data_uri(clip)}), [1])) == [30]


def test_check_and_frames_know_the_clips_length(tmp_path, clip):
    path = save(tmp_path / "job.json", clip_job(clip, output="%d.png"))
    assert json.loads(flipd("check", path, "--json").stdout)["frameCount"] == 91
    flipd("render", path, "--frames", "88-89")
    assert numbers(pixels(tmp_path / "89.png")[None]) == [89]
    assert "frames 0 to 90 only" in flipd("render", path, "--frames", "88-91", status=2).stderr


def test_submit_protects_an_input_that_a_late_frame_would_replace(daemon, tmp_path, clip):
    job = clip_job(clip, output="%d.ppm")
    path = save(tmp_path / "50.ppm", job)
    assert "would replace" in flipd("submit", path, "--socket", daemon.socket, status=2).stderr


def test_a_batch_knows_all_the_files_of_a_job_that_lasts_as_long_as_its_clip(tmp_path):
    numbered(tmp_path / "a.mp4", 6)
    path = save(tmp_path / "a.json", clip_job("a.mp4", output="out/%d.png"))

    def is_skipped():
        return json.loads(flipd("batch", path, "--resume", "--json").stdout)["skipped"] == 1

    assert [is_skipped(), is_skipped()] == [False, True]
    (tmp_path / "out/5.png").unlink()
    assert [is_skipped(), is_skipped()] == [False, True]
    numbered(tmp_path / "a.mp4", 8)
    assert not is_skipped()
    other = save(tmp_path / "b.json", {"size": [8, 8], "output": "out/7.png"})
    assert "is also the output of" in flipd("batch", path, other, status=1).stderr
