"""Renewing what we wrote on the slide of a clip: its title, alt text, notes and timing."""

from copy import deepcopy

from lxml import etree
from lxml.etree import _Element as Element
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import namespaces, qn

from gdlecture.decks.archive import DeckArchive, Placement
from gdlecture.decks.wording import Wording, notes_of

NAMESPACES = namespaces("a", "p")
TITLE = ".//p:sp[.//p:ph[@type='title' or @type='ctrTitle']]/p:txBody/a:p"
NOTES = ".//p:sp[.//p:ph[@type='body']]/p:txBody/a:p"


class Slide:
    """Several clips may share one. Whatever none of them knows as ours is the lecturer's, and stays."""

    def __init__(self, archive: DeckArchive, part: str) -> None:
        self._archive, self._part = archive, part
        self._notes_part = archive.related(part, RELATIONSHIP_TYPE.NOTES_SLIDE)
        self._our_texts: set[str] = set()
        self._kept: set[str] = set()

    def renew_words(self, placement: Placement, wording: Wording) -> None:
        with self._archive.editing(self._part) as slide:
            for paragraph in _find(slide, TITLE):
                if (title := wording.new_title(_text(paragraph))) is not None:
                    self._write(paragraph, title)
            shape = placement.picture_in(slide).find(".//{*}cNvPr")
            if (description := wording.new_alt_text(shape.get("descr", ""))) is not None:
                shape.set("descr", description)
            elif shape.get("descr", "").strip():
                self.keep("alt text")
        if self._notes_part:
            with self._archive.editing(self._notes_part) as notes:
                self._renew_notes(_find(notes, NOTES), wording)

    def renew_duration(self, placement: Placement, milliseconds: int) -> None:
        with self._archive.editing(self._part) as slide:
            picture = placement.picture_in(slide)
            if (trim := picture.find(".//{*}trim")) is not None:
                self.keep("trim")
                # Both are the lengths that were cut off. They may also be written with a unit, which is rare.
                cuts = (trim.get(end, "0") for end in ("st", "end"))
                milliseconds -= round(sum(float(cut) for cut in cuts if cut.replace(".", "", 1).isdecimal()))
            plays = ".//p:cmd[starts-with(@cmd, 'playFrom')]/p:cBhvr[.//p:spTgt/@spid = $id]/p:cTn[@dur > 1]"
            for play in _find(slide, plays, id=picture.find(".//{*}cNvPr").get("id", "")):
                _retime(play, max(milliseconds, 2))
            if _find(slide, ".//p:transition[@advTm]"):
                self.keep("time to advance")

    def keep(self, what: str) -> None:
        self._kept.add(what)

    def kept(self) -> list[str]:
        """What is the lecturer's own, once every clip has been renewed."""
        kept = set(self._kept)
        for what, part, path in (("title", self._part, TITLE), ("notes", self._notes_part, NOTES)):
            texts = {_text(each) for each in _find(self._archive.xml(part), path)} if part else set()
            if any(map(str.strip, texts - self._our_texts)):
                kept.add(what)
        return sorted(kept)

    def _renew_notes(self, paragraphs: list[Element], wording: Wording) -> None:
        ours = [(each, beat) for each in paragraphs if (beat := wording.beat_of(_text(each))) is not None]
        if not ours:
            return
        unused, previous = list(ours), None
        for beat, sentence in notes_of(wording.shot).items():
            slot = next((each for each in unused if each[1] == beat), None)
            # Two beats may have had one sentence.
            slot = slot or next((each for each in unused if wording.were_alike(each[1], beat)), None)
            if slot:
                unused.remove(slot)
                paragraph = slot[0]
            elif beat in wording.old_beats:  # the lecturer has reworded or removed it
                continue
            else:
                paragraph = deepcopy(ours[0][0])
                (ours[0][0].addprevious if previous is None else previous.addnext)(paragraph)
            self._write(previous := paragraph, sentence)
        for paragraph, _ in unused:
            body = paragraph.getparent()
            body.remove(paragraph)
            if body.find(qn("a:p")) is None:  # a text body needs one
                etree.SubElement(body, qn("a:p"))

    def _write(self, paragraph: Element, text: str) -> None:
        """In the style of its first run."""
        self._our_texts.add(text)
        runs = paragraph.findall(qn("a:r"))
        if runs and _text(paragraph) != text:
            runs[0].find(qn("a:t")).text = text
            for run in runs[1:]:
                paragraph.remove(run)


def _retime(play: Element, milliseconds: int) -> None:
    """Effects that come after the clip wait for it by a stored delay, which moves with its end."""
    change = milliseconds - round(float(play.get("dur")))
    play.set("dur", str(milliseconds))
    for wait in _find(play, "ancestor::p:par[2]/following-sibling::p:par/p:cTn/p:stCondLst/p:cond[@delay > 0]"):
        wait.set("delay", str(max(0, round(float(wait.get("delay"))) + change)))


def _text(paragraph: Element) -> str:
    return "".join(each.text or "" for each in paragraph.iter(qn("a:t")))


def _find(root: Element, path: str, **values: str) -> list[Element]:
    return root.xpath(path, namespaces=NAMESPACES, **values)
