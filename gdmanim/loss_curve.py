"""The loss over one parameter."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from gdcore import Window
from gdmanim.engine.box import Box
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.plot import AnyRun, PlotView, Step, Title, Wording, playhead_of, title_of
from gdplan.language.phrases import Phrase, words
from gdplan.look import PARAMETER_ROLES, Role, Theme
from gdplan.standalone import defaults_for


class LossCurve(PlotView[SlicePlot]):
    """The loss as one parameter varies and the rest stay as they are at `step`, with the run's point on it.

    `parameter` is a name or a position. `c2p` takes that parameter and the loss. A lesson's plan gives `windows`,
    and may give the `place` that the parameter has in its pair.
    """

    def __init__(
        self,
        run: AnyRun,
        step: Step = 0,
        *,
        parameter: int | str = 0,
        tangent: bool = True,
        trail: bool = False,
        x_label: Title = None,
        y_label: Title = None,
        windows: Sequence[Window] = (),
        place: int | None = None,
        **wording: Unpack[Wording],
    ) -> None:
        self.playhead = playhead_of(run, step)
        trajectory = self.playhead.trajectory
        if windows and isinstance(parameter, int):
            self.axis, self.windows = parameter, windows
            super().__init__(trajectory, **wording)
        else:
            defaults = defaults_for(trajectory)
            self.axis = defaults.position_of(parameter)
            self.windows = [defaults.slice_window(self.axis)]
            super().__init__(trajectory, defaults.notes, **wording)
        self.y_title = title_of(y_label, self.labels["loss"])
        name, self.role = self._name_and_role(place)
        self.titles = title_of(x_label, name), self.y_title
        self.tangent, self.trail = tangent, trail

    def plot(self, room: Box, theme: Theme) -> SlicePlot:
        plot = SlicePlot(room, self.windows, self.titles, self.axis, self.playhead, self.role)
        plot.tangent_grown.value = float(self.tangent)
        if self.trail:
            plot.leave_trail(self.playhead)
        return plot

    def _name_and_role(self, place: int | None) -> tuple[Phrase, Role]:
        """The labels name the one or two parameters that a lecture follows. Any other is one more weight."""
        trajectory = self.playhead.trajectory
        if place is None:
            pair = (0, 1) if trajectory.objective.size <= 2 else defaults_for(trajectory).run.pair
            place = pair.index(self.axis) if self.axis in pair else None
        if place is not None:
            name = self.labels[("first", "second")[place]]
            return name, self.labels["wb"[place]][0].role or PARAMETER_ROLES[place]
        defaults = defaults_for(trajectory)
        explainer = defaults.run.explainer
        word = tuple(replace(span, role=Role.SLOPE) for span in explainer.word(defaults.script, self.axis, 0))
        return word + words(" ") + explainer.symbol(self.axis, Role.SLOPE), Role.SLOPE
