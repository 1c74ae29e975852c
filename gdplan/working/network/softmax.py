"""One row's scores turned into probabilities, in numbers that add up as they are shown."""

from dataclasses import dataclass

import numpy as np

from gdcore import AnyFit
from gdcore.arrays import Array
from gdplan.language.numerals import NumberStyle, parsed, to_decimals

MOST_TRIED, TELLING = 60, 0.65  # the likeliest class's probability, at which the others can still be seen


@dataclass(frozen=True, eq=False)
class Softmax:
    """`values` and `written` have three lines: the scores, e to those powers, and the probabilities."""

    row: int
    values: Array
    written: tuple[list[str], ...]
    totals: tuple[str, str]  # of the last two lines

    @classmethod
    def of(cls, row: int, scores: Array, decimals: int) -> "Softmax":
        style = NumberStyle(decimals, 3)
        limited = np.minimum(scores, 700)  # beyond it, e to that power overflows
        shares = np.exp(scores - scores.max())
        values = np.array([scores, np.exp(limited), shares / shares.sum()])
        powers = [style(each) for each in np.exp(np.round(limited, decimals))]
        written = [style(each) for each in scores], powers, [to_decimals(each, 2) for each in values[2]]
        return cls(row, values, written, (style(sum(map(parsed, powers))), to_decimals(1, 2)))

    @property
    def winner(self) -> int:
        return int(self.values[0].argmax())

    @property
    def adds_up(self) -> bool:
        total = parsed(self.totals[0]) or 1.0
        divided = [to_decimals(parsed(each) / total, 2) for each in self.written[1]]
        return divided == self.written[2] and round(sum(map(parsed, divided)), 6) == 1


def worked_rows(fit: AnyFit, params: Array, rows: np.ndarray) -> list[Softmax]:
    """A row that the fit is not sure of; and, if there is one, another for which it chooses another class."""
    scores, chances = fit.scores(params, rows), fit.predictions(params, rows)
    winners = scores.argmax(axis=1)
    order = np.argsort(np.abs(chances.max(axis=1) - TELLING) + (winners != fit.data.y[rows]), kind="stable")

    def clearest(among: np.ndarray) -> Softmax:
        tried = [Softmax.of(int(rows[each]), scores[each], places) for places in (2, 3) for each in among[:MOST_TRIED]]
        return next((each for each in tried if each.adds_up), tried[0])

    first = clearest(order)
    others = order[winners[order] != first.winner]
    return [first, clearest(others)] if len(others) else [first]
