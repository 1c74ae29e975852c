"""The chain rule: from a nudge of one parameter to the first gradient."""

from collections.abc import Iterator, Sequence

from gdmanim.engine.box import Box
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Label, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import fitting_size, maths, text
from gdmanim.parts.chain import Chain
from gdmanim.parts.morph import Derivation, terms_of
from gdmanim.parts.table import NumberTable
from gdplan.language.phrases import Formula
from gdplan.look import Role
from gdplan.plans.chain_rule import ChainRulePlan

LARGE = 70


class ChainRule(LectureScene[ChainRulePlan]):
    def construct(self) -> None:
        plan, body = self.plan, self.layout.body
        chain_room, upper, lower = body.rows(0.33, 0.335, 0.335)
        chain = Chain(
            chain_room.inset(top=16), plan.nodes, plan.second_node, plan.links, self.look.theme, 0.16 * body.height
        )
        chain.explain_nudges(self.labels["one_row"], self.labels["all_rows"])
        links = [chain.on_link(index, link) for index, link in enumerate(plan.links)]
        second_link = chain.on_link(0, plan.second_link)
        table, sums, extras = self._table(body.inset(top=0.49 * body.height))

        outer, middle, inner = (
            Derivation(self._growing(lines, room))
            for lines, room in ((plan.outer, upper), (plan.middle, upper), (plan.inner, lower))
        )
        outer_link = Derivation([links[2]], {0: terms_of(outer.lines[-1])})
        middle_link = Derivation([links[1]], {0: terms_of(middle.lines[-1])})
        input_link = Derivation([links[0], second_link], {0: terms_of(inner.lines[-1])})
        sum_link = Derivation([links[3]])
        on_links = {name: term for link in links for name, term in terms_of(link).items()}
        product = Derivation(self._growing(plan.product, upper), {1: on_links})
        first_lines, second_lines = self._gradient_lines(lower, upper)
        first = Derivation(first_lines, {0: terms_of(product.lines[-1]), 4: {"total": sums[0]}})
        second = Derivation(second_lines, {0: on_links | terms_of(second_link), 3: {"total": sums[1]}})
        top = Part(None, chain, outer_link, middle_link, input_link, sum_link)
        self.add(top, outer, middle, inner, product, first, second, table.hidden(), extras.hidden())

        self.beat("chain", chain.built.to(len(plan.nodes), 2.8, linear))
        self.beat(
            "nudge", chain.values_shown.to(1, 0.4), chain.pulse.to(len(plan.nodes) - 0.5, 3.4, linear), pause(0.4)
        )
        self.beat(
            "outer",
            together(chain.values_shown.to(0, 0.3), chain.raised.to(1, 0.7)),
            outer.to(0, 0.5),
            pause(1.0),
            outer_link.to(0, 1.0),
        )
        self.beat(
            "inner",
            outer.vanish(0.3),
            *(move for line in (middle, inner) for move in (line.to(0, 0.5), pause(0.5), line.to(1, 0.6), pause(0.4))),
            together(input_link.to(0, 1.0), middle_link.to(0, 1.0)),
        )
        self.beat(
            "multiply",
            together(middle.vanish(0.3), inner.vanish(0.3)),
            product.to(0, 0.6),
            pause(0.7),
            product.to(1, 1.5),
        )
        self.beat("average", sum_link.to(0, 0.4), first.to(0, 1.2), pause(1.0), first.to(1, 1.0))
        self.beat(
            "second",
            product.vanish(0.3),
            together(first.to(2, 0.7), chain.swapped.to(1, 0.7), input_link.to(1, 0.7)),
            second.to(0, 1.2),
            pause(0.5),
            second.to(1, 0.8),
        )
        self.beat(
            "row",
            top.vanish(0.3),
            together(first.to(3, 0.8), second.to(2, 0.8)),
            table.appear(0.4),
            table.filled.to(table.cells_through(0), 2.0, linear),
        )
        self.beat(
            "rows",
            together(table.filled.to(len(table.cells), 1.6, linear), in_turn(pause(1.1), extras.appear())),
            pause(0.3),
            together(first.to(4, 1.4), second.to(3, 1.4)),
            pause(0.6),
        )

    def _growing(self, formulas: Sequence[Formula], room: Box) -> list[Label]:
        """Lines that grow to the right, so that what they share stands still."""
        texts = [maths(each, fitting_size(formulas, room.width, LARGE)) for each in formulas]
        left = room.centre[0] - max(each.width for each in texts) / 2
        return [label(each, (left, room.centre[1]), 0) for each in texts]

    def _gradient_lines(self, lower: Box, upper: Box) -> tuple[list[Label], list[Label]]:
        """Each derivative as it is summed, tidied, moved up out of the way, and finally worked out."""
        plan, body = self.plan, self.layout.body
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
