"""The loop once in real numbers, then a table of the first steps."""

from itertools import pairwise

import numpy as np
from manim import Animation

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Lines
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import fitting_size, maths, text
from gdmanim.parts.flow import flow, placed
from gdmanim.parts.loop import stage_card
from gdmanim.parts.panel import inset_over_numbers
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.readouts import descent_readouts
from gdmanim.parts.table import NumberTable
from gdplan.look import Role
from gdplan.plans.one_step import STAGES, OneStepPlan, Working

CARD_WIDTH, LOOP_ROOM = 200, 50


class OneStep(LectureScene[OneStepPlan]):
    def construct(self) -> None:
        plan, stage = self.plan, self.layout.stage
        playhead, current = Playhead(plan.descent.trajectory), Dial()
        data, numbers_room = inset_over_numbers(self.layout.panel, plan.scatter, lambda: playhead.params, 5)
        numbers = descent_readouts(numbers_room, plan.descent, self.labels, playhead)

        rooms = stage.inset(top=10, left=LOOP_ROOM).rows(
            0.8, 0.9, 1.05, 1.1 + 0.7 * (len(plan.laps[0]["update"]) - 2), gap=10
        )
        cards = [Box.centred(room.at(0, 0.5) + np.array([CARD_WIDTH / 2, 0]), CARD_WIDTH, 84) for room in rooms]
        names = [
            stage_card(card, self.labels[name], index, current, self.look.theme)
            for index, (card, name) in enumerate(zip(cards, STAGES, strict=True))
        ]
        lines, *later = (self._working(lap, [room.inset(left=CARD_WIDTH + 50) for room in rooms]) for lap in plan.laps)
        again = later[0] if later else []
        way_back = self._way_back(cards).hidden()
        down = Arrows(
            np.array(
                [
                    [one.at(0.5, 1) + np.array([0, 10]), two.at(0.5, 0) - np.array([0, 10])]
                    for one, two in pairwise(cards)
                ]
            ),
            Role.MUTED,
            4,
            halo=0,
        )
        loop = Part(None, fixed(down), way_back, *names, *lines, *again)
        table = self._table(stage.inset(top=30)).hidden()
        self.add(loop, table, data, numbers)
        data.errors.hidden()
        if data.plot and (batches := playhead.trajectory.method.batches):
            data.plot.light_up(lambda: batches.at(playhead.step))

        def turn_to(index: int) -> Animation:
            return in_turn(current.to(index, 0.4), lines[index].appear(0.7))

        moved = min(1, playhead.trajectory.steps)
        self.beat("predict", turn_to(0))
        self.beat("measure", together(turn_to(1), data.errors.appear(1.0)))
        self.beat("gradient", turn_to(2))
        self.beat("update", turn_to(3), pause(2.2), playhead.to(moved, 1.2))
        self.beat("epoch", way_back.appear(0.8), current.to(4, 0.8))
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

    def _working(self, working: Working, rooms: list[Box]) -> list[Part]:
        size = fitting_size([line for stage in STAGES for line in working[stage]], rooms[0].width, 52)
        blocks = (
            flow(working[stage], room.width, size, 1.2 * size if stage == "gradient" else room.width, 0.55 * size)
            for room, stage in zip(rooms, STAGES, strict=True)
        )
        return [fixed(*placed(marks, room, 0)).hidden() for marks, room in zip(blocks, rooms, strict=True)]

    def _way_back(self, cards: list[Box]) -> Part:
        start, end = cards[-1].at(0, 0.5) - (8, 0), cards[0].at(0, 0.5) - (8, 0)
        out = np.array([LOOP_ROOM - 12, 0])
        return fixed(
            Lines([np.array([start, start - out, end - out])], Role.INK, 4),
            Arrows(np.array([end - out, end]), Role.INK, 4, halo=0),
        )

    def _table(self, room: Box) -> NumberTable:
        plan = self.plan
        # Where the numbers are too long for the stage, the gradient's columns give way.
        for columns, size in ((6, BODY + 8), (6, BODY), (6, SMALL), (4, BODY), (4, SMALL)):
            headings = [text(self.labels["step"], size), *(maths(each, size + 4) for each in plan.headings)]
            table = NumberTable(
                room, headings[:columns], [row[:columns] for row in plan.table], size, line_height=2.1 * size
            )
            if table.gap >= (40 if size > SMALL else 18):
                break
        return table
