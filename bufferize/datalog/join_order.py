"""Arranges a body so that clingo's grounder joins its atoms in the order that they were written.

The grounder repeatedly takes the atom with the lowest estimated size. Its estimates know nothing
of keys, and take a recursive relation for empty, which can make a linear rule quadratic. The
translation makes all estimates equal. What is left is the grounder's way of breaking ties, which
`grounder_order` models, and `arrange` steers. Only speed depends on this model, never a result.
"""

from collections.abc import Collection, Sequence
from itertools import islice, permutations

from bufferize.datalog.safety import bound_after
from bufferize.datalog.syntax import Atom, Comparison, Literal, names, positive_atoms

_MAX_TRIES = 720
_GUARD = -1  # The grounder appends an atom without variables to every body.


def arrange(
    body: Sequence[Literal], recursive: Collection[str], appended: Sequence[Atom] = ()
) -> list[Literal]:
    """Return the literals of a lowered body, in the order to print them.

    `appended` are atoms that the grounder itself puts after them.
    """
    own = positive_atoms(body)
    others = [literal for literal in body if not isinstance(literal, Atom) or literal.negated]
    if len(own) < 2:
        return [*own, *others]
    atoms = [*appended, *own]
    fixed = tuple(range(len(appended)))
    join = _Join(atoms, [literal for literal in others if isinstance(literal, Comparison)])
    # A recursive rule runs once for each recursive atom, starting from that atom's new rows.
    starts: list[int | None] = [
        index for index, atom in enumerate(atoms) if atom.relation in recursive
    ]
    wanted = {start: join.wanted_order(start) for start in starts or [None]}
    best: tuple[int, ...] = ()
    fewest = len(atoms) * len(wanted) + 1
    guess = next(iter(wanted.values()))
    if starts:
        guess = [*guess[1:], guess[0]]
    for attempt in islice(permutations(i for i in guess if i not in fixed), _MAX_TRIES):
        misplaced = sum(
            actual != expected
            for start, order in wanted.items()
            for actual, expected in zip(
                join.grounder_order((*fixed, *attempt)[::-1], start), order, strict=True
            )
        )
        if misplaced < fewest:
            best, fewest = attempt, misplaced
        if not misplaced:
            break
    return [*(atoms[index] for index in reversed(best)), *others]


def arrange_aggregate(
    body: Sequence[Literal], recursive: Collection[str], groups: Sequence[Literal]
) -> list[Literal]:
    """The same for an aggregate. The grounder reverses its body, and appends `groups` to that."""
    return arrange(body, recursive, positive_atoms(groups))[::-1]


class _Join:
    """Orders of positive atoms, which are known by their indices."""

    def __init__(self, atoms: Sequence[Atom], comparisons: Sequence[Comparison]) -> None:
        self._variables = [names(atom.arguments) for atom in atoms]
        self._comparisons = comparisons
        self._bound_by: dict[frozenset[int], set[str]] = {}

    def wanted_order(self, start: int | None) -> list[int]:
        """The written order, except that tests come early and cross products late."""
        order = [] if start is None else [start]
        while rest := [index for index in range(len(self._variables)) if index not in order]:
            bound = self._bound(order)
            choices = [index for index in rest if self._variables[index] & bound] or rest
            tests = [index for index in choices if self._variables[index] <= bound]
            order.append((tests or choices)[0])
        return order

    def grounder_order(self, printed: Sequence[int], start: int | None) -> list[int]:
        """The grounder takes the last atom, unless only others share a bound variable."""
        rest = [*printed, _GUARD]
        order: list[int] = []
        while rest:
            bound = self._bound(order)
            choices = [i for i in rest if i != _GUARD and self._variables[i] & bound]
            if start is not None and not order:
                choices = [start]
            if choices and rest[-1] not in choices:
                position = rest.index(choices[0])
                rest[position], rest[-1] = rest[-1], rest[position]
            if (taken := rest.pop()) != _GUARD:
                order.append(taken)
        return order

    def _bound(self, done: Sequence[int]) -> set[str]:
        key = frozenset(done)
        if key not in self._bound_by:
            given = {name for index in done for name in self._variables[index]}
            self._bound_by[key] = bound_after(self._comparisons, given)
        return self._bound_by[key]
