"""MP4 files of drawn shots, with chapters and narration."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import merge
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from gdlecture.media.decoding import joined_packets
from gdlecture.media.encoder import FASTSTART
from gdlecture.media.sound import SOUND_RATE, read_sound
from gdlecture.media.stamp import Stamp
from gdlecture.rendering.production import Production, Shot
from gdplan.plan import SPEECH_LEAD


def write_movie(path: Path, production: Production, shots: Sequence[Shot], *, whole_lecture: bool = False) -> None:
    """An MP4 of the shots, joined and cut without encoding them again."""
    with av.open(str(path), "w", format="mp4", options=FASTSTART) as movie:
        movie.metadata["title"] = production.title if whole_lecture else shots[0].title
        movie.metadata["comment"] = Stamp.of(production, shots).comment
        with av.open(str(shots[0].video)) as first:
            picture = movie.add_stream_from_template(first.streams.video[0])
        sound = sound_packets(movie, production, shots, "aac")
        if whole_lecture:
            movie.set_chapters(_chapters(production, shots))
        interleave(movie, _copied_packets(picture, shots, production.fps), sound)


def sound_packets(
    movie: OutputContainer, production: Production, shots: Sequence[Shot], codec: str
) -> Iterator[av.Packet]:
    """Adds a sound stream now, where there is narration. Encoded in one piece: joined pieces would drift."""
    if not any(cue.speech for shot in shots for cue in shot.cues):
        return iter(())
    stream = movie.add_stream(codec, rate=SOUND_RATE, layout="mono", bit_rate=72_000)
    assert isinstance(stream, av.AudioStream)

    def packets() -> Iterator[av.Packet]:
        for _, cue, start, end in production.timeline(shots):
            first = round(start * SOUND_RATE)
            samples = np.zeros(round(end * SOUND_RATE) - first, np.float32)
            if cue.speech:
                spoken, lead = read_sound(cue.speech), round(SPEECH_LEAD * SOUND_RATE)
                samples[lead : lead + len(spoken)] = spoken
            frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts, frame.time_base = SOUND_RATE, first, Fraction(1, SOUND_RATE)
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return packets()


def interleave(movie: OutputContainer, *streams: Iterable[av.Packet]) -> None:
    for packet in merge(*streams, key=lambda each: (each.pts or 0) * (each.time_base or 0)):
        movie.mux(packet)


def _copied_packets(stream: av.VideoStream, shots: Sequence[Shot], fps: int) -> Iterator[av.Packet]:
    for index, packet in enumerate(joined_packets(shots)):
        packet.stream, packet.time_base = stream, Fraction(1, fps)
        packet.pts, packet.dts, packet.duration = index, index, 1
        yield packet


def _chapters(production: Production, shots: Sequence[Shot]) -> list:
    ends = np.cumsum([shot.frames for shot in shots]).tolist()
    return [
        {
            "id": number,
            "start": end - shot.frames,
            "end": end,
            "time_base": Fraction(1, production.fps),
            "metadata": {"title": shot.title},
        }
        for number, (shot, end) in enumerate(zip(shots, ends, strict=True))
    ]
