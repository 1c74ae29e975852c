"""The numbers of the network scenes: true, and adding up as they are written."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.data.samples import sample
from gdplan.catalogue import plan_clips
from gdplan.geometry.network.poses import partly_added, straightened
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.working.network.backprop import Backprop, delta, output
from tests.networks import BENDS, derivatives, outputs_of
from tests.typst_source import bare

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=30)
RANDOM = np.random.default_rng(2)
WIDE = RANDOM.normal(size=(30, 7))
TASKS = {
    **{loss: {"generate": {"shape": "wave"}, "loss": loss} for loss in ("mse", "half-sse", "mae", "huber")},
    "two": {"generate": {"shape": "moons", "rows": 30}, "loss": "logistic"},
    "three": {"generate": {"shape": "blobs", "rows": 30}, "loss": "logistic"},
    "wide": {"points": np.column_stack([WIDE, 40 + 9 * WIDE[:, 0] * WIDE[:, 1]]).tolist()},
}
LESSONS = st.builds(
    lambda task, **others: TASKS[task] | others,
    st.sampled_from(list(TASKS)),
    hidden=st.sampled_from([[1], [3], [4, 4], [4, 1], [9, 7], [3, 2, 6], [2] * 5]),
    activation=st.sampled_from(list(BENDS)),
    batch_size=st.sampled_from([None, None, 1, 8]),
    ridge=st.sampled_from([0, 0.03]),
    seed=st.integers(0, 50),
)


def planned(scene, source=None, **lesson):
    run = Run.of(open_lesson(source, {"scene": scene} | lesson).lesson)
    return run, plan_clips(run)[0].plan


def said(scene, source="network", **lesson):
    return {name: plain(beat.sentence) for name, beat in planned(scene, source, **lesson)[1].frame.beats.items()}


def rounds_to(text, value):
    """Whether the value is within half of the text's last place."""
    mantissa, power, _ = text.partition("×")
    unit = 10.0 ** -len(mantissa.partition(".")[2]) * (parsed(text) / parsed(mantissa) if power else 1)
    return abs(parsed(text) - value) <= 0.50001 * unit


def worked_out(side, fit):
    """One side of a formula, from its numbers as they are written."""
    side = re.sub(r'class\("normal",times\)10\^\((-?\d+)\)', r"e\1", side)
    side = re.sub(r'class\("normal","([\d,.]+)"\)', lambda number: number[1].replace(",", ""), side)
    side = re.sub(r",inline\(#text\(.*?\)\)\)", ")", side.replace('class("normal",-)', "-"))
    for written, meant in {"underbrace": "", "dot": "*", r"\[": "(", r"\]": ")", 'op("': "", '")': ""}.items():
        side = side.replace(written, meant)
    functions = {
        "frac": lambda top, bottom: top / bottom,
        "sign": np.sign,
        "clip": lambda error: np.clip(error, -fit.loss.delta, fit.loss.delta),
        **dict.fromkeys(("tanh", "ReLU", "sigma"), lambda z: BENDS[fit.model.activation.name](np.array(z))),
    }
    return float(eval(re.sub(r"(?<=[\d)])\(", "*(", side), functions))


def check_written(formula, fit):
    *_, working, result = bare(formula).split("=")
    value, places = worked_out(result, fit), re.search(r'"[\d,]+\.?(\d*)"', result)[1]
    power = re.search(r"10\^\((-?\d+)\)", result)
    assert abs(worked_out(working, fit) - value) <= 0.50001 * 10.0 ** ((int(power[1]) if power else 0) - len(places))
    return value


@QUICK
@given(LESSONS)
def test_backprops_numbers_are_true_and_add_up_as_written(lesson):
    run, plan = planned("backprop", lr=0.01, steps=1, **lesson)
    fit, start, batches = run.objective, run.start, run.trajectory.method.batches
    rows, parameter = batches.at(0) if batches else np.arange(fit.rows), fit.model.index(*plan.place)
    shares = derivatives(fit, start, rows, parameter)
    assert plan.shares == pytest.approx(np.sort(shares), abs=1e-12)
    for route in plan.routes:
        assert rounds_to(route.product, np.prod([parsed(each) for each in route.numbers]))
    results = {name: check_written(spotlight.lines[1], fit) for name, spotlight in plan.sweep.items()}
    assert results["share"] == pytest.approx(plan.shares[plan.own_share], rel=0.2, abs=1e-12)
    by_paths = check_written(plan.sum_of_paths, fit) if plan.sum_of_paths else parsed(plan.routes[0].product)
    assert by_paths == results["share"]
    total = shares.sum() / (1 if "sse" in fit.loss.name else len(rows)) + 2 * fit.ridge * start[parameter]
    assert total == pytest.approx(run.trajectory.gradients[0, parameter], abs=1e-12)
    (listed,) = (entry.shown for entry in plan.entries if entry.parameter == parameter)
    assert check_written(plan.over_rows, fit) == parsed(listed) and rounds_to(listed, total)
    assert all(rounds_to(each.shown, run.trajectory.gradients[0, each.parameter]) for each in plan.entries)


@pytest.mark.parametrize("activation", BENDS)
@pytest.mark.parametrize(("shape", "hidden"), [("wave", (3, 4)), ("moons", (2, 3, 2)), ("blobs", (5,)), ("blobs", ())])
def test_every_units_output_and_delta(shape, hidden, activation):
    fit = gdcore.NetworkFit(sample(shape, 30), hidden, activation, "mse" if shape == "wave" else "logistic")
    start = fit.seeded_start(3)
    working = Backprop.of(fit, start)
    outputs = outputs_of(fit, start, fit.inputs[[working.row]])
    for layer, width in enumerate(fit.model.widths[1:]):
        for unit in range(width):
            by_bias = derivatives(fit, start, [working.row], fit.model.index(layer, unit, None))[0]
            assert rounds_to(working.shown[delta(layer, unit)], by_bias)
            assert rounds_to(working.shown[output(layer, unit)], outputs[layer + 1][0, unit])


@settings(QUICK, max_examples=8)
@given(LESSONS)
def test_the_row_that_flows_forward(lesson):
    run, plan = planned("network", lr=0.01, steps=20, **lesson)
    fit = run.objective
    outputs = outputs_of(fit, plan.params, fit.inputs[[plan.row]])
    for column, texts in zip(plan.wiring.columns, plan.outputs, strict=True):
        assert all(map(rounds_to, texts, outputs[column.layer + 1][0, list(column.units)]))
    check_written(plan.working.lines[0], fit)
    place = plan.wiring.columns[1].units.index(plan.unit)
    assert check_written(plan.working.lines[1], fit) == parsed(plan.outputs[1][place])


@pytest.mark.parametrize("activation", BENDS)
def test_without_its_bends_a_network_is_linear_and_without_its_units_constant(activation):
    fit = gdcore.NetworkFit(sample("circles", 60), (5, 4), activation, "logistic")
    params, design = 3 * fit.seeded_start(0), np.column_stack([fit.inputs, np.ones(60)])

    def curvature(point):
        scores = fit.scores(point)
        return np.abs(design @ np.linalg.lstsq(design, scores)[0] - scores).max() / np.ptp(scores)

    assert curvature(straightened(fit, params, 1)) < 1e-4 < 0.05 < curvature(params)
    assert fit.scores(straightened(fit, params, 1e-9)) == pytest.approx(fit.scores(params), abs=1e-5)
    assert fit.scores(partly_added(fit, params, (2, 0), 0)) == pytest.approx(np.full(60, fit.scores(params).mean()))
    assert partly_added(fit, params, (2, 0), 3) == pytest.approx(params)


def test_the_line_is_said_to_fail_only_where_it_does():
    run, plan = planned("network", "network")
    wrong = ((plan.line.fit.scores(plan.line_params) >= 0) != run.objective.data.y).sum()
    assert f"still gets {wrong} of them wrong" in plain(plan.frame.beats["line"].sentence) and wrong > 80
    x = np.linspace(-1, 1, 40)
    noisy = np.column_stack([x, 2 * x + np.resize([0.3, -0.3], 40)])
    size = np.abs(np.polyval(np.polyfit(*noisy.T, 1), x) - noisy[:, 1]).mean()
    sentence = said("network", points=noisy.tolist(), loss="mse", steps=100)["line"]
    assert f"off by {size:.3f} on average" in sentence and "will not do much better" in sentence
    assert "needs no network" in said("network", points=np.column_stack([x, x > 0]).tolist(), steps=50)["line"]


def test_a_start_of_zeros_stalls_and_a_random_one_does_not():
    lesson = {"start": "zeros", "generate": {"shape": "circles", "rows": 61}, "steps": 300, "lr": 0.7}
    assert "none of it gets back past the last layer" in said("backprop", **lesson)["gradient"]
    sentences = said("training", **lesson)
    assert "stay alike" in sentences["descent"] and "stalled" in sentences["result"]
    assert "all 61 rows right. That is why networks start at random" in sentences["elsewhere"]
    assert "weights from a separate training run" in map(plain, planned("network", "network", **lesson)[1].frame.notes)


def test_a_rate_that_diverges_is_tried_again_smaller():
    _, plan = planned("training", generate={"shape": "wave"}, hidden=[4], activation="relu", lr=9)
    first, second = plan.runs
    assert first.stop == "diverged" and second.lr < 9 and second.losses[-1] < second.losses[0] / 2
    assert np.array_equal(first.params[0], second.params[0])
    assert "rises" in plain(plan.frame.beats["step"].sentence)
    assert "The rate was the trouble" in plain(plan.frame.beats["elsewhere"].sentence)


def test_a_second_start_differs_in_nothing_else_and_only_softmax_has_one_valley():
    lesson = {"generate": {"shape": "blobs"}, "loss": "logistic", "optimizer": "adam", "batch_size": 50, "lr": 0.05}
    run, plan = planned("training", hidden=[3], steps=80, **lesson)
    second = gdcore.descend(run.objective, 0.05, plan.runs[1].params[0], 80, optimizer="adam", batch_size=50)
    assert np.array_equal(plan.runs[1].params, second.params) and not np.array_equal(second.params[0], run.start)
    assert "different weights" in plain(plan.frame.beats["elsewhere"].sentence)
    assert "one valley" in said("training", None, steps=80, **lesson)["elsewhere"]


def test_the_paths_are_counted_and_the_rows_that_disagree():
    run, plan = planned("backprop", "network")
    sentences = {name: plain(beat.sentence) for name, beat in plan.frame.beats.items()}
    assert f"have {12 * 3 + 15 + 4} paths" in sentences["ask_every"]
    shares = derivatives(run.objective, run.start, slice(None), run.objective.model.index(*plan.place))
    own = plan.shares[plan.own_share]
    assert f"{(shares * own < 0).sum()} pull the other way" in sentences["rows"]
    assert ("lowers" if own < 0 else "raises") in sentences["paths"]


@pytest.mark.parametrize("seed", range(3))
def test_relu_is_worked_through_a_row_for_which_units_are_on(seed):
    lesson = {"generate": {"shape": "moons"}, "hidden": [9, 9], "activation": "relu", "steps": 40, "seed": seed}
    forward, backward = (planned(scene, "network", lr=0.3, **lesson)[1] for scene in ("network", "backprop"))
    assert parsed(forward.outputs[1][forward.wiring.columns[1].units.index(forward.unit)]) > 0
    fit = backward.wiring.fit
    _, first, second, _ = outputs_of(fit, backward.params, fit.inputs)
    on = (second[first[:, backward.place.unit] > 0][:, list(backward.wiring.columns[2].units)] > 0).sum(axis=1)
    assert sum(parsed(each) != 0 for each in backward.deltas[2]) >= min(on.max(), 3)


def test_a_loss_that_still_falls_by_a_tenth_is_not_called_level():
    run, plan = planned("training", "network")
    assert run.trajectory.losses[-1] < 0.9 * run.trajectory.losses[3 * run.trajectory.steps // 4]
    assert plain(plan.frame.beats["result"].sentence).endswith("is still creeping down.")
    assert said("surface")["result"].endswith("still creeping down.")


@pytest.mark.parametrize(("lr", "words"), [(1e-4, "still creeping down"), (0.5, "still falling")])
def test_a_loss_is_said_to_fall_only_where_that_can_be_seen(lr, words):
    run, plan = planned("training", "network", lr=lr, steps=80)
    assert (run.trajectory.losses[-1] < 0.98 * run.trajectory.losses[60]) == (words == "still falling")
    assert words in plain(plan.frame.beats["result"].sentence)


def test_equal_results_are_said_to_be_equal():
    rows = [[x, x + error] for x in range(8) for error in (-1, 1)]
    lesson = {"points": rows, "hidden": [2], "loss": "mse"}
    assert said("network", **lesson)["added"].endswith("by 1 on average, just like the linear model.")
    assert said("training", **lesson)["elsewhere"].startswith("Nearly the same loss")


def test_a_slice_claims_only_the_early_path_of_a_run_that_diverges():
    _, plan = planned("surface", generate={"shape": "wave"}, hidden=[4], activation="relu", lr=9)
    assert plain(plan.frame.notes[0]).endswith("of the early path")


def test_a_network_that_mends_many_of_a_lines_few_misses_is_not_written_off():
    sentences = said("network", data="penguins", x=["bill_length_mm", "flipper_length_mm"], y="species")
    own, line = map(int, re.findall(r"\d+", sentences["added"]))
    assert own < 0.75 * line and "may still win some" in sentences["line"]


@pytest.mark.parametrize(
    ("loss", "words"), [("half-mse", "a square"), ("mae", "the error’s sign"), ("huber", "cut off where")]
)
def test_backprop_introduces_the_lessons_own_loss(loss, words):
    assert words in said("backprop", generate={"shape": "wave"}, hidden=[2], loss=loss, lr=0.01, steps=1)["cost"]


@pytest.mark.parametrize(("loss", "classes"), [("mse", 0), ("mae", 0), ("logistic", 2), ("logistic", 3)])
def test_a_column_that_follows_from_others_changes_nothing_for_the_line(loss, classes):
    x = np.random.default_rng(0).normal(size=(30, 2))
    y = np.arange(30) % classes if classes else x[:, 0] ** 2
    lesson = {"hidden": [2], "loss": loss, "steps": 25, "lr": 0.1}
    tables = np.column_stack([x, y]), np.column_stack([x, x.sum(axis=1), y])
    plans = [planned("network", points=table.tolist(), **lesson)[1] for table in tables]
    plain_fit, redundant = (plan.line.fit.predict(plan.line_params, plan.line.fit.data.x) for plan in plans)
    assert redundant == pytest.approx(plain_fit, abs=0.01)


def test_naming_the_automatic_rate_leaves_the_second_run_as_it_was():
    run, plan = planned("training", "network", start="zeros")
    _, again = planned("training", "network", start="zeros", lr=run.trajectory.lr)
    assert plan.runs[1].lr == again.runs[1].lr != run.trajectory.lr


def test_a_network_that_only_fits_the_noise_of_a_few_rows_does_not_make_the_line_fail():
    sentences = said("network", generate={"slope": 3, "intercept": 1, "noise": 0.6, "rows": 20}, seed=0)
    own, line = map(float, re.findall(r"\d+\.\d+", sentences["added"]))
    assert own < 0.88 * line and "that bends" not in sentences["line"]


def kinks_within(reach, **lesson):
    run, plan = planned("backprop", steps=1, lr=0.01, hidden=[8, 6], activation="relu", **lesson)
    fit = run.objective
    nudge = reach * np.eye(fit.size)[fit.model.index(*plan.place)]
    below, above = (outputs_of(fit, run.start + side * nudge, fit.inputs[[plan.row]])[1:-1] for side in (-1, 1))
    return ((np.hstack(below) > 0) != (np.hstack(above) > 0)).any(), plain(plan.frame.beats["check"].sentence)


@pytest.mark.parametrize("seed", [0, 4])
def test_relus_tangent_is_drawn_away_from_a_kink(seed):
    assert not kinks_within(0.1, generate={"shape": "wave", "rows": 200}, seed=seed)[0]


def test_a_kink_that_every_row_has_close_by_is_explained():
    kinked, sentence = kinks_within(
        0.25, points=[[x, (x - 3) ** 2] for x in np.linspace(0.5, 1, 20)], scale="none", seed=0
    )
    assert kinked and "a ReLU turns on or off" in sentence
