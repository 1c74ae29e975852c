"""The note by which a clip is recognised in someone's deck. It names nothing that the clip does not show."""

import json
import unicodedata
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from gdlecture.rendering import clip_flags
from gdlecture.rendering.checksums import digest
from gdlecture.rendering.production import Production, Shot

VERSION = 2
#: Private settings that version 1 wrote out, beside the lesson's name.
PRIVATE_IN_VERSION_1 = frozenset({"sheet", "encoding", "missing", "decimal", "seed", "function", "generate", "text"})


def text_digest(text: str) -> str:
    """The same however a system or an editor stores accents and spaces."""
    return digest(unicodedata.normalize("NFC", " ".join(text.split())))


class Stamp(BaseModel, frozen=True):
    gdlecture: int  # the stamp's version
    lesson: str  # a digest of its name
    scene: tuple[str, ...] = Field(min_length=1)  # as `--scene` takes them
    cut: bool = False  # a beat cut out of its whole scene, as against one drawn alone
    still: str | None = None  # the beat that a picture ends; by default the last
    size: tuple[int, int] | None = None  # with `fps`, as drawn: only where the file's own differ
    fps: int | None = None
    only_recordings: bool = False  # any sound in it is the lecturer's own
    flags: str = "{}"  # the public ones, as JSON
    withheld: tuple[str, ...] = ()  # the names of the others
    private_key: str = Field("", pattern="^[0-9a-f]{0,64}$")
    # Digests, which tell our words on a slide from the lecturer's.
    heading: str = ""
    title: str = ""
    sentences: tuple[tuple[str, str], ...] = ()  # by beat

    @classmethod
    def of(cls, production: Production, shots: Sequence[Shot], **details: Any) -> "Stamp":
        flags = json.loads(production.flags)
        said = "\n".join(text for shot in shots for text in (shot.title, *(cue.sentence for cue in shot.cues)))
        public = clip_flags.public(flags, said)
        cues = shots[0].cues if len(shots) == 1 else ()
        return cls(
            gdlecture=VERSION,
            lesson=text_digest(production.lesson_name),
            scene=tuple(shot.choice for shot in shots),
            cut=shots[0] not in production.shots,
            only_recordings=production.only_recordings,
            flags=json.dumps(public, sort_keys=True),
            withheld=tuple(sorted(flags.keys() - public.keys())),
            private_key=clip_flags.private_key(flags),
            heading=text_digest(production.title),
            title=text_digest(shots[0].title),
            sentences=tuple((cue.name, text_digest(cue.sentence)) for cue in cues if cue.sentence),
            **details,
        )

    @classmethod
    def read(cls, comment: str | bytes) -> "Stamp | None":
        try:
            fields = dict(json.loads(comment))
            flags = dict(json.loads(fields.get("flags", "{}")))
            allowed = clip_flags.SHOWN | clip_flags.WORDS
            if isinstance(name := fields.get("gdlecture"), str):
                withheld = flags.keys() & {clip_flags.DATA}
                fields |= {"gdlecture": 1, "lesson": text_digest(name), "withheld": withheld}
                allowed |= PRIVATE_IN_VERSION_1
            usable = {name: value for name, value in flags.items() if name in allowed}
            return cls.model_validate(fields | {"flags": json.dumps(usable, sort_keys=True)})
        except (ValueError, TypeError, RecursionError):
            return None

    @property
    def drawn(self) -> Sequence[str]:
        """The scenes to draw. A cut beat is cut again, so that it still meets its neighbours."""
        return [self.scene[0].partition(":")[0]] if self.cut else self.scene

    @property
    def comment(self) -> str:
        return json.dumps(self.model_dump(exclude_defaults=True))
