"""The loop once in real numbers, then a table of the first steps."""

from manim import Animation

from gdmanim import FitPlot
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.layout import GUTTER
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.working.loop import LoopRow
from gdmanim.parts.working.step import Predictions, steps_table, working_page
from gdmanim.parts.writing.morph import Derivation
from gdmanim.readout import DescentNumbers
from gdplan.plans.one_step import STAGES, OneStepPlan


class OneStep(LectureScene[OneStepPlan]):
    def construct(self) -> None:
        plan, playhead = self.plan, Playhead(self.plan.descent.trajectory)
        numbers = [DescentNumbers(self.labels, plan.descent, playhead).step]
        loop = LoopRow(self.layout.body, self.labels, self.look.theme)
        large, narrow = loop.under.columns(0.58, 0.42, gap=GUTTER + 16)
        small, wide = loop.under.columns(0.34, 0.66, gap=GUTTER + 16)
        data = FitPlot(plan.scatter, lambda: playhead.params, errors=False, **self.inside())
        self.arrange(None, rooms={data: large}, numbers=numbers)
        predictions = data.attach(Predictions)
        if batches := playhead.trajectory.method.batches:
            data.attach(RowsPlot.light_up, lambda: batches.at(playhead.step))

        pages = [(plan.laps[0][stage], narrow) for stage in STAGES[:2]]
        pages += [(lap[stage], wide) for lap in plan.laps for stage in STAGES[2:]]
        working = Derivation([working_page(lines, room, f"page{index}") for index, (lines, room) in enumerate(pages)])
        working.position.value = 0
        table = steps_table(wide.inset(top=14), plan).hidden()
        self.add(loop, working, table)

        def turn_to(stage: int, page: int) -> Animation:
            return together(loop.current.to(stage, 0.5), working.to(page, 1.1))

        self.beat("predict", predictions.reached.to(1, 2.0, linear))
        self.beat("measure", together(turn_to(1, 1), data.content.errors.appear(1.0), predictions.vanish(1.0)))
        self.arrange(None, rooms={data: small}, numbers=numbers)
        self.beat("gradient", turn_to(2, 2))
        self.beat("update", turn_to(3, 3), pause(1.8), playhead.to(min(1, playhead.trajectory.steps), 1.2))
        self.beat("epoch", loop.returning.to(1, 1.2), loop.current.to(4, 0.4))
        self.beat(
            "again", loop.current.to(5, 0.4), turn_to(6, 4), pause(0.9), turn_to(7, 5), pause(2.5), playhead.to(2, 1.0)
        )
        moved, lap = playhead.step, 4 * len(plan.laps)
        table.filled.value = table.cells_through(moved)
        rows = [
            together(
                loop.current.to(lap + 4 * (step - moved) - 1, 0.8, linear),
                playhead.to(step, 0.4),
                in_turn(pause(0.4), table.filled.to(table.cells_through(step), 0.4, linear)),
            )
            for step in range(moved + 1, len(plan.table))
        ]
        self.beat("table", working.vanish(0.3), table.appear(0.4), pause(0.4), *rows)
