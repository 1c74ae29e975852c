"""A network is trained: its weights and its fit change together, from one start and then from another."""

from collections.abc import Iterator

import numpy as np

from gdcore.arrays import Array
from gdmanim import FitPlot, LossHistory, NetworkDiagram, Readout, View
from gdmanim.engine.box import Box
from gdmanim.engine.dial import in_turn, pause, together
from gdmanim.engine.layout import BODY, LINE
from gdmanim.engine.marks import Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.staging import Support, rooms_for
from gdmanim.parts.network.key import wire_key
from gdmanim.parts.playhead import Playhead, Relay
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.writing.blocks import words_at
from gdplan.geometry.route import drawn_steps
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.plans.training import TrainingPlan

SHARE = 0.52  # of the width, for what stands beside the data
DESCENT, SECOND_DESCENT = 10.0, 7.0  # seconds


class Training(LectureScene[TrainingPlan]):
    def construct(self) -> None:
        plan = self.plan
        self.playheads = Playhead(plan.runs[0]), Playhead(plan.runs[1])
        self.relay = Relay(*self.playheads)
        self.diagrams = [self._diagram(playhead) for playhead in self.playheads]
        self.data = FitPlot(plan.scatter, lambda: self.relay.params, **self.inside())
        self.numbers = self._readouts()
        self.key = View(lambda room, _: wire_key(room, self.labels), room=self.layout.body)
        self.beside = Support(right=self.data, share=SHARE, numbers=self.numbers)
        self.train()
        self.train_again()
        self.compare()

    def train(self) -> None:
        plan, diagram, playhead = self.plan, self.diagrams[0], self.playheads[0]
        self.arrange(diagram, **self._over_the_key(diagram))
        self.beat("start")
        self.beat("ask_step")
        self.beat("step", diagram.forward(1.5), diagram.backward(1.5), playhead.to(1, 0.8))
        self.beat("descent", playhead.along(plan.sweeps[0].step_at, plan.sweeps[0].seconds(DESCENT)))
        self.arrange(LossHistory(playhead, **self.inside()), **self.beside)
        self.beat("result")

    def train_again(self) -> None:
        plan, data, diagram = self.plan, self.data, self.diagrams[1]
        trace = data.attach(_dashed, plan.runs[0].params[-1]).hidden() if plan.leaves_trace else Part()
        names = [self.labels["first_run"], self.labels["second_run"]]
        histories = LossHistory(self.playheads, names=names, **self.inside())
        self.beat("ask_again")
        handing_over = in_turn(
            data.fade_to_opacity(0, 0.3),
            together(self.relay.handed_over.to(1, 0), trace.appear(0)),
            data.fade_to_opacity(1, 0.45),
        )
        opening = together(self.rearrange(diagram, **self._over_the_key(diagram)), handing_over), pause(1.2)
        charted = self.rearrange(histories, **self.beside)
        descent = self.playheads[1].along(plan.sweeps[1].step_at, plan.sweeps[1].seconds(SECOND_DESCENT))
        # After a start at zeros, the news is that the units part ways. Otherwise it is how the two losses compare.
        moves = (charted, descent) if plan.runs[0].params[0].any() else (descent, charted, pause(1.2))
        self.beat("again", *opening, *moves, pause(0.8))

    def compare(self) -> None:
        rooms: dict[View, Box] = {}
        halves = self.layout.body.columns(1, 1, gap=90)
        for diagram, name, half in zip(self.diagrams, ("first_end", "second_end"), halves, strict=True):
            over, rooms[diagram] = half.rows(LINE, half.height - LINE - 16, gap=16)
            rooms[_heading(self.labels[name], over)] = over
        self.arrange(None, rooms=rooms)
        self.beat("elsewhere", pause(1.5))

    def _diagram(self, playhead: Playhead) -> NetworkDiagram:
        return NetworkDiagram(self.plan.wiring, lambda: playhead.params, **self.inside())

    def _over_the_key(self, diagram: View) -> Support:
        left = rooms_for(self.layout, diagram, self.beside)[diagram]
        upper, lower = left.rows(left.height - LINE - 16, LINE, gap=16)
        return self.beside | Support(rooms={diagram: upper, self.key: lower})

    def _readouts(self) -> list[Readout]:
        plan, relay, fit = self.plan, self.relay, self.plan.wiring.fit
        losses = np.concatenate([run.losses[drawn_steps(run.steps, 90).astype(int)] for run in plan.runs])
        last, style = to_decimals(max(run.steps for run in plan.runs), 0), plan.loss_style

        def right() -> str:
            return to_decimals(fit.rows * float(fit.accuracy(relay.trajectory.params[relay.step])), 0)

        step = Readout(self.labels["step"], lambda: to_decimals(relay.step, 0), Role.INK, [last])
        loss = Readout(
            self.labels["total"], lambda: style(relay.trajectory.losses[relay.step]), Role.LOSS, map(style, losses)
        )
        if not fit.classes:
            return [step, loss]
        return [step, Readout(self.labels["right"], right, Role.PREDICTION, [to_decimals(fit.rows, 0)]), loss]


def _heading(phrase: Phrase, room: Box) -> View:
    return View(lambda room, _: words_at(phrase, room.centre, room.width, size=BODY + 4), room=room)


def _dashed(plot: RowsPlot, params: Array) -> Part:
    def draw() -> Iterator[Mark]:
        yield Lines(plot.fit_paths(params), Role.INK, 3.5, dash=(10, 12), tag="first-end")

    return Part(draw, clip=plot.axes.box)
