import posixpath
import shutil
import subprocess
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.oxml.ns import namespaces

from gdplan.plan import SPEECH_LEAD
from tests.gdlecture.synthetic import (
    BACKGROUND,
    MARKUP,
    beat_shown,
    distance,
    pictures,
    production,
    speech_onsets,
    video_of,
    written,
)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return production(tmp_path_factory.mktemp("made"), spoken=True)


@pytest.fixture(scope="module")
def deck(made, tmp_path_factory):
    return written("pptx", made, tmp_path_factory.mktemp("deck")) / "lecture.pptx"


def poster_of(movie):
    return Image.open(BytesIO(movie.poster_frame.blob))


def test_a_slide_holds_its_scene_with_title_notes_poster_and_sound(deck):
    presentation = Presentation(deck)
    assert (len(presentation.slides), presentation.core_properties.title) == (2, f"Lecture {MARKUP}")
    slide = presentation.slides[1]
    title, movie = slide.shapes
    assert (title, title.text) == (slide.shapes.title, f"Scene 1 {MARKUP}")
    assert slide.notes_slide.notes_text_frame.text.split("\n") == [f"Sentence {n} {MARKUP}" for n in (2, 3, 4)]
    assert f"Sentence 2 {MARKUP}" in movie.element.xpath("string(.//p:cNvPr/@descr)")
    assert (movie.left, movie.top, movie.width, movie.height) == (0, 0, 12_192_000, 6_858_000)
    assert beat_shown(poster_of(movie)) == 4
    assert [beat_shown(frame) for frame in pictures(video_of(movie))] == [2] * 10 + [3] * 10 + [4] * 10
    assert speech_onsets(video_of(movie)) == pytest.approx([SPEECH_LEAD + n for n in range(3)], abs=0.03)


def test_the_clip_plays_on_entry(deck):
    for slide, milliseconds in zip(Presentation(deck).slides, ("2000", "3000"), strict=True):
        find = slide.element.xpath
        assert len(find("p:timing")) == 1
        ids = find("//p:cTn/@id")
        assert len(ids) == len(set(ids))
        assert find("//p:cond[@evt='onBegin']/p:tn/@val") == find("//p:cTn[@nodeType='mainSeq']/@id") != []
        (play,) = find("//p:cTn[@nodeType='afterEffect']//p:cmd[@cmd='playFrom(0.0)']/p:cBhvr/p:cTn")
        assert play.get("dur") == milliseconds
        assert set(find("//p:spTgt/@spid")) == {str(slide.shapes[1].shape_id)}


def test_a_click_on_the_clip_pauses_it(deck):
    for slide in Presentation(deck).slides:
        (click,) = slide.element.xpath("//p:cTn[@nodeType='tmRoot']/*/p:seq[p:cTn/@nodeType='interactiveSeq']")
        targets = ["p:cTn/p:stCondLst/*[@evt='onClick']", ".//*[@cmd='togglePause']", "p:nextCondLst/*[@evt='onClick']"]
        for target in targets:
            found = etree.XPath(f"{target}//@spid", namespaces=namespaces("p"))(click)
            assert found == [str(slide.shapes[1].shape_id)]


def test_the_package_has_nothing_that_needs_repair(deck):
    with ZipFile(deck) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for name in filter(lambda each: each.endswith(".rels"), parts):
        folder, owner = posixpath.split(name.replace("_rels/", "").removesuffix(".rels"))
        links = {each.get("Id"): each.get("Target") for each in etree.fromstring(parts[name])}
        assert {posixpath.normpath(posixpath.join(folder, link)) for link in links.values()} <= parts.keys()
        if owner:
            root = etree.fromstring(parts[f"{folder}/{owner}"])
            assert set(root.xpath("//@r:*[. != '']", namespaces=namespaces("r"))) <= links.keys()
    assert b'"video/mp4"' in parts["[Content_Types].xml"]
    presentation = etree.fromstring(parts["ppt/presentation.xml"])
    order = [etree.QName(child).localname for child in presentation][:4]
    assert order == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst", "sldSz"]
    assert "type" not in presentation.find("{*}sldSz").attrib


def test_it_carries_no_paths_or_times(made, deck, tmp_path):
    again = written("pptx", made, tmp_path) / "lecture.pptx"
    assert again.read_bytes() == deck.read_bytes()
    with ZipFile(again) as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
        assert not [name for name in archive.namelist() if tmp_path.parent.name.encode() in archive.read(name)]


def test_a_beat_slide_opens_on_the_picture_that_the_one_before_left(made, tmp_path):
    slides = list(Presentation(written("pptx", made, tmp_path, "beat") / "lecture.pptx").slides)
    movies = [slide.shapes[1] for slide in slides]
    clips = [pictures(video_of(movie)) for movie in movies]
    assert [[beat_shown(frame) for frame in clip] for clip in clips] == [[n] * 10 for n in range(5)]
    assert [beat_shown(poster_of(movie)) for movie in movies] == [0, 0, 2, 2, 3]
    assert distance(poster_of(movies[2]), clips[2][0]) == 0
    assert len({slide.shapes.title.text for slide in slides}) == 5
    assert slides[3].notes_slide.notes_text_frame.text == f"Sentence 3 {MARKUP}"


REPEATS = "//p:video/p:cMediaNode/p:cTn/@repeatCount"


def test_clips_loop_only_when_asked(made, deck, tmp_path):
    looping = written("pptx", replace(made, loop=True), tmp_path) / "lecture.pptx"
    assert [slide.element.xpath(REPEATS) for slide in Presentation(looping).slides] == [["indefinite"]] * 2
    assert [slide.element.xpath(REPEATS) for slide in Presentation(deck).slides] == [[]] * 2


def test_a_question_rests_until_a_click_even_when_narrated_and_looping(made, tmp_path):
    before, question, answer = made.shots[1].cues
    shot = replace(made.shots[1], cues=(before, replace(question, asks=True), answer))
    deck = Presentation(written("pptx", replace(made, shots=(shot,), loop=True), tmp_path, "beat") / "lecture.pptx")
    assert [slide.element.xpath(REPEATS) for slide in deck.slides] == [["indefinite"], [], ["indefinite"]]
    asking, answering = deck.slides[1], deck.slides[2]
    assert not asking.element.xpath("//p:transition | //p:cond[@evt='onClick']"), "nothing advances, or takes the click"
    assert {beat_shown(frame) for frame in pictures(video_of(asking.shapes[1]))} == {3}
    assert beat_shown(poster_of(answering.shapes[1])) == 3
    assert (
        answer.sentence[:10] not in etree.tostring(asking.element).decode() + asking.notes_slide.notes_text_frame.text
    )


def test_thirty_beats_make_a_deck_per_scene(tmp_path):
    out = written("pptx", production(tmp_path, beats=(14, 16), fps=2), tmp_path / "out", "beat")
    assert [len(Presentation(out / f"decks/scene{n}.pptx").slides) for n in (0, 1)] == [14, 16]


@pytest.mark.parametrize(("size", "width"), [((320, 240), 9_144_000), ((854, 480), 12_192_000)])
def test_slides_take_the_pictures_shape_and_background(tmp_path, size, width):
    out = written("pptx", production(tmp_path, [1], size, fps=2), tmp_path / "out")
    presentation = Presentation(out / "lecture.pptx")
    assert (presentation.slide_width, presentation.slide_height) == (width, 6_858_000)
    title = presentation.slides[0].shapes.title
    assert title.left + title.width / 2 == pytest.approx(width / 2, abs=2)
    assert presentation.slide_master.background.fill.fore_color.rgb == BACKGROUND
    assert presentation.slide_master.element.xpath("p:clrMap/@tx1") == ["lt1"]


def test_control_characters_and_long_titles_do_no_harm(tmp_path):
    made = production(tmp_path, [1], words="a\x07b\x0bc\uffff" + "d" * 300)
    slide = Presentation(written("pptx", made, tmp_path / "out") / "lecture.pptx").slides[0]
    assert slide.shapes.title.text == "Scene 0 a b c " + "d" * 300


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftoppm")), reason="needs LibreOffice")
def test_libreoffice_prints_each_scenes_final_picture(deck, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", deck], cwd=tmp_path, check=True)
    subprocess.run(["pdftoppm", "-r", "20", "-png", "lecture.pdf", "page"], cwd=tmp_path, check=True)
    assert [beat_shown(Image.open(page)) for page in sorted(tmp_path.glob("page*"))] == [1, 4]
