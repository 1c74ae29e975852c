"""From the chain's links to the gradient, as lines whose terms keep their names."""

import math
from dataclasses import dataclass

from gdplan.explainers.chain import LinearChain
from gdplan.language import notation
from gdplan.language.notation import partial
from gdplan.language.numerals import numeral, parsed
from gdplan.language.phrases import Formula, number
from gdplan.plan import Planner
from gdplan.working.linear.gradient_table import GradientTable
from gdplan.working.linear.nudges import Nudges


@dataclass(frozen=True)
class GradientLines:
    """`tidy`, `named` and `results` have a line for each of the pair. Of many weights, `tidy` is for any one."""

    chained: Formula
    product: Formula
    in_numbers: Formula | None  # the product, for the row that was followed
    for_one_row: Formula
    loss: Formula
    summed: Formula
    tidy: tuple[Formula, ...]
    named: tuple[Formula, ...]
    results: tuple[Formula, ...]
    second_link: Formula  # the chain's first, for the second of the pair

    @classmethod
    def of(
        cls, planner: Planner, chain: LinearChain, row: int, nudges: Nudges, table: GradientTable
    ) -> "GradientLines":
        model, fit, (inner, middle, outer) = chain.model, chain.fit, chain.quantities(row)
        places = range(len(model.pair))
        own = [(symbol, model.factor(each)) for symbol, each in zip(("{w}", "{b}"), model.pair, strict=False)]
        general = [(chain.symbol, chain.factor), *own[1:]]
        product = f"{outer.derivative} «dot:dot» {middle.derivative} «dot2:dot» {inner.derivative}"
        weight = notation.over_rows(fit, "«unit:1»", "«rows:{N}»") if fit.loss.averaged else ""
        factor = "2" if fit.loss.pull_factor == 2 else "1"

        def summed(place: int, symbol: str, before: str, terms: str) -> str:
            penalty, total = (
                model.penalty_derivative(model.pair[place], symbol),
                f"«bar:{before}» «sum:{{sum_rows}}» {terms}",
            )
            return f"«loss:{partial('{L}', symbol)}» «equals:=» {total} «penalty:{penalty}»"

        def tidy(place: int, symbol: str, input_: str) -> str:
            before = notation.over_rows(fit, "«two:2»", "«rows:{N}»") if factor == "2" else weight
            return summed(place, symbol, before, closed(f"«pull:{model.cost.pull}» «dot2:dot» «input:{input_}»", place))

        def closed(terms: str, place: int) -> str:
            """So that a penalty is not read as part of the sum."""
            return (
                f"«brackets:({notation.unbroken(terms)})»" if model.penalty_derivative(model.pair[place], "") else terms
            )

        def result(place: int) -> Formula:
            scale, penalised = (
                notation.over_rows(fit, factor, "{rows}"),
                model.penalty_derivative(model.pair[place], ""),
            )
            working = f"«scale:{scale} times» «total:{{total!}}»" if scale else "«total:{total}»"
            working += "«extra:+ {extra!}»" if penalised else ""
            working = f"{working} «gives:=» «answer:{{gradient}}»" if scale or penalised else "«answer:{gradient}»"
            numbers = {"total": table.sums[place], "extra": table.penalties[place], "gradient": table.gradient[place]}
            return planner.formula(f"{tidy(place, *own[place])} «is:=» {working}", **numbers)

        symbols = [chain.symbol, inner.symbol, middle.symbol, outer.symbol]
        links = (f"«link{place}:{partial(symbols[place + 1], symbols[place])}»" for place in (2, 1, 0))
        chained = "{} «times:dot» {} «times2:dot» {}".format(*links)
        return cls(
            chained=planner.formula(f"«whole:{partial(outer.symbol, chain.symbol)}» «equals:=» {chained}"),
            product=planner.formula(f"«equals:=» {product}"),
            in_numbers=_in_numbers(planner, nudges.derivatives),
            for_one_row=planner.formula(f"«loss:{partial(outer.symbol, chain.symbol)}» «equals:=» {product}"),
            loss=planner.formula(f"«defined:{{L}}» «equals:=» «defining:{model.loss()}»"),
            summed=planner.formula(summed(0, chain.symbol, weight, closed(product, 0))),
            tidy=tuple(planner.formula(tidy(place, *general[place])) for place in places),
            named=tuple(planner.formula(tidy(place, *own[place])) for place in places),
            results=tuple(map(result, places)),
            second_link=planner.formula(f"«link0:{partial(inner.symbol, own[-1][0])}» «is:=» «input:{own[-1][1]}»"),
        )


def _in_numbers(planner: Planner, derivatives: tuple[str, ...]) -> Formula | None:
    """The links' derivatives multiplied as they are written, unless one is beyond ordinary notation."""
    if any(sign in each for each in derivatives for sign in "×∞"):
        return None
    product = math.prod(map(parsed, derivatives))
    shown = numeral(product, 3)
    inner, middle, outer = map(number, derivatives)
    sign = "=" if math.isclose(parsed(shown), product) else "approx"
    return planner.formula(
        f"«equals:=» «numbers:{{outer}} times {{middle!}} times {{inner!}} {sign} {{product}}»",
        outer=outer,
        middle=middle,
        inner=inner,
        product=number(shown),
    )
