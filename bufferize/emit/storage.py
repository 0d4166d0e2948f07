"""Give each new buffer the memory that the storage rules chose for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Protocol

from bufferize.datalog import numbers, pairs
from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.decisions import Decisions
from bufferize.emit.emitter import Buffer, Emitter
from bufferize.emit.ledger import Cause, Cost
from bufferize.emit.pooling import Pools
from bufferize.ir.bindings import ir, items
from bufferize.ir.builder import Builder, Index, move_regions, segment_sizes
from bufferize.ir.layouts import cast_type
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.shapes import Size
from bufferize.ir.types import MemRef, guessed_bytes
from bufferize.ir.window import Window


class _Rewriter(Protocol):
    """What `Storage` needs of the `Rewriter` that owns it."""

    build: Builder
    costs: list[Cost]
    decisions: Decisions
    memory: Emitter
    types: BufferTypes

    def buffer(self, use: Use) -> Buffer: ...
    def computed(self, window: Window[Size]) -> Window[Index]: ...
    def exists(self, value: Value) -> bool: ...
    def holder(self, value: Value) -> Buffer: ...
    def sizes(self, value: Value) -> list[Index]: ...
    def target(self, source: Use) -> Buffer: ...


class Storage:
    """A site is the id of a use or a value that needs a new buffer."""

    def __init__(self, rewriter: _Rewriter) -> None:
        self._rewriter = rewriter
        self._types = types = rewriter.types
        self._decisions = decisions = rewriter.decisions
        self._buffers: dict[int, Buffer] = {}
        self._places: dict[int, Buffer] = {}
        loops = {op.id: (op.block.id, op.end) for op in types.outline.ops[1:] if op.regions}
        lifetimes = numbers(decisions.rows["lifetime"])
        sizes = {site: guessed_bytes(types.like(site).type) for site, *_ in lifetimes}
        self.pools = Pools(decisions.rows, loops, sizes, pairs(decisions.rows["site_destination"]))
        self._early: defaultdict[int, list[int]] = defaultdict(list)
        for site, loop in self.pools.before.items():
            self._early[loop].append(site)
        for site in decisions.branch_shared:
            self._early[types.op_of(site).id].append(site)
        self._saved: defaultdict[int, list[Use]] = defaultdict(list)
        for use, first in decisions.saved_early.items():
            self._saved[first].append(types.uses[use])
        self._rotated: defaultdict[Op, list[int]] = defaultdict(list)
        for site, place in decisions.place.items():
            if place.kind == "yield" and decisions.rotation[place.host].how != "carried":
                self._rotated[types.uses[place.host].op].append(site)

    def buffer(self, site: int, sizes: Callable[[], Sequence[Index]] | None = None) -> Buffer:
        """Return the memory of `site`. `sizes` is for a result whose model has no `shape`."""
        chain = [site]  # Hosts nest deeper than Python's calls, so the outermost goes first.
        while chain[-1] not in self._buffers and (host := self._host(chain[-1])):
            chain.append(host)
        for link in reversed(chain):
            if link not in self._buffers:
                self._buffers[link] = self._find(link, sizes if link == site else None)
        return self._buffers[site]

    def _host(self, site: int) -> int | None:
        """Return the site that `site` lies in, if it does."""
        _, kind, host, _ = self._decisions.place.get(site, (0, "", 0, False))
        if kind == "move":
            first = self._destination(self._types.uses[host])[-1]
            return first.id if self._types.is_moved(first) else None
        return host if kind in ("embed", "arm", "overwrite") else None

    def _destination(self, write: Use) -> list[Use]:
        """Return the uses from `write` back to the first whose buffer exists or is its own."""
        types, links = self._types, [write]
        while not types.is_moved(links[-1]) and not self._rewriter.exists(types.operand(links[-1])):
            links.append(types.source_of(types.operand(links[-1])))
        return links

    def _find(self, site: int, sizes: Callable[[], Sequence[Index]] | None) -> Buffer:
        rewriter, decisions = self._rewriter, self._decisions
        if site in decisions.site_takes:
            return rewriter.buffer(self._types.uses[decisions.site_takes[site]])
        if site in self.pools.owner:
            return self.buffer(self.pools.owner[site])
        if site not in decisions.place:
            return self._allocate(site, "operand" if site in self._types.uses else "result", sizes)
        place, like = self.place(decisions.place[site].source), self._types.like(site)
        if decisions.place[site].is_reshaped:
            return rewriter.memory.reshape(place, like.shape)
        return rewriter.memory.cast(place, cast_type(place.type, like.type.shape))

    def _allocate(
        self, site: int, cause: Cause, sizes: Callable[[], Sequence[Index]] | None = None
    ) -> Buffer:
        like = self._types.like(site)
        return self._new(site, cause, like, self._types.of(like).with_identity_layout(), sizes)

    def _new(
        self,
        site: int,
        cause: Cause,
        like: Value,
        type: MemRef,
        sizes: Callable[[], Sequence[Index]] | None = None,
    ) -> Buffer:
        rewriter = self._rewriter
        cost = Cost("allocation", cause, self._types.op_of(site).id, site, type)
        if type.shape is None:
            # A new result has the shape of its op's operand.
            use = self._types.uses.get(site) or self._types.op_of(site).uses[0]
            source = rewriter.memory.ranked(rewriter.holder(self._types.operand(use)))
            rewriter.costs.append(cost._replace(has_table=source.type.shape is None))
            return rewriter.memory.allocate_like(source, type)
        rewriter.costs.append(cost)
        return rewriter.memory.allocate(type, sizes() if sizes else rewriter.sizes(like))

    def place(self, source: int) -> Buffer:
        """Return the place of a granted wish, with the shape of its operand."""
        if source not in self._places:
            use, memory = self._types.uses[source], self._rewriter.memory
            whole, shape = self._whole(source), self._types.operand(use).type.shape
            if window := self._types.window(source):
                whole = memory.subview(
                    whole, self._rewriter.computed(window), self._types.window_shape(source)
                )
            self._places[source] = memory.cast(whole, cast_type(whole.type, shape))
        return self._places[source]

    def _whole(self, source: int) -> Buffer:
        rewriter, types, decisions = self._rewriter, self._types, self._decisions
        _, kind, host, _ = decisions.place[decisions.guest[source]]
        if kind == "move":
            *later, first = self._destination(types.uses[host])
            whole = (
                rewriter.buffer(first)
                if types.is_moved(first)
                else rewriter.holder(types.operand(first))
            )
            for link in (first, *reversed(later))[:-1]:
                if link.op.name == "tensor.extract_slice":
                    window = rewriter.computed(Window.of(link.op))
                    whole = rewriter.memory.subview(whole, window, link.op.results[0].shape)
            return whole
        if kind == "yield":
            return rewriter.holder(types.values[decisions.rotation[host].dropped])
        if kind == "target":
            return rewriter.target(types.uses[source])
        return self.buffer(host)

    def before_op(self, op: Op) -> None:
        """Make the buffers that the regions of `op` share, and let a loop carry its spares."""
        for site in self._early.get(op.id, ()):
            self.buffer(site)
        for use in self._saved.get(op.id, ()):
            self._rewriter.buffer(use)
        inits: list[ir.Value] = []
        yields: list[ir.Value] = []
        for site in self._rotated.get(op, ()):
            self._carry_spares(site, inits, yields)
        if inits:
            self._extend_loop(op, inits, yields)

    def _carry_spares(self, site: int, inits: list[ir.Value], yields: list[ir.Value]) -> None:
        memory, build, types = self._rewriter.memory, self._rewriter.build, self._types
        source, _, init, _ = self._decisions.place[site]
        how, dropped, length = self._decisions.rotation[init]
        carried, type = types.values[dropped], types.of_place(source)
        assert type is not None
        like = types.like(site) if None in carried.shape else carried
        count = 1 if how == "swapped" else length + 1
        spares = [self._new(site, "spare", like, type.with_identity_layout()) for _ in range(count)]
        inits += [memory.cast(spare, type).handle for spare in spares]
        body = carried.block.handle
        arguments = [body.add_argument(build.type(type), build.location) for _ in spares]
        yields += [carried.handle] if how == "swapped" else [*arguments[1:], arguments[0]]
        self._places[source] = memory.whole(arguments[0], type)

    def _extend_loop(self, op: Op, inits: list[ir.Value], yields: list[ir.Value]) -> None:
        build, old, attributes = self._rewriter.build, op.handle, op.attributes()
        if groups := op.integers("operandSegmentSizes"):
            attributes["operandSegmentSizes"] = segment_sizes(*groups[:-1], groups[-1] + len(inits))
        types = [*old.results.types, *(init.type for init in inits)]
        op.handle = build.create(
            op.name, [*op.operands(), *inits], types, attributes, len(op.regions)
        )
        move_regions(old, op.handle)
        for index, result in enumerate(items(old.results)):
            result.replace_all_uses_with(op.handle.results[index])
        for value in op.results:
            value.handle = op.handle.results[value.index]
        old.erase()
        *tests, body = (region.blocks[0] for region in op.regions)
        for test in tests:
            passed = [test.handle.add_argument(init.type, build.location) for init in inits]
            self._append_operands(test.ops[-1], passed)
        self._append_operands(body.ops[-1], yields)
        build.before(op.handle)

    def _append_operands(self, terminator: Op, operands: list[ir.Value]) -> None:
        build, old = self._rewriter.build, terminator.handle
        build.before(old)
        terminator.handle = build.create(terminator.name, [*terminator.operands(), *operands])
        old.erase()
