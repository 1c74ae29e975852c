"""A fit that follows its rows too closely, and three ways to hold it back."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdcore import AnyFit, InputError, LineFit, Trajectory
from gdcore.analysis.automatic import automatic_lr, automatic_start
from gdcore.analysis.generalisation import (
    CLEARLY,
    SLIGHTLY,
    Series,
    by_degree,
    by_penalty,
    by_step,
    has_units,
    telling_degree,
    unrestrained,
)
from gdcore.arrays import Array, round_significant
from gdplan.geometry.plots.chart import THREE_DIGITS, Across, Chart
from gdplan.geometry.plots.scatter import MOST_ROWS_DRAWN, Scatter, kind_for
from gdplan.language.named_values import count
from gdplan.language.numerals import exact, parsed
from gdplan.language.phrases import Formula, Phrase, number
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.row_colours import VALIDATION

OWN_SHARE, FEWEST_ROWS = 1 / 3, 6
CANCELLING = 30  # times their sum
OWN_STEPS, OWN_EFFORT = 20_000, 2e7  # for a model that the lesson does not descend; rows × steps


@dataclass(frozen=True, eq=False)
class Act:
    """One setting is swept. `written` has its value, the training loss and the validation loss, for each stage."""

    series: Series
    chart: Chart
    written: tuple[list[str], ...]

    @classmethod
    def of(cls, planner: Planner, series: Series, across: Across) -> "Act":
        titles = planner.script("label.total"), planner.script("overfitting.label_logarithmic")
        losses = [series.training, series.validation]
        settings = [exact(value) for value in series.settings.tolist()]
        written = settings, *(list(map(_rounded, each.tolist())) for each in losses)
        return cls(series, Chart.of_losses(across, losses, titles), written)

    @property
    def last(self) -> int:
        return len(self.series.settings) - 1

    @property
    def good_stages(self) -> tuple[int, int]:
        """The first and the last whose validation loss is not clearly above the lowest."""
        losses = self.series.validation
        first, last = np.flatnonzero(losses <= CLEARLY * losses.min())[[0, -1]].tolist()
        return first, last

    def values(self, stage: int, prefix: str = "") -> dict[str, Any]:
        roles = {"setting": None, "training": Role.LOSS, "validation": VALIDATION}
        return {
            prefix + name: number(column[stage], role)
            for (name, role), column in zip(roles.items(), self.written, strict=True)
        }


@dataclass(frozen=True, eq=False)
class Score:
    beat: str  # that shows this fit
    name: Phrase
    loss: float  # on the validation rows
    written: str
    params: Array


@dataclass(frozen=True, eq=False)
class OverfittingPlan(Plan):
    scatter: Scatter
    holds_out: bool  # whether the scene sets the validation rows aside itself
    degrees: Act | None  # a network has none
    steps: Act
    pause: int  # the stage of the descent at which it waits
    penalties: Act
    penalised: Formula
    weights: Array  # for each penalty
    largest: list[str]  # of those, written out
    scores: tuple[Score, ...]  # the fit that nothing holds back, and then each cure
    winner: Score


def plan(planner: Planner) -> OverfittingPlan:
    run, script = planner.run, planner.script
    if not run.on_rows.fit.validation and run.on_rows.fit.rows < FEWEST_ROWS:
        raise InputError(
            f"The scene overfitting holds rows out, so it needs {FEWEST_ROWS}. There are {run.on_rows.fit.rows}."
        )
    fit = unrestrained(run.on_rows.fit, OWN_SHARE, run.lesson.seed)
    ladder = None if has_units(fit) else by_degree(fit, fit.degree if fit.degree > 1 else telling_degree(fit))
    widest = ladder.fit if ladder else fit
    descent, slowed = _descent(planner, fit if fit.size == widest.size else widest)
    by_strength = by_penalty(widest, descent)
    penalties = Act.of(planner, by_strength, Across.by_powers(by_strength.settings, script("overfitting.label_ridge")))
    weights = by_strength.params[:, widest.model.is_weight]
    largest = list(map(_rounded, np.abs(weights).max(axis=1).tolist()))

    _say_opening(planner, penalties, hides=bool(ladder))
    degrees = None
    if ladder:
        degrees = Act.of(planner, ladder, Across(ladder.settings, script("overfitting.label_degree"), whole=True))
        degrees = replace(degrees, chart=degrees.chart.opening_on_first())
        _say_degrees(planner, degrees)
    by_time = by_step(widest, descent)
    steps = Act.of(planner, by_time, Across.by_powers(by_time.settings, script("overfitting.label_steps")))
    if slowed:
        planner.say("slowed", rate=number(exact(descent.lr), Role.RATE))
    pause = _say_steps(planner, steps, degrees)
    _say_penalties(planner, penalties, largest)
    scores, winner = _say_scores(planner, degrees, steps, penalties)

    for name in ("degree", "strength", "training_loss", "validation_loss", "underfits", "overfits", "weights"):
        planner.label(name)
    in_view = np.array([(ladder or by_time).params[0], winner.params])
    scatter = Scatter.of(
        kind_for(widest),
        widest,
        script,
        in_view,
        room=0.3,
        headroom=0.1,
        recipe=run.lesson.generate,
        good_fit=winner.params,
    )
    return OverfittingPlan(
        planner.frame(_notes(planner, widest)),
        scatter=replace(_with_margin(scatter), decides=bool(widest.classes), truth=None),
        holds_out=not run.on_rows.fit.validation,
        degrees=degrees,
        steps=steps,
        pause=pause,
        penalties=penalties,
        penalised=planner.formula("{L} + lambda {sum_weights} {w_j}^2"),
        weights=weights,
        largest=largest,
        scores=scores,
        winner=winner,
    )


def _rounded(value: float) -> str:
    """A large number too has three digits: of a wild fit, the rest would be the arithmetic's own noise."""
    return THREE_DIGITS(round_significant(value, 3))


def _descent(planner: Planner, fit: AnyFit) -> tuple[Trajectory, bool]:
    """The lesson's own where it is of this fit, and else one like it. Also whether its rate had to be given up."""
    lesson, own = planner.run.lesson, planner.run.trajectory
    method = own.method
    if method.batches:
        method = replace(method, batches=replace(method.batches, rows=fit.rows))
    if fit.size == own.objective.size and fit.scaling.name == planner.run.on_rows.fit.scaling.name:
        start, steps = own.params[0], own.budget if own.stop == "diverged" else max(own.steps, 1)
        descent = own if fit is own.objective else Trajectory.of(fit, method, own.lr, start, steps)
        if descent.stop != "diverged" and descent.steps:
            return descent, False
        slowed = descent.stop == "diverged"
    else:
        start, slowed = _level_start(fit, lesson.seed), False
        steps = int(np.clip(OWN_EFFORT / fit.effort, 200, OWN_STEPS))
    rate = automatic_lr(fit, start, method)
    if method.optimiser.adaptive and fit.charted:  # a wild best fit is far away, and a rate to reach it would thrash
        rate = min(rate, round_significant(0.03 * fit.reach, 1))
    return Trajectory.of(fit, method, rate, start, steps), slowed


def _level_start(fit: AnyFit, seed: int) -> Array:
    """Among the rows: from a height of zero, a long stretch of the descent would only climb into view."""
    start = automatic_start(fit, seed)
    return start if fit.classes or start.any() else np.append(start[:-1], fit.targets.mean())


def _say_opening(planner: Planner, penalties: Act, *, hides: bool) -> None:
    """Where the lesson's rows are already split, it opens on the fit that nothing holds back."""
    fit, is_split = penalties.series.fit, bool(planner.run.on_rows.fit.validation)
    assert fit.validation
    values = penalties.values(0)
    values.update(kept=count(fit.rows), aside=count(fit.validation.rows))
    if is_split:
        planner.say("rows", **values)
        planner.say("tempting", size=count(fit.size), **values)
        planner.ask("ask_trust")
    planner.say("split", "" if is_split else "own", **values)
    planner.say("hide", "" if hides else "watched", **values)


def _say_degrees(planner: Planner, act: Act) -> None:
    series, best = act.series, act.series.best
    values = act.values(act.last) | act.values(0, "first_") | act.values(best, "best_")
    shape = {"polynomial": "curve", "plane": "sheet", "boundary": "boundary"}.get(kind_for(series.fit), "")
    planner.say("simple", shape, **values)
    planner.say("bend", "" if series.training[-1] < 0.99 * series.training[0] else "level", **values)
    planner.ask("ask_unseen", **values)
    worse = series.validation[-1] > CLEARLY * series.training[-1]
    planner.say("unseen", ("" if series.overfits() else "gap") if worse else "close", **values)
    mild = "slight" if series.overfits(by=SLIGHTLY) else "fine"
    planner.say("degrees", ("" if best else "first") if series.overfits() else mild, **values)
    if series.overfits() and act.good_stages[0]:
        planner.say("zones", **values)
    planner.label("best_degree", **values)


def _say_steps(planner: Planner, act: Act, degrees: Act | None) -> int:
    """It waits where the validation loss is lowest, or else half-way."""
    series, best = act.series, act.series.best
    # A step that is thrown off its course can do well on the validation rows by luck, and what follows is no rise.
    before = max(best - 1, 0)
    lucky = (
        series.training[best] > series.training[before] and series.validation[-1] < SLIGHTLY * series.validation[before]
    )
    parts, creeps = (not lucky and series.overfits(by=margin) for margin in (CLEARLY, SLIGHTLY))
    pause = best if creeps else int(np.searchsorted(series.settings, max(np.sqrt(series.settings[-1]), 1)))
    values = act.values(act.last) | act.values(best, "best_") | act.values(pause, "early_")
    values["highest"] = count(series.fit.degree)
    planner.say("descend", "degree" if degrees else "", **values)
    if pause:
        falls = series.training[pause] < series.training[0] and series.validation[pause] < series.validation[0]
        planner.say("early", "" if falls else "mixed", **values)
    if pause < act.last:
        planner.ask("ask_longer", **values)
    rough = series.validation[-1] > CLEARLY * series.validation[best]
    planner.say("longer", "" if parts else "rough" if rough else "slight" if creeps else "fine", **values)
    if parts:
        planner.say("stop", "" if best else "start", **values)
    planner.label("best_step", **values)
    return pause


def _say_penalties(planner: Planner, act: Act, largest: list[str]) -> None:
    series, best = act.series, act.series.best
    if not act.last:
        return
    values = act.values(act.last) | act.values(0, "first_") | act.values(best, "best_")
    solved = not has_units(series.fit) and series.fit.optimum.exists
    planner.say("charge", "" if solved else "retrained", **values)
    if parsed(largest[0]) > CLEARLY * parsed(largest[best]):
        if _cancels(series.fit, series.params[0]):
            planner.say("cancel", largest=number(largest[0], Role.SLOPE))
        planner.say("shrink", **values)
    planner.ask("ask_penalty", **values)
    if series.validation[0] > CLEARLY * series.validation[best]:
        planner.say("calm", "" if series.overfits(0) else "both", **values)
        if series.validation[-1] > CLEARLY * series.validation[best] and series.training[-1] > series.training[best]:
            planner.say("stiff", **values)
    else:
        planner.say("needless", "" if series.training[-1] > series.training[0] else "level", **values)
    planner.label("best_strength", **values)


def _cancels(fit: AnyFit, params: Array) -> bool:
    """Whether the terms of a weighted sum are far larger than what they add up to."""
    if not isinstance(fit, LineFit):
        return False
    weights, inputs = params[fit.model.is_weight], fit.inputs[:MOST_ROWS_DRAWN, fit.model.is_weight]
    return bool((np.abs(inputs) @ np.abs(weights)).mean() > CANCELLING * np.abs(inputs @ weights).mean())


def _say_scores(planner: Planner, degrees: Act | None, steps: Act, penalties: Act) -> tuple[tuple[Score, ...], Score]:
    def score(name: str, act: Act, stage: int) -> Score:
        words = planner.script(f"overfitting.label_{name}", **act.values(stage, "best_"))
        return Score(name, words, float(act.series.validation[stage]), act.written[2][stage], act.series.params[stage])

    acts = {"best_degree": degrees, "best_step": steps, "best_strength": penalties if penalties.series.best else None}
    loose = score("loose", penalties, 0)
    cures = [score(name, act, act.series.best) for name, act in acts.items() if act]
    cures = [cure for cure in cures if not np.array_equal(cure.params, loose.params)]
    winner = min([loose, *cures], key=lambda each: each.loss)
    helps = loose.loss > CLEARLY * winner.loss
    if helps:
        planner.say("loose", **penalties.values(0))
        for cure in cures:
            act = acts[cure.beat]
            assert act
            # A descent that was said to need no early stop has only not gone far enough to overfit.
            ends_well = SLIGHTLY * act.series.validation[-1] < loose.loss and not act.series.overfits(by=SLIGHTLY)
            planner.say(cure.beat, "short" if act is steps and ends_well else "", **act.values(act.series.best))
    before, after = (number(each.written, VALIDATION) for each in (loose, winner))
    planner.say("result", "" if helps else "fine", before=before, after=after)
    if helps:
        planner.say("test")
    planner.say("moral")
    return (loose, *cures), winner


def _with_margin(scatter: Scatter) -> Scatter:
    """Room above and below the rows, for a curve to swing in."""
    if scatter.kind != "polynomial":
        return scatter
    window = scatter.window
    return replace(scatter, window=window.centred(window.centre, window.size * (0.95, 1.2)))


def _notes(planner: Planner, fit: AnyFit) -> list[Phrase]:
    assert fit.validation
    notes = {
        "note_sample": max(fit.rows, fit.validation.rows) > MOST_ROWS_DRAWN,
        "note_mean": not fit.loss.averaged,
        "note_scaled": fit.y_scaling.name != "none",
        "note_faint": bool(fit.ridge),
    }
    values = {"shown": count(MOST_ROWS_DRAWN), "value": number(exact(fit.ridge))}
    return [planner.script(f"overfitting.{name}", **values) for name, holds in notes.items() if holds]
