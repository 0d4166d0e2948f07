"""Put into words why an operand must not be in place: the rows of `copy_reason`."""

from collections.abc import Sequence

from bufferize.analysis.relations import Rows
from bufferize.datalog import numbers, pairs
from bufferize.reports.chains import Chains
from bufferize.reports.cures import Advisor, Goal, needed
from bufferize.reports.index import Index, ids, keyed
from bufferize.reports.report import Cure, Note, Reason

RELATIONS = (
    "would_alias",
    "out_of_place",
    "frozen_origin",
    "use_parallel",
    "use_exposes",
    "op_rejected",
)

Conflict = tuple[int, int, int]
"""A definition, a write and a read."""

_ORDER = ("no analysis", "read-only", "parallel", "conflict", "written twice", "exposed")

# By the kind of `frozen_origin`, most telling first: what the value is, and why it must stay.
_FROZEN = {
    "boundary": (
        "crosses a function boundary that is not bufferized",
        "the other side may still need {name}",
    ),
    "opaque": (
        "comes from an op that stays on tensors",
        "nothing is known of the memory that {op} gives",
    ),
    "argument": ("is an argument that is marked read-only", "{name} must stay as it is"),
    "memref": (
        "is a memref that is not both 'restrict' and 'writable'",
        "the memref must stay as it is",
    ),
    "external": ("is returned by a function without a body", "the callee may keep that memory"),
    "global": ("is loaded from a global", "only a store may change the global"),
    "constant": ("is a constant", "each call must find {name} as it was"),
    "threads": ("is memory that other threads use too", "the threads run at the same time"),
    "exposed": (
        "is a buffer that the callee has also turned into a memref",
        "that memref may be read at any time",
    ),
    "repeats": ("may show one element several times, since a stride may be 0", ""),
    "popular": ("is handed to many joins", "any of them may still be read"),
}


class OperandReasons:
    """`rows` holds the `RELATIONS`. With `happens`, the operands are in place and do the harm."""

    def __init__(self, index: Index, rows: Rows, advisor: Advisor, happens: bool = False) -> None:
        self.chains = Chains(index, rows["would_alias"], ids(rows["out_of_place"]))
        self._index = index
        self._advisor = advisor
        self._overwrites = "overwrites" if happens else "would overwrite"
        self._frozen = keyed(rows["frozen_origin"], tuple[str])
        self._parallel = pairs(rows["use_parallel"])
        self._exposures = {index.value(use): use for (use,) in numbers(rows["use_exposes"])}
        self._filtered = {op for op, why in rows["op_rejected"] if why == "filter"}

    def of(
        self,
        use: int,
        reasons: Sequence[str],
        conflicts: Sequence[Conflict],
        goal: Goal | None = None,
    ) -> tuple[Reason, ...]:
        """`conflicts` are those of `use`."""
        known = [reason for reason in _ORDER if reason in reasons]
        if not known and "shared destination" in reasons:
            return (self._displaced(use),)
        # A cure for one of several reasons cannot be tried alone.
        alone = goal if len(known) == 1 else None
        writers = {
            "no analysis": self._unanalyzed,
            "read-only": lambda use: self.read_only(use, alone),
            "parallel": self._raced,
            "conflict": lambda use: self._conflict(use, conflicts, alone),
            "written twice": self._written_twice,
            "exposed": self._exposed,
        }
        first, *others = (writers[reason](use) for reason in known)
        if not first.remedy and (cure := self._advisor.default_analysis(goal)):
            first = first._replace(cure=cure.text, remedy=cure.remedy)
        return (first, *others)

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

    def _conflict(self, use: int, conflicts: Sequence[Conflict], goal: Goal | None) -> Reason:
        index = self._index
        # The last read is the one that keeps the old contents longest.
        definition, write, read = max(conflicts, key=lambda row: (row[1] == use, row[2], -row[1]))
        name = index.name(definition)
        if read != write and index.op(read) == index.op(write):
            when, text = "while it still reads it", "the same op reads it here"
        elif read <= write:
            when, text = "before the next iteration reads it", "the next iteration reads it here"
        elif index.holds("function_return", read):
            when, text = "before it is returned", "its old contents are returned here"
        else:
            another = "another " if index.op_name(read) == index.op_name(write) else ""
            when = f"before {another}{index.op_name(read)} reads it"
            text = "its old contents are needed here"
        if others := len({row[2] for row in conflicts}) - 1:
            text += f" (and in {others} more {'place' if others == 1 else 'places'})"
        notes = [
            index.note("definition", definition, f"{name} is defined here"),
            self._write(write),
            index.note("read", read, text),
        ]
        if use not in (write, read):
            notes.append(index.note("related", use, "this operand gets a buffer of its own"))
        return self._conflict_cure(use, conflicts, write, read, goal).reason(
            "conflict",
            f"{index.op_name(write)} {self._overwrites} {name} {when}",
            notes,
            self.chains.between(index.value(write), index.value(read), use),
            index.value(use),
        )

    def _conflict_cure(
        self, use: int, conflicts: Sequence[Conflict], write: int, read: int, goal: Goal | None
    ) -> Cure:
        index, value = self._index, self._index.value(use)
        old, new = index.name(read), index.produced(write)
        is_fill = index.holds("model_uniform", value) and not index.holds("model_constant", value)
        if is_fill and index.holds("model_reads", use) and value in {row[0] for row in conflicts}:
            text = f"repeat {index.at(value)} just before {index.at(use)}, and let that take it"
            return Cure(text, "repeat-fill")
        if read != write and index.op(read) == index.op(write):
            return needed(f"the op does not read {old} in step with what it writes")
        if read <= write:
            return needed(f"every iteration starts from the same {old}")
        if index.holds("function_return", read):
            return needed(f"the caller gets {old} as it was before {index.at(write)}")
        # Of the reads in one block, a conflict names only the last.
        readers = {row[2] for row in conflicts}
        readers |= {r for known in readers for r in index.readers(index.value(known)) if r > write}
        if cure := self._advisor.move_up(goal, readers, write):
            if len(readers) == 1 and index.value(read) == index.value(write):
                return cure._replace(text=f"{cure.text}, or let it read {new} in place of {old}")
            return cure
        if index.holds("model_writes", read):
            return needed(f"{index.at(write)} and {index.at(read)} both start from {old}")
        return needed(f"{old} and {new} are live at once, until {index.at(read)}")

    def read_only(self, use: int, goal: Goal | None) -> Reason:
        """Explain why the buffer of `use` must not be written."""
        index = self._index
        start = index.value(use)
        root, chain = next(self.chains.origins(start, self._frozen, use), (0, ()))
        if not root:  # A callee returns it, or writes what a caller passes.
            root, chain = self.chains.nearest(start, self._frozen, use)
        kind = next((kind for kind in _FROZEN if (kind,) in self._frozen.get(root, ())), "repeats")
        root = root or use  # Only its own window can then be at fault.
        what, since = _FROZEN[kind]
        name = index.name(root)
        cure = self._thaw(kind, root, goal) or needed(
            since.format(name=name, op=index.op_name(root))
        )
        return cure.reason(
            "read-only",
            f"{index.op_name(use)} {self._overwrites} {name}, which {what}",
            (index.note("definition", root, f"{name} must not be written"), self._write(use)),
            chain,
            kind if kind == "boundary" else root,
        )

    def _thaw(self, kind: str, root: int, goal: Goal | None) -> Cure | None:
        advisor, at = self._advisor, self._index.at(root)
        match kind:
            case "boundary":
                return advisor.option(goal, "function-boundaries", "no-filter")
            case "opaque" if self._index.op(root) in self._filtered:
                return advisor.option(goal, "no-filter")
            case "argument":
                return advisor.writable(goal, root)
            case "memref":
                text = f"if nothing else uses that memref, let {at} say 'restrict writable'"
                return Cure(text, "writable-memref")
            case "repeats":
                return Cure(f"give {at} constant strides", "constant-strides")
        return None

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
        return needed("the threads run at the same time").reason(
            "parallel",
            f"{index.op_name(use)} {self._overwrites} {name}, which other threads use too",
            notes,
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
        return needed(f"{index.at(use)} has a result for each").reason(
            "written-twice",
            f"{index.op_name(use)} {self._overwrites} {index.name(use)} through two operands",
            notes,
            chain,
            index.value(use),
        )

    def _exposed(self, use: int) -> Reason:
        index = self._index
        others = {value: other for value, other in self._exposures.items() if other != use}
        value, chain = self.chains.nearest(index.value(use), others, use)
        exposure = others.get(value, use)
        return needed(f"what {index.at(exposure)} has handed out must not change").reason(
            "exposed",
            f"{index.op_name(use)} {self._overwrites} {index.name(use)}, "
            "which may be read at any time",
            (
                index.note("read", exposure, "from here on, a memref or a task may read it"),
                self._write(use),
            ),
            chain,
            exposure,
        )

    def _unanalyzed(self, use: int) -> Reason:
        return needed("the analysis would not save it either").reason(
            "no-analysis",
            f"the analysis is off, so {self._index.op_name(use)} may not write in place",
            (self._write(use),),
        )

    def _displaced(self, use: int) -> Reason:
        index, name = self._index, self._index.name(use)
        return needed(f"the results that start from {name} may be live at once").reason(
            "shared-destination",
            f"{index.op_name(use)} shares the destination {name} with other ops or iterations",
            (
                index.note("definition", index.value(use), f"{name} is defined here"),
                index.note("write", use, "this gets a buffer of its own"),
            ),
            root=index.value(use),
        )
