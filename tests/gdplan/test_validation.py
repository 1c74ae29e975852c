"""Rows that are held out, and classes past two, from a lesson's settings to its trace."""

import io
import json

import numpy as np
import pytest

from gdcore import InputError
from gdlecture.records import write_json
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def run_of(**settings):
    return Run.of(open_lesson(None, settings).lesson)


def traced(run):
    write_json(run, text := io.StringIO())
    return json.loads(text.getvalue())


def table(path, text):
    path.write_text(text)
    return str(path)


@pytest.mark.parametrize("share", [0.25, "0.25", "25%", "0,25"])
def test_a_share_is_held_out_and_scaling_never_sees_it(share):
    points = [[x, x * x] for x in range(20)]
    run = run_of(points=points, validation=share, scale="standard", steps=5)
    x, held = run.objective.data.x[:, 0], run.objective.validation.x[:, 0]
    assert len(held) == 5 and sorted([*x, *held]) == list(range(20))
    for step in traced(run)["steps"]:
        w, b = step["params"]
        assert step["loss"] == pytest.approx(np.mean((w * (x - x.mean()) / x.std() + b - x * x) ** 2))
        assert step["validation_loss"] == pytest.approx(np.mean((w * (held - x.mean()) / x.std() + b - held**2) ** 2))


def test_the_seed_chooses_the_rows_and_a_rare_class_is_trained_on():
    points = [[x, int(x == 4)] for x in range(12)]
    fits = [run_of(points=points, loss="logistic", validation=0.5, seed=seed, steps=1).objective for seed in range(8)]
    assert all(fit.data.y.sum() == 1 and fit.validation.rows == 6 for fit in fits)
    assert len({tuple(fit.validation.x[:, 0]) for fit in fits}) > 4


def test_a_second_file_is_read_as_the_first(tmp_path):
    rows = [f"{n},{['north', 'south', 'west'][n % 3]},{['cat', 'dog', 'emu'][n // 4]}" for n in range(12)]
    first = table(tmp_path / "a.csv", "size,place,animal\n" + "\n".join(rows))
    second = table(tmp_path / "b.csv", "Animal;Note;Place;Size\nEMU;x;West;2,5\ndog;y;west;2,5\ndog;z;;1\n")
    run = run_of(data=first, x=["size", "place"], y="animal", loss="logistic", validation=second, steps=1)
    assert run.objective.validation.x.tolist() == [[2.5, 0, 1], [2.5, 0, 1]]
    assert run.objective.validation.y.tolist() == [2, 1]
    assert traced(run)["steps"][0]["validation_loss"] == pytest.approx(np.log(3))
    assert "In b.csv: Left out row 4, for a missing value; 2 remain." in run.explainer.notices()


def test_numbered_classes_keep_their_numbers_in_a_second_file(tmp_path):
    first = table(tmp_path / "a.csv", "x,y\n1,3\n2,7\n3,3\n4,7\n")
    fit = run_of(data=first, loss="logistic", validation=table(tmp_path / "b.csv", "x,y\n1,7\n"), steps=1).objective
    assert fit.validation.y.tolist() == [1]


@pytest.mark.parametrize(
    ("second", "message"),
    [("x,z\n1,2\n2,3\n", "validation file b.csv.*'y'"), ("x,y\n1,5\n2,3\n", "the class '5'"), (None, "b.csv")],
)
def test_a_second_file_that_does_not_match_is_refused(tmp_path, second, message):
    first = table(tmp_path / "a.csv", "x,y\n1,3\n2,7\n3,3\n4,7\n")
    if second:
        table(tmp_path / "b.csv", second)
    with pytest.raises(InputError, match=message):
        run_of(data=first, loss="logistic", validation=str(tmp_path / "b.csv"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"validation": 1}, "between 0 and 1"),
        ({"validation": 0.001}, "at least one row"),
        ({"function": "bowl", "validation": 0.2}, "applies to a data file"),
        ({"function": "bowl", "hidden": 3}, "applies to a data file"),
        ({"activation": "relu"}, "without a hidden layer"),
        ({"hidden": 3, "hold": "b"}, "learns all of its weights and biases. Leave out hold"),
        ({"steps": 3, "epochs": 3}, "one of them"),
        ({"generate": {"shape": "moons", "slope": 2}}, "for a line"),
        ({"generate": {"shape": "mons"}}, "moons"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        run_of(**settings)


@pytest.mark.parametrize("words", [["yes", "no"] * 6 + ["yse"], ["yes", "no", "y"] * 4])
def test_a_slip_of_the_keyboard_is_not_a_third_class(words):
    with pytest.raises(InputError, match="look like a slip"):
        run_of(points=list(enumerate(words)), loss="logistic")


@pytest.mark.parametrize("hidden", ["4,3", "4x3", [4, 3]])
def test_a_networks_trace_has_no_optimum(hidden):
    run = run_of(generate={"shape": "blobs"}, loss="logistic", hidden=hidden, lr=0.5, epochs=2, batch_size=50)
    trace = traced(run)
    assert len(trace["names"]) == 12 + 15 + 12 and [step["epoch"] for step in trace["steps"]] == [0, 0, 0, 1, 1, 1, 2]
    assert trace["optimum"] is trace["fit"] is trace["best_fit"] is None
    assert (Run.of(run.resolved).trajectory.params == run.trajectory.params).all()


@pytest.mark.parametrize(
    ("y", "loss"), [("abcabc", "logistic"), ([3, 7] * 3, "logistic"), ([0, 1, 2] * 2, "mse"), (range(6), "mse")]
)
def test_the_automatic_loss_follows_y(y, loss):
    run = run_of(points=list(enumerate(y)), loss="auto", steps=2)
    assert run.objective.loss.name == run.resolved.loss == loss


@pytest.mark.parametrize(
    ("settings", "added"),
    [
        ({"batch_size": 4}, {"batches"}),
        ({"optimizer": "adam", "validation": 0.3}, {"momentum", "overfitting"}),
        ({"generate": {"shape": "moons"}, "loss": "logistic"}, {"boundary", "weights"}),
        ({"generate": {"shape": "blobs"}, "loss": "auto"}, {"boundary", "backprop", "training"}),
        ({"hidden": 2, "optimizer": "adam"}, {"network", "backprop", "training"}),
    ],
)
def test_the_scenes_follow_from_the_settings(settings, added):
    assert set(run_of(steps=2, **settings).scenes) - set(run_of().scenes) == added


def test_a_y_of_words_points_to_the_loss_for_classes():
    with pytest.raises(InputError, match="--loss logistic"):
        run_of(data="penguins", x="body_mass_g", y="species")


def test_the_boundary_lesson_leaves_its_columns_behind_with_its_table(tmp_path):
    own = table(tmp_path / "a.csv", "hours,passed\n1,no\n2,yes\n3,no\n4,yes\n")
    assert Run.of(open_lesson("boundary", {"data": own}).lesson).objective.data.x_names == ("hours",)
    assert open_lesson("boundary", {"hidden": 3}).lesson.y == "sex"
