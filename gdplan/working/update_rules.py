"""Each optimiser's update rule as formulas: in symbols, and worked for one step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdcore import Trajectory
from gdcore.descent.schedules import Schedule
from gdplan.language.notation import update_rule
from gdplan.language.numerals import exact
from gdplan.language.phrases import Phrase, number
from gdplan.language.script import Script
from gdplan.working.arithmetic import Equation


@dataclass(frozen=True)
class RuleLine:
    """`result` ← `symbols`. `numbers` is the same for the values named in it, which `compute` takes in order."""

    result: str
    symbols: str
    numbers: str
    inputs: tuple[str, ...]
    compute: Callable[..., float]

    @property
    def assignment(self) -> str:
        return f"{target(self)} <- {self.symbols}"


def _step(symbols: str, numbers: str, inputs: tuple[str, ...], direction: Callable[..., float]) -> RuleLine:
    return RuleLine(
        "w",
        f"{{w}} - {{eta}} {symbols}",
        f"{{old_w}} - {{lr!}} times {numbers}",
        ("old_w", "lr", *inputs),
        lambda old, lr, *rest: old - lr * direction(*rest),
    )


def _running_mean(name: str, beta: str, symbol: str, power: str) -> RuleLine:
    return RuleLine(
        name,
        f"{symbol} {name} + (1 - {symbol}) g{power}",
        f"{{{beta}}} times {{old_{name}!}} + {{rest_{beta}}} times {{g!}}{power}",
        (beta, f"old_{name}", f"rest_{beta}", "g"),
        lambda kept, old, rest, g: kept * old + rest * (g * g if power else g),
    )


_VELOCITY = RuleLine(
    "v", "beta v + g", "{momentum} times {old_v!} + {g!}", ("momentum", "old_v", "g"), lambda beta, v, g: beta * v + g
)
_DIVIDED = _step("g slash sqrt(s)", "{g!} slash sqrt({s})", ("g", "s"), lambda g, s: g / (np.sqrt(s) or 1.0))
RULES = {
    "gd": (_step("g", "{g!}", ("g",), lambda g: g),),
    "momentum": (_VELOCITY, _step("v", "{v!}", ("v",), lambda v: v)),
    "nesterov": (
        _VELOCITY,
        _step("(g + beta v)", "({g} + {momentum} times {v!})", ("g", "momentum", "v"), lambda g, beta, v: g + beta * v),
    ),
    "adagrad": (RuleLine("s", "s + g^2", "{old_s} + {g!}^2", ("old_s", "g"), lambda s, g: s + g * g), _DIVIDED),
    "rmsprop": (_running_mean("s", "beta2", "beta", "^2"), _DIVIDED),
    "adam": (
        _running_mean("v", "momentum", "beta_1", ""),
        _running_mean("s", "beta2", "beta_2", "^2"),
        _step(
            "hat(v) slash sqrt(hat(s))",
            "frac({v} slash {warm_v}, sqrt({s} slash {warm_s}))",
            ("v", "warm_v", "s", "warm_s"),
            lambda v, warm_v, s, warm_s: v / warm_v / (np.sqrt(s / warm_s) or 1.0),
        ),
    ),
    "lasso": (
        RuleLine("u", "{w} - {eta} g", "{old_w} - {lr!} times {g!}", ("old_w", "lr", "g"), lambda w, lr, g: w - lr * g),
        RuleLine(
            "w",
            'op("shrink")(u comma {eta} lambda)',
            'op("shrink")({u} comma {lr} times {lasso})',
            ("u", "lr", "lasso"),
            lambda u, lr, strength: np.sign(u) * max(abs(u) - lr * strength, 0),
        ),
    ),
}


def rule_of(trajectory: Trajectory) -> tuple[RuleLine, ...]:
    return RULES["lasso" if trajectory.whole.objective.shrinkage is not None else trajectory.method.optimiser.name]


def in_symbols(trajectory: Trajectory) -> list[str]:
    """For the pair where the rule is plain descent's; else for the first, in terms of its gradient g."""
    if rule_of(trajectory) is RULES["gd"]:
        return [update_rule(parameter) for parameter in ("{w}", "{b}")[: trajectory.objective.size]]
    return [line.assignment for line in rule_of(trajectory)]


def schedule_words(script: Script, schedule: Schedule) -> list[Phrase]:
    """How the rate changes, if it does."""
    settings = {name: number(exact(value)) for name, value in vars(schedule).items()}
    decay = "exponential" if vars(schedule).get("every") == 1 else schedule.name
    parts = [*(["warmup"] if schedule.warmup > 1 else []), *([decay] if schedule.decays else [])]
    return [script(f"rule.{part}", **settings) for part in parts]


def target(line: RuleLine) -> str:
    return "{w}" if line.result == "w" else line.result


def step_working(trajectory: Trajectory, step: int, axis: int) -> tuple[dict[str, float], list[Equation]]:
    """The true values in one parameter's update from this step, and the equations between them."""
    optimiser, shrinkage = trajectory.method.optimiser, trajectory.objective.shrinkage
    update = trajectory.update_at(step)
    old, lr = trajectory.params[step, axis], trajectory.rates[step]
    strength = 0.0 if shrinkage is None else shrinkage[axis]
    gradient = trajectory.gradients[step, axis] - strength * np.sign(old)
    before = trajectory.update_at(step - 1).state if step else optimiser.init(trajectory.params[0])
    values = {"old_w": old, "lr": lr, "g": gradient, "lasso": strength, "u": old - lr * gradient}
    values["w"] = trajectory.params[step + 1, axis] if step < trajectory.steps else old - lr * update.direction[axis]
    for name, part, beta in (("v", "velocity", "momentum"), ("s", "squares", "beta2")):
        kept = getattr(optimiser, beta, 0.0)
        values |= {name: getattr(update.state, part)[axis], f"old_{name}": getattr(before, part)[axis]}
        values |= {beta: kept, f"rest_{beta}": 1 - kept, f"warm_{name}": 1 - kept ** (step + 1)}
    return values, [Equation(line.result, line.inputs, line.compute) for line in rule_of(trajectory)]
