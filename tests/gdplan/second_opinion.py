"""Random lessons, and a check of what is said about each that owes nothing to gdcore's own analysis."""

import re
import shlex

import numpy as np
from scipy.optimize import linprog, lsq_linear
from scipy.special import expit
from sklearn.preprocessing import PolynomialFeatures

from gdcore import InputError, Outcome
from gdlecture import report
from gdplan.language.named_values import script_for
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import validated
from gdplan.run import Run

OPTIMISERS = ["gd", "gd", "gd", "gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
LOSSES = ["mse", "mse", "half-mse", "sse", "half-sse", "mae", "huber", "logistic", "logistic", "logistic"]
#: In u and v, each with its lowest value, and the point nearest to (u, v) that has it.
WITH_MINIMUM = [
    ("{u}^2 + 3{v}^2", 0, lambda u, v: (0, 0)),
    ("{u}^2 + {u}*{v} + {v}^2", 0, lambda u, v: (0, 0)),
    ("({u} + {v})^2", 0, lambda u, v: ((u - v) / 2, (v - u) / 2)),
    ("{u}^4 + {v}^2", 0, lambda u, v: (0, 0)),
    ("abs({u}) + abs({v})", 0, lambda u, v: (0, 0)),
    ("sqrt(1 + {u}^2 + 2{v}^2)", 1, lambda u, v: (0, 0)),
    ("log(1 + {u}^2) + {v}^2", 0, lambda u, v: (0, 0)),
    ("({u}^2 - 1)^2 + {v}^2", 0, lambda u, v: (np.sign(u), 0)),
    ("({u}^2 + {v}^2 - 1)^2", 0, lambda u, v: np.array([u, v]) / np.hypot(u, v)),
    ("{u}^2", 0, lambda u: (0,)),
    ("|{u}|", 0, lambda u: (0,)),
    ("cosh({u})", 1, lambda u: (0,)),
    ("{u}^2 + 1/{u}^2", 2, lambda u: (np.sign(u),)),
    ("{u} - log({u})", 1, lambda u: (1,)),
    ("|{u} - 1| + |{u} + 1|", 2, lambda u: (np.clip(u, -1, 1),)),
]
WITHOUT_MINIMUM = [
    *("{u}^2 + {v}", "{u}^2 - {v}^2", "{u}*{v}", "({u} - {v})^2 + {u}", "{u}^4 + {v}", "exp({u}) + {v}^2"),
    *("log({u}^2 + {v}^2)", "-1/({u}^2 + {v}^2)", "tanh({u}) + {v}^2", "|{u} - {v}| + {u}/2"),
    *("{u}", "{u}^3", "{u}^3 - 3{u}", "exp(-{u})", "1/{u}", "atan({u})", "1/(1 + {u}^2)"),
]


def _pick(random, options):
    return options[random.integers(len(options))]


def _descent(random):
    settings = {"optimizer": _pick(random, OPTIMISERS), "seed": int(random.integers(99))}
    if random.random() < 0.5:
        settings["lr"] = float(
            f"{10 ** _pick(random, [random.uniform(-4, 1.5)] * 5 + [random.uniform(-300, 300)]):.1g}"
        )
    if random.random() < 0.4:
        settings["steps"] = _pick(random, [1, 3, 30, 300])
    if random.random() < 0.1:
        settings["tolerance"] = _pick(random, [1e-6, 1e-3, 1])
    if random.random() < 0.3:
        settings["start"] = _pick(random, ["zeros", "random"])
    return settings


def data_lesson(seed):
    random = np.random.default_rng(seed)
    columns, loss = _pick(random, [1, 1, 1, 2, 2, 3, 5, 8]), _pick(random, LOSSES)
    degree = _pick(random, [1, 1, 2, 3]) if columns < 3 else 1
    rows = int(random.integers(12, 60))
    unit = np.round(random.normal(size=(rows, columns)) + random.normal(size=(rows, 1)) * random.random(), 2)
    score = unit @ random.normal(size=columns)
    if loss != "logistic":
        y = score + _pick(random, [0, 0.01, 1, 1]) * random.normal(size=rows) + _pick(random, [0, 1, 1000])
        y *= 10.0 ** _pick(random, [0, 0, 2, random.integers(-8, 9)])
    else:
        score += _pick(random, [0, 1, 1, 3]) * random.logistic(size=rows)
        y = 1.0 * (score > np.quantile(score, _pick(random, [0.5, 0.5, 0.9])))
        if random.random() < 0.2:  # both classes at one point, which is on the boundary if there is one
            edge = np.where(y > 0, score, np.inf).argmin()
            unit, y = np.vstack([unit, unit[edge]]), np.append(y, 0)
    sizes = 10.0 ** random.integers(-5, 6, columns) if random.random() < 0.4 else 1
    x = (unit + _pick(random, [0, 0, 3, 300 if degree == 1 else 3])) * sizes
    settings = _descent(random) | {"points": np.column_stack([x, y]).tolist(), "loss": loss, "degree": degree}
    settings["scale"] = _pick(random, ["auto", "auto", "auto", "none", "standard", "min-max"])
    extras = [{"intercept": False}, {"hold": "b"}, {"hold": "b=0.5"}, {"hold": "w1"}, {"hold": "w1=-1"}, *[{}] * 7]
    penalties = [{"ridge": 0.1}, {"lasso": 0.05}, {"ridge": 0.01, "lasso": 0.2}, *[{}] * 5]
    settings |= _pick(random, extras) | _pick(random, penalties) | _pick(random, [{"batch_size": 4}, *[{}] * 5])
    return settings | ({"optimizer": "gd"} if "lasso" in settings else {})


def formula_lesson(seed):
    """The settings; the lowest value or None; and the way from a point to the nearest lowest one."""
    random = np.random.default_rng(seed)
    shape, lowest, nearest = _pick(random, WITH_MINIMUM + [(each, None, None) for each in WITHOUT_MINIMUM])
    names = _pick(random, [("x", "y"), ("w", "b"), ("x1", "x2"), ("alpha", "beta")])[: 1 + ("{v}" in shape)]
    far = 0 if re.search("exp|cosh|tanh", shape) else _pick(random, [0, 0, 40, 3000])
    centre = np.round(random.normal(size=len(names)) * (1 + far), 1)
    factor, raised = _pick(random, [1, 1, 1e-4, 1e5]), _pick(random, [0, 0, -3, 100])
    inner = {letter: f"({name} - {middle})" for letter, name, middle in zip("uv", names, centre, strict=False)}
    settings = _descent(random) | {"function": f"{factor}*({shape.format(**inner)} + {raised})"}
    if lowest is None:
        return settings, None, None
    return settings, factor * (lowest + raised), lambda point: centre + np.array(nearest(*(point - centre)))


def run_of(settings):
    return Run.of(validated(settings))


class Rows:
    """A lesson's loss, straight from its definition."""

    def __init__(self, settings, run):
        table, self.loss = np.array(settings["points"]), settings["loss"]
        terms = PolynomialFeatures(settings["degree"], include_bias=False).fit_transform(table[:, :-1])
        scaled = {
            "none": terms,
            "standard": (terms - terms.mean(axis=0)) / terms.std(axis=0),
            "min-max": (terms - terms.min(axis=0)) / np.ptp(terms, axis=0),
        }[run.resolved.scale]
        self.all = np.column_stack([scaled, np.ones(len(table))]) if settings.get("intercept", True) else scaled
        self.y, self.held = table[:, -1], run.objective.model.held
        self.moves, weights = np.isnan(self.held), np.arange(len(self.held)) < terms.shape[1]
        self.ridge, self.lasso = (settings.get(name, 0) * weights for name in ("ridge", "lasso"))
        self.factor = (0.5 if "half" in self.loss else 1) / (1 if "sse" in self.loss else len(table))

    def whole(self, params):
        whole = self.held.copy()
        whole[self.moves] = params
        return whole

    def value(self, params):
        whole = self.whole(params)
        scores = self.all @ whole
        size = np.abs(scores - self.y)
        costs = {"mae": size, "huber": np.minimum(size, 1) * (size - np.minimum(size, 1) / 2)}.get(self.loss, size**2)
        costs = np.logaddexp(0, scores * (1 - 2 * self.y)) if self.loss == "logistic" else costs
        return self.factor * costs.sum() + self.ridge @ whole**2 + self.lasso @ np.abs(whole)

    def imbalance(self, params):
        """What is left of the best subgradient, as a share of the pulls in it. Zero proves a convex loss lowest."""
        whole = self.whole(params)
        scores, noise = self.all @ whole, 1e-7 * (np.abs(self.all) @ np.abs(whole) + np.abs(self.y)).max()
        errors = scores - self.y
        kinks = (np.abs(errors) <= noise) & (self.loss == "mae")
        pulls = {"mae": np.sign(errors) * ~kinks, "huber": errors.clip(-1, 1), "logistic": expit(scores) - self.y}
        pull = self.factor * pulls.get(self.loss, 2 * errors)
        zero = np.abs(whole) * np.abs(self.all).max(axis=0) <= noise
        gradient = pull @ self.all + 2 * self.ridge * whole + self.lasso * np.sign(whole) * ~zero
        free = np.vstack([self.factor * self.all[kinks], np.diag(self.lasso * zero)])
        size = (np.abs(pull) + self.factor * (kinks + noise)) @ np.abs(self.all) + self.lasso
        gradient, free = (gradient / size)[self.moves], (free / size)[:, self.moves]
        return np.abs(lsq_linear(free.T, -gradient, (-1, 1), "bvls").fun).max()

    def split(self):
        if self.loss != "logistic":
            return None
        unpenalised = self.moves & (self.ridge + self.lasso == 0)
        if not unpenalised.any():
            return None
        sides = np.linalg.qr(self.all[:, unpenalised])[0] * (2 * self.y - 1)[:, None]
        count, width = sides.shape
        margin = np.column_stack([-sides, np.ones(count)])
        if -linprog([0] * width + [-1], margin, np.zeros(count), bounds=(-1, 1)).fun > 1e-7:
            return "perfect"
        return "touching" if -linprog(-sides.sum(axis=0), -sides, np.zeros(count), bounds=(-1, 1)).fun > 1e-6 else None


def check_data_lesson(settings):
    """Gives the outcome, or None for a lesson that is refused with good cause."""
    try:
        run = run_of(settings)
    except InputError as error:
        assert re.search("follows exactly|as many rows|too large|no parameter to move", str(error)), error
        return None
    rows, path, best = Rows(settings, run), run.trajectory, run.objective.optimum
    first = rows.value(path.params[0])
    assert np.isclose(path.losses[0], first, rtol=1e-6, atol=1e-20 * rows.y @ rows.y), "the first loss"
    assert run.objective.split == rows.split(), f"split {run.objective.split}, not {rows.split()}"
    assert best.exists == (rows.split() is None)
    assert run.outcome != Outcome.ENDLESS or not best.exists
    if best.exists:
        allowed = 0.05 if rows.loss in ("mae", "huber") and rows.ridge.any() else 1e-4  # that one is only approached
        assert rows.imbalance(best.params) < allowed, f"the optimum is off by {rows.imbalance(best.params)}"
    if run.outcome.arrived or run.outcome == Outcome.HOVERING:
        last, lowest = rows.value(path.params[-1]), rows.value(best.params)
        spread = np.log(2) if rows.loss == "logistic" else 2 * rows.y.std()
        moved = rows.all @ (rows.whole(path.params[-1]) - rows.whole(best.params))
        if run.outcome.arrived:
            assert np.abs(moved).mean() < (0.1 if rows.loss == "logistic" else 0.02 * spread), "arrived, far off"
            _check_numbers(run, best.params, lowest, 1e-9 * first)
        else:
            assert rows.loss == "logistic" or np.abs(moved).mean() < 2 * spread, "hovering, far off"
            assert rows.loss != "logistic" or last - lowest < 3, "hovering, high up"
    _check_notices(settings, run)
    return run.outcome


def check_formula_lesson(settings, lowest, nearest):
    try:
        run = run_of(settings)
    except InputError as error:
        assert re.search("undefined|too large", str(error)), error
        return None
    end, best = run.trajectory.params[-1], run.objective.optimum
    assert best.exists == (lowest is not None), f"exists: {best.exists}, at {best.params}"
    if lowest is None:
        assert not run.outcome.arrived and run.outcome != Outcome.HOVERING
        assert run.outcome != Outcome.LOCAL or re.search(r"\^3 - 3", settings["function"]), "local"
    else:
        rise = (
            abs(float(run.objective.value(nearest(end + 1e-9) + 0.5)) - lowest) if abs(end).max() < 1e9 else abs(lowest)
        )
        assert abs(best.loss - lowest) <= 1e-6 * np.nan_to_num(rise) + 1e-9 * abs(lowest), "the lowest value"
        assert run.outcome not in (Outcome.ENDLESS, Outcome.LOCAL), run.outcome
        if run.outcome.arrived:
            _check_numbers(run, nearest(end), lowest, 1e-9 * rise)
        if run.outcome == Outcome.HOVERING:
            assert np.abs(end - nearest(end)).max() < run.objective.reach, "hovering, far off"
    _check_notices(settings, run)
    return run.outcome


def _reads_as(text, value, noise):
    """Whether the value rounds to this text. Zeros at the end of a whole number may be rounding's."""
    mantissa = text.replace(",", "").partition("×")[0]
    places = len(mantissa.partition(".")[2]) if "." in mantissa else len(mantissa.rstrip("0")) - len(mantissa)
    unit = 10.0**-places * (parsed(text) / parsed(mantissa)) if parsed(text) else np.inf
    return abs(parsed(text) - value) <= 0.51 * unit + noise


def _check_numbers(run, best, lowest, noise):
    values = script_for(run).values
    for name, index in zip(("final_w", "final_b"), run.pair, strict=False):
        assert _reads_as(plain(values[name]), best[index], 0), f"{name} {plain(values[name])} for {best[index]}"
    assert _reads_as(plain(values["final_loss"]), lowest, noise), f"loss {plain(values['final_loss'])} for {lowest}"


def _check_notices(settings, run):
    said = " ".join([*report.notices(run), *report.summary(run)])
    assert not re.search(r"\b(nan|inf)\b", said), said
    assert not (run.outcome.arrived and re.search("diverge|no best fit|crawl", said)), said
    if advice := re.search(r"(--\S+[ =]\S+(?: --\S+[ =]\S+)*) (?:converges in ([\d,]+)|the loss falls)", said):
        words = shlex.split(advice[1].replace("=", " "))
        followed = run_of(settings | {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)})
        assert followed.trajectory.losses[-1] < followed.trajectory.losses[0] or advice[2], said
        if advice[2]:
            assert followed.outcome.arrived, f"{followed.outcome}: {said}"
            assert followed.trajectory.steps == parsed(advice[2]), f"{followed.trajectory.steps}: {said}"
