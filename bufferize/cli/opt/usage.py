"""The text of `--help`."""

import textwrap
from collections.abc import Iterable

from bufferize.cli.opt.arguments import FLAGS, IGNORED
from bufferize.cli.opt.passes import OWN_PASSES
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
        "passes of MLIR (for others, pipe into mlir-opt)": _words(sorted(PASSES)),
        "accepted and ignored": _words(IGNORED),
    }
    head = (
        "usage: bufferize-opt [FILE] [FLAG | PASS]...\n\nA drop-in for mlir-opt's bufferization.\n"
    )
    return head + "".join(f"\n{title}:\n{body}\n" for title, body in sections.items())


def _table(rows: dict[str, str]) -> str:
    return "\n".join(_filled(help, f"  {name:<42} ") for name, help in rows.items())


def _words(names: Iterable[str]) -> str:
    return _filled(" ".join(f"-{name}" for name in names), "  ")


def _filled(text: str, start: str) -> str:
    rest = " " * len(start)
    return textwrap.fill(
        text, 100, initial_indent=start, subsequent_indent=rest, break_on_hyphens=False
    )
