"""Reading a user's file, within a size limit."""

import io
from pathlib import Path

from gdcore.errors import InputError

#: A table has too few words to tell the other code pages from Western ones.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB.")
        with path.open("rb") as file:
            content = file.read(limit)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not content.strip():
        raise InputError(f"{path} is empty.")
    return content


def read_text(path: Path, limit: int, encoding: str | None = None) -> str:
    """With every kind of line end as a newline."""
    from charset_normalizer import from_bytes

    decoded = from_bytes(
        read_bytes(path, limit), cp_isolation=[encoding] if encoding else ENCODINGS, threshold=1.0
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path} is not a text file in a known encoding. Save it as UTF-8, or name its --encoding.")
    return io.StringIO(str(decoded), newline=None).read()
