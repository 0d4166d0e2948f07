"""One whole rewrite: refuse what cannot be done, rewrite, manage memory and verify."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from bufferize.analysis.relations import Relations
from bufferize.emit.decisions import Decisions
from bufferize.emit.emitter import deallocate
from bufferize.emit.ledger import Cost
from bufferize.emit.rewriter import Rewriter
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module
from bufferize.ir.outline import Outline
from bufferize.options import Options

if TYPE_CHECKING:
    from bufferize.memory import Plan

_REFUSALS = {"no model": "there is no model for it", "filter": "the op filter excludes it"}


class Rewritten(NamedTuple):
    """A bufferized module, what was copied and allocated for it, and its arenas if it has any.

    The commands print the `warnings`, and the Python API issues them.
    """

    module: Module
    costs: list[Cost]
    plan: Plan | None
    warnings: list[Diagnostic]


def rewrite_module(
    outline: Outline, relations: Relations, options: Options, skip_filtered: bool = False
) -> Rewritten:
    """Bufferize the outline's module in place.

    `skip_filtered` leaves alone what the filter excludes, even without `allow-unknown-ops`.
    """
    decisions = Decisions(relations)
    _refuse(outline, relations, decisions, options, skip_filtered)
    rewriter = Rewriter(outline, relations.facts, decisions, options)
    rewriter.run()
    module, plan = outline.module, None
    warnings: list[Diagnostic] = []
    module.verify()
    if options.plan_memory or options.create_deallocs:
        from bufferize.memory import free_buffers, plan_arenas

        allocations = rewriter.memory.custom_allocations
        if options.plan_memory:
            plan = plan_arenas(module, options.buffer_alignment or 1, options.engine, allocations)
        if options.create_deallocs:
            free = partial(deallocate, options) if options.deallocation_fn else None
            warnings += free_buffers(module, options.engine, free, allocations)
        module.verify()
    return Rewritten(module, rewriter.costs, plan, warnings)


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
