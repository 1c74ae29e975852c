"""Level cuts turn the surface into the contour map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdcore import Trajectory
from gdcore.arrays import Array, distances_along, round_within
from gdplan.explainers.explainer import Definition
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.plots.scatter import Scatter
from gdplan.geometry.surface.relief import Relief, relief_of
from gdplan.language.numerals import numeral
from gdplan.language.phrases import Phrase, number
from gdplan.language.styles import Styles
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.plans.contour import map_of
from gdplan.plans.surface import label_heights


@dataclass(frozen=True, eq=False)
class SlicesPlan(Plan):
    subject: Scatter | Definition
    row_notes: Sequence[Phrase]
    styles: Styles
    landscape: Landscape
    run: Trajectory
    relief: Relief
    level: float  # of the first cut
    level_name: str
    walk: Array  # along that cut, at an even pace


def plan(planner: Planner) -> SlicesPlan:
    run = planner.run
    landscape = map_of(run)
    relief = relief_of(run)
    terrain, field = relief.terrain, relief.terrain.field
    low, high = field.span
    aim = float(terrain.loss_at(np.array(0.35)))
    top = min(high, terrain.ceiling)
    levels = [level for level in landscape.levels_in(field, 0) if low < level < top]
    level = min(levels, key=lambda each: abs(each - aim), default=round_within((low + top) / 2, (top - low) / 4))
    line = max(field.contour(level), key=len)
    travelled = distances_along(field.window.share(line))
    stops = np.linspace(0.15, 0.7, 200) * travelled[-1]
    walk = np.column_stack([np.interp(stops, travelled, column) for column in line.T])

    level_name = numeral(level, 6)
    for beat in ("grid", "rise", "cut", "walk", "drop", "above"):
        planner.say(beat, text="flood" if beat == "rise" else beat, level=number(level_name, Role.LOSS))
    label_heights(planner, terrain)
    planner.label("one_scale", "contour.label_one_scale")
    planner.label("two_scales", "note.two_scales")
    frame = planner.frame(planner.notes(rows=False))
    return SlicesPlan(
        frame,
        planner.subject(walk[::20], room=5.0 if run.outcome.went_wild else 0.7),
        planner.row_notes(),
        Styles.of(run),
        landscape,
        run.trajectory,
        relief,
        level,
        level_name,
        walk,
    )
