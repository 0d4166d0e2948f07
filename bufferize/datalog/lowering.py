"""Rewrites a clause into simpler ones, which clingo grounds in time linear in their joins.

Afterwards there are no casts or wildcards, the arguments of positive atoms are variables and
constants, and each aggregate has a clause of its own, which computes every group once.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count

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
        implied: Sequence[Literal] = ()
        for index, literal in enumerate(body):
            if isinstance(literal, Aggregate):
                key = sorted(names(inner_terms(literal)) & outer)
                demand = _demand(key, body[:index], body)
                rest = [terms_of(part) for part in body if part not in (*demand, literal)]
                used = names(chain(head.arguments, [literal.result], *rest))
                if sum(isinstance(part, Aggregate) for part in body) == 1:
                    implied = demand if used & bound_after(demand) <= set(key) else ()
                lowered += self._extract(literal, key, demand)
                result = literal.result
            else:
                lowered.append(literal)
        lowered = [literal for literal in lowered if literal not in implied]
        if implied and len(lowered) == 1 and not names([result]) & bound_after(implied):
            # The aggregate's clause can derive the head itself.
            *groups, aggregate = self.clauses.pop().body
            assert isinstance(aggregate, Aggregate)
            lowered = [*groups, aggregate._replace(result=result)]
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
        self, aggregate: Aggregate, key: Sequence[str], demand: tuple[Literal, ...]
    ) -> list[Literal]:
        """Give `aggregate` its own clause, and return the literals that look its value up."""
        place = aggregate.place
        value = self._fresh(place)
        name = f"'{self._label}_{next(self._numbers)}"
        definition: list[Literal] = [aggregate._replace(result=value)]
        if key:
            groups = _atom(f"{name}_groups", key, place)
            if any(isinstance(part, Atom) and part.relation in self.recursive for part in demand):
                self.recursive |= {name, groups.relation}
            only, *others = demand
            if not others and isinstance(only, Atom) and names(only.arguments) == set(key):
                groups = only
            else:
                self.clauses.append(Clause(groups, demand))
            definition.insert(0, groups)
        lookup = _atom(name, [*key, value.name], place)
        self.clauses.append(Clause(lookup, tuple(definition)))
        if isinstance(aggregate.result, Variable):
            return [_atom(name, [*key, aggregate.result.name], place)]
        return [lookup, Comparison("=", value, aggregate.result, place)]

    def _fresh(self, place: Place) -> Variable:
        return Variable(str(next(self._numbers)), place)


def _demand(
    key: Sequence[str], before: Sequence[Literal], body: Sequence[Literal]
) -> tuple[Literal, ...]:
    """Return the literals that give an aggregate its groups. Its rows imply that they hold."""
    if not key:
        return ()
    early = _evaluable(before)
    return early if bound_after(early).issuperset(key) else _evaluable(body)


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
