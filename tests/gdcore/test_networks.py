"""Networks and softmax, against PyTorch, scikit-learn and finite differences."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from gdcore import Dataset, InputError, LineFit, NetworkFit, SoftmaxFit, descend, outcome_of
from gdcore.data.samples import SHAPES, sample

PYTORCH = json.loads((Path(__file__).parent / "pytorch" / "networks.json").read_text())
MOONS, BLOBS, WAVE = sample("moons"), sample("blobs"), sample("wave")


@pytest.mark.parametrize("recorded", PYTORCH["runs"], ids=lambda each: f"{each['task']}-{each['hidden']}")
def test_whole_runs_match_pytorch(recorded):
    data = Dataset.of(PYTORCH["x"], PYTORCH["y"][recorded["task"]])
    loss = "mse" if recorded["task"] == "mse" else "logistic"
    fit = NetworkFit(data, recorded["hidden"], recorded["activation"], loss, "none", ridge=0.01)
    run = descend(fit, 0.05, recorded["start"], 60, optimizer=recorded["optimizer"])
    assert run.params[-1] == pytest.approx(recorded["end"], rel=1e-8, abs=1e-10)
    assert run.losses[-2] == pytest.approx(recorded["last_loss_but_one"], rel=1e-10)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    hidden=st.lists(st.integers(1, 4), min_size=1, max_size=3),
    activation=st.sampled_from(["tanh", "relu", "sigmoid"]),
    task=st.sampled_from([("mse", 0), ("half-sse", 0), ("mae", 0), ("huber", 0), ("logistic", 2), ("logistic", 4)]),
    columns=st.integers(1, 3),
    seed=st.integers(0, 999),
)
def test_gradients_match_finite_differences(hidden, activation, task, columns, seed):
    (loss, classes), random = task, np.random.default_rng(seed)
    y = np.arange(12) % classes if classes else random.normal(40, 9, 12)
    fit = NetworkFit(Dataset.of(random.normal(5, 3, (12, columns)), y), hidden, activation, loss, ridge=0.1)
    point, nudges = random.normal(size=fit.size), 1e-6 * np.eye(fit.size)
    expected = (fit.value(point + nudges) - fit.value(point - nudges)) / 2e-6
    assert fit.value_and_gradient(point)[1] == pytest.approx(expected, abs=1e-6)
    assert fit.gradient(np.array([point, point]))[1] == pytest.approx(expected, abs=1e-6)
    by_row = fit.sweep(point).gradients
    assert fit.row_weight * by_row.sum(axis=0) + fit.penalty.gradient(point) == pytest.approx(expected, abs=1e-6)


def test_many_rows_give_the_same_in_blocks():
    data = sample("moons", rows=5003)
    fit = NetworkFit(data, (40, 3), loss="logistic", scale="none")
    point = fit.seeded_start(1)
    (w1, b1), (w2, b2), (w3, b3) = fit.model.layers(point)
    scores = (np.tanh(np.tanh(data.x @ w1.T + b1) @ w2.T + b2) @ w3.T + b3)[:, 0]
    expected = np.mean(np.logaddexp(0, scores) - data.y * scores)
    assert [fit.value(point), fit.value_and_gradient(point)[0]] == pytest.approx([expected] * 2)
    assert fit.accuracy(point) == np.mean((scores >= 0) == data.y)
    assert fit.value_and_gradient(point)[1] == pytest.approx(fit.sweep(point).gradients.mean(axis=0))


def test_parameters_are_named_by_their_place():
    model = NetworkFit(MOONS, 2, loss="logistic").model
    assert model.names == ("w1_1_1", "w1_1_2", "w1_2_1", "w1_2_2", "b1_1", "b1_2", "w2_1_1", "w2_1_2", "b2_1")
    assert [model.index(*model.place(index)) for index in range(9)] == list(range(9))


@pytest.mark.parametrize("ridge", [0, 0.02])
def test_softmax_finds_scikit_learns_fit(ridge):
    fit = SoftmaxFit(BLOBS, scale="none", ridge=ridge)
    reference = LogisticRegression(C=1 / (2 * ridge * fit.rows) if ridge else np.inf, tol=1e-12, max_iter=5000)
    reference.fit(BLOBS.x, BLOBS.y)
    assert fit.predict(fit.optimum.params, BLOBS.x) == pytest.approx(reference.predict_proba(BLOBS.x), abs=1e-5)
    assert outcome_of(descend(fit, 2, "random", 20_000 if not ridge else 2000)) == "converged"
    assert outcome_of(descend(fit, 2, steps=30)) != "converged"


def test_classes_that_can_be_split_have_no_best_softmax():
    assert not SoftmaxFit(sample("blobs", noise=0.05)).optimum.exists


@pytest.mark.parametrize("shape", [name for name, each in SHAPES.items() if each.classes == 2])
def test_a_network_left_to_itself_learns_what_a_line_cannot(shape):
    data = sample(shape)
    line, fit = LineFit(data, "logistic"), NetworkFit(data, (12, 12) if shape == "spiral" else 6, loss="logistic")
    run = descend(fit)
    assert line.accuracy(line.optimum.params) < 0.92 and fit.accuracy(run.params[-1]) > 0.97
    assert not run.objective.optimum.exists and not outcome_of(run).arrived


def test_a_network_predicts_in_the_datas_own_units():
    data = Dataset.of(1990 + 30 * WAVE.x, 5e4 + 2e4 * WAVE.y)
    fit = NetworkFit(data, 6)
    run = descend(fit)
    misses = fit.predict(run.params[-1], data.x) - data.y
    assert misses.std() < 0.4 * data.y.std()
    assert run.losses[-1] == pytest.approx(np.mean(misses**2) / data.y.var())
    raw = fit.varied(scale="standard")
    assert raw.value(run.params[-1]) == pytest.approx(np.mean((raw.predict(run.params[-1], data.x) - data.y) ** 2))


@pytest.mark.parametrize(
    ("data", "loss", "descent", "outcome"),
    [
        (MOONS, "logistic", {"lr": 2, "steps": 3000}, "levelled"),
        (MOONS, "logistic", {"lr": 0.02, "steps": 30}, "falling"),
        (MOONS, "logistic", {"lr": 1e-7, "steps": 30}, "falling"),
        (MOONS, "logistic", {"lr": 0.5, "steps": 300, "start": "zeros"}, "stalled"),
        (MOONS, "logistic", {"lr": 300, "steps": 300}, "thrown"),
        (WAVE, "mse", {"lr": 0.1, "steps": 3000, "batch_size": 4}, "hovering"),
        (WAVE, "mse", {"lr": 5, "steps": 300}, "diverged"),
    ],
)
def test_verdicts_come_from_the_losses(data, loss, descent, outcome):
    assert outcome_of(descend(NetworkFit(data, 4, loss=loss), **descent)) == outcome


def test_the_seed_chooses_the_start():
    fit = NetworkFit(MOONS, 4, loss="logistic")
    first, again, other = (descend(fit, 0.1, steps=1, seed=seed).params[0] for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize(
    ("hidden", "limit"), [(0, "1 to 512"), (10**9, "1 to 512"), ([2] * 9, "at most 8"), ([300, 300], "50,000")]
)
def test_a_network_past_a_limit_is_refused(hidden, limit):
    with pytest.raises(InputError, match=limit):
        NetworkFit(MOONS, hidden)


def test_too_many_steps_for_its_parameters_are_refused():
    with pytest.raises(InputError, match="the limit is 4,5"):
        descend(NetworkFit(MOONS, (64, 64)), steps=5000)


def test_lassos_kink_at_the_start_does_not_shrink_the_automatic_rate():
    assert descend(SoftmaxFit(BLOBS, lasso=0.01), steps=1).lr == descend(SoftmaxFit(BLOBS), steps=1).lr


def test_the_automatic_rate_stays_smooth_on_a_table_too_long_to_rehearse():
    random = np.random.RandomState(5)
    x = random.normal(size=(9000, 4))
    run = descend(NetworkFit(Dataset.of(x, 4 * np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2]), (16, 16)))
    assert (run.losses - np.minimum.accumulate(run.losses)).max() < 0.02
    assert run.losses[-1] < 0.5


def test_a_wide_network_gets_as_many_steps_as_any():
    assert descend(NetworkFit(sample("wave", rows=10), (150, 150))).steps == 200
