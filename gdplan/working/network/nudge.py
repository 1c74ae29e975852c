"""What really happens to one row when the weight that backpropagation follows is moved."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdplan.geometry.network.wiring import Wiring
from gdplan.language.numerals import scientific, to_decimals
from gdplan.working.network.backprop import Backprop, output, outputs_of

#: How far the weight moves either way: in the diagram, and along its curve. Less for a large input.
SWING, REACH = 0.6, 2.0
POSITIONS, SAMPLES = 17, 161  # odd, so that the middle one is the weight as it is


@dataclass(frozen=True, eq=False)
class Nudge:
    outputs: list[list[list[str]]]  # of the drawn units, by column, from the lowest weight of the swing to the highest
    reached: list[list[bool]]  # whether each of them changes at all
    curve: Array  # (weight, the row's cost)
    steepness: float  # at the middle of the curve

    @classmethod
    def of(cls, working: Backprop, wiring: Wiring) -> "Nudge":
        fit, rows, shown = working.fit, np.array([working.row]), working.shown
        own = np.zeros(fit.size)
        own[working.parameter] = 1 / max(1, abs(working.values[working.paths[0].links[0]]))
        names = [[output(column.layer, unit) for unit in column.units] for column in wiring.columns]
        swing = [
            outputs_of(fit.sweep(working.params + change * own, rows), wiring.units)
            for change in SWING * np.linspace(-1, 1, POSITIONS)
        ]
        at_rest = swing[POSITIONS // 2]

        def written(name: str, value: float) -> str:
            return shown[name] if value == at_rest[name] else _like(shown[name], value)

        moved = working.params + np.outer(REACH * np.linspace(-1, 1, SAMPLES), own)
        costs = [fit.loss.cost(fit.scores(params, rows), fit.targets[rows])[0] for params in moved]
        return cls(
            [[[written(name, values[name]) for name in column] for column in names] for values in swing],
            [[any(values[name] != at_rest[name] for values in swing) for name in column] for column in names],
            np.column_stack([moved[:, working.parameter], costs]),
            working.values[working.SHARE],
        )


def _like(shown: str, value: float) -> str:
    if "×" in shown or abs(value) >= 1e6:
        return scientific(value, 2)
    return to_decimals(value, max(len(shown.partition(".")[2]), 2 if abs(value) < 10 else 0))
