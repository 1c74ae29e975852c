"""The one rule for replacing a file: never an input, and without `force` only what we wrote and nobody edited."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from gdcore.errors import InputError
from gdlecture.rendering.checksums import checksum
from gdplan.lesson.data import data_file
from gdplan.lesson.reading import Opened

Checksums = Mapping[str, list[str]]  # by file name: the contents that count as ours


def read_ledger(file: Path) -> dict[str, list[str]]:
    """A lost or damaged ledger is an empty one: every file then counts as the user's."""
    try:
        return {name: list(sums) for name, sums in json.loads(file.read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def input_files(opened: Opened) -> list[Path]:
    """The lesson's file, and every file that a setting names. An opened lesson's paths are all absolute."""
    values = [each for _, value in opened.lesson for each in (value if isinstance(value, list | tuple) else [value])]
    named = [Path(value) for value in values if isinstance(value, str) and Path(value).is_absolute()]
    voice_configs = [Path(f"{file}.json") for file in named if file.suffix == ".onnx"]
    return [file for file in (opened.file, data_file(opened.lesson), *named, *voice_configs) if file]


@dataclass(frozen=True)
class Protection:
    inputs: Iterable[Path]
    force: bool

    def is_input(self, target: Path) -> bool:
        """By identity on the disk, so through links too."""
        # os.path, since a setting's text may be no valid path at all.
        return target.exists() and any(os.path.exists(file) and target.samefile(file) for file in self.inputs)  # noqa: PTH110

    def check(self, target: Path, our_sums: list[str] | None) -> None:
        """Refuses unless `target` may be replaced. `our_sums` is None where we never wrote it."""
        try:
            if target.is_dir():
                raise InputError(f"{target} is a folder, where a file must go. Choose another place.")
            if self.is_input(target):
                raise InputError(f"{target} is an input, and is never overwritten. Choose another place.")
            if os.path.lexists(target) and not self.force and not has_content(target, our_sums or []):
                cause = "was edited after gdlecture wrote it" if our_sums else "was not written by gdlecture"
                raise InputError(f"{target} exists, and {cause}. Choose another place, or replace it with --force.")
        except OSError as error:
            raise unwritable(target, error) from None


def has_content(file: Path, sums: list[str]) -> bool:
    return bool(sums) and file.is_file() and checksum(file) in sums


def unwritable(target: Path, error: OSError) -> InputError:
    # Windows refuses in this way to replace a file that a player, PowerPoint or Excel has open.
    if isinstance(error, PermissionError) and os.path.lexists(target):
        return InputError(
            f"Cannot replace {target}: it is open in another program, or write-protected. "
            "Close it and run this again. The old files are as they were."
        )
    return InputError(f"Cannot write {target}: {error.strerror}.")
