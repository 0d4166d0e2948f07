"""What the two programs do, on one time line. rules/verify/schema.dl describes the rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, TypeAlias

from bufferize.ir.nodes import Op
from bufferize.verifier.parts import WHOLE, Counter, Part
from bufferize.verifier.terms import Symbol, Term, born
from bufferize.verifier.windows import ALL, Window, compose

Shape: TypeAlias = tuple[Term, ...] | Term
"""The sizes, or a term that stands for all of them if the rank is not known."""


class Root:
    """Memory that exists from the point `born` on. `kind` is as in the relation `root`.

    A view of an arena has its `slot` there: the arena, the first byte and the number of bytes.
    """

    def __init__(self, kind: str, born: int, slot: tuple[Root, Term, Term] | None = None) -> None:
        self.kind = kind
        self.born = born
        self.slot = slot
        self.is_dense = kind in ("constant", "global")
        """Whether all of it is known to have the identity layout."""
        self.memory: Root = slot[0].memory if slot else self
        self.whole = Place(self, ALL)
        self.places = {ALL: self.whole}
        self.slots: dict[Hashable, Root] = {}
        self.around: Root | None = None
        """The arena or slot that this slot is known to lie in."""
        self.thread: Construct | None = None
        """The region of which each thread has this slot at other bytes."""

    def chain(self) -> Iterator[Root]:
        """Yield this slot, and the slots that it is known to lie in."""
        root: Root | None = self
        while root is not None and root.slot:
            yield root
            root = root.around


class Place:
    """A window of a root. `bases` gives the window that it is of each place it was cut from."""

    __slots__ = ("bases", "root", "window")

    def __init__(self, root: Root, window: Window) -> None:
        self.root = root
        self.window = window
        self.bases: dict[Place, Window] = {}

    @property
    def born(self) -> int:
        slot = self.root.slot
        return max(self.window.born, born(*slot[1:]) if slot else 0)

    @property
    def around(self) -> list[Place]:
        """The places and then the slots that this one lies in, the nearest first."""
        return [*self.bases, *(slot.whole for slot in self.root.chain())]

    @property
    def older_base(self) -> Place:
        """The nearest place around this one that is known earlier."""
        return next((base for base in self.around if base.born < self.born), self.root.memory.whole)

    def cut(self, window: Window) -> Place:
        whole = compose(self.window, window)
        place = self.root.places.get(whole) or Place(self.root, whole)
        self.root.places[whole] = place
        if place is not self and self not in place.bases:
            for base, outer in [(self, ALL), *self.bases.items()]:
                if base is not place:
                    place.bases.setdefault(base, compose(outer, window))
        return place


@dataclass(eq=False)
class Version:
    """The elements of a tensor value of the source, under any shape, from the point `born` on.

    It is a `window` of `parent`, or has `pieces` in windows of `rest`, or is a join, or else is
    computed. `scalar` is its only element, and `text` spells a constant. `home` is memory that the
    source names, and that holds it or may come to. A memref has a `home_name`.
    """

    born: int
    parent: Version | None = None
    window: Window = ALL
    pieces: list[tuple[Window, Version]] = field(default_factory=list)
    rest: Version | None = None
    is_made_of_others: bool = False
    scalar: Term | None = None
    text: str | None = None
    home: Place | None = None
    home_name: Name | None = None

    @property
    def memref(self) -> Place | None:
        """The home, if it is a memref of the source, which may lie in a workspace argument."""
        home = self.home
        return home if home and (home.root.slot or home.root.kind != "argument") else None


class Tensor(NamedTuple):
    version: Version
    shape: Shape


class Buffer(NamedTuple):
    """A memref of the output, or a tensor that wraps one."""

    place: Place
    shape: Shape
    is_read_only: bool = False


@dataclass(eq=False)
class Name:
    """A memref of the source. Its views have the same `origin`.

    `buffer` is its twin in the output. That of a `to_buffer` is known from its first use on.
    """

    buffer: Buffer | None
    origin: Name | None = None
    exports: tuple[int, Tensor] | None = None
    is_read_only: bool = False
    is_allocated: bool = False

    @property
    def first(self) -> Name:
        return self.origin or self


@dataclass(eq=False)
class Construct:
    """An op with regions, from the point `start` to `end`. Its `scope` is the block around it."""

    scope: Scope | None
    start: int
    end: int = 0
    edges: list[Edge] = field(default_factory=list)
    counters: list[Counter] = field(default_factory=list)
    shares: list[tuple[int, Window]] = field(default_factory=list)
    """The windows that a thread contributes, each with the number of its shared output."""
    is_parallel: bool = False
    worked_in: set[int] = field(default_factory=set)
    """The shared outputs that the source's threads do more with than contribute to."""
    roots_read: set[Root] = field(default_factory=set)


@dataclass(eq=False)
class Scope:
    """A block. `equal` lists terms that the source's own ops require to be equal in it."""

    construct: Construct
    start: int
    equal: list[tuple[Term, Term]] = field(default_factory=list)

    def chain(self) -> Iterator[Scope]:
        """Yield this block and those around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.construct.scope


@dataclass(eq=False)
class Edge:
    """Control goes from the point `start` to `to`, and gives each join there an input."""

    start: int
    to: int = 0
    values: dict[Version, Version] = field(default_factory=dict)
    places: dict[Root, Place] = field(default_factory=dict)
    flags: dict[Term, Term] = field(default_factory=dict)
    condition: tuple[Term, bool] | None = None
    counter: Counter | None = None


@dataclass(eq=False)
class Contract:
    """Sizes in terms of a function's `inputs`, which are known at the point `entry`.

    Each input is a size of an argument, or the argument. `workspaces` has the bytes that each must
    have, by its number. `asks` has the same lists, for those that the body may add to.
    """

    entry: int
    inputs: dict[Symbol, tuple[int, int]] = field(default_factory=dict)
    workspaces: dict[int, list[Term]] = field(default_factory=dict)
    asks: dict[Root, list[Term]] = field(default_factory=dict)
    is_complete: bool = False


class Moment(NamedTuple):
    """Where a point is: its block, and the op of each program that it belongs to."""

    scope: Scope
    source: Op | None
    output: Op | None


class Mismatch(Exception):
    """The output is not the source's ops on buffers, or is not known to be."""

    def __init__(self, message: str, source: Op | None, output: Op | None, wrong: bool = False):
        super().__init__(message)
        self.message, self.source, self.output, self.wrong = message, source, output, wrong


class TypedRows:
    """The relations that the verifier itself reads again. `Trace.rows` has the others."""

    def __init__(self) -> None:
        self.access: list[tuple[int, Place]] = []
        self.call: list[tuple[int, int]] = []
        self.call_argument: list[tuple[int, int, Place]] = []
        self.call_result: list[tuple[int, int, int, Root]] = []
        self.call_value: list[tuple[int, int, Version]] = []
        self.edge_gives: list[tuple[Edge, Root, Place]] = []
        self.escapes: list[tuple[Place]] = []
        self.free: list[tuple[int, Root, Hashable]] = []
        self.name_access: list[tuple[int, Name | int, Place]] = []
        self.parameter: list[tuple[int, int, Root]] = []
        self.root_within: list[tuple[Root, Place]] = []
        self.store: list[tuple[int, Place]] = []
        self.write: list[tuple[int, Place]] = []


class Trace:
    """The points and rows of one function. `clock` gives the points, and all functions share it."""

    def __init__(self, clock: count[int]) -> None:
        self._clock = clock
        self.rows: defaultdict[str, list[tuple[Hashable, ...]]] = defaultdict(list)
        self.typed = TypedRows()
        self.moments: dict[int, Moment] = {}
        self.constructs: list[Construct] = []
        self.reads: list[tuple[int, Version, Place, Part]] = []
        self.frees: list[tuple[int, Root, Term | None]] = []
        self.copies: list[tuple[int, Place, Place]] = []
        self.created: list[tuple[int, Name, Place]] = []
        self.lingering: list[tuple[int, int, Place]] = []
        self.scope = Scope(Construct(None, 0), 0)
        self.source: Op | None = None
        self.output: Op | None = None
        self.now = self.tick()

    def tick(self) -> int:
        """Return a new point, after all others."""
        self.now = next(self._clock)
        self.moments[self.now] = Moment(self.scope, self.source, self.output)
        return self.now

    def add(self, relation: str, *row: Hashable) -> None:
        self.rows[relation].append(row)

    def read(
        self,
        version: Version,
        place: Place,
        part: Part = WHOLE,
        point: int = 0,
        touches: Window | None = ALL,
    ) -> None:
        """Need a part of a value in `place` just before `point`, which is now by default."""
        point = point or self.tick()
        self.reads.append((point, version, place, part))
        if touches is not None:
            self.typed.access.append((point, place.cut(touches)))

    def needs(self) -> Iterator[tuple[int, Version, Place, Part]]:
        """Yield the reads, and what callees may read."""
        yield from self.reads
        places = {(point, index): place for point, index, place in self.typed.call_argument}
        for point, index, version in self.typed.call_value:
            yield point, version, places[point, index], WHOLE

    def write(self, place: Place) -> int:
        self.typed.write.append((self.tick(), place))
        return self.now

    def open(self, is_parallel: bool = False) -> Construct:
        self.constructs.append(Construct(self.scope, self.tick(), is_parallel=is_parallel))
        return self.constructs[-1]

    def enter(self, construct: Construct) -> int:
        self.scope = Scope(construct, 0)
        self.scope.start = self.tick()
        return self.now

    def close(self, construct: Construct) -> int:
        assert construct.scope is not None
        self.scope = construct.scope
        construct.end = self.tick()
        return self.now
