"""Putting finished files in place: all of them or none, and never over a file that must be kept."""

import json
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from gdcore.errors import InputError
from gdlecture.rendering.cache import cache_folder
from gdlecture.rendering.checksums import checksum, digest
from gdlecture.rendering.protection import Checksums, Protection, has_content, read_ledger, unwritable

LEDGER, LOCK, STAGING = ".gdlecture.json", ".gdlecture.lock", ".gdlecture-staging"
Writer = Callable[[Path], object]


class OutputFolder:
    """Its ledger holds the checksum of each file that we wrote, which tells ours from the user's."""

    def __init__(self, path: Path, protection: Protection) -> None:
        self.path, self.protection = path, protection

    def claim(self, names: Iterable[str]) -> None:
        """Refuses now, before any drawing, what `publish` would refuse."""
        names, ledger = list(names), read_ledger(self.path / LEDGER)
        for name in names:
            self.protection.check(self.path / name, ledger.get(name))
        for name in (LEDGER, LOCK):
            Protection(self.protection.inputs, force=True).check(self.path / name, None)
        for folder in sorted({(self.path / name).parent for name in names}):
            try:
                folder.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
            except OSError as error:
                raise InputError(f"Cannot write to the folder {folder}: {error.strerror}.") from None

    def publish(self, files: Mapping[str, Path], withdrawn: Iterable[str] = ()) -> None:
        """Copies the files in, and removes those of `withdrawn` that are still as we wrote them.

        A failure leaves all the old files. After a power cut, each is the whole old file or the whole new one.
        """
        staging = self.path / STAGING
        with FileLock(self.path / LOCK):
            self.claim(files)
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir(exist_ok=True)
            try:
                ledger = read_ledger(self.path / LEDGER)
                sums = {name: checksum(source) for name, source in files.items()}
                changes: dict[Path, Path | None] = {
                    self.path / name: shutil.copyfile(source, staging / str(index))
                    for index, (name, source) in enumerate(files.items())
                    if not self._holds(name, [sums[name]])
                }
                for name in withdrawn:
                    if self._holds(name, ledger.get(name, [])) and not self.protection.is_input(self.path / name):
                        changes[self.path / name] = None
                # Until every file has been swapped, both versions count as ours.
                self._record(ledger | {name: [*ledger.get(name, ()), each] for name, each in sums.items()})
                _swap(changes, staging)
                self._record(ledger | {name: [each] for name, each in sums.items()})
            finally:
                shutil.rmtree(staging, ignore_errors=True)

    def left_over(self, current: Iterable[str]) -> list[str]:
        """What earlier runs wrote here that this one did not. Where that is all of a kind, it is a pattern."""
        earlier = read_ledger(self.path / LEDGER).keys() - set(current)
        kinds = defaultdict(list)
        for name in sorted(name for name in earlier if (self.path / name).exists()):
            kinds[Path(name).with_stem("*").as_posix()].append(name)
        return [
            each
            for pattern, names in kinds.items()
            for each in ([pattern] if 2 < len(names) == len(list(self.path.glob(pattern))) else names)
        ]

    def _holds(self, name: str, sums: list[str]) -> bool:
        try:
            return has_content(self.path / name, sums)
        except OSError as error:
            raise unwritable(self.path / name, error) from None

    def _record(self, ledger: Checksums) -> None:
        draft = self.path / STAGING / LEDGER
        draft.write_text(json.dumps(ledger))
        draft.replace(self.path / LEDGER)


def write_whole(path: Path, write: Writer, protection: Protection, *, renewable: bool = True) -> None:
    """Writes one file outside an output folder. If `renewable`, a ledger in the cache lets a later run replace it."""
    ledger = cache_folder() / "written" / digest(os.path.realpath(path))
    our_sums = read_ledger(ledger).get(path.name) if renewable else None
    if not renewable and not protection.force and os.path.lexists(path):
        raise InputError(f"{path} exists. Choose another name, or replace it with --force.")
    protection.check(path, our_sums)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        staging = tempfile.TemporaryDirectory(prefix=STAGING, dir=path.parent)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    with staging as folder:
        draft = Path(folder) / f"new{path.suffix}"
        write(draft)
        _swap({path: draft}, Path(folder))
    if renewable:
        with suppress(OSError):  # without a ledger, the file is merely taken for the user's own next time
            ledger.parent.mkdir(parents=True, exist_ok=True)
            ledger.write_text(json.dumps({path.name: [checksum(path)]}))


def _swap(changes: Mapping[Path, Path | None], staging: Path) -> None:
    """Moves each draft onto its target, or removes a target that has none. On any failure, undoes them all."""
    done: list[tuple[Path, Path | None]] = []
    try:
        for index, (target, draft) in enumerate(changes.items()):
            backup = staging / f"old-{index}" if os.path.lexists(target) else None
            if backup:
                shutil.copy2(target, backup, follow_symlinks=False)
            _put(draft, target)
            done.append((target, backup))
    except BaseException as error:
        for swapped, backup in reversed(done):
            _put(backup, swapped)
        if isinstance(error, PermissionError):
            raise unwritable(target, error) from None
        raise


def _put(file: Path | None, target: Path) -> None:
    if file:
        file.replace(target)
    else:
        target.unlink()
