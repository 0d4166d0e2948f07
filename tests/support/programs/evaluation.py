"""Compute a program's result from value semantics alone.

Arithmetic wraps at 64 bits. Uninitialized tensors and elements of memrefs evaluate to None, so a
program that read one would fail to evaluate.
"""

from functools import partial
from typing import Any

import numpy as np

from support.programs.ir import Program, Region, Value


def _run(region: Region, outer: dict[Value, Any], *args: Any) -> list[Any]:
    env = {} if region.symbol else outer
    block, passed = region.entry, list(args)
    while True:
        env.update(zip(block.args, passed, strict=True))
        for op in block.ops:
            regions = [partial(_run, inner, env) for inner in op.regions]
            results = op.run(*(env[v] for v in op.operands), *regions)
            env.update(zip(op.results, results, strict=True))
        if not block.edges:
            return [env[v] for v in block.yields]
        position = int(env[block.selector]) if block.selector else 0
        edge = block.edges[min(position, len(block.edges) - 1)]
        block, passed = edge.target, [env[v] for v in edge.args]


def evaluate(program: Program) -> int:
    """Return the program's result as a signed 64-bit integer."""
    for variable in program.globals:
        variable.current = variable.initial.copy()
    with np.errstate(over="ignore"):
        result = int(_run(program.main, {})[0])
    return result - 2**64 * (result >= 2**63)
