"""Single rows worked through the model, for the scenes that show their arithmetic."""

import numpy as np

from gdcore.arrays import Array
from gdplan.explainers.linear import LinearExplainer
from gdplan.language.phrases import Phrase, number
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.working.arithmetic import Equation

ROLES = {"y_hat": Role.PREDICTION, "e": Role.ERROR}


def row_working(
    model: LinearExplainer, params: Array, rows: list[int], *, terms: bool = False
) -> tuple[dict[str, float], list[Equation]]:
    """Values named `quantity:row`, and the equations between them; with `terms`, up to the pair's gradients'."""
    fit, written = model.fit, [index for index in model.written if index is not None]
    coefficients = fit.model.coefficients(params)
    values = {f"c{index}": coefficients[index] for index in written}
    equations = []

    def prediction(*factors: float) -> float:
        return float(fit.loss.prediction(np.dot(factors[::2], factors[1::2])))

    for row in rows:
        y, predicted = fit.data.y[row], fit.predictions(params, slice(row, row + 1))[0]
        pull = float(fit.loss.pull(predicted - y))
        cells = {f"t{index}": fit.inputs[row, index] for index in written}
        cells |= {"y": y, "y_hat": predicted, "e": predicted - y, "pull": pull}
        if None not in model.written:
            inputs = tuple(name for index in written for name in (f"c{index}", f"t{index}:{row}"))
            equations.append(Equation(f"y_hat:{row}", inputs, prediction))
        equations.append(Equation(f"e:{row}", (f"y_hat:{row}", f"y:{row}"), np.subtract))
        for place, index in enumerate(map(model.coefficient, model.pair)):
            cells[f"term{place}"] = pull * cells[f"t{index}"]
            if terms:
                factors = (f"{'e' if fit.smooth else 'pull'}:{row}", f"t{index}:{row}")
                equations.append(Equation(f"term{place}:{row}", factors, np.multiply))
        values |= {f"{name}:{row}": value for name, value in cells.items()}
    return values, equations


def row_numbers(model: LinearExplainer, shown: dict[str, str], row: int) -> dict[str, Phrase]:
    """A row's numbers and the coefficients, as the values `t0_is`, `c0_is` and so on; and as `x_is` and `w_is`."""
    own = {name.partition(":")[0]: text for name, text in shown.items() if name.partition(":")[2] in ("", str(row))}
    pair = [model.coefficient(each) for each in model.pair]
    roles = ROLES | {f"c{index}": Role.SLOPE for index in range(len(model.fit.model.terms)) if model.fit.size > 2}
    roles |= {f"c{index}": role for index, role in zip(pair, PARAMETER_ROLES, strict=False)}
    numbers = {f"{name}_is": number(text, roles.get(name)) for name, text in own.items()}
    aliases = {"w": f"c{pair[0]}", "b": f"c{pair[-1]}", "x": "t0", "x2": "t1", "bias": f"c{len(model.fit.model.terms)}"}
    return numbers | {f"{alias}_is": numbers.get(f"{name}_is", number("0")) for alias, name in aliases.items()}
