"""The key's answers, worked out again from nothing but what the worksheet prints."""

import math
import re

import numpy as np
import pytest

from tests.paper.printed import NUMBER, assert_reads, between, numbers, printed, results, values

MOONS = {"generate": {"shape": "moons", "rows": 60}, "loss": "logistic", "steps": 3}
COSTS = {
    "mse": lambda z, y: np.mean((z - y) ** 2),
    "half-sse": lambda z, y: np.sum((z - y) ** 2) / 2,
    "mae": lambda z, y: np.mean(np.abs(z - y)),
    "huber": lambda z, y: np.mean(np.where(np.abs(z - y) <= 2, (z - y) ** 2 / 2, 2 * np.abs(z - y) - 2)),
    "logistic": lambda z, y: np.mean(np.log1p(np.exp(z)) - y * z),
}


def slopes_of(loss, point):
    return np.array(
        [(loss(point + step) - loss(point - step)) / 2e-8 for step in 1e-8 * np.eye(len(point), dtype=np.longdouble)],
        dtype=float,
    )


def stepped(rule, point, g, lr, v=0.0, s=0.0, t=1):
    """The new point, and what the rule remembers."""
    if rule in ("momentum", "nesterov"):
        v = 0.9 * v + g
        return point - lr * (v if rule == "momentum" else g + 0.9 * v), v, s
    if rule == "adam":
        v, s = 0.9 * v + 0.1 * g, 0.999 * s + 0.001 * g * g
        return point - lr * v / (1 - 0.9**t) / np.sqrt(s / (1 - 0.999**t)), v, s
    if rule in ("adagrad", "rmsprop"):
        s = s + g * g if rule == "adagrad" else 0.99 * s + 0.01 * g * g
        return point - lr * g / np.sqrt(s), v, s
    return point - lr * g, v, s


def rate_in(question):
    if "schedule" not in question:
        return values(between(question, "Take one step at the rate", "Where"))[0]
    k, formula = (
        values(between(question, "gives after", "steps"))[0],
        between(question, r"end up\? η ?= ?", "(?:Mom|Adam|RMS|$)"),
    )
    rate, factor = map(float, re.match(rf"({NUMBER}) ?× ?({NUMBER})?", formula).groups("1"))
    if "cos" in formula:
        return rate * (k + 1) / 5 * (1 + math.cos(math.pi * k / 10)) / 2
    return rate * factor ** (k // 2 if "⌊" in formula else k)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        (None, {}),
        ("four-points", {}),
        (None, {"intercept": False, "loss": "mae"}),
        (None, {"degree": 3, "ridge": 2, "optimizer": "nesterov"}),
        ("multiple", {"optimizer": "adam", "batch_size": 16, "schedule": "step"}),
        ("logistic", {"loss": "logistic", "optimizer": "momentum", "schedule": "cosine", "warmup": 3}),
        ("stochastic", {"loss": "huber", "optimizer": "rmsprop", "schedule": "exponential", "batch_size": 1}),
        ("multiple", {"lasso": 5}),
        ("penguins", {"optimizer": "adagrad"}),
    ],
)
def test_a_linear_models_step_and_its_steps_on_the_map(source, settings, tmp_path):
    cost = COSTS[settings.get("loss", "half-sse" if source == "four-points" else "mse")]
    rule = settings.get("optimizer", "gd")
    for sheet, key in printed(tmp_path, source, **settings, steps=5, seed=len(settings), variants=2):
        question, answer = (between(each, "One step by hand", "2 Which rate") for each in (sheet, key))
        start = values(between(question, "Start at", "Complete"))
        table = numbers(between(question, r"row x\d?", r"\(b\)")).reshape(4, -1)
        x, y = table[:, 1:-1], table[:, -1]
        inputs = np.column_stack([x, np.ones(4)])[:, : len(start)]
        is_weight = np.arange(len(start)) < x.shape[1]
        strength = values(between(question, "The penalty has", "ŷ"))[0] if "The penalty" in question else 0
        ridge, lasso = (strength if name in settings else 0 for name in ("ridge", "lasso"))
        batch = numbers(between(question, "batch is", "(?:, so)")).astype(int) - 1 if "batch" in question else slice(4)

        def smooth(point, rows=slice(4), inputs=inputs, y=y, ridge=ridge, is_weight=is_weight):
            return cost(inputs[rows] @ point, y[rows]) + ridge * np.sum(point[is_weight] ** 2)

        loss = smooth(start) + lasso * np.abs(start[is_weight]).sum()
        assert_reads([re.findall(NUMBER, between(answer, "Row 1", r"\(b\)"))[-1]], [loss])
        g = slopes_of(lambda point, batch=batch: smooth(point, batch), start)
        worked = between(answer, r"\(b\)", r"\(c\)")
        assert_reads(re.findall(rf"= ?({NUMBER}) (?=∂L|d|$)", worked), g)

        memory = {name: np.array(re.findall(rf"{name}[wb]\d? ?= ?({NUMBER})", question), dtype=float) for name in "vs"}
        t = values(between(question, "This is step", "Earlier"))[0] if rule == "adam" else 1
        lr = rate_in(question)
        end = stepped(rule, start, g, lr, t=t, **memory)[0]
        end = np.sign(end) * np.maximum(np.abs(end) - lr * lasso * is_weight, 0)
        found = dict(re.findall(rf"(?<![vsu])([wb]\d?) ?← ?(?:[-\d]|shrink\([-\d])[^=]*= ?({NUMBER})", answer))
        assert_reads([found[name] for name in re.findall(r"(\w+) =", between(question, "Start at", "Complete"))], end)
        check_steps_on_the_map(sheet, key, rule, lasso)


def check_steps_on_the_map(sheet, key, rule, lasso=0.0):
    count, lr = numbers(between(between(sheet, "3 Steps on"), r"\(a\) Take", r"[Cc]omplete"))[:2]
    given, filled = (between(between(each, "3 Steps on"), r"table\. step.*? (?=0 )", r"\(b\)") for each in (sheet, key))
    size, cells = given.count("–"), numbers(given)
    point, gradients = cells[1 : 1 + size], cells[size:-1].reshape(int(count), -1)[:, 1:]
    shown, v, s = filled.split(), 0.0, 0.0
    for step, g in enumerate(gradients, 1):
        point, v, s = stepped(rule, point, g, lr, v, s, step)
        point[0] = np.sign(point[0]) * max(abs(point[0]) - lr * lasso, 0)
        first = step * (1 + 2 * size) + 1
        assert_reads(shown[first : first + size], point)


@pytest.mark.parametrize(
    ("settings", "bend"),
    [
        (MOONS | {"hidden": [8, 8]}, np.tanh),
        ({"hidden": [3], "activation": "relu", "steps": 3}, lambda z: np.maximum(z, 0)),
        (MOONS | {"generate": {"shape": "blobs"}}, None),
        (
            MOONS | {"generate": {"shape": "blobs"}, "hidden": [4], "activation": "sigmoid", "ridge": 0.01},
            lambda z: 1 / (1 + np.exp(-z)),
        ),
    ],
)
def test_a_backward_pass(settings, bend, tmp_path):
    for sheet, key in printed(tmp_path, **settings, variants=2):
        *x, y = values(between(sheet, "rounded:", r"\. "))
        start = numbers(re.search(rf"((?: {NUMBER})+) \(a\) Go forward", sheet)[1])[int(bend is not None) :]
        outputs = 3 if "p3" in sheet else 1

        def loss(point, x=x, y=y, outputs=outputs):
            signal, rest, squares = np.array(x), point, 0
            for units in (2, outputs) if bend else (outputs,):
                weights, biases, rest = np.split(rest, [units * len(signal), units * (len(signal) + 1)])
                sums = weights.reshape(units, -1) @ signal + biases
                signal, squares = bend(sums) if len(rest) else sums, squares + weights @ weights
            if outputs == 3:
                return np.log(np.exp(signal).sum()) - signal[int(y) - 1] + (0.1 * squares if "ridge" in settings else 0)
            return COSTS[settings.get("loss", "mse")](signal, y)

        g = slopes_of(loss, start)
        asked = [0, 1, 4, 6, 7, 12] if len(start) == 15 else range(len(start))
        assert_reads(re.findall(rf"= ?({NUMBER}) (?=∂L|$)", between(key, r"\(c\) Find", r"\(d\)")), g[asked])
        moved = [0, len(start) - outputs]
        lr = rate_in(sheet)
        assert_reads(results(between(key, r"\(d\)", "2 Which"), r"← ?[-\d]"), (start - lr * g)[moved])
        check_steps_on_the_map(sheet, key, "gd")


def test_a_formulas_step(tmp_path):
    for sheet, key in printed(tmp_path, function="himmelblau", variants=3):
        x, y = start = values(between(sheet, "gradient at", r"\(c\)"))
        first, second = x * x + y - 11, x + y * y - 7
        g = np.array([4 * x * first + 2 * second, 2 * first + 4 * y * second])
        assert_reads(re.findall(rf"= ?({NUMBER}) (?=∂f|$)", between(key, r"gradient at", r"\(c\)")), g)
        assert_reads(results(between(key, r"\(c\)", "2 Which"), r"← ?[-\d]"), start - rate_in(sheet) * g)


@pytest.mark.parametrize(("rule", "ridge"), [("gd", 0), ("momentum", 0), ("nesterov", 3)])
def test_descent_on_the_printed_rows_diverges_just_above_the_keys_rate(rule, ridge, tmp_path):
    for sheet, key in printed(tmp_path, optimizer=rule, ridge=ridge, steps=5, variants=2):
        x, y = numbers(between(between(sheet, "4 Where does"), " x (?=[-\\d])", r"\(a\)")).reshape(2, 5)
        answer = between(key, "4 Where does")
        limits = {"gd": between(answer, r"\(c\)", r"\(d\)")}
        if rule != "gd":
            limits[rule] = between(answer, r"\(d\)", r"\(e\)")
        for name, working in limits.items():
            for share in (0.98, 1.02):
                w, v, lr = 5.0, 0.0, share * numbers(working)[-1]
                for _ in range(600):
                    w, v, _ = stepped(name, w, 2 * np.mean((w * x - y) * x) + (0.2 * w if ridge else 0), lr, v)
                assert (abs(w) > 100) == (share > 1)


def test_the_lectures_own_limit(tmp_path):
    ((sheet, key),) = printed(tmp_path, "four-points")
    curvature = np.linalg.eigvalsh([[54, 14], [14, 4]])[-1]
    assert_reads(re.findall(NUMBER, between(sheet, "any direction is", "Above")), [curvature])
    assert_reads(re.findall(NUMBER, key)[-1:], [2 / curvature])


def test_a_parabola_stands_in_for_a_loss_that_has_no_limit(tmp_path):
    for sheet, key in printed(tmp_path, function="x^4 - 2*x^2 + x/2", variants=2):
        multiple = numbers(between(sheet, "Multiply the function by", "Around"))[0]
        steepness, place = map(float, re.search(rf"\+ ?({NUMBER}) ?\(x ?\+ ?({NUMBER})\)", sheet).groups())
        bottom = min(np.roots([4, 0, -4, 0.5]))
        assert (-place, steepness) == pytest.approx((bottom, multiple * (6 * bottom**2 - 2)), rel=6e-3)
        assert "diverge" not in sheet
        assert_reads(re.findall(NUMBER, between(key, "blow up"))[-1:], [1 / steepness])
