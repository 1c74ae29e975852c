"""Two classes over two x columns, and the regions that a fit gives to each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from contourpy import ContourGenerator, contour_generator

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Card, Dots, Lines, Mark, Shapes, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.axes import TITLE_ROOM
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.look import Role

CURVED_SAMPLES, KEY_WIDTH = 71, 76
SURE = np.log(3)  # the score at which one class is three times as likely as the other
TINTS = ((Role.RULE, 0.24), (Role.PREDICTION, 0.2))  # of the regions of classes 0 and 1


class BoundaryPlot(RowsPlot):
    """Class 1 is filled and class 0 hollow. Regions are paler where the fit is unsure."""

    one_x = False

    def actual_pixels(self, rows: np.ndarray) -> Array:
        return self.axes.pixels(self.fit.data.x[rows])

    def predicted_pixels(self, params: Array, rows: np.ndarray) -> Array:
        return self.actual_pixels(rows)

    def fit_paths(self, params: Array) -> list[Array]:
        return [np.asarray(line) for line in self._scores(params).lines(0)]

    @cached_property
    def _grid(self) -> tuple[Array, Array]:
        """Its pixels, and the model's inputs there."""
        places = self.axes.window.grid(CURVED_SAMPLES if self.fit.degree > 1 else 2)
        return self.axes.pixels(places), self.fit.model.inputs(places.reshape(-1, 2))

    def _scores(self, params: Array) -> ContourGenerator:
        pixels, inputs = self._grid
        scores = self.fit.model.scores(params, inputs).reshape(pixels.shape[:2])
        return contour_generator(pixels[..., 0], pixels[..., 1], scores, line_type="Separate", fill_type="OuterOffset")

    def picked_out(self, rows: np.ndarray, opacity: float) -> Iterator[Mark]:
        dots = self._class_dots(self.actual_pixels(rows), self.fit.data.y[rows] == 1, self.radius)
        return (replace(mark, opacity=opacity * mark.opacity) for mark in dots)

    def _layers(self) -> list[Part]:
        regions = Part(self._draw_regions, clip=self.axes.box)
        return [regions, *super()._layers(), Part(self._draw_key)]

    def _up(self) -> Array:
        return self.fit.data.x[:, 1]

    def _above(self, room: Box) -> tuple[float, float]:
        """The key stands beside the title, or else on a line of its own."""
        wanted = sum(text(name, SMALL).width + KEY_WIDTH for name in self.scatter.class_names)
        beside = text(self.scatter.y_title, SMALL).width + wanted < room.width
        self.key_lifted = TITLE_ROOM if beside else TITLE_ROOM - 8
        return (wanted, 0) if beside else (0, 40)

    def _draw_key(self) -> Iterator[Mark]:
        room = self.axes.room
        right, top = room.right, self.axes.box.top - self.key_lifted
        for value, phrase in enumerate(self.scatter.class_names):
            name = shortened(phrase, SMALL, room.width / 2 - KEY_WIDTH + 10)
            yield label(name, (right, top), 1, 0, tag="class")
            centre = np.array([right - name.width - 30, top + 12])
            ink, strength = TINTS[value]
            yield Card(Box.centred(centre, 40, 32), ink, radius=6, opacity=strength * self.line.shown())
            yield from self._class_dots(centre[None], np.array([value == 1]), 7)
            right -= name.width + KEY_WIDTH

    def _draw_regions(self) -> Iterator[Mark]:
        if not self.line.shown() or not self.fit.model.coefficients(self.params()).any():
            return
        scores = self._scores(self.params())
        for value, low, high in ((0, -np.inf, -SURE), (0, -SURE, 0), (1, 0, SURE), (1, SURE, np.inf)):
            rings = [
                ring
                for points, starts in zip(*scores.filled(low, high), strict=True)
                for ring in np.split(np.asarray(points), np.asarray(starts)[1:-1])
            ]
            ink, strength = TINTS[value]
            opacity = self.line.shown() * strength * (1 if np.isinf(high - low) else 0.5)
            yield Shapes(rings, ink, holes=True, opacity=opacity, tag=f"region{value}")

    def _class_dots(self, pixels: Array, positive: np.ndarray, radius: float, tag: str = "") -> Iterator[Mark]:
        yield Dots(pixels, 1.3 * radius, Role.INK, tag=tag)
        yield Dots(pixels[~positive], 0.85 * radius, Role.BACKGROUND)

    def _draw_dots(self, ink: Role = Role.INK) -> Iterator[Mark]:
        rows = self.scatter.rows
        return self._class_dots(self.actual_pixels(rows), self.fit.data.y[rows] == 1, self.radius, "rows")

    def _lit(self, rows: np.ndarray) -> Iterator[Mark]:
        yield Dots(self.actual_pixels(rows), 2.1 * self.radius + 3, Role.RATE, tag="batch")
        yield from self._class_dots(self.actual_pixels(rows), self.fit.data.y[rows] == 1, self.radius)

    def _draw_line(self) -> Iterator[Mark]:
        yield Lines(self.fit_paths(self.params()), Role.PREDICTION, 6 if self.large else 4.5, halo=1, tag="line")

    def _draw_errors(self) -> Iterator[Mark]:
        rows = self.scatter.rows
        wrong = rows[self.fit.scores(self.params(), rows) * (2 * self.fit.data.y[rows] - 1) < 0]
        yield Dots(self.actual_pixels(wrong), 2.1 * self.radius * self.errors_grown(), Role.ERROR, tag="errors")
