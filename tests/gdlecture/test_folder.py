"""Where outputs go, and what they may replace."""

from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import gdlecture as api
from gdcore import InputError
from gdlecture.rendering.folder import OutputFolder, write_whole
from gdlecture.rendering.naming import default_folder, mark_owner, safe_name
from gdlecture.rendering.protection import Protection, input_files
from gdplan.lesson.reading import open_lesson

ROWS = "a,b\n1,2\n2,5\n3,6\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name, rows=ROWS):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(rows)
    return name


def taken_folder(data):
    opened = open_lesson(None, {"data": data})
    (folder := default_folder(opened)).mkdir(parents=True, exist_ok=True)
    mark_owner(folder, opened)
    return folder.as_posix()


@pytest.mark.parametrize(
    ("file", "folder"),
    [("...csv", "lesson"), ("NUL.csv", "NUL_"), ("com1.x.csv", "com1_.x"), ("é" * 120 + ".csv", "é" * 50)],
)
def test_odd_names_give_a_safe_folder(file, folder):
    assert taken_folder(table(file)) == f"out/{folder}"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from('./\\ :*"\n\udcffaé中'), max_size=120) | st.text())
@example("aux .txt")
def test_any_name_becomes_one_plain_part(name):
    safe = safe_name(name)
    assert PureWindowsPath(safe).parts == Path(safe).parts == (safe,)
    assert 0 < len(safe.encode()) < 110
    assert safe == safe.strip(". ")
    assert safe.partition(".")[0].strip().upper() not in ("AUX", "NUL", "CON")


def test_files_of_one_name_keep_a_folder_each_even_when_the_project_moves(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir("project")
    files = [table(name) for name in ("a/data.csv", "b/data.csv", "a/data.txt")]
    folders = ["out/data", "out/data-2", "out/data-3"]
    assert list(map(taken_folder, files)) == folders
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir(Path("project").rename("moved"))
    table(files[1], ROWS + "4,9\n")
    assert list(map(taken_folder, files[::-1])) == folders[::-1]


def test_a_second_file_of_the_same_name_leaves_the_first_ones_video(tiny):
    first = api.render(data=table("a/data.csv"), scene="title", **tiny)
    video = first.video.read_bytes()
    second = api.render(data=table("b/data.csv", ROWS.replace("a,b", "c,d")), scene="title", **tiny)
    assert (first.folder, second.folder) == (Path("out/data"), Path("out/data-2"))
    assert first.video.read_bytes() == video


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
def test_an_input_is_not_overwritten_by_force_or_through_a_link(link):
    target = data = Path(table("d.svg"))
    if link:
        link(target := Path("link.svg"), data)
    protection = Protection(input_files(open_lesson(None, {"data": "d.svg"})), force=True)
    with pytest.raises(InputError, match="is an input"):
        write_whole(target, lambda draft: draft.write_text("figure"), protection)
    with pytest.raises(InputError, match="is an input"):
        OutputFolder(Path(), protection).publish({target.name: Path(table("source"))})
    assert target.read_text() == ROWS


def test_every_file_that_a_lesson_names_is_an_input():
    Path("week.toml").write_text('data = "d.csv"\nnarrate = true\nvoice = "v.onnx"')
    table("d.csv")
    names = {file.name for file in input_files(open_lesson("week.toml", {"own_scene": ["mine.py"]}))}
    assert names == {"week.toml", "d.csv", "v.onnx", "v.onnx.json", "mine.py"}


def test_the_plot_never_replaces_its_data(gdlecture):
    assert "is an input" in gdlecture("trace", "--data", table("d.svg"), "--plot", "d.svg", "--force", status=2).stderr
    assert Path("d.svg").read_text() == ROWS


def publish(text, names, withdrawn=()):
    files = dict.fromkeys(names, Path(table("source", text)))
    OutputFolder(Path("out"), Protection([], force=False)).publish(files, withdrawn)


def published():
    return {file.name: file.read_text() for file in Path("out").glob("[!.]*")}


@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [
        (PermissionError(13, "in use"), InputError, "out.c: it is open in another program.*Close it"),
        (OSError("disk"), OSError, "disk"),
        (KeyboardInterrupt("stop"), KeyboardInterrupt, "stop"),
    ],
)
def test_a_swap_that_fails_halfway_leaves_the_old_files_together(monkeypatch, failure, raised, message):
    replace = Path.replace

    def fails_at_c(self, target):
        if target.name == "c":
            raise failure
        return replace(self, target)

    publish("old", "acd")
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", fails_at_c)
        with pytest.raises(raised, match=message):
            publish("new", "abcd")
    assert published() == dict.fromkeys("acd", "old")
    publish("newer", "abcd")
    assert published() == dict.fromkeys("abcd", "newer")


def test_a_file_is_withdrawn_only_while_it_is_ours():
    publish("old", "abc")
    table("out/b", "edited"), table("out/d", "mine")
    publish("new", "a", withdrawn="bcde")
    assert published() == {"a": "new", "b": "edited", "d": "mine"}


def test_left_over_files_are_a_pattern_only_where_all_that_it_matches_are_old():
    folder = OutputFolder(Path("out"), Protection([], force=False))
    names = ["lecture.mp4", *(f"clips/{stem}.{kind}" for stem in "abcd" for kind in ("gif", "mp4"))]
    folder.publish(dict.fromkeys(names, Path(table("made"))))
    assert folder.left_over(["clips/a.gif"]) == ["clips/*.mp4", *(f"clips/{stem}.gif" for stem in "bcd"), "lecture.mp4"]
