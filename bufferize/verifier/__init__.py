"""Prove that an output does what its source does, or find what stands in the way.

Both programs are walked side by side, which gives facts. rules/verify decides.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.ir.limits import MAX_REGIONS
from bufferize.ir.module import Module
from bufferize.ir.nodes import Op
from bufferize.options import Options
from bufferize.verifier import workspaces
from bufferize.verifier.calls import has_dynamic_out_params, summary
from bufferize.verifier.facts import find_faults
from bufferize.verifier.flow import Flow
from bufferize.verifier.programs import Programs, path
from bufferize.verifier.trace import Mismatch, Moment, Trace
from bufferize.verifier.walk import Walk
from bufferize.verifier.words import WORDS, Words

_FRAMES_PER_REGION = 10
_UNEXPECTED_FORM = (
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)
_RETRIES = 2
"""Each spells equal sizes in another way."""
_HOW_TO_LOCATE = "make the output from this very file, with -mlir-print-debuginfo"


class Site(NamedTuple):
    """An op of the source, and the op of the output that stands for it. Either may be missing."""

    source: Op | None
    output: Op | None

    @property
    def op(self) -> Op | None:
        return self.output or self.source


class Finding(NamedTuple):
    """`what` names a fault of the rules, or is "differs", which `detail` then explains."""

    what: str
    is_wrong: bool
    function: Op
    at: Site
    cause: Site | None = None
    detail: str = ""

    @property
    def message(self) -> str:
        """Say in one line what is not proved."""
        if self.what not in WORDS:
            return self.detail
        names = [site.op.name if site and site.op else "" for site in (self.at, self.cause)]
        text = WORDS[self.what].text.format(*names)
        return text.replace("may be", "is").replace("may see", "sees") if self.is_wrong else text

    @property
    def words(self) -> Words:
        return WORDS.get(self.what, Words("differs", "", "this op", ""))


def verify_modules(source: Module, output: Module, options: Options) -> list[Finding]:
    """Return all that keeps `output` from being proved, in the order of the program."""
    programs = Programs(source, output, options)
    pairs = _paired_functions(programs)
    findings = _attempt(programs, pairs)
    for _ in range(_RETRIES):
        if not (doubted := {each.function for each in findings}):
            break
        programs.failures.update(theirs for ours, theirs in pairs if ours in doubted)
        programs.returns.clear()
        pairs = _with_calls(programs, pairs, doubted)
        findings = _attempt(programs, pairs)
    return [*_compare_globals(programs), *findings]


def _with_calls(
    programs: Programs, pairs: list[tuple[Op, Op]], doubted: set[Op]
) -> list[tuple[Op, Op]]:
    """Keep the doubted functions, and all that calls connect them with in either direction."""
    linked: defaultdict[Op, set[Op]] = defaultdict(set)
    for caller, callees in _calls(programs, [theirs for _, theirs in pairs]).items():
        for callee in filter(None, callees):
            linked[caller].add(callee)
            linked[callee].add(caller)
    kept, pending = set[Op](), [theirs for ours, theirs in pairs if ours in doubted]
    while pending:
        if (function := pending.pop()) not in kept:
            kept.add(function)
            pending += linked[function]
    return [pair for pair in pairs if pair[1] in kept]


def _calls(programs: Programs, functions: Iterable[Op]) -> dict[Op, list[Op | None]]:
    """Return what each of these ops of the output calls, outside of the others."""
    calls: dict[Op, list[Op | None]] = {function: [] for function in functions}
    for op in programs.output.ops:
        callers = (each for each in op.ancestors() if each in calls)
        if op.name == "func.call" and (caller := next(callers, None)):
            calls[caller].append(programs.callee(programs.output, op))
    return calls


def _attempt(programs: Programs, pairs: list[tuple[Op, Op]]) -> list[Finding]:
    findings = []
    traces: dict[Op, Trace] = {}
    with _deep_calls():
        for ours, theirs in pairs:
            try:
                traces[theirs] = _walk(programs, ours, theirs)
            except Mismatch as error:
                at = Site(error.source, error.output)
                findings.append(Finding("differs", error.wrong, ours, at, None, error.message))
        faults = find_faults(programs, traces)
    sources = {theirs: ours for ours, theirs in pairs}
    moments = (
        {at: (f, m) for f, t in traces.items() for at, m in t.moments.items()} if faults else {}
    )
    seen = set()
    for fault in sorted(faults, key=lambda fault: (fault.point, -fault.cause, not fault.is_sure)):
        function, moment = moments[fault.point]
        if (key := (moment.source, moment.output)) not in seen:
            seen.add(key)
            cause = _site(moments[fault.cause][1]) if fault.cause in moments else None
            cause = None if cause and cause.source is sources[function] else cause
            # A callee may read less than all of an operand.
            is_wrong = fault.is_sure and not (moment.source and moment.source.name == "func.call")
            findings.append(Finding(fault.what, is_wrong, sources[function], _site(moment), cause))
    return findings


def _site(moment: Moment) -> Site:
    return Site(moment.source, moment.output)


@contextmanager
def _deep_calls() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FRAMES_PER_REGION * MAX_REGIONS)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _walk(programs: Programs, source: Op, output: Op) -> Trace:
    varying: set[Hashable] = set()
    while True:
        known, walk = len(varying), Walk(programs, output, varying)
        try:
            _follow(walk, source, output)
        except Mismatch:
            if len(varying) == known:
                raise
        if len(varying) == known:
            is_first = output not in programs.returns
            programs.returns[output] = summary(walk)
            if not (is_first and has_dynamic_out_params(walk)):
                return walk.trace


def _follow(walk: Walk, source: Op, output: Op) -> None:
    """An output may have any form. One that the walk has no meaning for is not proved."""
    walk.trace.source, walk.trace.output = source, output
    try:
        Flow(walk).function(source, output)
    except _UNEXPECTED_FORM as error:
        raise walk.mismatch("the output has a form here that cannot be followed") from error
    walk.check_claims()
    workspaces.finish(walk)


def _paired_functions(programs: Programs) -> list[tuple[Op, Op]]:
    """Return the functions with a body, callees first, and then the modules."""
    ours, theirs = programs.functions(programs.source), programs.functions(programs.output)
    theirs = {k: op for k, op in theirs.items() if not workspaces.is_size_function(k, ours)}
    names = programs.source.module.name, programs.output.module.name
    for name in ours.keys() ^ theirs.keys():
        has, lacks = names if name in ours else names[::-1]
        message = f"the files do not belong together: {has} has @{name[-1]}, and {lacks} does not"
        raise BufferizeError(message, None, ["give the source first, and then what was made of it"])
    if any(bool(ours[name].regions) != bool(theirs[name].regions) for name in ours):
        raise BufferizeError("the files do not belong together: a function has a body in only one")
    if _lacks_locations(programs, [(ours[name], theirs[name]) for name in ours]):
        message = "the output lacks the locations of the source, by which their ops are paired"
        raise BufferizeError(message, Place(names[1]), [_HOW_TO_LOCATE])
    calls = _calls(programs, theirs.values())
    ordered: dict[Op, None] = {}
    pending = [(function, False) for function in reversed(theirs.values())]
    while pending:
        function, is_done = pending.pop()
        if is_done:
            ordered[function] = None
        elif function in calls:
            pending += [(function, True), *((c, False) for c in calls.pop(function) if c)]
    pairs = [(ours[path(function)], function) for function in ordered if function.regions]
    return [*pairs, (programs.source.root, programs.output.root)]


def _lacks_locations(programs: Programs, pairs: list[tuple[Op, Op]]) -> bool:
    """Without locations, ops are located in their own file, where a few may match by chance."""
    located = [(programs.location(ours), programs.location(theirs)) for ours, theirs in pairs]
    if located and all(a != b for a, b in located):
        return True
    known = {programs.location(op) for op in programs.source.ops}
    returns = [op for op in programs.output.ops if op.name == "func.return"]
    return bool(returns) and not any(programs.location(op) in known for op in returns)


def _compare_globals(programs: Programs) -> Iterator[Finding]:
    theirs = {path(op): op for op in programs.output.ops if op.name == "memref.global"}
    for op in programs.source.ops:
        if op.name in ("ml_program.global", "memref.global") and (twin := theirs.get(path(op))):
            name = "value" if op.dialect == "ml_program" else "initial_value"
            if programs.initial(op, name) != programs.initial(twin, "initial_value"):
                detail = "the global starts with other elements in the output"
                yield Finding("differs", True, op, Site(op, twin), None, detail)
