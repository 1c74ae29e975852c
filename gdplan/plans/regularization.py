"""As λ grows, the optimum slides toward zero along ridge's circle and lasso's diamond."""

from dataclasses import dataclass

import numpy as np

from gdcore import InputError, Window
from gdcore.arrays import Array, magnitude, round_significant
from gdplan.geometry.maps.landscape import Landscape
from gdplan.language import notation
from gdplan.language.numerals import NumberStyle
from gdplan.language.phrases import Formula, number
from gdplan.language.styles import Styles
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.plan import Plan, Planner

KINDS = ("ridge", "lasso")
STOPS = 100


@dataclass(frozen=True, eq=False)
class Shrinking:
    """The optimum at each of a rising series of λ."""

    kind: str
    formula: Formula
    strengths: Array
    optima: Array
    style: NumberStyle

    @property
    def opening(self) -> float:
        """The share of the series that shows the touch, and not yet a weight at zero."""
        return min(0.3, 0.6 * float(np.append(self.optima.all(axis=1), False).argmin()) / len(self.optima))


@dataclass(frozen=True, eq=False)
class RegularizationPlan(Plan):
    landscape: Landscape
    styles: Styles
    paths: tuple[Shrinking, ...]  # by KINDS


def plan(planner: Planner) -> RegularizationPlan:
    whole = planner.run.linear
    if len(whole.weights) < 2:
        raise InputError("The scene regularization shows two weights shrinking. Give two x columns: --x A --x B.")
    planner = planner.on_fit(whole.narrowed(planner.run.two_weights, ridge=0, lasso=0))
    fit = planner.run.fit
    best = fit.optimum.params
    if not fit.optimum.exists or not best.any():
        raise InputError("The scene regularization needs a best fit away from zero to shrink, and this data has none.")

    all_zero = float(np.abs(fit.gradient(np.zeros(2))).max())  # lasso's λ at which both weights are
    trials = all_zero * np.linspace(0, 1, 41)[1:]
    one_zero = next(
        strength for strength in trials if strength == all_zero or not fit.optimum_with(lasso=strength).all()
    )
    lasso_end = one_zero + 0.3 * (all_zero - one_zero)
    # At the optimum 2λw = −∇L: this is the λ at which ridge has shrunk the weights to about a third.
    ridge_end = float(np.linalg.norm(fit.gradient(best / 3)) / (2 * np.linalg.norm(best / 3)))
    penalties = ("({w}^2 + {b}^2)", "(abs({w}) + abs({b}))")
    paths, styles = [], Styles.between(fit, np.zeros(2))
    for kind, end, penalty in zip(KINDS, (ridge_end, lasso_end), penalties, strict=True):
        style = NumberStyle(2 - magnitude(end))
        strengths = np.round(round_significant(end, 2) * np.linspace(0, 1, STOPS) ** 1.5, style.decimals)
        optima = np.array([fit.optimum_with(**{kind: strength}) if strength else best for strength in strengths])
        if len(zeroed := np.flatnonzero(~optima.all(axis=1))) and zeroed[-1]:  # a weight can come back from zero
            strengths, optima = strengths[: zeroed[-1] + 1], optima[: zeroed[-1] + 1]
        paths.append(Shrinking(kind, planner.formula(f"{{L}}_0 + lambda {penalty}"), strengths, optima, style))
        planner.label(kind)
        first, second = (
            number(each(value), role)
            for each, value, role in zip(styles.params, optima[-1], PARAMETER_ROLES, strict=True)
        )
        strength = number(style(strengths[-1]), Role.RATE)
        planner.label(f"{kind}_end", "regularization.label_end", value=strength, first=first, second=second)

    zeros = paths[1].optima[-1] == 0
    dense = paths[0].optima[-1].all()
    bare_loss = notation.of(planner.run.lesson).write("loss", "0", Role.LOSS)
    for beat in ("penalty", "circle", "ridge", "diamond"):
        planner.say(beat, "" if dense else "zero", bare_loss=bare_loss)
    planner.ask("ask_corner")
    name = planner.script.values["slope" if zeros[0] else "intercept"]
    planner.say("lasso", "both" if zeros.all() else "" if zeros.any() else "neither", name=name)
    planner.say("compare", "" if dense and zeros.any() else "alike")
    for label in ("strength", "strength_axis", "weight"):
        planner.label(label)
    radius = float(np.abs(best).sum())
    core = Window.around(
        np.vstack([0.9 * radius * np.vstack([np.eye(2), -np.eye(2)]), 1.35 * best, radius * np.diag(np.sign(best))]),
        0.1,
    )
    landscape = Landscape(fit, core, np.ones(2), float(fit.value(np.zeros(2))), 8).with_levels(1.5, 8)
    return RegularizationPlan(planner.frame(planner.notes(rows=False)), landscape, styles, tuple(paths))
