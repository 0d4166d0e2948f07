"""Give each entry of the rewriter's ledger its reasons."""

from collections.abc import Container

from bufferize.analysis.relations import Rows
from bufferize.datalog import numbers
from bufferize.emit.driver import Rewritten
from bufferize.emit.ledger import Cost
from bufferize.reports import allocations, layouts, moves, operands
from bufferize.reports.caps import with_cap
from bufferize.reports.cures import Advisor, Goal, needed
from bufferize.reports.index import Index, ids, keyed
from bufferize.reports.report import Cure, Reason

_OWN = ("copy_reason", "copy_conflict", "store_in_way", "load_escapes", "use_refilled", "capped")
RELATIONS = (
    *operands.RELATIONS,
    *moves.RELATIONS,
    *allocations.RELATIONS,
    *layouts.RELATIONS,
    *_OWN,
)


class Causes:
    """`rows` holds the `RELATIONS`, and `packed` the sites that a plan has put into an arena."""

    def __init__(
        self,
        index: Index,
        rows: Rows,
        advisor: Advisor,
        rewritten: Rewritten,
        packed: Container[int],
    ) -> None:
        self._index = index
        self._advisor = advisor
        self._out_of_place = ids(rows["out_of_place"])
        self._copy_reason = keyed(rows["copy_reason"], tuple[str])
        self._copy_conflict = keyed(rows["copy_conflict"], tuple[int, int, int])
        self._store_in_way = keyed(rows["store_in_way"], tuple[int])
        self._load_escapes = keyed(rows["load_escapes"], tuple[int])
        self._use_refilled = keyed(rows["use_refilled"], tuple[int])
        self._capped = keyed(rows["capped"], tuple[str, int, int])
        self._operands = operands.OperandReasons(index, rows, advisor)
        self._moves = moves.MoveReasons(index, rows, self._operands.chains, advisor)
        self._layouts = layouts.LayoutReasons(index, rows, self._operands.chains, advisor)
        self._allocations = allocations.AllocationReasons(
            index, rows, self._operands, advisor, rewritten.pools, packed
        )
        self._copied = {(c.cause, c.subject) for c in rewritten.costs if c.kind == "copy"}
        moved = {c.subject: c for c in rewritten.costs if c.cause == "move"}
        self._unplaced = {
            row[4]: moved[row[0]] for row in numbers(rows["guest"]) if row[0] in moved
        }
        self._known: dict[Goal, tuple[Reason, ...]] = {}

    def of(self, cost: Cost) -> tuple[Reason, ...]:
        """A copy and the allocation that it fills have the same reasons."""
        kind = "copy" if (cost.cause, cost.subject) in self._copied else cost.kind
        goal = Goal(kind, cost.cause, cost.subject)
        if goal not in self._known:
            first, *others = self._reasons(cost, goal)
            for cap in self._capped[cost.subject][:1]:
                first = with_cap(self._index, first, *cap)
            self._known[goal] = (first, *others)
        return self._known[goal]

    def _reasons(self, cost: Cost, goal: Goal) -> tuple[Reason, ...]:
        index, subject = self._index, cost.subject
        match cost.cause:
            case "move":
                return (self._moves.of(goal),)
            case "staging":
                return (self._moves.staging(subject),)
            case "snapshot":
                return (self._snapshot(goal),)
            case "spare":
                return (self._allocations.spare(goal),)
        if cost.source is not None and cost.cause != "operand":
            return (self._layouts.of(cost, goal),)
        whys = [why for (why,) in self._copy_reason[subject]]
        if not whys and subject in self._out_of_place:
            return (self._given(subject),)
        blank = subject not in index.operands or index.holds(
            "model_undefined", index.value(subject)
        )
        if not whys or self._use_refilled[subject] or (blank and whys == ["shared destination"]):
            return self._new_buffer(goal)
        return self._operands.of(subject, whys, self._copy_conflict[subject], goal)

    def _new_buffer(self, goal: Goal) -> tuple[Reason, ...]:
        """A buffer that is there only to be copied to its place has the reasons of that copy."""
        if (move := self._unplaced.get(goal.subject)) and self._allocations.is_plain(goal.subject):
            reasons = self.of(move)
            if reasons[0].code not in ("move-part", "move-unsure"):
                return reasons
        return (self._allocations.new_buffer(goal),)

    def _given(self, use: int) -> Reason:
        index = self._index
        cure = Cure("move its row from out_of_place.csv back to in_place.csv", "undo-edit")
        return cure.reason(
            "given",
            f"the saved decisions put {index.name(use)} of {index.op_name(use)} out of place",
            [index.note("write", use, "this gets a buffer of its own")],
        )

    def _snapshot(self, goal: Goal) -> Reason:
        index, value = self._index, goal.subject
        name = index.name(value)
        notes = [index.note("definition", value, f"{name} is copied here")]
        if index.holds("model_imports", value):
            message = f"the memref behind {name} may be stored to while {name} is needed"
            cure = needed(f"{name} must not change with it")
            return cure.reason("memref-stored", message, notes, root=value)
        if stores := self._store_in_way[value]:
            return store_reason(index, self._advisor, value, stores[0][0], goal)
        if escapes := self._load_escapes[value]:
            notes.append(index.note("read", escapes[0][0], "from here on, a store could change it"))
            message = f"{name} shows a global that is stored to, and goes on under another name"
            cure = needed(f"the rules do not follow {name} past {index.at(escapes[0][0])}")
            return cure.reason("global-escapes", message, notes, root=value)
        message = f"the threads of {index.op_name(value)} read parts of {name} that others write"
        cure = needed("each thread must see the old contents")
        return cure.reason("threads", message, notes, root=value)


def store_reason(
    index: Index, advisor: Advisor, value: int, store: int, goal: Goal | None
) -> Reason:
    """Explain a row of `store_in_way`, for a load that is copied, or without `goal` should be."""
    name, store = index.name(value), index.near(store)
    later = [use for use in index.readers(value) if index.op(use) > store]
    cure = advisor.move_up(goal, later, store) or needed(f"{name} must outlast the store")
    notes = [
        index.note("definition", value, "copied here" if goal else "this is not a copy"),
        index.note("write", store, "the global may be stored to here"),
    ]
    message = f"{index.op_name(store)} may change the global behind {name} while that is needed"
    return cure.reason("global-stored", message, notes, root=value)


def shape_table(index: Index, cost: Cost) -> Reason:
    """Explain the second allocation that a buffer of unknown rank takes."""
    name = index.name(cost.subject)
    return Cure(f"give {name} a ranked type", "ranked-type").reason(
        "unranked",
        f"a new buffer like the unranked {name} needs a table of its sizes",
        [index.note("write", cost.subject, "its rank is known only at run time")],
    )
