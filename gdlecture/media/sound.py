"""Sound files, as one channel of samples at the rate of every video."""

import wave
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from gdcore.arrays import Array

SOUND_RATE = 48_000
FULL_SCALE = np.iinfo(np.int16).max
#: FFmpeg would also open a playlist, and then whatever that names.
CONTAINERS = "wav,w64,mp3,mov,aac,flac,ogg,aiff,matroska,caf,asf,amr"


def read_sound(path: Path, most_seconds: float = np.inf) -> Array:
    """The loudest channel: a mix would add a dead one's hiss, and cancel two in opposite phase.

    Reading stops once it is past `most_seconds`.
    """
    pieces, count = [], 0
    for piece in _pieces(path):
        pieces.append(piece)
        if (count := count + piece.shape[1]) > most_seconds * SOUND_RATE:
            break
    return max(np.hstack(pieces), key=np.var) if pieces else np.zeros(0)


def write_sound(path: Path, samples: Array, rate: int = SOUND_RATE) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * FULL_SCALE).astype(np.int16).tobytes())


def seconds_of(path: Path) -> float:
    """Of a file from `write_sound`."""
    with wave.open(str(path)) as file:
        return file.getnframes() / file.getframerate()


def _pieces(path: Path) -> Iterator[Array]:
    resampler = av.AudioResampler("flt", rate=SOUND_RATE)
    with av.open(str(path.absolute()), options={"format_whitelist": CONTAINERS}, metadata_errors="ignore") as file:
        if file.streams.audio:
            for frame in chain(file.decode(audio=0), [None]):
                for each in resampler.resample(frame):
                    yield np.asarray(each.to_ndarray(), float).reshape(each.samples, -1).T
