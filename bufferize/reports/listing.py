"""The lines that a report shows, and where each value and use is written in them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bufferize.ir.source import Source
from bufferize.reports.index import Index

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|//.*|(?P<name>%[\w$.-]+(?:#\d+)?)')
_OP_NAME = re.compile(r'"?[\w$.]*"?')
_LINES_PER_OP = 64


class Span(NamedTuple):
    """The characters from `start` up to `end` of the line `row`. All count from 0."""

    row: int
    start: int
    end: int


class Listing:
    """The source text. If there is none, as for bytecode, an outline with a line for each op."""

    def __init__(self, source: Source, index: Index) -> None:
        self._index = index
        self._spans: dict[int, Span] = {}
        self.lines = source.content.split("\n") if isinstance(source.content, str) else []
        self.is_source = self._matches_places()
        if not self.is_source:
            self._write_outline()

    def span(self, point: int) -> Span | None:
        """Return where a use or a value is written, or else the name of its op."""
        if point not in self._spans and self.is_source:
            self._locate(point)
        return self._spans.get(point) or self._spans.get(self._index.op(point))

    def _matches_places(self) -> bool:
        """Places may point into another file, if the text's own locations could not be ignored."""
        index = self._index
        for op in [*index.results_of, *index.uses_of][:1]:
            start = self._start(op)
            text = "" if start is None else self.lines[start[0]][start[1] :].lstrip('"')
            return text.startswith((index.op_names[op], index.op_names[op].partition(".")[2]))
        return bool(self.lines)

    def _start(self, point: int) -> tuple[int, int] | None:
        place = self._index.places.get(point)
        if place is None or not 0 < place.line <= len(self.lines):
            return None
        line, column = self.lines[place.line - 1], max(place.column - 1, 0)
        if not line.isascii():  # MLIR counts bytes.
            column = len(line.encode(errors="replace")[:column].decode(errors="ignore"))
        return place.line - 1, column

    def _locate(self, point: int) -> None:
        index, op = self._index, self._index.op(point)
        if point in index.arguments and (start := self._start(point)):
            token = _TOKEN.match(self.lines[start[0]], start[1])
            if token and token["name"]:
                self._spans[point] = Span(start[0], *token.span())
                return
        if op not in self._spans and (start := self._start(op)):
            row, column = start
            name = _OP_NAME.match(self.lines[row], column)
            assert name is not None
            self._spans[op] = Span(row, *name.span())
            self._locate_results(op, row, column)
            self._locate_uses(op, row, name.end())
        if point in index.arguments and op in self._spans:
            row, _, column = self._spans[op]
            found = (s for name, s in self._names(row, column) if name == index.name(point))
            self._spans[point] = next(found, self._spans[op])

    def _locate_results(self, op: int, row: int, column: int) -> None:
        tokens = _TOKEN.finditer(self.lines[row], 0, column)
        written = {token["name"]: Span(row, *token.span()) for token in tokens}
        for (value,) in self._index.results_of.get(op, ()):
            if span := written.get(self._index.name(value).partition("#")[0]):
                self._spans[value] = span

    def _locate_uses(self, op: int, row: int, column: int) -> None:
        """Match the operands of one name to its occurrences after the op's name, in order."""
        waiting: dict[str, list[int]] = {}
        for (use,) in reversed(self._index.uses_of.get(op, ())):
            waiting.setdefault(self._index.name(use).removesuffix("#0"), []).append(use)
        left = sum(map(len, waiting.values()))
        for name, span in self._names(row, column) if left else ():
            if uses := waiting.get(name.removesuffix("#0")):
                self._spans[uses.pop()] = span
                if not (left := left - 1):
                    return

    def _names(self, first: int, column: int) -> Iterator[tuple[str, Span]]:
        for row in range(first, min(first + _LINES_PER_OP, len(self.lines))):
            for token in _TOKEN.finditer(self.lines[row], column if row == first else 0):
                if token["name"]:
                    yield token["name"], Span(row, *token.span())

    def _write_outline(self) -> None:
        index, self.lines = self._index, []
        arguments: dict[int, list[int]] = {}
        for value in sorted(index.arguments):
            arguments.setdefault(index.op(value), []).append(value)
        for op in sorted(index.op_names):
            self.lines.append("  " * (sum(1 for _ in index.enclosing(op)) - 1))
            self._write_names([value for (value,) in index.results_of.get(op, ())], "", " = ")
            self._write(op, index.op_names[op])
            if index.holds("function", op):
                self.lines[-1] += f" @{index.function(op)}"
            self._write_names([use for (use,) in index.uses_of.get(op, ())], " ", "")
            self._write_names(arguments.get(op, []), " (", ")")

    def _write_names(self, points: list[int], before: str, after: str) -> None:
        for k, point in enumerate(points):
            self.lines[-1] += ", " if k else before
            self._write(point, self._index.name(point))
        self.lines[-1] += after if points else ""

    def _write(self, point: int, text: str) -> None:
        start = len(self.lines[-1])
        self._spans[point] = Span(len(self.lines) - 1, start, start + len(text))
        self.lines[-1] += text
