"""Each view, given a run or a lesson that is not a plain line, draws the truth or says why it cannot."""

import re

import numpy as np
import pytest

import gdcore
from gdcore.data.samples import sample
from gdmanim import (
    ChainDiagram,
    ContourMap,
    FitPlot,
    LectureScene,
    LossCurve,
    LossHistory,
    LossSurface,
    NetworkDiagram,
    Part,
    Playhead,
    View,
    WeightBars,
)
from gdmanim.engine.marks import Label
from gdmanim.engine.part import visible_parts
from gdplan.language.named_values import script_for
from gdplan.lesson.reading import open_lesson
from gdplan.plan import Planner
from gdplan.plans import own
from gdplan.run import Run

FITS = {
    "network": lambda: gdcore.NetworkFit(sample("circles", 40), hidden=(3,), loss="logistic", validation=0.3),
    "softmax": lambda: gdcore.SoftmaxFit(sample("blobs", 40), validation=0.3),
}


@pytest.fixture(scope="module", params=FITS)
def layered(request):
    return gdcore.descend(FITS[request.param](), lr=0.4, steps=30)


def marks(view):
    return [mark for part, _ in visible_parts(view.content) for mark in part.marks]


def texts(view):
    return " | ".join(mark.text.content.replace("\xa0", " ") for mark in marks(view) if isinstance(mark, Label))


def own_scene(lesson, **settings):
    run = Run.of(open_lesson(lesson, settings).lesson)
    return LectureScene(own.plan(Planner("mine", run, script_for(run)))), run.trajectory


@pytest.mark.parametrize("step", [0, 30])
def test_a_loss_curve_is_the_true_slice_of_a_layered_fit(layered, step):
    view = LossCurve(layered, step, parameter=2)
    axes, tagged = view.content.axes, {mark.tag: mark for mark in marks(view)}
    (curve,) = tagged["slice2"].paths
    points = np.tile(layered.params[step], (len(curve), 1))
    points[:, 2] = np.linspace(*axes.window.span(0), len(curve))
    assert curve == pytest.approx(
        axes.pixels(np.column_stack([points[:, 2], layered.objective.value(points)])), abs=0.5
    )
    assert tagged["point2"].centre == pytest.approx(axes.pixels([layered.params[step, 2], layered.losses[step]]))


def test_a_loss_curve_shows_where_a_network_ran_away():
    run = gdcore.descend(gdcore.NetworkFit(sample("wave"), hidden=(3,), activation="relu"), lr=50, steps=20)
    assert run.stop == "diverged"
    assert "exit" in [mark.tag for mark in marks(LossCurve(run, run.steps))]


@pytest.mark.parametrize("kind", [WeightBars, ChainDiagram])
def test_the_views_of_a_linear_model_refuse_layers(layered, kind):
    with pytest.raises(gdcore.InputError, match="LineFit"):
        kind(layered)


def test_both_losses_are_named_from_the_first_step(layered):
    assert {"training", "validation"} <= set(texts(LossHistory(layered, 1)).split(" | "))


def test_a_map_of_several_runs_owns_up_to_the_path_that_it_holds_least_of():
    fit = FITS["network"]()
    runs = [gdcore.descend(fit, lr=0.4, steps=30, seed=seed) for seed in (0, 1)]
    alone, both = (float(re.search(r"([\d.]+)%", texts(ContourMap(some)))[1]) for some in (runs[0], runs))
    assert alone > 95 and both < 80


def test_every_view_goes_inside_a_lecturers_scene():
    scene, run = own_scene(None, notation="theta", steps=10)
    for kind in (LossSurface, ContourMap, LossCurve):
        assert "θ₁" in texts(kind(run, 3, **scene.inside()))
    for kind in (FitPlot, LossHistory, WeightBars, ChainDiagram):
        assert kind(run, 3, **scene.inside()).room == scene.layout.body
    assert View(lambda *_: Part(), **scene.inside()).room == scene.layout.body


@pytest.mark.parametrize(
    ("lesson", "settings", "view", "wanted"),
    [
        ("multiple", {"notation": "theta"}, WeightBars, "θ₂"),
        ("multiple", {"notation": "theta"}, lambda run: ContourMap(run, plane=("w2", "w3")), "θ₃"),
        ("network", {"symbols": {"x": "u"}}, NetworkDiagram, "u₂"),
        ("saddle", {"symbols": {"loss": "E"}}, LossCurve, "E"),
    ],
)
def test_views_of_a_lessons_run_have_its_symbols(lesson, settings, view, wanted):
    assert wanted not in texts(view(own_scene(lesson, steps=5)[1]))
    assert wanted in texts(view(own_scene(lesson, steps=5, **settings)[1]))


@pytest.mark.parametrize("kind", [LossSurface, ContourMap])
def test_a_lessons_labels_do_not_name_the_axes_of_another_plane(kind):
    scene, run = own_scene("multiple", steps=10)
    assert "main direction" in texts(kind(run, 3, plane="path", **scene.inside()))
    assert "w₃" in texts(kind(run, 3, plane=("w2", "w3"), **scene.inside()))


def test_a_slices_c2p_refuses_all_of_the_parameters(layered):
    with pytest.raises(gdcore.InputError, match="2 axes"):
        ContourMap(layered).c2p(*layered.params[0])


def test_a_lecturers_playhead_runs_through_a_networks_lesson():
    scene, run = own_scene("network", steps=20)
    playhead = Playhead(run)
    move = playhead.fast_forward(scene.plan.landscape.core)
    move.begin()
    move.interpolate(1)
    assert playhead.step == 20
