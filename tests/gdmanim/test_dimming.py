import cairo
import numpy as np
import pytest

from gdmanim.engine.marks import label, use
from gdmanim.engine.typeset import text
from gdplan.language.phrases import words
from gdplan.look import THEMES, Role, contrast


def painted_contrast(theme, role, lit):
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, 200, 200)
    context = cairo.Context(surface)
    use(context, theme[Role.BACKGROUND])
    context.paint()
    label(text(words("I"), 150), (100, 100), ink=role).dimmed(lit).paint(context, theme)
    pixels = np.frombuffer(surface.get_data(), np.uint8).reshape(200, 200, 4)[..., :3] / 255
    return contrast(tuple(pixels[100, 100]), tuple(pixels[0, 0]))


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_dimmed_text_recedes_but_reads_until_it_leaves(theme):
    assert min(painted_contrast(theme, role, 0.3) for role in Role if role < Role.RULE) >= 4.5
    assert painted_contrast(theme, Role.INK, 0.3) < painted_contrast(theme, Role.INK, 1) / 2
    assert painted_contrast(theme, Role.INK, 0) == 1


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
@pytest.mark.parametrize("role", [role for role in Role if role < Role.MUTED])
def test_every_colour_is_seen_to_dim(theme, role):
    mark = label(text(words("I"), 40), (0, 0), ink=role)
    assert np.linalg.norm(np.subtract(mark.dimmed(0.5).colour(None, theme), theme[role])) > 0.15
