"""RGBA frames to an H.264 MP4 that plays in its true colours everywhere."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

BT709 = 1  # as primaries, transfer and matrix alike
QUEUE = 6
# Drawn pictures have no noise and no cuts, so the searches that film needs buy nothing here.
X264 = {
    "preset": "veryfast",
    "qp": "24",
    "x264-params": "bframes=0:scenecut=0:weightp=0:aq-mode=0:mbtree=0:rc-lookahead=0:keyint=300",
    "forced-idr": "1",
}
FASTSTART = {"movflags": "+faststart"}


def tag_bt709(stream: av.VideoStream) -> None:
    codec = stream.codec_context
    codec.colorspace = codec.color_primaries = codec.color_trc = BT709
    codec.color_range = ColorRange.MPEG


class Encoder:
    """Converts on the caller's thread and encodes on its own, behind a short queue."""

    def __init__(self, path: Path, size: tuple[int, int], fps: int) -> None:
        self._container = av.open(str(path), "w", options=FASTSTART)
        self._stream = self._container.add_stream("libx264", rate=fps, options=X264)
        self._stream.width, self._stream.height = size
        self._stream.pix_fmt = "yuv420p"
        self._stream.codec_context.time_base = Fraction(1, fps)
        # A fixed count, since x264's output depends on it.
        self._stream.thread_type, self._stream.thread_count = "FRAME", 2
        tag_bt709(self._stream)
        self._reformatter = VideoReformatter()
        self._thread = ThreadPoolExecutor(1)
        self._pending: deque[Future[None]] = deque()
        self._frame: av.VideoFrame | None = None
        self._count = 0

    def write(self, pixels: np.ndarray, *, changed: bool, key: bool) -> None:
        if changed or self._frame is None:
            self._frame = self._reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels, format="rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,
                threads=1,
            )
        if len(self._pending) >= QUEUE:
            self._pending.popleft().result()
        self._pending.append(self._thread.submit(self._encode, self._frame, self._count, key))
        self._count += 1

    def close(self) -> None:
        for job in self._pending:
            job.result()
        self._thread.shutdown()
        self._container.mux(self._stream.encode(None))
        self._container.close()

    def _encode(self, frame: av.VideoFrame, index: int, key: bool) -> None:
        frame.pts, frame.time_base = index, self._stream.codec_context.time_base
        frame.pict_type = PictureType.I if key else PictureType.NONE
        self._container.mux(self._stream.encode(frame))
