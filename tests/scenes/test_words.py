"""Text in any language and of any length, and data of awkward kinds."""

import numpy as np
import pytest

from gdmanim.engine.marks import Label
from gdmanim.engine.typeset import text
from gdplan.language.phrases import Span, number, words
from gdplan.look import Role

GERMAN = {"predict": "vorhersagen", "measure": "Fehler messen", "gradient": "Gradient", "update": "aktualisieren"}


def lefts(line):
    """The roles, from left to right."""
    return list(
        dict.fromkeys(glyph.role for glyph in sorted(line.glyphs, key=lambda glyph: glyph.matrix[4]) if glyph.role)
    )


@pytest.mark.parametrize(("y", "x"), [("طول", "سن"), ("גובה", "גיל"), ("גובה", "age")])
def test_right_to_left_names_leave_an_equation_in_order(y, x):
    equation = (
        Span(y, Role.PREDICTION, is_name=True),
        *words(" = "),
        *number("0.96", Role.SLOPE),
        *words(" × "),
        Span(x, Role.ERROR, is_name=True),
        *words(" + "),
        *number("1.15", Role.INTERCEPT),
    )
    assert lefts(text(equation, 32)) == [Role.PREDICTION, Role.SLOPE, Role.ERROR, Role.INTERCEPT]


def test_a_right_to_left_sentence_ends_on_the_left_and_its_numbers_keep_their_sign():
    sentence = (
        Span("Adam", Role.SLOPE, is_name=True),
        *words(" מתחיל רחוק ", Role.ERROR),
        *number("−5", Role.LOSS),
        *words(".", Role.RATE),
    )
    line = text(sentence, 32)
    assert lefts(line) == [Role.RATE, Role.LOSS, Role.ERROR, Role.SLOPE]
    leftmost = min((glyph for glyph in line.glyphs if glyph.role == Role.LOSS), key=lambda glyph: glyph.matrix[4])
    assert leftmost.outline == text(words("−"), 32).glyphs[0].outline


@pytest.mark.parametrize("scene", ["one-step:update", "closing:loop"])
def test_the_loops_cards_fit_their_words(film, scene):
    (still,) = film(scene, text={f"one-step.label_{key}": word for key, word in GERMAN.items()}).stills.values()
    assert [name.text.content for name in still.tagged("stage")] == list(GERMAN.values())
    assert all(
        card.box.contains(name.box) for card, name in zip(still.tagged("card"), still.tagged("stage"), strict=True)
    )
    assert still.problems == []


def test_cut_words_are_reported_and_a_cut_name_is_not(film):
    long = "Donaudampfschifffahrtsgesellschaft " * 4
    for text_id in ("one-step.label_predict", "one-step.title"):
        (problem,) = film("one-step:predict", text={text_id: long}).stills["predict"].problems
        assert problem.startswith("“Donaud") and problem.endswith("is cut short")
    still = film("one-step:predict", points=[[1, 2], [2, 4], [3, 5]], x_label=long).stills["predict"]
    assert any(mark.text.content.endswith("…") for mark in still.marks if isinstance(mark, Label))
    assert still.problems == []


@pytest.mark.parametrize("beat", ["one-step:predict", "surface:start"])
def test_a_first_line_below_the_rows_is_in_view(film, beat):
    (still,) = film(beat, points=[[2, 41], [3, 52]], scale="none", start=[0, 0], lr=0.8, steps=10).stills.values()
    (line,), (low, high) = still.one("line").paths, still.one("rows").centres[:, 1]
    assert 41 + (line[:, 1] - low) * (52 - 41) / (high - low) == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize("intercept", [-1e6, 1e6])
def test_an_arrow_points_to_a_line_that_is_far_out_of_view(film, intercept):
    still = film("one-step:predict", points=[[2, 41], [3, 52]], scale="none", start=[0, intercept]).stills["predict"]
    tail, tip = still.one("line-beyond").ends
    assert np.sign(tail[1] - tip[1]) == np.sign(intercept)


@pytest.mark.parametrize("flip", [1, -1])
def test_years_are_whole_and_have_no_comma(film, flip):
    rows = [[1991 + index, hives][::flip] for index, hives in enumerate((3, 5, 8, 9))]
    marks = film("model:data", points=rows).stills["data"].marks
    shown = [mark.text.content for mark in marks if isinstance(mark, Label) and mark.text.content[:2] in ("19", "1,")]
    assert shown.count("1991") >= 1 and all(each.isdecimal() for each in shown)


@pytest.mark.parametrize("unit", ["(h/week)", "[mg/dL]"])
def test_a_line_does_not_break_within_a_unit(unit):
    up_to_the_slash = text(words(f"Weekly study time {unit.partition('/')[0]}/"), 40)
    block = text((Span(f"Weekly study time {unit}", is_name=True),), 40, width=up_to_the_slash.width + 5)
    assert block.lines == 2
    assert block.ink.width == pytest.approx(text(words("Weekly study time"), 40).ink.width, abs=4)
