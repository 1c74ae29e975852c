"""The key stills with their sentences: a handout, and the backup for a room where video fails."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Drawn, Production
from gdplan.catalogue import Clip

NEEDS = Drawn.STILLS
HANDOUT = "lecture.pdf"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return [HANDOUT]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.paper.handout import write_handout

    write_handout(folder / HANDOUT, production)
