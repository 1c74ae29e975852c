"""The PDFs, as a render writes them."""

import json
import re
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pypdf

import gdlecture as api
from gdlecture.paper.sheets import SheetWriter
from gdlecture.rendering import pool
from gdplan.language.locales import ENGLISH
from gdplan.language.phrases import words
from gdplan.worksheet.sheet import Answer, Chart
from tests.paper.printed import between, pages_of, planned, printed

HOSTILE = '#panic("x") $a$ *b* ] \\ <c> @d'


def test_versions_are_numbered_and_each_begins_on_a_new_sheet_and_nothing_is_drawn(tmp_path, monkeypatch):
    monkeypatch.delattr(pool, "Worker")
    made = api.render(out=tmp_path, format="worksheet", variants=3, optimizer="adam", steps=5)
    assert {"worksheet.pdf", "answers.pdf"} == {file.name for file in made.files if file.suffix == ".pdf"}
    for file, name in (("worksheet.pdf", "Worksheet"), ("answers.pdf", "Answers")):
        pages = pages_of(tmp_path / file)
        firsts = [index for index, page in enumerate(pages) if "One step by hand" in page]
        assert [index % 2 for index in firsts] == [0, 0, 0]
        assert all(f"{name} · Version {number}" in pages[index] for number, index in enumerate(firsts, 1))
        assert all(("Name" in pages[index]) == (name == "Worksheet") for index in firsts)


def with_other_answers(thing):
    if isinstance(thing, Answer):
        return replace(thing, lines=(words("other"),))
    if isinstance(thing, Chart):
        return replace(thing, answer=None)
    if isinstance(thing, tuple):
        return tuple(map(with_other_answers, thing))
    if is_dataclass(thing):
        return replace(thing, **{each.name: with_other_answers(getattr(thing, each.name)) for each in fields(thing)})
    return thing


def test_no_byte_of_the_worksheet_depends_on_an_answer(tmp_path):
    def written(worksheets, is_key):
        SheetWriter(ENGLISH, is_key=is_key).save(worksheets, tmp_path / "sheet.pdf")
        return (tmp_path / "sheet.pdf").read_bytes()

    real = planned()
    assert written(real, False) == written(with_other_answers(real), False)
    assert written(real, True) != written(with_other_answers(real), True)


def test_a_worksheet_follows_the_notation_the_locale_and_the_lecturers_words(tmp_path):
    own = {
        "notation": "ng",
        "locale": "de",
        "symbols": {"rate": "γ"},
        "text": {"worksheet.table": "Beginne bei {point}."},
    }
    ((sheet, key),) = printed(tmp_path, **own, x_label=HOSTILE, title=HOSTILE)
    assert re.search(r"Beginne bei θ0 = -?\d; θ1 = ", sheet)
    assert sheet.count(HOSTILE) == 2
    for text in (between(sheet, r"\(a\)"), between(key, r"\(a\)")):
        assert re.search(r"γ = 0,\d", text)
        assert not re.search(r"\d\.\d|[ηαŷ]|\bw\b", text)


def test_the_handout_has_each_sentence_once_as_text_under_a_still_without_it(tmp_path, tiny):
    own = {"scene": ["model", "closing"], "text": {"closing.title": HOSTILE}, "locale": "de"}
    api.render(out=tmp_path, format=["pdf", "png"], **own, **tiny)
    scenes, pages = json.loads((tmp_path / "manifest.json").read_bytes())["scenes"], pages_of(tmp_path / "lecture.pdf")
    reader = pypdf.PdfReader(tmp_path / "lecture.pdf")
    assert [each.title for each in reader.outline] == [scene["title"] for scene in scenes]

    def letters(text):
        return re.sub(r"[^a-zA-Z\d,.]", "", text)

    beats = [beat for scene in scenes for beat in scene["beats"] if beat["text"].isascii()]
    places = [[i for i, page in enumerate(pages) if letters(beat["text"]) in letters(page)] for beat in beats]
    assert all(len(each) == 1 for each in places) and places == sorted(places) and len(beats) > 6
    assert len(pages) < sum(len(scene["beats"]) for scene in scenes)
    (asked,) = (each[0] for beat, each in zip(beats, places, strict=True) if beat["question"])
    assert re.search(r"\? Gradient descent \d+$", pages[asked])
    for page in reader.pages:
        (picture,) = (np.asarray(each.image.convert("L"), dtype=float) for each in page.images)
        assert picture.shape[0] < 0.92 * 360 and np.ptp(picture[-8:]) < 80 < np.ptp(picture)


def test_a_character_that_no_font_has_is_reported(tmp_path, capsys):
    printed(tmp_path, title="Größe λόγος")
    assert not capsys.readouterr().err
    printed(tmp_path, title="A \U00030ede")
    assert "No font on this computer has '\U00030ede'" in capsys.readouterr().err


def test_a_rules_letters_give_way_to_a_formulas_variables(tmp_path):
    ((sheet, _),) = printed(tmp_path, function="g^2 + 2*v^2", optimizer="momentum", steps=5)
    assert "where G is its derivative" in sheet
    assert "V←βV+G" in sheet.replace(" ", "")
