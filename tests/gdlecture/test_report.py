import io
import re

import numpy as np
import pytest

from gdlecture import records, report
from gdplan.language.numerals import parsed
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def run_of(lesson=None, **given):
    return Run.of(open_lesson(lesson, given).lesson)


def test_a_rate_that_has_run_out():
    run = run_of(schedule="exponential:factor=0.5", steps=30)
    assert report.summary(run)[0].startswith("Its rate had all but run out after 30 steps at lr")


@pytest.mark.parametrize(("steps", "brief", "columns"), [(60, True, 2), (60, False, 8836), (50, True, 8836)])
def test_a_large_run_may_leave_its_parameters_out(steps, brief, columns):
    run, file = run_of("network", hidden=[64, 64], steps=steps, lr=0.01), io.StringIO()
    records.write_csv(run, file, brief=brief)
    lines = file.getvalue().splitlines()
    assert (len(lines), len(lines[0].split(","))) == (steps + 2, columns)


def test_the_headline_is_the_verdict_of_the_film():
    run = run_of("network")
    assert run.verdict == ("creeping", "levelled")
    assert report.headline(run).startswith("Still creeping down after")


YEARS, SALES = np.arange(1990, 2020, 5), np.array([5, 7, 12, 20, 31, 44])
BY_YEAR = np.column_stack([YEARS, SALES]).tolist()


def test_a_ravine_that_nothing_gets_through_is_explained():
    terms = np.column_stack([YEARS, YEARS**2])
    length = np.linalg.cond(np.column_stack([(terms - terms.mean(axis=0)) / terms.std(axis=0), np.ones(6)]))
    assert round(length, -2) == 1100
    assert "1,100 times as long as it is wide. A lower --degree" in report.notices(run_of(points=BY_YEAR, degree=2))[-1]


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_equation_as_written_gives_the_fit(degree):
    written = report.summary(run_of(points=BY_YEAR, degree=degree, steps=1))[-1].replace("− ", "−")
    *weights, intercept = map(parsed, re.findall(r"−?[0-9][0-9,.]*(?:×10[⁰-⁹¹²³⁻]+)?", written))
    best = np.polynomial.Polynomial.fit(YEARS, SALES, degree)(YEARS)
    assert np.polynomial.Polynomial([intercept, *weights])(YEARS) == pytest.approx(best, abs=0.01 * np.ptp(SALES))


def test_a_ravine_of_raw_units_is_blamed_on_them():
    assert report.notices(run_of(points=BY_YEAR, scale="none", batch_size=2))[-1].endswith("standard shortens it.")
