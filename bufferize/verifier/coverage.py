"""Ops of the source that replace every element of a tensor, so that its old ones do not matter."""

from __future__ import annotations

from bufferize.ir.attributes import element_type, read_access, splat_value, vector_shape
from bufferize.ir.nodes import Op, Value
from bufferize.verifier import buffers, shapes
from bufferize.verifier.terms import Symbol, Term, as_symbol, at_most, born, substitute
from bufferize.verifier.trace import Construct, Tensor, Version
from bufferize.verifier.walk import Walk
from bufferize.verifier.windows import Range


def filled_with(walk: Walk, op: Op) -> Term | None:
    """Return the scalar that `op` gives each element of its result, if it does just that."""
    if len(op.results) != 1:
        return None
    if buffers.is_map(op):
        return shapes.uniform_body(walk, op)
    if op.name == "vector.transfer_write" and _writes_all(walk, op):
        return _splat(walk, op.uses[0].value, op.results[0].type.element)
    return None


def _writes_all(walk: Walk, op: Op) -> bool:
    sizes = walk.sizes(walk.tensor(op.uses[1].value).shape)
    lanes = vector_shape(op.uses[0].value.handle.type)
    is_masked = op.parent.name == "vector.mask" or len(op.uses) != 2 + len(sizes)
    if is_masked or lanes is None or any(index != 0 for index in walk.terms(op, 2)):
        return False
    widths = dict(zip(read_access(op.attribute("permutation_map").value).dims, lanes, strict=False))
    return all(at_most(size, widths.get(dim, 1)) for dim, size in enumerate(sizes))


def _splat(walk: Walk, vector: Value, element: str) -> Term | None:
    op = vector.op
    if op is None or str(element_type(vector.handle)) != element:
        return None
    if op.name == "arith.constant":
        scalar = splat_value(op.attribute("value"))
        return None if scalar is None else walk.scalars.constant(scalar)
    if op.name in ("vector.broadcast", "vector.splat"):
        inner = op.uses[0].value
        return walk.term(inner) if str(inner.type) == element else _splat(walk, inner, element)
    return None


def forget_dead_inits(walk: Walk, loop: Op, construct: Construct) -> None:
    """Let a `scf.for` that has been walked start from nothing where it replaces all it carries."""
    for carried, result in zip(loop.regions[0].blocks[0].arguments[1:], loop.results, strict=True):
        if isinstance(walk.source.get(carried), Tensor) and _is_replaced(walk, loop, carried):
            nothing = Version(construct.start, is_made_of_others=True)
            joins = {walk.tensor(value).version for value in (carried, result)}
            for edge in construct.edges:
                if edge.start == construct.start:
                    edge.values |= dict.fromkeys(joins & edge.values.keys(), nothing)


def _is_replaced(walk: Walk, loop: Op, carried: Value) -> bool:
    """Say whether `carried` only has slices inserted, which cover it over all iterations."""
    body = carried.block
    inserts = [use for use in carried.uses if use.op.name not in ("tensor.dim", "tensor.rank")]
    if [(use.op.name, use.index) for use in inserts] != [("tensor.insert_slice", 1)]:
        return False
    result = inserts[0].op.results[0]
    if [(use.op, use.index) for use in result.uses] != [(body.ops[-1], carried.index - 1)]:
        return False
    counter = as_symbol(walk.term(body.arguments[0]))
    assert counter is not None
    shape = walk.sizes(walk.tensor(carried).shape)
    ranges = map(Range, shape, *walk.slice(inserts[0].op, 2))
    partial = [each for each in ranges if each != each.whole()]
    if len(partial) != 1 or born(*shape) >= counter.born:
        return False
    return _sweeps(partial[0], counter, *walk.bounds(loop))


def _sweeps(moving: Range, counter: Symbol, low: Term, high: Term, step: Term) -> bool:
    """Say whether `moving` takes in each index of its dimension in some iteration."""
    extent, start, size, stride = moving
    if stride != 1 and size != 1:
        return False
    if (start, low, high) == (counter.term, 0, extent):
        tile = as_symbol(size)
        is_clipped = tile and tile.op == "min" and set(tile.operands) == {step, extent - start}
        return bool(is_clipped) or size == step
    if isinstance(low, int) and isinstance(high, int) and isinstance(step, int) and step > 0:
        last: Term = low + (high - 1 - low) // step * step
    elif step == 1:
        last = high - 1
    else:
        return False
    first, final, after = (
        substitute(start, {counter: k}) for k in (low, last, counter.term + step)
    )
    if born(first, size) >= counter.born:
        return False
    return (after - start, first, final + size) == (size, 0, extent) or (
        (start - after, final, first + size) == (size, 0, extent)
    )
