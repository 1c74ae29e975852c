"""The lecture in a notebook's cell: itself if it is small, and else a smaller copy.

It is embedded, since a notebook's server shows only some folders, and browsers keep stale copies of files.
"""

import base64
import math
from collections.abc import Iterator
from fractions import Fraction
from heapq import merge
from itertools import islice, takewhile
from pathlib import Path

import av
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import Interpolation, VideoReformatter

from gdlecture.media.decoding import changing_frames, sampled
from gdlecture.media.encoder import FASTSTART, tag_bt709
from gdlecture.rendering import cache
from gdlecture.rendering.checksums import checksum

MOST_BYTES = 7_200_000  # 9.6 MB as base64
MOST_SECONDS = 900  # beyond which so few bytes show nothing legible
HEIGHT, FPS = 540, 15
SOUND_RATE, SOUND_BITS = 22_050, 24_000
INDEX_BYTES = 32  # at most, in the file's tables for each packet
COPY = "copy.mp4"


def player_html(video: Path) -> str:
    note = ""
    if video.stat().st_size > MOST_BYTES:
        whole, shown = _seconds(video), _seconds(video := _smaller(video))
        part = f"its first {int(shown // 60)}:{int(shown % 60):02}" if shown < whole - 1 else "it"
        note = f"<p><small>lecture.mp4 has the full quality. This is a smaller copy of {part}.</small></p>"
    data = base64.b64encode(video.read_bytes()).decode()
    return f'<video controls style="width: 100%; max-width: 960px" src="data:video/mp4;base64,{data}"></video>{note}'


def _seconds(video: Path) -> float:
    with av.open(str(video)) as movie:
        return (movie.duration or 0) / av.time_base


def _smaller(video: Path) -> Path:
    key = cache.fingerprint("notebook", checksum(video), MOST_BYTES, MOST_SECONDS)
    if not (folder := cache.find(key)):
        with cache.workspace() as scratch:
            (scratch / key).mkdir()
            _write_copy(video, scratch / key / COPY)
            folder = cache.keep(key, scratch / key)
    return folder / COPY


def _write_copy(video: Path, path: Path) -> None:
    seconds = min(_seconds(video), MOST_SECONDS)
    with av.open(str(video)) as seen, av.open(str(video)) as heard, av.open(str(path), "w", options=FASTSTART) as copy:
        sound_bits = SOUND_BITS * seconds if heard.streams.audio else 0
        streams = [_picture(seen.streams.video[0], copy, seconds, 8 * 0.92 * MOST_BYTES - 1.2 * sound_bits)]
        if sound_bits:
            streams.append(_sound(heard.streams.audio[0], copy, seconds))
        left = MOST_BYTES - 4096
        for packet in merge(*streams, key=lambda each: (each.pts or 0) * (each.time_base or 0)):
            if (left := left - packet.size - INDEX_BYTES) < 0:  # an encoder only aims at its rate
                break
            copy.mux(packet)


def _picture(source: av.VideoStream, copy: OutputContainer, seconds: float, bits: float) -> Iterator[av.Packet]:
    """At an even quality, which falls only where it would pass the bits."""
    fps, height = round(source.average_rate or 1), min(HEIGHT, source.height)
    limits = {"maxrate": str(max(1000, round(0.85 * bits / seconds))), "bufsize": str(round(0.15 * bits))}
    options = {"preset": "veryfast", "crf": "27", "bf": "0", "x264-params": "scenecut=0"} | limits
    stream = copy.add_stream("libx264", rate=fps, options=options)
    stream.width, stream.height = 2 * round(height * source.width / source.height / 2), height
    stream.pix_fmt, stream.thread_type, stream.codec_context.time_base = "yuv420p", "FRAME", Fraction(1, fps)
    tag_bt709(stream.codec_context)
    source.thread_count, count, scaler = 1, min(source.frames, round(seconds * fps)), VideoReformatter()

    def encoded(index: int, frame: av.VideoFrame) -> list[av.Packet]:
        small = scaler.reformat(frame, stream.width, stream.height, interpolation=Interpolation.AREA, threads=1)
        small.pts, small.duration, small.time_base, small.pict_type = index, 1, Fraction(1, fps), PictureType.NONE
        return stream.encode(small)

    def packets() -> Iterator[av.Packet]:
        assert isinstance(source.container, av.container.InputContainer)
        frames = changing_frames(islice(source.container.demux(source), count), (source.width, source.height), fps)
        for index, frame in sampled(frames, math.ceil(fps / FPS), count - 1):
            yield from encoded(index, frame)
        yield from encoded(count - 1, frame)  # the last rest would else be cut short
        yield from stream.encode(None)

    return packets()


def _sound(source: av.AudioStream, copy: OutputContainer, seconds: float) -> Iterator[av.Packet]:
    stream = copy.add_stream("aac", rate=SOUND_RATE, layout="mono", bit_rate=SOUND_BITS)

    def packets() -> Iterator[av.Packet]:
        assert isinstance(source.container, av.container.InputContainer)
        for frame in takewhile(lambda each: (each.time or 0) < seconds, source.container.decode(audio=0)):
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return packets()
