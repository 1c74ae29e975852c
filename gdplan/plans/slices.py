"""Level cuts turn the surface into the contour map."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array, distances_along, round_within
from gdcore.field import Field
from gdplan.landscape import MAP_MARGIN, MAP_TOLERANCE, Landscape
from gdplan.look import Role
from gdplan.numerals import exact
from gdplan.phrases import number
from gdplan.plan import Plan, Planner
from gdplan.plans.contour import ASPECT
from gdplan.plans.surface import viewpoint_for
from gdplan.scatter import Scatter
from gdplan.terrain import Viewpoint
from gdplan.values import Styles


@dataclass(frozen=True, eq=False)
class SlicesPlan(Plan):
    scatter: Scatter
    styles: Styles
    landscape: Landscape
    viewpoint: Viewpoint
    level: float  # of the first cut
    walk: Array  # along that cut, at an even pace


def plan(planner: Planner) -> SlicesPlan:
    run = planner.run
    landscape = Landscape.of(run)
    field = Field.sample(run.fit, landscape.core, 161)
    lowest = float(field.losses.min())
    rise = min(landscape.highest, float(field.losses.max())) - lowest
    rise = rise if rise > 0 else float(np.ptp(field.losses))
    level = round_within(lowest + 0.15 * rise, 0.04 * rise)
    line = max(field.contour(level), key=len)
    travelled = distances_along(field.window.share(line))
    stops = np.linspace(0.08, 0.92, 200) * travelled[-1]
    walk = np.column_stack([np.interp(stops, travelled, column) for column in line.T])

    for beat in ("grid", "rise", "cut", "drop", "above", "walk"):
        planner.say(beat, level=number(exact(level), Role.LOSS))
    frame = planner.frame(*([] if landscape.one_scale else [planner.script("note.two_scales")]))
    viewpoint = viewpoint_for(run, MAP_TOLERANCE, MAP_MARGIN, ASPECT)
    return SlicesPlan(
        frame,
        Scatter.of(planner, walk[::20]),
        Styles.between(run.fit, walk[0]),
        landscape,
        viewpoint,
        level,
        walk,
    )
