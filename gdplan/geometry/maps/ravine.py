"""The bottom of a loss as a ravine, which can be turned against the parameters' axes.

Points are in the ravine's own coordinates: along it and across it, from the minimum.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from gdcore import NetworkFit, Problem, Trajectory, Window
from gdcore.analysis.curvature import Curvature, hessian_at
from gdcore.arrays import Array, frozen, lengths_of, round_within
from gdcore.descent.method import Method
from gdcore.landscape.field import Field
from gdcore.landscape.survey import SurveyedPlane
from gdcore.optimisers import Optimiser
from gdcore.problems.problem import Optimum

#: Ratios of curvatures. Below the first there is little zigzag; above the last, a step gains too little to see.
ROUNDEST, TELLING, NARROWEST = 15.0, 64.0, 160.0
SLANTED = 0.5  # the correlation of the two parameters, beyond which no scaling of each makes the bowl round
UP_THE_WALL = 0.2  # of the way along
LIKE_A_BOWL = 0.03  # the share by which the curvature across may differ from the minimum's
FINISH = 0.03  # of the start's distance from the minimum
STAY = 25  # steps: any fewer, and a swing through the finish could pass for coming to rest
#: Of that distance, for a first step. A longer one could land by luck. Adam keeps up its first pace, and RMSProp not.
LONGEST_STRIDES = {"rmsprop": 0.25, "adam": 0.14}
RINGS = (0.14, 0.32, 0.56, 0.88, 1.3, 1.8, 2.4, 3.1, 4.0, 5.1, 6.5, 8.2)  # their half lengths, in that distance
MOST_TRIED = 24  # of a network's parameters
CROWDING = 12.0  # of the sampled field's rows, toward the ravine's floor


def turned(points: ArrayLike, angle: float) -> Array:
    return np.asarray(points) @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def runs_at_a_slant(root: Array) -> bool:
    """Of a valley in two parameters, from the root of its Hessian."""
    hessian = root.T @ root
    return bool(hessian[0, 1] ** 2 > SLANTED**2 * hessian[0, 0] * hessian[1, 1])


class Ground(Problem):
    """A loss in other coordinates: c stands for origin + c @ directions. Its `optimum` is at c = 0."""

    names = ("p", "q")

    def __init__(self, whole: Problem, origin: Array, directions: Array, curvature: Curvature, reach: float) -> None:
        self.whole, self.origin, self.directions = whole, origin, directions
        self.curvature, self.reach, self.effort = curvature, reach, whole.effort
        self.optimum = Optimum(np.zeros(2), float(whole.value(origin)))

    def value(self, params: ArrayLike) -> Array:
        return self.whole.value(self.origin + np.asarray(params) @ self.directions)

    def gradient(self, params: ArrayLike) -> Array:
        return self.whole.gradient(self.origin + np.asarray(params) @ self.directions) @ self.directions.T

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        loss, gradient = self.whole.value_and_gradient(self.origin + point @ self.directions)
        return loss, gradient @ self.directions.T


class _Crowded(Ground):
    """For sampling: the second coordinate is stretched near the floor, where the contours are thin."""

    def value(self, params: ArrayLike) -> Array:
        return super().value(uncrowded(np.asarray(params)))


def uncrowded(points: Array) -> Array:
    """From the coordinates of `Ravine.field`, to shares of the start's distance."""
    return np.stack([points[..., 0], np.sinh(points[..., 1]) / CROWDING], axis=-1)


@dataclass(frozen=True, eq=False)
class Pose:
    """How the ravine lies on the axes. `width` is a multiple of the one on which it is descended."""

    angle: float
    width: float = 1.0
    is_own: bool = False  # whether the axes are the lesson's own parameters


@dataclass(frozen=True, eq=False)
class Lap:
    """One descent, as far as it is shown."""

    points: Array
    lr: float
    finish: int | None  # the step from which it stays near the minimum

    @property
    def steps(self) -> int:
        return len(self.points) - 1

    def until(self, step: float) -> Array:
        return np.vstack([self.points[: int(step) + 1], self.at(step)])

    def at(self, step: float) -> Array:
        return np.array([np.interp(step, np.arange(self.steps + 1), column) for column in self.points.T])


@dataclass(frozen=True, eq=False)
class Ravine:
    ground: Ground
    start: Array
    best: Array  # the lesson's two parameters at the minimum, in the order of the picture's axes
    order: tuple[int, int]  # which of the two runs across the picture, and which up
    own: Pose
    own_condition: float
    is_close_up: bool  # whether only the ground near the minimum is a bowl

    @classmethod
    def of(cls, problem: Problem, given_start: Array, *, insist: bool) -> "Ravine | None":
        """Of a loss in two parameters. None where its minimum is not rounded in both directions.

        The given start is kept if it shows the ravine well or, with `insist`, at all.
        """
        best = problem.optimum.params
        if isinstance(problem, SurveyedPlane):  # its values may be estimates, and its optimum is only a low point
            problem = Ground(problem.whole, problem.origin, problem.directions, problem.curvature, problem.reach)
            best = _bottom_near(problem, best)
        values, vectors = np.linalg.eigh(hessian_at(problem, best, 1e-4 * problem.reach))
        if problem.convex and problem.max_stable_lr:  # exact, however narrow
            values, vectors = problem.curvature.values[::-1], problem.curvature.directions[::-1].T
        elif not values[0] > 1e-7 * values[1] > 0:
            return None
        condition = float(values[1] / values[0])
        flat = vectors[:, 0] if condition > 1.001 else np.array([1.0, 0.0])
        order = (0, 1) if abs(flat[0]) >= abs(flat[1]) else (1, 0)
        angle = float(np.arctan(flat[order[1]] / flat[order[0]]))
        shown = condition if ROUNDEST <= condition <= NARROWEST else TELLING
        width = float(np.sqrt(shown / condition))
        directions = turned(np.eye(2), angle)[:, order] * [[1.0], [width]]
        curvature = Curvature(values[0] * np.array([shown, 1.0]), np.eye(2)[::-1])
        start = np.linalg.solve(directions.T, given_start - best)
        lowest, highest = (0.06, 0.6) if insist else (0.14, 0.27)
        if not lowest * abs(start[0]) < abs(start[1]) < highest * abs(start[0]):
            start = problem.reach / width * np.array([-1 / UP_THE_WALL, 1.0])
        for halvings in range(14):
            ground = Ground(problem, best, directions, curvature, abs(float(start[1])))
            if _is_a_bowl(ground, frozen(start)):
                own = Pose(angle, width, is_own=True)
                return cls(ground, frozen(start), best[list(order)], order, own, condition, halvings > 0)
            start = start / 2
        return None

    @property
    def is_reshaped(self) -> bool:
        return self.own.width != 1

    @property
    def is_slanted(self) -> bool:
        """As it is first descended."""
        return not self.is_reshaped and runs_at_a_slant(turned(self.ground.curvature.root, self.own.angle))

    @property
    def distance(self) -> float:
        return float(np.hypot(*self.start))

    @property
    def levels(self) -> Array:
        return self.ground.optimum.loss + self.ground.curvature.lowest * (self.distance * np.array(RINGS)) ** 2 / 2

    def field(self) -> Field:
        """Wide enough for any pose. See `uncrowded`."""
        ground, edge = self.ground, float(np.arcsinh(2 * CROWDING))
        crowded = _Crowded(ground.whole, ground.origin, self.distance * ground.directions, ground.curvature, 1.0)
        return Field.sample(crowded, Window.of((-2.8, 2.8), (-edge, edge)), 281, effort=4e7)

    def best_rate(self, pose: Pose, rule: Optimiser, budget: int) -> float:
        """For an adaptive rule: the round rate that finishes soonest on the bowl of the same curvature."""
        first = rule.first_move
        strides = LONGEST_STRIDES[rule.name] * self.distance * 0.7 ** np.arange(7)
        rates = np.array([round_within(stride / first, 0.06 * stride / first) for stride in strides])
        root = turned(self.ground.curvature.root, pose.angle)
        paths = [np.tile(turned(self.start, pose.angle), (len(rates), 1))]
        state = rule.init(paths[0])
        for _ in range(budget + STAY - 1):  # all of the rates at once
            direction, _, state = rule.update(state, paths[-1] @ root.T @ root)
            paths.append(paths[-1] - rates[:, None] * direction)
        ways = lengths_of(np.array(paths)).T
        return float(min(zip(rates, ways, strict=True), key=lambda each: (_finish(each[1]) or np.inf, each[1][-1]))[0])

    def descended(self, pose: Pose, method: Method, lr: float, budget: int) -> tuple[Lap, Trajectory]:
        """On the axes of that pose. The lap ends where it finishes, or else with the budget."""
        ground = self.ground
        curvature = Curvature(ground.curvature.values, turned(ground.curvature.directions, pose.angle))
        directions = turned(np.eye(2), -pose.angle) @ ground.directions
        posed = Ground(ground.whole, ground.origin, directions, curvature, ground.reach)
        run = Trajectory.of(posed, method, lr, turned(self.start, pose.angle), budget + STAY - 1)
        points = turned(run.params, -pose.angle)
        finish = _finish(lengths_of(points))
        return Lap(frozen(points[: (finish or budget) + 1]), lr, finish), run


def _finish(ways: Array) -> int | None:
    """From the distances to the minimum: the first step after which it stays near for a good while."""
    near = np.convolve(ways <= FINISH * ways[0], np.ones(STAY), "valid") == STAY
    return int(near.argmax()) if near.any() else None


def _is_a_bowl(ground: Ground, start: Array) -> bool:
    """Between the start and the minimum, and as far up the other wall."""
    floor = np.outer([0.0, 0.5, 1.0], [start[0], 0.0])
    with np.errstate(all="ignore"):
        below, on_floor, above = (ground.gradient(floor + side * start * (0, 1)) for side in (-1, 0, 1))
        across = np.append(above[:, 1] - on_floor[:, 1], on_floor[:, 1] - below[:, 1]) / start[1]
        along = on_floor[1:, 0] / floor[1:, 0]
        return bool(
            (np.abs(across / ground.curvature.highest - 1) < LIKE_A_BOWL).all()
            and (np.abs(along / ground.curvature.lowest - 1) < 0.4).all()
            and (np.abs(on_floor[:, 1]) < 0.15 * ground.curvature.highest * abs(start[1])).all()
        )


def _bottom_near(ground: Ground, point: Array) -> Array:
    """By Newton's method, with each step cut to the share that ends lowest."""
    for _ in range(20):
        step = np.linalg.pinv(hessian_at(ground, point, 1e-4 * ground.reach)) @ ground.gradient(point)
        tried = point - np.outer([1, 0.5, 0.1, 0.01, 0], step)
        point = tried[ground.value(tried).argmin()]
    return point


def most_telling_pair(problem: Problem) -> tuple[int, int]:
    """The two parameters that, with the others held, make the ravine that is best to look at.

    A network's are sought among its last, in which its loss is convex.
    """
    if problem.charted:
        root, skipped = problem.bottom_curvature.root, 0
        hessian = root.T @ root
    else:
        assert isinstance(problem, NetworkFit)
        widths, end = problem.model.widths, problem.optimum.params
        skipped = problem.size - min((widths[-2] + 1) * widths[-1], MOST_TRIED)
        nudges = 1e-4 * np.eye(problem.size - skipped, problem.size, skipped)
        hessian = (problem.gradient(end + nudges) - problem.gradient(end - nudges))[:, skipped:] / 2e-4
    pairs = np.array(list(combinations(range(len(hessian)), 2)))
    values = np.linalg.eigvalsh(hessian[pairs[:, :, None], pairs[:, None, :]])
    conditions = np.maximum(values[:, 1], 1e-300) / np.maximum(values[:, 0], 1e-12 * np.abs(values[:, 1]) + 1e-300)
    first, second = pairs[np.abs(np.log(conditions / TELLING)).argmin()].tolist()
    return skipped + first, skipped + second
