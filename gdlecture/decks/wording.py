"""The words that we put on a slide, and telling them from a lecturer's."""

import re
from collections.abc import Mapping

from gdlecture.media.stamp import Stamp, text_digest
from gdlecture.rendering.production import Shot
from gdplan.language.script import released_texts

NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
NUMBERING = re.compile(r"(.*?)( \(\d+/\d+\))?", re.DOTALL)  # of a scene's slides, with --split beat
LONGEST_PROPERTY = 255
ALT_OPENING = "Animation: "
#: What stood for a value: a number or a name, and never a further sentence.
ANY_VALUE = r"(?:(?![.?!] ).){1,80}"


def xml_text(text: str) -> str:
    return NOT_XML.sub(" ", text)


def document_title(title: str) -> str:
    return xml_text(title)[:LONGEST_PROPERTY]


def notes_of(shot: Shot) -> dict[str, str]:
    """A paragraph per beat."""
    return {cue.name: xml_text(cue.sentence) for cue in shot.cues if cue.sentence}


def alt_text(title: str, shot: Shot) -> str:
    return " ".join([f"{ALT_OPENING}{xml_text(title)}.", *list(notes_of(shot).values())[:1]])


class Wording:
    """Knows what we wrote beside the clip that `shot` replaces. `replacements` are the lesson's [text]."""

    def __init__(self, mark: Stamp, shot: Shot, replacements: Mapping[str, str]) -> None:
        self.mark, self.shot = mark, shot
        self.old_beats = {beat for beat, _ in mark.sentences}
        # A stamp of version 1 holds no digests, so its words are known by the templates that they came from.
        scene = f"{mark.scene[0].partition(':')[0]}."
        templates = [*released_texts().items(), *replacements.items()] if mark.gdlecture == 1 else []
        self._patterns = [(key.removeprefix(scene), _pattern(text)) for key, text in templates if key.startswith(scene)]

    def beat_of(self, text: str) -> str | None:
        """None for a text that is not one of our sentences, and "" for one whose beat is unknown."""
        text, notes = " ".join(text.split()), notes_of(self.shot)
        known = [*self.mark.sentences, *((beat, text_digest(sentence)) for beat, sentence in notes.items())]
        if beats := [beat for beat, each in known if each == text_digest(text)]:
            return beats[0]
        for key, pattern in self._patterns:
            if not key.startswith(("title", "heading", "label_", "note_")) and pattern.fullmatch(text):
                stems = [beat for beat in notes if f"_{beat}_".replace("-", "_") in f"_{key}_".replace("-", "_")]
                return max(stems, key=len, default=next(iter(notes)) if len(notes) == 1 else "")
        return None

    def were_alike(self, beat: str, other: str) -> bool:
        digests = dict(self.mark.sentences)
        return beat in digests and digests[beat] == digests.get(other)

    def new_title(self, old: str) -> str | None:
        """None unless the old one is ours."""
        parts = NUMBERING.fullmatch(old)
        assert parts
        is_ours = text_digest(parts[1]) in (self.mark.title, text_digest(self.shot.title)) or any(
            pattern.fullmatch(parts[1]) for key, pattern in self._patterns if key.startswith(("title", "heading"))
        )
        return xml_text(self.shot.title) + (parts[2] or "") if is_ours else None

    def new_alt_text(self, old: str) -> str | None:
        """None unless the old one is ours."""
        for stop in re.finditer(r"\.( |$)", old) if old.startswith(ALT_OPENING) else ():
            title, sentence = self.new_title(old[len(ALT_OPENING) : stop.start()]), old[stop.end() :]
            if title is not None and (not sentence or self.beat_of(sentence) is not None):
                return alt_text(title, self.shot)
        return None


def _pattern(template: str) -> re.Pattern[str]:
    pieces = re.split(r"(?<!\{)\{\w+\}", " ".join(template.split()))
    return re.compile(ANY_VALUE.join(re.escape(piece.replace("{{", "{").replace("}}", "}")) for piece in pieces))
