"""Which row the scene model works through, and what its window holds."""

import math

import numpy as np
import pytest

from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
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


def test_the_nudged_losses_share_the_power_of_ten_and_say_which_way_they_went():
    points = [[0, 40_000], [1, 80_000], [2, 120_000]]
    (clip,) = plan_clips(Run.of(open_lesson(None, {"points": points, "start": [0, 30_000], "scene": "model"}).lesson))
    for (w, b), answer, arrow in zip(clip.plan.nudges.fits, clip.plan.nudges.answers, "↓↑", strict=True):
        loss = sum((w * x + b - y) ** 2 for x, y in points) / 3
        mantissa, power = plain(answer).split("loss ")[1].split("×")
        assert (float(mantissa), power) == (pytest.approx(loss / 1e9, rel=5e-3), f"10⁹ {arrow}")
        assert clip.plan.styles.loss(loss) == f"{mantissa}×10⁹", "the readout"


def test_the_column_whose_weight_moves_is_in_the_table_and_is_rescaled():
    x = np.random.default_rng(0).normal(size=(40, 9))
    points, names = np.column_stack([x, 9 * x[:, 6] + x[:, 0]]).tolist(), list("ABCDEFGHI")
    settings = {"points": points, "x_label": names, "scale": "standard", "scene": "model"}
    (clip,) = plan_clips(Run.of(open_lesson(None, settings).lesson))
    assert [plain(name) for name in clip.plan.headings] == ["A", "B", "…", "G", "y"]
    assert parsed(plain(clip.plan.table[0][3])) == pytest.approx(x[clip.plan.table_rows[0], 6], abs=1e-4)
    assert "7" in clip.plan.formulas["rescaling"][1].source.split("=")[0]


@pytest.mark.parametrize("rows", [2, 6, 7, 40, 3000])
def test_the_worked_row_is_in_the_table_once(rows):
    points = np.random.default_rng(rows).normal(size=(rows, 2)).tolist()
    (clip,) = plan_clips(Run.of(open_lesson(None, {"points": points, "scene": "model"}).lesson))
    listed = clip.plan.table_rows.tolist()
    assert clip.plan.row in listed
    assert len(set(listed)) == len(listed) == min(rows, 6)


def test_the_small_square_stands_clear_of_the_larger_two():
    points = [[x, 2 * x] for x in range(1, 49)]
    (clip,) = plan_clips(Run.of(open_lesson(None, {"points": points, "start": [0, 0], "scene": "model"}).lesson))
    _, small, biggest = clip.plan.squared_rows
    assert (small, biggest) == (47 // 8, 47), "the leftmost that is large enough to see"
