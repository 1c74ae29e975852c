"""A page on which students try starts, rates and optimisers on the lesson's landscape. It only shows stored runs."""

from collections.abc import Sequence
from pathlib import Path

from gdlecture.formats import Split
from gdlecture.rendering.production import Drawn, Production
from gdplan.catalogue import Clip
from gdplan.look import Look

NEEDS = Drawn.NOTHING
PAGE = "playground.html"


def files(clips: Sequence[Clip], split: Split) -> list[str]:
    return [PAGE]


def write(production: Production, split: Split, folder: Path) -> None:
    from gdlecture.formats.playground.contents import contents_for
    from gdlecture.formats.web_page import write_page

    data, characters = contents_for(production.run)
    write_page(
        folder / PAGE,
        "playground",
        theme=Look.of(production.run.lesson).theme,
        styles=["draw/board.css", "playground/playground.css"],
        data=data,
        slots={"title": production.title},
        characters=characters,
    )
