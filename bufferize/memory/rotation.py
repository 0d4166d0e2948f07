"""Let an allocation in a loop take turns among buffers that are made before the loop."""

from collections import defaultdict

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder
from bufferize.ir.nodes import Block, Op, Value
from bufferize.memory.calls import function_of
from bufferize.memory.formulas import Prologue, varies
from bufferize.memory.frames import Frames
from bufferize.memory.widening import Widener

_Ring = tuple[Value, list[ir.Value]]
"""An allocation, and the buffers that take its place."""


def rotate(frames: Frames) -> list[int]:
    """Carry out `value_rotates`, and return the length of each ring that it makes."""
    builder = Builder(frames.facts.outline.module.context)
    rings: defaultdict[Op, list[_Ring]] = defaultdict(list)
    for id, loop_id, turns in frames.derived["value_rotates"]:
        value, loop = frames.values[id], frames.ops[loop_id]
        function = function_of(loop)
        assert function is not None and value.op is not None
        shape = frames.graph.sizes[function].shape(value)
        if not any(map(varies, shape)):
            entry = function.regions[0].blocks[0].handle
            prologue = Prologue(builder, entry, function.handle.location)
            builder.before(loop.handle, value.op.handle.location)
            pairs = zip(shape, value.shape, strict=True)
            sizes = [prologue.index(size) for size, static in pairs if static is None]
            like = "memref.alloc", sizes, value.handle.type, value.op.attributes()
            rings[loop].append((value, [builder.value(*like) for _ in range(turns)]))
    widener = Widener(builder)
    replaces = frames.derived["value_replaces"]
    choices = {frames.values[value]: frames.ops[op] for value, op, _, _ in replaces}
    for loop in sorted(rings, key=lambda loop: loop.id):
        _carry(widener, loop, rings[loop], choices)
    for value, _ in (ring for each in rings.values() for ring in each):
        assert value.op is not None
        value.op.handle.erase()
    widener.finish()
    return [len(ring) for each in rings.values() for _, ring in each]


def _carry(widener: Widener, loop: Op, rings: list[_Ring], choices: dict[Value, Op]) -> None:
    """The loop carries each ring, uses its first buffer, and then puts that at the back."""
    buffers = [buffer for _, ring in rings for buffer in ring]
    widener.widen(loop, buffers, [buffer.type for buffer in buffers])
    for region in loop.regions:
        body, passed = region.blocks[0], {}
        chosen: defaultdict[Op, list[_Ring]] = defaultdict(list)
        for value, ring in rings:
            passed[value] = [body.handle.add_argument(each.type, each.location) for each in ring]
            if region.id < value.id < region.end:
                value.handle.replace_all_uses_with(passed[value][0])
            if region is loop.regions[-1] and value in choices:
                chosen[choices[value]].append((value, passed[value]))
            elif region is loop.regions[-1]:
                passed[value] = _turned(passed[value])
        for choice, each in chosen.items():
            passed.update(_turn_in_arms(widener, choice, each))
        widener.widen(_terminator(body), [buffer for ring in passed.values() for buffer in ring])


def _turn_in_arms(widener: Widener, choice: Op, rings: list[_Ring]) -> list[_Ring]:
    """Each ring turns in the arm that uses it. Return the rings as `choice` gives them."""
    results = iter(widener.widen(choice, [], [each.type for _, ring in rings for each in ring]))
    for arm in (region.blocks[0] for region in choice.regions):
        turned = (_turned(ring) if value.block is arm else ring for value, ring in rings)
        widener.widen(_terminator(arm), [buffer for ring in turned for buffer in ring])
    return [(value, [next(results) for _ in ring]) for value, ring in rings]


def _turned(ring: list[ir.Value]) -> list[ir.Value]:
    return ring[1:] + ring[:1]


def _terminator(block: Block) -> Op:
    last = block.handle.operations[len(block.handle.operations) - 1].operation
    return Op(0, last, last.name)
