import numpy as np
import pytest

import gdcore
from gdcore import Dataset, Function, InputError, LineFit, Outcome, descend, outcome_of
from gdcore.optimisers import OPTIMISERS, optimiser_named

LINE = Dataset.of([0.2, 0.9, 1.1, 2.4, 3.8, 1.7, 3.0], [1.0, 3.1, 2.2, 5.9, 6.3, 3.3, 6.0])


@pytest.mark.parametrize(
    ("name", "lr", "end"),
    [
        ("gd", 0.01, (3.2376663560, 1.0569933340)),
        ("momentum", 0.01, (0.3566871692, 2.7488123192)),
        ("nesterov", 0.01, (2.9313572378, 2.1277234667)),
        ("adagrad", 0.1, (0.5991008091, 0.0873639967)),
        ("rmsprop", 0.01, (0.6033087211, 0.0916769706)),
        ("adam", 0.1, (1.0117195156, 0.5139416775)),
    ],
)
def test_ten_steps_match_pytorch(name, lr, end):
    assert descend(Function("himmelblau"), lr, (0, -0.5), 10, optimizer=name).params[-1] == pytest.approx(end, abs=1e-9)


@pytest.mark.parametrize("name", OPTIMISERS)
@pytest.mark.parametrize("objective", ["line", "bowl", "ravine", "himmelblau"])
def test_every_optimiser_gets_to_the_bottom_with_automatic_settings(name, objective):
    run = descend(LineFit(LINE) if objective == "line" else Function(objective), optimizer=name)
    lowest = run.objective.optimum.loss
    assert run.losses[-1] - lowest < 2e-3 * (run.losses[0] - lowest)


@pytest.mark.parametrize("name", ["momentum", "nesterov"])
@pytest.mark.parametrize("beta", [0.3, 0.9])
def test_the_stable_rate_is_that_of_the_optimiser(name, beta):
    fit, optimiser = LineFit(LINE), optimiser_named(name, beta)
    limit = descend(fit, steps=1, optimizer=optimiser).max_stable_lr
    assert outcome_of(descend(fit, 0.97 * limit, steps=3000, optimizer=optimiser)).arrived
    assert descend(fit, 1.03 * limit, steps=3000, optimizer=optimiser).stop == "diverged"


def test_each_epoch_uses_every_row_once_and_each_step_its_batchs_gradient():
    run = descend(LineFit(LINE, scale="none"), 0.02, (0, 0), 6, batch_size=3, seed=5)
    batches = [run.method.batches.at(step) for step in range(6)]
    assert sorted(np.concatenate(batches[:3])) == sorted(np.concatenate(batches[3:])) == list(range(7))
    for step, rows in enumerate(batches):
        x, (w, b) = LINE.x[rows, 0], run.params[step]
        errors = w * x + b - LINE.y[rows]
        assert run.params[step + 1] == pytest.approx([w - 0.04 * np.mean(errors * x), b - 0.04 * errors.mean()])
    assert run.max_stable_lr is None


def test_the_seed_fixes_a_stochastic_run_and_it_hovers():
    same, again, other = (descend(LineFit(LINE), batch_size=2, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(same.params, again.params)
    assert not np.array_equal(same.params[:9], other.params[:9])
    assert outcome_of(same) == Outcome.HOVERING


def test_logistic_fits_match_scikit_learn(real_data):
    one, two = (LineFit(gdcore.load(real_data / "ex2data1.txt", x, 3), "logistic") for x in (1, [1, 2]))
    line = one.line(descend(one).params[-1])
    assert [*line.weights, line.intercept] == pytest.approx([0.08090649, -4.71816119], rel=1e-3)
    line = two.line(two.optimum.params)
    assert [*line.weights, line.intercept, two.optimum.loss] == pytest.approx(
        [0.2062317, 0.2014716, -25.1613336, 0.2034977]
    )


def test_the_logistic_loss_is_the_log_loss_and_never_overflows():
    data = Dataset.of([1, 2, 3, 4], [5, 9, 5, 9])
    fit, p = LineFit(data, "logistic", "none"), 1 / (1 + np.exp(-(0.5 * np.arange(1, 5) - 1)))
    y = np.array([0, 1, 0, 1])
    assert fit.value((0.5, -1)) == pytest.approx(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))
    assert fit.gradient((0.5, -1)) == pytest.approx([np.mean((p - y) * np.arange(1, 5)), np.mean(p - y)])
    assert fit.value((1e5, 0)) == pytest.approx(1e5)
    with pytest.raises(InputError, match="two values"):
        LineFit(LINE, "logistic")


@pytest.mark.parametrize("x", [[1, 2, 3, 4], [1, 2, 2, 3]])
def test_separable_classes_have_no_optimum_until_ridge_gives_one(x):
    data = Dataset.of(x, [0, 0, 1, 1])
    assert outcome_of(descend(LineFit(data, "logistic"))) == Outcome.ENDLESS
    assert outcome_of(descend(LineFit(data, "logistic", ridge=0.1))).arrived


@pytest.mark.parametrize(
    ("penalty", "best"), [({"ridge": 1}, (2.02029717, 0.53685657)), ({"lasso": 2.5}, (2.82100612, 0))]
)
def test_penalised_optima_match_scikit_learn(real_data, penalty, best):
    fit = LineFit(gdcore.load(real_data / "Advertising.csv", ["TV", "newspaper"], "sales"), scale="standard", **penalty)
    assert fit.optimum.params[:2] == pytest.approx(best, abs=1e-8)
    end = descend(fit, steps=400).params[-1, :2]
    assert end == pytest.approx(best, abs=1e-7)
    assert (end[1] == 0) == ("lasso" in penalty)


@pytest.mark.parametrize("loss", ["mse", "sse", "mae", "huber"])
@pytest.mark.parametrize("penalty", [{"ridge": 0.4}, {"lasso": 0.3}, {"ridge": 0.2, "lasso": 50}])
def test_a_penalty_spares_the_intercept_and_its_optimum_is_lowest(loss, penalty):
    fit, plain = LineFit(LINE, loss, "none", **penalty), LineFit(LINE, loss, "none")
    assert fit.value((-2, 7)) - plain.value((-2, 7)) == pytest.approx(
        4 * penalty.get("ridge", 0) + 2 * penalty.get("lasso", 0)
    )
    around = fit.optimum.params + np.random.default_rng(0).normal(size=(600, 2)) * np.geomspace(1e-3, 1, 600)[:, None]
    assert fit.value(around).min() >= fit.optimum.loss - 1e-6


def test_settings_that_contradict_each_other():
    with pytest.raises(InputError, match="gd only"):
        descend(LineFit(LINE, lasso=1), optimizer="adam")
    with pytest.raises(InputError, match="no effect"):
        optimiser_named("gd", momentum=0.5)


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop"])
def test_an_adaptive_rate_is_not_set_by_a_minimum_far_along_a_ravine(optimizer):
    random = np.random.RandomState(0)
    x = random.uniform(80, 120, 50)
    data = Dataset.of(x, 25 + 0.76 * x + random.normal(0, 7, 50))
    line = np.polynomial.Polynomial.fit(x, data.y, 1)
    run = descend(LineFit(data, degree=5), optimizer=optimizer)
    assert run.losses[-100:].mean() < 1.2 * np.mean((line(x) - data.y) ** 2)


def test_a_batch_that_is_level_by_chance_does_not_shorten_the_run():
    random = np.random.RandomState(1)
    x = random.randint(0, 2, 100)
    run = descend(LineFit(Dataset.of(x, 5 * x + random.normal(0, 3, 100)), "mae"), batch_size=2)
    assert outcome_of(run) == "hovering"
