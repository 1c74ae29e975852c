"""A surface that is not the lesson's, and must not pass for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from manim import Animation

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened
from gdmanim.parts.playhead import Playhead
from gdmanim.surface.loss_surface import LossSurface
from gdmanim.surface.stage import Stage3D
from gdplan.geometry.surface.hollows import Hollows
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme, mix


class OtherGround(LossSurface):
    """In grey and with no axes, under the label `elsewhere`. It has a ball for each run, and `names` for their ends."""

    def __init__(self, hollows: Hollows, labels: Mapping[str, Phrase], room: Box, theme: Theme) -> None:
        shades = (0.03, 0.3) if theme.is_light else (0.14, 0.5)
        greys = tuple(mix(theme[Role.BACKGROUND], theme[Role.INK], share) for share in shades)
        super().__init__(
            hollows.runs[0],
            ball=False,
            relief=hollows.relief,
            labels=dict.fromkeys(("first", "second", "height"), ()),
            room=room,
            theme=replace(theme, surface_ramp=greys),
        )
        self.keep_to(room.inset(top=70, bottom=56))
        self.clock, self.steps = Dial(), hollows.runs[0].steps
        for run in hollows.runs:
            self.add_runner(Playhead(run, self.clock), Role.INK)
        heading = label(shortened(labels["elsewhere"], BODY, room.width), room.at(0.5, 0.01), 0.5, 0, tag="elsewhere")
        self.attach(lambda stage: fixed(heading))
        self.names = self.attach(_names, hollows, [labels["lowest"], labels["local"]]).hidden()

    def roll(self, seconds: float = 2.4) -> Animation:
        return self.clock.along(lambda share: self.steps * share * share, seconds)


def _names(stage: Stage3D, hollows: Hollows, names: Sequence[Phrase]) -> Part:
    def draw() -> Iterator[Mark]:
        for run, name in zip(hollows.runs, names, strict=True):
            across, down = stage.pixels(stage.on_surface(run.params[-1], run.losses[-1]))
            yield label(shortened(name, SMALL, 500), (across, down + 100), plate=True)

    return Part(draw)
