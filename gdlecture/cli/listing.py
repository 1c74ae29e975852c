"""What `gdlecture list` and `gdlecture text` print."""

import re
from collections.abc import Mapping

import tomli_w

from gdcore.models.formula import BUILT_IN
from gdcore.models.losses import LOSSES
from gdcore.optimisers import OPTIMISERS
from gdplan.assets import ready_lessons, samples
from gdplan.catalogue import SCENES, plan_clips
from gdplan.language.named_values import script_for
from gdplan.language.phrases import plain
from gdplan.run import Run
from gdplan.worksheet.versions import worksheets_for

#: Values that only our own formulas are built from.
_FOR_FORMULAS = re.compile(r"[ct]\d+|sum_\w+|\w+_(i|symbol|in_full)")


def lesson_summaries() -> dict[str, str]:
    return {name: path.read_text("utf-8").partition("\n")[0].lstrip("# ") for name, path in ready_lessons().items()}


def listing() -> str:
    columns = {name: path.read_text("utf-8").partition("\n")[0].replace(",", ", ") for name, path in samples().items()}
    sections = {
        "Scenes (--scene NAME)": {name: entry.summary for name, entry in SCENES.items()},
        "Ready lessons (gdlecture render NAME)": lesson_summaries(),
        "Samples (--data NAME), with their columns": columns,
        "Functions (--function NAME, or a formula)": {name: each.summary for name, each in BUILT_IN.items()},
        "Optimisers (--optimizer NAME)": {name: rule.summary for name, rule in OPTIMISERS.items()},
        "Losses (--loss NAME)": {name: loss.summary for name, loss in LOSSES.items()},
    }
    return "\n\n".join(_section(heading, rows) for heading, rows in sections.items())


def text_table(run: Run, everything: bool) -> str:
    script = script_for(run)
    plan_clips(run, script)
    if "worksheet" in run.lesson.format:
        worksheets_for(run, script)
    texts = {name: text for name, text in script.texts.items() if everything or name in script.used}
    return tomli_w.dumps({"text": texts}).rstrip()


def value_table(run: Run) -> str:
    values = script_for(run).values
    rows = {f"{{{name}}}": plain(value) for name, value in values.items() if not _FOR_FORMULAS.fullmatch(name)}
    return _section("Named values, as this run has them", rows)


def _section(heading: str, rows: Mapping[str, str]) -> str:
    return "\n".join([heading, *(f"  {name:<17}{summary}" for name, summary in rows.items())])
