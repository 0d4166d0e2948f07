"""Reports and audits as tables: frames with every entry, and short HTML for a notebook."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

from bufferize.reports import words
from bufferize.reports.report import Audit, Finding, Item, Reason, Report, Spot
from bufferize.reports.text import audit_summary, group_cost, report_summary

if TYPE_CHECKING:
    import pandas

_ROWS_SHOWN = 20

# The columns of the frames, with their types. "Int64" and "string" can be missing.
_WHERE = {"function": "string", "line": "Int64", "op": "string", "value": "string"}
_WHY = {"code": "string", "message": "string", "cure": "string", "origin": "string"}
_ITEM = {"kind": "string", **_WHERE, "type": "string", "bytes": "Int64", "runs": "Int64", **_WHY}
_FINDING = {"verdict": "string", **_WHERE, "bytes": "Int64", "copied": "bool", **_WHY}
_LARGEST = 2**63 - 1


def report_frame(report: Report) -> pandas.DataFrame:
    """Return a row for each copy and each allocation, in the order of the report."""
    rows = [
        (
            item.kind,
            *_where(item),
            item.type,
            _held(item.bytes),
            _held(_runs(item)),
            *_why(item.spot, item.reasons),
        )
        for group in report.groups
        for item in group.items
    ]
    return frame(_ITEM, rows)


def audit_frame(audit: Audit) -> pandas.DataFrame:
    """Return a row for each finding, with the wrong decisions first."""
    rows = [
        (verdict, *_where(each), _held(each.bytes), each.copied, *_why(each.spot, each.reasons))
        for verdict, each in _verdicts(audit)
    ]
    return frame(_FINDING, rows)


def report_table(report: Report) -> str:
    """Return the totals, and a row for each of the costliest causes."""
    rows = [
        (_short(group.lead.spot), group_cost(group), *_words(group.lead.reasons))
        for group in report.groups
    ]
    return html_table(report_summary(report), ("Where", "Cost", "Cause", "Why", "Help"), rows)


def audit_table(audit: Audit) -> str:
    """Return the totals, and a row for each of the first findings."""
    rows = [
        (verdict, _short(each.spot), words.size(each.bytes), *_words(each.reasons))
        for verdict, each in _verdicts(audit)
    ]
    return html_table(
        audit_summary(audit), ("Verdict", "Where", "Size", "Cause", "Why", "Help"), rows
    )


def _verdicts(audit: Audit) -> Iterator[tuple[str, Finding]]:
    for verdict, findings in (
        ("error", audit.faults),
        ("forced", audit.forced),
        ("cautious", audit.cautious),
        ("unforced", audit.unforced),
        ("copied afterwards", audit.late_copies),
    ):
        yield from ((verdict, finding) for finding in findings)


def _runs(item: Item) -> int | None:
    trips = [loop.trips for loop in item.loops if loop.trips is not None]
    return math.prod(trips) if len(trips) == len(item.loops) else None


def _held(number: int | None) -> int | None:
    """MLIR's types can have more bytes than a column of a frame holds."""
    return None if number is None else min(number, _LARGEST)


def _where(entry: Item | Finding) -> tuple[object, ...]:
    return entry.function, entry.spot.place.line or None, entry.spot.op, entry.spot.value


def _why(spot: Spot, reasons: Sequence[Reason]) -> tuple[str | None, ...]:
    return *(text or None for text in _words(reasons)), spot.origin


def _words(reasons: Sequence[Reason]) -> tuple[str, str, str]:
    return (reasons[0].code, reasons[0].message, reasons[0].cure) if reasons else ("", "", "")


def _short(spot: Spot) -> str:
    line = f" on line {spot.place.line}" if spot.place.line else ""
    return (f"{spot.value} of " if spot.value else "") + spot.op + line


def frame(columns: dict[str, str], rows: Sequence[Sequence[object]]) -> pandas.DataFrame:
    import pandas

    return pandas.DataFrame(rows, columns=list(columns), dtype=object).astype(columns)


def html_table(totals: Iterable[str], heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Use no script and no style sheet, since many viewers of notebooks remove those."""
    parts = [f"<p><b>{'<br>'.join(map(_text, totals))}</b></p>"]
    if rows:
        parts += ["<table>", "<thead>", _row("th", heads), "</thead>", "<tbody>"]
        parts += [*(_row("td", row) for row in rows[:_ROWS_SHOWN]), "</tbody>", "</table>"]
    if len(rows) > _ROWS_SHOWN:
        more = words.counted(len(rows) - _ROWS_SHOWN, "more row")
        parts.append(f"<p>{more}; <code>to_frame()</code> has every entry.</p>")
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _row(tag: str, cells: Sequence[str]) -> str:
    inner = "".join(f'<{tag} style="text-align: left">{_text(cell)}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>"


def _text(text: str) -> str:
    return escape(text.encode(errors="replace").decode())
