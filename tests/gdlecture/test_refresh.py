import json
import shutil
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import av
import pytest
from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from gdcore.errors import InputError
from gdlecture.decks import refresh
from gdlecture.decks.refresh import refresh_deck
from gdlecture.rendering.pipeline import Options, render_lesson
from gdplan.lesson.reading import open_lesson
from tests.gdlecture.synthetic import production, video_of, written

SCENE, BEAT = "contour", "contour:result"
SMALL = {"resolution": "480x360", "fps": 2, "pace": 4}
NEW = {"notation": "theta", "pace": 4}  # changes every picture, and keeps every beat


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """The output folder of the salary lesson, under the old or the new settings."""

    def render(settings):
        formats = {"format": ["mp4", "gif", "webm", "png", "pptx"], "split": "beat", "scene": [SCENE, BEAT]}
        opened = open_lesson("salary", SMALL | formats | settings)
        return render_lesson(opened, Options(tmp_path_factory.mktemp("out"))).folder

    return {"old": render({}), "new": render(NEW)}


@pytest.fixture
def forged(tmp_path):
    """A small clip that claims to show this choice of this lesson."""

    def forge(lesson, choice, spoken=False):
        made = production(tmp_path, [1], spoken=spoken)
        made = replace(made, lesson_name=lesson, shots=(replace(made.shots[0], choice=choice),))
        return written("mp4", made, tmp_path / f"{lesson}-{len(choice)}") / "clips/scene0.mp4"

    return forge


def own_deck(path, *files, poster=None):
    """As a lecturer would make it: a slide for each file."""
    deck = Presentation()
    for file in files:
        shapes = deck.slides.add_slide(deck.slide_layouts[5]).shapes
        shapes.title.text = "Mine"
        if file.suffix in (".gif", ".png"):
            shapes.add_picture(str(file), 10, 20)
        else:
            shapes.add_movie(str(file), 10, 20, 4000, 3000, poster and str(poster), f"video/{file.suffix[1:]}")
    deck.save(path)
    return path


def refreshed(deck, settings=NEW, **options):
    copy = deck.with_name("copy.pptx")
    return copy, refresh_deck(deck, open_lesson("salary", settings), Options(copy, **options))


def parts_of(deck):
    with ZipFile(deck) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return {name: etree.canonicalize(part.decode()) if name.endswith(".xml") else part for name, part in parts.items()}


def pixels(png):
    return Image.open(BytesIO(png)).tobytes()


def shapes_of(deck):
    return [slide.shapes[-1] for slide in Presentation(deck).slides]


def test_our_own_deck_becomes_the_deck_of_a_new_render(rendered, tmp_path):
    deck = tmp_path / "deck.pptx"
    deck.write_bytes(original := (rendered["old"] / "lecture.pptx").read_bytes())
    copy, lines = refreshed(deck)
    assert deck.read_bytes() == original
    assert parts_of(copy) == parts_of(rendered["new"] / "lecture.pptx") != parts_of(deck)
    assert not [line for line in lines if "your own" in line]


def test_inserted_clips_of_every_kind_are_found_and_other_media_stay(rendered, forged, tmp_path):
    names = ["clips/contour.mp4", "lecture.mp4", "clips/contour.webm", "clips/contour.gif"]
    still, broken = rendered["old"] / "clips/contour.png", tmp_path / "broken.mp4"
    broken.write_bytes(b"not a video")
    others = [forged("week3", SCENE), broken]
    files = [*(rendered["old"] / name for name in names), *others, still]
    copy, lines = refreshed(own_deck(tmp_path / "deck.pptx", *files, poster=still))

    *clips, gif, foreign, unreadable, picture = shapes_of(copy)
    contents = [*(video_of(clip).read() for clip in clips), gif.image.blob]
    assert contents == [(rendered["new"] / name).read_bytes() for name in names]
    assert {pixels(clip.poster_frame.blob) for clip in clips} == {pixels(picture.image.blob)}
    assert [video_of(each).read() for each in (foreign, unreadable)] == [file.read_bytes() for file in others]
    assert foreign.poster_frame.blob == still.read_bytes()  # it was one part with the picture and the posters
    assert picture.image.blob == (rendered["new"] / "clips/contour.png").read_bytes()
    assert lines[:2] == ["Refreshed contour on slide 1", "Refreshed the whole lecture on slide 2"]


def test_a_clip_in_a_group_or_on_two_slides_is_refreshed_everywhere(rendered, tmp_path):
    clip = rendered["old"] / "clips/contour.mp4"
    deck = Presentation(path := own_deck(tmp_path / "deck.pptx", clip, clip))
    deck.slides[1].shapes.add_group_shape([deck.slides[1].shapes[-1]])
    deck.save(path)
    copy, lines = refreshed(path)
    assert lines[0] == "Refreshed contour on slides 1, 2"
    alone, group = shapes_of(copy)
    poster = group.part.related_part(group.element.xpath("string(.//a:blip/@r:embed)"))
    assert (
        pixels(poster.blob)
        == pixels(alone.poster_frame.blob)
        == pixels((rendered["new"] / "clips/contour.png").read_bytes())
    )


def test_a_beat_that_is_gone_is_left_and_named(rendered, forged, tmp_path):
    gone = forged("salary", "contour:vanished")
    copy, lines = refreshed(own_deck(tmp_path / "deck.pptx", gone, rendered["old"] / "clips/contour.mp4"))
    assert lines[0].startswith("Left contour:vanished on slide 1 as it is")
    files = [gone, rendered["new"] / "clips/contour.mp4"]
    assert [video_of(shape).read() for shape in shapes_of(copy)] == [file.read_bytes() for file in files]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ((320, 180), 10, True)),
        ({"quality": "draft"}, ((854, 480), 15, True)),
        ({"resolution": "640x480", "narrate": False}, ((320, 180), 10, False)),
    ],
)
def test_a_clip_keeps_its_size_rate_and_sound_unless_told(forged, tmp_path, monkeypatch, settings, expected):
    def produce(opened, run, clips, scratch, options, **_):
        look = clips[0].plan.frame.look
        made = production(scratch, [1], look.size, look.fps, spoken=run.lesson.narrate)
        return replace(made, lesson_name=opened.name, shots=(replace(made.shots[0], choice=SCENE),)), []

    monkeypatch.setattr(refresh, "produce", produce)
    copy, _ = refreshed(own_deck(tmp_path / "deck.pptx", forged("salary", SCENE, spoken=True)), settings)
    (shape,) = shapes_of(copy)
    with av.open(video_of(shape)) as movie:
        picture = movie.streams.video[0]
        assert ((picture.width, picture.height), picture.average_rate, bool(movie.streams.audio)) == expected
        assert json.loads(movie.metadata["comment"])["scene"] == [SCENE]
    assert Image.open(BytesIO(shape.poster_frame.blob)).size == expected[0]


def test_nothing_is_overwritten_and_that_is_known_before_drawing(rendered, tmp_path, monkeypatch):
    deck = own_deck(tmp_path / "deck.pptx", rendered["old"] / "clips/contour.mp4")
    copy, _ = refreshed(deck)
    ours = refreshed(deck)[0].read_bytes()
    copy.write_bytes(b"edited")
    with monkeypatch.context() as patch:
        patch.delattr(refresh, "produce")
        with pytest.raises(InputError, match="was edited"):
            refreshed(deck)
        with pytest.raises(InputError, match="is an input"):
            refresh_deck(deck, open_lesson("salary"), Options(deck, force=True))
    assert copy.read_bytes() == b"edited"
    assert refreshed(deck, force=True)[0].read_bytes() == ours


def test_the_command_puts_the_copy_in_the_lessons_folder(rendered, gdlecture, tmp_path):
    own_deck(tmp_path / "talk.pptx", rendered["old"] / "clips/contour.mp4")
    printed = gdlecture("refresh", "talk.pptx", "salary", "--notation=theta", "--pace=4").stdout.splitlines()[-1]
    assert tmp_path / printed == tmp_path / "out/salary/talk-refreshed.pptx"
    assert video_of(*shapes_of(tmp_path / printed)).read() == (rendered["new"] / "clips/contour.mp4").read_bytes()


def test_what_cannot_be_refreshed_is_refused(forged, tmp_path):
    (tmp_path / "text.pptx").write_text("words")
    with ZipFile(tmp_path / "letter.docx", "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    with ZipFile(tmp_path / "damaged.pptx", "w") as archive:
        archive.writestr("ppt/presentation.xml", "<a")
    with ZipFile(tmp_path / "strict.pptx", "w") as archive:
        archive.writestr(
            "ppt/presentation.xml", '<presentation xmlns="http://purl.oclc.org/ooxml/presentationml/main"/>'
        )
    own_deck(tmp_path / "empty.pptx")
    own_deck(tmp_path / "other.pptx", forged("week3", SCENE))
    messages = dict.fromkeys(["text.pptx", "letter.docx", "damaged.pptx"], "is not a PowerPoint deck") | {
        "absent.pptx": "Cannot read",
        "empty.pptx": "holds no clips of the lesson 'salary'",
        "other.pptx": "Its clips are from another",
        "strict.pptx": "is a Strict Open XML deck",
    }
    for name, message in messages.items():
        with pytest.raises(InputError, match=message):
            refreshed(tmp_path / name)
    deck = own_deck(tmp_path / "deck.pptx", forged("salary", SCENE))
    with pytest.raises(InputError, match="titel"):
        refreshed(deck, {"text": {"contour.titel": "Mistyped"}})
    assert not (tmp_path / "copy.pptx").exists()


@pytest.fixture(scope="module")
def scene_decks(tmp_path_factory):
    """With a rate that converges, and one that diverges and so has other beats, words and length."""

    def render(lr, title):
        flags = SMALL | {"format": ["pptx", "png"], "scene": [SCENE], "lr": lr, "title": title}
        opened = open_lesson("salary", flags | {"text": {"contour.title": f"At {lr}"}})
        return render_lesson(opened, Options(tmp_path_factory.mktemp("out"))).folder

    return render(0.06, "Slow"), render(0.4, "Fast")


FAST = {"lr": 0.4, "title": "Fast", "text": {"contour.title": "At 0.4"}}


def notes_of(deck):
    return Presentation(deck).slides[0].notes_slide.notes_text_frame.text.split("\n")


def test_notes_alt_text_titles_and_duration_are_renewed_there_and_back(scene_decks, tmp_path):
    old, new = (folder / "lecture.pptx" for folder in scene_decks)
    assert len(notes_of(old)) != len(notes_of(new))
    copy, _ = refreshed(Path(shutil.copy(old, tmp_path)), FAST)
    assert parts_of(copy) == parts_of(new)
    slow = {"lr": 0.06, "title": "Slow", "text": {"contour.title": "At 0.06"}}
    assert parts_of(refreshed(copy.rename(tmp_path / "fast.pptx"), slow)[0]) == parts_of(old)


def test_what_the_lecturer_edited_is_kept_and_named(scene_decks, tmp_path):
    old, new = (folder / "lecture.pptx" for folder in scene_decks)
    deck = Presentation(old)
    slide, photo = deck.slides[0], BytesIO()
    title, movie = slide.shapes
    title.text = "My title"
    slide.notes_slide.notes_text_frame.text = "\n".join(["My own opening.", *notes_of(old)[1:], "Ask why."])
    movie.element.xpath(".//p:cNvPr")[0].set("descr", "My description")
    Image.radial_gradient("L").save(photo, "jpeg")
    movie.element.xpath(".//a:blip")[0].rEmbed = slide.part.get_or_add_image_part(photo)[1]
    etree.SubElement(movie.element.find(".//{*}media"), "{urn:any}trim", st="1000", end="500.0")
    (play,) = slide.element.xpath("//p:cmd[@cmd='playFrom(0.0)']//p:cTn")
    play.set("dur", str(int(play.get("dur")) - 1500))
    (group,) = slide.element.xpath("//p:par[p:cTn/@id='5']")
    after = f'<p:par {nsdecls("p")}><p:cTn id="20"><p:stCondLst><p:cond delay="{play.get("dur")}"/></p:stCondLst>'
    group.addnext(parse_xml(f"{after}</p:cTn></p:par>"))
    deck.save(tmp_path / "deck.pptx")

    copy, lines = refreshed(tmp_path / "deck.pptx", FAST)
    assert lines[1].startswith("Slide 1 keeps your own alt text, notes, poster, title, trim:")
    assert notes_of(copy) == ["My own opening.", *notes_of(new)[1:], "Ask why."]
    slide = Presentation(copy).slides[0]
    assert (slide.shapes.title.text, slide.element.xpath("//@descr")) == ("My title", ["My description"])
    assert slide.shapes[1].poster_frame.blob == photo.getvalue()
    trimmed = str(int(Presentation(new).slides[0].element.xpath("//p:cmd//@dur")[0]) - 1500)
    assert slide.element.xpath("//p:cTn[@id='7']/@dur | //p:cTn[@id='20']//@delay") == [trimmed, trimmed]


def test_a_still_is_drawn_again_and_no_old_picture_stays_in_the_file(scene_decks, tmp_path):
    names = ["stills/contour/result.png", "clips/contour.png", "clips/contour.png"]
    old, new = ([folder / name for name in names] for folder in scene_decks)
    copy, lines = refreshed(own_deck(tmp_path / "deck.pptx", *old), FAST)
    assert lines[0].startswith("Refreshed the still of contour:result on slide 1")
    assert [shape.image.blob for shape in shapes_of(copy)] == [file.read_bytes() for file in new]
    assert not {file.read_bytes() for file in old} & set(parts_of(copy).values())


def test_a_picture_that_may_be_a_still_is_named(scene_decks, tmp_path):
    still = scene_decks[0] / "clips/contour.png"
    with Image.open(still) as picture:
        picture.save(encoded_again := tmp_path / "again.png")
        picture.resize((40, 40)).save(logo := tmp_path / "logo.png")
    _, lines = refreshed(own_deck(tmp_path / "deck.pptx", still, encoded_again, logo), FAST)
    assert [line.partition(".")[0] for line in lines if "a picture" in line] == ["Left a picture on slide 2"]
