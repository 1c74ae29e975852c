"""The raw valley turns into a round bowl as x is standardised."""

from dataclasses import dataclass

import numpy as np

from gdcore import InputError, LineFit, Trajectory
from gdcore.analysis.automatic import automatic_lr, automatic_start
from gdcore.analysis.outcome import steps_to_get_down
from gdcore.arrays import round_significant
from gdcore.descent.method import Method
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.maps.rings import ringed
from gdplan.language.named_values import counted_steps
from gdplan.language.numerals import exact
from gdplan.language.phrases import number
from gdplan.plan import Plan, Planner
from gdplan.run import Run

LONGEST, EFFORT = 20_000, 2e7
ASPECT = 1.7  # between a map's two shapes: alone, and beside the other
SIDES = ("raw", "scaled")


@dataclass(frozen=True, eq=False)
class ScalingPlan(Plan):
    """Each pair is (raw, standardised)."""

    landscapes: tuple[Landscape, ...]
    trajectories: tuple[Trajectory, ...]


def plan(planner: Planner) -> ScalingPlan:
    run, lesson = planner.run, planner.run.lesson
    if not lesson.intercept:
        raise InputError("The scene scaling needs an intercept: without one, standardising x changes the model.")
    pair = run.pair if len(run.linear.weights) < 2 else run.two_weights
    raw, scaled = (run.linear.narrowed(pair, scale=scale, ridge=0, lasso=0) for scale in ("none", "standard"))
    held = raw.size < len(raw.model.held)
    planner = planner.on_fit(raw)
    script = planner.script
    if not raw.optimum.exists:
        raise InputError(
            "The scene scaling counts the steps to the minimum, and these classes separate, so there is none."
        )
    start = automatic_start(scaled)
    line = scaled.line(start)
    starts = (np.append(line.weights, line.intercept)[scaled.model.moving], start)  # the same slopes in both

    runs, counts = zip(*(_descent(fit, each) for fit, each in zip((raw, scaled), starts, strict=True)), strict=True)
    plain = lesson.model_copy(update={"window": None, "levels": None, "plane": None})
    shown = [Run(plain, each).flat for each in runs]
    landscapes = tuple(ringed(each, ASPECT, narrow=12).with_levels(ASPECT, 11) for each in shown)
    stretches = [np.sqrt(fit.curvature.condition) for fit in (raw, scaled)]
    helps = stretches[0] > 1.5 * stretches[1]
    planner.say(
        "valley",
        "round" if not helps else "" if landscapes[0].one_scale else "stretched",
        ratio=number(exact(round_significant(stretches[0], 2))),
    )
    for side, trajectory, steps in zip(SIDES, runs, counts, strict=True):
        if side == "scaled":
            planner.say("standardise", "same" if not helps else "" if stretches[1] < 1.1 else "rounder")
            planner.ask("ask_steps")
        count = counted_steps(script, trajectory.steps)
        planner.say(side, "" if steps < np.inf else "unfinished", count=count)
        planner.label(side, rate=number(exact(trajectory.lr)))
        planner.label(
            f"{side}_steps", "scaling.label_steps" if steps < np.inf else "scaling.label_unfinished", count=count
        )
    planner.say("compare")
    notes = [] if all(each.one_scale for each in landscapes) else [script("scaling.note_scales")]
    frame = planner.frame([*notes, *([script("scaling.note_held")] if held else [])])
    return ScalingPlan(frame, landscapes, tuple(each.trajectory for each in shown))


def _descent(fit: LineFit, start: np.ndarray) -> tuple[Trajectory, float]:
    """Plain descent at the automatic rate, up to the step at which it is down."""
    rate = automatic_lr(fit, start)
    for budget in (1000, int(np.clip(EFFORT / fit.effort, 1000, LONGEST))):
        trial = Trajectory.of(fit, Method(), rate, start, budget)
        if (steps := steps_to_get_down(trial, 1e-4 if fit.smooth else 2e-3)) < np.inf:
            return Trajectory.of(fit, Method(), rate, start, max(int(steps), 1)), steps
    return trial, np.inf
