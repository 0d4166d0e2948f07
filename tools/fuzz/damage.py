"""Small random changes to a right output. The verifier must refuse each that makes it run wrong."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from bufferize.ir.bindings import ir, items
from bufferize.ir.module import all_operations

_REACH = 12
"""An operand may be replaced by a result of so many ops before its own."""


class Damage(NamedTuple):
    """A change that leaves valid IR, unless MLIR checks more of an op than its operands' types."""

    text: str
    apply: Callable[[], object]


def random_damage(functions: Sequence[ir.Operation], random: Random) -> Damage | None:
    """Choose a kind of change, and then an op of `functions` for it."""
    ops = [op for function in functions for op in all_operations(function)[1:]]
    kinds: list[Callable[[ir.Operation], Iterator[Damage]]] = [_drops, _swaps]
    kinds += [partial(_replacements, True), partial(_replacements, False)]
    random.shuffle(ops)
    for kind in random.sample(kinds, len(kinds)):
        for op in filter(_is_checked, ops):
            if found := list(kind(op)):
                return random.choice(found)
    return None


def _is_checked(op: ir.Operation) -> bool:
    """The verifier trusts the loops that one op of the source becomes, which share its location."""
    return _takes_memrefs(op) and op.parent is not None and op.location != op.parent.location


def _drops(op: ir.Operation) -> Iterator[Damage]:
    if not len(op.results) and _around(op)[1] and op.name != "memref.dealloc":
        yield Damage(f"without {_named(op)}", op.erase)


def _swaps(op: ir.Operation) -> Iterator[Damage]:
    """Move `op` past the nearest op that may touch memory: down, or up if its operands allow."""
    before, after = _around(op)
    if len(op.results) or not after:
        return
    if later := next(filter(_may_touch, after[:-1]), None):
        yield Damage(f"with {_named(op)} after {_named(later)}", partial(op.move_after, later))
    operands = set(items(op.operands))
    for earlier in reversed(before if not len(op.regions) else []):
        if not operands.isdisjoint(items(earlier.results)):
            return
        if _may_touch(earlier):
            text = f"with {_named(op)} before {_named(earlier)}"
            yield Damage(text, partial(op.move_before, earlier))
            return


def _replacements(is_buffer: bool, op: ir.Operation) -> Iterator[Damage]:
    """Give `op` another buffer, or another scalar, of the same type."""
    results = (value for each in _around(op)[0][-_REACH:] for value in items(each.results))
    near = [*items(op.block.arguments), *results]
    for index, old in enumerate(items(op.operands)):
        for back, new in enumerate(reversed(near), 1):
            if new != old and new.type == old.type and _is_memref(old) == is_buffer:
                text = f"with the value {back} back as operand #{index} of {_named(op)}"
                yield Damage(text, partial(op.operands.__setitem__, index, new))


def _around(op: ir.Operation) -> tuple[list[ir.Operation], list[ir.Operation]]:
    """Return the ops of the block before `op`, and those after it."""
    ops = [view.operation for view in items(op.block.operations)]
    index = ops.index(op)
    return ops[:index], ops[index + 1 :]


def _may_touch(op: ir.Operation) -> bool:
    is_view = op.name.startswith("memref.") and any(map(_is_memref, items(op.results)))
    return bool(len(op.regions)) or (_takes_memrefs(op) and not is_view and op.name != "memref.dim")


def _takes_memrefs(op: ir.Operation) -> bool:
    return any(map(_is_memref, items(op.operands)))


def _is_memref(value: ir.Value) -> bool:
    return str(value.type).startswith("memref<")


def _named(op: ir.Operation) -> str:
    return f"{op.name} at {op.location}"
