"""Knowing a recording again once it has been converted, tagged or made louder."""

import numpy as np

from gdcore.arrays import Array
from gdlecture.media.sound import SOUND_RATE

PIECES = 10
BAND = (80, 3400)  # Hz, which every format keeps
#: By how much two copies may differ: in length (hundredths of a second), level and pitch (both in 0.1 dB).
LENGTH, LEVEL, PITCH = 10, 12, 5

Outline = tuple[int, ...]


def outline(samples: Array) -> Outline:
    """Of levelled speech: its length, and each piece's level and mean frequency."""
    width = 2 * len(samples) // (PIECES + 1)
    starts = np.linspace(0, len(samples) - width, PIECES).astype(int)
    # Tapered, so that a small shift changes little.
    power = np.abs(np.fft.rfft([samples[start : start + width] * np.hanning(width) for start in starts])) ** 2
    hertz = np.fft.rfftfreq(width, 1 / SOUND_RATE)
    power *= (BAND[0] < hertz) & (hertz < BAND[1])
    room = power.sum() / 100 + 1e-12  # so that the noise in a pause counts for nothing
    totals = power.sum(axis=1) + room
    pitches = (power @ hertz + room * BAND[0]) / totals
    measures = [100 * len(samples) / SOUND_RATE, *100 * np.log10(totals / totals.max()), *200 * np.log10(pitches)]
    return tuple(map(round, measures))


def are_alike(first: Outline, second: Outline) -> bool:
    slack = [LENGTH, *[LEVEL] * PIECES, *[PITCH] * PIECES]
    return len(first) == len(second) == len(slack) and bool(np.all(np.abs(np.subtract(first, second)) <= slack))
