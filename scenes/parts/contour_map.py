"""Filled contours with labelled lines."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from manim import Animation

from gdcore import Window
from gdcore.arrays import Array
from gdcore.field import Field
from gdplan.landscape import Landscape, level_names, round_levels
from gdplan.look import Colour, Role, Theme, mix, ramp_colours
from gdplan.phrases import Phrase
from gdplan.route import Route
from scenes.engine.box import Box
from scenes.engine.dial import phase
from scenes.engine.layout import TICK
from scenes.engine.marks import Card, Label, Lines, Mark, Shapes, label, runs
from scenes.engine.part import Part
from scenes.engine.typeset import digits
from scenes.parts.axes import Axes
from scenes.parts.placing import along

GRID, LEVELS, CLOSE_LEVELS = 161, 11, 8


class Contours:
    """One view's contours, in the parameters' own units."""

    def __init__(self, field: Field, levels: Array, ramp: Sequence[Colour], top_shade: float) -> None:
        self.field, self.levels = field, levels
        shades = ramp_colours(ramp, np.linspace(0, top_shade, len(levels) + 1))
        self.shades: list[Colour] = [(red, green, blue) for red, green, blue in shades]
        self.lines = [field.contour(level) for level in levels]
        self.regions = [field.region_below(level) for level in levels]
        self.names: list[tuple[str, Array, Colour]] = []


class ContourMap(Part):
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
        self.theme, self.views, self.minimum = theme, list(views), landscape.objective.optimum.params
        # The plot's shape depends on its tick labels, and they on the window: settle the labels' room first.
        aspect, gutter = room.width / room.height, 0.0
        for _ in range(2):
            windows = [landscape.widened(view or landscape.core, aspect) for view in views]
            trial = Axes(room, windows, *titles)
            aspect, gutter = trial.box.width / trial.box.height, max(gutter, trial.gutter)
        box = Axes(room, windows, *titles, gutter=gutter).box
        windows = [landscape.widened(view or landscape.core, box.width / box.height) for view in views]
        self.axes = Axes(room, windows, *titles, grid=False, gutter=gutter)

        made: dict[Window | None, Contours] = {}
        for view, window in zip(views, windows, strict=True):
            if view not in made:
                field = Field.sample(landscape.objective, window, GRID)
                levels = (
                    round_levels(landscape.objective, field, CLOSE_LEVELS)
                    if view
                    else landscape.levels_in(field, LEVELS)
                )
                made[view] = Contours(field, levels, theme.map_ramp, 0.7 if view else 1.0)
        self.contours = [made[view] for view in views]
        self.whole = made[None]
        self.names = Part(self._draw_names)
        self.add(Part(self._draw_bands, clip=self.axes.box), self.axes, self.names)

    def window_of(self, view: Window | None) -> Window:
        return self.axes.windows[self.views.index(view)]

    def glide_to(self, view: Window | None) -> list[Animation]:
        """The move to the next view, if this is it."""
        index = round(self.axes.view.value) + 1
        return [self.axes.zoom_to(index)] if self.views[index : index + 1] == [view] else []

    def name_levels(
        self, routes: Sequence[Route], *taken: Mapping[Window, Sequence[Box]], clear_of: Array | None = None
    ) -> None:
        """Labels each contour once, clear of the routes, the minimum and the boxes taken in each window."""
        for contours in dict.fromkeys(self.contours):
            window = contours.field.window
            around = Window.centred(window.centre, 3 * window.size)
            paths = [
                self.axes.pixels(part, window)
                for route in routes
                for part in runs(route.points, around.holds(route.points))
            ]
            boxes = [box for each in taken for box in each.get(window, ())]
            boxes.append(Box.centred(self.axes.pixels(self.minimum, window), 44, 44))
            contours.names = list(
                self._places(contours, along(paths) if clear_of is None else clear_of, boxes)
            )

    def _places(
        self, contours: Contours, points: Array, taken: list[Box]
    ) -> Iterator[tuple[str, Array, Colour]]:
        window, room = contours.field.window, self.axes.box
        previous = room.at(0.7, 0.35)
        for name, lines, fill in zip(
            level_names(contours.levels), contours.lines, contours.shades, strict=False
        ):
            size = digits(name, TICK).ink
            spots = along((self.axes.pixels(line, window) for line in lines), 14)
            for spot in spots[np.argsort(np.linalg.norm(spots - previous, axis=1))]:
                box = Box.centred(spot, size.width + 34, size.height + 30)
                if (
                    room.contains(box)
                    and not any(map(box.overlaps, taken))
                    and not box.padded(8).holds(points).any()
                ):
                    taken.append(box)
                    previous = spot
                    yield (
                        name,
                        window.low + window.size * (spot - room.at(0, 1)) / (room.width, -room.height),
                        fill,
                    )
                    break

    def _draw_bands(self) -> Iterator[Mark]:
        index = round(self.axes.view())
        close = self.axes.presence(index) if self.contours[index] is not self.whole else 0.0
        if close < 1:
            yield from self._bands(self.whole, 1.0)
        if close:
            yield from self._bands(self.contours[index], close)

    def _bands(self, contours: Contours, opacity: float) -> Iterator[Mark]:
        window = self.axes.window

        def pixels(paths: Sequence[Array]) -> list[Array]:
            return [self.axes.pixels(path, window) for path in paths]

        frame = Box.around(self.axes.pixels([contours.field.window.low, contours.field.window.high]))
        # Each region covers those inside it, so they go from the highest down.
        regions = [[frame.corners], *map(pixels, contours.regions[::-1])]
        for region, shade in zip(regions, contours.shades[::-1], strict=True):
            yield Shapes(region, shade, holes=True, opacity=opacity**3)
        for level, lines in zip(contours.levels, contours.lines, strict=True):
            yield Lines(
                pixels(lines), self.theme.contour_line, 2, opacity=opacity, tag=f"contour {float(level)}"
            )

    def _draw_names(self) -> Iterator[Mark]:
        index = round(self.axes.view())
        ink = mix(self.theme[Role.LOSS], self.theme[Role.INK], 0.55)
        opacity = 1 - phase(abs(self.axes.view() - index), 0, 0.12)
        for name, point, fill in self.contours[index].names if opacity else ():
            mark: Label = label(
                digits(name, TICK), self.axes.pixels(point), ink=ink, kind="tick", opacity=opacity
            )
            if self.axes.box.contains(mark.box):
                yield Card(mark.box.padded(8, 6), fill, radius=8, opacity=opacity)
                yield mark
