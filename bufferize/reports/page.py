"""A report as one HTML page that needs nothing else.

The markup, the style and the script are fixed. All that comes from the input is JSON, which the
script only ever puts into text nodes.
"""

import base64
import hashlib
import json
from collections import defaultdict
from importlib.resources import files
from string import Template

from bufferize.reports import words
from bufferize.reports.data import Json, report_data
from bufferize.reports.index import Index
from bufferize.reports.listing import Listing
from bufferize.reports.report import Report
from bufferize.reports.savings import KINDS

# A line of weights in hexadecimal can have hundreds of megabytes.
_LONGEST_TEXT = 2000


def report_page(report: Report, index: Index, listing: Listing) -> str:
    markup, style, *scripts = (
        (files("bufferize.reports") / "assets" / name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "source.js", "timeline.js", "page.js")
    )
    script = "\n".join(scripts)
    data = report_data(report) | {
        "lines": _lines(report, index, listing),
        "is_source": listing.is_source,
        "saving_kinds": KINDS,
        "link_words": words.LINKS,
    }
    return Template(markup).substitute(
        style=style,
        style_hash=_digest(style),
        script=script,
        script_hash=_digest(script),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _lines(report: Report, index: Index, listing: Listing) -> list[list[str | Json]]:
    """Split each line into plain text and tokens. A token has its ids and its memory's id."""
    tokens: defaultdict[int, dict[tuple[int, int], list[int]]] = defaultdict(dict)
    for point in sorted([*index.names, *index.operands, *index.op_names]):
        if span := listing.span(point):
            tokens[span.row].setdefault((span.start, span.end), []).append(point)
    lines = []
    for row, line in enumerate(listing.lines):
        pieces: list[str | Json] = []
        done = 0
        for (start, end), points in sorted(tokens[row].items()):
            start = max(start, done)
            memory = report.memory.get(points[0])
            token = {"text": line[start:end], "ids": points, "memory": memory}
            pieces += [_shortened(line[done:start]), token]
            done = max(end, done)
        lines.append([*pieces, _shortened(line[done:])])
    return lines


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + " ... "
