"""Work out the windows that the rules may ask for, since rules cannot make new ones.

A missing row costs a proof, and never gives one. Only `part_earlier` must be complete.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from bufferize.verifier.parts import WHOLE, Part, earlier
from bufferize.verifier.programs import Programs
from bufferize.verifier.trace import Edge, Place, Root, Trace, Version
from bufferize.verifier.windows import ALL, Window, compose, relative, within

_PLACES = 64
"""A value that is made of others is followed into this many places."""
_PARTS = 16
"""If more parts of one value are needed, all of it is."""
_COPIES = 4
"""So many copies into one place are followed, if branches may skip them."""
_COMPARED = 32
"""Up to so many fills, stores or copies of one root are compared with each of its places."""


class Component(NamedTuple):
    """`input` is the "parent" of a view, a "piece" in `window`, the "rest", or comes on `edge`."""

    whole: Version
    role: str
    input: Version
    window: Window = ALL
    edge: Edge | None = None


def is_composite(version: Version) -> bool:
    return version.is_made_of_others and version.scalar is None


class Tables:
    """Adds the rows to `trace`. `components` has each value that may be needed."""

    def __init__(self, programs: Programs, trace: Trace) -> None:
        self._trace, self._constants = trace, programs.constants
        self.components: dict[Version, list[Component]] = {}
        self._edges: defaultdict[int, list[Edge]] = defaultdict(list)
        for construct in trace.constructs:
            for edge in construct.edges:
                self._edges[edge.to].append(edge)
        self._copies: defaultdict[Place, list[tuple[int, Place]]] = defaultdict(list)
        for point, source, target in trace.copies:
            self._copies[target].append((point, source))
        self._targets: defaultdict[Root, list[Place]] = defaultdict(list)
        for target in self._copies:
            self._targets[target.root].append(target)
        self._widened: list[tuple[int, Version, Place, Part]] = []
        self._follow_places()
        self._follow_parts()
        self._find_covers()

    def _components(self, version: Version) -> list[Component]:
        if version not in self.components:
            found = self.components[version] = []
            if is_composite(version):
                found += [Component(version, "piece", x, window) for window, x in version.pieces]
                if version.parent:
                    found.append(Component(version, "parent", version.parent, version.window))
                if version.rest:
                    found.append(Component(version, "rest", version.rest))
                edges = (edge for edge in self._edges[version.born] if version in edge.values)
                found += [Component(version, "join", e.values[version], ALL, e) for e in edges]
        return self.components[version]

    # Places

    def _follow_places(self) -> None:
        pending = [(version, place, point) for point, version, place, _ in self._trace.needs()]
        seen: set[tuple[Version, Place, int]] = set()
        places: defaultdict[Version, set[Place]] = defaultdict(set)
        while pending:
            version, place, point = pending.pop()
            copies = self._copies_into(version, place, point)
            key = version, place, copies[0][0] if copies else 0
            if key in seen or (is_composite(version) and len(places[version]) > _PLACES):
                continue
            seen.add(key)
            places[version].add(place)
            self._components(version)
            self._note_constant(version, place)
            if version.scalar is not None and place.born:
                pending.append((version, self._widen(version, place, point), point))
            for at, source in copies:
                self._trace.add("copies", at, place, source)
                pending.append((version, source, at))
            if not (copies and self._always_before(copies[-1][0], point)):
                pending += self._origins(version, place)

    def _copies_into(self, version: Version, place: Place, point: int) -> list[tuple[int, Place]]:
        """Return the copies that may bring `version` there, latest first, and their sources."""
        found = []
        first = version.born if version.scalar is None else 0
        for target, window in self._around(place).items():
            if copies := self._copies.get(target):
                stop = bisect_left(copies, point, key=lambda copy: copy[0])
                found += [
                    (*c, window) for c in copies[max(stop - _COPIES, 0) : stop] if c[0] > first
                ]
        kept = []
        for at, source, window in sorted(found, key=lambda copy: -copy[0])[:_COPIES]:
            kept.append((at, source.cut(window)))
            if self._always_before(at, point):
                break
        return kept

    def _around(self, place: Place) -> dict[Place, Window]:
        """Return places that hold `place`, each with the window that it is of them."""
        around = {place: ALL, **place.bases}
        targets = self._targets[place.root]
        for target in targets if len(targets) <= _COMPARED else ():
            if target not in around and within(place.window, target.window):
                window = relative(place.window, target.window)
                if compose(target.window, window) == place.window:
                    around[target] = window
        return around

    def _always_before(self, first: int, second: int) -> bool:
        moments = self._trace.moments
        return moments[first].scope in moments[second].scope.chain()

    def _origins(self, version: Version, place: Place) -> Iterator[tuple[Version, Place, int]]:
        """Take a need back past the birth of its value or of its join, whichever is later."""
        root, add = place.root, self._trace.add
        if root.kind == "join" and (version.born <= root.born or version.scalar is not None):
            for edge in self._edges[root.born]:
                if root in edge.places and (edge.start < edge.to or place.window.born < edge.to):
                    before = edge.places[root].cut(place.window)
                    add("edge_place", edge, place, before)
                    yield edge.values.get(version, version), before, edge.start
            return
        for component in self._components(version):
            if (where := _place_of(component, place)) is not None:
                add("component_place", component, place, where)
                yield (
                    component.input,
                    where,
                    component.edge.start if component.edge else version.born,
                )

    def _widen(self, version: Version, place: Place, point: int) -> Place:
        """Say how a need for one scalar goes on where the window of `place` is not known."""
        base = place.older_base
        part = Part(place.bases.get(base, ALL))
        self._widened.append((point, version, base, part))
        for edge in self._back_edges(version, Part(place.window)):
            self._trace.add("edge_widens", edge, place, base, part)
        return base

    def _note_constant(self, version: Version, place: Place) -> None:
        if constant := self._constants.get(place.root):
            text, scalar = constant
            is_same = version.text == text and place is place.root.whole
            if is_same or (scalar is not None and scalar == version.scalar):
                self._trace.add("constant_holds", place, version)

    # Parts

    def _follow_parts(self) -> None:
        asked: defaultdict[Version, set[Part]] = defaultdict(set)
        waiting: dict[Version, list[Part]] = {}
        youngest: list[tuple[int, int, Version]] = []

        def ask(version: Version, part: Part) -> None:
            if part in asked[version]:
                return
            asked[version].add(part)
            if version not in waiting:
                heappush(youngest, (-version.born, id(version), version))
            waiting.setdefault(version, []).append(part)
            for edge in self._back_edges(version, part):
                before = earlier(part, edge.to, edge.counter)
                self._trace.add("part_earlier", edge, part, before)
                ask(version, before)

        for _, version, _, part in (*self._trace.needs(), *self._widened):
            ask(version, part)
        while youngest:
            version = heappop(youngest)[2]
            is_whole = WHOLE in asked[version] or len(asked[version]) > _PARTS
            parts = waiting.pop(version)
            for component in self._components(version):
                whole = _part_of(component, WHOLE) if is_whole else None
                for part in parts:
                    if (taken := whole if is_whole else _part_of(component, part)) is None:
                        self._trace.add("component_spared", component, part)
                    else:
                        self._trace.add("component_part", component, part, taken)
                        ask(component.input, taken)

    def _back_edges(self, version: Version, part: Part) -> Iterator[Edge]:
        """Yield the back edges of the loops in which `part` changes, and `version` does not."""
        born, moments = version.born if version.scalar is None else 1, self._trace.moments
        # A window of a global may be spelt in another function's scalars. No loop changes those.
        births = {at for at in part.births if at > born and at - at % 2 in moments}
        scopes = (scope for at in births for scope in moments[at - at % 2].scope.chain())
        for construct in {scope.construct for scope in scopes}:
            for edge in construct.edges:
                if born < edge.to <= min(edge.start, max(births)):
                    yield edge

    def _find_covers(self) -> None:
        rows, typed = self._trace.rows, self._trace.typed
        filled = {row[0] for row in rows["fills"]}
        outers: defaultdict[Root, set[Place]] = defaultdict(set)
        for _, place in (*(row for row in typed.write if row[0] in filled), *typed.store):
            outers[place.root].add(place)
        for root, covers in outers.items():
            for place in root.places.values():
                found = covers & {place, root.whole, *place.bases}
                if len(covers) <= _COMPARED:
                    found |= {c for c in covers - found if within(place.window, c.window)}
                rows["place_within"] += [(place, outer) for outer in found]


def _place_of(component: Component, place: Place) -> Place | None:
    if edge := component.edge:
        is_stale = edge.start >= edge.to and max(place.window.born, place.root.born) >= edge.to
        return None if is_stale else place
    if component.role != "parent" or not component.window.path:
        return place.cut(component.window)
    window = component.window
    bases = [base for base, inner in place.bases.items() if inner.path == window.path]
    others = (
        b for b in (place.root.whole, *place.bases) if compose(b.window, window) == place.window
    )
    return bases[0] if bases else next(others, None)


def _part_of(component: Component, part: Part) -> Part | None:
    if edge := component.edge:
        return earlier(part, edge.to, edge.counter) if edge.start >= edge.to else part
    window = component.window
    if component.role == "parent":
        return part.inside(window)
    if component.role == "piece":
        if not window.path and not part.misses(window):
            return part
        return None if part.misses(window) else Part(relative(part.focus, window))
    rest: Part | None = part
    for window, _ in component.whole.pieces:
        rest = rest and rest.without(window)
    return rest
