"""A shot as a looping GIF with one undithered palette, streamed frame by frame."""

import re
import shutil
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import av
import numpy as np
from av.filter import Graph
from PIL import Image

from gdlecture.media.decoding import changing_frames, sampled, shot_packets
from gdlecture.media.indexing import Indexer
from gdlecture.media.stamp import Stamp
from gdlecture.rendering.production import Production, Shot

#: (height, frames a second), tried in turn until the file is small enough.
QUALITIES = ((540, 15), (540, 10), (450, 10), (360, 10), (270, 7), (180, 5))
MOST_BYTES, PER_SECONDS = 7_990_000, 30
NOISE = 4  # levels by which decoded video strays from a flat colour
LOOP_BLOCK = re.compile(rb"NETSCAPE2\.0.{5}", re.DOTALL)  # ends the header


def write_gif(path: Path, production: Production, shot: Shot) -> None:
    budget = MOST_BYTES * max(1, shot.frames / production.fps / PER_SECONDS)
    comment = Stamp.of(production, [shot], size=production.size, fps=production.fps).comment.encode()
    budget -= len(comment)
    for quality in QUALITIES:
        with TemporaryFile(dir=path.parent) as draft:
            if _encode(draft, production, shot, *quality, np.inf if quality == QUALITIES[-1] else budget):
                _copy_with_comment(draft, path, comment)
                return


def _encode(file: IO[bytes], production: Production, shot: Shot, height: int, rate: int, budget: float) -> bool:
    """Gives up, returning false, as soon as the budget of bytes is spent."""
    height = min(height, production.size[1])
    width = round(height * production.size[0] / production.size[1])
    frames = changing_frames(shot_packets(shot), production.size, production.fps)
    indexer = Indexer(_palette(production, shot, width, height), width, height)
    with av.open(file, "w", format="gif") as gif:
        stream = gif.add_stream("gif", rate=production.fps, width=width, height=height, pix_fmt="pal8")
        assert isinstance(stream, av.VideoStream)
        for index, picture in sampled(frames, max(1, round(production.fps / rate)), shot.frames):
            if (frame := indexer.indexed(picture)) is None:
                continue
            frame.pts, frame.time_base = index, Fraction(1, production.fps)
            for packet in stream.encode(frame):
                packet.duration = shot.frames - (packet.pts or 0)  # counts only for the last
                if (budget := budget - packet.size) < 0:
                    return False
                gif.mux(packet)
    return True


def _palette(production: Production, shot: Shot, width: int, height: int) -> np.ndarray:
    """From the beats' lossless stills, as rows of red, green, blue and opacity."""
    graph = Graph()
    source = graph.add_buffer(width=width, height=height, format="rgb24", time_base=Fraction(1))
    graph.link_nodes(source, graph.add("palettegen"), graph.add("buffersink")).configure()
    for cue in shot.cues:
        with Image.open(cue.still) as still:
            graph.vpush(av.VideoFrame.from_image(still.resize((width, height), Image.Resampling.BOX)))
    graph.vpush(None)
    colours = graph.vpull().to_ndarray(format="rgba").reshape(-1, 4)
    # Whatever is nearly the background becomes exactly that, so that it stays flat and matches the slide.
    background = np.rint(np.array(production.background) * 255)
    colours[np.abs(colours[..., :3] - background).max(axis=-1) <= NOISE, :3] = background
    return colours


def _copy_with_comment(gif: IO[bytes], path: Path, comment: bytes) -> None:
    """FFmpeg writes no comments, and readers look for them before the first frame."""
    gif.seek(0)
    start = gif.read(1024)
    blocks = (comment[first : first + 255] for first in range(0, len(comment), 255))
    extension = b"\x21\xfe" + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0"
    with path.open("wb") as file:
        file.write(LOOP_BLOCK.sub(lambda loop: loop[0] + extension, start, count=1))
        shutil.copyfileobj(gif, file)
