"""Scalars as polynomials over symbols. Equal terms are equal at run time."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import count
from math import prod
from typing import TypeAlias

_DEPTH = 6
_numbers = count(1)


class Symbol:
    """A scalar that is known from the point `born` on, and lies within each of its bounds.

    `op` and `operands` say how it is computed, if it is. The terms `nonzero` contain it.
    """

    __slots__ = ("born", "id", "lower", "nonzero", "op", "operands", "term", "upper")

    def __init__(self, born: int, op: Hashable = None, operands: tuple[Term, ...] = ()) -> None:
        self.id = next(_numbers)
        self.born = max(born, 1)  # Only numbers are born at 0.
        self.op = op
        self.operands = operands
        self.lower: list[Term] = []
        self.upper: list[Term] = []
        self.nonzero: list[Term] = []
        self.term = Polynomial({(self,): 1})

    def __lt__(self, other: Symbol) -> bool:
        return self.id < other.id


_Monomials: TypeAlias = dict[tuple[Symbol, ...], int]


class Polynomial:
    """A sum of products of symbols. It is never a plain number."""

    __slots__ = ("_key", "monomials")

    def __init__(self, monomials: _Monomials) -> None:
        self.monomials = monomials
        self._key = frozenset(monomials.items())

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self._key == other._key

    def __add__(self, other: Term) -> Term:
        return _sum([*self.monomials.items(), *_monomials(other).items()])

    def __mul__(self, other: Term) -> Term:
        pairs = ((a, b) for a in self.monomials.items() for b in _monomials(other).items())
        return _sum((tuple(sorted(x + y)), m * n) for (x, m), (y, n) in pairs)

    def __sub__(self, other: Term) -> Term:
        return self + other * -1

    def __rsub__(self, other: Term) -> Term:
        return self * -1 + other

    __radd__ = __add__
    __rmul__ = __mul__


Term: TypeAlias = int | Polynomial


def _monomials(term: Term) -> _Monomials:
    return {(): term} if isinstance(term, int) else term.monomials


def _sum(parts: Iterable[tuple[tuple[Symbol, ...], int]]) -> Term:
    total: _Monomials = {}
    for monomial, factor in parts:
        total[monomial] = total.get(monomial, 0) + factor
    total = {monomial: factor for monomial, factor in total.items() if factor}
    return Polynomial(total) if any(total) else total.get((), 0)


def product(terms: Iterable[Term]) -> Term:
    return prod(terms)


def size_symbol(born: int) -> Term:
    """Return a new term that is not negative."""
    symbol = Symbol(born)
    symbol.lower.append(0)
    return symbol.term


def symbols(*terms: Term) -> Iterator[Symbol]:
    for term in terms:
        if not isinstance(term, int):
            for monomial in term.monomials:
                yield from monomial


def as_symbol(term: Term) -> Symbol | None:
    """Return the symbol that `term` is, if it is just that."""
    return next((symbol for symbol in symbols(term) if symbol.term == term), None)


def born(*terms: Term) -> int:
    """Return the point from which all `terms` are known."""
    return max((symbol.born for symbol in symbols(*terms)), default=0)


def substitute(term: Term, values: Mapping[Symbol, Term]) -> Term:
    if isinstance(term, int):
        return term
    total: Term = 0
    for monomial, factor in term.monomials.items():
        total += factor * product(values.get(symbol, symbol.term) for symbol in monomial)
    return total


def is_size(term: Term) -> bool:
    """Say whether `term` is a sum of products of symbols that have 0 as a lower bound."""
    if isinstance(term, int):
        return term >= 0
    return min(term.monomials.values()) > 0 and all(0 in each.lower for each in symbols(term))


def at_most(a: Term, b: Term) -> bool:
    """Say whether `a <= b` follows from the bounds of the symbols."""
    return _is_natural(b - a, _DEPTH)


def is_nonzero(term: Term) -> bool:
    """Say whether `term` is known not to be 0."""
    if isinstance(term, int):
        return term != 0
    if at_most(1, term) or any(term in symbol.nonzero for symbol in symbols(term)):
        return True
    is_product = len(term.monomials) == 1 and as_symbol(term) is None
    return is_product and all(is_nonzero(symbol.term) for symbol in symbols(term))


def _is_natural(term: Term, depth: int) -> bool:
    if isinstance(term, int):
        return term >= 0
    if not depth:
        return False
    monomial = max(term.monomials, key=lambda monomial: monomial[::-1])
    factor = term.monomials[monomial]
    *others, newest = monomial
    if not all(_is_natural(other.term, depth - 1) for other in others):
        return False
    scale = factor * product(other.term for other in others)
    bounds = newest.lower if factor > 0 else newest.upper
    return any(_is_natural(term + scale * (bound - newest.term), depth - 1) for bound in bounds)
