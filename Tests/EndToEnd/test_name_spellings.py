"""Names that a Mac or Windows spells in another way than the disk does."""

import shutil
from unicodedata import normalize

import pytest
from support import art, flipd, pixels, save

pytest_plugins = ["previewing"]

TYPED, STORED = (normalize(form, "été/café й.png") for form in ("NFC", "NFD"))
BATCH = ["batch", "t.json", "--data", "t.csv"]


def put(path, name="star.png"):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(art(name), path)
    return path


def showing(name, **keys):
    return {"size": [16, 16], "layers": [{"image": name}], "output": "out.png", **keys}


def drawn(folder, name, *command):
    flipd(*(command or ["render"]), save(folder / "job.json", showing(str(name))))
    return pixels(folder / "out.png").tobytes()


@pytest.mark.parametrize(("named", "stored"), [(TYPED, STORED), (STORED, TYPED), (TYPED, "e\u0301té/café и\u0306.png")])
def test_any_normalization_of_any_step_opens_the_file(named, stored, tmp_path):
    put(tmp_path / stored)
    assert drawn(tmp_path, named) == drawn(tmp_path, art("star.png"))


def test_the_very_name_wins(tmp_path):
    put(tmp_path / STORED, "ace.png")
    put(tmp_path / TYPED, "star.png")
    assert drawn(tmp_path, STORED) == drawn(tmp_path, art("ace.png")) != drawn(tmp_path, TYPED)


def test_a_daemon_opens_it_in_a_root_and_is_sent_it_from_elsewhere(serve, tmp_path):
    expected = drawn(tmp_path, put(tmp_path / "root" / STORED))
    put(tmp_path / "elsewhere" / STORED)
    daemon = serve("--shared", "--root", tmp_path / "root")
    for folder in ("root", "elsewhere"):
        assert drawn(tmp_path / folder, TYPED, "submit", "--socket", daemon.socket) == expected


def test_a_batch_follows_and_protects_the_file_that_it_opens(tmp_path):
    put(tmp_path / STORED)
    save(tmp_path / "t.json", showing("{{v}}"))
    (tmp_path / "t.csv").write_text(f"v\n{TYPED}\n")
    assert "1 rendered" in flipd(*BATCH, cwd=tmp_path).stdout
    assert "1 up to date" in flipd(*BATCH, "--resume", cwd=tmp_path).stdout
    put(tmp_path / STORED, "ace.png")
    assert "1 rendered" in flipd(*BATCH, "--resume", cwd=tmp_path).stdout
    assert "would replace" in flipd(*BATCH, "-o", STORED, cwd=tmp_path, status=1).stderr
    save(tmp_path / "t.json", showing(TYPED))
    assert "would replace" in flipd("render", "t.json", "-o", STORED, cwd=tmp_path, status=2).stderr
    flipd(*BATCH, cwd=tmp_path)


@pytest.mark.parametrize(
    ("named", "offered"),
    [
        ("Art/Cards/ACE.PNG", "art/cards/ace.png"),
        (".\\art\\cards\\ace.png", "art/cards/ace.png"),
        ("..\\Up.png", "../up.png"),
        (TYPED.upper().replace("/", "\\"), STORED),
    ],
)
def test_another_case_or_a_backslash_is_offered_the_file(named, offered, tmp_path):
    put(tmp_path / "job" / offered)
    said = flipd("check", save(tmp_path / "job/job.json", showing(named)), status=2).stderr
    assert f'does not exist; did you mean "{offered}"?' in said


def test_a_confined_daemon_and_a_value_learn_no_names(serve, tmp_path):
    folder = tmp_path / "root"
    for path in (folder / STORED, folder / "Hard.png", tmp_path / "outside" / STORED):
        put(path)
    (folder / normalize("NFD", "ü")).symlink_to(tmp_path / "outside")
    save(folder / "t.json", showing("{{v}}", output={"format": "png"}))
    confined = serve("--shared", "--root", folder)
    free = serve("--templates", folder)

    def answers(name):
        posted = confined.request("POST", "/v1/jobs", showing(f"{folder}/{name}", output={"format": "png"}))
        return posted, free.request("GET", "/v1/templates/t.png", v=name)

    assert [answer.status for answer in answers(TYPED)] == [202, 200]
    for name in ("hard.png", "..\\outside\\" + TYPED.replace("/", "\\")):
        assert all("does not exist; check the path" in answer.json["detail"] for answer in answers(name))
    for there, missing in zip(answers(f"ü/{TYPED}"), answers("ü/gone.png"), strict=True):
        assert there.status >= 400 and (there.status, there.json["code"]) == (missing.status, missing.json["code"])


def test_the_preview_follows_it_and_its_form_stays_in_bounds(preview, tmp_path):
    put(tmp_path / "private/secret.png")
    job = save(tmp_path / "job/job.json", showing("{{v}}", values={"v": TYPED}))
    (tmp_path / "job" / normalize("NFD", "ü.png")).symlink_to(tmp_path / "private/secret.png")
    running = preview(job)
    assert running.state()["mistakes"]
    put(tmp_path / "job" / STORED)
    first = running.state()
    assert first["mistakes"] == [] and running.state() == first
    put(tmp_path / "job" / STORED, "ace.png")
    assert running.state()["scene"]["revision"] != first["scene"]["revision"]
    for typed in ("ü.png", "..\\private\\SECRET.png"):
        (mistake,) = running.type(v=typed)["mistakes"]
        assert "secret.png" not in mistake["detail"]
