"""The library's arguments, as people type them in a notebook."""

import numpy as np
import pandas as pd
import pytest

from gdcore import Dataset, Function, InputError, LineFit, descend, load

FRAME = pd.DataFrame({"a": [1, 2, 4, 7], "b": [5, 1, 2, 7], "y": [3, 5, 9, 15], "passed": ["no", "no", "yes", "yes"]})
LINE, PLANE = LineFit(Dataset.of(FRAME.a, FRAME.y)), LineFit(Dataset.of(FRAME[["a", "b"]], FRAME.y))


@pytest.mark.parametrize("x", [[0, 10], np.array([0, 10]), [[0], [10]], pd.Series([0, 10]), pd.DataFrame([0, 10])])
def test_predicting_one_column(x):
    assert LINE.predict(LINE.optimum.params, x) == pytest.approx([1, 21])


def test_predicting_one_row():
    assert PLANE.predict(PLANE.optimum.params, [10, 3]) == pytest.approx([21])


def test_whole_numbers_may_have_a_point():
    assert descend(LINE, steps=1e2, batch_size=2.0).steps == 100


def test_a_window_may_be_its_numbers():
    for window in ([-1, 2, -3, 4], ((-1, 2), (-3, 4))):
        assert Function("x^2 + y^2", window).home.span(1) == (-3, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: descend(LINE.data), "takes a loss"),
        (lambda: descend(LINE, steps=10.5), "whole number"),
        (lambda: descend(LINE, lr="0.1"), "a number above zero"),
        (lambda: descend(LINE, start="random", seed=-1), "seed"),
        (lambda: descend(LINE, optimizer="SGD"), "batch_size"),
        (lambda: LineFit(LINE.data, validation="test.csv"), "or a Dataset"),
        (lambda: LineFit(LINE.data, degree=2).predict([1, 2, 3], [[1, 2], [3, 4]]), "each of the fit's columns"),
        (lambda: LINE.accuracy([1, 2]), "for classes"),
        (lambda: Function(abs), "as text"),
        (lambda: Function("x^2", [3, -3]), "lowest and highest"),
        (lambda: load(FRAME, "a, b", "y"), "several columns"),
        (lambda: load(FRAME, "a", "passed"), r"'no' is not a number, and the column has none\. To predict classes"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
