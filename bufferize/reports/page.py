"""A report as one HTML page that needs nothing else.

The markup, the style and the script are fixed. All that comes from the input is JSON, which the
script only ever puts into text nodes.
"""

import base64
import hashlib
import json
import math
import re
from importlib.resources import files
from string import Template

from bufferize.ir.types import element_bytes
from bufferize.memory.plan import Plan
from bufferize.reports import words
from bufferize.reports.arena_map import arena_maps
from bufferize.reports.colours import buffer_colours
from bufferize.reports.data import Json, report_data
from bufferize.reports.index import Index
from bufferize.reports.listing import Listing
from bufferize.reports.report import Report, Spot
from bufferize.reports.savings import KINDS
from bufferize.reports.tokens import source_lines

# The scripts share one scope. While it loads, each uses only those before it.
_SCRIPTS = (
    "dom.js",
    "sizes.js",
    "program.js",
    "entries.js",
    "state.js",
    "moves.js",
    "search.js",
    "header.js",
    "source.js",
    "rows.js",
    "table.js",
    "details.js",
    "timeline.js",
    "arena.js",
    "chart.js",
    "zoom.js",
    "legend.js",
    "page.js",
)
_MEMREF = re.compile(r"memref<((?:(?:\d+|\?)x)*)(\w+(?:<[^>]*>)?)")


def report_page(report: Report, index: Index, listing: Listing, plan: Plan | None) -> str:
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    data = _page_data(report, index, listing, plan)
    return Template(_asset("page.html")).substitute(
        style=style,
        style_hash=_digest(style),
        script=script,
        script_hash=_digest(script),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files("bufferize.reports") / "assets" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _page_data(report: Report, index: Index, listing: Listing, plan: Plan | None) -> Json:
    items = [*report.copies, *report.allocations]
    values = sorted(index.names.keys() & report.memory.keys())
    return report_data(report) | {
        "lines": source_lines(report, index, listing),
        "is_source": listing.is_source,
        "values": [(v, index.name(v), index.op_name(v), report.memory[v]) for v in values],
        "names": [_buffer_name(report, index, life.spot) for life in report.lifetimes],
        "colours": buffer_colours(report, listing),
        "formulas": {item.type: _formula(item.type) for item in items if item.bytes is None},
        "maps": arena_maps(plan, report, index) if plan else [],
        "saving_kinds": KINDS,
        "link_words": words.LINKS,
    }


def _buffer_name(report: Report, index: Index, spot: Spot) -> str:
    """Prefer the result that lies in the buffer, since many ops may share one `tensor.empty`."""
    for (value,) in index.results_of.get(index.op(spot.point), ()):
        if report.memory.get(value) == spot.point:
            return index.name(value)
    if spot.value is None:
        return spot.op
    return f"copy of {spot.value}" if spot.point in index.operands else spot.value


def _formula(type: str) -> Json | None:
    """A buffer of this type takes `factor` bytes, times each of its `unknowns` dynamic extents."""
    parts = _MEMREF.match(type)
    if parts is None or (element := element_bytes(parts[2])) is None:
        return None
    extents = parts[1].split("x")[:-1]
    factor = element * math.prod(int(extent) for extent in extents if extent != "?")
    return {"factor": factor, "unknowns": extents.count("?")}
