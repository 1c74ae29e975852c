"""A beat's last picture, as a PNG that `refresh` can recognise."""

import struct
import zlib

from gdlecture.media.stamp import Stamp
from gdlecture.rendering.production import Production, Shot

COMMENT = "Comment"
HEADER_BYTES = 33  # the signature and the IHDR chunk, which must come first


def stamped_still(production: Production, shot: Shot, beat: str | None = None) -> bytes:
    """By default, the shot's final picture. The pixels are copied, since encoding them again is slow."""
    cue = next((cue for cue in shot.cues if cue.name == beat), shot.cues[-1])
    text = f"{COMMENT}\0{Stamp.of(production, [shot], still=beat, fps=production.fps).comment}".encode()
    chunk = struct.pack(">I", len(text)) + b"tEXt" + text + struct.pack(">I", zlib.crc32(b"tEXt" + text))
    png = cue.still.read_bytes()
    return png[:HEADER_BYTES] + chunk + png[HEADER_BYTES:]
