"""Lay out a reason as a compiler does: a headline, the source lines with marks, and the cure."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from bufferize.reports import words
from bufferize.reports.listing import Span
from bufferize.reports.report import Link, Note, Reason, Spot

_WIDTH = 100
_HEAD = 44
_LEAD = 16
_LINKS_SHOWN = 6
_PLACES_SHOWN = 10
# Names and locations come from the input, and must not steer a terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Lines(Protocol):
    """What a diagnostic needs of a `Listing`."""

    lines: list[str]
    is_source: bool

    def span(self, point: int) -> Span | None: ...


def joined(lines: Iterable[str]) -> str:
    """Return the lines as text that is safe to print."""
    return "".join(_UNPRINTABLE.sub("\ufffd", line).rstrip() + "\n" for line in lines)


def diagnostic(
    listing: Lines,
    label: str,
    spot: Spot,
    function: str | None,
    reasons: Sequence[Reason],
    facts: Sequence[tuple[str, str]],
    full: bool,
) -> list[str]:
    """Return the lines for one operand or result. `facts` are more lines, each with a heading."""
    first, *others = reasons
    lines = [f"{label}[{first.code}]: {first.message}"]
    lines.append(f"  --> {spot.place}" + (f", in @{function}" if function else ""))
    lines += _excerpt(listing, first.notes)
    origins = {note.spot.origin: note.spot for note in first.notes if note.spot.origin}
    rest = [
        *facts,
        *(("from", f"{_short(at)} is {origin}") for origin, at in origins.items()),
        *(("alias", text) for text in _chain(first.chain, full)),
        ("help", first.cure),
    ]
    for other in others:
        rest += [("also", other.message), ("help", other.cure)]
    return [*lines, *(f"   = {heading}: {text}" for heading, text in rest if text), ""]


def places(spots: Iterable[Spot]) -> str:
    """List the first few spots by line, or by name where there are no lines."""
    ordered = sorted(spots)
    by_line = all(spot.place.line for spot in ordered)
    names = [*dict.fromkeys(str(s.place.line) if by_line else _short(s) for s in ordered)]
    more = f" and {len(names) - _PLACES_SHOWN} more" if len(names) > _PLACES_SHOWN else ""
    noun = "" if not by_line else "line " if len(names) == 1 else "lines "
    return noun + ", ".join(names[:_PLACES_SHOWN]) + more


def _short(spot: Spot) -> str:
    return spot.op + (f" on line {spot.place.line}" if spot.place.line else f" at {spot.value}")


def _chain(chain: Sequence[Link], full: bool) -> list[str]:
    lines = [f"{words.link(step)} ({_short(step.spot)})" for step in chain]
    if full or len(lines) <= _LINKS_SHOWN:
        return lines
    half = _LINKS_SHOWN // 2
    return [
        *lines[:half],
        f"... {words.counted(len(lines) - 2 * half, 'more step')}",
        *lines[-half:],
    ]


def _excerpt(listing: Lines, notes: Iterable[Note]) -> list[str]:
    spans = [(listing.span(note.spot.point), note) for note in notes]
    marked = sorted((span, note) for span, note in spans if span is not None)
    digits = len(str(marked[-1][0].row + 1)) if marked and listing.is_source else 0
    margin = " " * max(digits + 1, 3) + "|"
    lines, previous = [margin], None
    for row, group in groupby(marked, key=lambda pair: pair[0].row):
        if previous is not None and row > previous + 1:
            lines.append(margin[:-1] + ":")
        previous, window = row, None
        for span, note in group:
            if window is None or not window.start <= span.start <= span.end <= window.end:
                window = _window(listing.lines[row], span)
                number = str(row + 1) if listing.is_source else ""
                lines.append(f"{number:>{len(margin) - 2}} | {window.text}")
            indent = span.start - window.start + window.indent
            mark = ("^" if note.role == "write" else "-") * max(span.end - span.start, 1)
            lines.append(f"{margin} {' ' * indent}{mark} {note.text}")
    lines += [f"{margin} {_short(note.spot)}: {note.text}" for span, note in spans if span is None]
    return [*lines, margin]


class _Window(NamedTuple):
    """`text` shows a line from `start` to `end`, after `indent` other characters."""

    text: str
    indent: int
    start: int
    end: int


def _window(line: str, span: Span) -> _Window:
    """Cut a long line to its head, which names the op, and the part around `span`."""
    head, start = "", 0
    if span.end > _WIDTH and span.start > _HEAD + _LEAD:
        head, start = line[:_HEAD] + " ... ", span.start - _LEAD
    end = max(start + _WIDTH - len(head), span.end)
    text = head + line[start:end] + (" ..." if end < len(line) else "")
    return _Window(text.replace("\t", " "), len(head), start, end)
