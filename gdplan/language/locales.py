"""How a locale writes numbers, and what paper it prints on.

Everywhere else a number is written the English way, as −3,314.5, so that it can be read back and spoken.
A locale rewrites it at the last moment: where it is typeset, or turned into plain text.
"""

import re
from dataclasses import dataclass, field
from functools import cache

NUMERAL = re.compile(r"(\d+(?:,\d{3})*)(?:\.(\d+))?")
#: Those that go with the digits 0 to 9. A few locales keep their own script's marks beside these digits.
DECIMAL_MARKS, GROUP_MARKS = ".,", ".,'’\u00a0\u202f"
LETTER_TERRITORIES = frozenset("BZ CA CL CO CR GT MX NI PA PH PR SV US VE".split())  # noqa: SIM905


@dataclass(frozen=True)
class Locale:
    decimal: str = "."
    group: str = ","
    group_sizes: tuple[int, int] = (3, 3)  # the last group's, and the others': India writes 12,34,567
    paper: str = field(default="a4", compare=False)  # by its name in Typst

    @property
    def separator(self) -> str:
        """What stands between the numbers of a pair or a list."""
        return ";" if self.decimal == "," else ","

    def __call__(self, number: str) -> str:
        """A number that has no grouping, such as a year, gets none."""
        return number if self == ENGLISH else NUMERAL.sub(self._rewritten, number)

    def _rewritten(self, numeral: re.Match[str]) -> str:
        whole, decimals = numeral.groups()
        if "," in whole:
            last, others = self.group_sizes
            whole = re.sub(rf"(?<=\d)(?=(?:\d{{{others}}})*\d{{{last}}}$)", self.group, whole.replace(",", ""))
        return f"{whole}{self.decimal}{decimals}" if decimals else whole


ENGLISH = Locale()


@cache
def locale_named(name: str | None) -> Locale:
    """By a name such as de, fr_CH, de-DE or de_DE.UTF-8."""
    if name is None:
        return ENGLISH
    import babel  # a lesson without a locale does not wait for it

    identifier = re.split("[.@]", name.strip())[0].replace("-", "_")
    try:
        known = babel.Locale.parse("en" if identifier.upper() in ("C", "POSIX") else identifier)
    except (ValueError, babel.UnknownLocaleError):
        raise ValueError("there is no such locale. Give a code, as in de, fr_CH or en_IN") from None
    marks, paper = known.number_symbols["latn"], "us-letter" if known.territory in LETTER_TERRITORIES else "a4"
    if marks["decimal"] not in DECIMAL_MARKS or marks["group"] not in GROUP_MARKS:
        return Locale(paper=paper)
    return Locale(marks["decimal"], marks["group"], known.decimal_formats[None].grouping, paper)
