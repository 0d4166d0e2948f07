"""The memref type of every tensor value, found before anything is emitted.

Loops and recursion make types depend on each other, so this is a fixed point: a value starts out
unknown, and a join only ever loses static strides.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

from bufferize.analysis.relations import Rows
from bufferize.datalog import numbers
from bufferize.emit.converter import TypeConverter
from bufferize.emit.decisions import Decisions
from bufferize.emit.model import model_of
from bufferize.facts import Model, result_shape
from bufferize.ir.layouts import cast_type, common_type, reshapes
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.outline import Outline
from bufferize.ir.shapes import Shapes, Size
from bufferize.ir.types import MemRef, Shape
from bufferize.ir.window import Window
from bufferize.support.memo import Memo


class BufferTypes:
    """While types are being found, the methods return None for what is not known yet."""

    def __init__(
        self, outline: Outline, facts: Rows, decisions: Decisions, converter: TypeConverter
    ) -> None:
        self.outline = outline
        self.decisions = decisions
        self.converter = converter
        self.values = {value.id: value for value in outline.values}
        self.uses = {use.id: use for op in outline.ops for use in op.uses}
        self.windowed = {use for use, _ in facts.get("model_window", ())}
        self.memo: Memo = {}
        """What models have worked out once for all operands of an op."""
        self._sources: defaultdict[int, list[Use]] = defaultdict(list)
        for relation in ("model_updates", "model_view", "model_forwards"):
            for use, value in numbers(facts.get(relation, ())):
                self._sources[value].append(self.uses[use])
        updates = numbers(facts.get("model_updates", ()))
        updated = {value: self.uses[use].value for use, value in updates}
        self.shapes = Shapes(outline, updated, result_shape)
        self._results = {use: self.values[value] for use, value in updates}
        views = numbers(facts.get("model_view", ()))
        self._views = {use: self.values[view] for use, view in views}
        self._types: dict[Value, MemRef] = {}
        self._readers: defaultdict[Value, set[int]] = defaultdict(set)
        self._reader = 0
        self._solve([v.id for v in outline.values if v.id not in decisions.value_opaque])

    def of(self, value: Value) -> MemRef:
        """Return the final type of a value's buffer."""
        type = self.known(value)
        assert type is not None
        return type

    def known(self, value: Value) -> MemRef | None:
        """Return the type of a value's buffer as far as it is known."""
        if value.id in self.decisions.value_opaque and value not in self._types:
            self._types[value] = self.converter.unknown(value)
        if self._reader:
            self._readers[value].add(self._reader)
        return self._types.get(value)

    def operand(self, use: Use) -> Value:
        """Return the value whose buffer `use` takes."""
        redirected = self.decisions.use_substituted.get(use.id)
        return use.value if redirected is None else self.values[redirected]

    def source_of(self, value: Value) -> Use:
        """Return the operand that `value` is a view or an update of."""
        return self._sources[value.id][0]

    def op_of(self, site: int) -> Op:
        op = self.uses[site].op if site in self.uses else self.values[site].op
        assert op is not None
        return op

    def like(self, site: int) -> Value:
        """Return the value whose type and shape a site has."""
        if site in self.values:
            return self.values[site]
        use = self.uses[site]
        if site in self._views and model_of(use.op, TypedModel).copies_window:
            return self._views[site]
        return self.operand(use)

    def window(self, source: int) -> Window[Size] | None:
        """Return the window of its host that a granted wish is for. None is all of it."""
        use, kind = self.uses[source], self.decisions.place[self.decisions.guest[source]].kind
        return model_of(use.op, TypedModel).window(use, self) if kind in ("move", "embed") else None

    def window_shape(self, source: int) -> Shape:
        return self.operand(self.uses[source]).shape

    def is_moved(self, use: Use) -> bool:
        """Say whether `use` has a buffer of its own."""
        return use.id in self.decisions.use_allocates

    def of_operand(self, use: Use) -> MemRef | None:
        """Return the type of the operand's own buffer."""
        return self.known(self.operand(use))

    def of_use(self, use: Use) -> MemRef | None:
        """Return the type of the buffer that the op works on."""
        type = self.of_operand(use)
        if type is None or not self.is_moved(use):
            return type
        return self.of_site(use.id, type.with_identity_layout())

    def of_site(self, site: int, fresh: MemRef) -> MemRef | None:
        """Return the type of the memory that a new buffer is given, which would else be `fresh`."""
        decisions = self.decisions
        if site in decisions.site_takes:
            return self.of_use(self.uses[decisions.site_takes[site]])
        if site not in decisions.place:
            return fresh
        place = self.of_place(decisions.place[site].source)
        if place and decisions.place[site].is_reshaped:
            return reshapes(place, fresh.shape or ())[-1].type
        return place and cast_type(place, fresh.shape)

    def of_place(self, source: int) -> MemRef | None:
        """Return the type of the place of a granted wish, with the shape of its operand."""
        whole, shape = self._of_host(source), self.operand(self.uses[source]).type.shape
        if whole and (window := self.window(source)):
            whole = window.type_in(whole, self.window_shape(source))
        return whole and cast_type(whole, shape)

    def _of_host(self, source: int) -> MemRef | None:
        decisions, use = self.decisions, self.uses[source]
        _, kind, host, _ = decisions.place[decisions.guest[source]]
        if kind == "target":
            return model_of(use.op, TypedModel).target_type(use, self)
        if kind != "yield":
            # An op's result has the type of its destination, which spares a walk along the chain.
            is_result = kind == "overwrite"
            if host in self.values or is_result:
                return self.known(self._results[host] if is_result else self.values[host])
            return self.of_use(self.uses[host])
        how, dropped, _ = decisions.rotation[host]
        carried = self.known(self.values[dropped])
        if carried is None or how == "carried":
            return carried
        fresh = carried.with_identity_layout()
        return fresh if how == "alternating" else common_type(carried, fresh)

    def common(self, uses: Iterable[Use]) -> MemRef | None:
        """Return a type that the buffers of all `uses` can be cast to."""
        types = [type for use in uses if (type := self.of_use(use))]
        return reduce(common_type, types) if types else None

    def inherited(self, value: Value) -> MemRef | None:
        """Return the type that `value` gets from its sources, or else that of a new buffer."""
        sources = self._sources.get(value.id)
        if (space := self.decisions.branch_shared.get(value.id)) is not None:
            assert value.op is not None
            return self.of_site(
                value.id, self.converter.in_space(value.tensor, space or None, value.op)
            )
        if not sources:
            return self.of_site(value.id, self._fresh(value))
        type = self.common(sources)
        if type is None or value.id in self.decisions.value_snapshot:
            return type and type.with_identity_layout()
        before = self._types.get(value) if len(sources) > 1 else None
        return common_type(before, type) if before else type

    def _fresh(self, value: Value) -> MemRef:
        return self.converter.fresh(value.tensor, value.op or value.block.region.op)

    def _guess(self, op: Op, value: Value) -> MemRef:
        """Start a circle of types: an endless recursion, or a host that is like its own guest."""
        space = self.decisions.value_space.get(value.id)
        return self.converter.in_space(value.tensor, space, op) if space else self._fresh(value)

    def _solve(self, pending: list[int]) -> None:
        unsettled, queued = pending[::-1], set(pending)
        while pending or unsettled:
            self._reader = heapq.heappop(pending) if pending else unsettled.pop()
            value, is_stuck = self.values[self._reader], self._reader not in queued
            if is_stuck and value in self._types:
                continue
            queued.discard(value.id)
            op = value.op or value.block.region.op
            type = self._guess(op, value) if is_stuck else self._infer(op, value)
            if type is not None and type != self._types.get(value):
                self._types[value] = type
                for reader in self._readers[value] - queued:
                    queued.add(reader)
                    heapq.heappush(pending, reader)
        self._reader = 0
        self._readers.clear()

    def _infer(self, op: Op, value: Value) -> MemRef | None:
        if op.uses and (source := self.decisions.place_view.get(op.uses[0].id)):
            return self.of_place(source)
        is_inner_argument = value.op is None and value.block is not value.block.region.blocks[0]
        return (
            self.inherited(value)
            if is_inner_argument
            else model_of(op, TypedModel).buffer_type(op, value, self)
        )


class TypedModel(Model):
    """What `BufferTypes` asks of an op's model. `rewriter.OpModel` adds the rewrite."""

    copies_window = False
    """Whether a view that is out of place copies only what it shows, and not its operand."""

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        """Return the memref type of a result or block argument, or None if it is not known yet."""
        return types.inherited(value)

    def target_type(self, source: Use, types: BufferTypes) -> MemRef:
        """Return the type of the memory that `OpModel.target` gives."""
        raise NotImplementedError

    def window(self, source: Use, types: BufferTypes) -> Window[Size] | None:
        """Return where the op puts an operand that it moves or embeds. None is the whole."""
        return None
