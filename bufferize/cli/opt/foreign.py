"""Run passes that are not ours: in mlir-opt, or in the bindings where that cannot be."""

from collections.abc import Sequence

from bufferize.cli.common import write_stderr
from bufferize.cli.opt.pipeline import Step, option_pairs
from bufferize.cli.opt.tool import HOW_TO_INSTALL
from bufferize.cli.opt.unit import Unit
from bufferize.errors import BufferizeError
from bufferize.ir.dialects import iree_dialects
from bufferize.ir.passes import PASSES, PRELOAD, required_anchor, run_pass, shortcoming
from bufferize.support import progress
from bufferize.support.patterns import lazy

_BUFFERIZERS = lazy(
    r"one-shot-(module-)?bufferize|comprehensive-(module-)?bufferize|tensor-copy-insertion"
    r"|eliminate-empty-tensors|sparsification-and-bufferization|(?<![\w-])sparsifier"
)
_INTERPRETER = lazy(r"transform-(dialect-)?interpreter")


def refuse_bufferizers(step: Step) -> None:
    """Refuse a pass that is upstream's bufferizer, or whose options would lead to it."""
    if _BUFFERIZERS.search(step.name):
        message = f"'{step.name}' runs upstream's bufferizer, which bufferize-opt never does"
        raise BufferizeError(message, notes=["use -one-shot-bufferize, or run mlir-opt itself"])
    for key, text in option_pairs(step.options):
        inner = _BUFFERIZERS.search(text or "") or _INTERPRETER.search(text or "")
        if inner and "pipeline" in key:
            message = f"'{step.name}' cannot run '{inner[0]}', as upstream's bufferizer might run"
            raise BufferizeError(message, notes=["make it a pass of its own"])


def check_for_bindings(step: Step) -> None:
    """Check that the bindings can run a pass, and warn if they fall short of mlir-opt."""
    try:
        required_anchor(step.name, step.options)
    except BufferizeError as error:
        if "no such option" in error.message:
            error.notes += (f"if only mlir-opt has it, {HOW_TO_INSTALL}",)
        raise
    if warning := shortcoming(step.name, dict(option_pairs(step.options))):
        write_stderr(f"warning: {warning} without mlir-opt\nnote: {HOW_TO_INSTALL}")


def run_foreign(steps: Sequence[Step], unit: Unit) -> None:
    """Run checked passes. The bindings also do that for IR in dialects that only they have."""
    tool = unit.tools.found
    if tool is not None and all(name in tool.dialects for name in iree_dialects(unit.data())):
        unit.run_in_tool(steps)
        return
    if any(step.name == PRELOAD for step in steps):
        unit.renew()
    for step in steps:
        if tool is None or (step.name in PASSES and not _falls_short(step)):
            _run_in_bindings(step, unit)
        else:
            unit.module()  # mlir-opt reads such dialects only in generic form.
            unit.run_in_tool([step])


def _falls_short(step: Step) -> bool:
    return shortcoming(step.name, dict(option_pairs(step.options))) is not None


def _run_in_bindings(step: Step, unit: Unit) -> None:
    needed = required_anchor(step.name, step.options)
    anchors = step.anchors if step.anchors is not None else (needed,) if needed else ()
    module = unit.module()
    progress.stage(f"running {step.name}")
    with unit.instruments.watching(step.name, unit.text), module.reporting(unit.remarks.append):
        run_pass(module, anchors, step.name, step.options)
