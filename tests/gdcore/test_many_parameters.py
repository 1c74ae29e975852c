"""Many columns, polynomials and penalties, against scikit-learn and published runs."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, LogisticRegression, QuantileRegressor, Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import gdcore
from gdcore import Dataset, InputError, LineFit, descend, outcome_of

ROWS = 80


def generated(columns):
    random = np.random.default_rng(columns)
    unit = random.normal(size=(ROWS, columns))
    y = unit @ np.resize([1.5, 0, -1], columns) + random.logistic(size=ROWS) + 0.5
    return (unit + 0.5) * random.uniform(0.1, 100, columns), y


@pytest.mark.parametrize(("columns", "degree"), [(1, 1), (6, 1), (2, 3)])
@pytest.mark.parametrize(
    ("settings", "reference"),
    [
        ({}, LinearRegression()),
        ({"intercept": False}, LinearRegression(fit_intercept=False)),
        ({"ridge": 0.3}, Ridge(0.3 * ROWS)),
        ({"lasso": 0.4}, Lasso(0.2, tol=1e-13)),
        ({"ridge": 0.1, "lasso": 0.4}, ElasticNet(alpha=0.3, l1_ratio=2 / 3, tol=1e-13)),
        ({"loss": "mae", "lasso": 0.1}, QuantileRegressor(alpha=0.05)),
        ({"loss": "logistic"}, LogisticRegression(C=1e30, solver="newton-cholesky", tol=1e-12)),
        ({"loss": "logistic", "ridge": 0.05}, LogisticRegression(C=10 / ROWS, solver="newton-cholesky", tol=1e-12)),
    ],
)
def test_the_optimum_and_the_automatic_descent_match_scikit_learn(columns, degree, settings, reference):
    x, y = generated(columns)
    y = 1.0 * (y > 0) if settings.get("loss") == "logistic" else y
    terms = StandardScaler().fit_transform(PolynomialFeatures(degree, include_bias=False).fit_transform(x))
    reference.fit(terms, y)
    fit = LineFit(Dataset.of(x, y), scale="standard", degree=degree, **settings)
    expected = np.append(reference.coef_, reference.intercept_)[: fit.size]
    assert fit.optimum.params == pytest.approx(expected, abs=1e-6)
    if fit.smooth:
        run = descend(fit)
        assert outcome_of(run).arrived
        assert run.params[-1] == pytest.approx(expected, rel=2e-3, abs=2e-4)


def test_ridge_on_a_tiny_column_leaves_the_other_weights_free():
    x, y = generated(2)
    both, one = (LineFit(Dataset.of(each, y), scale="none", ridge=0.1) for each in (x * (1, 1e-12), x[:, 0]))
    assert both.optimum.params[[0, 2]] == pytest.approx(one.optimum.params)


@pytest.mark.parametrize(
    ("x", "degree", "message"),
    [
        (np.arange(4.0), 5, "at least as many rows"),
        (np.arange(40.0) * 1e10, 9, "overflows"),
        (np.eye(40), 2, "limit is 500"),
        (np.arange(40.0) % 2 + 1, 2, "follows exactly"),
    ],
)
def test_a_polynomial_without_one_best_fit_or_past_a_limit_is_refused(x, degree, message):
    with pytest.raises(InputError, match=message):
        LineFit(Dataset.of(x, np.sin(np.arange(len(x)))), degree=degree)


@pytest.mark.parametrize("rows", [200, 6000])
def test_a_rare_word_that_has_one_class_leaves_no_best_fit(rows):
    random = np.random.default_rng(rows)
    x, y = np.column_stack([random.normal(size=rows), np.arange(rows) < 4]), 1.0 * (random.random(rows) < 0.5)
    y[:4] = 1
    assert LineFit(Dataset.of(x, y), "logistic").split == "touching"
    y[0] = 0
    assert LineFit(Dataset.of(x, y), "logistic").split is None


def from_zeros(data, loss, lr, steps):
    return descend(LineFit(data, loss, "standard"), lr, "zeros", steps)


def test_house_prices(real_data):
    run = from_zeros(gdcore.load(real_data / "ex1data2.txt", [1, 2], 3), "half-mse", 0.1, 400)
    assert run.params[-1] == pytest.approx([109447.79558639, -6578.3539709, 340412.65957447], abs=1e-6)


def test_admissions(real_data):
    run = from_zeros(gdcore.load(real_data / "ex2data1.txt", [1, 2], 3), "logistic", 1, 400)
    assert [*run.losses[[0, -1]], *run.params[-1]] == pytest.approx(
        [0.693147, 0.20359919, 3.8670477, 3.60347302, 1.65947664]
    )
    assert run.objective.accuracy(run.objective.optimum.params) == 0.89


def test_wine(real_data):
    run = from_zeros(gdcore.load(real_data / "winequality-red.csv", "all", "quality"), "half-mse", 0.1, 500)
    found = [run.losses[-1], run.objective.optimum.loss, *run.params[-1, -2:]]
    assert found == pytest.approx([0.20838390, 0.20838358, 0.2932142, 5.63602251], abs=1e-7)


def test_microchips(real_data):
    fit = LineFit(gdcore.load(real_data / "ex2data2.txt", [1, 2], 3), "logistic", "none", ridge=1 / 236, degree=6)
    best = fit.optimum
    assert [best.loss, best.params[-1], fit.accuracy(best.params)] == pytest.approx(
        [0.52900273, 1.27274, 98 / 118], abs=1e-5
    )


@pytest.mark.parametrize(
    ("file", "y", "settings"),
    [
        ("Advertising.csv", "sales", {}),
        ("Auto.csv", "mpg", {}),
        ("Auto.csv", "mpg", {"loss": "huber"}),
        ("Consumo_cerveja.csv", "Consumo de cerveja (litros)", {}),
        ("Consumo_cerveja.csv", "Final de Semana", {"loss": "logistic"}),
        ("Drugstore Sales.xlsx", "Sales", {}),
        ("Salary_Data.csv", "Salary", {}),
        ("SeoulBikeData.csv", "Rented Bike Count", {}),
        ("cost_revenue_dirty.csv", "worldwide_gross_usd", {}),
        ("ex1data1.txt", 2, {}),
        ("ex1data2.txt", 3, {}),
        ("ex2data1.txt", 3, {"loss": "logistic"}),
        ("ex2data2.txt", 3, {"loss": "logistic"}),
        ("penguins.csv", "body_mass_g", {}),
        ("winequality-red.csv", "quality", {}),
    ],
)
def test_automatic_settings_converge_on_all_columns(real_data, file, y, settings):
    assert outcome_of(descend(LineFit(gdcore.load(real_data / file, "all", y, quiet=True), **settings))).arrived


def test_a_cubics_long_ravine_gets_a_rate_that_arrives(real_data):
    data = gdcore.load(real_data / "Auto.csv", "horsepower", "mpg", quiet=True)
    fit = LineFit(data, degree=3)
    assert fit.line(descend(fit).params[-1]).weights == pytest.approx(
        np.polyfit(data.x[:, 0], data.y, 3)[2::-1], rel=2e-3
    )
