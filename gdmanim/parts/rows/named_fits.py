"""A fit's name, beside it among the rows."""

from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Lines
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened
from gdmanim.parts.placing import along, beside, leader
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.rows.probabilities import StripsPlot
from gdplan.language.phrases import Phrase
from gdplan.look import Role

CLEAR = 110  # pixels: room enough for a name


def fit_name(
    plot: RowsPlot, params: Array, paths: Sequence[Array], name: Phrase, ink: Role, others: Sequence[Array] = ()
) -> Part:
    """Beside these paths, where they stand clear of the rows and the `others`. Hidden at first."""
    box, spots = plot.axes.box, along(paths, 20)
    spots = spots[box.padded(-min(60, box.height / 8)).holds(spots)]
    if not len(spots):
        return Part().hidden()
    tables = filter(None, (plot.scatter.drawn, plot.scatter.held_out))
    busy = np.vstack([*(plot.places(each, lambda: params) for each in tables), along(others, 12)])
    clearance = np.linalg.norm(spots[:, None] - busy, axis=2).min(axis=1)
    spots = spots[clearance >= min(clearance.max(), CLEAR)]
    anchor = spots[np.linalg.norm(spots - box.centre, axis=1).argmin()]
    words, taken = shortened(name, SMALL, box.width - 50), [each.box.padded(10) for each in plot.written]
    mark = beside(words, anchor, box, distance=40, points=np.vstack([busy, along(paths)]), boxes=taken, ink=ink)
    plot.written.append(mark)
    return fixed(leader(mark, anchor), mark).hidden()


def boundary_name(plot: RowsPlot, params: Array, name: Phrase) -> Part:
    if isinstance(plot, StripsPlot):  # clear of the probability's curve, which it would seem to name
        return fit_name(plot, params, plot.borders(params), name, Role.INK, plot.fit_paths(params))
    return fit_name(plot, params, plot.fit_paths(params), name, Role.INK)


def _telling_paths(plot: RowsPlot, params: Array) -> list[Array]:
    """A sheet's rim would say little."""
    return plot.fit_paths(params) if plot.scatter.kind in ("polynomial", "line", "curve", "boundary") else []


def present_fit(plot: RowsPlot, params: Array, name: Phrase, former: Array) -> Part:
    """Its name."""
    ink = Role.INK if plot.scatter.kind == "boundary" else Role.PREDICTION
    return fit_name(plot, params, _telling_paths(plot, params), name, ink, plot.fit_paths(former))


def former_fit(plot: RowsPlot, params: Array, name: Phrase, present: Array) -> Part:
    """Dashed, and named where it stands apart from the fit of `present`."""
    paths = _telling_paths(plot, params)
    line = fixed(Lines(paths, Role.MUTED, 3, dash=(10, 10), tag="former"), clip=plot.axes.box)
    named = fit_name(plot, params, paths, name, Role.MUTED, plot.fit_paths(present))
    named.shown.value = 1
    return Part(None, line, named).hidden()
