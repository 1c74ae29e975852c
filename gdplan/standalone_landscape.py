"""The landscape of trajectories that come with no lesson: its words, and its map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import InputError, Trajectory
from gdplan.flat_run import FlatRun
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.maps.rings import ringed
from gdplan.language.named_values import about
from gdplan.language.phrases import Phrase
from gdplan.lesson.reading import validated
from gdplan.plan import Planner
from gdplan.standalone import defaults_for

ASPECT, LEVELS = 1.6, 11


@dataclass(frozen=True, eq=False)
class DefaultMap:
    runs: tuple[Trajectory, ...]  # in the map's coordinates
    landscape: Landscape  # its levels are settled, so that they are the same in a picture of any shape
    labels: Mapping[str, Phrase]
    notes: tuple[Phrase, ...]

    @classmethod
    def of(cls, runs: Sequence[Trajectory], labels: Mapping[str, Phrase] | None, **settings: object) -> "DefaultMap":
        """`labels` are any that a lesson gives, and `settings` are its `levels`, `window` and `plane`."""
        if runs[0].objective.size < 2:
            raise InputError("A contour map needs two parameters, and this run has one. LossCurve shows it.")
        planner = flat_planner("", runs[0], **settings)
        flat = planner.run
        alone = len(runs) == 1  # several runs have no one current point for the slice to follow
        seen = (flat.trajectory,) if alone else tuple(map(flat.seen, runs))
        landscape = ringed(flat, ASPECT, seen[1:]).with_levels(ASPECT, LEVELS)
        noted = planner
        if isinstance(flat, FlatRun) and not (alone or flat.axes):  # it owns up to the path that it holds least of
            worst = min(map(flat.seen, runs), key=lambda each: each.share_held)
            noted = Planner("", replace(flat, trajectory=worst), planner.script)
        notes = *noted.notes(rows=False, moving=alone), *planner.scale_notes(landscape)
        return cls(seen, landscape, labels_on(planner, labels), notes)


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


def surface_planner(trajectory: Trajectory, plane: str | Sequence[str] | None) -> Planner:
    size = trajectory.objective.size
    if size < 2:
        raise InputError("A surface stands over two parameters, and this run has 1. LossCurve shows it.")
    if size == 2:
        if plane is not None:
            raise InputError("A plane is for a run of more than two parameters, and this one has 2.")
        return defaults_for(trajectory).planner("surface")
    return flat_planner("surface", trajectory, plane=plane)
