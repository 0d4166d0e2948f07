"""Ops that become several, such as a loop nest. Their buffers are checked, and not their loops."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from bufferize.ir import ops
from bufferize.ir.nodes import Op, Value
from bufferize.verifier import buffers, memory, twins
from bufferize.verifier.scalars import is_shaped
from bufferize.verifier.trace import Buffer, Place, Tensor, Version
from bufferize.verifier.walk import Walk


class _Touch(NamedTuple):
    buffer: Buffer
    value: Value
    is_stored: bool


class Expansion:
    """Collects the ops of the output that stand for the source's `op`."""

    def __init__(self, walk: Walk, op: Op) -> None:
        self._walk = walk
        self._op = op
        self._touched: dict[Place, _Touch] = {}
        self._results: list[Value] = []
        self._added: list[Op] = []

    def note(self, op: Op) -> None:
        """Remember the results of an op, which may be those of the source's."""
        self._results += op.results

    def add(self, op: Op) -> None:
        walk, pending = self._walk, [op]
        self._added.append(op)
        while pending:
            inner = pending.pop()
            accessed = ops.accesses(inner.handle) or {}
            for use in inner.uses:
                buffer = walk.output.get(use.value)
                if isinstance(buffer, Buffer) and inner.name not in ops.SHAPE_QUERIES:
                    known = self._touched.get(buffer.place)
                    is_stored = accessed.get(use.index, False) or bool(known and known.is_stored)
                    self._touched[buffer.place] = _Touch(buffer, use.value, is_stored)
            pending += reversed([o for r in inner.regions for b in r.blocks for o in b.ops])
        walk.trace.tick()
        for result in op.results:
            if is_shaped(result.type):
                root = walk.root("unknown", result).place.root
                for place in self._touched:
                    walk.trace.typed.root_within.append((root, place))
            else:
                walk.output[result] = walk.fresh()
        self.note(op)

    def finish(self) -> None:
        walk, op = self._walk, self._op
        if op.name == "tensor.from_elements":
            self._check_elements()
        if (effects := walk.programs.effects(op)) is None:
            raise walk.mismatch("no model says what this op does to buffers")
        roles, taken = twins.Roles({}, {}), set[Place]()
        known = {*effects.updates.values(), *effects.aliases}
        new = [r for r in op.results if twins.is_tensor(r) and r.index not in known]
        for k in (*effects.updates, *sorted(effects.reads - effects.updates.keys())):
            version = walk.tensor(op.uses[k].value).version if k in effects.reads else None
            is_written = k in effects.updates
            roles.operands[k] = self._choose(op.uses[k].value, version, is_written, taken)
            walk.same_shape(walk.tensor(op.uses[k].value).shape, roles.operands[k].shape)
        for result in new:
            roles.results[result.index] = self._choose(result, None, True, taken)
        twins.compute(walk, op, effects, roles)
        written = {b.place for k, b in roles.operands.items() if k in effects.updates}
        written |= {buffer.place for buffer in roles.results.values()}
        for place, touch in self._touched.items():
            if place not in written and (touch.is_stored or place not in taken):
                buffers.write(walk, touch.buffer)
        for result in reversed(op.results):
            if not twins.is_tensor(result) or result.index in effects.aliases:
                self._pair_result(result)

    def _check_elements(self) -> None:
        walk, indices = self._walk, product(*map(range, self._op.results[0].static_shape))
        stores = [each for each in self._added if each.name == "memref.store"]
        stored = {tuple(walk.terms(each, 2)): walk.term(each.uses[0].value) for each in stores}
        is_plain = len(stores) == len(self._added) and len(self._touched) == 1
        if not is_plain or stored != dict(zip(indices, walk.terms(self._op), strict=True)):
            raise walk.mismatch("the output does not store each element in its place")

    def _choose(
        self, value: Value, version: Version | None, is_written: bool, taken: set[Place]
    ) -> Buffer:
        def merit(touch: _Touch) -> tuple[bool, ...]:
            place, type = touch.buffer.place, touch.value.type
            holds = version is not None and self._walk.may_hold(place, version)
            is_alike = type.shape == value.type.shape
            return touch.is_stored == is_written, holds, place not in taken, is_alike

        fitting = [t for t in self._touched.values() if t.value.type.element == value.type.element]
        if not fitting:
            raise self._walk.mismatch("the output has no buffer for an operand of this op")
        buffer = max(fitting, key=merit).buffer
        taken.add(buffer.place)
        return buffer

    def _pair_result(self, result: Value) -> None:
        walk, is_view = self._walk, is_shaped(result.type)
        for value in reversed(self._results):
            if is_shaped(value.type) if is_view else value.type == result.type:
                self._results.remove(value)
                if not is_view:
                    walk.source[result] = walk.term(value)
                    return
                buffer, version = walk.buffer(value), Version(walk.trace.tick())
                walk.source[result] = Tensor(version, buffer.shape)
                memory.holds(walk, version, buffer.place)
                return
