"""Where a caption is broken."""

import numpy as np
import pytest

from gdmanim.engine.typeset import text
from gdplan.language.phrases import words


@pytest.mark.parametrize(
    ("top", "bottom"),
    [
        (
            "Adam is first to stay below the finish line, after 13 steps.",
            "At other rates, or on other ground, it may not.",
        ),
        ("The swings die away, and it gathers speed along the floor.", "It needs 18 steps, not 34."),
        ("If the model keeps most of its velocity,", "it cannot stop in time at the bottom of the valley."),
    ],
)
def test_a_caption_of_two_lines_parts_where_a_reader_pauses(top, bottom):
    block = text(words(f"{top} {bottom}"), 38, width=1400, centred=True)
    assert block.lines == 2 and block.content == f"{top} {bottom}"
    assert sum(glyph.matrix[5] < 19 for glyph in block.glyphs) == len(text(words(top), 38).glyphs)
    assert len(block.glyphs) == len(text(words(top + bottom), 38).glyphs)
    spans = [np.ptp([g.matrix[4] for g in each.glyphs if g.matrix[5] < 19]) for each in (block, text(words(top), 38))]
    assert spans[0] == pytest.approx(spans[1], abs=1), "the first line is not stretched"
