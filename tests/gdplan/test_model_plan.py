"""Which row the scene model works through, and what its window holds."""

import math

import pytest

from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def test_the_example_is_an_ordinary_row_with_an_error_to_see():
    points = [[2 + row % 37 / 10 + 2 * (row % 2), row % 2] for row in range(300)] + [[90, 1]]
    settings = {"points": points, "loss": "logistic", "scale": "standard", "start": [0, 5], "steps": 5}
    (clip,) = plan_clips(Run.of(open_lesson(None, settings | {"scene": "model"}).lesson))
    x, y = points[clip.plan.row]
    assert x < 10 and y == 0
    predicted = float(plain(clip.plan.row_names[0]).split("=")[1])
    assert -math.log(1 - predicted) == pytest.approx(math.log(1 + math.exp(5)), rel=0.01)


@pytest.mark.parametrize("y", ["body_mass_g", "bill_length_mm"])
def test_the_dots_stay_in_the_window_when_a_weight_is_nudged(y):
    (clip,) = plan_clips(Run.of(open_lesson(None, {"data": "penguins", "x": "all", "y": y, "scene": "model"}).lesson))
    scatter, (better, _) = clip.plan.scatter, clip.plan.nudges.fits
    x = scatter.fit.data.x
    heights = (x - x.mean(axis=0)) / x.std(axis=0) @ better[:-1] + better[-1]
    low, high = scatter.window.span(-1)
    assert low < heights.min() < 0 < heights.max() < high
