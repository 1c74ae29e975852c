"""The lecture on a linear model: a line, a polynomial, or a weighted sum of many columns."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gdcore import LineFit
from gdcore.arrays import Array, magnitude
from gdcore.models.terms import term_values
from gdplan.explainers.explainer import LINEAR, ROWS, TWO_PARAMETERS
from gdplan.explainers.fit import FitExplainer
from gdplan.geometry.plots.scatter import ScatterKind
from gdplan.language import notation
from gdplan.language.numerals import agreeing, numeral
from gdplan.language.phrases import Phrase, column_name, number, words
from gdplan.language.script import Script
from gdplan.lesson.settings import Lesson
from gdplan.look import Role

MOST_WRITTEN = 3  # coefficients in a formula, and weights in a fit's equation
SPREAD_ROWS = 2000  # from all through the table: enough to tell which terms matter most
USUAL_DIGITS = 4
GLUE = "\u00a0"  # a long equation breaks between its terms


class LinearExplainer(FitExplainer):
    """In its templates, {c0} is the first coefficient's symbol and {t0} that of the term which it multiplies."""

    fit: LineFit
    #: The view in which a row's error is a length, for any number of x columns.
    error_view: ScatterKind = "predicted"

    #: Of the texts on what a lone weight and its intercept do.
    lone_variant = ""

    def __init__(self, fit: LineFit, lesson: Lesson, start: Array) -> None:
        super().__init__(fit, lesson)
        self.model = fit.model
        self.notation.check_distinct(len(self.model.terms))
        self.cost = notation.COSTS[fit.loss.shape]
        self.weights = [index for index in range(fit.size) if not self.is_intercept(index)]
        self.pair = tuple(range(fit.size))
        if fit.size > 2:
            way = np.abs(start - fit.optimum.params) / fit.axis_reach
            busiest = sorted(self.weights, key=lambda index: -way[index]) if fit.size > 3 else self.weights
            self.pair = (busiest[0], fit.size - 1) if len(self.weights) < fit.size else tuple(sorted(busiest[:2]))
        self.offers = {ROWS, LINEAR, TWO_PARAMETERS} if fit.size > 1 else {ROWS, LINEAR}
        self.kinds, self.scenes = self._kinds(), self._scenes()

    def is_intercept(self, parameter: int) -> bool:
        return self.coefficient(parameter) == len(self.model.terms)

    def in_order(self, parameters: Iterable[int]) -> list[int]:
        return sorted(parameters, key=lambda each: -1 if self.notation.is_ng and self.is_intercept(each) else each)

    def coefficient(self, parameter: int) -> int:
        return int(self.model.moving[parameter])

    @property
    def written(self) -> list[int | None]:
        """The coefficients that a formula writes out, with None where it leaves some out."""
        count = len(self.model.held)
        kept = set(range(count)) if count <= MOST_WRITTEN else {0, count - 1, *map(self.coefficient, self.pair)}
        listed: list[int | None] = []
        for index in sorted(kept):
            listed += [index] if index - 1 in kept or not index else [None, index]
        return [listed[-1], *listed[:-1]] if self.notation.is_ng and self.fit.has_intercept else listed

    def symbol(self, parameter: int, role: Role | None) -> Phrase:
        return self._coefficient_symbol(self.coefficient(parameter), role)

    def word(self, script: Script, parameter: int, place: int) -> Phrase:
        if self.is_intercept(parameter):
            return script.exactly("word.intercept")
        if len(self.model.terms) == 1:
            return script.exactly("word.slope")
        name = column_name(self.fit.term_names[self.coefficient(parameter)])
        return script.exactly(("word.slope_two", "word.intercept_two")[place], x_name=name, x2_name=name)

    def what_it_does(self, script: Script, place: int) -> tuple[str, dict[str, Phrase]]:
        """The text in `model` that explains this one of the pair, and the values that it needs."""
        parameter, lone = self.pair[place], len(self.model.terms) == 1
        own = dict.fromkeys("wb", script.values[("w", "b")[place]])
        own |= dict.fromkeys(("slope", "intercept"), script.values[("slope", "intercept")[place]])
        if self.is_intercept(parameter):
            return f"second{self.lone_variant}" if lone else "second_shift", own
        if lone:
            return f"first{self.lone_variant}", own
        name = column_name(self.fit.term_names[self.coefficient(parameter)])
        return ("first_two", "second_two")[place], own | {"x_name": name, "x2_name": name}

    def factor(self, parameter: int) -> str:
        """What it multiplies."""
        return "1" if self.is_intercept(parameter) else f"{{t{self.coefficient(parameter)}}}"

    def values(self, script: Script) -> dict[str, Phrase]:
        terms = len(self.model.terms)
        roles = {
            self.coefficient(each): role for each, role in zip(self.pair, (Role.SLOPE, Role.INTERCEPT), strict=False)
        }
        values = notation.shared_symbols(self.notation, self.fit.size)
        for index in range(len(self.model.held)):
            usual = Role.SLOPE if index < terms and self.fit.size > 2 else None
            values[f"c{index}"] = self._coefficient_symbol(index, roles.get(index, usual))
            x = self.notation.of_term("x", index, terms)
            values[f"t{index}"] = x.phrase()
            if self.notation.is_ng:
                values[f"t{index}_i"] = self.notation.of_row(x).phrase()
        bias = {"bias": values[f"c{terms}"]} if self.fit.has_intercept else {}
        return values | self.data_values() | bias | {"x": values["t0"]}

    def result(self, script: Script, params: Array, like: Array | None = None, whole: bool = False) -> Phrase:
        return column_name(self.fit.data.y_name, Role.PREDICTION) + words(" = ") + self._sum(params, like, whole)

    def parameter_notes(self, script: Script, *, coordinates: bool) -> list[Phrase]:
        held = np.flatnonzero(~np.isnan(self.model.held)).tolist()
        # A held value is one for the rescaled inputs.
        notes = super().parameter_notes(script, coordinates=coordinates or bool(held))
        if len(held) > 2:
            notes.append(script("note.several_held", count=number(str(len(held)))))
        for index in held if len(held) <= 2 else ():
            text_id = "note.held" if index < len(self.model.terms) else "note.held_intercept"
            notes.append(
                script(text_id, name=script.values[f"c{index}"], value=number(numeral(self.model.held[index])))
            )
        return notes

    def record(self, params: Array) -> dict[str, object]:
        line = self.fit.line(params)
        return {"weights": line.weights.tolist(), "intercept": line.intercept}

    def narrowed(self, parameters: Sequence[int], **changes: Any) -> LineFit:
        """With other settings, and every other coefficient held at its best."""
        moving = {self.coefficient(each) for each in parameters}
        held = [name for index, name in enumerate(self.model.coefficient_names) if index not in moving]
        return self.fit.varied(hold=held, **changes)

    def score(self) -> str:
        return " + ".join("dots.c" if index is None else self._product(index, "{c%d} {t%d}") for index in self.written)

    def prediction(self, score: str) -> str:
        """The right-hand side of ŷ = …"""
        return score

    def in_numbers(self, term: str = "times {t%d_is!}") -> str:
        """The prediction, for the values named c0_is, t0_is and so on."""
        first, *rest = (
            "dots.c" if index is None else self._product(index, "{c%d_is!} " + term) for index in self.written
        )
        return self.prediction(" + ".join([first.replace("!", "", 1), *rest]))

    def worked_cost(self, actual: float) -> str:
        """One row's cost, for the values named e_is, y_hat_is and cost_is."""
        if self.fit.loss.shape == "absolute":
            return "«cost:abs({e})» = abs({e_is}) = {cost_is}"
        return "«cost:{e}^2» = {e_is!}^2 = {cost_is}" if self.cost.squared else f"«cost:{self.cost.symbols}»"

    def shown_cost(self, predicted: float, error: float, actual: float) -> float:
        """As `worked_cost` computes it."""
        return error**2 if self.cost.squared else abs(error)

    def asides(self) -> tuple[str, ...]:
        """Definitions that stand beside the model."""
        return ()

    def rival_loss(self) -> str | None:
        """Another loss, whose curves are worth comparing."""
        return None if self.fit.penalty else "mae" if self.cost.squared else "mse"

    def penalty(self) -> str:
        """With its plus sign; empty where there is none."""
        weights = [f"{{c{index}}}" for index in range(len(self.model.terms))]

        def summed(shape: str) -> str:
            if len(weights) > 2:
                return f"{{sum_weights}} {shape % '{w_j}'}"
            terms = " + ".join(shape % each for each in weights)
            return f"({terms})" if len(weights) == 2 else terms

        return notation.with_strengths(self.fit, f"LAMBDA {summed('%s^2')}", f"LAMBDA {summed('abs(%s)')}")

    def penalty_derivative(self, parameter: int, symbol: str) -> str:
        if self.is_intercept(parameter):
            return ""
        return notation.with_strengths(self.fit, f"2 LAMBDA {symbol}", f'LAMBDA op("sign")({symbol})')

    def loss(self, fit: LineFit | None = None) -> str:
        return f"{notation.data_loss(fit or self.fit, self.notation)} {self.penalty()}"

    def _product(self, index: int, template: str) -> str:
        is_weight = index < len(self.model.terms)
        return template % (index, index) if is_weight else template.partition(" ")[0] % index

    def _coefficient_symbol(self, index: int, role: Role | None) -> Phrase:
        if index == len(self.model.terms):
            return self.notation.write("intercept", role=role)
        return self.notation.of_term("weight", index, len(self.model.terms)).phrase(role)

    def _sum(self, params: Array, like: Array | None, whole: bool) -> Phrase:
        """weight × name + … + intercept, in the data's own units."""
        fit, count = self.fit, len(self.model.terms)
        # What is left of a parameter that converges on zero is not worth four digits.
        line = fit.line(np.where((fit.optimum.params == 0) & (np.abs(params) < 1e-4 * fit.axis_reach), 0.0, params))
        values = np.append(line.weights, line.intercept)
        digits = self._digits_needed(params) if whole or count <= MOST_WRITTEN else USUAL_DIGITS
        like = like if digits == USUAL_DIGITS else None
        others = [None] * len(values) if like is None else np.append(fit.line(like).weights, fit.line(like).intercept)
        shown = list(range(count))
        if count > MOST_WRITTEN and not whole:
            sample = fit.inputs[:: fit.rows // SPREAD_ROWS + 1, :count]
            shown = sorted(np.argsort(-np.abs(line.weights * fit.scaling.spread * sample.std(axis=0)))[:2].tolist())
        pieces: list[int | None] = [*shown, *([None] if len(shown) < count else [])]
        if fit.has_intercept or line.intercept:
            pieces.insert(0 if self.notation.is_ng else len(pieces), count)
        phrase: Phrase = ()
        for index in pieces:
            if index is None:
                phrase += words(f" +{GLUE}…")
                continue
            text = agreeing(values[index], others[index], digits)
            if phrase:
                phrase += words(f" −{GLUE}" if text.startswith("−") else f" +{GLUE}")
            role = Role.INTERCEPT if index == count else Role.SLOPE
            phrase += number(text.removeprefix("−") if phrase else text, role)
            if index < count:
                is_letter = fit.data.x_names[0] in ("x", "x₁")
                phrase += words(GLUE if is_letter else f"{GLUE}×{GLUE}") + column_name(fit.term_names[index])
        return phrase

    def _digits_needed(self, params: Array) -> int:
        """For the equation to give the fit's predictions where its terms all but cancel, as powers of a year do."""
        fit = self.fit
        rows = slice(None, None, fit.rows // SPREAD_ROWS + 1)
        parts = fit.line(params).weights * term_values(self.model.terms, fit.data.x[rows])
        size = max(float(np.ptp(fit.scores(params, rows))), float(np.ptp(fit.data.y))) or np.inf
        return int(np.clip(USUAL_DIGITS + magnitude(float(np.abs(parts).max()) / size), USUAL_DIGITS, 15))

    def _kinds(self) -> list[str]:
        fit = self.fit
        kinds = {
            self.view: self.view not in ("line", "curve"),
            "many": fit.size > 2,
            "one": fit.size == 1,
            "two": fit.data.columns > 1,
        }
        return [kind for kind, holds in kinds.items() if holds]

    def _scenes(self) -> tuple[str, ...]:
        """The picture comes before the algebra."""
        if self.fit.size == 1:
            pictures: tuple[str, ...] = ("loss-curve", "surface")
        elif self.fit.size == 2:
            pictures = ("loss-curve", "downhill", "surface", "slices", "contour")
        else:
            pictures = ("surface", "contour", "weights")
        return ("title", "model", *pictures, "chain-rule", "one-step", "regression", "learning-rate", "closing")
