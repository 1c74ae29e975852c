"""Our views under Manim's own scenes, camera and file writer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manim import (
    BLUE,
    DOWN,
    LEFT,
    RIGHT,
    UP,
    WHITE,
    Camera,
    FadeIn,
    FadeOut,
    FadeTransform,
    Group,
    MovingCameraScene,
    Square,
    Transform,
    ValueTracker,
    linear,
)

import gdcore
from gdmanim import ChainDiagram, ContourMap, FitPlot, LossCurve, LossHistory, LossSurface

VIEWS = [ContourMap, FitPlot, LossCurve, LossHistory, ChainDiagram, LossSurface]


def bare_map(run, step):
    return ContourMap(run, step, name_levels=False, x_label="", y_label="")


def test_a_view_and_its_copy_follow_a_tracker_in_play_and_in_wait(run, decoded, pixel_of, ball_in):
    step = ValueTracker(0)
    chart = bare_map(run, step).resize(7, 6).to_edge(LEFT, buff=0)
    twin = chart.copy().shift(7.2 * RIGHT).clear_updaters()

    def construct(scene):
        scene.add(chart, twin, Square(0.1).to_edge(UP, buff=0))
        scene.play(step.animate.set_value(2), rate_func=linear)
        scene.wait(0.25)
        step.set_value(0)
        scene.wait(0.25)
        scene.add(step.add_updater(lambda tracker, dt: tracker.increment_value(4 * dt)))
        scene.wait(0.75)

    frames = decoded(construct)
    for frame, shown in zip(frames, [0, 0.5, 1, 1.5, 2, 0, 0, 1, 2], strict=True):
        assert ball_in(frame[:, :320]) == pytest.approx(pixel_of(chart.c2p(*run.at(shown))), abs=2)
        assert ball_in(frame[:, 320:]) + np.array([320, 0]) == pytest.approx(pixel_of(twin.c2p(*run.at(shown))), abs=2)


def test_manims_cache_never_replays_another_run(run, decoded, pixel_of, ball_in):
    for step in (0, 3):
        chart = bare_map(run, step)
        (frame,) = decoded(lambda scene, chart=chart: scene.add(chart).wait(0.25))
        assert ball_in(frame) == pytest.approx(pixel_of(chart.c2p(*run.params[step])), abs=2)


def test_fades_move_and_dim_the_whole_view(run, decoded, pixel_of, ball_in):
    chart = bare_map(run, 1).scale(0.6)

    def construct(scene):
        scene.play(FadeIn(chart, shift=2 * RIGHT, scale=0.5), rate_func=linear)
        scene.play(FadeOut(Group(chart)), rate_func=linear)
        scene.wait(0.25)

    frames = decoded(construct)
    light = frames.sum(axis=(1, 2, 3)) / frames[4].sum()
    # Half-way in, it has three quarters of its size and half of its opacity.
    assert light[[0, 2, 4, 6, 8]] == pytest.approx([0, 0.75**2 / 2, 1, 0.5, 0], abs=0.04)
    assert ball_in(frames[4]) == pytest.approx(pixel_of(chart.c2p(*run.params[1])), abs=2)


def test_a_moving_camera_closes_in_without_blur(run, decoded, ball_in):
    chart = bare_map(run, 0)

    def construct(scene):
        scene.add(chart)
        scene.play(scene.camera.frame.animate.scale(0.05).move_to(chart.c2p(*run.params[0])), run_time=0.5)
        scene.wait(0.25)

    row = decoded(construct, MovingCameraScene)[-1][180, :, 0]
    edge = np.flatnonzero(row > 120)[-1]
    assert edge - 320 > 80  # the ball is large
    assert row[edge - 3] - row[edge + 3] > 100


def test_transform_between_copies_and_between_views(run, decoded, shot, pixel_of, ball_in):
    chart = bare_map(run, 2).scale(0.7)
    target, other = chart.copy().shift(2 * RIGHT).rotate(0.5), LossCurve(run, 2)

    def construct(scene):
        scene.play(Transform(chart, target), run_time=0.5)
        scene.play(Transform(chart, other), run_time=0.5)
        scene.play(FadeTransform(chart, Square()), run_time=0.5)

    frames = decoded(construct)
    assert ball_in(frames[2]) == pytest.approx(pixel_of(target.c2p(*run.params[2])), abs=2)
    assert np.abs(frames[4] - shot(other)).mean() < 2
    with pytest.raises(TypeError, match="FadeTransform"):
        Transform(other, Square()).begin()


def test_c2p_keeps_to_the_ball_throughout_a_resize(run, decoded, pixel_of, ball_in):
    chart, expected = bare_map(run, 2), []

    def construct(scene):
        scene.add_updater(lambda dt: expected.append(pixel_of(chart.c2p(*run.params[2]))))
        scene.play(chart.animate.resize(4, 6).to_edge(LEFT), rate_func=linear, run_time=1.5)

    found = [ball_in(frame) for frame in decoded(construct)]
    assert np.array(found) == pytest.approx(np.array(expected), abs=2.5)
    assert (chart.width, chart.height) == pytest.approx((4, 6))


@settings(derandomize=True, database=None, deadline=None, max_examples=12)
@given(st.floats(0.6, 1.2), st.floats(-3, 3), st.floats(-1, 1), st.floats(0.8, 1.2))
def test_the_ball_is_where_c2p_says_under_any_affine_map(run, pixel_of, ball_in, scale, angle, shift, stretch):
    chart = bare_map(run, 1).scale(scale).stretch(stretch, 0).rotate(angle)
    chart.shift(shift * (UP + RIGHT) - chart.c2p(*run.params[1]))
    camera = Camera(pixel_width=640, pixel_height=360)
    camera.capture_mobjects([chart])
    assert ball_in(camera.pixel_array.astype(int)) == pytest.approx(pixel_of([shift, shift]), abs=2)


@pytest.mark.parametrize("kind", VIEWS)
def test_each_view_is_drawn_within_its_bounds_and_follows_its_step(run, shot, pixel_of, kind):
    step = ValueTracker(0)
    view = kind(run, step).scale(0.6).to_corner(UP + LEFT)
    first = shot(view)
    inked = np.argwhere(first.any(axis=2))[:, ::-1]
    corners = pixel_of(view.get_corner(UP + LEFT)), pixel_of(view.get_corner(DOWN + RIGHT))
    assert (inked >= corners[0] - 5).all() and (inked <= corners[1] + 5).all()
    assert (np.ptp(inked, axis=0) > 0.6 * (corners[1] - corners[0])).all()
    step.set_value(20)
    assert not np.array_equal(shot(view), first)
    assert np.array_equal(shot(view), shot(kind(run, 20).scale(0.6).to_corner(UP + LEFT)))


def test_half_the_size_at_twice_the_resolution_is_the_same_picture(run, shot):
    small = shot(ContourMap(run, 5).scale(0.5), size=(1280, 720))[180:540, 320:960]
    assert np.abs(small - shot(ContourMap(run, 5))).mean() < 0.05


def test_z_index_and_opacity(run, shot):
    chart, square = bare_map(run, 0), Square(fill_color=BLUE, fill_opacity=1)
    alone, blue = shot(chart)[180, 320], BLUE.to_int_rgb()
    assert shot(chart, square)[180, 320] == pytest.approx(blue, abs=1)
    assert shot(chart.set_z_index(1), square)[180, 320] == pytest.approx(alone)
    assert shot(chart.set_opacity(0.5), square)[180, 320] == pytest.approx((alone + blue) / 2, abs=2)


def test_the_colours_suit_the_cameras_background(run, shot):
    assert shot(bare_map(run, 0), background_color=WHITE)[100:260, 200:440].mean() > 200
    assert shot(bare_map(run, 0))[100:260, 200:440].mean() < 90
    assert shot(ContourMap(run, theme="light"))[100:260, 200:440].mean() > 200


def marks(view, tag):
    return [mark for part in view.content.get_family() for mark in part.marks if mark.tag == tag]


def test_c2p_takes_each_views_own_quantities(run):
    (slope, intercept), hours, scores = run.params[3], run.objective.data.x[:, 0], run.objective.data.y
    loss = np.mean((slope * hours + intercept - scores) ** 2)
    data, curve, history = FitPlot(run, 3), LossCurve(run, 3, parameter="b"), LossHistory(run, 3)
    assert pytest.approx(data.point_at(lambda _: marks(data, "rows")[0].centres)) == data.c2p(hours, scores).T
    assert curve.c2p(intercept, loss) == pytest.approx(curve.point_at(lambda _: marks(curve, "point1")[0].centre))
    assert history.c2p(3, loss) == pytest.approx(
        history.point_at(lambda _: marks(history, "loss-curve")[0].paths[0][-1])
    )


def test_the_chain_shows_the_gradient_of_the_step_reached(run):
    (slope, intercept), data = run.params[1], run.objective.data
    gradient = 2 * np.mean((slope * data.x[:, 0] + intercept - data.y) * data.x[:, 0])
    (shown,) = marks(ChainDiagram(run, 1.7), "gradient")
    assert float(shown.text.content.replace("−", "-")) == pytest.approx(gradient, rel=1e-3)


@pytest.mark.parametrize("name", ["saddle", "rosenbrock"])
def test_a_function_has_the_views_that_need_no_rows(shot, name):
    descent = gdcore.descend(gdcore.Function(name), steps=20)
    for kind in (ContourMap, LossCurve, LossHistory):
        assert not np.array_equal(shot(kind(descent, 0)), shot(kind(descent, 20)))
    for kind in (FitPlot, ChainDiagram):
        with pytest.raises(gdcore.InputError, match="rows of data"):
            kind(descent)


def test_levels_and_window_are_as_given(run):
    chart = ContourMap(run, levels=(100, 900), window=((-10, 20), (0, 80)))
    assert marks(chart, "contour 900.0")
    assert chart.content.axes.window.holds(np.array([[-9.9, 0.1], [19.9, 79.9]])).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda run: ContourMap(run.objective), "gdcore.descend returns"),
        (lambda run: FitPlot(run, "3"), "ValueTracker or a number"),
        (lambda run: LossCurve(run, parameter="q"), "'q'"),
        (lambda run: LossHistory([run, gdcore.descend(gdcore.Function("bowl"))]), "the same"),
        (lambda run: LossHistory([run, run], names=["one"]), "2 runs"),
        (lambda run: ContourMap(run, levels=-3), "levels"),
        (lambda run: ContourMap(run, width=0), "above zero"),
        (lambda run: ContourMap(run, theme="blue"), "dark or light"),
    ],
)
def test_refusals(run, make, message):
    with pytest.raises(gdcore.InputError, match=message):
        make(run)
