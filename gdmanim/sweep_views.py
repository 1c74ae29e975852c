"""Views for scenes that sweep through stages: a chart, and a number."""

import math
from collections.abc import Callable, Sequence
from typing import Unpack

from gdmanim.engine.box import Box
from gdmanim.engine.view import Wording
from gdmanim.plot import Plot, PlotView
from gdmanim.readout import Readout
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme


class Sketch(PlotView[Plot]):
    """Any part that has a pair of axes. In a glide, those stay matched."""

    def __init__(self, make: Callable[[Box], Plot], **wording: Unpack[Wording]) -> None:
        self.make = make
        super().__init__(None, **wording)

    def plot(self, room: Box, theme: Theme) -> Plot:
        return self.make(room)


def stage_readout(name: Phrase, written: Sequence[str], stage: Callable[[], float], ink: Role) -> Readout:
    """It shows the last stage that has been reached."""
    return Readout(name, lambda: written[math.floor(stage() + 1e-9)], ink, written)
