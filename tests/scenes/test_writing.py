"""All the text in every scene's frames follows the locale, the notation and the lesson's own symbols."""

import re

import pytest

from gdmanim.engine import typeset
from gdmanim.engine.marks import Label
from gdplan.catalogue import SCENES
from gdplan.language.locales import locale_named
from gdplan.language.phrases import formula, number

NETWORK = ("network", {})
#: A lesson for each scene that the default one cannot show, or would show too little of.
LESSONS = {
    "weights": ("multiple", {}),
    "regularization": ("ridge-lasso", {}),
    "boundary": ("boundary", {}),
    "overfitting": ("overfitting", {}),
    "batches": ("sgd", {}),
    "momentum": ("momentum", {}),
    "one-step": ("logistic", {"optimizer": "adam", "ridge": 0.01}),
    **dict.fromkeys(("network", "backprop", "training"), NETWORK),
}
OWN_SYMBOLS = dict(zip("wbηLxyeNλβ", "kcγEturMρμ", strict=True)) | {"curvature": "κ"}
#: France groups with spaces and Switzerland with apostrophes, so each has one mark that no number may hold.
WRITINGS = {
    "ng": ({"notation": "ng", "locale": "fr"}, r"\d\.\d", r"w|b|η|eta|L|N|ŷ|hat\(y\)|<-|←"),
    "symbols": ({"symbols": OWN_SYMBOLS, "locale": "de_CH"}, r"\d,\d{3}", r"[wbηLxyeNλβŷ]|eta|lambda|beta"),
}


@pytest.fixture
def formulas(monkeypatch):
    """The source of each that is typeset, without the names of its arguments."""
    sources, original = set(), typeset.formula_source

    def noted(*arguments):
        sources.add(re.sub(r"\\u\{\w+\}|\b[a-z]+:", "", source := original(*arguments)))
        return source

    monkeypatch.setattr(typeset, "formula_source", noted)
    return sources


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("writing", WRITINGS)
def test_nothing_is_left_in_the_usual_writing(film, formulas, writing, scene):
    (settings, stray_mark, stray_symbols), (lesson, own) = WRITINGS[writing], LESSONS.get(scene, (None, {}))
    played = film(scene, lesson, resolution="480x360", **settings, **own)
    texts = {mark.text.content for each in played.pictures for mark in each.marks if isinstance(mark, Label)}
    stray = re.compile(rf"{stray_mark}|(?<![A-Za-z’'.])(?:{stray_symbols})(?![A-Za-z])")
    assert texts
    assert [text for text in texts | formulas if stray.search(text)] == []
    assert {problem for each in played.stills.values() for problem in each.problems} == set()


def test_a_typed_formula_and_its_pair(film, formulas):
    played = film("closing", function="(x - 1.5)^2 + 0.25*(y + 2.5)^2", locale="de")
    assert "f(1,5; −2,5) ≈ 0" in {
        mark.text.content for mark in played.stills["result"].marks if isinstance(mark, Label)
    }
    assert set(re.findall(r'"(\d+\D\d+)"', " ".join(formulas))) == {"1,5", "0,25", "2,5"}


@pytest.mark.parametrize("name", ["de", "fr", "sv", "de_CH", "en_IN"])
def test_every_mark_is_in_our_fonts_and_takes_little_room(name):
    def widths():
        value = number("1,234,567.5")
        shown = (
            typeset.digits("1,234,567.5", 40),
            typeset.text(value, 40),
            typeset.maths(formula("{v}", {"v": value}), 40),
        )
        boxes = {typeset.maths(formula(f'"{typeset.NO_CHARACTER}"', {}), 40).glyphs[0].outline}
        assert not any(each.lacks_glyphs or boxes & {glyph.outline for glyph in each.glyphs} for each in shown)
        return [each.width for each in shown]

    english = widths()
    typeset.use_locale(locale_named(name))
    assert widths() == pytest.approx(english, abs=12)
    assert typeset.digits("1,234,567.5", 40).content != "1,234,567.5"
