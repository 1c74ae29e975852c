"""The opening card."""

from gdmanim.engine.dial import pause
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.cards.title import Backdrop, title_block
from gdmanim.parts.playhead import Playhead
from gdplan.plans.title import TitlePlan


class TitleCard(LectureScene[TitlePlan]):
    def construct(self) -> None:
        plan, playhead = self.plan, Playhead(self.plan.trajectory)
        left, right = self.layout.body._replace(top=30).columns(0.52, 0.48, gap=10)
        backdrop = Backdrop(right.inset(right=-30), plan.landscape, playhead, self.look.theme)
        self.heading.hidden()
        self.add(backdrop, title_block(left.inset(left=30), plan.frame.title, self.labels["subject"]))

        self.beat("welcome", pause(0.4), playhead.fast_forward(backdrop.window, 4.0))
