"""One symbol: as a lecturer types it, as plain text, and as Typst maths."""

import re
import unicodedata
from dataclasses import dataclass

from gdcore.models.variables import GREEK
from gdplan.language.phrases import Phrase, symbol, typst_string
from gdplan.look import Role

LONGEST_WORD = 10
_LOWERED = dict(zip("0123456789ij,", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ,", strict=True))
_RAISED = dict(zip("0123456789iln", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁱˡⁿ", strict=True))
_MATHS_NAMES = {"θ": "theta", "η": "eta", "α": "alpha", "ℓ": "ell"}
_SMALL_GREEK = GREEK | {"iota": "ι", "pi": "π", "upsilon": "υ"}
_LETTER_NAMES = {
    **_SMALL_GREEK,
    **{f"var{name}": letter for name, letter in _SMALL_GREEK.items()},
    **{name.capitalize(): letter.upper() for name, letter in _SMALL_GREEK.items()},
    "ell": "ℓ",
}
#: By their names in Typst, with the marks that they leave in plain text.
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "macron": "\u0304", "cal": "", "bold": ""}
_COMMANDS = {
    **dict.fromkeys(("hat", "widehat"), "hat"),
    **dict.fromkeys(("tilde", "widetilde"), "tilde"),
    **dict.fromkeys(("bar", "overline"), "macron"),
    **dict.fromkeys(("mathcal", "mathscr"), "cal"),
    **dict.fromkeys(("mathbf", "boldsymbol", "bm"), "bold"),
    **dict.fromkeys(("text", "mathrm", "mathit", "operatorname"), ""),
}
_WORD = r"[^\W\d_²³¹⁰-₟ᵢⱼ]+?['′*]?"
_TYPED = re.compile(
    rf"""(?: \\(?P<command>{"|".join(_COMMANDS)}) (?: \s*\{{(?P<braced>\\?{_WORD})\}} | \s*\b(?P<next>\\?{_WORD}) )
           | (?P<stem>\\?{_WORD}) (?P<mark>[\u0302-\u0304]|[_ -]hat|(?<=y)hat)? )
        (?: _?(?P<digits>[0-9]+|[₀-₉ᵢⱼ]+) | _(?P<index>\\?{_WORD}) | _\{{(?P<indices>[\w\\, ]+)\}} )?
        (?: \((?P<argument>[\w\\,; ]+)\) )?""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Symbol:
    stem: str
    index: str = ""
    accent: str = ""
    argument: "Symbol | None" = None  # as in h(x)
    row: str = ""  # the index of a row or a layer, which is raised and in brackets

    @property
    def text(self) -> str:
        lowered = all(each in _LOWERED for each in self.index)
        index = "".join(_LOWERED[each] for each in self.index) if lowered else f"_{self.index}"
        raised = all(each in _RAISED for each in self.row)
        row = self.row and (f"⁽{''.join(_RAISED[each] for each in self.row)}⁾" if raised else f"^({self.row})")
        stem = unicodedata.normalize("NFC", self.stem + _ACCENTS.get(self.accent, ""))
        return stem + index + row + (f"({self.argument.text})" if self.argument else "")

    @property
    def maths(self) -> str:
        maths = f"{self.accent}({_maths(self.stem)})" if self.accent else _maths(self.stem)
        if self.index:
            maths += f"_{self.index}" if re.fullmatch("[0-9]+|[a-zA-Z]", self.index) else f"_({_maths(self.index)})"
        if self.row:
            maths += f"^(({_maths(self.row)}))"
        return f"{maths} ({self.argument.maths})" if self.argument else maths

    def phrase(self, role: Role | None = None) -> Phrase:
        return symbol(self.text, self.maths, role)


def _maths(name: str) -> str:
    """What was typed goes into the maths as a string, and never as markup."""
    if re.fullmatch("[a-zA-Zα-ωΑ-Ωℓ]", name):
        return _MATHS_NAMES.get(name, name)
    if re.fullmatch("[0-9,]+", name):
        return f'"{name}"'
    if name[1:] in ("'", "′", "*"):
        return f"attach({_maths(name[0])}, tr: {'ast' if name[1] == '*' else 'prime'})"
    return f"italic({typst_string(name)})"


def typed_symbol(typed: str) -> Symbol | None:
    r"""From m, β₁, beta_1, \alpha, \hat{y}, f_{w,b}(x) or a short word. None where it is nothing of the kind."""
    text = unicodedata.normalize("NFC", typed).strip("$ ").replace("ŷ", "y\u0302")
    parts = _TYPED.fullmatch(text) if len(text) <= 6 * LONGEST_WORD else None
    if not parts:
        return None
    stem = _spelt(parts["braced"] or parts["next"] or parts["stem"])
    index = _spelt(unicodedata.normalize("NFKC", parts["digits"] or "") or parts["index"] or parts["indices"] or "")
    argument, mark = _spelt(parts["argument"] or ""), parts["mark"] or ""
    if any("\\" in each or len(each) > LONGEST_WORD for each in (stem, index, argument)):
        return None
    accents = {mark: name for name, mark in _ACCENTS.items() if mark}
    accent = accents.get(mark, "hat") if mark else _COMMANDS.get(parts["command"], "")
    return Symbol(stem, index, accent, Symbol(argument) if argument else None)


def _spelt(text: str) -> str:
    """With Greek letters in place of their names."""
    return re.sub(r"\\?([A-Za-z]+)", lambda name: _LETTER_NAMES.get(name[1], name[0]), text)
