"""Changing a lesson from the page, and keeping it as a file or a command."""

import asyncio
import os
import shlex
import shutil
import sysconfig
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from starlette.requests import Request

import gdcore
from gdlecture.cli.commands import render
from gdlecture.cli.flags import given
from gdlecture.studio import folder
from gdlecture.studio.app import _asked
from gdlecture.studio.controls import controls, for_the_page, parsed, typed_values
from gdlecture.studio.lessons import settings_of
from gdlecture.studio.runs import Runs
from gdlecture.studio.saving import command_for
from gdplan.assets import ready_lessons
from gdplan.lesson.reading import open_lesson
from gdplan.lesson.settings import SETTINGS, Lesson
from gdplan.run import Run

MARKS = {"data": "marks.csv", "x": ["hours"], "y": "mark"}


def test_every_setting_has_a_control_whose_text_reads_back():
    assert controls().keys() == SETTINGS.keys() - {"own_scene"}
    examples = [{name: each.example} for name, each in SETTINGS.items() if each.example is not None]
    examples += [{"levels": [5.0]}, {"start": {"w": -1e-7, "b": 2}}, {"x": ["a, b", "c"]}]
    examples += [{"contender": [{"optimizer": "adam", "name": "Mine, tuned"}]}]
    examples += [settings_of(open_lesson(name).lesson) for name in ready_lessons().keys() - {"advertising"}]
    for settings in examples:
        dumped = Lesson.model_validate(settings).model_dump(
            mode="json", include=set(settings), exclude_unset=True, exclude_none=True
        )
        retyped = {name: parsed(name, text) for name, text in typed_values(dumped).items()}
        assert Lesson.model_validate(retyped) == Lesson.model_validate(settings)


def test_a_dragged_start_gives_the_run_from_there_on_the_same_map(studio):
    settings = MARKS | {"scale": "none", "lr": 0.01, "steps": 1}
    backdrop = studio.ask("run", settings=settings)["backdrop"]["name"]
    for passing in (True, False):
        answer = studio.ask("run", settings=settings, backdrop=backdrop, place=[0, 65], passing=passing)
        # The errors are 13, 10, -2, -1 and -20: they sum to 0, and times the hours to -77.
        assert answer["run"]["points"] == [[0, 65], [pytest.approx(0.01 * 2 * 77 / 5), 65]]
        assert "backdrop" not in answer
        assert answer["settings"]["start"] == [0, 65]
    assert "backdrop" in studio.ask("run", settings=settings, backdrop=backdrop, changes={"start": "900, 900"})


@pytest.mark.parametrize(
    "settings",
    [{"function": "sin(x) + y^2"}, {"points": [[0, 0], [0, 1], [1, 0], [1, 1]], "loss": "mae"}],
)
def test_a_run_does_not_depend_on_the_runs_before_it(settings):
    runs = Runs()
    for start in ([0.1, 0.4], [9, -2], "random", None):
        lesson = open_lesson(None, settings | {"start": start}).lesson
        kept, fresh = runs.of(lesson), Run.of(lesson)
        assert np.array_equal(kept.trajectory.params, fresh.trajectory.params)
        assert np.array_equal(kept.objective.optimum.params, fresh.objective.optimum.params)


def test_a_descent_ends_when_the_page_hangs_up():
    begun, bowl = Event(), Run.of(open_lesson(None, {"function": "x^2"}).lesson).objective

    def answer(question):
        begun.set()
        return gdcore.descend(bowl, lr=1e-9, steps=1_000_000).steps

    async def messages():
        yield {"type": "http.request", "body": b"{}"}
        await asyncio.to_thread(begun.wait)
        yield {"type": "http.disconnect"}

    assert asyncio.run(_asked(answer)(Request({"type": "http"}, messages().__anext__))).status_code == 204


def test_the_tables_on_offer_leave_out_what_other_programs_keep_beside_them(studio):
    for name in ("~$marks.xlsx", "._marks.csv"):
        (studio.folder / name).touch()
    assert studio.ask("sources")["tables"] == ["marks.csv"]


def test_an_edited_table_is_read_again(studio):
    assert studio.ask("run", settings=MARKS)["subject"]["rows"] == 5
    with (studio.folder / "marks.csv").open("a") as file:
        file.write("6,7,90\n")
    assert studio.ask("run", settings=MARKS)["subject"]["rows"] == 6


def test_a_change_takes_along_what_no_longer_applies(studio):
    def after(settings, **changes):
        return studio.ask("run", settings=settings, changes=changes)["settings"]

    tuned = MARKS | {"optimizer": "momentum", "momentum": 0.5, "lr": 0.01, "start": [1, 2], "theme": "light"}
    assert after(tuned, optimizer="adagrad").keys() == tuned.keys() - {"momentum"}
    assert after(tuned, degree="2").keys() == tuned.keys() - {"start"} | {"degree"}
    assert after(tuned, function="x^2").keys() == {"function", "optimizer", "momentum", "theme"}
    assert after(MARKS | {"hidden": [2], "activation": "relu", "steps": 3}, hidden="") == MARKS | {"steps": 3}
    made_up = {"generate": {"slope": 1}, "x_label": ["age"], "lr": 0.1}
    assert after(made_up, generate="slope = 2") == made_up | {"generate": {"slope": 2}}
    assert after(made_up | {"seed": 7}, **MARKS) == MARKS


def test_a_refused_value_blocks_nothing_and_is_taken_once_it_fits(studio):
    assert "“Loss: huber”" in studio.ask("run", 400, settings=MARKS, changes={"huber_delta": "2"})["error"]
    answer = studio.ask("run", settings=MARKS, refused={"huber_delta": "2"}, changes={"steps": "4"})
    assert answer["made"] == ["steps"]
    answer = studio.ask("run", settings=MARKS, refused={"huber_delta": "2"}, changes={"loss": "huber"})
    assert answer["settings"]["huber_delta"] == 2


def test_a_ready_lesson_without_data_takes_the_present_table(studio):
    assert "your own table" in studio.ask("open", 400, name="advertising")["error"]
    (studio.folder / "ads.csv").write_text("TV,radio,sales\n1,2,3\n2,1,4\n4,4,9\n")
    assert studio.ask("open", name="advertising", settings={"data": "ads.csv"})["settings"]["x"] == ["TV", "radio"]


def test_a_pin_is_drawn_only_where_it_is_true(studio):
    pins = [MARKS | {"lr": 0.001}, MARKS | {"degree": 2}, MARKS | {"loss": "mae"}, {"function": "x^2"}]
    same, other_model, *others = studio.ask("run", settings=MARKS, pins=pins)["pins"]
    assert same["lr"] == 0.001
    assert other_model.keys() == {"steps", "losses"}
    assert others == [None, None]


@pytest.mark.parametrize(
    ("base", "changes", "needs_file"),
    [
        ("salary", {"lr": "0.1", "start": "-300, 1500", "captions": False, "format": ["gif", "pptx"]}, False),
        ("logistic", {"x": "bill_depth_mm\nbody_mass_g", "title": "-It's $HOME; `now`"}, False),
        ("ravine-race", {"contender": "gd\nadam:lr=0.1", "resolution": "1440x1080"}, False),
        ("salary", MARKS | {"x": "hours\nsleep, h", "validation": "marks.csv"}, False),
        ("salary", {"text": {"surface.title": 'A "bowl"'}, "symbols": "rate = 'γ'"}, True),
        ("salary", {"x_label": ""}, True),
    ],
)
def test_the_saved_file_and_the_command_hold_the_same_lesson(studio, monkeypatch, base, changes, needs_file):
    monkeypatch.chdir(studio.folder)
    settings = studio.ask("run", settings=studio.ask("open", name=base)["settings"], changes=changes)["settings"]
    command = studio.ask("command", settings=settings, base=None if "data" in changes else base)["command"]
    assert (command is None) == needs_file
    file = studio.ask("save", settings=settings, name="week 2/mine")["file"]
    command = command or studio.ask("command", settings=settings, base=file)["command"]
    words = shlex.split(command)
    flags = render.make_context("render", words[words.index("render") + 1 :]).params
    commanded = open_lesson(flags["lesson"], given({name: flags[name] for name in flags.keys() & SETTINGS.keys()}))
    assert settings_of(commanded.lesson) == settings_of(open_lesson(file).lesson) == settings


def test_the_command_keeps_the_lessons_name_though_another_would_be_shorter(studio):
    (studio.folder / "week2.toml").write_text('function = "x^2"\nlr = 0.1\n')
    command = studio.ask("command", settings={"function": "x^4", "lr": 0.2}, base="week2.toml")["command"]
    assert command.endswith("render week2.toml --function 'x^4' --lr 0.2")


@pytest.mark.parametrize("place", [os.symlink, shutil.copy])
def test_the_command_of_an_installed_tool_is_its_bare_name_and_suits_windows_shells(tmp_path, monkeypatch, place):
    own = shutil.which("gdlecture", path=sysconfig.get_path("scripts"))
    place(own, tmp_path / "gdlecture")
    monkeypatch.setenv("PATH", str(tmp_path))
    lesson = open_lesson(None, {"function": "sin(x)^2+y^2", "start": [-1, 2], "title": "Two wells"}).lesson
    assert command_for(lesson, None).startswith("gdlecture render --function 'sin(x)^2+y^2'")
    monkeypatch.setattr("gdlecture.studio.saving.sys", SimpleNamespace(platform="win32"))
    assert command_for(lesson, None).endswith('--function "sin(x)^2+y^2" "--start=-1,2" --title "Two wells"')


def test_a_folder_on_a_mapped_drive_holds_its_own_files(tmp_path, monkeypatch):
    (tmp_path / "share").mkdir()
    (tmp_path / "H").symlink_to(tmp_path / "share")
    monkeypatch.chdir(tmp_path / "H")
    monkeypatch.setattr(os, "getcwd", lambda: str(tmp_path / "H"))  # Windows does not follow it
    assert folder.relative(folder.inside(tmp_path / "H" / "marks.csv")) == "marks.csv"


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("--scale none gives raw numbers.", "“Scaling: none” gives raw numbers."),
        ("Lower --lr or give --start=-1,2.", "Lower “Learning rate” or give “Start” -1,2."),
        ("Run ./render.sh --narrate in a clone.", "Run ./render.sh --narrate in a clone."),
    ],
)
def test_a_message_names_controls_but_leaves_a_command_as_it_is(message, shown):
    assert for_the_page(message) == shown
