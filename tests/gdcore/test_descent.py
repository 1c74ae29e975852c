import numpy as np
import pytest

import gdcore
from gdcore import Dataset, InputError, LineFit, Outcome, descend, outcome_of

FOUR_POINTS = Dataset.of([2, 3, 4, 5], [2, 2.5, 2.5, 4])
SQUARED = ("mse", "half-mse", "sse", "half-sse")


def random_data(seed, columns=1):
    """Of any scale, and off centre."""
    random = np.random.default_rng(seed)
    rows = random.integers(5, 60)
    x = (random.normal(size=(rows, columns)) + random.normal(0, 3, columns)) * 10.0 ** random.integers(-6, 7)
    signal = (x / x.std(axis=0)) @ random.normal(size=columns) + random.normal()
    return Dataset.of(x, (signal + random.normal(size=rows)) * 10.0 ** random.integers(-9, 12))


def test_four_points():
    fit = LineFit(FOUR_POINTS, "half-sse", "none")
    run = descend(fit, 0.01, (1, 1), 30)
    assert run.losses[:4] == pytest.approx([6.75, 1.403075, 0.444177, 0.272167], abs=1e-6)
    assert run.params[-1] == pytest.approx([0.5459339684, 0.8572007192], abs=1e-9)
    assert (run.steps, run.stop) == (30, "max_steps")
    assert [*fit.optimum.params, fit.optimum.loss] == pytest.approx([0.6, 0.65, 0.225])
    assert fit.max_stable_lr == pytest.approx(0.03469, abs=1e-5)


@pytest.mark.parametrize(("loss", "lr"), [("mse", 0.05), ("half-mse", 0.1)])
def test_advertising(real_data, loss, lr):
    data = gdcore.load(real_data / "Advertising.csv", ["TV", "radio"], "sales")
    run = descend(LineFit(data, loss, "standard", intercept=False), lr, (-40, -40), 200, 0.001)
    assert (run.steps, run.stop) == (82, "converged")
    assert run.params[-1] == pytest.approx([3.91359776, 2.77964408], abs=1e-8)
    assert run.losses[[0, 9]] * lr / 0.05 == pytest.approx([4164.6957, 732.6317], abs=1e-4)


def test_andrew_ng_exercise(real_data):
    fit = LineFit(gdcore.load(real_data / "ex1data1.txt"), "half-mse", "none")
    run = descend(fit, 0.01, (0, 0), 1500)
    assert run.losses[0] == pytest.approx(32.0727338775, abs=1e-9)
    assert run.params[-1] == pytest.approx([1.1663623503, -3.6302914394], abs=1e-9)
    assert fit.max_stable_lr == pytest.approx(0.024324, abs=1e-6)


def test_raw_house_prices_diverge(real_data):
    fit = LineFit(gdcore.load(real_data / "ex1data2.txt", 1, 3), "half-mse", "none")
    assert descend(fit, 0.01, (0, 0)).stop == "diverged"
    assert fit.max_stable_lr == pytest.approx(4.33e-7, rel=2e-3)


@pytest.mark.parametrize("seed", range(25))
def test_a_squared_loss_falls_below_the_stable_rate_and_diverges_above_it(seed):
    fit = LineFit(random_data(seed, 1 + seed % 2), SQUARED[seed % 4], ("none", "auto", "standard")[seed % 3])
    share = np.random.default_rng(seed).uniform(0.01, 0.999)
    below = descend(fit, share * fit.max_stable_lr, steps=60)
    assert (np.diff(below.losses) <= 1e-12 * below.losses[0]).all()
    assert descend(fit, 1.05 * fit.max_stable_lr, steps=400).stop == "diverged"


@pytest.mark.parametrize("seed", range(25))
def test_automatic_settings_converge_on_data_of_any_scale(seed):
    data = random_data(seed)
    fit = LineFit(data, SQUARED[seed % 4])
    run = descend(fit)
    assert (run.stop, outcome_of(run)) == ("converged", Outcome.CONVERGED)
    line = fit.line(run.params[-1])
    best = np.polynomial.Polynomial.fit(data.x[:, 0], data.y, 1)
    assert np.abs(data.x @ line.weights + line.intercept - best(data.x[:, 0])).max() < 0.03 * data.y.std()


@pytest.mark.parametrize("lr", [1, 1e3, 1e30, 1e150, 1e308])
@pytest.mark.parametrize("loss", ["mse", "mae", "huber"])
def test_no_rate_gives_a_number_that_is_not_finite(loss, lr):
    run = descend(LineFit(FOUR_POINTS, loss, "none"), lr, steps=500)
    assert np.isfinite(np.column_stack([run.params, run.losses, run.gradients])).all()
    assert not outcome_of(run).arrived


def test_the_start_and_the_budget_do_not_depend_on_the_rate():
    fit = LineFit(FOUR_POINTS)
    slow, usual = descend(fit, 1e-7), descend(fit)
    assert (slow.budget, slow.params[0].tolist()) == (usual.budget, usual.params[0].tolist())
    assert slow.stop == "max_steps"


def test_the_step_below_the_tolerance_is_not_taken():
    run = descend(LineFit(FOUR_POINTS), 0.2, tolerance=1e-3)
    changes = np.abs(0.2 * run.gradients).sum(axis=1)
    assert changes[-1] < 1e-3 <= changes[:-1].min()


@pytest.mark.parametrize(
    ("loss", "share", "steps", "outcome"),
    [
        ("mse", 0.3, 400, Outcome.CONVERGED),
        ("mse", 0.9, 400, Outcome.OVERSHOT),
        ("mse", 0.999, 50, Outcome.BOUNCING),
        ("mse", 0.001, 50, Outcome.CRAWLING),
        ("mse", 0.2, 1, Outcome.UNFINISHED),
        ("mse", 1.02, 50, Outcome.DIVERGED),
        ("mae", 0.2, 600, Outcome.HOVERING),
    ],
)
def test_outcomes(loss, share, steps, outcome):
    data = Dataset.of([2, 3, 4, 5, 7], [2, 2.5, 2.5, 4, 4.2])
    lr = share * LineFit(data).max_stable_lr
    assert outcome_of(descend(LineFit(data, loss), lr, steps=steps)) == outcome


def test_a_start_at_the_optimum_rests():
    assert outcome_of(descend(LineFit(FOUR_POINTS, scale="none"), start=(0.6, 0.65))) == Outcome.RESTING


def test_a_trajectory_cannot_be_changed_and_gives_a_frame():
    run = descend(LineFit(FOUR_POINTS, "half-sse", "none"), 0.01, (1, 1), 3)
    with pytest.raises(ValueError, match="read-only"):
        run.params[0, 0] = 5
    first = run.to_frame().iloc[0].to_dict()
    assert first == pytest.approx({"step": 0, "w": 1, "b": 1, "loss": 6.75, "gradient_w": 26.5, "gradient_b": 7})


@pytest.mark.parametrize(
    "bad", [{"lr": 0}, {"lr": -1}, {"lr": np.nan}, {"steps": 0}, {"start": (1, 2, 3)}, {"start": (1e200, 0)}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError):
        descend(LineFit(FOUR_POINTS), **bad)


def test_a_far_start_on_an_absolute_loss_is_not_taken_for_its_bottom():
    run = descend(LineFit(FOUR_POINTS, "mae", "none"), 0.1, (1e20, 0), 5)
    assert run.objective.optimum.loss < 1
    assert not outcome_of(run).arrived
