"""The state of a walk through one function of both programs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from bufferize.ir.builder import Index, mixed
from bufferize.ir.nodes import Op, Value
from bufferize.verifier.equalities import Equalities
from bufferize.verifier.programs import Programs
from bufferize.verifier.scalars import as_number
from bufferize.verifier.signatures import Signature
from bufferize.verifier.terms import Symbol, Term, as_symbol, at_most, size_symbol
from bufferize.verifier.trace import (
    Buffer,
    Mismatch,
    Name,
    Place,
    Root,
    Scope,
    Shape,
    Tensor,
    Trace,
    Version,
)
from bufferize.verifier.windows import Window, cut

Slice = tuple[list[Term], list[Term], list[Term]]
"""Offsets, sizes and strides."""


class _Claim(NamedTuple):
    a: Term
    b: Term
    point: int
    what: str


class Walk:
    """`source` and `output` give the meaning of each value that has been passed.

    `varying` holds the joins, and sizes of joins, that were wrongly taken not to change.
    """

    def __init__(self, programs: Programs, function: Op, varying: set[Hashable]) -> None:
        self.function = function
        self.programs = programs
        self.is_retry = programs.failures[function] > 0
        self.is_exact = programs.failures[function] > 1
        """Whether to spell windows in the least of equal terms, and to read single elements."""
        self.scalars = programs.scalars
        self.trace = Trace(programs.clock)
        self.varying = varying
        self.source: dict[Value, Term | Tensor | Name] = {}
        self.output: dict[Value, Term | Buffer] = {}
        self.iteration: Term = 0
        """Stands for the indices of the innermost structured op."""
        self.unbound: defaultdict[Name, list[Version]] = defaultdict(list)
        """The tensors that are made of a `to_buffer` whose twin is not known yet."""
        self.contributed: dict[Value, Tensor] = {}
        """Each shared output of a `scf.forall`, with what its thread has put in so far."""
        self.size_tables: dict[Value, Shape] = {}
        """The memrefs of the output that list the sizes of an unranked one."""
        self.signature = Signature(0, 0, {})
        self.returned: list[list[Buffer | None]] = []
        self._seen_in: defaultdict[Version, list[Place]] = defaultdict(list)
        self._copied_from: dict[Place, Place] = {}
        self.inserted_at: defaultdict[Term, set[Term]] = defaultdict(set)
        """The sizes of the dimensions in which the source inserts an element at each index."""
        self.written: list[tuple[int, Place]] = []
        """The writes that put tensors into buffers."""
        self._stored: list[tuple[Term, Term, int]] = []
        self._claims: list[_Claim] = []
        self._equalities = Equalities(self.scalars)

    # The values of either side.

    def term(self, value: Value) -> Term:
        term = self.source[value] if value in self.source else self.output[value]
        assert not isinstance(term, Tensor | Name | Buffer)
        return term

    def terms(self, op: Op, start: int = 0) -> list[Term]:
        return [self.term(use.value) for use in op.uses[start:]]

    def bounds(self, loop: Op) -> list[Term]:
        """Return the bounds and the step of a `scf.for`, whatever their type."""
        return [as_number(self.term(use.value)) for use in loop.uses[:3]]

    def tensor(self, value: Value) -> Tensor:
        tensor = self.source[value]
        assert isinstance(tensor, Tensor)
        return tensor

    def name(self, value: Value) -> Name:
        name = self.source[value]
        assert isinstance(name, Name)
        return name

    def buffer(self, value: Value) -> Buffer:
        buffer = self.output[value]
        if not isinstance(buffer, Buffer):
            raise self.mismatch("the output has a scalar where a buffer belongs")
        return buffer

    def sizes(self, shape: Shape) -> tuple[Term, ...]:
        if not isinstance(shape, tuple):
            raise self.mismatch("the rank of a buffer is not known")
        return shape

    def slice(self, op: Op, first: int) -> Slice:
        """Read `static_offsets`, `static_sizes` and `static_strides`, and their operands."""
        rest = iter(self.terms(op, first))
        offsets, sizes, strides = (
            mixed(op.integers(f"static_{name}"), rest) for name in ("offsets", "sizes", "strides")
        )
        self.are_sizes(sizes)
        return offsets, sizes, strides

    def are_sizes(self, terms: Sequence[Term]) -> None:
        """Note that these are not negative, if they come to be sizes wherever they exist."""
        for symbol in filter(None, map(as_symbol, terms)):
            moment = self.trace.moments.get(symbol.born)
            if moment and moment.scope is self.trace.scope and 0 not in symbol.lower:
                symbol.lower.append(0)

    def window(self, shape: Shape, slice: Slice) -> Window:
        return self.cut(shape, *slice)

    def cut(self, shape: Shape, *slice: Sequence[Term]) -> Window:
        """Return a window of `shape`, from its offsets, its sizes and perhaps its strides."""
        lists: list[Sequence[Term]] = [self.sizes(shape), *slice]
        if self.is_exact and self._equalities.of(self.trace.scope):
            lists = [[self._normal(term) for term in each] for each in lists]
        return cut(lists[0], lists[1], lists[2], lists[3] if len(lists) > 3 else ())

    def source_terms(self, indices: Sequence[Index]) -> list[Term]:
        outline = self.programs.source
        return [i if isinstance(i, int) else self.term(outline.value(i)) for i in indices]

    def fresh(self) -> Term:
        return Symbol(self.trace.now).term

    def fresh_shape(self, static: Sequence[int | None] | None) -> Shape:
        if static is None:
            return self.fresh()
        return tuple(size_symbol(self.trace.now) if n is None else n for n in static)

    def root(self, kind: str, value: Value) -> Buffer:
        """Say that the output's `value` is all of some memory that exists from now on."""
        buffer = Buffer(Root(kind, self.trace.now).whole, self.fresh_shape(value.type.shape))
        self.output[value] = buffer
        return buffer

    # What must be equal.

    def mismatch(self, message: str, wrong: bool = False) -> Mismatch:
        return Mismatch(message, self.trace.source, self.trace.output, wrong)

    def same(self, a: Term, b: Term, what: str) -> None:
        """Require two terms to be equal. `check_claims` decides."""
        if a != b:
            self._claims.append(_Claim(a, b, self.trace.tick(), what))

    def same_shape(self, a: Shape, b: Shape) -> None:
        if isinstance(a, tuple) != isinstance(b, tuple):
            ranked, other = (a, b) if isinstance(a, tuple) else (b, a)
            a, b = ranked, self.scalars.cast(other, [None] * len(self.sizes(ranked)))
        if not isinstance(a, tuple) or not isinstance(b, tuple):
            return  # Without a rank there are no windows, so all of a buffer is always meant.
        if len(a) != len(b):
            raise self.mismatch("the buffer has another rank than the tensor", wrong=True)
        for x, y in zip(a, b, strict=True):
            self.same(x, y, "a size")

    def given(self, a: Sequence[Term], b: Sequence[Term]) -> None:
        """Note that the source's op is undefined unless these sizes are equal."""
        self.trace.scope.equal += [(x, y) for x, y in zip(a, b, strict=False) if x != y]

    def are_known_equal(self, a: Shape, b: Shape) -> bool:
        """Say whether the ops of the source up to here require two shapes to be equal."""
        if a == b or not isinstance(a, tuple) or not isinstance(b, tuple):
            return True
        return all(x == y or self._normal(x) == self._normal(y) for x, y in zip(a, b, strict=True))

    def _normal(self, term: Term, scope: Scope | None = None) -> Term:
        return self._equalities.normal(term, scope or self.trace.scope)

    def stores_at(self, shape: Shape, at: Sequence[Term]) -> None:
        """Require that the output stores within bounds, or where the source inserts an element."""
        for size, index in zip(self.sizes(shape), at, strict=True):
            if not (at_most(0, index) and at_most(index + 1, size)):
                self._stored.append((size, index, self.trace.tick()))

    def check_claims(self) -> None:
        for point, place in self.written:
            if place.window.may_repeat:
                message = "the output writes a view whose stride may be 0"
                raise Mismatch(message, *self.trace.moments[point][1:])
        for size, index, point in self._stored:
            scope, source, output = self.trace.moments[point]
            sizes = (self._normal(each, scope) for each in self.inserted_at[index])
            if self._normal(size, scope) not in sizes:
                raise Mismatch("the output may store out of bounds", source, output)
        for a, b, point, what in self._claims:
            scope, source, output = self.trace.moments[point]
            if self._normal(a, scope) != self._normal(b, scope):
                wrong = isinstance(a, int) and isinstance(b, int)
                how = "differs from" if wrong else "is not known to equal"
                raise Mismatch(f"{what} in the output {how} the source's", source, output, wrong)

    # Guesses, for ops whose buffers cannot be told by their position. The rules check them.

    def seen(self, version: Version, place: Place) -> None:
        self._seen_in[version].append(place)

    def copied(self, source: Place, target: Place) -> None:
        self._copied_from[target] = source

    def may_hold(self, place: Place, version: Version) -> bool:
        """Guess whether `place` holds `version`."""
        likely = set(self.likely(version))
        return place in likely or self._copied_from.get(place) in likely

    def likely(self, version: Version, depth: int = 16) -> Iterator[Place]:
        """Guess the places that hold `version`."""
        yield from self._seen_in[version]
        if depth and (whole := version.parent or version.rest):
            for place in self.likely(whole, depth - 1):
                yield place.cut(version.window)
