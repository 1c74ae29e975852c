"""Why a runner did as it did, where its path and the ground show it."""

import numpy as np

from gdcore import Trajectory
from gdcore.arrays import lengths_of
from gdplan.geometry.maps.ravine import ROUNDEST, runs_at_a_slant

NEAR, PAST = 0.1, 0.05  # of the way from the start to the minimum


def reason_for(run: Trajectory, finish: float, soonest: float) -> str | None:
    """The variant of a sentence. Only a quadratic loss in two parameters has one valley that explains a whole path."""
    problem, rule = run.objective, run.method.optimiser
    if not problem.max_stable_lr or problem.size != 2 or problem.shrinkage is not None or run.stop == "diverged":
        return None
    if run.method.batches or run.method.schedule.varies or soonest in (0, np.inf):
        return None
    offsets = run.params - problem.optimum.params
    way, curvature = lengths_of(offsets), problem.curvature
    is_behind, has_velocity = finish > 1.3 * soonest, getattr(rule, "momentum", 0) > 0
    arrival = int(np.argmax(way < NEAR * way[0]))
    if has_velocity and is_behind and 0 < arrival < finish / 2 and (offsets @ offsets[0]).min() < -PAST * way[0] ** 2:
        return "swings"
    if rule.name == "rmsprop" and finish == np.inf and arrival and (np.diff(run.losses[-10:]) > 0).any():
        return "jitters"
    if curvature.condition < ROUNDEST or abs(offsets[0] @ curvature.flat) < 0.5 * way[0]:
        return None
    if rule.adaptive and runs_at_a_slant(curvature.root):
        return "slanted" if is_behind else None
    if rule.adaptive:
        return None if not arrival else "both" if has_velocity else "scales"
    if has_velocity:
        plain_pace = run.lr * curvature.lowest
        return "gathers" if arrival and (1 - plain_pace) ** arrival > 3 * NEAR else None
    return "crawls" if is_behind and run.lr > 0.4 * problem.max_stable_lr else None
