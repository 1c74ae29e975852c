from itertools import combinations

import numpy as np
import pytest

from gdcore import Dataset, InputError, LineFit, Window, descend, outcome_of
from gdcore.landscape.field import Field, loss_slice, spaced_levels

BY_DEFINITION = {
    "mse": lambda e: np.mean(e**2),
    "half-mse": lambda e: np.mean(e**2) / 2,
    "sse": lambda e: np.sum(e**2),
    "half-sse": lambda e: np.sum(e**2) / 2,
    "mae": lambda e: np.mean(np.abs(e)),
    "huber": lambda e: np.mean([v * v / 2 if abs(v) <= 1 else abs(v) - 0.5 for v in e]),
}


def lopsided(seed, columns=1, rows=17):
    random = np.random.default_rng(seed)
    x = random.exponential(2, (rows, columns)) + 1
    return Dataset.of(x, x @ random.normal(2, 1, columns) - 3 + random.standard_t(2, rows))


@pytest.mark.parametrize("loss", BY_DEFINITION)
@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("scale", ["none", "min-max", "standard"])
def test_value_and_gradient_match_the_definition(loss, columns, scale):
    data = lopsided(columns, columns)
    fit = LineFit(data, loss, scale)

    def by_definition(params):
        line = fit.line(params)
        return BY_DEFINITION[loss](data.x @ line.weights + line.intercept - data.y)

    points = np.random.default_rng(0).normal(0, 3, (2, 3, columns + 1))
    for point, value, gradient in zip(
        points.reshape(6, -1), fit.value(points).ravel(), fit.gradient(points).reshape(6, -1), strict=True
    ):
        assert value == pytest.approx(by_definition(point))
        differences = [(by_definition(point + h) - by_definition(point - h)) / 2e-6 for h in 1e-6 * np.eye(columns + 1)]
        assert gradient == pytest.approx(differences, rel=1e-5, abs=1e-6)
        assert np.hstack(fit.value_and_gradient(point)) == pytest.approx([value, *gradient])


@pytest.mark.parametrize("seed", range(6))
def test_the_absolute_optimum_is_the_best_line_through_two_rows(seed):
    data = lopsided(seed)
    x, y = data.x[:, 0], data.y
    lines = (np.polyfit(x[list(pair)], y[list(pair)], 1) for pair in combinations(range(data.rows), 2))
    best = min(np.abs(np.polyval(line, x) - y).mean() for line in lines)
    assert LineFit(data, "mae").optimum.loss == pytest.approx(best, rel=1e-8)


@pytest.mark.parametrize("delta", [0.01, 1, 100])
@pytest.mark.parametrize("columns", [1, 2])
def test_the_huber_optimum_is_level(delta, columns):
    fit = LineFit(lopsided(3, columns), "huber", huber_delta=delta)
    assert np.abs(fit.gradient(fit.optimum.params)).max() < 1e-6 * min(delta, 1)


def test_two_columns_hold_the_intercept_at_its_best():
    data = lopsided(1, 2)
    fit = LineFit(data, scale="standard", hold=["b"])
    line = fit.line(fit.optimum.params)
    expected = np.linalg.lstsq(np.column_stack([data.x, np.ones(data.rows)]), data.y)[0]
    assert [*line.weights, line.intercept] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("x", "scale"),
    [(np.linspace(0, 3, 30), "none"), (np.arange(2001, 2025), "min-max"), ([0] * 400 + [1, 1e3], "standard")],
)
def test_auto_takes_the_mildest_scale_that_leaves_a_bowl(x, scale):
    assert LineFit(Dataset.of(x, np.sin(x))).scaling.name == scale


def test_years_keep_their_precision_unscaled():
    years = np.arange(2001.0, 2025)
    fit = LineFit(Dataset.of(years, 3 * years - 5000), scale="none")
    assert [*fit.optimum.params, fit.optimum.loss] == pytest.approx([3, -5000, 0], rel=1e-10)


def test_impossible_fits_are_refused():
    x = np.arange(5.0)
    with pytest.raises(InputError, match="follows exactly"):
        LineFit(Dataset.of(np.column_stack([x, 2 * x + 1]), x**2))
    with pytest.raises(InputError, match="every row"):
        Dataset.of([1, 1, 1], [1, 2, 3])


@pytest.mark.parametrize("loss", ["mse", "huber"])
def test_contour_vertices_evaluate_to_their_level(loss):
    fit = LineFit(lopsided(2), loss, "none")
    field = Field.sample(fit, Window.centred(fit.optimum.params + 0.5, np.array([5.0, 14.0])), 161)
    levels = spaced_levels(fit, field, 8)
    assert len(levels) == 8
    for level in levels:
        assert fit.value(np.vstack(field.contour(level))) == pytest.approx(level, rel=5e-3)


def test_grids_and_slices_over_many_rows_stay_true():
    fit = LineFit(lopsided(5, rows=30_000), "mae")
    window = Window.centred(fit.optimum.params, np.full(2, 4 * fit.reach))
    field = Field.sample(fit, window, 129)
    spots = (slice(3, None, 16), slice(7, None, 16))
    assert field.losses[spots] == pytest.approx(fit.value(field.points[spots]), abs=2e-3 * np.ptp(field.losses))
    curve = loss_slice(fit, fit.optimum.params, 1, window.span(1))[::8]
    points = np.column_stack([np.full(len(curve), fit.optimum.params[0]), curve[:, 0]])
    assert curve[:, 1] == pytest.approx(fit.value(points), rel=0.02)


def test_smooth_ground_over_many_rows_takes_few_samples(monkeypatch):
    random = np.random.default_rng(0)
    x = random.normal(size=3000)
    fit = LineFit(Dataset.of(x, x + random.normal(size=3000) > 0), "logistic")
    value, asked = fit.value, []
    monkeypatch.setattr(fit, "value", lambda points: asked.append(points.size // 2) or value(points))
    field = Field.sample(fit, Window.centred(fit.optimum.params, np.array([3.0, 2.0])), 161)
    assert sum(asked) < 161**2 / 5
    assert field.losses[3::16, 7::16] == pytest.approx(value(field.points[3::16, 7::16]), rel=1e-4)


@pytest.mark.parametrize("settings", [{"loss": "mae"}, {"loss": "huber"}, {"loss": "mae", "lasso": 1}])
def test_a_penalised_run_that_ends_on_a_level_floor_has_arrived(settings):
    """With an even number of rows, any intercept between the middle two errors is best."""
    x, y = np.array([1.5, 2, 3.5, 4, 5, 6.5, 7, 8, 2.5, 9]), np.array([48, 55, 61, 58, 72, 77, 88, 70, 60, 93])
    run = descend(LineFit(Dataset.of(x, y), ridge=0.1, **settings), lr=0.5, start=[-26, 90], steps=900)
    (weight, intercept), best = run.params[-1], run.objective.optimum
    lower, upper = np.sort(y - weight * (x - 1.5) / 7.5)[4:6]
    assert lower < intercept < upper
    assert outcome_of(run).arrived
    assert best.loss == pytest.approx(run.losses[-1], rel=1e-9)
