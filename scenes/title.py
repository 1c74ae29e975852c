"""The opening card."""

from gdmanim.engine.dial import Dial, linear, pause
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.cards.title import Backdrop, bending_curve, title_block, turning_boundary
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.blocks import words_at
from gdplan.look import Role
from gdplan.plans.title import Bending, Sorting, TitlePlan


class TitleCard(LectureScene[TitlePlan]):
    def construct(self) -> None:
        emblem = self.plan.emblem
        left, right = self.layout.body._replace(top=20).columns(0.5, 0.5, gap=0)
        if isinstance(emblem, Bending):
            backdrop = bending_curve(right.inset(top=90, bottom=50), emblem, stage := Dial())
            descent = stage.to(len(emblem.curves) - 1, 4.0, linear)
        elif isinstance(emblem, Sorting):
            backdrop = turning_boundary(right.inset(top=30, bottom=-50), emblem, stage := Dial())
            descent = stage.to(len(emblem.params) - 1, 4.5)
        else:
            playhead = Playhead(emblem.trajectory)
            backdrop = Backdrop(right.inset(right=-46), emblem.landscape, playhead, self.look.theme)
            descent = playhead.fast_forward(backdrop.window, 4.0)
        self.heading.hidden()
        self.add(backdrop, title_block(left.inset(left=20), self.plan.frame.title, self.labels["subject"]))
        if note := self.labels.get("slice"):
            self.add(words_at(note, right.at(1, 1) - (0, 16), right.width, anchor=(1, 1), ink=Role.MUTED, plate=True))

        self.beat("welcome", pause(0.2), descent)
