"""A network, with a wire for each weight."""

from collections.abc import Callable
from typing import Self, Unpack, cast

from manim import Animation, Mobject

from gdcore import InputError
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.edition import Edition
from gdmanim.engine.jointed import Joints
from gdmanim.engine.layout import SMALL, joined_notes
from gdmanim.engine.marks import label
from gdmanim.engine.part import fixed
from gdmanim.engine.typeset import text
from gdmanim.engine.view import View, Wording
from gdmanim.parts.network.diagram import Network
from gdmanim.parts.network.spacing import Spacing
from gdmanim.plot import AnyRun, Step, playhead_of
from gdplan.geometry.network.wiring import Wiring
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme
from gdplan.standalone import defaults_for


class NetworkDiagram(View[Network]):
    """The network at `step`. A wire's width is its weight's size, and its colour the sign. With `pictures`, each unit
    shows its output all over the data, and its bias as a dot. `c2p` takes a layer and a unit, from 0; layer 0 is the
    inputs.

    A lesson's plan gives its own `Wiring` for the run; `step` is then a function that returns the parameters.
    `posed` gives the pictures other parameters, and `pill` is the width that a unit needs for a number, by the room.
    """

    natural_size = (11.0, 6.4)
    least_size = (6.0, 3.6)
    largest_size = (9.3, 5.2)

    def __init__(
        self,
        run: AnyRun | Wiring,
        step: Step | Callable[[], Array] = 0,
        *,
        pictures: bool = True,
        posed: Callable[[], Array] | None = None,
        pill: Callable[[Box], float] = lambda room: 0,
        **wording: Unpack[Wording],
    ) -> None:
        super().__init__(**wording)
        self.pictures, self.posed, self.pill = pictures, posed, pill
        self.notes: tuple[Phrase, ...] = ()
        self._passing: dict[Box, Spacing] = {}  # copies share it
        if isinstance(run, Wiring):
            self.wiring, self.params = run, cast(Callable[[], Array], step)
        else:
            playhead = playhead_of(run, cast(Step, step))
            self.wiring, self.params = defaults_for(playhead.trajectory).wiring, lambda: playhead.params
            self.notes = self.wiring.notes + (self.wiring.picture_notes if pictures else ())

    def build(self, room: Box, theme: Theme) -> Network:
        notes = text(joined_notes(self.notes), SMALL, width=room.width) if self.notes else None
        rest = room.inset(bottom=notes.ink.height + 18) if notes else room
        spacing = self._passing.get(room) or Spacing.of(rest, self.wiring, pictures=self.pictures, pill=self.pill(room))
        network = Network(rest, self.wiring, spacing, self.params, posed=self.posed, pictures=self.pictures)
        return network.add(fixed(label(notes, (room.left, rest.bottom + 14), 0, 0, Role.MUTED))) if notes else network

    def interpolate_color(self, mobject1: Mobject, mobject2: Mobject, alpha: float) -> Self:
        """Between two rooms it is laid out afresh, so that each unit moves and nothing need dissolve."""
        super().interpolate_color(mobject1, mobject2, alpha)
        if self._coming and (first := self._edition).recipe is (last := self._coming[0]).recipe:
            room = first.room.toward(last.room, alpha)
            self._passing[room] = first.content(self.theme).spacing.toward(last.content(self.theme).spacing, alpha)
            self._edition, self._coming = Edition(first.recipe, room), None
            self._edition.content(self.theme)
            self._passing.clear()
        return self

    def joints(self) -> Joints:
        return [self.content.boxes(column) for column in range(len(self.wiring.columns))]

    def forward(self, seconds: float = 1.6) -> Animation:
        """A pulse runs from the inputs to the outputs."""
        return self.content.flow(seconds)

    def backward(self, seconds: float = 1.6) -> Animation:
        return self.content.flow(seconds, back=True)

    def c2p(self, layer: int, unit: int = 0) -> Array:
        drawn = {each + 1: units for each, units in self.wiring.units.items()}
        if layer not in drawn:
            raise InputError(f"The layers that are drawn are {list(drawn)}, so there is no place for {layer!r}.")
        if unit not in drawn[layer]:
            raise InputError(f"Of layer {layer}, the units {list(drawn[layer])} are drawn, and not {unit!r}.")
        return self.point_at(lambda network: network.box_of(layer - 1, unit).centre)
