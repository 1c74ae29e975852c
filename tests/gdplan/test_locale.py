import subprocess
import sys
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import InputError
from gdplan.catalogue import plan_clips
from gdplan.language.locales import ENGLISH, locale_named
from gdplan.language.named_values import script_for
from gdplan.language.numerals import ticks, to_decimals
from gdplan.language.phrases import column_name, formula, number, plain, symbol, words
from gdplan.language.speech import spoken
from gdplan.language.typst_source import formula_source
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

GERMAN = locale_named("de")


def script(**given):
    return script_for(Run.of(open_lesson(None, {"steps": 2} | given).lesson))


@pytest.mark.parametrize("name", ["de", "DE", "de-DE", "de_DE.UTF-8", "de_DE@euro", " de_de "])
def test_a_locale_as_people_type_it(name):
    assert locale_named(open_lesson(None, {"locale": name}).lesson.locale)("−3,314.5") == "−3.314,5"


@pytest.mark.parametrize("name", ["german", "de_XX", "", "../de", "de de"])
def test_an_unknown_locale_is_refused(name):
    with pytest.raises(InputError, match="no such locale"):
        open_lesson(None, {"locale": name})


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 10**11), st.sampled_from(["de", "fr", "en_IN", "sv", "pt_BR", "ja"]))
def test_numbers_read_as_babel_writes_them(thousandths, name):
    expected = format_decimal(Decimal(thousandths * 10 + 1) / 10_000, locale=name, decimal_quantization=False)
    assert locale_named(name)(to_decimals(thousandths / 1000 + 0.0001, 4)) == expected


def test_apostrophes():
    assert [locale_named(name)("1,234,567.5") for name in ("de_CH", "fr_CH")] == ["1'234'567.5", "1'234'567,5"]


def test_years_powers_and_short_forms():
    assert [GERMAN(label) for label in ticks(1990, 2010, 3).values()] == ["1990", "2000", "2010"]
    assert [GERMAN(each) for each in ("3.8×10⁻¹⁶", "1.5M", "+0.25", "2000.5")] == [
        "3,8×10⁻¹⁶",
        "1,5M",
        "+0,25",
        "2000,5",
    ]


@pytest.mark.parametrize(
    ("template", "shown"),
    [
        ("f({one}, {two}) ≈ {one}", "f(1,5; 2) ≈ 1,5"),
        ("{w} = {one}, {b} = {two}", "w = 1,5; b = 2"),
        ("Try {one}, {two}, {one} and {two}.", "Try 1,5; 2; 1,5 and 2."),
        ("At {one}, {two} steps are enough.", "At 1,5, 2 steps are enough."),
        ("Half is 0.5, of 12,000 rows.", "Half is 0,5, of 12.000 rows."),
    ],
)
def test_our_own_sentences(template, shown):
    own = script(locale="de")
    own.texts = {"title.heading": template}
    assert plain(own("title.heading", one=number("1.5"), two=number("2"))) == shown


def test_a_lecturers_words_are_kept_and_still_spoken_rightly():
    own = script(locale="de", lr=0.125, x_label="dose 1.5, 2,000", text={"model.data": "3,314 of 2.500 {x_name}: {lr}"})
    assert plain(own("model.data")) == "3,314 of 2.500 dose 1.5, 2,000: 0,125"
    assert spoken(own("model.data")).startswith("3.314 of 2,500 dose 1.5, 2,000")
    assert plain(column_name("v1.5") + words(" 2.5"), GERMAN) == "v1.5 2.5"


def test_the_locale_changes_what_is_shown_and_not_what_is_said():
    english, german = (
        [beat.sentence for clip in plan_clips(Run.of(lesson)) for beat in clip.beats.values()]
        for name in (None, "de")
        for lesson in [open_lesson(None, {"locale": name, "scene": ["chain-rule", "contour"]}).lesson]
    )
    assert "Over all 30 rows, the derivatives are −3.314 and −1.387." in map(plain, german)
    assert [plain(each, ENGLISH) for each in german] == list(map(plain, english))
    assert list(map(spoken, german)) == list(map(spoken, english))


@pytest.mark.parametrize(("language", "said"), [("en", "1,003.314"), ("de", "1003,314"), ("ja", "1003.314")])
def test_each_voice_gets_its_own_decimal_mark(language, said):
    assert spoken(number("1,003.314"), language) == said


def test_formulas():
    values = {"a": number("−1,200.5"), "b": number("2.5×10⁻⁷"), "u": symbol("u", "u")}
    source = formula_source(formula("f({b} comma {u}) + g({u} comma {a!}) + 0.25 {u}_(1 comma 2)", values), GERMAN)
    assert all(f'"{each}"' in source for each in ("1.200,5", "2,5", "0,25"))
    assert (source.count("semi"), source.count("comma")) == (2, 1)


def test_a_lesson_without_a_locale_does_not_load_babel():
    program = (
        "import sys; from gdplan.catalogue import plan_clips, open_lesson, Run;"
        "plan_clips(Run.of(open_lesson(None, {'scene': 'closing'}).lesson)); sys.exit('babel' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
