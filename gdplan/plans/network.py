"""What a network is: where a line fails, one unit, how units add up, and one row's way through."""

from dataclasses import dataclass, replace

import numpy as np

import gdcore
from gdcore import AnyFit, InputError, LineFit, NetworkFit, SoftmaxFit
from gdcore.analysis.generalisation import FAINT_RIDGE
from gdcore.arrays import Array, magnitude
from gdcore.models.network import Place
from gdplan.geometry.network.wiring import Wiring, influence
from gdplan.geometry.plots.scatter import Scatter, kind_for
from gdplan.language.named_values import count
from gdplan.language.numerals import exact, numeral, to_decimals
from gdplan.language.phrases import Formula, Phrase, column_name, number
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.trials.reruns import at_automatic_rate, lowest_point
from gdplan.working.arithmetic import column_style, reading_effort
from gdplan.working.network.backprop import output, weight
from gdplan.working.network.forward import BIAS, OTHER_INPUTS, SUM, Forward
from gdplan.working.network.spotlight import Spotlight, Writer, outputs_in, rescaling

MOST_UNITS = 6  # in a column, where each must hold a number
CANDIDATES = 10  # rows, of which the one with the shortest numbers is followed
WORTH_IT = 0.12  # the share of the line's misses that a network must save, for the line to be said to fail
#: What it must save too, of the rows or of y's spread. With few rows to a parameter, it saves much by fitting noise.
BY_CHANCE = 0.03, 0.1
FEW_STEPS = 20
UNTRAINED = 0.9  # of the loss of a guess that ignores x


@dataclass(frozen=True, eq=False)
class NetworkPlan(Plan):
    params: Array  # of the trained network
    wiring: Wiring
    scatter: Scatter
    glimpse: Scatter | None  # of too many x columns to draw: those that count for most
    line: Scatter
    line_params: Array
    unit: int  # of the first layer: the one that is looked at alone
    unit_formulas: tuple[Formula, Formula]  # its sum, and its bend
    wire_names: tuple[Phrase, ...]
    row: int
    outputs: list[list[str]]
    working: Spotlight


def plan(planner: Planner) -> NetworkPlan:
    fit = planner.run.layered.fit
    params, own_run = _trained(planner)
    wiring, scatter = Wiring.of(planner, params, most=MOST_UNITS), planner.scatter(params, 0.3)
    line, line_params = _best_line(fit)
    first = wiring.columns[1]
    unit = max(first.units, key=influence(fit, params, 0).__getitem__)
    forwards = (
        Forward.of(fit, params, row, unit, wiring.units) for row in _plain_rows(fit, params, scatter.rows, unit)
    )
    forward = min(
        forwards, key=lambda each: (_idle(fit, params, each.row, first.units), reading_effort(each.shown.values()))
    )
    writer = Writer(planner, forward.shown)
    _say(writer, wiring, forward, params, (_misses(line, line_params), _misses(fit, params)))
    notes = [*wiring.notes, *([] if own_run else [planner.script("network.note_other_run")])]
    return NetworkPlan(
        planner.frame([*notes, *planner.notes(penalties=False)]),
        params=params,
        wiring=wiring,
        scatter=scatter,
        glimpse=_glimpse(planner) if fit.data.columns > 2 else None,
        line=replace(_scatter_of(planner, line, line_params), decides=bool(fit.classes)),
        line_params=line_params,
        unit=unit,
        unit_formulas=_unit_formulas(writer, wiring),
        wire_names=tuple(_weight_of(writer, each) for each in wiring.columns[0].units),
        row=forward.row,
        outputs=outputs_in(wiring, forward.shown),
        working=_working(writer, forward),
    )


def counted_rows(planner: Planner) -> Phrase:
    return planner.script("network.label_rows", "training" if planner.run.layered.fit.validation else "")


def label_the_key(planner: Planner) -> None:
    for sign in ("positive", "negative"):
        planner.label(sign, f"training.label_{sign}")
    planner.labels["bias"] = planner.script.exactly("word.bias")


def _trained(planner: Planner) -> tuple[Array, bool]:
    """The lowest point of the lesson's run; or, where that is short or has learnt next to nothing, of a better one."""
    trajectory, fit = planner.run.trajectory, planner.run.layered.fit
    if trajectory.steps < FEW_STEPS or trajectory.losses.min() > UNTRAINED * fit.uninformed_loss:
        other = at_automatic_rate(trajectory, fit.seeded_start(planner.run.lesson.seed))
        if other.losses.min() < UNTRAINED * trajectory.losses.min():
            return lowest_point(other), False
    return lowest_point(trajectory), True


def _best_line(fit: NetworkFit) -> tuple[AnyFit, Array]:
    try:
        return _linear_fit(fit, ridge=0.0)
    except InputError:  # columns that follow from others, or too few rows: no trouble to a network
        return _linear_fit(fit, ridge=FAINT_RIDGE)


def _linear_fit(fit: NetworkFit, ridge: float) -> tuple[AnyFit, Array]:
    if fit.classes > 2:
        softmax = SoftmaxFit(fit.data, "standard", ridge=ridge, validation=fit.validation)
        if softmax.optimum.exists:
            return softmax, softmax.optimum.params
        return softmax, gdcore.descend(softmax, lr=0.1, steps=600, optimizer="adam").params[-1]
    delta = fit.loss.delta * float(fit.y_scaling.spread[0])
    line = LineFit(fit.data, fit.loss.name, "standard", huber_delta=delta, ridge=ridge, validation=fit.validation)
    return line, line.optimum.params


def _scatter_of(planner: Planner, fit: AnyFit, params: Array) -> Scatter:
    recipe = planner.run.layered.recipe
    return Scatter.of(kind_for(fit), fit, planner.script, params[None], room=0.3, headroom=0, recipe=recipe)


def _glimpse(planner: Planner) -> Scatter:
    """Classes over two columns, or y over one: those that follow y most closely, if they have many values."""
    fit = planner.run.layered.fit
    data, targets = fit.data, fit.targets.reshape(fit.rows, -1)
    counts = np.abs((data.x - data.x.mean(axis=0)).T @ targets).sum(axis=1) / (data.x.std(axis=0) + 1e-300)
    ranked = sorted(range(data.columns), key=lambda each: (len(np.unique(data.x[:, each])) < 8, -counts[each]))
    kept = sorted(ranked[: 2 if fit.classes else 1])
    names = tuple(data.x_names[each] for each in kept)
    blank = NetworkFit(replace(data, x=data.x[:, kept], x_names=names, indicators=()), (), loss=fit.loss.name)
    scatter = _scatter_of(planner, blank, np.zeros(blank.size))
    return replace(scatter, x_title=column_name(names[0]), y_title=column_name((*names, data.y_name)[1]))


def _misses(fit: AnyFit, params: Array) -> float:
    """The number of rows in the wrong class, or the mean size of the errors."""
    data = fit.data
    if fit.classes:
        return float((fit.predicted_classes(params, data.x) != data.y).sum())
    return float(np.abs(fit.predict(params, data.x) - data.y).mean())


def _plain_rows(fit: NetworkFit, params: Array, rows: np.ndarray, unit: int) -> list[int]:
    """A few that are predicted fairly well, but not perfectly, and at which the unit is neither idle nor flat out."""
    sweep, errors = fit.sweep(params, rows), np.abs(fit.errors(params, rows)).reshape(len(rows), -1).max(axis=1)
    if fit.classes:
        errors = np.abs(np.log(errors + 1e-9) - np.log(0.04)) + np.where(errors < 0.5, 0, 50)
    else:
        errors = np.abs(errors - np.quantile(errors, 0.4))
    if fit.classes == 2:
        errors += np.where(fit.data.y[rows] == 1, 0, 25)
    errors += np.where(sweep.sources(1)[:, unit] == 0, np.ptp(errors) + 1, 0)
    good = np.argsort(errors, kind="stable")[: max(len(rows) // 8, 1)]
    unusual = np.abs(sweep.sums[0][:, unit] - 1) + np.where(np.abs(sweep.inputs).min(axis=1) < 0.15, 3, 0)
    return [int(row) for row in rows[good[np.argsort(unusual[good], kind="stable")[:CANDIDATES]]]]


def _idle(fit: NetworkFit, params: Array, row: int, units: tuple[int, ...]) -> bool:
    """Whether most of these units of the first layer give 0: short numbers, which show nothing."""
    return bool(np.mean(fit.sweep(params, np.array([row])).sources(1)[0, list(units)] == 0) > 0.5)


def _say(writer: Writer, wiring: Wiring, forward: Forward, params: Array, misses: tuple[float, float]) -> None:
    planner, fit, kind = writer.planner, wiring.fit, wiring.probes.kind
    task = "classes" if fit.classes else "number"
    ground = f"{task}_{kind}"
    style = column_style(misses, 2 - magnitude(misses[0] or misses[1]))
    line, own = (number(style(each), Role.ERROR) for each in misses)
    exact = misses[0] <= (0 if fit.classes else 1e-9 * fit.data.y.std())
    gain = misses[0] - misses[1]
    by_chance = np.clip(fit.size / (4 * fit.rows), *BY_CHANCE) * (fit.rows if fit.classes else fit.data.y.std())
    fails = gain > max(WORTH_IT * misses[0], by_chance)
    verdict = "exact" if exact else "fails" if fails else "near" if fit.classes and gain > misses[0] / 4 else "enough"
    bend = planner.script.exactly(f"network.label_{fit.model.activation.name}")
    planner.say("data", ground, task, counted=counted_rows(planner))
    planner.ask("ask_line", ground, task)
    planner.say("line", f"{verdict}_{ground}", f"{verdict}_{task}", misses=line)
    sums = wiring.probes.passed(params)[0][0][:, forward.unit]
    planner.say("unit", "uncreased" if kind == "map" and not sums.min() < 0 < sums.max() else kind)
    planner.say("bend", fit.model.activation.name)
    planner.say("layer", "lone" if fit.hidden[0] == 1 else "", width=count(fit.hidden[0]))
    planner.say("wires")
    if len(fit.hidden) > 1:
        planner.say("deeper")
    planner.ask("ask_add", "lone" if fit.hidden[-1] == 1 else "")
    planner.say("add", "several" if fit.classes > 2 else task)
    added = "perfect" if fit.classes and not misses[1] else f"same_{task}" if own == line else task
    planner.say("added", added, misses=own, before=line)
    planner.ask("ask_bends")
    planner.say("straight", "terms" if fit.degree > 1 else "")
    rescaled = rescaling(writer, forward.row, forward.sources[0])
    planner.say("row", "rescaled" if rescaled else "", rescaling=rescaled)
    planner.say("sum", bend=bend)
    _say_answer(planner, wiring, forward, params)
    planner.say("weights", "untrained" if np.array_equal(params, planner.run.start) else "")
    for name in ("sum", "output"):
        planner.label(name)
    planner.labels["bend"] = bend
    planner.labels["bias_symbol"] = planner.script.values["bias"]
    label_the_key(planner)
    # The columns' own names stand at the inputs, and two of them are too long for the picture.
    symbols = dict(zip(("x_name", "x2_name"), wiring.input_symbols, strict=False))
    planner.label("guide", f"network.label_guide_{kind}", **(symbols if kind == "map" and fit.degree == 1 else {}))


def _say_answer(planner: Planner, wiring: Wiring, forward: Forward, params: Array) -> None:
    fit, row, last = wiring.fit, forward.row, len(wiring.fit.hidden)
    x, actual = fit.data.x[row : row + 1], fit.data.y[row]
    if fit.classes:
        told = int(fit.predicted_classes(params, x)[0])
        named, unit = (told, told) if fit.classes > 2 else (1, 0)
        value = forward.shown.get(output(last, unit)) or to_decimals(float(fit.predict(params, x).max()), 2)
        name, verdict = planner.scatter(params).class_names[named], "right" if told == named == actual else "likely"
        planner.say("forward", verdict, value=number(value, Role.PREDICTION), predicted=name)
        return
    predicted = float(fit.predict(params, x)[0])
    predicted = round(predicted, 2 - magnitude(min(abs(predicted), 10 * fit.data.y.std())))
    planner.say(
        "forward",
        "" if fit.y_scaling.name == "none" else "rescaled",
        value=number(forward.shown[output(last, 0)], Role.PREDICTION),
        predicted=number(exact(predicted), Role.PREDICTION),
        actual=number(numeral(actual, 6)),
    )


def _weight_of(writer: Writer, source: int) -> Phrase:
    return writer.notation.of_term("weight", source, writer.fit.model.widths[0]).phrase()


def _unit_formulas(writer: Writer, wiring: Wiring) -> tuple[Formula, Formula]:
    inputs = wiring.fit.model.widths[0]

    def term(source: int) -> str:
        x = writer.notation.of_term("x", source, inputs).phrase()
        return f"{writer.slot(_weight_of(writer, source))} {writer.slot(x)}"

    terms = [*map(term, range(inputs))] if inputs < 4 else [term(0), "dots.c", term(inputs - 1)]
    bent = writer.slot(writer.notation.write("activation", role=Role.PREDICTION))
    terms.insert(0 if writer.notation.is_ng else len(terms), "{bias}")
    return writer.formula(f"{{z}} = {' + '.join(terms)}"), writer.formula(f"{bent} = {writer.bend}({{z}})")


def _working(writer: Writer, forward: Forward) -> Spotlight:
    unit = forward.unit
    bias_first = writer.notation.is_ng
    total = writer.sum([(weight(0, unit, each), output(-1, each)) for each in forward.sources], leading=not bias_first)
    if OTHER_INPUTS in forward.shown:
        total += writer.named(OTHER_INPUTS, writer.planner.script("network.label_other_inputs"))
    bias = writer.named(BIAS, writer.planner.script.exactly("word.bias"), leading=bias_first)
    total = f"{bias} + {total}" if bias_first else f"{total} {bias}"
    bent = writer.slot(writer.notation.write("activation", role=Role.PREDICTION))
    lines = (
        writer.formula(f"{{z}} = {total} = {writer.value(SUM)}"),
        writer.formula(f"{bent} = {writer.bend}({writer.value(SUM)}) = {writer.value(output(0, unit))}"),
    )
    wires = tuple((Place(0, unit, each), forward.shown[weight(0, unit, each)]) for each in forward.sources)
    return Spotlight((0, unit), wires, lines)
