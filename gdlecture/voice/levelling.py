"""Cutting the silence from a spoken sentence, and bringing it to the loudness of the others."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gdcore.arrays import Array

WINDOW_SECONDS = 0.02
SILENCE = 10 ** (-35 / 20)  # of the loudest window
NOISIEST = 10 ** (-15 / 20)  # the same, in a noisy room
LOUDNESS = 10 ** (-23 / 20)  # RMS while speaking, of full scale
CEILING = 10 ** (-2 / 20)  # leaves room for the encoder's overshoot
INAUDIBLE, HISS = 10 ** (-65 / 20), 10 ** (-45 / 20)  # of full scale
CLICK, GAP, EDGE = 4, 12, 2  # in windows. The edge keeps the faint end of an f or an s.


def is_silent(samples: Array, rate: int) -> bool:
    """Also where there is only a faint and steady noise, as from a muted microphone."""
    if len(samples) < 2 * CLICK * WINDOW_SECONDS * rate:
        return True
    loud, floor = _range(_windows(samples, rate).std(axis=1))
    return loud < INAUDIBLE or (loud < HISS and loud < 2 * floor)


def trimmed_and_levelled(samples: Array, rate: int) -> Array:
    windows = _windows(samples, rate)
    levels = windows.std(axis=1)
    loud, floor = _range(levels)
    sounding = np.flatnonzero(levels > np.clip(2.5 * floor, SILENCE * loud, NOISIEST * loud))
    # The mouse that starts and stops a recording is short, and stands apart.
    stretches = np.split(sounding, np.flatnonzero(np.diff(sounding) > GAP) + 1)
    speech = np.concatenate([each for each in stretches if len(each) > CLICK] or stretches)
    gain = LOUDNESS / np.sqrt(np.mean(levels[speech] ** 2))
    return _limited(gain * windows[max(speech[0] - EDGE, 0) : speech[-1] + EDGE + 1])


def _windows(samples: Array, rate: int) -> Array:
    width = round(WINDOW_SECONDS * rate)
    return np.pad(samples - samples.mean(), (0, -len(samples) % width)).reshape(-1, width)


def _range(levels: Array) -> tuple[float, float]:
    """The loudest level that is more than a click, and that of the room."""
    return float(np.sort(levels)[-2 * CLICK :][0]), float(np.percentile(levels, 10))


def _limited(windows: Array) -> Array:
    """Turned down only around a peak, so that one cough does not make the whole sentence quiet."""
    allowed = CEILING / np.maximum(np.abs(windows).max(axis=1), CEILING)
    at_joints = sliding_window_view(np.pad(allowed, 1, mode="edge"), 2).min(axis=1)
    places = np.arange(windows.size) / windows.shape[1]
    return windows.ravel() * np.interp(places, np.arange(len(at_joints)), at_joints)
