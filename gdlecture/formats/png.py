"""Each scene's final picture, and the last picture of every beat, lossless and at full size."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Production
from gdplan.catalogue import Clip

# Not numbered: beats come and go with the settings, and a handout's links must stay good.
FINAL, STILL = "clips/{}.png", "stills/{}/{}.png"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    stills = (STILL.format(clip.name, beat) for clip in clips for beat in clip.beats)
    return [*(FINAL.format(clip.name) for clip in clips), *stills]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.media.stills import stamped_still

    for shot in production.shots:
        (folder / FINAL.format(shot.name)).write_bytes(stamped_still(production, shot))
        for cue in shot.cues:
            (folder / STILL.format(shot.name, cue.name)).write_bytes(stamped_still(production, shot, cue.name))
