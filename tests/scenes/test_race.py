"""The race's verdict, against descents worked out here."""

import re

import numpy as np
import pytest

from gdcore import InputError
from gdmanim.engine.marks import Label
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.race.work_plot import WorkPlot
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.lesson.writing import lesson_toml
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
    assert verdict(plan).startswith("Momentum is first")
    assert plain(plan.trials[1].rate).endswith("β = 0.5")


def test_runners_of_one_rule_are_told_apart_by_their_momentum():
    plan = race("momentum:momentum=0.5", "momentum:momentum=0.8", function="ravine")
    assert [plain(each.name) for each in plan.trials] == ["Momentum β=0.5", "Momentum β=0.8"]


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
    assert "Within 100 rows" in verdict(race("gd:lr=0.01", "gd:lr=0.01,batch_size=2", **rows | {"steps": 5}))


def test_the_question_comes_before_the_race_and_the_verdict_after_it(film):
    scene = film("race", contender=["gd:lr=0.05", "gd:lr=0.1"], steps=60, **BOWL)
    assert 4 <= int(scene.stills["ask_winner"].one("readout-ink").text.content) < 21
    assert int(scene.stills["descent"].one("readout-ink").text.content) >= 44
    endings = sorted(scene.stills["result"].tagged("standing"), key=lambda mark: mark.box.top)
    assert [mark.text.content for mark in endings] == ["21 steps", "44 steps"]
    quick, slow = (mark.box.width for mark in scene.stills["result"].tagged("standing-bar"))
    assert quick / slow == pytest.approx(21 / 44)


def test_a_lesson_on_sgd_races_its_own_run_against_plain_descent():
    run = Run.of(open_lesson("stochastic", {"scene": "race", "schedule": "exponential"}).lesson)
    whole, batched = (each.trajectory for each in plan_clips(run)[0].plan.trials)
    assert whole.method.batches is None
    assert batched.params[:20] == pytest.approx(run.trajectory.params[:20])


def test_with_one_parameter_the_balls_race_on_the_curve(film):
    seen = {}

    def watch(film, picture):
        seen[picture.beat] = film.find(SlicePlot)[0].axes.pixels([[4.6, 1.6**2], [3.8, 0.8**2]])

    scene = film("race", watch=watch, function="(w - 3)^2", start=[5], contender=["gd:lr=0.1", "gd:lr=0.3"])
    assert np.array([mark.centre for mark in scene.stills["opening"].tagged("ball")]) == pytest.approx(seen["opening"])


def test_a_jittering_runner_does_not_finish_by_its_last_dip():
    plan = race("gd:lr=0.1", "gd:lr=0.03,batch_size=2", steps=120)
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
        if picture.beat == "descent":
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


@pytest.mark.parametrize(
    ("typed", "table"),
    [
        ("gd:lr=0.1,schedule=cosine,start=1,2", {"lr": 0.1, "schedule": "cosine", "start": [1, 2]}),
        ("gd:start=(−1, 2),lr=0.1", {"lr": 0.1, "start": [-1, 2]}),
        ("gd:start=x=1,y=2,warmup=5", {"start": {"x": 1, "y": 2}, "warmup": 5}),
        ("gd:schedule=step:every=5,factor=0.1,name=Stairs", {"schedule": "step:factor=0.1,every=5", "name": "Stairs"}),
        ("gd:start=zeros,schedule=exponential", {"start": "zeros", "schedule": "exponential:factor=0.99"}),
    ],
)
def test_a_contender_reads_the_same_typed_as_a_table_and_once_written(typed, table, tmp_path):
    first, second = (
        open_lesson(None, BOWL | {"contender": [each]}).lesson for each in (typed, {"optimizer": "gd"} | table)
    )
    (file := tmp_path / "again.toml").write_text(lesson_toml(first, "", complete=True), "utf-8")
    assert first.contender == second.contender == open_lesson(file).lesson.contender


@pytest.mark.parametrize(
    ("contender", "settings", "message"),
    [
        ("gd:schedule=cosin", BOWL, "cosine"),
        ("gd:schedule=step:gamma=2", BOWL, "every=100"),
        ("gd:lr=1,lr=2", BOWL, "twice"),
        ("gd:start=1,2,3", BOWL, "each parameter"),
        ("gd:start=-1,1", {"function": "x - log(x) + y^2", "start": [2, 1]}, "undefined"),
        ("gd:start=50,1", BOWL | {"race_on": "surface"}, "--window"),
    ],
)
def test_a_bad_contender_is_refused(contender, settings, message):
    with pytest.raises(InputError, match=message):
        race(contender, **settings)


def test_contenders_keep_their_own_starts_and_schedules_and_share_one_finish_line(film):
    contenders = ["gd:lr=0.1", "gd:lr=0.1,start=10,0", "gd:lr=0.3,schedule=cosine"]
    scene = film("race", contender=contenders, steps=200, **BOWL)
    near, far, cosine = (each.trajectory for each in scene.plan.trials)
    assert (near.params[0].tolist(), far.params[0].tolist()) == ([1, 1], [10, 0])
    assert cosine.steps < 200  # cut short, but not squeezed
    assert cosine.rates == pytest.approx(0.15 * (1 + np.cos(np.pi * np.arange(cosine.steps + 1) / 200)))
    # The line is at 100 × 1e-4. From a loss of 2, 0.64 a step gets there in 12 steps.
    assert [plain(each.ending) for each in scene.plan.trials[:2]] == ["12 steps", "21 steps"]
    assert "From other starts" in verdict(scene.plan)
    assert len(scene.stills["start"].tagged("start")) == 2
    assert scene.plan.course.core.holds([10, 0])
    assert not [problem for picture in scene.pictures for problem in picture.problems]


def test_small_batches_get_the_credit_for_their_early_lead():
    plan = race("gd:lr=0.1", "gd:lr=0.03,batch_size=2", steps=550)
    whole, batched = (each.trajectory for each in plan.trials)
    rows = whole.objective.rows
    assert batched.losses[rows // 2] < whole.losses[1]
    early = plain(plan.frame.beats["early"].sentence)
    assert f"first {rows} rows" in early
    assert "batch 2 has got furthest" in early


def reasons(plan):
    return {name[4:]: plain(beat.sentence) for name, beat in plan.frame.beats.items() if name.startswith("why_")}


def test_the_ready_race_gives_each_runner_its_reason():
    plan = plan_clips(Run.of(open_lesson("ravine-race").lesson))[0].plan
    plain_steps, *others = (int(plain(each.ending).split()[0]) for each in plan.trials)
    assert max(others) < plain_steps
    first_steps = {tuple(each.trajectory.params[1].round(1)) for each in plan.trials}
    assert len(first_steps) == 4  # none hides another
    assert list(reasons(plan)) == ["gd", "momentum", "rmsprop", "adam"]


@pytest.mark.parametrize(
    ("function", "contender", "reason"),
    [
        ("x^2/20 + y^2", "adam:lr=0.5", "carries it past"),
        ("(x + y)^2/40 + (x - y)^2/2", "adagrad:lr=0.5", "at a slant"),
        ("x^2/20 + y^2", "rmsprop:lr=1", "jitters"),
    ],
)
def test_a_runner_that_falls_behind_is_told_why(function, contender, reason):
    plan = race("gd:lr=0.9", contender, function=function, start=[-8, -3], steps=400)
    assert reason in reasons(plan)[contender.partition(":")[0]]


def test_in_a_race_of_epochs_all_see_as_many_rows_and_a_decay_can_finish():
    plan = race("gd", "gd:batch_size=3,schedule=cosine", steps=None, epochs=40)
    assert [each.trajectory.rows_seen[-1] for each in plan.trials] == [1200, 1200]
    assert "SGD, batch 3 with cosine decay finishes on the fewest" in verdict(plan)


def test_on_a_network_the_lowest_loss_wins_and_no_finish_is_claimed(film):
    network = {"generate": {"shape": "moons", "rows": 40}, "loss": "logistic", "hidden": [3], "steps": 80}
    scene = film("race", contender=["gd:lr=0.01", "adam:lr=0.05"], **network)
    slow, quick = (each.trajectory.losses[-1] for each in scene.plan.trials)
    assert quick < slow
    assert verdict(scene.plan) == "After 80 steps, Adam has the lowest loss."
    assert "lowest after 80 steps" in plain(scene.plan.frame.beats["ask_winner"].sentence)
    assert not scene.stills["result"].tagged("finish")
    assert not [problem for picture in scene.pictures for problem in picture.problems]


def test_a_winner_that_alone_was_tuned_is_said_to_owe_that_its_win():
    plan = plan_clips(Run.of(open_lesson("ravine-race").lesson))[0].plan
    sentence = plain(plan.frame.beats["retuned"].sentence)
    rate, steps = re.search(r"rate, ([\d.]+), RMSProp would win, in (\d+) steps", sentence).groups()
    rerun = race(f"rmsprop:lr={rate}", "adam:momentum=0.5", function="ravine", steps=120)
    assert verdict(rerun).startswith(f"RMSProp is first to stay below the finish line, after {steps} steps")
    assert "retuned" not in rerun.frame.beats
    assert "retuned" not in race("gd:lr=0.01", "momentum:momentum=0.5", function="ravine", steps=200).frame.beats


PARTING = {"points": [[x, 1.2 * x - 4 + (x % 3)] for x in (5, 5.5, 6, 6.4, 7, 7.3, 8, 9, 10, 12, 14, 22)]}
OVERLAPPING = BOWL | {"contender": [f"{name}:lr=0.02" for name in ("gd", "momentum", "rmsprop", "adam")], "steps": 300}


def test_a_path_that_has_parted_is_named_in_its_first_steps(film):
    still = film("race", **PARTING).stills["adam"]
    on_map = {mark.text.content for mark in still.marks if isinstance(mark, Label) and mark.plate}
    assert {"Plain descent", "Momentum", "RMSProp", "Adam"} <= on_map


@pytest.mark.parametrize("settings", [PARTING, OVERLAPPING], ids=["parted", "overlapping"])
def test_every_runner_is_named_before_the_class_is_asked_to_choose(film, settings):
    still = film("race", **settings).stills["ask_winner"]
    written = {mark.text.content for mark in still.marks if isinstance(mark, Label) and mark.lit == 1}
    assert {"Plain descent", "Momentum", "RMSProp", "Adam"} <= written
