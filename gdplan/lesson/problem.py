"""The problem that a lesson sets, and where it starts."""

from collections.abc import Mapping
from typing import Any, TypeVar

from gdcore import Function, InputError, LineFit, NetworkFit, Problem, SoftmaxFit, Window
from gdcore.arrays import Array
from gdcore.descent.descending import given_point, start_point
from gdcore.problems.function import formula_named
from gdplan.language.notation import usual_names
from gdplan.lesson.data import datasets_of, loss_for
from gdplan.lesson.setting_types import Start, held_values
from gdplan.lesson.settings import Lesson

Value = TypeVar("Value")


def problem_of(lesson: Lesson) -> tuple[Problem, Array]:
    problem = _fit(lesson) if lesson.function is None else _function(lesson.function, lesson)
    if lesson.plane and problem.size <= 2:
        raise InputError(f"plane chooses two of many parameters, and only {' and '.join(problem.names)} can move here.")
    if lesson.window and len(lesson.window) != min(problem.size, 2):
        raise InputError(f"window needs {2 * min(problem.size, 2)} numbers here: each axis's lowest and highest value.")
    start = None if lesson.function is not None else lesson.start  # a function has been told its own
    return problem, start_on(problem, lesson, start)


def start_on(problem: Problem, lesson: Lesson, start: Start | None) -> Array:
    return start_point(problem, _by_usual_names(lesson, start) if isinstance(start, dict) else start, lesson.seed)


def _by_usual_names(lesson: Lesson, values: Mapping[str, Value]) -> dict[str, Value]:
    return dict(zip(usual_names(lesson, list(values)), values.values(), strict=True))


def _fit(lesson: Lesson) -> LineFit | NetworkFit:
    data, validation = datasets_of(lesson)
    shared: dict[str, Any] = lesson.model_dump(include={"scale", "ridge", "lasso", "degree", "seed"})
    shared["validation"] = validation
    loss = loss_for(lesson, data)
    softmax = loss == "logistic" and data.with_classes().class_count > 2
    if not lesson.hidden and not softmax:
        hold = _by_usual_names(lesson, held_values(lesson.hold or []))
        return LineFit(data, loss, intercept=lesson.intercept, huber_delta=lesson.huber_delta, hold=hold, **shared)
    if lesson.hold or not lesson.intercept:
        setting = "hold" if lesson.hold else "--no-intercept (intercept = false)"
        model = "A network" if lesson.hidden else "Softmax, for three or more classes,"
        raise InputError(f"{model} learns all of its weights and biases. Leave out {setting}.")
    if not lesson.hidden:
        return SoftmaxFit(data, **shared)
    return NetworkFit(data, lesson.hidden, lesson.activation, loss, huber_delta=lesson.huber_delta, **shared)


def _function(formula: str, lesson: Lesson) -> Function:
    """Its window grows to hold its start, so it is told the start."""
    if lesson.hold:
        raise InputError("hold applies to a fit of data. In a formula, write the number in the variable's place.")
    window, start = Window.of(*lesson.window) if lesson.window else None, lesson.start
    if isinstance(start, str):
        return Function(formula, window, start_point(Function(formula, window), start, lesson.seed))
    if start is None:
        return Function(formula, window)
    parsed = formula_named(formula, len(start))
    if isinstance(start, dict):
        start = _by_usual_names(lesson, start)
    return Function(formula, window, given_point(start, parsed.names, parsed.other_names()))
