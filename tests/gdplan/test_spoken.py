import re

import pytest

from gdplan.catalogue import plan_clips
from gdplan.language.named_values import script_for
from gdplan.language.numerals import parsed, scientific, to_decimals
from gdplan.language.phrases import number, words
from gdplan.language.script import Script
from gdplan.language.speech import spoken
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def sentence(template, notation="wb", columns=1, **values):
    points = [[*row[:columns], row[-1]] for row in ([0, 1, 2], [1, 0, 3], [2, 2, 7], [3, 1, 5])]
    run = Run.of(open_lesson(None, {"points": points, "notation": notation, "intercept": columns == 1}).lesson)
    return Script({"title.heading": template})("title.heading", **script_for(run).values | values)


@pytest.mark.parametrize(
    ("template", "notation", "columns", "said"),
    [
        ("{y_hat} = {w}{x} + {b}", "wb", 1, "y hat equals w x plus b"),
        ("{w}, {b}, {eta} and {L}.", "theta", 1, "thay-tuh 1, thay-tuh 0, alpha and J."),
        ("Nudge {w} a little.", "ab", 1, "Nudge eigh a little."),
        ("{b} times {x2}", "ab", 2, "eigh 2 times x 2"),
        ("{w}’s share of {e}²", "wb", 2, "w 1’s share of e squared"),
        ("∂{L}/∂{w} and ∇{L}", "wb", 1, "partial L by partial w and grad L"),
        ("2/{N}", "wb", 1, "2 over N"),
    ],
)
def test_symbols(template, notation, columns, said):
    assert spoken(sentence(template, notation, columns)) == said


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        ("−0.0032", "minus 0.0032"),
        ("1,005,427", "1,005,427"),
        ("1,500.0", "1,500"),
        ("100", "100"),
        ("0.0500", "0.05"),
        ("0.00", "0"),
        ("6.387×10¹²", "6.387 times 10 to the power of 12"),
        ("−3.00×10⁻²⁰", "minus 3 times 10 to the power of minus 20"),
    ],
)
def test_numbers(shown, said):
    assert spoken(number(shown)) == said


@pytest.mark.parametrize("value", [0.001, -0.0102, 10.0, 1000.5, -20_300.0, 1.05e10, 1e-30])
def test_the_number_said_is_the_number_shown(value):
    for shown in (to_decimals(value, 0), to_decimals(value, 5), scientific(value, 4)):
        english = spoken(number(shown)).replace("minus ", "-").replace(" times 10 to the power of ", "e")
        english = english.replace(" times 10 cubed", "e3").replace(",", "")
        german = spoken(number(shown), "de").replace(",", ".").replace(" ", "").replace("−", "-")
        assert float(english) == float(german) == parsed(shown)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("flipper_length_mm", "flipper length in millimetres"),
        ("body mass (g)", "body mass in grams"),
        ("attendance (thousands)", "attendance (thousands)"),
        ("step(s) by sex_m", "step(s) by sex m"),
        ("YearsExperience", "Years Experience"),
        ("a", "eigh"),
        ("<b>#cost</b> *net* $x_1$ [[raw]] \\textbf{sum}", "cost net x 1 raw sum"),
        ("from $5 to $1,200.50.", "from 5 dollars to 1,200.50 dollars."),
        ("the range 0–1, ±5% or ½", "the range 0 to 1, plus or minus 5 percent or half"),
        (
            "Take a step with a = 2 and λ < 10^-3.",
            "Take a step with eigh equals 2 and lambda is less than 10 to the power of minus 3.",
        ),
        ("One contour at 9:30: its error: −434", "One con-tour at 9:30. Its error. Minus 434"),
        ("Stochastic steps since sin(x) applies tanh.", "Stoe-kastic steps since sine(x) applies tan aitch."),
        ("The MAE bars close in, close in size.", "The Em eigh ee bars cloze in, close in size."),
        ("up and/or down by .5", "up and/or down by .5"),
    ],
)
def test_column_names_and_a_lecturers_own_text(text, said):
    assert spoken(words(text)) == said


@pytest.mark.parametrize(
    ("language", "template", "said"),
    [
        ("de", "Bei {w} = {value} fehlen 5%.", "Bei theta 1 = −25792,5 fehlen 5%."),
        ("es", "Vamos a {value}.", "Vamos a menos 25792,5."),
        ("el", "η τιμή", "η τιμή"),
    ],
)
def test_other_languages_get_no_english_words(language, template, said):
    assert spoken(sentence(template, "theta", value=number("−25,792.50")), language) == said


@pytest.mark.parametrize("settings", [{}, {"notation": "theta", "lr": 50}])
def test_the_script_leaves_no_sign_that_the_engine_would_drop(settings):
    clips = plan_clips(Run.of(open_lesson(None, settings).lesson))
    said = " ".join(spoken(beat.sentence) for clip in clips for beat in clip.beats.values())
    assert set(re.findall(r"[^A-Za-z0-9 .,:;?!’‘“”'()—-]", said)) == set()
