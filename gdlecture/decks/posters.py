"""Telling a poster that shows its clip from a picture of the lecturer's choosing."""

from io import BytesIO
from typing import IO

import av
import numpy as np
from PIL import Image
from pptx.media import SPEAKER_IMAGE_BYTES

from gdlecture.media.decoding import TRUE_COLOUR

THUMBNAIL = (64, 36)
ALIKE = 4  # mean difference in levels: above what compression causes
ALIKE_IF_CUT = 16  # the poster of a beat is the picture before its first frame


def is_own_choice(poster: bytes, video: IO[bytes], *, is_cut: bool) -> bool:
    """False for a frame of the video, which goes stale with it, and for a blank or a stock icon."""
    if poster == SPEAKER_IMAGE_BYTES:
        return False
    try:
        with Image.open(BytesIO(poster)) as image:
            small = np.asarray(image.convert("RGB").resize(THUMBNAIL, Image.Resampling.BOX), float)
        # Keyframes are quick to decode, and nearly always settle it.
        return bool(small.std(axis=(0, 1)).max() > 1) and not any(
            _shows(video, small, ALIKE_IF_CUT if is_cut else ALIKE, keyframes_only=quick) for quick in (True, False)
        )
    except (OSError, Image.DecompressionBombError):  # such as a vector drawing
        return True
    except av.FFmpegError:
        return False


def _shows(video: IO[bytes], thumbnail: np.ndarray, tolerance: float, *, keyframes_only: bool) -> bool:
    video.seek(0)
    with av.open(video, "r", metadata_errors="ignore") as movie:
        if keyframes_only:
            movie.streams.video[0].codec_context.skip_frame = "NONKEY"
        frames = (
            frame.to_ndarray(width=THUMBNAIL[0], height=THUMBNAIL[1], format="rgb24", interpolation=TRUE_COLOUR)
            for frame in movie.decode(video=0)
        )
        return any(np.abs(frame - thumbnail).mean() < tolerance for frame in frames)
