"""The rows as dots, and what the model makes of them at any parameters."""

import base64
from functools import cached_property
from typing import Any, Literal

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdlecture.pictures.values import Picture, digits_within, numbers, spans_of, written
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import number, words
from gdplan.language.script import Script
from gdplan.look import Role
from gdplan.run import Run

CURVE_SAMPLES = 121
#: In log odds, as in draw/fit.js. Above the first, a byte's steps grow with the lead.
SLIGHT_LEAD, LONGEST_LEAD = 0.2, 30
#: Through one x, a curve. For classes over two, their regions. For more, each row's prediction: against the actual
#: value, or in a lane for its class.
Kind = Literal["curve", "regions", "predicted", "lanes"]


class RowsView:
    def __init__(self, run: Run, script: Script, *, most_rows: int = 400, region_samples: int = 49) -> None:
        self.fit, self.script, self.generated = run.on_rows.fit, script, run.lesson.generate is not None
        data, held_out = self.fit.data, self.fit.validation
        self.class_names = list(data.classes or map(str, range(self.fit.classes)))[: self.fit.classes]
        tables = [data, held_out] if held_out else [data]
        x, y = np.vstack([table.x for table in tables]), np.concatenate([table.y for table in tables])
        self.total, drawn = len(y), _rows_to_draw(x, y, most_rows)
        drawn = drawn[np.lexsort((*x[drawn].T, y[drawn]))]  # the file's order could match a page to a roster
        self.x, self.y, self.held_out = x[drawn], y[drawn], drawn >= data.rows
        is_straight = not (self.class_names or run.lesson.hidden or run.lesson.degree > 1)
        self.kind: Kind = "curve" if data.columns == 1 else "lanes" if self.class_names else "predicted"
        self.samples = 2 if is_straight else CURVE_SAMPLES
        if self.class_names and data.columns == 2:
            self.kind, self.samples = "regions", region_samples

    @cached_property
    def dots(self) -> Array:
        """Where a dot's height goes with the parameters, these heights span those that it should have."""
        if self.kind == "regions":
            return self.x
        if self.kind == "predicted":
            return np.column_stack([self.y, self.y])
        spread = np.random.RandomState(0).uniform(-1, 1, len(self.y))
        if self.kind == "lanes":
            return np.column_stack([self.y + 0.34 * spread, np.arange(len(self.y)) % 2])
        if len(self.class_names) > 2:  # a row of dots for each class, under the curves
            return np.column_stack([self.x, -0.08 * (self.y + 1)])
        return np.column_stack([self.x, self.y])

    @cached_property
    def window(self) -> Window:
        corners = (
            np.vstack([self.dots, [self.dots[0, 0], 1]]) if self.kind == "curve" and self.class_names else self.dots
        )
        least = np.where(np.ptp(corners, axis=0) > 0, 0, np.maximum(np.abs(corners[0]), 1))
        window = Window.around(corners, 0.06, at_least=least)
        return window if self.class_names else Window.centred(window.centre, window.size * (1, 1.3))

    @property
    def numbers_per_fit(self) -> int:
        count = {"curve": self.samples, "regions": self.samples**2 // 6}.get(self.kind, len(self.y))  # bytes are cheap
        return count * max(len(self.class_names) - 1, 1)

    def picture(self) -> Picture:
        script, digits = self.script, digits_within(self.window)
        titles = {
            "curve": (script("axis.x"), script("axis.probability" if self.class_names else "axis.y")),
            "regions": (script("axis.x"), script("axis.second")),
            "predicted": (script("axis.actual"), script("axis.predicted")),
            "lanes": (script("axis.y"), words("probability", Role.PREDICTION) + words(" given to a row's own class")),
        }
        notes = [words("generated")] if self.generated else []
        if len(self.y) < self.total:
            shown, rows = (number(to_decimals(count, 0)) for count in (len(self.y), self.total))
            notes.append(script("note.some_rows", shown=shown, rows=rows))
        return {
            "kind": self.kind,
            "window": spans_of(self.window),
            "titles": [written(title) for title in titles[self.kind]],
            "notes": [written(note) for note in notes],
            "x": numbers(self.dots[:, 0], digits),
            "y": numbers(self.dots[:, 1], digits) if self.kind in ("curve", "regions") else None,
            "samples": self.samples,
            "classes": self.class_names,
            "groups": self.y.astype(int).tolist() if self.class_names else None,
            "held_out": self.held_out.tolist(),
        }

    def fits(self, params: Array) -> list[Any]:
        """For each of these points: a curve's heights, the rows' heights, or each class's lead on a grid."""
        across = np.linspace(*self.window.span(0), self.samples)[:, None]
        inputs = self.window.grid(self.samples).reshape(-1, 2) if self.kind == "regions" else self.x
        with np.errstate(all="ignore"):
            predicted = self.fit.predict(params, across if self.kind == "curve" else inputs)
        if self.kind in ("curve", "predicted"):
            return numbers(predicted.reshape(len(params), -1), digits_within(self.window) - 1)
        chances = np.stack([1 - predicted, predicted], axis=-1) if predicted.ndim == 2 else predicted
        if self.kind == "lanes":
            return numbers(chances[:, np.arange(len(self.y)), self.y.astype(int)].round(3))
        return [base64.b64encode(each.tobytes()).decode() for each in _leads_as_bytes(chances)]


def _leads_as_bytes(chances: Array) -> np.ndarray:
    """Each class's log odds against its best rival. Between samples, probabilities would give a boundary steps."""
    logs = np.log(np.fmax(chances, np.exp(-LONGEST_LEAD)))
    second, best = np.moveaxis(np.sort(logs)[..., -2:, None], -2, 0)
    leads = logs - np.where(logs == best, second, best)
    shares = np.arcsinh(leads / SLIGHT_LEAD) / np.arcsinh(LONGEST_LEAD / SLIGHT_LEAD)
    return np.round(127.5 * (1 + shares)).astype(np.uint8)


def _rows_to_draw(x: Array, y: Array, most: int) -> np.ndarray:
    """A fixed sample, after the extremes of the columns that a picture can show."""
    extremes = [int(pick(column)) for column in (*x.T[:2], y) for pick in (np.argmin, np.argmax)]
    sample = np.random.RandomState(0).permutation(len(y))[:most].tolist()
    return np.sort(list(dict.fromkeys(extremes + sample))[:most])
