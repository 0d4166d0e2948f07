"""Random tensor programs with their right answers: `python -m support.programs SEED...`.

Every op is built with its MLIR text and a numpy function, so the answer follows from value
semantics alone. A program is a sequence of steps, each of some kind in `KINDS`. `without` leaves
out kinds by name or by glob, such as `cf_*`. It does not ban ops: any step may need a fill, a
cast, a slice or a linalg.generic, and results are hashed by an scf.for.
"""

from collections.abc import Iterable, Sequence

from support.programs import kinds
from support.programs.evaluation import evaluate
from support.programs.generation import generate
from support.programs.printing import render

__all__ = ["KINDS", "batch", "evaluate", "generate", "program", "render"]

KINDS = tuple(sorted(kinds.KINDS))


def program(seed: int, size: int = 10, without: Iterable[str] = ()) -> tuple[str, int]:
    """Return a module with `@main() -> i64`, and its right result."""
    built = generate(seed, size, without)
    expected = evaluate(built)
    return f"// EXPECT: {expected}\n{render(built)}", expected


def batch(
    seeds: Iterable[int], size: int = 10, without: Sequence[str] = ()
) -> tuple[str, dict[str, int]]:
    """Return one module with a `@main_SEED` per seed, and the right results by function name."""
    built = {f"main_{seed}": generate(seed, size, without) for seed in seeds}
    expected = {name: evaluate(each) for name, each in built.items()}
    header = "".join(f"// EXPECT {name}: {value}\n" for name, value in expected.items())
    return header + "".join(render(each, name) for name, each in built.items()), expected
