"""The memory that a caller lends to a function, and the functions that tell sizes beforehand.

A workspace is an argument that the source lacks. The function is proved as if that were as large
as it asks, and each call must give it so much. A public one asks through its size function.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from bufferize.ir.attributes import argument_attribute
from bufferize.ir.bindings import ir
from bufferize.ir.nodes import Op
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef
from bufferize.verifier import shapes
from bufferize.verifier.offsets import reaches
from bufferize.verifier.scalars import is_pure
from bufferize.verifier.terms import Symbol, Term, as_symbol, substitute, symbols
from bufferize.verifier.trace import Buffer, Contract, Tensor
from bufferize.verifier.walk import Walk

_MARK = "bufferize.workspace"
_SIZE_FUNCTION = re.compile(r"(.*)_(?:workspace_bytes(?:_\d+)?|result_\d+_dim_\d+)", re.S)


def is_size_function(path: tuple[str, ...], source: Mapping[tuple[str, ...], Op]) -> bool:
    """Say whether the output's function at `path` may have been added for one of the source."""
    found = _SIZE_FUNCTION.fullmatch(path[-1])
    return path not in source and found is not None and (*path[:-1], found[1]) in source


def count(function: Op, source: Op) -> int:
    """Return how many of the last arguments of `function` are workspaces that `source` lacks."""
    if function.name != "func.func":
        return 0
    ours, theirs = (len(op.attribute("function_type").value.inputs) for op in (source, function))
    marks = (argument_attribute(function, k, _MARK) for k in range(ours, theirs))
    return sum(mark is not None for mark in marks) if function.regions else 0


def enter(walk: Walk, source: Op, output: Op) -> None:
    """Give the workspaces their meanings, after all other arguments."""
    arguments = output.regions[0].blocks[0].arguments
    contract = walk.programs.contracts[output] = Contract(walk.trace.tick())
    own = len(arguments) - count(output, source)
    for value in arguments[: walk.signature.arguments]:
        for dim, term in enumerate(_measures(walk.output[value])):
            if symbol := as_symbol(term):
                contract.inputs.setdefault(symbol, (value.index, dim))
    for value in arguments[own:]:
        mark = argument_attribute(output, value.index, _MARK)
        visibility = source.attribute("sym_visibility")
        is_public = isinstance(mark, ir.StringAttr)
        if not isinstance(value.type, MemRef) or value.type[:3] != ((None,), "i8", None):
            raise walk.mismatch("a workspace is not a memref of bytes")
        if not is_public and (visibility is None or visibility.value != "private"):
            raise walk.mismatch("a public function does not say how large its workspace must be")
        # What lies in a public workspace must not be returned, since the next call overwrites it.
        buffer = walk.root("stack" if is_public else "argument", value)
        walk.trace.typed.parameter.append((output.id, value.index, buffer.place.root))
        asked = contract.workspaces[value.index] = []
        if isinstance(mark, ir.StringAttr):
            asked.append(_answer(walk, symbol_name(mark)))
            next(symbols(*walk.sizes(buffer.shape))).lower += asked
        else:
            contract.asks[buffer.place.root] = asked


def _measures(meaning: Term | Buffer | Tensor) -> tuple[Term, ...]:
    shape = meaning.shape if isinstance(meaning, Buffer | Tensor) else meaning
    return shape if isinstance(shape, tuple) else (shape,)


def _answer(walk: Walk, name: str) -> Term:
    """Return what a size function gives for the arguments of the walked one."""
    function = walk.programs.output.symbol(walk.function, name)
    if function is None or function.name != "func.func" or not function.regions:
        raise walk.mismatch(f"the output lacks the function @{name}")
    body, given = function.regions[0].blocks[0], walk.function.regions[0].blocks[0].arguments
    if [each.type for each in body.arguments] != [
        each.type for each in given[: walk.signature.arguments]
    ]:
        raise walk.mismatch(f"@{name} takes other arguments than the source's function")
    walk.output.update({a: walk.output[b] for a, b in zip(body.arguments, given, strict=False)})
    for op in body.ops:
        if op.name == "func.return" and [str(use.value.type) for use in op.uses] == ["index"]:
            return walk.term(op.uses[0].value)
        if op.name in ("memref.dim", "tensor.dim"):
            walk.output[op.results[0]] = shapes.queried(
                walk, op, walk.buffer(op.uses[0].value).shape
            )
        elif is_pure(op):
            walk.output.update(
                zip(op.results, walk.scalars.evaluate(op, walk.terms(op)), strict=True)
            )
        else:
            break
    raise walk.mismatch(f"@{name} does more than compute a size")


def leave(walk: Walk, source: Op) -> None:
    """Hold each result of the source's `func.return` against the functions that tell its sizes."""
    name = symbol_name(source.parent.attribute("sym_name"))
    for use in source.uses:
        meaning = walk.source[use.value]
        for dim, size in enumerate(_measures(meaning) if isinstance(meaning, Tensor) else ()):
            query = f"{name}_result_{use.index}_dim_{dim}"
            is_added = walk.programs.source.symbol(source, query) is None
            if is_added and walk.programs.output.symbol(walk.function, query):
                answer = _answer(walk, query)
                walk.same(answer, size, f"the answer of @{query}")


def finish(walk: Walk) -> None:
    """Let callers rely on what the function asks for, now that it has been walked."""
    if contract := walk.programs.contracts.get(walk.function):
        contract.is_complete = True
        if walk.function in walk.programs.given_nothing:
            asked = (size for sizes in contract.workspaces.values() for size in sizes)
            if any(size != 0 for size in asked):
                raise walk.mismatch("a recursive function takes memory from a workspace")


def lend(walk: Walk, call: Op, callee: Op, workspaces: int) -> dict[int, Buffer]:
    """Return the buffers of the last operands of `call`, which must be large enough."""
    uses = call.uses[len(call.uses) - workspaces :]
    given = {use.index: walk.buffer(use.value) for use in uses}
    contract = walk.programs.contracts.get(callee)
    if not (contract and contract.is_complete):
        walk.programs.given_nothing.update([callee] * bool(given))
        return given
    known = {
        symbol: _measures(walk.output[call.uses[index].value])[dim]
        for symbol, (index, dim) in contract.inputs.items()
        if given
    }
    for index, buffer in given.items():
        for asked in contract.workspaces[index]:
            needed = restated(walk, asked, known)
            if needed is None or not reaches(needed, walk.sizes(buffer.shape)[0]):
                walk.trace.add("overhangs", walk.trace.tick())
    return given


def restated(walk: Walk, term: Term, known: Mapping[Symbol, Term]) -> Term | None:
    """Restate a term of a callee in the caller's, unless it has more than what is `known`."""
    found, pending = set(symbols(term)), list(symbols(term))
    while pending:
        new = set(symbols(*pending.pop().operands)) - found
        found |= new
        pending += new
    values: dict[Symbol, Term] = {}
    for symbol in sorted(found):
        if symbol in known:
            values[symbol] = known[symbol]
        elif symbol.operands:
            operands = [substitute(each, values) for each in symbol.operands]
            values[symbol] = walk.scalars.again(symbol.op, operands)
        elif not isinstance(symbol.op, str):  # Only a constant goes by its text.
            return None
    return substitute(term, values)
