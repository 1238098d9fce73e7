import random
import shutil

import numpy as np
import pytest
from PIL import Image
from support import flipd, psnr

FONTS = "/usr/share/fonts/truetype/dejavu/"


def label(text, size=(200, 100), ratio=1, **keys):
    text = {"string": text, "font": "DejaVu Sans", "size": 24, **keys}
    return {"size": list(size), "pixelRatio": ratio, "layers": [{"text": text}]}


def ink(frame):
    rows, columns = np.nonzero(frame[..., 3] > 60)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def lines(frame):
    return int((np.diff((frame[..., 3].max(axis=1) > 60).astype(int), prepend=0) == 1).sum())


@pytest.mark.parametrize("text", ["HHH", "שלום"])
def test_placing(text, studio):
    left, centre, right = (ink(studio.frame(label(text, align=align))) for align in ("left", "center", "right"))
    assert left[0] < 4 and right[2] > 196
    assert (centre[0] + centre[2]) / 2 == pytest.approx(100, abs=1.5)
    assert (centre[1] + centre[3]) / 2 == pytest.approx(50, abs=3)


def test_size_weight_and_colour(studio):
    regular, bold = (studio.frame(label("H", weight=weight, color="#ff8000")) for weight in (400, 700))
    # DejaVu Sans has capitals of 0.729 em.
    assert ink(regular)[3] - ink(regular)[1] == pytest.approx(24 * 0.729, abs=1.5)
    assert bold[..., 3].sum() > 1.5 * regular[..., 3].sum()
    assert bold[bold[..., 3] == 255][0].tolist() == [255, 128, 0, 255]


def test_wrapping_and_shrinking(studio):
    assert [lines(studio.frame(label(text))) for text in ("HHHH", "HHHHHH HHHHHH", "H\nH\nH")] == [1, 2, 3]
    assert np.array_equal(studio.frame(label("fits", shrink=True)), studio.frame(label("fits")))
    word = studio.frame(label("H" * 30, shrink=True))
    assert lines(word) == 1 and ink(word)[2] - ink(word)[0] > 190
    _, top, _, bottom = ink(studio.frame(label("HHH " * 40, shrink=True)))
    assert 0 < top < 16 and 84 < bottom < 100


def test_text_is_never_markup(studio):
    assert ink(studio.frame(label("<b>x</b>")))[2] > 150
    assert ink(studio.frame(label("&amp;")))[2] > ink(studio.frame(label("&")))[2] + 20


def test_sharp_and_alike_at_any_scale(studio):
    small, large = (studio.frame(label("Quick brown foxes jump", ratio=ratio))[..., 3] for ratio in (1, 8))
    assert psnr(small, large.reshape(100, 8, 200, 8).mean(axis=(1, 3))) > 32
    assert ((large > 20) & (large < 235)).sum() < 0.2 * (large >= 235).sum()
    scaled = label("Quick brown foxes jump", size=(1600, 800))
    scaled["layers"][0] |= {"size": [200, 100], "scale": 8}
    assert np.array_equal(studio.frame(scaled)[..., 3], large)


def test_other_scripts_and_emoji(studio):
    for text in ("naïve Ångström", "漢字かな", "مرحبا", "🎉"):
        assert studio.run(label(text))["warnings"] == []
    emoji = studio.frame(label("🎉"))
    assert np.ptp(emoji[emoji[..., 3] == 255][:, :3], axis=1).max() > 100
    # Arabic letters join, so the word is narrower than its letters alone.
    assert ink(studio.frame(label("ببب")))[0] > ink(studio.frame(label("ب\u200cب\u200cب")))[0] + 5


def test_a_font_file_serves_only_its_own_job(serve, tmp_path):
    daemon = serve("--workers", 1)
    before = daemon.frame(label("Fonts", font="sans"))
    for name, family in (("DejaVuSerif", "DejaVu Serif"), ("DejaVuSansMono", "DejaVu Sans Mono")):
        shutil.copy(f"{FONTS}{name}.ttf", tmp_path / "own.ttf")
        own = daemon.frame(label("Fonts", font="own.ttf"), base=tmp_path)
        assert np.array_equal(own, daemon.frame(label("Fonts", font=family)))
    # The trailing joiner draws nothing, and makes the worker set the text anew.
    assert np.array_equal(daemon.frame(label("Fonts\u2060", font="sans")), before)
    (tmp_path / "own.ttf").write_text("not a font")
    problem = daemon.request("POST", "/v1/jobs", label("x", font="own.ttf"), base=tmp_path).json
    assert (problem["status"], problem["pointer"]) == (422, "/layers/0/text/font")


def test_a_worker_with_many_font_files_is_replaced(serve, tmp_path):
    daemon = serve("--workers", 1)
    first, expected = daemon.workers, daemon.frame(label("Fonts", font="DejaVu Serif"))
    for number in range(28):
        shutil.copy(f"{FONTS}DejaVuSerif.ttf", tmp_path / f"{number}.ttf")
        assert np.array_equal(daemon.frame(label("Fonts", font=f"{number}.ttf"), base=tmp_path), expected)
    assert daemon.workers != first


WORDS = {
    "Latin": ["a", "office", "wharf,", "(1984)", "Wave", "x" * 40],
    "Hebrew": ["שלום", "עולם,", "(1984)", "abc"],
    "Han": ["漢字", "かな。", "字字字字"],
}


@pytest.mark.parametrize("script", WORDS)
@pytest.mark.parametrize("ending", ["\n", "\r\n\r\n", "\n12, 34!\n", "\nשלום!\n12, 34!\nabc!\n"])
def test_a_long_text_is_set_as_a_short_one_is(script, ending, studio):
    words = " ".join(random.Random(1).choices(WORDS[script], k=280))
    text = f"{WORDS[script][0]} {words}{ending}."
    # Empty lines around the text leave it in its place, and make it too long to be set whole.
    assert 1024 < len(text.encode()) < 4096
    short, long = (studio.frame(label(gap + text + gap, size=(500, 4000))) for gap in ("", "\n" * 2500))
    assert lines(short) > 20
    assert psnr(short, long) > 50


def test_the_middle_of_a_text_of_very_many_lines_shows(studio):
    few, many = (studio.frame(label("a\n" * count + "Middle" + "\nb" * count, shrink=False)) for count in (5, 24_000))
    assert lines(few) >= 3
    assert psnr(few, many) > 50


def test_a_long_text_shrinks_to_fit(studio):
    _, top, _, bottom = ink(studio.frame(label("HHH " * 3000, size=(800, 600), shrink=True)))
    assert 0 < top < 20 and 580 < bottom < 600


@pytest.mark.parametrize(
    "words",
    [
        ["ថ្ងៃនេះ", "យើង", "ទៅលេង", "សមុទ្រ", "ជាមួយ", "គ្រួសារ"],
        ["ມື້ນີ້", "ພວກເຮົາ", "ໄປ", "ທ່ຽວ", "ທະເລ", "ກັບ", "ຄອບຄົວ"],
        ["ကျွန်တော်", "မိသားစု", "နှင့်", "ပင်လယ်", "သို့", "သွား", "သည်"],
    ],
    ids=["Khmer", "Lao", "Burmese"],
)
def test_a_script_without_spaces_wraps_between_words(words, studio):
    job = label("".join(words), size=(130, 400))
    assert studio.run(job)["warnings"] == []
    wrapped = studio.frame(job)
    assert ink(wrapped)[3] - ink(wrapped)[1] > 60
    spans = [{"string": word, "color": ["red", "blue"][index % 2]} for index, word in enumerate(words)]
    assert psnr(studio.frame(label(None, size=(130, 400), spans=spans))[..., 3], wrapped[..., 3]) > 35


@pytest.mark.parametrize("count", [1, 400], ids=["whole", "in blocks"])
def test_direction_orders_a_paragraph_whatever_its_first_letter(count, studio):
    def drawn(words, **keys):
        return studio.frame(label("\n".join([words] * count), size=(300, 60), shrink=False, **keys))

    assert np.array_equal(drawn("iPhone חדש!", direction="rtl"), drawn("\u200fiPhone חדש!"))
    assert np.array_equal(drawn("חדש iPhone!", direction="ltr"), drawn("\u200eחדש iPhone!"))
    assert psnr(drawn("iPhone חדש!", direction="rtl"), drawn("iPhone חדש!")) < 25


def test_a_slideshows_caption_that_starts_with_a_name_runs_right_to_left(tmp_path):
    Image.new("RGB", (64, 48)).save(tmp_path / "a.png")

    def drawn(caption):
        (tmp_path / "c.csv").write_text(f"file,caption\na,{caption}\n")
        flipd("pan", "a.png", "--captions", "c.csv", "--times", 0, "-o", "a.ppm", cwd=tmp_path)
        return (tmp_path / "a.ppm").read_bytes()

    assert drawn("iPhone החדש שלי!") == drawn("\u200fiPhone החדש שלי!")


def test_thousands_of_labels_are_drawn_as_each_is_alone(serve):
    def cell(index):
        return {"frame": [index % 50 * 32, index // 50 * 16, 32, 16], "text": {"string": str(index), "size": 9}}

    # So little memory makes the worker drop textures in the middle of the frame.
    daemon = serve("--workers", 1, "--limit", "workerMemory=400M")
    crowd = daemon.frames({"size": [1600, 1600], "layers": [cell(index) for index in range(5000)]}, [0, 1])
    row = daemon.frame({"size": [1600, 1600], "layers": [cell(index) for index in range(4950, 5000)]})
    assert row[-16:].any()
    assert np.array_equal(crowd[0, -16:], row[-16:]) and np.array_equal(crowd[0], crowd[1])
