"""Which of a scene's stills a handout needs: a picture that the next only adds to can be left to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from gdlecture.rendering.production import Cue, Production, Shot
from gdplan.plan import CAPTION_SHARE

MOST_SENTENCES, MOST_CHARACTERS = 3, 260  # to a page
GLANCE_WIDTH, NOTICED = 320, 24  # pixels; and a difference of colour, out of 255
WIDEST = 1600  # pixels
MARGIN = 0.03  # of a still's height, in the caption's place
MOST_LOST = 0.06  # of what a picture shows


@dataclass(frozen=True)
class KeyStill:
    picture: Image.Image
    cues: Sequence[Cue]  # those whose sentences it illustrates


def key_stills(production: Production, shot: Shot) -> list[KeyStill]:
    """A question keeps its own picture, and its answer is overleaf."""
    ground = 255 * np.array(production.background)
    stills: list[KeyStill] = []
    glances: list[np.ndarray] = []  # of the last one's cues
    for cue in shot.cues:
        picture = _without_caption(cue, production)
        picture.thumbnail((WIDEST, WIDEST), Image.Resampling.HAMMING)
        glance = np.asarray(picture.reduce(max(1, picture.width // GLANCE_WIDTH)), dtype=np.int16)
        cues = [*stills[-1].cues, cue] if stills else []
        if _share_a_page(cues) and all(_share_lost(each, glance, ground) <= MOST_LOST for each in glances):
            stills[-1], glances = KeyStill(picture, cues), [*glances, glance]
        else:
            stills, glances = [*stills, KeyStill(picture, [cue])], [glance]
    return stills


def _without_caption(cue: Cue, production: Production) -> Image.Image:
    with Image.open(cue.still) as still:
        if not production.captions:
            return still.convert("RGB")
        width, foot = still.width, round((1 - CAPTION_SHARE) * still.height)
        ground = tuple(round(255 * channel) for channel in production.background)
        picture = Image.new("RGB", (width, foot + round(MARGIN * still.height)), ground)
        picture.paste(still.crop((0, 0, width, foot)))
        return picture


def _share_a_page(cues: Sequence[Cue]) -> bool:
    short = len(cues) <= MOST_SENTENCES and sum(len(cue.sentence) for cue in cues) <= MOST_CHARACTERS
    return bool(cues) and short and not cues[-2].asks


def _share_lost(before: np.ndarray, after: np.ndarray, ground: np.ndarray) -> float:
    drawn = np.abs(before - ground).max(axis=-1) > 2 * NOTICED
    changed = np.abs(before - after).max(axis=-1) > NOTICED
    return float((drawn & changed).sum() / max(drawn.sum(), 1))
