"""Filled contours with labelled lines."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from manim import Animation

from gdcore import Window
from gdcore.arrays import Array
from gdcore.landscape.field import Field, spaced_levels
from gdmanim.engine.box import Box
from gdmanim.engine.dial import phase
from gdmanim.engine.layout import BODY, TICK
from gdmanim.engine.marks import Card, Ink, Label, Lines, Mark, Shapes, label, runs
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits
from gdmanim.parts.axes import Axes
from gdmanim.parts.placing import along
from gdmanim.parts.writing.blocks import words_at
from gdplan.geometry.landscape import Landscape, level_names
from gdplan.geometry.route import Route
from gdplan.language.phrases import Phrase
from gdplan.look import Colour, Role, Theme, mix, ramp_colours

GRID, LEVELS, CLOSE_LEVELS = 161, 11, 8
SURROUND = 1.8  # a close-up is worked out this much wider than it shows, so that its edge is never seen


class Contours:
    """One view's contours, in the parameters' own units. `shades` has one more colour than there are levels."""

    def __init__(self, field: Field, levels: Array, shades: Sequence[Colour]) -> None:
        self.field, self.levels, self.shades = field, levels, shades
        self.lines = [field.contour(level) for level in levels]
        self.regions = [field.region_below(level) for level in (*levels, 1e308)]
        self.names: list[tuple[str, Array, Colour]] = []


def band_marks(
    contours: Contours, pixels: Callable[[Array], Array], theme: Theme, opacity: float = 1.0
) -> Iterator[Mark]:
    # Each region covers those inside it, so they go from the highest down.
    for region, shade in zip(contours.regions[::-1], contours.shades[::-1], strict=True):
        yield Shapes([pixels(ring) for ring in region], shade, holes=True, opacity=opacity**2)
    for level, lines in zip(contours.levels, contours.lines, strict=True):
        yield Lines(
            [pixels(line) for line in lines], theme.contour_line, 2, opacity=opacity, tag=f"contour {float(level)}"
        )


def _shades(theme: Theme, shares: Array) -> list[Colour]:
    return [(red, green, blue) for red, green, blue in ramp_colours(theme.map_ramp, shares).tolist()]


class MapChart(Part):
    """`views` are closer looks, or None for the whole landscape, in the order that they are visited."""

    def __init__(
        self,
        room: Box,
        landscape: Landscape,
        titles: tuple[Phrase, Phrase],
        theme: Theme,
        views: Sequence[Window | None] = (None,),
    ) -> None:
        super().__init__()
        self.theme, self.views, self.minima = theme, list(views), landscape.objective.lowest_points
        # The plot's shape depends on its tick labels, and they on the window: settle the labels' room first.
        aspect, gutter = room.width / room.height, 0.0
        for _ in range(2):
            windows = [landscape.widened(view or landscape.core, aspect) for view in views]
            trial = Axes(room, windows, *titles)
            aspect, gutter = trial.box.width / trial.box.height, max(gutter, trial.gutter)
        box = Axes(room, windows, *titles, gutter=gutter).box
        windows = [landscape.widened(view or landscape.core, box.width / box.height) for view in views]
        self.axes = Axes(room, windows, *titles, grid=False, gutter=gutter)

        field = Field.sample(
            landscape.objective, windows[views.index(None)], GRID + 80 * bool(landscape.objective.home)
        )
        levels = landscape.levels_in(field, LEVELS)
        self.whole = Contours(field, levels, _shades(theme, np.linspace(0, 1, len(levels) + 1)))
        close = {
            view: self._close_up(landscape, window)
            for view, window in dict(zip(views, windows, strict=True)).items()
            if view
        }
        self.contours = [close[view] if view else self.whole for view in views]
        self.names = Part(self._draw_names)
        self.under_names = Part()
        self.add(Part(self._draw_bands, clip=self.axes.box), self.axes, self.under_names, self.names)

    def window_of(self, view: Window | None) -> Window:
        return self.axes.windows[self.views.index(view)]

    def glide_to(self, view: Window | None) -> list[Animation]:
        """The move to the next view, if this is it."""
        index = round(self.axes.view.value) + 1
        return [self.axes.zoom_to(index)] if self.views[index : index + 1] == [view] else []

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
            contours.names = list(
                self._places(contours, window, along(self.axes.pixels(path, window) for path in paths), boxes)
            )

    def _close_up(self, landscape: Landscape, window: Window) -> Contours:
        """Finer levels, in the colours that those heights have on the whole map."""
        levels = spaced_levels(landscape.objective, Field.sample(landscape.objective, window, 31), CLOSE_LEVELS)
        field = Field.sample(landscape.objective, Window.centred(window.centre, SURROUND * window.size), GRID + 40)
        known = np.append(self.whole.field.span[0], self.whole.levels)
        ranks = np.interp(np.append(field.span[0], levels), known, np.linspace(0, 1, len(known)))
        return Contours(field, levels, _shades(self.theme, 0.7 * ranks + np.linspace(0, 0.3, len(ranks))))

    def _places(
        self, contours: Contours, window: Window, points: Array, taken: list[Box]
    ) -> Iterator[tuple[str, Array, Colour]]:
        """In a row where they can be, so that they read as a scale."""
        room = self.axes.box
        previous = room.at(0.6, 0.55)
        for name, lines, fill in zip(level_names(contours.levels), contours.lines, contours.shades, strict=False):
            size = digits(name, TICK).ink
            spots = along((self.axes.pixels(line, window) for line in lines), 14)
            spots = spots[room.padded(-size.width / 2 - 20, -30).holds(spots)]
            off_middle = np.abs((spots - room.centre) / (room.width, room.height)).max(axis=1, initial=0)
            for spot in spots[
                np.argsort(np.linalg.norm(spots - previous, axis=1) + 1500 * np.maximum(off_middle - 0.36, 0))
            ]:
                box = Box.centred(spot, size.width + 34, size.height + 30)
                if not any(map(box.overlaps, taken)) and not box.padded(4).holds(points).any():
                    taken.append(box)
                    previous = spot
                    yield (name, window.low + window.size * (spot - room.at(0, 1)) / (room.width, -room.height), fill)
                    break

    def _draw_bands(self) -> Iterator[Mark]:
        index, window = round(self.axes.view()), self.axes.window
        contours = self.contours[index]
        # A close-up takes over as its edges move out of view.
        own = self.axes.windows[index]
        reach = (np.abs(window.centre - own.centre) + window.size / 2) / (own.size / 2)
        close = 0.0 if contours is self.whole else 1 - phase(float(reach.max()), 1.1, SURROUND)
        for each, opacity in ((self.whole, float(close < 1)), (contours, close)):
            if opacity:
                yield from band_marks(each, lambda points: self.axes.pixels(points, window), self.theme, opacity)

    def _draw_names(self) -> Iterator[Mark]:
        index = round(self.axes.view())
        ink = mix(self.theme[Role.LOSS], self.theme[Role.INK], 0.55)
        opacity = 1 - phase(abs(self.axes.view() - index), 0, 0.12)
        for name, point, fill in self.contours[index].names if opacity else ():
            mark: Label = label(digits(name, TICK), self.axes.pixels(point), ink=ink, kind="tick", opacity=opacity)
            if self.axes.box.contains(mark.box):
                yield Card(mark.box.padded(8, 6), fill, radius=8, opacity=opacity)
                yield mark


def after_title(chart: MapChart, phrase: Phrase, ink: Ink) -> Part:
    """A remark in the row of the upper title."""
    room = chart.axes.room
    left = room.left + chart.axes.titles[0].text.width + 22
    return words_at(phrase, (left, room.top), room.right + 22 - left, anchor=(0, 0), ink=ink)


def banner(chart: MapChart, phrase: Phrase) -> Part:
    """A verdict across the foot of the map."""
    box = chart.axes.box
    return words_at(phrase, box.at(0.5, 1) - (0, 44), box.width - 60, size=BODY + 8, bold=True, plate=True)
