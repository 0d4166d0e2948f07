"""Our own passes: their options, and the ops that they run on."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bufferize.cli.opt.pipeline import Step, option_pairs
from bufferize.cli.opt.unit import Unit
from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir
from bufferize.ir.module import Module, all_operations, operations_in
from bufferize.options import Options, TextOption, parse_options
from bufferize.options.op_filter import OpFilter, entries
from bufferize.support import progress

Scope = Callable[[ir.Operation], bool]
"""Says whether an op is inside those that a nested pass runs on."""

PARTIAL_PASSES = {
    f"{dialect}-bufferize": dialect
    for dialect in ("arith", "bufferization", "linalg", "shape", "tensor", "vector")
}
OWN_PASSES = {
    "one-shot-bufferize": "turn tensors into memrefs",
    "eliminate-empty-tensors": "build a result in the slice that it is later inserted into",
    "buffer-deallocation-pipeline": "free buffers, and let the caller own every result",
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
_INFER = TextOption("private-function-dynamic-ownership", False, "", ())
_MODULE = "builtin.module"
_NEW_OPS = {("num-buffer-alloc", "Number of buffer allocations"): "memref.alloc"}
_DECISIONS = {
    ("num-tensor-in-place", "Number of in-place tensor operands"): "in_place",
    ("num-tensor-out-of-place", "Number of out-of-place tensor operands"): "out_of_place",
}


class Pass(NamedTuple):
    """A pass whose options have been checked."""

    step: Step
    work: Callable[[Unit, Module, Scope | None], None]
    plans_memory: bool = False

    def run(self, unit: Unit) -> None:
        """Run on the ops that the step's anchors lead to."""
        targets = [unit.module().operation]
        for anchor in self.step.anchors or ():
            inner = (op for target in targets for op in operations_in(target))
            targets = [op for op in inner if op.name == anchor or (anchor == "any" and op.regions)]
        self.run_on(unit, targets)

    def run_on(self, unit: Unit, targets: Iterable[ir.Operation]) -> None:
        """Run on each target that is a module, and on the module around the others."""
        by_module: dict[ir.Operation, set[ir.Operation]] = {}
        for op in targets:
            around = op
            while around.name != _MODULE and around.parent is not None:
                around = around.parent
            by_module.setdefault(around, set()).add(op)
        whole = unit.module()
        with (
            unit.instruments.watching(self.step.name, unit.text),
            whole.reporting(unit.remarks.append),
        ):
            for around, ops in by_module.items():
                scope = None if around in ops else partial(_is_within, ops)
                self.work(unit, Module(around, whole.name), scope)


def prepare(step: Step) -> Pass:
    """Check a step that is one of `OWN_PASSES`."""
    pairs = option_pairs(step.options)
    if step.name == "eliminate-empty-tensors":
        return Pass(step, partial(_eliminate_empty_tensors, _engine(step, pairs)))
    if step.name == "buffer-deallocation-pipeline":
        infer = [_INFER.parse(text) for key, text in pairs if key == _INFER.name]
        engine = _engine(step, [pair for pair in pairs if pair[0] != _INFER.name])
        return Pass(step, partial(_free_buffers, engine, any(infer[-1:])))
    options = _options(step.name, pairs)
    return Pass(step, partial(_bufferize, step.name, options), options.plan_memory)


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
    settings = parse_options(plain)
    return Options(**settings, op_filter=op_filter if entries(op_filter) else None)


def _names(key: str, text: str | None) -> list[str]:
    if not (names := [name.strip() for name in (text or "").split(",") if name.strip()]):
        raise BufferizeError(f"'{key}' needs a value, as in {key}=NAME,...")
    return names


def _is_within(roots: set[ir.Operation], op: ir.Operation | None) -> bool:
    while op is not None and op not in roots:
        op = op.parent
    return op is not None


def _bufferize(
    name: str, options: Options, unit: Unit, module: Module, scope: Scope | None
) -> None:
    from bufferize.job import Job

    if scope is not None:
        inside = scope
        op_filter = deepcopy(options.op_filter) or OpFilter()
        options = replace(options, op_filter=op_filter.deny_operation(lambda op: not inside(op)))
    job = Job(unit.source, options, module=module, named=False)
    if options.test_analysis_only:
        from bufferize.emit.marks import annotate

        annotate(job.outline(), job.relations, options)
        return
    before = _counts(module) if unit.instruments.counts else {}
    rewritten = job.rewrite(skip_filtered=True)
    if before:
        counts = {key: count - before[key] for key, count in _counts(module).items()}
        for statistic, relation in _DECISIONS.items():
            counts[statistic] = len(job.relations[relation])
        unit.instruments.count(name, counts)
    unit.remarks.extend(rewritten.warnings)
    if rewritten.plan is not None:
        unit.plans.append(rewritten.plan)


def _counts(module: Module) -> dict[tuple[str, str], int]:
    names = [op.name for op in all_operations(module.operation)]
    return {statistic: names.count(name) for statistic, name in _NEW_OPS.items()}


def _eliminate_empty_tensors(engine: str, unit: Unit, module: Module, scope: Scope | None) -> None:
    from bufferize.emit.empty_tensors import ANALYSIS_OPTIONS, eliminate_empty_tensors
    from bufferize.job import Job

    options = replace(ANALYSIS_OPTIONS, engine=engine)
    job = Job(unit.source, options, module=module, named=False)
    eliminate_empty_tensors(job.outline(), job.relations, scope)


def _free_buffers(
    engine: str, infer: bool, unit: Unit, module: Module, scope: Scope | None
) -> None:
    from bufferize.emit.deallocation_pipeline import run_deallocation_pipeline

    progress.stage("freeing buffers")
    unit.remarks.extend(run_deallocation_pipeline(module, engine, infer, scope))
