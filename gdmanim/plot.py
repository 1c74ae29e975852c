"""What the views with a pair of axes share."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar, Unpack, cast

import numpy as np
from manim import ManimColor, ParsableManimColor, ValueTracker
from numpy.typing import ArrayLike

from gdcore import InputError, Trajectory, Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, dial_of
from gdmanim.engine.glide import Bearings
from gdmanim.engine.layout import SMALL, joined_notes
from gdmanim.engine.marks import Ink, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.engine.view import View, Wording
from gdmanim.parts.axes import Axes
from gdmanim.parts.playhead import Playhead
from gdplan.language.phrases import Phrase, Span
from gdplan.look import Role, Theme
from gdplan.standalone import defaults_for

AnyRun = Trajectory | Playhead  # a playhead brings its own step
Step = ValueTracker | Dial | float
Title = str | Phrase | None
Plot = TypeVar("Plot", bound=Part)
MOST_RUNS = 6  # a theme has no more colours for them


class _HasAxes(Protocol):
    axes: Axes


class PlotView(View[Plot]):
    """`notes` are what the picture must admit, such as that x is rescaled."""

    natural_size = (12.0, 6.8)
    least_size = (3.2, 2.2)
    largest_size = (9.3, 5.2)
    #: Where it is known to be alone in its row, the notes may stand beside it.
    y_title: Phrase | None = None
    dimensions = 2

    def __init__(self, subject: Trajectory | None, notes: Sequence[Phrase] = (), **wording: Unpack[Wording]) -> None:
        super().__init__(**wording)
        if subject and not self.labels:
            self.labels = defaults_for(subject).labels
        self.notes = tuple(notes)

    def plot(self, room: Box, theme: Theme) -> Plot:
        raise NotImplementedError

    def build(self, room: Box, theme: Theme) -> Plot:
        if not self.notes:
            return self.plot(room, theme)
        notes = text(joined_notes(self.notes), SMALL, width=room.width)
        if self.y_title is not None and text(self.y_title, SMALL).width + 60 + notes.width <= room.width:
            return self.plot(room, theme).add(fixed(label(notes, room.at(1, 0), 1, 0, Role.MUTED)))
        rest = room.inset(bottom=notes.ink.height + 18)
        return self.plot(rest, theme).add(fixed(label(notes, (room.left, rest.bottom + 16), 0, 0, Role.MUTED)))

    def bearings(self, content: Plot, room: Box) -> Bearings:
        axes, reference = (cast(_HasAxes, each).axes for each in (content, self.content))
        return Bearings(room, axes.box, Box.around(axes.pixels([reference.window.low, reference.window.high])))

    def standing(self) -> tuple[object, Box, Window] | None:
        axes = getattr(self.content, "axes", None)
        return ((type(self).__name__, axes.subject), axes.box, axes.window) if isinstance(axes, Axes) else None

    def c2p(self, *coordinates: ArrayLike) -> Array:
        """The point of the scene at `(x, y)` on the axes; or a row for each of an array of such pairs."""

        def pixels(content: Plot, rows: Array) -> Array:
            if rows.shape[-1:] != (self.dimensions,):
                raise InputError(f"This plot has {self.dimensions} axes, so a point needs as many numbers.")
            return self.pixels(content, rows)

        return points_of(self, coordinates, pixels)

    coords_to_point = c2p

    def pixels(self, content: Plot, pairs: Array) -> Array:
        return cast(_HasAxes, content).axes.pixels(pairs)


def points_of(view: View[Plot], coordinates: Sequence[ArrayLike], pixels: Callable[[Plot, Array], Array]) -> Array:
    """What `c2p` returns, from an argument for each axis or one array of rows, as Manim's own axes have it."""
    rows = np.stack(np.broadcast_arrays(*coordinates), axis=-1) if len(coordinates) > 1 else coordinates[0]
    points = view.point_at(lambda content: pixels(content, np.asarray(rows, dtype=float)))
    return points.T if len(coordinates) > 1 else points


def playhead_of(run: AnyRun, step: Step) -> Playhead:
    if isinstance(run, Playhead):
        return run
    if not isinstance(run, Trajectory):
        raise InputError(f"A picture takes the run that gdcore.descend returns, not a {type(run).__name__}.")
    return Playhead(run, dial_of(step))


def playheads_of(runs: AnyRun | Sequence[AnyRun], step: Step) -> list[Playhead]:
    given = runs if isinstance(runs, Sequence) else [runs]
    playheads = [playhead_of(run, step) for run in given]
    if not 1 <= len(playheads) <= MOST_RUNS:
        raise InputError(f"A picture takes 1 to {MOST_RUNS} runs, not {len(playheads)}.")
    if not all(_same_loss(playheads[0].trajectory, run) for run in given[1:] if isinstance(run, Trajectory)):
        raise InputError("Runs in one picture must descend the same loss.")
    return playheads


def _same_loss(first: Trajectory, other: Trajectory) -> bool:
    ends = [0, -1]
    return first.objective.names == other.objective.names and np.allclose(
        first.objective.value(other.params[ends]), other.losses[ends], atol=1e-9 * abs(other.losses[0])
    )


def title_of(title: Title, default: Phrase) -> Phrase:
    if isinstance(title, str):
        return (Span(title, is_name=True),) if title else ()
    return default if title is None else title


def names_of(names: Sequence[Title] | None, playheads: Sequence[Playhead]) -> list[Phrase]:
    """One for each of several runs: by default, its optimiser and its rate."""
    if names is None:
        return [defaults_for(each.trajectory).name for each in playheads] if len(playheads) > 1 else []
    if len(names) not in (0, len(playheads)):
        raise InputError(f"There are {len(playheads)} runs, and {len(names)} names.")
    return [title_of(name, ()) for name in names]


def ink_of(color: ParsableManimColor | None, default: Ink) -> Ink:
    if color is None:
        return default
    red, green, blue = ManimColor(color).to_rgb().tolist()
    return red, green, blue
