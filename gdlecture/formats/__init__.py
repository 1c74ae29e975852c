"""One writer per output format. Each is a module here, named after its format, with two functions.

`files(clips, split)` names what it will write, before anything is drawn. `write(production, split, folder)`
writes exactly those files under `folder`. A module that can do without video says so, as `NEEDS = Drawn.STILLS`.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal, Protocol, cast

from gdlecture.rendering.production import Drawn, Production
from gdplan.catalogue import Clip

Split = Literal["scene", "beat"]


class Format(Protocol):
    def files(self, clips: Sequence[Clip], split: Split) -> list[str]: ...

    def write(self, production: Production, split: Split, folder: Path) -> None: ...


def format_named(name: str) -> Format:
    return cast(Format, import_module(f"{__name__}.{name}"))


def needs_of(name: str) -> Drawn:
    return getattr(format_named(name), "NEEDS", Drawn.VIDEO)
