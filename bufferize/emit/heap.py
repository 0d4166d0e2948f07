"""The steps after the rewriter: plan arenas, call the allocation callbacks, and free buffers."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bufferize.emit.emitter import Emitter, deallocate
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, mixed
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import all_operations
from bufferize.ir.outline import Outline
from bufferize.ir.types import read_memref
from bufferize.options import Options

if TYPE_CHECKING:
    from bufferize.memory import Plan

_OWN = "bufferize.of_source"
_HEAP_OPS = ("memref.alloc", "memref.dealloc")


class Heap:
    """Make this before the rewriter runs, and give that the `rewriting_options`.

    A plan cannot see what a callback emits. So under a plan the rewriter emits plain allocations,
    and the callbacks replace those that are left, and the arenas.
    """

    def __init__(self, source: Outline, options: Options) -> None:
        self._module, self._options = source.module, options
        self.rewriting_options = options
        self._defers = options.plan_memory and (options.allocation_fn or options.deallocation_fn)
        if self._defers:
            self.rewriting_options = replace(options, allocation_fn=None, deallocation_fn=None)
            for op in self._heap_ops():
                op.attributes[_OWN] = Builder(self._module.context).attribute("unit")
        self._result_sizes = None
        if options.workspace_argument:
            from bufferize.memory import result_sizes

            self._result_sizes = result_sizes(source)

    def manage(self, allocations: list[ir.Value]) -> tuple[Plan | None, list[Diagnostic]]:
        """Finish the rewritten module. `allocations` are the values that callbacks have made."""
        module, options = self._module, self._options
        if not (options.plan_memory or options.create_deallocs):
            return None, []
        from bufferize.memory import Planner, free_buffers

        plan, warnings, must_free = None, [], options.create_deallocs
        if options.plan_memory:
            alignment = options.buffer_alignment or 1
            planner = Planner(module, alignment, options.engine, self._result_sizes)
            plan = planner.run(frees=must_free and not self._defers)
            must_free = must_free and not planner.has_freed
        if self._defers:
            allocations = self._call_back()
        if must_free:
            free = partial(deallocate, options) if options.deallocation_fn else None
            warnings = free_buffers(module, options.engine, free, allocations)
        module.verify()
        return plan, warnings

    def _heap_ops(self) -> list[ir.Operation]:
        return [op for op in all_operations(self._module.operation) if op.name in _HEAP_OPS]

    def _call_back(self) -> list[ir.Value]:
        builder, made = Builder(self._module.context), []
        for op in self._heap_ops():
            builder.before(op)
            if _OWN in op.attributes:
                del op.attributes[_OWN]
            elif op.name == "memref.dealloc":
                deallocate(self._options, builder, op.operands[0])
                op.erase()
            elif self._options.allocation_fn:
                type = read_memref(op.result.type)
                assert type is not None
                asked = op.attributes["alignment"].value if "alignment" in op.attributes else 0
                emitter = Emitter(builder, replace(self._options, buffer_alignment=asked))
                made.append(emitter.allocate(type, mixed(type.shape or (), op.operands)).handle)
                op.result.replace_all_uses_with(made[-1])
                op.erase()
        return made
