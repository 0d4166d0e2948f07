"""Grounds one group of relations at a time, and reports what each costs on standard error."""

import os
from collections.abc import Sequence
from time import process_time

from bufferize.datalog.grounder import Grounder
from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Rule
from bufferize.datalog.stages import Stages


class _Timer:
    """An engine that derives each group at once."""

    def __init__(self, grounder: Grounder) -> None:
        self._grounder = grounder
        self.has_rows = grounder.has_rows
        self.costs: list[tuple[float, int, str]] = []

    def queue(self, rules: Sequence[Rule]) -> None:
        start = process_time()
        self._grounder.queue(rules)
        self._grounder.run()
        seconds = process_time() - start
        group = sorted({rule.head for rule in rules})
        counts = {name: sum(1 for _ in self._grounder.atoms(name)) for name in group}
        members = ", ".join(f"{name} ({rows})" for name, rows in counts.items())
        self.costs.append((seconds, sum(counts.values()), members if len(group) > 1 else group[0]))

    def run(self) -> None:
        pass


def derive_and_report(stages: Stages, grounder: Grounder, plan: Plan) -> None:
    start = process_time()
    grounder.load(plan.facts)
    grounder.run()
    timer = _Timer(grounder)
    costs = timer.costs
    costs.append((process_time() - start, plan.size, "(facts)"))
    stages.size = 0
    stages.derive(timer)
    total = sum(cost[0] for cost in costs), sum(cost[1] for cost in costs), "(total)"
    lines = [f"{'seconds':>8} {'rows':>9}  relation\n"]
    lines += [f"{s:8.3f} {rows:9}  {name}\n" for s, rows, name in [total, *sorted(costs)[::-1]]]
    os.write(2, "".join(lines).encode())  # sys.stderr may hold text that the parent will print.
