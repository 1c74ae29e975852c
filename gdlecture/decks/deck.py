"""Slides that each hold one clip, filling the slide and playing on entry."""

import re
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation

from gdlecture.decks.archive import DeckArchive
from gdlecture.decks.blank_deck import blank_deck
from gdlecture.formats import Split
from gdlecture.media.decoding import opening_png
from gdlecture.media.movie import write_movie
from gdlecture.rendering.production import Production, Shot

TITLE_ONLY = 5  # among the template's layouts
LONGEST_PROPERTY = 255
NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
# PowerPoint's "Start: Automatically": a play command that the slide's main sequence begins with.
PLAY_ON_ENTRY = """
<p:seq {namespaces} concurrent="1" nextAc="seek">
 <p:cTn id="3" dur="indefinite" nodeType="mainSeq"><p:childTnLst><p:par><p:cTn id="4" fill="hold">
  <p:stCondLst>
   <p:cond delay="indefinite"/><p:cond evt="onBegin" delay="0"><p:tn val="3"/></p:cond>
  </p:stCondLst>
  <p:childTnLst><p:par><p:cTn id="5" fill="hold">
   <p:stCondLst><p:cond delay="0"/></p:stCondLst>
   <p:childTnLst><p:par>
    <p:cTn id="6" presetID="1" presetClass="mediacall" presetSubtype="0" fill="hold" nodeType="afterEffect">
     <p:stCondLst><p:cond delay="0"/></p:stCondLst>
     <p:childTnLst><p:cmd type="call" cmd="playFrom(0.0)"><p:cBhvr>
      <p:cTn id="7" dur="{milliseconds}" fill="hold"/><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>
     </p:cBhvr></p:cmd></p:childTnLst>
    </p:cTn>
   </p:par></p:childTnLst>
  </p:cTn></p:par></p:childTnLst>
 </p:cTn></p:par></p:childTnLst></p:cTn>
 <p:prevCondLst><p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>
 <p:nextCondLst><p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst>
</p:seq>"""


def write_deck(path: Path, production: Production, shots: Sequence[Shot], split: Split) -> None:
    deck = blank_deck(production)
    deck.core_properties.title = _xml_text(production.title)[:LONGEST_PROPERTY]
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
    slide.shapes.title.text = _xml_text(title)
    sentences = [_xml_text(cue.sentence) for cue in shot.cues if cue.sentence]
    slide.notes_slide.notes_text_frame.text = "\n".join(sentences)

    with TemporaryDirectory(dir=scratch) as folder:
        clip = Path(folder) / f"{shot.name}.mp4"
        write_movie(clip, production, [shot])
        movie = slide.shapes.add_movie(
            str(clip), 0, 0, deck.slide_width, deck.slide_height, BytesIO(poster), "video/mp4"
        )
    description = " ".join([f"Animation: {_xml_text(title)}.", *sentences[:1]])
    movie.element.find(f".//{qn('p:cNvPr')}").set("descr", description)
    sequence = PLAY_ON_ENTRY.format(
        namespaces=nsdecls("p"), shape=movie.shape_id, milliseconds=round(1000 * shot.frames / production.fps)
    )
    slide.element.find(f".//{qn('p:video')}").addprevious(parse_xml(sequence))


def _xml_text(text: str) -> str:
    return NOT_XML.sub(" ", text)
