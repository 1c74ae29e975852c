"""A sheet through the cloud of rows over two x columns."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from contourpy import contour_generator

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Dots, Lines, Mark, Shapes, runs
from gdmanim.engine.part import Part
from gdmanim.parts.rows.cuboid import SQUARE, Cuboid, turn_to_face
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.geometry.plots.scatter import Rows
from gdplan.language.numerals import are_years
from gdplan.language.phrases import Phrase
from gdplan.look import Role

TILES, CURVED_SAMPLES, DEPTH_BANDS = 6, 4, 4


class PlanePlot(RowsPlot):
    """The sheet is glass: rows under it are seen through it. It ends where it meets the floor or the ceiling."""

    axes: Cuboid
    one_x = False
    crowded_errors = 0.6

    def fit_paths(self, params: Array) -> list[Array]:
        """The sheet's rim."""
        corners = self.ground.low + self.ground.size * SQUARE
        rim = np.vstack([np.linspace(corners[side - 1], corners[side], 60) for side in range(4)])
        heights, (low, high) = self.fit.predict(params, rim), self.axes.window.span(2)
        return runs(self.axes.pixels(np.column_stack([rim, heights])), (low <= heights) & (heights <= high))

    @cached_property
    def ground(self) -> Window:
        return Window.of(self.scatter.window.span(0), self.scatter.window.span(1))

    def _across(self, data: Rows, params: object) -> Array:
        return data.x

    def _axes(self, room: Box) -> Cuboid:
        scatter, data = self.scatter, self.fit.data
        heights = self.fit.predict(scatter.good_fit, self.ground.low + self.ground.size * SQUARE)
        rises = heights @ (SQUARE - 0.5) / (1.6 * np.ptp(data.y) or 1.0)  # by the rows alone: every scene turns alike
        titles = scatter.x_title, scatter.y_title, scatter.height_title
        room = room.inset(top=self._above(room)[1])
        return Cuboid(room, scatter.window, titles, [*map(are_years, data.x.T), are_years(data.y)], turn_to_face(rises))

    def _title_above(self) -> Phrase:
        return self.scatter.height_title

    def _layers(self) -> list[Part]:
        self.written += self.axes.labels  # some stand inside the box
        upper = Part(self._draw_upper_dots, clip=self.dots.clip)
        upper.shown = self.dots.shown
        return [self.dots, self.behind, self.line, self.errors, self.held_out_errors, upper, self.held_out]

    def _over_sheet(self) -> np.ndarray:
        return self.fit.errors(self.params(), self.scatter.rows) <= 0

    def _sized_dots(self, rows: np.ndarray, opacity: float = 1.0, tag: str = "") -> Iterator[Mark]:
        """The nearer, the larger."""
        nearness = self.axes.nearness(self.ground.share(self.fit.data.x[rows]))
        bands, pixels = (DEPTH_BANDS * nearness).astype(int), self.actual_pixels(rows)
        rim = Role.BACKGROUND if self.radius > 5 else None
        for band in np.unique(bands):
            radius = self.radius * (0.66 + 0.13 * band)
            yield Dots(pixels[bands == band], radius, Role.INK, rim, opacity=opacity, tag=tag)

    def _draw_dots(self, ink: Role = Role.INK) -> Iterator[Mark]:
        rows = self.scatter.rows
        feet = self.foot_pixels(rows)
        angles = np.linspace(0, 2 * np.pi, 10, endpoint=False)
        shadow = self.radius * np.column_stack([np.cos(angles), 0.42 * np.sin(angles)])
        yield Shapes(feet[:, None] + shadow, Role.RULE, opacity=0.55)
        if len(rows) < 80:
            yield Lines(np.stack([feet, self.actual_pixels(rows)], axis=1), Role.RULE, 1.2, opacity=0.4)
        yield from self._sized_dots(rows, 0.85, "rows")

    def _draw_upper_dots(self) -> Iterator[Mark]:
        if self.dots.shown() and self.line.shown():
            yield from self._sized_dots(self.scatter.rows[self._over_sheet()], self.dots.shown() * self.line.shown())

    def _draw_errors(self) -> Iterator[Mark]:
        if self.errors_grown():
            over = self._over_sheet()
            yield self._bars(self.scatter.some(self.scatter.rows[~over]), 0.6)
            yield self._bars(self.scatter.some(self.scatter.rows[over]))

    @cached_property
    def _grid(self) -> Array:
        return self.ground.grid(TILES * (CURVED_SAMPLES if self.scatter.bends else 1) + 1)

    def _draw_line(self) -> Iterator[Mark]:
        params, grid, span = self.params(), self._grid, self.axes.window.span(2)
        heights = self.fit.predict(params, grid.reshape(-1, 2)).reshape(grid.shape[:2])
        cutter = contour_generator(
            grid[..., 0], grid[..., 1], heights, fill_type="OuterOffset", chunk_size=len(grid) // TILES
        )
        rings = [np.asarray(ring)[: np.asarray(ends)[1]] for ring, ends in zip(*cutter.filled(*span), strict=True)]
        if not rings:
            yield self._way_out()
            return
        places = np.vstack(rings)
        pixels = self.axes.pixels(np.column_stack([places, np.clip(self.fit.predict(params, places), *span)]))
        tiles = np.split(pixels, np.cumsum([len(ring) for ring in rings])[:-1])
        # Where a curved sheet folds over, its two faces wind opposite ways, and would cancel in one shape.
        clockwise = [tile[:-1, 0] @ tile[1:, 1] > tile[1:, 0] @ tile[:-1, 1] for tile in tiles]
        for face in (False, True):
            seen = [tile for tile, winding in zip(tiles, clockwise, strict=True) if winding == face]
            yield Shapes(seen, Role.PREDICTION, opacity=0.24, tag="sheet")
        yield Lines(tiles, Role.PREDICTION, 1.5, opacity=0.5)
        yield Lines(self.fit_paths(params), Role.PREDICTION, 4 if self.large else 3, tag="line")
