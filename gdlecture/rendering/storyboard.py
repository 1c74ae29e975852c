"""One picture of a whole lecture: a still per beat, a new row per scene."""

from collections.abc import Mapping
from pathlib import Path

import imageio.v3 as imageio
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gdlecture.rendering.cache import Take
from gdplan.assets import ASSETS

COLUMNS, WIDTH, GAP, LABEL = 4, 640, 14, 40
PAPER, INK = "#3A3F4D", "#FFFFFF"


def save_storyboard(takes: Mapping[str, Take], path: Path) -> None:
    """Each still is labelled with the name that `--scene` takes."""
    rows = [
        [(f"{name}:{beat.name}", take.still(beat.name)) for beat in take.beats[first : first + COLUMNS]]
        for name, take in takes.items()
        for first in range(0, len(take.beats), COLUMNS)
    ]
    with Image.open(rows[0][0][1]) as sample:
        height = WIDTH * sample.height // sample.width
    sheet = Image.new("RGB", (max(map(len, rows)) * (WIDTH + GAP) + GAP, len(rows) * (height + LABEL) + GAP), PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(ASSETS / "fonts" / "Inter-Regular.otf", 22)
    for row, stills in enumerate(rows):
        for column, (name, file) in enumerate(stills):
            left, top = GAP + column * (WIDTH + GAP), row * (height + LABEL)
            pen.text((left, top + 9), name, INK, font)
            with Image.open(file) as still:
                sheet.paste(still.resize((WIDTH, height), Image.Resampling.BOX), (left, top + LABEL))
    imageio.imwrite(path, np.asarray(sheet), compress_level=2)
