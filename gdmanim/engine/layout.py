"""The frame's fixed parts: title and notes, caption band, and the body between them."""

from dataclasses import dataclass, replace

from gdmanim.engine.box import FRAME_HEIGHT, Box
from gdmanim.engine.marks import Label, label
from gdmanim.engine.typeset import shortened, text
from gdplan.language.phrases import Phrase, plain, words
from gdplan.look import Role
from gdplan.plan import CAPTION_SHARE, Frame

TITLE, CAPTION, NUMBER, BODY, SMALL, TICK = 44, 38, 38, 36, 32, 26  # font sizes
MARGIN, GUTTER, CAPTION_BAND, LINE = 56, 48, round(CAPTION_SHARE * FRAME_HEIGHT), 56


@dataclass(frozen=True)
class Layout:
    frame: Box
    heading: tuple[Label, ...]
    beside_title: Box  # the rest of the title's line
    body: Box
    caption: Box

    @classmethod
    def of(cls, plan: Frame, frame: Box) -> "Layout":
        bottom = frame.bottom - (CAPTION_BAND if plan.look.captions else 40)
        line = Box(MARGIN, 30, frame.right - MARGIN, 30 + LINE)
        heading = [_title(plan.title, line.width)] if plan.look.titles else []
        if plan.notes:
            notes = text(joined_notes(plan.notes), SMALL, width=line.width)
            heading.append(
                label(notes, (MARGIN, line.bottom + 12 if heading else line.centre[1] - 12), 0, 0, Role.MUTED)
            )
        top = round(max([line.bottom, *(mark.box.bottom for mark in heading)])) + 24
        beside = line._replace(left=heading[0].box.right) if heading else line
        return cls(
            frame,
            tuple(heading),
            beside,
            line._replace(top=top, bottom=bottom),
            line._replace(top=bottom, bottom=frame.bottom),
        )

    @property
    def panel(self) -> Box:
        """A column at the body's right."""
        return self.body._replace(left=self.body.right - min(540, 0.345 * self.frame.width))

    @property
    def stage(self) -> Box:
        """The body without that column."""
        return self.body._replace(right=self.panel.left - GUTTER)

    def title(self, phrase: Phrase) -> Label:
        """Another, in the place of the scene's own."""
        return _title(phrase, self.body.width)


def _title(phrase: Phrase, width: float) -> Label:
    return label(shortened(phrase, TITLE, width, bold=True), (MARGIN, 30 + LINE / 2), 0)


def joined_notes(notes: tuple[Phrase, ...]) -> Phrase:
    """A line breaks between two notes rather than inside a short one."""
    whole = [
        tuple(replace(span, text=span.text.replace(" ", "\u00a0")) for span in note) if len(plain(note)) < 40 else note
        for note in notes
    ]
    return sum((words("; ") + note for note in whole[1:]), whole[0]) if notes else ()
