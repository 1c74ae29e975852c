"""What the first guess makes of the rows: one of them in short numbers, and two other fits that teach something."""

from dataclasses import dataclass

import numpy as np

from gdcore import LineFit
from gdcore.arrays import Array, round_significant
from gdcore.landscape.field import trough
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.numerals import NumberStyle, are_years, numeral, parsed, to_decimals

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
    assert isinstance(fit, LineFit)
    errors, predicted = np.abs(fit.errors(params, rows)), fit.predictions(params, rows)
    low, high = scatter.window.span(-1) if fit.loss.shape != "logistic" else (0.002, 0.998)
    seen = (low < predicted) & (predicted < high)
    across = places_across(scatter)
    first, last = np.sort(across)[[len(rows) // 100, -1 - len(rows) // 100]]  # an outlier is no example
    off_centre = np.abs((across - first) / (last - first or 1.0) - 0.58)
    small, large = np.quantile(errors[seen] if seen.any() else errors, [0.4, 0.9])
    doubts = 4 * ~seen + 2 * (errors < max(small, large / 20)) + (off_centre > 0.28)
    order = np.argsort(off_centre)
    clearest = rows[order[doubts[order] == doubts.min()][:MOST_TRIED]]
    size = float(max(np.abs(fit.data.y[clearest]).max(), np.abs(fit.predictions(params, clearest)).max()))
    detail = max(float(np.median(errors[doubts == doubts.min()])) / 30, size / 1e5)
    if fit.loss.shape == "logistic" and seen.any():  # the log of 1 - 0.99 is far from that of 1 - 0.9933
        detail = min(detail, float(np.median(1 - errors[doubts == doubts.min()])) / 10)
    styles = [NumberStyle.resolving(detail / 10**finer, size) for finer in range(5)]

    def in_full(style: NumberStyle) -> list[int]:
        return [row for row in clearest.tolist() if parsed(style(fit.data.y[row])) == fit.data.y[row]]

    # One more digit is worth it where the row's own value then needs no rounding.
    for style in styles[1:] if in_full(styles[1]) and not in_full(styles[0]) else styles:
        tried = in_full(style) or clearest.tolist()
        for digits in range(2, MOST_DIGITS):
            for row in tried:
                written = _written(fit, params, row, style, digits)
                if _adds_up(fit, written, style):
                    return written
    return written


def like_column(text: str, column: Array) -> str:
    """A year has no comma."""
    return text.replace(",", "") if are_years(column[:200]) else text


def places_across(scatter: Scatter) -> Array:
    data = scatter.fit.data
    return data.y[scatter.rows] if scatter.kind == "predicted" else data.x[scatter.rows, 0]


def _written(fit: LineFit, params: Array, row: int, style: NumberStyle, digits: int) -> WorkedRow:
    predicted, actual = float(fit.predictions(params, slice(row, row + 1))[0]), float(fit.data.y[row])
    if fit.scaling.name == "none":
        inputs = [like_column(numeral(column[row], max(digits, 6)), column) for column in fit.inputs.T]
    else:
        inputs = [to_decimals(value, digits) for value in fit.inputs[row]]
    return WorkedRow(
        row,
        [numeral(value, max(digits, 6)) for value in fit.model.coefficients(params)],
        inputs,
        like_column(style(predicted), fit.data.y),
        numeral(actual) if fit.loss.shape == "logistic" else like_column(style(actual), fit.data.y),
        style(predicted - actual),
    )


def _adds_up(fit: LineFit, written: WorkedRow, style: NumberStyle) -> bool:
    score = np.dot([*map(parsed, written.coefficients)], [*map(parsed, written.inputs)])
    error = parsed(written.predicted) - parsed(written.actual)
    return (
        parsed(style(float(fit.loss.prediction(score)))) == parsed(written.predicted) and style(error) == written.error
    )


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
    to_bottom = abs(fit.gradient(params)[axis]) / fit.curvature.along_axes[axis]  # of a parabola
    reach = 4 * float(fit.axis_reach[axis] + max(to_bottom, abs(params[axis] - fit.optimum.params[axis])))
    way = trough(fit, params, axis, reach) - params[axis]
    if abs(way) < 1e-3 * reach:
        return None
    nudge = round_significant(0.55 * float(np.clip(way, -reach / 4, reach / 4)), 1) * np.eye(fit.size)[axis]
    nudged = np.array([params + nudge, params - nudge])
    (better, worse), now = fit.value(nudged), fit.value(params)
    return nudged if better < 0.999 * now and now < worse else None
