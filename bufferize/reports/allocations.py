"""Put into words why a site gets memory of its own, or a loop gets spares."""

from collections import Counter
from collections.abc import Container

from bufferize.analysis.relations import Rows
from bufferize.emit.pooling import Pools
from bufferize.reports import words
from bufferize.reports.cures import Advisor, Goal, needed
from bufferize.reports.index import Index, ids, keyed
from bufferize.reports.memory import final_owner
from bufferize.reports.operands import OperandReasons
from bufferize.reports.report import Cure, Note, Reason

RELATIONS = (
    "blocked",
    "input_kept",
    "input_needed",
    "memory_returned",
    "site_repeated",
    "site_rotates",
    "spare_cause",
    "use_refilled",
    "yield_blocked",
    "first_escapes",
    "branch_shared",
)

# By the `why` of `site_repeated`: the note at the loop, and why each run needs an allocation.
_REPEATED = {
    "threads": ("each thread of this region needs its own", "the threads run at the same time"),
    "escapes": (
        "it may outlive an iteration of this loop, so each one allocates",
        "a later iteration, or the code after the loop, may still read it",
    ),
    "sizes": (
        "its sizes are not known before this loop, so each iteration allocates",
        "each iteration may need another size",
    ),
    "guarded": (
        "a branch in this loop decides whether it is allocated",
        "its sizes may be out of range when the branch is not taken",
    ),
}
# By the `why` of `yield_blocked`.
_NOT_RECYCLED = {
    "strays": "the buffer that the loop drops is handed on elsewhere too",
    "sizes": "it may have other sizes than the value that it replaces",
    "part": "the loop carries only a part of it",
    "reshaped": "the loop carries it in another shape",
    "escapes": "it is handed on in more than one way",
    "fresh": "bufferization.alloc_tensor asks for a new buffer each time",
}
# By the `why` of `blocked`, for the wish to overwrite an input.
_NOT_OVERWRITTEN = {
    "input": "is also read in another order",
    "part": "is only a part of a buffer",
    "returned": "is returned",
    "escapes": "is handed on",
    "block": "is computed in another block",
    "elsewhere": "is built for another destination",
    "fresh": "is, or would replace, memory that bufferization.alloc_tensor asks for",
    "space": "may be in another memory space",
}


class AllocationReasons:
    """`rows` holds the `RELATIONS`, and `packed` the sites that a plan has put into an arena."""

    def __init__(
        self,
        index: Index,
        rows: Rows,
        operands: OperandReasons,
        advisor: Advisor,
        pools: Pools,
        packed: Container[int],
    ) -> None:
        self._index = index
        self._operands = operands
        self._advisor = advisor
        self._packed = packed
        self._blocked = keyed(rows["blocked"], tuple[str, int])
        self._kept_inputs = keyed(rows["input_kept"], tuple[int, int])
        self._input_needed = keyed(rows["input_needed"], tuple[int])
        self._memory_returned = keyed(rows["memory_returned"], tuple[int])
        self._site_repeated = keyed(rows["site_repeated"], tuple[int, str])
        self._site_rotates = keyed(rows["site_rotates"], tuple[int, str])
        self._spare_cause = keyed(rows["spare_cause"], tuple[str, int])
        self._use_refilled = keyed(rows["use_refilled"], tuple[int])
        self._yield_blocked = keyed(rows["yield_blocked"], tuple[int, str])
        self._escaping = ids(rows["first_escapes"])
        self._branches = ids(rows["branch_shared"])
        self._turns = Counter(final_owner(pools, site) for site in pools.owner)
        for site in pools.owner:
            self._memory_returned[final_owner(pools, site)] += self._memory_returned[site]
        self._hosts = {
            row[1] for name in ("model_embeds", "model_moves") for row in index.numbers(name)
        }
        self._updater = {index.value(use): use for use, _ in index.numbers("model_updates")}

    def is_plain(self, site: int) -> bool:
        """Say whether an allocation serves one buffer once, and ends within its function."""
        is_shared = self._turns[site] or site in self._packed
        return not (is_shared or site in self._escaping or self._site_repeated[site])

    def new_buffer(self, goal: Goal) -> Reason:
        index, advisor, site = self._index, self._advisor, goal.subject
        op, name = index.op_name(site), index.produced(site)
        notes = [index.note("write", site, self._first_note(site))]
        if site not in self._packed and (repeated := self._site_repeated[site]):
            loop, why = repeated[0]
            return self._repeated(site, loop, why, notes)
        if returns := self._memory_returned[site]:
            notes.append(index.note("read", returns[0][0], "the buffer is returned here"))
            cure = advisor.options.bufferize_function_boundaries and (
                advisor.option(goal, "out-params") or advisor.default_analysis(goal)
            )
            cure = cure or needed("the result outlives the function")
            return cure.reason("returned", f"{op} needs a buffer that the caller will get", notes)
        kind, because, since, cure = self._why_own(goal, notes)
        if site in self._packed:
            cure = cure or Cure("no cure is needed; 'plan-memory' has put it into an arena")
        cure = cure or advisor.default_analysis(goal)
        if cure is None and site not in self._escaping:
            cure = advisor.planning
        message = f"{op} needs a buffer for {name}{because}"
        return (cure or needed(since)).reason("new-buffer", message, notes, root=(kind, op))

    def _first_note(self, site: int) -> str:
        text = "allocated here"
        if self._use_refilled[site]:
            text = "this fill is repeated in a new buffer"
        elif site in self._index.operands:
            text = "this only gives a shape, so a buffer is allocated"
        if turns := self._turns[site]:
            text += f", which {words.counted(turns, 'later result')} will use too"
        return text

    def _why_own(self, goal: Goal, notes: list[Note]) -> tuple[str, str, str, Cure | None]:
        """Return a key, the end of the message, why the memory is needed, and any cure."""
        index, site = self._index, goal.subject
        unshared = "no dead buffer of this type can be used again here"
        if index.holds("model_fresh", index.value(site)):
            return "asked", ", since the program asks for one", "alloc_tensor shares nothing", None
        if kept := self._kept_inputs[site]:
            read, home = kept[0]
            return self._input_kept(goal, read, home, notes)
        if site in self._branches:
            return "branch", ", which all its arms fill", unshared, None
        if site in self._hosts:
            return "host", ", which it puts together from parts", unshared, None
        results = [value for (value,) in index.results_of.get(index.op(site), ())]
        fills = [v for v in results if index.holds("model_uniform", v) and v in self._updater]
        if fills:
            user = self._updater[fills[0]]
            notes.append(index.note("related", user, "this goes on in that buffer"))
            return index.op_name(user), f", which {index.op_name(user)} updates", unshared, None
        if self._use_refilled[site]:
            return "refill", ", since it starts from a shared fill", unshared, None
        if index.op_name(site) == "linalg.transpose":
            cure = None if self._turns[site] else self._advisor.option(goal, "optimize-for-memory")
            return "transpose", ", since it is not made a view", unshared, cure
        if len(index.uses_of.get(index.op(site), ())) > (site in index.operands):
            because = ", since it reads no input of that type element by element"
            return "order", because, unshared, None
        return "source", ", since it has no input to overwrite", unshared, None

    def _input_kept(
        self, goal: Goal, read: int, home: int, notes: list[Note]
    ) -> tuple[str, str, str, Cure | None]:
        index, cure = self._index, None
        whys = [why for why, _ in self._blocked[read] if why in _NOT_OVERWRITTEN]
        if later := self._input_needed[read]:
            kind, what = "needed", "is needed afterwards"
            notes.append(index.note("read", index.near(later[0][0]), "the input is needed here"))
        elif whys:
            kind, what = whys[0], _NOT_OVERWRITTEN[whys[0]]
        elif home in index.arguments and index.op_name(home) == "func.func":
            kind, what = "argument", "is the caller's"
            if (
                self._advisor.options.bufferize_function_boundaries
                and not self._turns[goal.subject]
            ):
                cure = self._advisor.writable(goal, home)
        else:
            kind, what = "existing", "is in memory that it may not take"
        notes.append(index.note("related", read, "it cannot overwrite this"))
        since = "the input and the result are live at once"
        return kind, f", since its input {index.name(read)} {what}", since, cure

    def _repeated(self, site: int, loop: int, why: str, notes: list[Note]) -> Reason:
        index = self._index
        note, since = _REPEATED[why]
        notes.append(index.note("related", loop, note))
        for init, obstacle in self._yield_blocked[site][:1]:
            notes.append(index.note("related", init, "the loop does not recycle this buffer"))
            since = _NOT_RECYCLED.get(obstacle, since)
        op, name = index.op_name(site), index.produced(site)
        message = f"{op} allocates {name} inside {index.op_name(loop)}"
        return needed(since).reason(f"repeated-{why}", message, notes, root=since)

    def spare(self, goal: Goal) -> Reason:
        index, advisor, site = self._index, self._advisor, goal.subject
        init, how = self._site_rotates[site][0]
        causes = dict(self._spare_cause[init])
        loop, new, old = index.op_name(init), index.produced(site), index.name(init)
        text = (
            "each iteration swaps this buffer with a spare one"
            if how == "swapped"
            else "the loop keeps its values in spares that take turns, and not in this buffer"
        )
        notes = [index.note("related", init, text), index.note("write", site, "computed here")]
        cure: Cure | None = None
        if "read-only" in causes:
            message = f"{loop} cannot keep {new} in the read-only {index.name(causes['read-only'])}"
            cure = self._operands.read_only(causes["read-only"], goal).advice
        elif "read later" in causes:
            reader = causes["read later"]
            message = f"{loop} cannot keep {new} in {old}, whose memory is read later"
            when = "its next iteration" if reader in index.enclosing(init) else "this"
            notes.append(index.note("read", index.near(reader), f"{when} needs that memory"))
            cure = advisor.move_up(goal, [reader], init)
        elif "shared" in causes:
            shared = index.name(causes["shared"])
            message = f"{loop} cannot keep {new} in {shared}, whose buffer others use too"
        elif "busy" in causes:
            reader = index.near(causes["busy"])
            message = f"{loop} still needs its carried value while it computes {new}"
            notes.append(index.note("read", reader, "the carried value is needed until here"))
            cure = advisor.move_up(goal, [reader], site)
            cure = cure or needed("the old and the new value are live at once")
        else:
            message = f"{loop} cannot keep {new} in {old}, whose sizes may differ"
        if cure is None:
            cure = needed("one iteration reads its value while it computes the next")
        return cure.reason("loop-spare", message, notes, root=init)
