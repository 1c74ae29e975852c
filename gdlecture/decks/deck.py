"""Slides that each hold one clip, which fills the slide, plays on entry and pauses at a click."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from pptx.oxml.ns import qn
from pptx.presentation import Presentation

from gdlecture.decks.archive import DeckArchive
from gdlecture.decks.blank_deck import blank_deck
from gdlecture.decks.timing import pause_on_click, play_on_entry, repeat
from gdlecture.decks.wording import alt_text, document_title, notes_of, xml_text
from gdlecture.formats import Split
from gdlecture.media.decoding import opening_png
from gdlecture.media.movie import write_movie
from gdlecture.rendering.production import Production, Shot

TITLE_ONLY = 5  # among the template's layouts


def write_deck(path: Path, production: Production, shots: Sequence[Shot], split: Split) -> None:
    deck = blank_deck(production)
    deck.core_properties.title = document_title(production.title)
    for shot in shots:
        if split == "scene" or len(shot.cues) == 1:
            _add_slide(deck, production, shot, shot.title, shot.cues[-1].still.read_bytes(), path.parent)
            continue
        for number, cue in enumerate(shot.cues, 1):
            title = f"{shot.title} ({number}/{len(shot.cues)})"
            _add_slide(deck, production, shot.beat(cue), title, opening_png(shot, cue), path.parent)
    saved = BytesIO()
    deck.save(saved)
    DeckArchive(saved).save(path)  # without the time of day, so that the same lesson gives the same bytes


def _add_slide(
    deck: Presentation, production: Production, shot: Shot, title: str, poster: bytes, scratch: Path
) -> None:
    """The picture draws its own heading, so the title lies behind it, for the outline and screen readers."""
    slide = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
    slide.shapes.title.text = xml_text(title)
    slide.notes_slide.notes_text_frame.text = "\n".join(notes_of(shot).values())

    with TemporaryDirectory(dir=scratch) as folder:
        clip = Path(folder) / f"{shot.name}.mp4"
        write_movie(clip, production, [shot])
        movie = slide.shapes.add_movie(
            str(clip), 0, 0, deck.slide_width, deck.slide_height, BytesIO(poster), "video/mp4"
        )
    movie.element.find(f".//{qn('p:cNvPr')}").set("descr", alt_text(title, shot))
    video = slide.element.find(f".//{qn('p:video')}")
    video.addprevious(play_on_entry(movie.shape_id, production.milliseconds([shot])))
    if len(shot.cues) == 1 and shot.cues[0].asks:  # it comes to rest, and the next click goes on to the answer
        return
    video.addnext(pause_on_click(movie.shape_id))
    if production.loop:
        repeat(video)
