"""Pictures read back from drawn video."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import islice

import av
from av.video.reformatter import Interpolation

from gdlecture.rendering.production import Cue, Shot

# Without these flags swscale shifts flat colours by several levels, and smears thin coloured lines.
TRUE_COLOUR = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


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


def shot_frames(shot: Shot) -> Iterator[av.VideoFrame]:
    for packet in shot_packets(shot):
        yield from (frame for frame in packet.decode() if isinstance(frame, av.VideoFrame))


def opening_png(shot: Shot, cue: Cue) -> bytes:
    """The picture that a beat starts from. As its poster, it leaves no flash before the clip plays."""
    if index := shot.cues.index(cue):
        return shot.cues[index - 1].still.read_bytes()
    png = BytesIO()
    next(shot_frames(shot)).to_image(interpolation=TRUE_COLOUR).save(png, "png", compress_level=1)
    return png.getvalue()
