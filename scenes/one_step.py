"""The loop once in real numbers, then a table of the first steps."""

from manim import Animation

from gdmanim import FitPlot
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.working.loop import WAY_BACK, LoopColumn
from gdmanim.parts.working.step import lap_lines, steps_table
from gdmanim.parts.writing.readouts import descent_readouts
from gdplan.plans.one_step import OneStepPlan


class OneStep(LectureScene[OneStepPlan]):
    def construct(self) -> None:
        plan, stage, panel = self.plan, self.layout.stage, self.layout.panel
        playhead = Playhead(plan.descent.trajectory)
        inset = panel._replace(bottom=panel.top + 499)
        data = FitPlot(plan.scatter, lambda: playhead.params, errors=False, **self.inside(inset))
        if batches := playhead.trajectory.method.batches:
            data.attach(RowsPlot.light_up, lambda: batches.at(playhead.step))
        under = panel._replace(top=inset.bottom + 50, bottom=inset.bottom + 320)
        numbers = descent_readouts(under, plan.descent, self.labels, playhead)

        shares = 0.8, 0.9, 1.05, 1.1 + 0.7 * (len(plan.laps[0]["update"]) - 2)
        loop = LoopColumn(stage.inset(top=10, left=WAY_BACK).rows(*shares, gap=10), self.labels, self.look.theme)
        lines, *later = (lap_lines(lap, loop.beside) for lap in plan.laps)
        again, current = later[0] if later else [], loop.current
        table = steps_table(stage.inset(top=30), plan).hidden()
        self.add(loop.add(*lines, *again), table, data, numbers)

        def turn_to(index: int) -> Animation:
            return in_turn(current.to(index, 0.4), lines[index].appear(0.7))

        moved = min(1, playhead.trajectory.steps)
        self.beat("predict", turn_to(0))
        self.beat("measure", together(turn_to(1), data.content.errors.appear(1.0)))
        self.beat("gradient", turn_to(2))
        self.beat("update", turn_to(3), pause(2.2), playhead.to(moved, 1.2))
        self.beat("epoch", loop.way_back.appear(0.8), current.to(4, 0.8))
        second_lap = (
            in_turn(together(current.to(4 + index, 0.4), line.appear(0.5)), pause(0.5))
            for index, line in enumerate(again)
        )
        self.beat("again", together(*(line.vanish() for line in lines)), *second_lap, pause(2.5), playhead.to(2, 1.0))
        moved = playhead.step
        table.filled.value = table.cells_through(moved)
        rows = [
            together(playhead.to(step, 0.6), table.filled.to(table.cells_through(step), 0.7, linear))
            for step in range(moved + 1, len(plan.table))
        ]
        self.beat("table", loop.vanish(), table.appear(), pause(0.6), *rows, pause(1.2))
