"""The closing card: this run's result, the loop, and the networks that the same loop trains."""

from gdmanim import FitPlot
from gdmanim.engine.box import Box
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.view import View
from gdmanim.parts.cards.network import NetworkSketch
from gdmanim.parts.cards.title import Backdrop
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.working.loop import LoopRing
from gdmanim.parts.writing.blocks import formulas_in, statement
from gdplan.explainers.explainer import Definition
from gdplan.look import Theme
from gdplan.plans.closing import ClosingPlan

SHARE = 0.59


class ClosingCard(LectureScene[ClosingPlan]):
    def construct(self) -> None:
        plan, layout, theme = self.plan, self.layout, self.look.theme
        left, right = layout.body.columns(SHARE, 1 - SHARE, gap=64)
        subject: View
        if isinstance(plan.subject, Definition):
            subject = View(self._ground, room=left, theme=theme)
            upper, lower = right.inset(top=150, bottom=190).rows(1, 1)
            written = Part(None, formulas_in(upper, plan.subject.pieces, 60, 0.25), statement(plan.result, lower, 56))
            self.arrange(subject, right=View(lambda *_: written, room=right, theme=theme), share=SHARE)
            result = written.children[1].hidden()
        else:
            subject = data = FitPlot(plan.subject, lambda: plan.params, errors=False, **self.inside())
            data.ruler = False
            # A map of classes would be drawn out of shape at the full width.
            spare = (layout.body.width - left.width) / 2 if plan.subject.kind == "boundary" else 0
            self.arrange(None, rooms={data: layout.body.padded(-spare, 0)})
            result = data.attach(RowsPlot.equation, plan.result, plan.params)
        network = View(lambda room, _: NetworkSketch(room, self.labels["backpropagation"]), room=left, theme=theme)
        loop = View(lambda room, _: LoopRing(room, self.labels, theme), room=right, theme=theme)
        onward = fixed(*[layout.title(self.labels["onward"])] if self.look.titles else []).hidden()
        self.add(onward)
        lap, sketch = loop.content.current, network.content

        self.beat("result", result.appear(0.8))
        self.arrange(subject, right=loop, share=SHARE)
        self.beat("loop", *(move for stage in (1, 2, 3) for move in (pause(0.4), lap.to(stage, 0.4))))
        self.arrange(network, right=loop, share=SHARE)
        self.beat(
            "networks",
            together(in_turn(self.heading.vanish(), onward.appear()), lap.to(5, 2.2), sketch.signal.to(1, 2.2, linear)),
        )
        self.beat("backpropagation", together(sketch.way_back.appear(), lap.to(6, 0.5)), sketch.flow_back(2.4))

    def _ground(self, room: Box, theme: Theme) -> Part:
        assert self.plan.emblem
        playhead = Playhead(self.plan.emblem.trajectory)
        playhead.value = playhead.trajectory.steps
        return Backdrop(room, self.plan.emblem.landscape, playhead, theme)
