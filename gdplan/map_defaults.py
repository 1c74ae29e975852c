"""The map of trajectories that come with no lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import InputError, Trajectory
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.rings import ringed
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
    def of(cls, runs: Sequence[Trajectory], **settings: object) -> "DefaultMap":
        """`settings` are a lesson's `levels`, `window` and `plane`."""
        defaults = defaults_for(runs[0])
        if runs[0].objective.size < 2:
            raise InputError("A contour map needs two parameters, and this run has one. LossCurve shows it.")
        typed = {name: np.asarray(value, dtype=object).tolist() for name, value in settings.items()}
        checked = validated({"function": "bowl", **typed})
        lesson = defaults.run.lesson.model_copy(update={name: getattr(checked, name) for name in settings})
        flat = replace(defaults.run, lesson=lesson).flat
        alone = len(runs) == 1  # several runs have no one current point for the slice to follow
        seen = (flat.trajectory,) if alone else tuple(map(flat.seen, runs))
        landscape = ringed(flat, ASPECT, seen[1:]).with_levels(ASPECT, LEVELS)
        planner = Planner("", flat, about(flat, defaults.script))
        notes = *planner.notes(rows=False, moving=alone), *planner.scale_notes(landscape)
        return cls(seen, landscape, planner.labels, notes)
