"""What `gdlecture list` prints."""

from collections.abc import Mapping

from gdcore.losses import LOSSES
from gdplan.assets import ready_lessons, samples
from gdplan.catalogue import SCENES


def listing() -> str:
    lessons = {
        name: path.read_text("utf-8").partition("\n")[0].lstrip("# ")
        for name, path in ready_lessons().items()
    }
    columns = {
        name: path.read_text("utf-8").partition("\n")[0].replace(",", ", ")
        for name, path in samples().items()
    }
    sections = {
        "Scenes (--scene NAME)": {name: entry.summary for name, entry in SCENES.items()},
        "Ready lessons (gdlecture render NAME)": lessons,
        "Samples (--data NAME), with their columns": columns,
        "Losses (--loss NAME)": {name: loss.summary for name, loss in LOSSES.items()},
    }
    return "\n\n".join(_section(heading, rows) for heading, rows in sections.items())


def _section(heading: str, rows: Mapping[str, str]) -> str:
    return "\n".join([heading, *(f"  {name:<17}{summary}" for name, summary in rows.items())])
