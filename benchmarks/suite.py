"""What is measured, on models and on generated modules."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from support.model_driver import with_main
from support.tools import ToolError

from benchmarks.compilers import CLINGO, PEER, Compiler, Usage
from benchmarks.footprint import Footprint, footprint
from benchmarks.generated_code import LEAST_RUNS, estimated_seconds, time_forward
from benchmarks.workloads import workload

PLANNED = "plan-memory"
_JIT_SECONDS = 60
Compilers = Mapping[str, Compiler]
Scaling = dict[str, dict[int, dict[str, Usage]]]
"""The usage by family, number of ops and compiler."""


@dataclass(frozen=True)
class Limits:
    """Seconds: of mlir-opt's CPU time on a module, of a model's timed calls, and of repeating."""

    peer: int
    run: float
    repeat: float


@dataclass
class ModelResult:
    """The figures of one model, by compiler. `faults` are failures of ours."""

    name: str
    usage: dict[str, Usage] = field(default_factory=dict)
    footprints: dict[str, Footprint] = field(default_factory=dict)
    run_seconds: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def failed(self, compiler: str, error: ToolError) -> None:
        is_ours = compiler != PEER and error.status is not None
        (self.faults if is_ours else self.notes).append(f"{compiler}: {error}")


def measure_model(path: Path, compilers: Compilers, limits: Limits) -> ModelResult:
    """Compile a model with each compiler, measure the outputs, and run them if they are quick."""
    result = ModelResult(f"{path.resolve().parent.name}/{path.stem}")
    print(result.name, file=sys.stderr)
    text, outputs = path.read_text(encoding="utf-8", errors="replace"), {}
    for name, compiler in compilers.items():
        try:
            output, result.usage[name] = compiler.run(text, limit=_limit(name, limits))
            if output and name in (PEER, CLINGO):
                outputs[name], result.footprints[name] = output, footprint(output)
            if name == CLINGO:
                result.footprints[PLANNED] = footprint(compiler.run(text, PLANNED)[0])
        except ToolError as error:
            result.failed(name, error)
    if len(outputs) < 2:
        return result
    if re.search(r"@forward\(.*tensor<[\dx]*[?*]", text):
        result.notes.append("not run: dynamic shapes")
    elif LEAST_RUNS * estimated_seconds(outputs[PEER]) > limits.run:
        result.notes.append(f"not run: over {limits.run:g} s")
    else:
        _run(text, compilers, limits, result)
    return result


def _run(model: str, compilers: Compilers, limits: Limits, result: ModelResult) -> None:
    try:
        text = with_main(model)
    except ValueError as error:
        result.notes.append(f"not run: {error}")
        return
    hashes: set[int] = set()
    for name in (PEER, CLINGO):
        try:
            output, _ = compilers[name].run(text, "create-deallocs")
            timing = time_forward(output, limits.repeat, timeout=_JIT_SECONDS + 4 * limits.run)
        except ToolError as error:
            result.failed(name, error)
            return
        result.run_seconds[name] = timing.seconds
        hashes |= timing.hashes
    if len(hashes) > 1:
        result.faults.append("the results differ from mlir-opt's")


def measure_scaling(
    sizes: Mapping[str, Sequence[int]], compilers: Compilers, limits: Limits
) -> Scaling:
    """Compile each family at its sizes. A compiler that was stopped is spared the larger ones."""
    scaling: Scaling = {}
    for family, counts in sizes.items():
        running = dict(compilers)
        for count in sorted(counts):
            print(f"{family}, {count:,} ops", file=sys.stderr)
            text = workload(family, count)
            usages = {n: c.run(text, limit=_limit(n, limits))[1] for n, c in running.items()}
            scaling.setdefault(family, {})[count] = usages
            running = {name: running[name] for name, usage in usages.items() if not usage.stopped}
    return scaling


def _limit(compiler: str, limits: Limits) -> int | None:
    return limits.peer if compiler == PEER else None
