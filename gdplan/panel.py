"""What the side panel shows of a run."""

from dataclasses import dataclass

from gdcore import Outcome, Trajectory
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import Formula, Phrase, number, plain
from gdplan.language.styles import Styles
from gdplan.plan import Planner
from gdplan.working import update_rules


@dataclass(frozen=True, eq=False)
class Descent:
    trajectory: Trajectory
    outcome: Outcome
    styles: Styles
    lr: str
    rule: tuple[Formula | Phrase, ...]

    def rate_at(self, step: int) -> str:
        """The rate that leads on from this step. `lr` is the full one."""
        rate = self.trajectory.rates[step]
        return self.lr if rate == self.trajectory.lr else numeral(rate, 3)

    @classmethod
    def of(cls, planner: Planner) -> "Descent":
        run, script = planner.run, planner.script
        styles = Styles.of(run)
        rule: list[Formula | Phrase] = [planner.formula(each) for each in update_rules.in_symbols(run.trajectory)]
        if update_rules.rule_of(run.trajectory) is update_rules.RULES["gd"]:
            rule = [rule[place] for place in styles.order]
        else:
            rule.insert(0, script("rule.heading"))
        if decays := [number(exact(value)) for value in vars(run.trajectory.method.optimiser).values()]:
            rule.append(script("rule.settings", value=decays[0], other=decays[-1]))
        if run.trajectory.method.batches:
            rule.append(script("rule.batches"))
        rule += update_rules.schedule_words(script, run.trajectory.method.schedule)
        return cls(run.trajectory, run.outcome, styles, plain(script.values["lr"]), tuple(rule))
