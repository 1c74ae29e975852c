"""From scores to probabilities to classes, and the boundary's way into place."""

from functools import partial
from typing import Any, cast

import numpy as np
from manim import Animation

from gdcore.analysis.accuracy import logit
from gdcore.arrays import Array
from gdmanim import FitPlot
from gdmanim.engine.dial import Dial, in_turn, linear, pause, together
from gdmanim.engine.markers import Markers
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.staging import Support, rooms_for
from gdmanim.engine.view import View
from gdmanim.parts.curves.stage_plot import StagePlot, Trace
from gdmanim.parts.rows.classes import ClassPlot
from gdmanim.parts.rows.guides import travelling_ring
from gdmanim.parts.rows.named_fits import boundary_name
from gdmanim.parts.rows.rows_on_curves import CostPlot, Flight, SigmoidPlot
from gdmanim.parts.rows.threshold import ThresholdPlot
from gdmanim.parts.working.softmax import SoftmaxTable
from gdmanim.readout import Readout
from gdmanim.sweep_views import Sketch, stage_readout
from gdplan.geometry.plots.chart import part_way
from gdplan.language.numerals import to_decimals
from gdplan.look import Role
from gdplan.plans.boundary import BoundaryPlan, Course
from gdplan.plans.threshold import Threshold

DATA_SHARE, GUTTER = 0.6, 104


class Charts:
    """A course on screen: the stage that it has reached, and its accuracy and its loss, as curves and as numbers."""

    def __init__(self, scene: "DecisionBoundary", course: Course, stage: int) -> None:
        self.course, self.stage, inks = course, Dial(stage), (Role.INK, Role.LOSS)
        self.views = [
            Sketch(partial(StagePlot, chart=chart, stage=self.stage, inks=[ink], gutter=GUTTER), **scene.inside())
            for chart, ink in zip((course.accuracy, course.loss), inks, strict=True)
        ]
        self.numbers = [
            stage_readout(scene.labels[name], column, self.stage, ink)
            for name, column, ink in zip(("accuracy", "total"), course.written, inks, strict=True)
        ]

    @property
    def params(self) -> Array:
        return part_way(self.course.params, self.stage())


class DecisionBoundary(LectureScene[BoundaryPlan]):
    def construct(self) -> None:
        plan = self.plan
        self.middle = len(plan.slide.params) // 2
        self.descent, self.slide = Charts(self, plan.descent, plan.guess), Charts(self, plan.slide, self.middle)
        self.guess = plan.descent.params[plan.guess]
        steps = [to_decimals(step, 0) for step in plan.steps]
        self.step = stage_readout(self.labels["step"], steps, self.descent.stage, Role.INK)

        self.threshold, raising = Dial(0.5), plan.threshold.raising if plan.threshold else None

        def params() -> Array:
            point = self.descent.params + (self.slide.params - self.guess)
            return point if raising is None else point - logit(self.threshold()) * raising

        self.data = FitPlot(plan.scatter, params, **self.inside())
        self.data.ruler, self.at_step = False, [self.step] if plan.guess else []
        plot = self.data.content
        plot.errors_grown.value = plot.line.shown.value = plot.held_out.shown.value = 0
        clearing = self._softmax() if plan.softmax else self._sigmoid()
        name = self.data.attach(boundary_name, self.guess, self.labels["name"])
        self.beat("boundary", together(clearing, plot.line.appear(1.2)), name.appear())
        self.arrange(self.data, numbers=self.at_step)
        self.beat("shades")
        self.arrange(self.data, numbers=[*self.at_step, self.slide.numbers[0]])
        self.beat("wrong", plot.errors_grown.to(1, 1.0))
        self._why_the_loss(name)
        if self.has("pull"):
            self._pulls()
        name = self._descend()
        if plan.threshold:
            self._move_threshold(plan.threshold, name)

    def _open_on(self, view: View[Any]) -> None:
        self.arrange(view)
        self.beat("rows")
        self.arrange(view, numbers=self.at_step)
        self.beat("ahead")

    def _fly_to(self, view: Sketch[SigmoidPlot]) -> None:
        """From their places in the data, the rows go to their scores."""
        curve, data = view.content, self.data

        def ends() -> tuple[Markers, Markers]:
            start = cast(ClassPlot, data.content).markers(self.plan.scatter.rows)
            return start, Markers(view.content.places(), start.classes, view.content.radius)

        self._open_on(data)
        self.add(flight := Flight(ends, curve.scores).set_z_index(1))
        self.arrange(data, right=view, share=0.5, numbers=self.at_step)
        self.beat(
            "score",
            data.content.dots.shown.to(0.4, 0.6),
            flight.flown.to(1, 2.8, linear),
            together(curve.rows.appear(0), flight.vanish(0)),
        )

    def _sort_in(self, view: Sketch[SigmoidPlot]) -> None:
        """With more columns than can be drawn, the rows have no places but their scores."""
        curve, names = view.content, view.attach(SigmoidPlot.name_bands)
        curve.rows.shown.value, curve.scored.value = 1, 0
        curve.bare.shown.value = curve.sum.shown.value = 0
        self._open_on(view)
        self.beat(
            "score", together(names.vanish(), curve.bare.appear(), curve.sum.appear()), curve.scored.to(1, 3.2, linear)
        )

    def _sigmoid(self) -> Animation:
        plan, data = self.plan, self.data
        view = Sketch(
            lambda room: SigmoidPlot(room, plan.scatter, self.guess, plan.reach, self.labels, plan.formulas),
            **self.inside(),
        )
        self.sigmoid = view
        curve, followed = view.content, view.attach(SigmoidPlot.follow, plan.row)
        if plan.scatter.rows_stand_still:
            self._fly_to(view)
        else:
            self._sort_in(view)
        self.arrange(view, numbers=self.at_step)
        self.beat(
            "sigmoid",
            together(
                data.content.dots.appear(),
                curve.sum.vanish(),
                curve.bare.vanish(),
                curve.rows.shown.to(0.1, 0.5),
                curve.axes.appear(),
            ),
            together(curve.drawn.to(1, 1.4), curve.rule.appear(1.0)),
            curve.probe.appear(0.3),
            curve.probed.to(1, 2.0),
            curve.probed.to(0, 0.9),
        )
        self.beat(
            "probability",
            together(curve.probe.vanish(), curve.rows.appear()),
            curve.lifted.to(1, 2.0, linear),
            followed.appear(),
        )
        self.beat("decide", together(followed.vanish(), curve.rule.vanish()), curve.halves.appear(0.9))
        self.arrange(data, right=view, share=DATA_SHARE, numbers=self.at_step)
        self.beat("ask_shape")
        return pause(0)

    def _softmax(self) -> Animation:
        plan, data = self.plan, self.data
        view = View(
            lambda room, _: SoftmaxTable(
                room, plan.softmax, plan.scatter.class_names, self.labels, plan.formulas["power"]
            ),
            room=self.layout.body,
            theme=self.look.theme,
        )
        table = view.content
        ring = data.attach(travelling_ring, np.array([each.row for each in plan.softmax]), table.turned)
        self._open_on(data)
        self.arrange(data, right=view, share=0.5, numbers=self.at_step)
        self.beat("scores", together(ring.appear(), data.content.dots.shown.to(0.45, 0.5)), table.filled.to(1, 1.0))
        self.beat("powers", pause(1.5), table.filled.to(2, 1.8, linear))
        self.beat("softmax", table.filled.to(3, 2.0, linear))
        self.beat("another", pause(2.0), table.turned.to(1, 1.8))
        self.beat("ask_shape", data.content.dots.appear())
        self.arrange(data, numbers=self.at_step)
        return together(ring.vanish(), data.content.dots.appear())

    def _beside_data(self, charts: Charts, numbers: list[Readout]) -> None:
        """The two charts, one over the other."""
        support: Support = {"right": charts.views[0], "share": DATA_SHARE, "numbers": numbers}
        column = rooms_for(self.layout, self.data, support)[charts.views[0]]
        support["rooms"] = dict(zip(charts.views, column.rows(0.9, 1, gap=16), strict=True))
        self.arrange(self.data, **support)

    def _why_the_loss(self, name: Part) -> None:
        plan, slide, last = self.plan, self.slide, 2 * self.middle
        stairs, slope = (view.content.traces[0] for view in slide.views)
        for trace in (stairs, slope):
            trace.first.value = trace.last.value = self.middle

        def there_and_back(trace: Trace) -> Animation:
            legs = [
                in_turn(slide.stage.to(end, seconds), dial.to(end, 0))
                for end, seconds, dial in ((0, 1.1, trace.first), (last, 2.4, trace.last))
            ]
            return in_turn(*legs, slide.stage.to(self.middle, 0.7))

        self.beat("ask_slide")
        self.arrange(self.data, right=slide.views[0], share=DATA_SHARE, numbers=slide.numbers[:1])
        self.beat("stairs", name.vanish(), there_and_back(stairs))
        costs = Sketch(lambda room: CostPlot(room, plan.scatter, self.guess, self.labels), **self.inside())
        self.arrange(costs, left=self.data, share=DATA_SHARE)
        self.beat("cost", pause(0.8), costs.content.lifted.to(1, 2.2, linear))
        self.beat("mean", costs.content.mean.appear(0.8), pause(1.2))
        self._beside_data(slide, slide.numbers)
        self.beat("slope", there_and_back(slope))

    def _pulls(self) -> None:
        curve = self.sigmoid.content
        curve.halves.hidden()
        gap = self.sigmoid.attach(SigmoidPlot.gap, self.plan.pulling, grown := Dial())
        self.arrange(self.sigmoid, left=self.data, share=DATA_SHARE)
        self.beat("ask_pull")
        self.beat("pull", pause(0.5), curve.pulled.to(1, 2.6, linear))
        self.beat("gradient", together(curve.pulls.shown.to(0.2, 0.7), gap.appear(0.7)), grown.to(1, 1.6))

    def _descend(self) -> Part:
        """Returns the name of the boundary at which it ends."""
        plan, stage, plot = self.plan, self.descent.stage, self.data.content
        numbers, last = [self.step, *self.descent.numbers], len(plan.steps) - 1
        self._beside_data(self.descent, numbers)
        self.beat("start", stage.to(0, 1.4 if plan.guess else 0))
        self.beat("steps", *(in_turn(stage.to(each + 1, 0.9), pause(0.5)) for each in range(plan.slow)))
        self.beat("descent", stage.to(plan.settled, float(np.clip(0.12 * (plan.settled - plan.slow), 2.5, 6))))
        self.beat("ask_settled")
        self.beat("surer", stage.to(last, 4.0))
        name = self.data.attach(boundary_name, plan.descent.params[-1], self.labels["name"])
        self.arrange(self.data, numbers=numbers)
        self.beat("result", name.appear(), pause(1.0))
        self.beat("ignored")
        self.beat("baseline")
        self.beat("unseen", together(name.vanish(), plot.held_out.appear(0.9)), plot.held_out_errors.appear(0.8))
        return name

    def _move_threshold(self, threshold: Threshold, name: Part) -> None:
        plan, plot = self.plan, cast(ClassPlot, self.data.content)
        ends = plan.descent.params[-1]
        view = Sketch(
            lambda room: ThresholdPlot(room, plan.scatter, ends, plan.final_reach, self.threshold, self.labels),
            **self.inside(),
        )
        if threshold.raising is None:
            self.arrange(view)
        else:
            self.arrange(self.data, right=view, share=0.45)
        self.beat("mistakes", together(name.vanish(), plot.held_out.vanish(), plot.held_out_errors.vanish()))
        self.beat("ask_threshold")
        # The shades stand for probabilities, which do not move with the boundary.
        self.beat("threshold", plot.regions.vanish(0.6), pause(0.8), self.threshold.to(threshold.lowered, 3.5))
        self.beat(
            "choice",
            self.threshold.to(0.5, 1.8),
            plot.regions.appear(),
            self.rearrange(self.data, numbers=self.descent.numbers[:1]),
            name.appear(),
        )
