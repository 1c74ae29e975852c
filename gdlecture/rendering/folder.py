"""The output folder. It never loses a file that someone else wrote or edited."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from gdcore.errors import InputError
from gdlecture.rendering.cache import cache_folder

LEDGER, LOCK, STAGING = ".gdlecture.json", ".gdlecture.lock", ".gdlecture-staging"
Writer = Callable[[Path], object]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class OutputFolder:
    """Its ledger holds the checksum of each file that we wrote, which tells ours from the user's."""

    def __init__(self, path: Path, inputs: Iterable[Path | None], force: bool) -> None:
        self.path, self.force = path, force
        self.inputs = [file for file in inputs if file]

    def claim(self, names: Iterable[str]) -> None:
        """Refuses now, before any drawing, what `publish` would refuse."""
        names, ledger = list(names), self._ledger()
        for name in names:
            target = self.path / name
            if target.is_dir():
                raise InputError(f"{target} is a folder, where a file must go. Choose another folder with -o.")
            if target.exists() and any(map(target.samefile, self.inputs)):
                raise InputError(f"{target} is an input, and is never overwritten. Choose another place with -o.")
            if os.path.lexists(target) and not self.force and not self._is_ours(name, ledger):
                cause = "was edited after gdlecture wrote it" if name in ledger else "was not written by gdlecture"
                raise InputError(
                    f"{target} {cause}. Move it, choose another folder with -o, or replace it with --force."
                )
        for folder in sorted({(self.path / name).parent for name in names}):
            try:
                folder.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
            except OSError as error:
                raise InputError(f"Cannot write to the folder {folder}: {error.strerror}.") from None

    def publish(self, files: Mapping[str, Path]) -> None:
        """Copies the files in. Whenever this is cut short, each is the whole old file or the whole new one."""
        staging = self.path / STAGING
        with FileLock(self.path / LOCK):
            self.claim(files)
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                ledger, sums = self._ledger(), {name: checksum(source) for name, source in files.items()}
                staged = {
                    name: shutil.copyfile(source, staging / str(index))
                    for index, (name, source) in enumerate(files.items())
                    if not self._is_ours(name, {name: [sums[name]]})
                }
                # Until every file has been swapped, both versions count as ours.
                self._record(ledger | {name: [*ledger.get(name, ()), each] for name, each in sums.items()})
                for name, copy in staged.items():
                    copy.replace(self.path / name)
                self._record(ledger | {name: [each] for name, each in sums.items()})
            finally:
                shutil.rmtree(staging, ignore_errors=True)

    def left_over(self, current: Iterable[str]) -> list[str]:
        """What earlier runs wrote here that this one did not."""
        return sorted(name for name in self._ledger().keys() - set(current) if (self.path / name).exists())

    def _is_ours(self, name: str, ledger: Mapping[str, list[str]]) -> bool:
        return (self.path / name).is_file() and checksum(self.path / name) in ledger.get(name, ())

    def _ledger(self) -> dict[str, list[str]]:
        try:
            return dict(json.loads((self.path / LEDGER).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _record(self, ledger: Mapping[str, list[str]]) -> None:
        draft = self.path / STAGING / LEDGER
        draft.write_text(json.dumps(ledger))
        draft.replace(self.path / LEDGER)


def write_whole(path: Path, write: Writer, force: bool) -> None:
    """Writes one file outside an output folder, under the same rules. Its ledger is kept in the cache."""
    note = cache_folder() / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file must go.")
    if path.exists() and not force and not (note.exists() and checksum(path) in note.read_text().split()):
        raise InputError(
            f"{path} was edited, or not written by gdlecture. Choose another name, or replace it with --force."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        staging = tempfile.TemporaryDirectory(prefix=STAGING, dir=path.parent)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    with staging as folder:
        draft = Path(folder) / path.name
        write(draft)
        with suppress(OSError):  # without a note, the file is merely taken for the user's own next time
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(" ".join(checksum(file) for file in (path, draft) if file.exists()))
        draft.replace(path)
