"""Questions on the lesson, in as many versions as it asks for, and their keys."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Drawn, Production
from gdplan.catalogue import Clip
from gdplan.language.locales import locale_named

NEEDS = Drawn.NOTHING
WORKSHEET, ANSWERS = "worksheet.pdf", "answers.pdf"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return [WORKSHEET, ANSWERS]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.paper.sheets import SheetWriter
    from gdplan.worksheet.versions import worksheets_for

    worksheets, locale = worksheets_for(production.run), locale_named(production.run.lesson.locale)

    def save(name: str) -> None:
        SheetWriter(locale, is_key=name == ANSWERS).save(worksheets, folder / name)

    with ThreadPoolExecutor() as threads:  # Typst sets both at once
        list(threads.map(save, (WORKSHEET, ANSWERS)))
