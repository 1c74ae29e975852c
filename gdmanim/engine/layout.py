"""The one layout of every scene: title and notes, stage, side panel, caption band."""

from dataclasses import dataclass, replace

from gdmanim.engine.box import Box
from gdmanim.engine.marks import Label, label
from gdmanim.engine.typeset import shortened, text
from gdplan.language.phrases import Phrase, plain, words
from gdplan.look import Role
from gdplan.plan import Frame

TITLE, CAPTION, BODY, SMALL, TICK = 54, 38, 36, 32, 26  # font sizes
MARGIN, GUTTER, CAPTION_BAND = 56, 48, 138


@dataclass(frozen=True)
class Layout:
    frame: Box
    heading: tuple[Label, ...]
    body: Box  # the stage and the panel's column together, under the heading
    stage: Box
    panel: Box  # starts beside the title
    caption: Box

    @classmethod
    def of(cls, plan: Frame, frame: Box) -> "Layout":
        bottom = frame.bottom - (CAPTION_BAND if plan.look.captions else 40)
        right = frame.right - MARGIN
        panel = Box(right - min(540, 0.345 * frame.width), 44, right, bottom)
        width = panel.left - GUTTER - MARGIN
        heading = [_title(plan.title, width)]
        top = 124.0
        if plan.notes:
            notes = label(text(joined_notes(plan.notes), SMALL, width=width), (MARGIN, 110), 0, 0, Role.MUTED)
            heading.append(notes)
            top = round(notes.box.bottom) + 22
        body = Box(MARGIN, top, right, bottom)
        caption = Box(MARGIN, bottom, right, frame.bottom)
        return cls(frame, tuple(heading), body, body._replace(right=panel.left - GUTTER), panel, caption)

    def title(self, phrase: Phrase) -> Label:
        """Another, in the place of the scene's own."""
        return _title(phrase, self.stage.width)

    def beside_data(self) -> tuple[Box, Box, Box]:
        """Rooms for the data on the left, loss curves on the right, and numbers under those."""
        left, right = self.body.columns(0.45, 0.55, gap=56)
        curves, lower = right._replace(top=self.beside_heading(right.left)).rows(0.66, 0.34, gap=34)
        return left, curves, lower

    def beside_heading(self, left: float) -> float:
        """How high a column that starts at `left` may reach."""
        return self.panel.top + 10 if all(mark.box.right + GUTTER < left for mark in self.heading) else self.body.top


def _title(phrase: Phrase, width: float) -> Label:
    return label(shortened(phrase, TITLE, width, bold=True), (MARGIN, 48), 0, 0)


def joined_notes(notes: tuple[Phrase, ...]) -> Phrase:
    """A line breaks between two notes rather than inside a short one."""
    whole = [
        tuple(replace(span, text=span.text.replace(" ", "\u00a0")) for span in note) if len(plain(note)) < 40 else note
        for note in notes
    ]
    return sum((words("; ") + note for note in whole[1:]), whole[0]) if notes else ()
