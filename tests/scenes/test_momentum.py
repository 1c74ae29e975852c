"""The scene on momentum, against descents worked out here."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import InputError
from gdmanim.parts.ravine.ground import RavineChart
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

RAVINE = {"function": "x^2/60 + y^2", "start": [-10, 2]}
PENGUINS = {"data": "penguins", "x": "flipper_length_mm", "y": "body_mass_g"}
HESSIAN = np.diag([2 / 60, 2.0])


def planned(**settings):
    return plan_clips(Run.of(open_lesson(None, settings | {"scene": "momentum"}).lesson))[0].plan


def said(plan, beat):
    return plain(plan.frame.beats[beat].sentence)


def by_hand(name, lr, beta, steps, angle=0.0):
    """On the ravine turned by this angle, and then turned back."""
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    path, v, s = [turn @ RAVINE["start"]], 0, 0
    for count in range(1, steps + 1):
        g = turn @ HESSIAN @ turn.T @ path[-1]
        if name == "momentum":
            g = v = beta * v + g
        if name == "rmsprop":
            s = 0.99 * s + 0.01 * g**2
            g = g / (np.sqrt(s) + 1e-8)
        if name == "adam":
            v, s = beta * v + (1 - beta) * g, 0.999 * s + 0.001 * g**2
            g = v / (1 - beta**count) / (np.sqrt(s / (1 - 0.999**count)) + 1e-8)
        path.append(path[-1] - lr * g)
    return np.array(path) @ turn


@pytest.fixture(scope="module")
def ravine(film):
    places = {}

    def watch(film, picture):
        axes = film.find(RavineChart)[0].axes
        places[picture.beat] = (axes.box, axes.window)

    scene = film("momentum", watch=watch, **RAVINE)

    def values(beat, pixels):
        box, window = places[beat]
        return window.low + (pixels - box.at(0, 1)) / (box.width, -box.height) * window.size

    scene.values = values
    return scene


@pytest.mark.parametrize(
    ("beat", "name"), [("crawl", "gd"), ("momentum", "momentum"), ("rmsprop", "rmsprop"), ("adam", "adam")]
)
def test_each_drawn_path_is_its_rules_and_ends_where_it_first_stays_in_the_ring(ravine, beat, name):
    lap = ravine.plan.laps[name]
    path = by_hand(name, lap.lr, ravine.plan.beta, lap.steps + 20)
    drawn = ravine.values(beat, ravine.stills[beat].one(f"lap-{name}").paths[0])
    assert drawn[:-1] == pytest.approx(path[: lap.steps + 1], abs=1e-5)
    outside = np.linalg.norm(path, axis=1) > 0.03 * np.hypot(10, 2)
    assert np.flatnonzero(outside)[-1] + 1 == lap.steps
    assert f"{lap.steps} steps" in said(ravine.plan, beat)


@pytest.mark.parametrize("name", ["gd", "momentum", "rmsprop_slanted", "adam_slanted"])
def test_on_the_turned_ravine_each_path_is_that_of_a_descent_there(ravine, name):
    lap = ravine.plan.laps[name]
    path = by_hand(name.removesuffix("_slanted"), lap.lr, ravine.plan.beta, 30, np.pi / 4)[: lap.steps + 1]
    drawn = ravine.values("result", ravine.stills["result"].one(f"lap-{name}").paths[0])[: len(path)]
    assert drawn == pytest.approx(path @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2), abs=1e-4)


def test_the_parts_across_cancel_and_those_along_add_up(ravine):
    moves = np.diff(by_hand("gd", ravine.plan.laps["gd"].lr, 0, ravine.plan.summed), axis=0)
    for tag, part in (("along", (1, 0)), ("across", (0, 1))):
        for beat in ("parts", "sum"):
            ends = ravine.values(beat, ravine.stills[beat].one(tag).ends)
            assert ends[:, 1] - ends[:, 0] == pytest.approx(moves * part, abs=1e-5)
    sums = [np.diff(ravine.values("sum", mark.ends), axis=0)[0] for mark in ravine.stills["sum"].tagged("sum")]
    assert np.array(sums) == pytest.approx(np.diag(moves.sum(axis=0)), abs=1e-5)
    left = round(100 * abs(moves[:, 1].sum()) / np.abs(moves[:, 1]).sum())
    assert plain(ravine.plan.frame.labels["across_sum"]) == f"across: {left}% is left"


def test_a_step_of_momentum_is_part_of_the_last_and_a_push_downhill(ravine):
    plan, last = ravine.plan, ravine.plan.remembered[-1]
    lr, path = plan.laps["momentum"].lr, by_hand("momentum", plan.laps["momentum"].lr, plan.beta, last)
    carried, fresh = (
        np.diff(ravine.values("memory", mark.ends), axis=0)[0] for mark in ravine.stills["memory"].tagged("memory")
    )
    assert carried == pytest.approx(plan.beta * (path[-2] - path[-3]), abs=1e-5)
    assert fresh == pytest.approx(-lr * HESSIAN @ path[-2], abs=1e-5)


def test_the_words_have_the_ravines_own_numbers_and_questions_give_nothing_away(ravine):
    assert "7.7 times as long" in said(ravine.plan, "ravine")
    assert "12 times the other" in said(ravine.plan, "uneven")  # 4 against 1/3
    assert ravine.plan.laps["gd"].lr < 1 < ravine.plan.laps["bold"].lr
    assert [mark.text.content for mark in ravine.stills["ask_turn"].tagged("tally")][4:] == ["?"] * 4
    assert not ravine.stills["ask_sum"].tagged("sum")
    assert not [problem for picture in ravine.pictures for problem in picture.problems]


def test_on_a_table_whose_ravine_is_slanted_the_path_is_that_of_the_tables_own_loss():
    run = Run.of(open_lesson(None, PENGUINS | {"scene": "momentum"}).lesson)
    plan, fit = plan_clips(run)[0].plan, run.objective
    ground, lap = plan.ravine.ground, plan.laps["gd"]
    path = ground.origin + lap.points @ ground.directions
    x = np.column_stack([fit.scaling.apply(fit.data.x)[:, 0], np.ones(fit.rows)])
    gradients = 2 * (path @ x.T - fit.data.y) @ x / fit.rows
    assert path[1:] == pytest.approx((path - lap.lr * gradients)[:-1])
    assert [pose.is_own for pose in plan.poses] == [True, False, True]
    assert "our own ravine runs at a slant" in said(plan, "ask_turn")


@pytest.mark.parametrize(
    ("lesson", "beat", "words"),
    [
        ({"function": "x^2 + y^2"}, "ravine", "almost round"),
        ({"function": "x^2 + 4y^2"}, "ravine", "only 2 times"),
        (PENGUINS | {"scale": "none"}, "reshape", "widen it, for comparison"),
        ({"function": "rosenbrock"}, "closer", "Close to its lowest point"),
        (RAVINE | {"optimizer": "momentum", "momentum": 0.99}, "momentum", "gains nothing"),
        (RAVINE | {"optimizer": "momentum", "momentum": 0.1}, "momentum", "little or nothing"),
        (RAVINE | {"optimizer": "adam", "momentum": 0.99}, "result", "Neither is sure to win"),
    ],
)
def test_it_says_where_the_ground_or_the_momentum_does_not_suit(lesson, beat, words):
    assert words in said(planned(**lesson), beat)


@pytest.mark.parametrize(
    ("lesson", "message"),
    [({"function": "saddle"}, "with a minimum"), ({"loss": "mae"}, "rounded"), ({"function": "x^4 + y^2"}, "rounded")],
)
def test_ground_with_no_rounded_bottom_is_refused(lesson, message):
    with pytest.raises(InputError, match=message):
        planned(**lesson)


@settings(derandomize=True, database=None, deadline=None, max_examples=12)
@given(power=st.floats(-4, 4), tilt=st.floats(-3, 3))
def test_in_any_bowl_plain_descent_zigzags_and_the_larger_rate_climbs(power, tilt):
    plan = planned(points=[[10**power * (x + tilt), x % 3 - x] for x in range(-3, 4)], scale="none", steps=5)
    plain_steps, bold = plan.laps["gd"].points, plan.laps["bold"].points
    assert (plain_steps[:4, 1] * plain_steps[1:5, 1] < 0).all()
    assert (np.diff(np.abs(bold[:, 1])) > 0).all()
    assert plan.laps["momentum"].finish < plan.laps["gd"].finish


@pytest.mark.parametrize(
    "lesson",
    [
        PENGUINS | {"theme": "light", "resolution": "480x360", "questions": False},
        {"function": "himmelblau"},
        {"generate": {"shape": "moons", "rows": 40}, "loss": "logistic", "hidden": [3], "steps": 50},
    ],
)
def test_the_layout_holds_on_other_ground(film, lesson):
    scene = film("momentum", **lesson)
    assert not [problem for picture in scene.pictures for problem in picture.problems]
    assert len(scene.stills["result"].tagged("tally-bar")) == 8


def test_a_runner_that_gets_there_late_in_its_budget_has_finished():
    plan = planned(function="ravine")
    assert plan.laps["gd"].finish < plan.laps["rmsprop_slanted"].finish


# The limit is 1. Along the ravine a step keeps 1 − rate/30 of the way, and the ring's radius is 0.306.
@pytest.mark.parametrize(
    ("lr", "words"),
    [(0.3, "needs 347 steps"), (1e-6, "do not reach"), (0.995, "bounces"), (1, "bounces"), (1.3, "diverges")],
)
def test_a_rate_that_does_not_suit_the_story_is_run_first(film, lr, words):
    scene = film("momentum", **RAVINE, lr=lr, steps=5)
    assert words in said(scene.plan, "own")
    assert scene.plan.laps["own"].points[:6] == pytest.approx(by_hand("gd", lr, 0, 5))
    assert scene.stills["own"].tagged("lap-own") and not scene.stills["zigzag"].tagged("lap-own")
    assert not [problem for picture in scene.pictures for problem in picture.problems]


def test_a_rate_that_zigzags_and_a_momentum_are_the_scenes_own():
    plan = planned(**RAVINE, lr=0.9, momentum=0.4)
    assert (plan.laps["gd"].lr, plan.laps["momentum"].lr, plan.beta) == (0.9, 0.9, 0.4)
    assert "own" not in plan.frame.beats
    assert "for the old ground" in said(planned(function="x^2 + y^2", lr=0.123), "own")


def test_the_ready_lesson_has_one_plain_descent_from_its_title_on():
    run = Run.of(open_lesson("momentum", {"scene": "momentum"}).lesson)
    plan = plan_clips(run)[0].plan
    ground, points = plan.ravine.ground, plan.laps["gd"].points
    assert ground.origin + points @ ground.directions == pytest.approx(run.plain.trajectory.params[: len(points)])


def test_the_ready_lessons_rate_and_window_go_with_its_sample():
    lesson = open_lesson("momentum", PENGUINS).lesson
    assert (lesson.lr, lesson.window) == (open_lesson(None, PENGUINS).lesson.lr, None)


def test_with_much_momentum_the_steps_taken_apart_come_before_the_finish():
    plan = planned(**RAVINE, momentum=0.9)
    assert (plan.laps["momentum"].points[: plan.remembered[-1], 0] < -3).all()


def test_the_ready_lesson_runs_momentum_and_poses_its_problem_with_plain_descent():
    run = Run.of(open_lesson("momentum").lesson)
    _, surface, scene, _ = (clip.plan for clip in plan_clips(run))
    assert (run.trajectory.method.optimiser.momentum, run.trajectory.lr) == (scene.beta, scene.laps["momentum"].lr)
    plain_run = run.plain.trajectory
    assert np.diff(plain_run.params, axis=0) == pytest.approx(-0.011 * plain_run.gradients[:-1])
    assert f"{plain_run.steps} steps" in said(surface, "result")
    assert "elsewhere" not in surface.frame.beats


def test_each_rule_shows_the_betas_that_it_ran_with():
    labels = planned(**RAVINE, momentum=0.6).frame.labels
    assert (plain(labels["rmsprop_beta"]), plain(labels["adam_beta"])) == ("β = 0.99", "β₁ = 0.6, β₂ = 0.999")


def test_a_misspelt_plain_scene_is_refused():
    with pytest.raises(InputError, match="surface"):
        planned(**RAVINE, plain_scene=["surfce"])
