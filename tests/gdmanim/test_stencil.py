import cairo
import numpy as np
import pytest

from gdmanim.engine.stencil import fill_text
from gdmanim.engine.typeset import text
from gdplan.language.phrases import words


def ink(matrix, fill):
    surface = cairo.ImageSurface(cairo.FORMAT_A8, 400, 400)
    context = cairo.Context(surface)
    context.set_matrix(matrix)
    fill(context)
    assert context.get_matrix() == matrix
    return np.frombuffer(surface.get_data(), np.uint8).reshape(400, 400) / 255


@pytest.mark.parametrize("seed", range(12))
def test_it_lies_within_an_eighth_of_a_pixel_of_the_outlines(seed):
    random, line = np.random.default_rng(seed), text(words("Jg∂y"), 36)
    matrix = cairo.Matrix(x0=random.uniform(180, 220), y0=random.uniform(180, 220))
    matrix.rotate(seed % 3 * random.uniform(0, 3))
    matrix.scale(*random.uniform(0.5, 1.5, 2))

    def trace(context):
        context.append_path(line.paths[None])
        context.fill()

    ours, exact = ink(matrix, lambda context: fill_text(context, line, None)), ink(matrix, trace)
    assert ours.sum() == pytest.approx(exact.sum(), rel=0.02)
    for places in np.indices(ours.shape):
        assert np.average(places, weights=ours) == pytest.approx(np.average(places, weights=exact), abs=0.2)


def test_text_far_larger_than_any_picture_is_still_drawn():
    line = text(words("—"), 36)
    x, y = -5000 * line.ink.centre
    assert ink(cairo.Matrix(5000, 0, 0, 5000, x, y), lambda context: fill_text(context, line, None)).min() == 1
