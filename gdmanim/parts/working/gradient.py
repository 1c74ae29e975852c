"""The working of the chain rule: each link, their product, and the sums over the rows."""

from collections.abc import Iterator, Sequence

from gdmanim.engine.box import Box
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Label, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import fitting_size, maths, text
from gdmanim.parts.working.chain import Chain
from gdmanim.parts.writing.morph import Derivation, terms_of
from gdmanim.parts.writing.table import NumberTable
from gdplan.language.phrases import Formula
from gdplan.look import Role
from gdplan.plans.chain_rule import ChainRulePlan

LARGE = 70


class GradientWorking(Part):
    """Every line is hidden at first. `on_chain` holds the derivatives that have settled on the chain's links."""

    def __init__(self, body: Box, chain: Chain, plan: ChainRulePlan) -> None:
        super().__init__()
        self.body, self.plan, self.labels = body, plan, plan.frame.labels
        _, upper, lower = body.rows(0.33, 0.335, 0.335)
        links = [chain.on_link(index, link) for index, link in enumerate(plan.links)]
        second_link = chain.on_link(0, plan.second_link)
        self.table, sums, self.totals = self._table(body.inset(top=0.49 * body.height))

        self.outer = Derivation(self._growing(plan.outer, upper))
        self.middle = Derivation(self._growing(plan.middle, upper))
        self.inner = Derivation(self._growing(plan.inner, lower))
        self.outer_link = Derivation([links[2]], {0: terms_of(self.outer.lines[-1])})
        self.middle_link = Derivation([links[1]], {0: terms_of(self.middle.lines[-1])})
        self.input_link = Derivation([links[0], second_link], {0: terms_of(self.inner.lines[-1])})
        self.sum_link = Derivation([links[3]])
        on_links = {name: term for link in links for name, term in terms_of(link).items()}
        self.product = Derivation(self._growing(plan.product, upper), {1: on_links})
        first, second = self._gradient_lines(lower, upper)
        self.first = Derivation(first, {0: terms_of(self.product.lines[-1]), 4: {"total": sums[0]}})
        self.second = Derivation(second, {0: on_links | terms_of(second_link), 3: {"total": sums[1]}})
        self.on_chain = Part(None, self.outer_link, self.middle_link, self.input_link, self.sum_link)
        self.add(self.on_chain, self.outer, self.middle, self.inner, self.product, self.first, self.second)
        self.add(self.table.hidden(), self.totals.hidden())

    def _growing(self, formulas: Sequence[Formula], room: Box) -> list[Label]:
        """Lines that grow to the right, so that what they share stands still."""
        texts = [maths(each, fitting_size(formulas, room.width, LARGE)) for each in formulas]
        left = room.centre[0] - max(each.width for each in texts) / 2
        return [label(each, (left, room.centre[1]), 0) for each in texts]

    def _gradient_lines(self, lower: Box, upper: Box) -> tuple[list[Label], list[Label]]:
        """Each derivative as it is summed, tidied, moved up out of the way, and finally worked out."""
        plan, body = self.plan, self.body
        size = fitting_size([*plan.first_gradient, *plan.second_gradient], body.width, LARGE)
        left = body.centre[0] - maths(plan.first_gradient[0], size).width / 2
        first, second = (
            [label(maths(each, size), (left, lower.centre[1]), 0) for each in lines]
            for lines in (plan.first_gradient, plan.second_gradient)
        )
        first.append(label(first[-1].text, (left, upper.centre[1]), 0))
        size = fitting_size(plan.results, body.width, 52)
        left = body.centre[0] - max(maths(each, size).width for each in plan.results) / 2
        rooms = body.inset(bottom=0.56 * body.height).rows(1, 1)
        for lines, tidy, result, room in zip(
            (first, second), (plan.first_gradient[-1], plan.second_gradient[-1]), plan.results, rooms, strict=True
        ):
            lines += [label(maths(each, size), (left, room.centre[1]), 0) for each in (tidy, result)]
        return first, second

    def _table(self, room: Box) -> tuple[NumberTable, list[Label], Part]:
        worked = self.plan.table
        columns = range(len(worked.headings))
        totals = [dict(zip(worked.summed, worked.sums, strict=True)).get(column, ()) for column in columns]
        rows = [*worked.rows, *[[()] * len(columns)] * worked.has_more, totals]
        size = BODY + 4 if room.width > 1500 and len(columns) < 7 else SMALL
        table = NumberTable(room, [maths(heading, size + 6) for heading in worked.headings], rows, size)
        last = len(rows) - 1

        def extras() -> Iterator[Mark]:
            yield table.rule_above(last)
            yield label(text(self.labels["sum"], size), (table.span[0] + 16, table.middle(last)), 0, ink=Role.MUTED)
            if worked.has_more:
                yield table.dots_in(last - 1)

        return table, [table.cells[last, column] for column in worked.summed], Part(extras)
