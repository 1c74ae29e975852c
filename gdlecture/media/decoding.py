"""Pictures read back from drawn video."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import groupby, islice

import av
from av.video.reformatter import Interpolation

from gdlecture.media.encoder import FRAME_NUMBERS, repeats
from gdlecture.rendering.production import Cue, Shot

# Without these flags swscale shifts flat colours by several levels, and smears thin coloured lines.
TRUE_COLOUR = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
PREFIX = 4  # bytes of a packet: a start code as it is encoded, and its length once it is in an MP4

Frames = Iterator[tuple[int, av.VideoFrame]]  # each with its index
Lasting = Iterator[tuple[int, av.VideoFrame, int]]  # and with the index at which it ends


def shot_packets(shot: Shot) -> Iterator[av.Packet]:
    """There are no B-frames, so the packets come in the order of their frames."""
    first = shot.cues[0].first
    with av.open(str(shot.video)) as source:
        source.streams.video[0].thread_count = 1  # each packet then gives its frame at once
        yield from islice(source.demux(video=0), first, first + shot.frames)


def joined_packets(shots: Sequence[Shot]) -> Iterator[av.Packet]:
    """With each bridge in the place of the still frames that it is as long as."""
    for before, shot in zip([None, *shots], shots, strict=False):
        if before and shot.bridge and shot.bridge.after == before.name:
            with av.open(str(shot.bridge.video)) as source:
                yield from islice(source.demux(video=0), shot.bridge.frames)
            yield from islice(shot_packets(shot), shot.bridge.frames, None)
        else:
            yield from shot_packets(shot)


def changing_frames(packets: Iterable[av.Packet], size: tuple[int, int], fps: int) -> Frames:
    return ((index, frame) for index, frame, _ in lasting_frames(packets, size, fps))


def lasting_frames(packets: Iterable[av.Packet], size: tuple[int, int], fps: int) -> Lasting:
    """A rest is known by its packets, and is decoded only as far as the next frame needs to find its number."""
    unchanged = {each[PREFIX:] for each in repeats(size, fps, False)}
    rest: list[av.Packet] = []
    last = None
    for index, packet in enumerate(packets):
        if bytes(packet)[PREFIX:] in unchanged:
            rest.append(packet)
            continue
        if last:
            yield *last, index
        for each in () if packet.is_keyframe else rest[: len(rest) % FRAME_NUMBERS]:
            each.decode()
        rest.clear()
        last = index, _frame(packet)
    if last:
        yield *last, index + 1


def sampled(frames: Frames, step: int, count: int) -> Frames:
    """The picture at each multiple of `step` below `count`, unless it is that of the multiple before."""
    for tick, since_last in groupby(frames, key=lambda each: math.ceil(each[0] / step) * step):
        if tick >= count:
            return
        yield tick, deque(since_last, maxlen=1)[0][1]


def opening_png(shot: Shot, cue: Cue) -> bytes:
    """The picture that a beat starts from. As its poster, it leaves no flash before the clip plays."""
    if index := shot.cues.index(cue):
        return shot.cues[index - 1].still.read_bytes()
    png = BytesIO()
    packets = shot_packets(shot)  # its file stays open while this lasts
    _frame(next(packets)).to_image(interpolation=TRUE_COLOUR).save(png, "png", compress_level=1)
    return png.getvalue()


def _frame(packet: av.Packet) -> av.VideoFrame:
    (frame,) = packet.decode()
    assert isinstance(frame, av.VideoFrame)
    return frame
