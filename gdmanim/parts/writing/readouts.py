"""Named numbers that change."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, name_within
from gdmanim.parts.playhead import Playhead
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Phrase
from gdplan.language.styles import Styles
from gdplan.look import Role
from gdplan.panel import Descent

NamedNumber = tuple[Phrase, Role, Callable[[], str]]


def readouts(room: Box, rows: Sequence[NamedNumber], size: float = SMALL) -> Part:
    """Names on the left, and numbers whose digits stay in their columns on the right."""

    def row(line: Box, name: Phrase, role: Role, value: Callable[[], str]) -> Part:
        def draw() -> Iterator[Mark]:
            number = digits(value(), size)
            yield label(name_within(name, size, (line.width - number.width) // 20 * 20 - 16), line.at(0, 0.5), 0)
            yield label(number, line.at(1, 0.5), 1, ink=role, tag=f"readout-{role.name.lower()}")

        return Part(draw)

    lines = room.rows(*[1] * len(rows))
    return Part(None, *(row(line, *readout) for line, readout in zip(lines, rows, strict=True)))


def fit_readouts(
    labels: Mapping[str, Phrase], styles: Styles, params: Callable[[], Array], loss: Callable[[], float]
) -> list[NamedNumber]:
    """The pair of parameters, and the loss."""

    def parameter(place: int) -> NamedNumber:
        style, axis = styles.params[place], styles.axes[place]
        return labels[("first", "second")[place]], styles.roles[place], lambda: style(params()[axis])

    return [*map(parameter, styles.order), (labels["loss"], Role.LOSS, lambda: styles.loss(loss()))]


def descent_readouts(room: Box, descent: Descent, labels: Mapping[str, Phrase], playhead: Playhead) -> Part:
    trajectory = descent.trajectory
    rows: list[NamedNumber] = [
        (labels["rate"], Role.RATE, lambda: descent.rate_at(playhead.step)),
        (labels["step"], Role.INK, lambda: to_decimals(playhead.step, 0)),
        *fit_readouts(
            labels, descent.styles, lambda: trajectory.params[playhead.step], lambda: trajectory.losses[playhead.step]
        ),
    ]
    return readouts(room, rows)
