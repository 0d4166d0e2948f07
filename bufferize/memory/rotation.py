"""Let an allocation in a loop take turns among buffers that are made before the loop."""

from collections import defaultdict

from bufferize.ir.bindings import Handle
from bufferize.ir.builder import Builder
from bufferize.ir.nodes import Op, Value
from bufferize.memory.calls import function_of
from bufferize.memory.formulas import Prologue, varies
from bufferize.memory.frames import Frames
from bufferize.memory.widening import Widener


def rotate(frames: Frames) -> list[int]:
    """Carry out `value_rotates`, and return the length of each ring that it makes."""
    builder = Builder(frames.facts.outline.module.context)
    rings: defaultdict[Op, list[tuple[Value, list[Handle]]]] = defaultdict(list)
    for id, loop_id, turns in frames.derived["value_rotates"]:
        value, loop = frames.values[id], frames.ops[loop_id]
        function = function_of(loop)
        assert function is not None and value.op is not None
        shape = frames.graph.sizes[function].shape(value)
        if not any(map(varies, shape)):
            entry = function.regions[0].blocks[0].handle
            prologue = Prologue(builder, entry, function.handle.location)
            builder.before(loop.handle, value.op.handle.location)
            pairs = zip(shape, value.type.shape, strict=True)
            sizes = [prologue.index(size) for size, static in pairs if static is None]
            like = "memref.alloc", sizes, value.handle.type, value.op.attributes()
            rings[loop].append((value, [builder.value(*like) for _ in range(turns)]))
    widener = Widener(builder)
    for loop in sorted(rings, key=lambda loop: loop.id):
        _carry(widener, loop, rings[loop])
    for value, _ in (ring for each in rings.values() for ring in each):
        assert value.op is not None
        value.op.handle.erase()
    widener.finish()
    return [len(ring) for each in rings.values() for _, ring in each]


def _carry(widener: Widener, loop: Op, rings: list[tuple[Value, list[Handle]]]) -> None:
    """The loop carries each ring, uses its first buffer, and then puts that at the back."""
    buffers = [buffer for _, ring in rings for buffer in ring]
    widener.widen(loop, buffers, [buffer.type for buffer in buffers])
    for region in loop.regions:
        body, passed = region.blocks[0], []
        for value, ring in rings:
            carried = [body.handle.add_argument(each.type, each.location) for each in ring]
            if region.id < value.id < region.end:
                value.handle.replace_all_uses_with(carried[0])
            passed += carried[1:] + carried[:1] if region is loop.regions[-1] else carried
        last = body.handle.operations[len(body.handle.operations) - 1].operation
        widener.widen(Op(0, last, last.name), passed)
