"""A lesson worked out: its objective, its descent and what happened."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import gdcore
from gdcore import Function, LineFit, Objective, Outcome, Trajectory, Window
from gdcore.analysis.automatic import automatic_budget, automatic_lr, random_start
from gdcore.analysis.outcome import passes_saddle
from gdcore.descent.loop import iterate
from gdcore.optimisers import optimiser_named
from gdplan.lesson.data import dataset_of
from gdplan.lesson.settings import Lesson

REFERENCE_STEPS = 200


@dataclass(frozen=True, eq=False)
class Run:
    lesson: Lesson
    trajectory: Trajectory

    @classmethod
    def of(cls, lesson: Lesson) -> "Run":
        optimiser = optimiser_named(lesson.optimizer, lesson.momentum, lesson.beta2)
        start = None if isinstance(lesson.start, str) else lesson.start
        objective = _objective(lesson, start)
        if lesson.start == "random":
            start = tuple(random_start(objective, lesson.seed).tolist())
            objective = _objective(lesson, start) if lesson.function else objective
        settings = (lesson.lr, start, lesson.steps, lesson.tolerance, optimiser, lesson.batch_size, lesson.seed)
        return cls(lesson, gdcore.descend(objective, *settings))

    @property
    def objective(self) -> Objective:
        return self.trajectory.objective

    @property
    def has_data(self) -> bool:
        return isinstance(self.objective, LineFit)

    @property
    def fit(self) -> LineFit:
        assert isinstance(self.objective, LineFit)
        return self.objective

    @property
    def start(self) -> np.ndarray:
        return self.trajectory.params[0]

    @cached_property
    def outcome(self) -> Outcome:
        return gdcore.outcome_of(self.trajectory)

    @property
    def journey(self) -> str:
        """What to say of the way down: the outcome, unless something on the way is more telling."""
        return "saddle" if self.outcome != Outcome.DIVERGED and passes_saddle(self.trajectory) else self.outcome

    @property
    def parameter_names(self) -> tuple[str, str]:
        """As column headings; the same in every notation, so that programs can rely on them."""
        return ("x", "y") if not self.has_data else ("w", "b") if self.fit.data.columns == 1 else ("w1", "w2")

    @cached_property
    def good_lr(self) -> float:
        return automatic_lr(self.objective, self.start, self.trajectory.method)

    @cached_property
    def typical(self) -> "Run":
        """The same lesson at the automatic rate: what the camera is aimed by."""
        method, steps = self.trajectory.method, REFERENCE_STEPS
        if self.objective.home:
            steps = automatic_budget(self.objective, self.start, method, self.good_lr)[0]
        return Run(self.lesson, iterate(self.objective, method, self.good_lr, self.start, steps))

    @property
    def resolved(self) -> Lesson:
        """The lesson with every choice written out."""
        trajectory = self.trajectory
        chosen = {
            "scale": self.fit.scaling.name if self.has_data else "auto",
            "lr": trajectory.lr,
            "start": tuple(self.start.tolist()),
            "steps": trajectory.budget,
            "tolerance": trajectory.tolerance,
        }
        return self.lesson.model_copy(update=chosen)


def _objective(lesson: Lesson, start: tuple[float, ...] | None) -> Objective:
    if lesson.function is not None:
        return Function(lesson.function, Window.of(*lesson.window) if lesson.window else None, start)
    model = (lesson.loss, lesson.scale, lesson.intercept, lesson.huber_delta, lesson.ridge, lesson.lasso)
    return LineFit(dataset_of(lesson), *model)
