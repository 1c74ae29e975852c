"""A penalty: the shape on which it is constant, and the optimum that it pulls toward zero."""

from collections.abc import Iterator

import numpy as np

from gdcore import Window
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Ball, Dots, Lines, Mark, Shapes, circle, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, fitting_size, maths, shortened, text
from gdmanim.parts.axes import Axes
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.path import minimum_marks
from gdmanim.parts.maps.remarks import banner
from gdmanim.parts.placing import beside
from gdplan.language.phrases import words
from gdplan.look import PARAMETER_ROLES, Role, Theme
from gdplan.plans.regularization import RegularizationPlan, Shrinking

DIAMOND = np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])


class Strength(Dial):
    """How far λ has been raised, from 0 to 1."""

    def __init__(self, path: Shrinking) -> None:
        super().__init__()
        self.path, self.texts = path, [path.style(each) for each in path.strengths]

    @property
    def stop(self) -> int:
        """Only the λ that were solved for are shown, so the numbers and the picture always agree."""
        return round(self() * (len(self.path.optima) - 1))

    def text(self) -> str:
        return self.texts[self.stop]


def zero_and_best(chart: MapChart, plan: RegularizationPlan) -> Part:
    axes, best = chart.axes, chart.axes.pixels(plan.paths[0].optima[0])
    low, high = axes.window.low, axes.window.high
    zero_lines = Lines(axes.pixels([[[low[0], 0], [high[0], 0]], [[0, low[1]], [0, high[1]]]]), Role.MUTED, 2)
    outward = best - axes.pixels([0, 0])
    name = beside(text(plan.frame.labels["best"], SMALL), best, axes.box, distance=42, prefer=outward)
    chart.under_names.add(fixed(zero_lines, *minimum_marks(best), clip=axes.box))
    return fixed(name)


class PenaltyOnMap(Part):
    """With the contour that touches its shape. `values` are where it ends."""

    def __init__(self, chart: MapChart, plan: RegularizationPlan, strength: Strength) -> None:
        super().__init__(self._draw, clip=chart.axes.box)
        self.chart, self.strength, self.objective = chart, strength, plan.landscape.objective
        box, path, labels = chart.axes.box, strength.path, plan.frame.labels
        name = shortened(labels[path.kind], BODY + 4, box.width / 3, bold=True)
        formula = maths(path.formula, fitting_size([path.formula], box.width - name.width - 90, 40))
        left, top = box.left + 26, box.top + 42
        heading = fixed(
            label(name, (left, top), 0, plate=True), label(formula, (left + name.width + 34, top), 0, plate=True)
        )
        self.values = banner(chart, labels[f"{path.kind}_end"], BODY).hidden()
        chart.under_names.add(self.add(heading, self.values))

    def _draw(self) -> Iterator[Mark]:
        axes, kind = self.chart.axes, self.strength.path.kind
        trail = self.strength.path.optima[: self.strength.stop + 1]
        optimum = trail[-1]
        outline = circle(np.zeros(2), np.hypot(*optimum)) if kind == "ridge" else DIAMOND * np.abs(optimum).sum()
        yield Shapes([axes.pixels(outline)], Role.RATE, opacity=0.25)
        yield Lines([axes.pixels(outline)], Role.RATE, 5, tag=kind)
        touching = self.chart.whole.field.contour(float(self.objective.value(optimum)))
        yield Lines([axes.pixels(line) for line in touching], Role.LOSS, 4, tag=f"{kind}-contour")
        yield Lines([axes.pixels(trail)], Role.INK, 6, halo=1)
        yield Ball(axes.pixels(optimum), 15, tag=f"{kind}-optimum")


class WeightPaths(Part):
    """Both weights against λ, each with its value at its end."""

    def __init__(self, plan: RegularizationPlan, strength: Strength, room: Box, theme: Theme) -> None:
        super().__init__()
        self.strength, self.styles, labels = strength, plan.styles.params, plan.frame.labels
        self.names = [text(labels[name] + words(" ="), SMALL) for name in "wb"]
        weights = np.concatenate([[0], *(path.optima.ravel() for path in plan.paths)])
        span = Window.around(weights[:, None], 0.1).span(0)
        widest = max(digits(style(each), SMALL).width for style in self.styles for each in span)
        # The curves stop short of the edge, to leave room for their values.
        free = min((self.names[0].width + widest + 50) / (room.width - 80), 0.6)
        window = Window.of((0, strength.path.strengths[-1] / (1 - free)), span)
        self.axes = Axes(room, [window], labels["strength_axis"], labels["weight"])
        zero = Lines([self.axes.pixels([(0, 0), (window.high[0], 0)])], Role.MUTED, 2)
        self.add(self.axes, fixed(zero), Part(self._draw))

    def _draw(self) -> Iterator[Mark]:
        path, count = self.strength.path, self.strength.stop + 1
        curves = [self.axes.pixels(np.column_stack([path.strengths, each])[:count]) for each in path.optima.T]
        ends = np.array([curve[-1, 1] for curve in curves])
        apart = max(np.ptp(ends), 50) * (0.5 if ends[0] > ends[1] else -0.5)
        for axis, (curve, role, name) in enumerate(zip(curves, PARAMETER_ROLES, self.names, strict=True)):
            yield Lines([curve], role, 6, tag=f"weight{axis}")
            yield Dots(curve[-1], 9, role, Role.BACKGROUND)
            x, y = curve[-1, 0] + 24, ends.mean() + (apart, -apart)[axis]
            value = digits(self.styles[axis](path.optima[count - 1, axis]), SMALL)
            yield label(name, (x, y), 0, plate=True)
            yield label(value, (x + name.width + 12, y), 0, ink=role, plate=True, tag=f"weight{axis}-value")
