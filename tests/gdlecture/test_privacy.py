"""Files made for sharing hold only what they show, and `refresh` still draws the same clips."""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from pptx import Presentation

import gdlecture as api
from gdcore import InputError
from gdlecture.decks.refresh import refresh_deck
from gdlecture.decks.variants import variants
from gdlecture.media.stamp import Stamp
from gdlecture.rendering import cache, clip_flags
from gdlecture.rendering.pipeline import Options
from gdlecture.rendering.production import Cue, Production, Shot
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from tests.gdlecture.synthetic import video_of

DATA = {"data": "secret_file.csv"}
PRIVATE = {"x": "secret_a", "y": "secret_b", "missing": "secret marker"}
LABELS = {"x_label": "hours", "y_label": "score"}


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    (tmp_path / "secret_folder").mkdir()
    monkeypatch.chdir(tmp_path / "secret_folder")
    Path(DATA["data"]).write_text("secret_a,secret_b,c\n1,2,1\n2,secret marker,3\n3,7,2\n4,8,7\n")
    forget()


def forget():
    """As on another computer."""
    shutil.rmtree(cache.cache_folder() / "flags", ignore_errors=True)


def contents(file):
    if file.suffix != ".pptx":
        return file.read_bytes()
    with ZipFile(file) as deck:
        return b"".join(name.encode() + deck.read(name) for name in deck.namelist())


def test_no_format_holds_a_private_name_and_the_deck_refreshes_to_the_same_clip(tiny):
    formats = ["mp4", "webm", "gif", "png", "pptx", "html"]
    made = api.render(**DATA, **PRIVATE, **LABELS, **tiny, scene="model:data", format=formats)
    assert [file.name for file in made.files if b"secret" in contents(file)] == ["resolved.toml"]

    def refreshed_clip(**flags):
        refresh_deck(made.folder / "lecture.pptx", open_lesson(None, DATA | flags), Options(Path("copy.pptx")))
        return video_of(Presentation("copy.pptx").slides[0].shapes[1]).read()

    clip = (made.folder / "clips/model-data.mp4").read_bytes()
    assert refreshed_clip() == clip
    forget()
    with pytest.raises(InputError, match=r"rendered with --missing, --x, .*Give that again"):
        refreshed_clip()
    assert refreshed_clip(**PRIVATE, **LABELS) == clip


CLASS_LIST = "Student ID,name,mark\n2270415,A,61\n2270100,B,48\n2270933,C,75\n"


@pytest.mark.parametrize("columns", [{}, {"y": "mark"}, {"x": "mark"}])
@pytest.mark.parametrize("read", [str, pd.read_csv])
def test_identifiers_are_refused_before_any_descent(read, columns, tiny, monkeypatch):
    Path("class.csv").write_text(CLASS_LIST)
    monkeypatch.setattr("gdcore.descend", lambda *_, **__: pytest.fail("It descended first."))
    with pytest.raises(InputError, match=r"'Student ID' seems to hold identifiers.*--x and --y"):
        api.render(data=read("class.csv"), **columns, **tiny, out="made")
    assert not Path("made").exists()


def test_identifiers_are_plotted_where_named_and_in_a_stored_lesson():
    Path("class.csv").write_text(CLASS_LIST)
    Path("stored.toml").write_text('data = "class.csv"\n')
    named = Run.to_publish(open_lesson(None, {"data": "class.csv", "x": "Student ID"})).fit.data
    stored = Run.to_publish(open_lesson("stored.toml", {"steps": 3})).fit.data
    assert named.x_names == stored.x_names == ("Student ID",)
    assert named.notices == []
    assert "'Student ID', which seems to hold identifiers" in stored.notices[0]


def stamp(lesson=None, *, sentence="", **flags):
    opened = open_lesson(lesson, DATA | flags)
    shot = Shot("model", "model", "", None, (Cue("data", sentence, 0, 1, None, None),))
    made = Production(opened.name, "", (shot,), (1, 1), 1, (0, 0, 0), True, json.dumps(clip_flags.flags_of(opened)))
    return Stamp.read(Stamp.of(made, [shot]).comment)


def lessons(marks, lesson=None, **flags):
    return {mark: each.lesson for mark, each in variants(open_lesson(lesson, DATA | flags), marks).items()}


def test_a_setting_is_private_unless_listed_and_a_name_unless_said():
    flags = {"lr": 0.1, "added_later": 3, "x": ["age"], "y": "pay", "title": "Week 2"}
    assert clip_flags.public(flags, "The average pay.") == {"lr": 0.1, "y": "pay"}
    assert clip_flags.public(flags | {"y_label": "net pay"}, "The net pay.") == {"lr": 0.1, "y_label": "net pay"}


def test_each_clip_keeps_its_own_flags_unless_they_are_given_again():
    marks = [stamp(lr=lr, seed=seed) for lr, seed in ((0.1, 1), (0.2, 2))]
    cache.cache_folder().mkdir(exist_ok=True)
    for seed in (1, 2):
        clip_flags.remember({"seed": seed})
    assert [(each.lr, each.seed, each.steps) for each in lessons(marks, steps=9).values()] == [(0.1, 1, 9), (0.2, 2, 9)]
    assert [(each.lr, each.seed) for each in lessons(marks, seed=5).values()] == [(0.1, 5), (0.2, 5)]


def test_clips_that_differ_in_a_forgotten_flag_are_never_made_alike():
    plain, first, second = stamp(), stamp(seed=1), stamp(seed=2)
    assert list(lessons([plain, first, second])) == [plain]
    assert list(lessons([plain, first, second], seed=2)) == [second]
    with pytest.raises(InputError, match="differ in --seed"):
        lessons([first, second], seed=3)


def test_a_label_stays_with_its_column_and_never_passes_to_another():
    mark = stamp(x="secret_a", x_label="hours", sentence="More hours.")
    assert list(lessons([mark], x="secret_a")[mark].x_label) == ["hours"]
    with pytest.raises(InputError, match="--x-label"):
        lessons([mark], x="c")


@pytest.mark.parametrize("version", ["salary", 2])
def test_a_deck_never_chooses_which_file_is_read(version):
    flags = json.dumps({"data": "secret_file.csv", "own_scene": ["mine.py"], "lr": 0.1})
    fields = {"gdlecture": version, "lesson": "", "scene": ["model"], "flags": flags, "withheld": ["data"]}
    mark = Stamp.read(json.dumps(fields))
    assert json.loads(mark.flags) == {"lr": 0.1}
    with pytest.raises(InputError, match="rendered with --data"):
        variants(open_lesson("salary"), [mark])
