"""The data, the line, its errors and the loss."""

from manim import Animation

from gdcore.arrays import Array
from gdmanim import FitPlot
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.rows.guides import ErrorSquares, RowGuide, intercept_guide, slope_guide
from gdmanim.parts.working.model import ModelWorking
from gdplan.plans.model import ModelPlan


class LineModel(LectureScene[ModelPlan]):
    def construct(self) -> None:
        plan, fit = self.plan, self.plan.scatter.fit
        swings, improved = (Dial(), Dial()), Dial()

        def params() -> Array:
            guess = plan.guess + improved() * (fit.optimum.params - plan.guess)
            return guess + plan.swing * [swing() for swing in swings]

        left, right = self.layout.body.columns(0.59, 0.41, gap=64)
        data = FitPlot(plan.scatter, params, **self.inside(left))
        guides = [data.attach(RowGuide, row) for row in plan.rows]
        second_guide = data.attach(intercept_guide, self.labels["b"])
        first_guide = data.attach(slope_guide, self.labels["w"])
        squares = data.attach(ErrorSquares, plan.squared_rows, self.labels.get("mean_square"))
        plot, work = data.content, ModelWorking(right, plan, params)
        self.add(data, work)
        plot.errors_grown.value = 0
        for part in (plot.ruler, plot.line, plot.dots):
            part.hidden()

        def swing(axis: int) -> Animation:
            return in_turn(swings[axis].to(1, 0.9), swings[axis].to(-1, 1.4), swings[axis].to(0, 0.9))

        dots = [plot.dots.appear(1.5)] * (plan.scatter.kind != "predicted")
        self.beat("data", together(work.table.filled.to(len(work.table.cells), 1.5, linear), *dots))
        self.beat("rescale", work.table.vanish(), work.rescaling.appear(), plot.ruler.appear(0.8), pause(1.0))
        self.beat(
            "line",
            together(work.table.vanish(), work.rescaling.vanish()),
            together(plot.line.appear(0.8), plot.dots.appear(0.8), work.model.appear(0.8)),
            together(work.numbers.appear(), work.sigmoid.appear()),
        )
        self.beat("second", second_guide.appear(), swing(1))
        self.beat("first", together(second_guide.vanish(), first_guide.appear()), swing(0))
        self.beat(
            "predict",
            together(first_guide.vanish(), work.sigmoid.vanish()),
            *(
                together(guide.reached.to(1, 1.0), line.appear(1.0))
                for guide, line in zip(guides, work.predictions, strict=True)
            ),
        )
        others = [part.vanish() for part in guides[1:]] + [line.vanish() for line in work.predictions[1:]]
        self.beat("error", together(*others), together(guides[0].missed.to(1, 0.9), work.error.appear(0.9)))
        self.beat("errors", together(guides[0].vanish(), plot.errors_grown.to(1, 1.3)))
        self.beat(
            "costs",
            together(*(part.vanish() for part in (*work.predictions, work.error))),
            together(squares.grown.to(1, 1.0), work.cost.to(0, 0.8), work.cost_name.appear(0.8)),
            pause(1.0),
            together(squares.grown.to(2, 1.2), work.squares_note.appear()),
        )
        self.beat(
            "loss",
            together(work.cost_name.vanish(), work.cost.to(1, 1.2), squares.averaged.to(1, 1.8)),
            together(work.total.appear(), work.sum_note.appear()),
        )
        self.beat("penalty", together(work.cost.to(2, 1.0), work.penalised.to(1, 1.0)))
        self.beat("better", pause(1.5), improved.to(0.8, 2.5))
