"""Replace a `tensor.empty` by the slice that its contents end up in, as `site_placed` decides.

The contents of an empty tensor are unspecified, so any tensor of its shape gives the same values.
"""

from collections.abc import Callable

from bufferize.analysis.relations import Relations
from bufferize.datalog import numbers
from bufferize.facts import result_shape
from bufferize.ir.attributes import is_used
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, dynamic, segment_sizes, static_array
from bufferize.ir.nodes import Op, Value
from bufferize.ir.outline import Outline
from bufferize.ir.shapes import Dim, Shapes
from bufferize.ir.types import element_count, extents
from bufferize.ir.window import Window
from bufferize.options import Options

ANALYSIS_OPTIONS = Options(bufferize_function_boundaries=True, allow_unknown_ops=True)
"""The options of the analysis that `eliminate_empty_tensors` reads."""

_SLICE_INSERTS = ("tensor.insert_slice", "tensor.parallel_insert_slice")
_MOVES = (*_SLICE_INSERTS, "bufferization.materialize_in_destination")


def eliminate_empty_tensors(
    outline: Outline, relations: Relations, in_scope: Callable[[ir.Operation], bool] | None = None
) -> None:
    """Change the outline's module in place. `in_scope` selects the ops that may change."""
    uses = {use.id: use for op in outline.ops for use in op.uses}
    values = {value.id: value for value in outline.values}
    build = Builder(outline.module.context)
    updated = {value: uses[use].value for use, value in numbers(relations["model_updates"])}
    shapes = Shapes(outline, updated, result_shape)
    placed = relations.fetch(["site_placed", "placed_plainly"])
    plain = {site for (site,) in placed["placed_plainly"]}
    emptied: dict[Op, None] = {}
    for site, source, host in sorted(r for r in numbers(placed["site_placed"]) if r[0] in plain):
        move = uses[source].op
        empty = uses[site].value if site in uses else values[site]
        if move.name not in _MOVES or empty.op is None or empty.op.name != "tensor.empty":
            continue
        if in_scope and not in_scope(move.handle):
            continue
        # An allocating use is replaced alone. An empty tensor with a buffer is replaced as a whole.
        first = uses[site].op if site in uses else empty.op
        build.before(first.handle)
        if host:
            whole = values[host] if host in values else uses[host].value
            if whole is empty or not _hoist(whole, first):
                continue
            part = _slice(whole.handle, move, empty, shapes, build, first.id)
        else:
            part = _as_tensor(move, empty, build)
        if part.type != empty.handle.type:
            part = build.value("tensor.cast", [part], empty.handle.type)
        if site in uses:
            first.handle.operands[uses[site].index] = part
        else:
            empty.handle.replace_all_uses_with(part)
        emptied[empty.op] = None
    for op in emptied:
        if not is_used(op.handle.result):
            op.handle.erase()
    outline.module.verify()


def _hoist(host: Value, first: Op) -> bool:
    """Make `host` usable at `first`, moving it if it is a static empty tensor, or return False."""
    if host.op is None or host.op.end < first.id:
        return True
    if host.op.name != "tensor.empty" or element_count(host.type.shape) is None:
        return False
    if host.block is not first.block:
        return False
    if not host.op.handle.is_before_in_block(first.handle):
        host.op.handle.move_before(first.handle)
    return True


def _as_tensor(materialize: Op, empty: Value, build: Builder) -> ir.Value:
    """Return the memref that an op materializes into as a tensor, with its `restrict`."""
    del materialize.handle.attributes["restrict"]
    memref, flags = materialize.operands()[1], {"restrict": "unit", "writable": "unit"}
    type = empty.type._replace(shape=extents(ir.ShapedType(memref.type).shape))
    return build.value("bufferization.to_tensor", [memref], type, flags)


def _slice(
    whole: ir.Value, move: Op, empty: Value, shapes: Shapes, build: Builder, point: int
) -> ir.Value:
    """Return the part of `whole` that `move` writes, computed at the id `point`."""
    if move.name not in _SLICE_INSERTS:
        return whole

    def measure(size: Dim) -> ir.Value | None:
        if size.value.id > point:
            return None
        return build.value("tensor.dim", [size.value.handle, build.index(size.dim)], "index")

    window = [
        [shapes.emit(index, build, point, measure) for index in indices]
        for indices in Window.of(move)
    ]
    names = ("static_offsets", "static_sizes", "static_strides")
    attributes = dict(zip(names, map(static_array, window), strict=True))
    groups = [dynamic(indices) for indices in window]
    attributes["operandSegmentSizes"] = segment_sizes(1, *map(len, groups))
    operands = [whole, *(index for group in groups for index in group)]
    return build.value("tensor.extract_slice", operands, empty.handle.type, attributes)
