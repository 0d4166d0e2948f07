"""Shortest paths through the rows of `would_alias`, which show how two values share a buffer."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from bufferize.datalog import Row
from bufferize.reports.index import Index
from bufferize.reports.report import Link

# An edge into or out of a function may come from another call, and one at an out-of-place operand
# was only considered. A path takes them if there is no other.
_ACROSS_FUNCTIONS = 8
_NOT_TAKEN = 1 << 20


class Edge(NamedTuple):
    source: int
    use: int
    value: int
    how: str


class Chains:
    """Searches the edges of one set of decisions."""

    def __init__(self, index: Index, edges: Iterable[Row], out_of_place: Container[int]) -> None:
        self._index = index
        self._out_of_place = out_of_place
        self._into: defaultdict[int, list[Edge]] = defaultdict(list)
        self._out_of: defaultdict[int, list[Edge]] = defaultdict(list)
        for edge in map(Edge._make, edges):
            self._into[edge.value].append(edge)
            self._out_of[edge.source].append(edge)

    def between(self, a: int, b: int, assumed: int) -> tuple[Link, ...]:
        """Return how the values `a` and `b` share a buffer, if the use `assumed` is in place."""
        return self.nearest(a, (b,), assumed)[1]

    def nearest(
        self, start: int, goals: Container[int], assumed: int
    ) -> tuple[int, tuple[Link, ...]]:
        """Return the closest of `goals` that may alias `start`, or 0, and the chain."""
        reached: dict[int, Edge] = {}
        for value, _ in self._walk(start, assumed, reached, forwards=True):
            if value in goals:
                return value, self._links(start, value, reached)
        return 0, ()

    def origins(
        self, start: int, goals: Container[int], assumed: int, certain: bool = False
    ) -> Iterator[tuple[int, tuple[Link, ...]]]:
        """Yield the `goals` whose buffer `start` comes from, closest first, each with its chain.

        With `certain`, the search stays in one function, and ends at out-of-place operands.
        """
        reached: dict[int, Edge] = {}
        for value, cost in self._walk(start, assumed, reached, forwards=False, enter=not certain):
            if certain and cost >= _NOT_TAKEN:
                return
            if value in goals:
                yield value, self._links(start, value, reached)

    def _walk(
        self, start: int, assumed: int, reached: dict[int, Edge], forwards: bool, enter: bool = True
    ) -> Iterator[tuple[int, int]]:
        costs, pending = {start: 0}, [(0, start)]
        while pending:
            cost, value = heapq.heappop(pending)
            if cost > costs[value]:
                continue
            yield value, cost
            for edge in self._into[value] + (self._out_of[value] if forwards else []):
                other = edge.source if edge.value == value else edge.value
                total = cost + self._cost(edge, assumed)
                if total < costs.get(other, total + 1) and (enter or edge.how != "argument"):
                    costs[other], reached[other] = total, edge
                    heapq.heappush(pending, (total, other))

    def _cost(self, edge: Edge, assumed: int) -> int:
        if edge.use in self._out_of_place and edge.use != assumed:
            return _NOT_TAKEN
        return _ACROSS_FUNCTIONS if edge.how in ("argument", "return") else 1

    def _links(self, start: int, end: int, reached: dict[int, Edge]) -> tuple[Link, ...]:
        edges = []
        while end != start:
            edges.append(edge := reached[end])
            end = edge.source if edge.value == end else edge.value
        name, spot = self._index.name, self._index.spot
        ordered = sorted(edges, key=lambda edge: edge.use)
        return tuple(Link(name(e.value), e.how, name(e.source), spot(e.use)) for e in ordered)
