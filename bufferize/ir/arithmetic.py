"""Index arithmetic that can be repeated earlier in the program, since it has no effects."""

import re

from bufferize.ir.bindings import Handle
from bufferize.ir.builder import Builder, Index
from bufferize.ir.nodes import defining_op
from bufferize.ir.outline import Outline

_MAX_DEPTH = 4
_PURE = frozenset(
    [
        *(f"affine.{name}" for name in ("apply", "max", "min")),
        *(f"arith.{name}" for name in ("addi", "constant", "index_cast", "muli", "subi")),
        *(f"arith.{name}" for name in ("maxsi", "maxui", "minsi", "minui")),
        *(f"index.{name}" for name in ("add", "constant", "mul", "sub")),
    ]
)
_UNSAFE_DIVISION = re.compile(r"\b(?:ceildiv|floordiv|mod) (?![1-9])")


def _is_pure(op: Handle) -> bool:
    """A division may trap unless its divisor is a positive number, so it stays behind its guard."""
    if op.name not in _PURE:
        return False
    return not (
        op.name.startswith("affine.") and _UNSAFE_DIVISION.search(str(op.attributes["map"]))
    )


def computable_from(outline: Outline, value: Handle, depth: int = _MAX_DEPTH) -> int:
    """Return the id after which `value` could be computed, or 0 if it is a constant."""
    op = defining_op(value)
    if op is None or not _is_pure(op) or not depth:
        return outline.position(value)
    return max((computable_from(outline, x, depth - 1) for x in list(op.operands)), default=0)


def computed_before(outline: Outline, build: Builder, index: Index, point: int) -> Index:
    """Return `index`, computed again here if it is defined after the id `point`."""
    op = None if isinstance(index, int) else defining_op(index)
    if op is None or not _is_pure(op) or outline.position(index, default=0) < point:
        return index
    operands = [computed_before(outline, build, x, point) for x in list(op.operands)]
    return build.value(op.name, operands, op.result.type, dict(op.attributes.items()))
