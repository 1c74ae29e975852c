"""A run in words and numbers, for the terminal."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore import LineFit, Outcome
from gdcore.arrays import Array, round_significant
from gdlecture.records import step_columns, validation_losses
from gdplan.catalogue import Clip
from gdplan.language.locales import ENGLISH
from gdplan.language.named_values import script_for
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import plain
from gdplan.language.script import retired_among
from gdplan.language.styles import stable_limit
from gdplan.lesson.settings import Lesson
from gdplan.plans.race import RacePlan
from gdplan.run import Run

MOST_TABLED = 4  # parameters
#: By the verdict that chooses the film's sentences.
HEADLINES = {
    "spent": "Its rate had all but run out after {steps}",
    "creeping": "Still creeping down after {steps}",
    "close": "All but at the lowest loss, and still moving, after {steps}",
    Outcome.CONVERGED: "Converged after {steps}",
    Outcome.OVERSHOT: "Overshot, and converged after {steps}",
    Outcome.BOUNCING: "Still overshooting after {steps}",
    Outcome.CRAWLING: "Still crawling after {steps}",
    Outcome.UNFINISHED: "Stopped short of the minimum after {steps}",
    Outcome.HOVERING: "Hovering around the minimum after {steps}",
    Outcome.THROWN: "Thrown from wall to wall, and not coming down, after {steps}",
    Outcome.DIVERGED: "Diverged after {steps}",
    Outcome.SHORT: "Stopped on its way after {steps}",
    Outcome.LOCAL: "Stuck in a local minimum after {steps}",
    Outcome.STALLED: "Stalled on level ground after {steps}",
    Outcome.ENDLESS: "Still falling, with no minimum {lacking}, after {steps}",
    Outcome.UNDEFINED: "Stepped to where the function is undefined after {steps}",
    Outcome.RESTING: "Started at the minimum, and stayed there",
    Outcome.LEVELLED: "Levelled off after {steps}",
    Outcome.FALLING: "Still falling after {steps}",
}
ADVICE = {
    "arrives": " {flags} converges in {steps}.",
    "rescaled": " A stable rate only crawls here, but {flags} converges in {steps}.",
    "optimiser": " Plain descent only crawls here, but {flags} converges in {steps}.",
    "steady": " At {flags} the loss falls.",
    "none": "",
}


def notices(run: Run, clips: Sequence[Clip] = ()) -> list[str]:
    """What a lecturer should know before anything is drawn."""
    lines = list(run.explainer.notices())
    if retired := retired_among(run.lesson.text or {}):
        lines.append(f"The lecture no longer has {', '.join(retired)}, so [text] has no effect there.")
    lines += _without_effect(run.lesson) if clips else []
    lines += [
        f"This run has no beat {clip.choice}, so the whole scene is shown." for clip in clips if clip.lacks_its_beat
    ]
    if race_in(clips) and len(clips) == 1:
        return lines + (
            ["A race does not use lr. Give a contender its own, as in adam:lr=0.1."] if run.lesson.lr else []
        )
    if run.outcome == Outcome.DIVERGED:
        lines.append(f"This run diverges at lr {exact(run.trajectory.lr)}.{_advice(run)}")
    elif run.diverges_later:
        lines.append(f"With more steps this run would diverge at lr {exact(run.trajectory.lr)}.{_advice(run)}")
    elif run.crawls_by_itself:
        has_remedy = run.remedy.kind in ("rescaled", "optimiser")
        if advice := _remedy(run) if has_remedy else _ravine(run):
            lines.append(f"This run does not reach the minimum.{advice}")
    if run.outcome.arrived and run.verdict[0] == "outside":
        lines.append("The minimum is outside the window.")
    return lines


def _without_effect(lesson: Lesson) -> list[str]:
    """No error, since one lesson file serves renders of several formats."""
    return [
        f"{name} has no effect without --format {needed}."
        for name, needed in (("variants", "worksheet"), ("loop", "pptx"))
        if getattr(lesson, name) != Lesson.model_fields[name].default and needed not in lesson.format
    ]


def _advice(run: Run) -> str:
    limit = f" It is stable below {stable_limit(run)}." if run.trajectory.max_stable_lr else ""
    return limit + _remedy(run)


def _remedy(run: Run) -> str:
    """As flags to add to the same command. They replace whatever the lesson sets that the trial did not use."""
    lesson, kind, trial = run.lesson, run.remedy.kind, run.remedy.trial
    flags = []
    if kind == "rescaled":
        start = ",".join(f"{value:.12g}" for value in trial.params[0]) if trial.params[0].any() else "zeros"
        flags += ["--scale standard", *([f"--start={start}"] if lesson.start else [])]
    if kind == "optimiser":
        flags.append(f"--optimizer {trial.method.optimiser.name}")
    if lesson.lr:
        flags.append(f"--lr {trial.lr:g}")
    budget = trial.budget
    if lesson.epochs:  # steps cannot be given beside them
        epochs = math.ceil(budget / trial.method.steps_per_epoch)
        budget = epochs * trial.method.steps_per_epoch
        flags.append(f"--epochs {epochs}")
    elif lesson.steps or lesson.tolerance:
        flags.append(f"--steps {budget}")
    if lesson.tolerance or (trial.tolerance and (lesson.steps or lesson.epochs)):
        flags.append(f"--tolerance {trial.tolerance or 1e-300:g}")
    steps = budget if trial.stop == "max_steps" else trial.steps
    return ADVICE[kind].format(flags=" ".join(flags), steps=_steps(steps)) if flags else ""


def _ravine(run: Run) -> str:
    """Why a fit crawls, where no other way down was found."""
    fit = run.objective
    if not isinstance(fit, LineFit) or not fit.smooth or (condition := fit.bottom_curvature.condition) < 1000:
        return ""
    length = numeral(round_significant(math.sqrt(condition), 2))
    cause = f" At its bottom the loss is a ravine, {length} times as long as it is wide."
    if fit.scaling.name == "standard" and len(fit.term_names) > 1:
        fewer = "A lower --degree" if fit.degree > 1 else "Leaving out a column"
        return f"{cause} {fewer}, or a {'larger ' if fit.ridge else ''}--ridge, shortens it."
    if (rescaled := fit.standardised()) and rescaled.bottom_curvature.condition < condition / 4:
        return f"{cause} --scale standard shortens it."
    return cause


def headline(run: Run) -> str:
    """How it ended, as in "Converged after 428 steps"."""
    verdict = next(each for each in run.verdict if each in HEADLINES)
    what = HEADLINES[verdict]
    if verdict == Outcome.HOVERING and not run.objective.charted:
        what = "Still jittering after {steps}"
    lacking = "to reach" if run.objective.certain else "in sight"
    return what.format(steps=_steps(run.trajectory.steps), lacking=lacking)


def summary(run: Run) -> list[str]:
    trajectory, optimum, explainer, script = run.trajectory, run.objective.optimum, run.explainer, script_for(run)
    what = headline(run)
    first, last, lowest = (numeral(loss, 6) for loss in (*trajectory.losses[[0, -1]], optimum.loss))
    floor = f" (lowest {lowest})" if optimum.exists else ""
    lines = [f"{what} at lr {exact(trajectory.lr)}: {explainer.loss_name} went from {first} to {last}{floor}."]

    def described(heading: str, params: Array, like: Array | None = None) -> str:
        text = " ".join(plain(explainer.result(script, params, like, whole=True), ENGLISH).split())
        if (accuracy := explainer.accuracy(params)) is not None:
            percent = 100 * accuracy if accuracy == 1 else min(100 * accuracy, 99.9)
            text += f", right on {numeral(percent, 3)}% of the rows"
        return f"{heading} {text}"

    if run.outcome != Outcome.DIVERGED:
        like = optimum.params if run.outcome.arrived else None
        lines.append(described(explainer.headings[0], trajectory.params[-1], like))
        if (held_out := validation_losses(run, -1)) is not None:
            lines.append(f"Validation: {explainer.loss_name} is {numeral(float(held_out), 6)}.")
    if optimum.exists:
        lines.append(described(explainer.headings[1], optimum.params))
    return lines


def race_in(clips: Sequence[Clip]) -> RacePlan | None:
    return next((clip.plan for clip in clips if isinstance(clip.plan, RacePlan)), None)


def summary_of_clips(run: Run, clips: Sequence[Clip]) -> list[str]:
    """Of the descents that these clips show."""
    race = race_in(clips)
    runners = [
        f"{plain(trial.name, ENGLISH)}: {summary(Run(run.lesson, trial.trajectory.whole))[0]}"
        for trial in (race.trials if race else ())
    ]
    return (summary(run) if len(clips) > 1 or not race else []) + runners


def _tabled(run: Run) -> list[tuple[str, np.ndarray]]:
    """The headings and columns for a reader. With the usual symbols, they are named as in --csv."""
    trajectory, lesson, size = run.trajectory, run.lesson, run.objective.size
    columns = list(step_columns(run).items())
    step, loss, rest = columns[0], columns[size + 1], columns[2 * size + 2 :]
    shown = run.in_order(run.pair if size > MOST_TABLED else tuple(range(size)))  # the rest are in --csv
    params, gradients = ([columns[first + each] for each in shown] for first in (1, size + 2))
    if lesson.notation != "wb" or lesson.symbols:
        values = script_for(run).values
        d, name, rate = (plain(values[key]) for key in ("d", "L", "eta"))
        symbols = [plain(run.explainer.symbol(each, None)) for each in shown]
        params = [(symbol, column) for symbol, (_, column) in zip(symbols, params, strict=True)]
        gradients = [(f"{d}{name}/{d}{symbol}", column) for symbol, (_, column) in zip(symbols, gradients, strict=True)]
        loss = plain(values.get("L_in_full", values["L"])), trajectory.losses
        rest = [(f"validation {name}" if key == "validation_loss" else rate, column) for key, column in rest]
    return [step, *params, loss, *gradients, *rest]


def step_table(run: Run, first: int = 8, last: int = 3) -> list[str]:
    columns = _tabled(run)
    count = run.trajectory.steps + 1
    shown = list(range(count)) if count <= first + last + 1 else [*range(first), None, *range(count - last, count)]
    rows = [
        [heading for heading, _ in columns],
        *(["…" if i is None else numeral(column[i], 6) for _, column in columns] for i in shown),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"
