"""Reading a user's file, within a size limit."""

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
    if not content or content.isspace():
        raise InputError(f"{path} is empty.")
    return content


def read_text(path: Path, limit: int) -> str:
    """With every kind of line end as a newline."""
    return with_newlines(decoded(read_bytes(path, limit), path)[0])


def decoded(content: bytes, path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in str(match):
        tried = encoding or "UTF-8, UTF-16 or Western European (cp1252)"
        raise InputError(f"{path} is not a text file in {tried}. Save it as UTF-8, or name its --encoding.")
    return str(match), match.encoding


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
