"""Filled contours with labelled lines."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from manim import Animation

from gdcore import Window
from gdcore.arrays import Array, round_within
from gdcore.landscape.field import Field, spaced_levels
from gdmanim.engine.box import Box
from gdmanim.engine.dial import phase
from gdmanim.engine.layout import TICK
from gdmanim.engine.marks import Card, Mark, label, runs
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits
from gdmanim.parts.axes import shaped_axes
from gdmanim.parts.maps.contours import Contours, band_marks, shades_of
from gdmanim.parts.placing import along
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.maps.landscape import CloseUp, Landscape, level_names
from gdplan.geometry.maps.map_ground import ShiftingGround
from gdplan.geometry.maps.rings import FINE_GRID
from gdplan.geometry.route import Route
from gdplan.language.phrases import Phrase
from gdplan.look import Colour, Role, Theme, mix

GRID, LEVELS, CLOSE_LEVELS = 161, 11, 9
STRANDED = 0.4  # of the map's width: a name this far from the last one is no part of their row
SURROUND = 1.8  # a close-up is worked out this much wider than it shows, so that its edge is never seen


class MapChart(Part):
    """`views` are closer looks, or None for the whole landscape, in the order that they are visited.

    With `follows`, the ground is the slice through that playhead's point, and true at the steps in `rests`. Its
    contours keep their heights above the lowest ground in view, so that they glide and never vanish.
    """

    def __init__(
        self,
        room: Box,
        landscape: Landscape,
        titles: tuple[Phrase, Phrase],
        theme: Theme,
        views: Sequence[Window | None] = (None,),
        follows: Playhead | None = None,
        rests: Sequence[int] = range(4),
    ) -> None:
        super().__init__()
        self.theme, self.views, self.minima = theme, list(views), landscape.objective.lowest_points
        self.axes = shaped_axes(
            room,
            titles,
            lambda box: [landscape.widened(view or landscape.core, box.width / box.height) for view in views],
        )
        box, windows = self.axes.box, self.axes.windows
        whole = windows[views.index(None)]
        self.follows, self.ground = follows, follows and ShiftingGround(follows.trajectory, whole, rests)
        field = Field.sample(
            landscape.objective, whole, FINE_GRID if landscape.objective.home or box.width > 900 else GRID
        )
        levels = landscape.levels_in(field, LEVELS)
        self.whole = Contours(field, levels, shades_of(theme, np.linspace(0, 1, len(levels) + 1)))
        close = {
            view: self._close_up(landscape, window, view.step if isinstance(view, CloseUp) else 0)
            for view, window in dict(zip(views, windows, strict=True)).items()
            if view
        }
        self.contours = [close[view] if view else self.whole for view in views]
        self.places: dict[tuple[Contours, int], list[tuple[str, Array, Colour]]] = {}  # of names, by step
        self.names = Part(self._draw_names)
        self.under_names = Part()
        self.add(Part(self._draw_bands, clip=self.axes.box), self.axes, self.under_names, self.names)

    def window_of(self, view: Window | None) -> Window:
        return self.axes.windows[self.views.index(view)]

    def glide_to(self, view: Window | None) -> list[Animation]:
        """The move to the next view, if this is it."""
        index = round(self.axes.view.value) + 1
        return [self.axes.zoom_to(index, 1.2)] if self.views[index : index + 1] == [view] else []

    def field_at(self, view: Window | None, step: int) -> Field:
        """The ground in that view, at that step."""
        return self._at(self.contours[self.views.index(view)], step).field

    def name_levels(
        self, routes: Sequence[Route], *taken: Mapping[Window, Sequence[Box]], lines: Sequence[Array] = ()
    ) -> None:
        """Labels each contour once, clear of the routes, the minimum, the boxes taken in each window and, on the
        whole map, the lines."""
        for contours in dict.fromkeys(self.contours):
            window = self.axes.windows[self.contours.index(contours)]
            around = Window.centred(window.centre, 3 * window.size)
            paths = [part for route in routes for part in runs(route.points, around.holds(route.points))]
            paths += lines if contours is self.whole else ()
            boxes = [box for each in taken for box in each.get(window, ())]
            boxes += [Box.centred(centre, 90, 90) for centre in self.axes.pixels(self.minima, window)]
            points = along(self.axes.pixels(path, window) for path in paths)
            for step in {0, self.ground.last} if self.ground else {0}:
                self.places[contours, step] = list(self._places(self._at(contours, step), window, points, [*boxes]))

    def _at(self, contours: Contours, step: float) -> Contours:
        if not self.ground:
            return contours
        window, last = contours.field.window, self.ground.last
        field, heights = self.ground.field(window, step), contours.levels - contours.field.span[0]
        levels = heights + field.span[0]
        # The first and the last slice's levels are named, so they are round.
        for named, share in {last: min(step / max(last, 1), 1), 0: 1 - step}.items():
            if share > 0 and len(heights) > 1:
                exact, gaps = heights + self.ground.field(window, named).span[0], np.diff(heights)
                slack = 0.15 * np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
                levels += share * (np.array(list(map(round_within, exact, slack))) - exact)
        return Contours(field, levels, contours.shades)

    def _close_up(self, landscape: Landscape, window: Window, step: int) -> Contours:
        """Finer levels, in the colours that those heights have on the whole map."""
        around = Window.centred(window.centre, SURROUND * window.size)
        if self.ground:
            lowered = self.ground.bottom(step) - self.whole.field.span[0]
            seen, field = (Field(each, self.ground.field(each, step).losses - lowered) for each in (window, around))
        else:
            seen, field = Field.sample(landscape.objective, window, 31), Field.sample(landscape.objective, around, 201)
        levels = spaced_levels(landscape.objective, seen, CLOSE_LEVELS)
        known = np.append(self.whole.field.span[0], self.whole.levels)
        ranks = np.interp(np.append(field.span[0], levels), known, np.linspace(0, 1, len(known)))
        return Contours(field, levels, shades_of(self.theme, 0.7 * ranks + np.linspace(0, 0.3, len(ranks))))

    def _places(
        self, contours: Contours, window: Window, points: Array, taken: list[Box]
    ) -> Iterator[tuple[str, Array, Colour]]:
        """In a row, so that they read as a scale. A contour with no room between its neighbours has none."""
        room = self.axes.box
        previous, placed = room.at(0.6, 0.55), 0
        traced = [along((self.axes.pixels(line, window) for line in lines), 14) for lines in contours.lines]
        for index, (name, fill) in enumerate(zip(level_names(contours.levels), contours.shades, strict=False)):
            size, spots = digits(name, TICK).ink, traced[index]
            neighbours = np.vstack([spots[:0], *traced[max(index - 1, 0) : index], *traced[index + 1 : index + 2]])
            spots = spots[room.padded(-size.width / 2 - 20, -30).holds(spots)]
            off_middle = np.abs((spots - room.centre) / (room.width, room.height)).max(axis=1, initial=0)
            for spot in spots[
                np.argsort(np.linalg.norm(spots - previous, axis=1) + 1500 * np.maximum(off_middle - 0.36, 0))
            ]:
                if placed > 4 and np.linalg.norm(spot - previous) > STRANDED * room.width:
                    continue
                box = Box.centred(spot, size.width + 34, size.height + 30)
                crowded = any(map(box.overlaps, taken)) or box.padded(4).holds(points).any()
                if not crowded and not box.padded(-12).holds(neighbours).any():
                    taken.append(box)
                    previous, placed = spot, placed + 1
                    yield (name, window.low + window.size * (spot - room.at(0, 1)) / (room.width, -room.height), fill)
                    break

    def _draw_bands(self) -> Iterator[Mark]:
        index, window = round(self.axes.view()), self.axes.window
        contours = self.contours[index]
        # A close-up takes over as its edges move out of view.
        own = self.axes.windows[index]
        reach = (np.abs(window.centre - own.centre) + window.size / 2) / (own.size / 2)
        close = 0.0 if contours is self.whole else 1 - phase(float(reach.max()), 1.1, SURROUND)
        beyond = 0 < close < 1 and not self.whole.field.window.holds(np.array([window.low, window.high])).all()
        # Past the whole map's edge, the close-up has nothing to fade in over, so it lies underneath too.
        for each, opacity in ((contours, float(beyond)), (self.whole, float(close < 1)), (contours, close)):
            if opacity:
                shown = self._at(each, min(self.follows(), self.ground.last)) if self.follows and self.ground else each
                yield from band_marks(shown, lambda points: self.axes.pixels(points, window), self.theme, opacity)

    def _draw_names(self) -> Iterator[Mark]:
        index = round(self.axes.view())
        ink = mix(self.theme[Role.LOSS], self.theme[Role.INK], 0.55)
        opacity = 1 - phase(abs(self.axes.view() - index), 0, 0.12)
        step = 0
        if self.follows and self.ground:  # a name is true only of the ground that it was found on
            now = min(self.follows(), self.ground.last)
            step = self.ground.last if now else 0
            opacity = opacity if now == step else 0
        for name, point, fill in self.places.get((self.contours[index], step), ()) if opacity else ():
            mark = label(digits(name, TICK), self.axes.pixels(point), ink=ink, kind="tick", opacity=opacity)
            if self.axes.box.contains(mark.box):
                yield Card(mark.box.padded(8, 6), fill, radius=8, opacity=opacity)
                yield mark
