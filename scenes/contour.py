"""The path on the contour map."""

from itertools import groupby

from manim import Animation

from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.contour_map import ContourMap
from gdmanim.parts.first_step import FirstStep
from gdmanim.parts.map_path import Landmarks, MapPath
from gdmanim.parts.memory_steps import MemorySteps
from gdmanim.parts.panel import Panel
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.plans.contour import ContourPlan


class ContourPath(LectureScene[ContourPlan]):
    def construct(self) -> None:
        plan, trajectory = self.plan, self.plan.descent.trajectory
        playhead = Playhead(trajectory)
        views = [view for view, _ in groupby(map(plan.close_ups.get, plan.frame.beats))]
        chart = ContourMap(self.layout.stage, plan.landscape, self.axis_titles, self.look.theme, views)
        axes = chart.axes
        route = Route.of(trajectory, axes.windows[0])
        path = MapPath(axes, route, playhead, plan.arrow_steps)
        step_window = chart.window_of(plan.close_ups.get("components"))
        step = FirstStep(
            axes,
            trajectory,
            chart.whole.field,
            self.labels["gradient"],
            plan.components,
            step_window,
            plan.landscape.one_scale and not trajectory.method.batches,
        )
        names = self.labels["carried"], self.labels["fresh"]
        memory_window = chart.window_of(plan.close_ups.get("memory"))
        memory = MemorySteps(axes, memory_window, playhead, plan.stops["memory"], names)
        landmarks = Landmarks(axes, trajectory, route, self.labels)
        parts = {step_window: [mark.box.padded(10) for mark in step.part_marks]} if self.has("components") else {}
        chart.name_levels(
            [route],
            {axes.windows[0]: [*landmarks.taken, *step.taken]},
            parts,
            {memory_window: memory.taken},
            lines=step.level,
        )
        panel = Panel(self.layout.panel, plan.descent, plan.subject, self.labels, playhead)
        self.add(chart, landmarks.marks_part.hidden(), path.trail, step, memory, path.ball.hidden(), landmarks, panel)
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
            together(landmarks.marks_part.appear(), path.ball.appear(), landmarks.appear(), panel.numbers.appear()),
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
            "arrows", look("arrows"), playhead.one_by_one(plan.stops["arrows"], 1.2 if route.leaves else 0.75, 0.8)
        )
        self.beat("zoom", look("zoom"), playhead.one_by_one(plan.stops["zoom"], 0.35, 0.9))
        self.beat("descent", look("descent"), playhead.fast_forward(axes.windows[0], 2.5 if route.leaves else 3.6))
        self.beat(
            "result",
            look("result"),
            together(
                landmarks.marks_part.appear(), path.ball.appear(), panel.numbers.appear(), landmarks.way_out.appear()
            ),
        )
