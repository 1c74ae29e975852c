"""Words on a plot."""

from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdplan.language.phrases import Phrase
from gdplan.look import Role


def over_corner(axes: Axes, phrase: Phrase) -> Part:
    """What the plot must admit, at the far end of the upper title's row."""
    return fixed(label(text(phrase, SMALL), axes.room.at(1, 0), 1, 0, Role.MUTED)) if phrase else Part()
