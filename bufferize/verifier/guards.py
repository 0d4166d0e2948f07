"""The conditions under which a free runs, as alternatives of which each is a set of literals."""

from __future__ import annotations

from collections import defaultdict
from itertools import product as combinations
from typing import NamedTuple, TypeAlias

from bufferize.verifier.terms import Term, as_symbol, born
from bufferize.verifier.trace import Edge, Root, Trace

_ALTERNATIVES = 64
"""A condition with more alternatives is taken to hold always."""
_GUARDS = 20_000
"""So is any new guard once a function has this many."""

_Condition: TypeAlias = "Term | frozenset[Root]"
"""A Boolean, or that two roots are the same memory."""


class Guard(NamedTuple):
    literals: frozenset[tuple[_Condition, bool]]


ALWAYS = Guard(frozenset())
_Formula: TypeAlias = set[Guard]


def _both(*formulas: _Formula) -> _Formula:
    result = {ALWAYS}
    for formula in formulas:
        joined = (a.literals | b.literals for a, b in combinations(result, formula))
        result = {Guard(ls) for ls in joined if not any((c, not holds) in ls for c, holds in ls)}
        if len(result) > _ALTERNATIVES:
            return {ALWAYS}
    return result


def _literal(condition: _Condition, holds: bool) -> _Formula:
    if isinstance(condition, frozenset) and len(condition) == 1:
        return {ALWAYS} if holds else set()
    if isinstance(condition, frozenset) and max(condition, key=lambda r: r.born).kind == "heap":
        return set() if holds else {ALWAYS}  # New memory is not any that is older.
    return {Guard(frozenset({(condition, holds)}))}


def _born(condition: _Condition) -> int:
    if isinstance(condition, frozenset):
        return max(root.born for root in condition)
    return born(condition)


class Guards:
    """Adds the rows of the frees of `trace`, and of their guards."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._edges: defaultdict[int, list[Edge]] = defaultdict(list)
        self._formulas: dict[tuple[Term, bool], _Formula] = {}
        self._joins: dict[Term, int] = {}
        self._seen: set[Guard] = set()
        self._pending: list[Guard] = []
        for edge in (edge for construct in trace.constructs for edge in construct.edges):
            self._edges[edge.to].append(edge)
            self._joins.update(dict.fromkeys(edge.flags, edge.to))
            if edge.condition:
                condition, holds = edge.condition
                self._formulas[edge.condition] = _literal(condition, holds)
                trace.add("edge_requires", edge, (condition,), int(holds))
        self._kept(ALWAYS)
        for point, root, flag in trace.frees:
            for guard in {ALWAYS} if flag is None else self._formula(flag, True):
                trace.typed.free.append((point, root, self._kept(guard)))
        while self._pending:
            self._describe(self._pending.pop())

    def _kept(self, guard: Guard) -> Guard:
        if guard not in self._seen:
            if len(self._seen) > _GUARDS:
                return ALWAYS
            self._seen.add(guard)
            self._pending.append(guard)
        return guard

    def _formula(self, flag: Term, holds: bool) -> _Formula:
        if (flag, holds) not in self._formulas:
            self._formulas[flag, holds] = self._expanded(flag, holds)
        return self._formulas[flag, holds]

    def _expanded(self, flag: Term, holds: bool) -> _Formula:
        symbol, formula = as_symbol(flag), self._formula
        op, operands = (symbol.op, symbol.operands) if symbol else (None, ())
        name = op[0] if isinstance(op, tuple) else op
        if name in ("true", "false"):
            return {ALWAYS} if (name == "true") == holds else set()
        if name in ("arith.andi", "arith.ori"):
            a, b = (formula(operand, holds) for operand in operands)
            return _both(a, b) if (name == "arith.andi") == holds else a | b
        if name == "arith.xori":
            x, y = operands
            return {g for k in (True, False) for g in _both(formula(x, k), formula(y, k != holds))}
        if name == "arith.select":
            arms = zip((True, False), operands[1:], strict=True)
            return {g for k, x in arms for g in _both(formula(operands[0], k), formula(x, holds))}
        if name == "arith.cmpi" and None not in (roots := [_pointer(x) for x in operands]):
            assert isinstance(op, tuple)
            if (predicate := dict(op[1])["predicate"]) in ("0 : i64", "1 : i64"):
                return _literal(frozenset(filter(None, roots)), holds == (predicate[0] == "0"))
        return _literal(flag, holds)

    def _join(self, condition: _Condition) -> int:
        if isinstance(condition, frozenset):
            return max(root.born if root.kind == "join" else 0 for root in condition)
        return self._joins.get(condition, 0)

    def _describe(self, guard: Guard) -> None:
        add, conditions = self._trace.add, [condition for condition, _ in guard.literals]
        join = max(map(self._join, conditions), default=0)
        add("guard", guard, max(map(_born, conditions), default=0), join)
        for condition, holds in guard.literals:
            add("guard_has", guard, (condition,), int(holds))
            if isinstance(condition, frozenset):
                a, b = sorted(condition, key=lambda root: -root.born)
                if holds:
                    add("guard_equates", guard, a, b)
                else:
                    self._trace.rows["guard_separates"] += [(guard, a, b), (guard, b, a)]
        for edge in self._edges[join] if join else ():
            for before in _both(*(self._before(edge, *literal) for literal in guard.literals)):
                add("guard_input", edge, guard, self._kept(before))

    def _before(self, edge: Edge, condition: _Condition, holds: bool) -> _Formula:
        if not isinstance(condition, frozenset):
            if condition in edge.flags:
                return self._formula(edge.flags[condition], holds)
            is_stale = born(condition) >= edge.to
        else:
            is_stale = any(r.born >= edge.to and r not in edge.places for r in condition)
            condition = frozenset(
                edge.places[r].root.memory if r in edge.places else r for r in condition
            )
        return {ALWAYS} if is_stale and edge.start >= edge.to else _literal(condition, holds)


def _pointer(term: Term) -> Root | None:
    symbol = as_symbol(term)
    op = symbol and symbol.op
    return op[1] if isinstance(op, tuple) and op[0] == "pointer" else None
