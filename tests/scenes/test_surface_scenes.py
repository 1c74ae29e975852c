"""How the surface is staged."""

import pickle

import numpy as np
import pytest

from gdmanim import Box, LossSurface
from gdmanim.parts.maps.chart import MapChart
from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def rim_of(picture):
    return Box.around(np.vstack([path for mark in picture.tagged("rim") for path in mark.paths]))


@pytest.mark.parametrize("size", ["640x360", "480x360", "840x360"])
@pytest.mark.parametrize("lesson", [{}, {"scale": "standard"}, {"function": "himmelblau"}])
def test_the_bowl_spans_most_of_the_frame_and_its_axes_are_labelled(film, lesson, size):
    surface = film("surface:bottom", resolution=size, **lesson)
    still = surface.stills["bottom"]
    assert rim_of(still).width >= 0.6 * surface.scene.layout.frame.width
    assert min(len(still.tagged(tag)) for tag in ("floor-tick-0", "floor-tick-1", "floor-name", "height-tick")) >= 2
    assert still.problems == []
    first, second = (axis.paths[0][-1] for axis in still.tagged("floor-axis"))
    assert first == pytest.approx(second, abs=4)


def with_lens(film, beat, **settings):
    """The film, and where losses over points show in that beat's last picture. Later beats move the camera."""
    lenses = []
    played = film(beat, watch=lambda film, _: lenses.append(film.find(LossSurface)[0].content.lens), **settings)
    terrain = played.plan.relief.terrain
    return played, lambda points, losses: lenses[-1](terrain.place(points, terrain.height(losses)))


def plan_of(scene, lesson=None, **settings):
    return plan_clips(Run.of(open_lesson(lesson, {"scene": scene, **settings}).lesson))[0].plan


def test_beside_the_data_the_bowl_is_still_most_of_the_frame(film):
    still = film("surface:start").stills["start"]
    assert rim_of(still).width >= 0.6 * 1920
    assert still.tagged("rows")


def test_the_two_curves_go_from_their_plots_onto_the_surface(film):
    x, y, start = np.array([0.0, 1, 2, 4]), np.array([1.0, 2, 5, 8]), (-1.0, 3.0)
    played, seen = with_lens(
        film, "surface:floor", motion=True, points=np.column_stack([x, y]).tolist(), scale="none", start=start
    )
    last = played.stills["floor"]
    for axis, section in enumerate(played.plan.sections):
        assert played.pictures[0].tagged(f"slice{axis}")
        points = section.points[np.isfinite(section.losses)]
        losses = np.mean((np.outer(points[:, 0], x) + points[:, 1:] - y) ** 2, axis=1)
        assert (points[:, 1 - axis] == start[1 - axis]).all()
        assert last.one(f"section{axis}").paths[0] == pytest.approx(seen(points, losses), abs=1)


def test_the_surface_is_swept_out_as_far_as_its_moving_curves(film):
    widths = []

    def watch(film, picture):
        if any(mark.paths for mark in picture.tagged("front")):
            stage = film.find(LossSurface)[0].content
            across, _, shares = stage.surface.marks[0].vertices
            fronts = np.vstack([path for mark in picture.tagged("front") for path in mark.paths])
            swept = across[shares <= 1]
            widths.append(np.ptp(swept))
            if stage.swept.value < 0.8:
                assert [swept.min(), swept.max()] == pytest.approx([fronts[:, 0].min(), fronts[:, 0].max()], abs=12)

    film("surface:rise", motion=True, watch=watch)
    assert len(widths) > 3
    assert widths == sorted(widths)


def test_the_first_arrow_is_long_and_ends_where_the_ball_lands(film):
    played, seen = with_lens(film, "surface:ask_steps")
    run, still = played.run.trajectory, played.stills["ask_steps"]
    tail, tip = still.one("step-arrow").ends
    assert tip == pytest.approx(seen(run.params[1], run.losses[1]), abs=0.5)
    assert np.linalg.norm(tip - tail) > 120
    assert still.tagged("question")


@pytest.mark.parametrize(
    ("lesson", "reason", "compared"),
    [
        ({}, "parabola", True),
        ({"function": "bowl"}, "parabola", True),
        ({"loss": "mae"}, "only upward", True),
        ({"lasso": 20}, "only upward", True),
        ({"function": "himmelblau"}, "more than one bottom", False),
        ({"function": "saddle"}, None, False),
        ({"lr": 0.4}, None, False),
    ],
)
def test_what_is_said_of_the_bottom_is_true_of_the_ground(lesson, reason, compared):
    beats = plan_of("surface", **lesson).frame.beats
    assert reason in plain(beats["bottom"].sentence) if reason else "bottom" not in beats
    assert ("elsewhere" in beats) == compared


@pytest.mark.parametrize("lesson", [{}, {"optimizer": "adam"}, {"lr": 0.4}, {"function": "himmelblau"}, {"steps": 3}])
def test_it_asks_whether_the_ball_stops_only_where_it_answers_that(lesson):
    beats = plan_of("surface", **lesson).frame.beats
    assert ["stop" in plain(beats[name].sentence) for name in ("ask_steps", "descent")] == [not lesson] * 2


def test_other_ground_is_named_and_shows_none_of_the_lessons_numbers(film):
    played = film("surface:elsewhere")
    still, (lowest, local) = played.stills["elsewhere"], played.plan.other_ground.runs
    assert "not our loss" in still.one("elsewhere").text.content
    assert not [mark for mark in still.marks if mark.tag.startswith(("readout", "floor-tick", "height"))]
    # The roots of 4x³ − 4x + 0.3.
    assert [*lowest.params[-1], *local.params[-1]] == pytest.approx([-1.0356, 0, 0.9601, 0], abs=0.02)


def test_the_slices_join_the_bowl_to_the_map(films):
    played = films(scene=["surface:bottom", "slices"])
    bowl, slices = played["surface-bottom"].stills["bottom"], played["slices"].stills
    assert rim_of(slices["grid"]) == pytest.approx(rim_of(bowl))
    frames = []
    films(scene="contour:map", motion=True, watch=lambda _, picture: frames.append(picture.pixels))
    body = np.s_[37:313]
    assert np.abs(slices["above"].pixels[body].astype(int) - frames[0][body]).max() <= 2


@pytest.mark.parametrize("scene", ["surface", "slices"])
@pytest.mark.parametrize("plane", [None, "path"])
def test_the_plans_of_many_parameters_can_be_stored(scene, plane):
    plan = plan_of(scene, "multiple", plane=plane)
    assert pickle.loads(pickle.dumps(plan)).relief.terrain.ceiling == plan.relief.terrain.ceiling


def test_the_minimum_stands_clear_of_the_silhouette(film):
    surface = film("surface:bottom")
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
    for beat in stills:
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


def test_neither_curve_is_seen_end_on(film):
    still = film("surface:floor").stills["floor"]
    assert min(Box.around(still.one(f"section{axis}").paths[0]).width for axis in (0, 1)) > 150


def test_a_bowls_heights_are_few_and_round(film):
    still = film("surface:start").stills["start"]
    assert [mark.text.content for mark in still.tagged("height-tick")] == ["1.3M", "800k", "400k"]


def test_a_bowl_seen_along_its_valley_still_spans_most_of_the_frame(film):
    assert rim_of(film("surface:result", lr=0.4).stills["result"]).width >= 0.6 * 1920


def test_nothing_of_a_close_up_shows_behind_the_readouts(film):
    pixels = film("surface:result").stills["result"].pixels
    assert np.ptp(pixels[:6, :, :3], axis=(0, 1)).max() == 0


@pytest.mark.parametrize(("lesson", "said"), [({}, "the minimum"), ({"function": "himmelblau"}, "a minimum")])
def test_one_of_several_minima_is_not_called_the_minimum(lesson, said):
    assert said in plain(plan_of("surface", **lesson).frame.beats["result"].sentence)


def test_balls_from_other_starts_roll_into_each_of_the_other_hollows(film):
    played, seen = with_lens(film, "surface:bottom", function="himmelblau")
    minima = np.array([[3, 2], [-2.805, 3.131], [-3.779, -3.283], [3.584, -1.848]])
    still = played.stills["bottom"]
    balls = np.array([ball.centre for ball in still.tagged("ball")])
    assert len(balls) == 4
    assert np.linalg.norm(balls[:, None] - seen(minima, np.zeros(4)), axis=-1).min(axis=0).max() < 30
    assert not [mark for mark in still.marks if mark.tag.startswith("readout")]
    for rival in played.plan.rivals:
        x, y = rival.params[0]
        gradient = np.array([4 * x, 2]) * (x * x + y - 11) + np.array([2, 4 * y]) * (x + y * y - 7)
        assert rival.params[1] == pytest.approx((x, y) - played.plan.descent.trajectory.lr * gradient)


def test_the_floor_of_a_lopsided_bowl_is_numbered_where_the_ball_is(film):
    points = [[x, 1.2 * x - 4 + (-1) ** x] for x in range(5, 22)]
    still = film("surface:start", points=points, scale="none", start=(-1, 7)).stills["start"]
    for axis, value in enumerate((-1, 7)):
        numbers = sorted(parsed(mark.text.content) for mark in still.tagged(f"floor-tick-{axis}"))
        assert len(numbers) >= 3
        assert np.abs(np.subtract(numbers, value)).min() <= np.diff(numbers).min() / 2


def test_on_a_curve_the_numbers_arrive_with_the_ball(film):
    stills = film("surface", function="(w-3)^2").stills
    shown = [any(mark.tag.startswith("readout") for mark in stills[beat].marks) for beat in ("rise", "start")]
    assert shown == [False, True]


def test_the_walk_writes_its_numbers_as_the_descent_does():
    assert plan_of("slices").styles.params == plan_of("surface").descent.styles.params


def test_a_function_of_one_variable_has_no_floor_and_no_surface():
    beats = plan_of("surface", function="(w-3)^2").frame.beats
    assert "this axis" in plain(beats["floor"].sentence)
    assert "Lift each point" in plain(beats["rise"].sentence)


def test_a_valley_that_is_drawn_as_a_bowl_is_said_to_be_squeezed():
    points = [[x, 1.2 * x - 4 + (-1) ** x] for x in range(5, 22)]
    assert "squeezed" in plain(plan_of("surface", points=points, scale="none").frame.beats["rise"].sentence)
    assert "squeezed" not in plain(plan_of("surface").frame.beats["rise"].sentence)


@pytest.mark.parametrize("degree", [4, 6, 8])
def test_a_ravine_whose_end_is_far_away_is_a_trough_around_the_path(degree):
    x = np.linspace(46, 230, 40)
    lesson = {"points": np.column_stack([x, 2000 / x + np.sin(x)]).tolist(), "degree": degree, "steps": 200}
    (clip,) = plan_clips(Run.of(open_lesson(None, lesson | {"scene": "surface"}).lesson))
    terrain = clip.plan.relief.terrain
    assert terrain.window.holds(clip.plan.descent.trajectory.params).all()
    assert min(np.mean(terrain.at(step).shares <= 1) for step in (0, 200)) > 0.15
