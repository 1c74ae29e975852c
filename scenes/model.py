"""The data, the line, its errors and the loss."""

from collections.abc import Sequence

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import fitting_size, maths, shortened, text
from gdmanim.parts.fit_guides import ErrorSquares, RowGuide, intercept_guide, slope_guide
from gdmanim.parts.fit_plot import fit_plot
from gdmanim.parts.flow import flow, placed
from gdmanim.parts.morph import Derivation
from gdmanim.parts.readouts import fit_readouts, readouts
from gdmanim.parts.table import NumberTable
from gdplan.language.phrases import Formula
from gdplan.look import Role
from gdplan.plans.model import ModelPlan


class LineModel(LectureScene[ModelPlan]):
    def construct(self) -> None:
        plan, fit = self.plan, self.plan.scatter.fit
        swings, improved = (Dial(), Dial()), Dial()

        def params() -> Array:
            guess = plan.guess + improved() * (fit.optimum.params - plan.guess)
            return guess + plan.swing * [swing() for swing in swings]

        left, right = self.layout.body.columns(0.59, 0.41, gap=64)
        model_room, numbers_room, working_room, loss_room = right.rows(0.17, 0.17, 0.38, 0.28, gap=14)
        data = fit_plot(left, plan.scatter, params)
        table = self._table(right)
        rescaling = self._block(plan.rescaling, right, 64)
        model = self._block([plan.model], model_room, 68)
        sigmoid = self._block([plan.sigmoid] if plan.sigmoid else [], working_room, 48)
        penalised = Dial()

        def loss_now() -> float:
            return float(fit.value(params()) - fit.penalty.value(params()) * (penalised() < 1))

        *parameters, loss = fit_readouts(self.labels, plan.styles, params, loss_now)
        numbers = readouts(numbers_room.padded(-40, -8), parameters, BODY).hidden()
        *predictions, error = self._working(working_room)
        guides = [RowGuide(data, row) for row in plan.rows]
        second_guide, first_guide = (intercept_guide(data, self.labels["b"]), slope_guide(data, self.labels["w"]))
        squares = ErrorSquares(data, plan.squared_rows, self.labels.get("mean_square"))
        formula_room = Box.union([working_room, loss_room]).inset(bottom=220)
        size = fitting_size(plan.costs, right.width, 68)
        cost = Derivation([label(maths(each, size, right.width), formula_room.centre) for each in plan.costs])
        cost_name = self._note("cost", formula_room.centre + np.array([0, 90]))
        sum_note = self._note("sum", formula_room.centre + np.array([0, 120]))
        note = self._note("some_squares", right.at(0.5, 1) - np.array([0, 22]))
        total_room = loss_room._replace(top=loss_room.bottom - 150, bottom=loss_room.bottom - 90)
        total = readouts(total_room.padded(-40, 0), [loss], BODY + 6).hidden()
        data.behind.add(squares)
        self.add(data, *guides, second_guide, first_guide, squares.mean, table, model, numbers, *predictions, error)
        self.add(cost, cost_name, sum_note, total, note, rescaling, sigmoid)
        data.errors_grown.value = 0
        for part in (data.ruler, data.line, data.dots):
            part.hidden()

        def swing(axis: int) -> Animation:
            return in_turn(swings[axis].to(1, 0.9), swings[axis].to(-1, 1.4), swings[axis].to(0, 0.9))

        dots = [data.dots.appear(1.5)] * (plan.scatter.kind != "predicted")
        self.beat("data", together(table.filled.to(len(table.cells), 1.5, linear), *dots))
        self.beat("rescale", table.vanish(), rescaling.appear(), data.ruler.appear(0.8), pause(1.0))
        self.beat(
            "line",
            together(table.vanish(), rescaling.vanish()),
            together(data.line.appear(0.8), data.dots.appear(0.8), model.appear(0.8)),
            together(numbers.appear(), sigmoid.appear()),
        )
        self.beat("second", second_guide.appear(), swing(1))
        self.beat("first", together(second_guide.vanish(), first_guide.appear()), swing(0))
        self.beat(
            "predict",
            together(first_guide.vanish(), sigmoid.vanish()),
            *(
                together(guide.reached.to(1, 1.0), line.appear(1.0))
                for guide, line in zip(guides, predictions, strict=True)
            ),
        )
        others = [part.vanish() for part in guides[1:]] + [line.vanish() for line in predictions[1:]]
        self.beat("error", together(*others), together(guides[0].missed.to(1, 0.9), error.appear(0.9)))
        self.beat("errors", together(guides[0].vanish(), data.errors_grown.to(1, 1.3)))
        self.beat(
            "costs",
            together(*(part.vanish() for part in (*predictions, error))),
            together(squares.grown.to(1, 1.0), cost.to(0, 0.8), cost_name.appear(0.8)),
            pause(1.0),
            together(squares.grown.to(2, 1.2), note.appear()),
        )
        self.beat(
            "loss",
            together(cost_name.vanish(), cost.to(1, 1.2), squares.averaged.to(1, 1.8)),
            together(total.appear(), sum_note.appear()),
        )
        self.beat("penalty", together(cost.to(2, 1.0), penalised.to(1, 1.0)))
        self.beat("better", pause(1.5), improved.to(0.8, 2.5))

    def _block(self, formulas: Sequence[Formula], room: Box, largest: int) -> Part:
        """Hidden formulas, one under another."""
        marks = (
            flow(formulas, room.width, fitting_size(formulas, room.width, largest), room.width, 50) if formulas else []
        )
        return fixed(*(placed(marks, room) if marks else ())).hidden()

    def _note(self, name: str, centre: Array) -> Part:
        """Hidden, and empty where the plan has no such label."""
        words = shortened(self.labels.get(name, ()), SMALL, 0.37 * self.layout.body.width)
        return fixed(label(words, centre, ink=Role.MUTED)).hidden()

    def _table(self, room: Box) -> NumberTable:
        plan = self.plan
        share = room.width / len(plan.headings) - 30
        spare = sum(max(share - max(text(name, BODY).width, 170), 0) for name in plan.headings)
        headings = [shortened(name, BODY, share + spare / (len(plan.headings) - 1)) for name in plan.headings]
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
