"""The map of trajectories that come with no lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gdcore import InputError, Trajectory
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.rings import ringed
from gdplan.language.phrases import Phrase
from gdplan.plan import Planner
from gdplan.run import FlatRun
from gdplan.standalone_surface import flat_planner, labels_on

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
