"""The named values that any sentence may use, and the formats of a run's numbers."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gdcore import InputError, Objective, Outcome
from gdcore.arrays import Array, magnitude, round_significant
from gdplan.language import notation
from gdplan.language.numerals import NumberStyle, exact, numeral, to_decimals, trimmed
from gdplan.language.phrases import Phrase, Span, number
from gdplan.language.script import Script, literal, standard_texts
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.run import Run


@dataclass(frozen=True)
class Styles:
    """Shared by readouts and sentences, so that both show a number the same way."""

    params: tuple[NumberStyle, NumberStyle]
    loss: NumberStyle

    @classmethod
    def between(cls, objective: Objective, start: Array, gap: float = np.inf) -> "Styles":
        """For the way from `start` to the optimum. Two losses `gap` apart do not read the same."""
        best = objective.optimum
        sizes, travel = np.maximum(np.abs(start), np.abs(best.params)), np.abs(start - best.params)
        sizes = np.maximum(sizes, objective.reach) if objective.home else sizes
        details = np.minimum(
            sizes / 1000, np.where(travel > 1e-3 * sizes * (1 if objective.home else 1e-3), travel / 100, np.inf)
        )
        details = np.maximum(details, np.where(sizes < objective.axis_reach / 20, objective.axis_reach / 20_000, 0))
        details = np.where(details < 30 * details.min(), details.min(), details)  # alike where they can be
        first, second = (NumberStyle.resolving(*pair) for pair in zip(details, sizes, strict=True))
        size = max(abs(best.loss), 1e-3 * abs(float(objective.value(start))))
        detail = float(np.clip(gap / 2, size / 1e6, size / 1000))
        return cls((first, second), NumberStyle.resolving(detail, size, keeps_small=True))

    @classmethod
    def of(cls, run: Run) -> "Styles":
        short = run.objective.optimum.exists and not run.outcome.arrived and run.outcome != Outcome.DIVERGED
        gap = run.trajectory.losses[-1] - run.objective.optimum.loss if short else np.inf
        return cls.between(run.objective, run.start, gap if gap > 0 else np.inf)


def limit_among(limit: float, rates: Sequence[float], rounding: Callable[[float], int] = math.floor) -> str:
    """With enough digits to tell it from the rates. Rounded down, every rate below it is stable."""
    for digits in range(3, 13):
        unit = 10.0 ** (magnitude(limit) - digits + 1)
        shown = round_significant(rounding(limit / unit + 1e-6) * unit, digits)
        if all((rate < shown) == (rate < limit) for rate in rates):
            break
    return exact(shown)


def stable_limit(run: Run) -> str:
    limit = run.trajectory.max_stable_lr
    return "∞" if limit is None else limit_among(limit, [run.trajectory.lr])


def kinds_of(run: Run) -> list[str]:
    """What sets the lesson apart from plain descent on a line through named columns, most telling first."""
    method, objective = run.trajectory.method, run.objective
    two = run.has_data and run.fit.data.columns == 2
    logistic, lasso = run.lesson.loss == "logistic", objective.shrinkage is not None
    kinds = {
        "function": not run.has_data,
        "boundary": two and logistic,
        "two": two,
        "batches": method.batches is not None,
        "lasso": lasso,
        method.optimiser.name: True,
        "adaptive": method.optimiser.adaptive,
        "velocity": hasattr(method.optimiser, "momentum"),
        "other": not method.is_plain or lasso,
        "limitless": run.trajectory.max_stable_lr is None,
    }
    if run.has_data:
        kinds |= {run.fit.loss.name: True, run.fit.loss.shape: True, "unnamed": run.fit.data.x_names == ("x",)}
    return [kind for kind, holds in kinds.items() if holds]


def own_scenes(run: Run) -> dict[str, Path]:
    """By name, which is the file's."""
    files = {Path(file).stem: Path(file) for file in run.lesson.own_scene or ()}
    for name in files:
        if not re.fullmatch(r"[\w-]+", name) or any(text_id.startswith(f"{name}.") for text_id in standard_texts()):
            raise InputError(f"A scene of your own cannot be called {name!r}. Give its file another name.")
    return files


def script_for(run: Run) -> Script:
    own_title = {"title.heading": literal(run.lesson.title)} if run.lesson.title else {}
    script = Script((run.lesson.text or {}) | own_title, kinds_of(run), own_scenes(run))
    trajectory, styles = run.trajectory, Styles.of(run)
    values = script.values = notation.symbols(run.lesson.notation, run.fit.data.columns if run.has_data else 0)
    if run.has_data:
        data = run.fit.data
        names = {"x_name": data.x_names[0], "x2_name": data.x_names[-1], "y_name": data.y_name}
        values |= {key: (Span(name, is_name=True),) for key, name in names.items()} | {"rows": count(data.rows)}
    if batches := trajectory.method.batches:
        values["batch"] = script("word.one_row" if batches.size == 1 else "word.rows", count=count(batches.size))
    values |= {
        "slope": script.word("slope", values["w"]),
        "intercept": script.word("intercept", values["b"]),
        "loss": script.word("loss", values["L"]),
        "error": script.word("error", values["e"]),
        "prediction": script.word("prediction", values["y_hat"]),
        "learning_rate": script.word("learning_rate", values["eta"]),
        "optimizer": script(f"optimizer.{trajectory.method.optimiser.name}"),
        "lr": number(exact(trajectory.lr), Role.RATE),
        "good_lr": number(exact(run.good_lr), Role.RATE),
        "lr_limit": number(stable_limit(run), Role.RATE),
        "steps": counted_steps(script, trajectory.steps),
    }
    moments = {
        "start": (trajectory.params[0], trajectory.losses[0]),
        "final": (trajectory.params[-1], trajectory.losses[-1]),
        "best": (run.objective.optimum.params, run.objective.optimum.loss),
    }
    for moment, (point, loss) in moments.items():
        values[f"{moment}_loss"] = number(trimmed(styles.loss(loss)), Role.LOSS)
        for name, value, style, role in zip("wb", point, styles.params, PARAMETER_ROLES, strict=True):
            text = numeral(value, 6) if moment == "start" else trimmed(style(value))
            values[f"{moment}_{name}"] = number(text, role)
    script.check_names()
    return script


def count(value: int) -> Phrase:
    return number(to_decimals(value, 0))


def counted_steps(script: Script, steps: int) -> Phrase:
    return script("word.one_step" if steps == 1 else "word.steps", count=count(steps))
