"""The plot for each kind of `Scatter`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array
from gdcore.models.scaling import Line
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label, Lines, Mark, runs
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Ticks
from gdmanim.parts.placing import along, beside, leader
from gdmanim.parts.rows.boundary import BoundaryPlot
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.rows.sheet import PlanePlot
from gdplan.geometry.scatter import Scatter, ScatterKind
from gdplan.look import Role

SAMPLES = 200


class PolynomialPlot(RowsPlot):
    def fit_paths(self, params: Array) -> list[Array]:
        x, box = np.linspace(*self.axes.window.span(0), SAMPLES), self.axes.box
        pixels = self.axes.pixels(np.column_stack([x, self.fit.predict(params, x[:, None])]))
        inside = box.padded(1).holds(pixels)
        return runs(pixels, np.convolve(inside, np.ones(3), "same") > 0)  # with the samples that lead out of view


class CurvePlot(PolynomialPlot):
    """The sigmoid through a y of zeros and ones."""

    crowded_errors = 0.5

    def _y_ticks(self, room: Box) -> list[Ticks]:
        return [{0.0: "0", 0.5: "0.5", 1.0: "1"}]


class ScoresPlot(CurvePlot):
    """Each dot is a row's class over its score, so the dots slide and the sigmoid stands."""

    one_x = False

    def busy_pixels(self, params: Array) -> Array:
        rows = self.scatter.rows
        dots = self.axes.pixels(np.column_stack([self.fit.scores(params, rows), self.fit.data.y[rows]]))
        return np.vstack([dots, self.predicted_pixels(params, rows)])

    def fit_paths(self, params: Array) -> list[Array]:
        return []

    def _layers(self) -> list[Part]:
        undecided = Lines([self.axes.pixels([[0, 0], [0, 1]])], Role.MUTED, 1.5, dash=(6, 10))
        return [fixed(undecided), *super()._layers()]

    def _across(self, rows: np.ndarray, params: Callable[[], Array]) -> Array:
        return self.fit.scores(params(), rows)

    def _draw_line(self) -> Iterator[Mark]:
        low, high = self.axes.window.span(0)
        scores = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), SAMPLES))  # closest where it bends
        curve = self.axes.pixels(np.column_stack([scores, self.fit.loss.prediction(scores)]))
        yield Lines([curve], Role.PREDICTION, 6 if self.large else 4.5, halo=1, tag="sigmoid")


class PredictedPlot(RowsPlot):
    """Each dot is a prediction over its actual value, so the dots move and the diagonal stands."""

    one_x = False
    crowded_errors = 0.4

    def dot_pixels(self, rows: np.ndarray) -> Array:
        return self.predicted_pixels(self.params(), rows)

    def fit_paths(self, params: Array) -> list[Array]:
        return []

    def _across(self, rows: np.ndarray, params: object) -> Array:
        return self.fit.data.y[rows]

    def _layers(self) -> list[Part]:
        name, box = text(self.scatter.diagonal_name, SMALL), self.axes.box
        if name.width < 0.6 * box.width and box.height > 150:
            anchor = self._named_spot()
            busy = np.vstack([along(self._diagonal()), self.busy_pixels(self.fit.optimum.params)])
            self.written.append(beside(name, anchor, box, distance=36, prefer=(-1, -1), points=busy))
            offset = self.written[-1].origin - anchor
            self.line.add(Part(lambda: self._name_diagonal(self.written[0], offset)))
        return super()._layers()

    def _named_spot(self) -> Array:
        return self.axes.pixels(np.full(2, self.axes.window.low[0] + 0.8 * self.axes.window.size[0]))

    def _name_diagonal(self, name: Label, offset: Array) -> Iterator[Mark]:
        """It follows the diagonal through a zoom."""
        anchor, highest = self._named_spot(), self.axes.box.top + 40
        name = replace(name, origin=np.maximum(anchor + offset, (-np.inf, min(highest, name.origin[1]))))
        yield from (leader(name, anchor), name)

    def _diagonal(self) -> list[Array]:
        return self.line_paths(Line(np.ones(1), 0.0))

    def _draw_line(self) -> Iterator[Mark]:
        yield Lines(self._diagonal(), Role.INK, 3, tag="diagonal")

    def _draw_dots(self, ink: Role = Role.PREDICTION) -> Iterator[Mark]:
        yield from super()._draw_dots(ink)
        if not self.axes.box.holds(self.dot_pixels(self.scatter.rows)).any():
            yield self._way_out()


PLOTS: dict[ScatterKind, type[RowsPlot]] = {
    "line": RowsPlot,
    "polynomial": PolynomialPlot,
    "plane": PlanePlot,
    "predicted": PredictedPlot,
    "curve": CurvePlot,
    "boundary": BoundaryPlot,
    "scores": ScoresPlot,
}


def fit_plot(room: Box, scatter: Scatter, params: Callable[[], Array], *, ruler: bool = True) -> RowsPlot:
    return PLOTS[scatter.kind](room, scatter, params, ruler=ruler)
