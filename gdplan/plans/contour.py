"""The path on the contour map."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Outcome, Window
from gdcore.analysis.outcome import overshoots
from gdcore.arrays import Array
from gdplan.explainers.explainer import Definition
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.scatter import Scatter
from gdplan.language import notation
from gdplan.language.named_values import count
from gdplan.language.numerals import numeral, parsed
from gdplan.language.phrases import Formula, number
from gdplan.look import PARAMETER_ROLES
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner
from gdplan.run import Run
from gdplan.working.update_rules import RULES, rule_of

ASPECT = 1.45  # of the map, near enough to judge how long an arrow will look
SHORTEST_ARROW, SHORTEST_FIRST_STEP = 0.05, 0.25  # of the map's height
SLOW_ARROWS, LEVELS = 8, 11


@dataclass(frozen=True, eq=False)
class ContourPlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    landscape: Landscape
    arrow_steps: np.ndarray  # the steps that arrows join
    components: tuple[Formula, Formula]
    close_ups: Mapping[str, Window]  # by beat; every other beat shows the whole map
    stops: Mapping[str, list[int]]  # by beat: the steps to which it draws arrows, one at a time


def map_of(run: Run) -> Landscape:
    landscape = Landscape.of(run)
    if run.objective.home and not run.lesson.window:  # room for the ring of directions
        core, ring = landscape.core, 0.25 * landscape.window(ASPECT).size[1]
        landscape = replace(landscape, core=Window.around([core.low, core.high, run.start - ring, run.start + ring]))
    return landscape.with_levels(ASPECT, LEVELS)


def plan(planner: Planner) -> ContourPlan:
    run = planner.run
    trajectory, every = run.trajectory, run.lesson.arrow_every
    landscape = map_of(run)
    window = landscape.window(ASPECT)
    arrow_steps = np.unique(np.append(np.arange(0, trajectory.steps, every), trajectory.steps))
    close_ups: dict[str, Window] = {}
    stops: dict[str, list[int]] = {"components": [], "memory": [], "arrows": [], "zoom": []}
    moves = run.outcome != Outcome.RESTING and trajectory.steps > 0

    def reached() -> int:
        return max((step for each in stops.values() for step in each), default=0)

    def coming_arrows() -> tuple[np.ndarray, Array]:
        first = np.searchsorted(arrow_steps, reached(), side="right") - 1
        steps = arrow_steps[first : first + SLOW_ARROWS + 1]
        return steps[1:], trajectory.params[steps]

    planner.say("map")
    if moves:
        planner.say("marks", "" if run.objective.optimum.exists else "endless")
    else:
        planner.say("result", *run.verdict)
    # On the path's own plane the ball is above the ground, whose slope is therefore not the one that it feels.
    if moves and window.holds(trajectory.params[0]) and "path" not in run.kinds and trajectory.gradients[0].any():
        planner.say("directions")
        planner.say("gradient", "" if landscape.one_scale or trajectory.method.batches else "stretched")
        planner.say("flip")
        length = _lengths(trajectory.params[:2], window)[0]
        if window.holds(trajectory.params[1]) and length > 1e-7:
            opening = Window.around(trajectory.params[: 4 if every == 1 else 2], 0.45 if every == 1 else 0.9)
            if length < SHORTEST_FIRST_STEP and _magnifies(landscape, opening, window, 1.4):
                close_ups["components"] = opening
            planner.say("components")
            stops["components"] = [1]
            remembers = every == 1 and trajectory.steps > 2 and trajectory.update_at(1).carried.any()
            if remembers and window.holds(trajectory.params[:4]).all():
                planner.say("memory")
                stops["memory"] = [2, 3]
                close_ups |= {"memory": opening} if close_ups else {}
    if moves:
        steps, corners = coming_arrows()
        opening_view = close_ups.get("components") if every == 1 else None
        current = landscape.widened(opening_view, ASPECT) if opening_view else window
        stops["arrows"] = steps[: _readable(corners, current, leaps=opening_view is None)].tolist()
        if stops["arrows"]:
            leaps = (
                run.outcome == Outcome.DIVERGED
                and trajectory.method.is_plain
                and overshoots(trajectory, 0)
                and trajectory.max_stable_lr
            )
            grouped = "grouped" if every > 1 else "diverged" if leaps else ""
            planner.say("arrows", grouped, every=count(every))
            close_ups |= {"arrows": opening_view} if opening_view else {}
        steps, corners = coming_arrows()
        view = Window.around(corners, 0.22, at_least=1e-7 * window.size)
        readable = _readable(corners, landscape.widened(view, ASPECT))
        if (
            readable > 1
            and run.outcome != Outcome.DIVERGED
            and not _readable(corners[1:], current)
            and _magnifies(landscape, view, current, 1.8)
        ):
            close_ups["zoom"], stops["zoom"] = view, steps[:readable].tolist()
            planner.say("zoom")
        if reached() < trajectory.steps:
            planner.say("descent", *run.journey)
        shrinkage = run.whole.objective.shrinkage
        zeroed = (
            run.outcome.arrived and shrinkage is not None and (shrinkage * (trajectory.whole.params[-1] == 0)).any()
        )
        planner.say("result", "zeroed" if zeroed else "", *run.verdict)

    descent = Descent.of(planner)
    changes = trajectory.at(1) - trajectory.params[0]
    plain_rule = rule_of(trajectory) is RULES["gd"]
    first, second = (
        planner.formula(
            (f"-{{eta}} {notation.partial('{L}', parameter)}" if plain_rule else f"Delta {parameter}") + " = {change}",
            change=number(style(change) if parsed(style(change)) else numeral(change, 2), role),
        )
        for parameter, change, role, style in zip(
            ("{w}", "{b}"), changes, PARAMETER_ROLES, descent.styles.params, strict=True
        )
    )
    for name in ("gradient", "carried", "fresh"):
        planner.label(name)
    frame = planner.frame([*planner.notes(moving=True), *planner.scale_notes(landscape)])
    subject = run.explainer.subject(planner.script, trajectory.whole.params[:1])
    return ContourPlan(frame, descent, subject, landscape, arrow_steps, (first, second), close_ups, stops)


def _lengths(points: Array, window: Window) -> Array:
    """Of the moves between the points, as shares of the map's height."""
    moves = np.clip(np.diff(points, axis=0), -10 * window.size, 10 * window.size) / window.size
    return np.linalg.norm(moves * (ASPECT, 1.0), axis=1)


def _magnifies(landscape: Landscape, view: Window, current: Window, least: float) -> bool:
    return bool(least * landscape.widened(view, ASPECT).size[1] < current.size[1])


def _readable(corners: Array, window: Window, *, leaps: bool = False) -> int:
    """How many of the first arrows begin in view and are long enough to see."""
    good = (_lengths(corners, window) >= SHORTEST_ARROW) & window.holds(corners[:-1])
    good &= window.holds(corners[1:]) | leaps & (_lengths(corners, window) > 0.3)  # a leap out of view is worth seeing
    return int(np.logical_and.accumulate(good).sum())
