"""Reports and audits as text."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from bufferize.reports import words
from bufferize.reports.diagnostics import diagnostic, joined, places
from bufferize.reports.listing import Listing
from bufferize.reports.report import Audit, Finding, Group, Item, Report, static_bytes
from bufferize.reports.savings import KINDS

_GROUPS_SHOWN = 20
_ALLOCATION_GROUPS_SHOWN = 5
_ARENAS = {
    "workspace": "the workspace argument",
    "caller": "memory from its caller",
    "stack": "stack memory",
    "result": "a result's buffer",
}
_SEE_ALL = "--all shows"


def report_text(report: Report, listing: Listing, full: bool = False) -> str:
    """With `full`, each item and each saving is shown, and not just one for each cause."""
    copying = [group for group in report.groups if group.copies]
    allocating = [group for group in report.groups if not group.copies]
    lines = list(_groups(copying, listing, full, _GROUPS_SHOWN))
    lines += _groups(allocating, listing, full, _ALLOCATION_GROUPS_SHOWN)
    return joined([*lines, *_savings(report, full), *report_summary(report)])


def copies_text(report: Report, listing: Listing) -> str:
    """Return only the groups that hold copies."""
    groups = [group for group in report.groups if group.copies]
    return joined(_groups(groups, listing, False, len(groups)))


def _groups(groups: Sequence[Group], listing: Listing, full: bool, limit: int) -> Iterator[str]:
    for group in groups if full else groups[:limit]:
        for part in _by_spot(group) if full else [group]:
            lead = part.lead
            facts = [("cost", group_cost(part)), ("here", _buffer(lead))]
            if others := {item.spot for item in part.items} - {lead.spot}:
                facts.append(("same cause", places(others)))
            yield from diagnostic(
                listing, lead.kind, lead.spot, lead.function, lead.reasons, facts, full
            )
    if not full and (rest := groups[limit:]):
        hidden = Group(tuple(item for group in rest for item in group.items))
        yield from (
            f"{words.counted(len(rest), 'smaller cause')}: {group_cost(hidden)}; {_SEE_ALL} them",
            "",
        )


def _by_spot(group: Group) -> list[Group]:
    members = defaultdict(list)
    for item in group.items:
        members[item.spot].append(item)
    return [Group(tuple(items)) for items in members.values()]


def group_cost(group: Group) -> str:
    """Return "1 copy (16 B), 1 allocation (16 B)"."""
    kinds = ((group.copies, "copy"), (group.allocations, "allocation"))
    return ", ".join(words.tally(items, noun) for items, noun in kinds if items)


def _buffer(item: Item) -> str:
    return f"{item.type}, {words.size(item.bytes)}, {words.repetition(item.loops)}"


def _savings(report: Report, full: bool) -> Iterator[str]:
    if not report.savings:
        return
    yield "saved:" if full else f"saved ({_SEE_ALL} each):"
    for kind, meaning in KINDS.items():
        if found := [saving for saving in report.savings if saving.kind == kind]:
            yield f"  {kind}: {meaning}, {words.tally(found, 'time')}"
            yield from (f"    {saving.spot.place}: {saving.text}" for saving in found if full)
    yield ""


def report_summary(report: Report) -> list[str]:
    """Return the totals, what a plan makes of them, and what they leave out."""
    looped = sum(bool(item.loops) for item in report.copies)
    parts = [words.tally(report.copies, "copy") + (f", {looped} in a loop" if looped else "")]
    parts.append(words.tally(report.allocations, "allocation"))
    if report.peak_bytes:
        parts.append(f"at most {words.size(report.peak_bytes)} live")
    lines = [f"{report.file}: {'; '.join(parts)}"]
    for function, size, buffers, kind in report.arenas:
        packed = words.counted(buffers, "buffer")
        arena = f"{_ARENAS.get(kind, 'one arena')} of {words.size(size)}"
        lines.append(f"plan-memory packs {packed} of @{function} into {arena}")
    if report.arenas:
        lines.append(f"that leaves {words.counted(report.heap_allocations, 'allocation')}")
    own = ((report.input_copies, "copy"), (report.input_allocations, "allocation"))
    if kept := [words.counted(n, noun) for n, noun in own if n]:
        lines.append(f"the output also keeps {words.listed(kept)} that the input has on memrefs")
    return lines


def audit_text(audit: Audit, listing: Listing, full: bool = False) -> str:
    """Wrong decisions come first, and each is shown. With `full`, so is each other finding."""
    lines = list(_findings("error", audit.faults, listing, True))
    lines += _findings("forced", audit.forced, listing, full)
    lines += _findings("cautious", audit.cautious, listing, full)
    for findings, heading in (
        (audit.unforced, "out of place, although each alone could be in place"),
        (audit.late_copies, "marked in place, and copied by upstream after its analysis"),
    ):
        if findings:
            lines += [f"{heading}:", *map(_line, findings), ""]
    return joined([*lines, *audit_summary(audit)])


def audit_summary(audit: Audit) -> list[str]:
    """Return a line on the wrong decisions, and one on the operands out of place."""
    moved = [*audit.forced, *audit.cautious, *audit.unforced]
    copied = words.tally([finding for finding in moved if finding.copied], "copy")
    wrong = (
        words.counted(len(audit.faults), "wrong decision") if audit.faults else "no wrong decision"
    )
    boundaries = "with" if audit.function_boundaries else "without"
    return [
        f"{audit.file}: {wrong} on {words.counted(audit.operands, 'operand')}, "
        f"read {boundaries} function boundaries",
        f"{len(moved):,} out of place, with {copied}: {len(audit.forced):,} forced, "
        f"{len(audit.cautious):,} cautious, {len(audit.unforced):,} unforced",
    ]


def _line(finding: Finding) -> str:
    spot, action = finding.spot, "a copy" if finding.copied else "an allocation"
    return f"  {spot.place}: {spot.value} of {spot.op}, {action} of {words.size(finding.bytes)}"


def _findings(
    label: str, findings: Sequence[Finding], listing: Listing, full: bool
) -> Iterator[str]:
    by_cause: defaultdict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        first = finding.reasons[0]
        by_cause[finding.spot if full else (first.code, first.root)].append(finding)
    groups = sorted(by_cause.values(), key=lambda g: (not g[0].copied, -static_bytes(g)))
    for group in groups if full else groups[:_GROUPS_SHOWN]:
        lead, *others = group
        facts = []
        if label != "error":
            copies = [finding for finding in group if finding.copied]
            cost = [words.tally(copies, "copy")] if copies else []
            facts.append(("cost", ", ".join([*cost, words.tally(group, "allocation")])))
        if others:
            facts.append(("same cause", places(other.spot for other in others)))
        yield from diagnostic(listing, label, lead.spot, lead.function, lead.reasons, facts, full)
    if not full and (rest := groups[_GROUPS_SHOWN:]):
        yield from (f"{words.counted(len(rest), 'smaller cause')}; {_SEE_ALL} them", "")
