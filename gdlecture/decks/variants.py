"""The lesson as each clip had it: three clips at three learning rates stay three variants."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from gdcore.errors import InputError
from gdlecture.cli.flags import flag_name
from gdlecture.media.stamp import Stamp
from gdlecture.rendering import clip_flags
from gdlecture.rendering.clip_flags import DATA, SHOWN, Flags
from gdplan.lesson.reading import Opened, open_lesson, without_displaced


@dataclass(frozen=True)
class Variant:
    mark: Stamp
    known: Flags  # those of the clip's flags whose values it carries, or this computer remembers
    given: Flags  # now

    @property
    def forgotten(self) -> set[str]:
        return set(self.mark.withheld) - self.known.keys() - {DATA}

    @property
    def lacking(self) -> set[str]:
        return set(self.mark.withheld) - self.known.keys() - self.given.keys()

    @property
    def is_repeated(self) -> bool:
        """Whether the private flags that are given now are this clip's own."""
        return clip_flags.private_key({**self.known, **self.given}) == self.mark.private_key

    def on_top_of(self, opened: Opened) -> Opened:
        # A flag that is merely repeated displaces nothing: the same --x keeps its --x-label.
        same = {name for name in self.known if self.given.get(name) == self.known[name]} | self.forgotten
        kept = without_displaced(self.known, {name: opened.overrides[name] for name in opened.overrides.keys() - same})
        # Where a forgotten flag may have changed, what went with it may or may not still hold.
        again = {name: opened.overrides[name] for name in self.forgotten}
        unsure = kept.keys() - without_displaced(kept, again).keys() - self.given.keys()
        if unsure and not self.is_repeated:
            raise InputError(f"These clips were rendered with {as_flags(unsure)}. Give that again.")
        return open_lesson(opened.file, kept | dict(opened.overrides))


def variants(opened: Opened, marks: Collection[Stamp]) -> dict[Stamp, Opened]:
    """Each clip's own flags, with those given now on top.

    Private flags that this computer does not remember must be given again. Where clips differ in them, that would
    make them all alike, so those that were rendered with other values are left out.
    """
    given = clip_flags.flags_of(opened)
    chosen = every = [Variant(mark, _known(mark, marks), given) for mark in marks]
    if any(each.forgotten for each in every) and len({mark.private_key for mark in marks}) > 1:
        chosen = [each for each in every if each.is_repeated]
        if not chosen:
            raise InputError(
                f"These clips differ in {as_flags(name for each in every for name in each.forgotten)}, "
                "which a clip does not store. Give the values of one of them at a time."
            )
    if lacking := {name for each in chosen for name in each.lacking}:
        raise InputError(
            f"These clips were rendered with {as_flags(lacking)}, which a clip does not store. Give that again."
        )
    return {each.mark: each.on_top_of(opened) for each in chosen}


def as_flags(names: Iterable[str]) -> str:
    return ", ".join(map(flag_name, sorted(set(names))))


def _known(mark: Stamp, marks: Iterable[Stamp]) -> Flags:
    """A name that one clip withholds may be said by another of the same render."""
    siblings = (json.loads(each.flags) for each in marks if mark.private_key and each.private_key == mark.private_key)
    said = {name: value for flags in siblings for name, value in flags.items() if name not in SHOWN}
    return said | dict(clip_flags.recall(mark.private_key) or {}) | json.loads(mark.flags)
