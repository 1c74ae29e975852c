"""Words on a plot."""

from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdplan.language.phrases import Phrase
from gdplan.look import Role


def over_corner(axes: Axes, phrase: Phrase, *others: Axes) -> Part:
    """What the plot must admit: at the end of the upper title's row or, where a title needs that, in the foot."""
    if not phrase:
        return Part()
    remark = label(text(phrase, SMALL), axes.room.at(1, 0), 1, 0, Role.MUTED)
    if any(each.titles[0].box.padded(8).overlaps(remark.box) for each in (axes, *others)):
        remark = label(remark.text, axes.box.at(1, 1) - (12, 16), 1, 1, Role.MUTED, plate=True)
    return fixed(remark)
