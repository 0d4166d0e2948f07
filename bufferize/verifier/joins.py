"""Joins: what a block argument or a result means, given the edges that arrive at it.

A join is taken to be the buffer, and to have the sizes, that it first gets. If a later edge says
otherwise, it goes into `varying`, and the function is walked again.
"""

from __future__ import annotations

from typing import NamedTuple

from bufferize.ir.nodes import Block, Op, Value
from bufferize.verifier import buffers, memory, twins
from bufferize.verifier.scalars import is_shaped
from bufferize.verifier.terms import as_symbol, born
from bufferize.verifier.trace import Buffer, Edge, Name, Shape, Tensor, Version
from bufferize.verifier.walk import Walk

Target = Block | Op


class Arrival(NamedTuple):
    """An edge, with the source's target and the operands of both programs."""

    edge: Edge
    target: Target | None
    first: int
    source: list[Value]
    output: list[Value]


def _values(target: Target | None) -> list[Value]:
    return (
        [] if target is None else target.arguments if isinstance(target, Block) else target.results
    )


def enter(walk: Walk, target: Target, arrivals: list[Arrival], point: int) -> None:
    """Give the arguments of a block, or the results of an op, their meanings."""
    first = arrivals[0].first if arrivals else 0
    ours = _values(arrivals[0].target) if arrivals else []
    if len(ours) > len(_values(target)):
        raise walk.mismatch("the output passes fewer values on than the source")
    for value in _values(target):
        if not is_shaped(value.type):
            walk.output.setdefault(value, walk.fresh())
        else:
            _join(walk, value, [walk.buffer(a.output[value.index - first]) for a in arrivals])
    for value, twin in zip(ours, _values(target), strict=False):
        if not is_shaped(value.type):
            walk.source[value] = walk.term(twin)
        elif twins.is_tensor(value):
            inputs = [walk.tensor(a.source[value.index - first]) for a in arrivals]
            _tensor_join(walk, value, walk.buffer(twin), inputs)
        else:
            walk.source[value] = name = Name(walk.buffer(twin))
            walk.trace.add("name_joins", name, point, walk.buffer(twin).place)
    for arrival in arrivals:
        arrive(walk, target, arrival, point)


def _join(walk: Walk, value: Value, inputs: list[Buffer]) -> None:
    place, shape, _ = walk.root("join", value)
    if len({buffer.place for buffer in inputs}) == 1 and value not in walk.varying:
        place = inputs[0].place
    shapes = {buffer.shape for buffer in inputs}
    if not isinstance(shape, tuple):
        shape = shapes.pop() if len(shapes) == 1 and (value, 0) not in walk.varying else shape
    else:
        sizes = [{walk.sizes(each)[dim] for each in shapes} for dim in range(len(shape))]
        shape = tuple(
            known.pop() if len(known) == 1 and (value, dim) not in walk.varying else size
            for dim, (known, size) in enumerate(zip(sizes, shape, strict=True))
        )
    walk.output[value] = Buffer(place, shape, any(buffer.is_read_only for buffer in inputs))


def _tensor_join(walk: Walk, value: Value, buffer: Buffer, inputs: list[Tensor]) -> None:
    version, shape = Version(walk.trace.now, is_made_of_others=True), buffer.shape
    if any(v.memref for v, _ in inputs):
        version.home, version.home_name = buffer.place, Name(buffer)
    if isinstance(shape, tuple) and isinstance(given := inputs[0].shape, tuple):
        # A size that does not change keeps its name in the source.
        sizes = zip(shape, given, strict=True)
        shape = tuple(a if _is_fresh(a, version.born) else b for a, b in sizes)
    walk.source[value] = Tensor(version, shape)
    walk.seen(version, buffer.place)


def arrive(walk: Walk, target: Target, arrival: Arrival, point: int) -> None:
    """Hand the operands of an edge to `target`, which was entered at `point`."""
    edge, _, first, operands, passed = arrival
    edge.to = point
    for value, operand in zip(_values(target)[first:], passed, strict=True):
        if not is_shaped(value.type):
            if born(walk.term(value)) == edge.to:
                edge.flags[walk.term(value)] = walk.term(operand)
            continue
        (place, shape, _), given = walk.buffer(value), walk.buffer(operand)
        if place.root.born == edge.to:
            edge.places[place.root] = given.place
        elif place is not given.place:
            walk.varying.add(value)
        walk.varying.update((value, dim) for dim in _changed(shape, given.shape, edge.to))
    for value, ours, theirs in zip(_values(arrival.target)[first:], operands, passed, strict=False):
        _hand_on(walk, edge, value, ours, theirs)


def _hand_on(walk: Walk, edge: Edge, value: Value, ours: Value, theirs: Value) -> None:
    buffer = twins.pair_operand(walk, ours, theirs)
    if buffer is None:
        return
    if not twins.is_tensor(value):
        walk.trace.add("name_from", walk.name(value), walk.name(ours).first)
        return
    join, version = walk.tensor(value).version, walk.tensor(ours).version
    edge.values[join] = version
    if join.home and version.home:
        walk.trace.add("descends", join, version)
        if join.home_name and version.home_name:
            walk.trace.add("name_from", join.home_name, version.home_name)
        if version.home is not buffer.place:
            walk.trace.add("strays", edge.start, join)


def select(walk: Walk, source: Op, output: Op) -> None:
    result = source.results[0]
    twins.pair_operand(walk, source.uses[0].value, output.uses[0].value)
    edges, buffer = buffers.select(walk, output), walk.buffer(output.results[0])
    if twins.is_tensor(result):
        _tensor_join(walk, result, buffer, [walk.tensor(u.value) for u in source.uses[1:]])
    else:
        walk.source[result] = Name(buffer)
    for edge, ours, theirs in zip(edges, source.uses[1:], output.uses[1:], strict=True):
        _hand_on(walk, edge, result, ours.value, theirs.value)


def continues(walk: Walk, value: Value, init: Tensor, inputs: dict[Edge, Version]) -> None:
    join = Version(walk.trace.now, is_made_of_others=True)
    if init.version.memref:
        memory.descends(walk, join, init.version)
    walk.source[value] = Tensor(join, init.shape)
    for edge, version in inputs.items():
        edge.values[join] = version


def _changed(shape: Shape, given: Shape, point: int) -> list[int]:
    """Return the dimensions that were taken to keep their size, and do not."""
    if isinstance(shape, tuple) and isinstance(given, tuple) and len(shape) == len(given):
        pairs = list(zip(shape, given, strict=True))
    else:
        pairs = [(shape, given)]  # type: ignore[list-item]
    return [dim for dim, (a, b) in enumerate(pairs) if a != b and not _is_fresh(a, point)]


def _is_fresh(size: Shape, point: int) -> bool:
    symbol = None if isinstance(size, tuple) else as_symbol(size)
    return symbol is not None and symbol.born == point
