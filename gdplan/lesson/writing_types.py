"""The settings for how symbols and numbers are written."""

from typing import Literal

NotationName = Literal["wb", "theta", "ab", "ng"]
Symbols = dict[str, str]
Locale = str
