"""Level cuts turn the surface into the contour map."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore.arrays import Array, distances_along, round_within
from gdcore.landscape.field import Field
from gdplan.geometry.landscape import MAP_MARGIN, MAP_TOLERANCE, Landscape
from gdplan.geometry.relief import terrain_of, viewpoint_for
from gdplan.geometry.scatter import Scatter
from gdplan.geometry.terrain import Terrain, Viewpoint
from gdplan.language.named_values import Styles
from gdplan.language.numerals import numeral
from gdplan.language.phrases import number
from gdplan.look import Role
from gdplan.panel import Definition, subject_of
from gdplan.plan import Plan, Planner
from gdplan.plans.contour import ASPECT, map_of
from gdplan.plans.surface import label_heights

HEADROOM = 1.6  # more of the walls than the descent needs, so that there is more to cut


@dataclass(frozen=True, eq=False)
class SlicesPlan(Plan):
    subject: Scatter | Definition
    styles: Styles
    landscape: Landscape
    terrain: Terrain  # for its heights: the scene fits its floor to the map
    viewpoint: Viewpoint
    level: float  # of the first cut
    walk: Array  # along that cut, at an even pace


def plan(planner: Planner) -> SlicesPlan:
    run = planner.run
    landscape = map_of(run)
    field = Field.sample(run.objective, landscape.window(1.0) if run.objective.home else landscape.core, 161)
    low, high = field.span
    highest = max(low + HEADROOM * (landscape.highest - low), landscape.highest)
    terrain = terrain_of(replace(landscape, highest=highest), ASPECT, 61)
    aim = float(terrain.loss_at(np.array(0.35 if run.objective.home else 0.08)))
    levels = [level for level in landscape.levels_in(field, 0) if low < level < min(high, terrain.ceiling)]
    level = min(levels, key=lambda each: abs(each - aim), default=round_within((low + high) / 2, (high - low) / 4))
    line = max(field.contour(level), key=len)
    travelled = distances_along(field.window.share(line))
    stops = np.linspace(0.08, 0.92, 200) * travelled[-1]
    walk = np.column_stack([np.interp(stops, travelled, column) for column in line.T])

    styles = Styles.between(run.objective, walk[0])
    for beat in ("grid", "rise", "cut", "drop", "above", "walk"):
        planner.say(beat, level=number(numeral(level, 6), Role.LOSS))
    label_heights(planner, terrain)
    frame = planner.frame(*([] if landscape.one_scale else [planner.script("note.two_scales")]))
    viewpoint = viewpoint_for(run, MAP_TOLERANCE, MAP_MARGIN, ASPECT)
    return SlicesPlan(frame, subject_of(planner, walk[::20]), styles, landscape, terrain, viewpoint, level, walk)
