"""The race's verdict, against descents worked out here."""

import numpy as np
import pytest

from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.maps.work_plot import WorkPlot
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

BOWL = {"function": "x^2 + y^2", "start": [1, 1]}
SADDLE = {"function": "x^2 - y^2", "start": [1, 0.1]}


def race(*contenders, **settings):
    lesson = open_lesson(None, {"scene": "race", "contender": list(contenders), "steps": 60} | settings).lesson
    return plan_clips(Run.of(lesson))[0].plan


def verdict(plan):
    return plain(plan.frame.beats["result"].sentence)


def test_a_race_keeps_given_rates_tunes_the_rest_and_names_the_true_winner():
    plan = race("gd:lr=0.05", "momentum:momentum=0.5", function="ravine", steps=200)
    slow, tuned = (trial.trajectory for trial in plan.trials)
    assert (slow.lr, tuned.method.optimiser.momentum) == (0.05, 0.5)
    assert tuned.losses[-1] < 1e-3 * slow.losses[-1]
    assert verdict(plan).startswith("Momentum β=0.5 is first")


# In the bowl each step multiplies the loss by (1 − 2·rate)²: 0.64 at 0.1, which is under 1e-4 after 21 steps.
@pytest.mark.parametrize(
    ("contenders", "settings", "expected"),
    [
        (["gd:lr=0.01", "gd:lr=0.1"], BOWL, "Plain descent (2) is first to stay below the finish line, after 21 steps"),
        (["gd:lr=0.1", "gd:lr=0.9"], BOWL, "a tie: the quickest stay below the finish line after 21 steps"),
        (["gd:lr=0.1"], BOWL, "Plain descent stays below the finish line after 21 steps"),
        (["gd:lr=0.001", "gd:lr=0.002"], BOWL, "After 60 steps, Plain descent (2) has the lowest"),
        (["gd:lr=0.001", "gd:lr=0.999"], BOWL, "the leaders are level"),
        (["gd:lr=0.001"], BOWL, "is lower than where it started"),
        (["gd:lr=5", "gd:lr=0.001"], BOWL, "Only Plain descent (2) is still in the race"),
        (["gd:lr=5", "gd:lr=0.002", "gd:lr=0.001"], BOWL, "Of those that stay in the race, Plain descent (2)"),
        (["gd:lr=1", "gd:lr=5"], BOWL, "There is no winner: after 60 steps"),
        (["gd:lr=0.1", "adam:lr=0.1"], BOWL | {"start": [0, 0]}, "the start is already the minimum"),
        (["gd:lr=1", "momentum:lr=2"], {"steps": 550}, "every one diverges, within 4 steps"),
        (["gd:lr=0.05", "gd:lr=0.2"], SADDLE, "Plain descent (2) is first to find the way down and out"),
        (["gd:lr=0.2", "gd:lr=0.2"], SADDLE, "a tie: the quickest find the way down and out"),
    ],
)
def test_the_verdict(contenders, settings, expected):
    assert expected in verdict(race(*contenders, **settings))


def test_batches_of_different_sizes_are_compared_by_rows_seen():
    rows = {"points": [[x, 2 * x + 1] for x in np.linspace(-1, 1, 20).tolist()], "start": [0, 0], "steps": 400}
    plan = race("gd:lr=0.3", "gd:lr=0.1,batch_size=2", **rows)
    whole, batched = (
        np.flatnonzero(each.trajectory.losses > 1e-4 * each.trajectory.losses[0])[-1] + 1 for each in plan.trials
    )
    assert whole < batched
    assert verdict(plan).endswith(f"batch 2 finishes on the fewest: {2 * batched} rows.")
    assert plain(plan.trials[0].ending) == f"{20 * whole} rows"
    assert "Within 10 rows" in verdict(race("gd:lr=0.01", "gd:lr=0.01,batch_size=2", **rows | {"steps": 5}))


def test_the_question_comes_before_the_race_and_the_verdict_after_it(film):
    scene = film("race", contender=["gd:lr=0.05", "gd:lr=0.1"], steps=60, **BOWL)
    assert 4 <= int(scene.stills["ask_winner"].one("readout-ink").text.content) < 21
    assert (
        scene.stills["descent"].one("readout-ink").text.content
        == scene.stills["result"].one("readout-ink").text.content
    )
    endings = sorted(scene.stills["result"].tagged("entrant"), key=lambda mark: mark.box.left)
    assert [mark.text.content for mark in endings] == ["44 steps", "21 steps"]


def test_with_one_parameter_the_balls_race_on_the_curve(film):
    seen = {}

    def watch(film, picture):
        seen[picture.beat] = film.find(SlicePlot)[0].axes.pixels([[4.6, 1.6**2], [3.8, 0.8**2]])

    scene = film("race", watch=watch, function="(w - 3)^2", start=[5], contender=["gd:lr=0.1", "gd:lr=0.3"])
    assert np.array([mark.centre for mark in scene.stills["opening"].tagged("ball")]) == pytest.approx(seen["opening"])


def test_a_jittering_runner_does_not_finish_by_its_last_dip():
    plan = race("gd:lr=0.1", "gd:lr=0.03,batch_size=2", steps=550)
    jittering = plan.trials[1].trajectory
    excess = jittering.losses - jittering.objective.optimum.loss
    assert excess[-1] < 1e-4 * excess[0] < excess[-10:].max()
    assert "Plain descent finishes on the fewest" in verdict(plan)
    assert plain(plan.trials[1].ending) == "unsettled"


def test_unequal_batches_are_raced_and_plotted_by_rows_seen(film):
    rows = {"points": [[x, 2 * x + 1] for x in np.linspace(-1, 1, 20).tolist()], "start": [0, 0], "steps": 400}
    racing, ends = [], []

    def watch(film, picture):
        if picture.beat == "descent" and picture.tagged("readout-ink"):
            racing.append([each.step for each in film.find(WorkPlot)[0].playheads])
        if picture.beat == "result":
            axes = film.find(WorkPlot)[0].axes
            across = [(mark.paths[0][-1, 0] - axes.box.left) / axes.box.width for mark in picture.tagged("loss-curve")]
            ends[:] = 10 ** (axes.window.low[0] + axes.window.size[0] * np.array(across))

    scene = film("race", watch=watch, contender=["gd:lr=0.3", "gd:lr=0.1,batch_size=2"], **rows)
    whole, batched = (each.trajectory for each in scene.plan.trials)
    assert ends == pytest.approx([20 * racing[-1][0], 2 * racing[-1][1]])
    assert racing[-1] == [scene.plan.work.last // 20, min(batched.steps, scene.plan.work.last // 2)]
    paces = [scene.plan.work.pace(each) for each in (whole, batched)]
    shares = [share for share in np.linspace(0, 1, 50) if 10 < paces[1](share) < batched.steps]
    assert len(shares) > 5
    assert [int(paces[0](share)) for share in shares] == [int(paces[1](share)) // 10 for share in shares]
