"""A PowerPoint deck with a slide per scene, or per beat."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Production
from gdplan.catalogue import Clip

LECTURE, SCENE = "lecture.pptx", "decks/{}.pptx"
MOST_VIDEOS = 29  # PowerPoint has been reported to stop playing a deck's media at its 30th video


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    if _deck_per_scene(split, sum(len(clip.beats) for clip in clips)):
        return [SCENE.format(clip.name) for clip in clips]
    return [LECTURE]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.decks.deck import write_deck

    if _deck_per_scene(split, len(production.timeline())):
        for shot in production.shots:
            write_deck(folder / SCENE.format(shot.name), production, [shot], split)
    else:
        write_deck(folder / LECTURE, production, production.shots, split)


def _deck_per_scene(split: Split, beats: int) -> bool:
    return split == "beat" and beats > MOST_VIDEOS
