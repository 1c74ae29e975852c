"""A plane through a network's loss. Nothing is known of it beforehand, so it is sampled."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.curvature import Curvature, hessian_at
from gdcore.analysis.outcome import Outcome, outcome_of
from gdcore.arrays import Array, frozen
from gdcore.descent.descending import descend
from gdcore.descent.trajectory import Trajectory
from gdcore.landscape.field import Field
from gdcore.landscape.plane import Plane, path_directions
from gdcore.landscape.window import Window
from gdcore.problems.problem import Optimum

COSTLY = 20_000  # an effort past which a grid of losses is read off the survey, and not worked out again
SURVEY_GRID, SURVEY_EFFORT = 61, 1.5e8
SURVEYED = (2.4, 1.2)  # times the home's size: as wide as a map that fills the frame


class SurveyedPlane(Plane):
    """Its `optimum` is just where the run ended. Its home holds the path.

    Swapping or negating units changes no prediction, so a network's valley has twins. Where one lies behind the
    start, the home holds that too.
    """

    home: Window
    charted = convex = certain = False

    def __init__(self, run: Trajectory, directions: Array, names: Sequence[str], origin: Array) -> None:
        self.whole, self.origin, self.directions, self.names = run.objective, origin, directions, tuple(names)
        self.effort, self.smooth = run.objective.effort, run.objective.smooth
        path = self.coordinates(run.params)
        self.optimum = Optimum(frozen(path[-1]), float(run.losses[-1]), exists=False)
        self.home = _home_of(path, behind=1.4)
        if self.effort >= COSTLY or len(self.hollows) < 2:
            self.home = _home_of(path, behind=0.45)
        self.reach = float(self.home.size.min() / 4)
        self.curvature = Curvature.as_bowl(hessian_at(self, path[-1], 0.1 * self.reach))

    @classmethod
    def of_path(cls, run: Trajectory) -> "SurveyedPlane":
        """A run that stalls has no directions of its own. It gets those of one from a random start."""
        end = run.params[-1]
        if outcome_of(run) != Outcome.STALLED:
            return cls(run, path_directions(run, end), ("p", "q"), end)
        other = descend(run.objective, start="random")
        plane = cls(run, path_directions(other, end), ("p", "q"), end)
        far = np.abs(plane.coordinates(np.vstack([other.params, run.params]))).max()
        plane.home = Window.centred(np.zeros(2), max(far, 1.0) * np.array([2.6, 2.0]))
        return plane

    @classmethod
    def through_both_ends(cls, run: Trajectory) -> "SurveyedPlane":
        """It holds the start too, so that the ground there slopes as the first gradient says."""
        end = run.params[-1]
        if outcome_of(run) == Outcome.STALLED or not (length := np.linalg.norm(end - run.params[0])):
            return cls.of_path(run)
        first, usual = (end - run.params[0]) / length, path_directions(run, end)
        aside = usual - np.outer(usual @ first, first)
        second = max(aside, key=np.linalg.norm)
        return cls(run, np.array([first, second / np.linalg.norm(second)]), ("p", "q"), end)

    @classmethod
    def of_axes(cls, run: Trajectory, axes: Sequence[int]) -> "SurveyedPlane":
        directions, end = np.eye(run.objective.size)[list(axes)], run.params[-1]
        return cls(run, directions, [run.objective.names[axis] for axis in axes], end - end @ directions.T @ directions)

    def value(self, params: ArrayLike) -> Array:
        points = np.asarray(params, dtype=float)
        if self.effort < COSTLY or points.size < 400 or not self._surveyed.holds(points).all():
            return super().value(points)
        return self._survey.at(points)

    def moved_to(self, params: Array) -> Plane:
        other = super().moved_to(params)
        vars(other).pop("_survey", None)
        return other

    @property
    def knee(self) -> float:
        """A rise in the loss that is small beside what there is to learn."""
        return 0.06 * self.whole.uninformed_loss

    @property
    def hollows(self) -> Array:
        """The lowest point of each valley in its home, where a ridge plainly parts it from the others."""
        from scipy.ndimage import label, minimum_position

        field = _sampled(self, self.home)
        low, inner = field.span[0], (slice(3, -3),) * 2
        if (depth := self.whole.uninformed_loss - low) < 2 * self.knee:
            return np.empty((0, 2))
        valleys, _ = label(field.losses < low + 0.6 * depth, np.ones((3, 3)))
        deep = np.unique(valleys[inner][field.losses[inner] < low + 0.3 * depth])
        places = minimum_position(field.losses[inner], valleys[inner], deep) if len(deep) else []
        return np.reshape([field.points[inner][place] for place in places], (-1, 2))

    @property
    def bulges(self) -> bool:
        """Whether somewhere in its home the ground plainly rises above a chord, as no bowl's does."""
        losses = Field.sample(self, self.home, 41).losses
        humps = (each[8:-8] - (each[:-16] + each[16:]) / 2 for each in (losses, losses.T))
        return bool(max(each.max() for each in humps) > 0.1 * self.whole.uninformed_loss)

    @property
    def _surveyed(self) -> Window:
        return Window.centred(self.home.centre, self.home.size * SURVEYED)

    @cached_property
    def _survey(self) -> Field:
        count = int(np.clip(np.sqrt(SURVEY_EFFORT / self.effort), 20, SURVEY_GRID))
        return Field(self._surveyed, frozen(self.whole.value(self.point(self._surveyed.grid(count)))))


@lru_cache(maxsize=4)
def _sampled(plane: Plane, window: Window) -> Field:
    return Field.sample(plane, window, SURVEY_GRID)


def _home_of(path: Array, behind: float) -> Window:
    start, end = path[0], path[-1]
    around = Window.around(np.vstack([path, start - behind * (end - start), end + 0.3 * (end - start)]), 0.08)
    return around.grown_to((1.3, 1.0)) if around.size.max() > 2 else Window.centred(around.centre, np.array([2.6, 2.0]))
