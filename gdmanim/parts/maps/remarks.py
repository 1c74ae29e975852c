"""Words on a map."""

from collections.abc import Iterator

from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Label, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import paragraph, shortened
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.writing.blocks import words_at
from gdplan.language.phrases import Phrase
from gdplan.look import Role


def scale_remark(chart: MapChart, one_scale: Phrase, two_scales: Phrase) -> Part:
    """Says, in the row of the upper title, whether the axes share a scale just now."""
    axes = chart.axes

    def draw() -> Iterator[Mark]:
        across, up = axes.window.size / (axes.box.width, axes.box.height)
        remark = one_scale if abs(across / up - 1) < 0.01 else two_scales
        room = axes.room.width - axes.titles[0].text.width - 30
        yield label(shortened(remark, SMALL, room), axes.room.at(1, 0), 1, 0, Role.MUTED, tag="scales")

    return Part(draw)


def corner_heading(chart: MapChart, phrase: Phrase) -> Part:
    """A heading in the map's upper right corner."""
    box = chart.axes.box
    return words_at(
        phrase, (box.right - 26, box.top + 40), box.width - 60, size=BODY, anchor=(1, 0.5), bold=True, plate=True
    )


def banner(chart: MapChart, phrase: Phrase, size: int = BODY + 8) -> Part:
    """A verdict across the foot of the map."""
    box = chart.axes.box
    block = paragraph(phrase, (size, SMALL), box.width - 60, 2, centred=True)
    origin = box.at(0.5, 1) - (block.width / 2, 26 + block.ink.bottom)
    return fixed(Label(block, origin, plate=True))
