"""The loss under the path: a contour map, or a curve where one parameter moves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdcore.landscape.field import Field
from gdlecture.pictures.values import Picture, digits_within, numbers, spans_of, written
from gdplan.geometry.maps.landscape import Landscape, level_names
from gdplan.geometry.maps.rings import ringed, without_slivers
from gdplan.plan import Planner

USUAL, TALLEST, WIDEST = 1.4, 0.75, 2.6  # shapes of a map on a page
LEVELS, GRID, EFFORT = 13, 201, 2e7
CELLS = 4000  # outlines are given in whole numbers up to this
MOST_MINIMA, PLACES = 8, 60


def landscape_of(planner: Planner, others: Sequence[Trajectory], zoom: float) -> Landscape:
    """Around the run and the `others`, and then `zoom` times as wide."""
    run = planner.run
    landscape = ringed(run, USUAL, others) if run.objective.size == 2 else Landscape.of(run, others=others)
    if zoom == 1:
        return landscape
    core = Window.centred(landscape.core.centre, zoom * landscape.core.size)
    return replace(landscape, core=core, highest=float(np.nanmax(run.objective.value(core.grid(9)))))


def ground_picture(planner: Planner, landscape: Landscape) -> Picture:
    run, labels = planner.run, planner.labels
    size = run.objective.size
    shared = {
        "symbols": [written(run.symbol(place)) for place in range(size)],
        "titles": [written(labels["first"]), written(labels["second" if size == 2 else "loss"])],
        "notes": [written(note) for note in (*planner.notes(rows=False), *planner.scale_notes(landscape))],
        "start_name": written(labels["start"]),
        "minima": _minima(planner),
    }
    return shared | (_map(planner, landscape) if size == 2 else _curve(landscape))


def _curve(landscape: Landscape) -> Picture:
    across, window = landscape.core.grid(400), landscape.profile()
    curve = np.column_stack([across, landscape.objective.value(across)])

    return {"kind": "curve", "core": spans_of(window), "curve": numbers(curve, digits_within(window))}


def _map(planner: Planner, landscape: Landscape) -> Picture:
    """Sampled widely enough for a page of any shape to widen the core to its own."""
    tall, wide = landscape.window(TALLEST), landscape.window(WIDEST)
    window = Window.around([tall.low, tall.high, wide.low, wide.high])
    field = Field.sample(landscape.objective, window, GRID, EFFORT)
    levelled = landscape.with_levels(1.2 * USUAL, LEVELS)
    if planner.run.lesson.function is not None:  # on rows, looking for slivers costs more than the whole map
        levelled = without_slivers(levelled, planner.run, USUAL)
    levels = np.array(levelled.levels)
    bands = [
        {"name": planner.script.locale(name), "outline": _outline(field, level), "places": _places(field, level)}
        for level, name in zip(levels, level_names(levels), strict=True)
    ]
    return {
        "kind": "map",
        "core": spans_of(landscape.core),
        "window": spans_of(window),
        "units": None if landscape.units is None else landscape.units.tolist(),
        "levels": [*bands, {"name": "", "outline": _outline(field, np.finfo(float).max), "places": []}],
    }


def _outline(field: Field, level: float) -> str:
    """SVG path data, of where the loss is below this level."""
    rings = (np.round(CELLS * field.window.share(ring)).astype(int) for ring in field.region_below(level))
    return "".join(f"M{ring[0, 0]} {ring[0, 1]}l{' '.join(map(str, np.diff(ring, axis=0).ravel()))}z" for ring in rings)


def _places(field: Field, level: float) -> list[list[float]]:
    """Where a contour's name may stand."""
    points: Array = np.vstack([np.empty((0, 2)), *field.contour(level)])
    return numbers(points[:: len(points) // PLACES + 1], digits_within(field.window) - 1)


def _minima(planner: Planner) -> list[Picture]:
    problem = planner.run.objective
    named = [(point, "minimum") for point in problem.lowest_points]
    named += [(each.params, "local") for each in problem.local_minima if not each.ties(problem.optimum)]
    return [
        {
            "point": [*point.tolist(), float(problem.value(point))][:2],
            "name": written(planner.labels[name]) if len(named) <= 2 or not index else [],
        }
        for index, (point, name) in enumerate(named[:MOST_MINIMA])
    ]
