import numpy as np

from gdcore import Function
from gdplan.geometry.surface.hollows import FORMULA, WINDOW, Hollows


def test_the_example_has_the_minima_that_a_search_finds_and_a_run_into_each():
    runs, searched = Hollows.example().runs, Function(FORMULA, WINDOW).local_minima
    for run, known, found in zip(runs, runs[0].objective.local_minima, searched, strict=True):
        assert np.allclose(known.params, found.params, atol=1e-6)
        assert np.allclose(run.params[-1], found.params, atol=0.05)
