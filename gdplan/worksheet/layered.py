"""A network in miniature, with two hidden units; or softmax. One row goes forward and back."""

import math
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdcore import Dataset, NetworkFit
from gdcore.models.fit import Fit
from gdplan.language import notation
from gdplan.language.phrases import Phrase, plain, words
from gdplan.language.script import Script
from gdplan.run import Run
from gdplan.worksheet import costs
from gdplan.worksheet.draw import Draw, Item
from gdplan.worksheet.ground import Ground, Slice
from gdplan.worksheet.miniature import FitMiniature
from gdplan.worksheet.sheet import Answer, Block, Diagram, Formulas, Question, Table, Task
from gdplan.worksheet.terms import Term, Working, constant, total
from gdplan.worksheet.update import OneStep
from gdplan.worksheet.wording import figure

UNITS, MOST_ASKED, MOST_DIGITS = 2, 9, 6


class Bend(NamedTuple):
    """An activation. Its slope is in terms of its output, which stands as %s."""

    value: str
    slope: str
    compute_slope: Callable[[float], float]


BENDS = {
    "tanh": Bend("tanh(%s)", "(1 - %s^2)", lambda a: 1 - a * a),
    "sigmoid": Bend("sigma(%s)", "%s times (1 - %s)", lambda a: a * (1 - a)),
    "relu": Bend("max(0 comma %s)", 'op("sign")(%s)', lambda a: float(a > 0)),
}


class LayeredMiniature(FitMiniature):
    shape: NetworkFit
    variant = "held"

    def __init__(self, run: Run, script: Script) -> None:
        super().__init__(run, script, columns=min(run.layered.fit.data.columns, 2), reach=2)
        self.notation = notation.of(run.lesson)

    def _shaped(self, data: Dataset, settings: dict) -> NetworkFit:
        fit = self.run.layered.fit
        return NetworkFit(data, (UNITS,) if fit.hidden else (), fit.model.activation.name, **settings)

    def ground(self, draw: Draw) -> Ground:
        """Along a weight and a bias of the last layer, where there is one valley."""
        model, last = self.shape.model, len(self.shape.hidden)
        axes = self.in_order([model.index(last, 0, 0), model.index(last, 0, None)])
        return self.ground_along(draw, axes, self._weights(draw))

    def in_order(self, parameters: Iterable[int]) -> list[int]:
        """As they are shown: under ng, each unit's bias leads its weights."""

        def rank(parameter: int) -> tuple[int, int, int]:
            layer, unit, source = self.shape.model.place(parameter)
            return layer, unit, -1 if source is None else source

        return sorted(parameters, key=rank if self.notation.is_ng else None)

    def step(self, draw: Draw) -> Question:
        fit, start = copy(self.shape), self._weights(draw)
        Fit.__init__(fit, fit.model, self.rows.some(draw, 1), fit.loss, fit.penalty)
        sweep = fit.sweep(start)
        draw.needs(all(each.all() for each in sweep.sums[:-1]) and fit.errors(start).all())
        draw.wants(fit.inputs.all() and np.abs(sweep.sums[0]).max() <= (1.5 if fit.hidden else 2.5))
        draw.wants(np.abs(sweep.gradients).min() > 0.01 and sweep.sums[-1].all())
        draw.wants_new(*sweep.gradients[0].round(3))
        return Pass(self, draw, fit, start).question(draw)

    def _weights(self, draw: Draw) -> np.ndarray:
        return draw.signed((0.5, 1), self.shape.size)


class Pass:
    """Forward, back, and a step for two of the parameters."""

    def __init__(self, small: LayeredMiniature, draw: Draw, fit: NetworkFit, start: np.ndarray) -> None:
        self.small, self.say, self.fit, self.model, self.start = small, small.say, fit, fit.model, start
        self.working, self.sweep, self.last = Working(), fit.sweep(start), len(fit.hidden)
        self.notation, self.bend = small.notation, BENDS[fit.model.activation.name]
        self.params = [self.working.given(each) for each in start]
        self.forward: list[tuple[Phrase, Term]] = []
        self.sources = [[self.working.given(each) for each in fit.inputs[0]]]
        for layer in range(self.last + 1):
            self._go_through(layer)
        self.deltas = self._go_back()
        everything = small.in_order(range(fit.size))
        self.asked = [each for each in everything if fit.size <= MOST_ASKED or self.model.place(each).unit == 0]
        slopes = fit.gradient(start) - fit.penalty.lasso * np.sign(start)
        self.gradient = {each: self._derivative(each, slopes[each]) for each in self.asked}
        moved = small.in_order([0, self.model.index(self.last, 0, None)])
        self.update = OneStep(
            draw,
            small.method,
            Slice(fit, moved, start),
            small.symbols(moved),
            self.working,
            [self.gradient[each] for each in moved],
            draw.one_of((0.1, 0.2, 0.5) if fit.classes else (0.05, 0.1)),
        )

    def question(self, draw: Draw) -> Question:
        say, small, working, fit = self.say, self.small, self.working, self.fit
        draw.wants(working.most_digits <= MOST_DIGITS)
        inputs = self._names(-1)
        actual = fit.data.y[0] + (1 if fit.classes > 2 else 0)
        row = say.point((*inputs, say.script.values["y"]), np.append(fit.inputs[0], actual))
        opening = say("network", "" if fit.hidden else "softmax")
        opening += words(" ") + say("one_row", "made_up" if small.rows.made_up else "", point=row)
        order = small.in_order(range(fit.size))
        values = Table(small.symbols(order), (tuple(map(figure, self.start[order])),))
        deltas = [
            say.line("{name}", working, term, name=self._unit("delta", layer, unit))
            for layer in range(self.last, -1, -1)
            for unit, term in enumerate(self.deltas[layer])
        ]
        gradient = [
            say.maths(
                f"{notation.partial('{L}', '{w}')} = {working.steps(term) if self.model.is_weight[each] else '{bare}'}",
                w=small.explainer.symbol(each, None),
                bare=working.text(term),
                **working.numbers,
            )
            for each, term in self.gradient.items()
        ]
        blocks: list[Block] = [
            opening + small.meanings(inputs),
            Diagram(tuple(self._names(layer) for layer in range(-1, self.last + 1)), (self._definitions(),)),
            values,
            Task(say("forward")),
            Answer(tuple(say.line("{name}", working, term, name=name) for name, term in self.forward), 2.5, columns=0),
            Task(say("backward")),
            self._backward_rules(),
            Answer(tuple(deltas), room=1.5, columns=0),
            Task(self._asking_for_gradient()),
            Answer(tuple(gradient), room=2.5, columns=0),
            *self.update.blocks(say, "two"),
        ]
        return Question(say("pass_title"), tuple(blocks))

    def _go_through(self, layer: int) -> None:
        working, index, fit, outputs = self.working, self.model.index, self.fit, self.sweep.outputs[layer][0]
        sums = []
        for unit, true in enumerate(self.sweep.sums[layer][0]):
            products = [self.params[index(layer, unit, j)] * each for j, each in enumerate(self.sources[layer])]
            sums.append(working.found(total(self._with_bias(products, self.params[index(layer, unit, None)])), true))
        names = self._names(layer)
        if layer == self.last and not fit.classes:
            results = sums
        else:
            self.forward += [(self._unit("score", layer, unit), each) for unit, each in enumerate(sums)]
            results = [working.found(*pair) for pair in zip(self._bent(layer, sums), outputs, strict=True)]
        self.forward += zip(names, results, strict=True)
        self.sources.append(results)

    def _with_bias(self, products: list[Item], bias: Item) -> list[Item]:
        return [bias, *products] if self.notation.is_ng else [*products, bias]

    def _bent(self, layer: int, sums: list[Term]) -> list[Term]:
        if layer < self.last:
            return [
                each.through(self.bend.value, lambda z: float(self.model.activation.value(np.array([z]))[0]))
                for each in sums
            ]
        if len(sums) == 1:
            return [costs.sigmoid(sums[0])]
        raised = [each.through("exp(%s)", math.exp) for each in sums]
        return [each / total(raised) for each in raised]

    def _go_back(self) -> dict[int, list[Term]]:
        fit, working, loss, outputs = self.fit, self.working, self.fit.loss, self.sources[-1]
        targets = np.atleast_1d(fit.targets[0])
        errors = [each - working.given(target) for each, target in zip(outputs, targets, strict=True)]
        if fit.classes > 2:
            cost = costs.minus_log(outputs[int(fit.data.y[0])])
        else:
            cost = costs.cost(loss, outputs[0], errors[0], actual=targets[0], error_is=float(fit.errors(self.start)[0]))
        cost = cost if loss.factor == 1 else constant(1) / constant(2) * cost
        self.forward.append((self.notation.write("row_loss"), working.found(cost, float(fit.data_loss(self.start)))))
        pulls = [constant(2) * each if loss.pull_factor == 2 else costs.pull(loss, each) for each in errors]
        deltas = {self.last: [working.found(*pair) for pair in zip(pulls, self.sweep.by_sum[-1][0], strict=True)]}
        if fit.hidden:
            deltas[0] = []
            for unit, output in enumerate(self.sources[1]):
                back = total(self.params[self.model.index(1, k, unit)] * each for k, each in enumerate(deltas[1]))
                slope = output.through(self.bend.slope, self.bend.compute_slope)
                deltas[0].append(working.found(back * slope, self.sweep.by_sum[0][0, unit]))
        return deltas

    def _derivative(self, parameter: int, true_value: float) -> Term:
        layer, unit, source = self.model.place(parameter)
        if source is None:
            return self.deltas[layer][unit]
        derivative = self.deltas[layer][unit] * self.sources[layer][source]
        if self.fit.ridge:
            derivative += constant(2) * self.working.given(self.fit.ridge) * self.params[parameter]
        return self.working.found(derivative, true_value)

    def _unit(self, quantity: str, layer: int, unit: int) -> Phrase:
        alone = self.model.widths[layer + 1] == 1
        whole = self.notation.symbol(quantity, "" if alone else str(unit + 1))
        return replace(whole, row=str(layer + 1) if self.fit.hidden else "").phrase()

    def _names(self, layer: int) -> tuple[Phrase, ...]:
        """Of its outputs. The inputs are layer −1."""
        count = self.model.widths[layer + 1]
        if layer < 0:
            return tuple(self.notation.of_term("x", unit, count).phrase() for unit in range(count))
        if layer < self.last:
            return tuple(self._unit("activation", layer, unit) for unit in range(count))
        if count == 1:
            return (self.say.script.values["y_hat"],)
        return tuple(notation.letter(plain(self.say.script.values["p_"]), str(unit + 1)) for unit in range(count))

    @cached_property
    def _first_units(self) -> dict[str, Phrase]:
        """The symbols in the formulas of each layer's first unit, and of the way back to the first hidden one."""
        values: dict[str, Phrase] = {}
        for layer in range(self.last + 1):
            values |= {f"z{layer}": self._unit("score", layer, 0), f"out{layer}": self._names(layer)[0]}
            values |= {f"in{layer}_{j}": each for j, each in enumerate(self._names(layer - 1))}
        for each, (layer, unit, source) in enumerate(self.model.places):
            values[f"p{layer}_{unit}_{source}"] = self.small.explainer.symbol(each, None)
            values |= {
                f"delta{layer}_{unit}": self._unit("delta", layer, unit),
                f"z_{unit}": self._unit("score", layer, unit),
            }
        return values

    def _definitions(self) -> Formulas:
        fit, lines = self.fit, []
        for layer, sources in enumerate(self.model.widths[:-1]):
            products = [f"{{p{layer}_0_{j}}} {{in{layer}_{j}}}" for j in range(sources)]
            left = "{y_hat}" if layer == self.last and not fit.classes else f"{{z{layer}}}"
            lines.append(f"{left} = " + " + ".join(self._with_bias(products, f"{{p{layer}_0_None}}")))
            if layer < self.last:
                lines.append(f"{{out0}} = {self.bend.value.replace('%s', '{z0}')}")
        if fit.classes > 2:
            lines += [f"{{out{self.last}}} = frac(exp({{z_0}}), exp({{z_0}}) + exp({{z_1}}) + exp({{z_2}}))"]
            lines += ["ell = -ln attach({p_}, br: {y})"]
        elif fit.classes:
            lines += ["{y_hat} = sigma({z_0})", f"ell = {costs.LOG_LOSS}"]
        else:
            half = "" if fit.loss.factor == 1 else "inline(1/2)"
            lines += ["{e} = {y_hat} - {y}", f"ell = {half} {notation.COSTS[fit.loss.shape].symbols}"]
        lines += costs.definitions(fit.loss)
        if fit.hidden and self.model.activation.name == "sigmoid" and fit.classes != 2:
            lines.append(costs.SIGMOID)
        return Formulas(tuple(self.say.maths(each, **self._first_units) for each in lines))

    def _backward_rules(self) -> Formulas:
        fit, last = self.fit, self.last
        if fit.classes > 2:
            right = f"cases({{out{last}}} - 1 & quad {{y}} = 1, {{out{last}}} & quad {{y}} != 1)"
        elif fit.classes:
            right = "{y_hat} - {y}"
        else:
            right = ("2 " if fit.loss.pull_factor == 2 else "") + notation.COSTS[fit.loss.shape].pull
        lines = [f"{{delta{last}_0}} = {right}"]
        if fit.hidden:
            back = " + ".join(f"{{p1_{k}_0}} {{delta1_{k}}}" for k in range(self.model.widths[-1]))
            slope = self.bend.slope.replace("%s^2", "(%s)^2").replace(" times", "").replace("%s", "{out0}")
            lines.append(f"{{delta0_0}} = {f'({back})' if fit.classes > 2 else back} thin {slope}")
        return Formulas(tuple(self.say.maths(each, **self._first_units) for each in lines))

    def _asking_for_gradient(self) -> Phrase:
        say, fit = self.say, self.fit
        prompt = say("derivatives", "" if len(self.asked) == fit.size else "first_units")
        prompt += words(" ") + say("whole_loss", "ridge" if fit.ridge else "", **self.small.strengths())
        return prompt + (words(" ") + say("without_lasso") if fit.lasso else ())
