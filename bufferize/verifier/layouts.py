"""Views that promise a layout. A buffer that lacks it shows other elements through them."""

from bufferize.ir.bindings import items
from bufferize.ir.layouts import can_cast, is_collapsible
from bufferize.ir.nodes import Op
from bufferize.verifier.walk import Walk


def require_layout(walk: Walk, op: Op) -> None:
    """Refuse a view that the output has added, unless its operand surely has the layout for it."""
    if op.name not in ("memref.cast", "memref.collapse_shape", "memref.reshape"):
        return
    source, result = op.uses[0].value.memref, op.results[0].memref
    place = walk.buffer(op.uses[0].value).place
    is_dense = place is place.root.whole and place.root.is_dense
    if op.name == "memref.cast":
        holds = can_cast(source, result) or (
            is_dense and can_cast(result.with_identity_layout(), result)
        )
    elif op.name == "memref.collapse_shape":
        groups = [[dim.value for dim in items(g)] for g in items(op.attribute("reassociation"))]
        holds = is_dense or source.layout is None or is_collapsible(source, groups)
    else:
        holds = is_dense or source.shape is not None
    if not holds:
        raise walk.mismatch(f"{op.name} needs a layout that its operand may not have")
