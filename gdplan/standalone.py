"""What a picture needs to know of a trajectory that comes with no lesson."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from gdcore import InputError, Outcome, Trajectory, Window
from gdcore.landscape.field import loss_slice
from gdcore.landscape.framing import points_to_show
from gdplan.explainers.explainer import LAYERS, LINEAR, ROWS
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.network.wiring import Wiring
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import script_for
from gdplan.language.phrases import Phrase, words
from gdplan.language.styles import Styles
from gdplan.lesson.settings import Lesson
from gdplan.plan import Planner
from gdplan.plans.regression import slice_windows
from gdplan.run import Run
from gdplan.trials.reruns import lowest_point

LEAST_SPAN = 3.0  # of a network's parameter in view: its inputs are near unit size
RUNAWAY = 20  # a network's path is followed to this many times its first loss

_notations: dict[Trajectory, Mapping[str, object]] = {}


class Defaults:
    """The trajectory as the run of a lesson that chooses nothing else. Pieces are worked out when asked for."""

    def __init__(self, trajectory: Trajectory) -> None:
        self.run = Run(Lesson.model_validate({}).model_copy(update=_notations.get(trajectory)), trajectory)
        self.script = script_for(self.run)

    def planner(self, scene: str) -> Planner:
        return Planner(scene, self.run, self.script)

    def need_data(self, picture: str) -> None:
        if ROWS not in self.run.explainer.offers:
            raise InputError(f"{picture} is about rows of data, and this run descends a function.")

    def need_linear(self, picture: str) -> None:
        self.need_data(picture)
        if LINEAR not in self.run.explainer.offers:
            raise InputError(f"{picture} takes a run on a gdcore.LineFit. NetworkDiagram shows a network or softmax.")

    @cached_property
    def labels(self) -> Mapping[str, Phrase]:
        return self.planner("").labels

    @cached_property
    def notes(self) -> tuple[Phrase, ...]:
        """What a picture of the parameters must admit."""
        return tuple(self.planner("").notes(rows=False))

    @cached_property
    def row_notes(self) -> tuple[Phrase, ...]:
        """What a picture of the rows, in their own units, must admit."""
        return tuple(self.planner("").notes(coordinates=False))

    @cached_property
    def styles(self) -> Styles:
        return Styles.of(self.run)

    @cached_property
    def name(self) -> Phrase:
        """Among other runs."""
        values = self.script.values
        return values["optimizer"] + words(", ") + values["eta"] + words(" = ") + values["lr"]

    def position_of(self, parameter: int | str) -> int:
        names = self.run.objective.names
        if parameter not in (*names, *range(len(names))):
            raise InputError(f"This run's parameters are {', '.join(names)}, so it has none called {parameter!r}.")
        return names.index(parameter) if isinstance(parameter, str) else parameter

    def slice_window(self, axis: int) -> Window:
        """A view of the loss over one parameter."""
        trajectory, objective = self.run.trajectory, self.run.objective
        if not objective.charted:
            points = trajectory.params[np.logical_and.accumulate(trajectory.losses <= RUNAWAY * trajectory.losses[0])]
            span = Window.around(points, 0.3, at_least=LEAST_SPAN).span(axis)
        elif objective.convex:
            return slice_windows(objective, points_to_show(trajectory), range(objective.size), 1.3, 0.1)[axis]
        else:
            points, span = points_to_show(trajectory), Landscape.of(self.run).core.span(axis)
        stops = np.vstack([self.run.start, points[:: len(points) // 12 + 1], points[-1:]])
        curves = np.array([loss_slice(objective, stop, axis, span)[:, 1] for stop in stops])
        met = objective.value(stops)
        low, high = min(np.nanmin(curves), met.min()), max(np.nanquantile(curves, 0.7), met.max())
        rise = high - low or 1.0
        return Window.of(span, (low - 0.06 * rise, high + 0.25 * rise))

    @cached_property
    def scatter(self) -> Scatter:
        room = 2.0 if self.run.outcome == Outcome.DIVERGED else 0.7
        return self.planner("").scatter(self.run.trajectory.params[:4], room)

    @cached_property
    def wiring(self) -> Wiring:
        if LAYERS not in self.run.explainer.offers:
            raise InputError("NetworkDiagram takes a run on a gdcore.NetworkFit or a gdcore.SoftmaxFit.")
        return Wiring.of(self.planner("network"), lowest_point(self.run.trajectory))


def use_notation(run: Trajectory, settings: Mapping[str, object]) -> None:
    """Pictures of a lesson's own run are to have its symbols. Call it before any is made."""
    _notations[run] = settings


def defaults_for(run: Trajectory) -> Defaults:
    if not isinstance(run, Trajectory):
        raise InputError(f"A picture takes the run that gdcore.descend returns, not a {type(run).__name__}.")
    return _defaults_for(run)


_defaults_for = lru_cache(maxsize=8)(Defaults)
