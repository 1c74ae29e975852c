"""Fits of each degree, step and penalty, against NumPy's own least squares."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import Dataset, LineFit, NetworkFit, SoftmaxFit, descend
from gdcore.analysis.accuracy import settled_from, slide
from gdcore.analysis.generalisation import by_degree, by_penalty, by_step, telling_degree, unrestrained
from gdcore.data.samples import sample

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=12)


def mse(predicted, data):
    return np.mean((predicted - data.y) ** 2)


@QUICK
@given(st.integers(0, 1000), st.sampled_from(["mse", "sse"]))
def test_each_degree_has_the_losses_per_row_of_numpys_polynomial(seed, loss):
    fit = LineFit(sample("wave", 30, seed=seed), loss, validation=0.3, seed=seed)
    series = by_degree(fit, 7)
    curves = [np.polyfit(fit.data.x[:, 0], fit.data.y, degree) for degree in range(1, 8)]
    for losses, data in ((series.training, fit.data), (series.validation, fit.validation)):
        assert losses == pytest.approx([mse(np.polyval(curve, data.x[:, 0]), data) for curve in curves], rel=1e-6)


def test_a_lower_degree_of_softmax_predicts_the_same_among_the_terms_of_a_higher():
    fit = SoftmaxFit(sample("blobs", 90, 0.9), validation=0.3)
    series, own = by_degree(fit, 3), fit.varied(degree=2, ridge=1e-5, scale="standard")
    assert series.fit.predict(series.params[1], fit.data.x) == pytest.approx(
        own.predict(own.optimum.params, own.data.x)
    )


def test_the_degrees_end_where_the_rows_no_longer_pin_a_fit_down():
    x = np.tile(np.arange(4.0), 5)
    fit = LineFit(Dataset.of(x, np.sin(np.arange(20))), validation=0.2)
    assert by_degree(fit, telling_degree(fit)).settings.tolist() == [1, 2, 3]


def test_each_penalty_gives_ridges_closed_form():
    fit = LineFit(sample("wave", 24), degree=8, scale="standard", validation=0.5)
    series = by_penalty(fit, descend(fit, steps=1))
    powers = fit.data.x ** np.arange(1, 9)
    terms = (powers - powers.mean(axis=0)) / powers.std(axis=0)
    assert series.settings[0] == 0 < series.settings[1] < 1e-3 < 10 <= series.settings[-1]
    for strength, params in zip(series.settings[1:], series.params[1:], strict=True):
        weights = np.linalg.solve(terms.T @ terms / 12 + strength * np.eye(8), terms.T @ fit.data.y / 12)
        assert params == pytest.approx([*weights, fit.data.y.mean()], rel=1e-4, abs=1e-6)


def test_a_network_is_trained_afresh_for_each_penalty():
    fit = NetworkFit(sample("wave"), 4, validation=0.3)
    run = descend(fit, 0.1, steps=40)
    series = by_penalty(fit, run)
    assert series.params[-1] == pytest.approx(descend(fit.varied(ridge=series.settings[-1]), 0.1, steps=40).params[-1])
    assert np.array_equal(series.params[0], run.params[-1])


def test_the_best_step_is_the_best_of_all_steps():
    fit = LineFit(sample("wave", 26, 0.3, 64), degree=10, validation=0.5, seed=64)
    run = descend(fit, 0.02, steps=3000, optimizer="adam")
    series = by_step(fit, run)
    losses = ((fit.predict(run.params, fit.validation.x) - fit.validation.y) ** 2).mean(axis=1)
    assert series.settings[series.best] == losses.argmin() > 100
    assert series.overfits()


def test_an_unrestrained_fit_has_no_penalty_holds_nothing_and_has_rows_held_out():
    free = unrestrained(LineFit(sample("wave", 30), lasso=0.1, hold={"b": 1}), 0.2, 0)
    assert (free.size, bool(free.penalty), free.rows, free.validation.rows) == (2, False, 24, 6)


def test_a_slide_moves_the_intercept_alone_across_a_few_rows():
    fit = LineFit(sample("moons", 200), "logistic", "none")
    points = slide(fit, np.array([1.0, -2, 0.3]))
    assert points[len(points) // 2].tolist() == [1, -2, 0.3]
    assert not np.ptp(points[:, :2], axis=0).any()
    sums = fit.data.x @ [1, -2]
    assert 8 <= ((sums + points[0, 2] < 0) & (sums + points[-1, 2] >= 0)).sum() < 20


def test_accuracy_has_settled_once_it_stays_within_a_row_of_its_end():
    assert settled_from(np.array([0.5, 0.9, 0.7, 0.85, 0.95, 0.9]), 20) == 3
