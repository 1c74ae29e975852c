"""The units and the weights of a network that its diagram has room for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdcore import NetworkFit
from gdcore.arrays import Array
from gdplan.geometry.network.probes import Probes, Response
from gdplan.language import notation
from gdplan.language.named_values import count
from gdplan.language.phrases import Phrase, column_name
from gdplan.plan import Planner

MOST_UNITS, MOST_HIDDEN_LAYERS = 8, 4
INPUTS = -1  # their layer, since the model counts from the first that has weights
JUDGING_ROWS = 500


@dataclass(frozen=True)
class Column:
    layer: int
    units: tuple[int, ...]  # those that are drawn
    width: int

    @property
    def is_partial(self) -> bool:
        return len(self.units) < self.width

    def heights(self, pitch: float, gap: float) -> Array:
        """Of the units and then of the dots that stand for the rest, which take up `gap`. The middle is at 0.

        Inputs are numbered, so their dots stand where most are left out.
        """
        count = len(self.units)
        heights = pitch * (np.arange(count) - (count - 1) / 2)
        if not self.is_partial:
            return np.append(heights, 0.0)
        before = int(np.diff([-1, *self.units, self.width]).argmax()) if self.layer == INPUTS else (count + 1) // 2
        heights += np.where(np.arange(count) < before, -gap / 2, gap / 2)
        return np.append(heights, pitch * (before - count / 2))


@dataclass(frozen=True, eq=False)
class Wiring:
    fit: NetworkFit
    columns: tuple[Column, ...]
    probes: Probes
    names: tuple[tuple[Phrase, ...], tuple[Phrase, ...]]  # of the inputs and the outputs that are drawn
    input_symbols: tuple[Phrase, ...]
    scales: tuple[float, ...]  # for each layer, the size of a weight whose wire is three quarters as thick as can be
    notes: tuple[Phrase, ...]
    picture_notes: tuple[Phrase, ...]  # where the units' pictures do not explain themselves
    headings: tuple[tuple[Phrase, Phrase], ...] = ()  # of each column, on the way forward and on the way back

    @classmethod
    def of(cls, planner: Planner, params: Array, most: int = MOST_UNITS, *, from_the_end: bool = False) -> "Wiring":
        """Of a layer with more than `most` units, it takes those that count for most with these parameters.

        Of too many hidden layers it takes the first and the last two; or `from_the_end`, the last three.
        """
        fit, script = planner.run.layered.fit, planner.script
        columns = _columns(fit, params, most, from_the_end)
        inputs, outputs = columns[0], columns[-1]
        symbols = [notation.of(planner.run.lesson).of_term("x", unit, inputs.width).phrase() for unit in inputs.units]
        # A name that only repeats the symbol is left out.
        input_names = tuple(
            () if fit.term_names[unit] == symbol[0].text else column_name(fit.term_names[unit])
            for unit, symbol in zip(inputs.units, symbols, strict=True)
        )
        output_names: tuple[Phrase, ...] = (column_name(fit.data.y_name),)
        if fit.classes:
            names = planner.scatter(params).class_names
            chance = script("network.label_chance", outcome=names[1])
            output_names = tuple(names[unit] for unit in outputs.units) if fit.classes > 2 else (chance,)
        drawn, units = sum(len(each.units) for each in columns), sum(fit.model.widths)
        notes = (script("network.note_part", drawn=count(drawn), units=count(units)),) if drawn < units else ()
        scales = _scales(fit, params)
        probes = Probes.of(fit)
        explained = (script("network.note_rows"),) if probes.kind == "rows" else ()
        return cls(fit, columns, probes, (input_names, output_names), tuple(symbols), scales, notes, explained)

    @cached_property
    def joined(self) -> tuple[int, ...]:
        """The columns whose sources are drawn beside them."""
        layers = list(self.units)
        return tuple(index for index in range(1, len(layers)) if layers[index] == layers[index - 1] + 1)

    @property
    def units(self) -> dict[int, tuple[int, ...]]:
        """Those that are drawn, by layer."""
        return {column.layer: column.units for column in self.columns}

    def column_of(self, layer: int) -> int:
        return list(self.units).index(layer)

    def drawn(self, values: Array, column: int) -> Array:
        """Of a number for each parameter, those of the wires into this column: targets × sources."""
        before, here = self.columns[column - 1 : column + 1]
        return self.fit.model.layers(values)[here.layer].weights[np.ix_(here.units, before.units)]

    def strengths(self, params: Array, column: int) -> Array:
        """From −1 to 1, and in proportion to the weights until they grow large."""
        return np.tanh(self.drawn(params, column) / self.scales[self.columns[column].layer])

    def bias_strengths(self, params: Array, column: int) -> Array:
        """On the scale of the wires into the same units."""
        here = self.columns[column]
        return np.tanh(self.fit.model.layers(params)[here.layer][1][list(here.units)] / self.scales[here.layer])

    def responses(self, params: Array, stretched: float = 0.0) -> list[list[Response]]:
        """Of each column's units. The inputs have none."""
        sums, outputs = self.probes.passed(params)
        hidden = [
            [
                self.probes.hidden_response(sums[each.layer][:, unit], outputs[each.layer][:, unit], stretched)
                for unit in each.units
            ]
            for each in self.columns[1:-1]
        ]
        return [[], *hidden, [self.probes.output_response(sums[-1], outputs[-1], k) for k in self.columns[-1].units]]


def judging_rows(fit: NetworkFit) -> slice:
    """Enough of them to tell what a unit does."""
    return slice(None, None, fit.rows // JUDGING_ROWS + 1)


def influence(fit: NetworkFit, params: Array, layer: int) -> Array:
    """For each unit of the inputs or a hidden layer: how much it makes the next layer's sums vary over the rows."""
    sources = fit.sweep(params, judging_rows(fit)).sources(layer + 1)
    return sources.std(axis=0) * np.abs(fit.model.layers(params)[layer + 1].weights).sum(axis=0)


def _columns(fit: NetworkFit, params: Array, most: int, from_the_end: bool) -> tuple[Column, ...]:
    last = len(fit.hidden)
    layers = list(range(INPUTS, last + 1))
    if from_the_end:
        layers = layers[:1] + layers[1:][-4:]
    elif last > MOST_HIDDEN_LAYERS:
        layers = layers[:2] + layers[-3:]

    def column(layer: int) -> Column:
        width = fit.model.widths[layer + 1]
        if width <= most:
            return Column(layer, tuple(range(width)), width)
        ranked = range(width) if layer == last else np.argsort(-influence(fit, params, layer), kind="stable").tolist()
        return Column(layer, tuple(sorted(ranked[: min(most - 1, 6)])), width)

    return tuple(map(column, layers))


def _scales(fit: NetworkFit, params: Array) -> tuple[float, ...]:
    """One for all layers, unless the units of x or y set a layer apart."""
    own = [float(np.quantile(np.abs(layer.weights), 0.9)) for layer in fit.model.layers(params)]
    typical = float(np.median([each for each in own if each] or [1.0]))
    if all(typical / 12 < each < 12 * typical for each in own if each):
        return (max(typical, 0.7 * max(own)),) * len(own)
    return tuple(each or typical for each in own)
