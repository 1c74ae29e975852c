"""A threshold on the sigmoid, and the two kinds of mistake that it makes."""

from collections.abc import Iterator, Mapping

import numpy as np

from gdcore import Window
from gdcore.analysis.accuracy import logit, mistakes
from gdcore.arrays import Array
from gdcore.models.activations import sigmoid
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.markers import Markers
from gdmanim.engine.marks import Dots, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, shortened
from gdmanim.parts.axes import Axes
from gdmanim.parts.rows.classes import marker_radius, miss_rings
from gdmanim.parts.rows.probabilities import GOLDEN, probability_ticks
from gdmanim.parts.rows.rows_on_curves import GUTTER, SAMPLES
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.row_colours import class_role

STRIP = 0.3  # the height of each class's rows, in units of probability


class ThresholdPlot(Part):
    """Each class's rows stand at their scores, in a strip beyond its end of the sigmoid."""

    def __init__(
        self, room: Box, scatter: Scatter, params: Array, reach: float, threshold: Dial, labels: Mapping[str, Phrase]
    ) -> None:
        super().__init__()
        self.scatter, self.threshold, self.labels = scatter, threshold, labels
        self.scores, drawn, edge = scatter.fit.scores(params), scatter.drawn, max(7, 1.08 * reach)
        window = Window.of((-edge, edge), (-STRIP - 0.1, 1.1 + STRIP))
        self.axes = Axes(
            room, [window], labels["final_score"], labels["probability"], y_ticks=[probability_ticks()], gutter=GUTTER
        )
        depths = 0.05 + STRIP * (drawn.numbers * GOLDEN % 1)
        across = np.clip(self.scores[scatter.rows], -reach, reach)
        self.places = self.axes.pixels(np.column_stack([across, np.where(drawn.y, 1 + depths, -depths)]))
        self.radius = marker_radius(self.axes.box, 2 * len(across))
        scores = np.linspace(-edge, edge, SAMPLES)
        curve = Lines([self.axes.pixels(np.column_stack([scores, sigmoid(scores)]))], Role.MUTED, 5)
        rows = Markers(self.places, drawn.y, self.radius)
        self.add(self.axes, Part(self._draw_sides), fixed(curve), Part(self._draw_rings), fixed(rows))
        self.add(Part(self._draw_threshold))

    def _spot(self) -> Array:
        return self.axes.pixels([logit(self.threshold()), self.threshold()])

    def _draw_sides(self) -> Iterator[Mark]:
        box, border = self.axes.box, self._spot()[0]
        for value, (left, right) in enumerate(((box.left, border), (border, box.right))):
            yield Shapes([Box(left, box.top, right, box.bottom).corners], class_role(value), opacity=0.15)
        yield Lines([np.array([[border, box.top], [border, box.bottom]])], Role.INK, 4)

    def _draw_rings(self) -> Iterator[Mark]:
        chosen = self.scores[self.scatter.rows] >= logit(self.threshold())
        return miss_rings(self.places[chosen != self.scatter.drawn.y], self.radius, "mistakes")

    def _draw_threshold(self) -> Iterator[Mark]:
        box, spot = self.axes.box, self._spot()
        yield Lines([np.array([[box.left, spot[1]], spot])], Role.INK, 2.5, dash=(6, 9))
        yield Dots(spot, 12, Role.INK, Role.BACKGROUND)
        value = digits(to_decimals(self.threshold(), 2), BODY)
        yield label(value, spot + np.array([-22, -34]), 1, kind="moving", tag="threshold")
        name = shortened(self.labels["threshold"], SMALL, 0.33 * box.width - 30)
        yield label(name, spot + np.array([-22, -76]), 1, kind="moving")
        counts = mistakes(self.scores, self.scatter.fit.data.y, self.threshold())
        for kind, rows, across, height in zip(("missed", "alarms"), counts, (0.13, 0.78), (0.93, 0.32), strict=True):
            place = np.array([box.at(across, 0)[0], self.axes.pixels([0, height])[1]])
            yield label(shortened(self.labels[kind], BODY, 0.38 * box.width), place, ink=Role.ERROR)
            yield label(digits(to_decimals(rows, 0), BODY + 20), place + np.array([0, 58]), ink=Role.ERROR, tag=kind)
