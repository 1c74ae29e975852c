"""A page on which to watch the lecture, or present it beat by beat, offline, on the browser's own video element."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Cue, Production
from gdplan.catalogue import Clip
from gdplan.language.phrases import localised, words
from gdplan.look import Role, theme_for

# One video rather than one per scene: changing a video's source flashes.
PAGE, VIDEO, POSTER = "index.html", "lecture.mp4", "poster.png"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return [PAGE, VIDEO, POSTER]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.formats.web_page import write_page
    from gdlecture.media.movie import write_movie

    write_movie(folder / VIDEO, production, production.shots, whole_lecture=True)
    shutil.copyfile(production.shots[0].cues[-1].still, folder / POSTER)
    write_page(
        folder / PAGE,
        "player",
        theme=theme_for(None, bytes(round(255 * channel) for channel in production.background).hex()),
        styles=["player/controls.css", "player/layout.css"],
        data=_lecture(production),
        slots={"title": production.title, "video": VIDEO, "poster": POSTER},
    )


def _lecture(production: Production) -> dict:
    chapters: list[dict] = []
    beats: list[dict] = []
    for shot, cue, start, end in production.timeline():
        if cue is shot.cues[0]:
            scene = shot.choice.partition(":")[0]
            chapters.append({"name": shot.name, "scene": scene, "title": shot.title, "first": len(beats)})
        beats.append(
            {"chapter": len(chapters) - 1, "name": cue.name, "phrase": _coloured(cue)}
            | {"start": start, "end": end, "question": cue.asks}
        )
    return {
        "size": production.size,
        "fps": production.fps,
        "captions": production.captions,
        "sound": any(cue.speech for shot in production.shots for cue in shot.cues),
        "chapters": chapters,
        "beats": beats,
    }


def _coloured(cue: Cue) -> list[tuple[str, str]]:
    return [
        (span.text, (span.role or Role.INK).name.lower())
        for span in localised(cue.phrase) or words(cue.sentence)
        if span.text
    ]
