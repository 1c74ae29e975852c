import re
import tomllib

import numpy as np
import pytest

from gdcore import InputError
from gdplan.assets import ready_lessons
from gdplan.catalogue import SCENES, default_plan, plan_clips
from gdplan.lesson.reading import open_lesson, validated, without_displaced
from gdplan.lesson.settings import SETTINGS
from gdplan.lesson.writing import lesson_toml
from gdplan.run import Run


def run_of(source=None, **settings):
    return Run.of(open_lesson(source, settings).lesson)


@pytest.mark.parametrize(
    "typed", ["-4,0.5", "(−4, 0.5)", "w=-4,b=0.5", "b = 0.5, w = -4", [-4, 0.5], {"theta0": 0.5, "theta1": -4}]
)
def test_a_start_as_people_type_it(typed):
    assert run_of(start=typed).start.tolist() == [-4, 0.5]


@pytest.mark.parametrize(
    ("typed", "levels"), [(("12",), 12), (7, 7), (("1,2.5",), [1, 2.5]), ([5], [5]), (("path",), "path")]
)
def test_levels_are_a_count_values_or_the_path(typed, levels):
    assert open_lesson(None, {"levels": typed}).lesson.levels == levels


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stpes": 3}, "Did you mean 'steps'"),
        ({"learning_rate": 3}, "Did you mean 'lr'"),
        ({"loss": "msee"}, "Did you mean 'mse'"),
        ({"format": ["ppt"]}, "Did you mean 'pptx'"),
        ({"lr": "nan"}, "finite"),
        ({"lr": 0}, "greater than 0"),
        ({"lr": True}, "number"),
        ({"start": "1,2,3"}, "each parameter that moves"),
        ({"window": "1,0,0,1"}, "lowest value"),
        ({"resolution": "1001x701"}, "even"),
        ({"resolution": "1080x1920"}, "4:3"),
        ({"background": "blurple"}, "opaque colour"),
        ({"generate": {"slope": 1, "nose": 2}}, "Did you mean 'noise'"),
        ({"generate": {"slope": 1, "lr": 2}}, "Move it above"),
        ({"data": "penguins", "points": [[1, 2]]}, "one source"),
        ({"data": "pengiuns"}, "Did you mean 'penguins'"),
        ({"data": "penguins", "x": "flipper_lenght_mm", "y": 6}, "Did you mean 'flipper_length_mm'"),
        ({"x": "TV"}, "--data"),
        ({"slope": 2}, r"\[generate\]"),
        ({"optimizer": "sgd"}, "--batch-size"),
    ],
)
def test_bad_settings_get_one_helpful_line(settings, message):
    with pytest.raises(InputError, match=message) as caught:
        run_of(**settings)
    assert "\n" not in str(caught.value)


def test_flags_override_the_file_and_its_paths_are_relative_to_it(tmp_path, monkeypatch):
    (tmp_path / "week").mkdir()
    (tmp_path / "week/rows.csv").write_text("a,b,c\n1,2,9\n2,4,7\n3,7,1\n")
    (tmp_path / "week/two.toml").write_text('data = "rows.csv"\nx = "a"\ny = "b"\ny_label = "B"\nlr = 0.5\nsteps = 3\n')
    monkeypatch.chdir(tmp_path)
    run = run_of("week/two.toml", lr="0.01", y="c")
    assert (run.trajectory.lr, run.trajectory.steps, run.fit.data.y_name) == (0.01, 3, "c")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_lesson_saved_on_windows(tmp_path, encoding):
    file = tmp_path / "lesson.toml"
    file.write_bytes('points = [[1, 2], [2, 3]]\r\nx_label = "température (°C)"\r\n'.encode(encoding))
    assert run_of(file).fit.data.x_names == ("température (°C)",)


@pytest.mark.parametrize("name", sorted(ready_lessons().keys() - {"advertising"}))
def test_a_resolved_lesson_gives_the_same_run(name):
    run = run_of(name)
    again = Run.of(validated(tomllib.loads(lesson_toml(run.resolved, "", complete=True))))
    assert np.array_equal(again.trajectory.params, run.trajectory.params)
    assert (again.trajectory.stop, again.outcome) == (run.trajectory.stop, run.outcome)


def test_users_text_survives_being_written():
    label = 'a "b" \\ [\n c,\n ] #'
    lesson = open_lesson(None, {"x_label": [label], "text": {"surface.title": label}}).lesson
    assert validated(tomllib.loads(lesson_toml(lesson, "", complete=False))) == lesson


def test_every_example_in_a_new_file_is_a_valid_value():
    for name, setting in SETTINGS.items():
        if setting.example is not None:
            assert getattr(type(open_lesson().lesson).model_validate({name: setting.example}), name) is not None


def test_the_ready_lessons_are_what_they_say(real_data):
    def best(name):
        fit = run_of(name).fit
        line = fit.line(fit.optimum.params)
        return line.weights[0], line.intercept

    assert best("salary") == pytest.approx((500, 1000), rel=0.05)
    assert best("sunshine")[0] == pytest.approx(5.45, abs=0.1)
    assert best("penguins") == pytest.approx((49.68556641, -5780.831358))
    assert run_of("advertising", data=str(real_data / "Advertising.csv")).trajectory.steps == 82


@pytest.mark.parametrize("typed", [r'"data\new.csv"', r"'data\new.csv'", r'"data\\new.csv"', '"data/new.csv"'])
def test_a_path_as_windows_writes_it(tmp_path, typed):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/new.csv").write_text("1,2\n2,5\n")
    (tmp_path / "lesson.toml").write_text(f"data = {typed}\r\n")
    assert run_of(tmp_path / "lesson.toml").fit.data.y.tolist() == [2, 5]


@pytest.mark.parametrize(
    ("key", "name"), [("validation", "test.csv"), ("recordings", "takes"), ("voice", "narrator.onnx")]
)
def test_every_path_may_be_written_as_on_windows(tmp_path, key, name):
    (tmp_path / "lesson.toml").write_text(f'data = "penguins"\nnarrate = true\n{key} = "week3\\{name}"\n')
    assert getattr(open_lesson(tmp_path / "lesson.toml").lesson, key) == str(tmp_path / "week3" / name)


@pytest.mark.parametrize("settings", [{"scene": "batches"}, {"scene": "training", "hidden": 2, "steps": 5, "lr": 0.1}])
def test_the_highest_seed_serves_a_scene_that_needs_a_second(settings):
    assert "result" in plan_clips(run_of(seed=2**32 - 1, **settings))[0].beats


def test_formulas_that_differ_in_a_sign_get_different_folders():
    names = [open_lesson(None, {"function": formula}).name for formula in ("x^2 + y^2", "x^2 - y^2", "../x/y")]
    assert len(set(names)) == 3
    assert all(name.replace("-", "").isalnum() for name in names)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rates": ("1,2,3,4,5",)}, "Cannot use rates = 1,2,3,4,5: it has too many values: give at most 4."),
        ({"lr": "0,1"}, "Cannot use lr = 0,1: write the decimal with a point."),
        ({"steps": 2e9}, "Cannot use steps = 2000000000.0: give a number of at most 1,000,000."),
        ({"levels": "1,a"}, "Cannot use levels = 1,a: in place of a, give a number, as in 0.5."),
        ({"points": [[1, 2], [3]]}, "Cannot use point 2 = [3]: it has too few values: give at least 2."),
        ({"contender": "adam:lr=-1"}, "Cannot use a contender's lr = -1: give a number greater than 0."),
        ({"captions": "maybe"}, "Cannot use captions = maybe: give true or false."),
        ({"y": ["a", "b"]}, "Cannot use y = a, b: give one column's name or number."),
    ],
)
def test_a_value_that_cannot_be_used_gets_a_plain_sentence(settings, message):
    with pytest.raises(InputError) as caught:
        open_lesson(None, settings)
    assert str(caught.value) == message


@pytest.mark.parametrize("name", SETTINGS)
def test_no_value_brings_out_a_traceback_or_the_validators_wording(name):
    for value in ("", "a\nb", -1, 1.5, 1e999, 10**30, True, [], [[1]], [None], [1] * 300, {}, {"a": [1]}, {1: 2}):
        try:
            open_lesson(None, {name: value})
        except InputError as error:
            assert not re.search(r"\n|should|valid(?!ation)|Value error|Field|not a value of", str(error))


@pytest.mark.parametrize(
    "text",
    [
        "[text]\n" + "a." * 1500 + 'a = "b"',
        "a." * 30_000 + "a = 1",
        "[" + '"a" . ' * 30_000 + "a]",
        "text = {" + "a." * 30_000 + "a = 1}",
        "points = " + "[" * 5000 + "]" * 5000,
        "text = " + "{a.a.a.a.a.a.a.a.a.a = " * 150 + "1" + "}" * 150,
    ],
    ids=len,
)
def test_a_file_that_nests_without_end_is_refused(tmp_path, text):
    (tmp_path / "deep.toml").write_text(text)
    with pytest.raises(InputError, match="more than 32 deep"):
        open_lesson(tmp_path / "deep.toml")


@pytest.mark.parametrize(
    ("given", "gone"),
    [
        ({"lr": 1}, set()),
        ({"x": "b"}, {"hold", "plane"}),
        ({"sheet": "2024"}, {"skip_rows"}),
        ({"data": "b.csv"}, {"data", "skip_rows", "hold", "plane"}),
        ({"data": "moved/a.csv"}, {"data", "hold", "plane"}),
        ({"function": "bowl"}, {"data", "skip_rows", "hold", "plane", "degree"}),
    ],
)
def test_settings_go_with_what_they_belong_to(given, gone):
    stored = {"data": "a.csv", "skip_rows": [3], "degree": 2, "hold": ["b"], "plane": "path"}
    assert stored.keys() - without_displaced(stored, given).keys() == gone


@pytest.mark.parametrize("given", [{"data": "b.csv"}, {"hidden": 3}])
def test_other_data_or_a_network_drops_only_the_settings_named_as_tuned(given):
    stored = {"generate": {"slope": 1}, "lr": 0.1, "window": [0, 1, 0, 1], "degree": 2}
    assert {"lr", "window", "degree"} <= without_displaced(stored, given).keys()
    assert without_displaced(stored | {"tuned": ["lr", "degree"]}, given).keys() - {"generate"} == {"window"}


@pytest.mark.parametrize("name", [name for name, entry in SCENES.items() if entry.needs])
def test_a_scene_with_needs_finds_a_lesson_under_the_plain_manim_command(name):
    plan = default_plan([SCENES[name].scene_class.partition(":")[2]])
    assert type(plan).__module__ == SCENES[name].planner.partition(":")[0]


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("lr = .1", "a 0 before the point"),
        ("data: marks.csv", "name = value"),
        ("# y = a + bx\nlr = 0.1\nlr = 0.2\n", r"line 3, column \d+\)\.$"),
        ("```toml\nlr = 0.1\n```", "Delete the lines"),
        ("6.1,17.5\n5.5,9.1", "give it with --data"),
        ("[lesson]\nlr = 0.1", r"Delete the line \[lesson\]"),
        ('loss = "cross-entropy"', "is the loss logistic"),
        ("l2 = 0.1", "'ridge'"),
    ],
)
def test_a_slip_in_a_file_is_told_its_way_out(tmp_path, text, way_out):
    (tmp_path / "week2.toml").write_text(text)
    with pytest.raises(InputError, match=way_out):
        open_lesson(tmp_path / "week2")  # its ending can be left out


def test_a_value_that_lacks_its_quotes():
    with pytest.raises(InputError, match="in quotes if it has spaces"):
        open_lesson("studied", {"x": "hours"})


def test_a_network_drops_what_only_a_linear_model_has():
    stored = {"intercept": False, "start": [1, 2], "hold": "w1", "steps": 5}
    assert without_displaced(stored, {"hidden": 3}) == {"steps": 5}
    assert without_displaced({"start": "zeros"}, {"hidden": 3}) == {"start": "zeros"}


@pytest.mark.parametrize(("shape", "classes"), [("moons", 2), ("blobs", 3), ("wave", 0)])
def test_generated_classes_are_told_apart(shape, classes):
    assert run_of(generate={"shape": shape}, steps=1).objective.classes == classes


def test_a_blank_label_is_no_label():
    assert run_of(points=[[1, 2], [2, 5], [3, 6]], x_label="").fit.data.x_names == ("x",)
