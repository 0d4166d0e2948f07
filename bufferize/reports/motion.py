"""Find out whether ops can be moved up, together with the ops that compute their operands."""

from collections.abc import Iterable
from typing import NamedTuple

from bufferize.ir.bindings import ir, items
from bufferize.ir.module import all_operations
from bufferize.ir.nodes import Op, defining_op
from bufferize.ir.types import read_memref

_MOST_MOVED = 16
_PURE_DIALECTS = {
    "affine",
    "arith",
    "complex",
    "index",
    "linalg",
    "math",
    "scf",
    "tensor",
    "vector",
}


class Motion(NamedTuple):
    """The ops `moved`, in program order, can go in front of `anchor`."""

    moved: list[ir.Operation]
    anchor: ir.Operation

    def apply(self) -> None:
        for op in self.moved:
            op.move_before(self.anchor)


def siblings(later: Iterable[Op], earlier: Op) -> tuple[list[Op], Op] | None:
    """Return the ops that are or hold `later` and `earlier` in the innermost block of them all."""
    nests = [_nest(op) for op in later]
    for block, anchor in _nest(earlier).items():
        if all(block in nest for nest in nests):
            ops = sorted({nest[block] for nest in nests}, key=lambda op: op.id)
            return (ops, anchor) if ops and ops[0].id > anchor.id else None
    return None


def _nest(op: Op) -> dict[int, Op]:
    nest = {}
    for outer in (op, *op.ancestors()):
        if outer.name in ("func.func", "builtin.module"):
            break
        nest[outer.block.id] = outer
    return nest


def raising(ops: Iterable[ir.Operation], anchor: ir.Operation) -> Motion | None:
    """Return how `ops` get above `anchor`, unless one of them needs it or has a side effect."""
    moved: list[ir.Operation] = []
    pending = list(ops)
    last = anchor.block.operations[len(anchor.block.operations) - 1].operation
    while pending:
        op = pending.pop()
        if op in moved or op.block != anchor.block or op.is_before_in_block(anchor):
            continue
        inner = all_operations(op)
        if op in (anchor, last) or len(moved) == _MOST_MOVED or not all(map(_is_pure, inner)):
            return None
        moved.append(op)
        pending += definers(value for each in inner for value in items(each.operands))
    ordered = sorted(moved, key=lambda op: sum(other.is_before_in_block(op) for other in moved))
    return Motion(ordered, anchor) if moved else None


def definers(values: Iterable[ir.Value]) -> list[ir.Operation]:
    """Return the ops that define those of `values` that are no block arguments."""
    return [op for op in map(defining_op, values) if op is not None]


def _is_pure(op: ir.Operation) -> bool:
    return (
        op.name.partition(".")[0] in _PURE_DIALECTS
        and op.name != "vector.print"
        and not any(read_memref(value.type) for value in items(op.operands))
    )
