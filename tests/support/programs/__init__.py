"""Random tensor programs with their right answers: `python -m support.programs SEED...`.

Every op is built with its MLIR text and a numpy function, so the answer follows from value
semantics alone. A program is a sequence of steps, each of some kind in `KINDS`. `without` leaves
out kinds by name or by glob, such as `cf_*`. It does not ban ops: any step may need a fill, a
cast, a slice or a linalg.generic, and results are hashed by an scf.for.

That is the family `ops`. The families `storage`, `spaces` and `donations` come from the package
`storage`, which has steps of its own and shares the form, the evaluator and the printer.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from support.programs import generation, kinds, storage
from support.programs.evaluation import evaluate
from support.programs.ir import Program
from support.programs.printing import render

__all__ = ["FAMILIES", "KINDS", "batch", "evaluate", "generate", "program", "render", "storage"]

KINDS = tuple(sorted(kinds.KINDS))
FAMILIES: dict[str, Callable[..., Program]] = {
    "ops": generation.generate,
    "storage": storage.generate,
    "spaces": partial(storage.generate, spaces=True),
    "donations": partial(storage.generate, donations=True),
}


def generate(
    seed: int, size: int | None = None, without: Iterable[str] = (), family: str = "ops"
) -> Program:
    """Build a program of `size` top-level steps, or of the family's usual number."""
    return FAMILIES[family](seed, *([] if size is None else [size]), without=without)


def program(
    seed: int, size: int | None = None, without: Iterable[str] = (), family: str = "ops"
) -> tuple[str, int]:
    """Return a module with `@main() -> i64`, and its right result."""
    built = generate(seed, size, without, family)
    expected = evaluate(built)
    return f"// EXPECT: {expected}\n{render(built)}", expected


def batch(
    seeds: Iterable[int], size: int | None = None, without: Sequence[str] = (), family: str = "ops"
) -> tuple[str, dict[str, int]]:
    """Return one module with a `@main_SEED` per seed, and the right results by function name."""
    built = {f"main_{seed}": generate(seed, size, without, family) for seed in seeds}
    expected = {name: evaluate(each) for name, each in built.items()}
    header = "".join(f"// EXPECT {name}: {value}\n" for name, value in expected.items())
    return header + "".join(render(each, name) for name, each in built.items()), expected
