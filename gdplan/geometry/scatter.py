"""The rows as a picture shows them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdcore import LineFit, Window
from gdcore.arrays import Array
from gdcore.models.scaling import Line
from gdplan.language.phrases import Phrase
from gdplan.plan import MOST_ROWS_DRAWN, Planner


@dataclass(frozen=True, eq=False)
class Scatter:
    """Dots in the data's own units.

    One x column has a line or, for the logistic loss, a curve. Two have predicted against actual or, for the
    logistic loss, both inputs and the boundary between the classes.
    """

    kind: Literal["line", "curve", "predicted", "boundary"]
    fit: LineFit
    rows: np.ndarray
    window: Window
    x_title: Phrase
    y_title: Phrase
    scaled_title: Phrase
    truth: Line | None  # the line that generated data was scattered around

    @classmethod
    def of(cls, planner: Planner, lines: Array, room: float = 0.7, headroom: float = 0.0) -> "Scatter":
        """`lines` are parameters whose fits should be in view, up to `room` times y's range beyond the rows."""
        fit, script, recipe = planner.run.fit, planner.script, planner.run.lesson.generate
        data, rows = fit.data, _rows_to_draw(fit)
        if fit.loss.shape == "logistic":
            one = data.columns == 1
            window = Window.around(np.column_stack([data.x[:, 0], data.y]) if one else data.x, 0.05)
            window = Window(window.low, window.high + window.size * (0, 1.3 * headroom))
            x_title, y_title = script("axis.x"), script("axis.probability" if one else "axis.second")
            return cls("curve" if one else "boundary", fit, rows, window, x_title, y_title, script("axis.scaled"), None)
        across = data.x[:, 0] if data.columns == 1 else data.y
        left, right, bottom, top = across.min(), across.max(), data.y.min(), data.y.max()
        if data.columns == 1 and fit.scaling.name == "none" and 0 < left < 0.8 * (right - left):
            left = 0.0  # where the intercept can be seen
        spread = top - bottom or abs(top) or 1.0
        lines = np.vstack([lines, fit.optimum.params])
        fits = fit.predictions(lines, rows)
        fits = np.append(fits, lines[:, 1]) if data.columns == 1 and left == 0 else fits
        predicted = np.clip(fits, bottom - room * spread, top + room * spread)
        corners = [[left, min(bottom, predicted.min())], [right, max(top + headroom * spread, predicted.max())]]
        window = Window.around(corners, 0.05, at_least=(0 if right > left else spread, spread))
        titles = ("x", "generated" if recipe else "y") if data.columns == 1 else ("actual", "predicted")
        x_title, y_title = (script(f"axis.{name}") for name in titles)
        truth = Line(np.array([recipe.slope]), recipe.intercept) if recipe else None
        return cls(
            "line" if data.columns == 1 else "predicted",
            fit,
            rows,
            window,
            x_title,
            y_title,
            script("axis.scaled"),
            truth,
        )


def _rows_to_draw(fit: LineFit) -> np.ndarray:
    """A fixed sample that keeps the extremes, so that an outlier which bends the fit is seen."""
    data = fit.data
    if data.rows <= MOST_ROWS_DRAWN:
        return np.arange(data.rows)
    extremes = [int(pick(column)) for column in (*data.x.T, data.y) for pick in (np.argmin, np.argmax)]
    sample = np.random.RandomState(0).permutation(data.rows)[:MOST_ROWS_DRAWN].tolist()
    return np.sort(list(dict.fromkeys(extremes + sample))[:MOST_ROWS_DRAWN])
