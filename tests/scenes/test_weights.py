import numpy as np
import pytest

from gdmanim.parts.bars import BarChart
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain

RANDOM = np.random.default_rng(4)
X = RANDOM.normal(size=(40, 3)) + np.array([0, 0.3, -0.2])
Y = X @ [0.5, -2, 1] + 0.7 + RANDOM.normal(0, 0.2, 40)
LESSON = {"points": np.column_stack([X, Y]).tolist(), "scale": "none", "lr": 0.1, "steps": 200}
DESIGN = np.column_stack([X, np.ones(40)])


def gradient_at(params):
    return 2 * DESIGN.T @ (DESIGN @ params - Y) / 40


def values_at(chart, pixels):
    low, high = chart.bars.span
    return low + (np.asarray(pixels) - chart.box.left) / chart.box.width * (high - low)


def test_the_list_is_the_gradient_and_each_arrow_its_weights_step(film):
    def watch(film, picture):
        if picture.beat == "arrows":
            (chart,) = film.find(BarChart)
            tips = [picture.one(f"arrow{index}").ends[1, 0] for index in range(4)]
            assert values_at(chart, tips) == pytest.approx(-0.1 * gradient_at(np.zeros(4)))
            checked.append(picture.beat)

    checked = []
    scene = film("weights", watch=watch, **LESSON)
    listed = [parsed(scene.stills["gradient"].one(f"gradient{index}").text.content) for index in range(4)]
    assert listed == pytest.approx(gradient_at(np.zeros(4)), abs=0.006)
    assert checked
    assert "scale of its own" in scene.stills["gradient"].one("arrow-key").text.content
    assert "to scale" in scene.stills["arrows"].one("arrow-key").text.content
    assert plain(scene.plan.frame.beats["arrows"].sentence).endswith("x₂ falls the most.")


def test_the_bars_end_at_the_least_squares_weights(film):
    scene, best = film("weights", **LESSON), np.linalg.lstsq(DESIGN, Y)[0]
    (chart,), still = scene.find(BarChart), scene.stills["result"]
    tips = [still.one(f"bar{index}").outlines[0][1, 0] for index in range(4)]
    assert values_at(chart, tips) == pytest.approx(best, abs=1e-6)
    assert [parsed(still.one(f"value{index}").text.content) for index in range(4)] == pytest.approx(best, abs=0.006)


def test_of_many_weights_the_largest_are_drawn_and_the_picture_says_so(film):
    x = RANDOM.normal(size=(300, 20))
    scene = film("weights", points=np.column_stack([x, x @ np.arange(1, 21)]).tolist())
    assert [bar.parameter for bar in scene.plan.bars.bars] == [*range(8, 21)]
    assert "the 12 largest of 20 weights are drawn" in map(plain, scene.plan.frame.notes)
    assert not any(picture.problems for picture in scene.pictures)
