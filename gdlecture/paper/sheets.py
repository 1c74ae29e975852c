"""Worksheets, or their keys, as one PDF. What is inside an `Answer` never enters a worksheet's source."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from string import ascii_lowercase

from gdlecture.paper.charts import chart_source
from gdlecture.paper.document import Document, array
from gdplan.language.locales import Locale
from gdplan.language.phrases import plain, words
from gdplan.worksheet.sheet import (
    Answer,
    Beside,
    Block,
    Diagram,
    Formulas,
    Panels,
    Question,
    Sheet,
    Table,
    Task,
    Text,
    Worksheets,
)

#: In millimetres.
MAP, KEY_MAP, PANEL = (87.5, 75.0), (70.0, 60.0), (32.0, 21.0)
#: Characters. A question that is reworded beyond this may not fit a page. Measuring would double the typesetting.
MOST_PROSE = 1500


class SheetWriter:
    def __init__(self, locale: Locale, *, is_key: bool) -> None:
        self.document, self.is_key = Document("worksheet", locale), is_key
        self.content = self.document.content
        self._letters: Iterator[str] = iter(())

    def save(self, worksheets: Worksheets, path: Path) -> None:
        labels = ", ".join(f"{name}: {self.content(label)}" for name, label in worksheets.labels.items())
        settings = f"#let labels = ({labels})\n#let is-key = {str(self.is_key).lower()}"
        body = ["#show: worksheet"]
        for sheet in worksheets.sheets:
            version = self.content(sheet.version) if sheet.version else "none"
            body.append(f"#sheet({version}, {{\n{self._sheet(sheet)}\n}})")
            if len(worksheets.sheets) > 1:
                body.append(f"#spare-page({version})")
        name = worksheets.labels["answers" if self.is_key else "heading"]
        self.document.save(path, name + words(": ") + worksheets.labels["title"], settings, "\n".join(body))

    def _sheet(self, sheet: Sheet) -> str:
        lines, turns = [], (2, 4) if _is_long(sheet.questions[0]) else (3,)
        for number, question in enumerate(sheet.questions, 1):
            if number in turns and not self.is_key:
                lines.append("pagebreak(weak: true)")
            self._letters = iter(ascii_lowercase)
            parts = [f"question({number}, {self.content(question.title)})", *map(self._block, question.blocks)]
            if self.is_key and number > 1 and _prose_length(question) < MOST_PROSE:  # the first stays under the title
                parts = ["on-one-page({", *parts, "})"]
            lines += parts
        return "\n".join(lines)

    def _block(self, block: Block, *, stretches: bool = True) -> str:
        content = self.content
        match block:
            case Task(prompt):
                return f'task("{next(self._letters)}", {content(prompt)})'
            case Formulas(each):
                return f"formulas{array(map(content, each))}"
            case Answer(lines, room, columns):
                if self.is_key:
                    return f"working({columns}, ..{array(map(content, lines))})"
                return f"room({room}, {str(stretches).lower()})" if room else "none"
            case Table(head, rows):
                cells = array(map(self._cell, (*head, *(cell for row in rows for cell in row))))
                return f"numbers({len(rows[0])}, {str(bool(head)).lower()}, ..{cells})"
            case Panels(each):
                plots = ((name, chart_source(self.document, chart, PANEL, answered=False)) for name, chart in each)
                return f"panels{array(f'({content(name)}, {plot})' for name, plot in plots)}"
            case Beside(chart, blocks):
                plot = chart_source(self.document, chart, KEY_MAP if self.is_key else MAP, answered=self.is_key)
                return f"beside({plot}, {self._together(blocks)})"
            case Diagram(layers, blocks):
                return f"diagram({array(array(map(content, layer)) for layer in layers)}, {self._together(blocks)})"
        return f"say({content(block)})"

    def _together(self, blocks: Iterable[Block]) -> str:
        return "{" + "; ".join(self._block(each, stretches=False) for each in blocks) + "}"

    def _cell(self, cell: Text | Answer) -> str:
        if not isinstance(cell, Answer):
            return self.content(cell)
        return f"filled({self.content(cell.lines[0])})" if self.is_key else "blank"


def _prose_length(question: Question) -> int:
    prompts = (block.prompt if isinstance(block, Task) else block for block in question.blocks)
    return sum(len(plain(each)) for each in prompts if isinstance(each, tuple))


def _is_long(question: Question) -> bool:
    """Whether it needs a page to itself, to leave room for its working."""
    lines = 0.0
    for block in question.blocks:
        match block:
            case Answer(room=room):
                lines += room
            case Formulas(each):
                lines += len(each)
            case Diagram():
                lines += 10
            case tuple():
                lines += 1
    return lines > 17
