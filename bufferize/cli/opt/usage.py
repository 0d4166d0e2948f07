"""The texts of `-help`, `-list-passes` and `-show-dialects`."""

import textwrap
from collections.abc import Iterable

from bufferize.cli.opt.flags import FLAGS, HARMLESS_PASS_FLAGS, IGNORED, TOOL_FLAGS
from bufferize.cli.opt.passes import OWN_PASSES
from bufferize.cli.opt.tool import OptTool
from bufferize.ir.dialects import bindings_dialects
from bufferize.ir.passes import PASSES
from bufferize.options import TEXT_OPTIONS

_FILTER = {
    "allow-dialect, deny-dialect": "bufferize, or leave alone, the ops of these dialects",
    "allow-op, deny-op": "bufferize, or leave alone, these ops",
    "preset": "allow what a partial pass does, such as linalg or arith-constants",
}


def usage() -> str:
    """Return the flags, the passes and their options."""
    flags = {f"-{n}={f.value}" if f.value else f"-{n}": f.help for n, f in FLAGS.items()}
    options = {
        name: f"{spec.help}: {', '.join(spec.choices)}" if spec.choices else spec.help
        for name, spec in TEXT_OPTIONS.items()
    }
    sections = {
        "flags (one dash or two)": _table(flags),
        "passes, which run in the order given": _table({f"-{n}": h for n, h in OWN_PASSES.items()}),
        'options, as in -one-shot-bufferize="name name=value,value"': _table(options | _FILTER),
        "mlir-opt runs all other passes; without it, there are only these": _words(sorted(PASSES)),
        "handed to mlir-opt, like all its other flags": _words([*TOOL_FLAGS, *HARMLESS_PASS_FLAGS]),
        "accepted and ignored": _words(IGNORED),
    }
    head = (
        "usage: bufferize-opt [FILE] [FLAG | PASS]...\n\nA drop-in for mlir-opt's bufferization.\n"
    )
    return head + "".join(f"\n{title}:\n{body}\n" for title, body in sections.items())


def pass_list(tool: OptTool | None) -> str:
    """Return the text of `-list-passes`."""
    others = tool.catalog.passes | tool.catalog.pipelines if tool else PASSES
    rows = dict.fromkeys(others, f"run by {tool.name if tool else 'the bindings'}") | OWN_PASSES
    return "Passes:\n" + "".join(f"  --{name:<54}-   {rows[name]}\n" for name in sorted(rows))


def dialect_list(tool: OptTool | None) -> str:
    """Return the text of `-show-dialects`."""
    names = bindings_dialects() | (tool.dialects if tool else set())
    return f"Available Dialects: {','.join(sorted(names))}\n"


def _table(rows: dict[str, str]) -> str:
    return "\n".join(_filled(help, f"  {name:<42} ") for name, help in rows.items())


def _words(names: Iterable[str]) -> str:
    return _filled(" ".join(f"-{name}" for name in names), "  ")


def _filled(text: str, start: str) -> str:
    rest = " " * len(start)
    return textwrap.fill(
        text, 100, initial_indent=start, subsequent_indent=rest, break_on_hyphens=False
    )
