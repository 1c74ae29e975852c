"""From scores to probabilities to classes, and the boundary's way into place."""

import math
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from gdcore import AnyFit, InputError, Outcome
from gdcore.analysis.accuracy import settled_from, slide
from gdcore.analysis.generalisation import has_units, telling_steps
from gdcore.arrays import Array
from gdcore.models.activations import sigmoid
from gdplan.explainers.explainer import LINEAR
from gdplan.geometry.plots.chart import THREE_DIGITS, Across, Chart
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import count
from gdplan.language.numerals import NumberStyle, to_decimals
from gdplan.language.phrases import Formula, Phrase, column_name, number
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.plans.threshold import Threshold, say_threshold
from gdplan.row_colours import VALIDATION, class_role
from gdplan.working.network.softmax import Softmax, worked_rows

TELLING_SPREAD = 0.8  # of the rows' scores: with less, they would all stand in one place
SLOW_STEPS = 3
FAR_SCORE = 12  # on a much longer axis, the sigmoid would look like a step
SHADED_SPREAD = 200  # of the scores: with more, the paler shades are too thin to see
HAIR = 0.01  # of the scores' spread: a shorter slide of the boundary cannot be seen
LOPSIDED = 0.75  # of the rows: with so many in one class, any accuracy sounds good
LEARNED = 0.2  # of the rows that always choosing the commonest class gets wrong: what a fit must win, to be of use
SURER = 0.9  # of its loss when the accuracy settled: what a descent must get below to have learned more


@dataclass(frozen=True, eq=False)
class Course:
    """Fits in a row, with the accuracy and the loss of each: charted, and written out."""

    params: Array
    accuracy: Chart
    loss: Chart
    written: tuple[list[str], list[str]]


@dataclass(frozen=True, eq=False)
class BoundaryPlan(Plan):
    scatter: Scatter
    steps: np.ndarray  # those of the descent's course
    descent: Course
    guess: int  # the stage of that course at which the model is explained
    slow: int  # the stage up to which steps are taken one by one
    settled: int  # the stage at which the descent waits, since its accuracy has all but stopped changing
    slide: Course
    row: int  # that is followed
    pulling: int  # the row whose gap is worked out
    reach: float  # of the scores that are drawn in their true places
    softmax: list[Softmax]  # for three or more classes
    formulas: dict[str, Formula]
    threshold: Threshold | None
    final_reach: float  # as `reach`, for the fit at which the descent ends


def plan(planner: Planner) -> BoundaryPlan:
    run, script = planner.run, planner.script
    fit, trajectory = run.on_rows.fit, run.trajectory
    if not fit.classes:
        raise InputError("The scene boundary is about classes. It needs --loss logistic, and a y that names a class.")
    steps = telling_steps(trajectory.steps)
    descent = _course(planner, trajectory.params[steps], Across.by_powers(steps, script("boundary.label_steps")))
    scatter = replace(planner.scatter(trajectory.params[-1]), decides=True)
    guess = _guess(fit, descent.params, scatter.rows)
    params = descent.params[guess]
    planner.script = script = copy(script)
    script.values = script.values | {name: _class_name(scatter, value) for value, name in enumerate(("no", "yes"))}

    things = script("boundary.label_things", "penguins" if run.lesson.data == "penguins" else "")
    planner.say("rows", "classes" if fit.classes > 2 else "", _columns(fit), count=count(fit.classes), things=things)
    if guess:
        planner.say("ahead", "" if fit.scores(trajectory.params[0]).any() else "zeros", step=count(steps[guess]))
    softmax = worked_rows(fit, params, scatter.rows) if fit.classes > 2 else []
    row = (
        _say_softmax(planner, scatter, softmax)
        if softmax
        else _say_sigmoid(planner, scatter, params, is_start=not guess)
    )
    _say_boundary(planner, scatter, params, descent.written[0][guess], is_start=not guess)
    points = slide(fit, params)
    name = script("boundary.label_slide", name=run.explainer.symbol(fit.size - 1, Role.INK))
    sliding = _course(planner, points, Across(points[:, -1] - params[-1], name), from_zero=False)
    is_slight = scatter.kind != "lanes" and np.ptp(points[:, -1]) < HAIR * fit.scores(params, scatter.rows).std()
    _say_why(planner, is_slight=is_slight)
    pulling = row if softmax else _say_pulls(planner, scatter, params)
    slow = min(SLOW_STEPS, trajectory.steps) if fit.size < 20 else 0
    settled = _say_descent(planner, scatter, steps, descent, slow)
    threshold = None if _mishap(planner) else say_threshold(planner, scatter, descent.params[-1])
    for label in ("name", "probability", "cost", "sum", "chance", "scores", "own"):
        planner.label(label)
    planner.label("mean", value=number(THREE_DIGITS(float(fit.data_loss(params))), Role.LOSS))
    reach = _reach(planner, "score", fit.scores(params, scatter.rows))
    final_reach = _reach(planner, "final_score", fit.scores(descent.params[-1], scatter.rows)) if threshold else 0.0
    notes = planner.notes(coordinates=False)
    frame = planner.frame([note for note in notes if fit.classes > 2 or note != _classes_note(planner)])
    return BoundaryPlan(
        frame,
        scatter=scatter,
        steps=steps,
        descent=descent,
        guess=guess,
        slow=slow,
        settled=settled,
        slide=sliding,
        row=row,
        pulling=pulling,
        reach=reach,
        softmax=softmax,
        formulas=_formulas(planner),
        threshold=threshold,
        final_reach=final_reach,
    )


def percent(share: float, rows: int) -> str:
    """With enough digits to tell one row from the next."""
    return to_decimals(100 * share, math.ceil(math.log10(rows)) - 2) + "%"


def _course(planner: Planner, params: Array, across: Across, *, from_zero: bool = True) -> Course:
    fit, script = planner.run.on_rows.fit, planner.script
    accuracies, losses = fit.accuracy(params), fit.value(params)
    titles = script("label.total"), script("boundary.label_logarithmic")
    return Course(
        params,
        Chart.of(
            replace(across, title=()) if from_zero else across,
            [100 * accuracies],
            script("boundary.label_accuracy"),
            ceiling=100,
        ),
        Chart.of_losses(across, [losses], titles) if from_zero else Chart.of(across, [losses], titles[0]),
        ([percent(each, fit.rows) for each in accuracies], [_loss_style(losses, from_zero)(each) for each in losses]),
    )


def _reach(planner: Planner, title: str, scores: Array) -> float:
    """A few far rows stand at the ends of the sigmoid's axis, whose title then says so."""
    sizes = np.abs(scores)
    limit = max(FAR_SCORE, math.ceil(np.quantile(sizes, 0.85)))
    is_limited = scores.ndim == 1 and sizes.max() >= 1.3 * limit
    planner.label(title, "boundary.label_score_limited" if is_limited else "boundary.label_score", limit=count(limit))
    return limit if is_limited else float(sizes.max())


def _loss_style(losses: Array, from_zero: bool) -> NumberStyle:
    """A slide changes the loss only a little, so it needs more digits."""
    return THREE_DIGITS if from_zero else NumberStyle.resolving(np.ptp(losses) / 20 or 1e-3, losses.max())


def _guess(fit: AnyFit, params: Array, rows: np.ndarray) -> int:
    """The start, unless it scores all rows alike; then the first stage that tells some of them apart."""
    x, spreads = fit.data.x[rows], []
    for stage, point in enumerate(params):
        divides = np.ptp(fit.predicted_classes(point, x)) > 0
        spreads.append(fit.scores(point, rows).std(axis=0).max() if divides else 0.0)
        if spreads[-1] >= TELLING_SPREAD:
            return stage
    if any(spreads):
        return int(np.argmax(spreads))
    return len(params) - 1 if _is_blind(fit, params[0]) and not _is_blind(fit, params[-1]) else 0


def _is_blind(fit: AnyFit, params: Array) -> bool:
    """Whether it scores every row alike."""
    return not np.ptp(fit.scores(params), axis=0).any()


def _columns(fit: AnyFit) -> str:
    return ("one", "pair", "several")[min(fit.data.columns, 3) - 1]


def _class_name(scatter: Scatter, value: int) -> Phrase:
    return tuple(replace(span, role=class_role(value)) for span in scatter.class_names[value])


def _classes_note(planner: Planner) -> Phrase:
    """The key says it here."""
    no, yes = map(column_name, planner.run.on_rows.fit.data.class_names[:2])
    return planner.script("note.classes", no=no, yes=yes)


def _model(fit: AnyFit) -> str:
    return "units" if has_units(fit) else "powers" if fit.degree > 1 else ""


def _say_sigmoid(planner: Planner, scatter: Scatter, params: Array, *, is_start: bool) -> int:
    fit, rows = scatter.fit, scatter.rows
    scores = fit.scores(params, rows)
    # Of the rows whose probability follows from the score as it is written, one that is fairly sure.
    differs = np.round(sigmoid(scores), 2) != np.round(sigmoid(np.round(scores, 2)), 2)
    chosen = int((np.abs(scores - 1.4) + 100 * differs).argmin())
    score = number(to_decimals(scores[chosen], 2))
    chance = number(to_decimals(sigmoid(scores)[chosen], 2), Role.PREDICTION)
    planner.say("score", _model(fit) or ("guessed" if is_start else ""))
    planner.say("sigmoid")
    planner.say("probability", score=score, chance=chance)
    planner.label("row", score=score, chance=chance)
    planner.say("decide")
    return int(rows[chosen])


def _say_softmax(planner: Planner, scatter: Scatter, worked: list[Softmax]) -> int:
    planner.say("scores", _model(scatter.fit))
    planner.say("powers")
    planner.say("softmax")
    if len(worked) > 1:
        planner.say("another", winner=_class_name(scatter, worked[1].winner))
    return worked[0].row


def _say_boundary(planner: Planner, scatter: Scatter, params: Array, accuracy: str, *, is_start: bool) -> None:
    fit = scatter.fit
    predicted, bends = fit.predicted_classes(params, fit.data.x), scatter.bends
    shape = {
        "one": "points" if bends or fit.classes > 2 else "point",
        "pair": "curved" if bends else "straight",
        "several": "bent" if bends else "flat",
    }[_columns(fit)]
    if np.ptp(predicted):
        planner.ask("ask_shape", "regions" if fit.classes > 2 and shape != "points" else _columns(fit))
    variants = (f"{shape}_regions" if fit.classes > 2 else "", shape) if np.ptp(predicted) else ("beyond",)
    is_blind = _is_blind(fit, params)
    planner.say("boundary", *(("blind",) if is_blind else variants))
    if scatter.kind != "lanes" and not is_blind and np.ptp(fit.scores(params)) < SHADED_SPREAD:
        planner.say("shades")
    wrong = int((predicted != fit.data.y).sum())
    planner.say(
        "wrong", ("first" if is_start else "") if wrong else "none", wrong=count(wrong), accuracy=number(accuracy)
    )


def _say_why(planner: Planner, *, is_slight: bool) -> None:
    fit = planner.run.on_rows.fit
    planner.ask("ask_slide")
    planner.say("stairs", "slight" if is_slight else "")
    planner.say("cost")
    planner.say("mean", "penalised" if fit.penalty else "")
    planner.say("slope")


def _say_pulls(planner: Planner, scatter: Scatter, params: Array) -> int:
    """Returns a row that is fairly wrong, or else the nearest to that."""
    fit, rows = scatter.fit, scatter.rows
    chances, actual = sigmoid(fit.scores(params, rows)).round(2), fit.data.y[rows]
    gaps = chances - actual
    chosen = int(np.abs(np.abs(gaps) - 0.8).argmin())
    planner.ask("ask_pull")
    planner.say("pull")
    planner.say("gradient", "units" if has_units(fit) else "")
    planner.label(
        "gap",
        chance=number(to_decimals(chances[chosen], 2), Role.PREDICTION),
        actual=count(int(actual[chosen])),
        gap=number(to_decimals(gaps[chosen], 2), Role.ERROR),
    )
    return int(rows[chosen])


def _mishap(planner: Planner) -> str:
    return {Outcome.DIVERGED: "diverged", Outcome.THROWN: "thrown"}.get(planner.run.outcome, "")


def _say_descent(planner: Planner, scatter: Scatter, steps: np.ndarray, descent: Course, slow: int) -> int:
    run, fit, last = planner.run, planner.run.on_rows.fit, len(steps) - 1
    accuracies, losses = descent.accuracy.heights[0] / 100, run.trajectory.losses[steps]
    mishap, ends = _mishap(planner), descent.params[-1]
    settled = max(settled_from(accuracies, fit.rows), slow)
    # Surer: the rows that it gets right are, on the whole, given more probability.
    if (
        mishap
        or losses[-1] > SURER * losses[settled]
        or _sureness(fit, ends) <= _sureness(fit, descent.params[settled])
    ):
        settled = last
    planner.say("start", "" if fit.scores(descent.params[0]).any() else "zeros")
    if slow:
        planner.say("steps", "pulled" if "pull" in planner.beats else "")
    commonest = int(np.bincount(fit.data.y.astype(int)).argmax())
    baseline = float(np.mean(fit.data.y == commonest))
    learns = accuracies[-1] - baseline > LEARNED * (1 - baseline)
    improves = learns and accuracies[settled] > accuracies[0] and losses[settled] < losses[0]
    moves = "" if run.on_rows.view != "boundary" else "bends" if _model(fit) else "turns"
    if settled > slow:
        planner.say("descent", mishap or (moves if improves else "level"))
    if settled < last:
        before, after = (number(descent.written[1][stage], Role.LOSS) for stage in (settled, last))
        planner.ask("ask_settled", step=count(steps[settled]))
        planner.say("surer", before=before, after=after)
    wrong = round(fit.rows * (1 - accuracies[-1]))
    is_best = run.outcome.arrived and fit.optimum.exists
    ending = mishap or ("all" if not wrong else "best" if is_best else "")
    planner.say("result", ending, accuracy=number(descent.written[0][-1]), wrong=count(wrong))
    if not mishap and (ignored := _never_chosen(fit, ends)) is not None:
        planner.say("ignored", name=_class_name(scatter, ignored))
    if not mishap and wrong and (baseline >= LOPSIDED or not learns):
        planner.say("baseline", name=_class_name(scatter, commonest), accuracy=number(percent(baseline, fit.rows)))
    if fit.validation and mishap != "diverged":
        share = percent(float(fit.validation_accuracy(ends)), fit.validation.rows)
        planner.say("unseen", accuracy=number(share, VALIDATION), aside=count(fit.validation.rows))
    return settled


def _never_chosen(fit: AnyFit, params: Array) -> int | None:
    """The commonest class that the fit gives to no row, if there is one."""
    sizes = np.bincount(fit.data.y.astype(int), minlength=fit.classes)
    sizes[fit.predicted_classes(params, fit.data.x).astype(int)] = 0
    return int(sizes.argmax()) if sizes.any() else None


def _sureness(fit: AnyFit, params: Array) -> float:
    """The mean probability of the class that is chosen."""
    chances = fit.predictions(params)
    return float((chances.max(axis=1) if fit.classes > 2 else np.maximum(chances, 1 - chances)).mean())


def _formulas(planner: Planner) -> dict[str, Formula]:
    run = planner.run
    templates = {"sigmoid": "sigma({z}) = frac(1, 1 + exp(-{z}))", "power": "exp({z})"}
    if LINEAR in run.explainer.offers:
        templates["sum"] = "{z} = " + run.linear.score()
    return {name: planner.formula(template) for name, template in templates.items()}
