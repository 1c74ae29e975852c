"""Level cuts turn the surface into the contour map."""

from dataclasses import replace

import numpy as np

from gdcore.arrays import Array
from gdmanim import LossSurface
from gdmanim.engine.dial import Dial, linear, pause, together
from gdmanim.engine.marks import Ball, Lines
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.panel import inset_over_numbers
from gdmanim.parts.writing.readouts import fit_readouts, readouts
from gdmanim.surface.cuts import Cuts, Samples, Water
from gdmanim.surface.guides import scrims
from gdplan.look import Role
from gdplan.plans.slices import SlicesPlan

SEE_THROUGH = 0.3  # the surface's opacity while the cuts fall through it


class Slices(LectureScene[SlicesPlan]):
    def construct(self) -> None:
        plan, layout, walked = self.plan, self.layout, Dial()

        def params() -> Array:
            return np.array([np.interp(walked(), np.linspace(0, 1, len(plan.walk)), column) for column in plan.walk.T])

        chart = MapChart(layout.stage, plan.landscape, self.axis_titles, self.look.theme)
        chart.name_levels([], lines=[plan.walk[:8]])
        axes = chart.axes
        contour = Lines([axes.pixels(line) for line in chart.whole.field.contour(plan.level)], Role.LOSS, 5)
        walker = Part(lambda: [Ball(axes.pixels(params()), 15, tag="ball")])
        chart.under_names.add(fixed(contour, clip=axes.box), walker)

        relief = replace(plan.relief, levels=chart.whole.levels)
        surface = LossSurface(plan.run, ball=False, relief=relief, **self.inside(layout.body))
        surface.flat().keep_to(layout.stage).content.ruled.value = 0
        sheet, samples = surface.content.surface, surface.attach(Samples)
        water = surface.attach(lambda stage: Water(stage, plan.level))
        cuts = surface.attach(lambda stage: Cuts(stage, chart.whole.levels.tolist(), plan.level, plan.walk[0]))
        data, numbers_room = inset_over_numbers(layout.panel, plan.subject, params, 3)
        numbers = readouts(numbers_room, fit_readouts(self.labels, plan.styles, params, lambda: plan.level))
        aside, shade = Part(None, data, numbers), scrims(layout)
        self.bring_to_back(surface, shade)
        self.add(chart.hidden(), aside)

        self.beat("grid", pause(0.6), samples.coloured.to(1, 2.0, linear))
        self.beat(
            "rise",
            aside.vanish(0.3),
            together(surface.rise(2.0), surface.move_into(layout.body, 2.0)),
            together(sheet.appear(0.9), samples.vanish(0.9)),
        )
        self.beat("cut", water.appear(0.4), water.filled.to(1, 2.2))
        self.beat(
            "drop",
            together(water.vanish(), cuts.made.to(1, 1.2, linear)),
            together(sheet.shown.to(SEE_THROUGH, 0.5), surface.content.labelled.to(0, 0.5)),
            cuts.dropped.to(1, 2.2, linear),
        )
        self.beat(
            "above",
            together(surface.become_map(axes.window, axes.box), sheet.appear(2.4), shade.appear()),
            together(chart.appear(0.7), aside.appear(0.7), shade.vanish()),
            surface.vanish(0.1),
        )
        self.beat("walk", walked.to(1, 4.6))
