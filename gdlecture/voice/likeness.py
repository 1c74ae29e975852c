"""Knowing a recording again once it has been converted, tagged or made louder."""

import numpy as np

from gdcore.arrays import Array
from gdlecture.media.sound import SOUND_RATE

PIECES = 10
BAND = (80, 3400)  # Hz, which every format keeps
#: By how much two copies may differ: in length (hundredths of a second), level and pitch (both in 0.1 dB).
LENGTH, LEVEL, PITCH = 10, 15, 5

Outline = tuple[int, ...]


def outline(samples: Array) -> Outline:
    """Of levelled speech: its length, and each piece's level and mean frequency."""
    samples = _in_band(samples)
    # Placed by where its energy lies, since its faint ends are trimmed differently in every format.
    places, energy = np.arange(len(samples)), samples**2 + 1e-20
    middle = np.average(places, weights=energy)
    length = 4 * np.sqrt(np.average((places - middle) ** 2, weights=energy)) + PIECES
    width, padded = round(2 * length / (PIECES + 1)), np.pad(samples, round(length))
    starts = (middle + length / 2 + np.linspace(0, length - width, PIECES)).astype(int)
    power = np.abs(np.fft.rfft([padded[start : start + width] * np.hanning(width) for start in starts])) ** 2
    hertz = np.fft.rfftfreq(width, 1 / SOUND_RATE)
    room = power.sum() / 100 + 1e-12  # so that the noise in a pause counts for nothing
    totals = power.sum(axis=1) + room
    pitches = (power @ hertz + room * BAND[0]) / totals
    measures = [100 * length / SOUND_RATE, *100 * np.log10(totals / totals.max()), *200 * np.log10(pitches)]
    return tuple(map(round, measures))


def are_alike(first: Outline, second: Outline) -> bool:
    slack = [LENGTH, *[LEVEL] * PIECES, *[PITCH] * PIECES]
    return len(first) == len(second) == len(slack) and bool(np.all(np.abs(np.subtract(first, second)) <= slack))


def _in_band(samples: Array) -> Array:
    size = 2 ** len(samples).bit_length()  # which transforms quickest
    hertz = np.fft.rfftfreq(size, 1 / SOUND_RATE)
    spectrum = np.where((BAND[0] < hertz) & (hertz < BAND[1]), np.fft.rfft(samples, size), 0)
    return np.fft.irfft(spectrum)[: len(samples)]
