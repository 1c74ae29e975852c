"""What the first guess makes of the rows: one of them in short numbers, and two other fits that teach something."""

from dataclasses import dataclass

import numpy as np

from gdcore import LineFit
from gdcore.arrays import Array, round_significant
from gdcore.landscape.field import trough
from gdplan.geometry.scatter import Scatter
from gdplan.language.numerals import NumberStyle, column_of, numeral, parsed

MOST_TRIED, MOST_DIGITS = 80, 12


@dataclass(frozen=True)
class WorkedRow:
    """Each number is the true one, rounded, and they add up as written."""

    row: int
    coefficients: list[str]
    inputs: list[str]
    predicted: str
    actual: str
    error: str


def worked_row(scatter: Scatter, params: Array) -> WorkedRow:
    """Of the drawn rows whose error is plain to see, the one whose arithmetic is shortest."""
    fit, rows = scatter.fit, scatter.rows
    errors, predicted = np.abs(fit.errors(params, rows)), fit.predictions(params, rows)
    low, high = scatter.window.span(-1) if fit.loss.shape != "logistic" else (0.002, 0.998)
    seen = (low < predicted) & (predicted < high)
    x = np.abs(fit.inputs[rows, 0])
    doubts = 4 * ~seen + 2 * (errors < np.quantile(errors[seen] if seen.any() else errors, 0.55))
    doubts += (x < 0.15 * x.max()) | (x == 1) | (x > 0.85 * x.max())
    clearest = rows[doubts == doubts.min()][:MOST_TRIED].tolist()
    size = float(max(np.abs(fit.data.y[clearest]).max(), np.abs(fit.predictions(params, np.array(clearest))).max()))
    detail = max(float(np.median(errors[doubts == doubts.min()])) / 30, size / 1e5)
    for finer in range(4):
        style = NumberStyle.resolving(detail / 10**finer, size)
        for digits in range(2, MOST_DIGITS):
            for row in clearest:
                written = _written(fit, params, row, style, digits)
                if _adds_up(fit, written, style):
                    return written
    return written


def _written(fit: LineFit, params: Array, row: int, style: NumberStyle, digits: int) -> WorkedRow:
    predicted, actual = float(fit.predictions(params, slice(row, row + 1))[0]), float(fit.data.y[row])
    inputs = fit.inputs[row]
    raw = fit.scaling.name == "none"
    return WorkedRow(
        row,
        [numeral(value, max(digits, 6)) for value in fit.model.coefficients(params)],
        [column_of(each, max(digits, 6))[0] if raw else numeral(each[0], digits) for each in inputs[:, None]],
        style(predicted),
        numeral(actual) if fit.loss.shape == "logistic" else style(actual),
        style(predicted - actual),
    )


def _adds_up(fit: LineFit, written: WorkedRow, style: NumberStyle) -> bool:
    score = np.dot([*map(parsed, written.coefficients)], [*map(parsed, written.inputs)])
    error = parsed(written.predicted) - parsed(written.actual)
    return style(float(fit.loss.prediction(score))) == written.predicted and style(error) == written.error


def balanced_fit(fit: LineFit, params: Array) -> Array | None:
    """The last parameter moved until the errors add up to zero, where that leaves some to cancel, and in view."""
    if fit.loss.shape == "logistic":
        return None
    lever, spread = fit.inputs[:, fit.model.moving[-1]], float(np.ptp(fit.data.y))
    if abs(lever.mean()) <= 0.3 * np.abs(lever).mean():
        return None
    balanced = params - np.eye(fit.size)[-1] * fit.errors(params).mean() / lever.mean()
    return balanced if 0.03 * spread < np.abs(fit.errors(balanced)).mean() < 0.7 * spread else None


def two_nudges(fit: LineFit, params: Array, axis: int) -> Array | None:
    """One parameter moved by a round amount each way: first the way that lowers the loss. None if neither would."""
    reach = 4 * float(fit.axis_reach[axis] + abs(params[axis] - fit.optimum.params[axis]))
    way = trough(fit, params, axis, reach) - params[axis]
    if abs(way) < 1e-3 * reach:
        return None
    nudge = round_significant(0.55 * float(np.clip(way, -reach / 4, reach / 4)), 1) * np.eye(fit.size)[axis]
    nudged = np.array([params + nudge, params - nudge])
    (better, worse), now = fit.value(nudged), fit.value(params)
    return nudged if better < 0.995 * now and now < worse else None
