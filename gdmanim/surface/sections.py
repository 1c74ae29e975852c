"""Upright cuts: two loss curves that turn into 3D and sweep out the surface, and one that turns about its bottom."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.marks import Ball, Lines, Mark, Shapes, runs
from gdmanim.engine.part import Part
from gdmanim.parts.axes import Axes
from gdmanim.surface.path import path_on
from gdmanim.surface.stage import Stage3D
from gdplan.geometry.surface.sections import Section
from gdplan.geometry.surface.terrain import LIFT
from gdplan.look import Role, mix

PLOT_BALL = 17  # its radius


class Sections(Part):
    """The curves through `point`. With `turned` they go from their plots' `axes` to their places over the floor."""

    def __init__(
        self, stage: Stage3D, sections: Sequence[Section], axes: Sequence[Axes], point: Array, roles: Sequence[Role]
    ) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, self.roles, self.turned = stage, roles, Dial()
        ground = stage.terrain.at(0)
        self._drawn = [np.isfinite(each.losses) for each in sections]
        self._places = [ground.on_ground(each.points) for each in sections]
        self._place = ground.on_ground(point)
        loss = ground.loss_at(ground.share_under(self._place)) + stage.terrain.datum_at(0)
        self._plotted = [
            (plot.pixels(np.column_stack([each.points[:, axis], each.losses])), plot.box.bottom)
            for axis, (each, plot) in enumerate(zip(sections, axes, strict=True))
        ]
        self._balls = [plot.pixels([point[axis], loss]) for axis, plot in enumerate(axes)]
        self.add(Part(self._draw_fronts), Part(self._draw_balls))

    def _draw(self) -> Iterator[Mark]:
        stage, turned = self.stage, self.turned()
        for axis, (places, (plotted, bottom)) in enumerate(zip(self._places, self._plotted, strict=True)):
            under = np.column_stack([plotted[:, 0], np.full(len(plotted), bottom)])
            curve = plotted + turned * (stage.pixels(places) - plotted)
            foot = under + turned * (stage.pixels(places * (1, 1, 0)) - under)
            sunk = foot[:, 1] > stage.room.bottom  # the floor's near edge may lie behind the caption
            foot[sunk, 1] = stage.room.bottom
            curves, feet = (runs(line, self._drawn[axis]) for line in (curve, foot))
            ink = mix(stage.theme[Role.LOSS], stage.theme[self.roles[axis]], phase(turned, 0, 0.4))
            walls = [np.vstack([top, base[::-1]]) for top, base in zip(curves, feet, strict=True)]
            standing = phase(turned, 0, 0.2) * (1 - self.stage.grounded())
            yield Shapes(walls, ink, opacity=0.16 * standing)
            yield Lines(runs(foot, self._drawn[axis] & ~sunk), ink, 3, opacity=0.7 * standing)
            yield Lines(curves, ink, 5 + turned, halo=1.2 * turned, tag=f"section{axis}")

    def _draw_fronts(self) -> Iterator[Mark]:
        """The curve over the first parameter, at each edge of what has been swept."""
        stage = self.stage
        for edge in stage.band if 0 < stage.swept() < 1 else ():
            shares = np.column_stack([np.linspace(0, 1, 400), np.full(400, edge)])
            places = stage.ground.on_ground(stage.terrain.window.low + shares * stage.terrain.window.size)
            drawn = places[:, 2] <= LIFT + stage.terrain.tall
            yield Lines(runs(stage.pixels(places), drawn), self.roles[0], 5, tag="front")

    def _draw_balls(self) -> Iterator[Mark]:
        path, turned = path_on(self.stage), self.turned()
        for plotted in self._balls if path.route.inside[0] and turned < 1 else ():
            centre = plotted + turned * (path.centre(self._place) - plotted)
            yield Ball(centre, PLOT_BALL + turned * (path.radius() - PLOT_BALL))


class UprightCut(Part):
    """A pane through `point`, filling the surface up to its rim. `turned` takes it round until it faces the viewer."""

    def __init__(self, stage: Stage3D, point: Array) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, self.point, self.turned = stage, point, Dial()

    def _draw(self) -> Iterator[Mark]:
        stage, ground = self.stage, self.stage.ground
        angle = stage.lens.viewpoint.azimuth + np.pi / 2 + 0.85 * np.pi * (1 - self.turned())
        places = ground.place(self.point, 0.0) + np.outer(np.linspace(-1, 1, 1201), [np.cos(angle), np.sin(angle), 0])
        shares = ground.share_under(places)
        places[:, 2] = LIFT + ground.tall * shares
        drawn = (shares <= 1) & (np.abs(places[:, :2]) <= ground.sides / 2).all(axis=1)
        curves = [np.vstack([curve[:-1:4], curve[-1]]) for curve in runs(stage.pixels(places), drawn)]
        yield Shapes(curves, Role.INK, opacity=0.16)
        yield Lines(curves, Role.LOSS, 6, halo=1.5, tag="upright-cut")
