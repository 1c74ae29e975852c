"""What is drawn, against the loss worked out from the rows themselves."""

import pytest

from gdplan.language.numerals import parsed


def shown(picture, name):
    return parsed(picture.one(f"readout-{name}").text.content)


@pytest.mark.parametrize("scene", ["surface", "contour", "regression"])
def test_a_diverging_run_ends_on_a_marker_and_no_ball(film, scene):
    still = film(scene, lr=0.4).stills["result"]
    assert still.tagged("exit")
    assert not still.tagged("ball") + still.tagged("point0")
