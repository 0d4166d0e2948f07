"""Put into words why an op copies its operand somewhere: the rows of `move_blocked`."""

from collections.abc import Sequence

from bufferize.datalog import Row
from bufferize.reports.chains import Chains
from bufferize.reports.index import Index
from bufferize.reports.report import Reason

# By `why`, most telling first: the end of the message, the note at the culprit, and the cure.
_BLOCKED = {
    "overlap": (
        "from a copy, since it may overlap its destination",
        "",
        "make the source and the destination window equal, or disjoint with constant bounds",
    ),
    "existing": (
        "because it is in a buffer that exists already",
        "{culprit} is not allocated here, so it cannot be built in the destination",
        "let the code that produces {culprit} write it straight into the larger tensor",
    ),
    "part": (
        "because it is only a part of a buffer",
        "{name} is cut from this",
        "compute {name} with an op of its own, in place of cutting it from {culprit}",
    ),
    "unsure": (
        "because it is not known to be a whole new buffer",
        "this may be a part of a buffer, or one from elsewhere",
        "start the computation of {name} from a slice of the destination",
    ),
    "elsewhere": (
        "because it is built in another destination",
        "it is built in place for this operand",
        "compute {name} once for each destination, if that is cheaper than the copy",
    ),
    "returned": (
        "because its own buffer is returned",
        "its buffer goes to the caller here",
        "return only the combined tensor, and let the caller slice {name} from it",
    ),
    "escapes": (
        "because its own buffer is handed on",
        "its buffer goes on under another name here",
        "hand {culprit_at} a slice of the combined tensor, in place of {culprit}",
    ),
    "untracked": (
        "because its buffer may be used in ways that the analysis cannot follow",
        "this buffer reaches a join, a memref or an op that stays on tensors",
        "compute {name} with a slice of the destination as its 'outs'",
    ),
    "dense": (
        "because another op needs it contiguous",
        "this would copy a window of the destination",
        "let {culprit_at} take another tensor, or work on the shape of {name} as it is",
    ),
    "reshaped": (
        "because it is computed in another shape",
        "its buffer is allocated here, with another type",
        "let {culprit_at} compute {name} in its final shape, with no reshape or cast in between",
    ),
    "block": (
        "because it is computed in another block",
        "its buffer is allocated here",
        "move {culprit_at} into the block of {at}",
    ),
    "needed": (
        "because it is still needed afterwards",
        "its buffer is used again here",
        "move {culprit_at} above {at}, or let it read a slice of the result",
    ),
    "window": (
        "because its window is not known yet when it is computed",
        "its buffer is needed from here on",
        "compute the offsets and sizes of {at} above {culprit_at}",
    ),
    "input": (
        "because it is computed from the destination",
        "this reads the memory that the result would go to",
        "let {culprit_at} read only the window that {name} replaces, element by element",
    ),
    "busy": (
        "because the destination is in use while it is computed",
        "the destination is touched here",
        "move {culprit_at} above the op that computes {name}",
    ),
    "memref": (
        "because the destination's memref may be in use while it is computed",
        "",
        "keep memref ops and calls out from between the op that computes {name} and {at}",
    ),
    "fresh": (
        "because bufferization.alloc_tensor asks for a new buffer",
        "this gets that buffer",
        "compute {name} in a tensor.empty",
    ),
    "repeats": (
        "because a stride of its window may be 0",
        "",
        "give {at} constant strides",
    ),
    "host": (
        "because other values are built inside its buffer",
        "this buffer holds other results, so it stays where it is",
        "insert the parts of {name} straight into the final destination",
    ),
    "rotated": (
        "because the destination is a buffer that a loop rotates",
        "the loop chooses the memory of this",
        "compute {name} with a slice of the destination as its 'outs'",
    ),
    "snapshot": (
        "because the threads read the destination from a snapshot",
        "threads read each other's parts of this",
        "let each thread read only the slice of {culprit} that it writes back",
    ),
    "late": (
        "because the destination is not there yet when it is computed",
        "the destination is defined here",
        "define {culprit} above the op that computes {name}, and in the same block",
    ),
    "own": (
        "because the destination gets its buffer only there",
        "this gets a buffer of its own",
        "compute {name} with a slice of the destination as its 'outs'",
    ),
}

# Ops whose destination no value can be built in: the end of the message, and the cure.
_UNPLACEABLE = {
    "bufferization.alloc_tensor": (
        "because its 'copy' operand asks for that",
        "use {name} itself, and the analysis will copy it only where it must",
    ),
    "bufferization.materialize_in_destination": (
        "into a memref",
        "convert the memref with 'to_tensor restrict writable', and materialize in that tensor",
    ),
    "ml_program.global_store": (
        "into a global",
        "pass the state in as a function argument, which can be updated in place",
    ),
}
_DYNAMIC = (
    "because its place in the result is not static",
    "make the shapes and the padding constant, or compute {name} into a slice of a tensor.empty",
)
_UNOPTIMIZED = (
    "because these options do not build results in their destination",
    "use the default analysis-heuristic, one memory space and no 'copy-before-write', "
    "or compute {name} with a slice of the destination as its 'outs'",
)


def move_reason(index: Index, chains: Chains, source: int, blocked: Sequence[Row]) -> Reason:
    """`blocked` holds the (why, culprit) of each obstacle."""
    op, name = index.op_name(source), index.name(source)
    words = {"name": name, "at": index.at(source)}
    notes = [index.note("write", source, "copied here")]
    why = next((why for why in _BLOCKED if any(row[0] == why for row in blocked)), None)
    if why is None:
        placeable = index.holds("model_moves", source) or index.holds("model_embeds", source)
        ending, cure = _UNOPTIMIZED if placeable else _UNPLACEABLE.get(op, _DYNAMIC)
        code = "move-unoptimized" if placeable else "move"
        return Reason(
            code, f"{op} copies {name} {ending}", cure.format(**words), (*notes,), root=op
        )
    ending, note, cure = _BLOCKED[why]
    culprit = next(row[1] for row in blocked if row[0] == why) or source
    words |= {"culprit": index.name(culprit), "culprit_at": index.at(culprit)}
    if note:
        role = "read" if culprit > source or why in ("input", "busy") else "definition"
        notes.append(index.note(role, culprit, note.format(**words)))
    chain = (
        chains.between(index.value(source), culprit, source) if why in ("existing", "part") else ()
    )
    return Reason(
        f"move-{why}",
        f"{op} copies {name} {ending}",
        cure.format(**words),
        tuple(notes),
        chain,
        (op, index.op_name(culprit)),
    )
