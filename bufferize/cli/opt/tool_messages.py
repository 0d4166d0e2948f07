"""Take apart what mlir-opt writes to standard error."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bufferize.errors import Place
from bufferize.ir.diagnostics import Diagnostic
from bufferize.support.patterns import lazy

_DIAGNOSTIC = lazy(r"(\S.*?):(\d+)(?::(\d+))?: (error|warning|remark|note): (.*)")
_CARET = lazy(r"\s*~*\^~*\s*")
_RULE = r"===-+===\n"
_STATISTICS = lazy(
    rf"(?s){_RULE} *\.\.\. Pass statistics report \.\.\.\n{_RULE}(.*?)(?:\n\n|\Z|(?={_RULE}))"
)
_TIMING = lazy(rf"(?s){_RULE} *\.\.\. Execution time report \.\.\.\n{_RULE}(.*?%\)  Total\n)")
_TIME = lazy(r"(?m)(\d+\.\d+) \( *[\d.]+%\)  (?! *\d+\.\d+ \()( *)(.*)$")
_LONGEST_MESSAGE = 200  # In lines.


class Time(NamedTuple):
    """A row of a timing report."""

    name: str
    seconds: float
    depth: int = 0


class Messages(NamedTuple):
    """Each group of `diagnostics` is one message and its notes. `other` is dumps and the like."""

    diagnostics: list[list[Diagnostic]]
    times: list[Time]
    statistics: list[str]
    other: str


def read_messages(text: str, rename: Callable[[Place], Place]) -> Messages:
    """Sort the lines of `text`. The source lines that diagnostics quote are dropped."""
    times = [
        Time(name, float(seconds), len(indent) // 2)
        for report in _TIMING.findall(text)
        for seconds, indent, name in _TIME.findall(report)
        if name not in ("Rest", "Total")
    ]
    text = _TIMING.sub("", text)
    statistics = [line for body in _STATISTICS.findall(text) for line in body.splitlines() if line]
    lines = _STATISTICS.sub("", text).split("\n")
    groups: list[list[Diagnostic]] = []
    other, at = [], 0
    while at < len(lines):
        if not (match := _header(lines[at])):
            other.append(lines[at])
            at += 1
            continue
        file, line, column, severity, message = match.groups()
        more, at = _continuation(lines, at + 1)
        place = rename(Place(file, int(line), int(column or 0)))
        if severity != "note" or not groups:
            groups.append([])
        groups[-1].append(Diagnostic(severity, place, "\n".join([message, *more]).strip()))
    return Messages(groups, times, statistics, "\n".join(other).strip("\n"))


def _header(line: str) -> re.Match[str] | None:
    return _DIAGNOSTIC.fullmatch(line) if not line.startswith(("//", "#")) else None


def _continuation(lines: list[str], start: int) -> tuple[list[str], int]:
    """Return the further lines of a message, and where it ends. Only a quotation shows that."""
    for at in range(start + 1, min(len(lines), start + _LONGEST_MESSAGE)):
        if _CARET.fullmatch(lines[at]):
            return lines[start : at - 1], at + 1
        if _header(lines[at - 1]) or lines[at - 1].startswith("// -----// IR Dump"):
            break
    return [], start
