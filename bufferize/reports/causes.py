"""Give each entry of the rewriter's ledger its reasons."""

from bufferize.analysis.relations import Rows
from bufferize.emit.ledger import Cost
from bufferize.reports import operands
from bufferize.reports.index import Index, ids, keyed
from bufferize.reports.layouts import layout_reason
from bufferize.reports.moves import move_reason
from bufferize.reports.report import Reason

_KEYED = (
    "copy_reason",
    "copy_conflict",
    "blocked",
    "layout_origin",
    "value_snapshot",
    "store_in_way",
    "load_escapes",
    "site_rotates",
    "site_repeated",
    "use_refilled",
    "memory_returned",
)
RELATIONS = (*operands.RELATIONS, *_KEYED)

# By the `why` of `site_repeated`: the note at the loop, and the cure.
_REPEATED = {
    "threads": (
        "each thread of this region needs its own",
        "compute it in a slice of the region's shared_outs",
    ),
    "escapes": (
        "it may outlive an iteration of this loop, so each one allocates",
        "compute it with the value that the loop carries as its destination",
    ),
    "sizes": (
        "its sizes are not known before this loop, so each iteration allocates",
        "define its tensor.empty above the loop, with the largest sizes, and slice that",
    ),
}


class Causes:
    """`rows` holds the `RELATIONS`."""

    def __init__(self, index: Index, rows: Rows) -> None:
        self._index = index
        self._out_of_place = ids(rows["out_of_place"])
        self._operands = operands.OperandReasons(index, rows)
        self._rows = {name: keyed(rows[name]) for name in _KEYED}
        for value, type in index.rows("value_type"):
            if type.startswith("tensor<*"):  # No rule can look inside a type.
                self._rows["layout_origin"][value].append(("unranked",))

    def of(self, cost: Cost) -> tuple[Reason, ...]:
        index, rows, subject, chains = self._index, self._rows, cost.subject, self._operands.chains
        match cost.cause:
            case "move":
                return (move_reason(index, chains, subject, rows["blocked"][subject]),)
            case "layout":
                return (layout_reason(index, chains, cost, rows["layout_origin"]),)
            case "snapshot":
                return (self._snapshot(subject),)
            case "spare":
                return (self._spare(subject),)
        whys = [why for (why,) in rows["copy_reason"][subject]]
        if not whys and subject in self._out_of_place:
            return (self._given(subject),)
        blank = subject not in index.operands or index.holds(
            "model_undefined", index.value(subject)
        )
        if not whys or rows["use_refilled"][subject] or (blank and whys == ["shared destination"]):
            return (self._new_buffer(subject),)
        return self._operands.of(subject, whys, rows["copy_conflict"][subject])

    def _given(self, use: int) -> Reason:
        index = self._index
        return Reason(
            "given",
            f"the saved decisions put {index.name(use)} of {index.op_name(use)} out of place",
            "move its row from out_of_place.csv back to in_place.csv, or drop '--decisions'",
            (index.note("write", use, "this gets a buffer of its own"),),
        )

    def _new_buffer(self, site: int) -> Reason:
        index = self._index
        op, name, is_use = index.op_name(site), index.produced(site), site in index.operands
        text = "this only gives a shape, so a buffer is allocated" if is_use else "allocated here"
        if self._rows["use_refilled"][site]:
            text = "this fill is shared or read-only, so it is repeated in a new buffer"
        notes = [index.note("write", site, text)]
        code, message = "new-buffer", f"{op} needs a buffer for {name}, and none is reused"
        cure = (
            "let it write into a tensor of this type that is dead by then"
            if is_use or index.holds("model_undefined", site)
            else f"write the elements of {name} into a tensor that is dead by then"
        ) + ", or pack the function's temporaries into one allocation with 'plan-memory'"
        if repeated := self._rows["site_repeated"][site]:
            loop, why = repeated[0]
            note, cure = _REPEATED[why]
            code, message = f"repeated-{why}", f"{op} allocates {name} inside {index.op_name(loop)}"
            notes.append(index.note("related", loop, note))
        elif returns := self._rows["memory_returned"][site]:
            (use,) = returns[0]
            code, message = "returned", f"{op} needs a buffer that the caller will get"
            cure = (
                f"take the destination of {index.name(use)} as an argument, and put the result "
                "there with bufferization.materialize_in_destination"
            )
            notes.append(index.note("read", use, "the buffer is returned here"))
        return Reason(code, message, cure, tuple(notes))

    def _snapshot(self, value: int) -> Reason:
        index, name = self._index, self._index.name(value)
        copied = index.note("definition", value, f"{name} is copied here")
        if index.holds("model_imports", value):
            return Reason(
                "memref-stored",
                f"the memref behind {name} may be stored to while {name} is needed",
                f"if that never happens, add 'restrict' to {index.at(value)}",
                (copied,),
                root=value,
            )
        if stores := self._rows["store_in_way"][value]:
            return store_reason(index, value, stores[0][0], copied=True)
        if escapes := self._rows["load_escapes"][value]:
            (use,) = escapes[0]
            return Reason(
                "global-escapes",
                f"{name} shows a global that is stored to, and goes on under another name",
                f"load the global where it is read, and do not hand {name} to {index.at(use)}",
                (copied, index.note("read", use, "from here on, a store could change it unseen")),
                root=value,
            )
        return Reason(
            "threads",
            f"the threads of {index.op_name(value)} read parts of {name} that are being written",
            f"let each thread read only the slice of {name} that it inserts back, "
            "and read the rest from another tensor",
            (copied,),
            root=value,
        )

    def _spare(self, site: int) -> Reason:
        index = self._index
        init, how = self._rows["site_rotates"][site][0]
        new, old = index.produced(site), index.name(init)
        if how == "swapped":
            text = "each iteration swaps this buffer with a spare one"
            message = f"the loop still reads its carried value while it computes {new}"
            cure = f"finish reading the carried value before {index.at(site)} starts to write"
        else:
            text = "the loop cannot keep its values in this buffer, so two spare ones take turns"
            message = f"the loop computes a new {new} in each iteration, and cannot reuse {old}"
            cure = f"give {old} static sizes, let it be writable, and do not read it after the loop"
        notes = (index.note("related", init, text), index.note("write", site, "computed here"))
        return Reason("loop-spare", message, cure, notes, root=init)


def store_reason(index: Index, value: int, store: int, copied: bool) -> Reason:
    """Explain a row of `store_in_way`, for a load that is `copied` or that should be."""
    name = index.name(value)
    return Reason(
        "global-stored",
        f"{index.op_name(store)} may change the global behind {name} while that is needed",
        f"move the last use of {name} above {index.at(store)}, or load the global again",
        (
            index.note("definition", value, "copied here" if copied else "this is not a copy"),
            index.note("write", store, "the global may be stored to here"),
        ),
        root=value,
    )


def shape_table(index: Index, cost: Cost) -> Reason:
    """Explain the second allocation that a buffer of unknown rank takes."""
    name = index.name(cost.subject)
    return Reason(
        "unranked",
        f"a new buffer like the unranked {name} needs a table of its sizes",
        f"give {name} a ranked type",
        (index.note("write", cost.subject, "its rank is known only at run time"),),
    )
