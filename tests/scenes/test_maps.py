"""The maps: what is drawn, against the loss worked out from the rows themselves."""

import numpy as np
import pytest

from gdmanim.parts.maps.chart import MapChart
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

POINTS = np.array([[0.2, 1.0], [0.9, 3.1], [1.1, 2.2], [2.4, 5.9], [3.8, 6.3]])
LOPSIDED = {"points": POINTS.tolist(), "scale": "none"}


def mse(params):
    w, b = np.moveaxis(np.asarray(params), -1, 0)
    return np.mean((np.multiply.outer(w, POINTS[:, 0]) + b[..., None] - POINTS[:, 1]) ** 2, axis=-1)


def values_at(axes, pixels):
    box, window = axes.box, axes.window
    return window.low + window.size * (pixels - box.at(0, 1)) / (box.width, -box.height)


def plans(source=None, **settings):
    return {clip.name: clip.plan for clip in plan_clips(Run.of(open_lesson(source, settings).lesson))}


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
    line = min(stills["gradient"].one("own-contour").paths, key=lambda each: np.linalg.norm(each - tail, axis=1).min())
    nearest = np.linalg.norm(line - tail, axis=1).argmin()
    along = line[nearest + 1] - line[nearest - 1]
    uphill = (tip - tail) / np.linalg.norm(tip - tail)
    assert abs(uphill @ along) / np.linalg.norm(along) < 0.02
    first = np.diff(stills["result"].one("arrows").ends[0], axis=0)[0]
    assert first / np.linalg.norm(first) == pytest.approx(-uphill, abs=1e-6)


def test_arrows_join_every_tenth_step(film):
    contour = film("contour", arrow_every=10, lr=0.005, steps=35, **LOPSIDED)
    (chart,) = contour.find(MapChart)
    ends = values_at(chart.axes, contour.stills["result"].one("arrows").ends)
    assert ends[:2].ravel() == pytest.approx(contour.run.trajectory.params[[0, 10, 10, 20]].ravel())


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


def test_pictures_admit_rescaling_and_two_scales():
    years = [[2000 + i, i**1.5] for i in range(9)]
    assert "rescaled" in plain(plans(points=years, scene="contour")["contour"].frame.notes[0])
    frame = plans(points=years, scale="none", scene="contour")["contour"].frame
    assert "different scales" in plain(frame.beats["map"].sentence)
    assert "one scale" in plain(frame.beats["scales"].sentence)


def test_a_race_keeps_given_rates_tunes_the_rest_and_names_the_true_winner():
    race = plans(function="ravine", steps=200, scene="race", contender=["gd:lr=0.05", "momentum:momentum=0.5"])["race"]
    slow, tuned = (trial.trajectory for trial in race.trials)
    assert (slow.lr, tuned.method.optimiser.momentum) == (0.05, 0.5)
    assert tuned.losses[-1] < 1e-3 * slow.losses[-1]
    assert plain(race.frame.beats["result"].sentence).startswith("Momentum β=0.5 is first")


def test_scaling_starts_both_runs_from_the_same_line():
    raw, scaled = plans("penguins", scene="scaling")["scaling"].trajectories
    assert raw.losses[0] == pytest.approx(scaled.losses[0])
    assert raw.steps > 100 * scaled.steps
