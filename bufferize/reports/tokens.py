"""The lines of the page, split into plain text and the tokens that stand for ops and values."""

from collections import defaultdict

from bufferize.reports.data import Json
from bufferize.reports.index import Index
from bufferize.reports.listing import Listing
from bufferize.reports.report import Report

# Longer text is folded. A line of weights in hexadecimal can have hundreds of megabytes, so the
# page holds only so much of it.
_LONGEST_TEXT = 2000
_FOLDED_IN_ALL = 1_000_000

Piece = str | Json


def source_lines(report: Report, index: Index, listing: Listing) -> list[list[Piece]]:
    """A token has its `text`, its `ids`, and the ids of its `value` and of its `memory`.

    A fold has the `length` of the text that it hides, and that text as `folded` if it fits.
    """
    tokens: defaultdict[int, dict[tuple[int, int], list[int]]] = defaultdict(dict)
    for point in sorted([*index.names, *index.operands, *index.op_names]):
        if span := listing.span(point):
            tokens[span.row].setdefault((span.start, span.end), []).append(point)
    lines, folder = [], _Folder()
    for row, line in enumerate(listing.lines):
        pieces: list[Piece] = []
        done = 0
        for (start, end), points in sorted(tokens[row].items()):
            start = max(start, done)
            token: Json = {"text": line[start:end], "ids": points}
            if points[0] in report.memory:
                token |= {"value": index.value(points[0]), "memory": report.memory[points[0]]}
            pieces += [*folder.pieces(line[done:start]), token]
            done = max(end, done)
        lines.append([*pieces, *folder.pieces(line[done:])])
    return lines


class _Folder:
    def __init__(self) -> None:
        self._room = _FOLDED_IN_ALL

    def pieces(self, text: str) -> list[Piece]:
        """Fold the middle, since the end of a constant has its type."""
        if len(text) <= _LONGEST_TEXT:
            return [text]
        kept = _LONGEST_TEXT // 10
        length = len(text) - 2 * kept
        fold: Json = {"length": length}
        if length <= self._room:
            self._room -= length
            fold["folded"] = text[kept:-kept]
        return [text[:kept], fold, text[-kept:]]
