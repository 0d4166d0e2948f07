"""The edges along which control flow passes buffers on, and the scopes that they leave."""

from typing import NamedTuple

from bufferize.ir import ops
from bufferize.ir.control import Transfer, transfers
from bufferize.ir.nodes import Block, Op, Region, Use
from bufferize.ir.types import MemRef


class Edge(NamedTuple):
    """One way for `op` to pass on `operands`. Values after `horizon` go out of scope."""

    op: Op
    operands: range
    receivers: tuple[Transfer, ...]
    horizon: int
    target: Block | None = None

    def uses(self) -> list[Use]:
        return [use for use in self.op.uses if use.index in self.operands]


def dominators(region: Region) -> dict[Block, Block]:
    """Return the immediate dominator of each reachable block. The entry block is its own."""
    entry = region.blocks[0]
    parent = {entry: entry}
    changed = bool(entry.successors)
    while changed:
        changed = False
        for block in region.blocks:
            if block not in parent:
                continue
            for successor in block.successors:
                known = parent.get(successor)
                a, b = block, known or block
                while a is not b:
                    a, b = (parent[a], b) if a.id > b.id else (a, parent[b])
                if a is not known:
                    parent[successor], changed = a, True
    return parent


def edges_of(op: Op, dominator: dict[Block, Block]) -> list[Edge]:
    """Return the edges that start at `op`, in the order of its successors or operands."""
    if op.name in ops.BRANCHES:
        return [
            Edge(op, way.operands, (way,), dominator.get(to, to).end, to)
            for way, to in zip(transfers(op), op.block.successors, strict=True)
        ]
    if not op.uses:
        return []
    if op.name == "arith.select" and isinstance(op.results[0].type, MemRef):
        arms = range(1, 2), range(2, 3)
        return [Edge(op, arm, (Transfer(arm, op),), op.id) for arm in arms]
    if op.name == "func.return" and op.parent.name == "func.func":
        return [Edge(op, range(len(op.handle.operands)), (), op.parent.id)]
    if op.name in ops.CHOICES or not (ways := transfers(op)):
        return []
    scope = op if op.name in ops.LOOPS else op.parent
    return [Edge(op, ways[0].operands, tuple(ways), scope.id)]
