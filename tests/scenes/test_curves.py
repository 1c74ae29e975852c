"""The loss curves, and the scenes that are drawn on them, against numbers worked out here."""

import numpy as np
import pytest

import gdcore
from gdmanim import LossCurve
from gdmanim.engine.part import visible_parts
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.look import Role
from gdplan.run import Run

RANDOM = np.random.default_rng(5)
X = RANDOM.uniform(-1, 2, (30, 3))
Y = X @ [1.0, -2.0, 4.0] + 0.5 + RANDOM.normal(0, 0.3, 30)


def values_at(axes, pixels):
    box, window = axes.box, axes.window
    return window.low + window.size * (np.asarray(pixels) - (box.left, box.bottom)) / (box.width, -box.height)


def marks_of(view):
    return {mark.tag: mark for part, _ in visible_parts(view.content) for mark in part.marks}


@pytest.mark.parametrize(("axis", "name"), list(enumerate(["w1", "w2", "w3", "b"])))
def test_a_loss_curve_follows_any_of_many_parameters(axis, name):
    run = Run.of(open_lesson(None, {"points": np.column_stack([X, Y]).tolist(), "scale": "none"}).lesson).trajectory
    view = LossCurve(run, 2, parameter=name)
    marks = marks_of(view)
    curve = values_at(view.content.axes, marks[f"slice{axis}"].paths[0])
    held = np.tile(run.params[2], (len(curve), 1))
    held[:, axis] = curve[:, 0]
    assert curve[:, 1] == pytest.approx(((held[:, :3] @ X.T + held[:, 3:] - Y) ** 2).mean(axis=1))
    assert values_at(view.content.axes, marks[f"point{axis}"].centre)[0] == pytest.approx(run.params[2, axis])
    assert plain(view.titles[0]).endswith(["w₁", "w₂", "w₃", "b"][axis])
    assert marks[f"tangent{axis}"].ink == (Role.INTERCEPT if name == "b" else Role.SLOPE)


def test_a_loss_curve_of_a_lone_variable():
    view = LossCurve(gdcore.descend(gdcore.Function("(x - 3)^2")), 1)
    across, up = values_at(view.content.axes, marks_of(view)["slice0"].paths[0]).T
    assert up == pytest.approx((across - 3) ** 2, abs=1e-9)
    assert plain(view.titles[0]) == "x"
