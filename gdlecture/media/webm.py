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
from av.filter import Graph
from av.video.frame import PictureType

from gdlecture.media.decoding import Lasting, lasting_frames, shot_packets
from gdlecture.media.encoder import samples_of, tag_bt709
from gdlecture.media.movie import interleave, sound_packets
from gdlecture.media.stamp import Stamp
from gdlecture.media.threads import THREADS
from gdlecture.rendering.production import Production, Shot

#: `speed` is `cpu-used`, without its cap at 8. With no lag, each frame gives its packet at once.
VP9 = {
    "deadline": "realtime", "speed": "9", "crf": "31", "b": "0", "g": "300", "lag-in-frames": "0",
    "static-thresh": "1", "frame-parallel": "1", "tile-columns": "0",
}  # fmt: skip
#: libvpx's VP8_EFLAG_NO_REF_GF, NO_REF_ARF, NO_UPD_GF and NO_UPD_ARF: older frames are neither searched nor kept.
FROM_THE_LAST = 1 << 17 | 1 << 21 | 1 << 22 | 1 << 23
#: And NO_UPD_LAST. Nothing is predicted from such a frame, so the encoder need not finish its own copy.
DISPOSABLE = FROM_THE_LAST | 1 << 18
KEPT_EVERY = 4  # frames of a movement: those to which libvpx gives its best quality
REPEATABLE = {"fflags": "+bitexact"}  # else Matroska draws random ids
Limits = dict[int, float]  # for a change of more than so many levels, the share of the pixels that may have it
#: White on black that moves by half a pixel changes by 100 levels. Only a speck, such as a ball, may change more.
#: Dim lines change by less however fast they move, so they are known by their extent.
CREEPING: Limits = {96: 1e-4, 56: 4e-3}
FAINT: Limits = {32: 1e-5}
STRIP = 60  # rows that are compared at once: most are the same, and the rest stay in the cache
SMOOTH_FPS = 30
STRETCH_SECONDS = 25  # roughly. Each has an encoder of its own, so that one shot can use several cores.
STRETCHES = 8  # in a lecture, are enough

_encoders = ThreadPoolExecutor(THREADS)  # shared by the shots that are written at the same time


def write_webm(path: Path, production: Production, shot: Shot) -> None:
    with av.open(str(path), "w", format="webm", options=REPEATABLE) as movie:
        movie.metadata.update(title=shot.title, comment=Stamp.of(production, [shot], fps=production.fps).comment)
        picture = movie.add_mux_stream("vp9", production.fps, width=production.size[0], height=production.size[1])
        sound = sound_packets(movie, production, [shot], "libopus")

        def packets() -> Iterator[av.Packet]:
            stretches = _encoders.map(partial(_encoded, production), _stretches(shot, production))
            for packet in chain.from_iterable(stretches):
                packet.stream, packet.time_base = picture, Fraction(1, production.fps)
                packet.pts = packet.dts = (packet.pts or 0) - shot.cues[0].first
                yield packet

        interleave(movie, packets(), sound)


def _stretches(shot: Shot, production: Production) -> Iterator[Shot]:
    """An encoder is slow to start, so a long lecture has longer ones: its shots keep the cores busy."""
    wanted = max(STRETCH_SECONDS * production.fps, sum(each.frames for each in production.shots) / STRETCHES)
    length, start = shot.frames / max(1, round(shot.frames / wanted)), shot.cues[0].first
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
    fps, first = production.fps, shot.cues[0].first
    flaggers = {flags: _flagger(codec, flags) for flags in (FROM_THE_LAST, DISPOSABLE)}
    packets: list[av.Packet] = []
    decoded = lasting_frames(shot_packets(shot), production.size, fps)
    for index, frame, end in _worth_encoding(decoded, shot.frames, fps):
        # A rest is sent again each second, for players that seek to the next frame; and at the end, which it marks.
        for start in sorted({*range(index, end, fps), *([end - 1] if end == shot.frames else [])}):
            frame.pts, frame.duration, frame.time_base = first + start, 1, codec.time_base
            frame.pict_type = PictureType.NONE
            is_passing = end == index + 1 < shot.frames
            flagger = flaggers[DISPOSABLE if is_passing and len(packets) % KEPT_EVERY else FROM_THE_LAST]
            flagger.vpush(frame)
            packets += codec.encode(flagger.vpull())
    for packet, following in pairwise(packets):
        packet.duration = (following.pts or 0) - (packet.pts or 0)
    return packets


def _flagger(codec: av.VideoCodecContext, flags: int) -> Graph:
    """FFmpeg reads libvpx's flags from a frame's metadata, which only a filter can set."""
    graph = Graph()
    graph.threads = 1
    picture = f"video_size={codec.width}x{codec.height}:pix_fmt=yuv420p:colorspace=bt709:range=tv"
    source = graph.add("buffer", f"{picture}:time_base={codec.time_base}")
    marking = graph.add("metadata", f"mode=add:key=vp8-flags:value={flags}")
    graph.link_nodes(source, marking, graph.add("buffersink")).configure()
    return graph


def _worth_encoding(frames: Lasting, count: int, fps: int) -> Lasting:
    """Leaves out every other frame of a movement that creeps, and more while it is faint, but never its last."""
    shown = None
    for index, frame, end in frames:
        is_passing = fps >= SMOOTH_FPS and end == index + 1 < count
        if shown and is_passing and _is_close(shown[1], frame, CREEPING if shown[0] == index - 1 else FAINT):
            continue
        shown = index, frame
        yield index, frame, end


def _is_close(first: av.VideoFrame, second: av.VideoFrame, limits: Limits) -> bool:
    """By the brightness of every other row."""
    one, other = (samples_of(frame.planes[0])[::2] for frame in (first, second))
    allowed = {levels: share * one.size for levels, share in limits.items()}
    for top in range(0, len(one), STRIP):
        old, new = one[top : top + STRIP], other[top : top + STRIP]
        if (old != new).any():
            changes = np.maximum(old, new) - np.minimum(old, new)
            allowed = {levels: left - int(np.count_nonzero(changes > levels)) for levels, left in allowed.items()}
            if min(allowed.values()) < 0:
                return False
    return True
