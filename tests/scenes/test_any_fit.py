"""The view of the data for networks, three classes and validation rows, against arithmetic done here."""

import numpy as np
import pytest

from gdcore import Dataset, LineFit, NetworkFit, SoftmaxFit, descend
from gdcore.data.samples import sample
from gdmanim import FitPlot, LossHistory
from gdmanim.engine.part import visible_parts
from tests.scenes.lopsided import values_at

RANDOM = np.random.RandomState(3)
BLOBS = sample("blobs", 60)


def drawn(view, tag):
    return [mark for part, _ in visible_parts(view.content) for mark in part.marks if mark.tag == tag]


def trained(fit, steps=150):
    run = descend(fit, optimizer="adam", lr=0.05, steps=steps)
    return FitPlot(run, steps), run.params[-1]


def four_units(params, x):
    """A network of four tanh units."""
    weights, biases, outputs, bias = np.split(params, np.cumsum([4 * x.shape[1], 4, 4]))
    return np.tanh(x @ weights.reshape(4, -1).T + biases) @ outputs + bias


def three_scores(params, x):
    return x @ params[:-3].reshape(3, -1).T + params[-3:]


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


def test_a_networks_curve_is_in_the_datas_units_and_its_validation_rows_are_their_own_marks():
    wave = sample("wave")
    fit = NetworkFit(Dataset.of(wave.x, 900 + 50 * wave.y), 4, validation=0.25)
    view, params = trained(fit)
    axes, (curve,) = view.content.axes, drawn(view, "line")[0].paths
    x, y = values_at(axes, curve).T
    assert y == pytest.approx(fit.data.y.mean() + fit.data.y.std() * four_units(params, x[:, None]))
    for tag, data in (("rows", fit.data), ("held-out", fit.validation)):
        assert values_at(axes, drawn(view, tag)[0].centres) == pytest.approx(np.column_stack([data.x, data.y]))
        assert axes.box.holds(drawn(view, tag)[0].centres).all()


def test_a_networks_boundary_is_where_its_score_is_zero_and_the_rings_are_on_the_wrong_rows():
    fit = NetworkFit(sample("moons", 80, 0.3), 4, loss="logistic", scale="none")
    view, params = trained(fit)
    axes = view.content.axes
    assert four_units(params, values_at(axes, np.vstack(drawn(view, "line")[0].paths))) == pytest.approx(0, abs=0.03)
    wrong = (four_units(params, fit.data.x) >= 0) != fit.data.y
    assert 0 < wrong.sum() < 20
    assert values_at(axes, drawn(view, "errors")[0].centres) == pytest.approx(fit.data.x[wrong])


def test_three_boundaries_meet_in_one_point_and_part_the_regions():
    view, params = trained(SoftmaxFit(BLOBS, "none"))
    axes, paths = view.content.axes, drawn(view, "line")[0].paths
    assert len(paths) == 3
    for path in paths:
        low, second, top = np.sort(three_scores(params, values_at(axes, path))).T
        assert top == pytest.approx(second)
        assert (top - low).min() == pytest.approx(0, abs=1e-6)
    for value in range(3):
        outline = np.vstack([ring for mark in drawn(view, f"region{value}") for ring in mark.outlines])
        scores = three_scores(params, values_at(axes, outline))
        assert scores[:, value] == pytest.approx(scores.max(axis=1))
    assert [each.text.content.strip() for each in drawn(view, "class")] == [f"class = {each}" for each in range(3)]


def test_three_classes_over_one_x_are_curves_of_their_probabilities():
    view, params = trained(SoftmaxFit(Dataset.of(BLOBS.x[:, 0], BLOBS.y), "none"))
    axes = view.content.axes
    for value, curve in enumerate(drawn(view, "line")):
        x, chance = values_at(axes, curve.paths[0]).T
        assert chance == pytest.approx(softmax(three_scores(params, x[:, None]))[:, value], abs=1e-9)
    borders = values_at(axes, np.array(drawn(view, "border")[0].paths)[:, 0])[:, :1]
    _, second, top = np.sort(three_scores(params, borders)).T
    assert len(borders) == 2
    assert top == pytest.approx(second)


def test_with_many_columns_a_row_stands_in_its_lane_at_the_probability_of_its_class():
    x, classes = np.column_stack([BLOBS.x, RANDOM.normal(size=60)]), BLOBS.y.astype(int)
    view, params = trained(SoftmaxFit(Dataset.of(x, BLOBS.y), "none"), 20)
    across, up = values_at(view.content.axes, drawn(view, "rows")[0].centres).T
    assert across == pytest.approx(softmax(three_scores(params, x))[range(60), classes])
    assert np.array_equal(np.floor(-3 * up), classes)


def test_the_history_draws_the_validation_loss_as_far_as_the_step():
    fit = LineFit(sample("wave"), scale="none", validation=0.3)
    run = descend(fit, lr=0.1, start=[1, 1], steps=40)
    view = LossHistory(run, 25)
    errors = run.params[:26, :1] * fit.validation.x[:, 0] + run.params[:26, 1:] - fit.validation.y
    wanted = view.content.pixels_at(np.arange(26), (errors**2).mean(axis=1))
    assert drawn(view, "validation-curve")[0].paths[0] == pytest.approx(wanted)
    assert not drawn(LossHistory(descend(LineFit(sample("wave")), steps=5), 5), "validation-curve")
