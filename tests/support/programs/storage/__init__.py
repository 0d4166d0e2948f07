"""Random programs aimed at storage choices: `python -m support.programs --family storage SEED...`.

They go where the programs of the package above do not: run-time sizes, three dimensions, four
element types, producers that die in a concat, pad, pack or chain of inserts, tiled loops with
halos, loops that renew, swap or reshape what they carry, recursion, threads with scratch tensors,
memrefs beside tensors, and memory spaces.

Elements are held as uint64, cut to their width. A hash is threaded through every region, so that
nearly every tensor reaches the result.
"""

from collections.abc import Iterable

from support.programs.ir import Program
from support.programs.kinds import remaining

# Importing a module of steps registers them.
from support.programs.storage import (  # noqa: F401
    assembly,
    boundaries,
    calls,
    control,
    layouts,
    memrefs,
    reshaping,
    threads,
)
from support.programs.storage.builder import STEPS, Builder
from support.programs.storage.tensors import fresh
from support.programs.storage.values import Value

__all__ = ["STEPS", "generate"]


def generate(
    seed: int,
    size: int = 6,
    without: Iterable[str] = (),
    spaces: bool = False,
    donations: bool = False,
) -> Program:
    """Build a program of `size` top-level steps, leaving out the STEPS in `without`.

    With `spaces`, some allocations are in other memory spaces. MLIR 22 cannot lower their frees.
    With `donations`, most steps are in functions that are public or have donated arguments.
    """
    b = Builder(seed, STEPS.keys() - remaining(without, STEPS), spaces)

    def main() -> list[Value]:
        b.hash = b.emit("i64", "arith.constant 1 : i64", [], lambda: 1)
        fresh(b, b.kind())
        fresh(b, b.kind())
        for _ in range(size // 3 if donations else 0):
            calls.call_with_donations(b)
        b.steps(*((0, 1) if donations else (size, size)))
        return []

    body = b.define(b.declare([], "main"), "return", main)
    variables = [g for g, _ in b.tensor_globals] + [g for g, _, _ in b.memref_globals]
    return Program(body.region, variables, b.used)
