"""Build a whole program from a seed."""

from collections.abc import Iterable
from functools import partial, reduce

# Importing a module of steps registers its kinds.
from support.programs import (  # noqa: F401
    branches,
    conditionals,
    destinations,
    elements,
    functions,
    loops,
    named,
    parallel,
    shapes,
    slices,
    structured,
    vectors,
)
from support.programs.builder import Builder
from support.programs.ir import I64, Program, Shape, Value, operations

SHAPES: list[Shape] = [(4,), (4,), (8,), (4, 4), (4, 4), (2, 4)]


def _main(b: Builder, size: int) -> list[Value]:
    """Hash the values that nobody used and a few others; the rest may die early."""
    shape = b.rng.choice(SHAPES)
    b.fresh(shape)
    b.fresh(b.rng.choice([shape, *SHAPES]))
    b.steps(size)
    used = {v for op in operations(b.region) for v in op.operands}
    used |= {v for block in b.region.blocks for edge in block.edges for v in edge.args}
    old = b.rng.choice([0.0, 0.15, 0.4])
    live = [v for v in b.tensors() if b.chance(old if v in used else 0.9)]
    scalars = [v for v in b.scope if v.type == I64 and v not in used]
    start = reduce(b.mix, scalars, b.constant(1, I64))
    return [reduce(partial(elements.digest, b), live or [b.pick()], start)]


def generate(seed: int, size: int = 10, without: Iterable[str] = ()) -> Program:
    """Build a program of `size` top-level steps, leaving out the kinds in `without`."""
    b = Builder(seed, without)
    main = b.build([], "return", lambda: _main(b, size), symbol="main", allows_branches=True)
    return Program(main, b.globals, b.used)
