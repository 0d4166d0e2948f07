"""The edges along which control flow passes values on."""

from collections.abc import Iterator
from typing import NamedTuple

from bufferize.ir import ops
from bufferize.ir.nodes import Block, Op, Region, Use, Value
from bufferize.ir.types import MemRef


class Slots(NamedTuple):
    """The arguments or results that receive an edge's operands, from number `first` on."""

    values: list[Value]
    first: int = 0


class Edge(NamedTuple):
    """One way for `op` to pass on `operands`. Values after `horizon` go out of scope."""

    op: Op
    operands: range
    receivers: tuple[Slots, ...]
    horizon: int
    target: Block | None = None

    def uses(self) -> list[Use]:
        return [use for use in self.op.uses if use.index in self.operands]

    def pairs(self, slots: Slots) -> Iterator[tuple[Use, Value]]:
        """Yield each followed operand with the slot that it becomes."""
        for slot in slots.values:
            if slot.index >= slots.first:
                yield self.op.use(self.operands[slot.index - slots.first]), slot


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
            Edge(op, operands, (Slots(to.arguments),), dominator.get(to, to).end, to)
            for operands, to in zip(_branch_operands(op), op.block.successors, strict=True)
        ]
    if not op.uses:
        return []
    if op.name == "arith.select" and isinstance(op.results[0].type, MemRef):
        return [Edge(op, range(k, k + 1), (Slots(op.results),), op.id) for k in (1, 2)]
    if op.name in ops.LOOPS:
        return [_loop_entry(op)]
    if op.name == "func.return" and op.parent.name == "func.func":
        return [Edge(op, range(len(op.handle.operands)), (), op.parent.id)]
    if op.name in ops.YIELDS and (op.parent.name in ops.CHOICES or op.parent.name in ops.LOOPS):
        return [_region_exit(op)]
    return []


def _branch_operands(op: Op) -> Iterator[range]:
    start = 0 if op.name == "cf.br" else 1
    sizes = [len(op.handle.operands)]
    if op.name != "cf.br":
        sizes = list(op.handle.attributes["operandSegmentSizes"])[1:]
    if op.name == "cf.switch":
        sizes[1:] = op.handle.attributes["case_operand_segments"]
    for size in sizes:
        yield range(start, start + size)
        start += size


def _arguments(op: Op, region: int, first: int = 0) -> Slots:
    return Slots(op.regions[region].blocks[0].arguments, first)


def _loop_entry(loop: Op) -> Edge:
    count = len(loop.handle.operands)
    if loop.name == "scf.while":
        return Edge(loop, range(count), (_arguments(loop, 0),), loop.id)
    carried = range(count - len(loop.handle.results), count)
    return Edge(loop, carried, (_arguments(loop, 0, 1), Slots(loop.results)), loop.id)


def _region_exit(op: Op) -> Edge:
    parent, count = op.parent, len(op.handle.operands)
    results = Slots(parent.results)
    if op.name == "scf.condition":
        return Edge(op, range(1, count), (_arguments(parent, 1), results), parent.id)
    if parent.name == "scf.while":
        return Edge(op, range(count), (_arguments(parent, 0),), parent.id)
    if parent.name in ops.LOOPS:
        return Edge(op, range(count), (_arguments(parent, 0, 1), results), parent.id)
    return Edge(op, range(count), (results,), parent.id)
