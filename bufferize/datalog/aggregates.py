"""Rejects the aggregates that Soufflé crashes on, or reads otherwise than their text suggests."""

from collections.abc import Collection

from bufferize.datalog.safety import bound_after
from bufferize.datalog.syntax import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Variable,
    Wildcard,
    atoms,
    inner_terms,
    outer_names,
    positive_atoms,
    unsupported,
    variables,
)


def check_aggregates(clause: Clause, recursive: Collection[str]) -> None:
    """`recursive` holds the relations that depend on the head of the clause."""
    outer = outer_names(clause)
    plain = bound_after([literal for literal in clause.body if not isinstance(literal, Aggregate)])
    aggregates = [literal for literal in clause.body if isinstance(literal, Aggregate)]
    computed = [aggregate for aggregate in aggregates if _is_computed(aggregate)]
    if len(computed) > 1:
        what = "a second aggregate of a computed value in one rule"
        raise unsupported(what, computed[1].place, "derive it in a relation of its own first")
    for aggregate in aggregates:
        for variable in variables([] if aggregate.target is None else [aggregate.target]):
            if variable.name in outer:
                what = f"aggregating '{variable.name}', which also occurs outside the aggregate,"
                note = "Soufflé takes them for two variables; rename one"
                raise unsupported(what, variable.place, note)
        shared = [v for v in variables(inner_terms(aggregate)) if v.name in outer]
        for variable in shared:
            if variable.name not in plain:
                what = f"using the aggregated '{variable.name}' inside another aggregate"
                raise unsupported(what, variable.place, "derive it in a relation of its own first")
        if _is_materialized(aggregate):
            _check_wildcards(aggregate)
            inside = bound_after(aggregate.body)
            for variable in shared:
                if variable.name not in inside:
                    _check_source(variable, positive_atoms(clause.body), recursive)


def _is_computed(aggregate: Aggregate) -> bool:
    """Tell whether Soufflé names the target itself, which it does alike for all in a rule."""
    if not isinstance(aggregate.target, Variable):
        return aggregate.target is not None
    return any(
        isinstance(side, Variable) and side.name == aggregate.target.name
        for literal in aggregate.body
        if isinstance(literal, Comparison) and literal.operator == "="
        for side in (literal.left, literal.right)
    )


def _is_materialized(aggregate: Aggregate) -> bool:
    """Tell whether Soufflé moves the body into a relation of its own."""
    joined = positive_atoms(aggregate.body)
    found = [variable.name for atom in joined for variable in variables(atom.arguments)]
    return len(joined) > 1 or len(set(found)) < len(found)


def _check_wildcards(aggregate: Aggregate) -> None:
    if aggregate.function not in ("count", "sum"):
        return
    for atom in atoms(aggregate.body):
        for term in atom.arguments:
            if isinstance(term, Wildcard):
                what = f"'_' in a '{aggregate.function}' over a join"
                note = (
                    "derive the negated columns in a relation of their own first"
                    if atom.negated
                    else "Soufflé would merge the rows that differ only there; name it, as '_any'"
                )
                raise unsupported(what, term.place, note)


def _check_source(variable: Variable, outer: list[Atom], recursive: Collection[str]) -> None:
    """Soufflé copies the first atom that binds `variable` into the aggregate's relation."""
    source = next((atom for atom in outer if variable.name in bound_after([atom])), None)
    if source is None or source.relation in recursive:
        raise unsupported(
            f"this use of '{variable.name}' in an aggregate over a join",
            variable.place,
            f"bind '{variable.name}' in a positive atom inside the aggregate, "
            "or first in an atom outside that is not recursive",
        )
