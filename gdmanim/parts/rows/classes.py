"""What the plots of classes share: a marker for each row, and a ring around each that the fit gets wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.markers import Markers
from gdmanim.engine.marks import Dots, Mark, Shapes
from gdmanim.engine.part import Part
from gdmanim.parts.rows.key import Entry
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.geometry.plots.scatter import Rows
from gdplan.look import Role
from gdplan.row_colours import class_role

#: A region deepens where its class is 3 times, and 9 times, as likely as the next. For two, that is 75% and 90%.
LEADS, TINTS = (0.0, np.log(3), np.log(9), np.inf), (0.09, 0.17, 0.25)


class _Rings(Part):
    """Most moves of a fit change no row's class, and then the rings keep their pixels."""

    _kept: Sequence[Mark] = ()

    @property
    def marks(self) -> list[Mark]:
        marks, kept = cast(list[Dots], super().marks), cast(list[Dots], self._kept)
        if marks and kept and marks[0].radius == kept[0].radius and np.array_equal(marks[0].centres, kept[0].centres):
            return cast(list[Mark], kept)
        self._kept = marks
        return cast(list[Mark], marks)


class ClassPlot(RowsPlot):
    """Validation rows are hollow. `regions` shades where each class is predicted, on plots that have such places."""

    @cached_property
    def regions(self) -> Part:
        return Part(self._draw_regions, clip=self.axes.box)

    @property
    def marker_radius(self) -> float:
        return marker_radius(self.axes.box, self.scatter.dots, 5.6 if self.large else 4.2)

    def class_scores(self, params: Array, inputs: Array) -> Array:
        """A column for each class. Of two, class 0 scores zero."""
        scores = self.fit.model.scores(params, inputs)
        return scores if scores.ndim > 1 else np.column_stack([np.zeros(len(scores)), scores])

    def markers(self, rows: np.ndarray, tag: str = "") -> Markers:
        return replace(self.plain_marks(self.scatter.some(rows)), tag=tag)

    def plain_marks(self, data: Rows) -> Markers:
        return Markers(self.dot_places(data), data.y, self.marker_radius)

    def picked_out(self, rows: np.ndarray, opacity: float) -> Iterator[Mark]:
        yield replace(self.markers(rows), opacity=opacity)

    def errors_of(self, rows: np.ndarray) -> Iterator[Mark]:
        return self._misses(self.scatter.some(rows), "errors") if self.scatter.decides else super().errors_of(rows)

    def _layers(self) -> list[Part]:
        if self.scatter.decides:
            self.errors = _Rings(self._draw_errors)
        self.errors.clip = self.dots.clip = self.held_out.clip = self.held_out_errors.clip = self.axes.box.padded(24)
        return [self.regions, self.behind, self.errors, self.held_out_errors, self.line, self.held_out, self.dots]

    def _key(self) -> list[Entry]:
        def entry(value: int) -> Entry:
            return self.scatter.class_names[value], lambda at: [Markers(at, np.array([value]), 10)], "class"

        return [*(map(entry, (0, 1)) if self.fit.classes == 2 else ()), *super()._key()[:1]]

    def _held_out_sample(self, at: Array) -> Iterator[Mark]:
        yield from (Dots(at, 11, Role.INK), Dots(at, 8, Role.BACKGROUND))

    def _draw_dots(self, ink: Role = Role.INK) -> Iterator[Mark]:
        yield self.markers(self.scatter.rows, "rows")

    def _draw_held_out(self) -> Iterator[Mark]:
        if data := self.scatter.held_out:
            yield Markers(self.places(data), data.y, self.marker_radius, hollow=True, tag="held-out")

    def _lit(self, rows: np.ndarray) -> Iterator[Mark]:
        yield Dots(self.dot_pixels(rows), 1.6 * self.marker_radius + 4, Role.INK, tag="batch")
        yield self.markers(rows)

    def _draw_errors(self) -> Iterator[Mark]:
        return self.errors_of(self.scatter.rows) if self.errors_grown() else iter(())

    def _draw_held_out_errors(self) -> Iterator[Mark]:
        data = self.scatter.held_out
        return self._misses(data, "held-out-errors") if data and self.scatter.decides else iter(())

    def _misses(self, data: Rows, tag: str) -> Iterator[Mark]:
        if grown := self.errors_grown():
            places = self.places(data)[self.fit.predicted_classes(self.params(), data.x) != data.y]
            yield from miss_rings(places, self.marker_radius, tag, grown=grown, large=self.large)

    def _draw_regions(self) -> Iterator[Mark]:
        if not (self.scatter.decides and (shown := self.line.shown())):
            return
        for value, band, outlines in self._bands(self.params()):
            yield Shapes(outlines, class_role(value), holes=True, opacity=shown * TINTS[band], tag=f"region{value}")

    def _bands(self, params: Array) -> Iterator[tuple[int, int, list[Array]]]:
        """For each class and each band of `LEADS`, the outlines of where it leads by that much."""
        return iter(())


def marker_radius(box: Box, rows: int, least: float = 5.6) -> float:
    return float(np.clip(0.115 * np.sqrt(box.width * box.height / rows), least, 12))


def miss_rings(places: Array, radius: float, tag: str, *, grown: float = 1.0, large: bool = True) -> Iterator[Mark]:
    """To lie under the markers, of that radius, of rows that are given the wrong class."""
    margin, width = (7, 3.5) if large else (4, 2.5)
    outer = grown * (1.5 * radius + margin)
    yield from (Dots(places, outer, Role.ERROR, tag=tag), Dots(places, max(outer - width, 0), Role.BACKGROUND))


def leads_of(scores: Array) -> Array:
    """By how much each class's score is above the highest of the others'."""
    ordered = np.sort(scores, axis=-1)
    top, second = ordered[..., -1:], ordered[..., -2:-1]
    return np.asarray(scores - np.where(scores == top, second, top))
