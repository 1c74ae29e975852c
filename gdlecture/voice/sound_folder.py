"""The sound files in a lecturer's folder, and the beats that their names stand for."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from gdcore.errors import InputError

SOUNDS = frozenset({
    ".wav", ".wave", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".oga", ".opus", ".aiff", ".aif", ".aifc", ".webm",
    ".weba", ".mka", ".mp4", ".mov", ".caf", ".wma", ".amr", ".3gp",
})  # fmt: skip


def folded(name: str) -> str:
    """As file systems compare names."""
    return unicodedata.normalize("NFC", name).casefold()


def files_in(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if not file.name.startswith((".", "~")) and not file.is_dir())
    except OSError as error:
        raise InputError(
            f"Cannot read the folder of recordings {folder}: {error.strerror}. "
            "It holds a sound file per beat, as `gdlecture text` names them."
        ) from None


def by_beat(files: Sequence[Path]) -> dict[str, list[Path]]:
    sounds = defaultdict(list)
    for file in files:
        if file.suffix.lower() in SOUNDS:
            sounds[folded(file.stem)].append(file)
    return dict(sounds)


def misnamed(files: Sequence[Path], beats: Collection[str], of_other_runs: Collection[str]) -> Iterator[str]:
    """A line for each file that seems meant to be played, and never will be."""
    sounds = by_beat(files)
    for file in files:
        name = folded(file.stem)
        if file.suffix.lower() not in SOUNDS:
            if any(each in beats and each not in sounds for each in (name, folded(file.name))):
                yield f"{file} is not played: save it as WAV, MP3, M4A or another kind of sound, with that ending."
        elif name not in beats and name not in of_other_runs:
            nearest = get_close_matches(name, beats, n=1)
            advice = f"Did you mean {nearest[0]}{file.suffix}?" if nearest else "`gdlecture text` gives the names."
            yield f"{file} is not played: no beat has that name. {advice}"
