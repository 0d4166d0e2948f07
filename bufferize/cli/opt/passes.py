"""Turn each step of a command line into a function on a module: ours, or one of the bindings'."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from bufferize.cli.opt.arguments import FLAGS
from bufferize.cli.opt.pipeline import Step, option_pairs
from bufferize.errors import BufferizeError, suggestion
from bufferize.ir.bindings import Handle
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module, operations_in
from bufferize.ir.source import Source
from bufferize.options import TEXT_OPTIONS, Options, parse_options
from bufferize.options.op_filter import OpFilter, entries
from bufferize.support import progress

if TYPE_CHECKING:
    from bufferize.memory import Plan

Scope = Callable[[Handle], bool]
"""Says whether an op is inside those that a nested pass runs on."""

PARTIAL_PASSES = {
    f"{dialect}-bufferize": dialect
    for dialect in ("arith", "bufferization", "linalg", "shape", "tensor", "vector")
}
OWN_PASSES = {
    "one-shot-bufferize": "turn tensors into memrefs",
    "eliminate-empty-tensors": "build a result in the slice that it is later inserted into",
    "buffer-deallocation-pipeline": "free every buffer that is not returned",
    **{name: f"bufferize only the {dialect} dialect" for name, dialect in PARTIAL_PASSES.items()},
}
FILTER_OPTIONS: dict[str, Callable[..., OpFilter]] = {
    "allow-dialect": OpFilter.allow_dialect,
    "deny-dialect": OpFilter.deny_dialect,
    "allow-op": OpFilter.allow_operation,
    "deny-op": OpFilter.deny_operation,
}
# The old partial passes knew nothing of the ops around them, so they always copied before a write.
_PARTIAL_DEFAULTS = [
    ("allow-unknown-ops", None),
    ("copy-before-write", None),
    ("unknown-type-conversion", "identity-layout-map"),
]
_MODULE = "builtin.module"


class Unit(NamedTuple):
    """One input on its way through the passes, with the plans and warnings that they have made."""

    source: Source
    module: Module
    plans: list[Plan]
    remarks: list[Diagnostic]


class Pass(NamedTuple):
    """A pass whose name and options have been checked."""

    name: str
    run: Callable[[Unit], None]
    plans_memory: bool = False


def prepare(step: Step) -> Pass:
    """Check a step, before any input is read."""
    if step.name not in OWN_PASSES:
        return Pass(step.name, _foreign(step))
    pairs, plans_memory = option_pairs(step.options), False
    work: Callable[[Unit, Scope | None], None]
    if step.name == "eliminate-empty-tensors":
        work = partial(_eliminate_empty_tensors, _engine(step, pairs))
    elif step.name == "buffer-deallocation-pipeline":
        if step.anchors and step.anchors[-1] != _MODULE:
            raise BufferizeError(f"'{step.name}' runs on a module, not on '{step.anchors[-1]}'")
        # Ownership is always inferred across private functions.
        pairs = [pair for pair in pairs if pair[0] != "private-function-dynamic-ownership"]
        work = partial(_free_buffers, _engine(step, pairs))
    else:
        options = _options(step.name, pairs)
        work, plans_memory = partial(_bufferize, options), options.plan_memory
    return Pass(step.name, partial(_run_nested, work, step.anchors or ()), plans_memory)


def _foreign(step: Step) -> Callable[[Unit], None]:
    from bufferize.ir.passes import INERT_PASSES, PASSES, required_anchor, run_pass

    if step.name in TEXT_OPTIONS:
        usage = f'-one-shot-bufferize="{step.name}"'
        raise BufferizeError(f"'{step.name}' is an option of a pass; write {usage}")
    if step.name not in PASSES:
        hint = suggestion(step.name, [*PASSES, *OWN_PASSES, *FLAGS])
        note = f"if mlir-opt has it, pipe into that: bufferize-opt ... | mlir-opt -{step.name}"
        raise BufferizeError(f"there is no pass or flag '{step.name}'{hint}", notes=[note])
    if step.name in INERT_PASSES:
        print(f"warning: '{step.name}' has no effect here; pipe into mlir-opt", file=sys.stderr)
    needed = required_anchor(step.name, step.options)
    anchors = step.anchors if step.anchors is not None else (needed,) if needed else ()

    def run(unit: Unit) -> None:
        progress.stage(f"running {step.name}")
        run_pass(unit.module, anchors, step.name, step.options)

    return run


def _engine(step: Step, pairs: list[tuple[str, str | None]]) -> str:
    if others := [name for name, _ in pairs if name != "engine"]:
        raise BufferizeError(f"'{step.name}' has no option '{others[0]}'")
    return Options(**parse_options(pairs)).engine


def _options(name: str, pairs: list[tuple[str, str | None]]) -> Options:
    op_filter, plain = OpFilter(), []
    if preset := PARTIAL_PASSES.get(name):
        switches = [text for key, text in pairs if key == "constant-ops-only" and preset == "arith"]
        if switches:
            pairs = [pair for pair in pairs if pair[0] != "constant-ops-only"]
            preset = "arith" if switches[-1] in ("0", "false") else "arith-constants"
        pairs = [*_PARTIAL_DEFAULTS, ("preset", preset), *pairs]
    for key, text in pairs:
        if key in FILTER_OPTIONS:
            FILTER_OPTIONS[key](op_filter, *_names(key, text))
        elif key == "preset":
            for entry in (e for word in _names(key, text) for e in entries(OpFilter.preset(word))):
                add = (
                    op_filter.allow_dialect
                    if entry.kind == "dialect"
                    else op_filter.allow_operation
                )
                add(entry.name)
        else:
            plain.append(("buffer-alignment" if preset and key == "alignment" else key, text))
    settings: dict[str, Any] = parse_options(plain)
    return Options(**settings, op_filter=op_filter if entries(op_filter) else None)


def _names(key: str, text: str | None) -> list[str]:
    if not (names := [name.strip() for name in (text or "").split(",") if name.strip()]):
        raise BufferizeError(f"'{key}' needs a value, as in {key}=NAME,...")
    return names


def _run_nested(
    work: Callable[[Unit, Scope | None], None], anchors: Iterable[str], unit: Unit
) -> None:
    """Run `work` on each module that `anchors` lead to, or on the module around other such ops."""
    targets = [(unit.module.operation, unit.module.operation)]
    for anchor in anchors:
        targets = [
            (inner, inner if inner.name == _MODULE else around)
            for op, around in targets
            for inner in operations_in(op)
            if inner.name == anchor or (anchor == "any" and len(inner.regions))
        ]
    by_module: dict[Handle, set[Handle]] = {}
    for op, around in targets:
        by_module.setdefault(around, set()).add(op)
    for around, ops in by_module.items():
        scope = None if around in ops else partial(_is_within, ops)
        work(unit._replace(module=Module(around, unit.module.name)), scope)


def _is_within(roots: set[Handle], op: Handle) -> bool:
    while op is not None and op not in roots:
        op = op.parent
    return op is not None


def _bufferize(options: Options, unit: Unit, scope: Scope | None) -> None:
    from bufferize.job import Job

    if scope is not None:
        inside = scope
        op_filter = deepcopy(options.op_filter) or OpFilter()
        options = replace(options, op_filter=op_filter.deny_operation(lambda op: not inside(op)))
    job = Job(unit.source, options, module=unit.module, named=False)
    if options.test_analysis_only:
        from bufferize.emit.marks import annotate

        annotate(job.outline(), job.relations, options)
        return
    rewritten = job.rewrite(skip_filtered=True)
    unit.remarks.extend(rewritten.warnings)
    if rewritten.plan is not None:
        unit.plans.append(rewritten.plan)


def _eliminate_empty_tensors(engine: str, unit: Unit, scope: Scope | None) -> None:
    from bufferize.emit.empty_tensors import ANALYSIS_OPTIONS, eliminate_empty_tensors
    from bufferize.job import Job

    options = replace(ANALYSIS_OPTIONS, engine=engine)
    job = Job(unit.source, options, module=unit.module, named=False)
    eliminate_empty_tensors(job.outline(), job.relations, scope)


def _free_buffers(engine: str, unit: Unit, scope: Scope | None) -> None:
    from bufferize.memory import free_buffers

    progress.stage("freeing buffers")
    unit.remarks.extend(free_buffers(unit.module, engine))
    unit.module.verify()
