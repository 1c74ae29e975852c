"""The chain rule and the single step, against arithmetic on the rows themselves."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore.optimisers import OPTIMISERS
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.working.update_rules import step_working
from tests.typst_source import bare

POINTS = np.array([[0.2, 1.0], [0.9, 3.1], [1.1, 2.2], [2.4, 5.9], [3.8, 6.3]])
LOPSIDED = {"points": POINTS.tolist(), "scale": "none", "start": [0.5, 0.25]}
COLUMNS = np.random.default_rng(5).normal(size=(40, 9)).round(2)
MANY = {"points": np.column_stack([COLUMNS, COLUMNS @ np.arange(9) + 3]).tolist(), "scale": "none"}
COSTS = {
    "mse": lambda z, y: (z - y) ** 2,
    "half-mse": lambda z, y: (z - y) ** 2 / 2,
    "mae": lambda z, y: abs(z - y),
    "huber": lambda z, y: (z - y) ** 2 / 2 if abs(z - y) < 1 else abs(z - y) - 0.5,
    "logistic": lambda z, y: np.logaddexp(0, -z if y else z),
}


def rounds_to(value, text):
    """Within half a unit of the last digit written."""
    digits, _, power = text.partition("×")
    unit = 10.0 ** -len(digits.partition(".")[2]) * (parsed(f"1×{power}") if power else 1)
    return abs(value - parsed(text)) <= 0.5001 * unit


def precisions(column):
    return {len(plain(cell).partition("×")[0].partition(".")[2]) for cell in column if plain(cell) != "0"}


def plans(source=None, **chosen):
    return {clip.name: clip.plan for clip in plan_clips(Run.of(open_lesson(source, chosen).lesson))}


@pytest.mark.parametrize(
    ("loss", "factor", "pull"),
    [
        ("mse", "frac(2,N)", "e"),
        ("half-mse", "frac(1,N)", "e"),
        ("sse", "2", "e"),
        ("half-sse", "", "e"),
        ("mae", "frac(1,N)", 'op("sign")(e)'),
        ("huber", "frac(1,N)", 'op("clip")(e)'),
    ],
)
def test_the_derivation_follows_the_loss_and_ends_on_the_first_gradient(loss, factor, pull):
    plan = plans("four-points", loss=loss, scene="chain-rule")["chain-rule"]
    assert bare(plan.lines.tidy[0]) == f"frac(partialL,partialw)={factor}sum{pull}dotx"
    assert bare(plan.lines.tidy[1]) == f"frac(partialL,partialb)={factor}sum{pull}dot1"
    # From (1, 1) the errors are 1, 1.5, 2.5 and 2, at x = 2, 3, 4 and 5.
    sums = [26.5, 7] if pull == "e" else [14, 4]
    scale = {"frac(2,N)": 0.5, "frac(1,N)": 0.25, "2": 2, "": 1}[factor]
    assert [parsed(plain(total)) for total in plan.table.sums] == sums
    spoken = [parsed(span.text) for span in plan.frame.beats["rows"].sentence if span.is_number]
    assert spoken == [4, scale * sums[0], scale * sums[1]]


@pytest.mark.parametrize("chosen", [*({"optimizer": name} for name in OPTIMISERS), {"lasso": 40}, {"batch_size": 4}])
def test_each_written_rule_gives_the_step_that_was_taken(chosen):
    trajectory = Run.of(open_lesson(None, chosen).lesson).trajectory
    for step, axis in [(0, 0), (1, 0), (1, 1), (7, 0)]:
        values, equations = step_working(trajectory, step, axis)
        assert values["w"] == trajectory.params[step + 1, axis]
        for equation in equations:
            assert equation.compute(*(values[name] for name in equation.inputs)) == pytest.approx(
                values[equation.result]
            )


def test_the_logistic_and_penalised_derivations():
    logistic = plans("logistic", scene="chain-rule")["chain-rule"]
    assert bare(logistic.lines.tidy[0]) == "frac(partialL,partialw)=frac(1,N)sumedotx"
    ridge = plans("four-points", ridge=1.5, scene="chain-rule")["chain-rule"]
    assert bare(ridge.lines.tidy[0]).endswith("+2lambdaw")
    assert [plain(part) for part in ridge.table.gradient] == ["29.5", "7.0"]


@pytest.mark.parametrize("loss", COSTS)
def test_the_nudges_are_true_and_their_ratios_close_in_on_the_derivatives(loss):
    points = np.column_stack([POINTS[:, 0], [0, 1, 0, 1, 0]]) if loss == "logistic" else POINTS
    plan = plans(**LOPSIDED | {"points": points.tolist()}, loss=loss, scene="chain-rule")["chain-rule"]
    nudges, (x, y) = plan.ladder.nudges, points[plan.row]

    def quantities(w):
        z = w * x + 0.25
        return np.array([w, z, 1 / (1 + np.exp(-z)) if loss == "logistic" else z - y, COSTS[loss](z, y)])

    for changes, ratios in zip(nudges.shown_changes, nudges.ratios, strict=True):
        shown = np.array(list(map(parsed, changes)))
        assert shown == pytest.approx(quantities(0.5 + shown[0]) - quantities(0.5), rel=5e-3)
        assert all(map(rounds_to, shown[1:] / shown[:-1], ratios))
    tiny = quantities(0.5 + 1e-7) - quantities(0.5)
    assert all(map(rounds_to, tiny[1:] / tiny[:-1], nudges.derivatives))
    if loss == "mse":
        misses = [abs(parsed(ratios[2]) - parsed(nudges.derivatives[2])) for ratios in nudges.ratios]
        assert misses[0] > misses[1] > misses[2] > 0


@pytest.mark.parametrize("beat", ["nudge", "outer"])
def test_each_drawn_nudge_runs_between_its_two_values_on_its_own_ticks(film, beat):
    scene = film(f"chain-rule:{beat}", **LOPSIDED)
    still, (x, y) = scene.stills[beat], POINTS[scene.plan.row]
    read = []
    for arrow in still.tagged("nudge"):
        ticks = [mark for mark in still.tagged("line-tick") if 0 < mark.box.top - arrow.ends[0, 1] < 40]
        places = [mark.origin[0] + mark.text.width / 2 for mark in ticks]
        read.append(np.polyval(np.polyfit(places, [parsed(mark.text.content) for mark in ticks], 1), arrow.ends[:, 0]))
    for arrow, line in zip(still.tagged("nudge"), still.tagged("number-line"), strict=True):
        assert line.paths[0][0, 0] < arrow.ends[1, 0] < line.paths[0][1, 0]
    w = read[0]
    assert w[0] == pytest.approx(0.5) and w[1] > w[0]
    assert np.array(read[1:]) == pytest.approx(np.array([w * x + 0.25, w * x + 0.25 - y, (w * x + 0.25 - y) ** 2]))
    if beat == "nudge":
        (plot,) = scene.find(RowsPlot)
        assert still.one("error").paths[0] == pytest.approx(plot.axes.pixels([[x, y], [x, read[1][1]]]))


def test_the_question_does_not_show_its_answer_and_the_scene_does_without_it(film):
    still = film("chain-rule:ask_how_far").stills["ask_how_far"]
    assert len(still.tagged("nudge")) == len(still.tagged("unknown")) == 1
    still = film("chain-rule:nudge", questions=False).stills["nudge"]
    assert len(still.tagged("nudge")) == 4 and not still.tagged("unknown")


def test_the_last_arrow_points_along_the_gradient(film):
    tail, tip = film("chain-rule:gradient", **LOPSIDED).stills["gradient"].one("arrow").ends
    errors = 0.5 * POINTS[:, 0] + 0.25 - POINTS[:, 1]
    gradient = np.array([errors @ POINTS[:, 0], errors.sum()])
    assert (tip - tail) * (1, -1) / np.linalg.norm(tip - tail) == pytest.approx(gradient / np.linalg.norm(gradient))


def test_a_lone_derivative_is_the_tangent_of_its_loss_curve(film):
    scene = film("chain-rule:gradient", **LOPSIDED | {"start": [0.5], "intercept": False})
    values, losses = scene.plan.curve.T
    assert losses == pytest.approx(np.mean((np.outer(values, POINTS[:, 0]) - POINTS[:, 1]) ** 2, axis=1))
    still = scene.stills["gradient"]
    (left, right), curve = still.one("tangent").paths[0], still.one("curve").paths[0]
    chord, tangent = curve[31] - curve[29], right - left  # on a parabola, parallel to the tangent between its ends
    assert (left + right) / 2 == pytest.approx(curve[30])
    assert tangent[1] / tangent[0] == pytest.approx(chord[1] / chord[0])
    tail, tip = still.one("arrow").ends
    assert tip[0] < tail[0] and losses[29] > losses[30]


def test_the_links_multiply_to_the_derivative_for_that_row():
    plan = plans(**LOPSIDED, scene="chain-rule")["chain-rule"]
    x, y = POINTS[plan.row]
    found = re.findall(r"[\d.]+", bare(plan.lines.in_numbers))
    outer = 2 * abs(0.5 * x + 0.25 - y)
    assert len(found) == 4 and all(map(rounds_to, [outer, 1, x, outer * x], found))


def test_zeros_left_by_rounding_are_not_passed_off_as_digits():
    for y, is_exact in [(1200, True), (1234, False)]:
        ladder = plans(points=[[2, y], [0, 0]], scale="none", start=[0, 0], scene="chain-rule")["chain-rule"].ladder
        assert (parsed(ladder.nudges.shown_values[3]) == y**2) == is_exact
        assert ("approx" not in bare(ladder.rungs[3].value)) == is_exact


def test_a_batch_stays_lit_for_as_long_as_its_update_is_shown(film):
    scene = film("one-step", **LOPSIDED, batch_size=2, steps=8)
    (plot,), batches = scene.find(RowsPlot), scene.plan.descent.trajectory.method.batches
    for beat, step in [("update", 0), ("epoch", 0), ("table", 5)]:
        assert scene.stills[beat].one("batch").centres == pytest.approx(plot.axes.pixels(POINTS[batches.at(step)]))


def test_many_weights_are_derived_for_any_one_and_end_on_a_list():
    made = plans(**MANY, start="zeros", scene=["chain-rule", "one-step"])
    plan, y = made["chain-rule"], np.array(MANY["points"])[:, -1]
    assert bare(plan.lines.tidy[0]) == "frac(partialL,partialw_j)=frac(2,N)sumedotx_j"
    gradient = {f"w_{j + 1}": -2 * np.mean(y * x) for j, x in enumerate(COLUMNS.T)} | {"b": -2 * y.mean()}
    for entry in plan.entries:
        assert entry.value == pytest.approx(gradient[bare(entry.symbol).rpartition("partial")[2]])
    assert sum(entry.after_gap for entry in plan.entries) > 0
    assert "2 of 10 parameters" in plain(made["one-step"].frame.notes[0])


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.integers(0, 999), st.integers(-6, 9), st.sampled_from([3, 4, 12]), st.sampled_from(["none", "standard"]))
def test_the_tables_add_up_as_shown_with_one_precision_per_column(seed, power, rows, scale):
    random = np.random.default_rng(seed)
    x = random.uniform(1, 9, rows).round(2)
    points = np.column_stack([x, (3 * x + random.normal(size=rows)) * 10.0**power]).tolist()
    made = plans(points=points, scale=scale, steps=6, scene=["chain-rule", "one-step"])
    table = made["chain-rule"].table
    for row in table.rows:
        x, y, predicted, error, term = map(plain, row[-5:])
        assert rounds_to(parsed(predicted) - parsed(y), error)
        assert rounds_to(parsed(error) * parsed(x), term)
        assert len(x.partition(".")[2]) <= 8
    for column, total, result in zip(table.summed, table.sums, table.gradient, strict=True):
        assert table.has_more or rounds_to(sum(parsed(plain(row[column])) for row in table.rows), plain(total))
        assert rounds_to(2 / rows * parsed(plain(total)), plain(result))
    for cells in (table.rows, made["one-step"].table):
        assert all(len(precisions(column)) <= 1 for column in zip(*cells, strict=True))


def test_the_steps_table_is_plain_descent_and_the_update_names_its_parameter():
    plan, params = plans(**LOPSIDED, lr=0.05, scene="one-step")["one-step"], np.array([0.5, 0.25])
    for step, row in enumerate(plan.table):
        errors = np.polyval(params, POINTS[:, 0]) - POINTS[:, 1]
        gradient = 2 * np.array([np.mean(errors * POINTS[:, 0]), errors.mean()])
        assert all(map(rounds_to, [step, *params, np.mean(errors**2), *gradient], map(plain, row)))
        params = params - 0.05 * gradient
    assert [bare(line.formula)[:3] for line in plan.laps[0]["update"]] == ["w<-", "w<-", "b<-"]


def test_an_exploding_loss_is_written_in_three_digits():
    table = plans(lr=4, scene="one-step")["one-step"].table
    assert precisions([row[3] for row in table]) == {2}


def test_a_growing_run_keeps_its_first_loss_whole_and_its_gradient_as_it_was_worked():
    plan = plans(lr=0.4, scene="one-step")["one-step"]
    loss, *gradient = map(plain, plan.table[0][3:])
    assert (loss, gradient) == ("1,005,427", ["−3,313.5", "−1,387.2"])
    for line, digits in zip(plan.laps[0]["gradient"], ("313.5", "387.2"), strict=True):
        assert digits in line.formula.source


def test_one_parameter_has_an_ordinary_derivative():
    made = plans(points=POINTS.tolist(), intercept=False, scene=["chain-rule", "one-step"])
    assert "upright(d)" in made["one-step"].headings[-1].source
    assert not any("partial" in repr(plan) for plan in made.values())


def test_many_parameters_are_not_said_to_take_a_plain_step_under_another_rule():
    beats = plans(**MANY, batch_size=4, optimizer="adam", steps=9, scene="one-step")["one-step"].frame.beats
    assert "batch alone" in plain(beats["gradient"].sentence)
    assert "running means" in plain(beats["update"].sentence)


@pytest.mark.parametrize(
    "chosen",
    [
        MANY | {"ridge": 0.1, "lasso": 0.2, "resolution": "480x360"},
        LOPSIDED | {"start": [0.5], "intercept": False, "loss": "huber", "notation": "theta"},
        {"points": POINTS.tolist(), "hold": ["w"], "optimizer": "nesterov", "resolution": "840x360"},
        {"points": POINTS.tolist(), "degree": 3, "loss": "half-sse", "optimizer": "adam", "batch_size": 2},
        {"points": [[1, 0], [2, 1], [3, 0], [9, 1]], "loss": "logistic", "scale": "min-max", "resolution": "480x360"},
    ],
)
def test_nothing_overlaps_in_motion(films, chosen):
    for played in films(scene=["chain-rule", "one-step"], motion=True, fps=1, steps=20, **chosen).values():
        assert [problem for picture in played.pictures for problem in picture.problems] == []


@pytest.mark.parametrize("unit", [1e7, 1e8, 1e9])
def test_sums_of_money_do_not_fill_the_table_with_digits(film, unit):
    x = np.array([3, 11, 23, 47, 59, 61, 200])
    y = (unit * np.array([0.11, 0.3, 0.25, 0.9, 1.7, 1.1, 4.3]) + 1234567).round()
    scene = film("chain-rule:rows", points=np.column_stack([x, y]).tolist())
    assert max(len(plain(cell).partition("×")[0].lstrip("−")) for row in scene.plan.table.rows for cell in row) <= 8
    assert scene.stills["rows"].problems == []


def test_a_sample_of_the_rows_is_admitted_beside_the_dots_and_not_over_the_sums(film):
    stills = film("chain-rule", generate={"rows": 600, "slope": 2}).stills
    for beat, is_admitted in (("nudge", True), ("rows", False)):
        assert any("drawn" in mark.text.content for mark in stills[beat].marks if hasattr(mark, "text")) == is_admitted
