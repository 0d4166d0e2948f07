"""Ops that compute. Each must have a twin in the output: the same op, on buffers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from bufferize.ir import ops
from bufferize.ir.attributes import read_access
from bufferize.ir.bindings import indexing_maps
from bufferize.ir.nodes import Op, Value
from bufferize.ir.types import Tensor as TensorType
from bufferize.models import DESCRIBED
from bufferize.verifier import buffers, coverage, memory, shapes
from bufferize.verifier.parts import WHOLE, Part
from bufferize.verifier.programs import Effects
from bufferize.verifier.scalars import is_shaped
from bufferize.verifier.terms import Term
from bufferize.verifier.trace import Buffer, Name, Place, Tensor, Version
from bufferize.verifier.walk import Walk
from bufferize.verifier.windows import ALL, Window


class Roles(NamedTuple):
    """The buffer of each tensor operand, and that of each result that has a new one, by number."""

    operands: dict[int, Buffer]
    results: dict[int, Buffer]


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TensorType)


def has_tensors(op: Op) -> bool:
    return any(map(is_tensor, (*op.results, *(use.value for use in op.uses))))


def are_twins(source: Op, output: Op) -> bool:
    """Say whether `output` takes the operands of `source` in the same order."""
    if source.name == "tensor.yield":
        return output.name in ("linalg.yield", source.name)
    if output.name == source.name or (source.name, output.name) in _RENAMED:
        return True
    model = DESCRIBED.get(source.name)
    return model is not None and output.name == model.twin


_RENAMED = {("tensor.extract", "memref.load"), ("memref.alloc", "memref.view")}


def declare(walk: Walk, op: Op) -> None:
    """Give the results of a source op values of their own, before its twin is known."""
    born, effects = (
        walk.trace.tick(),
        walk.programs.effects(op) if any(map(is_tensor, op.results)) else None,
    )
    written = {r: op.uses[k].value for k, r in effects.updates.items()} if effects else {}
    for result in op.results:
        if result.index in written:
            version = Version(born, scalar=coverage.filled_with(walk, op))
            walk.source[result] = Tensor(version, walk.tensor(written[result.index]).shape)
        elif is_tensor(result):
            walk.source[result] = Tensor(Version(born), walk.fresh_shape(result.type.shape))
        elif not is_shaped(result.type):
            walk.source[result] = walk.fresh()


def skip(walk: Walk, op: Op) -> None:
    """Note that the output does not run `op` here. Its results still take their operands' homes."""
    effects = walk.programs.effects(op) if any(map(is_tensor, op.results)) else None
    for operand, result in effects.updates.items() if effects else ():
        if result is not None:
            new, old = (
                walk.tensor(v).version for v in (op.results[result], op.uses[operand].value)
            )
            memory.updates(walk, new, old)


def pair_operand(walk: Walk, ours: Value, theirs: Value) -> Buffer | None:
    """Pair an operand of the source with one of the output, and return its buffer if it has one."""
    meaning = walk.source[ours]
    if not isinstance(meaning, Tensor | Name):
        if is_shaped(theirs.type):
            raise walk.mismatch("the output has a buffer where a scalar belongs", wrong=True)
        walk.same(meaning, walk.term(theirs), "an operand")
        return None
    buffer = walk.buffer(theirs)
    if isinstance(meaning, Name):
        memory.pair(walk, meaning, buffer)
    else:
        walk.same_shape(meaning.shape, buffer.shape)
    return buffer


def same_attributes(walk: Walk, source: Op, output: Op) -> None:
    if source.name == output.name and (
        walk.scalars.attributes(source) != walk.scalars.attributes(output)
    ):
        raise walk.mismatch("the op has other attributes in the output")


def pair(walk: Walk, source: Op, output: Op) -> None:
    """Pair the operands and the results of two ops, and note what they do to buffers."""
    same_attributes(walk, source, output)
    if source.name == "memref.alloc" and output.name == "memref.view":
        buffers.VIEWS[output.name](walk, output)
        walk.source[source.results[0]] = memory.origin(walk, walk.buffer(output.results[0]), True)
        return
    if len(output.uses) < len(source.uses):
        raise walk.mismatch("the op has fewer operands in the output", wrong=True)
    if source.dialect == "linalg":
        _share_sizes(walk, source)
    pairs = zip(source.uses, output.uses, strict=False)
    given = {a.index: pair_operand(walk, a.value, b.value) for a, b in pairs}
    operands = {k: b for k, b in given.items() if b and is_tensor(source.uses[k].value)}
    extra = [walk.buffer(use.value) for use in output.uses[len(source.uses) :]]
    effects = None
    if has_tensors(source) and not has_tensors(output):
        if (effects := walk.programs.effects(source)) is None:
            raise walk.mismatch("no model says what this op does to buffers")
        known = {*effects.updates.values(), *effects.aliases}
        new = [r.index for r in source.results if is_tensor(r) and r.index not in known]
        compute(walk, source, effects, Roles(operands, dict(zip(new, extra, strict=False))))
    else:
        for index, buffer in operands.items():
            walk.trace.read(walk.tensor(source.uses[index].value).version, buffer.place)
    _touch_memrefs(walk, source)
    _pair_results(walk, source, output, effects, given)


def _share_sizes(walk: Walk, op: Op) -> None:
    """Operands that a loop of a linalg op indexes directly have its size."""
    shaped = [use for use in op.uses if is_tensor(use.value)]
    if all(None not in (use.value.type.shape or ()) for use in shaped):
        return
    first: dict[int, Term] = {}
    maps = indexing_maps(op.handle)
    for use in shaped if maps or op.name == "linalg.softmax" else ():
        sizes = walk.sizes(walk.tensor(use.value).shape)
        dims = read_access(maps[use.index]).dims if maps else range(len(sizes))
        for dim, size in zip(dims, sizes, strict=True):
            if dim is not None:
                walk.given([size], [first.setdefault(dim, size)])


def compute(walk: Walk, op: Op, effects: Effects, roles: Roles) -> None:
    """Note the reads and the writes of an op."""
    trace, tensors = walk.trace, {k: walk.tensor(op.uses[k].value) for k in roles.operands}
    windows = {k: _window(walk, effects, k, tensor) for k, tensor in tensors.items()}
    if op.name == "tensor.extract" and walk.is_exact:
        at = walk.terms(op, 1)
        windows[0] = walk.cut(tensors[0].shape, at, [1] * len(at))
    for k in sorted(effects.reads):
        part = Part(windows[k]) if k not in effects.updates else WHOLE
        rest = WHOLE.without(windows[k]) if k in effects.replaces else part
        if rest is not None:
            trace.read(tensors[k].version, roles.operands[k].place, rest, touches=windows[k])
    targets = [(k, r, roles.operands[k]) for k, r in effects.updates.items()]
    written: list[Place] = []
    for k, index, buffer in (*targets, *((-1, r, b) for r, b in roles.results.items())):
        place = buffer.place.cut(windows.get(k, ALL))
        point = buffers.write(walk, buffer, place)
        for read in effects.reads - effects.updates.keys():
            other = roles.operands[read].place.cut(windows[read])
            trace.add("separate", point, other, place, int((read, k) in effects.lockstep))
        for other in written:
            trace.add("separate", point, other, place, 0)
        written.append(place)
        if index is not None:
            version = defines(walk, op.results[index], buffer, point, checked=k >= 0)
            if k >= 0:
                memory.updates(walk, version, tensors[k].version, windows[k])


def _window(walk: Walk, effects: Effects, index: int, tensor: Tensor) -> Window:
    if index not in effects.windows:
        return ALL
    shape = walk.sizes(tensor.shape)
    starts, sizes, _ = map(walk.source_terms, effects.windows[index])
    for dim, (extent, start, size) in enumerate(zip(shape, starts, sizes, strict=True)):
        if isinstance(room := extent - start, int) and isinstance(size, int):
            sizes[dim] = max(0, min(size, room))  # What juts out is not touched.
    return walk.cut(shape, starts, sizes)


def defines(walk: Walk, result: Value, buffer: Buffer, point: int, checked: bool = True) -> Version:
    """Note that the write at `point` leaves `result` in `buffer`, whose sizes it takes on."""
    version, shape = walk.tensor(result)
    if checked:
        walk.same_shape(shape, buffer.shape)
    # Later ops of the source must not vouch for a size that only the output has given the result.
    if not checked or walk.are_known_equal(shape, buffer.shape):
        walk.source[result] = Tensor(version, buffer.shape)
    if version.scalar is not None:
        walk.trace.add("fills", point, (version.scalar,))
    walk.trace.add("defines", point, version, buffer.place)
    walk.seen(version, buffer.place)
    return version


def _touch_memrefs(walk: Walk, op: Op) -> None:
    if op.name in ops.VIEWS or op.name in ops.CASTS:
        return
    names = {use.index: walk.name(use.value) for use in op.uses if memory.is_named(use.value)}
    accessed = ops.accesses(op.handle)
    for index, name in names.items():
        assert name.buffer is not None
        if accessed is None:
            walk.trace.typed.escapes.append((name.buffer.place,))
        if accessed is None or index in accessed:
            writes = not name.first.is_read_only if accessed is None else accessed[index]
            memory.touches(walk, name, writes)
    if accessed is None and (names or not has_tensors(op)):
        memory.touches_outside(walk)


def _pair_results(
    walk: Walk, source: Op, output: Op, effects: Effects | None, given: Mapping[int, Buffer | None]
) -> None:
    kept = [
        r for r in source.results if not (effects and is_tensor(r)) or r.index in effects.aliases
    ]
    if [is_shaped(r.type) for r in kept] != [is_shaped(r.type) for r in output.results]:
        raise walk.mismatch("the op has other results in the output")
    if output.name in ("memref.cast", "memref.collapse_shape", "memref.expand_shape"):
        walk.given(*shapes.kept_sizes(walk, output, walk.buffer(output.uses[0].value).shape))
    if output.name in buffers.VIEWS:
        buffers.VIEWS[output.name](walk, output)
    operands = [buffer.place for buffer in given.values() if buffer]
    for ours, theirs in zip(kept, output.results, strict=True):
        if not is_shaped(ours.type):
            walk.output[theirs] = walk.term(ours)
            continue
        if output.name not in buffers.VIEWS:
            walk.trace.tick()
            is_new = output.name in ops.ALLOCATIONS
            kind = "heap" if is_new else "read-only" if is_tensor(theirs) else "unknown"
            root = walk.root(kind, theirs).place.root
            for place in () if is_new else operands:
                walk.trace.typed.root_within.append((root, place))
        buffer = walk.buffer(theirs)
        if is_tensor(ours):
            walk.source[ours] = Tensor(Version(walk.trace.tick()), buffer.shape)
            memory.holds(walk, walk.tensor(ours).version, buffer.place)
        elif source.name in ops.VIEWS or source.name in ops.CASTS:
            walk.source[ours] = Name(buffer, walk.name(source.uses[0].value).first)
        elif buffer.place.root.kind == "unknown":
            walk.source[ours] = unknown_name(walk, source, buffer)
        else:
            is_own = buffer.place.root.kind in ("heap", "stack")
            walk.source[ours] = memory.origin(walk, buffer, is_own)


def unknown_name(walk: Walk, op: Op, buffer: Buffer) -> Name:
    """Name a memref that may be one of the operands of `op`, or any that is visible outside."""
    name = memory.origin(walk, buffer, is_own=False)
    for use in op.uses:
        if memory.is_named(use.value):
            walk.trace.add("name_from", name, walk.name(use.value).first)
    return name
