"""Backpropagation's working as formulas, each with the wires that it is about."""

from dataclasses import dataclass

from gdcore.models.network import Place
from gdplan.language.named_values import count
from gdplan.language.notation import partial
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role
from gdplan.working.network.backprop import Backprop, delta, output
from gdplan.working.network.spotlight import Spotlight, Writer, weight_role

#: The derivative of a row's cost by its score, with ERROR in place of the error.
PULLS = {"absolute": 'op("sign")(ERROR)', "huber": 'op("clip")(ERROR)'}
COSTS = {"squared": "(ERROR)^2", "absolute": "abs(ERROR)", "huber": 'op("Huber")(ERROR)'}


@dataclass(frozen=True)
class Route:
    """One path, as the picture has it."""

    wires: tuple[Place, ...]
    numbers: tuple[str, ...]  # of its links
    roles: tuple[Role, ...]
    product: str


@dataclass(frozen=True)
class Link:
    derivative: Formula
    name: Phrase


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
                self._roles(path.links),
                shown[path.product],
            )
            for path in self.working.paths
        )

    def links(self) -> tuple[Link, ...]:
        chain = [("{weight}", self._sum(self.layer), "input")]
        for layer in range(self.layer, self.last):
            chain.append((self._sum(layer), self._output(layer), "bend"))
            chain.append((self._output(layer), self._sum(layer + 1), "weight"))
        chain.append((self._sum(self.last), "{cost}", "cost"))
        return tuple(
            Link(self.writer.formula(partial(after, before)), self.script(f"backprop.label_{name}"))
            for before, after, name in chain
        )

    def last_link(self) -> tuple[Formula, Formula]:
        """The row's loss in symbols, and its derivative by the last sum."""
        loss, score, error = self.writer.fit.loss, self._sum(self.last), "{y_hat} - {y}"
        derivative = self._pull(error)
        if loss.shape == "softmax":
            cost = f'- inline(sum) {{y}} ln {{y_hat}} comma quad {{y_hat}} = op("softmax")({score})'
        elif loss.shape == "logistic":
            yes = self.working.values["actual"]
            cost = f"- ln({'{y_hat}' if yes else '1 - {y_hat}'}) comma quad {{y_hat}} = sigma({score})"
            outer = "frac(-1, {y_hat})" if yes else "frac(1, 1 - {y_hat})"
            derivative = f"{outer} dot {{y_hat}} (1 - {{y_hat}}) = {derivative}"
        else:
            half = "" if loss.factor == 1 else "inline(1/2) "
            cost = f"{half}{COSTS[loss.shape].replace('ERROR', error)} comma quad {{y_hat}} = {score}"
        formula = self.writer.formula
        return formula(f"{{cost}} = {cost}"), formula(f"{partial('{cost}', score)} = {derivative}")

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
        writer, unit = self.writer, self.working.paths[0].units[-1]
        numbers = self._pull(f"{self._taken(0, output(self.last, unit))} - {writer.value('actual', guarded=True)}")
        symbols = f"{partial('{cost}', self._sum(self.last))} = {self._pull('{y_hat} - {y}')}"
        lines = self._lines(self._delta(self.last), symbols, numbers, delta(self.last, unit))
        return Spotlight((self.last, unit), (), lines, (Place(self.last, unit, None),))

    def one_layer_back(self) -> Spotlight:
        """For a weight that is two layers from the only output."""
        path, layer = self.working.paths[0], self.layer + 1
        slope, weight, later = path.links[3:]
        symbols = f"{self._delta(self.last)} dot {self._weight(self.last)} dot {self._bend(layer)}"
        numbers = f"{self._taken(0, later)} dot {self._taken(1, weight)} dot {self._slope(slope)}"
        lines = self._lines(self._delta(layer), symbols, numbers, delta(layer, path.units[2]))
        wire = Place(self.last, 0, path.units[2]), self.working.shown[weight]
        return Spotlight((layer, path.units[2]), (wire,), lines, (Place(self.last, 0, None), wire[0]))

    def at_meeting(self) -> Spotlight:
        writer, working, layer = self.writer, self.working, self.layer
        symbols = f"{self._delta(layer + 1)} dot {self._weight(layer + 1)}"
        numbers = " + ".join(
            f"{self._taken(2 * index, delta(layer + 1, path.units[2]))} dot {self._taken(2 * index + 1, path.links[2])}"
            for index, path in enumerate(working.paths)
        )
        if others := working.path_count - len(working.paths):
            numbers += writer.named(working.OTHER_UNITS, self.script("backprop.label_other_units", count=count(others)))
        if working.path_count > 1:
            symbols, numbers = f"\\[inline(sum) {symbols}\\]", rf"\[{numbers}\]"
        slope = self._slope(working.paths[0].links[1])
        lines = self._lines(
            self._delta(layer), f"{symbols} dot {self._bend(layer)}", f"{numbers} dot {slope}", delta(layer, self.unit)
        )
        wires = tuple(
            (Place(layer + 1, path.units[2], self.unit), working.shown[path.links[2]]) for path in working.paths
        )
        taken = tuple(each for wire, _ in wires for each in (wire._replace(source=None), wire))
        return Spotlight((layer, self.unit), wires, lines, taken)

    def at_weight(self) -> Spotlight:
        writer, working = self.writer, self.working
        source = self._output(self.layer - 1) if self.layer else writer.slot(writer.notation.write("x"))
        numbers = f"{self._taken(0, delta(self.layer, self.unit))} dot {self._taken(1, working.paths[0].links[0])}"
        lines = self._lines(self.by_weight, f"{self._delta(self.layer)} dot {source}", numbers, working.SHARE)
        taken = Place(self.layer, self.unit, None), Place(self.layer - 1, working.source, None)
        return Spotlight((self.layer, self.unit), (), lines, taken)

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
        worked = f"«equals:=» {numbers} = «result:{self.writer.value(result)}»"
        return self.writer.formula(f"{name} «equals:=» {symbols}"), self.writer.formula(worked)

    def _slope(self, name: str) -> str:
        """The diagram does not show it, so it has the name that it had along the path."""
        return self.writer.named(name, self.script("backprop.label_bend"), leading=True)

    def _taken(self, index: int, name: str) -> str:
        return f"«taken{index}:{self.writer.value(name, guarded=index > 0)}»"

    def _pull(self, error: str) -> str:
        loss = self.writer.fit.loss
        return PULLS.get(loss.shape, "2 (ERROR)" if loss.pull_factor == 2 else "ERROR").replace("ERROR", error)

    def _roles(self, links: tuple[str, ...]) -> tuple[Role, ...]:
        between = (role for name in links[2:-1:2] for role in (Role.INK, weight_role(self.working.shown[name])))
        return Role.PREDICTION if self.layer else Role.INK, *between, Role.LOSS

    def _sum(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("score", layer))

    def _output(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("activation", layer, Role.PREDICTION))

    def _weight(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("weight", layer))

    def _delta(self, layer: int) -> str:
        return self.writer.slot(self.writer.of_layer("delta", layer, Role.LOSS))

    def _bend(self, layer: int) -> str:
        return f"attach({self.writer.bend}, tr: prime) ({self._sum(layer)})"
