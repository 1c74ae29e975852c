"""Colours, size and pace: everything about a scene that is not its numbers or its words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import lru_cache

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError
from gdplan.language.locales import ENGLISH, Locale, locale_named
from gdplan.lesson.settings import Lesson

Colour = tuple[float, float, float]
WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
LEAST_CONTRAST = 4.5
DIMMED_CONTRAST = 5.2  # with some to spare, since a map shows through the patch behind a label
QUALITIES = {"draft": ((854, 480), 15), "hd": ((1920, 1080), 30), "4k": ((3840, 2160), 30)}


class Role(IntEnum):
    """What a colour means. Each quantity keeps its own for the whole lecture."""

    INK = 0
    SLOPE = auto()  # the first parameter
    INTERCEPT = auto()  # the second
    PREDICTION = auto()
    ERROR = auto()
    LOSS = auto()
    RATE = auto()
    MUTED = auto()
    RULE = auto()  # axes and frames
    GRID = auto()
    BACKGROUND = auto()


PARAMETER_ROLES = (Role.SLOPE, Role.INTERCEPT)


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red / 255, green / 255, blue / 255


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


def ramp_colours(ramp: Sequence[Colour], shares: Array) -> Array:
    stops = np.linspace(0, 1, len(ramp))
    return np.column_stack([np.interp(shares, stops, channel) for channel in np.transpose(ramp)])


@dataclass(frozen=True)
class Theme:
    colours: tuple[Colour, ...]  # in the order of Role
    surface_ramp: tuple[Colour, ...]  # from low loss to high
    map_ramp: tuple[Colour, ...]  # quieter, since text and arrows stand on it
    series: tuple[Colour, ...]  # for descents that are compared

    def __getitem__(self, role: Role) -> Colour:
        return self.colours[role]

    @property
    def contour_line(self) -> Colour:
        return mix(self.map_ramp[-1], self[Role.INK], 0.36)

    @property
    def is_light(self) -> bool:
        return sum(self[Role.BACKGROUND]) > sum(self[Role.INK])


def _theme(colours: str, surface_ramp: str, map_ramp: str, series: str) -> Theme:
    return Theme(*(tuple(map(rgb, codes.split())) for codes in (colours, surface_ramp, map_ramp, series)))


# The six quantities stay apart under simulated protanopia, deuteranopia and tritanopia.
THEMES = {
    "dark": _theme(
        "F2F4F8 FFD94A 74BDE8 49F5D2 EE9550 FF5F87 A98FFF A9B2C6 66708A 252C3E 10141F",
        surface_ramp="272A78 26509E 1F7FAE 27A8A8 7BCFA8",
        map_ramp="161A3C 1B2954 1D3A60 1E4962 21565E",
        series="F2F4F8 5FF0DC FFC23D FF7FA6 B79CFF A8E05A",
    ),
    "light": _theme(
        "171B26 946800 234295 197F49 8A1A00 B52A78 7130D3 565E70 8890A2 E4E5E9 FBFAF7",
        surface_ramp="FFF6D6 CDEBC5 8CD2C8 64AED2 6486CC",
        map_ramp="FFFDF2 F0F7E6 DFF0E6 D2E8EE CBDDF2",
        series="171B26 006F80 9A5B00 B3124F 5B2DB8 3F6B00",
    ),
}


def luminance(colour: Colour) -> float:
    channels = np.array(colour)
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def contrast(first: Colour, second: Colour) -> float:
    """WCAG's ratio."""
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def _first_readable(start: Colour, end: Colour, ground: Colour, least: float, shades: int) -> Colour:
    """Of that many shades from `start` to `end`, the first with the `least` contrast; or else `end`."""
    tried = (mix(start, end, share) for share in np.linspace(0, 1, shades).tolist())
    return next((shade for shade in tried if contrast(shade, ground) >= least), end)


@lru_cache(256)
def dimmed_ink(colour: Colour, theme: Theme) -> Colour:
    """The faintest that text can be and still read. A colour that has little contrast to spare is greyed too."""
    ground = theme[Role.BACKGROUND]
    if contrast(colour, ground) < 1.5 * DIMMED_CONTRAST:
        colour = mix(colour, theme[Role.MUTED], 0.65)
    return _first_readable(ground, colour, ground, DIMMED_CONTRAST, 51)


def theme_for(name: str | None, background: str | None) -> Theme:
    """On a lecturer's own background, each colour moves toward white or black until it reads."""
    if background is None:
        return THEMES[name or "dark"]
    ground = rgb(background)
    suited, extreme = max((("dark", WHITE), ("light", BLACK)), key=lambda pair: contrast(ground, pair[1]))
    if name not in (None, suited):
        raise InputError(f"The {name} theme cannot be read on the background {background}. Use --theme {suited}.")

    def readable(colour: Colour) -> Colour:
        return _first_readable(colour, extreme, ground, LEAST_CONTRAST, 21)

    theme = THEMES[suited]
    inks = [readable(colour) for colour in theme.colours[: Role.RULE]]
    return replace(
        theme,
        colours=(*inks, mix(ground, extreme, 0.42), mix(ground, extreme, 0.1), ground),
        series=tuple(map(readable, theme.series)),
    )


@dataclass(frozen=True)
class Look:
    theme: Theme
    size: tuple[int, int]
    fps: int
    pace: float
    captions: bool
    titles: bool
    locale: Locale = ENGLISH

    @classmethod
    def of(cls, lesson: Lesson) -> "Look":
        size, fps = QUALITIES[lesson.quality]
        theme = theme_for(lesson.theme, lesson.background)
        size, fps = lesson.resolution or size, lesson.fps or fps
        return cls(theme, size, fps, lesson.pace, lesson.captions, lesson.titles, locale_named(lesson.locale))
