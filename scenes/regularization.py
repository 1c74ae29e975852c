"""As λ grows, the optimum slides toward zero along ridge's circle and lasso's diamond."""

from gdmanim import ContourMap
from gdmanim.engine.dial import linear, pause
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.penalty import ABOVE, BELOW, PenaltyOnMap
from gdplan.plans.regularization import KINDS, RegularizationPlan

OPENING = 0.3  # of the sweep: enough to show the touch


class Regularization(LectureScene[RegularizationPlan]):
    def construct(self) -> None:
        plan, rooms = self.plan, self.layout.body.inset(top=ABOVE, bottom=BELOW).columns(1, 1, gap=70)
        maps = [ContourMap(plan.landscape, **self.inside(room)) for room in rooms]
        ridge, lasso = (
            chart.attach(PenaltyOnMap, plan, kind, path)
            for chart, kind, path in zip(maps, KINDS, plan.paths, strict=True)
        )
        self.add(*maps)

        self.beat("penalty", pause(1.0))
        self.beat("circle", ridge.shape.appear(0.8), ridge.swept.to(OPENING, 1.5, linear))
        self.beat("ridge", ridge.swept.to(1, 3.5, linear))
        self.beat("diamond", lasso.shape.appear(0.8), lasso.swept.to(OPENING, 1.5, linear))
        self.beat("lasso", lasso.swept.to(1, 3.5, linear), pause(1.0))
