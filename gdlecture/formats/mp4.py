"""The lecture with its chapters and subtitles, and each scene as a clip."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.media import subtitles
from gdlecture.rendering.production import Production
from gdplan.catalogue import Clip


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return ["lecture.mp4", "lecture.srt", "lecture.vtt", *(f"clips/{clip.name}.mp4" for clip in clips)]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.media.movie import write_movie

    write_movie(folder / "lecture.mp4", production, production.shots, whole_lecture=True)
    (folder / "lecture.srt").write_text(subtitles.srt(production), "utf-8")
    (folder / "lecture.vtt").write_text(subtitles.vtt(production), "utf-8")
    for shot in production.shots:
        write_movie(folder / "clips" / f"{shot.name}.mp4", production, [shot])
