"""What every explainer can tell."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gdcore.arrays import Array
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.phrases import Formula, Phrase
from gdplan.language.script import Script
from gdplan.look import Role

#: What a scene needs of a lesson beyond a loss to descend.
ROWS, TWO_PARAMETERS = "rows", "two parameters"
LINEAR, LAYERS, HIDDEN = "weighted sum", "with layers", "with units"


@dataclass(frozen=True)
class Definition:
    """A formula, in pieces between which a line may break."""

    pieces: tuple[Formula, ...]


class Explainer(ABC):
    #: The one or two parameters that are followed by name. Texts call them {w} and {b}.
    pair: tuple[int, ...]
    #: What sets the model apart from a line through named columns, most telling first. Each selects a text's variant.
    kinds: list[str]
    #: The same for its loss and its names, which matter less than how it is descended.
    loss_kinds: Sequence[str] = ()
    #: The scenes of its lecture, in order.
    scenes: tuple[str, ...]
    #: Which of the scenes' needs it meets.
    offers: set[str]
    #: The scenes that tell, of this model, what those others tell of a line.
    stand_ins: Mapping[str, str] = {}
    #: For the terminal: what the loss is called, and the headings of where the run ended and of the optimum.
    loss_name: str
    headings: tuple[str, str]

    @abstractmethod
    def symbol(self, parameter: int, role: Role | None) -> Phrase: ...

    @abstractmethod
    def word(self, script: Script, parameter: int, place: int) -> Phrase:
        """Its name, where it stands first or second in a pair."""

    @abstractmethod
    def values(self, script: Script) -> dict[str, Phrase]:
        """Its symbols and names, apart from the pair's."""

    @abstractmethod
    def subject(self, script: Script, fits: Array, room: float = 0.7, headroom: float = 0.0) -> Scatter | Definition:
        """What the loss is about, with these parameters' fits in view."""

    @abstractmethod
    def result(self, script: Script, params: Array, like: Array | None = None, whole: bool = False) -> Phrase:
        """The parameters written out, to the digits that they share with `like`. Many are cut short unless `whole`."""

    def in_order(self, parameters: Iterable[int]) -> list[int]:
        """As the notation lists them."""
        return list(parameters)

    def ending(self, script: Script, params: Array, like: Array | None) -> Phrase:
        """The result, for the closing card."""
        return self.result(script, params, like)

    def notes(self, script: Script, *, coordinates: bool, rows: bool, penalties: bool) -> list[Phrase]:
        """What a picture must admit, if it shows the parameters, the rows, and a loss with its penalties."""
        return []

    def notices(self) -> Sequence[str]:
        """What a lecturer should know before anything is drawn."""
        return ()

    def endless(self) -> str:
        """The variant that says why there is no minimum."""
        return "endless"

    def record(self, params: Array) -> dict[str, object] | None:
        """The fit in the data's own units, for other programs."""
        return None

    def chosen(self) -> dict[str, object]:
        """The settings that were chosen for the model."""
        return {}

    def accuracy(self, params: Array) -> float | None:
        return None
