"""Append ops, blocks and regions to a program, and track which values are in scope."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from support.programs.ir import Block, Edge, Op, Region, Type, Value, typed, types

Body = Callable[..., Sequence[Value]]


class Emitter:
    """`scope` holds the values that dominate the end of `block` and may be chosen as operands."""

    def __init__(self, seed: int) -> None:
        self.rng, self.seed = random.Random(seed), seed
        self.count, self.depth = 0, 0
        self.scope: list[Value] = []
        self.block = Block("", [])
        self.region = Region([self.block], "")

    def chance(self, p: float) -> bool:
        return self.rng.random() < p

    def name(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def symbol(self, prefix: str) -> str:
        """A name that differs from those in the programs of other seeds."""
        return self.name(f"{prefix}{self.seed}_")

    def emit(
        self,
        type: Type,
        text: str,
        operands: Sequence[Value],
        run: Callable[..., Any],
        *regions: Region,
    ) -> Value:
        return self.emit_many([type], text, operands, lambda *a: [run(*a)], *regions)[0]

    def emit_many(
        self,
        results: Sequence[Type],
        text: str,
        operands: Sequence[Value],
        run: Callable[..., Any],
        *regions: Region,
    ) -> list[Value]:
        values = [Value(self.name("%v"), t) for t in results]
        self.block.ops.append(Op(values, text, list(operands), run, list(regions)))
        self.scope += values
        return values

    def hide(self, value: Value) -> Value:
        """Keep later steps from choosing `value`."""
        if value in self.scope:
            self.scope.remove(value)
        return value

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        yield
        self.depth -= 1

    # Regions.

    def declare(self, args: Sequence[Type], terminator: str, **fields: Any) -> Region:
        return Region([self._block(args)], terminator, **fields)

    def define(self, region: Region, body: Body) -> Region:
        """Fill a region from `body`, which takes its arguments and returns what it yields."""
        saved = self.region, self.block, self.scope
        self.region = region
        self.enter(region.entry, [] if region.symbol else self.scope)
        with self.deeper():
            yields = body(*region.args)
        self.leave(yields)
        region.results = types(yields)
        self.region, self.block, self.scope = saved
        return region

    def build(self, args: Sequence[Type], terminator: str, body: Body, **fields: Any) -> Region:
        return self.define(self.declare(args, terminator, **fields), body)

    # Blocks.

    def _block(self, args: Sequence[Type]) -> Block:
        return Block(self.name("^bb"), [Value(self.name("%v"), t) for t in args])

    def add_block(self, args: Sequence[Type]) -> Block:
        self.region.blocks.append(self._block(args))
        return self.region.blocks[-1]

    def enter(self, block: Block, dominating: Sequence[Value]) -> None:
        self.block, self.scope = block, [*dominating, *block.args]

    def leave(self, yields: Sequence[Value]) -> None:
        self.block.yields = list(yields)
        self.block.end = f"{self.region.terminator} {typed(yields)}"

    def branch(self, text: str, edges: Sequence[Edge], selector: Value | None = None) -> None:
        self.block.end, self.block.edges, self.block.selector = text, list(edges), selector
