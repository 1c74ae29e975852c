"""What a picture needs to know of a trajectory that comes with no lesson."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache

from gdcore import InputError, LineFit, Outcome, Trajectory
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.scatter import Scatter
from gdplan.language.named_values import Styles, script_for
from gdplan.language.phrases import Phrase
from gdplan.language.script import standard_texts
from gdplan.lesson.settings import Lesson
from gdplan.plan import Planner, lesson_notes
from gdplan.run import Run

MAP_ASPECT, MAP_LEVELS = 1.45, 11


class Defaults:
    """The trajectory as the run of a lesson that chooses nothing else. Pieces are worked out when asked for."""

    def __init__(self, trajectory: Trajectory) -> None:
        objective = trajectory.objective
        settings: dict[str, object] = {"text": _notes_without_flags()}
        if isinstance(objective, LineFit):
            settings["loss"] = objective.loss.name
        self.run = Run(Lesson.model_validate({"data": None}).model_copy(update=settings), trajectory)
        self.script = script_for(self.run)

    def planner(self, scene: str) -> Planner:
        return Planner(scene, self.run, self.script)

    def need_data(self, picture: str) -> None:
        if not self.run.has_data:
            raise InputError(f"{picture} is about rows of data, and this run descends a function.")

    @cached_property
    def labels(self) -> Mapping[str, Phrase]:
        return self.planner("").labels

    @cached_property
    def notes(self) -> tuple[Phrase, ...]:
        """What a picture of the parameters must admit."""
        return tuple(lesson_notes(self.run, self.script, draws_rows=False))

    @cached_property
    def row_notes(self) -> tuple[Phrase, ...]:
        """What a picture of the rows, in their own units, must admit."""
        every = lesson_notes(self.run, self.script, draws_rows=True)
        rescaled = self.run.fit.scaling.name != "none"
        return tuple(every[1:] if rescaled else every)

    @cached_property
    def styles(self) -> Styles:
        return Styles.of(self.run)

    @cached_property
    def landscape(self) -> Landscape:
        return self.landscape_with()

    def landscape_with(self, *others: Trajectory, levels: int | tuple[float, ...] = MAP_LEVELS) -> Landscape:
        """Its levels are settled, so that they are the same in a picture of any shape."""
        landscape = Landscape.of(self.run, others=others)
        if isinstance(levels, tuple):
            return replace(landscape, levels=levels)
        return landscape.with_levels(MAP_ASPECT, levels)

    @cached_property
    def scatter(self) -> Scatter:
        room = 2.0 if self.run.outcome == Outcome.DIVERGED else 0.7
        return Scatter.of(self.planner(""), self.run.trajectory.params[:4], room)


def defaults_for(run: Trajectory) -> Defaults:
    if not isinstance(run, Trajectory):
        raise InputError(f"A picture takes the run that gdcore.descend returns, not a {type(run).__name__}.")
    return _defaults_for(run)


_defaults_for = lru_cache(maxsize=8)(Defaults)


def _notes_without_flags() -> dict[str, str]:
    """There is no command line here to give them on."""
    flagged = {key: text for key, text in standard_texts().items() if key.startswith("note.") and " (--" in text}
    return {key: re.sub(r" \(--.*\)", "", text) for key, text in flagged.items()}
