"""Make indices with known bounds, and scalars that depend on the hash."""

from collections.abc import Sequence

from support.programs.storage.builder import Builder
from support.programs.storage.values import MASK, Run, Value


def constant(b: Builder, n: int) -> Value:
    return ranged(b, f"arith.constant {n} : index", [], lambda: n, n, n)


def ranged(
    b: Builder, text: str, operands: Sequence[Value], run: Run, low: int, high: int
) -> Value:
    value = b.emit("index", text, operands, run)
    value.low, value.high = low, high
    return value


def known_size(b: Builder, n: int) -> Value:
    """An index that is `n`: one in scope, a sum, a quotient, or a tensor's dimension."""
    found = [v for v in b.scope if v.type == "index" and v.low == v.high == n]
    if found and b.chance(0.8):
        return b.rng.choice(found)
    dims = [(t, d) for t in b.tensors() for d, m in enumerate(t.type.shape) if m == n]
    if dims and b.chance(0.4):
        t, d = b.rng.choice(dims)
        return ranged(b, f"tensor.dim {t}, {constant(b, d)} : {t.type}", [], lambda: n, n, n)
    name, other = b.rng.choice([("addi", 0), ("divui", 1)])
    text = f"arith.{name} {constant(b, n)}, {constant(b, other)} : index"
    return ranged(b, text, [], lambda: n, n, n)


def some_index(b: Builder, high: int) -> Value:
    """An index up to `high`: one in scope, one near that, or one that depends on data."""
    found = [v for v in b.scope if v.type == "index" and v.low < v.high <= high]
    if found and b.chance(0.8):
        base = b.rng.choice(found)
        if base.high == high or b.chance(0.6):
            return base
        return affine(b, base, 1, b.rng.randint(1, high - base.high))
    if not high or b.chance(0.3):
        return constant(b, b.rng.randint(0, high))
    wide = b.emit("index", f"arith.index_cast {b.hash} : i64 to index", [b.hash], int)
    top = b.rng.randint(1, high)
    text = f"arith.remui {wide}, {constant(b, top + 1)} : index"
    return ranged(b, text, [wide], lambda a: a % (top + 1), 0, top)


def affine(b: Builder, i: Value, scale: int, shift: int) -> Value:
    text = f"affine.apply affine_map<(d0) -> (d0 * {scale} + {shift})>({i})"
    low, high = i.low * scale + shift, i.high * scale + shift
    return ranged(b, text, [i], lambda a: a * scale + shift, low, high)


def stir(b: Builder, other: Value | None = None) -> None:
    """Advance the hash, and mix an index into it."""
    if other is None:
        n = b.rng.randrange(1, 2**40)
        term = b.emit("i64", f"arith.constant {n} : i64", [], lambda: n)
    else:
        term = b.emit("i64", f"arith.index_cast {other} : index to i64", [other], int)
    text = f"arith.addi {b.hash}, {term} : i64"
    b.hash = b.emit("i64", text, [b.hash, term], lambda x, y: (x + y) & MASK)


def scalar(b: Builder, bits: int) -> Value:
    stir(b)
    if bits == 64:
        return b.hash
    text = f"arith.trunci {b.hash} : i64 to i{bits}"
    return b.emit(f"i{bits}", text, [b.hash], lambda a: a % 2**bits)


def condition(b: Builder) -> Value:
    return scalar(b, 1)


def trips(b: Builder) -> Value:
    return some_index(b, 3) if b.chance(0.3) else constant(b, b.rng.choice([1, 2, 3, 3]))
