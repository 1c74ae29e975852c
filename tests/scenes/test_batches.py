"""The scene on stochastic descent, against gradients and descents worked out here."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdmanim.parts.batches.ground import FIRST_EPOCH, Trail
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

X = np.column_stack([np.linspace(-2, 3, 42), np.ones(42)])
Y = X @ (3, 5) + np.random.RandomState(1).normal(size=42)
TABLE = {"points": np.column_stack([X[:, 0], Y]).tolist(), "scale": "none", "start": [-2, 9]}
LESSON = TABLE | {"batch_size": 4, "lr": 0.05, "seed": 3}
DEALT = np.split(np.random.RandomState([3, 0]).permutation(42), range(4, 42, 4))


def gradient(params, rows=slice(None)):
    return 2 * (X[rows] @ params - Y[rows]) @ X[rows] / len(Y[rows])


def loss(params):
    return np.mean((X @ params - Y) ** 2)


def planned(**settings):
    return plan_clips(Run.of(open_lesson(None, settings | {"scene": "batches"}).lesson))[0].plan


def said(plan, beat):
    return plain(plan.frame.beats[beat].sentence)


def ways(mark):
    """On a map with one scale."""
    return np.diff(np.reshape(mark.ends, (-1, 2, 2)), axis=1)[:, 0] * (1, -1)


@pytest.fixture(scope="module")
def scene(film):
    balls = {}

    def watch(film, picture):
        for trail in film.find(Trail):
            box, window = trail.axes.box, trail.axes.window
            for ball in picture.tagged(f"ball-{trail.descent}"):
                share = (ball.centre - box.at(0, 1)) / (box.width, -box.height)
                balls[picture.beat, trail.descent] = window.low + share * window.size

    played = film("batches", watch=watch, **LESSON)
    played.balls = balls
    return played


def test_each_arrow_is_its_batchs_gradient_on_the_true_ones_scale(scene):
    still, start = scene.stills["ask_average"], np.array([-2.0, 9])
    scale = ways(still.one("true-way"))[0] / -gradient(start)
    assert scale[0] == pytest.approx(scale[1])
    assert ways(still.one("batch-ways")) == pytest.approx(-scale * [gradient(start, rows) for rows in DEALT])
    assert len(scene.stills["batch"].one("batch").centres) == 4
    assert "9.5% of the work" in said(scene.plan, "batch")


def test_head_to_tail_the_arrows_end_on_the_true_ones_tip(scene):
    chain, true = scene.stills["average"].one("batch-ways").ends, scene.stills["average"].one("true-way").ends
    assert chain[1:, 0] == pytest.approx(chain[:-1, 1])
    assert np.array([chain[0, 0], chain[-1, 1]]) == pytest.approx(true)
    assert "its share of the rows" in said(scene.plan, "average")  # the last batch has two


def test_one_epoch_is_one_exact_step_or_a_step_for_each_batch(scene):
    rough = start = np.array([-2.0, 9])
    for rows in DEALT:
        rough = rough - 0.05 * gradient(rough, rows)
    exact, needed = start - 0.05 * gradient(start), 1
    assert scene.balls["lead", "steady"] == pytest.approx(rough)
    assert scene.balls["lead", "whole"] == pytest.approx(exact)
    words = f"SGD is down to {loss(rough):.3g}. Plain descent is at {loss(exact):.3g}"
    while loss(exact) > loss(rough):
        exact, needed = exact - 0.05 * gradient(exact), needed + 1
    assert said(scene.plan, "lead") == f"{words}, and at its rate needs {needed} epochs to get as low."
    assert [scene.stills["ask_epoch"].one(name).text.content for name in ("whole", "steady")] == ["0", "0"]
    assert [scene.stills["lead"].one(name).text.content for name in ("whole", "steady")] == ["1", "11"]


def test_at_the_minimum_the_batches_still_pull_and_a_decay_settles_it(scene):
    best = np.linalg.lstsq(X, Y)[0]
    drawn, true = ways(scene.stills["why"].one("batch-ways")), -np.array([gradient(best, rows) for rows in DEALT])
    assert drawn / np.abs(drawn).max() == pytest.approx(true / np.abs(true).max())
    jitter = np.linalg.norm(scene.plan.descents.steady.params[-50:] - best, axis=1).mean()
    assert np.linalg.norm(scene.balls["calm", "decaying"] - best) < 0.2 * jitter
    assert "around the minimum" in said(scene.plan, "jitter")
    assert not [problem for picture in scene.pictures for problem in picture.problems]


def test_the_curves_end_at_the_same_work(scene):
    whole, decaying = (scene.stills["result"].one(f"losses-{name}").paths[0] for name in ("whole", "decaying"))
    assert whole[-1, 0] == pytest.approx(decaying[-1, 0])


@pytest.mark.parametrize(
    ("lesson", "beat", "words"),
    [
        ({"data": "penguins", "x": "body_mass_g", "y": "bill_length_mm", "scale": "none"}, "why", "batches disagree"),
        (TABLE, "few", "we choose 2 rows"),
        (TABLE | {"batch_size": 42}, "few", "we choose"),
        (LESSON | {"lr": 3}, "refused", "At our rate of 3"),
        (LESSON | {"start": [3, 5.05], "lr": 0.15}, "lead", "the exact step wins"),
        (LESSON | {"start": [3, 5.05]}, "others", "not all lead down"),
        (LESSON | {"schedule": "exponential:factor=0.99999"}, "calm", "This decay is slow"),
        (LESSON | {"lr": 1e-5, "batch_size": 21}, "result", "still on its way down"),
        ({"points": [[x, 2 * x + 1] for x in range(-6, 6)]}, "result", "no jitter"),
        (
            {"generate": {"slope": 2, "intercept": 1, "noise": 1, "rows": 4000}, "batch_size": 1, "steps": 5},
            "lead",
            "still reading",
        ),
    ],
)
def test_it_says_what_happened(lesson, beat, words):
    assert words in said(planned(**lesson), beat)


def test_the_lessons_own_schedule_is_the_one_that_decays():
    decaying = planned(**LESSON, schedule="step:every=20,factor=0.5").descents.decaying
    assert decaying.rates[[0, 19, 20, 40]] == pytest.approx([0.05, 0.05, 0.025, 0.0125])


@settings(derandomize=True, database=None, deadline=None, max_examples=8)
@given(size=st.integers(1, 41), kind=st.sampled_from(["mse", "sse", "mae"]), ridge=st.sampled_from([0, 0.3]))
def test_for_any_batches_and_loss_the_chain_points_down_the_whole_gradient(size, kind, ridge):
    plan = planned(**TABLE, batch_size=size, loss=kind, ridge=ridge, steps=5)
    errors, fan = X @ (-2, 9) - Y, plan.ground.at_start
    whole = (np.sign(errors) if kind == "mae" else 2 * errors) @ X / (1 if kind == "sse" else 42) + (-4 * ridge, 0)
    way = fan.chain[-1] - fan.point
    assert way / np.linalg.norm(way) == pytest.approx(-whole / np.linalg.norm(whole))


@pytest.mark.parametrize(
    "lesson",
    [
        {"points": TABLE["points"], "intercept": False, "questions": False},
        {"data": "penguins", "x": "all", "y": "body_mass_g", "theme": "light", "resolution": "480x360"},
        {"generate": {"shape": "moons", "rows": 40}, "loss": "logistic", "hidden": [3], "steps": 50},
    ],
)
def test_any_fit_is_laid_out_and_nothing_is_claimed_of_a_networks_minimum(film, lesson):
    scene = film("batches", **lesson)
    assert not [problem for picture in scene.pictures for problem in picture.problems]
    words = " ".join(plain(beat.sentence) for beat in scene.plan.frame.beats.values())
    assert ("minimum" in words) == ("hidden" not in lesson)


def test_on_a_network_the_true_arrow_is_the_maps_own_way_down_and_the_first_epoch_can_be_seen():
    lesson = open_lesson("network", {"scene": "batches", "batch_size": 16, "steps": 50}).lesson
    plan = plan_clips(Run.of(lesson))[0].plan
    fan, height = plan.ground.at_start, plan.ground.landscape.objective.value
    fall = np.array([height(fan.point - nudge) - height(fan.point + nudge) for nudge in 1e-5 * np.eye(2)])
    assert fan.true / np.linalg.norm(fan.true) == pytest.approx(fall / np.linalg.norm(fall), abs=1e-4)
    first_epoch = plan.ground.paths["steady"][:14]
    assert (np.ptp(first_epoch, axis=0) / plan.ground.views[FIRST_EPOCH].size).max() > 0.15


@pytest.mark.parametrize("size", [4, 8])
def test_the_ready_lesson_is_stochastic_and_poses_its_problem_with_all_rows(size):
    run = Run.of(open_lesson("sgd", {} if size == 4 else {"batch_size": size}).lesson)
    _, contour, batches, _ = (clip.plan for clip in plan_clips(run))
    assert run.trajectory.method.batches.size == size
    assert batches.descents.steady.params[:30] == pytest.approx(run.trajectory.params[:30])
    assert said(contour, "result").startswith("It converges")
    assert not any("batch" in said(contour, beat) for beat in contour.frame.beats)


def test_the_ready_lesson_stays_stochastic_on_a_table_of_ones_own():
    run = Run.of(open_lesson("sgd", {"points": TABLE["points"]}).lesson)
    _, contour, batches, _ = (clip.plan for clip in plan_clips(run))
    assert run.trajectory.method.batches.size == run.resolved.batch_size == 2
    assert batches.descents.steady.params[:30] == pytest.approx(run.trajectory.params[:30])
    assert run.plain.trajectory.method.batches is None
    assert said(contour, "result").startswith("It converges")


def test_rows_that_a_plot_would_heap_up_get_a_dot_each(film, tmp_path):
    x = np.random.RandomState(0).normal(size=(90, 3))
    np.savetxt(
        tmp_path / "t.csv", np.column_stack([x, 3 + (x[:, 0] > 0)]), delimiter=",", header="a,b,c,y", comments=""
    )
    scene = film("batches", data=str(tmp_path / "t.csv"), x="all", y="y", start="zeros", batch_size=6, seed=3)
    still = scene.stills["few"]
    places = still.one("row-grid").centres
    assert len(np.unique(places, axis=0)) == 90
    assert still.one("batch").centres == pytest.approx(
        places[np.sort(np.random.RandomState([3, 0]).permutation(90)[:6])]
    )


def test_a_batch_that_the_start_already_fits_is_not_said_to_lead_anywhere():
    plan = plan_clips(Run.of(open_lesson("sgd", {"scene": "batches", "batch_size": 1}).lesson))[0].plan
    assert "barely shows" in said(plan, "batch")


@pytest.mark.parametrize("lesson", ["sgd", "momentum"])
def test_the_ready_lessons_take_a_table_of_classes(lesson):
    table = {"data": "penguins", "x": "bill_depth_mm", "y": "sex"}
    assert Run.of(open_lesson(lesson, table).lesson).on_rows.fit.classes == 2


@pytest.mark.parametrize(("aside", "surrounds"), [(0.0, True), (0.2, False)])
def test_batches_surround_the_minimum_only_if_they_lie_on_both_sides_of_it(aside, surrounds):
    descents, (gentle, steep) = planned(**LESSON).descents, np.linalg.eigh(X.T @ X)[1].T
    along, across = np.resize([0.1, 0.1, -0.08, -0.08], 240) + aside, np.resize([1, -1], 240)
    places = np.linalg.lstsq(X, Y)[0] + np.outer(along, gentle) + np.outer(across, steep)
    steady = replace(descents.steady, params=places, losses=np.array(list(map(loss, places))))
    assert replace(descents, steady=steady).surround_the_minimum == surrounds
