"""The side panel: what the loss is about, the readouts, the update rule, and loss against step."""

from collections.abc import Callable, Iterator, Mapping

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, name_within
from gdmanim.parts.curves.loss_plot import LossPlot
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.kinds import fit_plot
from gdmanim.parts.writing.flow import extent, fitted_flow, placed
from gdplan.explainers.explainer import Definition
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.panel import Descent

GAP, NUMBERS_HEIGHT = 24, 195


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
        params = params or (lambda: playhead.params)
        inset: Part
        if isinstance(subject, Scatter):
            taken = room._replace(bottom=room.top + plots / 2 + 24)
            inset = plot = fit_plot(taken, subject.with_fit_in_view(params()), params)
            plot.errors.hidden()
        else:
            marks = placed(fitted_flow(subject.pieces, room.width, min(plots / 2 + 24, 170), 48, 0.25), room, 0, 0)
            inset, taken = fixed(*marks), extent(marks).padded(16)
        rest = room._replace(top=taken.bottom + GAP)
        spare = max(rest.height - NUMBERS_HEIGHT - extent(rule).height - 2 * GAP - 330, 0)
        numbers, rule_room, history = rest.rows(
            NUMBERS_HEIGHT + spare / 2,
            extent(rule).height + spare / 2,
            rest.height - NUMBERS_HEIGHT - extent(rule).height - 2 * GAP - spare,
            gap=GAP,
        )
        self.add(inset, _readouts(numbers, descent, labels, playhead), fixed(*placed(rule, rule_room, 0)))
        self.add(LossPlot(history, [playhead], labels))


def _readouts(room: Box, descent: Descent, labels: Mapping[str, Phrase], playhead: Playhead) -> Part:
    """Names on the left, and numbers whose digits stay in their columns on the right."""
    run, styles = descent.trajectory, descent.styles

    def row(line: Box, name: str, role: Role, value_at: Callable[[int], str]) -> Part:
        def draw() -> Iterator[Mark]:
            number = digits(value_at(playhead.step), SMALL)
            width = (line.width - number.width) // 20 * 20 - 16  # in strides, so that it is seldom set again
            yield label(name_within(labels[name], SMALL, width), line.at(0, 0.5), 0)
            yield label(number, line.at(1, 0.5), 1, ink=role, tag=f"readout-{role.name.lower()}")

        return Part(draw)

    def parameter(place: int) -> tuple[str, Role, Callable[[int], str]]:
        style, axis = styles.params[place], styles.axes[place]
        return ("first", "second")[place], styles.roles[place], lambda step: style(run.params[step, axis])

    rows: list[tuple[str, Role, Callable[[int], str]]] = [
        ("rate", Role.RATE, descent.rate_at),
        ("step", Role.INK, lambda step: to_decimals(step, 0)),
        *map(parameter, styles.order),
        ("loss", Role.LOSS, lambda step: styles.loss(run.losses[step])),
    ]
    return Part(None, *(row(line, *each) for line, each in zip(room.rows(*[1] * len(rows)), rows, strict=True)))
