"""What is drawn, against the loss worked out from the rows themselves."""

import numpy as np
import pytest

from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.language.numerals import parsed

POINTS = np.array([[0.2, 1.0], [0.9, 3.1], [1.1, 2.2], [2.4, 5.9], [3.8, 6.3]])
LOPSIDED = {"points": POINTS.tolist(), "scale": "none"}


def mse(params):
    w, b = np.moveaxis(np.asarray(params), -1, 0)
    return np.mean((np.multiply.outer(w, POINTS[:, 0]) + b[..., None] - POINTS[:, 1]) ** 2, axis=-1)


def values_at(axes, pixels):
    box, window = axes.box, axes.window
    return window.low + window.size * (pixels - box.at(0, 1)) / (box.width, -box.height)


def shown(picture, name):
    return parsed(picture.one(f"readout-{name}").text.content)


def test_the_line_its_points_on_the_curves_and_the_readouts_agree(film):
    steps = set()

    def watch(film, picture):
        if picture.beat not in ("steps", "descent"):
            return
        (data,) = film.find(RowsPlot)
        params = np.polyfit(*values_at(data.axes, picture.one("line").paths[0]).T, 1)
        for axis, plot in enumerate(film.find(SlicePlot)):
            assert values_at(plot.axes, picture.one(f"point{axis}").centre) == pytest.approx(
                [params[axis], mse(params)]
            )
            curve = values_at(plot.axes, picture.one(f"slice{axis}").paths[0])
            held = np.tile(params, (len(curve), 1))
            held[:, axis] = curve[:, 0]
            assert curve[:, 1] == pytest.approx(mse(held))
            nudge = 1e-6 * np.eye(2)[axis]
            tangent = np.polyfit(*values_at(plot.axes, picture.one(f"tangent{axis}").paths[0]).T, 1)[0]
            assert tangent == pytest.approx((mse(params + nudge) - mse(params - nudge)) / 2e-6, abs=1e-5)
        step = int(shown(picture, "ink"))
        at_step = film.run.trajectory.params[step]
        assert [shown(picture, "slope"), shown(picture, "intercept")] == pytest.approx(at_step, abs=5e-3)
        assert shown(picture, "loss") == pytest.approx(mse(at_step), rel=2e-3)
        steps.add(step)

    film("regression", motion=True, watch=watch, **LOPSIDED)
    assert steps > {0, 1, 2, 3, 4}


def test_the_squares_are_square_and_the_mean_square_has_their_mean_area(film):
    still = film("model", **LOPSIDED).stills["loss"]
    sides = np.ptp(still.one("squares").paths, axis=1)
    assert sides[:, 0] == pytest.approx(sides[:, 1])
    assert np.ptp(still.one("mean-square").outlines[0], axis=0).prod() == pytest.approx(sides.prod(axis=1).mean())


def test_the_lit_rows_are_the_batch_that_made_the_step(film):
    regression = film("regression:steps", batch_size=2, **LOPSIDED)
    (data,), trajectory = regression.find(RowsPlot), regression.run.trajectory
    x, y = values_at(data.axes, regression.stills["steps"].one("batch").centres).T
    errors = np.polyval(trajectory.params[3], x) - y
    step = -trajectory.lr * 2 * np.array([np.mean(errors * x), errors.mean()])
    assert trajectory.params[4] == pytest.approx(trajectory.params[3] + step)


def test_the_drawn_boundary_is_where_the_probability_is_one_half(film):
    regression = film("regression", "logistic", x=["bill_depth_mm", "body_mass_g"])
    (data,), fit = regression.find(RowsPlot), regression.run.fit
    ends = values_at(data.axes, regression.stills["result"].one("line").paths[0])
    *weights, intercept = regression.run.trajectory.params[-1]
    assert fit.scaling.apply(ends) @ weights + intercept == pytest.approx(0, abs=1e-9)
