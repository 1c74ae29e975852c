from itertools import combinations

import numpy as np
import pytest

from gdcore import InputError
from gdplan.look import THEMES, Role, contrast, rgb, theme_for

QUANTITIES = (Role.SLOPE, Role.INTERCEPT, Role.PREDICTION, Role.ERROR, Role.LOSS, Role.RATE)
# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def test_contrast_is_wcags():
    assert contrast(rgb("#000000"), rgb("#FFFFFF")) == pytest.approx(21)
    assert contrast(rgb("#767676"), rgb("#FFFFFF")) == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("background", [None, "#FFFFFF", "#000000", "#1B2A41", "#808080", "#FFE600", "#8B0000"])
def test_all_text_reads_on_any_background(background):
    for theme in [theme_for(None, background)] if background else THEMES.values():
        inks = [*theme.colours[: Role.RULE], *theme.series]
        assert min(contrast(ink, theme[Role.BACKGROUND]) for ink in inks) >= 4.5


def test_a_theme_that_cannot_be_read_on_the_background_is_refused():
    with pytest.raises(InputError, match="--theme light"):
        theme_for("dark", "#FFFFFF")


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("vision", VISION)
def test_quantities_stay_apart_for_colour_blind_viewers(theme, vision):
    colours = np.array([THEMES[theme][role] for role in QUANTITIES])
    linear = np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(np.clip(linear @ np.transpose(VISION[vision]), 0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)).T
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) > 15
