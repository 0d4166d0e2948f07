"""Append ops and regions, thread the hash through them, and choose the next steps."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from support.programs.ir import Block, Global, Op, Region, Shape, typed, types
from support.programs.kinds import Kind, Step
from support.programs.storage.hashing import hash_function
from support.programs.storage.values import Memory, MemRef, Run, Tensor, Value, Window

SHAPES: list[Shape] = [
    *[(4,), (4,), (6,), (8,)],
    *[(2, 4), (4, 4), (3, 3), (4, 2)],
    *[(2, 2, 2), (2, 3, 4)],
]
MAX_DEPTH = 3
STEPS: dict[str, Kind] = {}
ON_MEMORY: set[str] = set()


def step(
    name: str, weight: float, nests: bool = False, memory: bool = False
) -> Callable[[Step], Step]:
    """Register a step. Those that name `memory` are left out of half of the programs."""

    def register(function: Step) -> Step:
        STEPS[name] = Kind(function, weight, nests)
        if memory:
            ON_MEMORY.add(name)
        return function

    return register


@dataclass(eq=False)
class Body:
    """A region of one block, with its arguments and what it yields."""

    region: Region
    args: list[Value]
    yields: list[Value]

    def ends(self, terminator: str) -> None:
        self.region.entry.end = terminator


class Builder:
    """Builds one program. `scope` holds the values that later steps may choose.

    `flows` leads from a value to those that may share its buffer, and `written` holds each value
    that is some op's destination. `no_buffer` holds the tensors that `to_buffer` must not take.
    `thread` stands for the innermost parallel loop, if any.
    """

    def __init__(self, seed: int, without: Iterable[str] = (), spaces: bool = False) -> None:
        self.rng, self.seed, self.spaces = random.Random(seed), seed, spaces
        self.count = self.depth = self.global_uses = 0
        self.ops: list[Op] = []
        self.scope: list[Value] = []
        self.local: list[Value] = []
        self.windows: list[Window] = []
        self.functions: list[Body] = []
        self.hashers: dict[str, Region] = {}
        self.tensor_globals: list[tuple[Global, Tensor]] = []
        self.memref_globals: list[tuple[Global, MemRef, Memory]] = []
        self.flows: defaultdict[Value, list[Value]] = defaultdict(list)
        self.written: set[Value] = set()
        self.no_buffer: set[Value] = set()
        self.used: set[str] = set()
        self.hash = Value("", "i64")
        self.thread: object = None
        self.in_function = False
        # Each program leaves out half of the steps, so that the others meet more often.
        left_out = {*without, *(() if spaces or self.chance(0.5) else ON_MEMORY)}
        left_out |= {"dealloc"} if spaces else set()
        kept = [name for name in sorted(STEPS) if name == "map" or self.chance(0.55)]
        self.kinds = {name: STEPS[name] for name in kept if name not in left_out}
        self.hiding = self.rng.choice([0.0, 0.0, 0.0, 0.3, 1.0])
        self.widths = self.rng.choice([[64], [32], [8], [64, 32], [16, 8]])
        self.shapes = self.rng.sample(SHAPES, self.rng.choice([1, 1, 2]))

    def chance(self, p: float) -> bool:
        return self.rng.random() < p

    def steps(self, low: int, high: int) -> None:
        weights = {
            name: kind.weight
            for name, kind in self.kinds.items()
            if self.depth < MAX_DEPTH or not kind.nests
        }
        if not weights:
            return
        count = self.rng.randint(low, high)
        for name in self.rng.choices(list(weights), list(weights.values()), k=count):
            self.used.add(name)
            add = self.kinds[name].step
            assert add
            add(self)

    # Ops.

    def symbol(self, prefix: str) -> str:
        """A name that differs from those in the programs of other seeds."""
        self.count += 1
        return f"{prefix}{self.seed}_{self.count}"

    def value(self, type: Any) -> Value:
        self.count += 1
        return Value(f"%v{self.count}", type=type)

    def emit(
        self, type: Any, text: str, operands: Sequence[Value], run: Run, into: Value | None = None
    ) -> Value:
        outs = [into] if into else []
        return self.emit_many([type], text, operands, lambda *a: [run(*a)], outs=outs)[0]

    def effect(self, text: str, operands: Sequence[Value], run: Run) -> None:
        """Add an op without results."""

        def without_results(*given: Any) -> list[Any]:
            run(*given)
            return []

        self.emit_many([], text, operands, without_results)

    def emit_many(
        self,
        results: Sequence[Any],
        text: str,
        operands: Sequence[Value],
        run: Run,
        *bodies: Body,
        outs: Sequence[Value] = (),
    ) -> list[Value]:
        """Add an op. `outs` are its destinations."""
        values = [self.value(t) for t in results]
        for operand in operands:
            operand.used = True
        self.ops.append(Op([*values], text, [*operands], run, [body.region for body in bodies]))
        self.scope += values
        self.local += values
        self.written.update(outs)
        targets = [v for v in (*values, *(a for x in bodies for a in x.args)) if v.is_shaped]
        for source in (*(outs or operands), *(y for body in bodies for y in body.yields)):
            self.flows[source] += targets if source.is_shaped else []
        return values

    def emit_hashing(
        self, results: Sequence[Any], text: str, operands: Sequence[Value], run: Run, *bodies: Body
    ) -> list[Value]:
        """Add an op whose last result is the next hash."""
        *values, self.hash = self.emit_many([*results, "i64"], text, operands, run, *bodies)
        return values

    # Regions.

    def declare(self, args: Sequence[Any], symbol: str = "") -> Body:
        values = [self.value(t) for t in args]
        return Body(Region([Block("", [*values])], "", symbol=symbol), values, [])

    def define(
        self, body: Body, end: str, fill: Callable[..., list[Value]], hashes: bool = True
    ) -> Body:
        """Fill a region. If it `hashes`, the hash is its last argument and its last result."""
        saved = self.ops, self.scope, self.local, self.hash, self.depth
        outer = [] if body.region.symbol else self.scope
        self.ops, self.scope, self.local = body.region.entry.ops, outer + body.args, []
        self.depth += 1
        given = body.args
        if hashes and given:
            *given, self.hash = body.args
        body.yields = fill(*given)
        for value in body.yields:
            value.used = True
        if hashes:
            self.hash_unused(nested=bool(outer))
            body.yields.append(self.hash)
        body.region.entry.yields, body.region.results = [*body.yields], types(body.yields)
        body.ends(f"{end} {typed(body.yields)}")
        self.ops, self.scope, self.local, self.hash, self.depth = saved
        return body

    def region(
        self, args: Sequence[Any], end: str, fill: Callable[..., list[Value]], hashes: bool = True
    ) -> Body:
        return self.define(self.declare(args), end, fill, hashes)

    # Choosing tensors.

    def tensors(self) -> list[Value]:
        return [v for v in self.scope if isinstance(v.type, Tensor) and v.readable]

    def kind(self, shape: Shape | None = None, bits: int = 0) -> Tensor:
        shape = shape or self.rng.choice(self.shapes)
        hidden = frozenset(d for d in range(len(shape)) if self.chance(self.hiding))
        return Tensor(shape, bits or self.rng.choice(self.widths), hidden)

    def space(self) -> int:
        """The memory space of a new allocation."""
        return self.rng.choice([0, 1, 1, 2]) if self.spaces else 0

    def take(self, found: Sequence[Value]) -> Value:
        """Choose a tensor, and often make this its last use."""
        value = self.rng.choice(found[-2:] if self.chance(0.55) else found)
        if self.chance(0.35):
            self.retire(value)
        return value

    def retire(self, value: Value) -> Value:
        """Keep later steps from choosing `value`."""
        self.scope = [v for v in self.scope if v is not value]
        return value

    def cast(self, v: Value, to: Any) -> Value:
        if v.type == to:
            return v
        dialect = "memref" if v.memories else "tensor"
        result = self.emit(to, f"{dialect}.cast {v} : {v.type} to {to}", [v], lambda a: a)
        result.memories = v.memories
        return result

    def sharing(self, source: Value) -> set[Value]:
        """Return `source` and all values so far that may be views, updates or joins of it."""
        found, pending = {source}, [source]
        while pending:
            new = set(self.flows[pending.pop()]) - found
            found |= new
            pending += new
        return found

    # The hash.

    def digest(self, v: Value) -> None:
        """Fold every element of a tensor or a memref into the hash."""
        type: Tensor | MemRef
        if v.memories:
            type = MemRef(v.type.tensor.dynamic(), space=v.type.space).strided()
        else:
            type = v.type.dynamic()
        self.digest_as(v if v.type == type else self.retire(self.cast(v, type)), type)

    def digest_as(self, v: Value, type: Tensor | MemRef) -> None:
        """Do that for a value whose type prints as `type` does."""
        if str(type) not in self.hashers:
            self.hashers[str(type)] = hash_function(self.symbol("hash"), type)
        callee = self.hashers[str(type)]
        text = f"func.call @{callee.symbol}({self.hash}, {v}) : (i64, {type}) -> i64"
        self.emit_hashing([], text, [self.hash, v], called, Body(callee, [], []))

    def hash_unused(self, nested: bool) -> None:
        """Hash this block's memrefs, its tensors that nothing has used, and a few others."""
        local, again = set(self.local), self.rng.choice([0.0, 0.1, 0.3])
        for t in self.tensors():
            if (t in local and not t.used) or ((t in local or not nested) and self.chance(again)):
                self.digest(t)
        for m in [v for v in self.scope if v.memories and v in local]:
            if all(memory.readable for memory in m.memories) and self.chance(0.7):
                self.digest(m)


def called(*given: Any) -> Any:
    """Evaluate a call, whose callee follows its operands."""
    return given[-1](*given[:-1])
