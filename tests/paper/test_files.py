"""The PDFs, as a render writes them."""

import json
import re
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pypdf
import pytest
from PIL import Image

import gdlecture as api
from gdlecture.paper.key_stills import key_stills
from gdlecture.paper.sheets import SheetWriter
from gdlecture.rendering import pool
from gdlecture.rendering.production import Cue, Production, Shot
from gdplan.language.locales import ENGLISH
from gdplan.language.phrases import words
from gdplan.worksheet.sheet import Answer, Chart
from tests.paper.printed import between, pages_of, planned, printed

HOSTILE = '#panic("x") $a$ *b* ] \\ <c> @d'


def test_versions_are_numbered_and_each_begins_on_a_new_sheet_and_nothing_is_drawn(tmp_path, monkeypatch):
    monkeypatch.delattr(pool.Worker, "draw")
    made = api.render(out=tmp_path, format="worksheet", variants=3, optimizer="adam", steps=5)
    assert {"worksheet.pdf", "answers.pdf"} == {file.name for file in made.files if file.suffix == ".pdf"}
    for file, name in (("worksheet.pdf", "Worksheet"), ("answers.pdf", "Answers")):
        pages = pages_of(tmp_path / file)
        firsts = [index for index, page in enumerate(pages) if "One step by hand" in page]
        assert [index % 2 for index in firsts] == [0, 0, 0]
        assert all(f"{name} · Version {number}" in pages[index] for number, index in enumerate(firsts, 1))
        assert all(("Name" in pages[index]) == (name == "Worksheet") for index in firsts)


@pytest.mark.parametrize("settings", [{"optimizer": "momentum"}, {"hidden": [3], "steps": 5}])
def test_every_later_page_of_a_key_begins_with_a_question(tmp_path, settings):
    SheetWriter(ENGLISH, is_key=True).save(planned(**settings), tmp_path / "key.pdf")
    first, *later = pages_of(tmp_path / "key.pdf")
    assert "(a)" in first and later and all(re.match("[234] [A-Z]", page) for page in later)


def test_a_question_that_no_page_can_hold_loses_no_words(tmp_path):
    ((_, key),) = printed(tmp_path, text={"worksheet.explain": "Explain. " * 2000})
    assert key.count("Explain.") == 2000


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
    ((sheet, _),) = printed(tmp_path, function="beta^2", optimizer="momentum", steps=5)
    assert "v←γv+g" in sheet.replace(" ", "")


@pytest.mark.parametrize(("locale", "size"), [("en_GB", [595, 842]), ("fr-CA", [612, 792])])
def test_the_paper_follows_the_locale(tmp_path, tiny, locale, size):
    api.render(out=tmp_path, format=["worksheet", "pdf"], scene="title", locale=locale, **tiny)
    for name, expected in (("worksheet.pdf", size), ("answers.pdf", size), ("lecture.pdf", size[::-1])):
        pages = pypdf.PdfReader(tmp_path / name).pages
        assert len(pages) <= 2
        assert [round(each) for each in pages[0].mediabox[2:]] == expected


@pytest.mark.parametrize(
    ("beats", "pages"),
    [
        ("a a b b b", ["0 1", "2 3 4"]),
        ("half a", ["0 1"]),
        ("half! a", ["0", "1"]),
        ("a b a", ["0", "1", "2"]),
        ("a a? a a a", ["0 1", "2", "3 4"]),
        ("a a a a a a a a", ["0 1 2 3", "4 5 6 7"]),
    ],
)
def test_like_pictures_share_a_page_but_a_question_and_its_answer_keep_their_own(tmp_path, beats, pages):
    colours = {"a": (255, 0, 0), "b": (0, 0, 255)}
    for name, colour in colours.items():
        Image.new("RGB", (64, 36), colour).save(tmp_path / f"{name}.png")
    half = Image.open(tmp_path / "a.png")
    half.paste(colours["b"], (32, 0, 64, 36))
    half.save(tmp_path / "half.png")
    colours["half"] = colours["a"]
    cues = []
    for index, beat in enumerate(beats.split()):
        sentence, still = "See this." if "!" in beat else "A sentence.", tmp_path / f"{beat.strip('?!')}.png"
        cues.append(Cue(str(index), sentence, index, 1, still, None, asks="?" in beat))
    shot = Shot("scene", "scene", "Scene", tmp_path, tuple(cues))
    stills = key_stills(Production("", "", (shot,), (64, 36), 15, (0, 0, 0), captions=False), shot)
    assert [" ".join(cue.name for cue in still.cues) for still in stills] == pages
    assert all(still.picture.getpixel((0, 0)) == colours[still.cues[-1].still.stem] for still in stills)


def test_settings_of_a_format_that_is_not_written_get_a_notice(tmp_path, tiny, capsys):
    own = {"out": tmp_path, "scene": "title", "variants": 2, "loop": True} | tiny
    api.render(format="mp4", **own)
    said = capsys.readouterr().err
    assert "variants has no effect without --format worksheet" in said
    assert "loop has no effect without --format pptx" in said
    assert (tmp_path / "lecture.mp4").exists()
    api.render(format=["pptx", "worksheet"], **own)
    assert "no effect" not in capsys.readouterr().err


def test_under_ng_a_bias_leads_its_weights_wherever_they_are_listed(tmp_path):
    ((sheet, key),) = printed(tmp_path, notation="ng", hidden=[3], steps=5)
    names = re.findall(r"θ ?\((\d)\) ?(\d\d)", sheet)
    listed = " ".join(f"{layer}:{index}" for layer, index in names)
    assert "1:10 1:11 1:20 1:21 2:10 2:11 2:12" in listed
    assert re.search(r"when only θ ?\(2\) ?10 and θ ?\(2\) ?11", key)


def test_adams_corrections_are_stated_before_the_step_that_uses_them(tmp_path):
    ((sheet, _),) = printed(tmp_path, optimizer="adam", steps=5)
    rule = between(sheet, "by this rule", "This is step").replace(" ", "")
    assert rule.rindex("(1-β") < rule.index("w←w")


def test_a_worksheet_adds_its_files_to_the_manifest_of_a_video_and_takes_nothing_away(tmp_path, tiny):
    def manifest():
        return json.loads((tmp_path / "manifest.json").read_bytes())

    api.render(out=tmp_path, scene="title", **tiny)
    before, subtitles = manifest(), (tmp_path / "transcript.srt").read_bytes()
    api.render(out=tmp_path, format="worksheet", captions=False)
    assert before["scenes"]
    assert manifest() == before | {"files": [*before["files"], "worksheet.pdf", "answers.pdf"]}
    assert (tmp_path / "transcript.srt").read_bytes() == subtitles
    api.render(out=tmp_path, scene="title", title="Another", **tiny)  # the video is still ours to replace
    assert (manifest()["title"], manifest()["files"]) == ("Another", before["files"])
