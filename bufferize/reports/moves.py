"""Put into words why an op copies its operand somewhere: the rows of `blocked`."""

from bufferize.analysis.relations import Rows
from bufferize.datalog import pairs, typed
from bufferize.reports.chains import Chains
from bufferize.reports.cures import Advisor, Goal, needed
from bufferize.reports.index import Index, keyed
from bufferize.reports.report import Cure, Link, Reason

RELATIONS = ("blocked", "guest", "wish", "move_hindered", "staged")

# By `why`, most telling first: the end of the message, the note at the culprit, and why the copy is
# needed if no cure applies. Some whys of `blocked` are told apart further here.
_BLOCKED = {
    "options": (
        "because these options do not build results in their destination",
        "",
        "the default analysis would not save it either",
    ),
    "overlap": (
        "from a copy, since it may overlap its destination",
        "",
        "the op must read all of {name} before it writes any of it",
    ),
    "padding": (
        "because the padding is not one value",
        "",
        "the region computes the whole result before {name} is put in",
    ),
    "unsure": (
        "because it is not known to be one whole buffer",
        "this may be one of several buffers",
        "which memory holds {name} is known only at run time",
    ),
    "existing": (
        "because it is in {buffer}",
        "{culprit} is not allocated here, so it cannot be built in the destination",
        "only a value with an allocation of its own can be built in the destination",
    ),
    "part": (
        "because it is only a part of a buffer",
        "{name} is cut from this",
        "the rest of that buffer has no place in the destination",
    ),
    "space": (
        "because it may be in another memory space",
        "its buffer is allocated here",
        "data crosses between memory spaces only by a copy",
    ),
    "returned": (
        "because its own buffer is returned",
        "its buffer goes to the caller here",
        "the caller gets {culprit} in a buffer of its own",
    ),
    "escapes": (
        "because its own buffer is handed on",
        "its buffer goes on under another name here",
        "{culprit_at} keeps {culprit} in a buffer of its own",
    ),
    "untracked": (
        "because its buffer is used in ways that the analysis cannot follow",
        "this buffer is freed, becomes a memref, or reaches other blocks or an op on tensors",
        "that use might see a later change to the destination",
    ),
    "block": (
        "because it is computed in another block",
        "its buffer is allocated here",
        "{at} need not run exactly once each time that {name} is computed",
    ),
    "memref": (
        "because other code may use that memory at any time",
        "",
        "nothing shows that the destination can be written before {at}",
    ),
    "snapshot": (
        "because the destination is read from a snapshot",
        "the old contents of this are still read",
        "to build {name} there would change {culprit} early",
    ),
    "reshaped": (
        "because it is computed in another shape",
        "its buffer is allocated here, with another type",
        "a window of unknown size or layout cannot be reshaped",
    ),
    "delayed": (
        "because a broadcast is put off until here to save memory",
        "this broadcast runs later",
        "the destination does not exist when {name} is computed",
    ),
    "waits": (
        "because one half is computed long before the other",
        "this half is computed early",
        "room for both halves would be held all that time",
    ),
    "repeats": ("because a stride of its window may be 0", "", "elements might share one place"),
    "fresh": (
        "because bufferization.alloc_tensor asks for a new buffer",
        "this gets that buffer",
        "the program asks for that memory",
    ),
    "needed": (
        "because it is still needed afterwards",
        "its buffer is used again here",
        "the destination may change while {culprit_at} still needs {name}",
    ),
    "host": (
        "because values that are built inside its buffer are needed afterwards",
        "one of them is used here",
        "the destination may change while {culprit_at} still needs a part of {name}",
    ),
    "elsewhere": (
        "because it is built in another destination",
        "it is built in place for this operand",
        "{name} must end up in two places, and is computed once",
    ),
    "dense": (
        "because its place has a layout that does not suit it",
        "this needs its elements closer together than they would be there",
        "{culprit_at} cannot work well on a window with those strides",
    ),
    "window": (
        "because its window is not known yet when it is computed",
        "its buffer is needed from here on",
        "the offsets or sizes are not known before {start_at}",
    ),
    "late": (
        "because the destination is not ready yet when it is computed",
        "the destination is ready only after this",
        "{start_at} must run before the destination is ready",
    ),
    "input": (
        "because it is computed from the destination",
        "this reads the memory that the result would go to",
        "{culprit_at} would overwrite elements before it has read them",
    ),
    "busy": (
        "because the destination is in use while it is computed",
        "the destination is touched here",
        "the old contents must stay until {culprit_at} has run",
    ),
    "busy memref": (
        "because the destination's memory may be in use while it is computed",
        "",
        "a memref op or a call between {start_at} and {at} may touch it",
    ),
}
_CODES = {"options": "move-unoptimized", "padding": "move", "busy memref": "move-memref"}


class MoveReasons:
    """`rows` holds the `RELATIONS`."""

    def __init__(self, index: Index, rows: Rows, chains: Chains, advisor: Advisor) -> None:
        self._index = index
        self._chains = chains
        self._advisor = advisor
        self._blocked = keyed(rows["blocked"], tuple[str, int])
        self._homes = pairs(rows["guest"], 4)
        wishes = typed(rows["wish"], tuple[int, str, int])
        self._wishes = {source: (kind, place) for source, kind, place in wishes}
        self._hindered = keyed(rows["move_hindered"], tuple[int])
        self._staged = pairs(rows["staged"])
        born = pairs(index.rows("window"), 2)
        self._window_born = {use: born.get(part, 0) for use, part in index.numbers("model_window")}
        self._place_born = pairs(index.rows("model_place"), 2)

    def of(self, goal: Goal) -> Reason:
        index, source = self._index, goal.subject
        if source not in self._wishes:
            return self._asked(source)
        obstacles = {self._refined(source, *row): row[1] for row in self._blocked[source]}
        whys = [why for why in _BLOCKED if why in obstacles]
        name, notes = index.name(source), [index.note("write", source, "copied here")]
        action = f"{index.op_name(source)} copies {name}{self._target(source)}"
        if not whys:
            cure = needed("the rules find no way to build it there")
            return cure.reason("move", action, notes, root=index.op_name(source))
        why, start = whys[0], index.op(self._homes.get(source, source))
        culprit = self._culprit(source, why, obstacles[why])
        ending, note, since = _BLOCKED[why]
        words = {
            "name": name,
            "at": index.at(source),
            "culprit": index.name(culprit),
            "culprit_at": index.at(culprit),
            "start_at": index.at(start),
            "buffer": self._existing(culprit),
        }
        if note:
            role = "read" if culprit > source or why in ("input", "busy") else "definition"
            notes.append(index.note(role, culprit, note.format(**words)))
        chain: tuple[Link, ...] = ()
        if why in ("existing", "part"):
            chain = self._chains.between(index.value(source), index.value(culprit), source)
        cure = self._cure(goal, whys, start) or needed(since.format(**words))
        code = _CODES.get(why, f"move-{why}")
        if why in ("existing", "memref") and self._wishes[source] == ("target", 0):
            code = code if index.holds("function_return", source) else "move"
        root = (why, index.op_name(source), index.op_name(culprit))
        return cure.reason(code, f"{action} {ending.format(**words)}", notes, chain, root)

    def _refined(self, source: int, why: str, culprit: int) -> str:
        index = self._index
        start = index.op(self._homes.get(source, source))
        kind, place = self._wishes[source]
        born = max(self._window_born.get(place, 0), self._place_born.get(source, 0))
        if why == "late" and born >= start:
            return "window"
        if why == "busy" and index.op(culprit) not in index.op_names:
            return "busy memref" if kind == "target" else why
        if why == "busy" and index.op(culprit) == start:
            return "input"
        return "dense" if why == "layout" else why

    def _culprit(self, source: int, why: str, point: int) -> int:
        """Return a point with a spot that shows the obstacle."""
        if why == "window":
            return self._homes[source]
        culprit = self._index.near(point or source)
        results = self._index.results_of.get(self._index.op(culprit), ())
        return results[0][0] if why == "late" and len(results) == 1 else culprit

    def _target(self, source: int) -> str:
        index, (kind, place) = self._index, self._wishes[source]
        if kind == "arm":
            return " into the buffer of its branch"
        if kind != "target":
            return ""
        if index.holds("function_return", source):
            return f" into the donated {index.name(place)}" if place else " into an out-parameter"
        return " into a memref" if index.holds("model_exports", source) else " into a global"

    def _existing(self, home: int) -> str:
        index = self._index
        if index.holds("model_constant", home):
            return "the memory of a constant"
        if home in index.arguments and index.op_name(home) == "func.func":
            return "the buffer of an argument"
        if index.op_name(home) == "arith.select" or index.op(home) in index.regioned:
            return f"a buffer that {index.op_name(home)} hands on"
        return "a buffer that exists already"

    def _cure(self, goal: Goal, whys: list[str], start: int) -> Cure | None:
        """A change to the source is offered only if it meets every obstacle that is known."""
        index, advisor, source = self._index, self._advisor, goal.subject
        hindering = [point for (point,) in self._hindered[source]]
        match whys:
            case ["options", *_]:
                return advisor.default_analysis(goal)
            case ["busy"]:
                return advisor.move_up(goal, hindering, start)
            case ["needed"]:
                return advisor.move_up(goal, hindering, source)
            case ["window"]:
                return advisor.compute_early(goal, source, start, with_tensors=False)
            case ["late"] | ["late", "busy"] if self._wishes[source][0] != "embed":
                return advisor.compute_early(goal, source, start, with_tensors=True)
            case ["dense"]:
                return advisor.option(goal, "optimize-for-memory")
            case ["repeats"]:
                return Cure(f"give {index.at(source)} constant strides", "constant-strides")
            case ["fresh"] if self._is_plain_allocation(self._homes[source]):
                text = f"compute {index.name(source)} in a tensor.empty, not in an alloc_tensor"
                return Cure(text, "plain-empty")
        return None

    def _is_plain_allocation(self, home: int) -> bool:
        value = self._index.value(home)
        is_blank = self._index.holds("model_undefined", value)
        return is_blank and not self._index.holds("model_memory_space", value)

    def _asked(self, source: int) -> Reason:
        """Explain the copy of an op that states no wish, since it is there to make one."""
        index = self._index
        op, name = index.op_name(source), index.name(source)
        if op == "linalg.copy":
            code, message = "move-converts", f"linalg.copy converts the elements of {name}"
            cure = needed("the destination has another type")
        else:
            code, message = "move", f"{op} copies {name} because its 'copy' operand asks for that"
            cure = needed("the program asks for a second buffer")
        return cure.reason(code, message, [index.note("write", source, "copied here")], root=op)

    def staging(self, use: int) -> Reason:
        """Explain a row of `staged`."""
        index, source = self._index, self._staged[use]
        name, donated = index.name(use), index.name(self._wishes[source][1])
        notes = [index.note("write", use, "copied aside first")]
        if source != use:
            notes.append(index.note("related", source, f"this goes into {donated}"))
        cure = needed(f"{donated} is overwritten while {name} is still to be read")
        message = f"{name} may lie in the donated {donated}, which {index.op_name(use)} fills"
        return cure.reason("staging", message, notes, root=index.op(use))
