"""What the network scenes draw."""

import numpy as np
import pytest

from gdmanim.engine.marks import Label
from gdmanim.parts.network.gradient import Shares
from gdmanim.parts.network.marks import Wires
from gdmanim.parts.network.nudge import CostCurve
from gdmanim.parts.writing.morph import terms_of
from gdplan.geometry.network.wiring import INPUTS, Column
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from tests.networks import costs_of, derivatives, layers_of, outputs_of

RANDOM = np.random.default_rng(1)
MANY = RANDOM.normal(size=(48, 9))
NAMES = [f"a long name for column {index}" for index in range(9)]
AWKWARD = {
    "classes": {"points": np.column_stack([MANY, np.arange(48) % 8]).tolist(), "x_label": NAMES, "hidden": [16, 16]},
    "deep": {"generate": {"shape": "wave"}, "loss": "huber", "hidden": [7] * 6, "activation": "sigmoid", "ridge": 0.1},
    "lone": {"generate": {"shape": "wave", "rows": 12}, "loss": "sse", "hidden": [1], "batch_size": 1},
}


def test_the_wires_and_the_readouts_follow_each_run(film):
    played = film("training", "network", steps=60, lr=0.7)
    fit = played.run.objective
    for beat, run in zip(("descent", "again"), played.plan.runs, strict=True):
        still, end = played.stills[beat], run.params[-1]
        weights = np.concatenate([each.ravel() for each, _ in layers_of(fit, end)])
        drawn, side = played.stills["elsewhere"], int(beat == "again")
        wires = [drawn.tagged(f"wires{column}")[side] for column in (1, 2, 3)]
        assert np.array_equal(np.sign(np.concatenate([each.strengths for each in wires])), np.sign(weights))
        for each, (own, _) in zip(wires, layers_of(fit, end), strict=True):
            assert np.array_equal(np.argsort(each.widths), np.argsort(np.abs(own).ravel()))
        biases = np.concatenate([each for _, each in layers_of(fit, end)])
        dots = drawn.tagged("bias")[side * len(biases) :][: len(biases)]
        assert [dot.ink for dot in dots] == [Wires.inks[int(each < 0)] for each in biases]
        first = [dot.radius for dot in dots[:4]]
        assert np.array_equal(np.argsort(first), np.argsort(np.abs(biases[:4])))
        right = ((outputs_of(fit, end, fit.inputs)[-1][:, 0] >= 0.5) == fit.data.y).sum()
        assert parsed(still.one("readout-prediction").text.content) == right
        assert beat == "again" or f"{right} of 200 rows right" in plain(played.plan.frame.beats["result"].sentence)
        loss = costs_of(fit, end, slice(None)).mean()
        assert parsed(still.one("readout-loss").text.content) == pytest.approx(loss, abs=1e-3)
    assert not any(picture.problems for picture in played.pictures)


def test_each_units_map_is_its_output_with_the_second_column_upward(film):
    played = film("network:added", "network", steps=60, lr=0.7)
    fit, pictures = played.run.objective, played.stills["added"].tagged("unit-picture")
    (left, bottom), (right, top) = fit.data.x.min(axis=0), fit.data.x.max(axis=0)
    corner = np.array([[left - 0.05 * (right - left), top + 0.05 * (top - bottom)]])
    _, *hidden, chance = outputs_of(fit, played.plan.params, corner)
    expected = [*(np.hstack(hidden)[0] + 1) / 2, chance[0, 0]]
    assert [picture.levels[0, 0] for picture in pictures] == pytest.approx(expected)


def test_backprop_draws_the_numbers_of_its_row_and_then_of_all(film):
    def watch(played, picture):
        if picture.beat == "rows":
            (bars,) = played.find(Shares)
            zero, one = bars.axes.pixels([[0, 0], [0, 1]])[:, 1]
            drawn["shares"] = (picture.one("shares").outlines[:, 2, 1] - zero) / (one - zero)
            drawn["mean"] = (picture.one("mean").paths[0][0, 1] - zero) / (one - zero)

    drawn = {}
    played = film("backprop", "network", steps=1, lr=0.1, watch=watch)
    fit, start, plan = played.run.objective, played.run.start, played.plan
    shares = derivatives(fit, start, slice(None), fit.model.index(*plan.place))
    assert drawn["shares"] == pytest.approx(np.sort(shares)) and drawn["mean"] == pytest.approx(shares.mean())
    row = np.argsort(shares)[plan.own_share]

    def numbers(beat, tag):
        return [parsed(mark.text.content) for mark in played.stills[beat].tagged(tag)]

    assert numbers("row", "output") == pytest.approx(np.hstack(outputs_of(fit, start, fit.inputs[[row]]))[0], abs=0.005)
    deltas = [derivatives(fit, start, [row], bias)[0] for bias in np.flatnonzero(~fit.model.is_weight)]
    assert numbers("sweep", "delta") == pytest.approx(deltas, abs=0.005)
    assert [np.prod(numbers("multiply", "link"))] == pytest.approx(numbers("multiply", "product"), abs=0.0005)
    assert [mark.text.content for mark in played.stills["sweep"].tagged("heading")] == ["x", "δ⁽¹⁾", "δ⁽²⁾", "δ⁽³⁾"]
    assert not any("P(" in mark.text.content for mark in played.stills["sweep"].tagged("name"))
    for column, (own, _) in enumerate(layers_of(fit, played.run.trajectory.gradients[0]), 1):
        widths = played.stills["gradient"].one(f"gradient{column}").widths
        assert np.array_equal(np.argsort(widths), np.argsort(np.abs(own).ravel()))
    assert not any(picture.problems for picture in played.pictures)


def test_backprop_really_moves_its_weight_and_the_tangent_fits(film):
    def watch(played, picture):
        if picture.beat == "check" and picture.tagged("tangent"):
            (curve,) = played.find(CostCurve)
            zero, one = curve.axes.pixels([[0, 0], [1, 1]])
            drawn.update({tag: (picture.one(tag).paths[0] - zero) / (one - zero) for tag in ("tangent", "cost-curve")})

    drawn = {}
    played = film("backprop", "network", steps=1, lr=0.1, watch=watch)
    fit, start, plan = played.run.objective, played.run.start, played.plan
    index = fit.model.index(*plan.place)

    def moved(weight):
        return np.where(np.arange(fit.size) == index, weight, start)

    weights, costs = drawn["cost-curve"][::20].T
    assert costs == pytest.approx([costs_of(fit, moved(each), [plan.row])[0] for each in weights])
    across, up = np.diff(drawn["tangent"], axis=0)[0]
    assert up / across == pytest.approx(derivatives(fit, start, [plan.row], index)[0], rel=1e-4)
    raised = np.hstack(outputs_of(fit, moved(start[index] + 0.6), fit.inputs[[plan.row]]))[0]
    assert [parsed(each) for column in plan.nudge.outputs[-1] for each in column] == pytest.approx(raised, abs=0.005)
    assert [sum(column) for column in plan.nudge.reached] == [0, 1, 3, 1]
    assert played.stills["pick"].tagged("chosen-row")
    on_wires = [mark for mark in played.stills["meet"].tagged("on-wire") if mark.text.content != "w"]
    assert [mark.ink for mark in on_wires] == [Wires.inks[parsed(mark.text.content) < 0] for mark in on_wires]
    assert len({mark.ink for mark in on_wires}) == 2


@pytest.mark.parametrize("lesson", AWKWARD)
def test_awkward_networks_fit_a_narrow_frame_and_say_what_is_left_out(films, lesson):
    scenes = ["network", "backprop", "training"]
    for played in films("network", scene=scenes, steps=25, lr=0.01, resolution="480x360", **AWKWARD[lesson]).values():
        assert {problem for picture in played.pictures for problem in picture.problems} == set()
        assert sum(beat.asks for beat in played.plan.frame.beats.values()) >= 2
        last = list(played.stills.values())[-1]
        admitted = any("units drawn" in plain(note) for note in played.plan.frame.notes)
        assert admitted == bool(last.tagged("left-out")) == (lesson != "lone")


def test_softmax_is_a_network_of_one_layer(films):
    played = films(generate={"shape": "blobs"}, loss="logistic", scene=["chain-rule", "regression"], questions=False)
    backprop, training = played.values()
    assert sorted(parsed(mark.text.content) for mark in backprop.stills["back"].tagged("delta")) == pytest.approx(
        [-2 / 3, 1 / 3, 1 / 3], abs=0.005
    )
    assert not any(picture.problems for each in (backprop, training) for picture in each.pictures)


def test_a_step_of_the_sweep_dims_the_other_units_and_no_number_flies_over_its_twin(film):
    played = film("backprop:meet", "network", steps=1, lr=0.1, motion=True, fps=15)
    assert len(played.stills["meet"].tagged("veil")) == 2 + 3 + 1  # the inputs, its own layer's others, the output
    result = next(
        mark for mark in played.stills["meet"].marks if isinstance(mark, Label) and "result" in mark.text.terms
    )
    written = terms_of(result)["result"]
    flying = [mark for each in played.pictures for mark in each.marks if getattr(mark, "plate", False)]
    copies = [mark for mark in flying if mark.text.glyphs == written.text.glyphs]
    assert copies and not any(each.box.overlaps(written.box) for each in copies)


@pytest.mark.parametrize(("units", "before"), [((0, 1, 2, 7), 3), ((0, 1, 2, 3), 4), ((4, 5, 6, 7), 0)])
def test_the_dots_stand_where_inputs_are_left_out(units, before):
    *heights, dots = Column(INPUTS, units, 8).heights(100, 40)
    assert np.searchsorted(heights, dots) == before
    assert np.abs(np.subtract(heights, dots)).min() == 70
