import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import Function, InputError, Outcome, descend, outcome_of
from gdcore.models.formula import BUILT_IN, Formula

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
POINT = np.array([0.7, 1.3])
CALLS = {"sin": np.sin, "np.cos": np.cos, "ln": np.log, "√": np.sqrt, "TANH": np.tanh, "arctan": np.arctan}
SIGNS = {" + ": np.add, "−": np.subtract, "*": np.multiply, "·": np.multiply, "": np.multiply, "÷": np.divide}
SIGNS |= {"/": np.divide, "^": np.power, "**": np.power}
LEAVES = {
    "U": 0.7,
    "V": 1.3,
    "2U": 1.4,
    "3 U V": 2.73,
    "V²": 1.69,
    "-U^2": -0.49,
    "V⁻¹": 1 / 1.3,
    "π": np.pi,
    "1e-1": 0.1,
}


def called(name, inner):
    return f"{name}({inner[0]})", CALLS[name](inner[1])


def joined(sign, left, right):
    return f"({left[0]}){sign}[{right[0]}]", SIGNS[sign](left[1], right[1])


def longer(parts):
    bars = parts.map(lambda inner: (f"|({inner[0]})|", abs(inner[1])))
    calls = st.builds(np.errstate(all="ignore")(called), st.sampled_from([*CALLS]), parts)
    return bars | calls | st.builds(np.errstate(all="ignore")(joined), st.sampled_from([*SIGNS]), parts, parts)


@SEEDED
@given(
    st.recursive(st.sampled_from([*LEAVES.items()]), longer, max_leaves=6),
    st.sampled_from([("x", "y"), ("w", "b"), ("x_1", "x_2"), ("α", "β"), ("lambda", "mu"), ("height", "width")]),
)
def test_a_formula_in_any_form_evaluates_as_numpy_does(written, names):
    text, value = written
    typed = f"U + V + ({text})".replace("U", names[0]).replace("V", names[1])
    try:
        assert not abs(value) < 1e100 or Formula(typed).value(POINT) == pytest.approx(2 + value, rel=1e-6)
    except InputError as error:
        assert "too large, or undefined" in str(error)


@SEEDED
@given(
    st.text(max_size=12)
    | st.lists(st.sampled_from([*"xye12.()|^*/-=,_'#²٣ ", "sin", "pi", "f"]), max_size=9).map("".join)
)
def test_any_other_text_is_a_formula_or_is_refused(typed):
    try:
        formula = Formula(typed)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert formula.gradient(POINT[: formula.size]).shape == (formula.size,)


@pytest.mark.parametrize(
    ("typed", "names", "value"),
    [
        ("xe^y", ("x", "y"), 0.7 * np.exp(1.3)),
        ("x1x2", ("x1", "x2"), 0.91),
        ("b - w", ("w", "b"), 0.6),
        ("f(v, cost) = v - cost", ("v", "cost"), -0.6),
        ("theta1 - theta0", ("theta0", "theta1"), 0.6),
    ],
)
def test_variables_are_named_and_ordered(typed, names, value):
    assert (Formula(typed).names, Formula(typed).value(POINT)) == (names, pytest.approx(value))


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("sinx", "sin(x)"),
        ("cos2x", "cos(2x)"),
        ("xsinx", "x*sin(x)"),
        ("ln2", "ln(2)"),
        ("sintheta", "sin(theta)"),
        ("2pix", "pi*x"),
        ("sqr x", "sqrt"),
        ("thetta", "theta"),
    ],
)
def test_a_slip_does_not_become_a_variable(slip, meant):
    with pytest.raises(InputError, match=re.escape(f"Did you mean {meant}?")):
        Formula(f"x^2 + {slip}")


@pytest.mark.parametrize("typed", ["x^2 + y", "x^4 + y", "(x-y)^2 + x/1e6", "exp(-x)", "exp(x) + y^2", "tanh(x) + y^2"])
def test_rounding_errors_far_away_are_no_minimum(typed):
    assert not Function(typed).optimum.exists


def test_a_quadratics_minimum_is_found_however_far_off():
    assert Function("1e-9*(x - 1e20)^2 + (y + 2)^2").optimum.params == pytest.approx([1e20, -2])


@pytest.mark.parametrize(
    ("typed", "by_numpy"),
    [
        ("x^2 + 3*y^2", lambda x, y: x**2 + 3 * y**2),
        ("f(x, y) = 2x² − 3xy + y**4", lambda x, y: 2 * x**2 - 3 * x * y + y**4),
        ("z = sin(x)cos(πy) / (1 + X^2)", lambda x, y: np.sin(x) * np.cos(np.pi * y) / (1 + x**2)),
        ("sqrt(x^2 + y^2) + |x - 2*|y|| + abs(y)", lambda x, y: np.hypot(x, y) + abs(x - 2 * abs(y)) + abs(y)),
        ("-x^2 + e^(-y) + ln(x) + 1e-1y", lambda x, y: -(x**2) + np.exp(-y) + np.log(x) + 0.1 * y),
        ("x^y + 2^3^0.5 + np.tanh(x)(y + 1)", lambda x, y: x**y + 2**3**0.5 + np.tanh(x) * (y + 1)),
        (
            "tan(x/3) + atan(y) + sinh(x) - cosh(y) + exp(x*y)",
            lambda x, y: np.tan(x / 3) + np.arctan(y) + np.sinh(x) - np.cosh(y) + np.exp(x * y),
        ),
    ],
)
def test_formulas_as_people_type_them_are_differentiated_exactly(typed, by_numpy):
    function, points = Function(typed), np.array([[0.7, -0.4], [1.3, 0.9]])
    assert function.value(points) == pytest.approx(by_numpy(*points.T))
    for point in points:
        differences = [(by_numpy(*point + h) - by_numpy(*point - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
        assert function.gradient(point) == pytest.approx(differences, rel=1e-6)
        assert function.value_and_gradient(point)[1] == pytest.approx(differences, rel=1e-6)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("9^9^9^9 + x", "too large"),
        ("9^9^9^9", "too large"),
        ("x + " * 200 + "y", "limit"),
        ("(" * 190 + "x", "Cannot read"),
        ("x^2 + y + z", "3 variables"),
        ("sine(x)", "Did you mean 'sin'"),
        ("rosenbrok", "Did you mean 'rosenbrock'"),
        ("f(x) = x^2 + z", "uses z too"),
        ("1/2x", "unclear"),
        ("3", "no variable"),
        ("x - x", "level"),
        ("sqrt(-1 - x^2)", "undefined"),
        ("x.real", "Cannot read"),
        ("x if y else 1", "4 variables"),
    ],
)
def test_bad_formulas_are_refused(typed, message):
    with pytest.raises(InputError, match=message):
        Function(typed)


def test_a_formula_is_never_executed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError):
        Function("x + open('made', 'w').close()")
    assert not list(tmp_path.iterdir())


def test_a_start_where_the_formula_is_undefined_is_refused():
    with pytest.raises(InputError, match="undefined at the start"):
        Function("log(x) + y", start=(-1, 0))


def test_the_built_in_minima():
    found = {name: Function(name).lowest_points.round(4).tolist() for name in BUILT_IN}
    assert (found["rosenbrock"], found["beale"], found["bowl"], found["saddle"]) == ([[1, 1]], [[3, 0.5]], [[0, 0]], [])
    assert sorted(found["himmelblau"]) == [[-3.7793, -3.2832], [-2.8051, 3.1313], [3, 2], [3.5844, -1.8481]]


@pytest.mark.parametrize(
    ("formula", "settings", "outcome"),
    [
        ("two-well", {}, Outcome.LOCAL),
        ("two-well", {"start": (-0.2, 1.3)}, Outcome.CONVERGED),
        ("himmelblau", {"start": (-1, -4)}, Outcome.CONVERGED),
        ("rosenbrock", {}, Outcome.CONVERGED),
        ("saddle", {}, Outcome.ENDLESS),
        ("saddle", {"steps": 5000}, Outcome.ENDLESS),
        ("saddle", {"start": (-1.7, 0)}, Outcome.STALLED),
        ("bowl", {"lr": 0.6}, Outcome.DIVERGED),
        ("sqrt(x^2 + y^2)", {}, Outcome.HOVERING),
        ("sqrt(x^2 + y^2)", {"start": (0, 0)}, Outcome.RESTING),
        ("log(x) + y^2", {}, Outcome.UNDEFINED),
        ("(x - 20)^2 + (y + 7)^2", {}, Outcome.CONVERGED),
    ],
)
def test_outcomes_on_functions(formula, settings, outcome):
    assert outcome_of(descend(Function(formula, start=settings.get("start")), **settings)) == outcome
