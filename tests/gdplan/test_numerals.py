import numpy as np
import pytest

from gdplan.language.numerals import NumberStyle, agreeing, compact, numeral, parsed, power_ticks, ticks
from gdplan.language.styles import Styles
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.working.arithmetic import Equation, worked


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0032, "0.0032"),
        (25792.2, "25,792"),
        (3.8e-16, "3.8×10⁻¹⁶"),
        (-1.5, "−1.5"),
        (0, "0"),
        (-0.0, "0"),
        (9.99996, "10"),
        (1200, "1,200"),
    ],
)
def test_numbers_suit_their_size(value, text):
    assert numeral(value) == text


def test_a_readout_keeps_its_decimals_and_never_rounds_a_loss_to_zero():
    assert [NumberStyle(2)(value) for value in (-0.001, 3, 1234.567)] == ["0.00", "3.00", "1,234.57"]
    assert NumberStyle(2, keeps_small=True)(3.8e-16) == "3.80×10⁻¹⁶"


def test_a_large_loss_sheds_decimals_but_no_whole_digits():
    style = NumberStyle(3, sheds=True)
    assert [*map(style, (0, 8.9539, 56.1704, 230.9, 1005427.2))] == ["0.000", "8.954", "56.17", "230.9", "1,005,427"]


@pytest.mark.parametrize(
    ("value", "other", "text"),
    [(511.02, 511.03, "511.0"), (2.00001, 2, "2"), (0.5, None, "0.5"), (1.2996, 1.3012, "1.30"), (1e-6, 0, "0")],
)
def test_a_result_keeps_the_zeros_that_rounding_gave_it(value, other, text):
    assert agreeing(value, other) == text


@pytest.mark.parametrize("seed", range(30))
def test_ticks_lie_in_range_and_say_their_values(seed):
    random = np.random.default_rng(seed)
    width = 10 ** random.uniform(-12, 13)
    low = width * random.normal() * 10 ** random.uniform(-1, 3)
    found = ticks(low, low + width, 6)
    assert 2 <= len(found) <= 6
    for value, text in found.items():
        assert low - 1e-6 * width <= value <= low + width * 1.000001
        assert parsed(text.replace("k", "e3").replace("M", "e6")) == pytest.approx(value, rel=1e-12)


def test_special_axes():
    assert list(ticks(2000, 2024, 3).values()) == ["2000", "2010", "2020"]
    assert list(ticks(0, 2, 9, whole=True)) == [0, 1, 2]
    assert list(power_ticks(9.5, 12.5, 3).values()) == ["10¹⁰", "10¹¹", "10¹²"]
    assert compact(1_500_000) == "1.5M"


@pytest.mark.parametrize("seed", range(40))
def test_worked_arithmetic_adds_up_as_shown(seed):
    w, x, b, y = np.random.default_rng(seed).normal(size=4) * 10.0 ** (seed % 7 - 3)
    values = {"w": w, "x": x, "b": b, "y": y, "p": w * x + b, "e": w * x + b - y}
    equations = [Equation("p", ("w", "x", "b"), lambda w, x, b: w * x + b), Equation("e", ("p", "y"), np.subtract)]
    texts = worked(values, equations)
    shown = {name: parsed(text) for name, text in texts.items()}

    def half_a_digit(name):
        mantissa = texts[name].partition("×")[0]
        return 0.5001 * 10.0 ** -len(mantissa.partition(".")[2]) * abs(shown[name] / parsed(mantissa))

    assert shown["w"] * shown["x"] + shown["b"] == pytest.approx(shown["p"], abs=half_a_digit("p"))
    assert shown["p"] - shown["y"] == pytest.approx(shown["e"], abs=half_a_digit("e"))
    assert shown == pytest.approx(values, rel=6e-4)


@pytest.mark.filterwarnings("error")
def test_the_smallest_numbers_agree_on_zero():
    assert agreeing(np.float64(3e-320), np.float64(0)) == "0"


def test_a_loss_that_has_blown_up_takes_a_power_of_ten():
    style = NumberStyle(2, sheds=True)
    assert [style(value) for value in (96650.2, 12244527.3)] == ["96,650", "1.224×10⁷"]


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_a_run_that_gets_hardly_any_of_the_way_is_read_to_its_own_digits(scale):
    points = [[1990, 5], [1995, 7], [2000, 12], [2005, 20], [2010, 31], [2015, 44]]
    run = Run.of(open_lesson(None, {"points": points, "degree": 3, "scale": scale}).lesson)
    styles = Styles.of(run)
    for style, end in zip(styles.params, run.trajectory.params[-1, list(styles.axes)], strict=True):
        assert parsed(style(end)) == pytest.approx(end, rel=0.01, abs=0)
