"""The loop once in real numbers, then a table of the first steps."""

from manim import Animation

from gdmanim import FitPlot
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.layout import GUTTER
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.plot import MOST_LIT, RowsPlot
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
        data.ruler = small.width > 560  # its title shares a line with the y axis's
        self.arrange(None, rooms={data: large}, numbers=numbers)
        batches = playhead.trajectory.method.batches
        predictions = data.attach(Predictions, batches.at(0)[:MOST_LIT] if batches else plan.scatter.rows)
        lap = Dial()  # the step whose working is shown, which the playhead leaves as soon as it is taken
        if batches:
            data.attach(RowsPlot.light_up, lambda: batches.at(int(lap())))

        pages = [(plan.laps[0][stage], narrow) for stage in STAGES[:2]]
        pages += [(each[stage], wide) for each in plan.laps for stage in STAGES[2:]]
        working = Derivation([working_page(lines, room, f"page{index}") for index, (lines, room) in enumerate(pages)])
        working.position.value = 0
        table = steps_table(wide.inset(top=14), plan).hidden()
        self.add(loop, working, table)

        def turn_to(stage: int, page: int) -> Animation:
            return together(loop.current.to(stage, 0.5), working.to(page, 1.1))

        self.beat("predict", predictions.reached.to(1, 1.2, linear))
        self.beat("measure", together(turn_to(1, 1), data.content.errors.appear(0.7), predictions.vanish(0.7)))
        self.beat("gradient", together(self.rearrange(None, rooms={data: small}, numbers=numbers), turn_to(2, 2)))
        self.beat("update", turn_to(3, 3), pause(1.8), playhead.to(min(1, playhead.trajectory.steps), 0.9))
        self.beat("epoch", loop.returning.to(1, 0.9), loop.current.to(4, 0.4))
        self.beat(
            "again",
            together(lap.to(1, 0.1), loop.current.to(5, 0.4)),
            turn_to(6, 4),
            pause(0.9),
            turn_to(7, 5),
            pause(2.5),
            playhead.to(2, 1.0),
        )
        moved = playhead.step
        table.filled.value = table.cells_through(moved)
        rows = [
            in_turn(
                together(playhead.to(step, 0.35), lap.to(step, 0.35)),
                table.filled.to(table.cells_through(step), 0.2, linear),
                pause(0.3),
            )
            for step in range(moved + 1, len(plan.table))
        ]
        cleared = together(working.vanish(0.3), lap.to(moved, 0.3), loop.all_lit.to(1, 0.3))
        self.beat("table", cleared, table.appear(0.4), pause(0.4), *rows)
