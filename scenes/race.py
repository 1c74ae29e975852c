"""Several optimisers from one start, on the map or on the surface."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array
from gdcore.optimisers import OPTIMISERS
from gdmanim import LossSurface
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, pause, phase
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.contour_map import ContourMap
from gdmanim.parts.loss_plot import LossPlot
from gdmanim.parts.map_path import MapPath, landmark_marks
from gdmanim.parts.panel import Inset
from gdmanim.parts.placing import name_paths
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.readouts import readouts
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.pacing import Sweep
from gdplan.geometry.relief import Relief
from gdplan.geometry.route import Route
from gdplan.language.numerals import to_decimals
from gdplan.look import Role
from gdplan.plans.race import FINISH, RacePlan

ROW, SLOW_STEPS = 44, 4


class Race(LectureScene[RacePlan]):
    def construct(self) -> None:
        plan, panel, clock = self.plan, self.layout.panel, Dial()
        self.inks = self.look.theme.series[: len(plan.trials)]
        self.playheads = [Playhead(trial.trajectory, clock) for trial in plan.trials]
        course = self._on_surface(plan.course) if isinstance(plan.course, Relief) else self._on_map(plan.course)
        longest = max(self.playheads, key=lambda each: each.trajectory.steps)
        if plan.formula:
            self.add(formula := Inset(panel, plan.formula, lambda: longest.params))
            panel = panel._replace(top=formula.room.bottom + 10)
        table = panel._replace(bottom=panel.top + ROW * (len(plan.trials) + 1))
        *rows, last = table.rows(*[1] * (len(plan.trials) + 1))
        count = readouts(last, [(self.labels["step"], Role.INK, lambda: to_decimals(longest.step, 0))])
        plot = LossPlot(panel._replace(top=table.bottom + 40), self.playheads, self.labels, inks=self.inks)
        if plan.winner is not None:
            plot.mark_finish(FINISH, self.labels["finish"])
        self.add(course, fixed(*self._roster(rows)), count, plot)

        steps = longest.trajectory.steps
        slow = min(SLOW_STEPS, steps)
        sweep = Sweep.of([each.trajectory for each in self.playheads], self.window, slow, steps)
        self.beat("start", pause(0.5))
        # The slow steps are shared among the sentences about the optimisers.
        about = [name for name in plan.frame.beats if name in OPTIMISERS]
        stops = np.linspace(0, slow, len(about) + 2).round().astype(int).tolist()
        for name, first, last in zip(["opening", *about], stops, stops[1:], strict=False):
            self.beat(name, *(move for step in range(first, last) for move in (clock.to(step + 1, 0.9), pause(0.3))))
        self.beat("descent", clock.along(sweep.step_at, sweep.seconds(10)))
        self.beat("result", pause(1.5))

    def _roster(self, rows: list[Box]) -> Iterator[Mark]:
        for row, trial, ink in zip(rows, self.plan.trials, self.inks, strict=True):
            rate = text(trial.rate, SMALL)
            yield label(shortened(trial.name, SMALL, row.width - rate.width - 20), row.at(0, 0.5), 0, ink=ink)
            yield label(rate, row.at(1, 0.5), 1)

    def _on_map(self, landscape: Landscape) -> Part:
        chart = ContourMap(self.layout.stage, landscape, self.axis_titles, self.look.theme)
        axes, self.window = chart.axes, chart.axes.window
        routes = [Route.of(each.trajectory, axes.window) for each in self.playheads]
        paths = [
            MapPath(axes, route, playhead, np.arange(SLOW_STEPS + 1), ink, 0.8)
            for route, playhead, ink in zip(routes, self.playheads, self.inks, strict=True)
        ]
        names, boxes = self._names(routes, [axes.pixels(route.points) for route in routes], axes.box)
        chart.name_levels(routes, {axes.window: boxes})
        chart.add(
            landmark_marks(axes, self.playheads[0].trajectory),
            *(path.trail for path in paths),
            *(paths[index].ball for index in sorted(range(len(paths)), key=lambda each: each == self.plan.winner)),
            names,
        )
        return chart

    def _on_surface(self, relief: Relief) -> LossSurface:
        self.window, room = relief.terrain.window, self.layout.stage
        run = self.playheads[0].trajectory
        surface = LossSurface(run, ball=False, relief=relief, labels=self.labels, room=room, theme=self.look.theme)
        paths = [surface.add_runner(*each) for each in zip(self.playheads, self.inks, strict=True)]
        routes, pixels = [path.route for path in paths], [path.stage.pixels(path.places) for path in paths]
        surface.attach(lambda stage: self._names(routes, pixels, room, stage.label_boxes())[0])
        return surface

    def _names(
        self, routes: list[Route], pixels: list[Array], room: Box, taken: list[Box] | None = None
    ) -> tuple[Part, list[Box]]:
        """Each name appears beside its path as its runner passes."""
        shown = [each[route.inside] for each, route in zip(pixels, routes, strict=True)]
        named = name_paths([trial.name for trial in self.plan.trials], shown, self.inks, room, taken or [])

        def part(route: Route, path: Array, playhead: Playhead, marks: tuple[Lines, Label]) -> Part:
            line, name = marks
            passes = route.steps[np.linalg.norm(path - line.paths[0][0], axis=1).argmin()]

            def draw() -> Iterator[Mark]:
                opacity = phase(playhead(), 0.85 * passes - 0.01, passes)
                yield from (replace(line, opacity=opacity), replace(name, opacity=opacity))

            return Part(draw)

        parts = map(part, routes, pixels, self.playheads, named)
        return Part(None, *parts), [name.box.padded(10) for _, name in named]
