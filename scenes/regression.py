"""The line converging beside its point on the loss curves."""

from collections.abc import Iterator

import numpy as np

from gdcore import Outcome
from gdmanim.engine.dial import pause, together
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label, Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import shortened
from gdmanim.parts.fit_plot import FitPlot, fit_plot
from gdmanim.parts.loss_plot import LossPlot
from gdmanim.parts.placing import along, beside, leader
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.readouts import descent_readouts
from gdmanim.parts.slice_plot import SlicePlot
from gdplan.geometry.pacing import Sweep
from gdplan.look import Role
from gdplan.plans.regression import RegressionPlan

FAN_LINES = 14


class RegressionFit(LectureScene[RegressionPlan]):
    def construct(self) -> None:
        plan, trajectory = self.plan, self.plan.descent.trajectory
        playhead = Playhead(trajectory)
        left, curves, lower = self.layout.beside_data()
        numbers_room, history_room = lower.columns(1, 1, gap=44)

        data = fit_plot(left, plan.scatter, lambda: playhead.params)
        slices = [
            SlicePlot(
                room,
                [each[axis] for each in (plan.slices, plan.closer_slices) if each],
                (self.axis_titles[axis], self.labels["loss"]),
                axis,
                lambda: playhead,
            )
            for axis, room in enumerate(curves.columns(1, 1, gap=44))
        ]
        numbers = descent_readouts(numbers_room.inset(top=-10, bottom=20), plan.descent, self.labels, playhead)
        history = LossPlot(history_room, [playhead], self.labels)
        equation = data.equation(plan.equation, trajectory.params[-1])
        targets = self._targets(data, equation)
        data.behind.add(fan := self._fan(data, playhead))
        batches = trajectory.method.batches
        lit = data.light_up(lambda: batches.at(playhead.taking)).hidden() if batches else Part()
        self.add(data, targets, *slices, numbers, history, equation)
        data.errors_grown.value = 0
        diverges = plan.descent.outcome == Outcome.DIVERGED
        for plot in slices:
            plot.traced.value = 0
            plot.point.hidden()
            if diverges or plan.descent.outcome == Outcome.BOUNCING:
                plot.leave_trail(playhead, ghosts=diverges)

        self.beat("line", pause(1.0), data.errors_grown.to(1, 1.4))
        self.beat("curve", *(move for plot in slices for move in (plot.point.appear(), plot.traced.to(1, 1.4))))
        self.beat("tangents", together(*(plot.tangent_grown.to(1, 1.0) for plot in slices)))
        self.beat("steps", lit.appear(0.4), playhead.one_by_one(range(1, plan.slow_until + 1), 1.1))
        self.beat("zoom", pause(1.0), together(*(plot.axes.zoom_to(1, 2.2) for plot in slices)))
        self.beat("descent", targets.appear(), playhead.fast_forward(plan.window, 6.0))
        clearing = [data.errors.vanish()] if diverges else [fan.shown.to(0.35, 0.8)]
        self.beat(
            "result",
            together(targets.appear(), lit.vanish(), *clearing, *[equation.appear(0.8)] * (not self.has("units"))),
            pause(1.5),
        )
        self.beat("units", equation.appear(0.8), pause(1.5))

    def _fan(self, data: FitPlot, playhead: Playhead) -> Part:
        """Earlier lines, the older the fainter."""
        plan, trajectory = self.plan, playhead.trajectory
        sweep = Sweep.of([trajectory], plan.window, plan.slow_until, trajectory.steps)
        later = [round(sweep.step_at(share)) for share in np.linspace(0, 0.8, FAN_LINES - plan.slow_until)]
        steps = np.unique([*range(plan.slow_until), *later])
        lines = [data.fit_pixels(trajectory.params[step]) for step in steps]

        def draw() -> Iterator[Mark]:
            now = np.interp(playhead(), steps, range(len(steps)))
            for index, line in enumerate(lines):
                if steps[index] < playhead():
                    yield Lines([line], Role.PREDICTION, 2.5, opacity=0.12 + 0.4 * 0.75 ** (now - index), tag="fan")

        return Part(draw, clip=data.axes.box)

    def _targets(self, data: FitPlot, equation: Part) -> Part:
        """The best fit, dashed, and the line that generated data came from, dotted."""
        optimum, truth = data.fit.optimum, self.plan.scatter.truth
        lines = [("best", data.fit_pixels(optimum.params), Role.INK, (14, 12), 0.85)] * optimum.exists
        if truth:
            lines.append(("truth", data.line_pixels(truth), Role.MUTED, (1, 11), 0.3))
        lines = [each for each in lines if len(each[1])]
        busy = np.vstack([data.actual_pixels(self.plan.scatter.rows), along(each[1] for each in lines)])
        taken = [mark.box.padded(10) for mark in equation.marks if isinstance(mark, Label)]
        marks: list[Mark] = []
        for name, line, ink, dash, share in lines:
            spots = along([line])
            anchor = spots[int(share * len(spots))]
            words = shortened(self.labels[name], SMALL, data.axes.box.width - 40)
            mark = beside(words, anchor, data.axes.box, distance=44, points=busy, boxes=taken, ink=ink)
            marks += [Lines([line], ink, 4 if name == "truth" else 3, dash=dash, tag=name), leader(mark, anchor), mark]
            taken.append(mark.box.padded(10))
        return fixed(*marks).hidden()
