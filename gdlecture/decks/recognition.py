"""Telling gdlecture's clips from other media, by the marks that they carry."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Literal

import av
from PIL import Image

from gdlecture.media.stamp import Stamp
from gdlecture.media.stills import COMMENT

Kind = Literal["mp4", "webm", "gif", "png"]
KINDS: dict[str, Kind] = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mp4", ".webm": "webm", ".gif": "gif", ".png": "png"}


@dataclass(frozen=True)
class Recognised:
    mark: Stamp
    kind: Kind
    size: tuple[int, int]  # with `fps`, as it was drawn
    fps: int
    has_sound: bool = False
    whole_lecture: bool = False

    @property
    def is_video(self) -> bool:
        return self.kind in ("mp4", "webm")


def recognise(name: str, file: IO[bytes]) -> Recognised | None:
    kind = KINDS.get(PurePosixPath(name).suffix.lower())
    try:
        return kind and (_picture(file, kind) if kind in ("gif", "png") else _video(file, kind))
    except (av.FFmpegError, OSError, ValueError, Image.DecompressionBombError):  # what cannot be read is not ours
        return None


def may_be_still(file: IO[bytes], clips: Iterable[Recognised]) -> bool:
    """Whether a picture has a clip's very size but no stamp, as a still has once it is encoded again."""
    try:
        with Image.open(file, formats=["PNG", "JPEG"]) as picture:
            return not Stamp.read(picture.info.get(COMMENT, "")) and picture.size in {clip.size for clip in clips}
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def _picture(file: IO[bytes], kind: Kind) -> Recognised | None:
    with Image.open(file, formats=[kind.upper()]) as picture:
        mark = Stamp.read(picture.info.get("comment") or picture.info.get(COMMENT, ""))
        return Recognised(mark, kind, mark.size or picture.size, mark.fps) if mark and mark.fps else None


def _video(file: IO[bytes], kind: Kind) -> Recognised | None:
    with av.open(file, "r", format=kind, metadata_errors="ignore") as movie:
        mark = Stamp.read(movie.metadata.get("comment") or movie.metadata.get("COMMENT", ""))
        if not mark or not movie.streams.video:
            return None
        picture = movie.streams.video[0]
        size, fps = (picture.width, picture.height), mark.fps or round(picture.guessed_rate or 1)
        return Recognised(mark, kind, size, fps, bool(movie.streams.audio), bool(movie.chapters()))
