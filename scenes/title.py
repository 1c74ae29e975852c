"""The opening card."""

from gdmanim.engine.dial import pause
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.cards.title import Backdrop, title_block
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.blocks import words_at
from gdplan.look import Role
from gdplan.plans.title import TitlePlan


class TitleCard(LectureScene[TitlePlan]):
    def construct(self) -> None:
        emblem, playhead = self.plan.emblem, Playhead(self.plan.emblem.trajectory)
        left, right = self.layout.body._replace(top=20).columns(0.5, 0.5, gap=0)
        backdrop = Backdrop(right.inset(right=-46), emblem.landscape, playhead, self.look.theme)
        self.heading.hidden()
        self.add(backdrop, title_block(left.inset(left=20), self.plan.frame.title, self.labels["subject"]))
        if note := self.labels.get("slice"):
            self.add(words_at(note, right.at(1, 1) - (0, 16), right.width, anchor=(1, 1), ink=Role.MUTED, plate=True))

        self.beat("welcome", pause(0.2), playhead.fast_forward(backdrop.window, 4.0))
