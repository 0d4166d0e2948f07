"""Lower memref IR to LLVM and run it: `python -m support.execution < FILE` prints each result.

Programs run on the checking heap in `heap.mlir`. `scf.forall` runs sequentially, so execution
cannot show a race.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from support.tools import ToolError, mlir_tool, opt, pipe

__all__ = ["Outcome", "ToolError", "execute", "lower", "opt"]

LOWERING = (
    "-lower-vector-mask",  # First, since the next pass can hang on `vector.mask`.
    "-convert-bufferization-to-memref",
    "-scf-forall-to-for",
    "-convert-linalg-to-loops",
    "-convert-vector-to-scf=full-unroll",
    "-memref-expand",
    "-expand-strided-metadata",
    "-lower-affine",
    "-convert-scf-to-cf",
    "-convert-vector-to-llvm",
    "-math-expand-ops=ops=fpowi",
    "-convert-math-to-llvm",
    "-convert-math-to-libm",
    "-convert-to-llvm",
    "-reconcile-unrealized-casts",
)
ENTRY = re.compile(r"llvm\.func @(main(?:_\d+)?)\(\) -> (i32|i64)")
HEAP = Path(__file__).with_name("heap.mlir")


class Outcome(NamedTuple):
    """What an entry point returned, and how many buffers it left allocated."""

    value: int
    leaked: int


def lower(text: str) -> str:
    """Lower memref IR to the LLVM dialect. Any tensor outside a global's data is an error."""
    code = re.sub(r'"[^"\n]*"|//.*', "", text)
    code = re.sub(r"initial_value\s*=\s*dense(_resource)?<[^>]*>\s*:\s*tensor<", "", code)
    if left := re.search(r"(?m)^.*\btensor\s*<.*", code):
        raise ToolError("lower", 1, f"a tensor type remains: {left[0].strip()}")
    # The input is verified here and the result by the runner, which is enough.
    return opt(text, "-verify-each=false", *LOWERING)


def _driver(entries: list[tuple[str, str]]) -> str:
    lines = ["llvm.func @run_all() {"]
    for k, (name, kind) in enumerate(entries):
        value = f"%r{k}"
        lines.append(f"{value} = llvm.call @{name}() : () -> {kind}")
        if kind == "i32":
            value = f"%w{k}"
            lines.append(f"{value} = llvm.sext %r{k} : i32 to i64")
        lines.append(f"llvm.call @heap_report({value}) : (i64) -> ()")
    return "\n".join([*lines, "llvm.return }"])


def _run(module: str, timeout: float) -> list[int]:
    runner = mlir_tool("mlir-runner")
    library = min(runner.parent.parent.glob("lib/libmlir_c_runner_utils.*"))
    args = ["-O0", "-e", "run_all", "-entry-point-result=void", f"-shared-libs={library}"]
    return [int(n) for n in pipe(runner, args, module, timeout).split()]


def execute(text: str, timeout: float = 60) -> dict[str, Outcome]:
    """Run `@main` and every `@main_SEED` in one launch and return their outcomes by name.

    Fresh and freed memory is poisoned. Raises `ToolError` if the IR cannot be lowered, crashes,
    frees a buffer twice, frees what it did not allocate, or frees a buffer that it overran.
    """
    lowered = lower(text)
    entries = ENTRY.findall(lowered)
    if not entries:
        raise ToolError("execute", 1, "no @main or @main_SEED that returns i32 or i64")
    lowered = re.sub(r"(?m)^ *llvm\.func @(malloc|free)\(.*$", "", lowered)
    lowered = re.sub(r"llvm\.call @(malloc|free)\(", r"llvm.call @heap_\1(", lowered)
    # Resources, if there are any, follow the module's closing brace.
    end = lowered.rindex("\n}")
    module = "\n".join([lowered[:end], HEAP.read_text(), _driver(entries), lowered[end:]])
    printed = _run(module, timeout)
    outcomes = {}
    for k, (name, _) in enumerate(entries):
        value, leaked, bad_frees, overruns = printed[4 * k : 4 * k + 4]
        if bad_frees:
            raise ToolError("execute", 1, f"@{name}: double free, or free of a foreign buffer")
        if overruns:
            raise ToolError("execute", 1, f"@{name}: write past the end of a buffer")
        outcomes[name] = Outcome(value, leaked)
    return outcomes


if __name__ == "__main__":
    for entry, outcome in execute(sys.stdin.read()).items():
        print(entry, *outcome)
