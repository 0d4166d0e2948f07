"""Put into words why a buffer is copied to change its layout: the rows of `layout_origin`."""

from itertools import islice

from bufferize.analysis.relations import Rows
from bufferize.datalog import pairs
from bufferize.emit.ledger import Cost
from bufferize.reports.chains import Chains
from bufferize.reports.cures import Advisor, Goal, needed
from bufferize.reports.index import Index, keyed
from bufferize.reports.report import Link, Reason, Remedy

RELATIONS = ("layout_origin", "there_unless")

# By the kind of `layout_origin`: the note there, and the option that may help.
_ORIGINS: dict[str, tuple[str, Remedy | None]] = {
    "slice": ("this slice has the strides and an offset of its source", None),
    "argument": ("callers may pass any strides for this argument", "identity-boundaries"),
    "opaque": ("nothing is known of the layout of this tensor", "identity-unknown"),
    "result": ("the callee may return any strides", "identity-boundaries"),
    "memref": ("this has the layout of its memref", None),
    "unranked": ("a cast from this unranked tensor may have any strides", None),
    "transpose": ("this transpose is a view, with permuted strides", None),
}
_ORIGINS_SHOWN = 3


class LayoutReasons:
    """`rows` holds the `RELATIONS`."""

    def __init__(self, index: Index, rows: Rows, chains: Chains, advisor: Advisor) -> None:
        self._index = index
        self._chains = chains
        self._advisor = advisor
        self._detours = pairs(rows["there_unless"])
        self._origins = keyed(rows["layout_origin"], tuple[str])
        for value, type in index.types.items():
            if type.startswith("tensor<*"):  # No rule can look inside a type.
                self._origins[value].append(("unranked",))

    def of(self, cost: Cost, goal: Goal) -> Reason:
        """Explain a copy from the type `cost.source`, or its buffer."""
        index, use, source, target = self._index, cost.subject, cost.source, cost.type
        assert source is not None
        op, name = index.op_name(use), index.name(use)
        crosses = index.holds("function_return", use) or index.holds("call", index.op(use))
        code = "boundary-layout" if crosses else "layout"
        notes = [index.note("write", use, f"this needs {target}")]
        if use not in index.operands:
            cure = needed("the place of the result has another layout than the op can fill")
            return cure.reason(code, f"{op} makes {name} in a buffer of its own", notes, root=op)
        if source.space != target.space:
            message = f"{op} needs {name} in another memory space than that of {source}"
            cure = needed("data crosses between memory spaces only by a copy")
            return cure.reason("memory-space", message, notes, root=index.value(use))
        message, since = f"{op} cannot take {name} as {source}", f"no cast gives it {target}"
        if detour := self._detours.get(use):
            message = f"{op} copies {name} back, since it was copied for its layout"
            notes = [
                index.note("write", use, "copied here"),
                index.note("related", detour, "this works on a copy"),
            ]
            since = f"{name} is no longer in its destination"
        elif source.shape is None:
            cure = needed("the layout of an unranked buffer is not known")
            return cure.reason(code, message, notes, root=index.value(use))
        found = self._found(detour or use) if detour or source.layout is not None else []
        remedies: list[Remedy] = ["strided-boundaries"] if crosses else []
        for value, _ in found:
            note, remedy = _ORIGINS[self._origins[value][0][0]]
            notes.append(index.note("definition", value, note))
            remedies += [remedy] if remedy else []
        root, chain = found[-1] if found else (index.value(use), ())
        # One option decides the layout of all arguments.
        cause = "arguments" if ("argument",) in self._origins.get(root, ()) else root
        cure = self._advisor.option(goal, *remedies) or needed(since)
        return cure.reason(code, message, notes, chain, cause)

    def _found(self, use: int) -> list[tuple[int, tuple[Link, ...]]]:
        found = []
        search = self._chains.origins(self._index.value(use), self._origins, use, certain=True)
        for value, chain in islice(search, _ORIGINS_SHOWN):
            found.append((value, chain))
            if ("opaque",) in self._origins[value]:  # Its layout owes nothing to its op's operands.
                break
        return found
