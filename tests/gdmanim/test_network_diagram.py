"""NetworkDiagram under Manim's own scenes and camera."""

import numpy as np
import pytest
from manim import LEFT, RIGHT, FadeIn, ValueTracker, linear

import gdcore
from gdcore.data.samples import sample
from gdmanim import NetworkDiagram
from gdmanim.engine.marks import Label


@pytest.fixture(scope="module")
def turning():
    """A run whose last weight goes from negative to positive."""
    x = np.linspace(-1, 1, 20)
    fit = gdcore.NetworkFit(gdcore.Dataset.of(x, 1.5 * x, ("dose",), "effect"), hidden=(1,))
    run = gdcore.descend(fit, lr=0.1, start=[3, 0, -1.5, 0], steps=60)
    assert run.params[-1, 2] > 1
    return run


def texts(diagram):
    return [
        mark.text.content.replace("\xa0", " ")
        for part in diagram.content.get_family()
        for mark in part.marks
        if isinstance(mark, Label)
    ]


def test_a_wires_colour_follows_its_weights_sign_wherever_a_copy_is(turning, decoded, pixel_of):
    step = ValueTracker(0)
    diagram = NetworkDiagram(turning, step, pictures=False).scale(0.6).to_edge(LEFT, buff=0.1)
    twin = diagram.copy().shift(7 * RIGHT)

    def construct(scene):
        scene.play(FadeIn(diagram), FadeIn(twin), run_time=0.25)
        scene.play(diagram.forward(0.5))
        scene.wait(0.25)
        scene.play(step.animate.set_value(60), rate_func=linear, run_time=0.25)
        scene.wait(0.25)

    *_, before, _, after = decoded(construct)
    for each in (diagram, twin):
        x, y = np.round(pixel_of((each.c2p(1) + each.c2p(2)) / 2)).astype(int)
        (red, _, blue), (later_red, _, later_blue) = (frame[y - 2 : y + 2, x].max(axis=0) for frame in (before, after))
        assert blue > red + 20 and later_red > later_blue + 20
    assert {"dose", "effect"} <= set(texts(diagram))


def test_units_move_evenly_while_it_is_resized(turning):
    diagram = NetworkDiagram(turning, 60, width=12, height=6)
    first, last = diagram.c2p(1), diagram.copy().resize(7, 5).to_edge(LEFT).c2p(1)
    move = diagram.animate(rate_func=linear).resize(7, 5).to_edge(LEFT).build()
    move.begin()
    for share in (0.25, 0.5, 1):
        move.interpolate(share)
        assert diagram.c2p(1) == pytest.approx(first + share * (last - first), abs=0.03)


def test_a_large_network_is_drawn_in_part_and_says_so(shot):
    diagram = NetworkDiagram(gdcore.descend(gdcore.NetworkFit(sample("wave"), hidden=(64,) * 5), lr=0.01, steps=1))
    assert f"{1 + 3 * 6 + 1} of {1 + 5 * 64 + 1} units drawn" in texts(diagram)
    assert shot(diagram).max() > 200
    with pytest.raises(gdcore.InputError, match=r"drawn are \[0, 1, 4, 5, 6\]"):
        diagram.c2p(2)
    with pytest.raises(gdcore.InputError, match="not 64"):
        diagram.c2p(1, 64)


def test_a_run_without_layers_is_refused(run):
    with pytest.raises(gdcore.InputError, match="NetworkFit"):
        NetworkDiagram(run)
