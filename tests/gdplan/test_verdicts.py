"""What is said of a run is true of it."""

import tomllib

import numpy as np
import pytest

from gdcore import InputError, Outcome
from gdlecture import report
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.lesson.writing import lesson_toml
from gdplan.run import Run
from tests.gdplan import second_opinion
from tests.gdplan.second_opinion import run_of

PRESSURE = [[0, 1013.2], [1, 1012.6], [2, 1012.3], [3, 1011.5], [4, 1011.1], [5, 1010.4]]
TWO_X = [[1, 0, 3], [0, 1, 4], [1, 1, 6], [2, 1, 8]]
THREE_X = [[a, b, c, a + 2 * b + 3 * c + 4] for a, b, c in ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (2, 1, 3))]


def ready(name=None, **settings):
    return Run.of(open_lesson(name, settings).lesson)


def printed(run):
    return " ".join([*report.notices(run), *report.summary(run)])


def spoken(run):
    return " ".join(plain(beat.sentence) for clip in plan_clips(run) for beat in clip.plan.frame.beats.values())


@pytest.mark.parametrize("seed", range(30))
def test_what_is_said_of_random_data(seed):
    second_opinion.check_data_lesson(second_opinion.data_lesson(seed))


@pytest.mark.parametrize("seed", range(15, 35))
def test_what_is_said_of_random_formulas(seed):
    second_opinion.check_formula_lesson(*second_opinion.formula_lesson(seed))


@pytest.mark.parametrize(
    ("name", "start", "lr", "steps", "outcome"),
    [
        ("salary", [-300, 1500], 0.06, 428, "converged"),
        ("four-points", [1, 1], 0.01, 30, "crawling"),
        ("local-minimum", [0.35, 1.3], 0.1, 46, "local"),
        ("logistic", [-1, -1.4], 2, 622, "converged"),
        ("penguins", [-500, 3000], 0.2, 566, "converged"),
        ("ravine-race", [-8.5, 2.8], 0.1, 120, "crawling"),
        ("ridge-lasso", [-30, 5], 0.1, 51, "converged"),
        ("saddle", [-1.7, 0.02], 0.1, 30, "endless"),
        ("stochastic", [-400, 1600], 0.03, 300, "hovering"),
        ("sunshine", [-4, 30], 0.01, 2103, "converged"),
    ],
)
def test_a_ready_lesson_keeps_its_released_numbers(name, start, lr, steps, outcome):
    run = ready(name)
    assert (run.start.tolist(), run.trajectory.lr, run.trajectory.steps, run.outcome) == (start, lr, steps, outcome)


@pytest.mark.parametrize("name", ["salary", "penguins", "sunshine", "multiple"])
def test_a_ready_lesson_ends_at_the_least_squares_fit(name):
    run = ready(name)
    line, data = run.fit.line(run.trajectory.params[-1]), run.fit.data
    best = np.linalg.lstsq(np.column_stack([data.x, np.ones(data.rows)]), data.y)[0]
    assert [*line.weights, line.intercept] == pytest.approx(best, rel=2e-3)


def test_a_slope_of_the_wrong_sign_has_not_converged():
    run = run_of({"points": PRESSURE, "start": "0,0", "lr": 0.01, "steps": 1000})
    assert (run.outcome, run.objective.optimum.params[0]) == (Outcome.CRAWLING, pytest.approx(-0.5514, abs=1e-4))
    assert "converged on" not in spoken(run)


def test_a_run_that_is_nearly_there_is_still_moving(real_data):
    settings = {"scale": "none", "loss": "half-mse", "lr": 0.02, "start": "0,0", "steps": 1500}
    run = ready(data=real_data / "ex1data1.txt", **settings)
    assert run.outcome == Outcome.CRAWLING
    assert "Best fit: y = 1.193 x − 3.896" in printed(run)


@pytest.mark.parametrize(
    ("settings", "outcome", "words"),
    [
        ({"function": "(x+y-1)^2"}, "converged", "(lowest 0)"),
        ({"function": "(x-3)^2", "start": [8, 0], "lr": 0.3}, "converged", "from 25 to"),
        ({"function": "(x-1000)^2+y^2"}, "converged", "Ended at: x = 1,000, y = 0"),
        ({"function": "bowl", "window": "1,3,1,3"}, "converged", "outside the window"),
        ({"loss": "mae", "lr": 10000}, "thrown", "from 829.8 to 7,865.82"),
        ({"function": "log(x^2+y^2)"}, "thrown", "not coming down"),
        ({"function": "x^2-y^2", "start": "0,0"}, "stalled", "at lr 0.1:"),
        ({"function": "x^2+y^2", "start": "0,0"}, "resting", "at lr 0.1:"),
        ({"function": "x^2+y^2", "start": "1e6,3"}, "converged", "Minimum:  x = 0, y = 0"),
        ({"function": "x^2 + y"}, "endless", "no minimum to reach"),
        ({"function": "exp(x) + y^2"}, "endless", "no minimum in sight"),
        ({"batch_size": 3, "start": "511,974.4"}, "hovering", "Hovering"),
    ],
)
def test_verdicts(settings, outcome, words):
    run = ready(**settings)
    assert (run.outcome, words in printed(run), "diverge" in printed(run)) == (outcome, True, False)
    assert "×10¹." not in spoken(run)


def test_a_formula_has_nothing_to_hold():
    with pytest.raises(InputError, match="hold applies"):
        ready(function="bowl", hold="x")


def test_automatic_batches_on_many_columns_come_down():
    rows = np.random.default_rng(0).normal(size=(2000, 31))
    rows[:, -1] = rows[:, -1] + rows[:, 0] > 0
    run = run_of({"points": rows.tolist(), "loss": "logistic", "batch_size": 8, "steps": 600})
    lowest = run.objective.optimum.loss
    assert run.trajectory.losses[-100:].mean() - lowest < 0.15 * (np.log(2) - lowest)


def test_a_race_in_which_all_diverge_has_no_winner():
    assert "no winner" in spoken(ready(scene="race", contender=["gd:lr=1", "momentum:lr=2"]))


def test_a_rate_that_only_crawls_is_not_advised():
    run = ready("penguins", scale="none", lr=0.01)
    assert "only crawls here, but --scale standard" in printed(run)
    assert "would work" not in spoken(run)


def test_an_automatic_run_that_crawls_names_an_optimiser_that_arrives():
    x = np.random.default_rng(0).normal(size=(30, 2)) * (1, 1000)
    settings = {"points": np.column_stack([x, x @ (3, 0.002)]).tolist(), "intercept": False}
    assert "but --optimizer adam converges" in printed(run_of(settings))
    assert run_of(settings | {"optimizer": "adam"}).trajectory.params[-1] == pytest.approx([3, 0.002], rel=1e-3)


def test_classes_that_share_an_x_are_not_split_perfectly():
    run = run_of({"points": [[1, 0], [2, 0], [2, 1], [3, 1]], "loss": "logistic"})
    assert (run.outcome, "perfectly" in printed(run) + spoken(run)) == (Outcome.ENDLESS, False)


def test_a_rare_class_converges():
    run = run_of({"points": [[x, int(x in (88, 93, 96, 98, 99))] for x in range(100)], "loss": "logistic"})
    line = run.fit.line(run.trajectory.params[-1])
    assert run.outcome.arrived
    assert [*line.weights, line.intercept] == pytest.approx([0.30953195, -29.489124], rel=2e-4)


def test_three_columns_and_none_for_the_intercept():
    assert "Fit:      y = 1 x₁ + 2 x₂ + 3 x₃ + 4" in printed(run_of({"points": THREE_X}))
    through_origin = run_of({"points": [[1, 2], [2, 4], [3, 7]], "intercept": False})
    assert through_origin.trajectory.params[-1] == pytest.approx([31 / 14], rel=1e-4)


def test_one_step_on_two_columns_moves_the_intercept_too():
    run = run_of({"points": TWO_X, "scale": "none", "start": "zeros", "lr": 0.1, "steps": 1}).trajectory
    assert [run.losses[0], *run.params[1]] == pytest.approx([31.25, 1.25, 0.9, 1.05])


@pytest.mark.parametrize(
    ("start", "expected"),
    [("1,2,3", [1, 2, 3, 0]), ("w2=5,b=1", [0, 5, 0, 1]), ("θ₀=1; theta_3=2", [0, 0, 2, 1]), ({"a1": 7}, [7, 0, 0, 0])],
)
def test_a_start_in_any_notation(start, expected):
    assert run_of({"points": THREE_X, "start": start, "steps": 1}).start.tolist() == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hold": "w9"}, "Unknown parameter"),
        ({"hold": "b,theta0"}, "twice"),
        ({"hold": "w1,w2,w3,b"}, "no parameter to move"),
        ({"plane": "w1,theta1"}, "two different"),
        ({"plane": "w1,b", "hold": "b"}, "Unknown parameter"),
        ({"start": "1,2"}, "each parameter"),
        ({"degree": 2}, "as many rows"),
    ],
)
def test_settings_that_cannot_be_met_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        run_of({"points": THREE_X} | settings)


@pytest.mark.parametrize("loss", ["mse", "mae", "huber", "logistic"])
@pytest.mark.parametrize(
    "settings",
    [{"hold": "b", "lasso": 0.01}, {"hold": "w2=0.5", "ridge": 0.1, "start": "random"}, {"hold": "w1", "degree": 2}],
)
def test_the_resolved_lesson_repeats_a_run_with_held_parameters(loss, settings):
    rows = np.random.default_rng(1).normal(size=(40, 3)) * (1, 30, 1)
    rows[:, 2] = rows[:, 2] > 0
    run = run_of({"points": rows.tolist(), "loss": loss, "steps": 20} | settings)
    again = run_of(tomllib.loads(lesson_toml(run.resolved, "", complete=True)))
    assert np.array_equal(run.trajectory.params, again.trajectory.params)
    assert np.array_equal(run.fit.model.held, again.fit.model.held, equal_nan=True)


@pytest.mark.parametrize(
    "settings",
    [
        {"lr": 1e-320},
        {"start": "1e9,0"},
        {"ridge": 1e50},
        {"hold": "b=1e50"},
        {"tolerance": 1e308},
        {"loss": "huber", "huber_delta": 1e-300},
        {"function": "bowl", "lr": 1e308},
        {"function": "|x| + |y|", "lr": 1e250},
        {"function": "1e90*x^2 + 1e-90*y^2"},
    ],
)
def test_extreme_numbers_give_finite_words(settings):
    run = ready(**settings)
    assert not {"nan", "inf"} & set(f"{printed(run)} {spoken(run)}".replace(".", " ").split())
