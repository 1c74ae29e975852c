"""A penalty on the map: the shape on which it is constant, and the optimum that it pulls toward zero."""

from collections.abc import Callable, Iterator

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Ball, Lines, Mark, Shapes, circle, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, fitting_size, maths, shortened, text
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.path import minimum_marks
from gdmanim.parts.writing.readouts import Readout, fit_readouts
from gdplan.language.phrases import Phrase, words
from gdplan.look import Role
from gdplan.plans.regularization import RegularizationPlan, Shrinking

DIAMOND = np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])
ABOVE, BELOW = 72, 66  # what it needs around the map, for its name and its numbers


def _equals(room: Box, name: Phrase, role: Role, value: Callable[[], str]) -> Iterator[Mark]:
    start = text(name + words(" = "), SMALL)
    yield label(start, room.at(0, 0.5), 0)
    yield label(digits(value(), SMALL), room.at(0, 0.5) + np.array([start.width + 8, 0]), 0, ink=role)


class PenaltyOnMap(Part):
    """`swept` raises λ. The contour that touches the shape is drawn too."""

    def __init__(self, chart: MapChart, plan: RegularizationPlan, kind: str, path: Shrinking) -> None:
        super().__init__()
        labels, room = plan.frame.labels, chart.axes.room.inset(top=-ABOVE, bottom=-BELOW)
        self.kind, self.path, self.objective, self.swept = kind, path, plan.landscape.objective, Dial()
        self.chart = chart
        axes = self.chart.axes
        name = label(
            shortened(labels[kind], BODY + 6, room.width / 3, bold=True), room.at(0, 0) + np.array([0, 12]), 0, 0
        )
        size = fitting_size([path.formula], room.width - name.box.width - 40, 44)
        formula = label(maths(path.formula, size), room.at(1, 0) + np.array([0, 12]), 1, 0)
        low, high = axes.window.low, axes.window.high
        zero_lines = Lines(axes.pixels([[[low[0], 0], [high[0], 0]], [[0, low[1]], [0, high[1]]]]), Role.MUTED, 2)
        first, second, _ = fit_readouts(labels, plan.styles, lambda: path.optima[self._stop()], float)
        strength = (labels["strength"], Role.RATE, lambda: path.style(path.strengths[self._stop()]))
        rows: list[Readout] = [strength, (labels["w"], *first[1:]), (labels["b"], *second[1:])]
        cells = room._replace(top=room.bottom - 50).columns(0.8, 1, 1)
        numbers = Part(lambda: [mark for cell, row in zip(cells, rows, strict=True) for mark in _equals(cell, *row)])
        self.shape = Part(self._draw_shape, clip=axes.box).hidden()
        marks = fixed(name, formula, zero_lines, *minimum_marks(axes.pixels(path.optima[0])))
        self.add(marks, self.shape, Part(self._draw_optimum), numbers)

    def _stop(self) -> int:
        """Only the λ that were solved for are shown, so the numbers and the picture always agree."""
        return round(self.swept() * (len(self.path.optima) - 1))

    def _draw_shape(self) -> Iterator[Mark]:
        axes, optimum = self.chart.axes, self.path.optima[self._stop()]
        outline = (
            circle(np.zeros(2), float(np.linalg.norm(optimum)))
            if self.kind == "ridge"
            else DIAMOND * np.abs(optimum).sum()
        )
        yield Shapes([axes.pixels(outline)], Role.RATE, opacity=0.25)
        yield Lines([axes.pixels(outline)], Role.RATE, 4, tag=self.kind)
        touching = self.chart.whole.field.contour(float(self.objective.value(optimum)))
        yield Lines([axes.pixels(line) for line in touching], Role.LOSS, 4, tag=f"{self.kind}-contour")

    def _draw_optimum(self) -> Iterator[Mark]:
        trail: Array = self.chart.axes.pixels(self.path.optima[: self._stop() + 1])
        yield Lines([trail], Role.INK, 4, halo=1)
        yield Ball(trail[-1], 13, tag=f"{self.kind}-optimum")
