"""A network's weights change while its fit bends into place, from one start and then from another."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import gdcore
from gdcore import Outcome, Trajectory
from gdcore.arrays import Array
from gdplan.geometry.network.probes import Probes, share_of
from gdplan.geometry.network.wiring import Wiring
from gdplan.geometry.pacing import FastForward
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import count, counted_steps
from gdplan.language.numerals import NumberStyle, exact
from gdplan.language.phrases import Phrase, number
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.plans.network import counted_rows, label_the_key
from gdplan.trials.reruns import at_automatic_rate, from_start, lowest_point

ALIKE = 0.01  # two losses that differ by less than this share of the first loss
CLOSE = 0.03  # two losses that differ by less than this share of the higher


@dataclass(frozen=True, eq=False)
class TrainingPlan(Plan):
    runs: tuple[Trajectory, Trajectory]
    sweeps: tuple[FastForward, FastForward]  # the first from step 1
    wiring: Wiring  # the same units and the same scale for both, so that they can be compared
    scatter: Scatter
    loss_style: NumberStyle
    leaves_trace: bool  # whether the first run's fit stays in view during the second


def plan(planner: Planner) -> TrainingPlan:
    run = planner.run
    first = run.trajectory
    second, change = _second_run(planner)
    ends = lowest_point(first), lowest_point(second)
    wiring = Wiring.of(planner, ends[int(second.losses.min() < 0.5 * first.losses.min())])
    scatter = planner.scatter(np.array([run.start, *ends]), 0.3)
    leaves_trace = change == "start" and scatter.kind in ("boundary", "polynomial", "curve")
    style = _loss_style(first)
    _say_first(planner, style)
    _say_second(planner, second, change, style, leaves_trace)
    sweeps = _sweep(first, wiring.probes, 1), _sweep(second, wiring.probes, 0)
    notes = [*wiring.notes, *wiring.picture_notes, *planner.notes()]
    # The gradients are half of a large network's record, and the scene shows none.
    runs = replace(first, gradients=first.gradients[:0]), replace(second, gradients=second.gradients[:0])
    return TrainingPlan(planner.frame(notes), runs, sweeps, wiring, scatter, style, leaves_trace)


def _sweep(run: Trajectory, probes: Probes, first: int) -> FastForward:
    """Slow where the fit changes quickly."""
    fit, inputs = probes.fit, probes.inputs[:: len(probes.inputs) // 60 + 1]

    def on_screen(steps: Array) -> Array:
        predictions = [fit.loss.prediction(fit.model.scores(point, inputs)).ravel() for point in run.at(steps)]
        return share_of(np.array([predictions]), fit.targets.min(), fit.targets.max())

    return FastForward.watching(on_screen, min(first, run.steps), run.steps)


def _second_run(planner: Planner) -> tuple[Trajectory, str]:
    """And what sets it apart: a safer `rate`, `random` weights after a start that goes nowhere, or another `start`."""
    run, fit = planner.run, planner.run.layered.fit
    if run.outcome.went_wild and run.good_lr < run.trajectory.lr:
        return at_automatic_rate(run.trajectory, run.start), "rate"
    starts = (fit.seeded_start(run.lesson.seed + offset) for offset in (1, 2))
    start = next(each for each in starts if not np.array_equal(each, run.start))
    if fit.hidden and not run.start.any():
        return (from_start if run.chosen_lr else at_automatic_rate)(run.trajectory, start), "random"
    return from_start(run.trajectory, start), "start"


def _loss_style(run: Trajectory) -> NumberStyle:
    """Fine enough to tell the first step's loss from the start's, within reason."""
    first = abs(float(run.losses[0])) or 1.0
    fall = abs(first - run.losses[min(1, run.steps)])
    detail = min(fall / 2, first / 300) if fall > first / 1e4 else first / 300
    return replace(NumberStyle.resolving(detail, first, keeps_small=True), sheds=True)


def _loss(style: NumberStyle, value: float) -> Phrase:
    return number(style(value), Role.LOSS)


def _score(planner: Planner, run: Trajectory, style: NumberStyle) -> Phrase:
    """How good the end of a run is."""
    fit, loss = planner.run.layered.fit, _loss(style, run.losses[-1])
    if not fit.classes:
        return planner.script.exactly("training.label_score", value=loss)
    right = round(float(fit.accuracy(run.params[-1])) * fit.rows)
    text_id = "training.label_score_all" if right == fit.rows else "training.label_score_classes"
    return planner.script.exactly(text_id, value=loss, right=count(right), counted=counted_rows(planner))


def _say_first(planner: Planner, style: NumberStyle) -> None:
    run, fit, trajectory = planner.run, planner.run.layered.fit, planner.run.trajectory
    is_random = np.array_equal(run.start, fit.seeded_start(run.lesson.seed))
    before, after = (_loss(style, trajectory.losses[min(step, trajectory.steps)]) for step in (0, 1))
    planner.say("start", "random" if is_random else "" if run.start.any() else "zeros")
    if trajectory.steps:
        moved = "same" if before == after else "fell" if trajectory.losses[1] < trajectory.losses[0] else "rose"
        planner.ask("ask_step", before=before)
        planner.say("step", moved, before=before, after=after)
    stays_alike = bool(fit.hidden) and max(fit.hidden) > 1 and not run.start.any() and _units_alike(planner)
    if trajectory.steps > 1:
        learns = trajectory.losses[-1] < 0.75 * min(trajectory.losses[0], fit.uninformed_loss)
        shape = "boundary" if fit.classes and fit.data.columns == 2 else "curve" if fit.data.columns == 1 else "fit"
        fate = f"learns_{shape}{'' if fit.hidden or fit.degree > 1 else '_straight'}" if learns else run.outcome
        planner.say("descent", "alike" if stays_alike else fate, "learns_fit" if learns else "")
    unmoved = run.outcome == Outcome.STALLED and not trajectory.params[-1][fit.model.is_weight].any()
    at_once = run.outcome == Outcome.DIVERGED and not trajectory.steps
    planner.say(
        "result",
        "stalled_zeros" if unmoved else "at_once" if at_once else "",
        *run.verdict,
        score=_score(planner, trajectory, style),
    )


def _units_alike(planner: Planner) -> bool:
    layers = planner.run.layered.fit.model.layers(planner.run.trajectory.params[-1])[:-1]
    return all(np.allclose(weights, weights[0]) and np.allclose(biases, biases[0]) for weights, biases in layers)


def _compared(first: Array, second: Array) -> str:
    """How the second run's losses end, beside the first's. Each has its own start."""
    if abs(second[-1] - first[-1]) <= CLOSE * max(first[-1], second[-1]):
        return "as_low"
    if abs(second[-1] * first[0] - first[-1] * second[0]) < ALIKE * first[0] * second[0]:
        return "as_good"
    return "better" if second[-1] < first[-1] else "worse"


def _say_second(planner: Planner, second: Trajectory, change: str, style: NumberStyle, leaves_trace: bool) -> None:
    first, fit = planner.run.trajectory, planner.run.layered.fit
    rate = number(exact(second.lr), Role.RATE)
    own: dict[str, Any] = {
        "rate": rate,
        "score": _score(planner, second, style),
        "first_loss": _loss(style, first.losses[-1]),
        "second_loss": _loss(style, second.losses[-1]),
        "second_steps": counted_steps(planner.script, second.steps),
    }
    retuned = "retuned" if change == "random" and second.lr != first.lr else ""
    planner.ask("ask_again", change, **own)
    planner.say("again", retuned, "traced" if leaves_trace else change, **own)
    gap, size = second.losses[-1] - first.losses[-1], ALIKE * abs(first.losses[0])
    if gdcore.outcome_of(second) == Outcome.DIVERGED:
        verdict = "diverged"
    elif change != "start":
        verdict = f"{change}_helps" if gap < -5 * size else "no_help"
    elif not fit.hidden:
        verdict = "valley_met" if abs(gap) < size / 4 else "valley"
    else:
        apart = np.linalg.norm(second.params[-1] - first.params[-1]) > 0.05 * np.linalg.norm(first.params[-1])
        verdict = _compared(first.losses, second.losses) if apart else "met"
    planner.say("elsewhere", verdict, **own)
    for name, run, value in (("first", first, "first_loss"), ("second", second, "second_loss")):
        planner.label(f"{name}_run", f"training.label_{name}_{change}", rate=number(exact(run.lr), Role.RATE))
        planner.label(f"{name}_end", "training.label_end", run=planner.labels[f"{name}_run"], value=own[value])
    planner.label("right")
    label_the_key(planner)
