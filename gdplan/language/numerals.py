"""Numbers as a viewer reads them: 0.0032, 25,792, 3.8×10⁻¹⁶, with a true minus sign."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gdcore.arrays import Array, magnitude

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
TO_SUPERSCRIPT = str.maketrans("0123456789-", SUPERSCRIPTS)
FROM_SUPERSCRIPT = str.maketrans(SUPERSCRIPTS, "0123456789-")
LARGEST_PLAIN, SMALLEST_PLAIN = 1e9, 1e-4


def to_decimals(value: float, decimals: int) -> str:
    return f"{value:z,.{max(decimals, 0)}f}".replace("-", "−")


def scientific(value: float, digits: int, *, trim: bool = False) -> str:
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    mantissa = trimmed(mantissa) if trim else mantissa
    return f"{mantissa.replace('-', '−')}×10{str(int(exponent)).translate(TO_SUPERSCRIPT)}"


def in_power_of(text: str, other: str) -> str:
    """With the `other` number's power of ten, if it has one, since 7.2×10⁸ looks larger than 6.4×10⁹."""
    front, _, power = other.partition("×")
    if not power:
        return text
    mantissa, digits = parsed(text) / parsed(f"1×{power}"), sum(map(str.isdecimal, front))
    return f"{to_decimals(mantissa, digits - 1 - magnitude(mantissa))}×{power}" if 1e-3 <= abs(mantissa) < 1e3 else text


def numeral(value: float, digits: int = 4) -> str:
    """To `digits` significant digits, without trailing zeros. A whole number keeps all of its digits."""
    if value and not SMALLEST_PLAIN <= abs(value) < LARGEST_PLAIN:
        return scientific(value, digits, trim=True)
    return trimmed(to_decimals(value, digits - 1 - magnitude(value)))


def are_years(values: Array) -> bool:
    """Whether these may be years, which have no comma. Other numbers of that size lose nothing without one."""
    return bool(len(values) and values.min() >= 1000 and values.max() <= 2200 and (values % 1 == 0).all())


def column_of(values: Array, digits: int = 6) -> list[str]:
    """Measurements, padded with zeros so that their points line up."""
    if are_years(values):
        return [f"{value:.0f}" for value in values]
    texts = [numeral(value, digits) for value in values]
    if any("×" in text for text in texts):
        return texts
    decimals = min(
        max(len(text.partition(".")[2]) for text in texts), max(digits - 1 - magnitude(np.abs(values).max()), 0)
    )
    return [to_decimals(value, decimals) for value in values]


def agreeing(value: float, other: float | None, digits: int = 4) -> str:
    """Rounded no more finely than the two read the same. Only a number that is truly round drops its last zeros."""
    value, other = float(value), float(value if other is None else other)  # NumPy cannot round the smallest
    if numeral(value, digits) == numeral(other, digits):
        text = numeral(value, digits)
        decimals = digits - 1 - magnitude(parsed(text))
    else:
        decimals = digits - 1 - magnitude(max(abs(value), abs(other)))
        while round(value, decimals) != round(other, decimals):
            decimals -= 1
        text = exact(round(value, decimals) + 0.0)
    if text == "0" or "×" in text or math.isclose(parsed(text), other, rel_tol=1e-7):
        return text
    return to_decimals(parsed(text), decimals)


def exact(value: float) -> str:
    """A number that someone typed or chose, with all of its digits."""
    return numeral(value, 12)


def compact(value: float, digits: int = 12) -> str:
    """For round numbers on an axis or a contour, where width is scarce: 250k, 1.5M."""
    for unit, letter in ((1e6, "M"), (1e3, "k")):
        if unit <= abs(value) < LARGEST_PLAIN:
            return numeral(value / unit, digits) + letter
    return numeral(value, digits)


def parsed(text: str) -> float:
    return float(text.replace(",", "").replace("−", "-").replace("×10", "e").translate(FROM_SUPERSCRIPT))


def trimmed(text: str) -> str:
    """Without the zeros that end its decimals."""
    return text.rstrip("0").rstrip(".") if "." in text and "×" not in text else text


@dataclass(frozen=True)
class NumberStyle:
    """One format for a changing number, so that its digits keep their places."""

    decimals: int
    digits: int = 4  # where it takes a power of ten
    keeps_small: bool = False  # a loss near zero is shown, not rounded away
    rounds: bool = False  # to tens or hundreds too, where `decimals` is negative
    sheds: bool = False  # a number far above the usual size gives up the decimals beyond its `digits`
    compared_with: str = ""  # a written number, whose power of ten it takes

    @classmethod
    def resolving(cls, detail: float, size: float, *, keeps_small: bool = False) -> "NumberStyle":
        """For numbers of about this `size` whose differences of `detail` matter."""
        decimals = -magnitude(detail or 1.0)
        return cls(decimals, int(np.clip(magnitude(size) + decimals + 1, 3, 7)), keeps_small)

    def agreeing(self, value: float, other: float) -> "NumberStyle":
        """With no more digits than these two have in common."""
        style = self if self(value) == self(other) else replace(self, keeps_small=False)
        while style(value) != style(other):
            style = replace(style, decimals=style.decimals - 1, rounds=True)
        return style

    def __call__(self, value: float) -> str:
        return in_power_of(self._written(value), self.compared_with)

    def _written(self, value: float) -> str:
        if self.rounds or (not self.keeps_small and abs(value) < 0.5 * 10.0 ** -max(self.decimals, 0)):
            value = round(value, self.decimals)
        decimals = self.decimals
        if self.sheds and value and math.isfinite(value):
            decimals = min(decimals, max(self.digits, 4) - 1 - magnitude(value))
        too_long = abs(value) >= LARGEST_PLAIN / 10 ** np.clip(decimals - 1, 0, 9)
        if too_long or self.decimals > 7 or decimals < -3:
            return numeral(value, self.digits) if SMALLEST_PLAIN <= abs(value) < 1e6 else scientific(value, self.digits)
        if self.keeps_small and 0 < abs(value) < 10.0 ** (2 - max(self.decimals, 0)):
            return to_decimals(value, 2 - magnitude(value)) if abs(value) >= SMALLEST_PLAIN else scientific(value, 3)
        return to_decimals(value, decimals)


def ticks(low: float, high: float, most: int, *, whole: bool = False) -> dict[float, str]:
    """At most `most` round values in the range, each with its label."""
    first_power = magnitude((high - low) / most)
    spacings = (unit * 10.0**power for power in range(first_power - 1, first_power + 3) for unit in (1, 2, 5))
    for spacing in (1.0, *(each for each in spacings if each >= 1)) if whole else spacings:
        first, last = math.ceil(low / spacing - 1e-9), math.floor(high / spacing + 1e-9)
        if last - first < most:
            break
    values = [float(f"{index * spacing:.14g}") for index in range(first, last + 1)]
    return dict(zip(values, _tick_labels(np.array(values), spacing), strict=True))


def _tick_labels(values: Array, spacing: float) -> list[str]:
    size = np.abs(values).max(initial=0)
    if 1e5 <= size < LARGEST_PLAIN and spacing >= 1000:
        return [compact(value) for value in values]
    if (size >= LARGEST_PLAIN and spacing >= 1e6) or 0 < size < 1e-3:
        return [scientific(value, 13, trim=True) for value in values]
    labels = [to_decimals(value, -magnitude(spacing * 1.01)) if value else "0" for value in values]
    read_as_years = len(values) and spacing <= 50 and values.min() >= 1800 and size <= 2100
    return [label.replace(",", "") for label in labels] if read_as_years else labels


def power_ticks(low: float, high: float, most: int) -> dict[float, str]:
    """Ticks for a logarithmic axis, by their exponents."""
    powers = np.arange(math.ceil(low), math.floor(high) + 1.0)
    if high - low < most / 2 + 0.5:
        powers = np.add.outer(np.arange(math.floor(low), high), np.log10([1, 3])).ravel()
        powers = powers[(low <= powers) & (powers <= high)]
    powers = powers[:: math.ceil(len(powers) / (most + 1))]
    if low > -3.5 and high < 9:
        return {power: (compact if high >= 5 else numeral)(10**power, 1) for power in powers.tolist()}
    return {power: scientific(10**power, 1).removeprefix("1×") for power in powers.tolist()}
