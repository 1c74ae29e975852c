"""Which sentence a sound file says, worked out from what the lecturer had been asked to read when it was saved.

Entries are only ever added: to a file in the recordings' folder, which travels with them, and to one in the cache,
which serves a folder that is read-only, not yet named, or copied without that file. The cache also
knows what each render showed, which is all that a lecturer who printed no script can have read.
"""

import json
import re
import time
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat

from gdcore.errors import InputError
from gdlecture.rendering.cache import cache_folder
from gdlecture.rendering.checksums import digest
from gdlecture.voice.likeness import Outline, are_alike
from gdplan.assets import ASSETS
from gdplan.lesson.reading import Opened

HISTORY, SHOWN = "sentences.jsonl", "shown"
UNKNOWN = ""  # as a sentence
Event = Literal["asked", "played", "recorded", "shown"]


class Entry(BaseModel, frozen=True):
    beat: str  # as `scene.beat`
    event: Event
    sentence: str
    time: FiniteFloat
    lesson: str  # a digest of its name
    checksum: str = ""  # with `outline`, of the recording
    outline: Outline = ()
    place: str = ""  # in the cache: a digest of the recordings' folder or, for a printed script, of the lesson's


def sound_alike(first: str, second: str) -> bool:
    """Capitals, spaces and the punctuation after a word are not read out."""

    def heard(sentence: str) -> list[str]:
        return re.sub(r"[.,:;!?…]+(?=\s|$)", "", unicodedata.normalize("NFC", sentence).casefold()).split()

    return heard(first) == heard(second)


def note_shown(opened: Opened, sentences: Mapping[str, str]) -> None:
    """By beat: what a render of this lesson shows."""
    file, lesson, now = _shown_file(opened), digest(opened.name), time.time()
    entries = [
        Entry(beat=beat, event="shown", sentence=each, time=now, lesson=lesson) for beat, each in sentences.items()
    ]
    with suppress(OSError):
        _append(file, _news(entries, _read(file, strict=False)))


def _shown_file(opened: Opened) -> Path:
    return cache_folder() / SHOWN / f"{_home_of(opened)}.jsonl"


def _home_of(opened: Opened) -> str:
    """A digest of the folder that the lecturer works in."""
    is_own_file = opened.file and not opened.file.is_relative_to(ASSETS)
    return digest(f"script {opened.file.resolve().parent if opened.file and is_own_file else Path.cwd()}")


class History:
    def __init__(self, opened: Opened, variant: str = "") -> None:
        """`variant` tells apart the runs of one lesson that are in use at the same time."""
        self._folder = Path(opened.lesson.recordings) if opened.lesson.recordings else None
        self._lesson, self._home = digest(opened.name + variant), _home_of(opened)
        self._place = digest(str(self._folder.resolve())) if self._folder else None
        self._all = _read(cache_folder() / HISTORY, strict=False)
        self._stored = _read(self._folder / HISTORY, strict=True) if self._folder else []
        self._shown = _read(_shown_file(opened), strict=False) if self._folder else []
        self._new: list[Entry] = []

    def known(self, beat: str, checksum: str, outline: Outline = ()) -> Entry | None:
        """What was once settled about this very file or, given its outline, about a copy in another form."""
        for entries in (self._of_folder(beat), (each for each in self._all if each.beat == beat)):
            same = [each for each in entries if each.checksum == checksum or are_alike(each.outline, outline)]
            if same:
                return max(same, key=lambda each: each.time)
        return None

    def read_at(self, beat: str, saved: float) -> str | None:
        """The sentence of a new file that was saved at this time. None, where nothing tells."""
        in_folder = self._of_folder(beat)
        printed = [each for each in self._all if each.place == self._home and each.beat == beat]
        own = [each for each in printed if each.lesson == self._lesson]
        if not (entries := sorted([*in_folder, *own] or printed, key=lambda each: each.time)):
            return self._shown_at(beat, saved)
        before = [each for each in entries if each.time <= saved] or entries[:1]
        waiting: dict[str, str] = {}  # by lesson: a new script takes the place of its last
        for entry in before:
            if entry.event == "recorded":
                waiting.clear()
            elif entry.event == "asked":
                waiting[entry.lesson] = entry.sentence
        last = before[-1].sentence
        return last if all(sound_alike(last, each) for each in waiting.values()) else UNKNOWN

    def _shown_at(self, beat: str, saved: float) -> str | None:
        """By the last render of this lesson before then, or else of any beside it."""
        before = [each for each in self._shown if each.beat == beat and each.time <= saved]
        own = [each for each in before if each.lesson == self._lesson]
        return (own or before)[-1].sentence if before else None

    def settle(self, beat: str, sentence: str, saved: float, checksum: str, outline: Outline) -> None:
        entry = self._entry(beat, "recorded", sentence)
        self._new.append(entry.model_copy(update={"time": saved, "checksum": checksum, "outline": outline}))

    def carry(self, known: Entry, checksum: str) -> None:
        """So that the folder itself tells of it, on any computer."""
        self._new.append(known.model_copy(update={"checksum": checksum, "place": ""}))

    def note(self, beat: str, event: Literal["asked", "played"], sentence: str) -> None:
        self._new.append(self._entry(beat, event, sentence))

    def save(self, *, printed: bool = False) -> None:
        """What was `printed` also holds for a folder that is named only later."""
        if printed:
            asked = [each for each in self._new if each.event == "asked"]
            self._remember(asked, self._home)
        if self._folder and self._place:
            self._remember(self._new, self._place)
            with suppress(OSError):  # read-only
                _append(self._folder / HISTORY, _news(self._new, self._stored))

    def _remember(self, entries: Iterable[Entry], place: str) -> None:
        placed = [each.model_copy(update={"place": place}) for each in entries]
        # A script that is printed again is news where anything else has been said of its beat since.
        related = [each for each in self._all if place == self._home or each.place in (place, self._home)]
        with suppress(OSError):  # the script is still printed; a render has been refused by now
            _append(cache_folder() / HISTORY, _news(placed, related))

    def _of_folder(self, beat: str) -> list[Entry]:
        remembered = (each for each in self._all if each.place == self._place)
        return [each for each in (*remembered, *self._stored, *self._new) if each.beat == beat]

    def _entry(self, beat: str, event: Event, sentence: str) -> Entry:
        return Entry(beat=beat, event=event, sentence=sentence, time=time.time(), lesson=self._lesson)


def _news(entries: Iterable[Entry], earlier: Sequence[Entry]) -> list[Entry]:
    """Without those that only repeat what is there, so that the same command again changes no file."""
    last = {each.beat: each for each in sorted(earlier, key=lambda each: each.time)}
    there, news = set(earlier), []
    for entry in entries:
        before = last.get(entry.beat)
        repeats = before and entry.event != "recorded" and before.model_copy(update={"time": entry.time}) == entry
        if not repeats and entry not in there:
            news.append(entry)
            last[entry.beat] = max(entry, before or entry, key=lambda each: each.time)
    return news


def _read(file: Path, *, strict: bool) -> list[Entry]:
    try:
        lines = file.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()
    except OSError as error:
        if strict and file.exists():
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
        return []
    entries = []
    for number, line in enumerate(lines, 1):
        try:
            entries += [Entry.model_validate(json.loads(line))] if line.strip() else []
        except (ValueError, RecursionError):
            if strict:
                raise InputError(
                    f"Line {number} of {file} is damaged, and that file tells what each recording says. "
                    "Restore it, or remove that line. After a merge, keep the lines of both sides."
                ) from None
    return entries


def _append(file: Path, entries: Sequence[Entry]) -> None:
    if entries:
        lines = (json.dumps(each.model_dump(exclude_defaults=True), ensure_ascii=False) for each in entries)
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as end:
            end.write("".join(f"\n{line}" for line in lines).encode(errors="replace"))
