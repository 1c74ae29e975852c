"""The line converging beside its point on the loss curves."""

from collections.abc import Iterator

import numpy as np

from gdplan.look import Role
from gdplan.pacing import Sweep
from gdplan.plans.regression import RegressionPlan
from scenes.engine.dial import pause, together
from scenes.engine.layout import SMALL
from scenes.engine.marks import Label, Lines, Mark
from scenes.engine.part import Part, fixed
from scenes.engine.scene import LectureScene
from scenes.engine.typeset import text
from scenes.parts.fit_plot import FitPlot
from scenes.parts.loss_plot import LossPlot
from scenes.parts.panel import descent_readouts
from scenes.parts.placing import along, beside, leader
from scenes.parts.playhead import Playhead
from scenes.parts.slice_plot import SlicePlot

FAN_LINES = 14


class RegressionFit(LectureScene[RegressionPlan]):
    def construct(self) -> None:
        plan, trajectory = self.plan, self.plan.descent.trajectory
        playhead = Playhead(trajectory)
        left, curves, lower = self.layout.beside_data()
        numbers_room, history_room = lower.columns(1, 1, gap=44)

        data = FitPlot(left, plan.scatter, lambda: playhead.params)
        slices = [
            SlicePlot(
                room,
                [plan.slices[axis], *([plan.closer_slices[axis]] if plan.closer_slices else [])],
                (self.labels[name], self.labels["loss"]),
                trajectory.objective,
                axis,
                lambda: playhead.params,
            )
            for axis, (room, name) in enumerate(
                zip(curves.columns(1, 1, gap=44), ("first", "second"), strict=True)
            )
        ]
        numbers = descent_readouts(
            numbers_room.inset(top=-10, bottom=20), plan.descent, self.labels, playhead
        )
        history = LossPlot(history_room, [playhead], self.labels, slices[1].axes.gutter)
        equation = data.equation(plan.equation, trajectory.params[-1])
        targets = self._targets(data, equation)
        if data.one_x:
            data.behind.add(self._fan(data, playhead))
        self.add(data, targets, *slices, numbers, history, equation)
        data.errors_grown.value = 0
        for plot in slices:
            plot.traced.value = 0
            plot.point.hidden()
            if not plan.descent.outcome.arrived and not plan.closer_slices:
                plot.leave_trail(playhead)

        self.beat("line", pause(1.0), data.errors_grown.to(1, 1.4))
        self.beat(
            "curve", *(move for plot in slices for move in (plot.point.appear(), plot.traced.to(1, 1.4)))
        )
        self.beat("tangents", together(*(plot.tangent_grown.to(1, 1.0) for plot in slices)))
        self.beat("steps", playhead.one_by_one(range(1, plan.slow_until + 1), 1.1))
        self.beat("zoom", pause(1.0), together(*(plot.axes.zoom_to(1, 2.2) for plot in slices)))
        self.beat("descent", targets.appear(), playhead.fast_forward(plan.window, 6.0))
        self.beat("result", together(targets.appear(), equation.appear(0.8)), pause(2.0))

    def _fan(self, data: FitPlot, playhead: Playhead) -> Part:
        """Earlier lines, the older the fainter."""
        plan, trajectory = self.plan, playhead.trajectory
        sweep = Sweep.of(trajectory, plan.window, plan.slow_until, trajectory.steps)
        later = [round(sweep.step_at(share)) for share in np.linspace(0, 0.8, FAN_LINES - plan.slow_until)]
        steps = np.unique([*range(plan.slow_until), *later])
        lines = [data.line_pixels(data.fit.line(trajectory.params[step])) for step in steps]

        def draw() -> Iterator[Mark]:
            now = np.interp(playhead(), steps, range(len(steps)))
            for index, line in enumerate(lines):
                if steps[index] < playhead():
                    yield Lines(
                        [line], Role.PREDICTION, 2.5, opacity=0.12 + 0.4 * 0.75 ** (now - index), tag="fan"
                    )

        return Part(draw, clip=data.axes.box)

    def _targets(self, data: FitPlot, equation: Part) -> Part:
        """The best fit, dashed, and the line that generated data came from, dotted."""
        marks: list[Mark] = []
        if data.one_x:
            lines = [("best_fit", data.fit.line(data.fit.optimum.params), Role.INK, (14, 12), 0.88)]
            if truth := self.plan.scatter.truth:
                lines.append(("true_line", truth, Role.MUTED, (1, 10), 0.12))
            ends = [data.line_pixels(line) for _, line, *_ in lines]
            busy = np.vstack([data.actual_pixels(), along([each for each in ends if len(each)])])
            taken = [mark.box.padded(10) for mark in equation.marks if isinstance(mark, Label)]
            for (name, _, ink, dash, share), line in zip(lines, ends, strict=True):
                if len(line):
                    anchor = line[0] + share * (line[1] - line[0])
                    mark = beside(
                        text(self.labels[name], SMALL),
                        anchor,
                        data.axes.box,
                        distance=44,
                        points=busy,
                        boxes=taken,
                        ink=ink,
                    )
                    marks += [
                        Lines([line], ink, 3, dash=dash, tag=name),
                        leader(mark, anchor),
                        mark,
                    ]
                    taken.append(mark.box.padded(10))
        return fixed(*marks).hidden()
