"""The words of a landscape that comes with no lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gdcore import InputError, Trajectory
from gdplan.language.named_values import about
from gdplan.language.phrases import Phrase
from gdplan.lesson.reading import validated
from gdplan.plan import Planner
from gdplan.run import FlatRun
from gdplan.standalone import defaults_for


def flat_planner(scene: str, trajectory: Trajectory, **settings: object) -> Planner:
    """Its run is the trajectory as a landscape shows it, under these settings of a lesson."""
    defaults = defaults_for(trajectory)
    typed = {name: np.asarray(value, dtype=object).tolist() for name, value in settings.items()}
    checked = validated({"function": "bowl", **typed})
    lesson = defaults.run.lesson.model_copy(update={name: getattr(checked, name) for name in settings})
    flat = replace(defaults.run, lesson=lesson).flat
    return Planner(scene, flat, about(flat, defaults.script))


def labels_on(planner: Planner, given: Mapping[str, Phrase] | None) -> Mapping[str, Phrase]:
    """A lesson's labels, where they are true of this landscape: they name its own pair, and no other plane."""
    flat, labels = planner.run, {**planner.labels, **(given or {})}
    if isinstance(flat, FlatRun) and flat.axes != flat.whole.pair:
        labels |= {name: planner.labels[name] for name in ("first", "second", "w", "b")}
    return labels


def planner_for(trajectory: Trajectory, plane: str | Sequence[str] | None) -> Planner:
    size = trajectory.objective.size
    if size < 2:
        raise InputError("A surface stands over two parameters, and this run has 1. LossCurve shows it.")
    if size == 2:
        if plane is not None:
            raise InputError("A plane is for a run of more than two parameters, and this one has 2.")
        return defaults_for(trajectory).planner("surface")
    return flat_planner("surface", trajectory, plane=plane)
