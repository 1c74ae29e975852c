"""The plot for each kind of `Scatter`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array
from gdcore.models.scaling import Line
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.placing import along, beside, leader
from gdmanim.parts.rows.boundary import BoundaryPlot
from gdmanim.parts.rows.plot import PolynomialPlot, RowsPlot
from gdmanim.parts.rows.probabilities import CurvePlot, LanesPlot, ScoresPlot, SharesPlot
from gdmanim.parts.rows.sheet import PlanePlot
from gdplan.geometry.plots.scatter import Rows, Scatter, ScatterKind
from gdplan.look import Role


class PredictedPlot(RowsPlot):
    """Each dot is a prediction over its actual value, so the dots move and the diagonal stands."""

    one_x = False
    crowded_errors = 0.4

    def dot_places(self, data: Rows) -> Array:
        return self.predicted_places(data, self.params())

    def fit_paths(self, params: Array) -> list[Array]:
        return []

    def drawn_paths(self, params: Array) -> list[Array]:
        return self._diagonal()

    def _across(self, data: Rows, params: object) -> Array:
        return data.y

    def _layers(self) -> list[Part]:
        name, box = text(self.scatter.diagonal_name, SMALL), self.axes.box
        if name.width < 0.6 * box.width and box.height > 150:
            anchor = self._named_spot()
            busy = np.vstack([along(self._diagonal()), self.busy_pixels(self.scatter.good_fit)])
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
    "shares": SharesPlot,
    "lanes": LanesPlot,
}


def fit_plot(room: Box, scatter: Scatter, params: Callable[[], Array], *, ruler: bool = True) -> RowsPlot:
    return PLOTS[scatter.kind](room, scatter, params, ruler=ruler)
