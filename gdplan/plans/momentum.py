"""Plain descent in a ravine, and three ways through it: momentum, a rate per parameter, and Adam."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gdcore import InputError, Trajectory
from gdcore.analysis.automatic import automatic_start
from gdcore.analysis.trials import round_up
from gdcore.arrays import Array, lengths_of, round_significant, round_within
from gdcore.descent.method import Method
from gdcore.landscape.field import Field
from gdcore.optimisers import Adam, Momentum, Optimiser, RMSProp
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.maps.ravine import FINISH, Lap, Pose, Ravine, most_telling_pair
from gdplan.geometry.maps.rings import ringed
from gdplan.language.named_values import count, counted_steps
from gdplan.language.notation import letter
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import Formula, Phrase, number
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.plans.contour import aspect_of
from gdplan.run import Run
from gdplan.working.update_rules import RULES

RUNNERS = ("gd", "momentum", "rmsprop", "adam")
LABELS = ("across", "along", "carried", "fresh", "finish", "aligned", "slanted", "tally", "one_axis", "other_axis")
SUMMED, REMEMBERED, BOLD_STEPS, HEAVY_STEPS = 10, 3, 10, 45
LONG_ENOUGH = 150  # steps, for the swings of the usual momentum to die away
HEAVY = 0.95  # a momentum that is too much for such a ravine
ZIGZAGGING = (0.85, 0.985)  # the shares of its limit between which a rate shows the zigzag, and gets through
PATIENCE = 3000  # steps, for a rate below those
UNSCALED = ("gd", "momentum", "nesterov")  # the rules whose rate multiplies the gradient itself
MUCH = 1.5  # times as many steps


@dataclass(frozen=True, eq=False)
class MomentumPlan(Plan):
    ravine: Ravine
    field: Field
    overview: Landscape | None  # the whole map, where the ravine is a close look at its minimum
    poses: tuple[Pose, ...]  # in the order that they are shown: the last two lie along an axis, and at a slant
    #: The four runners, the two that are too `bold` and too `heavy`, and `rmsprop_slanted` and `adam_slanted`.
    #: Also `own`: plain descent at the lesson's rate, where the story needs another.
    laps: Mapping[str, Lap]
    summed: int  # how many plain steps are taken apart
    beta: float
    remembered: range  # the steps of momentum whose working is shown, by where they lead
    first_gradient: Array  # on the axes that the ravine lies along
    rules: Mapping[str, tuple[Formula, ...]]


def plan(planner: Planner) -> MomentumPlan:
    planner, ravine = _on_a_ravine(planner)
    run, own = planner.run, ravine.own
    if ravine.is_reshaped:
        poses: tuple[Pose, ...] = (own, Pose(0.0), Pose(np.pi / 4))
    else:
        poses = (own, Pose(0.0), own) if ravine.is_slanted else (own, Pose(np.pi / 4))
    seen = run.whole.plain if run.lesson.plain_scene else run.whole  # the descent whose rate the viewer knows
    given = seen.trajectory.lr if seen.lesson.optimizer in UNSCALED else None
    laps, runs = _descents(ravine, poses[-2], poses[-1], run.lesson.momentum, None if ravine.is_reshaped else given)
    beta = vars(runs["momentum"].method.optimiser)["momentum"]
    # An even number, and few enough to leave room for their sums.
    way_left = laps["gd"].points[: SUMMED + 1, 0] / ravine.start[0]
    summed = max(4, (int(np.count_nonzero(way_left > 0.62)) - 1) // 2 * 2)
    gradient = runs["rmsprop"].gradients[0]

    _say_ground(planner, ravine)
    if given:
        _say_given_rate(planner, ravine, laps, given)
    _say_problem(planner, laps, summed)
    _say_momentum(planner, laps, beta)
    _say_scaling(planner, ravine, laps, gradient)
    _label_memories(planner, runs)
    for name in RUNNERS:
        planner.label(name, f"optimizer.{name}")
        planner.label(f"{name}_rate", "learning-rate.label_rate", rate=_rate(laps[name]))
    for name in LABELS:
        planner.label(name)
    planner.label("compared", "momentum.label_reshaped" if ravine.is_reshaped else "momentum.label_turned")

    notes = planner.notes(rows=False)
    if run.whole.objective.size > 2:
        notes[0] = planner.script("momentum.note_held")
    return MomentumPlan(
        planner.frame(notes),
        ravine=ravine,
        field=ravine.field(),
        overview=ringed(run, aspect_of(run)) if _has_overview(run, ravine) else None,
        poses=poses,
        laps=laps,
        summed=summed,
        beta=beta,
        remembered=_clearest_steps(laps["momentum"], beta),
        first_gradient=gradient,
        rules={name: tuple(planner.formula(line.assignment) for line in RULES[name]) for name in RUNNERS},
    )


def _on_a_ravine(planner: Planner) -> tuple[Planner, Ravine]:
    """Of many parameters, two move. Those that the lesson names, or else those with the best ravine."""
    run = planner.run.whole
    problem = run.objective
    if problem.charted and not problem.optimum.exists:
        way_out = " A small penalty, as in --ridge 0.01, gives it one." if problem.rows else ""
        raise InputError(f"The scene momentum needs a loss with a minimum, and none was found here.{way_out}")
    if problem.size > 2 and run.lesson.plane in (None, "path"):
        names = tuple(problem.names[axis] for axis in most_telling_pair(problem))
        planner = planner.about(Run(run.lesson.model_copy(update={"plane": names}), run.trajectory).flat)
    is_smooth = problem.smooth if problem.charted else run.on_rows.fit.loss.shape not in ("absolute", "huber")
    ravine = None
    if is_smooth and problem.shrinkage is None:
        is_chosen = not np.array_equal(run.start, automatic_start(problem, run.lesson.seed))
        ravine = Ravine.of(planner.run.objective, planner.run.start, insist=is_chosen or bool(problem.home))
    if not ravine:
        raise InputError(
            "The scene momentum needs a loss that is rounded at its minimum, as mse is, and this one is sharp or flat "
            "there. The scene race compares the same optimisers on any ground."
        )
    return planner, ravine


def _has_overview(run: Run, ravine: Ravine) -> bool:
    return bool(ravine.is_close_up and run.whole.objective.home)


def _descents(
    ravine: Ravine, aligned: Pose, slanted: Pose, beta: float | None, given: float | None
) -> tuple[dict[str, Lap], dict[str, Trajectory]]:
    """Plain descent gets the lesson's rate if it zigzags there, or else one near its best. Momentum gets the same.

    Neither cares how the ravine lies. RMSProp and Adam do, so their rates are tuned for each pose.
    """
    steep, flat = ravine.ground.curvature.values.tolist()
    limit = 2 / steep
    lr = round_within(min(0.955 * limit, 2 / (steep + flat)), 0.012 * limit)
    if given and ZIGZAGGING[0] <= given / limit <= ZIGZAGGING[1]:
        lr = given
    if beta is None:  # a little under that at which it begins to swing along the ravine
        beta = round((1 - np.sqrt(lr * flat)) ** 2 - 0.03, 1)
    budget = _budget(lr, steep, flat)
    momentum, adam, longer = Momentum(float(beta)), Adam(float(beta)), max(budget, LONG_ENOUGH)
    entries = {
        "gd": (aligned, Optimiser(), lr, budget),
        "bold": (aligned, Optimiser(), round_within(1.055 * limit, 0.02 * limit), BOLD_STEPS),
        "momentum": (aligned, momentum, lr, longer),
        "heavy": (aligned, Momentum(HEAVY), lr, HEAVY_STEPS),
    }
    if given and given != lr:
        steps = min(_budget(given, steep, flat), PATIENCE) if given < lr else BOLD_STEPS
        entries["own"] = aligned, Optimiser(), given, steps
    for suffix, pose in (("", aligned), ("_slanted", slanted)):
        for rule, steps in ((RMSProp(), budget), (adam, longer if beta > 0.8 else budget)):
            entries[rule.name + suffix] = pose, rule, ravine.best_rate(pose, rule, steps), steps
    done = {
        name: ravine.descended(pose, Method(rule), rate, steps) for name, (pose, rule, rate, steps) in entries.items()
    }
    laps = {name: lap for name, (lap, _) in done.items()}
    heavy = laps["heavy"].points
    laps["heavy"] = Lap(heavy[: int((heavy[:, 0] / heavy[0, 0]).argmin()) + 2], lr, None)  # until it turns back
    return laps, {name: run for name, (_, run) in done.items()}


def _budget(lr: float, steep: float, flat: float) -> int:
    """Ample for plain descent to finish in, by the direction in which it is slowest."""
    slowest = max(np.log1p(-lr * flat), np.log(max(lr * steep - 1, 1e-9)))
    return round_up(1.8 * np.log(FINISH) / slowest)


def _clearest_steps(lap: Lap, beta: float) -> range:
    """A few in a row, well before the finish, and in view if they can be. In the last, both parts are long."""
    moves = np.diff(lap.points, axis=0)
    carried, fresh = beta * moves[:-1], moves[1:] - beta * moves[:-1]
    in_view = np.abs(lap.points[1:-1] + carried)[:, 1] < 1.2 * abs(lap.points[0, 1])
    early = np.logical_and.accumulate(lap.points[1:-1, 0] / lap.points[0, 0] > 0.3)
    clarity = np.minimum(lengths_of(carried), lengths_of(fresh))
    last = max(
        range(REMEMBERED - 1, int(early.sum())),
        key=lambda each: (in_view[each], in_view[each + 1 - REMEMBERED : each].sum(), clarity[each]),
        default=min(REMEMBERED, len(carried)) - 1,
    )
    return range(max(last + 3 - REMEMBERED, 2), last + 3)


def _say_ground(planner: Planner, ravine: Ravine) -> None:
    length = number(numeral(round_significant(np.sqrt(ravine.own_condition), 2), 2))
    if _has_overview(planner.run, ravine):
        planner.say("closer")
    if ravine.is_reshaped:
        is_round = ravine.own.width > 1
        shape = "narrow" if not is_round else "round" if ravine.own_condition < 2 else "oval"
        planner.say("ravine", shape, length=length)
        planner.say("reshape", "narrower" if is_round else "wider")
    else:
        planner.say("ravine", "close" if ravine.is_close_up else "", length=length)


def _say_given_rate(planner: Planner, ravine: Ravine, laps: Mapping[str, Lap], given: float) -> None:
    """Where the rest of the scene does not run at it."""
    rate, other = number(exact(given), Role.RATE), _rate(laps["gd"])
    if ravine.is_reshaped and planner.run.whole.chosen_lr and given != laps["gd"].lr:
        planner.say("own", "reshaped", rate=rate, other=other)
    elif own := laps.get("own"):
        if given < laps["gd"].lr:
            variant = "" if own.finish else "never"
        else:
            variant = "climbs" if given * ravine.ground.curvature.highest > 2 + 1e-9 else "brink"
        planner.say("own", variant, count=counted_steps(planner.script, own.steps), rate=rate, other=other)
        planner.label("own", "learning-rate.label_rate", rate=rate)


def _say_problem(planner: Planner, laps: Mapping[str, Lap], summed: int) -> None:
    plain = laps["gd"]
    planner.say("zigzag")
    planner.say("crawl", "" if plain.finish else "never", count=counted_steps(planner.script, plain.steps))
    planner.ask("ask_rate", rate=_rate(plain), larger=_rate(laps["bold"]))
    planner.say("bolder", larger=_rate(laps["bold"]))
    planner.label("bold", "learning-rate.label_rate", rate=_rate(laps["bold"]))
    planner.say("parts")
    planner.ask("ask_sum", count=counted_steps(planner.script, summed))
    moves = np.diff(plain.points[: summed + 1], axis=0)
    kept = [count(round(share)) for share in 100 * np.abs(moves.sum(axis=0)) / np.abs(moves).sum(axis=0)]
    planner.say("sum")
    planner.label("along_sum", "momentum.label_kept", way=planner.script("momentum.label_along"), share=kept[0])
    planner.label("across_sum", "momentum.label_kept", way=planner.script("momentum.label_across"), share=kept[1])


def _say_momentum(planner: Planner, laps: Mapping[str, Lap], beta: float) -> None:
    planner.say("velocity")
    planner.say("memory", share=number(exact(100 * beta)))
    _compare(planner, "momentum", laps["momentum"], laps["gd"])
    heavy, way = laps["heavy"], laps["heavy"].points[0, 0]
    if beta < 0.9 and (heavy.points[:, 0] / way).min() < -5 * FINISH:
        planner.say("heavy", share=number(exact(100 * HEAVY)))
    for name, value in (("heavy", HEAVY), ("beta", beta)):
        planner.labels[name] = planner.script.exactly("rule.settings", value=number(exact(value)))


def _say_scaling(planner: Planner, ravine: Ravine, laps: Mapping[str, Lap], gradient: Array) -> None:
    if ravine.is_slanted:
        planner.say("align")
    gentle, steep = np.abs(gradient)
    ratio = number(numeral(round_significant(steep / max(gentle, 1e-3 * steep), 2), 2))
    planner.say("uneven", "again" if ravine.is_slanted else "", ratio=ratio)
    planner.label("steep", ratio=ratio)
    planner.label("gentle")
    planner.label("equal")
    planner.label("gradient", g=planner.script.values.get("g_symbol", letter("g")))
    planner.say("divide")
    plain, rmsprop, adam = laps["gd"], laps["rmsprop"], laps["adam"]
    _compare(planner, "rmsprop", rmsprop, plain)
    planner.say("both")
    planner.say("hats")
    _compare(planner, "adam", adam, plain)
    back = "back" if ravine.is_slanted else ""
    planner.ask("ask_turn", back)
    planner.say("turn", back)
    slanted, adam_slanted = laps["rmsprop_slanted"], laps["adam_slanted"]
    suffers = _against(rmsprop, slanted) == "faster"
    variant = "never" if not slanted.finish else "" if suffers else "copes"
    _compare(planner, "mixed", slanted, rmsprop, variant)
    slowed = _against(adam, adam_slanted) == "faster"
    rescued = slowed and adam_slanted.finish and adam_slanted.steps < min(slanted.steps, plain.steps)
    variant = "rescued" if rescued else "" if adam_slanted.finish else "never"
    _compare(planner, "again", adam_slanted, plain, variant)
    helps = all(_against(each, plain) == "faster" for each in (laps["momentum"], rmsprop, adam))
    planner.say("result", "" if helps and suffers else "mixed")


def _label_memories(planner: Planner, runs: Mapping[str, Trajectory]) -> None:
    """The values of each β in RMSProp's and Adam's formulas."""
    rmsprop, adam = (vars(runs[name].method.optimiser) for name in ("rmsprop", "adam"))
    planner.labels["rmsprop_beta"] = planner.script.exactly("rule.settings", value=number(exact(rmsprop["beta2"])))
    planner.labels["adam_beta"] = planner.script.exactly(
        "rule.settings_adam", value=number(exact(adam["momentum"])), other=number(exact(adam["beta2"]))
    )


def _against(lap: Lap, other: Lap) -> str:
    if not lap.finish:
        return "never"
    return "faster" if not other.finish or MUCH * lap.finish <= other.finish else "little"


def _compare(planner: Planner, beat: str, lap: Lap, other: Lap, variant: str | None = None) -> None:
    variant = _against(lap, other) if variant is None else variant
    planner.say(beat, variant, count=counted_steps(planner.script, lap.steps), other=count(other.steps))


def _rate(lap: Lap) -> Phrase:
    return number(exact(lap.lr), Role.RATE)
