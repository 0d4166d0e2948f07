"""Put into words why a buffer is copied to change its layout: the rows of `layout_origin`."""

from collections.abc import Mapping, Sequence
from itertools import islice

from bufferize.datalog import Row
from bufferize.emit.ledger import Cost
from bufferize.reports.chains import Chains
from bufferize.reports.index import Index
from bufferize.reports.report import Reason

_IDENTITY = "'function-boundary-type-conversion=identity-layout-map'"

# By the kind of `layout_origin`: the note there, and the cure.
_ORIGINS = {
    "slice": (
        "this slice has the strides and an offset of its source",
        "let {user} work on a whole tensor, and take the slice {name} afterwards",
    ),
    "argument": (
        "callers may pass any strides for this argument",
        f"pass {_IDENTITY}, or give {{name}} a 'bufferization.buffer_layout'",
    ),
    "opaque": (
        "nothing is known of the layout of this tensor",
        "pass 'unknown-type-conversion=identity-layout-map', or bufferize {op} too",
    ),
    "result": ("the callee may return any strides", f"pass {_IDENTITY}"),
    "memref": ("this has the layout of its memref", "give {at} a memref with the identity layout"),
    "unranked": ("a cast from this unranked tensor may have any strides", "keep {name} ranked"),
    "transpose": (
        "this transpose is a view, with permuted strides",
        "pass {name} in already transposed",
    ),
}
_ORIGINS_SHOWN = 3


def layout_reason(
    index: Index, chains: Chains, cost: Cost, origins: Mapping[int, Sequence[Row]]
) -> Reason:
    """Explain a cost whose cause is "layout"."""
    use, source, target = cost.subject, cost.source, cost.type
    assert source is not None
    op, name = index.op_name(use), index.name(use)
    crosses = index.holds("function_return", use) or index.holds("call", index.op(use))
    code = "boundary-layout" if crosses else "layout"
    needs = index.note("write", use, f"this needs {target}")
    if source.space != target.space:
        message = f"{op} needs {name} in another memory space than that of {source}"
        cure = f"allocate {name} in that space, with 'memory_space' on a bufferization.alloc_tensor"
        return Reason("memory-space", message, cure, (needs,), root=index.value(use))
    message = f"{op} cannot take {name} as {source}"
    if source.shape is None:
        cure = f"give {name} a ranked type, so that its layout can be known"
        return Reason(code, message, cure, (needs,), root=index.value(use))
    found = []
    if source.layout is not None:
        search = chains.origins(index.value(use), origins, use, certain=True)
        for value, chain in islice(search, _ORIGINS_SHOWN):
            found.append((value, chain))
            if ("opaque",) in origins[value]:  # Its layout owes nothing to its op's operands.
                break
    notes, cures = [needs], []
    if crosses:
        cures.append(
            "let this signature take any strides: keep 'function-boundary-type-conversion' at its "
            "default, with no 'bufferization.buffer_layout'"
        )
    elif not found:
        cures.append(f"let {index.at(use)} take {source}, which is how {name} is laid out")
    for value, _ in found:
        note, cure = _ORIGINS[origins[value][0][0]]
        notes.append(index.note("definition", value, note))
        words = {"name": index.name(value), "op": index.op_name(value), "at": index.at(value)}
        cures.append(cure.format(user=index.at(use), **words))
    root, chain = found[-1] if found else (index.value(use), ())
    # One option decides the layout of all arguments.
    cause = "arguments" if ("argument",) in origins.get(root, ()) else root
    return Reason(code, message, "; or ".join(dict.fromkeys(cures)), tuple(notes), chain, cause)
