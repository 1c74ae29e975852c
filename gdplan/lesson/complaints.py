"""Plain sentences for settings that are unknown or cannot be used."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gdcore.errors import InputError, unknown
from gdplan.lesson.contenders import Contender
from gdplan.lesson.setting_types import Generate
from gdplan.lesson.settings import SETTINGS

SYNONYMS = {
    **dict.fromkeys(("learning_rate", "alpha", "eta", "rate", "step_size"), "lr"),
    **dict.fromkeys(("iterations", "iters", "max_iter"), "steps"),
    **dict.fromkeys(("layers", "hidden_layers", "units", "neurons"), "hidden"),
    **dict.fromkeys(("validation_split", "test_size", "holdout"), "validation"),
    **dict.fromkeys(("l2", "lambda", "weight_decay", "regularization", "regularisation"), "ridge"),
    **dict.fromkeys(("feature", "features", "inputs", "columns"), "x"),
    **{"l1": "lasso", "target": "y", "label": "y"},
}
#: By pydantic's type of error. The fields come from the error's context.
_REASONS = {
    kind: reason
    for kinds, reason in {
        "float_type float_parsing": "give a number, as in 0.5",
        "finite_number": "give a finite number",
        "int_type int_parsing int_from_float": "give a whole number, in digits alone",
        "int_parsing_size": "give a smaller number",
        "bool_type bool_parsing": "give true or false",
        "string_type string_unicode": "give one piece of text",
        "list_type tuple_type": "give a list in square brackets",
        "dict_type model_type model_attributes_type invalid_key": "give names with their values, as in name = value",
        "greater_than": "give a number greater than {gt:,.10g}",
        "greater_than_equal": "give a number of at least {ge:,.10g}",
        "less_than": "give a number below {lt:,.10g}",
        "less_than_equal": "give a number of at most {le:,.10g}",
        "too_short": "it has too few values: give at least {min_length}",
        "too_long": "it has too many values: give at most {max_length}",
        "missing": "a value is missing",
        "value_error": "{error}",
    }.items()
    for kind in kinds.split()
}
_OF_ONE_NUMBER = ("float", "int", "finite", "greater", "less")


def unknown_setting(typed: str, valid: Iterable[str] = ()) -> InputError:
    """For a key, or a flag with its dashes."""
    key = typed.lstrip("-").replace("-", "_").lower()
    names = {name: f"--{name.replace('_', '-')}" if typed.startswith("-") else name for name in SETTINGS}
    if not typed.startswith("-") and (key in Generate.model_fields or "." in key):
        return InputError(
            f"{typed} belongs below a [{'text' if '.' in key else 'generate'}] line. Add that, or take its # off."
        )
    if key in SYNONYMS:
        return InputError(f"Unknown setting {typed!r}. Did you mean {names[SYNONYMS[key]]!r}?")
    return unknown("setting", typed, list(valid) or names.values())


def explained(error: ValidationError, settings: Mapping[str, Any]) -> InputError:
    problem = _most_telling(error.errors())
    key, *inside = map(str, problem["loc"])
    if problem["type"] in ("extra_forbidden", "invalid_key") and (not inside or key in ("contender", "generate")):
        if not inside and isinstance(table := settings.get(key), dict) and table and table.keys() <= SETTINGS.keys():
            return InputError(f"Settings need no heading. Delete the line [{key}].")
        if not inside:
            return unknown_setting(key)
        if key == "contender":
            return unknown("contender setting", inside[-1], Contender.model_fields)
        if inside[0] in SETTINGS:
            return InputError(f"{inside[0]} stands below [{key}]. Move it above that line.")
        return unknown(f"[{key}] setting", inside[0], Generate.model_fields)
    if problem["type"] == "literal_error":
        name = inside[-1] if key in ("contender", "generate") else key
        if name == "optimizer" and str(problem["input"]).lower() == "sgd":
            return InputError("For stochastic descent, keep the optimizer gd and give --batch-size.")
        if name == "loss" and re.search("entropy|softmax|bce|nll", str(problem["input"]).lower()):
            return InputError("Cross-entropy, of two classes or more, is the loss logistic.")
        return unknown(name, _shown(problem["input"]), re.findall("'(.+?)'", problem["ctx"]["expected"]))
    if problem["type"] == "missing" and key == "contender" and not inside[-1].isdigit():
        return InputError(f"[{key}] needs a value for {inside[-1]}.")
    if problem["type"] == "value_error" and key == "generate" and not inside:
        return InputError(f"[generate] {str(problem['ctx']['error']).removeprefix('it ')}.")
    name, value = key, settings[key]
    if key == "points" and inside:
        name, value = f"point {int(inside[0]) + 1}", value[int(inside[0])] if isinstance(value, list | tuple) else value
    elif key in ("generate", "text", "symbols") and inside:
        name, value = f"{key}.{inside[0]}", problem["input"]
    elif key == "contender" and len(inside) > 1:
        name, value = f"a contender's {inside[1]}", problem["input"]
    reason = _REASONS.get(problem["type"], "it is not a value of this setting").format_map(problem.get("ctx", {}))
    if problem["type"] == "float_parsing" and re.fullmatch(r"-?\d+,\d+", str(problem["input"])):
        reason = "write the decimal with a point"
    elif key in ("x", "y") and problem["type"].startswith("int_"):
        reason = "give one column's name or number"
    elif _shown(problem["input"]) != _shown(value) and problem["type"].startswith(_OF_ONE_NUMBER):
        reason = f"in place of {_shown(problem['input'])}, {reason}"
    return InputError(f"Cannot use {name} = {_shown(value)}: {reason}.")


def _most_telling(problems: list[ErrorDetails]) -> ErrorDetails:
    """A setting of several forms fails once for each. The form that the user meant is the one that got furthest."""
    unknown_names = [each for each in problems if each["type"] == "extra_forbidden"]
    same_setting = [each for each in problems if each["loc"][0] == problems[0]["loc"][0]]
    return max(
        unknown_names or same_setting,
        key=lambda each: (len(each["loc"]), not each["type"].endswith(("_type", "literal_error"))),
    )


def _shown(value: Any) -> str:
    """On one short line, and much as it was typed."""
    if isinstance(value, list | tuple) and value and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    if isinstance(value, int) and abs(value) > 10**60:
        return "a number of over 60 digits"
    text = " ".join(value.split()) or '""' if isinstance(value, str) else reprlib.repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"
