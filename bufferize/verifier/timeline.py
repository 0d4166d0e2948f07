"""Group the roots, and link the points that concern each group. The rules skip all others."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from bufferize.verifier.trace import Construct, Root, Trace

_VISIBLE = ("unknown", "outside", "global")


class Groups:
    """Roots are in one group if one may be, or may lie in, the other."""

    def __init__(self, outside: Root, traces: Iterable[Trace], called: Container[int]) -> None:
        self._outside, self._called = outside, called
        self._leaders: dict[Root, Root] = {}
        for trace in traces:
            for a, b in self._links(trace):
                if (a := self.of(a)) is not (b := self.of(b)):
                    self._leaders[a] = b

    def of(self, root: Root) -> Root:
        """Return the root that stands for the group of `root`."""
        path = [self._outside if root.kind in _VISIBLE else root.memory]
        while path[-1] in self._leaders:
            path.append(self._leaders[path[-1]])
        self._leaders.update(dict.fromkeys(path[:-1], path[-1]))
        return path[-1]

    def _links(self, trace: Trace) -> Iterator[tuple[Root, Root]]:
        typed = trace.typed
        for construct in trace.constructs:
            for edge in construct.edges:
                yield from ((join, place.root) for join, place in edge.places.items())
        yield from ((root, place.root) for root, place in typed.root_within)
        yield from ((self._outside, place.root) for (place,) in typed.escapes)
        yield from ((self._outside, r) for f, _, r in typed.parameter if f in self._called)
        # A result may be an operand, or whatever the callee returns.
        results = {point: root for point, _, _, root in typed.call_result}
        yield from ((self._outside, root) for *_, root in typed.call_result)
        yield from ((results[at], p.root) for at, _, p in typed.call_argument if at in results)


def link_points(trace: Trace, groups: Groups, outside: Root) -> None:
    """Add the rows of `previous`, `edge` and `edge_from`."""
    rows, typed = trace.rows, trace.typed
    stops: defaultdict[Root, set[int]] = defaultdict(set)
    looks: defaultdict[Root, set[int]] = defaultdict(set)
    changes = [*typed.write, *typed.store, *((at, p) for at, _, p in typed.call_argument)]
    for point, place in (*changes, *((at, outside.whole) for at, _ in typed.call)):
        stops[groups.of(place.root)].add(point)
    for point, root, _ in trace.frees:
        stops[groups.of(root)].add(point)
    for point, _, place in trace.created:
        stops[groups.of(place.root)].add(point)
    for end, _, place in trace.lingering:
        stops[groups.of(place.root)].add(end)
    for point, place in (*typed.access, *((at, p) for at, _, p in typed.name_access)):
        looks[groups.of(place.root)].add(point)
    for point, _, place, _ in trace.reads:
        looks[groups.of(place.root)].add(point)

    joined: defaultdict[Root, set[Construct]] = defaultdict(set)
    for construct in trace.constructs:
        for edge in construct.edges:
            trace.add("edge", edge, edge.to, int(edge.start >= edge.to))
            trace.add("edge_start", edge, edge.start)
            for join, place in edge.places.items():
                trace.typed.edge_gives.append((edge, join, place))
                joined[groups.of(join)].add(construct)

    for group in stops.keys() | looks.keys() | joined.keys():
        around = [trace.moments[point].scope.construct for point in stops[group]]
        edges = [e for each in _with_outer((*around, *joined[group])) for e in each.edges]
        arrivals = {edge.to for edge in edges}
        ordered = [0, *sorted(stops[group] | arrivals)]
        rows["previous"] += [
            (point, group, ordered[bisect_left(ordered, point) - 1])
            for point in (stops[group] | looks[group]) - arrivals
        ]
        rows["edge_from"] += [
            (e, group, ordered[bisect_right(ordered, e.start) - 1]) for e in edges
        ]


def _with_outer(constructs: Iterable[Construct]) -> set[Construct]:
    found: set[Construct] = set()
    for construct in constructs:
        while construct not in found:
            found.add(construct)
            construct = construct.scope.construct if construct.scope else construct
    return found
