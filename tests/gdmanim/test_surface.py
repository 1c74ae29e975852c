"""LossSurface in a stock scene: its geometry against the loss itself, and then its pixels."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manim import ValueTracker

import gdcore
from gdcore import InputError, Window
from gdcore.landscape.field import Field
from gdmanim import Box, LossSurface
from gdplan.geometry.surface.relief import Relief, terrain_of
from gdplan.geometry.surface.terrain import Terrain
from gdplan.geometry.surface.viewpoint import Viewpoint
from gdplan.standalone import defaults_for

SQUARE = Window.of((-3, 3), (-3, 3))
FRAME = Box(0, 0, 1920, 1080)


def marks(surface, tag):
    return [mark for part in surface.content.get_family() for mark in part.marks if mark.tag == tag]


def bowl_at(centre, floor=0.0):
    return Field(SQUARE, floor + np.sum((SQUARE.grid(121) - centre) ** 2, axis=-1))


def by_hand(terrain):
    return Relief(terrain, np.array([1.0, 2.0]), Viewpoint(np.radians(-60), np.radians(35)))


@pytest.fixture(scope="module")
def rows():
    random = np.random.default_rng(5)
    x = random.normal(size=(60, 4)) @ (np.eye(4) + 0.3)
    return x, x @ [1.0, -2.0, 0.5, 3.0] + 9 + random.normal(size=60)


def run_on(rows, start=(0, 0, 0, 0, 0), **settings):
    return gdcore.descend(
        gdcore.LineFit(gdcore.Dataset.of(*rows, tuple("pqrs"), "y"), scale="none"), start=start, **settings
    )


def loss_of(rows, params):
    return np.mean((rows[0] @ params[:4] + params[4] - rows[1]) ** 2)


@settings(max_examples=15, derandomize=True, database=None, deadline=None)
@given(st.integers(0, 999), st.floats(-1.6, 1.6), st.integers(-6, 6), st.sampled_from(["mse", "mae", "huber"]))
def test_a_bowl_has_one_closed_level_rim_around_its_path(seed, offset, power, loss):
    random = np.random.default_rng(seed)
    x = (random.normal(size=20) + offset) * 10.0**power
    y = 3 * x / 10.0**power + random.normal(size=20)
    run = gdcore.descend(gdcore.LineFit(gdcore.Dataset.of(x, y, ("x",), "y"), loss=loss, scale="none"), steps=20)
    terrain = terrain_of(defaults_for(run).run, 81)
    (rim,) = terrain.field.contour(terrain.ceiling)
    assert rim[0] == pytest.approx(rim[-1])
    assert run.objective.value(rim) == pytest.approx(terrain.ceiling, rel=0.02)
    assert terrain.window.holds(run.params).all()
    assert run.losses.max() < terrain.ceiling


@pytest.mark.parametrize(
    ("name", "closed"), [("himmelblau", True), ("two-well", True), ("saddle", False), ("rosenbrock", False)]
)
def test_which_functions_have_a_rim(name, closed):
    run = gdcore.descend(gdcore.Function(name), steps=5)
    terrain = terrain_of(defaults_for(run).run, 41)
    assert terrain.is_closed == closed
    assert terrain.window.holds(run.objective.lowest_points).all()


def test_a_surface_ends_smoothly_at_the_edge_of_its_formulas_domain():
    run = gdcore.descend(gdcore.Function("sqrt(1-x^2-y^2)"), steps=2)
    terrain = terrain_of(defaults_for(run).run, 61)
    defined = np.pad(np.isfinite(terrain.shares), 1)
    edge = defined[1:-1, 1:-1] & ~(defined[2:, 1:-1] & defined[:-2, 1:-1] & defined[1:-1, 2:] & defined[1:-1, :-2])
    edge[[0, -1]] = edge[:, [0, -1]] = False
    points = terrain.window.centre + terrain.places[edge][:, :2] / terrain.sides * terrain.window.size
    assert len(points) > 40
    assert np.linalg.norm(points, axis=1) == pytest.approx(1, abs=1e-4)


def test_the_ball_rests_on_the_painted_surface(run):
    step = ValueTracker(0)
    surface = LossSurface(run, step, room=FRAME)
    stage = surface.content
    for value in (0, 0.5, 2, 7.25, 30):
        step.set_value(value)
        params = run.at(value)
        contact = stage.pixels(stage.on_surface(params, run.objective.value(params)))
        (ball,) = marks(surface, "ball")
        assert np.linalg.norm(ball.centre - contact) < ball.radius + 0.5
        assert Box.around(marks(surface, "shadow")[0].outline).holds(contact)
        x, y, shares = stage.surface.marks[0].vertices
        near = np.hypot(x - contact[0], y - contact[1]) < 22
        assert np.abs(shares[near] - stage.terrain.share(run.objective.value(params))).min() < 0.03


def test_ticks_stand_at_their_values(run):
    surface = LossSurface(run, room=FRAME)
    stage, window = surface.content, surface.relief.terrain.window
    for axis in (0, 1):
        ticks, line = marks(surface, f"floor-tick-{axis}"), marks(surface, "floor-axis")[axis].paths[0]
        assert len(ticks) >= 2
        along = np.linspace(*line, 2000)
        values = (window.centre + stage.lens.floor_under(along) / stage.terrain.sides * window.size)[:, axis]
        for tick in ticks:
            foot = along[np.abs(values - float(tick.text.content.replace("−", "-"))).argmin()]
            assert tick.box.padded(24).holds(foot)


def test_the_near_wall_is_glass_and_a_hill_is_not():
    eye = Viewpoint(0, np.radians(15)).eye
    bowl = Terrain.of(bowl_at((0, 0)), 8.0)
    assert not bowl.hides(bowl.on_ground([[0, 0], [1.5, 0], [-1, 1]]), eye).any()
    hill = Terrain.of(Field(SQUARE, np.exp(-bowl_at((0, 0)).losses)), 1.01)
    assert hill.hides(hill.on_ground([[-2, 0], [2, 0], [-2, 2.8]]), eye).tolist() == [True, False, False]


def test_the_surface_is_painted_without_holes_and_only_up_to_its_rim(run, shot):
    surface = LossSurface(run, ball=False, relief=by_hand(Terrain.of(bowl_at((0, 0)), 4.0)), room=FRAME, theme="dark")
    surface.content.floor.hidden(), surface.content.axes.hidden()
    black, white = (shot(surface, background_color=colour) for colour in ("#000000", "#FFFFFF"))
    stage, angles = surface.content, np.linspace(0, 2 * np.pi, 300)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])

    def shows_through(radius, loss):
        columns, rows = (stage.pixels(stage.on_surface(radius * ring, loss)) / 3).astype(int).T
        return (white - black)[rows.clip(0, 359), columns.clip(0, 639), 0]

    assert max(shows_through(radius, radius**2)[60:150].max() for radius in (0, 0.3, 1, 1.8)) <= 3
    assert shows_through(2.1, 4.41)[60:150].min() == 255  # over the far rim
    painted = (white - black)[..., 0] < 128
    assert np.abs(np.diff(painted.astype(int), axis=0)).sum(axis=0).max() == 2


def test_from_above_it_lands_exactly_on_the_map(run, shot):
    surface, box = LossSurface(run, ball=False, room=FRAME), Box(300, 210, 1200, 900)
    window = Window.centred(run.objective.optimum.params, surface.relief.terrain.window.size * (0.1, 0.25))
    move = surface.become_map(window, box)
    move.begin(), move.finish()
    corners = np.array([window.low, window.high])
    pixels = surface.content.pixels(surface.content.on_surface(corners, run.objective.value(corners)))
    assert pixels.ravel() == pytest.approx([300, 900, 1200, 210])
    rows, columns = np.nonzero(shot(surface).any(axis=-1))
    assert 3 * np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) == pytest.approx(box, abs=3)


@pytest.mark.parametrize(("start", "sinks_far"), [((0, 0, 0, 0, 0), True), ((9, 7, 0.5, 3, 9), False)])
def test_ground_that_shifts_is_the_slice_through_the_ball(rows, start, sinks_far):
    run, step = run_on(rows, start), ValueTracker(0)
    surface = LossSurface(run, step, plane=("w1", "w2"), room=FRAME)
    assert ("above the bottom" in marks(surface, "height-name")[0].text.content) == sinks_far
    for value in (0, 1, 3, run.steps):
        step.set_value(value)
        here = run.params[value]
        for point in (here[:2], run.params[0, :2], here[:2] + 0.3):
            loss = loss_of(rows, np.append(point, here[2:]))
            assert surface.c2p(*point) == pytest.approx(surface.c2p(*point, loss), abs=0.02)
        (ball,), (rim,) = marks(surface, "ball"), marks(surface, "rim")
        contact = surface.c2p(*here[:2], run.losses[value])[:2] * (135, -135) + FRAME.centre
        assert np.linalg.norm(ball.centre - contact) < ball.radius + 2
        assert Box.around(rim.paths[0]).width > 0.4 * FRAME.width
        assert bool(marks(surface, "minimum")) == (value == run.steps)


def test_over_the_paths_own_plane_the_ball_hovers_at_its_true_loss(rows):
    run = run_on(rows)
    surface = LossSurface(run, 2, plane="path", room=FRAME)
    stage, point = surface.content, surface.run.params[2]
    losses = np.array([loss_of(rows, surface.run.objective.point(point)), loss_of(rows, run.params[2])])
    ends = stage.pixels(stage.on_surface(np.array([point, point]), losses))
    assert marks(surface, "tie")[0].paths[0] == pytest.approx(ends, abs=0.5)
    assert marks(surface, "ball")[0].centre == pytest.approx(ends[1])


def test_a_run_that_diverges_leaves_the_shifting_ground(rows):
    run = run_on(rows, lr=0.4)
    surface = LossSurface(run, run.steps)
    assert run.stop == "diverged"
    assert marks(surface, "rim")
    assert not marks(surface, "ball")


@pytest.mark.parametrize(("plane", "cause"), [(("w1", "w9"), "w9"), ("w1", "two parameters"), (("b", "b"), "twice")])
def test_a_wrong_plane_is_named(rows, plane, cause):
    with pytest.raises(InputError, match=cause):
        LossSurface(run_on(rows, steps=3), plane=plane)


def test_view_angles_follow_animate_and_trackers(run, decoded, pixel_of, ball_in):
    places = []

    def construct(scene):
        height = ValueTracker(0.9)
        surface = LossSurface(run, elevation=height)
        scene.add(surface)
        for move in (surface.animate.orbit(2), height.animate.set_value(0.3)):
            places.append(pixel_of(surface.c2p(*run.params[0])))
            scene.wait(0.25)
            scene.play(move, run_time=0.5)
        places.append(pixel_of(surface.c2p(*run.params[0])))
        scene.wait(0.25)

    frames = decoded(construct)
    assert np.array([ball_in(frame) for frame in frames[::3]]) == pytest.approx(np.array(places), abs=8)
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).min() > 16


def test_each_copy_keeps_its_own_angles(run):
    surface = LossSurface(run)
    before, twin = surface.c2p(*run.params[0]), surface.copy().orbit(1)
    assert np.linalg.norm(twin.c2p(*run.params[0]) - before) > 0.3
    assert surface.c2p(*run.params[0]) == pytest.approx(before)


@settings(max_examples=12, derandomize=True, database=None, deadline=None)
@given(st.floats(2, 14), st.floats(2, 8), st.floats(-7, 7), st.floats(-1, 2))
def test_it_keeps_to_its_box_at_any_size_and_angle(run, width, height, azimuth, elevation):
    relief = by_hand(Terrain.of(bowl_at((0, 0)), 4.0))
    surface = LossSurface(
        run, ball=False, relief=relief, width=width, height=height, azimuth=azimuth, elevation=elevation
    )
    angles = np.linspace(0, 2 * np.pi, 40)
    rim = surface.c2p(2 * np.cos(angles), 2 * np.sin(angles), 4.0)
    assert (np.abs(rim[:2].T) <= 0.505 * np.array([width, height])).all()
    assert all(np.isfinite(mark.bounds() or 0).all() for part in surface.content.get_family() for mark in part.marks)


def test_a_path_that_is_never_in_view_draws_no_ball(run):
    far = Field(Window.of((900, 906), (900, 906)), bowl_at((0, 0)).losses)
    surface = LossSurface(run, 3, relief=by_hand(Terrain.of(far, 4.0)))
    assert marks(surface, "rim")
    assert not marks(surface, "ball")


def test_it_refuses_a_run_of_one_parameter():
    with pytest.raises(InputError, match="two parameters, and this run has 1"):
        LossSurface(gdcore.descend(gdcore.Function("(w-3)^2"), steps=3))
