"""Reports and audits as JSON values. docs/explain.md and docs/audit.md describe the fields."""

from bufferize.reports.report import Audit, Finding, Item, Reason, Report, Spot, static_bytes

Json = dict[str, object]


def report_data(report: Report) -> Json:
    copies, allocations = report.copies, report.allocations
    return {
        "file": report.file,
        "summary": {
            "copies": len(copies),
            "copied_bytes": static_bytes(copies),
            "allocations": len(allocations),
            "allocated_bytes": static_bytes(allocations),
            "peak_bytes": report.peak_bytes,
            "heap_allocations": report.heap_allocations,
            "input_copies": report.input_copies,
            "input_allocations": report.input_allocations,
        },
        "groups": [
            {
                "code": group.lead.reasons[0].code,
                "message": group.lead.reasons[0].message,
                "items": [_item(item) for item in group.items],
            }
            for group in report.groups
        ],
        "arenas": [arena._asdict() for arena in report.arenas],
        "savings": [
            saving._asdict() | {"spot": _spot(saving.spot), "other": _spot(saving.other)}
            for saving in report.savings
        ],
        "lifetimes": [life._asdict() | {"spot": _spot(life.spot)} for life in report.lifetimes],
    }


def audit_data(audit: Audit) -> Json:
    kinds = ("faults", "forced", "cautious", "unforced", "late_copies")
    return {
        "file": audit.file,
        "function_boundaries": audit.function_boundaries,
        "operands": audit.operands,
        **{kind: [_finding(finding) for finding in getattr(audit, kind)] for kind in kinds},
    }


def _spot(spot: Spot) -> Json:
    names = {"id": spot.point, "op": spot.op, "value": spot.value}
    return names | spot.place._asdict() | {"origin": spot.origin}


def _item(item: Item) -> Json:
    return item._asdict() | {
        "spot": _spot(item.spot),
        "loops": [{"spot": _spot(loop.spot), "trips": loop.trips} for loop in item.loops],
        "reasons": [_reason(reason) for reason in item.reasons],
    }


def _finding(finding: Finding) -> Json:
    reasons = [_reason(reason) for reason in finding.reasons]
    return finding._asdict() | {"spot": _spot(finding.spot), "reasons": reasons}


def _reason(reason: Reason) -> Json:
    return {
        "code": reason.code,
        "message": reason.message,
        "cure": reason.cure,
        "remedy": reason.remedy,
        "cap": reason.cap,
        "notes": [note._asdict() | {"spot": _spot(note.spot)} for note in reason.notes],
        "chain": [link._asdict() | {"spot": _spot(link.spot)} for link in reason.chain],
    }
