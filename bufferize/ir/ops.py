"""What each op does with buffers, by name."""

from bufferize.ir.bindings import ir

ALLOCATIONS = frozenset({"memref.alloc", "memref.realloc", "bufferization.clone"})
"""The result is a new heap buffer."""

CASTS = frozenset({"memref.cast", "memref.assume_alignment", "memref.distinct_objects"})
"""Each result is the whole of the operand with its number."""

VIEWS = frozenset(
    {
        "memref.collapse_shape",
        "memref.expand_shape",
        "memref.extract_strided_metadata",
        "memref.reinterpret_cast",
        "memref.reshape",
        "memref.subview",
        "memref.transpose",
        "memref.view",
        "vector.type_cast",
    }
)
"""The first result points into the allocation of the first operand."""

CONVERSIONS = frozenset(
    {
        "bufferization.to_buffer",
        "bufferization.to_tensor",
        "memref.memory_space_cast",
        "tensor.cast",
        "tensor.collapse_shape",
        "tensor.expand_shape",
        "tensor.extract_slice",
    }
)
"""The result shows the operand's elements, though no pointer need tell that."""

KEEPERS = {
    "affine.dma_start": "later",
    "bufferization.dealloc": "freed",
    "bufferization.dealloc_tensor": "freed",
    "func.call_indirect": "later",
    "memref.dealloc": "freed",
    "memref.dma_start": "later",
    "memref.realloc": "freed",
}
"""These free their operands, or may use them after they have finished."""

GLOBAL_STORES = frozenset({"ml_program.global_store", "ml_program.global_store_graph"})
"""These store a memref itself, and not its elements."""

DIALECTS = frozenset(
    {
        "affine",
        "arith",
        "bufferization",
        "cf",
        "func",
        "linalg",
        "math",
        "memref",
        "ml_program",
        "scf",
        "shape",
        "tensor",
        "vector",
    }
)
"""Their other ops are done with operands and regions when they finish."""

FRONT_ENDS = frozenset(
    f"{dialect}.{name}"
    for dialect in ("iree_linalg_ext", "tm_tensor")
    for name in ("scan", "scatter", "sort", "yield")
)
"""These too are done when they finish. Like linalg's ops, they write only their destinations."""

CHOICES = frozenset(
    {
        "affine.if",
        "memref.alloca_scope",
        "scf.execute_region",
        "scf.if",
        "scf.index_switch",
        "shape.assuming",
    }
)
"""These run one of their regions once, and give what it yields."""

OPTIONAL_ELSE = {"affine.if": "affine.yield", "scf.if": "scf.yield"}
"""The choices whose second region may be empty, with the terminator that it would have."""

LOOPS = frozenset({"affine.for", "scf.for", "scf.while"})
"""Sequential loops. Their last operands are the first values that they carry."""

YIELDS = frozenset(
    {
        "affine.yield",
        "memref.alloca_scope.return",
        "scf.condition",
        "scf.yield",
        "shape.assuming_yield",
    }
)
"""The terminators of choices and loops."""

BRANCHES = frozenset({"cf.br", "cf.cond_br", "cf.switch"})

WITHOUT_TERMINATOR = frozenset({"builtin.module", "scf.forall.in_parallel"})
"""The last op in their blocks is an ordinary one."""

SHAPE_QUERIES = frozenset({"memref.dim", "memref.rank"})
"""These touch no element."""

_LOADS = """
    affine.load affine.prefetch affine.vector_load bufferization.clone memref.load memref.prefetch
    vector.expandload vector.gather vector.load vector.maskedload vector.transfer_read
"""
_STORES_A_VALUE = """
    affine.store affine.vector_store memref.atomic_rmw memref.store vector.store
    vector.transfer_write
"""
_WRITES_THE_FIRST = """
    memref.dealloc memref.generic_atomic_rmw memref.realloc vector.compressstore vector.maskedstore
    vector.scatter
"""
_ACCESSES = {
    **{name: {0: False} for name in _LOADS.split()},
    **{name: {1: True} for name in _STORES_A_VALUE.split()},
    **{name: {0: True} for name in _WRITES_THE_FIRST.split()},
    "memref.copy": {0: False, 1: True},
}
_SCALAR_DIALECTS = frozenset({"builtin", "complex", "index", "quant", "tosa", "ub"})
_SYNCHRONOUS = frozenset({"builtin.module", "gpu.func", "gpu.module", "llvm.func"}) | FRONT_ENDS


def accesses(op: ir.Operation) -> dict[int, bool] | None:
    """Map the number of each operand whose memory `op` touches to whether it may write it.

    None means that the op may touch any memory. What a callee or a region does is left out.
    """
    name, dialect = op.name, op.name.partition(".")[0]
    if name in _ACCESSES:
        return _ACCESSES[name]
    if dialect == "linalg" or name in FRONT_ENDS:
        inputs = linalg_inputs(op)
        return {index: index >= inputs for index in range(len(op.operands))}
    if name in ("async.yield", "gpu.terminator") and not len(op.operands):
        return {}
    if "dma_" in name or name == "bufferization.dealloc":
        return None
    return {} if dialect in DIALECTS or dialect in _SCALAR_DIALECTS else None


def linalg_inputs(op: ir.Operation) -> int:
    """Return how many operands of a linalg op come before its destinations."""
    if "operandSegmentSizes" in op.attributes:
        groups = op.attributes["operandSegmentSizes"]
        return int(groups[0])
    return len(op.operands) // 2 if op.name == "linalg.reduce" else len(op.operands) - 1


def outlives(op: ir.Operation) -> bool:
    """Say whether `op` may still run a region when it has finished."""
    if op.name == "gpu.launch":
        return bool(len(op.results))
    return op.name.partition(".")[0] not in DIALECTS and op.name not in _SYNCHRONOUS
