"""The path on the contour map."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Window
from gdcore.arrays import Array
from gdplan import notation
from gdplan.landscape import Landscape
from gdplan.look import PARAMETER_ROLES
from gdplan.numerals import numeral
from gdplan.phrases import Formula, number
from gdplan.plan import Descent, Plan, Planner, Scatter
from gdplan.values import count

ASPECT = 1.45  # of the map, near enough to judge how long an arrow will look
SHORTEST_ARROW, SHORTEST_FIRST_STEP = 0.035, 0.13  # of the map's height
SLOW_ARROWS, CLOSE_ARROWS = 8, 8


@dataclass(frozen=True, eq=False)
class CloseUp:
    window: Window
    until_step: int


@dataclass(frozen=True, eq=False)
class ContourPlan(Plan):
    descent: Descent
    scatter: Scatter
    landscape: Landscape
    arrow_steps: np.ndarray  # the steps that arrows join
    slow_until: int  # arrows up to this step are drawn one at a time
    components: tuple[Formula, Formula]
    first_step_view: Window | None  # where the first step is too short or too long for the whole map
    close_up: CloseUp | None


def plan(planner: Planner) -> ContourPlan:
    run = planner.run
    trajectory, every = run.trajectory, run.lesson.arrow_every
    landscape = Landscape.of(run)
    window = landscape.window(ASPECT)
    arrow_steps = np.unique(np.append(np.arange(0, trajectory.steps, every), trajectory.steps))
    corners = trajectory.params[arrow_steps]
    visible = _lengths(corners, window) >= SHORTEST_ARROW
    slow = min(int(np.logical_and.accumulate(visible & window.holds(corners[:-1])).sum()), SLOW_ARROWS)

    first_step = -trajectory.lr * trajectory.gradients[0]
    explains = run.outcome != Outcome.RESTING and trajectory.steps > 0 and bool(window.holds(corners[0]))
    first_step_view = close_up = None
    planner.say("map")
    planner.say("marks")
    if explains:
        planner.say("directions")
        planner.say("gradient", "" if landscape.one_scale else "stretched")
        planner.say("flip")
        fits = bool(window.holds(trajectory.params[1]))
        if fits and 1e-9 < _lengths(trajectory.params[:2], window)[0] < SHORTEST_FIRST_STEP:
            first_step_view = Window.around(trajectory.params[:2], 0.9)
        if fits:
            planner.say("components", "zoomed" if first_step_view else "")
    if slow > 1 or (slow and (every > 1 or "components" not in planner.beats)):
        grouped = "grouped" if every > 1 else "diverged" if run.outcome == Outcome.DIVERGED else ""
        planner.say("arrows", grouped, every=count(every))
    slow = max(slow, int("components" in planner.beats and every == 1))
    if run.outcome not in (Outcome.DIVERGED, Outcome.RESTING) and slow < len(visible) and not visible[slow]:
        close_up = _close_up(corners[slow:], arrow_steps[slow:], window, landscape)
    if close_up:
        planner.say("zoom")
    if (close_up.until_step if close_up else arrow_steps[slow]) < trajectory.steps:
        planner.say("descent", run.outcome)
    planner.say("result", run.outcome)

    first, second = (
        planner.formula(
            f"-{{eta}} {notation.partial('{L}', parameter)} = {{change}}", change=number(numeral(change, 3), role)
        )
        for parameter, change, role in zip(("{w}", "{b}"), first_step, PARAMETER_ROLES, strict=True)
    )
    planner.label("gradient")
    notes = [] if landscape.one_scale else [planner.script("note.two_scales")]
    return ContourPlan(
        planner.frame(*notes),
        Descent.of(planner),
        Scatter.of(planner, trajectory.params[:1]),
        landscape,
        arrow_steps,
        int(arrow_steps[slow]),
        (first, second),
        first_step_view,
        close_up,
    )


def _lengths(points: Array, window: Window) -> Array:
    """Of the moves between the points, as shares of the map's height."""
    moves = np.clip(np.diff(points, axis=0) / window.size, -10, 10)
    return np.linalg.norm(moves * (ASPECT, 1.0), axis=1)


def _close_up(corners: Array, steps: np.ndarray, window: Window, landscape: Landscape) -> CloseUp | None:
    """A view in which the next few arrows are long enough to see."""
    corners, steps = corners[: CLOSE_ARROWS + 1], steps[: CLOSE_ARROWS + 1]
    view = Window.around(corners, 0.22, at_least=1e-7 * window.size)
    lengths = _lengths(corners, landscape.widened(view, ASPECT))
    readable = int(np.logical_and.accumulate(lengths >= SHORTEST_ARROW).sum())
    magnification = window.size[1] / landscape.widened(view, ASPECT).size[1]
    return CloseUp(view, int(steps[readable])) if readable and magnification > 1.8 else None
