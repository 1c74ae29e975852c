"""Every run of the page, as many as its size and a few seconds' work allow.

Work is reckoned from the steps taken and not timed, so that a lesson always gives the same page.
"""

import base64
import json
import math
import zlib
from contextlib import suppress
from dataclasses import dataclass

from gdcore import InputError, Outcome, SoftmaxFit, Window
from gdcore.analysis.trials import round_up
from gdcore.arrays import Array, round_significant
from gdlecture.formats.playground.choices import Choice, Menu, menus_for
from gdlecture.formats.playground.starts import area_of_starts, other_starts
from gdlecture.pictures import Backdrop
from gdlecture.pictures.values import Picture, spans_of, written
from gdplan.explainers.explainer import ROWS
from gdplan.flat_run import FlatRun
from gdplan.language.named_values import counted_steps
from gdplan.language.numerals import exact
from gdplan.language.phrases import words
from gdplan.language.script import Script
from gdplan.language.styles import limit_among
from gdplan.run import Run

ROOM = 4_700_000  # bytes of data, in a page of at most 5 MB
FEWEST_STARTS, MOST_STARTS, FEWEST_STEPS = 7, 64, 20
PATIENCE = 300  # steps: momentum may need these where plain descent is quick
DRAWN_STEPS, FIT_NUMBERS = 160, 3000  # of each run
STILL_ROWS, MOVING_ROWS, REGION_NUMBERS = 400, 150, 2200
#: About a microsecond each: what to spend in all; how much at most before runs are shortened; and what things cost.
USUAL_WORK, MOST_WORK = 3e6, 5e6
PER_STEP, PER_EFFORT, PER_RUN, PER_SEARCH, PER_CHARACTER = 8, 0.03, 1500, 4000, 0.1


@dataclass(frozen=True)
class Bundle:
    """The runs from one start, in the order of the choices."""

    packed: str  # JSON, deflated, in base 64
    characters: frozenset[str]
    work: float


def contents_for(run: Run) -> tuple[Picture, str]:
    """The page's data, and the characters that are packed away in it."""
    backdrop, wanted = _backdrop(run), _steps_wanted(run)
    area = area_of_starts(backdrop)
    has_small_fits = not backdrop.rows or backdrop.rows.kind == "curve"
    menus = menus_for(run, ample=has_small_fits and wanted * _step_work(run) < 10 * PER_RUN)
    choices = [choice for menu in menus for choice in menu.choices]
    affordable = MOST_WORK / (FEWEST_STARTS * len(choices) * _step_work(run))
    steps = min(wanted, max(int(round_significant(affordable, 1)), FEWEST_STEPS))

    bundles = [own := _bundle(run, backdrop, choices, run.start, steps)]
    room = ROOM - len(json.dumps(backdrop.picture))
    count = min(max(USUAL_WORK / own.work, FEWEST_STARTS), 0.9 * room / len(own.packed), MOST_STARTS)
    for start in other_starts(run, backdrop, area, max(int(count) - 1, 0)):
        with suppress(InputError):  # a formula has no value there
            bundles.append(_bundle(run, backdrop, choices, start, steps))
    while sum(len(bundle.packed) for bundle in bundles) > room:
        bundles.pop()
    if not bundles:
        raise InputError("The runs of this lesson do not fit a playground of 5 MB. Use fewer classes.")

    script = backdrop.script
    data = {
        "backdrop": backdrop.picture | {"ground": _ground(backdrop, area)},
        "rate_name": written(script.values["learning_rate"] + words(" ") + script.values["eta"]),
        "note": written(words("Each run takes at most ") + counted_steps(script, steps) + words(".")),
        "menus": [_menu_picture(menu, script) for menu in menus],
        "own": run.trajectory.method.optimiser.name,
        "starts": [bundle.packed for bundle in bundles],
    }
    return data, "".join(frozenset().union(*(bundle.characters for bundle in bundles)))


def _backdrop(run: Run) -> Backdrop:
    """Coarser than the studio's where each stop of each run holds a number per row, or per class and cell."""
    if ROWS not in run.explainer.offers:
        return Backdrop(run)
    fit = run.on_rows.fit
    rows_move = fit.data.columns > (2 if fit.classes else 1)
    samples = round(math.sqrt(REGION_NUMBERS / max(fit.classes, 1)))
    return Backdrop(run, most_rows=MOVING_ROWS if rows_move else STILL_ROWS, region_samples=samples)


def _ground(backdrop: Backdrop, area: Window) -> Picture:
    ground, flat = dict(backdrop.picture["ground"]), backdrop.flat
    if ground["kind"] == "map":
        ground["core"] = spans_of(area)  # so that no screen leaves out a start
    if isinstance(flat, FlatRun) and not flat.axes:  # the share of the path that it holds is true of one run only
        note = backdrop.script("title.label_slice") + words(", along the lecture’s path")
        ground["notes"] = [written(note), *ground["notes"][1:]]
    return ground


def _steps_wanted(run: Run) -> int:
    lesson, trajectory = run.lesson, run.trajectory
    if lesson.steps or lesson.epochs or trajectory.method.schedule.varies:
        return trajectory.budget
    if lesson.tolerance:  # which leaves the length all but open
        return min(trajectory.budget, max(round_up(2 * trajectory.steps), PATIENCE))
    is_done = trajectory.stop == "converged" or run.outcome == Outcome.RESTING  # so more steps would not change it
    return max(trajectory.budget, PATIENCE) if is_done else trajectory.budget


def _step_work(run: Run) -> float:
    passes = (1 + len(run.lesson.hidden or ())) * (2 if run.trajectory.method.batches else 1)
    problem = run.objective
    chances = problem.data.rows * problem.classes if isinstance(problem, SoftmaxFit) else 0
    return PER_STEP * passes + PER_EFFORT * (problem.effort + chances)


def _bundle(lecture: Run, backdrop: Backdrop, choices: list[Choice], start: Array, steps: int) -> Bundle:
    pictures, work = [], 0.0
    for choice in choices:
        run = choice.run_from(start, lecture, steps)
        pictures.append(backdrop.run_picture(run, DRAWN_STEPS, FIT_NUMBERS))
        work += PER_RUN + run.trajectory.steps * _step_work(run)
        if run.objective.home and run.trajectory.stop != "converged":  # a formula's verdict looks for a minimum nearby
            work += PER_SEARCH
    text = json.dumps(pictures, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    packed = base64.b64encode(zlib.compress(text.encode(errors="replace"), 4)).decode()
    return Bundle(packed, frozenset(text), work + PER_CHARACTER * len(text))


def _menu_picture(menu: Menu, script: Script) -> Picture:
    optimiser, rates = menu.method.optimiser, [choice.lr for choice in menu.choices]

    return {
        "name": optimiser.name,
        "title": written(script(f"optimizer.{optimiser.name}")),
        "adaptive": optimiser.adaptive,
        "rates": rates,
        "rate_texts": [script.locale(exact(rate)) for rate in rates],
        "usual": rates.index(menu.usual),
        "limit": menu.limit,
        "limit_text": script.locale(limit_among(menu.limit, rates)) if menu.limit else None,
    }
