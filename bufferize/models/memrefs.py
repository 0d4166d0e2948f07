"""What the program's own ops do to its memrefs, as far as tensors that show them must know."""

from collections.abc import Sequence

from bufferize.facts import OpFacts
from bufferize.ir import ops
from bufferize.ir.bindings import ir, items
from bufferize.ir.nodes import Op
from bufferize.ir.types import read_memref

_CONVERSIONS = ("bufferization.to_tensor", "bufferization.materialize_in_destination")
_ALLOCATIONS = ("memref.alloc", "memref.alloca")


def describe_memrefs(facts: OpFacts) -> None:
    """State the `memref_` relations, if any tensor shows a memref or is materialized in one."""
    if "model_imports" not in facts.rows and "model_exports" not in facts.rows:
        return
    for op in (*facts.outline.ops, *facts.outline.others):
        around = list(op.ancestors())
        function = next((outer for outer in around if outer.name == "func.func"), None)
        if function is not None:
            inner = around[: around.index(function)]
            _describe(op, function, any(ops.outlives(outer.handle) for outer in inner), facts)


def _describe(op: Op, function: Op, is_late: bool, facts: OpFacts) -> None:
    operands, results = _memrefs(op.handle.operands), _memrefs(op.handle.results)
    ids = {index: facts.position(memref) for index, memref in operands.items()}
    if op.name in _ALLOCATIONS:
        memref = facts.position(results[0])
        facts.add("memref_allocated", memref)
        if op.name == "memref.alloca":  # It is freed when its function returns, at the latest.
            facts.add("memref_access", function.end, function, memref, 1)
    elif op.name in ops.VIEWS or op.name in ops.CASTS:
        for index, result in results.items():
            facts.add("memref_view", facts.position(result), ids[index])
    elif op.name not in _CONVERSIONS and op.name not in ops.SHAPE_QUERIES:
        accessed = ops.accesses(op.handle)
        for index, memref in ids.items():
            if accessed is None or index not in accessed or is_late:
                facts.add("memref_escapes", memref)
            if accessed is not None and index in accessed:
                facts.add("memref_access", op, function, memref, int(accessed[index]))
        is_described = op.uses or op.results
        if accessed is None and (ids or not is_described):
            facts.add("memref_access", op, function, 0, 1)


def _memrefs(values: Sequence[ir.Value]) -> dict[int, ir.Value]:
    return {index: value for index, value in enumerate(items(values)) if read_memref(value.type)}
