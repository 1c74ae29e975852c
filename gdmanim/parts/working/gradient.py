"""The working of the chain rule: each link's ratio and derivative, their product, and the sums over the rows."""

from collections.abc import Iterator
from dataclasses import replace

from gdmanim.engine.box import Box
from gdmanim.engine.layout import BODY, GUTTER, SMALL
from gdmanim.engine.marks import Label, Mark, Shapes, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import fitting_size, maths, shortened, text
from gdmanim.parts.working.chain import Chain
from gdmanim.parts.working.gradient_vector import GradientVector
from gdmanim.parts.writing.morph import Derivation, terms_of
from gdmanim.parts.writing.table import NumberTable
from gdplan.language.phrases import Formula
from gdplan.look import Role
from gdplan.plans.chain_rule import ChainRulePlan
from gdplan.working.linear.nudges import LEVELS

LARGE = 88
#: The lines of a link, after its ratio at each level.
EVALUATED, FOLDED, SWAPPED = range(LEVELS, LEVELS + 3)
#: The lines of the first derivative, before its numbers.
PRODUCT, FOR_ONE_ROW, SUMMED, TIDIED, RAISED = range(5)


class _Aligned:
    """Sets lines with their equals signs in one column, as large as `formulas` allow. A wider line gives way."""

    def __init__(self, room: Box, *formulas: Formula) -> None:
        befores = [maths(each, LARGE).terms["equals"].ink.left for each in formulas]
        width = max(befores) + max(
            maths(each, LARGE).width - before for each, before in zip(formulas, befores, strict=True)
        )
        self.room, self.size = room, max(SMALL, min(LARGE, int(LARGE * room.width / width)))
        self.equals = room.centre[0] + (max(befores) - width / 2) * self.size / LARGE

    def __call__(self, formula: Formula, y: float, width: float | None = None) -> Label:
        room = self.room
        line = maths(formula, fitting_size([formula], width or room.width, self.size), room.width)
        left = max(room.left, min(self.equals - line.terms["equals"].ink.left, room.right - line.width))
        return label(line, (left, y), 0)

    def continued(self, formula: Formula, y: float) -> Label:
        """A line that begins with its equals sign, made smaller so that the sign can stay in the column."""
        return self(formula, y, self.room.right - self.equals)


class GradientWorking(Part):
    """Nothing shows at first. `derivatives` are those by the pair, of which `first` is derived in full."""

    def __init__(self, body: Box, chain: Chain, plan: ChainRulePlan) -> None:
        super().__init__()
        self.plan, lines = plan, plan.lines
        self.links = [self._link(chain, place) for place in range(len(plan.ladder.links))]
        self.trail = self._trail(chain)
        on_links = {name: term for link in self.links for name, term in terms_of(link.lines[FOLDED]).items()}
        on_links.pop("is")
        room = body._replace(left=max(link.lines[FOLDED].box.right for link in self.links) + 1.5 * GUTTER)
        upper, lower = (room.at(0, down)[1] for down in (0.29, 0.71))
        early = _Aligned(room, lines.chained, lines.product)
        is_long = maths(lines.loss, LARGE).width > 1.3 * maths(lines.tidy[0], LARGE).width
        late = _Aligned(room, *(() if is_long else (lines.loss,)), *lines.tidy)
        chained, product, in_numbers = (
            room.at(0, down)[1] for down in ((0.19, 0.56, 0.85) if lines.in_numbers else (0.29, 0.71, 1))
        )
        self.chained = Derivation([early(lines.chained, chained)], {0: on_links})
        self.in_numbers = fixed(*([early.continued(lines.in_numbers, in_numbers)] if lines.in_numbers else [])).hidden()
        self.loss = Derivation([late(lines.loss, upper)])
        has_two = len(lines.tidy) > 1
        table_room, results_room = body.rows(*((0.62, 0.38) if has_two else (0.72, 0.28)), gap=24)
        self.table, sums, self.totals = self._table(table_room)
        worked = self._results(results_room)

        first = [
            early(lines.product, product),
            *(late(each, lower) for each in (lines.for_one_row, lines.summed, lines.tidy[0])),
        ]
        whole = {"loss": terms_of(self.chained.lines[0])["whole"]}
        heights = [(upper, lower)[row] for row in plan.order]
        first += [late(lines.tidy[0], heights[0])] if has_two else []
        self.first = Derivation([*first, *worked[0]], {0: on_links, FOR_ONE_ROW: whole, len(first) + 1: sums[0]})
        self.derivatives = [self.first]
        if has_two:
            second = [replace(first[-1], kind="moving"), late(lines.tidy[1], heights[1]), *worked[1]]
            other_input = {"input": terms_of(self.links[0].lines[SWAPPED])["input"]}
            self.derivatives.append(Derivation(second, {1: other_input, 3: sums[1]}))
        answers = [terms_of(each[-1])["answer"] for each in worked]
        self.vector = GradientVector(body, plan, answers)
        self.add(
            *self.links, self.trail, self.chained, self.in_numbers, self.loss, self.table.hidden(), self.totals.hidden()
        )
        self.add(*self.derivatives, self.vector)

    def _link(self, chain: Chain, place: int) -> Derivation:
        link = self.plan.ladder.links[place]
        lines = [chain.on_link(place, each) for each in (*link.ratios, link.evaluated)]
        folded = (link.derivative, *([] if place else [self.plan.lines.second_link]))
        lines += [chain.on_link(place, each, folded=True) for each in folded]
        amounts = {
            name: terms_of(chain.change_label(place + after))["amount"] for after, name in enumerate(("run", "rise"))
        }
        return Derivation(lines, {0: amounts})

    def _trail(self, chain: Chain) -> Part:
        """The last link's ratios so far, which show where they are heading."""
        trails = self.plan.ladder.trails
        size = fitting_size(trails, chain.aside.width, BODY + 12)
        corner = chain.aside.left, chain.line(len(self.links)).centre[1] + 6

        def draw() -> Iterator[Mark]:
            if (level := int(chain.shrunk())) and maths(trails[-1], size).width <= chain.aside.width + 20:
                yield label(maths(trails[level], size), corner, 0, tag="trail")

        return Part(draw)

    def _results(self, room: Box) -> list[tuple[Label, Label]]:
        """Each of the pair's derivatives as a formula alone, and worked out."""
        lines = self.plan.lines
        size = fitting_size(lines.results, room.width, 52 if len(lines.results) > 1 else 72)
        lefts = [
            room.centre[0] - max(maths(each, size).width for each in some) / 2 for some in (lines.named, lines.results)
        ]
        return [
            (label(maths(named, size), (lefts[0], y), 0), label(maths(result, size), (lefts[1], y), 0))
            for named, result, row in zip(lines.named, lines.results, self.plan.order, strict=True)
            for y in [room.rows(*[1] * len(lines.named))[row].centre[1]]
        ]

    def _table(self, room: Box) -> tuple[NumberTable, list[dict[str, Label]], Part]:
        """It fills with the data first, and then row by row."""
        worked = self.plan.table
        columns = range(len(worked.headings))
        totals = [dict(zip(worked.summed, worked.sums, strict=True)).get(column, ()) for column in columns]
        rows = [*worked.rows, *([[()] * len(columns)] if worked.has_more else []), totals]
        for size in (BODY + 18, BODY + 12, BODY + 6, BODY, SMALL):
            headings = [
                maths(each, size + 8) if isinstance(each, Formula) else shortened(each, SMALL, 0.2 * room.width)
                for each in worked.headings
            ]
            table = NumberTable(room, headings, rows, size)
            if table.gap >= 50 and table.line_height >= 1.4 * size:
                break
        table.cells = dict(sorted(table.cells.items(), key=lambda cell: cell[0][1] >= worked.given))
        last = len(rows) - 1
        ours = Box(table.span[0], table.top + 6, table.span[1], table.top + 6 + table.line_height)
        table.add(fixed(Shapes([ours.corners], Role.INK, opacity=0.08)))
        if worked.has_more:
            table.add(fixed(table.dots_in(last - 1)))

        def extras() -> Iterator[Mark]:
            yield table.rule_above(last)
            name = text(self.plan.frame.labels["sum"], size)
            yield label(name, (table.span[0] + 16, table.middle(last)), 0, ink=Role.MUTED)

        sums = [
            {"total" if "total" in result.terms else "answer": replace(table.cells[last, column], tag="")}
            for column, result in zip(worked.summed, self.plan.lines.results, strict=True)
        ]
        return table, sums, Part(extras)
