"""The raw valley turns into a round bowl as x is standardised."""

from manim import Animation

from gdmanim import ContourMap
from gdmanim.engine.dial import in_turn, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.morph import MapMorph
from gdmanim.parts.maps.path import Landmarks
from gdmanim.parts.maps.remarks import banner, corner_heading
from gdmanim.parts.playhead import Playhead
from gdmanim.readout import Readout, counter
from gdplan.geometry.route import Route
from gdplan.plans.scaling import SIDES, ScalingPlan


class Scaling(LectureScene[ScalingPlan]):
    def construct(self) -> None:
        playheads = [Playhead(each) for each in self.plan.trajectories]
        (raw, raw_verdict), (scaled, scaled_verdict) = map(self._map, range(2), playheads)
        raw_count, scaled_count = map(self._count, playheads)

        self.arrange(raw, numbers=[raw_count.hidden()])
        morph = MapMorph(raw.content, scaled.place(raw.room).content)
        self.add(morph.set_z_index(1))
        self.beat("valley", pause(1.0))
        self.beat("raw", raw_count.appear(0.3), self._run(raw, playheads[0]), raw_verdict.appear())
        self.beat(  # neither map's ticks are true of the shapes between them
            "standardise",
            morph.appear(0.4),
            together(self.rearrange(None), morph.morphed.to(1, 2.5)),
            self.rearrange(scaled, numbers=[scaled_count]),
            morph.vanish(0.5),
        )
        self.beat("ask_steps", pause(0.3))
        self.beat("scaled", self._run(scaled, playheads[1]), scaled_verdict.appear())
        self.arrange(scaled, left=raw, share=0.5)
        self.beat("compare", pause(1.0))

    def _map(self, index: int, playhead: Playhead) -> tuple[ContourMap, Part]:
        """The map, and the count of steps that it ends on."""
        chart = ContourMap(playhead, landscape=self.plan.landscapes[index], name_levels=False, **self.inside())
        chart.attach(lambda each: self._landmarks(each, playhead)).shown.value = 1
        chart.attach(corner_heading, self.labels[SIDES[index]])
        return chart, chart.attach(banner, self.labels[f"{SIDES[index]}_steps"]).hidden()

    def _landmarks(self, chart: MapChart, playhead: Playhead) -> Part:
        run = playhead.trajectory
        return Landmarks(chart.axes, run, Route.of(run, chart.axes.window), self.labels)

    def _count(self, playhead: Playhead) -> Readout:
        return counter(self.labels["step"], lambda: playhead.step, max(each.steps for each in self.plan.trajectories))

    def _run(self, chart: ContourMap, playhead: Playhead) -> Animation:
        slow = min(3, playhead.trajectory.steps)
        rest = playhead.fast_forward(chart.content.axes.window, 4.0, slow)
        return in_turn(playhead.one_by_one(range(1, slow + 1), 0.5), rest)
