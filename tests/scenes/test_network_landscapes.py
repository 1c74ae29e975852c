"""Landscape scenes show slices of a network's real loss, and claim no minimum."""

import re

import numpy as np
import pytest

from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

MOONS = {"generate": {"shape": "moons", "rows": 60}, "loss": "logistic", "hidden": 3, "steps": 400}
SCENES = ["surface", "slices", "contour", "learning-rate", "closing"]


def run_of(**settings):
    return Run.of(open_lesson(None, MOONS | settings).lesson)


def loss_of(data, p):
    scores = np.tanh(data.x @ p[:6].reshape(3, 2).T + p[6:9]) @ p[9:12] + p[12]
    return np.mean(np.logaddexp(0, scores) - data.y * scores)


def test_the_surface_is_the_networks_own_loss_on_a_plane_through_its_last_step():
    run = run_of(scene="surface", scale="none")
    field, plane = plan_clips(run)[0].plan.relief.terrain.field, run.flat.objective
    assert plane.directions @ plane.directions.T == pytest.approx(np.eye(2))
    for i, j in ((0, 0), (7, 90), (120, 31)):
        point = run.trajectory.params[-1] + field.points[i, j] @ plane.directions
        assert field.losses[i, j] == pytest.approx(loss_of(run.objective.data, point))
    assert field.window.holds(run.flat.trajectory.params).all()


def test_a_costly_plane_is_read_off_its_survey_to_within_a_percent():
    plane = run_of(generate={"shape": "moons", "rows": 2600}, hidden=30, steps=20, lr=0.5).flat.objective
    points = plane.home.grid(15)
    assert plane.value(points) == pytest.approx(plane.whole.value(plane.point(points)), rel=0.01)


def test_a_start_at_zero_stalls_between_two_valleys_that_mirror_each_other():
    run = run_of(start="zeros", scene="surface")
    first, second = plan_clips(run)[0].plan.hollows
    assert run.outcome == "stalled" and first == pytest.approx(-second, abs=1.0)


@pytest.mark.parametrize(
    "settings", [{}, {"steps": 12}, {"batch_size": 4, "lr": 1}, {"lr": 500}, {"plane": "w1_1_1,w2_1_2"}]
)
def test_nothing_is_said_of_a_minimum(settings):
    frames = [clip.plan.frame for clip in plan_clips(run_of(scene=SCENES, **settings))]
    said = [plain(beat.sentence) for frame in frames for beat in frame.beats.values()]
    said += [plain(note) for frame in frames for note in frame.notes]
    assert len(said) > 20 and not [each for each in said if re.search("minimum|best fit|converge|the bottom", each)]
