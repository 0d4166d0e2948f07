"""The structured ops of the `linalg` dialect, in one model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.attributes import Access, is_used, payload, read_access, terminator
from bufferize.ir.bindings import indexing_maps, ir
from bufferize.ir.layouts import cast_type, reshapes, transposed_type, viewable
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.types import MemRef
from bufferize.support.memo import table


class _Maps(NamedTuple):
    """The indexing maps of an op. Operands with equal maps have equal numbers in `classes`."""

    accesses: tuple[Access, ...]
    classes: tuple[int, ...]


def _visits_each_once(access: Access) -> bool:
    return None not in access.dims and sorted(access.dims) == list(range(access.loops))  # type: ignore[type-var]


def _overwrites_all(op: Op, use: Use, maps: _Maps) -> bool:
    """Say whether the loops surely store to every element of the destination `use`."""
    access, shape = maps.accesses[use.index], use.value.shape
    dims = [dim for dim in access.dims if dim is not None]
    fixed = [k for k, dim in enumerate(access.dims) if dim is None]
    if len(set(dims)) < len(dims) or any(k not in access.zeros or shape[k] != 1 for k in fixed):
        return False
    # A loop that does not index the destination may run zero times, and then nothing is stored.
    running = {
        dim
        for other in op.uses
        for dim, size in zip(maps.accesses[other.index].dims, other.value.shape, strict=True)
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
        shapes = {use.index: use.value.type.shape for use in op.uses}
        if None in shapes.values() or not len(op.handle.regions):
            facts.refuse(op)
            return
        body, destinations = payload(op), self.destinations(op)
        arguments = body.arguments
        count, operands = len(arguments), tuple(shapes.items())
        loads = tuple([index < count and is_used(arguments[index]) for index in shapes])
        kind = op.name, operands, count, len(destinations), loads, _only_yields(op, body)
        key = (*kind, *op.attributes().items())
        known = table(facts.memo, _Traits)
        if (traits := known.get(key)) is None:  # Models repeat a few kinds of op many times.
            if (maps := indexing_maps(op.handle)) is None:
                facts.refuse(op)
                return
            traits = known[key] = list(_traits(op, maps, loads, kind[-1]) if maps else ())
        id_at = [use.id for use in op.uses].__getitem__
        for relation, positions in traits:
            facts.rows[relation].append(tuple(map(id_at, positions)) or (op.id,))
            if relation == "model_copies":
                facts.places(op.uses[0], None, op.results[0])
        for use, result in zip(destinations, op.results, strict=True):
            facts.writes(use, result)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        if op.uses[0].id not in types.decisions.use_relayed:
            return types.inherited(value)
        source = types.of_use(op.uses[0])
        return source and reshapes(viewable(source), value.shape)[-1].type

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source = op.uses[0]
        if source.id not in rewriter.decisions.use_relayed:
            super().rewrite(op, rewriter)
            return
        buffer = rewriter.converted(source, viewable(rewriter.buffer(source).type))
        rewriter.replace(op, rewriter.memory.reshape(buffer, op.results[0].shape))


class _Traits(dict[object, list[tuple[str, tuple[int, ...]]]]):
    """What `_traits` yields for each kind of op."""


def _only_yields(op: Op, body: ir.Block) -> bool:
    """Say whether `op` has one input and one destination, and stores what it loads."""
    if len(op.uses) != 2 or len(body.operations) != 1 or len(op.handle.operands) != 2:
        return False
    return bool(terminator(body).operands[0] == body.arguments[0])


def _traits(
    op: Op, handles: list[ir.AffineMap], loads: Sequence[bool], only_yields: bool
) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Yield facts about operands, by position in `op.uses`. One about none is about the op."""
    maps = _Maps(tuple(map(read_access, handles)), tuple(map(handles.index, handles)))
    inputs = range(len(op.uses) - len(op.results))
    for k in inputs:
        yield "model_any_strides", (k,)
    for k, use in enumerate(op.uses):
        if loads[k] or (k not in inputs and not _overwrites_all(op, use, maps)):
            yield "model_reads", (k,)
        if k not in inputs and _visits_each_once(maps.accesses[use.index]):
            alike = (j for j in inputs if maps.classes[op.uses[j].index] == maps.classes[use.index])
            yield from (("model_lockstep", (j, k)) for j in alike)
    if not inputs or not op.results:
        return
    loops = [_long(use, maps.accesses[use.index]) for use in op.uses]
    every, read, written = {dim for each in loops for dim in each}, loops[0], loops[len(inputs)]
    for k in inputs:
        if None not in every and every <= set(maps.accesses[op.uses[k].index].dims):
            yield "model_reads_once", (k,)
    if len(inputs) > 1 and len(every) > len(written):
        yield "model_heavy", ()
    if only_yields and _overwrites_all(op, op.uses[1], maps):
        source, result = (use.value.shape for use in op.uses)
        is_static = None not in (*source, *result, *every)
        if op.name == "linalg.copy":
            yield "model_copies", (0, 1)
        elif is_static and read == written and 0 not in result:
            yield "model_relays", (0, 1)
        elif is_static and set(read) < set(written):
            yield "model_broadcasts", (0, 1)


def _long(use: Use, access: Access) -> list[int | None]:
    """Return the loop of each dimension of `use` that may have several elements."""
    return [dim for dim, size in zip(access.dims, use.value.shape, strict=True) if size != 1]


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

    def scalar(self, op: Op, rewriter: Rewriter) -> ir.Value:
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
            facts.overwrites(use, result)
