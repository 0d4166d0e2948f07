"""One whole rewrite: refuse what cannot be done, rewrite, manage memory and verify."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bufferize.analysis.relations import Relations
from bufferize.emit.decisions import Decisions
from bufferize.emit.heap import Heap
from bufferize.emit.ledger import Cost
from bufferize.emit.pooling import Pools
from bufferize.emit.rewriter import Rewriter
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module
from bufferize.ir.outline import Outline
from bufferize.options import Options

if TYPE_CHECKING:
    from bufferize.memory import Plan

_REFUSALS = {"no model": "there is no model for it", "filter": "the op filter excludes it"}


@dataclass(eq=False, repr=False)
class Rewritten:
    """A bufferized module, what was copied and allocated for it, and its arenas if it has any.

    The commands print the `warnings`, and the Python API issues them.
    """

    module: Module
    costs: list[Cost]
    plan: "Plan | None"
    warnings: list[Diagnostic]
    pools: Pools


def rewrite_module(
    outline: Outline, relations: Relations, options: Options, skip_filtered: bool = False
) -> Rewritten:
    """Bufferize the outline's module in place.

    `skip_filtered` leaves alone what the filter excludes, even without `allow-unknown-ops`.
    """
    decisions = Decisions(relations)
    _refuse(outline, relations, decisions, options, skip_filtered)
    heap = Heap(outline, options)
    rewriter = Rewriter(outline, relations.facts, decisions, heap.rewriting_options)
    rewriter.run()
    module = outline.module
    module.verify()
    plan, warnings = heap.manage(rewriter.memory.custom_allocations)
    pools = rewriter.storage.pools
    return Rewritten(module, rewriter.costs, plan, rewriter.warnings + warnings, pools)


def _refuse(
    outline: Outline,
    relations: Relations,
    decisions: Decisions,
    options: Options,
    skip_filtered: bool,
) -> None:
    forbidden = (
        set() if options.allow_return_allocs_from_loops else set(relations["yield_forbidden"])
    )
    if not (decisions.op_rejected or decisions.write_impossible or forbidden):
        return
    for op in outline.ops:
        why = decisions.op_rejected.get(op.id)
        if (
            why in _REFUSALS
            and not options.allow_unknown_ops
            and not (skip_filtered and why == "filter")
        ):
            message = f"op was not bufferized: '{op.name}' works on tensors, and {_REFUSALS[why]}"
            raise outline.error(op, f"{message}; pass 'allow-unknown-ops' to leave it as it is")
        for use in op.uses:
            if use.id in decisions.write_impossible:
                message = "not bufferizable under the given constraints: cannot avoid RaW conflict"
                note = f"'{op.name}' must write its destination, which is read-only or read later"
                raise outline.error(op, message, note)
            if (use.id,) in forbidden:
                message = (
                    f"Yield operand #{use.index} is not equivalent to the corresponding iter bbArg"
                )
                raise outline.error(op, message, "'allow-return-allocs-from-loops' is false")
