"""Slides that each hold one clip, which fills the slide, plays on entry and pauses at a click."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation

from gdlecture.decks.archive import DeckArchive
from gdlecture.decks.blank_deck import blank_deck
from gdlecture.decks.wording import alt_text, document_title, notes_of, xml_text
from gdlecture.formats import Split
from gdlecture.media.decoding import opening_png
from gdlecture.media.movie import write_movie
from gdlecture.rendering.production import Production, Shot

TITLE_ONLY = 5  # among the template's layouts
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
# What PowerPoint adds for every video: a sequence of its own, which a click on the video triggers.
PAUSE_ON_CLICK = """
<p:seq {namespaces} concurrent="1" nextAc="seek">
 <p:cTn id="8" restart="whenNotActive" fill="hold" evtFilter="cancelBubble" nodeType="interactiveSeq">
  <p:stCondLst><p:cond evt="onClick" delay="0"><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl></p:cond></p:stCondLst>
  <p:endSync evt="end" delay="0"><p:rtn val="all"/></p:endSync>
  <p:childTnLst><p:par><p:cTn id="9" fill="hold">
   <p:stCondLst><p:cond delay="0"/></p:stCondLst>
   <p:childTnLst><p:par><p:cTn id="10" fill="hold">
    <p:stCondLst><p:cond delay="0"/></p:stCondLst>
    <p:childTnLst><p:par>
     <p:cTn id="11" presetID="2" presetClass="mediacall" presetSubtype="0" fill="hold" nodeType="clickEffect">
      <p:stCondLst><p:cond delay="0"/></p:stCondLst>
      <p:childTnLst><p:cmd type="call" cmd="togglePause"><p:cBhvr>
       <p:cTn id="12" dur="1" fill="hold"/><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>
      </p:cBhvr></p:cmd></p:childTnLst>
     </p:cTn>
    </p:par></p:childTnLst>
   </p:cTn></p:par></p:childTnLst>
  </p:cTn></p:par></p:childTnLst>
 </p:cTn>
 <p:nextCondLst><p:cond evt="onClick" delay="0"><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl></p:cond></p:nextCondLst>
</p:seq>"""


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
    slots = {"namespaces": nsdecls("p"), "shape": movie.shape_id, "milliseconds": production.milliseconds([shot])}
    video = slide.element.find(f".//{qn('p:video')}")
    video.addprevious(parse_xml(PLAY_ON_ENTRY.format(**slots)))
    video.addnext(parse_xml(PAUSE_ON_CLICK.format(**slots)))
