"""A descent on the map with all that explains it: the gradient, the first step, the memory and the landmarks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label, Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.compass import CompassRose
from gdmanim.parts.maps.first_step import OwnContour, StepParts
from gdmanim.parts.maps.memory_steps import MemorySteps
from gdmanim.parts.maps.path import Landmarks, MapPath
from gdmanim.parts.maps.remarks import scale_remark
from gdmanim.parts.placing import along, beside
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.language.numerals import trimmed
from gdplan.language.phrases import number, words
from gdplan.plans.contour import ContourPlan


class GuidedDescent(Part):
    """Hidden at first. It names the chart's levels, clear of all that it will show."""

    def __init__(self, chart: MapChart, plan: ContourPlan, playhead: Playhead) -> None:
        super().__init__()
        run, labels, axes, views = playhead.trajectory, plan.frame.labels, chart.axes, plan.close_ups
        self.chart, self.plan, whole = chart, plan, axes.windows[0]
        route = Route.of(run, whole)
        path = MapPath(axes, route, playhead, plan.arrow_steps)
        at_rose, at_flip, at_parts, at_memory = (
            chart.window_of(views.get(beat)) for beat in ("directions", "flip", "components", "memory")
        )

        self.rose = CompassRose(axes, at_rose, at_flip, run, plan.compass, labels) if plan.compass else None
        side = 0 if run.method.batches else 1
        self.first_contour = OwnContour(axes, run, lambda: 0, partial(chart.field_at, views.get("flip")), side)
        self.contours = [
            OwnContour(axes, run, lambda: playhead.step, partial(chart.field_at, views.get(beat)), -1)
            for beat in ("arrows", "zoom")
        ]
        self.parts = StepParts(axes, at_parts, run, [labels["change_w"], labels["change_b"]])
        self.memory = MemorySteps(axes, at_memory, playhead, plan.stops["memory"], (labels["carried"], labels["fresh"]))
        marks = [list(self._coordinates(run.params[0])), list(self._coordinates(run.params[-1], route.points))]
        self.start_values, self.end_values = (fixed(*each).hidden() for each in marks)
        values = [mark.box.padded(12) for each in marks for mark in each if isinstance(mark, Label)]
        self.landmarks = Landmarks(axes, run, route, labels, values)
        chart.name_levels(
            [route],
            {whole: self.landmarks.taken},
            {at_parts: self.parts.taken if "components" in plan.frame.beats else []},
            {at_memory: self.memory.taken},
            lines=[np.array([(whole.low[0], y), (x, y), (x, whole.low[1])]) for x, y in run.params[[0, -1]]],
        )
        self.leaves = route.leaves
        self.ball, self.points_of_note = path.ball.hidden(), self.landmarks.marks_part.hidden()
        chart.under_names.add(self.first_contour, *self.contours)
        self.add(self.start_values, self.end_values, path.trail, self.points_of_note, self.rose or Part())
        self.add(self.parts, self.memory, self.ball, self.landmarks)
        if not plan.landscape.one_scale:
            self.add(scale_remark(chart, labels["one_scale"], labels["two_scales"]))

    def _coordinates(self, point: Array, *trails: Array) -> Iterator[Mark]:
        """Each parameter's value, where the point's line meets its axis, clear of the trails and their starts."""
        axes, labels, styles = self.chart.axes, self.plan.frame.labels, self.plan.descent.styles
        box, (x, y) = axes.box, axes.pixels(point, axes.windows[0])
        if not self.plan.names_values or not box.padded(-30).holds(np.array([x, y])):
            return
        feet, taken = np.array([[x, box.bottom], [box.left, y]]), [Box.centred((x, y), 60, 60)]
        drawn = [axes.pixels(trail, axes.windows[0]) for trail in trails]
        taken += [Box.centred(trail[0], 30, 30) for trail in drawn]
        lines = [np.array([(x, y), foot]) for foot in feet]
        yield from (Lines([line], role, 2.5, dash=(7, 9)) for line, role in zip(lines, styles.roles, strict=True))
        for axis, (name, role, style) in enumerate(zip("wb", styles.roles, styles.params, strict=True)):
            value = text(labels[name] + words(" = ") + number(trimmed(style(point[axis])), role), SMALL)
            inward = (0, -1) if axis == 0 else (1, 0)
            mark = beside(
                value, feet[axis], box, distance=16, prefer=inward, points=along([lines[1 - axis], *drawn]), boxes=taken
            )
            taken.append(mark.box)
            yield replace(mark, tag=f"value-{name}")
