"""Count the copies, allocations and bytes of bufferized IR, from its generic form."""

import math
import re
from dataclasses import dataclass
from itertools import accumulate

from support.tools import GENERIC, opt

CLEAN_UP = ("-cse", "-canonicalize", "-cse", "-canonicalize")
OP = re.compile(r'\s*(?:(%\w+)(?::\d+)? = )?"([\w.]+)"\(([^)]*)\)')
LOOPS = ("scf.for", "scf.forall", "scf.while", "scf.parallel", "affine.for")
ALLOCS = ("memref.alloc", "memref.alloca", "bufferization.clone")
COPIES = ("memref.copy", "linalg.copy", "bufferization.clone")


@dataclass
class Op:
    """An op and the lines that it spans. `types` is the line that holds its signature."""

    result: str | None
    name: str
    operands: list[str]
    first: int
    last: int
    types: str
    parent: "Op | None"
    buffer_arguments: list[str]


@dataclass(frozen=True)
class Footprint:
    """Static figures: an op in a loop counts once, and a dynamic size counts as 0 bytes.

    `peak` takes each buffer to be live from its allocation to the last use of any view of it.
    `is_exact` says that no allocation has a dynamic size.
    """

    copies: int
    peak: int
    is_exact: bool


def _parse(text: str) -> list[Op]:
    ops: list[Op] = []
    enclosing: list[Op] = []
    for number, line in enumerate(text.splitlines()):
        if match := OP.match(line):
            operands = [v.split("#")[0] for v in match[3].split(", ") if v]
            parent = enclosing[-1] if enclosing else None
            ops.append(Op(match[1], match[2], operands, number, number, line, parent, []))
            if line.endswith("({"):
                enclosing.append(ops[-1])
        elif line.lstrip().startswith("})"):
            closed = enclosing.pop()
            closed.last, closed.types = number, line
        elif line.lstrip().startswith("^"):
            enclosing[-1].buffer_arguments += re.findall(r"(%\w+): memref", line)
    return ops


def _bytes(types: str) -> int:
    shape = re.search(r"-> memref<((?:\d+x)*)([a-z]+)(\d*)[,>]", types)
    if not shape:
        return 0
    return math.prod(map(int, shape[1].split("x")[:-1])) * max(1, int(shape[3] or 64) // 8)


def _peak(ops: list[Op]) -> int:
    roots: dict[str | None, set[int]] = {}
    end: dict[int, int] = {}
    for op in ops:
        used = set().union(*(roots.get(v, ()) for v in op.operands))
        for start in used:
            last, outer = op.last, op.parent
            while outer and outer.first > start:
                last, outer = (outer.last if outer.name in LOOPS else last), outer.parent
            end[start] = max(end[start], last)
        if op.name in ALLOCS:
            roots[op.result], end[op.first] = {op.first}, op.first
        elif "memref<" in op.types.rpartition(") -> ")[2]:
            roots[op.result] = used
        roots.update(dict.fromkeys(op.buffer_arguments, used))
        if op.name == "scf.yield" and op.parent:
            roots[op.parent.result] = roots.get(op.parent.result, set()) | used
    size = {op.first: _bytes(op.types) for op in ops if op.name in ALLOCS}
    events = [(at, 0, n) for at, n in size.items()] + [(end[at], 1, -n) for at, n in size.items()]
    return max(accumulate(n for _, _, n in sorted(events)), default=0)


def footprint(bufferized: str) -> Footprint:
    """Measure the module after CSE and canonicalization, which remove copies that do nothing."""
    ops = _parse(opt(bufferized, *CLEAN_UP, *GENERIC))
    allocs = [op for op in ops if op.name in ALLOCS]
    return Footprint(
        copies=sum(op.name in COPIES for op in ops),
        peak=_peak(ops),
        is_exact=not any(re.search(r"-> memref<[\dx]*\?", op.types) for op in allocs),
    )
