"""The three descents' losses, against the work done."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from gdcore import Window
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Dots, Ink, Label, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes, ticks_up
from gdmanim.parts.batches.ground import inks_of, settled_step
from gdmanim.parts.derived import phase_of
from gdmanim.parts.placing import along, beside
from gdmanim.parts.playhead import Playhead
from gdplan.language.numerals import power_ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme
from gdplan.plans.batches import BatchesPlan

MOST_POINTS = 1000


class EpochPlot(Part):
    """The loss by epochs: above the minimum on a log scale, where that is known. The view widens for the decay."""

    def __init__(self, plan: BatchesPlan, playheads: Mapping[str, Playhead], room: Box, theme: Theme) -> None:
        super().__init__()
        labels, descents, inks = plan.frame.labels, plan.descents, inks_of(plan, theme)
        optimum = descents.steady.objective.optimum
        zero = optimum.loss if optimum.exists and descents.steady.losses[0] > optimum.loss else 0.0
        heights = {name: each.trajectory.losses - zero for name, each in playheads.items()}
        top = 1.5 * max(heights["steady"].max(), 1e-290)
        # A chance dip may leave the plot, but no curve's end.
        depth = min(3e-4 * np.median(heights["steady"][-40:]), *(each[-1] for each in heights.values()))
        least = max(min(each.min() for each in heights.values()), depth, 1e-12 * top)
        is_log = bool(zero or top > 12 * least)
        if is_log:
            heights = {name: np.log10(np.maximum(each, least / 100)) for name, each in heights.items()}
            span = np.log10([least, top]) - (0.06 * np.log10(top / least), 0)
            ticks = power_ticks(span[0], span[1], 6)
        else:
            span = np.array([0.0, 0.74 * top])
            ticks = ticks_up((span[0], span[1]), room.height - 130)
        epochs = {name: np.asarray(each.trajectory.epochs) for name, each in playheads.items()}
        handover = epochs["steady"][-1]
        epochs["decaying"] = epochs["decaying"] + handover
        windows = [Window.of((-0.02 * end, 1.03 * end), span) for end in (handover, epochs["decaying"][-1])]
        title = labels["excess" if zero else "log_losses" if is_log else "losses"]
        self.axes = Axes(room, windows, labels["epochs"], title, y_ticks=[ticks] * 2, whole_x=bool(handover > 2))
        self.stops = {name: np.column_stack([epochs[name], heights[name]]) for name in playheads}
        self.add(self.axes, *(self._curve(name, each, inks[name]) for name, each in playheads.items()))
        self.add(*self._names(labels, playheads, inks))

    def _curve(self, name: str, playhead: Playhead, ink: Ink) -> Part:
        points = self.stops[name]
        stride = len(points) // MOST_POINTS + 1

        def stretch(first: int, last: int) -> Lines:
            curve = self.axes.pixels(points[[first, *range(first + stride - first % stride, last, stride), last]])
            return Lines([curve], ink, 4.5 if name == "whole" else 2.5, tag=f"losses-{name}")

        def draw_settled() -> Iterator[Mark]:
            if settled := settled_step(playhead):
                yield stretch(0, settled)

        def draw_newest() -> Iterator[Mark]:
            if (step := playhead.step) > (settled := settled_step(playhead)):
                yield stretch(settled, step)
            if step or name != "decaying":
                yield Dots(self.axes.pixels(points[step]), 7, ink, Role.BACKGROUND)

        return Part(None, *(Part(draw, clip=self.axes.box.padded(8)) for draw in (draw_settled, draw_newest)))

    def _names(
        self, labels: Mapping[str, Phrase], playheads: Mapping[str, Playhead], inks: Mapping[str, Ink]
    ) -> Iterator[Part]:
        """Each is placed anew for each view, and appears as its curve passes."""
        for view, window in enumerate(self.axes.windows):
            curves = {name: self.axes.pixels(points, window) for name, points in self.stops.items()}
            busy = along(curves.values(), 6)
            taken: list[Box] = []
            for name, share in (("whole", 0.25), ("steady", 0.35), ("decaying", 0.85))[: 2 + view]:
                step = int(share * (len(curves[name]) - 1))
                spot = np.clip(curves[name][step], self.axes.box[:2], self.axes.box[2:])
                side = (1, -1) if name == "whole" else (0, 1)
                words = text(labels[name], SMALL, bold=True)
                mark = beside(words, spot, self.axes.box, prefer=side, points=busy, boxes=taken, ink=inks[name])
                taken.append(mark.box.padded(10))
                yield Part(self._passing(mark, view, playheads[name], step))

    def _passing(self, mark: Label, view: int, playhead: Playhead, step: int) -> Callable[[], list[Mark]]:
        return lambda: [replace(mark, opacity=self.axes.presence(view) * phase_of(playhead, 0.8 * step - 1, step))]
