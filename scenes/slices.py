"""Level cuts turn the surface into the contour map."""

from gdmanim import Box, ContourMap, LossSurface, View
from gdmanim.engine.dial import linear, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.remarks import scale_remark
from gdmanim.readout import FitNumbers, Readout
from gdmanim.surface.asides import Rooms, subject_view
from gdmanim.surface.cuts import Cuts, Samples, Walker, Water
from gdmanim.surface.scrim import scrims
from gdplan.look import Role
from gdplan.plans.slices import SlicesPlan

SEE_THROUGH = 0.3  # the surface's opacity while the cuts fall through it


class Slices(LectureScene[SlicesPlan]):
    def construct(self) -> None:
        plan, shade = self.plan, scrims(self.layout)
        walker = Walker(plan.walk, plan.run.objective)
        fit = FitNumbers(self.labels, plan.styles, walker.params, lambda: plan.level, plan.walk, [plan.level])
        numbers = [*fit.params, Readout(self.labels["total"], lambda: plan.level_name, Role.LOSS, [plan.level_name])]
        rooms = Rooms.of(self.layout, numbers)
        data = subject_view(plan.subject, plan.row_notes, walker.fit, **self.inside(rooms.aside))
        contours = ContourMap(plan.landscape, **self.inside())
        chart = contours.content
        if not plan.landscape.one_scale:
            contours.attach(scale_remark, self.labels["one_scale"], self.labels["two_scales"])

        surface = LossSurface(plan.run, ball=False, relief=plan.relief, **self.inside(rooms.whole))
        stage = surface.content
        alone: dict[View, Box] = {surface: rooms.whole}
        samples, water = surface.attach(Samples), surface.attach(Water, plan.level)
        cuts = surface.attach(Cuts, chart.whole.levels.tolist(), plan.level)
        ball = surface.attach(walker.ball, plan.level)
        over_floor = rooms.whole.inset(bottom=80)  # the widest cut lands in front of the surface
        self.arrange(None, rooms=alone)
        self.add(shade)

        self.beat("grid", together(samples.appear(0.7), stage.ruled.to(0, 0.7)))
        self.beat("rise", together(samples.vanish(0.4), water.appear(0.3), water.filled.to(1, 1.8)))
        self.beat(
            "cut",
            surface.move_into(rooms.beside, 0.8),
            together(ball.appear(), self.rearrange(None, numbers=numbers, rooms={**alone, data: rooms.aside})),
        )
        self.beat("walk", walker.walked.to(1, 2.8))
        self.beat(
            "drop",
            together(self.rearrange(None, rooms=alone), ball.vanish(0.3), stage.labelled.to(0, 0.3)),
            together(water.vanish(), cuts.made.to(1, 0.9, linear), surface.move_into(over_floor, 0.9)),
            together(stage.surface.shown.to(SEE_THROUGH, 0.5), cuts.dropped.to(1, 1.7, linear)),
        )
        self.beat(
            "above",
            together(
                surface.become_map(chart.axes.window, chart.axes.box, 2.1),
                stage.surface.appear(2.1),
                shade.appear(),
            ),
            together(self.rearrange(contours, rooms=alone), shade.vanish(0.2)),
            surface.vanish(0.1),
        )
