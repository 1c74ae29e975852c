"""A named number that changes."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.bridge import WORDS
from gdmanim.engine.layout import LINE, NUMBER
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, text
from gdmanim.engine.view import View
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import drawn_steps
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Phrase, words
from gdplan.language.styles import Styles
from gdplan.look import Role, Theme
from gdplan.panel import Descent


class Readout(View[Part]):
    """`samples` are values that it will show, for the widest of which it keeps room."""

    def __init__(self, name: Phrase, value: Callable[[], str], role: Role, samples: Iterable[str] = ()) -> None:
        self.name_text = text(name + words(" =") if name[-1].maths else name, NUMBER)
        self.value, self.role = value, role
        longest = sorted([value(), *samples], key=len)[-3:]
        self.wanted_width = self.name_text.width + 14 + max(digits(each, NUMBER).width for each in longest)
        super().__init__(room=Box(0, 0, self.wanted_width, LINE))
        self.set_z_index(WORDS)

    def build(self, room: Box, theme: Theme) -> Part:
        def draw() -> Iterator[Mark]:
            left = room.at(0, 0.5)
            yield label(self.name_text, left, 0)
            after = left + np.array([self.name_text.width + 14, 0])
            yield label(digits(self.value(), NUMBER), after, 0, ink=self.role, tag=f"readout-{self.role.name.lower()}")

        return Part(draw)


def counter(name: Phrase, count: Callable[[], float], most: float) -> Readout:
    """Of a whole number, such as the step."""
    return Readout(name, lambda: to_decimals(count(), 0), Role.INK, [to_decimals(most, 0)])


class FitNumbers:
    """The readouts of a fit: `params`, the pair as it is listed, and `loss`. `points` and `losses` are samples."""

    def __init__(
        self,
        labels: Mapping[str, Phrase],
        styles: Styles,
        params: Callable[[], Array],
        loss: Callable[[], float],
        points: Array,
        losses: Iterable[float],
    ) -> None:
        def parameter(place: int) -> Readout:
            style, axis = styles.params[place], styles.axes[place]
            samples = map(style, points[:, axis])
            return Readout(labels["wb"[place]], lambda: style(params()[axis]), styles.roles[place], samples)

        self.params = [parameter(place) for place in styles.order]
        self.first = self.params[styles.order.index(0)]
        self.loss = Readout(labels["total"], lambda: styles.loss(loss()), Role.LOSS, map(styles.loss, losses))


class DescentNumbers(FitNumbers):
    """Those of a descent, at the step that its playhead shows; also `step` and `rate`."""

    def __init__(self, labels: Mapping[str, Phrase], descent: Descent, playhead: Playhead) -> None:
        run = descent.trajectory
        steps = drawn_steps(run.steps, 90).astype(int)
        super().__init__(
            labels,
            descent.styles,
            lambda: run.params[playhead.step],
            lambda: run.losses[playhead.step],
            run.params[steps],
            run.losses[steps],
        )
        self.step = counter(labels["step"], lambda: playhead.step, run.steps)
        self.rate = Readout(
            labels["eta"], lambda: descent.rate_at(playhead.step), Role.RATE, map(descent.rate_at, steps)
        )

    @property
    def usual(self) -> list[Readout]:
        return [self.step, *self.params, self.loss]
