"""The map of trajectories that come with no lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gdcore import InputError, Trajectory
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.rings import ringed
from gdplan.language.phrases import Phrase
from gdplan.standalone_surface import flat_planner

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
        if runs[0].objective.size < 2:
            raise InputError("A contour map needs two parameters, and this run has one. LossCurve shows it.")
        planner = flat_planner("", runs[0], **settings)
        flat = planner.run
        alone = len(runs) == 1  # several runs have no one current point for the slice to follow
        seen = (flat.trajectory,) if alone else tuple(map(flat.seen, runs))
        landscape = ringed(flat, ASPECT, seen[1:]).with_levels(ASPECT, LEVELS)
        notes = *planner.notes(rows=False, moving=alone), *planner.scale_notes(landscape)
        return cls(seen, landscape, planner.labels, notes)
