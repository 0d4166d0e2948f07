"""Find or declare the functions that described ops become calls to."""

from collections.abc import Sequence

from bufferize.emit.rewriter import Rewriter
from bufferize.extensions.effects import Fault
from bufferize.ir.bindings import ir, load_dialects
from bufferize.ir.nodes import Op
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef, read_memref, read_tensor
from bufferize.support.memo import table

_SYMBOL_TABLES = ("builtin.module", "gpu.module")


class _Symbols(dict[Op, dict[str, ir.Operation]]):
    """The symbols of each module."""


def callee_type(
    rewriter: Rewriter,
    user: Op,
    name: str,
    arguments: Sequence[ir.Value],
    results: Sequence[ir.Type],
    contiguous: bool,
) -> ir.FunctionType:
    """Return the type of the function `name`, which is declared if `user` sees no such symbol."""
    module = next(op for op in user.ancestors() if op.name in _SYMBOL_TABLES)
    body, known = module.handle.regions[0].blocks[0], table(rewriter.memo, _Symbols)
    if module not in known:
        named = (view.operation for view in body.operations if "sym_name" in view.attributes)
        known[module] = {symbol_name(op.attributes["sym_name"]): op for op in named}
    symbols = known[module]
    if name not in symbols:
        inputs = [_general(rewriter, value.type, contiguous) for value in arguments]
        symbols[name] = _declare(rewriter, body, name, inputs, results)
    if symbols[name].name != "func.func":
        raise Fault(f"calls '{name}', which is a '{symbols[name].name}' and not a 'func.func'")
    type: ir.FunctionType = symbols[name].attributes["function_type"].value
    if any(map(read_tensor, (*type.inputs, *type.results))):
        raise Fault(f"calls '{name}', which works on tensors: '{type}'")
    if len(type.inputs) != len(arguments) or list(type.results) != list(results):
        wanted = ir.FunctionType.get([a.type for a in arguments], results, rewriter.build.context)
        raise Fault(f"calls '{name}' as '{wanted}', but it is a '{type}'")
    return type


def without_sizes(type: MemRef) -> MemRef:
    """Return `type` with all its sizes dynamic."""
    return type._replace(shape=type.shape and (None,) * len(type.shape))


def _general(rewriter: Rewriter, type: ir.Type, contiguous: bool) -> ir.Type:
    """Forget sizes and strides, so that one function serves all buffers of a rank."""
    memref = read_memref(type)
    if memref is None or memref.shape is None:
        return type
    memref = without_sizes(memref)
    is_dense = contiguous and memref.layout is None
    return rewriter.build.type(memref if is_dense else memref.with_dynamic_layout())


def _declare(
    rewriter: Rewriter,
    body: ir.Block,
    name: str,
    inputs: Sequence[ir.Type],
    results: Sequence[ir.Type],
) -> ir.Operation:
    build = rewriter.build
    load_dialects(build.context, "func")
    attributes: dict[str, ir.Attribute | str] = {
        "sym_name": build.string(name),
        "sym_visibility": '"private"',
        "function_type": ir.TypeAttr.get(
            ir.FunctionType.get(inputs, results, build.context), build.context
        ),
        "llvm.emit_c_interface": "unit",
    }
    outside = build.save()
    build.before(body.operations[0], build.location)
    function = build.create("func.func", attributes=attributes, regions=1)
    build.restore(outside)
    return function
