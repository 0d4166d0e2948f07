"""The functions that fold a tensor or a memref into the hash."""

from typing import Any

import numpy as np

from support.programs import ir
from support.programs.ir import I64, U64, Block, Op, Region, join
from support.programs.storage.values import MASK, MemRef, Tensor, resize


def _hashed(start: int, array: Any) -> list[int]:
    for element in np.asarray(array, U64).ravel().tolist():
        start = (start * 1000003 + element) & MASK
    return [start]


def hash_function(symbol: str, type: Tensor | MemRef) -> Region:
    """Return a function from a hash and a value of `type` to the next hash.

    Its body is a single `Op`, which is quick to evaluate and which a reduction leaves whole.
    """
    tensor = type if isinstance(type, Tensor) else type.tensor
    dialect, read = ("tensor", "extract") if tensor is type else ("memref", "load")
    rank = tensor.rank
    lines = ["arith.constant 1000003 : i64"]
    lines += [f"%c{k} = arith.constant {k} : index" for k in range(max(2, rank))]
    for d in range(rank):
        bounds = f"%c0 to %n{d} step %c1"
        lines += [
            f"%n{d} = {dialect}.dim %t, %c{d} : {type}",
            f"%r{d} = scf.for %i{d} = {bounds} iter_args(%a{d + 1} = %a{d}) -> i64 {{",
        ]
    lines += [
        f"%x = {dialect}.{read} %t[{join(f'%i{d}' for d in range(rank))}] : {type}",
        resize("%w", "%x", tensor.bits, 64),
        f"%m = arith.muli %a{rank}, %p : i64",
        f"%r{rank} = arith.addi %m, %w : i64",
        *(f"scf.yield %r{d} : i64\n}}" for d in range(rank, 0, -1)),
    ]
    args = [ir.Value("%a0", I64), ir.Value("%t", ir.Type(str(type)))]
    result = ir.Value("%p", I64)
    body = Op([result], "\n".join(lines), args, _hashed, [])
    return Region([Block("", args, [body], "return %r0 : i64", [result])], "", [I64], symbol)
