"""A linear model in miniature: up to two weights and an intercept, on four rows."""

from collections.abc import Iterator

import numpy as np

from gdcore import Dataset, LineFit
from gdcore.models.fit import Fit
from gdplan.explainers.linear import LinearExplainer
from gdplan.language import notation
from gdplan.language.phrases import Formula, Phrase, words
from gdplan.language.script import Script
from gdplan.run import Run
from gdplan.worksheet import costs
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.ground import Ground, Slice
from gdplan.worksheet.miniature import FitMiniature
from gdplan.worksheet.sheet import Answer, Block, Formulas, Question, Table, Task, Text
from gdplan.worksheet.terms import Term, Working, constant, total
from gdplan.worksheet.update import OneStep
from gdplan.worksheet.wording import figure, joined

ROWS, MOST_DIGITS = 4, 5


class LinearMiniature(FitMiniature):
    shape: LineFit
    explainer: LinearExplainer

    def __init__(self, run: Run, script: Script) -> None:
        fit = run.linear.fit
        self.is_polynomial = fit.degree > 1 and _has_a_measurement(fit.data)
        columns = 1 if self.is_polynomial else min(fit.data.columns, 2)
        super().__init__(run, script, columns, reach=2 if self.is_polynomial else 3)
        self.order = list(range(self.shape.size))
        if self.explainer.notation.is_ng and self.explainer.is_intercept(self.order[-1]):
            self.order.insert(0, self.order.pop())
        self.variant = "held" if self.shape.size > 2 else ""

    def _shaped(self, data: Dataset, settings: dict) -> LineFit:
        fit = self.run.linear.fit
        held, hold = ~np.isnan(fit.model.held), {}
        if fit.has_intercept and held[-1]:
            hold = {"b": 1.0}
        elif len(fit.model.terms) == 1 and held[0]:
            hold = {"w": 1.0}
        return LineFit(data, intercept=fit.has_intercept, degree=2 if self.is_polynomial else 1, hold=hold, **settings)

    def ground(self, draw: Draw) -> Ground:
        size = self.shape.size
        axes = [0, size - 1] if size > 1 else [0]
        return self.ground_along(draw, [each for each in self.order if each in axes], np.zeros(size))

    def step(self, draw: Draw) -> Question:
        data, loss = self.rows.some(draw, ROWS), self.shape.loss
        fit = self.on(data)
        start = draw.signed((0.5, 1) if loss.classes else (1, 2, 3) if fit.size < 3 else (1, 2), fit.size)
        sizes = np.abs(fit.errors(start))
        told_apart = np.column_stack([data.x, data.y]) if loss.classes or self.rows.has_few_places else data.x
        draw.needs(loss.shape != "absolute" or sizes.all())
        draw.wants(
            all(
                len(set(column)) >= min(3, len(set(pool))) for column, pool in zip(data.x.T, self.rows.x.T, strict=True)
            )
        )
        draw.wants(len(np.unique(told_apart, axis=0)) == ROWS and sizes.all() and sizes.max() <= 9)
        draw.wants(not loss.classes or 0 < np.abs(fit.scores(start)).min() <= np.abs(fit.scores(start)).max() <= 3)
        draw.wants(loss.shape != "huber" or sizes.min() < loss.delta < sizes.max())
        return RowByRow(self, draw, fit, start).question(draw)


def _has_a_measurement(data: Dataset) -> bool:
    """As against columns of two values, whose squares add nothing."""
    return any(len(np.unique(column)) > 2 for column in data.x.T)


class RowByRow:
    """The working of one step, as a table with a line for each row."""

    def __init__(self, small: LinearMiniature, draw: Draw, fit: Fit, start: np.ndarray) -> None:
        self.small, self.say, self.model, self.fit, self.start = small, small.say, small.explainer, fit, start
        self.working = Working()
        self.coefficients = small.shape.model.coefficients(start)
        self.terms = len(small.shape.model.terms)
        self.batch = np.arange(ROWS)
        if batches := small.method.batches:
            self.batch = np.sort(draw.random.permutation(ROWS)[: min(batches.size, 2)])
        self.table = [self._row(row) for row in range(ROWS)]
        self.loss = self.working.found(self._loss(), float(fit.value(start)))
        slopes = fit.batch_gradient(start, self.batch) - fit.penalty.lasso * np.sign(start)
        draw.wants(np.abs(slopes).min() > 0.02)
        draw.wants_new(*slopes.round(3), *(start if fit.loss.shape == "absolute" else ()))  # whose slopes are few
        self.gradient = [self.working.found(self._derivative(each), slopes[each]) for each in small.order]
        rates = (0.2, 0.5) if fit.loss.shape != "squared" else (0.05, 0.1) if fit.loss.averaged else (0.01, 0.02)
        lr = draw.one_of((0.1, 0.2) if small.method.optimiser.adaptive else rates)
        along = Slice(fit, small.order, start)
        self.update = OneStep(draw, small.method, along, small.symbols(small.order), self.working, self.gradient, lr)

    def question(self, draw: Draw) -> Question:
        say, small, working = self.say, self.small, self.working
        draw.wants(working.most_digits <= MOST_DIGITS)
        inputs = [say.script.values[f"t{term}"] for term in range(self.terms)]
        first = [say.line(name, working, term) for name, term in self.table[0].items()]
        derivatives = [notation.partial("{L}", f"{{c{self.model.coefficient(each)}}}") for each in small.order]
        blocks: list[Block] = [
            say("rows", "made_up" if small.rows.made_up else "") + small.meanings(inputs) + self._remarks(inputs),
            Formulas(tuple(map(say.maths, self._definitions()))),
            Task(say("table", point=self._point())),
            self._table(inputs),
            Answer((say("first_row"), *first), columns=0),
            Answer((say.line("{L}", working, self.loss),), room=1.5),
            Task(self._asking_for_gradient()),
            Formulas(tuple(self._in_symbols(left, each) for left, each in zip(derivatives, small.order, strict=True))),
            Answer(
                tuple(say.line(left, working, each) for left, each in zip(derivatives, self.gradient, strict=True)),
                room=1 + len(derivatives) / 2,
            ),
            *self.update.blocks(say, "lone" if self.fit.size == 1 else ""),
        ]
        return Question(say("step_title"), tuple(blocks))

    def _row(self, row: int) -> dict[str, Term]:
        """By the templates of the table's headings."""
        fit, working, loss, start = self.fit, self.working, self.fit.loss, self.start
        products = (
            working.given(self.coefficients[each]) * working.given(fit.inputs[row, each])
            if each < self.terms
            else working.given(self.coefficients[each])
            for each in self.model.written
            if each is not None
        )
        predicted = working.found(total(products), fit.scores(start)[row])
        cells = {}
        if loss.classes:
            cells["{z}"] = predicted
            predicted = working.found(costs.sigmoid(predicted), fit.predictions(start)[row])
        actual, error_is = fit.targets[row], fit.errors(start)[row]
        error = working.found(predicted - working.given(actual), error_is)
        cost = costs.cost(loss, predicted, error, actual=actual, error_is=error_is)
        cost_is = loss.cost(fit.scores(start), fit.targets)[row] / loss.factor
        cells |= {"{y_hat}": predicted, "{e}": error, self.model.cost.symbols: working.found(cost, cost_is)}
        pull = self.model.cost.pull
        if pull != "{e}":
            cells[pull] = working.found(costs.pull(loss, error))
        for parameter in self.model.weights:
            factor = working.given(fit.inputs[row, self.model.coefficient(parameter)])
            cells[self._share(parameter)] = working.found(cells[pull] * factor)
        return cells

    def _share(self, parameter: int) -> str:
        """A row's part in the derivative by this parameter."""
        pull = self.model.cost.pull
        return pull if self.model.is_intercept(parameter) else f"{pull} thin {self.model.factor(parameter)}"

    def _over_rows(self, terms: list[Term], factor: float) -> Term:
        divisor = len(terms) if self.fit.loss.averaged else 1
        top, bottom = (1, 2 * divisor) if factor == 0.5 else (factor, divisor)
        if top == bottom == 1:
            return total(terms)
        return (constant(top) / constant(bottom) if bottom > 1 else constant(top)) * total(terms)

    def _loss(self) -> Term:
        shape, given = self.small.shape, self.working.given
        loss = self._over_rows([row[self.model.cost.symbols] for row in self.table], shape.loss.factor)
        weights = [given(each) for each in self.coefficients[: self.terms]]
        if shape.ridge:
            loss += given(shape.ridge) * total(each ** constant(2) for each in weights)
        if shape.lasso:
            loss += given(shape.lasso) * total(each.through("abs(%s)", abs) for each in weights)
        return loss

    def _derivative(self, parameter: int) -> Term:
        shares = [self.table[row][self._share(parameter)] for row in self.batch]
        derivative, given = self._over_rows(shares, self.fit.loss.pull_factor), self.working.given
        if ridge := self.fit.penalty.ridge[parameter]:
            derivative += constant(2) * given(ridge) * given(self.start[parameter])
        return derivative

    def _in_symbols(self, left: str, parameter: int) -> Formula:
        shape, whole = self.small.shape, len(self.batch) == ROWS
        factor = notation.over_rows(shape, f"{shape.loss.pull_factor:g}", "{N}" if whole else "{B_}")
        ridge = "+ 2 times {ridge} thin {w}" if self.fit.penalty.ridge[parameter] else ""
        template = f"{left} = {factor} {'{sum_rows}' if whole else 'sum'} {self._share(parameter)} {ridge}"
        return self.say.maths(template, w=self.model.symbol(parameter, None), **self.small.strengths())

    def _definitions(self) -> list[str]:
        model, loss = self.model, self.fit.loss
        if loss.classes:
            lines = [f"{{z}} = {model.score()}", "{y_hat} = sigma({z})", *costs.definitions(loss)]
            lines += ["{e} = {y_hat} - {y}", f"ell = {costs.LOG_LOSS}"]
        else:
            lines = [f"{{y_hat}} = {model.score()}", "{e} = {y_hat} - {y}", *costs.definitions(loss)]
        return [*lines, f"{{L}} = {model.loss()}"]

    def _remarks(self, inputs: list[Phrase]) -> Phrase:
        shape, say = self.small.shape, self.say
        remarks = [say("square", first=inputs[0], second=inputs[-1])] if self.small.is_polynomial else []
        if shape.ridge or shape.lasso:
            variant = "both" if shape.ridge and shape.lasso else ""
            remarks.append(
                say("penalty", variant, strength=figure(shape.ridge or shape.lasso), **self.small.strengths())
            )
        for index in np.flatnonzero(~np.isnan(shape.model.held)):
            remarks.append(say("held", name=say.script.values[f"c{index}"], value=figure(self.coefficients[index])))
        return joined(" ", [(), *remarks])

    def _point(self) -> Phrase:
        order = self.small.order
        return self.say.point(self.small.symbols(order), self.start[order])

    def _asking_for_gradient(self) -> Phrase:
        rows = [figure(row + 1) for row in self.batch.tolist()]
        variant = {1: "row", 2: "batch"}.get(len(rows), "")
        prompt = self.say("gradient", variant, first=rows[0], second=rows[-1])
        return prompt + (words(" ") + self.say("without_lasso") if self.fit.shrinkage is not None else ())

    def _table(self, inputs: list[Phrase]) -> Table:
        say = self.say
        head: list[Text] = [say("row"), *inputs, say.script.values["y"], *map(say.maths, self.table[0])]
        rows: Iterator[tuple[Text | Answer, ...]] = (
            (
                figure(row + 1),
                *map(figure, self.fit.inputs[row, : self.terms]),
                figure(self.fit.targets[row]),
                *(Answer((self.working.text(term),)) for term in cells.values()),
            )
            for row, cells in enumerate(self.table)
        )
        return Table(tuple(head), tuple(rows))
