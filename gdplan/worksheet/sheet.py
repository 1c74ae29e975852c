"""What a worksheet is made of. Only its key shows what is inside an `Answer`."""

from dataclasses import dataclass

from gdcore import Window
from gdcore.arrays import Array
from gdplan.language.phrases import Formula, Phrase

Text = Phrase | Formula


@dataclass(frozen=True)
class Answer:
    """Lines of working. On the worksheet it is `room` lines to write on or, in a table, an empty cell."""

    lines: tuple[Text, ...]
    room: float = 0.0
    columns: int = 1  # 0 lets them run on


@dataclass(frozen=True)
class Task:
    """Something to do. The tasks of a question are lettered."""

    prompt: Phrase


@dataclass(frozen=True)
class Formulas:
    """Side by side."""

    each: tuple[Formula, ...]


@dataclass(frozen=True)
class Table:
    head: tuple[Text, ...]
    rows: tuple[tuple[Text | Answer, ...], ...]


@dataclass(frozen=True, eq=False)
class Chart:
    window: Window
    names: tuple[Phrase, Phrase]  # of the axes
    ticks: tuple[dict[float, str], dict[float, str]]
    lines: tuple[Array, ...]
    labels: tuple[tuple[Array, Phrase], ...] = ()
    start: tuple[Array, Phrase] | None = None
    answer: Array | None = None  # the path that is to be drawn
    is_map: bool = False  # its lines are contours


@dataclass(frozen=True)
class Panels:
    """Small charts in a row, each under its name."""

    each: tuple[tuple[Phrase, Chart], ...]


@dataclass(frozen=True)
class Beside:
    chart: Chart
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Diagram:
    """A network: the name of each unit, layer by layer."""

    layers: tuple[tuple[Phrase, ...], ...]
    blocks: tuple["Block", ...]  # beside it


Block = Phrase | Task | Formulas | Table | Answer | Panels | Beside | Diagram


@dataclass(frozen=True)
class Question:
    title: Phrase
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Sheet:
    version: Phrase  # empty where there is only one
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Worksheets:
    labels: dict[str, Phrase]
    sheets: tuple[Sheet, ...]
