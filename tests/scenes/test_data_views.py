"""The views of the data, and the scenes about them, against numbers worked out from the rows themselves."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import Dataset, InputError, LineFit, descend
from gdmanim import FitPlot
from gdmanim.engine.marks import Label
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.standalone import defaults_for
from gdplan.working.linear.first_guess import worked_row
from tests.scenes.lopsided import LOPSIDED, POINTS, mse, values_at
from tests.typst_source import bare


def shown(picture, name):
    return parsed(picture.one(f"readout-{name}").text.content)


def written(picture):
    return [mark.text.content.replace("\u00a0", " ") for mark in picture.marks if isinstance(mark, Label)]


def beat_of(film, beat, lesson=None, **more):
    """The plot as that beat lays it out, the beat's last picture, and the run."""
    seen = []

    def watch(film, _):
        (plot,) = film.find(RowsPlot)
        seen.append((plot, plot.opened.value))

    played = film(f"regression:{beat}", lesson, watch=watch, **more)
    plot, plot.opened.value = seen[-1]
    return plot, played.stills[beat], played.run.trajectory


def test_the_line_its_points_on_the_curves_and_the_readouts_agree(film):
    steps = set()

    def watch(film, picture):
        if picture.beat not in ("steps", "descent"):
            return
        (data,) = film.find(RowsPlot)
        params = np.polyfit(*values_at(data.axes, picture.one("line").paths[0]).T, 1)
        for axis, plot in enumerate(film.find(SlicePlot)[: 2 if picture.beat == "steps" else 1]):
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


def test_the_zoom_marks_the_least_squares_fit_and_says_when_the_curve_is_above_it(film):
    plots = []
    played = film("regression:zoom", watch=lambda film, _: plots.append(film.find(SlicePlot)[0]))
    still, data = played.stills["zoom"], played.run.fit.data
    (w, _), (squares,), *_ = np.polyfit(data.x[:, 0], data.y, 1, full=True)
    marked = values_at(plots[-1].axes, np.ravel(still.one("best-point").centres))
    assert marked == pytest.approx([w, squares / data.rows])
    assert values_at(plots[-1].axes, still.one("slice0").paths[0])[:, 1].min() > 4 * marked[1]
    assert "curve can sink" in plain(played.plan.frame.beats["zoom"].sentence)


def test_each_curve_says_that_it_is_a_slice(film):
    marks = film("regression:tangents").stills["tangents"].marks
    written = [mark.text.content for mark in marks if hasattr(mark, "text")]
    assert {"at the current b", "at the current w"} <= set(written)


def test_the_closing_equation_stays_on_one_line_beside_the_loop(film):
    assert film("closing:loop").stills["loop"].one("equation").text.lines == 1


def test_a_fit_that_has_arrived_is_not_hidden_under_the_best_one(film):
    def targets(**settings):
        return film("regression:result", **LOPSIDED, **settings).stills["result"].tagged("best")

    assert not targets()
    assert targets(steps=5)


def test_the_lit_rows_are_the_batch_that_made_the_step(film):
    data, still, trajectory = beat_of(film, "steps", batch_size=2, **LOPSIDED)
    x, y = values_at(data.axes, still.one("batch").centres).T
    errors = np.polyval(trajectory.params[3], x) - y
    step = -trajectory.lr * 2 * np.array([np.mean(errors * x), errors.mean()])
    assert trajectory.params[4] == pytest.approx(trajectory.params[3] + step)


def test_the_drawn_boundary_is_where_the_probability_is_one_half(film):
    regression = film("regression", "logistic", x=["bill_depth_mm", "body_mass_g"])
    (data,), fit = regression.find(RowsPlot), regression.run.fit
    ends = values_at(data.axes, regression.stills["result"].one("line").paths[0])
    *weights, intercept = regression.run.trajectory.params[-1]
    assert fit.scaling.apply(ends) @ weights + intercept == pytest.approx(0, abs=1e-9)


CLOUD = np.random.RandomState(3).uniform(-2, 2, (40, 3)).round(2)
X1, X2, X3 = CLOUD.T
HEIGHTS = (3 * X1 - X2 + X1 * X2 + X3).round(2)
CLASSES = 1.0 * (X1**2 + X2 + X3 > 1)


def rows(y, columns, **more):
    table = np.column_stack([CLOUD[:, :columns], y])
    return {"points": table.tolist(), "scale": "none", **more}


def terms(x1, x2):
    return np.column_stack([x1, x2, x1**2, x1 * x2, x2**2, np.ones(len(x1))])


def result(film, **lesson):
    data, still, trajectory = beat_of(film, "result", **lesson)
    return data, still, trajectory.params[-1]


def test_a_polynomial_is_drawn_through_numpys(film):
    data, still, _ = result(film, **rows(HEIGHTS, 1, degree=2))
    x, y = values_at(data.axes, np.vstack(still.one("line").paths)).T
    assert y == pytest.approx(np.polyval(np.polyfit(X1, HEIGHTS, 2), x), abs=0.02)


def test_each_bar_in_a_cloud_stands_upright_from_its_row_to_the_sheet(film):
    data, still, params = result(film, **rows(HEIGHTS, 2, degree=2))
    bars = np.vstack([mark.outlines for mark in still.tagged("errors")])
    drawn = np.column_stack([bars[:, :, 0].mean(axis=1), bars[:, :, 1].min(axis=1), bars[:, :, 1].max(axis=1)])
    dots, sheet = (data.axes.pixels(np.column_stack([X1, X2, y])) for y in (HEIGHTS, terms(X1, X2) @ params))
    wanted = np.column_stack([sheet[:, 0], np.sort([dots[:, 1], sheet[:, 1]], axis=0).T])
    assert drawn[drawn[:, 0].argsort()] == pytest.approx(wanted[wanted[:, 0].argsort()])
    assert data.axes.box.holds(
        np.vstack([tile for mark in still.tagged("sheet") for tile in mark.outlines]).round()
    ).all()


def test_a_curved_boundary_parts_the_shaded_regions(film):
    data, still, params = result(film, **rows(CLASSES, 2, degree=2, loss="logistic"))
    x1, x2 = values_at(data.axes, np.vstack(still.one("line").paths)).T
    assert terms(x1, x2) @ params == pytest.approx(0, abs=0.01)
    for value in (0, 1):
        outline = np.vstack([ring for mark in still.tagged(f"region{value}") for ring in mark.outlines])
        assert ((2 * value - 1) * terms(*values_at(data.axes, outline).T) @ params > -0.01).all()
    assert [name.text.content for name in still.tagged("class")] == ["y = 0", "y = 1"]


def test_zeros_have_no_regions_and_predict_a_row_of_dots(film):
    blank = film("regression:line", **rows(CLASSES, 2, loss="logistic", start="zeros")).stills["line"]
    assert not blank.tagged("region0") + blank.tagged("region1") + list(blank.one("line").paths)
    data, still, _ = beat_of(film, "line", **rows(HEIGHTS + 40, 3, start="zeros"))
    dots = still.one("rows").centres
    assert values_at(data.axes, dots) == pytest.approx(np.column_stack([HEIGHTS + 40, np.zeros(40)]))
    assert data.axes.box.holds(dots).all()


def test_rows_of_many_columns_stand_at_their_scores(film):
    data, still, params = result(film, **rows(CLASSES, 3, loss="logistic"))
    wanted = np.column_stack([CLOUD @ params[:3] + params[3], CLASSES])
    assert values_at(data.axes, still.one("rows").centres) == pytest.approx(wanted)


@pytest.fixture(scope="module")
def model(film):
    return film("model", start=[-0.5, 3], **LOPSIDED)


def line_in(still):
    """Its slope and intercept, on the scale of the dots beside it."""
    dots = still.one("rows").centres
    scales = [np.polyfit(dots[:, axis], POINTS[:, axis], 1) for axis in (0, 1)]
    return np.polyfit(*(np.polyval(scale, still.one("line").paths[0][:, axis]) for axis, scale in enumerate(scales)), 1)


def test_the_model_begins_and_ends_at_the_first_guess_and_its_errors_cancel_between(model):
    for beat in ("line", "errors", "costs", "better"):
        assert line_in(model.stills[beat]) == pytest.approx([-0.5, 3])
    errors = np.polyval(line_in(model.stills["cancel"]), POINTS[:, 0]) - POINTS[:, 1]
    shown = [parsed(mark.text.content) for mark in model.stills["cancel"].tagged("balance")]
    assert shown == pytest.approx([errors[errors > 0].sum(), errors[errors < 0].sum(), 0], abs=0.006)


def test_the_squares_are_square_and_the_mean_square_has_their_mean_area(model):
    sides = np.ptp(model.stills["costs"].one("squares").paths, axis=1)
    assert sides[:, 0] == pytest.approx(sides[:, 1])
    mean = np.ptp(model.stills["loss"].one("mean-square").outlines[0], axis=0)
    assert mean.prod() == pytest.approx(sides.prod(axis=1).mean())


def test_the_question_hides_the_losses_that_the_answer_shows(model):
    assert [name.text.content[-1] for name in model.stills["ask_nudge"].tagged("candidate-name")] == ["?", "?"]
    names = [name.text.content for name in model.stills["better"].tagged("candidate-name")]
    (raised, lower), (lowered, higher) = ([*map(parsed, re.findall(r"−?[\d.]+", name))] for name in names)
    assert [lower, higher] == pytest.approx(mse([[raised, 3], [lowered, 3]]), abs=1e-3)
    assert lowered < -0.5 < raised and lower < mse([-0.5, 3]) < higher
    assert plain(model.plan.frame.beats["better"].sentence).startswith("Here, raising")


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.integers(0, 999), st.integers(-5, 8), st.sampled_from(["none", "min-max", "standard"]))
def test_the_worked_row_is_true_and_adds_up_as_written(seed, power, scale):
    random = np.random.RandomState(seed)
    x = random.uniform(1, 9, 12)
    y = (x + random.normal(size=12)) * 10.0**power
    run = descend(LineFit(Dataset.of(x, y), scale=scale), steps=1)
    written = worked_row(defaults_for(run).scatter, run.params[0])
    predicted, actual, error = map(parsed, (written.predicted, written.actual, written.error))
    assert predicted - actual == pytest.approx(error, rel=2e-3)
    assert np.dot(*([*map(parsed, each)] for each in (written.coefficients, written.inputs))) == pytest.approx(
        predicted, abs=0.02 * abs(error)
    )
    assert actual == pytest.approx(y[written.row], abs=0.02 * abs(error))


@pytest.mark.parametrize(
    "lesson",
    [
        rows(HEIGHTS, 2, degree=2),
        rows(HEIGHTS + 1e4, 2, resolution="480x360"),
        rows(HEIGHTS, 3, resolution="480x360", ridge=0.1),
        rows(CLASSES, 2, loss="logistic", batch_size=4, steps=30),
        rows(CLASSES, 1, loss="logistic", degree=2, questions=False),
        rows(HEIGHTS, 1, intercept=False),
        {"function": "(w-3)^2"},
    ],
)
def test_the_four_scenes_lay_out_for_each_kind_of_lesson(films, lesson):
    scenes = ["title", "closing"] if "function" in lesson else ["title", "model", "regression", "closing"]
    played = films(scene=scenes, **lesson)
    assert [problem for each in played.values() for picture in each.pictures for problem in picture.problems] == []
    card = played["title"].stills["welcome"]
    if lesson.get("loss") == "logistic" and len(lesson["points"][0]) == 3:  # classes over two x columns
        assert len(card.one("rows").centres) == len(lesson["points"]) and card.one("line").paths
    else:
        assert card.tagged("ball")


def test_the_closing_card_admits_a_fit_that_was_not_reached_and_what_was_held(film):
    assert (
        film("closing:result", lr=0.4).stills["result"].one("equation").text.content.startswith("best fit, not reached")
    )
    notes = film("closing:result", "penguins", hold=["b"], scale="min-max").plan.frame.notes
    assert [plain(note).split()[:2] for note in notes] == [["x", "rescaled"], ["intercept", "held"]]


@pytest.mark.parametrize(("scene", "far", "near"), [("model", "line", "data"), ("regression", "line", "result")])
def test_a_far_first_guess_is_in_view_and_the_rows_are_also_seen_from_close_by(film, scene, far, near):
    stills = film(scene, points=(POINTS + np.array([0, 1000])).tolist(), scale="none", start=[0, 0]).stills
    assert len(stills[far].one("line").paths) == 1 and not stills[far].tagged("line-beyond")
    assert np.ptp(stills[far].one("rows").centres[:, 1]) < 10 < 400 < np.ptp(stills[near].one("rows").centres[:, 1])


def test_one_held_weight_of_many_is_named(film):
    notes = film("closing:result", **rows(HEIGHTS, 3, hold={"w1": 2})).plan.frame.notes
    assert list(map(plain, notes)) == ["w₁ held at 2"]


def test_a_cloud_takes_points_of_three_numbers_in_a_stock_scene():
    plot = FitPlot(descend(LineFit(Dataset.of(CLOUD[:, :2], HEIGHTS)), steps=3), 3)
    low, high = plot.c2p(1, 1, 0), plot.c2p(1, 1, 2)
    assert high[0] == pytest.approx(low[0]) and high[1] > low[1]
    with pytest.raises(InputError, match="3 axes"):
        plot.c2p(1, 1)


def test_early_years_have_no_comma(film):
    still = film("closing:result", points=[[1200 + 150 * index, 3 + index % 3] for index in range(6)]).stills["result"]
    ticks = [mark.text.content for mark in still.marks if getattr(mark, "kind", "") == "tick"]
    assert "1400" in ticks and not any("," in tick for tick in ticks)


@pytest.mark.parametrize("stretch", [0.01, 1, 6, 300])
def test_the_slopes_triangle_is_large_enough_to_see_and_rises_by_the_slope(film, stretch):
    seen = []

    def watch(film, picture):
        if picture.tagged("rise"):
            run, rise = (picture.one(tag).paths[0] for tag in ("run", "rise"))
            seen.append((np.ptp(run[:, 0]), values_at(film.find(RowsPlot)[0].axes, np.array([run[0], rise[1]]))))

    film("model:first", points=(POINTS * (stretch, 1)).tolist(), scale="none", start=[1 / stretch, 1], watch=watch)
    length, (first, last) = seen[-1]
    assert length > 100
    assert (last[1] - first[1]) / (last[0] - first[0]) == pytest.approx(1 / stretch)


def test_a_diverging_fit_opens_close_to_the_rows_and_its_slow_steps_end_in_view(film):
    played = film("regression", lr=0.4)
    first, stepped = (np.ptp(played.stills[beat].one("rows").centres[:, 1]) for beat in ("line", "steps"))
    assert first > 3 * stepped
    assert played.stills["steps"].tagged("point0")


def test_the_titles_ball_reaches_the_bottom_of_a_long_valley(film):
    played = film("title", points=(POINTS + np.array([6, 0])).tolist(), scale="none")
    slope, intercept = np.polyfit(POINTS[:, 0] + 6, POINTS[:, 1], 1)
    assert played.plan.emblem.trajectory.params[-1] == pytest.approx([slope, intercept], rel=0.01)


def test_from_zero_each_parameter_is_seen_to_bring_the_predictions_toward_the_rows(film):
    random = np.random.default_rng(2)
    x = random.normal(size=(30, 8))
    y = 9 + 3 * x[:, 1] + random.normal(0, 0.3, 30)
    scene = film("model", points=np.column_stack([x, y]).tolist(), scale="standard")
    weight = np.polyfit((x[:, 1] - x[:, 1].mean()) / x[:, 1].std(), y, 1)[0]
    for beat, params in {"second": (0, y.mean()), "first": (weight, y.mean()), "predict": (0, 0)}.items():
        assert [shown(scene.stills[beat], name) for name in ("slope", "intercept")] == pytest.approx(params, abs=0.01)
    # Only columns that the model writes out are rescaled in writing, and the bare table is not said to be.
    assert [bare(line)[:3] for line in scene.plan.formulas["rescaling"]] == ["x_1", "x_2"]
    noted = ["inputs standardised" in written(scene.stills[beat]) for beat in ("data", "rescale", "line")]
    assert noted == [False, False, True]


def test_x_is_not_said_to_be_rescaled_before_it_is(film):
    scene = film("model", points=[[2000 + i, i**1.5] for i in range(9)])
    assert ["rescaled to" in " ".join(written(scene.stills[beat])) for beat in ("data", "rescale")] == [False, True]


def test_a_level_first_guess_is_tilted_toward_the_rows_while_its_slope_is_explained(film):
    stills = film("model", points=[[0, 9], [1, 7], [2, 6], [4, 1]], scale="none", start=[0, 5]).stills
    assert shown(stills["first"], "slope") < 0 == shown(stills["predict"], "slope")


def test_long_names_are_whole_in_the_table_and_beside_the_bars_of_a_narrow_frame(film, tmp_path):
    names = ["Temperatura Maxima (C)", "Precipitacao (mm)", "Consumo de cerveja"]
    (table := tmp_path / "beer.csv").write_text(",".join(names) + "\n30,0,25\n21,9,18\n27,3,24\n19,1,20\n33,5,27\n")
    for beat in ("model:data", "weights:arrows"):
        (still,) = film(beat, data=str(table), x="all", y=names[2], resolution="480x360").stills.values()
        assert set(names[:2]) <= set(written(still)) and still.problems == []


@pytest.mark.parametrize("count", [5, 6, 7, 40])
def test_the_table_shows_real_rows_and_nothing_of_their_order(count):
    random = np.random.default_rng(count)
    rows = random.integers(1, 99, (count, 4))

    def shown(points):
        (clip,) = plan_clips(Run.of(open_lesson(None, {"points": points.tolist(), "scene": "model"}).lesson))
        cells = [tuple(int(cell[0].text) for cell in row) for row in clip.plan.table]
        assert np.array_equal(points[clip.plan.table_rows], cells), "the rows whose dots are ringed"
        return cells

    assert shown(rows) == shown(random.permutation(rows))
    assert len(set(shown(rows)) & set(map(tuple, rows.tolist()))) == min(count, 6)
