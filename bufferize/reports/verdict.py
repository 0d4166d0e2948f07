"""The verdict of `bufferize verify`, as text, as JSON and as a table. See docs/verify.md."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, NamedTuple

from bufferize.errors import Place
from bufferize.ir.locations import without_locations
from bufferize.ir.module import Module, all_operations
from bufferize.ir.nodes import Op
from bufferize.ir.source import Source
from bufferize.options import Options
from bufferize.reports import tables, words
from bufferize.reports.diagnostics import diagnostic, joined
from bufferize.reports.listing import Span
from bufferize.reports.report import Note, Reason, Spot
from bufferize.verifier import Finding, Site, verify_modules
from bufferize.verifier.programs import path

if TYPE_CHECKING:
    import pandas

_SHOWN = 10
_OP_NAME = re.compile(r'"?[\w$.]*"?')
_COLUMNS = {
    **dict.fromkeys(("verdict", "code", "message", "function", "op"), "string"),
    **dict.fromkeys(("line", "output_line", "cause_line", "cause_output_line"), "Int64"),
}


class _File:
    """Says where an op stands in the text, whatever location the text gives it."""

    def __init__(self, source: Source, module: Module) -> None:
        text = source.content if isinstance(source.content, str) else ""
        plain = without_locations(text)
        twin = module if plain == text else Source(plain, source.name).parse()
        pairs = zip(all_operations(module.operation), all_operations(twin.operation), strict=True)
        self._places = {op: twin.place(each.location) for op, each in pairs}
        self._spots: dict[int, Place] = {}
        self.lines = text.split("\n")
        self.is_source = bool(text)

    def spot(self, op: Op) -> Spot:
        self._spots[op.id] = self._places[op.handle]
        return Spot(op.id, op.name, None, self._spots[op.id], None)

    def span(self, point: int) -> Span | None:
        _, line, column = self._spots[point]
        if not self.is_source or not 0 < line <= len(self.lines):
            return None
        name = _OP_NAME.match(self.lines[line - 1], max(column - 1, 0))
        return name and Span(line - 1, *name.span())


class _Pair(NamedTuple):
    source: Spot
    output: Spot | None


class _Entry(NamedTuple):
    finding: Finding
    at: _Pair
    cause: _Pair | None

    @property
    def verdict(self) -> str:
        return "wrong" if self.finding.is_wrong else "unproved"

    @property
    def function(self) -> str | None:
        return next(reversed(path(self.finding.function)), None)


class Verified:
    """Whether an output does what its source does. `str()` is what `bufferize verify` prints."""

    def __init__(self, source: Source, output: Source, options: Options) -> None:
        self._names = source.name, output.name
        modules = source.parse(), output.parse()
        findings = verify_modules(*modules, options)
        self._entries: list[_Entry] = []
        if findings:
            self._source, self._output = _File(source, modules[0]), _File(output, modules[1])
        for each in sorted(findings, key=lambda each: not each.is_wrong):
            has_cause = each.cause and each.words.cause
            cause = self._pair(each, each.cause) if each.cause and has_cause else None
            self._entries.append(_Entry(each, self._pair(each, each.at), cause))

    def _pair(self, finding: Finding, site: Site) -> _Pair:
        ours = self._source.spot(site.source or finding.function)
        return _Pair(ours, self._output.spot(site.output) if site.output else None)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Verified {self._summary()}>"

    def _repr_html_(self) -> str:
        rows = [
            (e.verdict, str(e.at.source.place), e.finding.words.code, e.finding.message)
            for e in self._entries
        ]
        return tables.html_table([self._summary()], ("Verdict", "Where", "Cause", "Why"), rows)

    @property
    def verdict(self) -> str:
        """The word "proved", "wrong" or "unproved"."""
        return self._entries[0].verdict if self._entries else "proved"

    @property
    def ok(self) -> bool:
        """Whether the output is proved."""
        return not self._entries

    def to_frame(self) -> pandas.DataFrame:
        """Return a row for each finding."""
        rows = [
            (
                *(e.verdict, e.finding.words.code, e.finding.message, e.function, e.at.source.op),
                *(spot and spot.place.line for spot in (*e.at, *(e.cause or (None, None)))),
            )
            for e in self._entries
        ]
        return tables.frame(_COLUMNS, rows)

    def to_text(self, *, all: bool = False) -> str:
        """Return the verdict as text. With `all`, it shows every finding."""
        shown = self._entries if all else self._entries[:_SHOWN]
        lines = [line for entry in shown for line in self._diagnostic(entry)]
        if hidden := len(self._entries) - len(shown):
            lines += [f"{words.counted(hidden, 'more finding')}; --all shows every one", ""]
        return joined([*lines, self._summary()])

    def to_json(self) -> str:
        """Return the verdict and all findings as JSON."""
        findings = [
            {
                "verdict": entry.verdict,
                "code": entry.finding.words.code,
                "message": entry.finding.message,
                "function": entry.function,
                "at": _data(entry.at),
                "cause": entry.cause and _data(entry.cause),
            }
            for entry in self._entries
        ]
        files = dict(zip(("source", "output"), self._names, strict=True))
        return json.dumps({**files, "verdict": self.verdict, "findings": findings}, indent=1) + "\n"

    def _summary(self) -> str:
        source, output = self._names
        if self.ok:
            return f"proved: {output} does what {source} does"
        return f"{self.verdict}: {words.counted(len(self._entries), 'finding')} in {output}"

    def _diagnostic(self, entry: _Entry) -> list[str]:
        said = entry.finding.words
        marked = [("read", said.at, entry.at)]
        marked += [("write", said.cause, entry.cause)] if entry.cause else []
        notes = tuple(Note(role, text, pair.source) for role, text, pair in marked)
        facts = [
            ("output", f"{text}: {pair.output.op} at {pair.output.place}")
            for _, text, pair in marked
            if pair.output
        ]
        reasons = [Reason(said.code, entry.finding.message, "", notes)]
        return diagnostic(
            self._source, entry.verdict, entry.at.source, entry.function, reasons, facts, True
        )


def _data(pair: _Pair) -> dict[str, object]:
    return {
        side: spot and {"op": spot.op, "line": spot.place.line, "column": spot.place.column}
        for side, spot in pair._asdict().items()
    }
