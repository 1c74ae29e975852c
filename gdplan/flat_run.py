"""A run as a landscape shows it."""

import math
from dataclasses import dataclass
from functools import cached_property

from gdcore import Trajectory
from gdcore.landscape.plane import Plane, Shadow, busiest_axes, path_plane
from gdcore.landscape.survey import SurveyedPlane
from gdplan.explainers.explainer import Explainer
from gdplan.language import notation
from gdplan.language.numerals import exact
from gdplan.language.phrases import Phrase, number
from gdplan.language.script import Script
from gdplan.look import PARAMETER_ROLES
from gdplan.run import Run


@dataclass(frozen=True, eq=False)
class FlatRun(Run):
    """A run in a plane's coordinates: two of many parameters, or its own two in the other order.

    Verdicts are still the whole run's.
    """

    trajectory: Shadow
    source: Run
    axes: tuple[int, ...]  # the parameters that the plane lies along; none for the path's own directions

    @property
    def whole(self) -> Run:
        return self.source

    @cached_property
    def explainer(self) -> Explainer:
        return self.source.explainer

    @property
    def pair(self) -> tuple[int, ...]:
        return 0, 1

    def symbol(self, place: int) -> Phrase:
        if not self.axes:
            direction = ("first_direction", "second_direction")[place]
            return notation.of(self.lesson).write(direction, role=PARAMETER_ROLES[place])
        is_turned = not self.source.named_plane() and self.axes[0] > self.axes[1]  # each keeps its colour
        return self.explainer.symbol(self.axes[place], PARAMETER_ROLES[1 - place if is_turned else place])

    @cached_property
    def flat(self) -> Run:
        return self

    def word(self, script: Script, place: int) -> Phrase:
        if self.axes:
            return self.explainer.word(script, self.axes[place], place)
        return script(("word.main_direction", "word.second_direction")[place])

    @property
    def kinds(self) -> list[str]:
        own = {"surveyed": not self.objective.charted, "path": not self.axes, "slice": self.is_slice}
        return [*(kind for kind, holds in own.items() if holds), *self.source.kinds]

    @cached_property
    def typical(self) -> Run:
        return FlatRun(self.lesson, self.seen(self.source.typical.trajectory), self.source.typical, self.axes)

    def seen(self, other: Trajectory) -> Shadow:
        return Shadow.on(self.trajectory.objective, other, follows=False)

    def plane_notes(self, script: Script, *, moving: bool) -> list[Phrase]:
        if not self.is_slice:
            return []
        if self.axes:
            return [
                script(
                    "note.slice_moving" if moving else "note.slice_fixed",
                    "" if self.objective.optimum.exists else "endless",
                )
            ]
        share = self.trajectory.share_held
        percent = math.floor(1000 * share + 1e-6) / 10 if share > 0.99 else math.floor(100 * share)
        extent = "early" if self.trajectory.stop == "diverged" else ""  # where it flies off, nothing is measured
        return [script("note.slice_path", extent, share=number(exact(percent)))]


def flattened(run: Run) -> Run:
    problem, named = run.objective, run.named_plane()
    if problem.size <= 2:
        return run if run.in_order(run.pair) == run.pair else _along(run, run.pair)
    if named or (problem.charted and run.lesson.plane != "path"):
        return _along(run, named or busiest_axes(run.trajectory))
    plane = path_plane(run.trajectory) if problem.charted else SurveyedPlane.of_path(_guide(run))
    return FlatRun(run.lesson, Shadow.on(plane, run.trajectory, follows=False), run, ())


def _along(run: Run, axes: tuple[int, ...]) -> FlatRun:
    """The first axis runs across. That is the notation's first, unless the lesson has named its plane."""
    problem, lesson = run.objective, run.lesson
    if not run.named_plane() and run.in_order(axes) != axes:
        axes, lesson = axes[::-1], lesson.model_copy(update={"window": lesson.window and lesson.window[::-1]})
    plane = (
        Plane.along(problem, axes, problem.optimum.params)
        if problem.charted
        else SurveyedPlane.of_axes(_guide(run), axes)
    )
    return FlatRun(lesson, Shadow.on(plane, run.trajectory, follows=problem.size > 2), run, axes)


def _guide(run: Run) -> Trajectory:
    """The run that a network's plane is laid through: its own, or one that came down."""
    typical = run.typical.trajectory
    return run.trajectory if typical.stop == "diverged" else typical
