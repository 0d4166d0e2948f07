"""Compare the offsets of an arena, which are sums and maxima of sizes, nested to any depth."""

from __future__ import annotations

from bufferize.verifier.scalars import QUOTIENT
from bufferize.verifier.terms import Term, at_most, is_size


def reaches(low: Term, high: Term) -> bool:
    """Say whether `low <= high`. If `high` is a maximum plus sizes, any of its operands may do."""
    if isinstance(low, int) and isinstance(high, int):
        return low <= high
    seen, pending = {high}, [high]
    while pending:
        term = pending.pop()
        if _is_natural(term - low):
            return True
        for monomial, factor in () if isinstance(term, int) else term.monomials.items():
            if len(monomial) == 1 and factor == 1 and _is_natural(term - monomial[0].term):
                pending += (bound for bound in monomial[0].lower if bound not in seen)
                seen.update(monomial[0].lower)
    return at_most(low, high)


def _is_natural(term: Term) -> bool:
    """Say whether `term` is a sum of products of sizes, once each rounding up is undone."""
    if isinstance(term, int) or is_size(term):
        return is_size(term)
    for monomial, factor in term.monomials.items():
        if len(monomial) == 1 and monomial[0].op == QUOTIENT and is_size(monomial[0].term):
            dividend, divisor = monomial[0].operands
            if isinstance(divisor, int) and factor > 0 and factor % divisor == 0:
                least = (dividend - (divisor - 1)) * (factor // divisor)
                term = term + least - monomial[0].term * factor
    return is_size(term)
