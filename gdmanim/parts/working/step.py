"""One step worked out in numbers, and a table of the first few."""

from collections.abc import Sequence

from gdmanim.engine.box import Box
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import fitting_size, maths, text
from gdmanim.parts.writing.flow import flow, placed
from gdmanim.parts.writing.table import NumberTable
from gdplan.plans.one_step import STAGES, OneStepPlan, Working


def lap_lines(working: Working, rooms: Sequence[Box]) -> list[Part]:
    """The arithmetic of each stage, hidden, in that stage's room."""
    size = fitting_size([line for stage in STAGES for line in working[stage]], rooms[0].width, 52)
    blocks = (
        flow(working[stage], room.width, size, 1.2 * size if stage == "gradient" else room.width, 0.55 * size)
        for room, stage in zip(rooms, STAGES, strict=True)
    )
    return [fixed(*placed(marks, room, 0)).hidden() for marks, room in zip(blocks, rooms, strict=True)]


def steps_table(room: Box, plan: OneStepPlan) -> NumberTable:
    # Where the numbers are too long for the stage, the gradient's columns give way.
    for columns, size in ((6, BODY + 8), (6, BODY), (6, SMALL), (4, BODY), (4, SMALL)):
        headings = [text(plan.frame.labels["step"], size), *(maths(each, size + 4) for each in plan.headings)]
        table = NumberTable(
            room, headings[:columns], [row[:columns] for row in plan.table], size, line_height=2.1 * size
        )
        if table.gap >= (40 if size > SMALL else 18):
            break
    return table
