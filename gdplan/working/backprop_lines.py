"""Backpropagation's working as formulas, each with the wires that it is about."""

from dataclasses import dataclass

from gdcore.models.network import Place
from gdplan.language.named_values import count
from gdplan.language.notation import partial
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role
from gdplan.working.backprop import Backprop, delta, output
from gdplan.working.spotlight import Spotlight, Writer

#: The derivative of a row's cost by its score, with ERROR in place of the error.
PULLS = {"absolute": 'op("sign")(ERROR)', "huber": 'op("clip")(ERROR)'}


@dataclass(frozen=True)
class Route:
    """One path, as the picture has it."""

    wires: tuple[Place, ...]
    numbers: tuple[str, ...]  # of its links
    product: str


@dataclass(frozen=True)
class Link:
    derivative: Formula
    name: Phrase
    role: Role


class BackpropLines:
    def __init__(self, writer: Writer, working: Backprop) -> None:
        self.writer, self.working, self.script = writer, working, writer.planner.script
        self.layer, self.unit, self.last = working.place.layer, working.place.unit, working.last
        self.by_weight = partial("{cost}", "{weight}")

    def routes(self) -> tuple[Route, ...]:
        shown = self.working.shown
        return tuple(
            Route(
                tuple(
                    Place(layer, unit, source)
                    for layer, (source, unit) in enumerate(zip(path.units, path.units[1:], strict=False), self.layer)
                ),
                tuple(shown[link] for link in path.links),
                shown[path.product],
            )
            for path in self.working.paths
        )

    def links(self) -> tuple[Link, ...]:
        first = Role.PREDICTION if self.layer else Role.INK
        chain = [("{weight}", self._sum(self.layer), "input", first)]
        for layer in range(self.layer, self.last):
            chain.append((self._sum(layer), self._output(layer), "bend", Role.INK))
            chain.append((self._output(layer), self._sum(layer + 1), "weight", Role.SLOPE))
        chain.append((self._sum(self.last), "{cost}", "cost", Role.LOSS))
        return tuple(
            Link(self.writer.formula(partial(after, before)), self.script(f"backprop.label_{name}"), role)
            for before, after, name, role in chain
        )

    def sum_of_paths(self) -> Formula:
        """Each path's product is the term `path0`, `path1` and so on; `rest` and `total` follow."""
        writer, working = self.writer, self.working
        terms = [
            f"«plus{index}:{'+' if index else ''}» «path{index}:{writer.value(path.product, guarded=index > 0)}»"
            for index, path in enumerate(working.paths)
        ]
        if others := working.path_count - len(working.paths):
            name = self.script("backprop.label_other_paths", count=count(others))
            terms.append(f"«rest:{writer.named(working.OTHER_PATHS, name)}»")
        total = f"«total:= {writer.value(working.SHARE)}»"
        return writer.formula(f"«start:{{d}} {{cost}} slash {{d}} {{weight}} =» {' '.join(terms)} {total}")

    def at_output(self) -> Spotlight:
        writer, loss, unit = self.writer, self.writer.fit.loss, self.working.paths[0].units[-1]
        pull = PULLS.get(loss.shape, "2 (ERROR)" if loss.pull_factor == 2 else "ERROR")
        numbers = f"{writer.value(output(self.last, unit))} - {writer.value('actual', guarded=True)}"
        symbols = f"{partial('{cost}', self._sum(self.last))} = {pull.replace('ERROR', '{y_hat} - {y}')}"
        lines = self._lines(self._delta(self.last), symbols, pull.replace("ERROR", numbers), delta(self.last, unit))
        return Spotlight((self.last, unit), (), lines)

    def one_layer_back(self) -> Spotlight:
        """For a weight that is two layers from the only output."""
        path, layer = self.working.paths[0], self.layer + 1
        slope, weight, later = path.links[3:]
        symbols = f"{self._delta(self.last)} dot {self._weight(self.last)} dot {self._bend(layer)}"
        numbers = self.writer.product((later, weight, slope))
        lines = self._lines(self._delta(layer), symbols, numbers, delta(layer, path.units[2]))
        wire = Place(self.last, 0, path.units[2]), self.working.shown[weight]
        return Spotlight((layer, path.units[2]), (wire,), lines)

    def at_meeting(self) -> Spotlight:
        writer, working, layer = self.writer, self.working, self.layer
        symbols = f"{self._delta(layer + 1)} dot {self._weight(layer + 1)}"
        numbers = writer.sum([(delta(layer + 1, path.units[2]), path.links[2]) for path in working.paths])
        if others := working.path_count - len(working.paths):
            numbers += writer.named(working.OTHER_UNITS, self.script("backprop.label_other_units", count=count(others)))
        if working.path_count > 1:
            symbols, numbers = f"\\[inline(sum) {symbols}\\]", rf"\[{numbers}\]"
        slope = writer.value(working.paths[0].links[1], guarded=True)
        lines = self._lines(
            self._delta(layer), f"{symbols} dot {self._bend(layer)}", f"{numbers} dot {slope}", delta(layer, self.unit)
        )
        wires = tuple(
            (Place(layer + 1, path.units[2], self.unit), working.shown[path.links[2]]) for path in working.paths
        )
        return Spotlight((layer, self.unit), wires, lines)

    def at_weight(self) -> Spotlight:
        writer, working = self.writer, self.working
        source = self._output(self.layer - 1) if self.layer else writer.slot(writer.notation.write("x"))
        numbers = writer.product((delta(self.layer, self.unit), working.paths[0].links[0]))
        lines = self._lines(self.by_weight, f"{self._delta(self.layer)} dot {source}", numbers, working.SHARE)
        return Spotlight((self.layer, self.unit), (), lines)

    def over_rows(self) -> Formula:
        writer, working, fit = self.writer, self.working, self.writer.fit
        numbers = writer.named(working.SHARE, self.script("backprop.label_this_row"), leading=True)
        if others := len(working.rows) - 1:
            numbers += writer.named(working.OTHER_ROWS, self.script("backprop.label_other_rows", count=count(others)))
        if fit.loss.averaged and others:
            numbers = rf"frac(1, {writer.slot(count(others + 1))}) thin \[{numbers}\]"
        if fit.penalty:
            numbers += writer.named(working.PENALTY, self.script("backprop.label_penalty"))
        return writer.formula(f"{partial('{L}', '{weight}')} = {numbers} = {writer.value(working.TOTAL)}")

    def _lines(self, name: str, symbols: str, numbers: str, result: str) -> tuple[Formula, Formula]:
        writer = self.writer
        return writer.formula(f"{name} = {symbols}"), writer.formula(f"= {numbers} = {writer.value(result)}")

    def _sum(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("score", layer))

    def _output(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("activation", layer, Role.PREDICTION))

    def _weight(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("weight", layer, Role.SLOPE))

    def _delta(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("delta", layer, Role.LOSS))

    def _bend(self, layer: int) -> str:
        return f"attach({self.writer.bend}, tr: prime) ({self._sum(layer)})"
