"""Curves over the stages of a sweep, with a dot on each at the present stage."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import SMALL, TICK
from gdmanim.engine.marks import Dots, Label, Lines, Mark, Shapes, circle, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, text
from gdmanim.parts.axes import Axes, Ticks
from gdmanim.parts.placing import along, beside, leader
from gdplan.geometry.plots.chart import Chart
from gdplan.language.numerals import power_ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role

APART = 36  # pixels
FEW_STAGES = 16  # up to which each has a dot


class Trace(Part):
    """It is drawn from the stage `first` to the stage `last`, and always as far as the present one."""

    def __init__(self, plot: "StagePlot", curve: int, ink: Role, name: Phrase) -> None:
        super().__init__(self._draw, clip=plot.axes.box.padded(14))
        self.plot, self.curve, self.ink = plot, curve, ink
        self.first, self.last = Dial(), Dial()
        self.points = np.column_stack([plot.chart.across.places, plot.chart.heights[curve]])
        self.pixels = plot.axes.pixels(self.points, plot.chart.window)
        self.words = text(name, SMALL) if name else None

    def reach(self) -> tuple[float, float]:
        return min(self.first(), self.plot.stage()), max(self.last(), self.plot.stage())

    def at(self, stages: Array | float, window: Window | None = None) -> Array:
        places = [np.interp(stages, range(len(self.points)), column) for column in self.points.T]
        return self.plot.axes.pixels(np.stack(places, axis=-1), window)

    def _draw(self) -> Iterator[Mark]:
        first, last = self.reach()
        whole = np.arange(np.ceil(first), np.floor(last) + 1)
        yield Lines([self.at(np.array([first, *whole, last]))], self.ink, 5, halo=1, tag=f"trace{self.curve}")
        if len(self.pixels) <= FEW_STAGES:
            yield Dots(self.at(whole), 6.5, self.ink)
        yield Dots(self.at(self.plot.stage()), 11, self.ink, Role.BACKGROUND, tag=f"now{self.curve}")


class StagePlot(Part):
    """`stage` is fractional between two stages. The axes' second view is the chart's opening, if it has one."""

    def __init__(
        self,
        room: Box,
        chart: Chart,
        stage: Dial,
        inks: Sequence[Role],
        names: Sequence[Phrase] = (),
        *,
        gutter: float = 0,
    ) -> None:
        super().__init__()
        self.chart, self.stage, across = chart, stage, chart.across
        windows, most = [chart.window, *filter(None, [chart.opening])], int(np.clip(room.height / 110, 3, 6))
        powers = [power_ticks(*each.span(1), most) for each in windows] if chart.is_log else None
        self.axes = Axes(
            room, windows, across.title, chart.title, y_ticks=powers, whole_x=across.whole, gutter=gutter or None
        )
        if across.ticks:
            self.axes.x_ticks = [self._with_room(across.ticks)] * len(windows)
        self.behind = Part()
        self.traces = [Trace(self, curve, ink, names[curve] if names else ()) for curve, ink in enumerate(inks)]
        self.written: list[Label] = []
        self.busy = along([trace.pixels for trace in self.traces], 6)
        self.add(self.axes, self.behind, Part(self._draw_cursor), *self.traces)
        for trace in self.traces:
            self._name(trace)

    def lowest(self, curve: int, stage: int, name: Phrase) -> Part:
        """A ring on this stage of a curve, with its name. Hidden at first."""
        spot, box = self.traces[curve].pixels[stage], self.axes.box
        words, taken = text(name, SMALL, width=0.8 * box.width), [each.box.padded(8) for each in self.written]
        mark = beside(words, spot, box, distance=52, prefer=(0, -1), points=self.busy, boxes=taken)
        self.written.append(mark)
        line = leader(mark, spot)
        way = line.paths[0][1] - spot
        line = replace(line, paths=[np.array([spot + 21 * way / (np.linalg.norm(way) or 1), spot + way])])
        return fixed(line, Lines([circle(spot, 21)], Role.INK, 3.5, tag="lowest"), mark).hidden()

    def zone(self, first: float, last: float, name: Phrase, ink: Role) -> Part:
        """Shades and names these stages, out to the plot's edge where they reach an end. Hidden at first."""
        box, trace = self.axes.box, self.traces[0]
        left = trace.at(first)[0] if first else box.left
        area = box._replace(left=left, right=trace.at(last)[0] if last < len(trace.pixels) - 1 else box.right)
        marks: list[Mark] = [Shapes([area.corners], ink, opacity=0.13, tag="zone")]
        words = text(name, SMALL)
        middle = np.clip(area.centre[0], box.left + words.width / 2 + 10, box.right - words.width / 2 - 10)
        spots = (label(words, (middle, box.at(0, down)[1]), ink=ink) for down in (0.05, 0.95, 0.15, 0.85, 0.25))
        clear = [each for each in spots if not any(each.box.padded(8).overlaps(other.box) for other in self.written)]
        if clear:
            self.written.append(min(clear, key=lambda each: int(each.box.padded(8).holds(self.busy).sum())))
            marks.append(self.written[-1])
        self.behind.add(zone := fixed(*marks).hidden())
        return zone

    def _name(self, trace: Trace) -> None:
        """At the first place where the curves stand well apart. The name comes as its curve gets there."""
        if trace.words is None:
            return
        box, (one, other) = self.axes.box, (each.pixels for each in self.traces)
        stages = np.linspace(0, len(one) - 1, 41)[4:-5]
        gaps = np.interp(stages, range(len(one)), np.clip(one, box[:2], box[2:])[:, 1] - other[:, 1])
        index = int(np.argmax(np.abs(gaps) >= min(np.abs(gaps).max(), APART)))
        away, anchor = (
            np.sign(gaps[index]) or 1.0,
            np.clip(trace.at(stages[index], self.chart.window), box[:2], box[2:]),
        )
        ringed = Box.centred(other[other[:, 1].argmax()], 50, 50)  # the second curve's lowest point
        taken = [ringed, *(each.box.padded(8) for each in self.written)]
        prefer = (0, -away if trace.curve else away)
        # Beyond the other curve, it would seem to name that one.
        rival = along([one if trace.curve else other], 24)
        avoided = np.vstack([self.busy, *(rival - (0, depth * prefer[1]) for depth in range(24, 200, 24))])
        mark = beside(trace.words, anchor, box, distance=18, prefer=prefer, points=avoided, boxes=taken, ink=trace.ink)
        self.written.append(mark)
        shift = np.zeros(2)
        if opening := self.chart.opening:
            anchor, curve = trace.at(stages[index], opening), along([self.axes.pixels(trace.points, opening)], 6)
            anchor = np.clip(anchor, box[:2], box[2:])
            shift = beside(trace.words, anchor, box, distance=18, prefer=prefer, points=curve).origin - mark.origin

        def draw() -> Iterator[Mark]:
            (first, last), near = trace.reach(), 0.04 * len(one)
            stage = round(stages[index])  # a whole one, so that the name is not left half faded
            opacity = phase(min(stage - first, last - stage), -near, 0)
            yield replace(mark, origin=mark.origin + self.axes.view() * shift, opacity=opacity)

        trace.add(Part(draw))

    def _with_room(self, ticks: Ticks) -> Ticks:
        """Those that stand clear of the one before."""
        kept, edge = {}, -np.inf
        for place, content in ticks.items():
            middle, half = self.axes.pixels([place, 0])[0], digits(content, TICK).width / 2
            if middle - half > edge + 22:
                kept[place], edge = content, middle + half
        return kept

    def _draw_cursor(self) -> Iterator[Mark]:
        box, across = self.axes.box, self.traces[0].at(self.stage())[0]
        yield Lines([np.array([[across, box.top], [across, box.bottom]])], Role.MUTED, 2, dash=(4, 9), opacity=0.7)
