"""The loops around an op, and how often each runs."""

import math
from collections.abc import Mapping

from bufferize.analysis.relations import Rows
from bufferize.datalog import pairs
from bufferize.ir.nodes import Op, constant_integer
from bufferize.ir.types import Extent, extents
from bufferize.reports.index import Index, ids
from bufferize.reports.report import Loop

RELATIONS = ("op_repeats",)


class Loops:
    """`ops` has the ops of the source by id."""

    def __init__(self, index: Index, rows: Rows, ops: Mapping[int, Op]) -> None:
        self._index = index
        self._ops = ops
        self._repeats = ids(rows["op_repeats"])
        ends = pairs(index.rows("block_terminator"))
        cycles = sorted(index.numbers("block_cycle"))
        # A loop made of branches is shown by its last branch that has a place.
        last = {
            first: ends[block] for block, first, _ in cycles if ends.get(block, 0) in index.op_names
        }
        self._cycles = {block: last.get(first) for block, first, _ in cycles}

    def around(self, op: int) -> tuple[Loop, ...]:
        """Return the loops that `op` is inside of, innermost first."""
        index, loops = self._index, []
        for outer in index.enclosing(op):
            if outer != op and outer in self._repeats:
                loops.append(Loop(index.spot(outer), _trips(self._ops[outer])))
            if (block := index.blocks[outer]) in self._cycles:
                loops.append(Loop(index.spot(self._cycles[block] or outer), None))
        return tuple(loops)


def _trips(loop: Op) -> int | None:
    if loop.name == "scf.for":
        return _steps(*map(constant_integer, loop.operands(0, 3)))
    if loop.name != "scf.forall":
        return None
    names = ("staticLowerBound", "staticUpperBound", "staticStep")
    bounds = zip(*(extents(loop.integers(name)) for name in names), strict=True)
    counts = [_steps(*bound) for bound in bounds]
    return None if None in counts else math.prod(n for n in counts if n is not None)


def _steps(low: Extent, high: Extent, step: Extent) -> int | None:
    if low is None or high is None or step is None or step <= 0:
        return None
    return max(0, -((low - high) // step))
