"""The structured ops of the `linalg` dialect, in one model."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from bufferize.ir.attributes import (
    Access,
    is_used,
    payload,
    read_access,
    terminator,
)
from bufferize.ir.bindings import Handle, indexing_maps
from bufferize.ir.layouts import (
    cast_type,
    reshapes,
    transposed_type,
    viewable,
)
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.types import (
    MemRef,
)
from bufferize.models.base import OpModel, model
from bufferize.models.facts import OpFacts

if TYPE_CHECKING:
    from bufferize.emit.buffer_types import BufferTypes
    from bufferize.emit.rewriter import Rewriter


class _Maps(NamedTuple):
    """The indexing maps of an op. Operands with equal maps have equal numbers in `classes`."""

    accesses: tuple[Access, ...]
    classes: tuple[int, ...]


def _maps(op: Op, facts: OpFacts) -> _Maps | None:
    ranks = tuple((use.index, len(use.value.type.shape or ())) for use in op.uses)
    key = (op.name, ranks, len(op.handle.operands), *op.attributes().items())
    if key not in facts.memo:
        maps = indexing_maps(op.handle)
        facts.memo[key] = maps and _Maps(
            tuple(map(read_access, maps)), tuple(map(maps.index, maps))
        )
    return facts.memo[key] or None


def _visits_each_once(access: Access) -> bool:
    return None not in access.dims and sorted(access.dims) == list(range(access.loops))  # type: ignore[type-var]


def _overwrites_all(op: Op, use: Use, maps: _Maps) -> bool:
    """Say whether the loops surely store to every element of the destination `use`."""
    access, shape = maps.accesses[use.index], use.value.type.shape
    dims = [dim for dim in access.dims if dim is not None]
    fixed = [k for k, dim in enumerate(access.dims) if dim is None]
    if len(set(dims)) < len(dims) or any(k not in access.zeros or shape[k] != 1 for k in fixed):
        return False
    # A loop that does not index the destination may run zero times, and then nothing is stored.
    running = {
        dim
        for other in op.uses
        for dim, size in zip(maps.accesses[other.index].dims, other.value.type.shape, strict=True)
        if size
    }
    return all(dim in dims or dim in running for dim in range(access.loops))


class DestinationStyle(OpModel):
    """An op that keeps its form on memrefs, and loses its results."""

    def destinations(self, op: Op) -> list[Use]:
        """Return the operands that the results are stored in."""
        return op.uses[len(op.uses) - len(op.results) :]

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.recreate(op)
        rewriter.replace(op, *map(rewriter.buffer, self.destinations(op)))


@model("linalg.*")
class Structured(DestinationStyle):
    """Any op with indexing maps, such as `linalg.generic`, `linalg.matmul` or a convolution."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        maps = (
            _maps(op, facts) if all(use.value.type.shape is not None for use in op.uses) else None
        )
        if maps is None:
            facts.refuse(op)
            return
        arguments, destinations = payload(op).arguments, self.destinations(op)
        inputs = op.uses[: len(op.uses) - len(destinations)]
        for use in inputs:
            facts.add("model_any_strides", use)
        facts.reads(*(use for use in inputs if is_used(arguments[use.index])))
        for use, result in zip(destinations, op.results, strict=True):
            facts.updates(use, result)
            loaded = use.index < len(arguments) and is_used(arguments[use.index])
            if loaded or not _overwrites_all(op, use, maps):
                facts.reads(use)
            if _visits_each_once(maps.accesses[use.index]):
                for other in inputs:
                    if maps.classes[other.index] == maps.classes[use.index]:
                        facts.lockstep(other, use)
        if inputs and destinations:
            _describe_work(op, inputs, destinations[0], maps, facts)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        if op.uses[0].id not in types.decisions.use_relayed:
            return types.inherited(value)
        source = types.of_use(op.uses[0])
        return source and reshapes(viewable(source), value.type.shape)[-1].type

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source = op.uses[0]
        if source.id not in rewriter.decisions.use_relayed:
            super().rewrite(op, rewriter)
            return
        buffer = rewriter.converted(source, viewable(rewriter.buffer(source).type))
        rewriter.replace(op, rewriter.memory.reshape(buffer, op.results[0].type.shape))


def _describe_work(op: Op, inputs: list[Use], result: Use, maps: _Maps, facts: OpFacts) -> None:
    """State how much the op does for each element, and whether it only rearranges them."""
    accesses = [maps.accesses[use.index] for use in op.uses]
    long = {
        dim for use, access in zip(op.uses, accesses, strict=True) for dim in _long(use, access)
    }
    written = _long(result, maps.accesses[result.index])
    for use, access in zip(inputs, accesses, strict=False):
        if None not in long and long <= set(access.dims):
            facts.add("model_reads_once", use)
    if len(inputs) > 1 and len(long) > len(written):
        facts.add("model_heavy", op)
    if len(op.handle.operands) != 2 or len((body := payload(op)).operations) != 1:
        return
    if terminator(body).operands[0] != body.arguments[0] or not _overwrites_all(op, result, maps):
        return
    source, read = inputs[0], _long(inputs[0], accesses[0])
    is_static = None not in (*source.value.type.shape, *result.value.type.shape, *long)
    if op.name == "linalg.copy":
        facts.add("model_copies", source, result)
        facts.places(source, None, result.value)
    elif is_static and read == written and set(read) == long and 0 not in result.value.type.shape:
        facts.add("model_relays", source, result)
    elif is_static and set(read) < set(written):
        facts.add("model_broadcasts", source, result)


def _long(use: Use, access: Access) -> list[int | None]:
    """Return the loop of each dimension of `use` that may have several elements."""
    return [dim for dim, size in zip(access.dims, use.value.type.shape, strict=True) if size != 1]


@model("linalg.copy")
class Copy(Structured):
    """A structured op that is dropped if its operand was built in its destination."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source = op.uses[0]
        if source.id not in rewriter.decisions.wishes:
            super().rewrite(op, rewriter)
            return
        destination = rewriter.buffer(op.uses[1])
        rewriter.move(source, destination, by=lambda: rewriter.recreate(op))
        rewriter.replace(op, destination)


@model("linalg.fill")
class Fill(Structured):
    """A structured op that can be repeated in place of a copy of its result."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        super().describe(op, facts)
        if op.results and str(op.operands()[0].type) == op.results[0].type.element:
            facts.uniform(op.results[0], op.operands()[0])

    def scalar(self, op: Op, rewriter: Rewriter) -> Handle:
        return op.operands()[0]


@model("linalg.transpose")
class Transpose(Structured):
    """A structured op that becomes a view where the rules allow it."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        super().describe(op, facts)
        if len(op.uses) == 2:
            facts.add("model_transposes", *op.uses)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        if op.uses[-1].id not in types.decisions.transpose_viewed:
            return super().buffer_type(op, value, types)
        source = types.of_use(op.uses[0])
        return source and cast_type(
            transposed_type(source, op.integers("permutation")), value.type.shape
        )

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if op.uses[-1].id not in rewriter.decisions.transpose_viewed:
            super().rewrite(op, rewriter)
            return
        source = rewriter.converted(op.uses[0], viewable(rewriter.buffer(op.uses[0]).type))
        rewriter.replace(op, rewriter.memory.transpose(source, op.integers("permutation")))


@model("linalg.softmax")
class Softmax(DestinationStyle):
    """Overwrites its destination, which must be apart from its input."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(*(use for use in op.uses if use.index == 0))
        for use, result in zip(self.destinations(op), op.results, strict=True):
            facts.updates(use, result)
