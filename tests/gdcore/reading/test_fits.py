"""Whole files against fits that were worked out independently."""

import numpy as np
import pytest

import gdcore
from gdcore import InputError, LineFit


def least_squares(data):
    return np.linalg.lstsq(np.column_stack([data.x, np.ones(data.rows)]), data.y)[0]


@pytest.mark.parametrize(
    ("name", "x", "y", "rows", "fit"),
    [
        ("rating.csv", None, None, 8, (7.1981982, 24.0585586)),
        ("gradebook.csv", None, None, 4, (7, 14.5)),
        ("hash_comments.txt", "1", "2", 5, (2, 1)),
        ("hash_header.txt", "day", "depth", 5, (2, 1)),
        ("prose_first.dat", "2", "1", 6, (2, 1)),
        ("title_with_numbers.csv", "hours", "score", 4, (7, 42.5)),
        ("stars.csv", None, None, 3, (2, 1)),
        ("line.xls", None, None, 3, (2, 1)),
        ("line.ods", None, None, 3, (2, 1)),
        ("no_style.xlsx", None, None, 3, (2, 1)),
        ("fill.xlsx", None, None, 10, (4.3818182, 47)),
        ("hiddensheet.xlsx", None, None, 10, (4.3818182, 47)),
        ("mergedhead.xlsx", "hours", "score", 10, (2.9212121, 47)),
        ("three_x.csv", "all", "y", 5, (1, 2, 3, 4)),
        ("word_x.csv", "soil", "sprouted", 8, (0.5, 0.25)),
    ],
)
@pytest.mark.filterwarnings("error")
def test_awkward_files(files, name, x, y, rows, fit):
    data = gdcore.load(files / name, x, y, quiet=True)
    assert (data.rows, least_squares(data)) == (rows, pytest.approx(fit, abs=1e-7))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("openquote.csv", "Row 4 opens a quote"),
        ("grades.csv", "'grade', row 2: '1-' is not a number"),
        ("formula.xlsx", "formulas hold no saved values"),
        ("far_corner.xlsx", "stray cell"),
    ],
)
def test_files_that_are_refused(files, name, message):
    with pytest.raises(InputError, match=message):
        gdcore.load(files / name)


@pytest.mark.parametrize(
    ("file", "x", "y", "rows", "slope", "intercept"),
    [
        ("Advertising.csv", "TV", "sales", 200, 0.04753664043, 7.032593549),
        ("Salary_Data.csv", "YearsExperience", "Salary", 30, 9449.962321, 25792.2002),
        ("ex1data1.txt", 1, 2, 97, 1.1930336442, -3.8957808783),
        ("Auto.csv", "horsepower", "mpg", 392, -0.1578447334, 39.93586102),
        ("penguins.csv", "flipper_length_mm", "body_mass_g", 342, 49.68556641, -5780.831358),
        ("winequality-red.csv", "alcohol", "quality", 1599, 0.3608417653, 1.874974887),
        ("Consumo_cerveja.csv", "Temperatura Maxima (C)", "Consumo de cerveja (litros)", 365, 0.654845584, 7.974939379),
        ("cost_revenue_dirty.csv", "production_budget_usd", "worldwide_gross_usd", 5390, 3.089516431, -7272215.856),
        ("SeoulBikeData.csv", "Dew point temperature(°C)", "Rented Bike Count", 8760, 18.75615996, 628.1929705),
        ("Drugstore Sales.xlsx", "Promote", "Sales", 50, 0.7622964849, 25.12642006),
    ],
)
def test_real_files(real_data, file, x, y, rows, slope, intercept):
    fit = LineFit(gdcore.load(real_data / file, x, y, quiet=True))
    run = gdcore.descend(fit)
    best, found = fit.line(fit.optimum.params), fit.line(run.params[-1])
    assert (fit.rows, run.stop) == (rows, "converged")
    assert np.append(best.weights, best.intercept) == pytest.approx([slope, intercept], rel=1e-8)
    assert found.weights[0] == pytest.approx(slope, rel=1e-3)


@pytest.mark.parametrize(
    ("file", "y", "shape"),
    [
        ("Advertising.csv", "sales", (200, 3)),
        ("Auto.csv", "mpg", (392, 7)),
        ("Consumo_cerveja.csv", 7, (365, 5)),
        ("Salary_Data.csv", "Salary", (30, 1)),
        ("SeoulBikeData.csv", "Rented Bike Count", (8760, 9)),
        ("ex1data2.txt", 3, (47, 2)),
        ("ex2data2.txt", 3, (118, 2)),
        ("penguins.csv", "body_mass_g", (342, 4)),
        ("winequality-red.csv", "quality", (1599, 11)),
    ],
)
def test_all_columns_of_real_files(real_data, file, y, shape):
    assert gdcore.load(real_data / file, "all", y, quiet=True).x.shape == shape
