"""Other fits beside the present one: those that came before, and those that it is heading for."""

from collections.abc import Iterator, Mapping

import numpy as np

from gdcore import Window
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened
from gdmanim.parts.placing import along, beside, leader
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.geometry.pacing import Sweep
from gdplan.language.phrases import Phrase
from gdplan.look import Role

FAN_LINES = 14


def fan_of_fits(data: RowsPlot, playhead: Playhead, window: Window, slow_until: int) -> Part:
    """Earlier lines, the older the fainter. The rims of earlier sheets would be a tangle."""
    trajectory = playhead.trajectory
    sweep = Sweep.of([trajectory], window, slow_until, trajectory.steps)
    later = [round(sweep.step_at(share)) for share in np.linspace(0, 0.8, FAN_LINES - slow_until)]
    steps = np.unique([*range(slow_until), *later])
    lines = [data.fit_paths(trajectory.params[step]) for step in steps if data.scatter.kind != "plane"]

    def draw() -> Iterator[Mark]:
        now = np.interp(playhead(), steps, range(len(steps)))
        for index, line in enumerate(lines):
            if steps[index] < playhead():
                yield Lines(line, Role.PREDICTION, 2.5, opacity=0.12 + 0.4 * 0.75 ** (now - index), tag="fan")

    data.behind.add(fan := Part(draw, clip=data.axes.box))
    return fan


def target_fits(data: RowsPlot, labels: Mapping[str, Phrase]) -> Part:
    """The best fit, dashed, and the line that generated data came from, dotted. Hidden at first."""
    optimum, truth = data.fit.optimum, data.scatter.truth
    box = data.axes.box
    lines = [("best", data.fit_paths(optimum.params), Role.INK, (14, 12), 0.85)] if optimum.exists else []
    if truth:
        lines.append(("truth", data.line_paths(truth), Role.MUTED, (1, 11), 0.3))
    busy = np.vstack([data.actual_pixels(data.scatter.rows), along(path for each in lines for path in each[1])])
    taken = [mark.box.padded(10) for mark in data.written]
    targets = Part().hidden()
    for name, paths, ink, dash, share in lines:
        spots = along(paths)
        if not len(spots := spots[box.holds(spots)]):
            continue
        anchor = spots[int(share * len(spots))]
        words = shortened(labels[name], SMALL, box.width - 40)
        mark = beside(words, anchor, box, distance=44, points=busy, boxes=taken, ink=ink)
        targets.add(fixed(Lines(paths, ink, 4 if name == "truth" else 3, dash=dash, tag=name), clip=box))
        targets.add(fixed(leader(mark, anchor), mark))
        taken.append(mark.box.padded(10))
    data.over.add(targets)
    return targets
