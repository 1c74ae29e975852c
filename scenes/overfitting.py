"""A fit that follows its rows too closely, and three ways to hold it back."""

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim import FitPlot
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.view import View
from gdmanim.parts.curves.stage_plot import StagePlot
from gdmanim.parts.rows.cures import ScoreBars, weight_columns
from gdmanim.parts.rows.named_fits import former_fit, present_fit
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.writing.blocks import formula_lines
from gdmanim.sweep_views import Sketch, stage_readout
from gdplan.geometry.plots.chart import part_way
from gdplan.look import Role, Theme
from gdplan.plans.overfitting import Act, OverfittingPlan
from gdplan.row_colours import VALIDATION

DATA_SHARE, BARS_WIDTH = 0.58, 470


class StagedAct:
    """An act on screen: the stage that it has reached, its two losses as curves, and its three numbers."""

    def __init__(self, scene: "Overfitting", act: Act, setting: str) -> None:
        self.act, self.stage, labels = act, Dial(), scene.labels
        inks, names = (Role.LOSS, VALIDATION), (labels["training"], labels["validation"])
        self.view = Sketch(lambda room: StagePlot(room, act.chart, self.stage, inks, names), **scene.inside())
        self.training, self.validation = self.view.content.traces
        headings = (labels[name] for name in (setting, "training_loss", "validation_loss"))
        # The nearest, since a curve that is almost of degree 3 must not be called one of degree 2.
        self.numbers = [
            stage_readout(heading, column, lambda: round(self.stage()), ink)
            for heading, column, ink in zip(headings, act.written, (Role.INK, *inks), strict=True)
        ]

    @property
    def params(self) -> Array:
        return part_way(self.act.series.params, self.stage())

    def to(self, stage: int, seconds: float) -> Animation:
        return self.stage.to(stage, seconds)

    def keep_curves(self) -> Animation:
        """Whole, from now on."""
        return together(*(trace.last.to(self.act.last, 0) for trace in (self.training, self.validation)))

    def hop(self, stages: range, seconds: float) -> Animation:
        """With a rest on each stage, in that time for them all."""
        each = seconds / max(len(stages), 1)
        return in_turn(*(in_turn(self.to(stage, 0.7 * each), pause(0.3 * each)) for stage in stages))

    def lowest(self, name: str, scene: "Overfitting") -> Part:
        return self.view.attach(StagePlot.lowest, 1, self.act.series.best, scene.labels[name])


class Overfitting(LectureScene[OverfittingPlan]):
    def construct(self) -> None:
        plan = self.plan
        degrees = StagedAct(self, plan.degrees, "degree") if plan.degrees else None
        steps, penalties = StagedAct(self, plan.steps, "step"), StagedAct(self, plan.penalties, "strength")
        sweeps = [*([degrees] if degrees else []), steps, penalties]
        compared = plan.scores if self.has("loose") else ()
        # The fits that are shown in turn: the loose one, each sweep's, each that is scored, and the winner.
        self.turn, scored = Dial(float(not self.has("tempting"))), [each.params for each in (*compared, plan.winner)]

        def params() -> Array:
            return part_way(np.array([plan.scores[0].params, *(each.params for each in sweeps), *scored]), self.turn())

        self.data = FitPlot(plan.scatter, params, **self.inside())
        self.data.ruler = False
        self.arrange(self.data)
        plot = self.data.content
        plot.errors_grown.value, plot.line.shown.value = 0, float(not plan.scatter.rows_stand_still)
        plot.held_out.hidden()
        # Among many rows, a bar for each error would hide the fit. They show only where a loss is introduced.
        self.keeps_errors = bool(plan.scatter.fit.classes) or not plan.scatter.crowded
        unmarked = self.data.attach(RowsPlot.held_out_as_training) if plan.holds_out else Part()
        clearing = self._tempt(penalties) if self.has("tempting") else pause(2.6)
        self.beat("split", clearing, together(plot.held_out.appear(1.2), unmarked.vanish(1.2)))
        self.beat("hide", plot.held_out.vanish(1.4) if degrees else plot.held_out.shown.to(0.45, 1.0))
        if degrees:
            self._degrees(degrees)
        self._steps(steps, sweeps.index(steps) + 1)
        self._penalties(penalties, len(sweeps))
        self._scores(len(sweeps) + 1)

    def _tempt(self, penalties: StagedAct) -> Animation:
        """Returns the move that takes the loose fit away, before the validation rows can show it up."""
        plot = self.data.content
        self.beat("rows")
        self.arrange(self.data, numbers=penalties.numbers[1:2])
        self.beat("tempting", plot.line.appear(1.0))
        self.beat("ask_trust")
        self.arrange(self.data)
        if self.plan.scatter.rows_stand_still:
            return in_turn(plot.line.vanish(0.8), self.turn.to(1, 0), pause(1.2))
        return in_turn(self.turn.to(1, 1.0), pause(1.0))

    def _beside_data(self, sweep: StagedAct, numbers: int = 3) -> None:
        self.arrange(self.data, right=sweep.view, share=DATA_SHARE, numbers=sweep.numbers[:numbers])

    def _thin_out(self, errors: Part) -> Animation:
        return errors.shown.to(float(self.keeps_errors), 0.8)

    def _validation_rows(self, *, shown: bool) -> Animation:
        plot = self.data.content
        errors = shown and self.keeps_errors
        return together(plot.held_out.shown.to(float(shown), 0.8), plot.held_out_errors.shown.to(float(errors), 0.8))

    def _degrees(self, sweep: StagedAct) -> None:
        plot, last, best = self.data.content, sweep.act.last, sweep.act.series.best
        good = sweep.act.good_stages
        sweep.validation.hidden()
        sweep.validation.first.value = last
        zones = [
            sweep.view.attach(StagePlot.zone, first, end, self.labels[name], ink)
            for first, end, name, ink in (
                (0, good[0] - 0.5, "underfits", Role.MUTED),
                (good[1] + 0.5, last, "overfits", Role.ERROR),
            )
            if self.has("zones")
        ]
        lowest, axes = sweep.lowest("best_degree", self), sweep.view.content.axes
        axes.view.value = len(axes.windows) - 1
        self.arrange(self.data, numbers=sweep.numbers[:2])
        self.beat("simple", plot.line.appear(0.8), plot.errors_grown.to(1, 1.0))
        self._beside_data(sweep, 2)
        climb = sweep.hop(range(1, last + 1), min(1.2 * last, 7.5))
        self.beat("bend", together(climb, self._thin_out(plot.errors)), sweep.keep_curves())
        self.beat("ask_unseen")
        self._beside_data(sweep)
        self.beat(
            "unseen",
            together(plot.held_out.appear(0.9), axes.zoom_to(0, 1.2)),
            together(plot.held_out_errors.appear(0.9), sweep.validation.appear()),
        )
        self.beat(
            "degrees",
            together(sweep.hop(range(last - 1, -1, -1), min(0.8 * last, 5.0)), self._thin_out(plot.held_out_errors)),
            sweep.validation.first.to(0, 0),
            sweep.hop(range(1, best + 1), min(0.6 * best, 1.8)),
            lowest.appear(),
        )
        self.beat("zones", *(in_turn(zone.appear(0.7), pause(1.6)) for zone in zones))

    def _steps(self, sweep: StagedAct, turn: int) -> None:
        plot, act, waits_at = self.data.content, sweep.act, self.plan.pause
        zone = sweep.view.attach(StagePlot.zone, act.good_stages[1], act.last, self.labels["overfits"], Role.ERROR)
        lowest = sweep.lowest("best_step", self)
        everything = plot.line.appear(0.8), self._validation_rows(shown=True), self._thin_out(plot.errors)
        self.beat("slowed")
        self.beat(
            "descend",
            together(
                self.rearrange(self.data, right=sweep.view, share=DATA_SHARE, numbers=sweep.numbers),
                self.turn.to(turn, 0.9),
            ),
            together(*everything, plot.errors_grown.to(1, 0.8)),
        )
        self.beat("early", sweep.to(waits_at, 3.8))
        self.beat("ask_longer")
        self.beat(
            "longer", sweep.to(act.last, 5.0), sweep.keep_curves(), *([zone.appear()] if self.has("stop") else [])
        )
        self.beat("stop", sweep.to(act.series.best, 2.2), lowest.appear())

    def _penalties(self, sweep: StagedAct, turn: int) -> None:
        plan, act, best = self.plan, sweep.act, sweep.act.series.best
        if not self.has("charge"):
            return

        def charged(room: Box, _: Theme) -> Part:
            above, below = room.rows(1, 1.3, gap=20)
            weights = weight_columns(below.padded(-20), plan.weights, plan.largest, sweep.stage, self.labels["weights"])
            return Part(None, formula_lines(above, [plan.penalised], 96), weights)

        rule = View(charged, room=self.layout.body, theme=self.look.theme)
        lowest = sweep.lowest("best_strength", self)
        # The losses and the validation rows stay out of sight, since they would answer the question that follows.
        aside = self.rearrange(self.data, right=rule, share=DATA_SHARE, numbers=sweep.numbers[:1])
        self.beat("charge", together(aside, self.turn.to(turn, 1.4), self._validation_rows(shown=False)))
        self.beat("cancel")
        self.beat("shrink", pause(0.6), sweep.to(best, 4.0))
        back = in_turn(
            sweep.to(0, 0.8 if self.has("shrink") else 0),
            together(
                self.rearrange(self.data, right=sweep.view, share=DATA_SHARE, numbers=sweep.numbers),
                self._validation_rows(shown=True),
            ),
        )
        self.beat("ask_penalty", back)
        if self.has("ask_penalty"):
            back = pause(0)
        self.beat("calm", back, sweep.to(best, 4.2), lowest.appear())
        self.beat("stiff", sweep.to(act.last, 3.0))
        self.beat("needless", back, sweep.to(act.last, 5.0))

    def _scores(self, turn: int) -> None:
        plan, plot, count = self.plan, self.data.content, len(self.plan.scores)
        loose, winner = plan.scores[0], plan.winner
        bars = View(
            lambda room, _: ScoreBars(room, self.labels["validation_loss"], plan.scores),
            room=self.layout.body,
            theme=self.look.theme,
        )
        grown, helped = bars.content.grown, self.has("loose")
        former = self.data.attach(former_fit, loose.params, loose.name, winner.params) if helped else Part()
        name = self.data.attach(present_fit, winner.params, winner.name, loose.params)
        self.arrange(self.data, right=bars, width=BARS_WIDTH)
        for index, score in enumerate(plan.scores):
            shown = together(self.turn.to(turn + index, 1.1), plot.errors.vanish())
            self.beat(score.beat, shown, grown.to((index + 1) / count, 0.6))
        self.beat(
            "result",
            together(self.turn.to(turn + count if helped else turn, 1.1), plot.errors.vanish()),
            together(former.appear(), name.appear(), grown.to(1, 0 if helped else 2.4, linear)),
        )
        self.beat("test")
        self.arrange(self.data)
        self.beat("moral", pause(0.5))
