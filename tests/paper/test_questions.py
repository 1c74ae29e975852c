"""Every kind of lesson gets questions that are true, add up, and differ from version to version."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from gdcore import InputError
from gdcore.models import expression
from gdcore.models.formula import Formula as Typed
from gdplan.language.named_values import script_for
from gdplan.language.phrases import Formula, plain
from gdplan.language.script import standard_texts
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.worksheet.derivative import derivative
from gdplan.worksheet.sheet import Answer, Beside, Panels, Table
from gdplan.worksheet.terms import Working
from gdplan.worksheet.versions import worksheets_for
from tests.paper.printed import planned
from tests.typst_source import bare

PENGUINS = {"data": "penguins", "x": ["bill_length_mm", "body_mass_g"], "loss": "logistic"}
LESSONS = [
    {"optimizer": "nesterov", "hold": "w"},
    {"points": [[0, 1], [1, 3]], "loss": "half-mse", "intercept": False},
    {"degree": 2, "ridge": 1, "lasso": 1, "batch_size": 4},
    {"loss": "mae", "optimizer": "adagrad", "batch_size": 1, "warmup": 3},
    {"loss": "huber", "optimizer": "rmsprop", "intercept": False, "schedule": "cosine"},
    {"loss": "sse", "optimizer": "momentum", "ridge": 1},
    PENGUINS | {"y": "sex", "notation": "ng", "optimizer": "adam", "schedule": "step"},
    PENGUINS | {"y": "species"},
    PENGUINS | {"y": "species", "hidden": [4], "ridge": 0.1},
    {"hidden": [3, 3], "activation": "relu", "loss": "huber", "points": [[0, 1], [1, 3], [2, 2]], "lasso": 0.1},
    {"function": "(w - 3)^2"},
    {"function": "ravine"},
    {"function": "beale"},
    {"function": "sin(x) + x^2/10"},
    {"function": "x + y/2"},
]
CALCULATOR = {
    **{name: getattr(math, name) for name in ("exp", "tanh", "sqrt", "sin", "cos")},
    **{"ln": math.log, "log": math.log, "sign": np.sign, "degree": math.pi / 180},
    **dict.fromkeys(("sigma", "g"), lambda z: 1 / (1 + math.exp(-z))),
    "frac": lambda top, bottom: top / bottom,
    "clip": lambda e: max(-2, min(e, 2)),
    "shrink": lambda u, c: np.sign(u) * max(abs(u) - c, 0),
}


@cache
def worked_out(index):
    run = Run.of(open_lesson(None, LESSONS[index] | {"steps": 5, "variants": 3}).lesson)
    script = script_for(run)
    return worksheets_for(run, script), script.used


def blocks_of(question, kind):
    nested = [each for block in question.blocks for each in (block, *getattr(block, "blocks", ()))]
    return [block for block in nested if isinstance(block, kind)]


def as_typed(formula):
    """Its sides, as they would go into a calculator."""
    source = re.sub(r'class\("normal","?([^")]*)"?\)|op\("(\w+)"\)', lambda m: m[1] or m[2], bare(formula))
    source = re.sub(r"times10\^\((-?\d+)\)", r"e\1", source)
    for typeset, typed in {"times": "*", "slash": "/", "comma": ",", "^": "**", "degree": "*degree"}.items():
        source = source.replace(typeset, typed)
    return re.split("<-|:=|=", source)


@pytest.mark.parametrize("index", range(len(LESSONS)))
def test_every_line_of_the_key_adds_up_as_printed(index):
    checked = 0
    for question in (each for sheet in worked_out(index)[0].sheets for each in sheet.questions):
        for line in (line for answer in blocks_of(question, Answer) for line in answer.lines):
            sides = as_typed(line) if isinstance(line, Formula) else []
            if len(sides) > 1 and re.fullmatch(r"-?[\d.]+(e-?\d+)?", sides[-1]) and "partial" not in sides[-2]:
                if len(sides) == 2 and not re.match(r"[\d(]|frac", sides[0]):
                    continue  # a name, and its value
                mantissa, _, power = sides[-1].partition("e")
                half_unit = 0.5 * 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2]))
                assert abs(eval(sides[-2], CALCULATOR.copy()) - float(sides[-1])) <= half_unit * (1 + 1e-6), sides
                checked += 1
    assert checked >= 18


@pytest.mark.parametrize("index", range(len(LESSONS)))
def test_the_curves_can_be_matched_by_eye_but_not_by_their_order(index):
    for sheet in worked_out(index)[0].sheets:
        (panels,), (table,) = (blocks_of(sheet.questions[1], kind) for kind in (Panels, Table))
        curves = {plain(name): chart.lines[0][:, 1] for name, chart in panels.each}
        failing = [name for name, curve in curves.items() if curve.max() > curve[0]]
        by_eye = sorted(curves.keys() - set(failing), key=lambda name: -curves[name][1]) + failing
        assert len(failing) == ("Just one" in plain(sheet.questions[1].blocks[0]))
        assert by_eye == [plain(cell.lines[0]) for cell in table.rows[0][1:]]
        assert all(chart.window.share(chart.lines[0][0])[0] > 0.05 for _, chart in panels.each)
        assert by_eye not in (sorted(by_eye), sorted(by_eye, reverse=True))


def test_the_contours_are_the_losss_and_the_last_point_lies_between_the_keys_two():
    for sheet in planned(function="x^2 + 3*y^2 + x*y - 2*x", variants=6).sheets:
        (beside,) = blocks_of(sheet.questions[2], Beside)
        chart = beside.chart

        def loss(points):
            x, y = np.transpose(points)
            return x**2 + 3 * y**2 + x * y - 2 * x

        levels = [float(plain(name).replace("−", "-")) for _, name in chart.labels]
        assert loss([point for point, _ in chart.labels]) == pytest.approx(levels, abs=0.03)
        assert all(np.abs(loss(line)[:, None] - levels).min(axis=1).max() < 0.03 for line in chart.lines)
        assert chart.window.holds(chart.answer).all()
        last, reading = loss(chart.answer[-1]), beside.blocks[-1].lines[0]
        said = [float(span.text.replace("−", "-")) for span in reading if span.is_number]
        around = [
            max((each for each in levels if each < last), default=None),
            min((each for each in levels if each > last), default=None),
        ]
        assert said[:-1] == [each for each in around if each is not None]


@pytest.mark.parametrize("settings", [{"points": [[2, 2], [3, 2.5], [4, 2.5], [5, 4]]}, {"function": "(w - 3)^2"}])
def test_thirty_versions_have_the_same_tasks_and_different_answers(settings):
    sheets = planned(**settings, variants=30).sheets
    for questions in zip(*(sheet.questions for sheet in sheets), strict=True):
        assert len({tuple(map(type, each.blocks)) for each in questions}) == 1
        assert len({tuple(len(answer.lines) for answer in blocks_of(each, Answer)) for each in questions}) == 1
        assert len({repr(blocks_of(each, Answer)) for each in questions}) == 30


def test_the_seed_fixes_the_versions_and_more_of_them_leave_the_first_as_they_were():
    def first_two(**settings):
        return [repr(sheet.questions) for sheet in planned("penguins", **settings).sheets[:2]]

    assert first_two(variants=2) == first_two(variants=4) != first_two(variants=2, seed=1)


def test_the_rows_are_the_lessons_own_in_the_units_that_the_sheet_states():
    run = Run.of(open_lesson("penguins", {"variants": 5}).lesson)
    data = run.linear.fit.data
    for sheet in worksheets_for(run).sheets:
        units = re.findall(r"−\s([\d,.]+)\)\s/\s([\d,.]+\d|\d)", plain(sheet.questions[0].blocks[0]))
        origins, sizes = np.array([[float(each.replace(",", "")) for each in unit] for unit in units]).T
        rescaled = (np.column_stack([data.x, data.y]) - origins) / sizes
        for row in blocks_of(sheet.questions[0], Table)[0].rows:
            shown = [float(plain(cell).replace("−", "-")) for cell in row[1:3]]
            assert (np.abs(rescaled - shown).max(axis=1) <= 0.5).any()


def test_every_text_is_said_of_some_lesson():
    used = set().union(*(worked_out(index)[1] for index in range(len(LESSONS))))
    unused = {each for each in standard_texts() if each.startswith("worksheet.")} - used
    assert unused <= {"worksheet.reading_above", "worksheet.reading_below"}  # those depend on luck


FUNCTIONS = st.sampled_from(["-", *expression.FUNCTIONS])
FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "2", "0.5", "3", "pi", "e"]),
    lambda parts: st.one_of(
        st.builds("({}) {} ({})".format, parts, st.sampled_from("+-*/^"), parts),
        st.builds("{}({})".format, FUNCTIONS, parts),
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(FORMULAS)
def test_a_written_derivative_has_the_values_of_the_computed_one(typed):
    try:
        function, point = Typed(f"x*y + {typed}"), np.array([0.73, 1.21])
    except InputError:
        reject()
    with np.errstate(all="ignore"):
        true = function.gradient(point)
        written = [derivative(function.tree, name).evaluate(*point)[0] for name in ("first", "second")]
    if np.isfinite(function.value(point) + true.sum() + sum(written)):
        assert written == pytest.approx(true, rel=1e-8, abs=1e-9)


def test_a_number_has_the_same_digits_wherever_it_recurs_and_halves_round_up():
    working = Working()
    delta = working.measured(-0.893493)
    same = working.found(delta * working.given(1))
    doubled = working.found(delta * working.given(-2))
    stepped = working.found(working.given(0.5) - working.given(0.5) * doubled)
    delta, same, doubled, stepped = (plain(working.text(each)) for each in (delta, same, doubled, stepped))
    assert delta == same
    by_hand = Decimal("0.5") - Decimal("0.5") * Decimal(doubled)
    assert by_hand.quantize(Decimal("0.001"), ROUND_HALF_UP) == Decimal(stepped.replace("−", "-")) == Decimal("-0.393")
