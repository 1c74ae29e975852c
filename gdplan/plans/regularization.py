"""As λ grows, the optimum slides toward zero along ridge's circle and lasso's diamond."""

from dataclasses import dataclass

import numpy as np

from gdcore import InputError, Window
from gdcore.arrays import Array, magnitude, round_significant
from gdplan.geometry.landscape import Landscape
from gdplan.language.numerals import NumberStyle
from gdplan.language.phrases import Formula
from gdplan.language.styles import Styles
from gdplan.plan import Plan, Planner

KINDS = ("ridge", "lasso")
STOPS = 100


@dataclass(frozen=True, eq=False)
class Shrinking:
    """The optimum at each of a rising series of λ."""

    formula: Formula
    strengths: Array
    optima: Array
    style: NumberStyle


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
    paths = []
    for kind, end, penalty in zip(KINDS, (ridge_end, lasso_end), penalties, strict=True):
        style = NumberStyle(2 - magnitude(end))
        strengths = np.round(round_significant(end, 2) * np.linspace(0, 1, STOPS) ** 1.5, style.decimals)
        optima = np.array([fit.optimum_with(**{kind: strength}) if strength else best for strength in strengths])
        paths.append(Shrinking(planner.formula(f"{{L}}_0 + lambda {penalty}"), strengths, optima, style))
        planner.label(kind)

    zeros = paths[1].optima[-1] == 0
    for beat in ("penalty", "circle", "ridge", "diamond"):
        planner.say(beat)
    planner.say(
        "lasso", "both" if zeros.all() else "", name=planner.script.values["slope" if zeros[0] else "intercept"]
    )
    planner.label("strength")
    radius = float(np.abs(best).sum())
    core = Window.around(
        np.vstack([0.9 * radius * np.vstack([np.eye(2), -np.eye(2)]), 1.35 * best, radius * np.diag(np.sign(best))]),
        0.04,
    )
    landscape = Landscape(fit, core, np.ones(2), float(fit.value(np.zeros(2))), 8)
    return RegularizationPlan(
        planner.frame(planner.notes(rows=False)), landscape, Styles.between(fit, np.zeros(2)), tuple(paths)
    )
