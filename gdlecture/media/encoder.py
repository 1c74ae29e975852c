"""RGBA frames to an H.264 MP4 that plays in its true colours everywhere."""

import io
import math
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import cycle
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

BT709 = 1  # as primaries, transfer and matrix alike
QUEUE_BYTES = 48 * 2**20  # held frames weigh nothing, so drawing runs ahead while they are encoded
#: Small differences are rounded away, so what has faded leaves a trace. A picture that rests this long is sent afresh.
SETTLING_SECONDS = 0.3
FASTSTART = {"movflags": "+faststart"}
# Drawn pictures have no noise and no cuts, so the searches that film needs buy nothing here. The headers are the
# same for every clip, which lets them be joined as they are.
X264_PARAMS = "cabac=1:deblock=0,0:keyint=300:stitchable=1:dct-decimate=0"
FRAME_NUMBERS = 16  # which x264 counts through, with one reference frame
Rectangle = tuple[int, int, int, int]  # left, top, right, bottom


def tag_bt709(codec: av.VideoCodecContext) -> None:
    codec.colorspace = codec.color_primaries = codec.color_trc = BT709
    codec.color_range = ColorRange.MPEG


def save_png(pixels: np.ndarray, path: Path) -> None:
    """Three times quicker than through Pillow, which matters with a still for every beat."""
    codec = av.VideoCodecContext.create("png", "w")
    assert isinstance(codec, av.VideoCodecContext)
    codec.height, codec.width = pixels.shape[:2]
    codec.pix_fmt, codec.options = "rgb24", {"compression_level": "1", "pred": "none"}
    (packet,) = codec.encode(av.VideoFrame.from_numpy_buffer(pixels, format="rgba").reformat(format="rgb24"))
    path.write_bytes(bytes(packet))


def _h264_stream(
    container: av.container.OutputContainer, size: tuple[int, int], fps: int, fine: bool
) -> av.VideoStream:
    options = {"preset": "ultrafast", "qp": "24", "forced-idr": "1", "x264-params": f"{X264_PARAMS}:subme={int(fine)}"}
    stream = container.add_stream("libx264", rate=fps, options=options)
    stream.width, stream.height = size
    stream.pix_fmt = "yuv420p"
    stream.codec_context.time_base = Fraction(1, fps)
    # A fixed count, since x264's output depends on it.
    stream.thread_type, stream.thread_count = "FRAME", 2
    tag_bt709(stream.codec_context)
    return stream


@cache
def repeats(size: tuple[int, int], fps: int, fine: bool) -> list[bytes]:
    """The packets after a keyframe while nothing changes. They fit any picture, and recur with the frame number."""
    grey = av.VideoFrame.from_ndarray(np.full((size[1] * 3 // 2, size[0]), 128, np.uint8), format="yuv420p")
    with av.open(io.BytesIO(), "w", format="mp4") as container:
        stream, packets = _h264_stream(container, size, fps, fine), []
        for grey.pts in range(FRAME_NUMBERS + 2):
            packets += stream.encode(grey)
        _, *later = map(bytes, packets + stream.encode(None))
    return later[: later.index(later[0], 1)]


class Encoder:
    """Converts only what changed, and encodes, on its own thread behind a bounded queue.

    `fine_motion` follows movement between whole pixels: slower, but a turning surface then takes far fewer bytes.
    """

    def __init__(self, path: Path, size: tuple[int, int], fps: int, *, fine_motion: bool) -> None:
        self._container = av.open(str(path), "w")
        self._size, self._settings = size, (size, fps, fine_motion)
        self._stream = _h264_stream(self._container, *self._settings)
        self._packets: dict[int, av.Packet] = {}  # by frame, until all earlier ones are in the file
        self._muxed = 0
        self._frame = av.VideoFrame(*size, "yuv420p")
        self._reformatter = VideoReformatter()
        self._thread = ThreadPoolExecutor(1)
        self._pending: deque[tuple[Future[None], int]] = deque()
        self._waiting_bytes = 0
        self._count = self._frames_at_rest = 0
        self._settling_frames = math.ceil(SETTLING_SECONDS * fps)

    def write(self, pixels: np.ndarray, changed: Iterable[Iterable[float]], *, key: bool) -> None:
        """`changed` are the rectangles that differ from the frame before."""
        areas = _merged(changed) if self._count else [(0, 0, *self._size)]
        if not (areas or key):
            self._frames_at_rest += 1
            return
        self._end_rest(before_key=key)
        patches = [(left, top, pixels[top:bottom, left:right].copy()) for left, top, right, bottom in areas]
        self._submit(sum(patch.nbytes for *_, patch in patches), self._encode, patches, self._count, key)
        self._count += 1

    def save_still(self, pixels: np.ndarray, path: Path) -> None:
        self._submit(pixels.nbytes, save_png, pixels.copy(), path)

    def close(self) -> None:
        self._end_rest(before_key=True)
        for job, _ in self._pending:
            job.result()
        self._thread.shutdown()
        self._mux(self._stream.encode(None))
        self._container.close()

    def _end_rest(self, *, before_key: bool) -> None:
        """x264 takes as long over a still frame as any other, so stock packets stand in for a long rest.

        Unless a keyframe follows, they do so in whole rounds of the frame number, which the decoder checks.
        """
        frames = range(self._count, self._count + self._frames_at_rest)
        self._count, self._frames_at_rest = frames.stop, 0
        if len(frames) >= self._settling_frames:
            self._submit(0, self._encode, [], frames[0], True)
            frames = frames[1:]
            if stock := len(frames) if before_key else len(frames) // FRAME_NUMBERS * FRAME_NUMBERS:
                self._submit(0, self._repeat, frames[:stock])
            frames = frames[stock:]
        for index in frames:
            self._submit(0, self._encode, [], index, False)

    def _repeat(self, frames: range) -> None:
        for index, content in zip(frames, cycle(repeats(*self._settings))):
            packet = av.Packet(content)
            packet.stream, packet.time_base = self._stream, self._stream.codec_context.time_base
            packet.pts = packet.dts = index
            self._mux([packet])

    def _mux(self, packets: Iterable[av.Packet]) -> None:
        self._packets |= {packet.pts or 0: packet for packet in packets}
        while (packet := self._packets.pop(self._muxed, None)) is not None:
            packet.duration = 1
            self._container.mux(packet)
            self._muxed += 1

    def _submit(self, size: int, work: Callable[..., None], *arguments: object) -> None:
        while self._pending and (self._waiting_bytes > QUEUE_BYTES or self._pending[0][0].done()):
            job, freed = self._pending.popleft()
            job.result()
            self._waiting_bytes -= freed
        self._pending.append((self._thread.submit(work, *arguments), size))
        self._waiting_bytes += size

    def _encode(self, patches: list[tuple[int, int, np.ndarray]], index: int, key: bool) -> None:
        frame = self._frame
        for left, top, pixels in patches:
            patch = self._reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels, format="rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,
                threads=1,
            )
            for target, source, shrink in zip(frame.planes, patch.planes, (1, 2, 2), strict=True):
                samples_of(target)[top // shrink :, left // shrink :][: source.height, : source.width] = samples_of(
                    source
                )
        frame.pts, frame.time_base = index, self._stream.codec_context.time_base
        frame.pict_type = PictureType.I if key else PictureType.NONE
        self._mux(self._stream.encode(frame))


def samples_of(plane: av.video.plane.VideoPlane) -> np.ndarray:
    return np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), strides=(plane.line_size, 1))


def _merged(rectangles: Iterable[Iterable[float]]) -> list[Rectangle]:
    """Whole macroblocks, with those that overlap joined into one."""
    merged: list[Rectangle] = []
    for left, top, right, bottom in rectangles:
        new = (int(left) // 16 * 16, int(top) // 16 * 16, -(-int(right) // 16) * 16, -(-int(bottom) // 16) * 16)
        while old := next(
            (r for r in merged if r[0] < new[2] and new[0] < r[2] and r[1] < new[3] and new[1] < r[3]), None
        ):
            merged.remove(old)
            new = (min(old[0], new[0]), min(old[1], new[1]), max(old[2], new[2]), max(old[3], new[3]))
        merged.append(new)
    return merged
