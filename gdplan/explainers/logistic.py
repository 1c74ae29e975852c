"""The lecture on logistic regression: a linear model whose score becomes a probability."""

from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Array
from gdplan.explainers.linear import GLUE, LinearExplainer
from gdplan.language.phrases import Phrase, column_name, words
from gdplan.language.script import Script
from gdplan.look import Role

SPLITS = {
    "perfect": "The two classes separate perfectly",
    "touching": "A boundary splits the two classes, but for rows that lie on it",
}


class LogisticExplainer(LinearExplainer):
    error_view = "scores"
    lone_variant = "_logistic"

    def result(self, script: Script, params: Array, like: Array | None = None, whole: bool = False) -> Phrase:
        data = self.fit.data
        yes, role = data.classes[1] if data.classes else "1", Role.PREDICTION
        outcome = column_name(yes, role)
        if yes[:1].isdigit():
            outcome = column_name(data.y_name, role) + words(f"{GLUE}={GLUE}", role) + outcome
        left = words("P(", role) + outcome + words(")", role)
        return (
            left
            + words(" = ")
            + script.values.get("sigma_symbol", words("σ"))
            + words("(")
            + self._sum(params, like, whole)
            + words(")")
        )

    def _scenes(self) -> tuple[str, ...]:
        title, model, *rest = super()._scenes()
        return (title, model, "boundary", *rest)

    def notices(self) -> Sequence[str]:
        lines = list(super().notices())
        if self.fit.split:
            lines.append(f"{SPLITS[self.fit.split]}, so there is no best fit. --ridge gives one.")
        return lines

    def endless(self) -> str:
        return "endless_touching" if self.fit.split == "touching" else "endless"

    def prediction(self, score: str) -> str:
        return f"sigma({score})"

    def worked_cost(self, actual: float) -> str:
        return f"«cost:ell» = -ln({'{y_hat_is}' if actual else '1 - {y_hat_is}'}) = {{cost_is}}"

    def shown_cost(self, predicted: float, error: float, actual: float) -> float:
        return float(-np.log(max(predicted if actual else 1 - predicted, 1e-300)))

    def asides(self) -> tuple[str, ...]:
        return ("sigma({z}) = 1 slash (1 + exp(-{z}))",)

    def rival_loss(self) -> None:
        return None
