"""Level cuts turn the surface into the contour map."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, linear, pause, phase, smooth, together
from gdmanim.engine.marks import Ball, Dots, Lines, Mark, Shapes, runs
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.contour_map import ContourMap
from gdmanim.parts.panel import inset_over_numbers
from gdmanim.parts.readouts import fit_readouts, readouts
from gdmanim.parts.stage3d import PIVOT, Lens, Stage3D
from gdplan.geometry.relief import Relief
from gdplan.geometry.terrain import Viewpoint
from gdplan.look import Role, ramp_colours
from gdplan.plans.slices import SlicesPlan

GRID_DOTS = 20  # along each side


class Slices(LectureScene[SlicesPlan]):
    def construct(self) -> None:
        plan, landscape = self.plan, self.plan.landscape
        chart = ContourMap(self.layout.stage, landscape, self.axis_titles, self.look.theme)
        field, box = chart.whole.field, chart.axes.box
        terrain = replace(plan.terrain, field=field, aspect=box.width / box.height)
        stage = Stage3D(self.layout.stage, Relief(terrain, np.array([]), plan.viewpoint), self.labels, self.look.theme)
        from_above = Viewpoint(-np.pi / 2, np.pi / 2)
        stage.map_lens = Lens(from_above, box.height, box.centre - Lens(from_above, box.height)(PIVOT))
        coloured, plane, cuts, dropped, walked = Dial(), Dial(), Dial(), Dial(), Dial()

        def params() -> Array:
            return np.array([np.interp(walked(), np.linspace(0, 1, len(plan.walk)), column) for column in plan.walk.T])

        grid = self._grid(stage, coloured)
        sheet, water = self._plane(stage, plane)
        levels = [level for level in chart.whole.levels if terrain.base < level < terrain.ceiling]
        lines = self._cuts(stage, levels, cuts, dropped)
        own_cut = field.contour(plan.level)
        walker = Part(
            lambda: [
                Lines([chart.axes.pixels(line) for line in own_cut], Role.LOSS, 4.5),
                Ball(chart.axes.pixels(params()), 15, tag="ball"),
            ],
            clip=box,
        ).hidden()
        chart.name_levels([], lines=[plan.walk[:8]])
        data, numbers_room = inset_over_numbers(self.layout.panel, plan.subject, params, 3)
        numbers = readouts(numbers_room, fit_readouts(self.labels, plan.styles, params, lambda: plan.level))

        def draw_ball() -> Iterator[Mark]:
            height = stage.risen() * (1 - _fallen(dropped(), plan.level, levels))
            yield Ball(stage.lens(stage.on_surface(plan.walk[0], plan.level) * (1, 1, height)), 15)

        stage.under.add(sheet)
        stage.over.add(grid, water, lines, Part(draw_ball))
        chart.under_names.add(walker)
        self.add(stage, chart.hidden(), data, numbers)

        self.beat("grid", pause(0.6), coloured.to(1, 2.0, linear))
        self.beat(
            "rise",
            together(stage.risen.to(1, 2.0), stage.overhead.to(0, 1.6)),
            together(stage.surface.appear(0.9), grid.vanish(0.9), stage.loss_axis.appear()),
        )
        self.beat(
            "cut", together(sheet.appear(0.4), water.appear(0.4)), together(plane.to(1, 2.2), stage.turn.to(0, 2.2))
        )
        self.beat(
            "drop",
            together(sheet.vanish(), water.vanish(), cuts.to(1, 1.2, linear)),
            stage.surface.shown.to(0.3, 0.5),
            dropped.to(1, 2.2, linear),
        )
        self.beat(
            "above",
            together(stage.surface.vanish(0.6), stage.floor_axes.vanish(), stage.loss_axis.vanish()),
            stage.overhead.to(1, 2.2),
            together(chart.appear(0.7), walker.appear(0.3)),
            stage.vanish(0.1),
        )
        self.beat("walk", walked.to(1, 4.6))

    def _grid(self, stage: Stage3D, coloured: Dial) -> Part:
        terrain = stage.terrain
        stride = len(terrain.field.losses) // GRID_DOTS
        every = slice(stride // 2, None, stride)
        points, losses = (terrain.field.points[every, every].reshape(-1, 2), terrain.field.losses[every, every].ravel())
        points, losses = points[np.isfinite(losses)], losses[np.isfinite(losses)]
        shares = terrain.share(losses)
        colours = ramp_colours(self.look.theme.surface_ramp, np.clip(shares, 0, 1) ** 0.55).tolist()
        turns = np.linspace(0, 0.8, len(points))

        def draw() -> Iterator[Mark]:
            risen = stage.risen()
            pixels, nearness = stage.lens.project(
                stage.on_surface(points, np.minimum(losses, terrain.ceiling)) * (1, 1, risen)
            )
            for index in np.argsort(nearness).tolist():
                lit = phase(coloured(), turns[index], turns[index] + 0.2)
                # What lies above the rim fades as the rest rises.
                opacity = 1.0 if shares[index] <= 1 else 1 - phase(risen, 0, 0.4)
                yield Dots(
                    pixels[index],
                    3 + 6 * lit,
                    tuple(colours[index]) if lit else Role.RULE,
                    Role.RULE if self.look.theme.is_light else None,
                    opacity=opacity,
                )

        return Part(draw)

    def _plane(self, stage: Stage3D, plane: Dial) -> tuple[Part, Part]:
        """The plane, which goes under the surface, and what shows of it inside the bowl."""
        terrain = stage.terrain

        def level() -> float:
            return float(terrain.loss_at((0.02 + 0.98 * plane()) * terrain.share(self.plan.level)))

        def draw_sheet() -> Iterator[Mark]:
            outline = stage.lens(stage.corners[[0, 1, 2, 3, 0]] + (0, 0, terrain.height(level())))
            yield Shapes([outline], Role.LOSS, opacity=0.13)
            yield Lines([outline], Role.LOSS, 2, opacity=0.7)

        def draw_water() -> Iterator[Mark]:
            rings = [stage.lens(stage.on_surface(ring, level())) for ring in terrain.field.region_below(level())]
            yield Shapes(rings, Role.LOSS, holes=True, opacity=0.25)
            yield from _cut(
                stage, [stage.on_surface(line, level()) for line in terrain.field.contour(level())], Role.LOSS, 5, 1.0
            )

        return Part(draw_sheet).hidden(), Part(draw_water).hidden()

    def _cuts(self, stage: Stage3D, levels: list[float], cuts: Dial, dropped: Dial) -> Part:
        places = [[stage.on_surface(line, level) for line in stage.terrain.field.contour(level)] for level in levels]

        def draw() -> Iterator[Mark]:
            for index, lines in enumerate(places):
                turn = index / len(places)
                fallen, own = _fallen(dropped(), levels[index], levels), levels[index] == self.plan.level
                opacity = float(cuts() > 0) if own else phase(cuts(), 0.7 * turn, 0.7 * turn + 0.3)
                role, width = (Role.LOSS, 5) if own else (Role.INK, 3)
                if dropped():
                    yield Lines(
                        [stage.lens(line * (1, 1, 1 - fallen)) for line in lines], role, width, opacity=0.9, tag="cut"
                    )
                elif opacity:
                    yield from _cut(stage, lines, role, width, 0.9 * opacity)

        return Part(draw)


def _fallen(dropped: float, level: float, levels: list[float]) -> float:
    """The cuts fall in turn, lowest first."""
    turn = float(np.searchsorted(levels, level)) / max(len(levels), 1)
    return smooth(phase(dropped, 0.55 * turn, 0.55 * turn + 0.45))


def _cut(stage: Stage3D, lines: list[Array], role: Role, width: float, opacity: float) -> Iterator[Mark]:
    """A line on the surface, faint where the surface hides it."""
    for places in lines:
        pixels, hidden = stage.lens(places), stage.hides_path(places)
        yield Lines([pixels], role, width, opacity=0.3 * opacity)
        yield Lines(runs(pixels, ~hidden), role, width, opacity=opacity, tag="cut")
