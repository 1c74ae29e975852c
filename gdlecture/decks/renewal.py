"""Putting newly drawn clips in the old ones' places, with all that belongs to them."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

from pptx.opc.constants import RELATIONSHIP_TYPE

from gdlecture.decks.archive import DeckArchive, Placement
from gdlecture.decks.posters import is_own_choice
from gdlecture.decks.recognition import Recognised
from gdlecture.decks.slide import Slide
from gdlecture.decks.wording import Wording, document_title
from gdlecture.media.animated_gif import write_gif
from gdlecture.media.decoding import opening_png
from gdlecture.media.movie import write_movie
from gdlecture.media.stamp import Stamp, text_digest
from gdlecture.media.stills import stamped_still
from gdlecture.media.webm import write_webm
from gdlecture.rendering.production import Production, Shot


class Renewal:
    def __init__(self, archive: DeckArchive, draft: Path) -> None:
        self._archive, self._draft = archive, draft
        self._slides: dict[int, Slide] = {}

    def renew(
        self, clip: Recognised, placements: Sequence[Placement], production: Production, texts: Mapping[str, str]
    ) -> None:
        """`texts` are the lesson's [text]."""
        shots = _shots(clip.mark, production)
        content = self._content(clip, production, shots)
        for placement in placements:
            slide = self._slides.setdefault(placement.slide_number, Slide(self._archive, placement.slide))
            slide.renew_words(placement, Wording(clip.mark, shots[0], texts))
            if clip.is_video:
                slide.renew_duration(placement, production.milliseconds(shots))
                if self._has_chosen_poster(placement, clip.mark):
                    slide.keep("poster")
                else:
                    self._archive.set_picture(placement, _poster(clip.mark, production))
        # Only now, since posters are compared with the old video, which slides may share.
        for placement in placements:
            if clip.kind == "png":
                self._archive.set_picture(placement, content)
            else:
                self._archive.replace(placement.content, content)
        self._renew_document_title(clip.mark, production.title)

    def kept(self) -> list[str]:
        """A line for each slide with something of the lecturer's that may now be out of date."""
        return [
            f"Slide {number} keeps your own {', '.join(kept)}: check any numbers there."
            for number, slide in sorted(self._slides.items())
            if (kept := slide.kept())
        ]

    def _content(self, clip: Recognised, production: Production, shots: Sequence[Shot]) -> bytes:
        if clip.kind == "png":
            return stamped_still(production, shots[0], clip.mark.still)
        if clip.kind == "mp4":
            write_movie(self._draft, production, shots, whole_lecture=clip.whole_lecture)
        else:
            (write_gif if clip.kind == "gif" else write_webm)(self._draft, production, shots[0])
        return self._draft.read_bytes()

    def _has_chosen_poster(self, placement: Placement, mark: Stamp) -> bool:
        poster = self._archive.picture(placement)
        with self._archive.open(placement.content) as video:
            return poster is not None and is_own_choice(poster, BytesIO(video.read()), is_cut=mark.cut)

    def _renew_document_title(self, mark: Stamp, title: str) -> None:
        if part := self._archive.related("", RELATIONSHIP_TYPE.CORE_PROPERTIES):
            with self._archive.editing(part) as properties:
                for entry in properties.iter("{*}title"):
                    if text_digest(entry.text or "") == mark.heading:
                        entry.text = document_title(title)


def _shots(mark: Stamp, production: Production) -> list[Shot]:
    drawn = {shot.choice: shot for shot in production.shots}
    shots = [drawn[choice] for choice in mark.drawn]
    return [beat for beat in map(shots[0].beat, shots[0].cues) if (beat.choice,) == mark.scene] if mark.cut else shots


def _poster(mark: Stamp, production: Production) -> bytes:
    (whole,) = (shot for shot in production.shots if shot.choice == mark.drawn[0])
    last = _shots(mark, production)[0].cues[-1]
    return opening_png(whole, last) if mark.cut else last.still.read_bytes()
