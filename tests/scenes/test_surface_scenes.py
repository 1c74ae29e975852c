"""How the surface is staged."""

import numpy as np
import pytest

from gdmanim import Box, LossSurface
from gdmanim.parts.maps.chart import MapChart
from gdplan.language.numerals import parsed


def rim_of(picture):
    return Box.around(np.vstack([path for mark in picture.tagged("rim") for path in mark.paths]))


@pytest.mark.parametrize("size", ["640x360", "480x360", "840x360"])
@pytest.mark.parametrize("lesson", [{}, {"scale": "standard"}, {"function": "himmelblau"}])
def test_the_bowl_spans_most_of_the_frame_and_its_axes_are_labelled(film, lesson, size):
    surface = film("surface:start", resolution=size, **lesson)
    still = surface.stills["start"]
    assert rim_of(still).width >= 0.6 * surface.scene.layout.frame.width
    assert min(len(still.tagged(tag)) for tag in ("floor-tick-0", "floor-tick-1", "floor-name", "height-tick")) >= 2
    assert still.problems == []


def test_the_minimum_stands_clear_of_the_silhouette(film):
    surface = film("surface:start")
    stage, best = surface.find(LossSurface)[0].content, surface.run.objective.optimum
    across, down = stage.pixels(stage.on_surface(best.params, best.loss))
    x, y, shares = stage.surface.marks[0].vertices
    assert y[(np.abs(x - across) < 10) & (shares <= 1)].max() > down + 20


def test_the_readouts_and_the_balls_label_show_one_step(film):
    surface = film("surface:descent", motion=True)
    trajectory, steps = surface.run.trajectory, set()
    for picture in surface.pictures:
        step, *numbers = (
            parsed(picture.one(f"readout-{name}").text.content) for name in ("ink", "slope", "intercept", "loss")
        )
        assert numbers == pytest.approx([*trajectory.params[int(step)], trajectory.losses[int(step)]], abs=0.51)
        assert not picture.one("ball-tag").box.padded(20).holds(picture.one("ball").centre)
        steps.add(step)
    assert steps > {0, 1, 2, 3, 4, trajectory.steps}


def test_while_the_camera_rests_only_the_balls_surroundings_are_repainted(film):
    areas = []

    def watch(film, picture):
        if 0 < film.find(LossSurface)[0].step.value < 4:
            areas.append(sum(box.width * box.height for box in film.scene.renderer.camera.changed))

    film("surface:descent", motion=True, watch=watch)
    assert 0 < max(areas[1:]) < 0.15 * 640 * 360


def test_a_close_up_runs_off_the_frame(film):
    surface = film("surface:result")
    rim = rim_of(surface.stills["result"])
    assert rim.left < 0
    assert rim.width > surface.scene.layout.frame.width


def test_compressed_heights_stay_labelled(film):
    stills = film("surface", function="rosenbrock").stills
    for beat in stills.keys() - {"floor"}:
        assert ["log scale" in mark.text.content for mark in stills[beat].tagged("height-name")] == [True], beat


def test_from_above_the_cuts_lie_on_the_maps_contours(film):
    slices = film("slices:above")
    (surface,), (chart,) = slices.find(LossSurface), slices.find(MapChart)
    points, stage = np.vstack(chart.whole.lines[2]), surface.content
    assert stage.pixels(stage.on_surface(points, chart.whole.levels[2])) == pytest.approx(chart.axes.pixels(points))


@pytest.mark.parametrize(
    ("scene", "lesson"),
    [
        ("slices", {}),
        ("surface", {"lr": 0.4}),
        ("surface", {"function": "saddle"}),
        ("surface", {"window": [[5000, 6000], [0, 900]]}),
        ("race", {"function": "ravine", "race_on": "surface", "steps": 40}),
    ],
)
def test_no_text_collides_in_motion_and_no_frame_is_blank(film, scene, lesson):
    inked = []
    played = film(
        scene,
        motion=True,
        fps=2,
        watch=lambda _, picture: inked.append(picture.pixels[60:300].std(axis=(0, 1)).max()),
        **lesson,
    )
    assert [problem for picture in played.pictures for problem in picture.problems] == []
    assert min(inked) > 3
