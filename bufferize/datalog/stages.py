"""Hands a plan to the grounder in stages, so that it never sees a rule that cannot fire.

The grounder indexes every atom of a rule before it runs it, also if another atom has no rows. Most
relations are empty for most programs, so that would be half of its work. Here, a rule's atoms are
derived in their written order, and the first empty one spares the rule and the rest of its atoms.
Only speed depends on this.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import starmap
from typing import Protocol

from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Constants, Rule

_STAGE_COST = 1_500_000
"""A stage has a fixed cost, which pays once the queued rules times the facts come to this."""


class Engine(Protocol):
    def queue(self, rules: Sequence[Rule]) -> None:
        """Take all rules of a group. The groups that it reads were queued before, or are empty."""

    def run(self) -> None:
        """Derive what was queued."""

    def has_rows(self, relation: str) -> bool:
        """Say whether a relation that was derived has any rows."""


class Stages:
    """`has_rows` tells the engine what is known so far. A relation that it lacks may have rows."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._group = {rule.head: rule.group for rule in plan.rules}
        self._unvisited: dict[str, list[Rule]] = {}
        for rule in plan.rules:
            self._unvisited.setdefault(rule.group, []).append(rule)
        self.has_rows = {
            name: name in plan.facts
            for name in plan.arities
            if name in plan.facts or name not in self._group
        }
        self._heads: dict[str, list[Constants]] = {}  # Of the rules that were queued.
        self._in_facts: dict[tuple[str, Constants], bool] = {}
        self._queued: list[Rule] = []
        self.size = _STAGE_COST // (1 + plan.size)
        """The number of rules that is worth a stage."""

    def derive(self, engine: Engine) -> None:
        """Queue all that the outputs need. The caller runs the last stage."""
        stack: list[Iterator[str]] = [iter(self._plan.outputs)]
        while stack:
            name = next(stack[-1], None)
            if name is None:
                stack.pop()
            elif rules := self._unvisited.pop(self._group.get(name, ""), None):
                stack.append(self._visit(rules, engine))

    def _visit(self, rules: list[Rule], engine: Engine) -> Iterator[str]:
        """Queue the rules of a group that can fire. This yields the relations to visit first."""
        members = {rule.head for rule in rules}
        empty = members - self._plan.facts.keys()
        live: list[Rule] = []
        while ready := [rule for rule in rules if empty.isdisjoint(rule.requires)]:
            rules = [rule for rule in rules if not empty.isdisjoint(rule.requires)]
            for rule in ready:
                if (yield from self._prepare(rule, members, engine)):
                    live.append(rule)
                    empty.discard(rule.head)
        self.has_rows |= dict.fromkeys(empty, False)
        for name in members:
            self._heads[name] = [rule.constants for rule in live if rule.head == name]
        if live:
            self._queued += live
            engine.queue(live)

    def _prepare(self, rule: Rule, group: set[str], engine: Engine) -> Generator[str, None, bool]:
        """Yield what `rule` reads, for as long as it may fire, and return whether it may."""
        if not self._may_fire(rule):
            return False
        for name in (*(name for name, _ in rule.misses), *rule.requires):
            if name not in self.has_rows and name not in group:
                yield name
                is_switch = name in self._plan.often_empty or not self._plan.arities[name]
                if name not in self.has_rows and (is_switch or len(self._queued) > self.size):
                    self._run(engine)
                if not self._may_fire(rule):
                    return False
        yield from rule.reads
        return self._may_fire(rule)

    def _run(self, engine: Engine) -> None:
        engine.run()
        heads = {rule.head for rule in self._queued}
        self.has_rows |= {name: engine.has_rows(name) for name in heads}
        self._queued = []

    def _may_fire(self, rule: Rule) -> bool:
        return (
            False not in map(self.has_rows.get, rule.requires)
            and all(starmap(self._may_match, rule.matches))
            and not any(starmap(self._matches, rule.misses))
        )

    def _may_match(self, name: str, constants: Constants) -> bool:
        if name in self._group and name not in self._heads:
            return True
        wanted = dict(constants)
        return self._matches(name, constants) or any(
            all(wanted.get(column, value) == value for column, value in head)
            for head in self._heads.get(name, ())
        )

    def _matches(self, name: str, constants: Constants) -> bool:
        """Say whether `name` is known to have a row with these constants."""
        if not constants:
            return self.has_rows.get(name, False)
        if (name, constants) not in self._in_facts:
            rows = self._plan.facts.get(name, ())
            for column, value in constants:
                rows = [row for row in rows if row[column] == value]
            self._in_facts[name, constants] = bool(rows)
        return self._in_facts[name, constants]
