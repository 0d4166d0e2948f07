"""Walk the ops in order, and let each model emit its op on the buffers that the rules chose."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from bufferize.analysis.relations import Rows
from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.constants import Constants
from bufferize.emit.converter import TypeConverter
from bufferize.emit.decisions import Decisions
from bufferize.emit.emitter import Buffer, Emitter
from bufferize.emit.ledger import Cause, Cost
from bufferize.emit.storage import Storage
from bufferize.ir.bindings import Handle, items
from bufferize.ir.builder import Builder, Index, move_regions
from bufferize.ir.layouts import can_cast, viewable
from bufferize.ir.nodes import Block, Op, Use, Value
from bufferize.ir.outline import Outline
from bufferize.ir.types import MemRef, Shape
from bufferize.models import find_model, model_of
from bufferize.models.window import Window
from bufferize.options import Options

_WRITABLE = {"restrict": "unit", "writable": "unit"}


class Rewriter:
    """Rewrites a module in place. It decides nothing, and records what it copies in `costs`."""

    def __init__(
        self, outline: Outline, facts: Rows, decisions: Decisions, options: Options
    ) -> None:
        self.facts = facts
        self.decisions = decisions
        self.build = Builder(outline.module.context)
        self.memory = Emitter(self.build, options)
        self.constants = Constants(self.build, options.buffer_alignment)
        self.types = BufferTypes(
            outline, facts, decisions, TypeConverter(outline, options, self.build)
        )
        self.costs: list[Cost] = []
        self.memo: dict[Any, Any] = {}
        """What models have worked out once for many ops."""
        self._outline = outline
        self._tensor_free = {op for (op,) in facts.get("op_tensor_free", ())}
        self._storage = Storage(self)
        self._buffers: dict[Value | Use, Buffer] = {}
        self._arrived: dict[Value, set[Hashable]] = {}
        self._erased: list[Op] = []
        self._dropped_until = 0
        self._last_steps: list[Callable[[], None]] = []

    def run(self) -> None:
        """Rewrite all ops. The old ones stay until the end, since later ones still read them."""
        for op in self._outline.ops[1:]:
            if op.id < self._dropped_until:
                continue
            sealed = getattr(find_model(op.parent), "sealed", False)
            self.build.before((op.parent if sealed else op).handle, op.handle.location)
            self._storage.before_op(op)
            if op.id in self.decisions.op_opaque:
                self._leave_on_tensors(op)
            elif op.results and op.results[0].id in self.decisions.value_unbuffered:
                self.erase(op)
            elif op.id not in self._tensor_free:
                model_of(op).rewrite(op, self)
            for region in op.regions:
                for block in region.blocks:
                    self._retype_arguments(block)
        for op in reversed(self._erased):
            op.handle.erase()
        for step in self._last_steps:
            step()

    def _leave_on_tensors(self, op: Op) -> None:
        for use in op.uses:
            if use.value.id not in self.decisions.value_opaque:
                buffer = self.holder(use.value).handle
                flags = _WRITABLE if use.id in self.decisions.use_stays_writable else None
                tensor = self.build.value(
                    "bufferization.to_tensor", [buffer], use.value.type, flags
                )
                op.handle.operands[use.index] = tensor

    def _retype_arguments(self, block: Block) -> None:
        for argument in block.arguments:
            if argument not in self._buffers and argument.id not in self.decisions.value_opaque:
                self.retype(argument)

    # The buffers of operands.

    def has_buffer(self, value: Value) -> bool:
        return value.id not in self.decisions.value_unbuffered

    def holder(self, value: Value) -> Buffer:
        """Return the buffer that holds `value`."""
        if value not in self._buffers:
            assert value.id in self.decisions.value_opaque, "a definition precedes its uses"
            outside, type = self.build.save(), self.types.of(value)
            if value.op is None:
                self.build.before(value.block.handle.operations[0], value.handle.location)
            else:
                self.build.after(value.op.handle)
            attributes = {"read_only": "unit"}
            handle = self.build.value("bufferization.to_buffer", [value.handle], type, attributes)
            self.define(value, self.memory.whole(handle, type))
            self.build.restore(outside)
        return self._buffers[value]

    def sizes(self, value: Value) -> list[Index]:
        """Return the sizes of a ranked value."""
        if None not in value.type.shape:
            return list(value.type.shape)
        if value.op is None or self.has_buffer(value):
            return self.memory.sizes(self.holder(value))
        return model_of(value.op).sizes(value.op, self)

    def buffer(self, use: Use) -> Buffer:
        """Return the buffer that the op of `use` works on: the operand's, or one of its own."""
        if not self.types.is_moved(use):
            return self.holder(self.types.operand(use))
        if use not in self._buffers:
            self._buffers[use] = self._storage.buffer(use.id)
            self._initialize(use, self._buffers[use], lambda: self.holder(self.types.operand(use)))
        return self._buffers[use]

    def window(self, use: Use, window: Window, shape: Shape) -> Buffer:
        """Return a window of the operand, or a copy of the window if `use` is out of place."""
        source = self.holder(self.types.operand(use))
        view = self.memory.subview(self._as(use, source, viewable(source.type)), window, shape)
        if not self.types.is_moved(use):
            return view
        own = self._allocate_like(view, view.type.with_identity_layout(), "operand", use.op, use.id)
        self._initialize(use, own, lambda: view)
        return own

    def _initialize(self, use: Use, buffer: Buffer, source: Callable[[], Buffer]) -> None:
        if use.id in self.decisions.use_copied:
            self._copy(source(), buffer, "operand", use.op, use.id)
        elif fill := self.decisions.use_refilled.get(use.id):
            op = self.types.values[fill].op
            assert op is not None
            buffer = self.memory.ranked(buffer)
            if buffer.type.shape is None:
                shape = self.types.values[fill].type.shape
                buffer = self.memory.cast(buffer, buffer.type._replace(shape=shape))
            self.memory.fill(model_of(op).scalar(op, self), buffer)

    def converted(self, use: Use, type: MemRef) -> Buffer:
        """Return the buffer of `use` as `type`: cast if that is always right, and else copied."""
        return self._as(use, self.buffer(use), type)

    def dense(self, use: Use) -> Buffer:
        """Return the buffer of `use`, or a copy, such that it is contiguous and has no offset."""
        buffer = self.buffer(use)
        if buffer.type.shape is None:
            return self._duplicate(buffer, buffer.type, "layout", use.op, use.id)
        return self._as(use, buffer, buffer.type.with_identity_layout())

    def _as(self, use: Use, buffer: Buffer, type: MemRef) -> Buffer:
        if can_cast(buffer.type, type):
            return self.memory.cast(buffer, type)
        return self._duplicate(buffer, type, "layout", use.op, use.id)

    def forward(self, use: Use, target: Value) -> Buffer:
        """Make the op take the buffer of `use`, with the type of the value that it becomes."""
        buffer = self.converted(use, self.types.of(target))
        use.op.handle.operands[use.index] = buffer.handle
        return buffer

    def move(self, source: Use, target: Buffer, window: Window | None = None) -> None:
        """Copy an operand into `target`, or into a window of it, unless it is there already."""
        buffer = self.buffer(source)
        if window is not None and not self.memory.is_window(buffer, target, window):
            if target.type.strided is None:
                raise self._outline.error(
                    source.op, f"a buffer of type '{target.type}' has no windows"
                )
            target = self.memory.subview(target, window, source.value.type.shape)
        elif window is not None or buffer.place == target.place:
            return
        self._copy(buffer, target, "move", source.op, source.id)

    def _allocate_like(
        self, source: Buffer, type: MemRef, cause: Cause, op: Op, subject: int
    ) -> Buffer:
        self.costs.append(Cost("allocation", cause, op.id, subject, type, source.type))
        return self.memory.allocate_like(source, type)

    def _copy(self, source: Buffer, target: Buffer, cause: Cause, op: Op, subject: int) -> None:
        self.costs.append(Cost("copy", cause, op.id, subject, target.type, source.type))
        self.memory.copy(source, target)

    def _duplicate(
        self, source: Buffer, type: MemRef, cause: Cause, op: Op, subject: int
    ) -> Buffer:
        target = self._allocate_like(source, type, cause, op, subject)
        self._copy(source, target, cause, op, subject)
        return target

    # The buffers of results.

    def allocate(self, value: Value, sizes: Sequence[Index]) -> Buffer:
        """Return the memory for a result that is `model_allocates`."""
        return self._storage.buffer(value.id, lambda: sizes)

    def snapshot(self, value: Value, buffer: Buffer) -> Buffer:
        """Return `buffer`, or a copy of it if `value` must not see it change."""
        if value.id not in self.decisions.value_snapshot:
            return buffer
        op = value.op or value.block.region.op
        return self._duplicate(buffer, self.types.of(value), "snapshot", op, value.id)

    def define(self, value: Value, buffer: Buffer) -> None:
        """Say that `buffer` holds `value`."""
        self._buffers[value] = self.memory.cast(buffer, self.types.of(value))

    def retype(self, value: Value, type: MemRef | None = None) -> None:
        """Turn a result or block argument that stays where it is into a memref."""
        type = type or self.types.of(value)
        value.handle.set_type(self.build.type(type))
        self._buffers[value] = self.memory.whole(value.handle, type)
        if len(self._arrived.get(value, ())) == 1:
            self._buffers[value] = self._buffers[value]._replace(
                place=next(iter(self._arrived[value]))
            )

    def arrives(self, result: Value, buffer: Buffer) -> None:
        """Note that the join `result` may be `buffer`. If it can be no other, it is that memory."""
        places = self._arrived.setdefault(result, set())
        places.add(buffer.place)
        if result in self._buffers:
            place = buffer.place if len(places) == 1 else object()
            self._buffers[result] = self._buffers[result]._replace(place=place)

    # Replacing ops.

    def recreate(self, op: Op) -> None:
        """Emit `op` on the buffers of its operands, without its tensor results."""
        operands, old = op.operands(), op.handle
        for use in op.uses:
            operands[use.index] = self.buffer(use).handle
        dropped = {result.index for result in op.results}
        kept = [result for k, result in enumerate(items(old.results)) if k not in dropped]
        types = [result.type for result in kept]
        new = self.build.create(op.name, operands, types, op.attributes(), len(old.regions))
        move_regions(old, new)
        for index, result in enumerate(kept):
            result.replace_all_uses_with(new.results[index])

    def replace(self, op: Op, *results: Buffer | Handle) -> None:
        """Erase `op`. Its tensor results, or else its one other result, become `results`."""
        if not op.results and results:
            op.handle.result.replace_all_uses_with(results[0])
        for value, result in zip(op.results, results, strict=False):
            is_buffer = isinstance(result, Buffer)
            self.define(
                value, result if is_buffer else self.memory.whole(result, self.types.of(value))
            )
        self.erase(op)

    def erase(self, op: Op) -> None:
        self._erased.append(op)

    def drop_regions(self, op: Op) -> None:
        """Skip the ops inside the current `op`, which are erased with it."""
        self._dropped_until, op.regions = op.end, []

    def erase_arguments(self, block: Block) -> None:
        """Remove the tensor arguments of a block, once their uses are gone."""
        for argument in reversed(block.arguments):
            self.finally_(partial(block.handle.erase_argument, argument.index))

    def finally_(self, step: Callable[[], None]) -> None:
        """Run `step` when all ops are rewritten."""
        self._last_steps.append(step)
