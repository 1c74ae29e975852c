"""A page that steps through the lecture beat by beat, offline, on the browser's own video element."""

import html
import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.media.subtitles import subtitles
from gdlecture.rendering.production import Production
from gdplan.assets import ASSETS
from gdplan.catalogue import Clip

# One video rather than one per scene: changing a video's source flashes.
PAGE, VIDEO, POSTER = "index.html", "lecture.mp4", "poster.png"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return [PAGE, VIDEO, POSTER]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.media.movie import write_movie

    write_movie(folder / VIDEO, production, production.shots, whole_lecture=True)
    shutil.copyfile(production.shots[0].cues[-1].still, folder / POSTER)
    (folder / PAGE).write_text(_page(production), "utf-8", errors="replace")


def _page(production: Production) -> str:
    beats = [
        {"scene": shot.name, "title": shot.title, "name": cue.name, "text": cue.sentence}
        | {"start": start, "end": end, "question": cue.asks}
        for shot, cue, start, end in production.timeline()
    ]
    lecture = json.dumps(
        {"fps": production.fps, "captions": production.captions, "beats": beats, "cues": subtitles(production)}
    )
    values = {
        "title": html.escape(production.title),
        "background": "#" + bytes(round(255 * channel) for channel in production.background).hex(),
        "video": VIDEO,
        "poster": POSTER,
        "lecture": lecture.replace("<", r"\u003c"),  # no text can end the script element
    }
    template = (ASSETS / "player.html").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: values[slot[1]], template)
