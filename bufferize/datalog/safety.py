"""Checks that a clause gives every variable a value, so that its result is finite."""

from collections.abc import Sequence, Set

from bufferize.datalog.syntax import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Literal,
    Term,
    Variable,
    Wildcard,
    inner_terms,
    leaves,
    names,
    outer_names,
    terms_of,
    variables,
)
from bufferize.errors import BufferizeError, suggestion


def check_safety(clause: Clause) -> None:
    outer = outer_names(clause)
    bound = bound_after(clause.body, set(), outer)
    for literal in clause.body:
        _require_bound(_named_terms(literal), bound)
    _require_bound(clause.head.arguments, bound)
    for literal in clause.body:
        if isinstance(literal, Aggregate):
            inside = bound_after(literal.body, bound, outer)
            for inner in literal.body:
                _require_bound(_named_terms(inner), inside)
            _require_bound([] if literal.target is None else [literal.target], inside)


def bound_after(
    body: Sequence[Literal], given: Set[str] = frozenset(), outer: Set[str] = frozenset()
) -> set[str]:
    """Return the variables that have values after `body`, if those in `given` have before it.

    An aggregate waits for those of its variables that are in `outer`.
    """
    bound = set(given)
    steps: list[tuple[set[str], Term]] = []  # Once the set is bound, so is the term.
    for literal in body:
        if isinstance(literal, Aggregate):
            steps.append((names(inner_terms(literal)) & outer, literal.result))
        elif isinstance(literal, Atom) and not literal.negated:
            steps += [(set(), argument) for argument in literal.arguments]
        elif isinstance(literal, Comparison) and literal.operator == "=":
            steps.append((names([literal.left]), literal.right))
            steps.append((names([literal.right]), literal.left))
    known = -1
    while known != len(bound):
        known = len(bound)
        for needed, term in steps:
            if isinstance(term, Variable) and needed <= bound:
                bound.add(term.name)
    return bound


def _named_terms(literal: Literal) -> Sequence[Term]:
    if isinstance(literal, Atom):
        return [term for term in literal.arguments if not isinstance(term, Wildcard)]
    return terms_of(literal)


def _require_bound(terms: Sequence[Term], bound: set[str]) -> None:
    for leaf in leaves(terms):
        if isinstance(leaf, Wildcard):
            raise BufferizeError("'_' can only be a whole argument of a body atom", leaf.place)
    for variable in variables(terms):
        if variable.name not in bound:
            raise BufferizeError(
                f"variable '{variable.name}' is unbound{suggestion(variable.name, bound)}",
                variable.place,
                ["bind it in a positive atom or with '='; in a negated atom, '_' means any value"],
            )
