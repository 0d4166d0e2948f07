"""Run the bindings' passes, and never their bufferizer."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir, load_dialects, new_context, passmanager
from bufferize.ir.diagnostics import raising_errors
from bufferize.ir.module import Module
from bufferize.support.patterns import lazy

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
    transform-dialect-check-uses transform-infer-effects transform-interpreter
    transform-preload-library view-op-graph xevm-attach-target
"""
PASSES = frozenset(_NAMES.split())
"""The passes of mlir-opt that the bindings have too, less those that are a bufferizer."""

INTERPRETER = "transform-interpreter"
PRELOAD = "transform-preload-library"

# The bindings do not tell passes that `memref.alloc` allocates, nor how to free in `scf.forall`.
_SHORTCOMINGS = {
    "buffer-hoisting": "has no effect",
    "buffer-loop-hoisting": "has no effect",
    "ownership-based-buffer-deallocation": "leaks what is allocated inside 'scf.forall'",
    "promote-buffers-to-stack": "has no effect",
}
_INERT_OPTIONS = {"buffer-results-to-out-params": ("hoist-static-allocs", "hoist-dynamic-allocs")}
_INLINER_PIPELINE = lazy(r"""default-pipeline=(?!["'{]?(canonicalize|cse|)["'}]?(\s|$))""")


def shortcoming(name: str, options: Mapping[str, str | None]) -> str | None:
    """Say how the bindings fall short of mlir-opt in a pass, as in "'x' has no effect"."""
    for option in _INERT_OPTIONS.get(name, ()):
        if (options.get(option, "0") or "").lower() not in ("0", "false"):
            return f"the option '{option}' of '{name}' has no effect"
    return f"'{name}' {_SHORTCOMINGS[name]}" if name in _SHORTCOMINGS else None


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
    """Run a pass on the ops that are reached from the module through ops called `anchors`.

    The caller must have made sure that no transform script asks for a bufferizer.
    """
    required_anchor(name, options)
    load_dialects(module.context, "affine", "arith")  # Some passes crash for want of them.
    opened = "".join(f"{anchor}(" for anchor in ("builtin.module", *anchors))
    pipeline = f"{opened}{name}{{{options}}}{')' * (len(anchors) + 1)}"
    try:
        manager = passmanager.PassManager.parse(pipeline, module.context)
    except ValueError as error:
        raise _bad_pipeline(name, error) from None
    with raising_errors(module.context, module.name):
        manager.run(module.operation)


@cache
def _scratch_context() -> ir.Context:
    return new_context()


def _bad_pipeline(name: str, error: ValueError) -> BufferizeError:
    cause = str(error).strip().partition("\n")[0].removeprefix("<Pass-Options-Parser>: ")
    return BufferizeError(f"cannot run '{name}': {cause}")
