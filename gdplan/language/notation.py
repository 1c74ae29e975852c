"""The symbols of each notation, and the pieces of formulas that every model shares."""

from dataclasses import dataclass

from gdcore import LineFit
from gdplan.language.phrases import Phrase, symbol
from gdplan.look import Role

_LOWERED = str.maketrans("0123456789j", "₀₁₂₃₄₅₆₇₈₉ⱼ")
_MATHS_NAMES = {"θ": "theta", "η": "eta", "α": "alpha"}


@dataclass(frozen=True)
class Notation:
    weight: str
    lone: str  # the index of a weight that is the only one
    intercept: tuple[str, str]  # its letter and its index
    rate: str
    loss: str


NOTATIONS = {
    "wb": Notation("w", "", ("b", ""), "η", "L"),
    "theta": Notation("θ", "1", ("θ", "0"), "α", "J"),
    "ab": Notation("a", "", ("b", ""), "η", "L"),
}


@dataclass(frozen=True)
class Cost:
    """What one row costs, and the derivative of that by its score, without a constant factor."""

    symbols: str
    pull: str
    squared: bool = False


COSTS = {
    "squared": Cost("{e}^2", "{e}", squared=True),
    "absolute": Cost("abs({e})", 'op("sign")({e})'),
    "huber": Cost("h({e})", 'op("clip")({e})'),
    "logistic": Cost("ell", "{e}"),
}


def letter(name: str, index: str = "", role: Role | None = None) -> Phrase:
    """A name that was typed goes into the maths as a string, and never as markup."""
    maths = _MATHS_NAMES.get(name, name)
    if not (name in _MATHS_NAMES or (len(name) == 1 and name.isalpha())):
        maths = 'italic("' + "".join(f"\\u{{{ord(character):x}}}" for character in name) + '")'
    return symbol(name + index.translate(_LOWERED), f"{maths}_{index}" if index else maths, role)


def shared_symbols(notation: Notation, parameters: int) -> dict[str, Phrase]:
    return {
        "d": symbol("d", "upright(d)") if parameters == 1 else symbol("∂", "partial"),
        "eta": letter(notation.rate, role=Role.RATE),
        "L": letter(notation.loss, role=Role.LOSS),
        "y_hat": symbol("ŷ", "hat(y)", Role.PREDICTION),
        "e": letter("e", role=Role.ERROR),
        "bias": letter(*notation.intercept),
        "x2": letter("x", "2"),
        **{name: letter(name) for name in "xyzN"},
    }


def partial(top: str, bottom: str) -> str:
    """With one parameter it is written as an ordinary derivative."""
    return f"frac({{d}} {top}, {{d}} {bottom})"


def update_rule(parameter: str) -> str:
    return f"{parameter} <- {parameter} - {{eta}} {partial('{L}', parameter)}"


def with_strengths(fit: LineFit, ridge: str, lasso: str) -> str:
    """Each penalty that the fit has, with its plus sign, and its λ in place of LAMBDA."""
    names = ('lambda_"ridge"', 'lambda_"lasso"') if fit.ridge and fit.lasso else ("lambda", "lambda")
    terms = zip((fit.ridge, fit.lasso), (ridge, lasso), names, strict=True)
    return " ".join(f"+ {term.replace('LAMBDA', name)}" for strength, term, name in terms if strength)


def row_cost(fit: LineFit) -> str:
    return ("" if fit.loss.factor == 1 else "inline(1/2) ") + COSTS[fit.loss.shape].symbols


def over_rows(fit: LineFit, factor: str = "1", rows: str = "{N}") -> str:
    """What stands before the sum over the rows: 2/N, 1/N, 2 or nothing."""
    if fit.loss.averaged:
        return f"frac({factor}, {rows})"
    return "" if factor == "1" else factor
