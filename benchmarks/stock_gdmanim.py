"""`SmoothBowl` of stock_manim.py, with gdmanim's LossSurface in a stock Scene: the same rows, path and turn."""

from manim import Scene, ValueTracker, linear
from stock_manim import PATH, SECONDS, x, y

import gdcore
from gdmanim import LossSurface


class Bowl(Scene):
    def construct(self):
        fit = gdcore.LineFit(gdcore.Dataset.of(x, y, ("x",), "y"), scale="none")
        run = gdcore.descend(fit, lr=0.08, start=PATH[0], steps=len(PATH) - 1)
        step = ValueTracker(0)
        bowl = LossSurface(run, step, width=9.5, height=6)  # as wide on screen as the stock bowl
        self.add(bowl)
        self.play(
            step.animate.set_value(run.steps), bowl.animate.orbit(0.15 * SECONDS), run_time=SECONDS, rate_func=linear
        )
