"""The rewrite of one described op: hand out its buffers, and check what comes back."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bufferize.emit.emitter import Buffer
from bufferize.emit.ledger import Cause, Cost
from bufferize.emit.rewriter import Rewriter
from bufferize.extensions.effects import Fault, Summary, position
from bufferize.extensions.functions import callee_type, without_sizes
from bufferize.extensions.new_ops import is_allowed, works_on_tensors
from bufferize.ir.bindings import ir, items
from bufferize.ir.builder import Index, mixed, move_regions
from bufferize.ir.fragments import Named, all_attributes, create_like, emit_text, nested_ops
from bufferize.ir.layouts import can_cast
from bufferize.ir.nodes import Use, Value, defining_op
from bufferize.ir.types import MemRef, Shape, read_memref, read_tensor

_TO_TENSOR, _TO_BUFFER = "bufferization.to_tensor", "bufferization.to_buffer"


class Emission:
    """A slot is a tensor operand, or a result that is `new`. Each has one buffer."""

    def __init__(self, summary: Summary, rewriter: Rewriter) -> None:
        self._summary, self._op = summary, summary.op
        self._rewriter, self._build, self._memory = rewriter, rewriter.build, rewriter.memory
        self._buffers: dict[Use | Value, Buffer] = {}
        self._given: dict[Use | Value, ir.Value] = {}
        self._slots: dict[ir.Value, set[Use | Value]] = {}
        """For each value that the rewrite may use, the slots whose memory it may point into."""
        self._stands_for: dict[ir.Value, ir.Value] = {}
        """For a cast or a copy that a folded `to_buffer` has become, the memref behind it."""
        self._to_tensors: list[ir.Operation] = []
        self._results: Sequence[ir.Value] | None = None
        self._keeps_regions = False
        for use in self._op.uses:
            self._hand_out(use, rewriter.buffer(use))

    # What `Rewrite` offers.

    def buffer(self, operand: int) -> ir.Value:
        return self._given[self._summary.use(operand)]

    def scalar(self, operand: int) -> ir.Value:
        index = position(operand, len(self._op.handle.operands), "operand")
        if any(use.index == index for use in self._op.uses):
            raise Fault(f"takes operand {index} for a scalar, but it is a tensor")
        value = self._op.handle.operands[index]
        self._slots.setdefault(value, set())
        return value

    def allocate(self, number: int, sizes: Sequence[ir.Value]) -> ir.Value:
        result = self._summary.result(number)
        if result not in self._summary.new:
            raise Fault(f"allocates result {result.index}, which it does not describe as new")
        if result not in self._given:
            self._hand_out(result, self._rewriter.allocate(result, self._sizes(result, sizes)))
        return self._given[result]

    def emit(self, text: str, names: Mapping[str, Named]) -> list[ir.Value]:
        self._check_known([v for v in names.values() if not isinstance(v, ir.Type | ir.Attribute)])
        try:
            ops = emit_text(self._build, text, names)
        except ir.MLIRError as error:
            raise Fault(f"emits invalid IR: {_first_message(error)}") from None
        results: list[ir.Value] = []
        for top in ops:
            results = items(top.results)
            for op in list(nested_ops(top)):
                is_top = op == top
                if folded := self._admit(op):
                    results = folded if is_top else results
        return results

    def call(
        self, function: str, arguments: Sequence[ir.Value], results: Sequence[ir.Type]
    ) -> list[ir.Value]:
        return items(self._call(function, arguments, results, {}).results)

    def replace(self, values: Sequence[ir.Value]) -> None:
        if self._results is not None:
            raise Fault("replaces the op twice")
        if len(values) != (count := len(self._op.handle.results)):
            raise Fault(f"needs one value for each result, and gives {len(values)} for {count}")
        self._check_known(values)
        self._results = values

    # The rewrites that need no code.

    def as_op(self, name: str) -> None:
        """Emit the op again, with the buffers of new results as further operands."""
        new = create_like(self._build, self._op.handle, name, self._operands(), self._kept_types())
        move_regions(self._op.handle, new)
        self._keeps_regions = True
        if not self._op.regions:  # Else the ops inside are yet to be rewritten.
            try:
                new.verify()
            except ir.MLIRError as error:
                raise Fault(f"emits invalid IR: {_first_message(error)}") from None
        self._replace_by(new)

    def as_call(self, function: str) -> None:
        """Emit a call with the operands and results that `as_op` would give the op."""
        if any(len(region.blocks) for region in self._op.handle.regions):
            raise Fault(f"calls '{function}', which cannot be given the op's regions")
        attributes = all_attributes(self._op.handle)
        results = self._kept_types(any_size=True)
        self._replace_by(self._call(function, self._operands(), results, attributes))

    def _operands(self) -> list[ir.Value]:
        tensors = {use.index for use in self._op.uses}
        count = len(self._op.handle.operands)
        own = [self.buffer(k) if k in tensors else self.scalar(k) for k in range(count)]
        new = [result for result in self._op.results if result in self._summary.new]
        return own + [self.allocate(result.index, ()) for result in new]

    def _kept_types(self, any_size: bool = False) -> list[ir.Type]:
        """Return the types of the results that remain: views, and all that are not tensors."""
        types = dict(enumerate(self._op.handle.results.types))
        for result in self._op.results:
            if result in self._summary.viewed:
                type = self._rewriter.types.of(result)
                types[result.index] = self._build.type(without_sizes(type) if any_size else type)
            else:
                del types[result.index]
        return list(types.values())

    def _replace_by(self, new: ir.Operation) -> None:
        kept, tensors = iter(items(new.results)), {r.index: r for r in self._op.results}
        values = []
        for index in range(len(self._op.handle.results)):
            result = tensors.get(index)
            if result is None or result in self._summary.viewed:
                values.append(next(kept))
                self._slots[values[-1]] = {self._summary.viewed[result]} if result else set()
            else:
                values.append(self._given[self._summary.written.get(result, result)])
        self.replace(values)

    # Buffers.

    def _hand_out(self, slot: Use | Value, buffer: Buffer) -> None:
        self._buffers[slot] = buffer
        if self._summary.contiguous and buffer.type.shape is None:
            raise Fault("needs contiguous buffers, which an unranked tensor cannot promise")
        if self._summary.contiguous:
            type, filled = buffer.type.with_identity_layout(), slot in self._summary.read
            buffer = self._converted(buffer, type, slot, filled)
        self._given[slot] = buffer.handle
        self._slots.setdefault(buffer.handle, set()).add(slot)

    def _sizes(self, result: Value, sizes: Sequence[ir.Value]) -> list[Index]:
        shape, like = result.shape, self._summary.new[result]
        if like and not sizes:
            theirs = self._memory.sizes(self._buffers[like])
            pairs = zip(shape, theirs, strict=True)
            return [self._build.index(size) if n is None else n for n, size in pairs]
        self._check_known(sizes)
        if len(sizes) != shape.count(None) or any(str(size.type) != "index" for size in sizes):
            raise Fault(
                f"must give an index for each dynamic size of result {result.index}, "
                f"a '{result.type}', or name an operand that it is `like`"
            )
        return mixed(shape, sizes)

    def _converted(
        self, buffer: Buffer, type: MemRef, slot: Use | Value | None, filled: bool = True
    ) -> Buffer:
        """Return `buffer` as `type`: cast if that is always right, and else in new memory."""
        if can_cast(buffer.type, type):
            return self._memory.cast(buffer, type)
        self._record("allocation", slot, type, self._memory.ranked(buffer).type)
        own = self._memory.allocate_like(buffer, type)
        if filled:
            self._copy(buffer, own, slot)
        return own

    def _copy(self, source: Buffer, target: Buffer, slot: Use | Value | None) -> None:
        self._record("copy", slot, target.type, source.type)
        self._memory.copy(source, target)

    def _record(
        self,
        kind: Literal["copy", "allocation"],
        slot: Use | Value | None,
        type: MemRef,
        source: MemRef,
    ) -> None:
        op = self._op
        subject = slot or (op.uses[0] if op.uses else op.results[0])
        cause: Cause = "layout" if isinstance(subject, Use) else "result"
        has_table = kind == "allocation" and source.shape is None
        self._rewriter.costs.append(Cost(kind, cause, op.id, subject.id, type, source, has_table))

    def _check_known(self, values: Sequence[object]) -> None:
        for value in values:
            if not isinstance(value, ir.Value) or value not in self._slots:
                what = "a value" if isinstance(value, ir.Value) else repr(value)
                raise Fault(f"passes {what} where a value from this op's rewrite belongs")

    # New ops.

    def _admit(self, op: ir.Operation) -> list[ir.Value] | None:
        """Check an op that the rewrite has created. Return its results, if it folds away."""
        operands = items(op.operands)
        if op.name == _TO_TENSOR:
            self._to_tensors.append(op)
        elif op.name == _TO_BUFFER:
            owner = operands[0].owner
            if not isinstance(owner, ir.Block) and owner.operation.name == _TO_TENSOR:
                return [self._fold(op, owner.operation.operands[0])]
        elif works_on_tensors(op) and is_allowed(op, self._rewriter):
            raise Fault(f"creates '{op.name}' on tensors, which would never be analyzed")
        slots = {slot for operand in operands for slot in self._slots.get(operand, ())}
        for result in items(op.results):
            self._slots[result] = (
                slots if read_memref(result.type) or read_tensor(result.type) else set()
            )
        return None

    def _fold(self, to_buffer: ir.Operation, memref: ir.Value) -> ir.Value:
        source, target = self._memory.whole(memref), self._memory.whole(to_buffer.result)
        outside, slots = self._build.save(), self._slots.get(memref, set())
        self._build.before(to_buffer)
        slot = min(slots, key=lambda slot: slot.id, default=None)
        folded = self._converted(source, target.type, slot).handle
        self._build.restore(outside)
        to_buffer.result.replace_all_uses_with(folded)
        to_buffer.erase()
        if folded != memref:
            self._slots[folded], self._stands_for[folded] = slots, memref
        return folded

    def _call(
        self,
        function: str,
        arguments: Sequence[ir.Value],
        results: Sequence[ir.Type],
        attributes: Mapping[str, ir.Attribute],
    ) -> ir.Operation:
        self._check_known(arguments)
        results = [self._build.type(type) for type in results]
        contiguous = self._summary.contiguous
        type = callee_type(self._rewriter, self._op, function, arguments, results, contiguous)
        operands = []
        for index, (value, wanted) in enumerate(zip(arguments, type.inputs, strict=True)):
            have, want = read_memref(value.type), read_memref(wanted)
            if have and want and _fits(have, want) and can_cast(have, want):
                cast = self._memory.cast(self._memory.whole(value), want).handle
                self._slots[cast], value = self._slots[value], cast
            elif value.type != wanted:
                fits = have and want and _fits(have, want) and want.layout is None
                raise Fault(
                    f"passes '{value.type}' as argument {index} of '{function}', which takes "
                    f"'{wanted}'" + ("; describe the op as contiguous" if fits else "")
                )
            operands.append(value)
        callee = ir.FlatSymbolRefAttr.get(function, self._build.context)
        call = self._build.create(
            "func.call", operands, type.results, {**attributes, "callee": callee}
        )
        self._admit(call)
        return call

    # The end.

    def finish(self) -> None:
        """Put the results in place, and erase the op."""
        op, tensors = self._op, {result.index: result for result in self._op.results}
        if self._results is None and len(op.handle.results):
            raise Fault("leaves the op's results unreplaced; its rewrite must call `replace`")
        buffers = []
        for index, value in enumerate(self._results or ()):
            old = op.handle.results[index]
            if index in tensors:
                buffers.append(self._result_buffer(tensors[index], value))
            elif value.type != old.type:
                raise Fault(f"gives '{value.type}' for result {index}, a '{old.type}'")
            else:
                old.replace_all_uses_with(value)
        self._rewriter.replace(op, *buffers)
        if not self._keeps_regions:
            self._rewriter.drop_regions(op)
        for to_tensor in self._to_tensors:
            if next(iter(to_tensor.result.uses), None) is None:
                to_tensor.erase()

    def _result_buffer(self, result: Value, value: ir.Value) -> Buffer:
        have, want = read_memref(value.type), self._rewriter.types.of(result)
        if have is None or not _fits(have, want):
            raise Fault(f"gives '{value.type}' for result {result.index}, a '{result.type}'")
        if use := self._summary.viewed.get(result):
            if use not in self._slots[value]:
                raise Fault(f"must give a view of operand {use.index} for result {result.index}")
            if not can_cast(have, want):
                raise Fault(f"gives '{have}' for the view {result.index}, which must be a '{want}'")
            return self._memory.whole(value, have)
        slot = self._summary.written.get(result, result)
        behind = [value]
        while source := self._stands_for.get(behind[-1]) or _cast_from(behind[-1]):
            behind.append(source)
        if slot not in self._given or self._given[slot] not in behind:
            whose = f"operand {slot.index}" if isinstance(slot, Use) else "`allocate`"
            raise Fault(f"must give the buffer of {whose} for result {result.index}")
        if _uncast(value) != _uncast(self._buffers[slot].handle):  # It was copied for its layout.
            self._copy(self._memory.whole(value, have), self._buffers[slot], slot)
        return self._buffers[slot]


def _cast_from(value: ir.Value) -> ir.Value | None:
    op = defining_op(value)
    return op.operands[0] if op is not None and op.name == "memref.cast" else None


def _uncast(value: ir.Value) -> ir.Value:
    while source := _cast_from(value):
        value = source
    return value


def _fits(a: MemRef, b: MemRef) -> bool:
    """Say whether one buffer could have both types, layouts aside."""
    return a.element == b.element and _shapes_fit(a.shape, b.shape)


def _shapes_fit(a: Shape | None, b: Shape | None) -> bool:
    if a is None or b is None:
        return True
    return len(a) == len(b) and all(None in (m, n) or m == n for m, n in zip(a, b, strict=True))


def _first_message(error: ir.MLIRError) -> str:
    return str(error.error_diagnostics[0].message if error.error_diagnostics else error.message)
