"""As λ grows, the optimum slides toward zero along ridge's circle and lasso's diamond."""

from functools import partial

from gdmanim import ContourMap, View
from gdmanim.engine.dial import linear, pause, together
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.penalty import PenaltyOnMap, Strength, WeightPaths, zero_and_best
from gdmanim.readout import Readout
from gdplan.language.phrases import words
from gdplan.look import Role
from gdplan.plans.regularization import RegularizationPlan


class Regularization(LectureScene[RegularizationPlan]):
    def construct(self) -> None:
        plan = self.plan
        ridge, lasso = strengths = [Strength(path) for path in plan.paths]
        chart, twin = (ContourMap(plan.landscape, **self.inside()) for _ in range(2))
        for each in (chart, twin):
            each.attach(zero_and_best, plan)
        circle, diamond = (chart.attach(PenaltyOnMap, plan, each).hidden() for each in strengths)
        twin.attach(PenaltyOnMap, plan, ridge).values.shown.value = 1
        plots = [View(partial(WeightPaths, plan, each), theme=self.look.theme) for each in strengths]
        numbers = [
            Readout(self.labels["strength"] + words(" ="), each.text, Role.RATE, each.texts) for each in strengths
        ]

        self.arrange(chart, numbers=numbers[:1])
        self.beat("penalty", pause(1.0))
        self.beat("circle", circle.appear(0.8), ridge.to(ridge.path.opening, 1.8, linear))
        self.arrange(chart, right=plots[0], share=0.55, numbers=numbers[:1])
        self.beat("ridge", ridge.to(1, 3.5, linear))
        swap = self.rearrange(chart, right=plots[1], share=0.55, numbers=numbers[1:])
        self.beat(
            "diamond", together(circle.vanish(), swap), diamond.appear(0.8), lasso.to(lasso.path.opening, 1.5, linear)
        )
        self.beat("ask_corner", pause(0.3))
        self.beat("lasso", lasso.to(1, 3.5, linear), pause(0.5))
        self.arrange(chart, left=twin, share=0.5)
        self.beat("compare", diamond.values.appear(), pause(0.5))
