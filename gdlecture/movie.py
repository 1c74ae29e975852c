"""Joining and cutting drawn video without encoding it again, with chapters and narration."""

import json
import wave
from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import merge
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from gdlecture.encoder import FASTSTART
from gdlecture.production import Production, Shot
from gdplan.plan import SPEECH_LEAD

SOUND_RATE = 48_000


def write_movie(
    path: Path, production: Production, shots: Sequence[Shot], *, whole_lecture: bool = False
) -> None:
    """An MP4 of the shots. Its comment says what it shows, so that it can be recognised in a deck."""
    choices = [shot.choice for shot in shots]
    with av.open(str(path), "w", format="mp4", options=FASTSTART) as movie:
        movie.metadata["title"] = production.title if whole_lecture else shots[0].title
        movie.metadata["comment"] = json.dumps({"gdlecture": production.lesson_name, "scene": choices})
        with av.open(str(shots[0].video)) as first:
            picture = movie.add_stream_from_template(first.streams.video[0])
        sound = sound_packets(movie, production, shots, "aac")
        if whole_lecture:
            movie.set_chapters(_chapters(production, shots))
        packets = _picture_packets(picture, shots, production.fps)
        for packet in merge(packets, sound, key=lambda each: (each.pts or 0) * (each.time_base or 0)):
            movie.mux(packet)


def sound_packets(
    movie: OutputContainer, production: Production, shots: Sequence[Shot], codec: str
) -> Iterator[av.Packet]:
    """Adds a sound stream now, where there is narration. Encoded in one piece: joined pieces would drift."""
    speeches = [cue.speech for shot in shots for cue in shot.cues if cue.speech]
    if not speeches:
        return iter(())
    stream = movie.add_stream(codec, rate=SOUND_RATE, layout="mono", bit_rate=72_000)
    assert isinstance(stream, av.AudioStream)
    with wave.open(str(speeches[0])) as sample:
        rate = sample.getframerate()

    def packets() -> Iterator[av.Packet]:
        for _, cue, start, end in production.timeline(shots):
            samples = np.zeros(round(end * rate) - round(start * rate), np.int16)
            if cue.speech:
                with wave.open(str(cue.speech)) as file:
                    spoken = np.frombuffer(file.readframes(file.getnframes()), np.int16)
                lead = round(SPEECH_LEAD * rate)
                samples[lead : lead + len(spoken)] = spoken
            frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
            frame.sample_rate, frame.pts, frame.time_base = rate, round(start * rate), Fraction(1, rate)
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return packets()


def _picture_packets(stream: av.VideoStream, shots: Sequence[Shot], fps: int) -> Iterator[av.Packet]:
    written = 0
    for shot in shots:
        wanted = range(shot.cues[0].first, shot.cues[0].first + shot.frames)
        with av.open(str(shot.video)) as source:
            # There are no B-frames, so the packets come in the order of their frames.
            for index, packet in enumerate(source.demux(video=0)):
                if index in wanted:
                    packet.stream, packet.time_base = stream, Fraction(1, fps)
                    packet.pts, packet.dts, packet.duration = written, written, 1
                    written += 1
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
