"""Walk the ops in order, and let each model emit its op on the buffers that the rules chose."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from bufferize.analysis.relations import Rows
from bufferize.emit.buffer_types import BufferTypes, TypedModel
from bufferize.emit.constants import Constants
from bufferize.emit.converter import TypeConverter
from bufferize.emit.decisions import Decisions
from bufferize.emit.emitter import Buffer, Emitter
from bufferize.emit.ledger import Cause, Cost
from bufferize.emit.model import model_of
from bufferize.emit.storage import Storage
from bufferize.facts import find_model
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, Index, move_regions
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.layouts import can_cast, viewable
from bufferize.ir.nodes import Block, Op, Use, Value
from bufferize.ir.outline import Outline
from bufferize.ir.shapes import Dim, Size, dims
from bufferize.ir.types import MemRef, Shape
from bufferize.ir.window import Window
from bufferize.options import Options
from bufferize.support.memo import Memo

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
        self.memo: Memo = {}
        """What models have worked out once for many ops."""
        self._outline = outline
        self._tensor_free = {op for (op,) in facts.get("op_tensor_free", ())}
        self.warnings: list[Diagnostic] = []
        self.storage = Storage(self)
        self._buffers: dict[Value | Use, Buffer] = {}
        self._laid_out: set[int] = set()
        self._point = 0
        self._delayed: defaultdict[int, list[Op]] = defaultdict(list)
        self._erased: list[Op] = []
        self._dropped_until = 0
        self._last_steps: list[Callable[[], None]] = []

    def run(self) -> None:
        """Rewrite all ops. The old ones stay until the end, since later ones still read them."""
        sealed: set[Block] = set()
        for op in self._outline.ops[1:]:
            if op.id < self._dropped_until:
                continue
            self._point = op.id
            for delayed in self._delayed.pop(op.id, ()):
                self.build.before(op.handle, delayed.handle.location)
                model_of(delayed, OpModel).rewrite(delayed, self)
            self.build.before((op.parent if op.block in sealed else op).handle, op.handle.location)
            self.storage.before_op(op)
            if op.id in self.decisions.op_opaque:
                self._leave_on_tensors(op)
            elif op.results and op.results[0].id in self.decisions.value_unbuffered:
                self.erase(op)
            elif op.uses and (user := self.decisions.broadcast_delayed.get(op.uses[-1].id)):
                self._delayed[user].append(op)
            elif op.uses and (source := self.decisions.place_view.get(op.uses[0].id)):
                self.replace(op, self.storage.place(source))
            elif op.id not in self._tensor_free:
                model_of(op, OpModel).rewrite(op, self)
            for region in op.regions:
                for block in region.blocks:
                    self._retype_arguments(block)
                if getattr(find_model(op), "sealed", False):
                    sealed.update(region.blocks)
        self._require_copies()
        for op in reversed(self._erased):
            op.handle.erase()
        for step in self._last_steps:
            step()

    def _require_copies(self) -> None:
        """Refuse to go on if a model has left out a copy, since the output would be wrong."""
        made = {(cost.subject, cost.cause) for cost in self.costs if cost.kind == "copy"}
        for point, reason in sorted(self.decisions.copy - made):
            value = self.types.values.get(int(point))
            op = (value.op or value.block.region.op) if value else self.types.uses[int(point)].op
            message = f"the rules ask for a copy ({reason}) that '{op.name}' did not make"
            raise self._outline.error(op, message, "this is a bug in the model of that op")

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

    def exists(self, value: Value) -> bool:
        """Say whether the buffer of `value` can be had at this point."""
        is_opaque = value.id in self.decisions.value_opaque
        return value in self._buffers or (is_opaque and value.id < self._point)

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

    def target(self, source: Use) -> Buffer:
        """Return the memory that the op of `source` copies it into."""
        return model_of(source.op, OpModel).target(source, self)

    def sizes(self, value: Value) -> list[Index]:
        """Return the sizes of a ranked value."""
        return [self._computed(size) for size in dims(value)]

    def computed(self, window: Window[Size]) -> Window[Index]:
        """Return `window` with values for its formulas, and for what is only computed later."""
        return Window(*(tuple(map(self._computed, sizes)) for sizes in window))

    def _computed(self, size: Size) -> Index:
        return self.types.shapes.emit(size, self.build, self._point, self._measure)

    def _measure(self, size: Dim) -> Index | None:
        if not self.exists(size.value):
            return None
        return self.memory.size(self.holder(size.value), size.dim)

    def buffer(self, use: Use) -> Buffer:
        """Return the buffer that the op of `use` works on: the operand's, or one of its own."""
        if buffer := self._buffers.get(use):
            return buffer
        if not self.types.is_moved(use):
            return self.holder(self.types.operand(use))
        buffer = self._buffers[use] = self.storage.buffer(use.id)
        self._initialize(use, buffer, lambda: self.holder(self.types.operand(use)))
        return buffer

    def window(self, use: Use, window: Window[Index], shape: Shape) -> Buffer:
        """Return a window of the operand, or a copy of the window if `use` is out of place."""
        source = self.holder(self.types.operand(use))
        view = self.memory.subview(self._as(use, source, viewable(source.type)), window, shape)
        if not self.types.is_moved(use):
            return view
        own = self.storage.buffer(use.id, lambda: self.memory.sizes(view))
        self._initialize(use, own, lambda: view)
        return own

    def _initialize(self, use: Use, buffer: Buffer, source: Callable[[], Buffer]) -> None:
        if (use.id, "operand") in self.decisions.copy:
            self._copy(source(), buffer, "operand", use.op, use.id)
        elif fill := self.decisions.use_refilled.get(use.id):
            op = self.types.values[fill].op
            assert op is not None
            buffer = self.memory.ranked(buffer)
            if buffer.type.shape is None:
                shape = self.types.values[fill].type.shape
                buffer = self.memory.cast(buffer, buffer.type._replace(shape=shape))
            self.memory.fill(
                self.build.index(self._computed(model_of(op, OpModel).scalar(op, self))), buffer
            )

    def converted(self, use: Use, type: MemRef) -> Buffer:
        """Return the buffer of `use` as `type`: cast if that is always right, and else copied."""
        return self._as(use, self.buffer(use), type)

    def dense(self, use: Use) -> Buffer:
        """Return the buffer of `use`, or a copy, such that it is contiguous and has no offset."""
        buffer = self.buffer(use)
        if buffer.type.shape is None:
            self._laid_out.add(use.id)
            return self._duplicate(buffer, buffer.type, "layout", use.op, use.id)
        return self._as(use, buffer, buffer.type.with_identity_layout())

    def _as(self, use: Use, buffer: Buffer, type: MemRef) -> Buffer:
        if can_cast(buffer.type, type):
            return self.memory.cast(buffer, type)
        self._laid_out.add(use.id)
        return self._duplicate(buffer, type, "layout", use.op, use.id)

    def forward(self, use: Use, target: Value) -> Buffer:
        """Make the op take the buffer of `use`, with the type of the value that it becomes."""
        if target.id in self.decisions.branch_shared:
            buffer = self.storage.buffer(target.id)
            self.move(use, buffer)
        else:
            buffer = self.converted(use, self.types.of(target))
        use.op.handle.operands[use.index] = buffer.handle
        return buffer

    def move(
        self,
        source: Use,
        target: Buffer,
        window: Window[Size] | None = None,
        by: Callable[[], None] | None = None,
    ) -> None:
        """Copy an operand into `target`, or a window of it, if the rules say so. `by` can do it."""
        if self.types.is_moved(source):
            self.buffer(source)  # It must be filled, also if it lies in `target`.
        is_laid_out = not self._laid_out.isdisjoint(self.decisions.there_unless.get(source.id, ()))
        if (source.id, "move") not in self.decisions.copy and not is_laid_out:
            return
        buffer = self.buffer(source)
        if window is not None:
            if target.type.strided is None:
                message = f"a buffer of type '{target.type}' has no windows"
                raise self._outline.error(source.op, message)
            target = self.memory.subview(
                target, self.computed(window), self.types.operand(source).shape
            )
        cause: Cause = "layout" if is_laid_out else "move"
        self._copy(buffer, target, cause, source.op, source.id, by)

    def stage(self, use: Use) -> None:
        """Copy an operand aside if the rules say so. The op then takes that copy."""
        if (use.id, "staging") in self.decisions.copy:
            buffer = self.buffer(use)
            type = buffer.type.with_identity_layout()
            self._buffers[use] = self._duplicate(buffer, type, "staging", use.op, use.id)

    def _allocate_like(
        self, source: Buffer, type: MemRef, cause: Cause, op: Op, subject: int
    ) -> Buffer:
        has_table = self.memory.ranked(source).type.shape is None
        self.costs.append(Cost("allocation", cause, op.id, subject, type, source.type, has_table))
        return self.memory.allocate_like(source, type)

    def _copy(
        self,
        source: Buffer,
        target: Buffer,
        cause: Cause,
        op: Op,
        subject: int,
        by: Callable[[], None] | None = None,
    ) -> None:
        self.costs.append(Cost("copy", cause, op.id, subject, target.type, source.type))
        if by:
            by()
        else:
            self.memory.copy(source, target)

    def _duplicate(
        self, source: Buffer, type: MemRef, cause: Cause, op: Op, subject: int
    ) -> Buffer:
        target = self._allocate_like(source, type, cause, op, subject)
        self._copy(source, target, cause, op, subject)
        return target

    # The buffers of results.

    def allocate(self, value: Value, sizes: Sequence[Index] | None = None) -> Buffer:
        """Return the memory for a result that is `model_allocates`."""
        return self.storage.buffer(value.id, None if sizes is None else lambda: sizes)

    @contextmanager
    def dense_results(
        self, op: Op, results: Sequence[tuple[Value, Buffer]]
    ) -> Iterator[list[ir.Value]]:
        """Give an op that needs the identity layout its results' buffers, or stand-ins for them."""
        dense = []
        for value, buffer in results:
            type = buffer.type.with_identity_layout()
            if can_cast(buffer.type, type):
                dense.append((self.memory.cast(buffer, type), False))
            else:
                dense.append((self._allocate_like(buffer, type, "layout", op, value.id), True))
        yield [buffer.handle for buffer, _ in dense]
        for (value, buffer), (own, is_stand_in) in zip(results, dense, strict=True):
            if is_stand_in:
                self._copy(own, buffer, "layout", op, value.id)

    def snapshot(self, value: Value, buffer: Buffer) -> Buffer:
        """Return `buffer`, or a copy of it if `value` must not see it change."""
        if (value.id, "snapshot") not in self.decisions.copy:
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

    # Replacing ops.

    def recreate(self, op: Op) -> None:
        """Emit `op` on the buffers of its operands, without its tensor results."""
        operands, old = op.operands(), op.handle
        for use in op.uses:
            operands[use.index] = self.buffer(use).handle
        kept = []
        if len(old.results) > len(op.results):
            dropped = {result.index for result in op.results}
            kept = [result for k, result in enumerate(old.results) if k not in dropped]
        types = [result.type for result in kept]
        new = self.build.create(op.name, operands, types, op.attributes(), len(old.regions))
        move_regions(old, new)
        for index, result in enumerate(kept):
            result.replace_all_uses_with(new.results[index])

    def replace(self, op: Op, *results: Buffer | ir.Value) -> None:
        """Erase `op`. Its tensor results, or else its one other result, become `results`."""
        if not op.results and results:
            assert not isinstance(results[0], Buffer)
            op.handle.result.replace_all_uses_with(results[0])
        for value, result in zip(op.results, results, strict=False):
            if not isinstance(result, Buffer):
                result = self.memory.whole(result, self.types.of(value))
            self.define(value, result)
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


class OpModel(TypedModel):
    """What one kind of op does to buffers, and how it is written on memrefs."""

    sealed = False
    """Whether the op's region admits no other ops, so that they are emitted in front of it."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        """Emit the op on memrefs. `rewriter.buffer` has already copied what is not in place."""
        raise NotImplementedError

    def scalar(self, op: Op, rewriter: Rewriter) -> ir.Value:
        """Return the element of a result that is `model_uniform`."""
        raise NotImplementedError

    def target(self, source: Use, rewriter: Rewriter) -> Buffer:
        """Return the memory that the op copies `source` into, if that is `model_target`."""
        raise NotImplementedError
