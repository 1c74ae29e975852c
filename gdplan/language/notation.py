"""The symbols of each notation, with a lesson's own on top, and the pieces of formulas that every model shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gdcore import InputError, LineFit
from gdcore.errors import unknown
from gdplan.language.phrases import Phrase, symbol
from gdplan.language.symbols import LONGEST_WORD, Symbol, typed_symbol
from gdplan.lesson.settings import Lesson
from gdplan.look import Role

#: Every lecture on data has these, so no two of them may share a symbol.
MAIN = {
    "weight": Symbol("w"),
    "intercept": Symbol("b"),
    "rate": Symbol("η"),
    "loss": Symbol("L"),
    "x": Symbol("x"),
    "y": Symbol("y"),
    "prediction": Symbol("y", accent="hat"),
    "error": Symbol("e"),
    "rows": Symbol("N"),
}
#: Only some lectures have these. Each takes the first of its letters that no chosen symbol has.
MINOR = {
    "score": "zζZ",
    "sigmoid": "σSφ",
    "row_loss": "ℓcC",
    "huber": "hρH",
    "penalty": "λκξ",
    "curvature": "λχω",
    "momentum": "βγμ",
    "velocity": "vVν",
    "squares": "srR",
    "gradient": "gGD",
    "unshrunk": "uUυ",
    "activation": "aoA",
    "delta": "δεψ",
    "row_index": "ilι",
    "weight_index": "jkτ",
    "inputs": "nKM",
    "first_direction": "pPπ",
    "second_direction": "qQΨ",
}
OTHER_NAMES = {
    **dict.fromkeys(("slope", "weights", "coefficient"), "weight"),
    **dict.fromkeys(("learning_rate", "lr", "step_size"), "rate"),
    **dict.fromkeys(("row_count", "count"), "rows"),
    **dict.fromkeys(("target", "actual"), "y"),
    **{"bias": "intercept", "cost": "loss", "input": "x", "hypothesis": "prediction", "residual": "error"},
}
#: Formulas and our own sentences may hold these letters as they are. By their names in Typst.
BARE = {
    **{"sigma": "sigmoid", "ell": "row_loss", "lambda": "penalty", "beta": "momentum", "delta": "delta"},
    **{"v": "velocity", "s": "squares", "g": "gradient", "h": "huber", "u": "unshrunk"},
}
_THETA = {"weight": Symbol("θ", "1"), "intercept": Symbol("θ", "0"), "rate": Symbol("α"), "loss": Symbol("J")}


@dataclass(frozen=True)
class Notation:
    """`chosen` has what differs from the usual: by quantity, or for one of many, as `weight2` or `x3`."""

    chosen: Mapping[str, Symbol]
    is_ng: bool = False  # with indices, J(θ), := and the intercept first

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        symbols = MAIN | dict(self.chosen)
        if "prediction" not in self.chosen:
            hypothesis = Symbol("h", symbols["weight"].stem, argument=replace(symbols["x"], index=""))
            symbols["prediction"] = hypothesis if self.is_ng else replace(symbols["y"], accent="hat")
        taken = {each.stem for each in symbols.values()}
        for name, letters in MINOR.items():
            symbols.setdefault(name, Symbol(next((each for each in letters if each not in taken), letters[0])))
        return symbols

    def symbol(self, quantity: str, index: str = "") -> Symbol:
        """An `index`, such as a weight's number, takes the place of the symbol's own."""
        whole = self.symbols[quantity]
        return self.chosen.get(f"{quantity}{index}", replace(whole, index=index)) if index else whole

    def write(self, quantity: str, index: str = "", role: Role | None = None) -> Phrase:
        return self.symbol(quantity, index).phrase(role)

    def of_term(self, quantity: str, term: int, terms: int) -> Symbol:
        """The weight or the x of one of a model's terms."""
        return (
            self.symbol(quantity, str(term + 1))
            if terms > 1
            else self.chosen.get(f"{quantity}1", self.symbol(quantity))
        )

    def of_row(self, whole: Symbol) -> Symbol:
        """x⁽ⁱ⁾, or h(x⁽ⁱ⁾)."""
        if whole.argument:
            return replace(whole, argument=self.of_row(whole.argument))
        return replace(whole, row=self.symbols["row_index"].stem)

    def check_distinct(self, terms: int = 1) -> None:
        """For a model with that many terms."""
        named = {
            name: self.symbols[name] for name in self.symbols if name in MAIN or (name in MINOR and name in self.chosen)
        }
        for quantity in ("weight", "x"):
            del named[quantity]
            for term in range(terms):
                named[f"{quantity} {term + 1}" if terms > 1 else quantity] = self.of_term(quantity, term, terms)
        check_distinct(named)

    def quantity_called(self, key: str) -> str | None:
        """By its name; or by its symbol, in this notation before any other."""
        name = "_".join(key.lower().replace("-", " ").split())
        if name in MAIN or name in MINOR or name in OTHER_NAMES:
            return OTHER_NAMES.get(name, name)
        typed = typed_symbol(key)
        for notation in (self, *NOTATIONS.values()) if typed else ():
            for quantity, each in notation.symbols.items():
                if typed in (each, replace(each, argument=None)):
                    return quantity
            for quantity in ("weight", "prediction", "loss"):  # θ for θ₁, h for h_θ(x), and J(θ) for J
                if (
                    typed
                    and typed.stem == notation.symbols[quantity].stem
                    and not (typed.index.isdigit() or typed.accent)
                ):
                    return quantity
            for quantity in ("weight", "x"):
                if typed and typed.stem in (quantity, notation.symbols[quantity].stem) and typed.index.isdigit():
                    return f"{quantity}{int(typed.index)}" if int(typed.index) else "intercept"
        return None


NOTATIONS = {
    "wb": Notation({}),
    "theta": Notation(_THETA),
    "ab": Notation({"weight": Symbol("a")}),
    "ng": Notation(_THETA | {"rows": Symbol("m")}, is_ng=True),
}


def check_distinct(named: Mapping[str, Symbol]) -> None:
    owners: dict[Symbol, str] = {}
    for name, each in named.items():
        if (owner := owners.setdefault(each, name)) != name:
            raise InputError(
                f"With these [symbols], {each.text} would stand for both {name} and {owner}. "
                "Give one of the two another symbol there."
            )


def own_symbols(lesson: Lesson) -> dict[str, Symbol]:
    """Its [symbols], by quantity."""
    notation = NOTATIONS[lesson.notation]
    keys: dict[str, str] = {}
    own: dict[str, Symbol] = {}
    for key, typed in (lesson.symbols or {}).items():
        if key in Lesson.model_fields and key not in (*MAIN, *MINOR, *OTHER_NAMES):
            raise InputError(f"{key} is a setting, but stands below [symbols]. Move it above that line.")
        quantity, replacement = notation.quantity_called(key), typed_symbol(typed)
        if quantity is None:
            raise unknown("[symbols] key", key, [*MAIN, *MINOR])
        if keys.setdefault(quantity, key) != key:
            raise InputError(f"[symbols] has both {keys[quantity]} and {key}, which are one quantity. Keep one.")
        if replacement is None:
            raise InputError(
                f"Cannot use symbols.{key} = {typed[:60]!r}: give a letter or a word of up to {LONGEST_WORD} letters, "
                r"with an index if you like, as in m, β₁, beta_1, '\alpha' or y_hat."
            )
        own[quantity] = replacement
    return own


def usual_names(lesson: Lesson, typed: Sequence[str]) -> list[str]:
    """Of parameters that a setting may call by the lesson's own symbols. Those win, as where y = a + bx."""
    own = own_symbols(lesson)

    def usual(name: str) -> str:
        if (given := typed_symbol(name)) is None:
            return name
        quantity = next((quantity for quantity, each in own.items() if each == given), "")
        if not quantity and given.index.isdigit() and "weight" in own and own["weight"].stem == given.stem:
            quantity = f"weight{given.index}"
        if quantity.startswith("weight") or (lesson.function and quantity in ("x", "y")):
            return quantity.replace("weight", "w")
        return "b" if quantity == "intercept" else name

    names = [usual(name) for name in typed]
    if len(set(names)) < len(set(typed)):
        raise InputError(f"With these [symbols], {', '.join(typed)} name one parameter twice. Use your own symbols.")
    return names


def of(lesson: Lesson) -> Notation:
    """Its notation, with its [symbols]."""
    notation, own = NOTATIONS[lesson.notation], own_symbols(lesson)
    if notation.is_ng and lesson.loss == "logistic" and Symbol("g") not in own.values():
        own.setdefault("sigmoid", Symbol("g"))
    notation = replace(notation, chosen={**notation.chosen, **own})
    if lesson.function is None:
        notation.check_distinct()
    return notation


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
    """One that no notation changes."""
    return Symbol(name, index).phrase(role)


def shared_symbols(notation: Notation, parameters: int) -> dict[str, Phrase]:
    """With those that `formula` looks for by itself."""
    write, symbols = notation.write, notation.symbols
    values = {
        "d": symbol("d", "upright(d)") if parameters == 1 else symbol("∂", "partial"),
        "eta": write("rate", role=Role.RATE),
        "L": write("loss", role=Role.LOSS),
        "y_hat": write("prediction", role=Role.PREDICTION),
        "e": write("error", role=Role.ERROR),
        "bias": write("intercept"),
        "x2": write("x", "2"),
        "x_j": write("x", symbols["weight_index"].stem),
        "w_j": write("weight", symbols["weight_index"].stem, Role.SLOPE),
        **{name: write(name) for name in "xy"},
        **{"z": write("score"), "N": write("rows"), "a": write("activation")},
        **dict.fromkeys(("sum_rows", "sum_weights"), symbol("Σ", "sum")),
    }
    for typst_name, quantity in BARE.items():
        if symbols[quantity] != Symbol(MINOR[quantity][0]):
            values[f"{typst_name}_symbol"] = write(quantity)
    return values | _ng_symbols(notation) if notation.is_ng else values


def _ng_symbols(notation: Notation) -> dict[str, Phrase]:
    symbols, of_row = notation.symbols, notation.of_row
    row, rows, weight, inputs = (symbols[name].maths for name in ("row_index", "rows", "weight_index", "inputs"))
    predicted, actual = of_row(symbols["prediction"]), of_row(symbols["y"])
    loss = replace(symbols["loss"], argument=symbols["loss"].argument or replace(symbols["weight"], index=""))
    return {
        "assign_symbol": symbol(":=", ":="),
        "ln_symbol": symbol("log", "log"),
        "L_in_full": loss.phrase(Role.LOSS),
        "sum_rows": symbol("Σ", f"sum_({row} = 1)^({rows})"),
        "sum_weights": symbol("Σ", f"sum_({weight} = 1)^({inputs})"),
        "y_hat_i": predicted.phrase(Role.PREDICTION),
        "e_i": of_row(symbols["error"]).phrase(Role.ERROR),
        "e_in_full": symbol(
            f"{predicted.text} − {actual.text}", unbroken(f"{predicted.maths} - {actual.maths}"), Role.ERROR
        ),
        "x_j_i": of_row(notation.symbol("x", symbols["weight_index"].stem)).phrase(),
        **{f"{name}_i": of_row(symbols[name]).phrase() for name in "xy"},
    }


def unbroken(template: str) -> str:
    """No line breaks inside it."""
    return f'class("normal", {template})'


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


def data_loss(fit: LineFit, notation: Notation) -> str:
    """The loss without its penalties."""
    if notation.is_ng and fit.loss.shape == "logistic":
        yes, no = unbroken("{y} ln {y_hat}"), unbroken("(1 - {y}) ln(1 - {y_hat})")
        return rf"- frac(1, {{N}}) {{sum_rows}} \[{yes} + {no}\]"
    if notation.is_ng and fit.loss.factor != 1:
        return f"frac(1, 2 {'{N}' if fit.loss.averaged else ''}) {{sum_rows}} {COSTS[fit.loss.shape].symbols}"
    return f"{over_rows(fit)} {{sum_rows}} {row_cost(fit)}"
