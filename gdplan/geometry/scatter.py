"""The rows as a picture shows them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from gdcore import LineFit, Window
from gdcore.arrays import Array
from gdcore.models.scaling import Line
from gdplan.language.phrases import Phrase, column_name
from gdplan.language.script import Script
from gdplan.lesson.setting_types import Generate

MOST_ROWS_DRAWN = 500
CROWD, FEW_COLUMNS = 80, 20
LEAST_ZOOM = 1.3
MOST_WIDENING = 8  # times the height of the window: beyond it, the rows would be a smear
#: For a number to predict: a line or a polynomial through one x; a plane through a cloud over two; predicted against
#: actual for more. For two classes: a curve through one x; the boundary between two; the class against its score.
ScatterKind = Literal["line", "polynomial", "plane", "predicted", "curve", "boundary", "scores"]
CLASS_KINDS = ("curve", "boundary", "scores")
_TITLES = {
    "plane": ("x", "second"),
    "predicted": ("actual", "predicted"),
    "curve": ("x", "probability"),
    "boundary": ("x", "second"),
    "scores": ("score", "probability"),
}


@dataclass(frozen=True, eq=False)
class Scatter:
    """Dots in the data's own units. A plane's window has three axes: both x columns, and y."""

    kind: ScatterKind
    fit: LineFit
    rows: np.ndarray
    window: Window
    x_title: Phrase
    y_title: Phrase
    height_title: Phrase  # of a plane's third axis
    scaled_title: Phrase
    diagonal_name: Phrase
    class_names: tuple[Phrase, ...]  # of 0 and 1, where y has classes
    truth: Line | None  # the line that generated data was scattered around
    opening: Window | None = None  # where a picture begins, if it then zooms to `window`

    @classmethod
    def of(
        cls,
        kind: ScatterKind,
        fit: LineFit,
        script: Script,
        fits: Array,
        *,
        room: float,
        headroom: float,
        recipe: Generate | None,
    ) -> "Scatter":
        """`fits` are parameters whose predictions should be in view, up to `room` times y's range beyond the rows."""
        data, rows = fit.data, _rows_to_draw(fit)
        fits = np.vstack([fits, fit.optimum.params])
        if kind in CLASS_KINDS:
            points = data.x if kind == "boundary" else np.column_stack([data.x[:, 0], data.y])
            if kind == "scores":
                widest = float(np.clip(np.abs(fit.scores(fits[-1], rows)).max(), 4, 1e6))
                points = np.array([[-widest, 0], [widest, 1]])
            window = Window.around(points, 0.05)
            lines = 2.2 if len(fit.model.terms) > 2 else 1.3  # of the fit's equation, which must not hide a class
            window = Window(window.low, window.high + window.size * (0, lines * headroom))
        else:
            window = _window_of_predictions(kind, fit, rows, fits, room, headroom)
        across, up = _TITLES.get(kind, ("x", "generated" if recipe else "y"))
        x_title, y_title, height_title, scaled_title = (script(f"axis.{name}") for name in (across, up, "y", "scaled"))
        truth = Line(np.array([recipe.slope]), recipe.intercept) if recipe else None
        names = script("model.label_diagonal"), _class_names(fit, script) if kind in CLASS_KINDS else ()
        return cls(kind, fit, rows, window, x_title, y_title, height_title, scaled_title, *names, truth)

    @property
    def rows_stand_still(self) -> bool:
        """Whether a dot's place is the row's alone, whatever the fit."""
        return self.kind not in ("predicted", "scores")

    @property
    def crowded(self) -> bool:
        return len(self.rows) >= CROWD

    @cached_property
    def in_few_columns(self) -> bool:
        """Whether the rows stand over so few values that their errors are drawn on top of each other."""
        if self.kind in ("plane", "boundary", "scores"):
            return False
        across = self.fit.data.y if self.kind == "predicted" else self.fit.data.x[:, 0]
        return len(np.unique(across[self.rows])) <= FEW_COLUMNS

    @property
    def windows(self) -> list[Window]:
        return [self.window, self.opening] if self.opening else [self.window]

    def zoomed_from(self, first: "Scatter") -> "Scatter":
        """Where a zoom would gain little, or the axes cannot make one, the taller of the two stands throughout."""
        lower, taller = sorted((self, first), key=lambda each: each.window.size[-1])
        if self.kind in ("plane", *CLASS_KINDS) or taller.window.size[-1] < LEAST_ZOOM * lower.window.size[-1]:
            return taller
        return replace(self, opening=first.window)

    def shows(self, params: Array) -> bool:
        """Whether most of these parameters' predictions are in the window."""
        (low, high), predicted = self.window.span(-1), self.fit.predictions(params, self.rows)
        return bool(np.mean((low <= predicted) & (predicted <= high)) > 0.7)

    def with_fit_in_view(self, params: Array, most: float = MOST_WIDENING) -> "Scatter":
        """Where the fit of these parameters misses the window, the window reaches out to it."""
        if self.kind in CLASS_KINDS or self.opening:
            return self
        window, (low, high) = self.window, self.window.span(-1)
        if self.kind == "line":
            heights = self.fit.predict(params, np.array(window.span(0))[:, None])
        else:
            heights = np.quantile(self.fit.predictions(params, self.rows), [0.3, 0.7])
        if heights.max() >= low and heights.min() <= high:
            return self
        reached = min(low, heights.mean()), max(high, heights.mean())
        height = reached[1] - reached[0]
        if height > most * (high - low):
            return self
        ground = map(window.span, range(len(window.low) - 1))
        return replace(self, window=Window.of(*ground, (reached[0] - 0.07 * height, reached[1] + 0.07 * height)))


def _class_names(fit: LineFit, script: Script) -> tuple[Phrase, ...]:
    """A word stands alone; a number needs its column's name."""
    return tuple(
        column_name(name) if name[:1].isalpha() else script("model.label_class", value=column_name(name))
        for name in fit.data.classes or ("0", "1")
    )


def _window_of_predictions(
    kind: ScatterKind, fit: LineFit, rows: np.ndarray, fits: Array, room: float, headroom: float
) -> Window:
    data = fit.data
    across = data.y[:, None] if kind == "predicted" else data.x
    left, right, bottom, top = across.min(axis=0), across.max(axis=0), data.y.min(), data.y.max()
    predicted = fit.predictions(fits, rows).ravel()
    if kind == "line" and fit.scaling.name == "none" and 0 <= left[0] < 0.8 * (right[0] - left[0]):
        left = np.zeros(1)  # where the intercept can be seen
        predicted = np.append(predicted, fit.predict(fits, left[None]))
    spread = top - bottom or abs(top) or 1.0
    predicted = np.clip(predicted, bottom - room * spread, top + room * spread)
    corners = [[*left, min(bottom, predicted.min())], [*right, max(top + headroom * spread, predicted.max())]]
    return Window.around(corners, 0.05, at_least=(*np.where(right > left, 0, spread), spread))


def _rows_to_draw(fit: LineFit) -> np.ndarray:
    """A fixed sample that keeps the extremes, so that an outlier which bends the fit is seen."""
    data = fit.data
    if data.rows <= MOST_ROWS_DRAWN:
        return np.arange(data.rows)
    extremes = [int(pick(column)) for column in (*data.x.T[:20], data.y) for pick in (np.argmin, np.argmax)]
    sample = np.random.RandomState(0).permutation(data.rows)[:MOST_ROWS_DRAWN].tolist()
    return np.sort(list(dict.fromkeys(extremes + sample))[:MOST_ROWS_DRAWN])
