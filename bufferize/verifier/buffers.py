"""The ops of the output that mean the same wherever they are: views, copies, fills and frees."""

from __future__ import annotations

from collections.abc import Callable

from bufferize.ir.attributes import read_access
from bufferize.ir.builder import mixed
from bufferize.ir.nodes import Op
from bufferize.ir.types import MemRef, element_bytes
from bufferize.verifier import arenas, shapes
from bufferize.verifier.layouts import require_layout
from bufferize.verifier.scalars import is_pure
from bufferize.verifier.terms import Symbol, Term, product, size_symbol
from bufferize.verifier.trace import Buffer, Edge, Place, Root, Shape
from bufferize.verifier.walk import Walk
from bufferize.verifier.windows import cut

_Meaning = Callable[[Walk, Op], object]

VIEWS: dict[str, _Meaning] = {}
"""These touch no element."""


def _view(*names: str) -> Callable[[_Meaning], _Meaning]:
    def register(meaning: _Meaning) -> _Meaning:
        VIEWS.update(dict.fromkeys(names, meaning))
        return meaning

    return register


def _operand(walk: Walk, op: Op, index: int = 0) -> Buffer:
    return walk.buffer(op.uses[index].value)


def _gives(walk: Walk, op: Op, place: Place, shape: Shape) -> None:
    shape = walk.scalars.cast(shape, op.results[0].type.shape)
    walk.output[op.results[0]] = _operand(walk, op)._replace(place=place, shape=shape)


def _dynamic(walk: Walk, op: Op, first: int) -> tuple[Term, ...]:
    return tuple(mixed(op.results[0].shape, walk.terms(op, first)))


@_view("memref.alloc", "memref.alloca")
def _allocate(walk: Walk, op: Op) -> None:
    root = Root("heap" if op.name == "memref.alloc" else "stack", walk.trace.tick())
    root.is_dense = op.results[0].memref.layout is None
    walk.output[op.results[0]] = Buffer(root.whole, _dynamic(walk, op, 0))


@_view("memref.get_global")
def _global(walk: Walk, op: Op) -> None:
    root = walk.programs.global_root(op, op.attribute("name"))
    assert root is not None, "MLIR has verified the symbol"
    walk.output[op.results[0]] = Buffer(root.whole, op.results[0].static_shape)


@_view("memref.cast", "memref.collapse_shape", "memref.expand_shape", "memref.assume_alignment")
@_view("bufferization.to_tensor", "bufferization.to_buffer", "memref.memory_space_cast")
def _reshape(walk: Walk, op: Op) -> None:
    buffer = _operand(walk, op)
    for before, after in zip(*shapes.kept_sizes(walk, op, buffer.shape), strict=True):
        walk.same(before, after, "a size")
    is_read_only = buffer.is_read_only or op.attribute("read_only") is not None
    walk.output[op.results[0]] = Buffer(
        buffer.place, shapes.reshaped(walk, op, buffer.shape), is_read_only
    )


@_view("memref.subview")
def _subview(walk: Walk, op: Op) -> None:
    buffer, slice = _operand(walk, op), walk.slice(op, 1)
    shape = shapes.sliced(op, slice[1], op.results[0].shape)
    _gives(walk, op, buffer.place.cut(walk.window(buffer.shape, slice)), shape)


@_view("memref.transpose")
def _transpose(walk: Walk, op: Op) -> None:
    buffer, access = _operand(walk, op), read_access(op.attribute("permutation").value)
    sizes, order = walk.sizes(buffer.shape), [dim or 0 for dim in access.dims]
    window = cut(sizes, [0] * len(sizes), sizes, order=order)
    _gives(walk, op, buffer.place.cut(window), tuple(sizes[dim] for dim in order))


@_view("memref.reinterpret_cast")
def _reinterpret(walk: Walk, op: Op) -> None:
    """With row-major strides it is a reshape. Else it must be all that its memory is used as."""
    buffer, (offsets, sizes, strides) = _operand(walk, op), walk.slice(op, 1)
    dense = [product(sizes[dim + 1 :]) for dim in range(len(sizes))]
    is_all = not isinstance(buffer.shape, tuple) or product(buffer.shape) == product(sizes)
    is_asked = walk.trace.source is not None and walk.trace.source.name == "tensor.reshape"
    is_dense = op.uses[0].value.memref.layout is None and offsets == [0] and strides == dense
    if is_dense and (is_all or is_asked):
        place = buffer.place
        if not is_all:
            walk.same(product(walk.sizes(buffer.shape)), product(sizes), "a size")
    else:
        place = _slot(buffer.place.root, 0, size_symbol(walk.trace.now), str(op.results[0].type))
    _gives(walk, op, place, tuple(sizes))


@_view("memref.view")
def _carve(walk: Walk, op: Op) -> None:
    arena, type, shape = _operand(walk, op), op.results[0].type, _dynamic(walk, op, 2)
    size = element_bytes(type.element)
    if size is None or arena.place is not arena.place.root.whole:
        _gives(walk, op, _slot(arena.place.root, walk.fresh(), walk.fresh(), ""), shape)
    else:
        place = arenas.carve(walk, op, arena, shape, size)
        place.root.is_dense = True
        _gives(walk, op, place, shape)


def _slot(arena: Root, start: Term, bytes: Term, type: str) -> Place:
    if arena.slot:
        arena, first, _ = arena.slot
        start += first
    key = start, bytes, type
    if key not in arena.slots:
        arena.slots[key] = Root(arena.kind, arena.born, (arena, start, bytes))
    return arena.slots[key].whole


@_view("memref.extract_strided_metadata")
def _metadata(walk: Walk, op: Op) -> None:
    buffer = _operand(walk, op)
    base, *numbers = op.results
    walk.output[base] = Buffer(_slot(buffer.place.root, walk.fresh(), walk.fresh(), ""), ())
    walk.output.update({number: walk.fresh() for number in numbers})


@_view("memref.extract_aligned_pointer_as_index")
def _pointer(walk: Walk, op: Op) -> None:
    root = _operand(walk, op).place.root
    walk.output[op.results[0]] = Symbol(root.born, ("pointer", root.memory)).term


@_view("memref.dim", "memref.rank", "tensor.dim", "tensor.rank")
def _query(walk: Walk, op: Op) -> None:
    walk.output[op.results[0]] = shapes.queried(walk, op, _operand(walk, op).shape)


def reshaped(walk: Walk, op: Op, table: Term) -> None:
    """Give a `memref.reshape` its result. `table` stands for the elements of its second operand."""
    require_layout(walk, op)
    shape = shapes.read_sizes(walk, table, op.uses[1].value.type.element, op.results[0].type.shape)
    _gives(walk, op, _operand(walk, op).place, shape)


def select(walk: Walk, op: Op, may_merge: bool = False) -> list[Edge]:
    """Give an `arith.select` of buffers its result, and return the edge of each operand.

    With `may_merge`, it takes the edges of a select just before it with the same condition.
    """
    trace, (a, b) = walk.trace, (_operand(walk, op, k) for k in (1, 2))
    condition, last = walk.term(op.uses[0].value), trace.constructs[-1]
    youngest = max(max(each.place.born, each.place.root.born) for each in (a, b))
    is_alike = [e.condition for e in last.edges] == [(condition, True), (condition, False)]
    if not (may_merge and is_alike and last.scope is trace.scope and youngest <= last.start):
        last = trace.open()
        to = trace.close(last)
        last.edges += [Edge(last.start, to, condition=(condition, k)) for k in (True, False)]
    first, second = last.edges
    if a.place is b.place:
        walk.output[op.results[0]] = a
        return last.edges
    root = Root("join", last.end)
    first.places[root], second.places[root] = a.place, b.place
    shape = a.shape if a.shape == b.shape else walk.fresh_shape(op.results[0].type.shape)
    walk.output[op.results[0]] = Buffer(root.whole, shape, a.is_read_only or b.is_read_only)
    return last.edges


# Ops that touch elements


def write(walk: Walk, buffer: Buffer, place: Place | None = None) -> int:
    """Note a write to `buffer`, or to `place` within it."""
    if buffer.is_read_only:
        raise walk.mismatch("the output writes a buffer that it calls read_only", wrong=True)
    point = walk.trace.write(place or buffer.place)
    walk.written.append((point, place or buffer.place))
    return point


def is_copy(op: Op) -> bool:
    if op.name not in ("memref.copy", "linalg.copy") or op.results:
        return False
    source, target = (use.value.type for use in op.uses)
    return isinstance(source, MemRef) and source.element == target.element


def copy(walk: Walk, op: Op) -> None:
    source, target = _operand(walk, op, 0), _operand(walk, op, 1)
    walk.same_shape(source.shape, target.shape)
    if source.place is not target.place:
        point = write(walk, target)
        walk.trace.copies.append((point, source.place, target.place))
        walk.trace.typed.access.append((point, source.place))
        walk.trace.add("separate", point, source.place, target.place, 1)
        walk.copied(source.place, target.place)


def filled(walk: Walk, op: Op) -> tuple[Buffer, Place, Term] | None:
    """If all that `op` does is to store one scalar, return the buffer, the place and the scalar."""
    if op.results:
        return None
    if op.name == "memref.store":
        buffer, at = _operand(walk, op, 1), walk.terms(op, 2)
        walk.stores_at(buffer.shape, at)
        window = walk.cut(buffer.shape, at, [1] * len(at))
        return buffer, buffer.place.cut(window), walk.term(op.uses[0].value)
    if op.name == "linalg.fill" and str(op.uses[0].value.type) == op.uses[1].value.type.element:
        return _operand(walk, op, 1), _operand(walk, op, 1).place, walk.term(op.uses[0].value)
    if is_map(op) and (scalar := shapes.uniform_body(walk, op)) is not None:
        return _operand(walk, op), _operand(walk, op).place, scalar
    return _filled_by_loops(walk, op) if op.name == "scf.for" else None


def is_map(op: Op) -> bool:
    """Say whether `op` runs its body once for each element of its only operand."""
    if op.name not in ("linalg.map", "linalg.generic") or len(op.uses) != 1:
        return False
    if op.name == "linalg.map":
        return True
    access = read_access(op.attribute("indexing_maps")[0].value)
    return access.dims == tuple(range(access.loops))


def _filled_by_loops(walk: Walk, op: Op) -> tuple[Buffer, Place, Term] | None:
    location, counters, bounds = walk.programs.location(op), [], []
    while op.name == "scf.for" and not op.results:
        bounds.append(walk.terms(op))
        body = op.regions[0].blocks[0]
        counters.append(body.arguments[0])
        *constants, op = body.ops[:-1] or body.ops
        if not all(is_pure(each) and not each.uses for each in constants):
            return None
        walk.output.update({c.results[0]: walk.scalars.evaluate(c, [])[0] for c in constants})
    if op.name != "memref.store" or walk.programs.location(op) != location:
        return None
    element, target, *at = (use.value for use in op.uses)
    if at != counters or element not in walk.output:
        return None
    buffer = walk.buffer(target)
    if bounds != [[0, size, 1] for size in walk.sizes(buffer.shape)]:
        return None
    return buffer, buffer.place, walk.term(element)


def lists_sizes(op: Op) -> bool:
    """Say whether `op` is the loop that stores the sizes of an unranked memref in a table."""
    if op.name != "scf.for" or len(op.results) != 1:
        return False
    body = op.regions[0].blocks[0].ops
    names = [each.name for each in body] == [
        "memref.dim",
        "memref.store",
        "arith.muli",
        "scf.yield",
    ]
    return names and body[0].uses[0].value.type.shape is None


def guarded_free(op: Op) -> list[Op] | None:
    """Return the ops in a `scf.if` that does nothing but free a buffer."""
    if op.name != "scf.if" or op.results or len(op.regions) != 1:
        return None
    ops = op.regions[0].blocks[0].ops[:-1]
    is_free = ops and ops[-1].name == "memref.dealloc" and all(o.name in VIEWS for o in ops[:-1])
    return ops if is_free else None


def free(walk: Walk, op: Op, guard: Term | None, is_asked: bool) -> None:
    """Note a `memref.dealloc` that runs if `guard` holds. The source may have asked for it."""
    walk.trace.frees.append((walk.trace.tick(), _operand(walk, op).place.root.memory, guard))
    if is_asked:
        walk.trace.add("free_asked", walk.trace.now)
