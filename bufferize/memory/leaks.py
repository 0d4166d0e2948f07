"""Word the warnings about the buffers that `rules/dealloc/leaks.dl` finds unfreed."""

from collections import defaultdict
from typing import cast

from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.outline import Outline
from bufferize.memory.facts import Rows

LEAK_RELATIONS = ("escape_cause", "escape_spreads", "loss_spreads", "value_leaks")

_REASONS = {
    "blurred": "may take it out of its scope as a tensor or a view that no pointer identifies",
    "freed": "frees a buffer that may or may not be this one",
    "address": "takes its address",
    "later": "may use it after the op has finished",
    "manual": "leaves it to be freed by hand",
    "region": "may run a region that uses it at any later time",
    "stored": "stores it in memory",
    "terminator": "uses it at the end of a block, where no free can follow",
    "unknown op": "is not known, and may keep it",
}

_Causes = dict[int, tuple[str, int]]


def leak_warnings(outline: Outline, derived: dict[str, Rows]) -> list[Diagnostic]:
    """Return a warning for each leak, in program order. The outline's ops must all still exist."""
    if not derived["value_leaks"]:
        return []
    causes: _Causes = {}
    for value, why, culprit in sorted(cast(list[tuple[int, str, int]], derived["escape_cause"])):
        causes.setdefault(value, (why, culprit))
    _spread(causes, derived["escape_spreads"])
    _spread(causes, derived["loss_spreads"])
    values = {value.id: value for value in outline.values}
    ops = {op.id: op for op in outline.ops}
    warnings = []
    for (id,) in sorted(derived["value_leaks"]):
        buffer, (why, culprit) = values[id], causes[id]
        assert buffer.op is not None
        place = outline.module.place(ops[culprit].handle.location)
        reason = f"'{ops[culprit].name}' at {place} {_REASONS[why]}"
        message = f"a buffer of type '{buffer.type}' is never freed: {reason}"
        warnings.append(outline.warning(buffer.op, message))
    return warnings


def _spread(causes: _Causes, steps: Rows) -> None:
    """Give each value that `steps` lead to the nearest cause."""
    following = defaultdict(list)
    for value, next in sorted(steps):
        following[value].append(next)
    queue = list(causes)
    for value in queue:
        for next in following[value]:
            if next not in causes:
                causes[next] = causes[value]
                queue.append(next)
