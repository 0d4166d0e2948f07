"""What each op does with buffers, by name."""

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
