"""Digests of files and of text, and seals that show whether a folder is still as it was written."""

import hashlib
import json
from pathlib import Path

SEAL = "checksums.json"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(text: str) -> str:
    """Enough to know a text again, and too short to hold it."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def seal(folder: Path) -> None:
    (folder / SEAL).write_text(json.dumps(checksums(folder)))


def is_intact(folder: Path) -> bool:
    """Files that came later, such as a file manager's own, do no harm."""
    try:
        return all(checksum(folder / name) == each for name, each in json.loads((folder / SEAL).read_bytes()).items())
    except (OSError, ValueError, AttributeError):
        return False


def checksums(folder: Path) -> dict[str, str]:
    files = (file for file in folder.rglob("*") if file.is_file() and file != folder / SEAL)
    return {file.relative_to(folder).as_posix(): checksum(file) for file in files}
