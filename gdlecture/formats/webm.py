"""Each scene as VP9 video, for browsers and viewers that lack H.264."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Production
from gdplan.catalogue import Clip

CLIP = "clips/{}.webm"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return [CLIP.format(clip.name) for clip in clips]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.media.threads import for_each_shot
    from gdlecture.media.webm import write_webm

    for_each_shot(production, lambda shot: write_webm(folder / CLIP.format(shot.name), production, shot))
