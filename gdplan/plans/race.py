"""Several optimisers on one ground."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import InputError, Outcome, Trajectory, Window, outcome_of
from gdcore.analysis.automatic import automatic_lr
from gdcore.analysis.trials import fastest_lr, round_up
from gdcore.arrays import Array
from gdcore.descent.descending import check_start, method_for
from gdcore.descent.schedules import schedule_for
from gdcore.landscape.framing import points_to_show
from gdcore.landscape.plane import Shadow
from gdcore.optimisers import optimiser_named
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.maps.rings import ringed, without_slivers
from gdplan.geometry.surface.relief import Relief, relief_of
from gdplan.language.named_values import count, counted_steps
from gdplan.language.numerals import exact
from gdplan.language.phrases import Phrase, number, words
from gdplan.language.script import Script
from gdplan.lesson.contenders import Contender
from gdplan.lesson.problem import start_on
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.plans.surface import label_heights
from gdplan.run import Run
from gdplan.trials.race_reasons import reason_for
from gdplan.trials.race_result import (
    FINISH,
    Result,
    Work,
    finish_line,
    finishes_of,
    losses_within,
    result_of,
    rows_seen,
    unequal_work,
)

USUAL = ("gd", "momentum", "rmsprop", "adam")
LONGEST, LONGEST_BY_BATCHES, TUNING_EFFORT = 1000, 2000, 3e6
ASPECT = 1.7  # between the map's two shapes: alone, and beside the losses
FEWEST_SOLO_STEPS, MOST_SOLO_STEPS = 4, 10


@dataclass(frozen=True, eq=False)
class Runner:
    trajectory: Trajectory
    name: Phrase
    rate: Phrase
    ending: Phrase  # how it did
    spent: int | None  # the steps that it took to finish, or the rows in a race by rows seen


@dataclass(frozen=True, eq=False)
class RacePlan(Plan):
    trials: tuple[Runner, ...]
    course: Landscape | Relief | Window  # of one parameter, the window of its loss curve
    result: Result
    solos: Mapping[str, list[int]]  # by beat: the runners that show their first steps in it
    solo_steps: int
    work: Work | None  # where the race is run by rows seen
    finish: float  # the line's height above the lowest loss
    held_back: int | None  # the runner that would have won, had its rate been tuned as the winner's was


def plan(planner: Planner) -> RacePlan:
    shown, script = planner.run, planner.script
    run = shown.whole
    contenders = run.lesson.contender or _usual_contenders(run)
    budget = min(run.trajectory.budget, LONGEST, max(60, round_up(TUNING_EFFORT / run.objective.effort)))
    lengths = _lengths(run, contenders, budget)
    runs = [_run(run, *each) for each in zip(contenders, lengths, strict=True)]
    budget = max(each.budget for each in runs)
    finishes = finishes_of(runs)
    if 1.5 * max(finishes) + 5 < budget:  # no need to watch them all lie still
        budget = round_up(1.3 * max(finishes) + 1)
        runs = [each.until(budget) for each in runs]

    trials: list[Runner] = []
    for index, (contender, trajectory) in enumerate(zip(contenders, runs, strict=True)):
        name, rate = _name_and_rate(script, contender, trajectory, contenders)
        if any(name == earlier.name for earlier in trials):
            name = script("race.label_numbered", name=name, number=number(str(index + 1)))
        ending = _ending(script, index, runs) or rate
        trials.append(Runner(shown.seen(trajectory), name, rate, ending, _spent(index, runs)))

    result, last = result_of(runs, budget), max(each.steps for each in runs)
    soonest = min(finishes)
    solo_steps = max(1, min(int(np.clip(min(soonest, last) / 4, FEWEST_SOLO_STEPS, MOST_SOLO_STEPS)), last))
    if not run.objective.charted:  # a network's first few steps are too short to see
        solo_steps = max(solo_steps, last // 8)
    solos = {
        name: [index for index, each in enumerate(contenders) if each.optimizer == name]
        for name in dict.fromkeys(each.optimizer for each in contenders)
    }
    tuned = [contender.lr is None for contender in contenders]
    apart = any((each.params[0] != runs[0].params[0]).any() for each in runs)
    rates = "tuned" if all(tuned) else "mixed" if any(tuned) else ""
    planner.say("start", "apart" if apart else rates, count=counted_steps(script, budget))
    planner.say("opening", "apart" if apart else "")
    for optimiser in solos:
        batched = optimiser == "gd" and any(runs[index].method.batches for index in solos[optimiser])
        planner.say(optimiser, text="about_sgd" if batched else f"about_{optimiser}")
    work = Work.of(runs, result)
    if result.variant == "first" and soonest > solo_steps + 3:
        planner.ask("ask_winner", count=counted_steps(script, budget))
    elif not result.variant and not (run.objective.charted or run.objective.optimum.exists):
        planner.ask("ask_winner", "lowest", count=counted_steps(script, result.steps))
    planner.say("descent", "work" if work else "")
    if work:
        _say_early_lead(planner, trials, runs, work)
    for optimiser, (index, *others) in solos.items() if len(solos) > 1 and not (work or apart) else ():
        if not others and (reason := reason_for(runs[index], finishes[index], min(finishes))):
            planner.say(f"why_{optimiser}", reason, text="why", name=trials[index].name)
    name, steps = trials[result.leader].name, counted_steps(script, result.steps)
    planner.say(
        "result",
        f"{result.variant}_apart" if apart else "",
        result.variant,
        name=name,
        count=steps,
        work=_rows(script, result.rows),
    )
    held_back = None
    if result.variant == "first" and tuned[result.leader] and (rival := _retuned(run, contenders, lengths, runs)):
        held_back, best_rate, finish = rival
        rate, steps = number(exact(best_rate), Role.RATE), counted_steps(script, finish)
        planner.say("retuned", name=name, rival=trials[held_back].name, rate=rate, count=steps)
    planner.label("finish")
    planner.label("standings")
    if work:
        planner.label("step", "race.label_rows")
        planner.label("history", "race.label_losses")
        planner.label("logarithmic", "race.label_log_losses")

    course, notes = _course(planner, [trial.trajectory for trial in trials])
    admitted = planner.notes(rows=False)
    if "path" in shown.kinds:  # the plane is that of the lesson's own path, which may be none of these
        least = min(each.trajectory.share_held for each in trials if isinstance(each.trajectory, Shadow))
        admitted[0] = script("race.note_paths", share=count(int(100 * least + 1e-6)))
    frame = planner.frame([*admitted, *notes])
    return RacePlan(frame, tuple(trials), course, result, solos, solo_steps, work, finish_line(runs), held_back)


def _usual_contenders(run: Run) -> list[Contender]:
    """A lesson on SGD races its own descent against plain descent."""
    lesson, batches = run.lesson, run.trajectory.method.batches
    if batches and lesson.optimizer == "gd":
        own = lesson.model_dump(include={"schedule", "warmup"}, exclude_defaults=True)
        own |= {"optimizer": "gd", "batch_size": batches.size, "lr": run.trajectory.lr}
        return [Contender.model_validate(each) for each in ({"optimizer": "gd"}, own)]
    return [Contender.model_validate({"optimizer": name}) for name in USUAL[: 1 if lesson.lasso else None]]


def _name_and_rate(
    script: Script, contender: Contender, run: Trajectory, contenders: Sequence[Contender]
) -> tuple[Phrase, Phrase]:
    rate = script("learning-rate.label_rate", rate=number(exact(run.lr)))
    if contender.name:
        return words(contender.name), rate
    name = script(f"optimizer.{contender.optimizer}")
    if contender.batch_size:
        variant = "plain" if contender.optimizer == "gd" else ""
        name = script("race.label_batched", variant, name=name, size=number(exact(contender.batch_size)))
    if contender.momentum is not None:
        value = number(exact(contender.momentum))
        if sum(each.optimizer == contender.optimizer for each in contenders) > 1:
            name = script("race.label_momentum", name=name, value=value)
        else:  # sentences and the map need only its short name
            rate = script("race.label_with_momentum", rate=rate, value=value)
    if run.method.schedule.varies:
        name = script("race.label_scheduled", run.method.schedule.name, name=name)
    return name, rate


def _retuned(
    run: Run, contenders: Sequence[Contender], lengths: Sequence[int], runs: Sequence[Trajectory]
) -> tuple[int, float, int] | None:
    """The runner with a given rate that would win at a tuned one, if any would; that rate; and its finish."""
    tuned = {
        index: _run(run, each.model_copy(update={"lr": None}), lengths[index])
        for index, each in enumerate(contenders)
        if each.lr
    }
    finishes = finishes_of([*runs, *tuned.values()])
    best = finishes.index(min(finishes))
    if best < len(runs):
        return None
    index = list(tuned)[best - len(runs)]
    return index, tuned[index].lr, int(finishes[best])


def _say_early_lead(planner: Planner, trials: Sequence[Runner], runs: Sequence[Trajectory], work: Work) -> None:
    """Small batches win early and lose late, and a finish line tells only of the end."""
    losses = losses_within(runs, work.largest_batch)
    leader = int(losses.argmin())
    is_clear = np.count_nonzero(losses == losses[leader]) == 1 and losses[leader] < runs[leader].losses[0]
    if is_clear and work.largest_batch < work.last:
        planner.say("early", name=trials[leader].name, work=_rows(planner.script, work.largest_batch))


def _course(planner: Planner, paths: Sequence[Trajectory]) -> tuple[Landscape | Relief | Window, list[Phrase]]:
    """And what it must admit."""
    run = planner.run
    starts = [each.params[0] for each in paths]
    if len(run.pair) == 1:
        return _holding(Landscape.of(run.typical, margin=0.3, others=paths), starts).profile(), []
    if run.lesson.race_on == "surface":
        if run.objective.home and not run.objective.home.holds(starts).all():
            raise InputError("A contender starts beyond the edge of the surface. Give a --window that holds it.")
        relief = relief_of(run.typical, paths)
        label_heights(planner, relief.terrain)
        return relief, []
    landscape = _holding(ringed(run.typical, ASPECT, paths), starts)
    if landscape.gathers:  # the paths matter more here than whole rings do
        shown = [points_to_show(each, corners=False) for each in paths]
        points = np.vstack([run.start, run.objective.optimum.params, *shown])
        landscape = replace(landscape, core=Window.around(points, 0.14, at_least=0.5 * landscape.core.size))
    landscape = without_slivers(landscape.with_levels(ASPECT, 11), run, ASPECT)
    return landscape, planner.scale_notes(landscape)


def _holding(landscape: Landscape, starts: Sequence[Array]) -> Landscape:
    """A formula's window knows nothing of the contenders' own starts."""
    core = landscape.core
    outside = [start + side * core.size for start in starts if not core.holds(start) for side in (-0.08, 0.08)]
    if not outside:
        return landscape
    return replace(landscape.holding(outside), highest=max(landscape.highest, *landscape.objective.value(starts)))


def _ending(script: Script, index: int, runs: Sequence[Trajectory]) -> Phrase:
    """Empty where there is no finish to tell of."""
    run, finishes = runs[index], finishes_of(runs)
    if outcome_of(run) == Outcome.DIVERGED:
        return script("race.label_diverged")
    if (spent := _spent(index, runs)) is not None:
        return _rows(script, spent) if unequal_work(runs) else counted_steps(script, spent)
    if min(finishes) == np.inf:
        return ()
    is_below = run.losses[-1] - run.objective.optimum.loss <= finish_line(runs)
    return script("race.label_unsettled" if is_below else "race.label_unfinished")


def _spent(index: int, runs: Sequence[Trajectory]) -> int | None:
    finish = finishes_of(runs)[index]
    if finish == np.inf:
        return None
    return rows_seen(runs[index], int(finish)) if unequal_work(runs) else int(finish)


def _rows(script: Script, rows: int) -> Phrase:
    return script("word.one_row" if rows == 1 else "word.rows", count=count(rows))


def _lengths(run: Run, contenders: Sequence[Contender], budget: int) -> list[int]:
    """The budget is the largest batch's. Smaller ones get more steps, for as many rows as can be afforded."""
    if not (rows := run.objective.rows):
        return [budget] * len(contenders)
    per_epoch = [-(-rows // (each.batch_size or rows)) for each in contenders]
    most = max(budget, min(LONGEST_BY_BATCHES, round_up(TUNING_EFFORT / run.objective.effort)))
    return [min(round(budget * each / min(per_epoch)), most) for each in per_epoch]


def _run(run: Run, contender: Contender, budget: int) -> Trajectory:
    optimiser = optimiser_named(contender.optimizer, contender.momentum, contender.beta2)
    schedule = schedule_for(contender.schedule, contender.warmup or 0)
    method = method_for(run.objective, optimiser, contender.batch_size, run.lesson.seed, schedule)
    start = run.start if contender.start is None else start_on(run.objective, run.lesson, contender.start)
    check_start(run.objective, start)
    if contender.lr:
        return Trajectory.of(run.objective, method, contender.lr, start, budget)
    usual = automatic_lr(run.objective, start, method)
    if not run.objective.optimum.exists:  # the fastest fall is then simply the largest rate
        return Trajectory.of(run.objective, method, usual, start, budget)
    return fastest_lr(run.objective, method, start, budget, usual, FINISH)
