"""A lesson worked out: its problem, its descent and what happened."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import gdcore
from gdcore import AnyFit, InputError, LineFit, Outcome, Problem, Trajectory
from gdcore.analysis.automatic import automatic_batch_size, automatic_budget, automatic_lr
from gdcore.analysis.outcome import passes_saddle
from gdcore.analysis.remedy import Remedy, remedy_for
from gdcore.arrays import Array
from gdcore.optimisers import OPTIMISERS, optimiser_named
from gdcore.parameters import position_of
from gdplan.explainers import explainer_for
from gdplan.explainers.explainer import Explainer
from gdplan.explainers.fit import FitExplainer
from gdplan.explainers.linear import LinearExplainer
from gdplan.explainers.network import NetworkExplainer
from gdplan.language.notation import usual_names
from gdplan.language.phrases import Phrase
from gdplan.language.script import Script
from gdplan.lesson.data import refuse_unnamed_identifier
from gdplan.lesson.problem import problem_of, start_on
from gdplan.lesson.reading import Opened
from gdplan.lesson.settings import Lesson
from gdplan.look import PARAMETER_ROLES

DESCENT_SETTINGS = {"lr", "steps", "tolerance", "batch_size", "seed", "schedule", "warmup", "epochs"}
#: What makes a descent other than plain, or is chosen to suit one that is.
REFINEMENTS = ("optimizer", "momentum", "beta2", "batch_size", "schedule", "warmup", "steps", "epochs", "tolerance")
REFERENCE_STEPS, FURTHER_STEPS = 200, 20_000
#: Where the rate has run out, these would blame the ground for the short steps.
SLOWED_BY_A_DECAY = (Outcome.CRAWLING, Outcome.UNFINISHED, Outcome.HOVERING, Outcome.LEVELLED, Outcome.FALLING)
#: Falls over the last quarter of the steps, as shares of the loss: too slight to be seen, and too plain to be level.
SLIGHT_FALL, PLAIN_FALL = 0.02, 0.1


def _creeps(losses: Array, outcome: Outcome) -> bool:
    """An outcome weighs the last fall against the whole fall, but a viewer weighs it against the loss that is left."""
    before = losses[3 * (len(losses) - 1) // 4]
    if outcome == Outcome.LEVELLED:
        return bool(before - losses[-1] > PLAIN_FALL * before)
    return outcome == Outcome.FALLING and bool(0 < before - losses[-1] < SLIGHT_FALL * before)


def _wants_batches(lesson: Lesson) -> bool:
    """Whether it gives no batch size, though all of its scenes but `batches` are set apart as plain descent."""
    if lesson.batch_size or lesson.optimizer != "gd" or not lesson.plain_scene:
        return False
    return {each.partition(":")[0] for each in lesson.scene or ()} - set(lesson.plain_scene) == {"batches"}


def _with_batch_size(lesson: Lesson, problem: Problem) -> Lesson:
    if _wants_batches(lesson) and isinstance(problem, AnyFit):
        return lesson.model_copy(update={"batch_size": automatic_batch_size(problem.rows)})
    return lesson


@dataclass(frozen=True, eq=False)
class Run:
    lesson: Lesson
    trajectory: Trajectory

    @classmethod
    def of(cls, lesson: Lesson, known: Problem | None = None) -> "Run":
        """`known` is the lesson's problem, where it has been worked out before."""
        problem, start = problem_of(lesson) if known is None else (known, start_on(known, lesson, lesson.start))
        return cls._descended(_with_batch_size(lesson, problem), problem, start)

    @classmethod
    def to_publish(cls, opened: Opened) -> "Run":
        """A stored lesson always opens, so identifiers are refused only in data that is given on top of it."""
        problem, start = problem_of(opened.lesson)
        if "data" in opened.overrides and isinstance(problem, AnyFit):
            refuse_unnamed_identifier(problem.data)
        return cls._descended(_with_batch_size(opened.lesson, problem), problem, start)

    @classmethod
    def _descended(cls, lesson: Lesson, problem: Problem, start: Array) -> "Run":
        # The scene momentum has a use for that setting, even where the lesson's own rule has none.
        has_scene = any(each.partition(":")[0] == "momentum" for each in lesson.scene or ())
        is_for_scene = has_scene and not hasattr(OPTIMISERS[lesson.optimizer], "momentum")
        optimiser = optimiser_named(lesson.optimizer, None if is_for_scene else lesson.momentum, lesson.beta2)
        trajectory = gdcore.descend(
            problem,
            start=start,
            optimizer=optimiser,
            **lesson.model_dump(include=DESCENT_SETTINGS),
        )
        if lesson.loss == "auto" and isinstance(problem, AnyFit):
            lesson = lesson.model_copy(update={"loss": problem.loss.name})
        run = cls(lesson, trajectory)
        run.named_plane()  # a mistake in it is reported whatever is asked for
        return run

    @property
    def objective(self) -> Problem:
        return self.trajectory.objective

    @property
    def whole(self) -> "Run":
        """In all of its parameters."""
        return self

    @cached_property
    def explainer(self) -> Explainer:
        return explainer_for(self.trajectory, self.lesson)

    @property
    def on_rows(self) -> FitExplainer:
        """For the scenes that need rows."""
        assert isinstance(self.explainer, FitExplainer)
        return self.explainer

    @property
    def layered(self) -> NetworkExplainer:
        """For the scenes that need layers."""
        assert isinstance(self.explainer, NetworkExplainer)
        return self.explainer

    @property
    def linear(self) -> LinearExplainer:
        """For the scenes that need a linear model."""
        assert isinstance(self.explainer, LinearExplainer)
        return self.explainer

    @property
    def fit(self) -> LineFit:
        return self.linear.fit

    @property
    def scenes(self) -> tuple[str, ...]:
        """The model's own lecture, with a scene for each further thing that the lesson sets."""
        *own, closing = self.explainer.scenes
        method, problem = self.trajectory.method, self.objective
        topics = {
            "batches": method.batches is not None,
            "momentum": method.optimiser.name != "gd" and problem.size > 1 and problem.smooth and problem.charted,
            "overfitting": isinstance(problem, AnyFit) and problem.validation is not None,
        }
        return (*own, *(scene for scene, is_set in topics.items() if is_set), closing)

    @property
    def start(self) -> Array:
        return self.trajectory.params[0]

    @property
    def pair(self) -> tuple[int, ...]:
        """Where the parameters that texts call {w} and {b} stand in the trajectory."""
        return self.explainer.pair

    def symbol(self, place: int) -> Phrase:
        return self.explainer.symbol(self.pair[place], PARAMETER_ROLES[place])

    def word(self, script: Script, place: int) -> Phrase:
        return self.explainer.word(script, self.pair[place], place)

    @property
    def kinds(self) -> list[str]:
        """What sets the lesson apart from plain descent on a line through named columns, most telling first."""
        method, lasso = self.trajectory.method, self.whole.objective.shrinkage is not None
        descent = {
            "batches": method.batches is not None,
            "lasso": lasso,
            method.optimiser.name: True,
            "adaptive": method.optimiser.adaptive,
            "velocity": hasattr(method.optimiser, "momentum"),
            "scheduled": method.schedule.varies,
            "other": not method.is_plain or lasso or method.schedule.varies,
            "limitless": self.trajectory.max_stable_lr is None,
        }
        return [*self.explainer.kinds, *(kind for kind, holds in descent.items() if holds), *self.explainer.loss_kinds]

    @property
    def outcome(self) -> Outcome:
        return gdcore.outcome_of(self.whole.trajectory)

    @property
    def verdict(self) -> tuple[str, ...]:
        """The variants of a sentence on how it ended, the closest first."""
        run, outcome = self.whole, self.outcome
        if outcome == Outcome.DIVERGED:
            grew = run.trajectory.losses[-1] > run.trajectory.losses[0]
            return (f"diverged_{run.remedy.kind}", *(() if grew else ("diverged_unbounded",)), outcome)
        if outcome == Outcome.ENDLESS:
            return self.explainer.endless(), outcome
        if run.diverges_later:
            return "doomed", outcome
        problem, last = run.objective, run.trajectory.losses[-1]
        if outcome.arrived and problem.home and not problem.home.holds(run.trajectory.params[-1]):
            return "outside", outcome
        if run.trajectory.rate_is_spent and outcome in SLOWED_BY_A_DECAY:
            return "spent", outcome
        if _creeps(run.trajectory.losses, outcome):
            return "creeping", outcome
        # Two losses that read the same would not show what is left to do.
        on_its_way = outcome in (Outcome.CRAWLING, Outcome.UNFINISHED, Outcome.BOUNCING)
        if on_its_way and last - problem.optimum.loss < 1e-5 * abs(last):
            return "close", outcome
        return (outcome,)

    @property
    def journey(self) -> tuple[str, ...]:
        """The same for the way down, where something on the way may be more telling."""
        saddle = self.outcome != Outcome.DIVERGED and passes_saddle(self.whole.trajectory)
        return ("saddle",) if saddle else self.verdict

    @property
    def crawls_by_itself(self) -> bool:
        """Whether it crawls although its rate and its length were chosen for it."""
        lesson = self.lesson
        chosen = not (lesson.lr or lesson.steps or lesson.epochs or lesson.tolerance)
        return self.outcome == Outcome.CRAWLING and chosen and not self.trajectory.rate_is_spent

    @cached_property
    def remedy(self) -> Remedy:
        return remedy_for(self.whole.trajectory)

    @cached_property
    def diverges_later(self) -> bool:
        """Whether a run that has not yet shown it would diverge with more steps."""
        run, limit = self.trajectory, self.trajectory.max_stable_lr
        if not limit or run.lr <= limit or run.stop == "diverged" or self.outcome.arrived:
            return False
        return (
            Trajectory.of(run.objective, run.method, run.lr, self.start, run.steps + FURTHER_STEPS).stop == "diverged"
        )

    @cached_property
    def good_lr(self) -> float:
        return automatic_lr(self.whole.objective, self.whole.start, self.trajectory.method)

    @property
    def chosen_lr(self) -> float | None:
        """The automatic rate is no choice, though resolved.toml names it."""
        return self.lesson.lr if self.lesson.lr and self.lesson.lr != self.good_lr else None

    @cached_property
    def plain(self) -> "Run":
        """Plain descent on all rows, from the same start: the problem that batches or another rule then solve."""
        method = self.trajectory.method
        if method.is_plain and not method.schedule.varies:
            return self
        usual = {name: Lesson.model_fields[name].get_default() for name in REFINEMENTS}
        lr = None if method.optimiser.adaptive else self.chosen_lr
        return Run._descended(self.lesson.model_copy(update=usual | {"lr": lr}), self.objective, self.start)

    @cached_property
    def typical(self) -> "Run":
        """The same lesson at the automatic rate: what the camera is aimed by."""
        method, steps = self.trajectory.method.unscheduled, REFERENCE_STEPS
        if not self.objective.charted and not self.outcome.went_wild:
            return self  # another run would end somewhere else
        if not self.objective.convex:
            steps = automatic_budget(self.objective, self.start, method, self.good_lr)[0]
        return Run(self.lesson, Trajectory.of(self.objective, method, self.good_lr, self.start, steps))

    @cached_property
    def flat(self) -> "Run":
        """As a landscape shows it. Of more than two parameters, that is a plane."""
        from gdplan.flat_run import flattened

        return flattened(self)

    def in_order(self, parameters: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(self.explainer.in_order(parameters))

    @property
    def is_slice(self) -> bool:
        """Whether it leaves out some of the parameters."""
        return self.objective.size < self.whole.objective.size

    @property
    def two_weights(self) -> tuple[int, ...]:
        """The plane's, if it has two; else the two that count for most in the best fit."""
        weights, named = self.linear.weights, self.named_plane()
        sizes = np.abs(self.objective.optimum.params) / self.objective.axis_reach
        return tuple(
            sorted(
                named if named and set(named) <= set(weights) else sorted(weights, key=lambda each: -sizes[each])[:2]
            )
        )

    def named_plane(self) -> tuple[int, ...]:
        """The two parameters that the lesson chooses for its landscapes, if it does."""
        problem, plane = self.objective, self.lesson.plane
        names = list(plane) if isinstance(plane, tuple) else []
        if not set(names) <= set(problem.names):
            names = usual_names(self.lesson, names)
        axes = tuple(position_of(name, problem.names, problem.other_names()) for name in names)
        if axes and axes[0] == axes[1]:
            raise InputError(f"plane needs two different parameters, and names {problem.names[axes[0]]} twice.")
        return axes

    def seen(self, other: Trajectory) -> Trajectory:
        """Another descent on the same problem, in this run's coordinates."""
        return other

    def plane_notes(self, script: Script, *, moving: bool) -> list[Phrase]:
        """What a landscape must admit of being a slice. `moving` is whether its ground follows the path."""
        return []

    @property
    def resolved(self) -> Lesson:
        """The lesson with every choice written out."""
        trajectory = self.trajectory
        chosen = {
            "lr": trajectory.lr,
            "start": tuple(self.start.tolist()),
            "steps": trajectory.budget,
            "epochs": None,
            "tolerance": trajectory.tolerance,
        }
        return self.lesson.model_copy(update=chosen | self.explainer.chosen())
