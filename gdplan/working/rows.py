"""Single rows worked through the model, for the scenes that show their arithmetic."""

import numpy as np

from gdcore import LineFit
from gdcore.arrays import Array
from gdplan.language.phrases import Phrase, number
from gdplan.look import Role
from gdplan.working.arithmetic import Equation, worked

ROLES = {"w": Role.SLOPE, "b": Role.INTERCEPT, "y_hat": Role.PREDICTION, "e": Role.ERROR}


def telling_rows(fit: LineFit, params: Array, count: int) -> list[int]:
    """Rows from the top of the table whose arithmetic is short. The first has an x and an error to follow."""
    top = range(min(fit.data.rows, 16))
    x, errors = np.abs(fit.inputs[top, 0]), np.abs(fit.errors(params, slice(len(top))))
    clear = (x > 0.15 * x.max()) & (x != 1) & (errors > 0.4 * errors.max())
    length = [sum(map(len, worked(*row_working(fit, params, [row], terms=True)).values())) for row in top]
    first = min(top, key=lambda row: (not clear[row], length[row]))
    return [first, *sorted(sorted(set(top) - {first}, key=lambda row: length[row])[: count - 1])]


def row_working(
    fit: LineFit, params: Array, rows: list[int], *, terms: bool = False
) -> tuple[dict[str, float], list[Equation]]:
    """Values named `quantity:row`, and the equations between them; with `terms`, up to the gradient's."""
    values = {"w": params[0], "b": params[1], "bias": fit.held_intercept}
    equations = []
    for row in rows:
        (x, x2), y, predicted = (fit.inputs[row], fit.data.y[row], fit.predictions(params, slice(row, row + 1))[0])
        pull = float(fit.loss.pull(predicted - y))
        cells = {"x": x, "x2": x2, "y": y, "y_hat": predicted, "e": predicted - y}
        cells |= {"pull": pull, "term0": pull * x, "term1": pull * x2}
        values |= {f"{name}:{row}": value for name, value in cells.items()}
        inputs = ("w", f"x:{row}", "b", f"x2:{row}", "bias")
        equations.append(
            Equation(f"y_hat:{row}", inputs, lambda w, x, b, x2, bias: fit.loss.prediction(w * x + b * x2 + bias))
        )
        equations.append(Equation(f"e:{row}", (f"y_hat:{row}", f"y:{row}"), np.subtract))
        if terms:
            factor = f"e:{row}" if fit.smooth else f"pull:{row}"
            equations.append(Equation(f"term0:{row}", (factor, f"x:{row}"), np.multiply))
            equations.append(Equation(f"term1:{row}", (factor, f"x2:{row}"), np.multiply))
    return values, equations


def row_numbers(shown: dict[str, str], row: int) -> dict[str, Phrase]:
    """A row's numbers and the parameters, as the values `x_is`, `w_is` and so on."""
    own = {name.partition(":")[0]: text for name, text in shown.items() if name.partition(":")[2] in ("", str(row))}
    return {f"{name}_is": number(text, ROLES.get(name)) for name, text in own.items()}
