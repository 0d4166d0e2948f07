"""Put into words why an operand must not be in place: the rows of `copy_reason`."""

from collections.abc import Sequence

from bufferize.analysis.relations import Rows
from bufferize.datalog import Row
from bufferize.reports.chains import Chains
from bufferize.reports.index import Index, ids, keyed
from bufferize.reports.report import Note, Reason

RELATIONS = ("would_alias", "out_of_place", "frozen_origin", "use_parallel", "use_exposes")

_ORDER = ("no analysis", "read-only", "parallel", "conflict", "written twice", "exposed")

# By the kind of `frozen_origin`, most telling first: what the value is, and the cure.
_FROZEN = {
    "boundary": (
        "crosses a function boundary that is not bufferized",
        "pass 'bufferize-function-boundaries', so that arguments and call results can be written",
    ),
    "opaque": (
        "comes from an op that stays on tensors",
        "let the op filter allow {op}, or describe that op with a model",
    ),
    "argument": (
        "is an argument that is marked read-only",
        "if callers can spare {name}, remove its 'bufferization.writable = false' "
        "or 'bufferization.access = \"read\"'",
    ),
    "memref": (
        "is a memref that is not both 'restrict' and 'writable'",
        "if nothing else uses that memref, add 'restrict writable' to {at}",
    ),
    "external": (
        "is returned by a function without a body",
        "give the callee of {at} a body, or pass it a destination to write into",
    ),
    "global": (
        "is loaded from a global",
        "pass the state in as a function argument, which can be updated in place",
    ),
    "constant": (
        "is a constant",
        "start from a tensor.empty or a linalg.fill, not from {name}, or pass it in as an argument",
    ),
    "threads": (
        "is memory that other threads use too",
        "define {name} inside the parallel region, or slice it from the region's shared_outs",
    ),
    "exposed": (
        "is a buffer that the callee has also turned into a memref",
        "in the callee of {at}, do not convert the returned tensor with to_buffer",
    ),
    "repeats": (
        "may show one element several times, since a stride may be 0",
        "give {at} constant strides",
    ),
    "popular": (
        "is handed to so many joins that the analysis treats it as read-only",
        "give some of the selects, branches and loops that take {name} a tensor of their own",
    ),
}


class OperandReasons:
    """`rows` holds the `RELATIONS`. With `happens`, the operands are in place and do the harm."""

    def __init__(self, index: Index, rows: Rows, happens: bool = False) -> None:
        self.chains = Chains(index, rows["would_alias"], ids(rows["out_of_place"]))
        self._index = index
        self._overwrites = "overwrites" if happens else "would overwrite"
        self._frozen = keyed(rows["frozen_origin"])
        self._parallel: dict[int, int] = dict(rows["use_parallel"])
        self._exposures = {index.value(use): use for (use,) in rows["use_exposes"]}

    def of(self, use: int, reasons: Sequence[str], conflicts: Sequence[Row]) -> tuple[Reason, ...]:
        """`conflicts` holds the (definition, write, read) of each conflict of `use`."""
        known = [reason for reason in _ORDER if reason in reasons]
        if not known and "shared destination" in reasons:
            return (self._displaced(use),)
        writers = {
            "no analysis": self._unanalyzed,
            "read-only": self._read_only,
            "parallel": self._raced,
            "conflict": lambda use: self._conflict(use, conflicts),
            "written twice": self._written_twice,
            "exposed": self._exposed,
        }
        return tuple(writers[reason](use) for reason in known)

    def _write(self, write: int) -> Note:
        index = self._index
        if index.holds("model_frees", write):
            return index.note("write", write, "its buffer is freed here")
        if index.holds("model_writes", write):
            return index.note("write", write, f"this {self._overwrites} it")
        if index.holds("call_operand", write):
            return index.note("write", write, f"the callee {self._overwrites} it")
        if index.holds("model_forwards", write):
            return index.note("write", write, "the loop may write what it is handed here")
        if index.holds("model_view", write):
            return index.note("write", write, f"a write through this view {self._overwrites} it")
        return index.note("write", write, "this may write it, for all that is known")

    def _conflict(self, use: int, conflicts: Sequence[Row]) -> Reason:
        index = self._index
        # The last read is the one that keeps the old contents longest.
        definition, write, read = max(conflicts, key=lambda row: (row[1] == use, row[2], -row[1]))
        name = index.name(definition)
        if read != write and index.op(read) == index.op(write):
            when, needed = "while it still reads it", "the same op reads it here"
        elif read <= write:
            when, needed = "before the next iteration reads it", "the next iteration reads it here"
        elif index.holds("function_return", read):
            when, needed = "before it is returned", "its old contents are returned here"
        else:
            another = "another " if index.op_name(read) == index.op_name(write) else ""
            when = f"before {another}{index.op_name(read)} reads it"
            needed = "its old contents are needed here"
        if others := len({row[2] for row in conflicts}) - 1:
            needed += f" (and in {others} more {'place' if others == 1 else 'places'})"
        notes = [
            index.note("definition", definition, f"{name} is defined here"),
            self._write(write),
            index.note("read", read, needed),
        ]
        if use not in (write, read):
            notes.append(index.note("related", use, "this operand gets a buffer of its own"))
        return Reason(
            "conflict",
            f"{index.op_name(write)} {self._overwrites} {name} {when}",
            self._conflict_cure(use, definition, write, read),
            tuple(notes),
            self.chains.between(index.value(write), index.value(read), use),
            index.value(use),
        )

    def _conflict_cure(self, use: int, definition: int, write: int, read: int) -> str:
        index = self._index
        old, new, writer = index.name(read), index.produced(write), index.at(write)
        if index.holds("model_undefined", index.value(use)):
            return f"give {index.at(use)} a tensor.empty of its own, in place of {index.name(use)}"
        if index.holds("model_uniform", index.value(use)) and index.holds("model_reads", use):
            return (
                f"repeat {index.at(index.value(use))} for each user of {index.name(use)}, "
                "as the default analysis-heuristic does"
            )
        if read != write and index.op(read) == index.op(write):
            if index.holds("model_moves", read):
                return f"make the two windows of {writer} equal, or disjoint with constant bounds"
            return f"give {writer} a destination that is apart from its input {old}"
        if read <= write:
            return (
                f"carry {index.name(definition)} through the loop if each iteration should build "
                "on the last, or else define it inside the loop"
            )
        if index.holds("function_return", read):
            return f"do not return {old}, or return {new} in its place"
        reader = index.at(read)
        results = {value for (value,) in index.results_of.get(index.op(write), ())}
        if any(index.value(other) in results for (other,) in index.uses_of[index.op(read)]):
            return f"{reader} takes both {old} and {new}; compute what it needs of {old} earlier"
        if index.holds("model_writes", read) or index.op_name(read) == index.op_name(write):
            return (
                f"{writer} and {reader} both start from {old}; compute it once for each, "
                "which is automatic if it is a linalg.fill or a splat"
            )
        return f"move {reader} above {writer}, or let it read {new} in place of {old}"

    def _read_only(self, use: int) -> Reason:
        index = self._index
        start = index.value(use)
        root, chain = next(self.chains.origins(start, self._frozen, use), (0, ()))
        if not root:  # A callee returns it, or writes what a caller passes.
            root, chain = self.chains.nearest(start, self._frozen, use)
        kind = next(kind for kind in _FROZEN if (kind,) in self._frozen[root])
        what, cure = _FROZEN[kind]
        name = index.name(root)
        return Reason(
            "read-only",
            f"{index.op_name(use)} {self._overwrites} {name}, which {what}",
            cure.format(name=name, op=index.op_name(root), at=index.at(root)),
            (index.note("definition", root, f"{name} must not be written"), self._write(use)),
            chain,
            kind if kind == "boundary" else root,
        )

    def _raced(self, use: int) -> Reason:
        index, loop = self._index, self._parallel.get(use, 0)
        outside = self.chains.origins(index.value(use), range(loop), use, certain=True)
        root, chain = next(outside, (index.value(use), ()))
        name = index.name(root)
        notes = [
            index.note("definition", root, f"{name} is not one thread's own"),
            self._write(use),
        ]
        if loop:
            notes.append(index.note("related", loop, "this region may run in several threads"))
        return Reason(
            "parallel",
            f"{index.op_name(use)} {self._overwrites} {name}, which other threads use too",
            "write into a tensor that is defined inside the region, or into the slice of its "
            "shared_outs that this thread inserts back",
            tuple(notes),
            chain,
            root,
        )

    def _written_twice(self, use: int) -> Reason:
        index = self._index
        others = [other for (other,) in index.uses_of[index.op(use)] if other != use]
        writes = [other for other in others if index.holds("model_writes", other)] or others
        by_value = {index.value(other): other for other in reversed(writes)}
        value, chain = self.chains.nearest(index.value(use), by_value, use)
        notes = [self._write(use)]
        if value:
            notes.append(index.note("related", by_value[value], "this is the same memory"))
        return Reason(
            "written-twice",
            f"{index.op_name(use)} {self._overwrites} {index.name(use)} through two operands",
            f"give each destination of {index.at(use)} a tensor of its own",
            tuple(notes),
            chain,
            index.value(use),
        )

    def _exposed(self, use: int) -> Reason:
        index = self._index
        others = {value: other for value, other in self._exposures.items() if other != use}
        value, chain = self.chains.nearest(index.value(use), others, use)
        exposure = others.get(value, use)
        return Reason(
            "exposed",
            f"{index.op_name(use)} {self._overwrites} {index.name(use)}, "
            "which may be read at any time",
            f"move {index.at(exposure)} below the write, or read the tensor and not the memref",
            (
                index.note("read", exposure, "from here on, a memref or a task may read it"),
                self._write(use),
            ),
            chain,
            exposure,
        )

    def _unanalyzed(self, use: int) -> Reason:
        return Reason(
            "no-analysis",
            f"the analysis is off, so {self._index.op_name(use)} may not write in place",
            "drop 'copy-before-write', or take this function out of 'no-analysis-func-filter'",
            (self._write(use),),
        )

    def _displaced(self, use: int) -> Reason:
        index, name = self._index, self._index.name(use)
        return Reason(
            "shared-destination",
            f"{index.op_name(use)} shares the destination {name} with other ops or iterations",
            f"let {index.at(use)} write into a tensor of this type that is dead by then",
            (
                index.note("definition", index.value(use), f"{name} is defined here"),
                index.note("write", use, "this gets a buffer of its own"),
            ),
            root=index.value(use),
        )
