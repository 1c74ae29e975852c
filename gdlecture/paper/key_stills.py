"""Which of a scene's stills a handout needs: a picture that a later one mostly repeats is left to that one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from gdlecture.rendering.production import Cue, Production, Shot
from gdplan.plan import CAPTION_SHARE

MOST_SENTENCES, MOST_CHARACTERS = 4, 340  # to a page
GLANCE_WIDTH, NOTICED = 320, 24  # pixels; and a difference of colour, out of 255
WIDEST = 1920  # pixels
MARGIN = 0.03  # of a still's height, in the caption's place
#: As shares of what a picture shows: how much may be lost to save a page, and to save several.
PAGE_COST, MOST_LOST = 0.6, 0.85
#: A sentence that points at its picture would be false of another.
POINTING, MOST_LOST_IF_POINTING = re.compile(r"\b(this|these|here)\b", re.IGNORECASE), 0.2


@dataclass(frozen=True)
class KeyStill:
    picture: Image.Image
    cues: Sequence[Cue]  # those whose sentences it illustrates


def key_stills(production: Production, shot: Shot) -> list[KeyStill]:
    ground = tuple(round(255 * channel) for channel in production.background)
    pictures = [_picture(cue, ground, has_caption=production.captions) for cue in shot.cues]
    glances = [_glance(each) for each in pictures]
    drawn = [
        np.abs(each - np.array(ground, dtype=np.int16)[:, None, None]).max(axis=0) > 2 * NOTICED for each in glances
    ]

    def share_lost(beat: int, shown: int) -> float:
        changed = np.abs(glances[beat] - glances[shown]).max(axis=0) > NOTICED
        return float((drawn[beat] & changed).sum() / max(drawn[beat].sum(), 1))

    return [KeyStill(pictures[beats.stop - 1], shot.cues[beats]) for beats in _pages(shot.cues, share_lost)]


def _pages(cues: Sequence[Cue], lost: Callable[[int, int], float]) -> list[slice]:
    """The runs of beats, each under its last picture, that cost least in pages and in what is `lost` from view."""
    pictured = {each for beat, cue in enumerate(cues) if cue.asks for each in (beat, beat + 1)}  # with its answer
    best: list[tuple[float, list[slice]]] = [(0.0, [])]  # for the first so many beats
    for last in range(len(cues)):
        ways, cost = [], PAGE_COST
        for first in range(last, -1, -1):
            if first < last:
                if first in pictured or not _fit_a_page(cues[first : last + 1]):
                    break
                share = lost(first, last)
                if share > (MOST_LOST_IF_POINTING if POINTING.search(cues[first].sentence) else MOST_LOST):
                    break
                cost += share
            ways.append((best[first][0] + cost, [*best[first][1], slice(first, last + 1)]))
        best.append(min(ways, key=lambda way: way[0]))
    return best[-1][1]


def _picture(cue: Cue, ground: tuple[int, ...], *, has_caption: bool) -> Image.Image:
    """Without its caption."""
    with Image.open(cue.still) as still:
        still.thumbnail((WIDEST, WIDEST), Image.Resampling.HAMMING)
        if not has_caption:
            return still.convert("RGB")
        width, foot = still.width, round((1 - CAPTION_SHARE) * still.height)
        picture = Image.new("RGB", (width, foot + round(MARGIN * still.height)), ground)
        picture.paste(still.crop((0, 0, width, foot)))
        return picture


def _fit_a_page(cues: Sequence[Cue]) -> bool:
    return len(cues) <= MOST_SENTENCES and sum(len(cue.sentence) for cue in cues) <= MOST_CHARACTERS


def _glance(picture: Image.Image) -> np.ndarray:
    """Small, and a channel at a time."""
    return np.array(picture.reduce(max(1, picture.width // GLANCE_WIDTH)).split(), dtype=np.int16)
