"""Questions on the lesson, in as many versions as it asks for, and their keys."""

from collections.abc import Sequence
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
    SheetWriter(locale, is_key=False).save(worksheets, folder / WORKSHEET)
    SheetWriter(locale, is_key=True).save(worksheets, folder / ANSWERS)
