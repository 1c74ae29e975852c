"""Loss against step, for one descent or several."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdcore import AnyFit, Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Dots, Ink, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import TICK_ROOM, TITLE_ROOM, Axes, ticks_up
from gdmanim.parts.placing import PassingNames, along, name_paths
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.key import Entry, key_parts, key_width
from gdplan.geometry.route import drawn_steps
from gdplan.language.numerals import power_ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.row_colours import VALIDATION
from gdplan.trials.rate_trials import ALL_BUT_DOWN

LOG_SCALE_FROM = 25  # the ratio of the highest loss to the lowest


class LossPlot(Part):
    """The loss axis is logarithmic where a linear one would flatten the curves.

    Several runs are shown by how far they are above the minimum, which keeps them apart to the end.
    With `deepens`, the loss axis goes further down where the quick runs would otherwise crowd the left edge.
    """

    def __init__(
        self,
        room: Box,
        playheads: Sequence[Playhead],
        labels: Mapping[str, Phrase],
        inks: Sequence[Ink] = (Role.LOSS,),
        *,
        deepens: bool = False,
    ) -> None:
        super().__init__()
        self.playheads, self.inks = playheads, inks
        first = playheads[0].trajectory
        optimum, compared = first.objective.optimum, len(playheads) > 1
        rise = first.losses[0] - optimum.loss
        by_excess = compared and optimum.exists and rise > 0
        self.zero = optimum.loss if by_excess else 0.0
        losses = np.concatenate([playhead.trajectory.losses for playhead in playheads]) - self.zero
        fit = first.objective
        #: The fit, where a lone run's validation loss is drawn too.
        self.checked = fit if isinstance(fit, AnyFit) and fit.validation and not compared else None
        if self.checked:
            losses = np.append(losses, held_out := self.checked.validation_loss(first.params[_all_steps(playheads[0])]))
        lowest, top = float(losses.min()), float(losses.max())
        if compared:  # one that runs away must not flatten the rest
            top = min(top, losses[0] + (9 if by_excess else 0.8) * abs(rise or losses[0]))
            lowest = lowest if optimum.exists else max(lowest, losses[0] - 2 * abs(rise))
        floor = ALL_BUT_DOWN * rise if by_excess else 1e-12 * top
        if deepens and by_excess:
            floor = _deeper_floor([each.trajectory.losses - self.zero for each in playheads], floor)
        self.least = max(lowest, floor)
        self.is_log = by_excess or (lowest >= 0 and self.least > 0 and top / self.least > LOG_SCALE_FROM)
        height = room.height - TICK_ROOM - TITLE_ROOM
        if self.is_log:
            low, high = np.log10([min(self.least, top / 3), top])
            span = (low - 0.1 * (high - low), high + 0.08 * (high - low))
            found = power_ticks(*span, int(np.clip(height / 40, 3, 6)))
        else:
            bottom = min(lowest, 0.0)
            size = top - bottom or abs(top) or 1.0
            span = (bottom - 0.06 * size * (lowest < 0.06 * size), bottom + 1.08 * size)
            found = ticks_up(span, height)
        last = max(*(playhead.trajectory.steps for playhead in playheads), 1)
        self.axes = Axes(
            room,
            [Window.of((-0.025 * last, 1.025 * last), span)],
            labels["step"] if height > 300 else (),
            labels["excess" if by_excess else "logarithmic" if self.is_log else "history"],
            y_ticks=[found],
            whole_x=True,
        )
        self.curves = [self._curve(*pair) for pair in zip(playheads, inks, strict=False)]
        self.add(self.axes, *self.curves)
        if self.checked:
            self.add(self._validation_curve(self.checked, held_out, [labels["training"], labels["validation"]]))

    def pixels(self, playhead: Playhead, until: int) -> Array:
        steps = steps_until(playhead, until)
        return self.pixels_at(steps, playhead.trajectory.losses[steps])

    def pixels_at(self, steps: Array, losses: Array) -> Array:
        losses = losses - self.zero
        floor = self.least / 100 if len(self.playheads) > 1 else self.least
        heights = np.log10(np.maximum(losses, floor)) if self.is_log else losses
        return self.axes.pixels(np.stack([steps, heights], axis=-1))

    def names_in_passing(self, names: Sequence[Phrase]) -> Part:
        ways = [(_all_steps(each), self.pixels(each, each.trajectory.steps)) for each in self.playheads]
        return PassingNames(names, self.playheads, ways, self.inks, self.axes.box)

    def name_curves(self, names: Sequence[Phrase]) -> Part:
        """Its children are a hidden label beside each curve."""
        curves = [self.pixels(each, each.trajectory.steps) for each in self.playheads]
        tags, box = Part(), self.axes.box
        for index, (line, name) in enumerate(name_paths(names, curves, self.inks, box)):
            others = along(curves[:index] + curves[index + 1 :], 4)
            crosses = (np.linalg.norm(along(line.paths, 4)[:, None] - others, axis=2) < 4).any()
            inner = box.padded(-name.box.width / 2 - 12, -name.box.height)
            inline = label(name.text, np.clip(line.paths[0][0], inner[:2], inner[2:]), ink=name.ink, plate=True)
            # A leader that crosses another curve seems to name it too. Given room, the label lies on its own curve.
            marks = [inline] if crosses and not inline.box.holds(others).any() else [line, name]
            tags.add(fixed(*marks).hidden())
        return tags

    def mark_finish(self, share: float, name: Phrase) -> Part:
        """A line at this share of the first run's starting height."""
        box, start = self.axes.box, self.playheads[0].trajectory.losses[0] - self.zero
        finish = Part()
        self.axes.add(finish)
        if self.is_log and start > 0:
            y = self.axes.pixels([0, np.log10(share * start)])[1]
            line = Lines([np.array([[box.left, y], [box.right, y]])], Role.MUTED, 2.5, dash=(8, 9), tag="finish")
            curves = along(self.pixels(each, each.trajectory.steps) for each in self.playheads)
            words = text(name, SMALL)
            lefts = np.linspace(box.left + 12, box.right - words.width - 12, 9)
            spots = [label(words, (left, y - 12), 0, 1, Role.MUTED) for left in lefts]
            clearest = min(spots, key=lambda spot: int(spot.box.padded(8).holds(curves).sum()))
            finish.add(fixed(line, clearest, clip=box.padded(2)))
        return finish

    def _validation_curve(self, fit: AnyFit, losses: Array, names: Sequence[Phrase]) -> Part:
        """With a key beside the title, which serves from the first step on; failing that, with names on the curves."""
        (playhead,), box = self.playheads, self.axes.box
        steps = _all_steps(playhead)
        whole = self.pixels_at(steps, losses)

        def hollow_dot(at: Array) -> list[Mark]:
            return [Dots(at, 8, VALIDATION), Dots(at, 4.5, Role.BACKGROUND)]

        def draw() -> Iterator[Mark]:
            step = playhead.step
            end = self.pixels_at(np.array([step]), fit.validation_loss(playhead.trajectory.params[step : step + 1]))
            yield Lines([np.vstack([whole[steps < step], end])], VALIDATION, 4, tag="validation-curve")
            yield from hollow_dot(end)

        curve = Part(draw, clip=box.padded(8))
        key: list[Entry] = [(names[1], hollow_dot, "key"), (names[0], lambda at: [Dots(at, 8, self.inks[0])], "key")]
        if self.axes.titles[0].box.right + key_width(key) < self.axes.room.right:
            return Part(None, curve, *key_parts(key, self.axes.room))
        ways = [(steps, self.pixels(playhead, playhead.trajectory.steps)), (steps, whole)]
        named = PassingNames(names, [playhead] * 2, ways, [self.inks[0], VALIDATION], box)
        return Part(None, curve, *([named] if box.height > 150 and box.width > 300 else []))

    def _curve(self, playhead: Playhead, ink: Ink) -> Part:
        changes = np.diff(self.pixels(playhead, playhead.trajectory.steps)[:, 1])
        turns = np.count_nonzero((changes[:-1] < -8) & (changes[1:] > 0))
        is_dense = turns > self.axes.box.width / 16  # a bold zigzag would be a solid bar

        def draw() -> Iterator[Mark]:
            curve = self.pixels(playhead, playhead.step)
            yield Lines([curve], ink, 1.5 if is_dense else 4, tag="loss-curve")
            yield Dots(curve[-1], 7, ink, Role.BACKGROUND)

        return Part(draw, clip=self.axes.box.padded(8))


def _deeper_floor(excesses: Sequence[Array], floor: float) -> float:
    """Where several runs pass it in a fifth of the steps: the height of the slowest of them half-way through."""
    quick = [each for each in excesses if each[: len(each) // 5].min(initial=np.inf) <= floor and each[-1] <= floor]
    return floor if len(quick) < 2 else float(np.clip(max(each[len(each) // 2] for each in quick), floor / 1e4, floor))


def _all_steps(playhead: Playhead) -> np.ndarray:
    return steps_until(playhead, playhead.trajectory.steps)


def steps_until(playhead: Playhead, until: int) -> np.ndarray:
    steps = drawn_steps(playhead.trajectory.steps, 300).astype(int)
    return np.append(steps[steps < until], until)
