"""Stochastic gradient descent: rough gradients from a few rows, their early lead, their jitter, and its cure."""

from functools import partial

import numpy as np
from manim import Animation

from gdmanim import FitPlot, View
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.batches import reading
from gdmanim.parts.batches.epoch_plot import EpochPlot
from gdmanim.parts.batches.fan import ArrowFan
from gdmanim.parts.batches.ground import BatchMap, Trail, end_tags, inks_of
from gdmanim.parts.batches.row_grid import RowGrid
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.readout import Readout, counter
from gdplan.geometry.maps.batch_ground import CHAIN, FIRST_EPOCH, JITTER, MOST_ARROWS, WHOLE
from gdplan.language.numerals import numeral
from gdplan.look import Role
from gdplan.plans.batches import BatchesPlan

DIMMED = 0.35
SLOW_STEPS = 4


class StochasticDescent(LectureScene[BatchesPlan]):
    def construct(self) -> None:
        plan = self.plan
        self.batches, self.inks = plan.descents.batches, inks_of(plan, self.look.theme)
        self.playheads = {name: Playhead(run) for name, run in plan.descents.by_name.items()}
        self.map = BatchMap(plan.ground, **self.inside())
        self.trails = {
            name: self.map.attach(Trail, plan.ground.paths[name], self.playheads[name], ink, name).hidden()
            for name, ink in self.inks.items()
        }
        self.losses = View(partial(EpochPlot, plan, self.playheads), theme=self.look.theme)
        self._estimates()
        self._race()
        if self.has("jitter"):
            self._jitter()
        self.arrange(self.map, right=self.losses, share=0.56)
        self.beat("result", pause(1.5))

    def _estimates(self) -> None:
        plan, batches, steady = self.plan, self.batches, self.playheads["steady"]
        read, dealt = Dial(), Dial(1)  # the share of all rows that is read, and the count of batches
        data, every_error, batch = self._rows(read, dealt)
        names = [self.labels[each] for each in ("true", "estimate", "average")]
        fan = self.map.attach(ArrowFan, plan.ground.at_start, self.inks["steady"], names)
        all_read = counter(self.labels["read"], lambda: round(read() * batches.rows), batches.rows)
        some_read = counter(
            self.labels["read"], lambda: min(int(np.ceil(dealt() - 1e-9)) * batches.size, batches.rows), batches.rows
        )

        self.arrange(data, numbers=[all_read])
        self.beat("cost", read.to(1, 3.6, linear))
        self.arrange(data, right=self.map, share=0.46, numbers=[all_read])
        self.beat("whole", fan.grown.to(1, 1.0))
        self.arrange(data, right=self.map, share=0.46, numbers=[some_read])
        dimming = together(every_error.vanish(0.6), data.content.dots.shown.to(DIMMED, 0.6))
        self.beat("few", dimming, together(*(part.appear(0.6) for part in batch)))
        self.beat("ask_same", pause(0.2))
        self.beat("batch", fan.dealt.to(1, 1.0))
        dealing = together(self._dealing(dealt), self._dealing(fan.dealt))
        self.beat("others", dealing, together(data.content.dots.appear(), *(part.vanish() for part in batch)))

        self.arrange(self.map)
        self.beat("ask_average", pause(0.2))
        closing_in = in_turn(pause(3.0), self._look(CHAIN))
        self.beat("average", together(fan.chained.to(1, 4.6, linear), closing_in), pause(1.0))
        self.beat("refused", pause(0.2))

        self.arrange(data, right=self.map, share=0.46, numbers=[counter(self.labels["step"], lambda: steady.step, 1)])
        ready = together(dealt.to(1, 0.01), data.content.dots.shown.to(DIMMED, 0.4), self.trails["steady"].appear())
        steps = (
            in_turn(
                dealt.to(step, 0.01),
                together(*(part.appear(0.1) for part in batch)),
                pause(0.35),
                steady.to(step, 0.55),
            )
            for step in range(1, min(SLOW_STEPS, plan.descents.first_epoch - 1) + 1)
        )
        self.beat("name", together(fan.vanish(0.3), self._look(FIRST_EPOCH), ready), *steps)

    def _rows(self, read: Dial, dealt: Dial) -> tuple[View, Part, list[Part]]:
        """Their picture; what marks those that are read; and what marks a batch, hidden at first."""
        if self.plan.rows_to_a_dot:
            grid = View(partial(RowGrid, self.plan), theme=self.look.theme)
            marks = grid.attach(RowGrid.read_so_far, read)
            return grid, marks, [grid.attach(RowGrid.light_batch, dealt, self.inks["steady"]).hidden()]
        plot = FitPlot(self.plan.scatter, lambda: self.playheads["steady"].params, errors=False, **self.inside())
        errors = plot.attach(reading.errors_so_far, read)
        batch = [
            plot.attach(reading.batch_errors, self.batches, dealt).hidden(),
            plot.attach(RowsPlot.light_up, lambda: reading.batch_before(self.batches, dealt)).hidden(),
        ]
        return plot, errors, batch

    def _race(self) -> None:
        descents, whole, steady = self.plan.descents, self.playheads["whole"], self.playheads["steady"]
        ends = {"whole": int(descents.first_epoch == self.batches.per_epoch), "steady": descents.first_epoch}
        columns = View(partial(reading.epoch_columns, self.plan, self.playheads), theme=self.look.theme)
        paths = self.plan.ground.paths
        scores = [(self.labels[f"{name}_score"], paths[name][: end + 1], self.inks[name]) for name, end in ends.items()]
        tags = self.map.attach(end_tags, scores)

        def line_up() -> Animation:
            if columns in self.stage.rooms:
                return pause(0)
            back = together(steady.to(0, 0.5), self.trails["whole"].appear())
            return in_turn(back, self.rearrange(self.map, right=columns, width=460))

        if self.has("ask_epoch"):
            self.beat("ask_epoch", line_up())
        self.beat("epoch", line_up(), steady.to(ends["steady"], 4.6, linear), whole.to(ends["whole"], 0.9))
        self.beat("lead", tags.appear())
        self.arrange(self.map, right=self.losses, share=0.56)
        # The second half is kept for the close look.
        last = descents.steady.steps
        self.closer_from = max(ends["steady"], last // 2) if self.has("jitter") else last
        onward = self._together("steady", ends["steady"], self.closer_from, 4.6)
        self.beat("onward", tags.vanish(0.3), together(self._look(WHOLE), onward))

    def _jitter(self) -> None:
        plan, decaying = self.plan, self.playheads["decaying"]
        old, new = self.trails["steady"], self.trails["decaying"]
        fan = self.map.attach(ArrowFan, plan.ground.at_bottom, self.inks["steady"])
        closer = together(self._look(JITTER), old.ageing.to(1, 1.2), self.trails["whole"].vanish(1.2))
        self.beat("jitter", closer, self._together("steady", self.closer_from, plan.descents.steady.steps, 5.0))
        count = min(self.batches.per_epoch, MOST_ARROWS)
        self.beat("why", old.shown.to(0.16, 0.5), fan.dealt.to(count, 2.4, linear), pause(0.6))
        self.beat("ask_calm", fan.vanish(), old.appear())

        rates, new.ageing.value = decaying.trajectory.rates, 1
        rate = Readout(
            self.labels["eta"],
            lambda: numeral(rates[decaying.step], 2),
            Role.RATE,
            (numeral(each, 2) for each in rates),
        )
        self.arrange(self.map, right=self.losses, share=0.56, numbers=[rate])
        widening = self.losses.content.axes.zoom_to(1, 0.9)
        handover = together(fan.vanish(), old.shown.to(DIMMED, 0.5), old.ball.vanish(), new.appear(), widening)
        self.beat("decay", handover, self._together("decaying", 0, decaying.trajectory.steps, 7.5))
        self.beat("calm", new.ageing.to(0.55, 1.0))

    def _look(self, view: int) -> Animation:
        return self.map.content.axes.zoom_to(view, 1.2)

    def _dealing(self, dial: Dial) -> Animation:
        """From the first batch to the last, slowly at first."""
        count = self.batches.per_epoch
        growth, seconds = np.log1p((count - 1) / 3), float(np.clip(0.5 * count, 1.0, 5.5))
        return dial.along(lambda share: count if share >= 1 else 1 + 3 * np.expm1(share * growth), seconds)

    def _together(self, name: str, first: int, last: int, seconds: float) -> Animation:
        """Plain descent takes its step as each epoch ends."""
        before = self.plan.descents.steady.steps if name == "decaying" else 0

        def step(share: float) -> float:
            return first + share * (last - first)

        def exact_step(share: float) -> float:
            epochs, rest = divmod((before + step(share)) / self.batches.per_epoch, 1)
            return epochs if share >= 1 else epochs + max(rest - 0.7, 0) / 0.3

        return together(self.playheads[name].along(step, seconds), self.playheads["whole"].along(exact_step, seconds))
