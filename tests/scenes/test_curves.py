"""The loss curves, and the scenes that are drawn on them, against numbers worked out here."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from gdmanim import LossCurve, LossHistory
from gdmanim.engine.box import Box
from gdmanim.engine.part import visible_parts
from gdmanim.parts.axes import ticks_along
from gdmanim.parts.curves.curve_trace import CurveTrace
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.curves.steepest_cut import SteepestCutPlot
from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.language.styles import Styles
from gdplan.lesson.reading import open_lesson
from gdplan.look import Role
from gdplan.run import Run

RANDOM = np.random.default_rng(5)
X = RANDOM.uniform(-1, 2, (30, 3))
Y = X @ [1.0, -2.0, 4.0] + 0.5 + RANDOM.normal(0, 0.3, 30)
ROWS = np.array([[0.0, 1], [1, 2], [2, 2], [4, 6]])
LINE = {"points": ROWS.tolist(), "scale": "none", "start": [-1, 2]}


def mse(w, b):
    return ((np.multiply.outer(w, ROWS[:, 0]) + np.asarray(b)[..., None] - ROWS[:, 1]) ** 2).mean(axis=-1)


def said(plan, beat):
    return plain(plan.frame.beats[beat].sentence)


def values_at(axes, pixels):
    box, window = axes.box, axes.window
    return window.low + window.size * (np.asarray(pixels) - (box.left, box.bottom)) / (box.width, -box.height)


def marks_of(view):
    return {mark.tag: mark for part, _ in visible_parts(view.content) for mark in part.marks}


@pytest.mark.parametrize(("axis", "name"), list(enumerate(["w1", "w2", "w3", "b"])))
def test_a_loss_curve_follows_any_of_many_parameters(axis, name):
    run = Run.of(open_lesson(None, {"points": np.column_stack([X, Y]).tolist(), "scale": "none"}).lesson).trajectory
    view = LossCurve(run, 2, parameter=name)
    marks = marks_of(view)
    curve = values_at(view.content.axes, marks[f"slice{axis}"].paths[0])
    held = np.tile(run.params[2], (len(curve), 1))
    held[:, axis] = curve[:, 0]
    assert curve[:, 1] == pytest.approx(((held[:, :3] @ X.T + held[:, 3:] - Y) ** 2).mean(axis=1))
    assert values_at(view.content.axes, marks[f"point{axis}"].centre)[0] == pytest.approx(run.params[2, axis])
    assert plain(view.titles[0]).endswith(["w₁", "w₂", "w₃", "b"][axis])
    assert marks[f"tangent{axis}"].ink == (Role.INTERCEPT if name == "b" else Role.SLOPE)


def test_a_loss_curve_of_a_lone_variable():
    view = LossCurve(gdcore.descend(gdcore.Function("(x - 3)^2")), 1)
    across, up = values_at(view.content.axes, marks_of(view)["slice0"].paths[0]).T
    assert up == pytest.approx((across - 3) ** 2, abs=1e-9)
    assert plain(view.titles[0]) == "x"


def test_a_curve_is_broken_where_its_formula_has_no_value():
    view = LossCurve(gdcore.descend(gdcore.Function("x - log(x)")))
    drawn = values_at(view.content.axes, np.vstack(marks_of(view)["slice0"].paths))
    assert drawn[:, 1] == pytest.approx(drawn[:, 0] - np.log(drawn[:, 0]))


def test_the_traced_curves_pass_through_the_first_guess_and_are_the_mean_of_the_rows(film):
    played = film("loss-curve", **LINE)
    first = next(each for each in played.find(CurveTrace) if each.gathered.value)
    still = played.stills["rows"]
    w, loss = values_at(first.axes, still.one("traced").paths[0]).T
    assert loss == pytest.approx(mse(w, 2))
    assert values_at(first.axes, still.one("guess").centre) == pytest.approx([-1, mse(-1, 2)], rel=1e-3)
    rows = np.array([values_at(first.axes, each.paths[0])[:, 1] for each in still.tagged("row-curve")])
    assert rows == pytest.approx((np.outer([4, 2, 1], w) + 2 - np.array([[6], [2], [2]])) ** 2, abs=1e-9)
    absolute = values_at(first.other_axes, played.stills["other"].one("traced").paths[0])[:, 1]
    assert absolute == pytest.approx(np.abs(np.outer(w, ROWS[:, 0]) + 2 - ROWS[:, 1]).mean(axis=1))
    left, right = played.stills["second"].tagged("guess")
    assert left.centre[1] == pytest.approx(right.centre[1], abs=0.5)


def test_the_rows_whose_curves_are_drawn_are_ringed_and_counted(film):
    played = film("loss-curve", **LINE)
    assert plain(played.plan.frame.labels["one_row"]) == "3 of the 4 rows"
    x, y = np.transpose([each.paths[0][:-1].mean(axis=0) for each in played.stills["rows"].tagged("ring")])
    assert (x - x[0]) / (x[-1] - x[0]) == pytest.approx([0, 2 / 3, 1], abs=0.01)  # at x = 4, 2 and 1
    assert (y - y[0]) / (y[-1] - y[0]) == pytest.approx([0, 1, 1], abs=0.01)  # at y = 6, 2 and 2
    assert not played.stills["back"].tagged("ring")


def test_the_curve_does_not_answer_the_question_of_which_way(film):
    stills = film("downhill", **LINE).stills
    assert not stills["ask_which_way"].tagged("slice0")
    assert stills["tangent"].tagged("slice0")


def test_a_loss_that_ends_at_zero_is_not_padded_with_zeros():
    run = Run.of(open_lesson(None, {"function": "(w - 3)^2", "start": [5.4]}).lesson)
    assert Styles.of(run).loss(5.76) == "5.760"


@pytest.mark.parametrize(("rates", "second"), [([0.2, 0.4], "faster"), ([0.399, 0.4], "no faster")])
def test_a_second_good_rate_is_judged_against_the_first(rates, second):
    chosen = {"function": "(w - 3)^2", "start": [5], "rates": rates, "scene": "learning-rate"}
    (clip,) = plan_clips(Run.of(open_lesson(None, chosen).lesson))
    assert [plain(trial.name) for trial in clip.plan.trials] == ["good", second]


def test_the_stairs_are_the_steps_of_the_lessons_own_rate(film):
    played = film("downhill", lr=0.03, **LINE)
    (plot,) = played.find(SlicePlot)
    w, stairs = -1.0, values_at(plot.axes, played.stills["steps"].one("stairs").ends)
    assert len(stairs) > 3
    for tail, tip in stairs:
        following = w - 0.03 * (mse(w + 1e-6, 2) - mse(w - 1e-6, 2)) / 2e-6
        assert [*tail, *tip] == pytest.approx([w, mse(w, 2), following, mse(w, 2)], abs=1e-6)
        w = following
    run, rise = (played.stills["tangent"].one(tag).paths[0] for tag in ("run", "rise"))
    ball, tangent = played.stills["tangent"].one("point0").centre, played.stills["tangent"].one("tangent0").paths[0]
    assert (rise[1, 1] - ball[1]) / (run[1, 0] - ball[0]) == pytest.approx(np.polyfit(*tangent.T, 1)[0])


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(
    seed=st.integers(0, 999),
    scale=st.sampled_from(["none", "min-max", "standard"]),
    away=st.sampled_from([0, 1e-3, 1, 1e4, 1e20]),
    lr=st.sampled_from([1e-5, 0.03, 0.3, 5]),
)
def test_downhill_agrees_with_the_rest_of_the_lecture_or_says_why_not(seed, scale, away, lr):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 4, 9)
    y = 2 * x + random.normal(0, 1, 9)
    seen = {"none": x, "min-max": (x - x.min()) / np.ptp(x), "standard": (x - x.mean()) / x.std()}[scale]
    inputs = np.column_stack([seen, np.ones(9)])
    start = np.linalg.lstsq(inputs, y)[0] + away * random.normal(size=2)
    chosen = {"points": np.column_stack([x, y]).tolist(), "scale": scale, "start": start.tolist(), "lr": lr, "steps": 2}
    (clip,) = plan_clips(Run.of(open_lesson(None, chosen | {"scene": "downhill"}).lesson))
    plan, limit = clip.plan, 2 / np.linalg.eigvalsh(inputs.T @ inputs * 2 / 9)[-1]
    bottom = seen @ (y - start[1]) / (seen @ seen)
    first, leap = plan.gentle.params[0], plan.large.params[1]
    assert ("nudge" in plan.frame.beats) == (first[0] != start[0])
    assert first[1] == start[1]
    assert ("to the right" in said(plan, "tangent")) == (first[0] < bottom)
    assert ((plan.gentle.params[:, 0] - bottom) * (first[0] - bottom) > 0).all()
    assert -1 < (leap[0] - bottom) / (first[0] - bottom) < 0
    assert plan.windows[0].holds(np.column_stack([plan.large.params[:, 0], plan.large.losses])).all()
    if max(plan.gentle.lr, plan.large.lr) > limit:
        assert parsed(said(plan, "large").split()[-1].rstrip(".")) == pytest.approx(limit, rel=5e-3)
    else:
        assert plan.tighter is None


@pytest.mark.parametrize("slope", [-1, 900])
def test_a_curve_with_no_bottom_is_not_called_a_valley(film, slope):
    apart = {"points": [[-2, 0], [-1, 0], [1, 1], [2, 1]], "loss": "logistic", "scale": "none", "start": [slope, 0]}
    assert "no bottom" in said(film("loss-curve", **apart).plan, "first")
    played = film("downhill", **apart)
    assert "overshoots" not in said(played.plan, "large")
    assert [problem for picture in played.pictures for problem in picture.problems] == []


def test_at_the_limit_a_step_lands_as_high_on_the_far_wall(film):
    played = film("learning-rate", **LINE)
    (cut,) = played.find(SteepestCutPlot)
    inputs = np.column_stack([ROWS[:, 0], np.ones(4)])
    steep = np.linalg.eigh(inputs.T @ inputs)[1][:, -1]
    steep *= np.sign(steep[0])
    bottom = [-1, 2] - steep * (steep @ ([-1, 2] - np.linalg.lstsq(inputs, ROWS[:, 1])[0]))
    across, rise = values_at(cut.axes, played.stills["limit"].one("section").paths[0]).T
    assert rise == pytest.approx(mse(*(bottom + np.outer(across, steep)).T) - mse(*bottom), abs=1e-9)
    tail, tip = values_at(cut.axes, played.stills["limit"].tagged("hops")[-1].ends[0])
    assert bottom + tail[0] * steep == pytest.approx([-1, 2])
    assert tip == pytest.approx(tail * (-1, 1))
    beyond = values_at(cut.axes, played.stills["curvature"].tagged("hops")[-1].ends)
    assert (beyond[:, 1, 1] > beyond[:, 0, 1]).all()


def test_the_ball_on_a_curve_is_where_its_readouts_say(film):
    steps = set()

    def watch(film, picture):
        # Before the first step, the plot may still be gliding.
        if picture.beat == "descent" and (step := int(picture.one("readout-ink").text.content)):
            (plot,) = film.find(SlicePlot)
            w, loss = values_at(plot.axes, picture.one("point0").centre)
            assert 3 + 2 * 0.6 ** (step + 1) - 1e-6 <= w <= 3 + 2 * 0.6**step + 1e-6
            assert loss == pytest.approx((w - 3) ** 2, abs=1e-9)
            steps.add(step)

    played = film("surface", function="(w - 3)^2", start=[5], lr=0.2, motion=True, watch=watch)
    assert steps > {1, 2, 3, 4}
    assert "to the left" in said(played.plan, "tangent")
    assert [problem for picture in played.pictures for problem in picture.problems] == []


def test_the_history_holds_every_step_and_goes_deeper_where_the_quick_rates_would_crowd_its_edge():
    fit = Run.of(open_lesson(None, LINE).lesson).fit
    runs = [gdcore.descend(fit, rate, [-1, 2], 900) for rate in (0.0001, 0.05, 0.08)]
    history, floors = LossHistory(runs, names=()), []
    for history.deepens in (False, True):
        window = history.plot(Box(0, 0, 600, 800), history.theme).axes.window
        assert window.high[0] >= 900
        floors.append(window.low[1])
    assert floors[1] < floors[0] - 3


def test_one_of_several_hollows_is_not_called_the_minimum(film):
    plan = film("surface:result", function="sin(3*x) + x^2/3", start=[-1.4]).plan
    assert "rests at a minimum" in said(plan, "result")


def test_a_long_held_value_keeps_clear_of_the_title(film):
    rows = (ROWS * (1, 1e8)).tolist()
    scene = film("loss-curve:other", points=rows, start=[-2e8, 3.5e8], resolution="480x360")
    assert scene.stills["other"].problems == []


@pytest.mark.parametrize("span", [(-45, 48), (-0.9, 0.95)])
def test_a_narrow_axis_has_two_numbers(span):
    assert len(ticks_along(span, 340)) >= 2


@pytest.mark.parametrize(("lr", "is_borrowed"), [(0.03, False), (0.001, True), (3, True)])
def test_downhill_says_when_its_rate_is_not_the_lecturers(lr, is_borrowed):
    (clip,) = plan_clips(Run.of(open_lesson(None, LINE | {"lr": lr, "scene": "downhill"}).lesson))
    assert (clip.plan.gentle.lr != lr) == is_borrowed
    assert (f"we use {clip.plan.gentle.lr:g}" in said(clip.plan, "rule")) == is_borrowed
