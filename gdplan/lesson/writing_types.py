"""The settings for how symbols and numbers are written."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from gdplan.language.locales import locale_named


def _known_locale(name: str) -> str:
    locale_named(name)
    return name


NotationName = Literal["wb", "theta", "ab", "ng"]
Symbols = dict[str, str]
Locale = Annotated[str, AfterValidator(_known_locale)]
