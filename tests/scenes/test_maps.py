"""The maps: what is drawn, against the loss worked out from the rows themselves."""

import numpy as np
import pytest

from gdcore import Dataset, InputError, LineFit, descend
from gdmanim import ContourMap
from gdmanim.engine.part import visible_parts
from gdmanim.parts.maps.chart import MapChart
from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from tests.scenes.lopsided import LOPSIDED, POINTS, mse, values_at

PENGUINS = {"data": "penguins", "x": ["flipper_length_mm"], "y": "body_mass_g", "scale": "min-max"}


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


def test_rosenbrocks_contours_are_whole(film):
    marks = film("contour:map", function="rosenbrock").stills["map"].marks
    pieces = [len(mark.paths) for mark in marks if mark.tag.startswith("contour ")]
    assert len(pieces) >= 10
    assert max(pieces) <= 3  # the valley's two outer walls and its inner one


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


@pytest.mark.parametrize("lesson", ["ridge-lasso", "multiple"])
def test_the_penalties_shapes_touch_their_contours_without_crossing(film, lesson):
    scene = film("regularization", lesson)
    still = scene.stills["compare"]
    charts = sorted(scene.find(MapChart), key=lambda each: each.axes.box.left)
    for kind, chart, norm in zip(("ridge", "lasso"), charts, (2, 1), strict=True):
        optimum = values_at(chart.axes, still.one(f"{kind}-optimum").centre)
        shape, contour = (values_at(chart.axes, np.vstack(still.one(tag).paths)) for tag in (kind, f"{kind}-contour"))
        size = np.linalg.norm(optimum, norm)
        assert np.linalg.norm(shape, norm, axis=1) == pytest.approx(size)
        assert np.linalg.norm(contour, norm, axis=1).min() == pytest.approx(size, rel=0.03)
    assert np.abs(optimum).min() == pytest.approx(0, abs=1e-9)
    written = [parsed(scene.stills["lasso"].one(f"weight{axis}-value").text.content) for axis in range(2)]
    assert written == pytest.approx(optimum, rel=1e-3, abs=1e-9)
    assert all(parsed(scene.stills["ask_corner"].one(f"weight{axis}-value").text.content) for axis in range(2))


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


def test_scaling_starts_both_runs_from_the_same_line():
    raw, scaled = plans("penguins", scene="scaling")["scaling"].trajectories
    assert raw.losses[0] == pytest.approx(scaled.losses[0])
    assert raw.steps > 100 * scaled.steps


def unit(ends):
    way = np.diff(ends, axis=0)[0]
    return way / np.linalg.norm(way)


def closed_rings(marks, box):
    lines = [line for mark in marks if mark.tag.startswith("contour ") for line in mark.paths]
    return [line for line in lines if np.allclose(line[0], line[-1]) and box.holds(line).all()]


def test_the_question_offers_the_way_to_the_minimum_and_the_answer_gives_each_ways_true_steepness(film):
    contour = film("contour", start=[-1, 4], **LOPSIDED)
    (chart,), start = contour.find(MapChart), np.array([-1.0, 4.0])
    asked, answered = (contour.stills[beat].tagged("candidate") for beat in ("ask_steepest", "directions"))
    lengths = [np.array([np.linalg.norm(np.diff(mark.ends, axis=0)) for mark in each]) for each in (asked, answered)]
    assert lengths[0] == pytest.approx(lengths[0][0])
    ways = np.array([unit(mark.ends) * (1, -1) for mark in asked])
    falls = mse(start) - mse(start + 1e-6 * ways)
    assert lengths[1] / lengths[0] == pytest.approx(falls / falls.max(), abs=1e-4)
    best = np.polyfit(*POINTS.T, 1)
    assert ways[-1] == pytest.approx(unit([start, best]))
    assert plain(contour.plan.frame.labels["steepness2"]) == f"C: {100 * falls[2] / falls.max():.0f}% as steep"
    assert "does not point at the minimum" in plain(contour.plan.frame.beats["directions"].sentence)
    assert len(closed_rings(contour.stills["map"].marks, chart.axes.box)) >= 3


def test_in_a_round_bowl_the_steepest_way_is_not_said_to_miss():
    said = plain(plans(function="x^2 + y^2", scene="contour")["contour"].frame.beats["directions"].sentence)
    assert "toward the minimum" in said


def test_a_narrow_valley_shows_ellipses_and_goes_to_one_scale_for_the_right_angle(film):
    x = POINTS[:, 0] * 4 + 5
    seen = {}

    def watch(film, picture):
        axes = film.find(MapChart)[0].axes
        seen[picture.beat] = axes.box, np.divide(*axes.window.size / (axes.box.width, axes.box.height))

    stills = film("contour", watch=watch, points=np.column_stack([x, POINTS[:, 1]]).tolist(), scale="none").stills
    box, stretch = seen["map"]
    rings = closed_rings(stills["map"].marks, box)
    assert len(rings) >= 3
    assert max(np.ptp(ring[:, 0]) for ring in rings) > box.width / 3
    assert stretch < 0.5
    assert seen["gradient"][1] == pytest.approx(1)
    assert stills["gradient"].tagged("right-angle")
    remarks = [stills[beat].one("scales").text.content for beat in ("map", "gradient", "result")]
    assert ["different" in each for each in remarks] == [True, False, True]


def test_the_changes_and_the_values_on_the_map_are_the_first_steps_and_the_ends(film):
    contour = film("contour", start=[0, 0], lr=0.01, steps=7, **LOPSIDED)
    errors = -POINTS[:, 1]
    changes = -0.01 * 2 * np.array([np.mean(errors * POINTS[:, 0]), errors.mean()])
    written = [plain(contour.plan.frame.labels[f"change_{name}"]).split(" = ") for name in "wb"]
    assert [name for name, _ in written] == ["Δw", "Δb"]
    assert [parsed(value) for _, value in written] == pytest.approx(changes, abs=1e-3)
    values = [contour.stills["result"].one(f"value-{name}").text.content.split(" = ")[1] for name in "wb"]
    assert list(map(parsed, values)) == pytest.approx(contour.run.trajectory.params[7], abs=1e-3)


WIDE = np.column_stack([POINTS[:, 0], [0.5, 0.1, 1.4, 1.1, 2.9]])


def wide_mse(params):
    return np.mean((params[..., :2] @ WIDE.T + params[..., 2:] - POINTS[:, 1]) ** 2, axis=-1)


@pytest.mark.parametrize("step", [0, 2, 40])
def test_a_slice_passes_through_the_current_point_and_its_contours_are_true(step):
    run = descend(LineFit(Dataset.of(WIDE, POINTS[:, 1]), scale="none"), 0.02, [0, 0, 3], 40)
    chart = ContourMap(run, step, plane=("w1", "w2")).content
    marks = [mark for part, _ in visible_parts(chart) for mark in part.marks]
    (ball,) = (mark for mark in marks if mark.tag == "ball")
    assert values_at(chart.axes, ball.centre) == pytest.approx(run.params[step, :2])
    contours = [mark for mark in marks if mark.tag.startswith("contour ") and mark.paths]
    assert len(contours) >= 8
    for mark in contours:
        points = values_at(chart.axes, np.vstack(mark.paths))
        whole = np.column_stack([points, np.full(len(points), run.params[step, 2])])
        assert wide_mse(whole) == pytest.approx(float(mark.tag.split()[1]), rel=0.05)


def test_a_stock_map_admits_its_plane_and_refuses_one_parameter():
    run = descend(LineFit(Dataset.of(WIDE, POINTS[:, 1])), steps=20)
    assert "% of the path" in plain(ContourMap(run, plane="path").notes[0])
    assert "through the best fit" in plain(ContourMap([run, run]).notes[0])
    with pytest.raises(InputError, match="w9"):
        ContourMap(run, plane=("w1", "w9"))
    with pytest.raises(InputError, match="two parameters"):
        ContourMap(descend(LineFit(Dataset.of(*POINTS.T), intercept=False)))


@pytest.mark.parametrize(
    ("lesson", "settings"),
    [("multiple", {"plane": "path"}), ("multiple", {"questions": False}), ("ridge-lasso", {"resolution": "480x360"})],
)
def test_the_map_scenes_read_well_on_more_columns(films, lesson, settings):
    for each in films(lesson, scene=["contour", "race", "scaling", "regularization"], fps=1, **settings).values():
        assert [problem for picture in each.pictures for problem in picture.problems] == []


def test_no_right_angle_is_claimed_where_lasso_folds_the_ground(film):
    on_the_fold, beside_it = (film("contour", lasso=1, start=[w, 0], **LOPSIDED).stills for w in (0, -1))
    assert not any(still.tagged("right-angle") for still in on_the_fold.values())
    assert on_the_fold["components"].tagged("component")
    assert beside_it["gradient"].tagged("right-angle")


@pytest.mark.parametrize(("settings", "zooms_at"), [({}, "gradient"), (PENGUINS, "components")])
def test_the_first_steps_arrow_goes_along_with_the_zoom(film, settings, zooms_at):
    ends = []

    def watch(film, picture):
        if picture.beat == "components":
            ends.append(values_at(film.find(MapChart)[0].axes, picture.one("step").ends))

    contour = film("contour", watch=watch, **settings)
    assert next(iter(contour.plan.close_ups)) == zooms_at
    assert ends[-1] == pytest.approx(contour.run.trajectory.params[:2])


@pytest.mark.parametrize(("levels", "said"), [(None, True), ([1e5, 2e5, 3e5, 4e5], False)])
def test_the_map_says_when_its_contours_gather_low_down(levels, said):
    (clip,) = plan_clips(Run.of(open_lesson(None, {"scene": "contour", "levels": levels}).lesson))
    assert ("more of the low ones" in plain(clip.plan.frame.beats["map"].sentence)) == said


def test_close_ups_of_a_shifting_ravine_show_the_step_and_keep_their_contours(film):
    x = np.linspace(46, 230, 40)
    scene = film("contour", points=np.column_stack([x, 2000 / x + np.sin(x)]).tolist(), degree=6, steps=200)
    assert np.linalg.norm(np.diff(scene.stills["flip"].one("step").ends, axis=0)) > 40
    (chart,) = scene.find(MapChart)
    for beat in scene.plan.close_ups:
        contours = [mark for mark in scene.stills[beat].marks if mark.tag.startswith("contour ")]
        assert sum(any(chart.axes.box.holds(line).any() for line in mark.paths) for mark in contours) >= 1


def test_the_last_slice_has_round_levels_too(film):
    points = [[x, 20 + 8 * (x % 7) + x] for x in range(20)]
    (chart,) = film("contour:result", points=points, degree=3, steps=60).find(MapChart)
    named = [parsed(name) for name, *_ in chart.places[chart.whole, 60]]
    assert len(named) > 2
    assert named == [float(f"{level:.3g}") for level in named]
