"""Sizes that are equal because an op of the source is undefined otherwise."""

from __future__ import annotations

from bufferize.verifier.scalars import Scalars
from bufferize.verifier.terms import Term, as_symbol, substitute
from bufferize.verifier.trace import Scope

_DEPTH = 12
"""Operands of operands are compared this far."""


class Equalities:
    """Gives each class of equal terms one spelling, in a block and the blocks within it."""

    def __init__(self, scalars: Scalars) -> None:
        self._scalars = scalars
        self._known: dict[Scope, tuple[int, int, dict[Term, Term]]] = {}

    def of(self, scope: Scope) -> dict[Term, Term]:
        """Map terms to others that are equal in `scope`, by all that has been walked so far."""
        equal: dict[Term, Term] = {}
        around = 0
        for each in reversed([each for each in scope.chain() if each.equal]):
            known = self._known.get(each)
            done, equal = known[1:] if known and known[0] == around else (0, dict(equal))
            for pair in each.equal[done:]:
                _equate(equal, *pair)
            self._known[each] = around, len(each.equal), equal
            around += len(each.equal)
        return equal

    def normal(self, term: Term, scope: Scope) -> Term:
        return self._normal(term, self.of(scope), _DEPTH)

    def _normal(self, term: Term, equal: dict[Term, Term], depth: int) -> Term:
        term = _find(equal, term)
        if isinstance(term, int) or not depth or not equal:
            return term
        values = {}
        for symbol in {symbol for monomial in term.monomials for symbol in monomial}:
            value = _find(equal, symbol.term)
            if value == symbol.term and symbol.operands:
                operands = [self._normal(each, equal, depth - 1) for each in symbol.operands]
                value = self._scalars.apply(symbol.op, *operands)
            values[symbol] = value
        return _find(equal, substitute(term, values))


def _find(equal: dict[Term, Term], term: Term) -> Term:
    while term in equal:
        term = equal[term]
    return term


def _equate(equal: dict[Term, Term], a: Term, b: Term) -> None:
    """Let a number stand for its class, or else a computed term, or else the oldest symbol."""

    def rank(term: Term) -> tuple[int, int]:
        symbol = as_symbol(term)
        return (0, 0) if isinstance(term, int) else (2, symbol.id) if symbol else (1, 0)

    first, second = sorted((_find(equal, a), _find(equal, b)), key=rank)
    if first != second and not isinstance(second, int):
        equal[second] = first
