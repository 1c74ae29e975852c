"""The symbols of each notation, and the formulas that every scene shares."""

from gdcore import LineFit
from gdplan.language.phrases import Phrase, symbol
from gdplan.look import Role

SUBSCRIPTS = "₀₁₂"
MATHS_NAMES = {"θ": "theta", "η": "eta", "α": "alpha"}
#: slope, intercept, learning rate, loss
NOTATIONS = {"wb": ("w", "b", "η", "L"), "theta": ("θ₁", "θ₀", "α", "J"), "ab": ("a", "b", "η", "L")}


def _symbol(text: str, role: Role | None = None) -> Phrase:
    letter, subscript = MATHS_NAMES.get(text[0], text[0]), text[1:]
    return symbol(text, f"{letter}_{SUBSCRIPTS.index(subscript)}" if subscript else letter, role)


def symbols(notation: str, columns: int) -> dict[str, Phrase]:
    """`w` and `b` name the two moving parameters, whatever they are called; `bias` is the intercept.

    With no columns, they are a function's x and y.
    """
    slope, intercept, rate, loss = NOTATIONS[notation]
    first, second = (slope, intercept) if columns == 1 else (slope[0] + "₁", slope[0] + "₂")
    if not columns:
        first, second, loss = "x", "y", "f"
    return {
        "w": _symbol(first, Role.SLOPE),
        "b": _symbol(second, Role.INTERCEPT),
        "bias": _symbol(intercept, Role.INTERCEPT if columns == 1 else None),
        "eta": _symbol(rate, Role.RATE),
        "L": _symbol(loss, Role.LOSS),
        "y_hat": symbol("ŷ", "hat(y)", Role.PREDICTION),
        "e": _symbol("e", Role.ERROR),
        "x": _symbol("x" if columns == 1 else "x₁"),
        "x2": _symbol("x₂"),
        "y": _symbol("y"),
        "z": _symbol("z"),
        "N": _symbol("N"),
    }


def partial(top: str, bottom: str) -> str:
    return f"frac(partial {top}, partial {bottom})"


def update_rule(parameter: str) -> str:
    return f"{parameter} <- {parameter} - {{eta}} {partial('{L}', parameter)}"


def score(fit: LineFit) -> str:
    if fit.data.columns == 1:
        return "{w} {x} + {b}"
    return "{w} {x} + {b} {x2}" + (" + {bias}" if fit.has_intercept else "")


def model(fit: LineFit) -> str:
    """The right-hand side of ŷ = …"""
    return _squashed(fit, score(fit))


def model_in_numbers(fit: LineFit) -> str:
    """The same, for the values named w_is, x_is, b_is, x2_is and bias_is."""
    second = "" if fit.data.columns == 1 else " times {x2_is!}" + " + {bias_is!}" * fit.has_intercept
    return _squashed(fit, "{w_is} times {x_is!} + {b_is!}" + second)


def _squashed(fit: LineFit, inner: str) -> str:
    return f"sigma({inner})" if fit.loss.shape == "logistic" else inner


def loss(fit: LineFit) -> str:
    return f"{over_rows(fit)} sum {row_cost(fit)} {penalty(fit)}"


def penalty(fit: LineFit) -> str:
    """With its plus sign; empty where there is none."""
    weights = ("{w}", "{b}")[: fit.data.columns]
    ridge, lasso = " + ".join(f"{each}^2" for each in weights), " + ".join(f"abs({each})" for each in weights)
    return _with_strengths(fit, *(f"LAMBDA {f'({terms})' if len(weights) > 1 else terms}" for terms in (ridge, lasso)))


def penalty_derivative(fit: LineFit, axis: int) -> str:
    weight = ("{w}", "{b}")[axis]
    return _with_strengths(fit, f"2 LAMBDA {weight}", f'LAMBDA op("sign")({weight})') * (axis < fit.data.columns)


def _with_strengths(fit: LineFit, ridge: str, lasso: str) -> str:
    names = ('lambda_"ridge"', 'lambda_"lasso"') if fit.ridge and fit.lasso else ("lambda", "lambda")
    terms = zip((fit.ridge, fit.lasso), (ridge, lasso), names, strict=True)
    return " ".join(f"+ {term.replace('LAMBDA', name)}" for strength, term, name in terms if strength)


def row_cost(fit: LineFit) -> str:
    if fit.loss.shape == "squared":
        return "{e}^2" if fit.loss.factor == 1 else "inline(1/2) {e}^2"
    return {"absolute": "abs({e})", "huber": "h({e})", "logistic": "ell"}[fit.loss.shape]


LOG_LOSS = "- {y} ln {y_hat} - (1 - {y}) ln(1 - {y_hat})"


def row_pull(fit: LineFit) -> str:
    """The derivative of `row_cost` by the score, without its constant factor."""
    return {"absolute": 'op("sign")({e})', "huber": 'op("clip")({e})'}.get(fit.loss.shape, "{e}")


def over_rows(fit: LineFit, factor: str = "1", rows: str = "{N}") -> str:
    """What stands before the sum over the rows: 2/N, 1/N, 2 or nothing."""
    if fit.loss.averaged:
        return f"frac({factor}, {rows})"
    return "" if factor == "1" else factor
