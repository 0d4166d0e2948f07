"""`-buffer-deallocation-pipeline`: free buffers under upstream's calling convention.

`rules/dealloc/convention.dl` decides which results are copied so that the caller owns them all.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce

from bufferize.emit.emitter import Buffer, Emitter
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, mixed
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module, all_operations
from bufferize.ir.nodes import Op, Use
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef
from bufferize.ir.window import Window
from bufferize.memory import free_buffers
from bufferize.memory.facts import Facts
from bufferize.memory.flags import Flag, Logic
from bufferize.options import Options

_RULES = "convention.dl"
_COMPARISONS = ("return_compares", "return_compares_global", "return_compares_result")


def run_deallocation_pipeline(
    module: Module,
    engine: str,
    infer_private: bool = False,
    in_scope: Callable[[ir.Operation], bool] | None = None,
) -> list[Diagnostic]:
    """Change the module in place, and return a warning for each buffer that stays unfreed.

    `infer_private` frees private functions of the convention. `in_scope` selects functions.
    """
    ops = all_operations(module.operation)
    skipped = {op for op in ops if op.name == "func.func" and in_scope and not in_scope(op)}
    if any(op.name == "memref.realloc" for op in ops):
        _expand_reallocations(Facts(module, skipped=skipped), engine)
    # A function that is handled alone cannot know that all its callers will be handled too.
    _copy_results(Facts(module, skipped=skipped), engine, infer_private and not skipped)
    warnings = free_buffers(module, engine, skipped=skipped)
    module.verify()
    return warnings


def _expand_reallocations(facts: Facts, engine: str) -> None:
    found = [
        op
        for op in facts.outline.ops
        if op.name == "memref.realloc" and op.block.id in facts.blocks
    ]
    rows = [(op.id, op.uses[0].id, op.results[0].id) for op in found]
    derived = facts.ask(_RULES, {"op_reallocates": rows}, ["reallocation_frees"], engine)
    build, freeing = Builder(facts.outline.module.context), set(derived["reallocation_frees"])
    for op in found:
        _expand(op, build, frees=(op.id,) in freeing)


def _expand(op: Op, build: Builder, frees: bool) -> None:
    """Copy to a new buffer if the old one is too small, and else show a part of the old one."""
    alignment = op.attribute("alignment")
    emit = Emitter(build, Options(buffer_alignment=alignment.value if alignment else 0))
    build.before(op.handle)
    old, type = emit.whole(op.handle.operands[0]), op.results[0].memref
    (size,), (wanted,) = emit.sizes(old), mixed(op.results[0].shape, op.operands(1))
    branch = build.create("scf.if", [build.compare("ult", size, wanted)], [type], regions=2)
    build.block(branch.regions[0], [])
    new = emit.allocate(type, [wanted])
    emit.copy(old, emit.subview(new, Window((0,), (size,), (1,)), old.type.shape or ()))
    if frees:
        emit.free(old)
    build.create("scf.yield", [new.handle])
    build.block(branch.regions[1], [])
    build.create("scf.yield", [emit.reinterpret(old, type, [wanted]).handle])
    op.handle.result.replace_all_uses_with(branch.result)
    op.handle.erase()


def _copy_results(facts: Facts, engine: str, infer_private: bool) -> None:
    outline = facts.outline
    uses = {use.id: use for op in outline.ops if op.name == "func.return" for use in op.uses}
    if not any(isinstance(use.value.type, MemRef) for use in uses.values()):
        return
    ops = {op.id: op for op in outline.ops}
    values = {value.id: value for value in outline.values}
    taken = {
        symbol_name(op.attribute("value")) for op in outline.others if op.name == "func.constant"
    }
    giving = [
        (op.id,)
        for op in outline.ops
        if op.name == "func.func" and not (infer_private and _is_internal(op, taken))
    ]
    derived = facts.ask(
        _RULES, {"function_gives": giving}, ["return_copied", *_COMPARISONS], engine
    )
    build = Builder(outline.module.context)
    emit, logic = Emitter(build, Options()), Logic(build)

    def rival(relation: str, id: int) -> ir.Value:
        if relation == "return_compares_result":
            return uses[id].op.handle.operands[uses[id].index]
        if relation == "return_compares":
            return values[id].handle
        return build.value(ops[id].name, (), ops[id].results[0].type, ops[id].attributes())

    rivals: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for relation in _COMPARISONS:
        for id, other in sorted(derived[relation]):
            rivals[id].append((relation, other))
    for id in sorted({id for (id,) in derived["return_copied"]} | rivals.keys()):
        use = uses[id]
        if not isinstance(use.value.type, MemRef):
            continue
        build.before(use.op.handle)
        if id not in rivals:
            use.op.handle.operands[use.index] = _copy(use, emit).handle
            continue
        pointer = logic.pointer(use.value.handle)
        same: Iterator[Flag] = (
            logic.equal(pointer, logic.pointer(rival(*row))) for row in rivals[id]
        )
        branch = build.create(
            "scf.if", [logic.value(reduce(logic.either, same))], [use.value.type], regions=2
        )
        build.block(branch.regions[0], [])
        build.create("scf.yield", [_copy(use, emit).handle])
        build.block(branch.regions[1], [])
        build.create("scf.yield", [use.value.handle])
        use.op.handle.operands[use.index] = branch.result


def _is_internal(function: Op, taken: set[str]) -> bool:
    """Say whether only the calls in this module reach `function`. `taken` has the other symbols."""
    visibility = function.attribute("sym_visibility")
    return (
        visibility is not None
        and visibility.value == "private"
        and bool(function.regions)
        and function.attribute("llvm.emit_c_interface") is None
        and symbol_name(function.attribute("sym_name")) not in taken
    )


def _copy(use: Use, emit: Emitter) -> Buffer:
    source = emit.whole(use.value.handle)
    copy = emit.allocate_like(source, source.type)
    emit.copy(source, copy)
    return copy
