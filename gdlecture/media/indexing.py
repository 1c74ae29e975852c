"""Decoded frames as indices into one palette. Only pixels that change are looked up, and each colour only once."""

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from gdlecture.media.decoding import TRUE_COLOUR
from gdlecture.media.encoder import samples_of

BATCH = 256  # colours compared with the palette at a time, which then fit the processor's cache
WEIGHTS = np.array([2, 1, 1], np.float32)  # of Y, U and V: a wrong brightness shows most


class Indexer:
    def __init__(self, palette: np.ndarray, width: int, height: int) -> None:
        """`palette` has 256 rows of red, green, blue and opacity. Only the last may be transparent."""
        self._palette, self._size = np.roll(palette, 1, axis=1), (width, height)
        swatch = av.VideoFrame.from_ndarray(palette[None, :-1], format="rgba").reformat(
            format="yuv444p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=TRUE_COLOUR,
        )
        self._colours = np.vstack([samples_of(plane) for plane in swatch.planes]).T * WEIGHTS
        self._table = np.zeros(2**24, np.uint8)  # by Y, U and V: one more than the index, once it is known
        self._indices = np.zeros((height, width), np.uint8)
        self._last: np.ndarray | None = None
        self._scaler = VideoReformatter()

    def indexed(self, frame: av.VideoFrame) -> av.VideoFrame | None:
        """None where it would be the same picture as before."""
        small = self._scaler.reformat(frame, *self._size, "yuv444p", interpolation=TRUE_COLOUR, threads=1)
        planes = np.stack([samples_of(plane) for plane in small.planes]).reshape(3, -1)
        places = slice(None) if self._last is None else np.flatnonzero((planes != self._last).any(axis=0))
        luma, blue, red = (plane[places].astype(np.uint32) for plane in planes)
        indices = self._look_up(luma << 16 | blue << 8 | red)
        is_new = self._last is None or (self._indices.ravel()[places] != indices).any()
        self._last, self._indices.ravel()[places] = planes, indices
        if not is_new:
            return None
        return av.VideoFrame.from_ndarray((self._indices, self._palette), format="pal8")  # type: ignore[arg-type]

    def _look_up(self, keys: np.ndarray) -> np.ndarray:
        found = self._table.take(keys)
        if len(unknown := np.flatnonzero(found == 0)):
            new = np.unique(keys[unknown])
            self._table[new] = 1 + self._nearest(new)
            found[unknown] = self._table.take(keys[unknown])
        return found - 1

    def _nearest(self, keys: np.ndarray) -> np.ndarray:
        wanted = np.column_stack([keys >> 16, keys >> 8 & 255, keys & 255]).astype(np.float32) * WEIGHTS
        squares = (self._colours**2).sum(axis=1) / 2
        batches = np.split(wanted, range(BATCH, len(wanted), BATCH))
        return np.concatenate([(squares - batch @ self._colours.T).argmin(axis=1) for batch in batches])
