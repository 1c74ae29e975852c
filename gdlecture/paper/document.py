"""A Typst document on its way to a PDF. Users' text enters it only as string values."""

from collections.abc import Iterable
from pathlib import Path

from typst import Compiler

from gdlecture.console import notify
from gdplan.assets import ASSETS
from gdplan.language.fonts import is_bundled, own_compiler_for
from gdplan.language.locales import Locale
from gdplan.language.phrases import Formula, Phrase, plain, typst_string
from gdplan.language.typst_source import formula_source, phrase_source, reads_leftward, typed_in

NO_CHARACTER = "\U0010fffd"


class Document:
    def __init__(self, look: str, locale: Locale) -> None:
        """`look` names its file in assets/paper."""
        self.look, self.locale = look, locale
        self._characters: set[str] = set()

    def content(self, text: Phrase | Formula) -> str:
        """As a Typst value."""
        if isinstance(text, Formula):
            self._characters.update(typed_in(text))
            return f"maths(${formula_source(text, self.locale)}$)"
        self._characters.update("".join(span.text for span in text if not span.maths or '"' in span.maths))
        body = f"[{phrase_source(text, self.locale)}]"
        return f"{{ set text(dir: rtl); {body} }}" if reads_leftward(text) else body

    def save(self, path: Path, title: Phrase, settings: str, body: str, root: Path | None = None) -> None:
        """`settings` come before the look, which may use them. Pictures are read from `root`."""
        compiler, family = own_compiler_for("".join(self._characters))
        look = (ASSETS / "paper" / f"{self.look}.typ").read_text("utf-8")
        # Without a date, the same lesson gives the same bytes.
        about = f"#set document(title: {typst_string(plain(title, self.locale))}, date: none)"
        shared = f'#let (paper, family) = ("{self.locale.paper}", "{family}")\n#let tint(role, term, body) = body'
        source = "\n".join((shared, settings, look, about, body))
        if lacking := _without_a_font(self._characters, compiler, family):
            notify(f"No font on this computer has {lacking[:12]!r}, so {path.name} shows boxes there. Install one.")
        pdf = compiler.compile(input=source.encode(), format="pdf", root=root or path.parent, pdf_tags=False)
        assert isinstance(pdf, bytes)
        path.write_bytes(pdf)


def _without_a_font(characters: Iterable[str], compiler: Compiler, family: str) -> str:
    """Those that Typst would set as it sets a character which no font has."""
    rare = sorted(each for each in characters if each.isalnum() and not is_bundled(each))

    def drawn(character: str) -> object:
        return compiler.compile(input=f'#text(font: "{family}", {typst_string(character)})'.encode(), format="svg")

    box = drawn(NO_CHARACTER) if rare else None
    return "".join(each for each in rare if drawn(each) == box)


def array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}, " for item in items) + ")"
