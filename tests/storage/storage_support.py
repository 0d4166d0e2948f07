"""Short forms of ops that write a new `tensor.empty`, and a check of a program's cost and results.

    %a = add %t, %u : $T    elementwise, and likewise `sub` and `mul`
    %a = flip %t : $T       the elements in reverse order, so it cannot overwrite its input
    %a = fill %k7 : $T

A cost is (copies, allocations) in `@f`.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from support.core import Compiled, expand, function, run

T, U, H = np.array([1, 2, 3, 4]), np.array([50, 70, 110, 130]), np.array([10, 20])
M = np.array([[1, 2], [3, 5]])
DONOR = "{jax.buffer_donor = true}"
OUT = {"out_params": True}

Call = tuple[Sequence[Any], Sequence[Any]]


def donated(result: int) -> str:
    return f"{{tf.aliasing_output = {result}}}"


def put(whole: np.ndarray, at: int, part: Any) -> np.ndarray:
    """Return `whole` with `part` from the index `at` on."""
    part = np.atleast_1d(part)
    return np.concatenate([whole[:at], part, whole[at + len(part) :]])


def _spelt_out(match: re.Match[str]) -> str:
    name, op, operands, type = match.groups()
    first, lines, size = operands.split(", ")[0], [], ""
    if "?" in type:
        size = f"{name}_size"
        lines.append(f"{size} = tensor.dim {first}, %c0 : {type}")
    lines.append(f"{name}_empty = tensor.empty({size}) : {type}")
    outs = f"outs({name}_empty : {type})"
    if op == "flip":
        last = int(re.findall(r"\d+", type)[0]) - 1
        maps = f"[affine_map<(i) -> ({last} - i)>, affine_map<(i) -> (i)>]"
        lines += [
            f'{name} = linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}}',
            f"ins({first} : {type}) {outs} {{",
            f"^bb0({name}_in: i32, {name}_out: i32): linalg.yield {name}_in : i32 }} -> {type}",
        ]
    else:
        types = "i32" if op == "fill" else f"{type}, {type}"
        lines.append(f"{name} = linalg.{op} ins({operands} : {types}) {outs} -> {type}")
    return "\n".join(lines)


def program(arguments: str, body: str, name: str = "f") -> str:
    """Return a function, with the short forms spelt out."""
    short = r"(%\w+) = (add|sub|mul|flip|fill) ([^:]*) : (tensor<[^>]*>)"
    return function(arguments, re.sub(short, _spelt_out, expand(body)), name)


def check(
    source: str,
    cost: tuple[int, int],
    *calls: Call,
    modes: Sequence[dict[str, Any]] = (),
    **options: Any,
) -> Compiled:
    """Assert the results of `calls`, with `options` and in each of `modes`, and then the cost."""
    result, *_ = run(source, calls, [options | mode for mode in ({}, *modes)])
    assert result.cost == cost, result.body()
    return result
