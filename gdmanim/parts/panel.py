"""The side panel: what the loss is about, the readouts, the update rule, and loss against step."""

from collections.abc import Callable, Mapping

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import BODY
from gdmanim.engine.part import Part, fixed
from gdmanim.parts.curves.loss_plot import LossPlot
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.kinds import fit_plot
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.writing.flow import extent, fitted_flow, placed
from gdmanim.parts.writing.readouts import descent_readouts
from gdplan.explainers.explainer import Definition
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.phrases import Phrase
from gdplan.panel import Descent

GAP, NUMBERS_HEIGHT = 24, 195


class Inset(Part):
    """The data with the current fit, or a function's formula. `room` is what it has taken.

    The fit of `start`, by default the one that it shows first, is in view.
    """

    def __init__(
        self, room: Box, subject: Scatter | Definition, params: Callable[[], Array], start: Array | None = None
    ) -> None:
        super().__init__()
        self.plot: RowsPlot | None = None
        if isinstance(subject, Scatter):
            self.plot = plot = fit_plot(room, subject.with_fit_in_view(params() if start is None else start), params)
            self.room, self.fit, self.errors = room, plot.line, plot.errors
            self.add(plot)
        else:
            marks = placed(fitted_flow(subject.pieces, room.width, min(room.height, 170), 48, 0.25), room, 0, 0)
            self.room, self.fit, self.errors = room._replace(bottom=extent(marks).bottom + 16), Part(), Part()
            self.add(fixed(*marks))


class Panel(Part):
    """The column beside a landscape. `params` is the fit that its inset shows."""

    def __init__(
        self,
        room: Box,
        descent: Descent,
        subject: Scatter | Definition,
        labels: Mapping[str, Phrase],
        playhead: Playhead,
        params: Callable[[], Array] | None = None,
    ) -> None:
        super().__init__()
        rule = fitted_flow(descent.rule, room.width, 90, BODY + 2, 1.2)
        plots = room.height - NUMBERS_HEIGHT - extent(rule).height - 3 * GAP
        self.inset = Inset(
            room._replace(bottom=room.top + plots / 2 + 24), subject, params or (lambda: playhead.params)
        )
        rest = room._replace(top=self.inset.room.bottom + GAP)
        spare = max(rest.height - NUMBERS_HEIGHT - extent(rule).height - 2 * GAP - 330, 0)
        numbers, rule_room, history = rest.rows(
            NUMBERS_HEIGHT + spare / 2,
            extent(rule).height + spare / 2,
            rest.height - NUMBERS_HEIGHT - extent(rule).height - 2 * GAP - spare,
            gap=GAP,
        )
        self.inset.errors.hidden()
        self.numbers = descent_readouts(numbers, descent, labels, playhead)
        self.rule = fixed(*placed(rule, rule_room, 0))
        self.history = LossPlot(history, [playhead], labels)
        self.add(self.inset, self.numbers, self.rule, self.history)
