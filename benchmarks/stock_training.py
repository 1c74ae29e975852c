"""The main picture of `training` as a practised Manim user writes it, with stock parts only.

A 2-4-3-1 network learns two rings: its wires, each unit's picture, the shaded boundary, the wrong rows and the loss.
Mobjects are made once and changed in place. It moves for BASELINE_SECONDS, then stands still for BASELINE_HOLD.
This is the speed baseline, not a design to follow.

    manim -r 1920,1080 --fps 30 --disable_caching stock_training.py Training
"""

from functools import lru_cache
from itertools import pairwise, product

import numpy as np
from contourpy import contour_generator
from manim import (
    BLUE,
    DL,
    DOWN,
    GREY,
    LEFT,
    ORANGE,
    PINK,
    PURPLE,
    RESAMPLING_ALGORITHMS,
    RIGHT,
    TEAL,
    UL,
    UP,
    UR,
    YELLOW,
    Axes,
    Circle,
    DecimalNumber,
    Dot,
    ImageMobject,
    Line,
    MathTypst,
    Scene,
    Square,
    Typst,
    ValueTracker,
    VGroup,
    VMobject,
    linear,
)
from stock_manim import SECONDS, Held

WIDTHS, STEPS, REACH = (2, 4, 3, 1), 400, 2.1
AXES = {"tips": False, "axis_config": {"include_numbers": True, "label_constructor": MathTypst, "font_size": 22}}
rng = np.random.default_rng(0)
y = np.arange(200) % 2
turns = rng.uniform(0, 2 * np.pi, 200)
x = (1.6 - y)[:, None] * np.column_stack([np.cos(turns), np.sin(turns)]) + rng.normal(0, 0.17, (200, 2))


def forward(layers, inputs):
    """Each layer's outputs, from −1 to 1. The last is twice the probability, less one."""
    outputs = [inputs]
    for weights, biases in layers[:-1]:
        outputs.append(np.tanh(outputs[-1] @ weights.T + biases))
    return [*outputs, np.tanh((outputs[-1] @ layers[-1][0].T + layers[-1][1]) / 2)]


def train(lr=0.7):
    layers = [(rng.normal(0, 0.7, (units, sources)), np.zeros(units)) for sources, units in pairwise(WIDTHS)]
    path, losses = [], []
    for _ in range(STEPS + 1):
        *sources, last = forward(layers, x)
        chances = (last[:, 0] + 1) / 2
        path.append(layers)
        losses.append(-np.log(np.where(y, chances, 1 - chances)).mean())
        delta, layers = (chances - y)[:, None] / len(y), []
        for (weights, biases), source in zip(path[-1][::-1], sources[::-1], strict=True):
            layers.insert(0, (weights - lr * delta.T @ source, biases - lr * delta.sum(axis=0)))
            delta = delta @ weights * (1 - source**2)
    return path, np.array(losses)


PATH, LOSSES = train()


@lru_cache(maxsize=4)
def everywhere(step, count):
    across = np.linspace(-REACH, REACH, count)
    grid = np.stack(np.meshgrid(across, across[::-1]), axis=-1)
    return forward(PATH[step], grid)


def picture(side, levels, off, on):
    """An image and its line, which both follow `levels()`."""
    image = ImageMobject(np.full((*levels().shape, 4), 255, np.uint8))
    image.set_resampling_algorithm(RESAMPLING_ALGORITHMS["bilinear"]).scale_to_fit_height(side)

    def shade(image):
        share = (levels()[..., None] + 1) / 2
        image.pixel_array[..., :3] = np.array(off) + share * np.subtract(on, off)

    def trace(line):
        line.clear_points()
        for path in contour_generator(z=levels()).lines(0):
            points = image.get_corner(UL) + side * path / (len(levels()) - 1) @ np.array([RIGHT, DOWN])
            line.start_new_path(points[0]).add_points_as_corners(points[1:])

    return image.add_updater(shade), VMobject(stroke_width=2 + side / 2).add_updater(trace)


class Training(Held, Scene):
    def construct(self):
        self.t = ValueTracker(0)
        self.add(Typst("Training the network").to_corner(UL))
        self.add_network()
        self.add_data()
        self.add_loss()
        self.play(self.t.animate.set_value(STEPS), run_time=SECONDS, rate_func=linear)

    def step(self):
        return int(self.t.get_value())

    def add_network(self):
        columns = [
            VGroup(*(Square(0.9, stroke_color=GREY) if layer else Circle(0.25, color=GREY) for _ in range(width)))
            .arrange(DOWN, buff=0.12 if layer else 1.4)
            .move_to([2 * layer - 6.4, 0.9, 0])
            for layer, width in enumerate(WIDTHS)
        ]
        for layer, (before, after) in enumerate(pairwise(columns)):
            for unit, source in product(range(len(after)), range(len(before))):

                def restyle(wire, place=(layer, unit, source)):
                    weight = PATH[self.step()][place[0]][0][place[1:]]
                    wire.set_stroke(YELLOW if weight > 0 else BLUE, 1 + 8 * np.tanh(abs(weight) / 3))

                self.add(Line(before[source].get_right(), after[unit].get_left()).add_updater(restyle))
            for unit, square in enumerate(after):

                def levels(layer=layer, unit=unit):
                    return everywhere(self.step(), 40)[layer + 1][..., unit]

                image, line = picture(0.9, levels, (22, 26, 60), (62, 200, 174))
                self.add(image.move_to(square), line)
        self.add(*columns, *(MathTypst(f"x_{n + 1}", font_size=28).move_to(disc) for n, disc in enumerate(columns[0])))

    def add_data(self):
        axes = Axes([-REACH, REACH, 1], [-REACH, REACH, 1], 5.4, 5.4, **AXES).move_to([4, 0, 0])
        image, line = picture(5.4, lambda: everywhere(self.step(), 71)[-1][..., 0], (54, 50, 87), (30, 76, 76))
        places = axes.c2p(x)
        dots = [Dot(place, 0.05, color=TEAL if kind else PURPLE) for place, kind in zip(places, y, strict=True)]
        circles = [Circle(0.11, color=ORANGE, stroke_width=3).move_to(place) for place in places]

        def ring_the_wrong(rings):
            wrong = (forward(PATH[self.step()], x)[-1][:, 0] > 0) != y
            rings.submobjects = [circles[row] for row in np.flatnonzero(wrong)]

        self.add(image.move_to(axes.c2p(0, 0)), axes, line, *dots, VGroup().add_updater(ring_the_wrong))

    def add_loss(self):
        axes = Axes([0, STEPS, 100], [0, 1, 0.5], 6, 1.3, **AXES).to_corner(DL).shift(0.6 * UP)
        points = axes.c2p(np.column_stack([np.arange(STEPS + 1), LOSSES]))
        curve = VMobject(stroke_color=PINK).add_updater(lambda m: m.set_points_as_corners(points[: self.step() + 2]))
        step = DecimalNumber(0, 0, mob_class=MathTypst).to_corner(UR).shift(4 * LEFT)
        loss = DecimalNumber(0, 3, mob_class=MathTypst).to_corner(UR)
        step.add_updater(lambda m: m.set_value(self.step()))
        loss.add_updater(lambda m: m.set_value(LOSSES[self.step()]))
        self.add(axes, curve, step, loss)
