"""Rewrites a clause into simpler ones, which clingo grounds in time linear in their joins.

Afterwards there are no casts or wildcards, the arguments of positive atoms are variables and
constants, and each aggregate has a clause of its own, which computes every group once.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import count

from bufferize.datalog.safety import bound_after
from bufferize.datalog.syntax import (
    Aggregate,
    Arithmetic,
    Atom,
    Cast,
    Clause,
    Comparison,
    Literal,
    Term,
    Variable,
    Wildcard,
    inner_terms,
    names,
    outer_names,
    terms_of,
)
from bufferize.errors import Place


class Lowering:
    """`clauses` replace the given one. Helper relations have a "'" in their names, as no other can.

    `label` tells this clause's helpers from those of other clauses. `recursive` starts as the
    relations that depend on the head, and gains the helpers that do.
    """

    def __init__(self, clause: Clause, label: int, recursive: Collection[str]) -> None:
        self.clauses: list[Clause] = []
        self.recursive = set(recursive)
        self._label = label
        self._numbers = count()
        head = clause.head._replace(arguments=tuple(map(_uncast, clause.head.arguments)))
        body = [part for literal in clause.body for part in self._simplify(literal)]
        outer = outer_names(clause)
        lowered: list[Literal] = []
        for index, literal in enumerate(body):
            if isinstance(literal, Aggregate):
                lowered += self._extract(literal, body[:index], body, outer)
            else:
                lowered.append(literal)
        self.clauses.append(Clause(head, tuple(lowered)))

    def _simplify(self, literal: Literal) -> Sequence[Literal]:
        if not isinstance(literal, Aggregate):
            return self._simplify_plain(literal)
        body = tuple(part for inner in literal.body for part in self._simplify_plain(inner))
        target = None if literal.target is None else _uncast(literal.target)
        return [literal._replace(result=_uncast(literal.result), target=target, body=body)]

    def _simplify_plain(self, literal: Atom | Comparison) -> list[Atom | Comparison]:
        if isinstance(literal, Comparison):
            return [literal._replace(left=_uncast(literal.left), right=_uncast(literal.right))]
        atom = literal._replace(arguments=tuple(map(_uncast, literal.arguments)))
        if atom.negated:
            return [self._project(atom)]
        arguments = list(atom.arguments)
        equations: list[Atom | Comparison] = []
        for index, term in enumerate(atom.arguments):
            if isinstance(term, Wildcard | Arithmetic):
                arguments[index] = self._fresh(term.place)
            if isinstance(term, Arithmetic):
                equations.append(Comparison("=", arguments[index], term, term.place))
        return [*equations, atom._replace(arguments=tuple(arguments))]

    def _project(self, negation: Atom) -> Atom:
        """Negate a projection in place of an atom with wildcards. Clauses share projections."""
        kept = [i for i, term in enumerate(negation.arguments) if not isinstance(term, Wildcard)]
        if len(kept) == len(negation.arguments):
            return negation
        name = f"{negation.relation}'{'_'.join(map(str, kept))}"
        source = _atom(negation.relation, map(str, range(len(negation.arguments))), negation.place)
        self.clauses.append(Clause(_atom(name, map(str, kept), negation.place), (source,)))
        return Atom(name, tuple(negation.arguments[i] for i in kept), True, negation.place)

    def _extract(
        self,
        aggregate: Aggregate,
        before: Sequence[Literal],
        body: Sequence[Literal],
        outer: set[str],
    ) -> list[Literal]:
        """Give `aggregate` its own clause, and return the literals that look its value up."""
        place = aggregate.place
        key = sorted(names(inner_terms(aggregate)) & outer)
        value = self._fresh(place)
        name = f"'{self._label}_{next(self._numbers)}"
        definition: list[Literal] = [aggregate._replace(result=value)]
        if key:
            demand = _evaluable(before)
            if not bound_after(demand).issuperset(key):
                demand = _evaluable(body)
            groups = _atom(f"{name}_groups", key, place)
            self.clauses.append(Clause(groups, demand))
            definition.insert(0, groups)
            if any(isinstance(part, Atom) and part.relation in self.recursive for part in demand):
                self.recursive |= {name, groups.relation}
        lookup = _atom(name, [*key, value.name], place)
        self.clauses.append(Clause(lookup, tuple(definition)))
        if isinstance(aggregate.result, Variable):
            return [_atom(name, [*key, aggregate.result.name], place)]
        return [lookup, Comparison("=", value, aggregate.result, place)]

    def _fresh(self, place: Place) -> Variable:
        return Variable(str(next(self._numbers)), place)


def _evaluable(body: Sequence[Literal]) -> tuple[Literal, ...]:
    """Return the literals that can run without the aggregates."""
    plain = [literal for literal in body if not isinstance(literal, Aggregate)]
    bound = bound_after(plain)
    return tuple(literal for literal in plain if names(terms_of(literal)) <= bound)


def _atom(relation: str, variables: Iterable[str], place: Place) -> Atom:
    return Atom(relation, tuple(Variable(name, place) for name in variables), False, place)


def _uncast(term: Term) -> Term:
    if isinstance(term, Cast):
        return _uncast(term.operand)
    if isinstance(term, Arithmetic):
        return term._replace(left=_uncast(term.left), right=_uncast(term.right))
    return term
