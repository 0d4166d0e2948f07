"""Give each new buffer the memory that the storage rules chose for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from bufferize.emit.emitter import Buffer
from bufferize.emit.ledger import Cause, Cost
from bufferize.ir.arithmetic import computed_before
from bufferize.ir.bindings import Handle, items
from bufferize.ir.builder import Index, move_regions, segment_sizes
from bufferize.ir.layouts import cast_type
from bufferize.ir.nodes import Op, Use, Value
from bufferize.models import model_of
from bufferize.models.window import Window

if TYPE_CHECKING:
    from bufferize.emit.rewriter import Rewriter


class Storage:
    """A site is the id of a use or a value that needs a new buffer."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._types = rewriter.types
        self._decisions = rewriter.decisions
        self._current = 0
        self._buffers: dict[int, Buffer] = {}
        self._hoisted: defaultdict[int, list[int]] = defaultdict(list)
        for site, loop in self._decisions.site_hoisted.items():
            self._hoisted[loop].append(site)
        self._rotated: defaultdict[Op, list[int]] = defaultdict(list)
        for site, (init, _) in self._decisions.site_rotates.items():
            self._rotated[self._types.uses[init].op].append(site)

    def buffer(self, site: int, sizes: Callable[[], Sequence[Index]] | None = None) -> Buffer:
        """Return the memory of `site`. `sizes` is needed only if the rules know nothing of them."""
        chain = [site]  # Hosts nest deeper than Python's calls, so the outermost goes first.
        while chain[-1] not in self._buffers and (host := self._embedding_host(chain[-1])):
            chain.append(host)
        for link in reversed(chain):
            if link not in self._buffers:
                self._buffers[link] = self._find(link, sizes if link == site else None)
        return self._buffers[site]

    def _embedding_host(self, site: int) -> int | None:
        """Return the new value, such as a concat, that `site` is placed in."""
        source, host = self._decisions.site_placed.get(site, (0, 0))
        value = self._types.values.get(host)
        return host if value and value.op is self._types.uses[source].op else None

    def _find(self, site: int, sizes: Callable[[], Sequence[Index]] | None) -> Buffer:
        rewriter, decisions, uses = self._rewriter, self._decisions, self._types.uses
        if site in decisions.site_overwrites:
            return rewriter.buffer(uses[decisions.site_overwrites[site]])
        if site in decisions.site_reuses:
            return self.buffer(decisions.site_reuses[site])
        if site in decisions.site_placed:
            return self._placed(site, *decisions.site_placed[site])
        if site in decisions.site_rotates:
            return rewriter.holder(self._types.carried[decisions.site_rotates[site][0]])
        return self._allocate(site, "operand" if site in uses else "result", sizes)

    def _like(self, site: int) -> tuple[Op, Value]:
        """Return the op of `site`, and the value whose type it has."""
        if use := self._types.uses.get(site):
            return use.op, self._types.operand(use)
        value = self._types.values[site]
        assert value.op is not None
        return value.op, value

    def _allocate(
        self, site: int, cause: Cause, sizes: Callable[[], Sequence[Index]] | None = None
    ) -> Buffer:
        rewriter, (op, like) = self._rewriter, self._like(site)
        type = self._types.of(like).with_identity_layout()
        rewriter.costs.append(Cost("allocation", cause, op.id, site, type))
        if sizes and type.shape is not None:
            return rewriter.memory.allocate(type, sizes())
        blank = self._types.values.get(self._decisions.site_sized_by.get(site, 0))
        if blank is not None and blank.op is not None:
            given = self._available(model_of(blank.op).sizes(blank.op, rewriter))
            ranked = type._replace(shape=blank.type.shape) if type.shape is None else type
            return rewriter.memory.cast(rewriter.memory.allocate(ranked, given), type)
        if type.shape is None:
            return rewriter.memory.allocate_like(rewriter.holder(like), type)
        return rewriter.memory.allocate(type, rewriter.sizes(like))

    def _placed(self, site: int, source_id: int, host: int) -> Buffer:
        rewriter, source = self._rewriter, self._types.uses[source_id]
        model, shape = model_of(source.op), self._like(site)[1].type.shape
        if host in self._types.uses:
            whole = rewriter.buffer(self._types.uses[host])
        elif value := self._types.values.get(host):
            whole = self.buffer(host) if value.op is source.op else rewriter.holder(value)
        else:
            whole = rewriter.memory.named(model.target(source.op))
        window = model.window(source.op, source, self._types)
        if window is None:
            return rewriter.memory.cast(whole, cast_type(whole.type, shape))
        view = rewriter.memory.subview(whole, Window(*map(self._available, window)), shape)
        return view._replace(place=window.place_in(whole.place, whole.type.shape))

    def _available(self, indices: Sequence[Index]) -> tuple[Index, ...]:
        """Return `indices`, computed here if the source computes them later."""
        outline, build = self._types.outline, self._rewriter.build
        return tuple(computed_before(outline, build, index, self._current) for index in indices)

    def before_op(self, op: Op) -> None:
        """Allocate what was taken out of the loop `op`, and let it carry its spare buffers."""
        self._current = op.id
        for site in self._hoisted.get(op.id, ()):
            self.buffer(site)
        inits: list[Handle] = []
        yields: list[Handle] = []
        for site in self._rotated.get(op, ()):
            init, how = self._decisions.site_rotates[site]
            if how != "carried":
                self._carry_spares(site, self._types.uses[init], how, inits, yields)
        if inits:
            self._extend_loop(op, inits, yields)

    def _carry_spares(
        self, site: int, init: Use, how: str, inits: list[Handle], yields: list[Handle]
    ) -> None:
        memory, build = self._rewriter.memory, self._rewriter.build
        carried = self._types.carried[init.id]
        spares = [self._allocate(site, "spare") for _ in range(1 if how == "swapped" else 2)]
        type = self._types.of(carried) if how == "swapped" else spares[0].type
        inits += [memory.cast(spare, type).handle for spare in spares]
        body = carried.block.handle
        arguments = [body.add_argument(build.type(type), build.location) for _ in spares]
        yields += [carried.handle] if how == "swapped" else arguments[::-1]
        self._buffers[site] = memory.whole(arguments[0], type)

    def _extend_loop(self, op: Op, inits: list[Handle], yields: list[Handle]) -> None:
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

    def _append_operands(self, terminator: Op, operands: list[Handle]) -> None:
        build, old = self._rewriter.build, terminator.handle
        build.before(old)
        terminator.handle = build.create(terminator.name, [*terminator.operands(), *operands])
        old.erase()
