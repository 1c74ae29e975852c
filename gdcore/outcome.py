"""What happened to a descent, in a lecturer's terms. The stop reason only says why it ended."""

from enum import StrEnum

import numpy as np

from gdcore.arrays import Mask
from gdcore.trajectory import Trajectory

ARRIVED = 0.02  # of the distance from the start to the optimum
CRAWL = 0.04  # a last step shorter than this share of the distance left


class Outcome(StrEnum):
    CONVERGED = "converged"
    OVERSHOT = "overshot"  # zigzagged across the valley, and arrived
    BOUNCING = "bouncing"  # still zigzagging at the end
    CRAWLING = "crawling"
    UNFINISHED = "unfinished"  # moving well when the run ended
    HOVERING = "hovering"  # a loss with a sharp bottom never settles at a fixed rate
    DIVERGED = "diverged"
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


def steps_to_get_down(trajectory: Trajectory, share: float = 0.002) -> float:
    """After how many steps the loss stays within this share of the way from the lowest to the first."""
    excess = trajectory.losses - trajectory.objective.optimum.loss
    above = np.flatnonzero(excess > share * excess[0])
    last = int(above[-1]) if len(above) else -1
    return np.inf if last == trajectory.steps else last + 1


def outcome_of(trajectory: Trajectory) -> Outcome:
    if trajectory.stop == "diverged":
        return Outcome.DIVERGED
    objective, params = trajectory.objective, trajectory.params
    distances = np.linalg.norm(params - objective.optimum.params, axis=1)
    excess = trajectory.losses - objective.optimum.loss
    negligible = 1e-9 * objective.reach
    if distances.max() <= negligible:
        return Outcome.RESTING
    if trajectory.steps == 0:
        return Outcome.UNFINISHED if trajectory.gradients[0].any() else Outcome.RESTING

    crossed = overshoots(trajectory, np.arange(trajectory.steps))
    recent = max(2, trajectory.steps // 10)
    moves = np.linalg.norm(np.diff(params[-recent - 1 :], axis=0), axis=1)
    settled = trajectory.stop == "converged" or moves[-1] <= negligible
    rising = np.diff(trajectory.losses[-recent - 1 :]) > -1e-12 * trajectory.losses[-1]
    if objective.max_stable_lr is None and not settled and rising.any():
        headway = np.linalg.norm(params[-1] - params[-len(moves) - 1 + len(moves) % 2])
        if headway < 0.2 * moves.sum() and headway < max(moves.max(), 0.02 * distances[-1]) * 2:
            return Outcome.HOVERING
    # The second test is for a flat bottom, where `optimum` is one of many.
    near = distances[-1] <= ARRIVED * distances[0] and excess[-1] <= ARRIVED * excess[0]
    if near or (objective.max_stable_lr is None and excess[-1] <= 1e-9 * excess[0]):
        return Outcome.OVERSHOT if crossed[:3].any() else Outcome.CONVERGED
    if crossed[-1] and moves[-1] > CRAWL * distances[-1]:
        return Outcome.BOUNCING
    return Outcome.CRAWLING if moves[-1] < CRAWL * distances[-1] else Outcome.UNFINISHED
