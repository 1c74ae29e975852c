"""What happened to a descent, in a lecturer's terms. The stop reason only says why it ended."""

from enum import StrEnum

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.descent.trajectory import Trajectory
from gdcore.objective import Objective

ARRIVED, VISIBLE = 0.006, 0.02  # of the distance from the start to the optimum
CRAWL = 0.04  # a last step shorter than this share of the distance left


class Outcome(StrEnum):
    CONVERGED = "converged"
    OVERSHOT = "overshot"  # zigzagged across the valley, and arrived
    BOUNCING = "bouncing"  # still zigzagging at the end
    CRAWLING = "crawling"
    UNFINISHED = "unfinished"  # moving well when the run ended
    HOVERING = "hovering"  # a sharp bottom, or noisy steps, keep it from settling
    DIVERGED = "diverged"
    SHORT = "short"  # ended on its way, and not toward the lowest ground
    LOCAL = "local"  # settled in a minimum that is not the lowest
    STALLED = "stalled"  # on a saddle or a plateau
    ENDLESS = "endless"  # there is no minimum, and the loss goes on falling
    UNDEFINED = "undefined"  # stepped to where the formula has no value
    RESTING = "resting"  # started at the minimum

    @property
    def arrived(self) -> bool:
        return self in (Outcome.CONVERGED, Outcome.OVERSHOT, Outcome.RESTING)


def overshoots(trajectory: Trajectory, steps: np.ndarray | int) -> Mask:
    """Whether the move from each of these steps went past the lowest point in its direction."""
    after = np.minimum(np.add(steps, 1), trajectory.steps)
    move = trajectory.params[after] - trajectory.params[steps]
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.vecdot(move, trajectory.gradients[after]) > 0)


def passes_saddle(trajectory: Trajectory) -> bool:
    """Whether it all but stopped on the way, on ground that curves down, and then picked up again."""
    steepness = np.linalg.norm(trajectory.gradients, axis=1)
    lull = np.minimum(np.maximum.accumulate(steepness), np.maximum.accumulate(steepness[::-1])[::-1]) - 5 * steepness
    step = int(lull.argmax())
    deep = lull[step] > 0.02 * steepness[0]
    return bool(
        trajectory.objective.home and deep and _curvatures(trajectory.objective, trajectory.params[step]).prod() < 0
    )


def steps_to_get_down(trajectory: Trajectory, share: float = 0.002) -> float:
    """After how many steps the loss stays within this share of the way from the lowest to the first."""
    excess = trajectory.losses - trajectory.objective.optimum.loss
    above = np.flatnonzero(excess > share * excess[0])
    last = int(above[-1]) if len(above) else -1
    return np.inf if last == trajectory.steps else last + 1


def outcome_of(trajectory: Trajectory) -> Outcome:
    objective, params, losses = trajectory.objective, trajectory.params, trajectory.losses
    optimum, negligible = objective.optimum, 1e-9 * objective.reach
    if trajectory.stop == "diverged":
        return _runaway(trajectory)
    goal = min(objective.local_minima or (optimum,), key=lambda each: np.linalg.norm(each.params - params[-1]))
    is_minimum = optimum.exists or bool(objective.local_minima)
    is_lowest = optimum.exists and goal.ties(optimum)
    distances, excess = np.linalg.norm(params - goal.params, axis=1), losses - goal.loss
    if is_lowest and distances.max() <= negligible:
        return Outcome.RESTING
    if objective.home and not optimum.exists and not objective.home.holds(params[-1]) and losses[-1] < losses[0]:
        return Outcome.ENDLESS
    if not objective.home and not is_minimum:
        return Outcome.ENDLESS if losses[-1] < losses[0] else Outcome.SHORT
    moves = np.linalg.norm(np.diff(params, axis=0), axis=1)
    crossed = overshoots(trajectory, np.arange(trajectory.steps))
    if _hovers(trajectory, moves, distances):
        return Outcome.HOVERING

    near = distances[-1] <= ARRIVED * distances.max() and excess[-1] <= ARRIVED * excess[0]
    on_flat_bottom = not objective.max_stable_lr and abs(excess[-1]) <= 1e-6 * excess[0]
    if is_minimum and (
        near
        or (on_flat_bottom and (objective.local_minima[1:] or not objective.smooth))
        or distances.max() <= negligible
    ):
        if not is_lowest:
            return Outcome.LOCAL
        return Outcome.OVERSHOT if (crossed & (moves > VISIBLE * distances[0])).any() else Outcome.CONVERGED
    steepness = np.linalg.norm(trajectory.gradients, axis=1)
    if objective.home and steepness[-1] <= 1e-3 * steepness.max() and _curvatures(objective, params[-1]).min() <= 0:
        return Outcome.STALLED
    if not is_lowest:
        return Outcome.SHORT
    if trajectory.steps == 0:
        return Outcome.UNFINISHED if steepness[0] else Outcome.RESTING
    if crossed[-3:].any() and moves[-1] > CRAWL * distances[-1]:
        return Outcome.BOUNCING
    return Outcome.CRAWLING if moves[-1] < CRAWL * distances[-1] else Outcome.UNFINISHED


def _runaway(trajectory: Trajectory) -> Outcome:
    objective, losses = trajectory.objective, trajectory.losses
    if objective.home:
        with np.errstate(all="ignore"):
            following = trajectory.params[-1] - trajectory.lr * trajectory.update_at(trajectory.steps).direction
        if np.abs(following).max() < 1e3 * objective.reach and np.isnan(objective.value(following)):
            return Outcome.UNDEFINED
        if not objective.optimum.exists and losses[-1] < losses[0] and losses[-1] == losses.min():
            return Outcome.ENDLESS
    return Outcome.DIVERGED


def _hovers(trajectory: Trajectory, moves: Array, distances: Array) -> bool:
    """Still moving, about as much as before, around one place near the bottom."""
    recent = max(2, trajectory.steps // 8)
    restless = trajectory.method.batches or trajectory.method.optimiser.adaptive or not trajectory.objective.smooth
    if (
        not restless
        or trajectory.stop == "converged"
        or trajectory.steps < 8
        or moves[-recent:].max() < 1e-6 * distances[0]
    ):
        return False
    losses = trajectory.losses[-2 * recent :]
    rises = (np.diff(losses) > -1e-12 * np.abs(losses[1:])).any()
    fading = moves[-recent:].mean() < 0.6 * moves[-2 * recent : -recent].mean()
    return bool(
        rises and not fading and distances[-recent:].mean() < max(0.1 * distances[0], 3 * moves[-recent:].max())
    )


def _curvatures(objective: Objective, point: Array) -> Array:
    """Both positive in a valley; of opposite signs on a saddle."""
    step = 1e-4 * objective.reach * np.eye(2)
    change = objective.gradient(point + step) - objective.gradient(point - step)
    return np.linalg.eigvalsh(np.nan_to_num(change + change.T))
