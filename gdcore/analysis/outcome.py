"""What happened to a descent, in a lecturer's terms. The stop reason only says why it ended."""

from enum import StrEnum
from weakref import WeakKeyDictionary

import numpy as np

from gdcore.analysis.curvature import hessian_at
from gdcore.arrays import Array, Mask, lengths_of
from gdcore.descent.trajectory import Trajectory
from gdcore.problems.problem import AGREEMENT, Optimum, Problem

VISIBLE = 0.02  # of the distance from the start to the minimum
CRAWL = 0.04  # a last step shorter than this share of the distance left
LEVEL = 0.02  # of all that the loss fell: what it may still fall in its last quarter, and be level
LEARNT_NOTHING = 0.01  # of the loss of a guess that ignores x
GETTING_NOWHERE = 0.3  # of the first loss's height above the lowest


class Outcome(StrEnum):
    CONVERGED = "converged"
    OVERSHOT = "overshot"  # zigzagged across the valley, and arrived
    BOUNCING = "bouncing"  # still zigzagging at the end
    CRAWLING = "crawling"
    UNFINISHED = "unfinished"  # moving well when the run ended
    HOVERING = "hovering"  # came down, but a sharp bottom or noisy steps keep it from settling
    THROWN = "thrown"  # from wall to wall, without coming down
    DIVERGED = "diverged"
    SHORT = "short"  # ended on its way, and not toward the lowest ground
    LOCAL = "local"  # settled in a minimum that is not the lowest
    STALLED = "stalled"  # on a saddle or a plateau
    ENDLESS = "endless"  # no minimum was found, and the loss goes on falling
    UNDEFINED = "undefined"  # stepped to where the formula has no value
    RESTING = "resting"  # started at the minimum
    LEVELLED = "levelled"  # where no optimum is known: the loss came down, and now hardly falls
    FALLING = "falling"  # where no optimum is known: the loss was still coming down

    @property
    def arrived(self) -> bool:
        return self in (Outcome.CONVERGED, Outcome.OVERSHOT, Outcome.RESTING)

    @property
    def went_wild(self) -> bool:
        """Whether its steps were too long for it to come down."""
        return self in (Outcome.DIVERGED, Outcome.THROWN)


_judged: WeakKeyDictionary[Trajectory, Outcome] = WeakKeyDictionary()


def outcome_of(trajectory: Trajectory) -> Outcome:
    if trajectory not in _judged:
        with np.errstate(over="ignore", invalid="ignore"):
            _judged[trajectory] = _runaway(trajectory) if trajectory.stop == "diverged" else _judge(trajectory)
    return _judged[trajectory]


def overshoots(trajectory: Trajectory, steps: np.ndarray | int) -> Mask:
    """Whether the move from each of these steps went past the lowest point in its direction."""
    after = np.minimum(np.add(steps, 1), trajectory.steps)
    move = trajectory.params[after] - trajectory.params[steps]
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.vecdot(move, trajectory.gradients[after]) > 0)


def passes_saddle(trajectory: Trajectory) -> bool:
    """Whether it all but stopped on the way, on ground that curves down, and then picked up again."""
    problem = trajectory.objective
    if problem.convex or not problem.charted:
        return False
    steepness = np.abs(trajectory.gradients).max(axis=1)
    lull = np.minimum(np.maximum.accumulate(steepness), np.maximum.accumulate(steepness[::-1])[::-1]) - 5 * steepness
    step = int(lull.argmax())
    bends = np.linalg.eigvalsh(hessian_at(problem, trajectory.params[step], 1e-4 * problem.reach))
    return bool(lull[step] > 0.02 * steepness[0] and bends[0] < 0 < bends[-1])


def steps_to_get_down(trajectory: Trajectory, share: float = 0.002) -> float:
    """After how many steps the loss stays within this share of the way from the lowest to the first."""
    excess = trajectory.losses - trajectory.objective.optimum.loss
    above = np.flatnonzero(excess > share * excess[0])
    last = int(above[-1]) if len(above) else -1
    return np.inf if last == trajectory.steps or trajectory.stop == "diverged" else last + 1


def _judge(trajectory: Trajectory) -> Outcome:
    problem, optimum = trajectory.objective, trajectory.objective.optimum
    goal = problem.minimum_near(trajectory.params[-1])
    if not problem.charted:
        return Outcome.CONVERGED if goal and _rests_at(trajectory, goal) else _by_its_losses(trajectory)
    is_lowest = goal is not None and optimum.exists and (goal.ties(optimum) or goal.loss < optimum.loss)
    if goal and _rests_at(trajectory, goal):
        return _arrival(trajectory, goal) if is_lowest else Outcome.LOCAL
    if _gets_nowhere(trajectory, goal):
        return Outcome.BOUNCING if trajectory.max_stable_lr else Outcome.THROWN
    if not optimum.exists and _keeps_falling(trajectory, goal):
        return Outcome.ENDLESS
    if not problem.convex and _on_level_ground(trajectory):
        return Outcome.STALLED
    if not goal or not is_lowest or not _same_valley(trajectory, goal):
        return Outcome.SHORT
    if _hovers(trajectory, goal):
        return Outcome.HOVERING
    return _pace(trajectory, goal)


def _by_its_losses(trajectory: Trajectory) -> Outcome:
    """Says nothing of a minimum: a loss that has levelled off may yet fall again."""
    losses, uninformed = trajectory.losses, trajectory.objective.uninformed_loss
    recent = losses[_recent(trajectory)]
    half = max(len(recent) // 2, 1)
    trend, rise = 2 * (recent[:half].mean() - recent[-half:].mean()), (recent - np.minimum.accumulate(recent)).max()
    learnt = min(losses[0], uninformed) - recent[-half:].mean()
    if learnt <= LEARNT_NOTHING * uninformed:
        if rise > 0.05 * uninformed or losses[-1] > 1.05 * losses[0]:
            return Outcome.THROWN
        # Short steps down a slope are not level ground.
        steepness = float(np.abs(trajectory.objective.gradient(trajectory.params[-1])).max())
        level = steepness <= max(0.02 * np.abs(trajectory.gradients).max(), 1e-9 * uninformed)
        if level:
            return Outcome.STALLED if recent[-1] > (1 - LEARNT_NOTHING) * uninformed else Outcome.LEVELLED
        return Outcome.HOVERING if rise > max(trend, 0) else Outcome.FALLING
    if rise > max(trend, LEVEL * learnt):
        return Outcome.HOVERING
    return Outcome.LEVELLED if trend < LEVEL * learnt else Outcome.FALLING


def _arrival(trajectory: Trajectory, goal: Optimum) -> Outcome:
    way, moves = lengths_of(trajectory.params - goal.params), trajectory.step_lengths
    if way.max() <= 1e-9 * trajectory.objective.reach or not moves.any():
        return Outcome.RESTING
    # A step that lands on the bottom can miss it by a rounding error, either way.
    visible = (moves > VISIBLE * way[0]) & (way[1:] > 1e-9 * way[0])
    return Outcome.OVERSHOT if overshoots(trajectory, np.flatnonzero(visible)).any() else Outcome.CONVERGED


def _pace(trajectory: Trajectory, goal: Optimum) -> Outcome:
    """Of a run that is still on its way."""
    if not trajectory.steps:
        return Outcome.UNFINISHED
    last = np.arange(trajectory.steps)[-3:]
    if trajectory.step_lengths[last].max() < CRAWL * lengths_of(trajectory.params[-1] - goal.params):
        return Outcome.CRAWLING
    return Outcome.BOUNCING if overshoots(trajectory, last).any() else Outcome.UNFINISHED


def _recent(trajectory: Trajectory) -> np.ndarray:
    """The last quarter of its steps, and at least five."""
    return np.arange(trajectory.steps + 1)[-max(4, trajectory.steps // 4) - 1 :]


def _is_restless(trajectory: Trajectory) -> bool:
    """Still moving, and not only down."""
    recent = _recent(trajectory)
    moving = np.ptp(trajectory.params[recent], axis=0).any()
    return bool(trajectory.steps >= 4 and moving and (np.diff(trajectory.losses[recent]) >= 0).any())


def _wall_height(problem: Problem, goal: Optimum) -> float:
    """How far above the minimum the loss is plainly bad."""
    walls = goal.params + problem.reach * np.array([[-1.0], [1.0]]) * problem.curvature.steep
    return float(np.nan_to_num(problem.value(walls) - goal.loss).mean())


def _gets_nowhere(trajectory: Trajectory, goal: Optimum | None) -> bool:
    """Crossing the valley to and fro, high above its floor."""
    problem, recent = trajectory.objective, _recent(trajectory)
    if not _is_restless(trajectory) or not overshoots(trajectory, recent).any():
        return False
    heights = trajectory.losses - (goal.loss if goal else min(problem.optimum.loss, trajectory.losses.min()))
    high = abs(heights[0])
    if goal and not trajectory.max_stable_lr:  # from a start at the bottom, any jitter is higher than the start
        high = max(high, _wall_height(problem, goal) / 3)
    return bool(heights[recent].mean() > GETTING_NOWHERE * high)


def _rests_at(trajectory: Trajectory, goal: Optimum) -> bool:
    """Each parameter agrees with the minimum's, not just in passing. A tolerance that is met allows a digit less."""
    settled = trajectory.stop == "converged"
    room = trajectory.objective.resolution(goal.params, 10 * AGREEMENT if settled else AGREEMENT)
    if (np.abs(trajectory.params[-1] - goal.params) > room).any():
        return False
    if settled:
        return True
    nearby = _next_point(trajectory) if trajectory.method.is_plain else trajectory.params[-3:]
    return bool((np.abs(nearby - goal.params) <= room).all())


def _next_point(trajectory: Trajectory) -> Array:
    point, direction = trajectory.params[-1], trajectory.gradients[-1]
    if not trajectory.method.is_plain:
        direction = trajectory.update_at(trajectory.steps).direction
    return point - trajectory.objective.step(point, trajectory.rates[-1], direction)


def _keeps_falling(trajectory: Trajectory, goal: Optimum | None) -> bool:
    """Toward no minimum: one that is known is higher already, or there is none."""
    problem, losses = trajectory.objective, trajectory.losses
    if problem.convex:
        return bool(losses[-1] < losses[0])
    if not losses[-1] < losses[:-1].min(initial=losses[0]):
        return False
    if problem.home and not problem.home.holds(trajectory.params[-1]):
        return goal is None or bool(losses[-1] < goal.loss)
    return goal is None and not _on_level_ground(trajectory)


def _on_level_ground(trajectory: Trajectory) -> bool:
    """All but at a standstill, where the ground does not curve up all round."""
    problem, steepness = trajectory.objective, np.abs(trajectory.gradients).max(axis=1)
    rise = abs(trajectory.losses[0] - problem.optimum.loss)
    if steepness[-1] > 1e-3 * steepness.max() and steepness[-1] * problem.reach > 1e-6 * rise:
        return False
    bends = np.linalg.eigvalsh(hessian_at(problem, trajectory.params[-1], 1e-4 * problem.reach))
    is_higher = not problem.optimum.exists or trajectory.losses[-1] - problem.optimum.loss > 1e-3 * rise
    return bool(is_higher and bends[0] <= 1e-3 * problem.curvature.lowest)


def _same_valley(trajectory: Trajectory, goal: Optimum) -> bool:
    """Whether it can be said to head for this minimum: no other is known, or no ridge stands between."""
    problem = trajectory.objective
    if all(each.ties(goal) for each in problem.local_minima):
        return True
    way = np.linspace(trajectory.params[-1], goal.params, 30)
    return bool((problem.value(way)[1:] <= trajectory.losses[-1]).all())


def _hovers(trajectory: Trajectory, goal: Optimum) -> bool:
    """Low down, moving about as much as before, with the minimum among the places that it visits, or nearly."""
    if trajectory.max_stable_lr or trajectory.steps < 8 or not _is_restless(trajectory):
        return False
    problem, recent = trajectory.objective, _recent(trajectory)
    points, heights, half = trajectory.params[recent], trajectory.losses[recent] - goal.loss, len(recent) // 2
    low = heights.mean() <= GETTING_NOWHERE * _wall_height(problem, goal)
    fading = heights[-half:].mean() < 0.36 * heights[:half].mean()
    if trajectory.method.batches and heights.mean() < goal.loss:
        fading = False  # rows that disagree keep pulling apart, so a lull is only chance
    beside = np.abs(points.mean(axis=0) - goal.params) - 1.5 * np.ptp(points, axis=0)
    return bool(low and not fading and (beside <= 10 * problem.resolution(goal.params)).all())


def _runaway(trajectory: Trajectory) -> Outcome:
    problem, losses = trajectory.objective, trajectory.losses
    if not problem.convex and problem.charted:
        following = _next_point(trajectory)
        loss, gradient = problem.value_and_gradient(following)
        if np.abs(following - trajectory.params[0]).max() < 1e3 * problem.reach and np.isnan([loss, *gradient]).any():
            return Outcome.UNDEFINED
        if not problem.optimum.exists and losses[-1] < losses[0] and losses[-1] == losses.min():
            return Outcome.ENDLESS
    return Outcome.DIVERGED
