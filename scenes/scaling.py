"""The raw valley turns into a round bowl as x is standardised."""

from gdmanim import ContourMap
from gdmanim.engine.dial import in_turn, pause
from gdmanim.engine.layout import BODY
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.chart import banner
from gdmanim.parts.maps.morph import MapMorph
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.blocks import words_at
from gdplan.plans.scaling import SIDES, ScalingPlan


class Scaling(LectureScene[ScalingPlan]):
    def construct(self) -> None:
        plan, rooms = self.plan, self.layout.body.columns(1, 1, gap=70)
        charts, sides, runs = [], [], []
        for side, room, landscape, trajectory in zip(SIDES, rooms, plan.landscapes, plan.trajectories, strict=True):
            playhead, slow = Playhead(trajectory), min(3, trajectory.steps)
            chart = ContourMap(playhead, landscape=landscape, name_levels=False, **self.inside(room.inset(top=64)))
            verdict = chart.attach(banner, self.labels[f"{side}_steps"]).hidden()
            corner = room.left, room.top + 8
            heading = words_at(self.labels[side], corner, room.width, size=BODY + 2, anchor=(0, 0), bold=True)
            rest = playhead.fast_forward(chart.content.axes.window, 4.0, slow)
            runs.append(in_turn(playhead.one_by_one(range(1, slow + 1), 0.5), rest, verdict.appear()))
            charts.append(chart.content)
            sides.append(Part(None, heading).add(chart))
        (raw, scaled), morph = sides, MapMorph(*charts)
        self.add(raw, morph, scaled.hidden())

        self.beat("valley", pause(1.0))
        self.beat("standardise", morph.appear(0.2), morph.morphed.to(1, 3.6), scaled.appear(0.7), morph.vanish(0.1))
        self.beat("raw", runs[0])
        self.beat("scaled", runs[1], pause(1.0))
