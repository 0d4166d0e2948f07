"""Grounds one group of relations at a time, and reports what each costs on standard error."""

import os
from collections.abc import Iterable
from time import process_time
from typing import Protocol

from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Rule
from bufferize.datalog.strata import components


class _Grounder(Protocol):
    def add_facts(self, plan: Plan) -> None: ...
    def add_rules(self, rules: Iterable[Rule]) -> None: ...
    def count(self, name: str, arity: int) -> int: ...


def ground_and_report(grounder: _Grounder, plan: Plan) -> None:
    start = process_time()
    grounder.add_facts(plan)
    costs = [(process_time() - start, sum(map(len, plan.facts.values())), "(facts)")]
    reads: dict[str, list[str]] = {}
    for rule in plan.rules:
        reads.setdefault(rule.head, []).extend(rule.reads)
    for group in components(reads):
        start = process_time()
        grounder.add_rules(rule for rule in plan.rules if rule.head in group)
        seconds = process_time() - start
        counts = {name: grounder.count(name, plan.arities[name]) for name in sorted(group)}
        members = ", ".join(f"{name} ({rows})" for name, rows in counts.items())
        costs.append((seconds, sum(counts.values()), members if len(group) > 1 else group[0]))
    total = sum(cost[0] for cost in costs), sum(cost[1] for cost in costs), "(total)"
    lines = [f"{'seconds':>8} {'rows':>9}  relation\n"]
    lines += [f"{s:8.3f} {rows:9}  {name}\n" for s, rows, name in [total, *sorted(costs)[::-1]]]
    os.write(2, "".join(lines).encode())  # sys.stderr may hold text that the parent will print.
