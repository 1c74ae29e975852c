"""The loop once in real numbers, then a table of the first steps."""

from collections.abc import Iterator

import numpy as np
from manim import Animation

from gdplan.look import Role
from gdplan.plans.one_step import STAGES, OneStepPlan
from scenes.engine.box import Box
from scenes.engine.dial import Dial, in_turn, linear, pause, together
from scenes.engine.layout import BODY, SMALL
from scenes.engine.marks import Arrows, Lines, Mark, label
from scenes.engine.part import Part, fixed
from scenes.engine.scene import LectureScene
from scenes.engine.typeset import fitting_size, maths, text
from scenes.parts.fit_plot import FitPlot
from scenes.parts.loop import stage_card
from scenes.parts.panel import descent_readouts, inset_over_numbers
from scenes.parts.playhead import Playhead
from scenes.parts.table import Table

CARD_WIDTH, LOOP_ROOM = 230, 56


class OneStep(LectureScene[OneStepPlan]):
    def construct(self) -> None:
        plan, stage = self.plan, self.layout.stage
        playhead, current = Playhead(plan.descent.trajectory), Dial()
        data_room, numbers_room = inset_over_numbers(self.layout.panel, 5)
        data = FitPlot(data_room, plan.scatter, lambda: playhead.params)
        numbers = descent_readouts(numbers_room, plan.descent, self.labels, playhead)

        rooms = stage.inset(top=10, left=LOOP_ROOM).rows(0.8, 0.9, 1.05, 1.1, gap=10)
        cards = [
            Box.centred(room.at(0, 0.5) + np.array([CARD_WIDTH / 2, 0]), CARD_WIDTH, 84) for room in rooms
        ]
        names = [
            stage_card(card, self.labels[name], index, current, self.look.theme)
            for index, (card, name) in enumerate(zip(cards, STAGES, strict=True))
        ]
        lines = self._working([room.inset(left=CARD_WIDTH + 56) for room in rooms])
        way_back = self._way_back(cards).hidden()
        down = Arrows(
            np.array(
                [
                    [one.at(0.5, 1) + np.array([0, 10]), two.at(0.5, 0) - np.array([0, 10])]
                    for one, two in zip(cards, cards[1:], strict=False)
                ]
            ),
            Role.MUTED,
            4,
            halo=0,
        )
        loop = Part(None, fixed(down), way_back, *names, *lines)
        table = self._table(stage.inset(top=30)).hidden()
        self.add(loop, table, data, numbers)
        data.errors_grown.value = 0

        def turn_to(index: int) -> Animation:
            return in_turn(current.to(index, 0.4), lines[index].appear(0.7))

        moved = min(1, playhead.trajectory.steps)
        self.beat("predict", turn_to(0))
        self.beat("measure", together(turn_to(1), data.errors_grown.to(1, 1.2)))
        self.beat("gradient", turn_to(2))
        self.beat("update", turn_to(3), pause(2.2), playhead.to(moved, 1.2))
        self.beat("epoch", way_back.appear(0.8), current.to(4, 0.8))
        table.filled.value = table.cells_through(moved)
        rows = [
            together(playhead.to(step, 0.6), table.filled.to(table.cells_through(step), 0.7, linear))
            for step in range(2, len(plan.table))
        ]
        self.beat("table", loop.vanish(), table.appear(), pause(0.6), *rows, pause(1.2))

    def _working(self, rooms: list[Box]) -> list[Part]:
        working = self.plan.working
        size = fitting_size([line for lines in working.values() for line in lines], rooms[0].width, 52)

        def marks(room: Box, stage: str) -> Iterator[Mark]:
            for index, line in enumerate(working[stage]):
                offset = (index - (len(working[stage]) - 1) / 2) * 1.55 * size
                yield label(maths(line, size), room.at(0, 0.5) + np.array([0, offset - 0.1 * size]), 0)

        return [fixed(*marks(room, stage)).hidden() for room, stage in zip(rooms, STAGES, strict=True)]

    def _way_back(self, cards: list[Box]) -> Part:
        start, end = cards[-1].at(0, 0.5) - (8, 0), cards[0].at(0, 0.5) - (8, 0)
        out = np.array([LOOP_ROOM - 12, 0])
        return fixed(
            Lines([np.array([start, start - out, end - out])], Role.INK, 4),
            Arrows(np.array([end - out, end]), Role.INK, 4, halo=0),
        )

    def _table(self, room: Box) -> Table:
        plan = self.plan
        for size in (BODY + 8, BODY, SMALL):
            headings = [text(self.labels["step"], size), *(maths(each, size + 4) for each in plan.headings)]
            table = Table(room, headings, plan.table, size, line_height=2.1 * size)
            if table.gap >= 40:
                break
        return table
