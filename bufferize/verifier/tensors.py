"""What each tensor of the source is made of.

An op that only moves elements needs no twin in the output: a need for its result becomes needs for
its operands. `opens` runs before the output's ops with its location, and `closes` after them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product as combinations

from bufferize.ir.builder import mixed
from bufferize.ir.nodes import Op
from bufferize.ir.types import Tensor as TensorType
from bufferize.verifier import memory, shapes
from bufferize.verifier.terms import Term, at_most, product, symbols
from bufferize.verifier.trace import Shape, Tensor, Version
from bufferize.verifier.walk import Walk
from bufferize.verifier.windows import ALL, Window, cut

_Meaning = Callable[[Walk, Op], object]
_Pieces = list[tuple[Window, Version]]

OPENS: dict[str, _Meaning] = {}
CLOSES: dict[str, _Meaning] = {}
ELEMENTS = 64
"""A `tensor.from_elements` with more elements counts as one op that computes."""


def _means(table: dict[str, _Meaning], *names: str) -> Callable[[_Meaning], _Meaning]:
    def register(meaning: _Meaning) -> _Meaning:
        table.update(dict.fromkeys(names, meaning))
        return meaning

    return register


def only_moves(op: Op) -> bool:
    """Say whether `op` is one that `OPENS` or `CLOSES` gives its whole meaning."""
    if op.name in ("linalg.fill", "linalg.copy"):
        source, target = (use.value.type for use in op.uses)
        element = source.element if isinstance(source, TensorType) else source
        return bool(op.results) and element == target.element
    if op.name == "arith.constant":
        return isinstance(op.results[0].type, TensorType)
    if op.name == "tensor.from_elements":
        return len(op.uses) <= ELEMENTS
    if op.name.startswith("ml_program.global_"):
        value = op.results[0] if op.results else op.uses[0].value
        return isinstance(value.type, TensorType) and (op.name in OPENS or op.name in CLOSES)
    return op.name in OPENS or op.name in CLOSES


def _operand(walk: Walk, op: Op, index: int) -> Tensor:
    return walk.tensor(op.uses[index].value)


def _gives(walk: Walk, op: Op, version: Version, shape: Shape) -> None:
    result = op.results[0]
    walk.source[result] = Tensor(version, walk.scalars.cast(shape, result.type.shape))


def _uniform(walk: Walk, scalar: Term) -> Version:
    return Version(walk.trace.tick(), scalar=scalar)


def _assembled(walk: Walk, pieces: _Pieces, rest: Version | None = None) -> Version:
    return Version(walk.trace.tick(), pieces=pieces, rest=rest, is_made_of_others=True)


def _view(walk: Walk, parent: Version, window: Window = ALL) -> Version:
    return Version(walk.trace.tick(), parent, window, is_made_of_others=True, scalar=parent.scalar)


def _dynamic(walk: Walk, op: Op, first: int) -> Shape:
    walk.are_sizes(sizes := walk.terms(op, first))
    return tuple(mixed(op.results[0].shape, sizes))


# Views and shapes


@_means(OPENS, "tensor.cast", "tensor.collapse_shape", "tensor.expand_shape")
def _reshape(walk: Walk, op: Op) -> None:
    version, shape = _operand(walk, op, 0)
    walk.given(*shapes.kept_sizes(walk, op, shape))
    _gives(walk, op, version, shapes.reshaped(walk, op, shape))


@_means(OPENS, "tensor.reshape")
def _reshape_by_table(walk: Walk, op: Op) -> None:
    element, static = op.uses[1].value.type.element, op.results[0].type.shape
    shape = shapes.read_sizes(walk, table_of(walk, op), element, static)
    version, before = _operand(walk, op, 0)
    if isinstance(before, tuple) and isinstance(shape, tuple):
        walk.given([product(before)], [product(shape)])
    _gives(walk, op, version, shape)


def table_of(walk: Walk, reshape: Op) -> Term:
    """Return a term for the sizes that a `tensor.reshape` is given."""
    return walk.scalars.named(_operand(walk, reshape, 1).version)


@_means(OPENS, "tensor.extract_slice")
def _slice(walk: Walk, op: Op) -> None:
    (parent, shape), slice = _operand(walk, op, 0), walk.slice(op, 1)
    version = _view(walk, parent, walk.window(shape, slice))
    memory.descends(walk, version, parent, version.window)
    _gives(walk, op, version, shapes.sliced(op, slice[1], op.results[0].shape))


def transposed(walk: Walk, op: Op) -> None:
    """Make the result of a `linalg.transpose` that has no twin a view of its operand."""
    (parent, shape), order = _operand(walk, op, 0), op.integers("permutation")
    sizes = walk.sizes(shape)
    window = cut(sizes, [0] * len(sizes), sizes, order=order)
    _gives(walk, op, _view(walk, parent, window), tuple(sizes[dim] for dim in order))


def relayed(walk: Walk, op: Op) -> None:
    """Make the result of an op that only adds or drops dimensions of size 1 its operand."""
    _gives(walk, op, _operand(walk, op, 0).version, op.results[0].static_shape)


@_means(OPENS, "tensor.dim", "tensor.rank")
def _query(walk: Walk, op: Op) -> None:
    walk.source[op.results[0]] = shapes.queried(walk, op, _operand(walk, op, 0).shape)


# New tensors


@_means(OPENS, "tensor.empty")
def _empty(walk: Walk, op: Op) -> None:
    _gives(walk, op, _assembled(walk, []), _dynamic(walk, op, 0))


@_means(CLOSES, "bufferization.alloc_tensor")
def _allocate(walk: Walk, op: Op) -> None:
    if op.segments()[1]:
        version, shape = _operand(walk, op, 0)
        _gives(walk, op, _view(walk, version), shape)
    else:
        _empty(walk, op)


@_means(OPENS, "arith.constant")
def _constant(walk: Walk, op: Op) -> None:
    text, scalar = walk.programs.elements(op)
    version = Version(walk.trace.tick(), scalar=scalar, text=text)
    _gives(walk, op, version, op.results[0].static_shape)


@_means(OPENS, "tensor.splat")
def _splat(walk: Walk, op: Op) -> None:
    _gives(walk, op, _uniform(walk, walk.term(op.uses[0].value)), _dynamic(walk, op, 1))


@_means(CLOSES, "linalg.fill")
def _fill(walk: Walk, op: Op) -> None:
    old, shape = _operand(walk, op, 1)
    version = _uniform(walk, walk.term(op.uses[0].value))
    memory.updates(walk, version, old)
    _gives(walk, op, version, shape)


@_means(CLOSES, "tensor.from_elements")
def _from_elements(walk: Walk, op: Op) -> None:
    shape, elements = op.results[0].static_shape, walk.terms(op)
    indices = zip(combinations(*map(range, shape)), elements, strict=True)
    pieces = [(cut(shape, at, [1] * len(at)), _uniform(walk, x)) for at, x in indices]
    version = _assembled(walk, pieces)
    walk.scalars.listed[walk.scalars.named(version)] = elements
    _gives(walk, op, version, shape)


@_means(CLOSES, "tensor.concat")
def _concat(walk: Walk, op: Op) -> None:
    dim, parts = op.attribute("dim").value, [walk.tensor(use.value) for use in op.uses]
    sizes = [list(walk.sizes(part.shape)) for part in parts]
    starts: list[Term] = [0]
    for own in sizes:
        starts.append(starts[-1] + own[dim])
    whole = [*sizes[0][:dim], starts[-1], *sizes[0][dim + 1 :]]
    shape = walk.sizes(walk.scalars.cast(tuple(whole), op.results[0].type.shape))
    walk.given(whole, shape)
    pieces = []
    for part, own, start in zip(parts, sizes, starts, strict=False):
        # The other sizes of a part are the whole's. An output may spell them either way.
        own = [*shape[:dim], own[dim], *shape[dim + 1 :]] if walk.is_retry else own
        offsets = [start if k == dim else 0 for k in range(len(own))]
        if not at_most(shape[dim], start):
            pieces.append((walk.cut(shape, offsets, own), part.version))
    for own in sizes:
        walk.given([*own[:dim], shape[dim], *own[dim + 1 :]], shape)
    _gives(walk, op, _assembled(walk, pieces), shape)


def padded(walk: Walk, op: Op) -> tuple[list[Term], tuple[Term, ...], tuple[Term, ...]]:
    """Return where a `tensor.pad` puts its operand, the operand's sizes, and the result's."""
    rest, inner = iter(walk.terms(op, 1)), walk.sizes(_operand(walk, op, 0).shape)
    low, high = (mixed(op.integers(name), rest) for name in ("static_low", "static_high"))
    walk.are_sizes([*low, *high])
    whole = tuple(a + n + b for a, n, b in zip(low, inner, high, strict=True))
    shape = walk.sizes(walk.scalars.cast(whole, op.results[0].type.shape))
    walk.given(whole, shape)
    return low, inner, shape


@_means(OPENS, "tensor.generate", "tensor.pad")
def _generate(walk: Walk, op: Op) -> None:
    """The result is what the body gives. A pad puts its operand into that when it closes."""
    shape = padded(walk, op)[2] if op.name == "tensor.pad" else _dynamic(walk, op, 0)
    _gives(walk, op, Version(walk.trace.tick(), scalar=shapes.uniform_body(walk, op)), shape)


@_means(CLOSES, "tensor.pad")
def _pad(walk: Walk, op: Op) -> None:
    (low, inner, shape), padding = padded(walk, op), walk.tensor(op.results[0]).version
    pieces = [(walk.cut(shape, low, inner), _operand(walk, op, 0).version)]
    if padding.scalar is None:
        _gives(walk, op, _assembled(walk, pieces, padding), shape)
    else:
        pieces += [(border, padding) for border in _borders(walk, low, inner, shape)]
        _gives(walk, op, _assembled(walk, pieces), shape)


def _borders(
    walk: Walk, low: Sequence[Term], inner: Sequence[Term], shape: tuple[Term, ...]
) -> Iterator[Window]:
    for dim, size in enumerate(shape):
        stop = low[dim] + inner[dim]
        for start, width in ((0, low[dim]), (stop, size - stop)):
            starts = [*low[:dim], start, *[0] * len(shape[dim + 1 :])]
            yield walk.cut(shape, starts, [*inner[:dim], width, *shape[dim + 1 :]])


# Updates


def _update(walk: Walk, old: Tensor, window: Window, piece: Version) -> Tensor:
    version = _assembled(walk, [(window, piece)], old.version)
    memory.updates(walk, version, old.version, window)
    return Tensor(version, old.shape)


@_means(CLOSES, "tensor.insert")
def _insert(walk: Walk, op: Op) -> None:
    old, at = _operand(walk, op, 1), walk.terms(op, 2)
    window = walk.cut(old.shape, at, [1] * len(at))
    for size, index in zip(walk.sizes(old.shape), at, strict=True):
        walk.inserted_at[index].add(size)
    element = _uniform(walk, walk.term(op.uses[0].value))
    walk.source[op.results[0]] = _update(walk, old, window, element)


def inserted(walk: Walk, op: Op, old: Tensor) -> tuple[Tensor, Window]:
    """Return `old` after an `insert_slice`, and the window."""
    (piece, shape), slice = _operand(walk, op, 0), walk.slice(op, 2)
    walk.given(walk.sizes(shape), shapes.sliced(op, slice[1], op.uses[0].value.shape))
    for stride in slice[2]:
        for symbol in symbols(stride):
            symbol.nonzero.append(stride)
    window = walk.window(old.shape, slice)
    return _update(walk, old, window, piece), window


@_means(CLOSES, "tensor.insert_slice")
def _insert_slice(walk: Walk, op: Op) -> None:
    walk.source[op.results[0]] = inserted(walk, op, _operand(walk, op, 1))[0]


@_means(CLOSES, "linalg.copy", "bufferization.materialize_in_destination")
def _copy(walk: Walk, op: Op) -> None:
    piece = _operand(walk, op, 0)
    if not op.results:
        memory.materializes(walk, piece, walk.name(op.uses[1].value), op)
        return
    old = _operand(walk, op, 1)
    if isinstance(piece.shape, tuple) and isinstance(old.shape, tuple):
        walk.given(piece.shape, old.shape)
    new = walk.source[op.results[0]] = _update(walk, old, ALL, piece.version)
    if op.name != "linalg.copy":
        memory.reaches_home(walk, new.version, old.version)


# Memory that the program names


@_means(OPENS, "bufferization.to_tensor")
def _to_tensor(walk: Walk, op: Op) -> None:
    # An unused one leaves no op behind, so its memref may have been freed by now.
    if op.results[0].uses:
        _gives(walk, op, *memory.imported(walk, op))


@_means(CLOSES, "bufferization.to_buffer")
def _to_buffer(walk: Walk, op: Op) -> None:
    is_read_only = op.attribute("read_only") is not None
    walk.source[op.results[0]] = memory.exported(walk, _operand(walk, op, 0), is_read_only)


def allocated_elsewhere(walk: Walk, op: Op) -> None:
    """Let a `memref.alloc` that has no twin be the buffer that the output first uses for it."""
    nothing = Tensor(_assembled(walk, []), _dynamic(walk, op, 0))
    name = walk.source[op.results[0]] = memory.exported(walk, nothing, is_read_only=False)
    name.is_allocated = True


@_means(OPENS, "ml_program.global_load", "ml_program.global_load_const")
def _load(walk: Walk, op: Op) -> None:
    _gives(walk, op, memory.loaded(walk, op), op.results[0].static_shape)


@_means(CLOSES, "ml_program.global_store")
def _store(walk: Walk, op: Op) -> None:
    memory.stores(walk, _operand(walk, op, 0).version, memory.global_place(walk, op))


@_means(OPENS, "bufferization.dealloc_tensor")
def _free(walk: Walk, op: Op) -> None:
    """To free nothing is right too."""
