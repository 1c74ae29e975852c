"""A descent on the map with all that explains it: the first step, the memory and the landmarks."""

from gdmanim.engine.part import Part
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.first_step import FirstStep
from gdmanim.parts.maps.memory_steps import MemorySteps
from gdmanim.parts.maps.path import Landmarks, MapPath
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.plans.contour import ContourPlan


class GuidedDescent(Part):
    """Hidden at first. It names the chart's levels, clear of all that it will show."""

    def __init__(self, chart: MapChart, plan: ContourPlan, playhead: Playhead) -> None:
        super().__init__()
        trajectory, labels = playhead.trajectory, plan.frame.labels
        axes = chart.axes
        route = Route.of(trajectory, axes.windows[0])
        path = MapPath(axes, route, playhead, plan.arrow_steps)
        step_window = chart.window_of(plan.close_ups.get("components"))
        self.step = step = FirstStep(
            axes,
            trajectory,
            chart.whole.field,
            labels["gradient"],
            plan.components,
            step_window,
            plan.landscape.one_scale and not trajectory.method.batches,
        )
        names = labels["carried"], labels["fresh"]
        memory_window = chart.window_of(plan.close_ups.get("memory"))
        self.memory = memory = MemorySteps(axes, memory_window, playhead, plan.stops["memory"], names)
        self.landmarks = landmarks = Landmarks(axes, trajectory, route, labels)
        parts = (
            {step_window: [mark.box.padded(10) for mark in step.part_marks]} if "components" in plan.frame.beats else {}
        )
        chart.name_levels(
            [route],
            {axes.windows[0]: [*landmarks.taken, *step.taken]},
            parts,
            {memory_window: memory.taken},
            lines=step.level,
        )
        self.leaves = route.leaves
        self.ball, self.points_of_note = path.ball.hidden(), landmarks.marks_part.hidden()
        self.add(self.points_of_note, path.trail, step, memory, self.ball, landmarks)
