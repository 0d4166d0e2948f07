"""Functions and calls. Each function is verified by itself, and the rules sum up its effects."""

from __future__ import annotations

from bufferize.ir.attributes import argument_attribute
from bufferize.ir.nodes import Op, Value
from bufferize.verifier import buffers, memory, twins
from bufferize.verifier.scalars import is_shaped
from bufferize.verifier.trace import Buffer, Name, Tensor, Version
from bufferize.verifier.walk import Walk


def _access(function: Op, index: int) -> str:
    access = argument_attribute(function, index, "bufferization.access")
    writable = argument_attribute(function, index, "bufferization.writable")
    if writable is not None and not writable.value:
        return "read"
    return "read-write" if access is None else str(access.value)


def enter(walk: Walk, source: Op, output: Op) -> None:
    """Give the arguments of a function their meanings."""
    ours, theirs = (op.regions[0].blocks[0].arguments for op in (source, output))
    if [is_shaped(v.type) for v in ours] != [is_shaped(v.type) for v in theirs]:
        raise walk.mismatch("the function has other arguments in the output")
    for value, twin in zip(ours, theirs, strict=True):
        if not is_shaped(value.type):
            walk.source[value] = walk.output[twin] = walk.fresh()
            continue
        is_writable = not twins.is_tensor(twin) and "write" in _access(source, value.index)
        kind = "unknown" if memory.is_named(value) else "argument" if is_writable else "read-only"
        buffer = walk.root(kind, twin)
        walk.trace.add("parameter", output.id, value.index, buffer.place.root)
        name_argument(walk, value, buffer)
        if kind == "argument":
            walk.tensor(value).version.home = buffer.place
        if twins.is_tensor(value):
            walk.trace.add("argument_value", output.id, value.index, walk.tensor(value).version)


def name_argument(walk: Walk, value: Value, buffer: Buffer) -> None:
    if memory.is_named(value):
        walk.source[value] = memory.origin(walk, buffer, is_own=False)
    else:
        walk.source[value] = Tensor(Version(walk.trace.now + 1), buffer.shape)
        memory.holds(walk, walk.tensor(value).version, buffer.place)


def leave(walk: Walk, source: Op, output: Op) -> None:
    """A caller reads what is returned, and may look at any memory that is visible outside."""
    if len(source.uses) != len(output.uses):
        raise walk.mismatch("the function has other results in the output")
    returned, end = [], []
    for ours, theirs in zip(source.uses, output.uses, strict=True):
        returned.append(buffer := twins.pair_operand(walk, ours.value, theirs.value))
        if buffer is not None:
            meaning = walk.source[ours.value]
            if isinstance(meaning, Tensor):
                walk.trace.read(meaning.version, buffer.place)
            elif isinstance(meaning, Name):
                memory.touches(walk, meaning, writes=False)
            end.append((ours.index, buffer.place))
    walk.returned.append(returned)
    point = walk.trace.tick()
    walk.trace.rows["returns"] += [(point, output.parent.id, *result) for result in end]
    walk.trace.add("name_access", point, 0, walk.programs.outside.whole)


def call(walk: Walk, source: Op, output: Op) -> None:
    trace, programs = walk.trace, walk.programs
    twins.same_attributes(walk, source, output)
    callee, declared = (
        programs.callee(programs.output, output),
        programs.callee(programs.source, source),
    )
    assert callee is not None and declared is not None, "MLIR has verified the symbols"
    if (len(source.uses), len(source.results)) != (len(output.uses), len(output.results)):
        raise walk.mismatch("the call has other operands or results in the output")
    pairs = zip(source.uses, output.uses, strict=True)
    given = {a.index: b for a, use in pairs if (b := twins.pair_operand(walk, a.value, use.value))}
    point = _call_inside(walk, source, callee, given) if callee.regions else 0
    if not callee.regions:
        _call_outside(walk, source, output, declared, given)
    trace.tick()
    same = programs.returns.get(callee) or [None] * len(output.results)
    for ours, theirs in zip(source.results, output.results, strict=True):
        if not is_shaped(ours.type):
            walk.output[theirs] = walk.term(ours)
            continue
        if (index := same[ours.index]) is not None:
            buffer = walk.output[theirs] = given[index]._replace(
                shape=walk.scalars.cast(given[index].shape, theirs.type.shape)
            )
        else:
            buffer = walk.root("read-only" if twins.is_tensor(theirs) else "result", theirs)
            trace.add("call_result", point, callee.id * bool(point), ours.index, buffer.place.root)
            for operand in () if point else given.values():
                trace.add("root_within", buffer.place.root, operand.place)
        if memory.is_named(ours):
            walk.source[ours] = twins.unknown_name(walk, source, buffer)
            trace.created.append((trace.tick(), walk.name(ours), buffer.place))
            continue
        name_argument(walk, ours, buffer)
        if index is not None and twins.is_tensor(source.uses[index].value):
            passed = walk.tensor(source.uses[index].value).version
            if passed.home and passed.home.root.kind != "argument":
                memory.descends(walk, walk.tensor(ours).version, passed)
    trace.tick()


def _call_inside(walk: Walk, source: Op, callee: Op, given: dict[int, Buffer]) -> int:
    trace = walk.trace
    point = trace.tick()
    trace.add("call", point, callee.id)
    for index, buffer in given.items():
        trace.add("call_argument", point, index, buffer.place)
        meaning = walk.source[source.uses[index].value]
        if isinstance(meaning, Tensor):
            trace.add("call_value", point, index, meaning.version)
        elif isinstance(meaning, Name):
            trace.add("name_access", point, meaning.first, buffer.place)
            trace.add("escapes", buffer.place)
    for index in given:
        if isinstance(meaning := walk.source[source.uses[index].value], Tensor):
            memory.updates(walk, Version(point), meaning.version)
    return point


def _call_outside(walk: Walk, source: Op, output: Op, callee: Op, given: dict[int, Buffer]) -> None:
    tensors = {k: t for k in given if isinstance(t := walk.source[source.uses[k].value], Tensor)}
    for index, tensor in tensors.items():
        if "read" in _access(callee, index):
            walk.trace.read(tensor.version, given[index].place)
    for index, buffer in given.items():
        if index not in tensors:
            walk.trace.add("escapes", buffer.place)
            memory.touches(walk, walk.name(source.uses[index].value), writes=True)
        elif "write" in _access(callee, index) and not twins.is_tensor(output.uses[index].value):
            point = buffers.write(walk, buffer)
            memory.updates(walk, Version(point), tensors[index].version)
            for other in tensors.keys() - {index}:
                walk.trace.add("separate", point, given[other].place, buffer.place, 0)
    memory.touches_outside(walk)
