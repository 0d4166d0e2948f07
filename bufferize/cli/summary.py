"""The few lines that `bufferize analyze` prints about a program's decisions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bufferize.analysis.relations import Relations, Rows
from bufferize.analysis.tables import Labels, printable
from bufferize.datalog import numbers, typed

_SHOWN = 12
_RELATIONS = (
    "operand",
    "in_place",
    "out_of_place",
    "use_copied",
    "use_refilled",
    "copy_reason",
    "copy_conflict",
    "op_opaque",
)


def summary(title: str, relations: Relations) -> str:
    """List the operands in place, and the others with what happens to them and why."""
    rows, labels = relations.fetch(_RELATIONS), Labels(relations.facts, brief=True)
    causes = _causes(rows, labels)
    copied = {use for (use,) in numbers(rows["use_copied"])}
    refilled = {use for use, _ in numbers(rows["use_refilled"])}
    opaque_ops = {op for (op,) in numbers(rows["op_opaque"])}
    opaque = {use for use, op, _ in numbers(rows["operand"]) if op in opaque_ops}
    moved = {use for (use,) in numbers(rows["out_of_place"])}
    sections = {
        "In place": [use for (use,) in numbers(rows["in_place"])],
        "Copied": sorted(copied),
        "Filled again in a new buffer, with no copy": sorted(refilled),
        "Out of place, with no contents to copy": sorted(moved - copied - refilled - opaque),
        "Out of place, and left to the pass that bufferizes the op": sorted(moved & opaque),
        "Ops left on tensors": sorted(opaque_ops),
    }
    copies = f"{len(copied)} {'copy' if len(copied) == 1 else 'copies'}"
    total = len(rows["operand"])
    lines = [f"{title}: {len(rows['in_place'])} of {total} tensor operands in place, {copies}"]
    for heading, ids in sections.items():
        lines += _section(heading, ids, labels, causes)
    return "".join(f"{printable(line)}\n" for line in lines)


def _causes(rows: Rows, labels: Labels) -> Mapping[int, list[str]]:
    causes: dict[int, list[str]] = defaultdict(list)
    for use, definition, write, read in numbers(rows["copy_conflict"]):
        writer = "this write" if write == use else f"the write to {labels[write]}"
        if use not in causes:
            causes[use] += [
                f"conflict: in place, {writer} would destroy {labels[definition]}",
                f"          before the read of {labels[read]}",
            ]
    explained = set(causes)
    for use, reason in typed(rows["copy_reason"], tuple[int, str]):
        if reason != "conflict" or use not in explained:
            causes[use].append(f"reason: {reason}")
    return causes


def _section(
    heading: str, ids: Sequence[int], labels: Labels, causes: Mapping[int, list[str]]
) -> Iterator[str]:
    if ids:
        yield f"  {heading}:"
    for id in ids[:_SHOWN]:
        yield f"    {labels[id]}"
        yield from (f"      {cause}" for cause in causes.get(id, ()))
    if len(ids) > _SHOWN:
        yield f"    and {len(ids) - _SHOWN} more"
