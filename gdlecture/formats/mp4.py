"""The lecture with its chapters and subtitles, and each scene as a clip."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.media import subtitles
from gdlecture.rendering.production import Production
from gdplan.catalogue import Clip

VIDEO = "lecture.mp4"
#: Players load the first pair by themselves, which over drawn captions would print each sentence twice.
SUBTITLES, TRANSCRIPTS = ("lecture.srt", "lecture.vtt"), ("transcript.srt", "transcript.vtt")


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    texts = TRANSCRIPTS if clips[0].plan.frame.look.captions else SUBTITLES
    return [VIDEO, *texts, *(f"clips/{clip.name}.mp4" for clip in clips)]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.media.movie import write_movie

    write_movie(folder / VIDEO, production, production.shots, whole_lecture=True)
    srt, vtt = TRANSCRIPTS if production.captions else SUBTITLES
    (folder / srt).write_text(subtitles.srt(production), "utf-8")
    (folder / vtt).write_text(subtitles.vtt(production), "utf-8")
    for shot in production.shots:
        write_movie(folder / "clips" / f"{shot.name}.mp4", production, [shot])
