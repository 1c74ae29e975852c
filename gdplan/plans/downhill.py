"""Descent with one parameter."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore import LineFit, Trajectory, Window
from gdcore.analysis.automatic import automatic_lr
from gdcore.analysis.curvature import hessian_at
from gdcore.analysis.outcome import overshoots
from gdcore.arrays import Array, round_within
from gdcore.descent.method import Method
from gdcore.landscape.plane import Plane
from gdplan.geometry.plots.valley import HEADROOM, Valley
from gdplan.language import notation
from gdplan.language.numerals import exact, numeral, parsed
from gdplan.language.phrases import Formula, Phrase, number, symbol
from gdplan.language.styles import Styles, limit_among
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.run import Run
from gdplan.trials.rate_trials import BOLD, share_of
from gdplan.working.arithmetic import Equation, worked

#: First steps, as shares of the way to the bottom.
SHORTEST, GENTLE, LONGEST, JUST_OVER, LARGE = 0.1, 0.35, 0.85, 1.25, 1.6
ZOOM = 9


@dataclass(frozen=True, eq=False)
class DownhillPlan(Plan):
    styles: Styles
    windows: tuple[Window, Window]  # the whole curve, and a close look at the start
    approach: Trajectory  # from the first guess to where the steps start: as a rule, nowhere
    gentle: Trajectory
    large: Trajectory
    triangle: Array  # a run along the parameter, and the tangent's rise over it
    tighter: Array | None  # the curve in the steepest direction, where it is the reason for a lower limit
    tries: tuple[Phrase, ...]
    rule: Formula
    first_step: Formula


def plan(planner: Planner) -> DownhillPlan:
    run, script = planner.run, planner.script
    fit, axis = run.fit, run.pair[0]
    valley = Valley(fit, run.start, axis)
    if is_nudged := valley.is_low:
        valley = valley.further_up()
    curve = Plane.along(fit, [axis], valley.params_at(valley.bottom))
    steepness = float(fit.gradient(valley.point)[axis])
    whole_way = valley.distance / abs(steepness)  # the rate that would take it to the bottom at once

    def steps_at(rate: float, steps: int) -> Trajectory:
        return curve.lifted(Trajectory.of(curve, Method(), rate, np.array([valley.here]), steps))

    limit = _limit(fit)
    rate = _gentle_rate(run, limit, whole_way)
    gentle = steps_at(rate, int(np.clip(4 * whole_way / rate, 6, 40)))
    large = steps_at(_large_rate(limit, whole_way), 4)
    windows = _windows(valley, steepness)
    tighter = None
    if large.lr > limit:
        across = np.linspace(-1, 1, 81) * np.sqrt(limit * windows[0].size[1])
        heights = valley.loss_at(valley.bottom) + across**2 / limit
        tighter = np.column_stack([valley.bottom + across, heights])

    values = {"w": valley.here, "lr": rate, "steepness": steepness, "next": gentle.params[1, axis]}
    styles, step = Styles.of(run), Equation("next", ("w", "lr", "steepness"), lambda w, lr, slope: w - lr * slope)
    shown = worked(values, [step], {"next": styles.params[0].decimals})
    roles = {"lr": Role.RATE, "steepness": None}
    numbers = {f"{name}_is": number(text, roles.get(name, Role.SLOPE)) for name, text in shown.items()}
    stride = round_within(0.17 * windows[1].size[0], 0.05 * windows[1].size[0])

    moves = np.abs(np.diff(gentle.params[:, axis]))
    planner.say("search", "exact" if fit.max_stable_lr and not fit.lasso else "")
    if is_nudged:
        planner.say("nudge", "" if valley.has_bottom else "level")
    planner.say("hold")
    planner.ask("ask_which_way", "blind")
    planner.say("tangent", "right" if steepness < 0 else "left")
    planner.say("rule", "" if run.chosen_lr in (None, rate) else "borrowed", rate=number(exact(rate), Role.RATE))
    planner.say("steps", "" if (moves[1:5] < 0.98 * moves[:4]).all() else "even")
    planner.say(
        "large",
        "limited" if tighter is not None else "" if overshoots(large, 0) else "short",
        rate=number(exact(large.lr), Role.RATE),
        limit=number(limit_among(limit, [large.lr], round) if limit < np.inf else "∞", Role.RATE),
    )
    (d,), (loss,), (slope,) = (script.values[name] for name in "dLw")
    derivative = symbol(
        f"{d.text}{loss.text}/{d.text}{slope.text}", f"{d.maths} {loss.maths} slash {d.maths} {slope.maths}"
    )
    planner.label("steepness", derivative=derivative)
    planner.labels["steepness_is"] = number(shown["steepness"])
    planner.label("run", change=number(_signed(stride), Role.SLOPE))
    planner.label("rise", change=number(_signed(stride * parsed(shown["steepness"])), Role.LOSS))
    for name in ("felt", "on_tangent", "held", "tighter"):
        planner.label(name)
    stops = np.array([run.start, valley.point])
    approach = replace(gentle, params=stops, losses=fit.value(stops), gradients=fit.gradient(stops))
    return DownhillPlan(
        planner.frame(planner.notes(rows=False)),
        styles,
        windows,
        approach,
        gentle,
        large,
        np.array([stride, stride * steepness]),
        tighter,
        tuple(script(f"downhill.label_{name}") for name in ("one", "ten", "two", "hundred", "twelve", "trillion")),
        planner.formula(notation.update_rule("{w}")),
        planner.formula("{w_is} - {lr_is!} times {steepness_is!} = {next_is}", **numbers),
    )


def _limit(fit: LineFit) -> float:
    """Above this rate, plain descent with every parameter moving cannot settle."""
    if fit.max_stable_lr or fit.lasso or not (fit.smooth and fit.optimum.exists):
        return fit.max_stable_lr or np.inf
    greatest = float(np.linalg.eigvalsh(hessian_at(fit, fit.optimum.params, 1e-6 * fit.reach))[-1])
    return 2 / greatest if greatest > 0 else np.inf


def _gentle_rate(run: Run, limit: float, whole_way: float) -> float:
    """The lesson's own if it takes a few clear steps; else one that is also safe with every parameter moving."""
    own = [run.trajectory.lr] if run.trajectory.method.optimiser.name == "gd" else []
    fitting = round_within(GENTLE * whole_way, 0.06 * whole_way)
    for rate in (*own, automatic_lr(run.fit, run.start), min(fitting, _near(limit))):
        if SHORTEST <= rate / whole_way <= LONGEST and rate < limit:
            return rate
    return fitting


def _large_rate(limit: float, whole_way: float) -> float:
    """One that overshoots and, where there is such a rate, is safe with every parameter moving."""
    fitting = round_within(LARGE * whole_way, 0.06 * whole_way)
    safe = min(fitting, _near(limit))
    return safe if safe >= JUST_OVER * whole_way else fitting


def _near(limit: float) -> float:
    return share_of(limit, BOLD) if limit < np.inf else limit


def _windows(valley: Valley, steepness: float) -> tuple[Window, Window]:
    """A shallow valley on high ground gets an axis that does not start at zero."""
    lowest, height = valley.loss_at(valley.bottom), valley.loss_at(valley.here)
    rise = height - lowest
    floor = 0.0 if lowest < 0.5 * rise else lowest - 0.15 * rise
    whole = valley.window(floor + HEADROOM * (height - floor), floor)
    across = whole.size[0] / ZOOM
    return whole, Window.centred(np.array([valley.here, height]), np.array([across, 0.8 * abs(steepness) * across]))


def _signed(value: float) -> str:
    return ("+" if value > 0 else "") + numeral(value)
