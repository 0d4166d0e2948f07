"""Choose random steps and operands, and make the scalars and tensors that they need."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from support.programs.emitter import Emitter
from support.programs.ir import (
    I1,
    I64,
    INDEX,
    U64,
    Global,
    Region,
    Shape,
    Type,
    Value,
    join,
    tabulate,
    tensor,
    typed,
    updated,
    with_args,
)
from support.programs.kinds import remaining

MAX_DEPTH = 3
ARITHMETIC = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "remui": operator.mod,
}


class Builder(Emitter):
    """Builds one program. Steps choose among the readable i64 tensors of rank 1 or 2."""

    def __init__(self, seed: int, without: Iterable[str] = ()) -> None:
        super().__init__(seed)
        self.kinds = remaining(without)
        self.used: set[str] = set()
        self.functions: list[Region] = []
        self.globals: list[Global] = []
        self.affine_indices: list[Value] = []
        self.in_parallel = False

    def steps(self, count: int) -> None:
        weights = {
            name: kind.weight
            for name, kind in self.kinds.items()
            if kind.step and (self.depth < MAX_DEPTH or not kind.nests)
        }
        if not weights:
            return
        for name in self.rng.choices(list(weights), list(weights.values()), k=count):
            self.used.add(name)
            self.kinds[name].step(self)

    def some_steps(self, most: int) -> None:
        self.steps(self.rng.randint(0, most))

    def perhaps_step(self, p: float = 0.2) -> None:
        self.steps(self.chance(p))

    def varies(self, name: str, p: float) -> bool:
        """Decide whether to apply a variation, which may have been left out."""
        if name in self.kinds and self.chance(p):
            self.used.add(name)
            return True
        return False

    # Choosing operands.

    def choose(self, values: Sequence[Value]) -> Value:
        """Prefer recent values half of the time; old ones cause the conflicts."""
        return self.rng.choice(values[-2:] if self.chance(0.5) else values)

    def tensors(self) -> list[Value]:
        def ordinary(t: Type) -> bool:
            ranked = t.text.startswith("tensor") and "*" not in t.text
            return ranked and t.text.endswith("xi64>") and len(t.shape) <= 2

        return [v for v in self.scope if v.readable and ordinary(v.type)]

    def pick(self, accept: Callable[[Shape], bool] = bool, default: Shape = (4,)) -> Value:
        found = [v for v in self.tensors() if accept(v.shape)]
        return self.choose(found) if found else self.fresh(default)

    def shaped(self, shape: Shape) -> Value:
        return self.pick(lambda s: s == shape, shape)

    def matrix(self) -> Value:
        return self.pick(lambda s: len(s) == 2, (4, 4))

    def of(self, type: Type) -> Value:
        if type == I64:
            return self.scalar()
        if type == INDEX:
            return self.index(3)
        return self.cast(self.shaped(type.shape), type)

    def values(self, wanted: Iterable[Type]) -> list[Value]:
        return [self.of(t) for t in wanted]

    def outcome(self, results: Iterable[Type]) -> list[Value]:
        """Add a few steps and choose values of the given types to yield."""
        self.some_steps(3)
        return self.values(results)

    def carried(self) -> list[Value]:
        """Values to pass into a region or function; a tensor may appear twice."""
        values = [self.pick()]
        for _ in range(self.rng.choice([0, 1, 1, 2])):
            values.append(self.of(self.rng.choice([values[0].type, self.pick().type, I64])))
        return values

    def destination(self, shape: Shape) -> Value:
        """A tensor to overwrite completely: one in use, or a shared tensor.empty."""
        return self.empty(shape) if self.chance(0.3) else self.shaped(shape)

    # Scalars.

    def constant(self, n: int, type: Type = INDEX) -> Value:
        held = U64(n) if type == I64 else n
        return self.emit(type, f"arith.constant {n} : {type}", [], lambda: held)

    def arith(self, op: str, x: Value, y: Value | int) -> Value:
        other = self.constant(y, x.type) if isinstance(y, int) else y
        return self.emit(x.type, f"arith.{op} {x}, {other} : {x.type}", [x, other], ARITHMETIC[op])

    def less(self, x: Value, y: Value) -> Value:
        return self.emit(I1, f"arith.cmpi ult, {x}, {y} : {x.type}", [x, y], operator.lt)

    def mix(self, x: Value, y: Value) -> Value:
        """3x + y."""
        return self.arith("addi", self.arith("muli", x, 3), y)

    def scalar(self) -> Value:
        found = [v for v in self.scope if v.type == I64]
        if found and self.chance(0.6):
            return self.choose(found)
        return self.constant(self.rng.randrange(1000), I64)

    def widen(self, i: Value) -> Value:
        return self.emit(I64, f"arith.index_cast {i} : index to i64", [i], U64)

    def index(self, bound: int) -> Value:
        """An index below `bound`, either constant or computed from data."""
        if self.chance(0.5):
            return self.constant(self.rng.randrange(bound))
        r = self.arith("remui", self.scalar(), bound)
        return self.emit(INDEX, f"arith.index_cast {r} : i64 to index", [r], int)

    def condition(self) -> Value:
        x = self.scalar()
        return self.emit(I1, f"arith.trunci {x} : i64 to i1", [x], lambda a: int(a) & 1)

    def trips(self) -> Value:
        return self.index(4) if self.chance(0.4) else self.constant(self.rng.randint(2, 3))

    def element_at(self, *at: Value) -> list[Value]:
        """The body of an op that computes an element from its position, and perhaps a tensor."""
        peek = self.tensors() and self.chance(0.3)
        start = self.extract(self.pick()) if peek else self.scalar()
        return [reduce(self.mix, map(self.widen, at), start)]

    # Tensors.

    def cast(self, v: Value, to: Type) -> Value:
        if v.type == to:
            return v
        return self.emit(to, f"tensor.cast {v} : {v.type} to {to}", [v], lambda a: a)

    def static(self, v: Value) -> Value:
        return self.cast(v, tensor(v.shape))

    def uninitialized(self, type: Type, op: str, sizes: Sequence[Value] = ()) -> Value:
        v = self.emit(type, f"{op}({join(sizes)}) : {type}", sizes, lambda *_: None)
        v.readable = False
        return v

    def empty(self, shape: Shape) -> Value:
        """A tensor.empty, which is shared with earlier steps where possible, as after CSE."""
        found = [v for v in self.scope if v.type == tensor(shape) and not v.readable]
        return found[-1] if found else self.uninitialized(tensor(shape), "tensor.empty")

    def data(self, shape: Shape) -> Any:
        return tabulate(shape, lambda *_: self.rng.randrange(1000))

    def dense(self, type: Type, data: Any) -> Value:
        literal = str(data.tolist()).lower()
        return self.emit(type, f"arith.constant dense<{literal}> : {type}", [], lambda: data)

    def from_elements(self, type: Type, xs: Sequence[Value]) -> Value:
        text = f"tensor.from_elements {join(xs)} : {type}"
        return self.emit(type, text, xs, lambda *a: np.array(a).reshape(type.shape))

    def generate(self, shape: Shape) -> Value:
        body = self.build([INDEX] * len(shape), "tensor.yield", self.element_at)
        text = f"tensor.generate {with_args(body)} : {tensor(shape)}"
        return self.emit(
            tensor(shape), text, [], lambda f: tabulate(shape, lambda *i: f(*i)[0]), body
        )

    def fresh(self, shape: Shape) -> Value:
        way, count = self.rng.randrange(5), math.prod(shape)
        if way == 0:
            return self.fill(self.empty(shape))
        if way == 1 and count <= 8:
            return self.from_elements(tensor(shape), [self.scalar() for _ in range(count)])
        if way == 2:
            return self.dense(tensor(shape), self.data(shape))
        return self.generate(shape)

    def fill(self, t: Value) -> Value:
        x = self.scalar()
        text = f"linalg.fill ins({x} : i64) outs({typed([t])}) -> {t.type}"
        return self.emit(t.type, text, [x, t], lambda a, _: np.full(t.shape, a, U64))

    def extract(self, t: Value) -> Value:
        at = [self.index(n) for n in t.shape]
        text = f"tensor.extract {t}[{join(at)}] : {t.type}"
        return self.emit(I64, text, [t, *at], lambda a, *i: a[i])

    def insert(self, t: Value) -> Value:
        x, at = self.scalar(), [self.index(n) for n in t.shape]
        text = f"tensor.insert {x} into {t}[{join(at)}] : {t.type}"
        return self.emit(t.type, text, [x, t, *at], lambda e, a, *i: updated(a, i, e))
