"""Views in a LectureScene."""

import numpy as np
import pytest
from manim import RED, FadeIn, Square, ValueTracker, tempconfig

from gdmanim import Box, ContourMap, Dial, Dots, FitPlot, Label, LectureScene, Part, Role, View
from gdmanim.engine.inspection import layout_problems
from gdmanim.engine.renderer import LectureCamera
from gdplan.look import THEMES

WIDE, SMALL = Box(60, 140, 1860, 900), Box(1300, 160, 1840, 620)


@pytest.fixture(autouse=True)
def small_frames():
    with tempconfig({"pixel_width": 640, "pixel_height": 360, "frame_rate": 10, "dry_run": True}):
        yield


@pytest.fixture
def camera():
    return LectureCamera(THEMES["dark"])


class Sink:
    wants_motion = True

    def __init__(self):
        self.frames = []

    def begin_beat(self, name):
        pass

    def write(self, camera, frames=1):
        self.frames += [(camera.layers, layout_problems(camera), camera.pixel_array.copy())] * frames


def test_only_what_changed_is_repainted(run, camera):
    step = ValueTracker(0)
    mobjects = [FitPlot(run, step, room=SMALL), ContourMap(run, 0, room=Box(60, 140, 1200, 900)), step]
    camera.paint(mobjects)
    camera.paint(mobjects)
    assert camera.changed == []
    step.set_value(4)
    camera.paint(mobjects)
    assert Box(*(side / 3 for side in SMALL)).padded(1).contains(Box.union(camera.changed))
    fresh = LectureCamera(THEMES["dark"])
    fresh.paint([FitPlot(run, 4, room=SMALL), mobjects[1]])
    assert np.array_equal(camera.pixel_array, fresh.pixel_array)


def test_a_change_of_z_index_is_repainted(camera):
    red, white = (
        View(lambda room, theme, ink=ink: Part(lambda: [Dots(room.centre, 90, ink)])) for ink in (Role.LOSS, Role.INK)
    )
    camera.paint([red, white])
    assert camera.pixel_array[180, 320, :3].tolist() == [0xF2, 0xF4, 0xF8]
    camera.paint([red.set_z_index(1), white])
    assert camera.pixel_array[180, 320, :3].tolist() == [0xFF, 0x5F, 0x87]


@pytest.mark.parametrize("kind", [ContourMap, FitPlot])
def test_a_glide_keeps_the_text_legible_and_ends_as_a_fresh_layout(run, kind):
    sink = Sink()
    scene, view = LectureScene(sink=sink), kind(run, 3, room=WIDE)
    scene.add(view)
    scene.beat("any", view.glide(SMALL, 1))
    lefts = []
    for layers, problems, _ in sink.frames:
        assert not [problem for problem in problems if "too small" in problem or "leaves" in problem]
        labels = [(layer.matrix, mark) for layer in layers for mark in layer.marks if isinstance(mark, Label)]
        lefts.append(min(matrix.around(mark.box).left for matrix, mark in labels))
    assert len(lefts) == 10 and (np.diff(lefts) > 0).all()
    fresh = LectureCamera(THEMES["dark"])
    fresh.paint([kind(run, 3, room=SMALL)])
    assert np.array_equal(sink.frames[-1][2], fresh.pixel_array)


def test_dials_and_attachments_carry_over_to_a_new_layout(run):
    class Spot(Part):
        def __init__(self, plot):
            super().__init__(lambda: [Dots(plot.axes.pixels([self.x(), 60]), 9, Role.RATE)])
            self.x = Dial(1)

    view = FitPlot(run, room=WIDE)
    before, spot = view.content, view.attach(Spot)
    view.place(SMALL)
    before.line.hidden()
    spot.x.value = 4
    assert view.content is not before and view.content.line.shown.value == 0
    assert view.point_at(lambda plot: plot.attached[0].marks[0].centres) == pytest.approx(view.c2p(4, 60))


def test_a_scaled_down_view_is_reported_as_too_small(run, camera):
    camera.paint([FitPlot(run, room=WIDE).scale(0.5)])
    assert "“hours” is too small (16 px at 1080p)" in layout_problems(camera)


def test_play_and_wait_write_frames_and_run_updaters():
    sink = Sink()
    scene, square = LectureScene(sink=sink), Square(fill_color=RED, fill_opacity=1)
    scene.play(FadeIn(square), run_time=2)
    assert sink.frames[-1][2][180, 320, :3].tolist() == pytest.approx(RED.to_int_rgb(), abs=1)
    scene.wait(3)
    square.add_updater(lambda mobject, dt: mobject.shift([dt, 0, 0]))
    scene.wait(1)
    assert (len(sink.frames), square.get_x()) == (60, pytest.approx(1))
    scene.wait_until(lambda: square.get_x() > 1.45)
    assert (len(sink.frames), scene.time) == (65, pytest.approx(6.5))
