"""What is drawn, against the loss worked out from the rows themselves."""

import numpy as np
import pytest

from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.maps.chart import MapChart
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


def test_each_drawn_contour_is_at_its_level(film):
    contour = film("contour:map", **LOPSIDED)
    (chart,) = contour.find(MapChart)
    lines = [mark for mark in contour.stills["map"].marks if mark.tag.startswith("contour ")]
    assert len(lines) >= 8
    for mark in lines:
        level = float(mark.tag.split()[1])
        assert mse(values_at(chart.axes, np.vstack(mark.paths))) == pytest.approx(level, rel=0.01)


@pytest.mark.parametrize("size", ["640x360", "480x360"])
def test_the_gradient_crosses_its_contour_at_right_angles_in_pixels(film, size):
    stills = film("contour", resolution=size, **LOPSIDED).stills
    tail, tip = stills["gradient"].one("gradient").ends
    line = min(
        stills["gradient"].one("start-contour").paths, key=lambda each: np.linalg.norm(each - tail, axis=1).min()
    )
    nearest = np.linalg.norm(line - tail, axis=1).argmin()
    along = line[nearest + 2] - line[nearest - 2]
    uphill = (tip - tail) / np.linalg.norm(tip - tail)
    assert abs(uphill @ along) / np.linalg.norm(along) < 0.02
    first = np.diff(stills["result"].one("arrows").ends[0], axis=0)[0]
    assert first / np.linalg.norm(first) == pytest.approx(-uphill, abs=1e-6)


def test_arrows_join_every_tenth_step(film):
    contour = film("contour", arrow_every=10, lr=0.005, steps=35, **LOPSIDED)
    (chart,) = contour.find(MapChart)
    ends = values_at(chart.axes, contour.stills["result"].one("arrows").ends)
    assert ends[:2].ravel() == pytest.approx(contour.run.trajectory.params[[0, 10, 10, 20]].ravel())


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


@pytest.mark.parametrize("scene", ["surface", "contour", "regression"])
def test_a_diverging_run_ends_on_a_marker_and_no_ball(film, scene):
    still = film(scene, lr=0.4).stills["result"]
    assert still.tagged("exit")
    assert not still.tagged("ball") + still.tagged("point0")


def test_the_lit_rows_are_the_batch_that_made_the_step(film):
    regression = film("regression:steps", batch_size=2, **LOPSIDED)
    (data,), trajectory = regression.find(RowsPlot), regression.run.trajectory
    x, y = values_at(data.axes, regression.stills["steps"].one("batch").centres).T
    errors = np.polyval(trajectory.params[3], x) - y
    step = -trajectory.lr * 2 * np.array([np.mean(errors * x), errors.mean()])
    assert trajectory.params[4] == pytest.approx(trajectory.params[3] + step)


def test_old_velocity_and_new_gradient_add_head_to_tail(film):
    arrows = []

    def watch(film, picture):
        arrows.extend(values_at(film.find(MapChart)[0].axes, mark.ends) for mark in picture.tagged("memory"))

    trajectory = film("contour:memory", watch=watch, optimizer="momentum", **LOPSIDED).run.trajectory
    carried, fresh = arrows
    assert carried[1] - carried[0] == pytest.approx(0.9 * (trajectory.params[2] - trajectory.params[1]))
    assert np.ravel([carried[0], fresh[0], fresh[1]]) == pytest.approx(
        np.ravel([trajectory.params[2], carried[1], trajectory.params[3]])
    )


def test_the_drawn_boundary_is_where_the_probability_is_one_half(film):
    regression = film("regression", "logistic", x=["bill_depth_mm", "body_mass_g"])
    (data,), fit = regression.find(RowsPlot), regression.run.fit
    ends = values_at(data.axes, regression.stills["result"].one("line").paths[0])
    *weights, intercept = regression.run.trajectory.params[-1]
    assert fit.scaling.apply(ends) @ weights + intercept == pytest.approx(0, abs=1e-9)


def test_the_penalties_shapes_touch_their_contours_without_crossing(film):
    scene = film("regularization", "ridge-lasso")
    still = scene.stills["lasso"]
    for kind, chart, norm in zip(("ridge", "lasso"), scene.find(MapChart), (2, 1), strict=True):
        optimum = values_at(chart.axes, still.one(f"{kind}-optimum").centre)
        shape, contour = (values_at(chart.axes, np.vstack(still.one(tag).paths)) for tag in (kind, f"{kind}-contour"))
        size = np.linalg.norm(optimum, norm)
        assert np.linalg.norm(shape, norm, axis=1) == pytest.approx(size)
        assert np.linalg.norm(contour, norm, axis=1).min() == pytest.approx(size, rel=0.02)
    assert optimum[1] == pytest.approx(0, abs=1e-9)


def test_a_formula_is_drawn_only_where_it_is_defined(film):
    contour = film("contour:map", function="x*log(x) + y^2")
    (chart,), pixels = contour.find(MapChart), contour.stills["map"].pixels
    outside, inside = (tuple((chart.axes.pixels((x, 2.0)) / 3).astype(int)[::-1]) for x in (-1.0, 1.0))
    assert pixels[outside].tolist() == pixels[2, 2].tolist() != pixels[inside].tolist()
