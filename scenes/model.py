"""The data, the first guess, its errors and the loss."""

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim import FitPlot
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.staging import rooms_for
from gdmanim.engine.view import View
from gdmanim.parts.rows.guides import RowGuide, intercept_guide, row_ring, slope_guide
from gdmanim.parts.rows.other_fits import Candidates
from gdmanim.parts.rows.squares import ErrorSquares
from gdmanim.parts.working.model import ModelWorking, narrowest_columns, some_rows
from gdmanim.readout import FitNumbers, Readout
from gdplan.plans.model import ModelPlan

DATA_SHARE, MOST_STOPS = 0.64, 4


def _walk_to(example: int, rows: int) -> range:
    """The table's rows that light up in turn, from its further end."""
    way = range(example + 1) if 2 * example >= rows - 1 else range(rows - 1, example - 1, -1)
    return way[-MOST_STOPS:]


class LineModel(LectureScene[ModelPlan]):
    def construct(self) -> None:
        plan, fit, nudges = self.plan, self.plan.scatter.fit, self.plan.nudges
        swings, cancelled, improved, pointed = [Dial() for _ in plan.swings], Dial(), Dial(), Dial(-1)
        balanced = plan.guess if plan.balanced is None else plan.balanced
        better = nudges.fits[0] if nudges else plan.guess

        def params() -> Array:
            moved = cancelled() * (balanced - plan.guess) + improved() * (better - plan.guess)
            return plan.guess + moved + [swing() for swing in swings] @ plan.swings

        def swing(place: int) -> Animation:
            place = min(place, len(swings) - 1)
            dial = swings[place]
            if plan.kept[place]:
                return dial.to(1, 1.6)
            return in_turn(dial.to(1, 0.6), dial.to(-1, 1.0), dial.to(0, 0.6))

        data = FitPlot(plan.scatter, params, **self.inside())
        ring = data.attach(row_ring, lambda: plan.table_rows[max(int(pointed()), 0)])
        second_guide = data.attach(intercept_guide, self.labels["b"])
        first_guide = data.attach(slope_guide, self.labels["w"])
        squares = data.attach(ErrorSquares, plan.squared_rows, self.labels.get("mean_square"))
        guide = data.attach(RowGuide, plan.row, plan.row_names, plan.guess)
        table = View(lambda room, _: some_rows(room, plan, pointed), room=self.layout.body, theme=self.look.theme)
        aside = rooms_for(self.layout, data, {"right": table, "share": DATA_SHARE})[table]
        column = View(lambda room, _: ModelWorking(room, plan, params), room=aside, theme=self.look.theme)
        met = np.vstack([plan.guess + plan.swings, plan.guess - plan.swings, balanced, better])
        numbers = FitNumbers(
            self.labels, plan.styles, params, lambda: float(fit.value(params())), met, fit.value(met).tolist()
        )
        # Where a dot's place depends on the fit, there is nothing to plot until there is one.
        plotted = data if plan.scatter.rows_stand_still else None

        def beside_working(hero: View | None, *, with_numbers: bool = False) -> None:
            readouts = numbers.params if with_numbers else []
            self.arrange(hero, right=column, share=DATA_SHARE, numbers=readouts)

        if plotted:
            self.arrange(data, right=table, share=DATA_SHARE if sum(narrowest_columns(plan)) <= aside.width else 0.5)
        else:
            self.arrange(table)
        plot, work = data.content, column.content
        plot.errors_grown.value, plot.opened.value = 0, float(plan.scatter.opening is not None)
        plot.ruler.hidden()
        plot.held_out.hidden()  # the loss is the training rows' alone
        plot.line.shown.value = float(not plotted)
        # The notes wait until they are true: the rows are not yet rescaled, and a table that stands alone has no dots.
        too_early = self.has("rescale") and len(plan.frame.notes) == 1 if plotted else bool(plan.frame.notes)
        notes = self.heading.children[-1].hidden() if too_early else Part()
        stops = _walk_to(plan.table_rows.tolist().index(plan.row), len(plan.table))
        walk = pointed.along(lambda share: stops[min(int(share * len(stops)), len(stops) - 1)], 0.6 * len(stops))
        self.beat("data", together(ring.appear(0.2), walk) if plotted else walk)

        # The column arrives with something in it.
        work.begin_with("terms", *() if self.has("terms") else ["rescaling"] if self.has("rescale") else ["model"])
        beside_working(plotted or table)
        self.beat("terms", together(ring.vanish(), work.write("terms")))
        ruled = together(plot.ruler.appear(0.9), *([notes.appear()] if plotted else []))
        self.beat("rescale", together(ring.vanish(), work.write("terms", "rescaling"), ruled))
        beside_working(data, with_numbers=True)
        self.beat(
            "line",
            together(
                ring.vanish(),
                notes.appear(),
                work.write("terms", "model", "asides"),
                plot.line.appear(0.9),
                plot.opened.to(0, 1.6 if plan.scatter.opening else 0),
            ),
        )
        self.beat("second", together(second_guide.appear(), swing(1)))
        faint = 0.3 if plan.scatter.crowded else 1  # a crowd of rows would hide what is written among them
        receding = plot.dots.shown.to(faint if plan.scatter.kind == "line" else 1, 0.6)
        self.beat("first", together(second_guide.vanish(), first_guide.appear(), receding, swing(0)))
        singled_out = together(guide.reached.to(1, 1.3), plot.dots.shown.to(faint, 0.6))
        self.beat(
            "predict",
            *([together(*(dial.to(0, 0.9) for dial in swings))] if any(plan.kept) else []),
            together(first_guide.vanish(), work.write("rescaled", "model", "predicted"), singled_out),
        )
        self.beat("error", together(work.write("error", "missed", dimmed=["model"]), guide.missed.to(1, 1.1)))
        marked = plot.errors_grown.to(not plan.undecided, 1.2)
        self.beat("errors", together(guide.vanish(), plot.dots.appear(), work.write("error", dimmed=["model"]), marked))
        behind_squares = 0.15 if plan.scatter.crowded else 0.4
        closer = float(plan.cancels_unseen)
        self.beat(
            "cancel",
            work.write("balance", dimmed=["error"]),
            cancelled.to(1, 1.7),
            plot.opened.to(closer, 1.4 * closer),
            pause(0.6),
        )
        self.beat(
            "costs",
            together(
                work.write("cost", "some_squares", dimmed=["error"]), cancelled.to(0, 0.9), plot.opened.to(0, 0.9)
            ),
            together(
                squares.grown.to(1, 0.8), plot.errors.shown.to(behind_squares if len(plan.squared_rows) else 1, 0.8)
            ),
            pause(0.6),
            squares.grown.to(2, 0.9),
            pause(0.3),
        )
        self.beat(
            "loss",
            together(
                work.write("loss", "total", "sum", dimmed=["error"]),
                squares.averaged.to(1, 1.8, linear),
                plot.errors.appear(1.8),
            ),
        )
        self.beat("penalty", work.write("penalised", "penalised_total", dimmed=["error"]))

        self._nudge(data, column, improved, [*numbers.params, numbers.loss], squares.vanish(0.3))

    def _nudge(
        self, data: FitPlot, column: View[ModelWorking], improved: Dial, numbers: list[Readout], clearing: Animation
    ) -> None:
        """The two other fits are drawn among the data where they are paths, and else are listed beside it."""
        nudges, work = self.plan.nudges, column.content
        if not nudges:
            self.beat("better", clearing, self.rearrange(data, numbers=numbers))
            return
        if data.content.one_x:
            moving = self.rearrange(data, numbers=numbers)
            candidates = data.attach(Candidates, nudges.fits, nudges.questions, nudges.answers)
            posing = together(candidates.appear(0.6), data.content.errors.shown.to(0.4, 0.6))  # names lie among them
            answering = candidates.answered.to(1, 0.8)
        else:
            moving = self.rearrange(data, right=column, share=DATA_SHARE, numbers=numbers)
            loss = ["penalised" if self.has("penalty") else "loss"]
            posing, answering = work.write("questions", dimmed=loss), work.write("answers", dimmed=loss)
        posed = in_turn(clearing, moving, posing)
        self.beat("ask_nudge", posed)
        self.beat(
            "better",
            *([] if self.has("ask_nudge") else [posed]),
            together(answering, improved.to(1, 1.3)),
            pause(1.0),
            improved.to(0, 0.9),
        )
