"""The lecture as a PDF: its key stills, each with its sentences as text."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from gdlecture.paper.document import Document
from gdlecture.paper.key_stills import key_stills
from gdlecture.rendering.production import Cue, Production, Shot
from gdplan.language.locales import locale_named
from gdplan.language.phrases import words

QUALITY = 72  # of JPEG: sharp on a projector, and a whole lecture is a few megabytes


def write_handout(path: Path, production: Production) -> None:
    document = Document("handout", locale_named(production.run.lesson.locale))

    def sentence(cue: Cue) -> str:
        return f"question({document.content(cue.phrase)})" if cue.asks else document.content(cue.phrase)

    def pages(number: int, shot: Shot) -> str:
        stills, lines = key_stills(production, shot), []
        for place, still in enumerate(stills):
            file, picture = f"{number}-{place}.jpg", still.picture
            picture.save(Path(pictures) / file, quality=QUALITY, subsampling=0, optimize=True)
            heading = document.content(words(shot.title or production.title))
            about = f'{heading}, "{place + 1}/{len(stills)}", {str(not place).lower()}'
            sentences = "".join(f", {sentence(cue)}" for cue in still.cues if cue.phrase)
            lines.append(f'#still({about}, "/{file}", {picture.width / picture.height}{sentences})')
        return "\n".join(lines)

    with TemporaryDirectory(dir=path.parent) as pictures, ThreadPoolExecutor(2) as threads:
        body = "\n".join(["#show: handout", *threads.map(pages, range(len(production.shots)), production.shots)])
        title = words(production.title)
        document.save(path, title, f"#let title = {document.content(title)}", body, Path(pictures))
