"""The four core scenes as a practised Manim user writes them, with stock parts only.

Each moves for BASELINE_SECONDS, then stands still for BASELINE_HOLD.
This is the speed baseline, not a design to follow.

    manim -r 1920,1080 --fps 30 --disable_caching stock_manim.py Surface3D
"""

import os
from itertools import pairwise

import numpy as np
from contourpy import contour_generator
from manim import (
    BLUE,
    DEGREES,
    GREEN,
    IN,
    LEFT,
    RED,
    RIGHT,
    UR,
    YELLOW,
    Arrow,
    Axes,
    DecimalNumber,
    Dot,
    Dot3D,
    GrowArrow,
    LaggedStart,
    Line,
    MathTypst,
    Scene,
    Surface,
    ThreeDAxes,
    ThreeDScene,
    TracedPath,
    TransformMatchingShapes,
    ValueTracker,
    VGroup,
    VMobject,
    Write,
    always_redraw,
    linear,
)

SECONDS = float(os.environ.get("BASELINE_SECONDS", 20))
HOLD = float(os.environ.get("BASELINE_HOLD", 0))
rng = np.random.default_rng(0)
x = rng.normal(0.5, 1.0, 50)
y = 2 * x + 1 + rng.normal(0, 0.5, 50)


def loss(w, b):
    return np.mean((np.multiply.outer(w, x) + np.asarray(b)[..., None] - y) ** 2, axis=-1)


def descend(steps=40, lr=0.08):
    path = [np.array([-1.5, 4.0])]
    for _ in range(steps):
        error = path[-1][0] * x + path[-1][1] - y
        path.append(path[-1] - lr * 2 * np.array([np.mean(error * x), np.mean(error)]))
    return np.array(path)


PATH = descend()


def at(t):
    return [np.interp(t, np.arange(len(PATH)), PATH[:, k]) for k in (0, 1)]


def readout(t):
    number = DecimalNumber(0, mob_class=MathTypst).to_corner(UR).shift(LEFT)
    return number.add_updater(lambda m: m.set_value(loss(*at(t.get_value()))))


class Held:
    def tear_down(self):
        if HOLD >= 0.1:
            self.wait(HOLD, frozen_frame=True)


class Surface3D(Held, ThreeDScene):
    def construct(self):
        axes = ThreeDAxes([-2, 6, 2], [-3, 5, 2], [0, 50, 10], 6, 6, 3.5).shift(IN)
        surface = Surface(lambda w, b: axes.c2p(w, b, loss(w, b)), [-2, 6], [-3, 5], resolution=32)
        surface.set_fill_by_value(axes, [(BLUE, 0), (GREEN, 20), (YELLOW, 50)])
        t = ValueTracker(0)
        ball = Dot3D(radius=0.12, color=RED)
        ball.add_updater(lambda m: m.move_to(axes.c2p(*(p := at(t.get_value())), loss(*p))))
        self.set_camera_orientation(phi=60 * DEGREES, theta=-50 * DEGREES)
        self.add(axes, surface, ball.update(), TracedPath(ball.get_center, stroke_color=RED))
        self.begin_ambient_camera_rotation(0.15)
        self.play(t.animate.set_value(len(PATH) - 1), run_time=SECONDS, rate_func=linear)


class SmoothBowl(ThreeDScene):
    """The picture that LossSurface draws, without its numbers, shadows and level lines: a bowl with a level rim.

    Its faces lie in rings, which is how the fewest of them look smooth.
    """

    def construct(self):
        inputs = np.column_stack([x, np.ones(len(x))])
        best = np.linalg.lstsq(inputs, y)[0]
        rise = 1.3 * (loss(*PATH[0]) - loss(*best))
        to_rim = np.sqrt(rise) * np.linalg.inv(np.linalg.cholesky(inputs.T @ inputs / len(x)))
        w_range, b_range = best[:, None] + np.outer(np.linalg.norm(to_rim, axis=0), [-1, 1])
        axes = ThreeDAxes([*w_range, 2], [*b_range, 2], [0, rise, 10], 11.5, 11.5, 2.6).shift(1.5 * IN)

        def on_bowl(w, b):
            return axes.c2p(w, b, loss(w, b))

        surface = Surface(
            lambda radius, angle: on_bowl(*best + radius * np.array([np.cos(angle), np.sin(angle)]) @ to_rim),
            [0, 1],
            [0, 2 * np.pi],
            resolution=(32, 96),
        )
        surface.set_fill_by_value(axes, [(BLUE, 0), (GREEN, rise)])
        for face in surface:  # or the seams show
            face.set_stroke(face.get_fill_color(), 1)
        t = ValueTracker(0)
        ball = Dot3D(radius=0.15, color=RED).add_updater(lambda m: m.move_to(on_bowl(*at(t.get_value()))))
        self.set_camera_orientation(phi=66 * DEGREES, theta=-50 * DEGREES)
        self.add(axes, surface, ball.update(), TracedPath(ball.get_center, stroke_color=RED))
        self.begin_ambient_camera_rotation(0.15)
        self.play(t.animate.set_value(len(PATH) - 1), run_time=SECONDS, rate_func=linear)


class Contour(Held, Scene):
    def construct(self):
        axes = Axes([-2, 6, 1], [-3, 5, 1], 7, 7)
        w, b = np.meshgrid(np.linspace(-2, 6, 100), np.linspace(-3, 5, 100))
        lines = contour_generator(w, b, loss(w, b))
        for level in np.geomspace(0.4, 45, 14):
            for line in lines.lines(level):
                self.add(
                    VMobject(stroke_color=BLUE, stroke_width=2).set_points_as_corners([axes.c2p(*p) for p in line])
                )
        self.add(axes)
        arrows = [Arrow(axes.c2p(*p), axes.c2p(*q), buff=0, color=RED) for p, q in pairwise(PATH)]
        t = ValueTracker(0)
        self.add(readout(t))
        self.play(
            LaggedStart(*map(GrowArrow, arrows), lag_ratio=1),
            t.animate.set_value(len(PATH) - 1),
            run_time=SECONDS,
            rate_func=linear,
        )


class Regression(Held, Scene):
    def construct(self):
        left = Axes([-2, 3, 1], [-4, 8, 2], 6, 6).to_edge(LEFT)
        right = Axes([-2, 6, 1], [0, 30, 5], 6, 6).to_edge(RIGHT)
        t = ValueTracker(0)

        def fit():
            w, b = at(t.get_value())
            residuals = [
                Line(left.c2p(u, v), left.c2p(u, w * u + b), stroke_width=1) for u, v in zip(x, y, strict=True)
            ]
            return VGroup(
                *residuals,
                Line(left.c2p(-2, -2 * w + b), left.c2p(3, 3 * w + b), color=YELLOW),
                right.plot(lambda v: loss(v, b), color=BLUE),
                Dot(right.c2p(w, loss(w, b)), color=RED),
            )

        self.add(left, right, *(Dot(left.c2p(u, v)) for u, v in zip(x, y, strict=True)), always_redraw(fit), readout(t))
        self.play(t.animate.set_value(len(PATH) - 1), run_time=SECONDS, rate_func=linear)


class ChainRule(Held, Scene):
    def construct(self):
        lines = [
            "L = 1/N sum_(i=1)^N (w x_i + b - y_i)^2",
            "(partial L)/(partial w) = 1/N sum_(i=1)^N (partial e_i^2)/(partial e_i) (partial e_i)/(partial w)",
            "(partial L)/(partial w) = 1/N sum_(i=1)^N 2 (w x_i + b - y_i) x_i",
            "(partial L)/(partial b) = 1/N sum_(i=1)^N 2 (w x_i + b - y_i)",
        ]
        shown = MathTypst(lines[0])
        self.play(Write(shown), run_time=SECONDS / 4)
        for line in lines[1:]:
            self.play(TransformMatchingShapes(shown, shown := MathTypst(line)), run_time=SECONDS / 4)
