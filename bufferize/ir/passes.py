"""Run the bindings' passes, and never their bufferizer."""

import re
from collections.abc import Sequence
from functools import cache

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import Handle, new_context, passmanager
from bufferize.ir.diagnostics import raising_errors
from bufferize.ir.module import Module, all_operations
from bufferize.ir.strings import symbol_name

_NAMES = """
    affine-data-copy-generate affine-expand-index-ops affine-expand-index-ops-as-affine
    affine-fold-memref-alias-ops affine-loop-coalescing affine-loop-fusion
    affine-loop-invariant-code-motion affine-loop-normalize affine-loop-tile affine-loop-unroll
    affine-loop-unroll-jam affine-parallelize affine-pipeline-data-transfer
    affine-raise-from-memref affine-scalrep affine-simplify-min-max affine-simplify-structures
    affine-super-vectorize arm-neon-2d-to-intr arm-sme-outer-product-fusion
    arm-sme-vector-legalization buffer-deallocation-simplification buffer-hoisting
    buffer-loop-hoisting buffer-results-to-out-params bufferization-lower-deallocations
    canonicalize convert-cf-to-spirv convert-complex-to-standard convert-elementwise-to-linalg
    convert-func-to-spirv convert-gpu-to-spirv convert-linalg-to-affine-loops
    convert-linalg-to-loops convert-linalg-to-parallel-loops convert-scf-to-cf cse
    drop-equivalent-buffer-results empty-tensor-to-alloc-tensor enable-arm-streaming
    expand-realloc expand-strided-metadata flatten-memref fold-memref-alias-ops gpu-async-region
    gpu-decompose-memrefs gpu-eliminate-barriers gpu-kernel-outlining
    gpu-launch-sink-index-computations gpu-map-parallel-loops gpu-module-to-binary inline
    linalg-block-pack-matmul linalg-detensorize linalg-fold-into-elementwise
    linalg-fold-unit-extent-dims linalg-fuse-elementwise-ops linalg-generalize-named-ops
    linalg-inline-scalar-operands linalg-morph-ops linalg-specialize-generic-ops
    loop-invariant-code-motion lower-affine memref-emulate-wide-int memref-expand
    normalize-memrefs nvvm-attach-target optimize-allocation-liveness outline-shape-computation
    ownership-based-buffer-deallocation print-op-stats promote-buffers-to-stack
    reconcile-unrealized-casts reify-result-shapes remove-shape-constraints
    resolve-ranked-shaped-type-result-dims resolve-shaped-type-result-dims rocdl-attach-target
    scf-parallel-loop-fusion scf-parallel-loop-tiling shape-to-shape-lowering
    simplify-depthwise-conv snapshot-op-locations spirv-attach-target spirv-lower-abi-attrs
    strip-debuginfo symbol-dce tosa-to-arith tosa-to-linalg tosa-to-tensor
    transform-dialect-check-uses transform-infer-effects transform-interpreter view-op-graph
    xevm-attach-target
"""
PASSES = frozenset(_NAMES.split())
"""The passes of mlir-opt that the bindings have too, less those that are or load a bufferizer."""

INERT_PASSES = ("buffer-hoisting", "buffer-loop-hoisting", "promote-buffers-to-stack")
"""These change nothing, since the bindings do not tell them that `memref.alloc` allocates."""

_RUN_OTHERS = ("inline", "transform-interpreter")
_BUFFERIZING_TRANSFORM = re.compile(r"transform\..*(bufferize|eliminate_empty_tensors)")
_INLINER_PIPELINE = re.compile(r"""default-pipeline=(?!["'{]?(canonicalize|cse|)["'}]?(\s|$))""")


def required_anchor(name: str, options: str) -> str | None:
    """Check a pass and its options. Return the op that it must run on, unless a module will do."""
    if name not in PASSES:
        raise BufferizeError(f"the bindings' pass '{name}' is not available")
    if name == "inline" and ("op-pipelines" in options or _INLINER_PIPELINE.search(options)):
        raise BufferizeError("the only pipelines that 'inline' may run are canonicalize and cse")
    try:
        passmanager.PassManager.parse(f"builtin.module({name}{{{options}}})", _scratch_context())
    except ValueError as error:
        if anchor := re.search(r"restricted to '([^']+)'", str(error)):
            return anchor[1]
        raise _bad_pipeline(name, error) from None
    return None


def run_pass(module: Module, anchors: Sequence[str], name: str, options: str) -> None:
    """Run a pass on the ops that are reached from the module through ops called `anchors`."""
    required_anchor(name, options)
    if name == "transform-interpreter":
        _refuse_bufferizing_transforms(module)
    opened = "".join(f"{anchor}(" for anchor in ("builtin.module", *anchors))
    pipeline = f"{opened}{name}{{{options}}}{')' * (len(anchors) + 1)}"
    try:
        manager = passmanager.PassManager.parse(pipeline, module.context)
    except ValueError as error:
        raise _bad_pipeline(name, error) from None
    with raising_errors(module.context, module.name):
        manager.run(module.operation)


@cache
def _scratch_context() -> Handle:
    return new_context()


def _bad_pipeline(name: str, error: ValueError) -> BufferizeError:
    cause = str(error).strip().partition("\n")[0].removeprefix("<Pass-Options-Parser>: ")
    return BufferizeError(f"cannot run '{name}': {cause}")


def _refuse_bufferizing_transforms(module: Module) -> None:
    for op in all_operations(module.operation):
        what = op.name
        if what == "transform.apply_registered_pass":
            what = symbol_name(op.attributes["pass_name"])
            if what in PASSES and what not in _RUN_OTHERS:
                continue
        elif not _BUFFERIZING_TRANSFORM.match(what):
            continue
        message = f"a transform script cannot run '{what}', which may be upstream's bufferizer"
        note = "take it out of the script, and name the pass on the command line"
        raise BufferizeError(message, module.place(op.location), [note])
