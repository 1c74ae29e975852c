"""The path on the contour map."""

from itertools import groupby

from manim import Animation

from gdmanim import ContourMap
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.guided_descent import GuidedDescent
from gdmanim.parts.panel import Panel
from gdmanim.parts.playhead import Playhead
from gdplan.plans.contour import ContourPlan


class ContourPath(LectureScene[ContourPlan]):
    def construct(self) -> None:
        plan, playhead = self.plan, Playhead(self.plan.descent.trajectory)
        close_ups = [view for view, _ in groupby(map(plan.close_ups.get, plan.frame.beats))]
        contours = ContourMap(plan.landscape, close_ups=close_ups, **self.inside(self.layout.stage))
        descent = contours.attach(GuidedDescent, plan, playhead)
        chart, step, memory, landmarks = contours.content, descent.step, descent.memory, descent.landmarks
        panel = Panel(self.layout.panel, plan.descent, plan.subject, self.labels, playhead)
        self.add(contours, panel)
        for part in (chart.names, panel.numbers, panel.rule, panel.history):
            part.hidden()

        def look(beat: str) -> Animation:
            """Clears the first step's working away, and goes to the beat's view."""
            view = plan.close_ups.get(beat)
            moves = [step.vanish(0.3)] if step.shown.value and beat != "components" else []
            moves += [memory.vanish(0.3)] if memory.drawn.value else []
            moves += [part.appear() for part in (panel.rule, panel.history) if not part.shown.value]
            named = view is None and beat not in ("components", "memory")
            glide = chart.glide_to(view)
            return in_turn(
                together(*moves, landmarks.vanish(0.3)) if glide or not named else together(*moves),
                *glide,
                *[landmarks.appear(0.3)] * named,
            )

        self.beat("map", pause(1.0), chart.names.appear(1.0))
        self.beat(
            "marks",
            together(
                descent.points_of_note.appear(), descent.ball.appear(), landmarks.appear(), panel.numbers.appear()
            ),
        )
        self.beat("directions", landmarks.vanish(0.3), step.fanned.to(1, 1.6, linear))
        self.beat("gradient", together(step.chosen.to(1, 1.0), step.title.appear(1.0)), step.contour.appear(0.8))
        self.beat(
            "flip",
            together(step.title.vanish(), step.flipped.to(1, 1.1)),
            together(step.stretched.to(1, 0.7), step.contour.vanish(0.7), panel.rule.appear()),
            pause(0.3),
            step.scaled.to(1, 1.1),
        )
        self.beat(
            "components",
            look("components"),
            step.parted.to(1, 0.8),
            together(step.joined.to(1, 0.8), step.part_names.appear(0.8)),
            pause(1.0),
            playhead.to(1, 0.9),
        )
        self.beat("memory", look("memory"), memory.play())
        self.beat(
            "arrows", look("arrows"), playhead.one_by_one(plan.stops["arrows"], 1.2 if descent.leaves else 0.75, 0.8)
        )
        self.beat("zoom", look("zoom"), playhead.one_by_one(plan.stops["zoom"], 0.35, 0.9))
        self.beat(
            "descent", look("descent"), playhead.fast_forward(chart.axes.windows[0], 2.5 if descent.leaves else 3.6)
        )
        self.beat(
            "result",
            look("result"),
            together(
                descent.points_of_note.appear(),
                descent.ball.appear(),
                panel.numbers.appear(),
                landmarks.way_out.appear(),
            ),
        )
