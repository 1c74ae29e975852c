"""Classes over two x columns, and the regions that a fit gives to each."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np
from contourpy import ContourGenerator

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.markers import Markers
from gdmanim.engine.marks import Card, Lines, Mark, runs
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.placing import beside
from gdmanim.parts.rows.classes import LEADS, ClassPlot, leads_of
from gdmanim.parts.rows.tracing import tracer
from gdplan.geometry.plots.scatter import Rows
from gdplan.language.phrases import words
from gdplan.look import Role
from gdplan.row_colours import class_role

CURVED_SAMPLES = 91


class BoundaryPlot(ClassPlot):
    """Regions are paler where the fit is unsure. Three or more classes are named beside their rows."""

    one_x = False
    _scored: tuple[bytes, Array] = (b"", np.empty(0))

    def places(self, data: Rows, params: Callable[[], Array] | None = None) -> Array:
        return self.axes.pixels(data.x)

    def predicted_places(self, data: Rows, params: Array) -> Array:
        return self.places(data)

    def fit_paths(self, params: Array) -> list[Array]:
        """Where two classes tie for the lead."""
        scores = self._scores(params)
        if self.fit.classes == 2:
            return [np.asarray(line) for line in self._contours(scores[..., 1]).lines(0)]
        paths = []
        for pair in combinations(np.unique(scores.argmax(axis=-1)).tolist(), 2):
            for line in self._contours(scores[..., pair[0]] - scores[..., pair[1]]).lines(0):
                there = self.class_scores(params, self.fit.model.inputs(self._values_at(np.asarray(line))))
                lead = there[:, pair].mean(axis=1) - np.delete(there, pair, axis=1).max(axis=1)
                paths += _where_positive(np.asarray(line), lead)
        return paths

    @cached_property
    def _grid(self) -> tuple[Array, Array]:
        """Its pixels, and the model's inputs there."""
        places = self.axes.window.grid(CURVED_SAMPLES if self.scatter.bends or self.fit.classes > 2 else 2)
        return self.axes.pixels(places), self.fit.model.inputs(places.reshape(-1, 2))

    def _values_at(self, pixels: Array) -> Array:
        box, window = self.axes.box, self.axes.window
        return np.asarray(window.low + window.size * (pixels - box.at(0, 1)) / (box.width, -box.height))

    def _scores(self, params: Array) -> Array:
        """Kept, since the regions and the boundary both ask."""
        if self._scored[0] != params.tobytes():
            pixels, inputs = self._grid
            self._scored = params.tobytes(), self.class_scores(params, inputs).reshape(*pixels.shape[:2], -1)
        return self._scored[1]

    def _contours(self, heights: Array) -> ContourGenerator:
        pixels = self._grid[0]
        return tracer(pixels[..., 0], pixels[..., 1], heights)

    def _bands(self, params: Array) -> Iterator[tuple[int, int, list[Array]]]:
        scores = self._scores(params)
        leads = scores[..., 1:] * (-1, 1) if self.fit.classes == 2 else leads_of(scores)
        for value in np.flatnonzero(leads.max(axis=(0, 1)) > 0).tolist():
            contours = self._contours(leads[..., value])
            for band, (low, high) in enumerate(pairwise(LEADS)):
                pieces = zip(*contours.filled(low, high), strict=True)
                rings = (np.split(np.asarray(points), np.asarray(starts)[1:-1]) for points, starts in pieces)
                yield value, band, [ring for each in rings for ring in each]

    def _layers(self) -> list[Part]:
        return [*super()._layers(), fixed(*(self._names() if self.fit.classes > 2 else ()))]

    def _names(self) -> Iterator[Mark]:
        """Each after a sample of its marker: in free room by the middle row of its class, and in its final region."""
        box, data = self.axes.box, self.scatter.drawn
        places = self.places(data)
        busy = np.vstack([places, *([self.places(self.scatter.held_out)] if self.scatter.held_out else [])])
        spots, winners = self._grid[0][::3, ::3], self._scores(self.scatter.good_fit)[::3, ::3].argmax(axis=-1)
        for value in np.unique(data.y).astype(int).tolist():
            own, indent = places[data.y == value], words("\u2003")
            anchor = own[np.linalg.norm(own[:, None] - own, axis=2).sum(axis=1).argmin()]
            phrase = self.scatter.class_names[value]
            name = shortened(indent + phrase, SMALL, max(0.4 * box.width, text(indent, SMALL).width + 120))
            is_own = winners == value
            # The name's box leaves out the marker before it.
            avoided = np.vstack([busy, np.add(busy, (34, 0)), *([spots[~is_own]] if is_own.any() else [])])
            taken = [each.box.padded(8) for each in self.written]
            away, ink = anchor - places.mean(axis=0), class_role(value)
            mark = beside(
                name,
                anchor,
                box.inset(left=34),
                distance=36,
                prefer=away,
                points=avoided,
                boxes=taken,
                ink=ink,
                plate=False,
            )
            mark.tag = "class"
            self.written.append(mark)
            plate = Box(mark.origin[0] - 10, mark.origin[1] - 34, mark.box.right + 12, mark.origin[1] + 12)
            yield Card(plate, Role.BACKGROUND, radius=9, opacity=0.86)
            yield from (mark, Markers(mark.origin[None] + (11, -11), np.array([value]), 9))

    def _up(self) -> Array:
        return self.fit.data.x[:, 1]

    def _draw_line(self) -> Iterator[Mark]:
        yield Lines(self.fit_paths(self.params()), Role.INK, 5 if self.large else 3.5, halo=1, tag="line")


def _where_positive(path: Array, values: Array) -> list[Array]:
    """The stretches of the path, each ending just where the values cross zero."""
    before = np.flatnonzero((values[:-1] > 0) != (values[1:] > 0))
    shares = values[before] / (values[before] - values[before + 1])
    ends = path[before] + shares[:, None] * (path[before + 1] - path[before])
    return runs(np.insert(path, before + 1, ends, axis=0), np.insert(values > 0, before + 1, True))
