"""Functions and calls. Each function is verified by itself, and the rules sum up its effects."""

from __future__ import annotations

from bufferize.ir.attributes import argument_attribute
from bufferize.ir.nodes import Op, Value
from bufferize.verifier import buffers, memory, twins, workspaces
from bufferize.verifier.scalars import is_shaped
from bufferize.verifier.signatures import Result, signature_of
from bufferize.verifier.terms import Symbol, Term, as_symbol
from bufferize.verifier.trace import Buffer, Name, Shape, Tensor, Version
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
    walk.signature = signature_of(source, output)
    expected = [is_shaped(value.type) for value in ours] + [True] * walk.signature.out_params
    expected += [True] * workspaces.count(output, source)
    if expected != [is_shaped(value.type) for value in theirs]:
        raise walk.mismatch("the function has other arguments in the output")
    for value, twin in zip(ours, theirs, strict=False):
        if not is_shaped(value.type):
            walk.source[value] = walk.output[twin] = walk.fresh()
            continue
        is_writable = not twins.is_tensor(twin) and "write" in _access(source, value.index)
        kind = "unknown" if memory.is_named(value) else "argument" if is_writable else "read-only"
        buffer = walk.root(kind, twin)
        walk.trace.typed.parameter.append((output.id, value.index, buffer.place.root))
        name_argument(walk, value, buffer)
        if kind == "argument":
            walk.tensor(value).version.home = buffer.place
        if twins.is_tensor(value):
            walk.trace.add("argument_value", output.id, value.index, walk.tensor(value).version)
    _enter_out_params(walk, theirs)
    workspaces.enter(walk, source, output)


def _enter_out_params(walk: Walk, arguments: list[Value]) -> None:
    """An out-parameter has the sizes that an earlier walk has found for its result, if any."""
    results = dict(enumerate(walk.programs.returns.get(walk.function, ())))
    for index, holder in walk.signature.left_in.items():
        if holder >= walk.signature.arguments:
            out = arguments[holder]
            shape = _result_shape(walk, results.get(index), arguments, out)
            buffer = walk.output[out] = walk.root("argument", out)._replace(shape=shape)
            walk.trace.typed.parameter.append((walk.function.id, holder, buffer.place.root))


def name_argument(walk: Walk, value: Value, buffer: Buffer) -> None:
    if memory.is_named(value):
        walk.source[value] = memory.origin(walk, buffer, is_own=False)
    else:
        walk.source[value] = Tensor(Version(walk.trace.now + 1), buffer.shape)
        memory.holds(walk, walk.tensor(value).version, buffer.place)


def leave(walk: Walk, source: Op, output: Op) -> None:
    """A caller reads what is returned, and may look at any memory that is visible outside."""
    left_in, arguments = walk.signature.left_in, walk.function.regions[0].blocks[0].arguments
    if len(source.uses) != len(output.uses) + len(left_in):
        raise walk.mismatch("the function has other results in the output")
    returned: list[Buffer | None] = []
    end, rest = [], (use.value for use in output.uses)
    for ours in source.uses:
        meaning, holder = walk.source[ours.value], left_in.get(ours.index)
        theirs = next(rest) if holder is None else arguments[holder]
        if holder is not None:
            _is_given_room(walk, walk.tensor(ours.value), walk.buffer(theirs))
        buffer = twins.pair_operand(walk, ours.value, theirs)
        if buffer is None:
            returned.append(None)
        elif isinstance(meaning, Tensor):
            walk.trace.read(meaning.version, buffer.place)
            returned.append(buffer._replace(shape=meaning.shape))
        else:
            memory.touches(walk, walk.name(ours.value), writes=False)
            returned.append(buffer)
        if buffer is not None and holder is None:
            end.append((ours.index, buffer.place))
    walk.returned.append(returned)
    workspaces.leave(walk, source)
    point = walk.trace.tick()
    walk.trace.rows["returns"] += [(point, output.parent.id, *result) for result in end]
    walk.trace.typed.name_access.append((point, 0, walk.programs.outside.whole))


def _is_given_room(walk: Walk, result: Tensor, buffer: Buffer) -> None:
    """It is up to the caller that the buffer for a result has its sizes. `call` requires that."""
    if isinstance(result.shape, tuple) and isinstance(buffer.shape, tuple):
        walk.given(result.shape, buffer.shape)


def has_dynamic_out_params(walk: Walk) -> bool:
    """Say whether a second walk, which knows the sizes of the results, may prove more."""
    count, out_params, _ = walk.signature
    outs = walk.function.regions[0].blocks[0].arguments[count:] if out_params else []
    return any(None in (out.type.shape or ()) for out in outs[:out_params])


def summary(walk: Walk) -> list[Result]:
    """Return what callers know of each result of a function that has been walked."""
    if not walk.returned:
        return []
    arguments = walk.function.regions[0].blocks[0].arguments[: walk.signature.arguments]
    meanings = [walk.output[value] for value in arguments]
    numbers = {each.place: k for k, each in enumerate(meanings) if isinstance(each, Buffer)}
    results = []
    for buffers_given in zip(*walk.returned, strict=True):
        holders = {buffer and numbers.get(buffer.place) for buffer in buffers_given}
        shapes = {buffer and buffer.shape for buffer in buffers_given}
        holder, shape = (each.pop() if len(each) == 1 else None for each in (holders, shapes))
        results.append(Result(holder, shape, [_measures(each) for each in meanings]))
    return results


def _measures(meaning: Term | Buffer) -> Shape:
    return meaning.shape if isinstance(meaning, Buffer) else meaning


def _result_shape(walk: Walk, result: Result | None, operands: list[Value], value: Value) -> Shape:
    """Return the shape of a result, in terms of `operands` as far as it is in the arguments'."""
    unknown = walk.fresh_shape(value.type.shape)
    if result is None or result.shape is None:
        return unknown
    known: dict[Symbol, Term] = {}
    for formal, operand in zip(result.arguments, operands, strict=False):
        actual = _measures(walk.output[operand])
        for a, b in zip(_flat(formal), _flat(actual), strict=False):
            if isinstance(formal, tuple) == isinstance(actual, tuple) and (symbol := as_symbol(a)):
                known[symbol] = b
    sizes = [
        other if (term := workspaces.restated(walk, size, known)) is None else term
        for size, other in zip(_flat(result.shape), _flat(unknown), strict=False)
    ]
    if isinstance(result.shape, tuple) != isinstance(unknown, tuple):
        return unknown
    return (
        walk.scalars.cast(tuple(sizes), value.type.shape)
        if isinstance(unknown, tuple)
        else sizes[0]
    )


def _flat(shape: Shape) -> tuple[Term, ...]:
    return shape if isinstance(shape, tuple) else (shape,)


def call(walk: Walk, source: Op, output: Op) -> None:
    trace, programs = walk.trace, walk.programs
    twins.same_attributes(walk, source, output)
    callee, declared = (
        programs.callee(programs.output, output),
        programs.callee(programs.source, source),
    )
    assert callee is not None and declared is not None, "MLIR has verified the symbols"
    count, out_params, left_in = signature_of(declared, callee)
    lent = workspaces.count(callee, declared)
    expected = count + out_params + lent, len(source.results) - len(left_in)
    if expected != (len(output.uses), len(output.results)) or (left_in and not callee.regions):
        raise walk.mismatch("the call has other operands or results in the output")
    pairs = zip(source.uses, output.uses, strict=False)
    given = {a.index: b for a, use in pairs if (b := twins.pair_operand(walk, a.value, use.value))}
    given |= {use.index: walk.buffer(use.value) for use in output.uses[count : count + out_params]}
    given |= workspaces.lend(walk, output, callee, lent)
    point = _call_inside(walk, source, callee, given) if callee.regions else 0
    if not callee.regions:
        _call_outside(walk, source, output, declared, given)
    trace.tick()
    operands = [use.value for use in output.uses]
    results, rest = dict(enumerate(programs.returns.get(callee, ()))), iter(output.results)
    for ours in source.results:
        result = results.get(ours.index)
        if not is_shaped(ours.type):
            walk.output[next(rest)] = walk.term(ours)
            continue
        if (index := left_in.get(ours.index)) is not None:
            buffer = given[index]
            walk.same_shape(_result_shape(walk, result, operands, ours), buffer.shape)
        elif result and (index := result.argument) is not None:
            shape = _result_shape(walk, result, operands, ours)
            buffer = walk.output[next(rest)] = given[index]._replace(shape=shape)
        else:
            theirs = next(rest)
            buffer = walk.root("read-only" if twins.is_tensor(theirs) else "result", theirs)
            shape = _result_shape(walk, result, operands, theirs)
            buffer = walk.output[theirs] = buffer._replace(shape=shape)
            trace.typed.call_result.append(
                (point, callee.id * bool(point), ours.index, buffer.place.root)
            )
            for operand in () if point else given.values():
                trace.typed.root_within.append((buffer.place.root, operand.place))
        if memory.is_named(ours):
            walk.source[ours] = twins.unknown_name(walk, source, buffer)
            trace.created.append((trace.tick(), walk.name(ours), buffer.place))
            continue
        name_argument(walk, ours, buffer)
        if index is not None and index < count and twins.is_tensor(source.uses[index].value):
            passed = walk.tensor(source.uses[index].value).version
            if passed.memref:
                memory.descends(walk, walk.tensor(ours).version, passed)
    trace.tick()


def _call_inside(walk: Walk, source: Op, callee: Op, given: dict[int, Buffer]) -> int:
    trace = walk.trace
    point = trace.tick()
    trace.typed.call.append((point, callee.id))
    for index, buffer in given.items():
        trace.typed.call_argument.append((point, index, buffer.place))
    meanings = {use.index: walk.source[use.value] for use in source.uses}
    for index, meaning in meanings.items():
        if isinstance(meaning, Tensor):
            trace.typed.call_value.append((point, index, meaning.version))
        elif isinstance(meaning, Name):
            trace.typed.name_access.append((point, meaning.first, given[index].place))
            trace.typed.escapes.append((given[index].place,))
    for meaning in meanings.values():
        if isinstance(meaning, Tensor):
            memory.updates(walk, Version(point), meaning.version)
    return point


def _call_outside(walk: Walk, source: Op, output: Op, callee: Op, given: dict[int, Buffer]) -> None:
    tensors = {k: t for k in given if isinstance(t := walk.source[source.uses[k].value], Tensor)}
    for index, tensor in tensors.items():
        if "read" in _access(callee, index):
            walk.trace.read(tensor.version, given[index].place)
    for index, buffer in given.items():
        if index not in tensors:
            walk.trace.typed.escapes.append((buffer.place,))
            name = walk.name(source.uses[index].value)
            memory.touches(walk, name, writes=not name.first.is_read_only)
        elif "write" in _access(callee, index) and not twins.is_tensor(output.uses[index].value):
            point = buffers.write(walk, buffer)
            memory.updates(walk, Version(point), tensors[index].version)
            for other in tensors.keys() - {index}:
                walk.trace.add("separate", point, given[other].place, buffer.place, 0)
    memory.touches_outside(walk)
