"""Each scene as a looping GIF."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Production
from gdplan.catalogue import Clip

CLIP = "clips/{}.gif"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return [CLIP.format(clip.name) for clip in clips]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.media.animated_gif import write_gif
    from gdlecture.media.threads import for_each_shot

    for_each_shot(production, lambda shot: write_gif(folder / CLIP.format(shot.name), production, shot))
