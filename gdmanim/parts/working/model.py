"""What is written beside the data while the model, its errors and its loss are introduced."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import fitting_size, maths, shortened, text
from gdmanim.parts.writing.blocks import formula_lines, words_at
from gdmanim.parts.writing.flow import flow, placed
from gdmanim.parts.writing.morph import Derivation
from gdmanim.parts.writing.readouts import fit_readouts, readouts
from gdmanim.parts.writing.table import NumberTable
from gdplan.look import Role
from gdplan.plans.model import ModelPlan


class ModelWorking(Part):
    """All but the table is hidden at first. The loss leaves out any penalty until `penalised` is turned."""

    def __init__(self, room: Box, plan: ModelPlan, params: Callable[[], Array]) -> None:
        super().__init__()
        self.plan, self.room, self.penalised = plan, room, Dial()
        fit = plan.scatter.fit
        model_room, numbers_room, working_room, loss_room = room.rows(0.17, 0.17, 0.38, 0.28, gap=14)
        self.table = self._table(room)
        self.rescaling = formula_lines(room, plan.rescaling, 64).hidden()
        self.model = formula_lines(model_room, [plan.model], 68).hidden()
        self.sigmoid = formula_lines(working_room, [plan.sigmoid] if plan.sigmoid else [], 48).hidden()

        def loss_now() -> float:
            left_out = fit.penalty.value(params()) if self.penalised() < 1 else 0
            return float(fit.value(params()) - left_out)

        *parameters, loss = fit_readouts(plan.frame.labels, plan.styles, params, loss_now)
        self.numbers = readouts(numbers_room.padded(-40, -8), parameters, BODY).hidden()
        *self.predictions, self.error = self._working(working_room)
        middle = Box.union([working_room, loss_room]).inset(bottom=220).centre
        size = fitting_size(plan.costs, room.width, 68)
        self.cost = Derivation([label(maths(each, size, room.width), middle) for each in plan.costs])
        self.cost_name = self._note("cost", middle + np.array([0, 90]))
        self.sum_note = self._note("sum", middle + np.array([0, 120]))
        self.squares_note = self._note("some_squares", room.at(0.5, 1) - np.array([0, 22]))
        total_room = loss_room._replace(top=loss_room.bottom - 150, bottom=loss_room.bottom - 90)
        self.total = readouts(total_room.padded(-40, 0), [loss], BODY + 6).hidden()
        self.add(self.table, self.model, self.numbers, *self.predictions, self.error, self.cost, self.cost_name)
        self.add(self.sum_note, self.total, self.squares_note, self.rescaling, self.sigmoid)

    def _note(self, name: str, centre: Array) -> Part:
        """Empty where the plan has no such label."""
        return words_at(self.plan.frame.labels.get(name, ()), centre, self.room.width + 40, ink=Role.MUTED).hidden()

    def _table(self, room: Box) -> NumberTable:
        plan = self.plan
        names = [tuple(replace(span, is_name=True) for span in heading) for heading in plan.headings]
        share = room.width / len(plan.headings) - 30
        spare = sum(max(share - max(text(name, BODY).width, 170), 0) for name in plan.headings)
        headings = [shortened(name, BODY, share + spare / (len(plan.headings) - 1)) for name in names]
        return NumberTable(
            room.inset(top=0.14 * room.height),
            headings,
            plan.table,
            BODY,
            more=len(plan.table) < plan.scatter.fit.data.rows,
        )

    def _working(self, room: Box) -> list[Part]:
        """The worked predictions, and the error that takes the place of all but the first."""
        plan = self.plan
        size = fitting_size([*plan.predictions, plan.error], room.width, 44)
        lines = placed(flow(plan.predictions, room.width, size, room.width, 34), room.inset(top=40), 0.5, 0)
        error = placed(flow([plan.error], room.width, size, 0), room._replace(top=lines[0].box.bottom + 56), 0.5, 0)
        return [fixed(mark).hidden() for mark in (*lines, *error)]
