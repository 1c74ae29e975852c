"""A shot as VP9. A frame costs libvpx the same however little of it moves, so it is given only those that change."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, groupby, pairwise
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType

from gdlecture.media.decoding import Frames, changing_frames, shot_packets
from gdlecture.media.encoder import samples_of, tag_bt709
from gdlecture.media.movie import interleave, sound_packets
from gdlecture.media.stamp import Stamp
from gdlecture.media.threads import THREADS
from gdlecture.rendering.production import Production, Shot

#: `speed` is `cpu-used`, without its cap at 8. With no lag, each frame gives its packet at once.
VP9 = {
    "deadline": "realtime", "speed": "9", "crf": "27", "b": "0", "g": "300", "lag-in-frames": "0",
    "static-thresh": "1", "frame-parallel": "1", "tile-columns": "0",
}  # fmt: skip
REPEATABLE = {"fflags": "+bitexact"}  # else Matroska draws random ids
CREEP = 96  # levels by which a pixel changes when white on black moves by less than half a pixel
SPECK = 5e-5  # the share of the pixels that may change by more, as when a ball moves by one
FAINT = 24  # levels: a ninth of a pixel's move, or of a fade
STRIP = 60  # rows that are compared at once: most are the same, and the rest stay in the cache
SMOOTH_FPS = 30
STRETCH_SECONDS = 25  # roughly. Each has an encoder of its own, so that one shot can use several cores.

_encoders = ThreadPoolExecutor(THREADS)  # shared by the shots that are written at the same time


def write_webm(path: Path, production: Production, shot: Shot) -> None:
    with av.open(str(path), "w", format="webm", options=REPEATABLE) as movie:
        movie.metadata.update(title=shot.title, comment=Stamp.of(production, [shot], fps=production.fps).comment)
        picture = movie.add_mux_stream("vp9", production.fps, width=production.size[0], height=production.size[1])
        sound = sound_packets(movie, production, [shot], "libopus")

        def packets() -> Iterator[av.Packet]:
            stretches = _encoders.map(partial(_encoded, production), _stretches(shot, production.fps))
            for packet in chain.from_iterable(stretches):
                packet.stream, packet.time_base = picture, Fraction(1, production.fps)
                packet.pts = packet.dts = (packet.pts or 0) - shot.cues[0].first
                yield packet

        interleave(movie, packets(), sound)


def _stretches(shot: Shot, fps: int) -> Iterator[Shot]:
    length, start = shot.frames / max(1, round(shot.frames / fps / STRETCH_SECONDS)), shot.cues[0].first
    for _, cues in groupby(shot.cues, key=lambda cue: (cue.first + cue.frames / 2 - start) // length):
        yield replace(shot, cues=tuple(cues))


def _encoded(production: Production, shot: Shot) -> list[av.Packet]:
    """Timed as in the drawn video. Each packet lasts until the next."""
    codec = av.VideoCodecContext.create("libvpx-vp9", "w")
    assert isinstance(codec, av.VideoCodecContext)
    codec.options, codec.framerate = dict(VP9), Fraction(production.fps)
    codec.width, codec.height = production.size
    codec.pix_fmt, codec.time_base, codec.thread_count = "yuv420p", Fraction(1, production.fps), 1
    tag_bt709(codec)
    frames = _worth_encoding(changing_frames(shot_packets(shot), production.size, production.fps), production.fps)
    packets: list[av.Packet] = []
    for index, frame, following in _with_next(frames):
        end = following or shot.frames
        # A rest is sent again each second, for players that seek to the next frame; and at the end, which it marks.
        starts = sorted({*range(index, end, production.fps), *([] if following else [end - 1])})
        for start, until in pairwise([*starts, end]):
            frame.pts, frame.duration, frame.time_base = shot.cues[0].first + start, 1, codec.time_base
            frame.pict_type = PictureType.NONE
            (packet,) = codec.encode(frame)
            packet.duration = until - start
            packets.append(packet)
    return packets


def _worth_encoding(frames: Frames, fps: int) -> Frames:
    """Leaves out every other frame of a movement that creeps, and more while it is faint, but never its last."""
    shown = None
    for index, frame, following in _with_next(frames):
        if shown and fps >= SMOOTH_FPS and following == index + 1:
            levels, share = (CREEP, SPECK) if shown[0] == index - 1 else (FAINT, 0.0)
            if _is_close(shown[1], frame, levels, share):
                continue
        yield (shown := (index, frame))


def _with_next(frames: Frames) -> Iterator[tuple[int, av.VideoFrame, int | None]]:
    """Each with the index of the one that follows."""
    last = next(frames)
    for each in frames:
        yield *last, each[0]
        last = each
    yield *last, None


def _is_close(first: av.VideoFrame, second: av.VideoFrame, levels: int, share: float) -> bool:
    """Whether at most that share of the pixels differ by more, in the brightness of every other row."""
    one, other = (samples_of(frame.planes[0])[::2] for frame in (first, second))
    allowed = share * one.size
    for top in range(0, len(one), STRIP):
        old, new = one[top : top + STRIP], other[top : top + STRIP]
        if (old != new).any():
            allowed -= int(np.count_nonzero(np.maximum(old, new) - np.minimum(old, new) > levels))
            if allowed < 0:
                return False
    return True
