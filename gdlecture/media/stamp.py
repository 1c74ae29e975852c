"""The note that every clip carries, by which it is recognised in someone's deck."""

import json
from collections.abc import Sequence

from pydantic import BaseModel, Field

from gdlecture.rendering.production import Production, Shot


class Stamp(BaseModel, frozen=True):
    gdlecture: str  # the lesson's name
    scene: tuple[str, ...] = Field(min_length=1)  # as `--scene` takes them
    cut: bool = False  # a beat cut out of its whole scene, as against one drawn alone
    size: tuple[int, int] | None = None  # with `fps`, as drawn: only where the file's own differ
    fps: int | None = None
    flags: str = "{}"  # as JSON

    @classmethod
    def of(cls, production: Production, shots: Sequence[Shot]) -> "Stamp":
        choices = tuple(shot.choice for shot in shots)
        return cls(
            gdlecture=production.lesson_name,
            scene=choices,
            cut=shots[0] not in production.shots,
            flags=production.flags,
        )

    @classmethod
    def read(cls, comment: str | bytes) -> "Stamp | None":
        try:
            return cls.model_validate(json.loads(comment))
        except ValueError:
            return None

    @property
    def comment(self) -> str:
        return json.dumps(self.model_dump(exclude_defaults=True))
