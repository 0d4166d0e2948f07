"""Time the code that a bufferizer emits for a model's `@forward`."""

import math
import re
from typing import NamedTuple

from support.execution import lower
from support.tools import mlir_tool, opt, pipe

_LOOP = re.compile(r"( *)affine\.for %\w+ = 0 to (\d+)")
_CALL = re.compile(r"(?m)^.*\bcall @forward\(.*$")
_CLOCK = "func.call @_mlir_ciface_nanoTime() : () -> i64"
_SECONDS_PER_ITERATION = 1e-9
LEAST_RUNS = 3

_DRIVER = f"""
func.func private @_mlir_ciface_nanoTime() -> i64
func.func private @printI64(i64)
func.func private @printNewline()
func.func private @bench_print(%number: i64) {{
  func.call @printI64(%number) : (i64) -> ()
  func.call @printNewline() : () -> ()
  return
}}
func.func @bench() {{
  %one = arith.constant 1 : i64
  %least = arith.constant {LEAST_RUNS} : i64
  %budget = arith.constant NANOSECONDS : i64
  %start = {_CLOCK}
  scf.while (%runs = %one) : (i64) -> i64 {{
    %hash = func.call @main() : () -> i64
    func.call @bench_print(%hash) : (i64) -> ()
    %now = {_CLOCK}
    %spent = arith.subi %now, %start : i64
    %early = arith.cmpi slt, %spent, %budget : i64
    %few = arith.cmpi slt, %runs, %least : i64
    %again = arith.ori %early, %few : i1
    scf.condition(%again) %runs : i64
  }} do {{
  ^bb0(%runs: i64):
    %next = arith.addi %runs, %one : i64
    scf.yield %next : i64
  }}
  return
}}
"""


class Timing(NamedTuple):
    """The shortest time that `@forward` took, and the hashes of its results."""

    seconds: float
    hashes: frozenset[int]


def estimated_seconds(bufferized: str) -> float:
    """Guess the time of one call from the static sizes of its linalg ops."""
    iterations, nest = 0, list[tuple[int, int]]()
    for line in opt(bufferized, "-convert-linalg-to-affine-loops").splitlines():
        depth = len(line) - len(line.lstrip())
        nest = [(outer, count) for outer, count in nest if outer < depth]
        if loop := _LOOP.match(line):
            nest.append((depth, int(loop[2])))
        elif "affine.store" in line:
            iterations += math.prod(count for _, count in nest)
    return iterations * _SECONDS_PER_ITERATION


def time_forward(bufferized: str, budget: float, timeout: float) -> Timing:
    """Call `@main` over and over for `budget` seconds, with a clock around its call of `@forward`.

    The clock is put into the memref IR, so that no bufferizer can move work across it.
    """
    timed = _CALL.sub(
        lambda call: (
            f"""%bench_start = {_CLOCK}
            {call[0]}
            %bench_stop = {_CLOCK}
            %bench_time = arith.subi %bench_stop, %bench_start : i64
            func.call @bench_print(%bench_time) : (i64) -> ()"""
        ),
        bufferized,
    )
    end = timed.rindex("\n}")
    driver = _DRIVER.replace("NANOSECONDS", str(int(budget * 1e9)))
    lowered = lower(timed[:end] + driver + timed[end:])
    # Inlined, the model would be optimized for these very arguments.
    lowered = re.sub(r"(?m)(llvm\.func @forward\(.*) \{$", _without_inlining, lowered)
    runner = mlir_tool("mlir-runner")
    names = ("libmlir_runner_utils.*", "libmlir_c_runner_utils.*")
    libraries = ",".join(str(min((runner.parents[1] / "lib").glob(name))) for name in names)
    flags = ["-O3", "-e", "bench", "-entry-point-result=void", f"-shared-libs={libraries}"]
    numbers = [int(word) for word in pipe(runner, flags, lowered, timeout).split()]
    return Timing(min(numbers[::2]) / 1e9, frozenset(numbers[1::2]))


def _without_inlining(header: re.Match[str]) -> str:
    start, found, rest = header[1].rpartition(" attributes {")
    return f"{start}{found}no_inline, {rest} {{" if found else f"{rest} attributes {{no_inline}} {{"
