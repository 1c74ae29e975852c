"""The words of a surface that comes with no lesson."""

from collections.abc import Sequence
from dataclasses import replace

from gdcore import InputError, Trajectory
from gdplan.language.named_values import about
from gdplan.lesson.reading import validated
from gdplan.plan import Planner
from gdplan.standalone import defaults_for


def planner_for(trajectory: Trajectory, plane: str | Sequence[str] | None) -> Planner:
    """Its run is the trajectory as that plane shows it."""
    defaults, size = defaults_for(trajectory), trajectory.objective.size
    if size < 2:
        raise InputError("A surface stands over two parameters, and this run has 1. LossCurve shows it.")
    if size == 2:
        if plane is not None:
            raise InputError("A plane is for a run of more than two parameters, and this one has 2.")
        return defaults.planner("surface")
    checked = validated(
        {"function": "bowl", "plane": plane if plane is None or isinstance(plane, str) else list(plane)}
    )
    flat = replace(defaults.run, lesson=defaults.run.lesson.model_copy(update={"plane": checked.plane})).flat
    return Planner("surface", flat, about(flat, defaults.script))
