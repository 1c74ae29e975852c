"""Stochastic gradient descent: rough gradients from a few rows, their early lead, their jitter, and its cure."""

from dataclasses import dataclass

import numpy as np

from gdcore import outcome_of
from gdcore.arrays import Array, lengths_of, round_significant
from gdcore.landscape.plane import Shadow
from gdcore.landscape.survey import SurveyedPlane
from gdplan.flat_run import FlatRun
from gdplan.geometry.maps.batch_ground import BatchGround, Fan
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import count, counted_steps
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import number
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.run import Run
from gdplan.trials.stochastic import Descents, estimates
from gdplan.working.update_rules import schedule_words

ROUGHLY, ASTRAY = np.cos(np.radians(50)), 0.0
CALMER, UNCOUNTABLE = 0.4, 1e-6  # of the jitter's height
FAINT = 0.1  # of the true arrow's length
HEAPED, MOST_DOTS = 10, 2500  # rows to a spot of the plot; and dots in the grid that takes its place


@dataclass(frozen=True, eq=False)
class BatchesPlan(Plan):
    descents: Descents
    scatter: Scatter
    ground: BatchGround
    rows_to_a_dot: int | None  # where the rows are shown as a grid


def plan(planner: Planner) -> BatchesPlan:
    own = planner.run.whole
    descents = Descents.of(own)
    whole = Run(own.lesson.model_copy(update={"plane": own.lesson.plane or "path"}), descents.joined)
    scatter = planner.about(whole).scatter(whole.trajectory.params[[0, -1]])
    planner = planner.about(_flat(whole))
    ground = BatchGround.of(planner.run, descents)
    _say_estimates(planner, descents, ground.at_start, chosen=own.trajectory.method.batches is None)
    _say_race(planner, descents)
    _say_jitter(planner, descents)
    _label(planner, descents)

    rows_to_a_dot = -(-scatter.fit.rows // MOST_DOTS) if _is_heaped(scatter, own.start) else None
    if rows_to_a_dot:
        key = "batches.label_grid" if rows_to_a_dot == 1 else "batches.label_grid_several"
        planner.label("grid", key, count=count(rows_to_a_dot))
    notes = planner.notes(rows=not rows_to_a_dot)
    if ground.landscape:
        notes += planner.scale_notes(ground.landscape)
    if not own.on_rows.fit.loss.averaged:
        notes.append(planner.script("batches.note_scaled"))
    return BatchesPlan(planner.frame(notes), descents, scatter, ground, rows_to_a_dot)


def _is_heaped(scatter: Scatter, start: Array) -> bool:
    """As when y takes a few values, and the start predicts the same for every row."""
    if scatter.rows_stand_still:
        return False
    spots = np.column_stack([scatter.drawn.y, scatter.fit.predict(start, scatter.drawn.x)])
    return HEAPED * len(np.unique(spots, axis=0)) <= len(spots)


def _flat(run: Run) -> Run:
    """A network's plane is laid through this very path, since another would end somewhere else."""
    if run.objective.charted or run.lesson.plane != "path":
        return run.flat
    plane = SurveyedPlane.through_both_ends(run.trajectory)
    return FlatRun(run.lesson, Shadow.on(plane, run.trajectory, follows=False), run, ())


def _say_estimates(planner: Planner, descents: Descents, fan: Fan, *, chosen: bool) -> None:
    fit, batches = planner.run.on_rows.fit, descents.batches
    gradients, shares = estimates(fit, batches, descents.steady.params[0])
    true = shares @ gradients
    agreement = _cosines(gradients, true)
    planner.say("cost")
    planner.say("whole")
    planner.say("few", "chosen" if chosen else "")
    planner.ask("ask_same")
    exact_already = np.allclose(gradients[0], true, rtol=1e-6, atol=0)
    fate = "same" if exact_already else "" if agreement[0] > ROUGHLY else "off" if agreement[0] > ASTRAY else "astray"
    if fit.size > 2 and agreement[0] > ASTRAY >= _cosines(fan.ways, fan.true)[0]:
        fate = "hidden"
    elif np.linalg.norm(gradients[0]) < FAINT * np.linalg.norm(true):
        fate = "faint"
    planner.say("batch", fate, share=number(numeral(100 * batches.size / fit.rows, 2)))
    planner.say("others", "" if (agreement > 0).all() else "uphill", batches=count(batches.per_epoch))
    planner.ask("ask_average")
    planner.say("average", "uneven" if fit.rows % batches.size else "")
    if descents.refused_lr:
        planner.say("refused", rate=number(exact(descents.refused_lr), Role.RATE))
    planner.say("name")


def _cosines(ways: Array, true: Array) -> Array:
    return ways @ true / np.maximum(lengths_of(ways) * np.linalg.norm(true), 1e-300)


def _say_race(planner: Planner, descents: Descents) -> None:
    script, steps, per_epoch = planner.script, descents.first_epoch, descents.batches.per_epoch
    whole, rough = descents.whole.losses[min(1, descents.whole.steps)], descents.steady.losses[steps]
    own = counted_steps(script, steps)
    digits = next((each for each in (3, 4, 5) if round_significant(whole, each) != round_significant(rough, each)), 3)

    def style(loss: float) -> str:
        return exact(round_significant(loss, digits))

    if steps == per_epoch:
        planner.ask("ask_epoch", count=own)
    planner.say("epoch", "" if steps == per_epoch else "part", count=own)
    losses = {name: number(style(loss), Role.LOSS) for name, loss in (("exact", whole), ("rough", rough))}
    unmoved = number(style(descents.whole.losses[0]), Role.LOSS)
    for name, loss in (("whole", losses["exact"] if steps == per_epoch else unmoved), ("steady", losses["rough"])):
        planner.label(f"{name}_score", "batches.label_score", runner=script(f"batches.label_{name}"), value=loss)
    needed = descents.catching_up
    if steps < per_epoch:
        variant = "part" if rough < descents.steady.losses[0] else "part_nowhere"
    elif losses["exact"] == losses["rough"]:
        variant = "level"
    else:
        variant = "behind" if whole < rough else "" if needed else "far"
    planner.say("lead", variant, count=own, exact=losses["exact"], rough=losses["rough"], needed=count(needed or 0))
    planner.say("onward")


def _say_jitter(planner: Planner, descents: Descents) -> None:
    steady, decaying = descents.steady, descents.decaying
    optimum, late = steady.objective.optimum, steady.losses[descents.late]
    if outcome_of(steady).arrived:
        planner.say("result", "quiet")
        return
    rises, fall = np.diff(late), late[: len(late) // 2].mean() - late[len(late) // 2 :].mean()
    if np.mean(rises > 0) < 0.1:
        planner.say("result", "falling")
        return
    surrounds = descents.surround_the_minimum
    planner.say("jitter", "" if surrounds else "sinking" if fall > 0.5 * late.std() else "unknown")
    planner.say("why", "" if surrounds else "unknown")
    planner.ask("ask_calm")
    planner.say("decay", rule=schedule_words(planner.script, decaying.method.schedule)[-1])
    end = decaying.losses[-max(decaying.steps // 20, 1) :].mean()
    if optimum.exists and end - optimum.loss < CALMER * (late.mean() - optimum.loss):
        left = max((end - optimum.loss) / (late.mean() - optimum.loss), UNCOUNTABLE)
        planner.say("calm", "closer" if left > UNCOUNTABLE else "", times=number(exact(round_significant(1 / left, 1))))
    else:
        planner.say("calm", "unspent" if not decaying.rate_is_spent else "" if end < late.mean() else "higher")
    is_ahead = steady.losses[descents.first_epoch] < descents.whole.losses[:2].min()
    lowest = optimum.loss if optimum.exists else 0.0
    caught_up = descents.whole.losses[-1] - lowest < 0.9 * (decaying.losses[-1] - lowest)
    planner.say("result", "caught" if caught_up else "" if is_ahead else "late")


def _label(planner: Planner, descents: Descents) -> None:
    planner.label("average", batches=count(descents.batches.per_epoch))
    for name in ("read", "true", "estimate", "epochs", "steady", "whole", "decaying", "taken"):
        planner.label(name)
    for name, run in (("whole", descents.whole), ("steady", descents.steady)):
        planner.label(f"{name}_rate", "learning-rate.label_rate", rate=number(exact(run.lr), Role.RATE))
    planner.label("losses", "race.label_losses")
    planner.label("log_losses", "race.label_log_losses")
