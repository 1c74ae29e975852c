"""Other fits beside the present one: those that came before, and those that it is heading for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Label, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.placing import along, beside, leader
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.cuboid import SQUARE
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.geometry.pacing import FastForward
from gdplan.language.phrases import Phrase
from gdplan.look import Role

FAN_LINES = 14


def fan_of_fits(data: RowsPlot, playhead: Playhead, window: Window, slow_until: int) -> Part:
    """Earlier lines, the older the fainter. The rims of earlier sheets would be a tangle."""
    trajectory = playhead.trajectory
    sweep = FastForward.of([trajectory], window, slow_until, trajectory.steps)
    later = [round(sweep.step_at(share)) for share in np.linspace(0, 0.8, FAN_LINES - slow_until)]
    steps = np.unique([*range(slow_until), *later])

    @lru_cache(maxsize=1)
    def lines(opened: float) -> list[list[Array]]:
        return [data.fit_paths(trajectory.params[step]) for step in steps if data.scatter.kind != "plane"]

    def draw() -> Iterator[Mark]:
        now = np.interp(playhead(), steps, range(len(steps)))
        for index, line in enumerate(lines(data.opened())):
            if steps[index] < playhead():
                yield Lines(line, Role.PREDICTION, 2.5, opacity=0.12 + 0.4 * 0.75 ** (now - index), tag="fan")

    data.behind.add(fan := Part(draw, clip=data.axes.box))
    return fan


class TargetFits(Part):
    """The `best` fit, dashed, and the line that generated data came from, dotted: its `truth`. Hidden at first.

    The best fit is named where it stands apart from that of `params`.
    """

    def __init__(self, data: RowsPlot, labels: Mapping[str, Phrase], params: Array) -> None:
        super().__init__()
        optimum, truth, box = data.fit.optimum, data.scatter.truth, data.axes.box

        def best() -> list[Array]:
            return data.fit_paths(optimum.params) if optimum.exists else []

        def true() -> list[Array]:
            return data.line_paths(truth) if truth else []

        present = data.fit_paths(params)
        rims = data.actual_pixels(data.scatter.rows)[:, None] + 2 * data.radius * (SQUARE - 0.5)
        busy = np.vstack([rims.reshape(-1, 2), along([*best(), *true(), *present])])
        taken = [mark.box.padded(10) for mark in data.written]

        def named(line: Lines, paths: Callable[[], list[Array]], share: float) -> Part:
            if not len(spots := _in_view(line.paths, box)):
                return Part()
            anchor = spots[int(share * len(spots))]
            words, away = shortened(labels[line.tag], SMALL, box.width - 40), anchor - _nearest(present, anchor)
            mark = beside(words, anchor, box, distance=44, prefer=away, points=busy, boxes=taken, ink=line.ink)
            taken.append(mark.box.padded(10))
            name = Part(lambda: [replace(each, opacity=data.settled()) for each in (leader(mark, anchor), mark)])
            return Part(None, Part(lambda: [replace(line, paths=paths())], clip=box), name).hidden()

        self.best = named(Lines(best(), Role.INK, 3, dash=(14, 12), tag="best"), best, 0.13)
        self.truth = named(Lines(true(), Role.MUTED, 4, dash=(1, 11), tag="truth"), true, _most_apart(true(), best()))
        data.over.add(self.add(self.best, self.truth))


def _in_view(paths: Sequence[Array] | Array, box: Box) -> Array:
    spots = along(paths)
    return np.asarray(spots[box.holds(spots)])


def _most_apart(paths: Sequence[Array], others: Sequence[Array]) -> float:
    """How far along a line to name it: near the end at which it can best be told from the others."""
    if not paths:
        return 0.0
    first, last = (np.linalg.norm(end - _nearest(others, end, 2)) for end in paths[0][[0, -1]])
    return 0.02 if first > last else 0.97


def _nearest(paths: Sequence[Array], point: Array, spacing: float = 30) -> Array:
    spots = along(paths, spacing)
    return np.asarray(spots[np.linalg.norm(spots - point, axis=1).argmin()]) if len(spots) else point


class Candidates(Part):
    """Other fits, dashed. Each is named by its question until `answered` turns, and then by its answer.

    The first is the one that wins.
    """

    def __init__(self, data: RowsPlot, fits: Array, questions: Sequence[Phrase], answers: Sequence[Phrase]) -> None:
        super().__init__()
        self.answered, box = Dial(), data.axes.box
        paths = [data.fit_paths(params) for params in fits]
        rows, own = data.dot_pixels(data.scatter.rows), data.fit_paths(fits.mean(axis=0))
        busy = np.vstack([rows, along([*own, *(path for each in paths for path in each)])])
        taken = [mark.box.padded(10) for mark in data.written]
        names = []
        for index, (question, answer) in enumerate(zip(questions, answers, strict=True)):
            spots = _in_view(paths[index], box)
            if len(spots):  # where it has come furthest from the present fit
                others = along(own or [box.centre[None]], 30)
                apart = np.linalg.norm(spots[:, None] - others, axis=2).min(axis=1)
                anchor = spots[np.argmax(apart >= 0.75 * apart.max())]
            else:
                anchor = box.at(0, 0) + np.array([0, 50 + 70 * int(fits[index].sum() < fits.sum() / 2)])
            longer = max(text(question, BODY), text(answer, BODY), key=lambda each: each.width)
            # On the far side of its line, where it cannot be taken for the present fit's name.
            away, avoided = anchor - _nearest(own, anchor), busy if len(spots) else None
            between = [Box.centred(anchor - away / 2, 40, abs(away[1]))] if len(spots) else []
            mark = beside(longer, anchor, box, points=avoided, boxes=taken + between, prefer=away)
            taken.append(mark.box.padded(10))
            names.append(self._name(mark, anchor if len(spots) else None, (question, answer)))

        def draw_lines() -> Iterator[Mark]:
            for index, each in enumerate(paths):
                strength = 1 - 0.45 * self.answered() if index else 1.0
                yield Lines(each, Role.INK, 3.5, dash=(14, 12), opacity=strength, tag="candidate")

        self.add(Part(draw_lines, clip=box), *names).hidden()

    def _name(self, mark: Label, anchor: Array | None, names: Sequence[Phrase]) -> Part:
        def draw_name() -> Iterator[Mark]:
            name = replace(mark, text=text(names[round(self.answered())], BODY), tag="candidate-name")
            if anchor is not None:
                if anchor[0] > mark.box.centre[0]:  # the shorter name keeps to the end that is by its line
                    name = replace(name, origin=name.origin + np.array([mark.box.right - name.box.right, 0]))
                yield leader(name, anchor)
            yield replace(name, opacity=abs(1 - 2 * self.answered()))

        return Part(draw_name)
