"""The rows as a picture shows them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from gdcore import AnyFit, Dataset, LineFit, Window
from gdcore.analysis.generalisation import has_units
from gdcore.arrays import Array
from gdcore.models.scaling import Line
from gdplan.language.phrases import Phrase, column_name
from gdplan.language.script import Script
from gdplan.lesson.setting_types import Generate

MOST_ROWS_DRAWN = 500
CROWD, FEW_COLUMNS = 80, 20
LEAST_ZOOM = 1.3
MOST_WIDENING = 8  # times the height of the window: beyond it, the rows would be a smear
#: For a number to predict: a line or any curve through one x; a sheet through a cloud over two; predicted against
#: actual for more. For two classes: a curve through one x; the boundary between two; the class against its score.
#: For more classes: each one's share of the probability over one x; boundaries; a lane for each class's rows.
ScatterKind = Literal["line", "polynomial", "plane", "predicted", "curve", "boundary", "scores", "shares", "lanes"]
CLASS_KINDS = ("curve", "boundary", "scores", "shares", "lanes")
_TITLES = {
    "plane": ("axis.x", "axis.second"),
    "predicted": ("axis.actual", "axis.predicted"),
    "curve": ("axis.x", "axis.probability"),
    "boundary": ("axis.x", "axis.second"),
    "scores": ("axis.score", "axis.probability"),
    "shares": ("axis.x", "boundary.label_shares"),
    "lanes": ("boundary.label_own", "axis.actual"),
}


def kind_for(fit: AnyFit) -> ScatterKind:
    """The view that suits a model and its number of x columns."""
    kinds: tuple[ScatterKind, ...] = ("polynomial" if _bends(fit) else "line", "plane", "predicted")
    if fit.classes:
        kinds = ("curve", "boundary", "scores") if fit.classes == 2 else ("shares", "boundary", "lanes")
    return kinds[min(fit.data.columns, 3) - 1]


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a table's rows."""

    numbers: np.ndarray
    x: Array
    y: Array

    @classmethod
    def of(cls, data: Dataset, numbers: np.ndarray) -> "Rows":
        return cls(numbers, data.x[numbers], data.y[numbers])


@dataclass(frozen=True, eq=False)
class Scatter:
    """Dots in the data's own units. A plane's window has three axes: both x columns, and y."""

    kind: ScatterKind
    fit: AnyFit
    rows: np.ndarray
    window: Window
    x_title: Phrase
    y_title: Phrase
    height_title: Phrase  # of a plane's third axis
    scaled_title: Phrase
    diagonal_name: Phrase
    class_names: tuple[Phrase, ...]  # in order, where y has classes
    row_names: tuple[Phrase, Phrase]  # of the training and the validation rows
    held_out: Rows | None  # the validation rows that are drawn
    good_fit: Array  # parameters by which labels are placed, and a sheet is turned
    truth: Line | None  # the line that generated data was scattered around
    #: Whether classes are shown by their regions and the rows that are wrong, in place of each probability's error.
    decides: bool
    opening: Window | None = None  # where a picture begins, if it then zooms to `window`

    @classmethod
    def of(
        cls,
        kind: ScatterKind,
        fit: AnyFit,
        script: Script,
        fits: Array,
        *,
        room: float,
        headroom: float,
        recipe: Generate | None,
        good_fit: Array | None = None,
    ) -> "Scatter":
        """`fits` are parameters whose predictions should be in view, up to `room` times y's range beyond the rows.

        So are those of `good_fit`: by default the best fit, or where a network's run ended.
        """
        rows, good_fit = _rows_to_draw(fit.data), fit.optimum.params if good_fit is None else good_fit
        fits = np.vstack([fits, good_fit])
        held_out = Rows.of(fit.validation, _rows_to_draw(fit.validation)) if fit.validation else None
        tables = [fit.data, *([fit.validation] if fit.validation else [])]
        x, y = np.vstack([each.x for each in tables]), np.concatenate([each.y for each in tables])
        if kind in CLASS_KINDS:
            window = _window_of_classes(kind, fit, x, fit.scores(good_fit, rows), headroom)
        else:
            window = _window_of_predictions(kind, fit, x, y, fits, room, headroom)
        x_title, y_title = map(script, _TITLES.get(kind, ("axis.x", "axis.y")))
        height_title = script("axis.y")
        if recipe and kind == "plane":
            height_title = script("axis.generated")
        elif recipe:
            y_title = script("boundary.label_generated", title=y_title) if kind in _TITLES else script("axis.generated")
        return cls(
            kind,
            fit,
            rows,
            window,
            x_title,
            y_title,
            height_title,
            scaled_title=script("axis.scaled"),
            diagonal_name=script("model.label_diagonal"),
            class_names=_class_names(fit, script) if kind in CLASS_KINDS else (),
            row_names=(script("label.training"), script("label.validation")),
            held_out=held_out,
            good_fit=good_fit,
            truth=Line(np.array([recipe.slope]), recipe.intercept) if recipe and recipe.slope is not None else None,
            decides=kind in CLASS_KINDS and (kind == "boundary" or not isinstance(fit, LineFit)),
        )

    def some(self, rows: np.ndarray) -> Rows:
        return self.drawn if rows is self.rows else Rows.of(self.fit.data, rows)

    @cached_property
    def drawn(self) -> Rows:
        return Rows.of(self.fit.data, self.rows)

    @property
    def dots(self) -> int:
        return len(self.rows) + (len(self.held_out.y) if self.held_out else 0)

    @property
    def bends(self) -> bool:
        return _bends(self.fit)

    @property
    def rows_stand_still(self) -> bool:
        """Whether a dot's place is the row's alone, whatever the fit."""
        return self.kind not in ("predicted", "scores", "lanes")

    @property
    def crowded(self) -> bool:
        return len(self.rows) >= CROWD

    @cached_property
    def in_few_columns(self) -> bool:
        """Whether the rows stand over so few values that their errors are drawn on top of each other."""
        if self.kind in ("plane", "boundary", "scores", "lanes"):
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
        (low, high), predicted = self.window.span(-1), self.fit.predict(params, self.drawn.x)
        return bool(np.mean((low <= predicted) & (predicted <= high)) > 0.7)

    def with_fit_in_view(self, params: Array, most: float = MOST_WIDENING) -> "Scatter":
        """Where the fit of these parameters misses the window, the window reaches out to it."""
        if self.kind in CLASS_KINDS or self.opening:
            return self
        low, high = self.window.span(-1)
        if self.kind == "line":
            heights = self.fit.predict(params, np.array(self.window.span(0))[:, None])
        else:
            heights = np.quantile(self.fit.predict(params, self.drawn.x), [0.3, 0.7])
        if heights.max() >= low and heights.min() <= high:
            return self
        reached = min(low, heights.mean()), max(high, heights.mean())
        height = reached[1] - reached[0]
        if height > most * (high - low):
            return self
        return self._spanning(reached[0] - 0.07 * height, reached[1] + 0.07 * height)

    def with_dots_in_view(self, params: Array) -> "Scatter":
        """Where the dots are predictions, the window reaches out to these, by up to half its height each way."""
        if self.kind != "predicted":
            return self
        (low, high), heights = self.window.span(-1), self.fit.predict(params, self.drawn.x)
        margin, most = 0.03 * (high - low), 0.5 * (high - low)
        return self._spanning(
            np.clip(heights.min() - margin, low - most, low), np.clip(heights.max() + margin, high, high + most)
        )

    def _spanning(self, low: float, high: float) -> "Scatter":
        ground = map(self.window.span, range(len(self.window.low) - 1))
        return replace(self, window=Window.of(*ground, (low, high)))


def _bends(fit: AnyFit) -> bool:
    return fit.degree > 1 or has_units(fit)


def _class_names(fit: AnyFit, script: Script) -> tuple[Phrase, ...]:
    """A word stands alone; a number needs its column's name."""
    return tuple(
        column_name(name) if name[:1].isalpha() else script("model.label_class", value=column_name(name))
        for name in fit.data.classes or map(str, range(fit.classes))
    )


def _window_of_classes(kind: ScatterKind, fit: AnyFit, x: Array, scores: Array, headroom: float) -> Window:
    """Lanes lie below a height of zero."""
    if kind == "lanes":
        return Window.of((-0.03, 1.03), (-1, 0))
    if kind == "shares":
        return Window.of(Window.around(x, 0.05).span(0), (-min(0.22 * fit.classes, 1.6), 1.06))
    points = x if kind == "boundary" else np.array([[x[:, 0].min(), 0], [x[:, 0].max(), 1]])
    if kind == "scores":
        points[:, 0] = np.clip(np.abs(scores).max(), 4, 1e6) * np.array([-1, 1])
    window = Window.around(points, 0.05)
    lines = 2.2 if fit.size > 3 else 1.3  # of the fit's equation, which must not hide a class
    return Window(window.low, window.high + window.size * (0, lines * headroom))


def _window_of_predictions(
    kind: ScatterKind, fit: AnyFit, x: Array, y: Array, fits: Array, room: float, headroom: float
) -> Window:
    across = y[:, None] if kind == "predicted" else x
    left, right, bottom, top = across.min(axis=0), across.max(axis=0), y.min(), y.max()
    predicted = fit.predict(fits, fit.data.x[_rows_to_draw(fit.data)]).ravel()
    if kind == "line" and fit.scaling.name == "none" and 0 <= left[0] < 0.8 * (right[0] - left[0]):
        left = np.zeros(1)  # where the intercept can be seen
        predicted = np.append(predicted, fit.predict(fits, left[None]))
    spread = top - bottom or abs(top) or 1.0
    predicted = np.clip(predicted, bottom - room * spread, top + room * spread)
    corners = [[*left, min(bottom, predicted.min())], [*right, max(top + headroom * spread, predicted.max())]]
    return Window.around(corners, 0.05, at_least=(*np.where(right > left, 0, spread), spread))


def _rows_to_draw(data: Dataset) -> np.ndarray:
    """A fixed sample that keeps the extremes, so that an outlier which bends the fit is seen."""
    if data.rows <= MOST_ROWS_DRAWN:
        return np.arange(data.rows)
    extremes = [int(pick(column)) for column in (*data.x.T[:20], data.y) for pick in (np.argmin, np.argmax)]
    sample = np.random.RandomState(0).permutation(data.rows)[:MOST_ROWS_DRAWN].tolist()
    return np.sort(list(dict.fromkeys(extremes + sample))[:MOST_ROWS_DRAWN])
