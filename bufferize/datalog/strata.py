"""Finds the recursive groups of relations, and rejects recursion through negation."""

from collections.abc import Collection, Mapping, Sequence

from bufferize.datalog.syntax import Aggregate, Atom, Clause, atoms
from bufferize.errors import BufferizeError


def components(reads: Mapping[str, Collection[str]]) -> list[list[str]]:
    """Return the groups of relations that depend on each other, each after those that it reads."""
    number: dict[str, int] = {}
    lowest: dict[str, int] = {}  # Only for relations that have no group yet, in visiting order.
    groups: list[list[str]] = []
    for root in reads:
        stack = [] if root in number else [(root, iter(reads[root]))]
        while stack:
            name, successors = stack[-1]
            if name not in number:
                number[name] = lowest[name] = len(number)
            unseen = next((s for s in successors if s in reads and s not in number), None)
            if unseen is not None:
                stack.append((unseen, iter(reads[unseen])))
                continue
            stack.pop()
            lowest[name] = min(lowest[other] for other in (name, *reads[name]) if other in lowest)
            if lowest[name] == number[name]:
                groups.append([])
                while name in lowest:
                    groups[-1].append(lowest.popitem()[0])
    return groups


def stratify(clauses: Sequence[Clause]) -> dict[str, list[str]]:
    """Return the group of each relation that has a clause."""
    reads: dict[str, dict[str, None]] = {}
    for head, body in clauses:
        reads.setdefault(head.relation, {}).update({atom.relation: None for atom in atoms(body)})
    group_of = {name: group for group in components(reads) for name in group}
    for head, body in clauses:
        for literal in body:
            if isinstance(literal, Atom) and not literal.negated:
                continue
            for atom in atoms([literal]):
                if atom.relation in group_of[head.relation]:
                    how = "an aggregate" if isinstance(literal, Aggregate) else "negation"
                    cycle = [head.relation, *_path(reads, atom.relation, head.relation)]
                    raise BufferizeError(
                        f"'{head.relation}' depends on itself through {how}, "
                        "so the rules cannot be stratified",
                        atom.place,
                        [f"the cycle is {' -> '.join(cycle)}"],
                    )
    return group_of


def _path(reads: Mapping[str, Collection[str]], start: str, end: str) -> list[str]:
    paths = {start: [start]}
    queue = [start]
    for name in queue:
        for successor in reads.get(name, ()):
            if successor not in paths:
                paths[successor] = [*paths[name], successor]
                queue.append(successor)
    return paths[end]
