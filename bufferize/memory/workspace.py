"""Memory that a caller provides: the arguments for it, and the functions that tell its size."""

from bufferize.ir.attributes import argument_attribute, set_function_type
from bufferize.ir.bindings import ir, items
from bufferize.ir.builder import Builder
from bufferize.ir.nodes import Op
from bufferize.ir.outline import Outline
from bufferize.ir.types import MemRef, byte_size, read_memref, read_tensor
from bufferize.memory.calls import (
    RESULT,
    CallGraph,
    ResultSizes,
    function_of,
    is_entry,
    name_of,
    path_of,
)
from bufferize.memory.formulas import Formula, Prologue, varies
from bufferize.memory.frames import Frames
from bufferize.memory.layout import Block
from bufferize.memory.plan import Parameter, Signature

WORKSPACE = "bufferize.workspace"
"""Marks an argument that a plan has added. In a public function it names the size function."""
_DONATIONS = ("tf.aliasing_output", "iree.abi.output")

_OBSTACLES = {
    "size": "its size depends on data, or it has a layout or elements that bytes cannot stand for",
    "escapes": "it is freed by hand, or may be used after the last use that can be seen",
    "recurs": "a loop may keep it for any number of iterations, or change its size",
    "region": "it is allocated in a region whose number of threads is not known",
    "returned": "it is returned, and a caller has no place for that result",
}


def bytes_type(block: Block) -> MemRef:
    return MemRef((None,), "i8", None, block.space)


def size_function(block: Block, blocks: list[Block]) -> str:
    """Name the function that tells the size of one of a function's workspaces."""
    suffix = "" if block.space is None else f"_{blocks.index(block) + 1}"
    return f"{name_of(block.owner)}_workspace_bytes{suffix}"


def add_parameters(builder: Builder, function: Op, blocks: list[Block]) -> list[ir.Value]:
    """Give `function` an argument for each block."""
    if not blocks:
        return []
    context, entry = builder.context, function.handle.regions[0].blocks[0]
    type, known = function.attribute("function_type").value, function.attribute("arg_attrs")
    types = [builder.type(bytes_type(block)) for block in blocks]
    lists = [builder.attribute("{}")] * len(type.inputs) if known is None else items(known)
    for block in blocks:
        is_public = block.kind == "workspace"
        mark = builder.string(size_function(block, blocks)) if is_public else "unit"
        lists.append(ir.DictAttr.get({WORKSPACE: builder.attribute(mark)}, context))
    set_function_type(function, [*type.inputs, *types], list(type.results))
    function.handle.attributes["arg_attrs"] = ir.ArrayAttr.get(lists, context)
    return [entry.add_argument(each, function.handle.location) for each in types]


def refuse_obstacles(frames: Frames) -> None:
    """Raise an error at the first buffer that a workspace cannot hold."""
    graph, outline = frames.graph, frames.facts.outline
    for id, why in frames.derived["value_unplanned"]:
        value = frames.values[id]
        assert value.op is not None
        raise _no_place(frames, value.op, _OBSTACLES[str(why)])
    for function in graph.functions:
        name, lent = name_of(function), frames.lent[function]
        pieces = [piece for block in lent for piece, _ in block.pieces]
        needs = [piece for piece in pieces if piece.bytes != 0]
        if needs and function in graph.recursive:
            raise _no_place(frames, needs[0].op, f"@{name} is recursive")
        for piece in pieces:
            if varies(piece.bytes):
                raise _no_place(frames, piece.op, "the sizes that it is given depend on data")
        if lent and (user := graph.reference(function)):
            message = f"@{name} cannot take a workspace, since '{user.name}' refers to it"
            raise outline.error(user, message)
        for call in graph.callers[function] if lent else ():
            caller = function_of(call)
            if call not in frames.frame or not (caller and frames.lent[caller]):
                raise _no_place(frames, call, "no workspace reaches this call")


def _no_place(frames: Frames, op: Op, why: str) -> Exception:
    if op.name == "func.call":
        what = f"the memory of @{name_of(frames.graph.callee[op])}"
    else:
        what = f"a buffer of type '{op.results[0].type}'" if op.results else "this op's memory"
    message = f"{what} cannot lie in the workspace: {why}"
    note = "without 'workspace-argument', it is allocated on the heap"
    return frames.facts.outline.error(op, message, note)


def add_size_functions(frames: Frames, results: ResultSizes) -> None:
    """Add functions of the source's arguments that give each size which a caller must provide."""
    builder = Builder(frames.facts.outline.module.context)
    for function in filter(is_entry, frames.graph.functions):
        lent = frames.lent[function]
        sizes = {size_function(block, lent): block.bytes for block in lent}
        for (index, dim), size in results.get(path_of(function), {}).items():
            sizes[_result_function(function, index, dim)] = size
        for name, formula in reversed(sizes.items()):
            if (rival := frames.facts.outline.symbol(function, name)) is not None:
                message = f"'workspace-argument' needs the name @{name}, which is taken"
                raise frames.facts.outline.error(rival, message)
            _add_function(builder, function, name, formula)


def _add_function(builder: Builder, like: Op, name: str, formula: Formula) -> None:
    inputs = like.attribute("function_type").value.inputs
    types = [type for k, type in enumerate(inputs) if _role(like, k) == "input"]
    signature = ir.FunctionType.get(types, [builder.type("index")], builder.context)
    attributes: dict[str, ir.Attribute | str] = {
        "sym_name": builder.string(name),
        "function_type": ir.TypeAttr.get(signature, builder.context),
    }
    if like.attribute("llvm.emit_c_interface") is not None:
        attributes["llvm.emit_c_interface"] = "unit"
    builder.after(like.handle)
    entry = builder.block(builder.create("func.func", (), (), attributes, 1).regions[0], types)
    placeholder = builder.create("func.return")
    builder.before(placeholder)
    builder.create("func.return", [Prologue(builder, entry, builder.location).index(formula)])
    placeholder.erase()


def _role(function: Op, index: int) -> str:
    if argument_attribute(function, index, WORKSPACE) is not None:
        return "workspace"
    return "input" if argument_attribute(function, index, RESULT) is None else "result"


def _result_function(function: Op, index: int, dim: int) -> str:
    return f"{name_of(function)}_result_{index}_dim_{dim}"


def result_sizes(source: Outline) -> ResultSizes:
    """Read off a module on tensors the result sizes that its arguments determine."""
    graph, found = CallGraph(source), {}
    for function in filter(is_entry, graph.functions):
        types = function.attribute("function_type").value.results
        shapes = ((k, read_tensor(type)) for k, type in enumerate(types))
        found[path_of(function)] = {
            (index, dim): size
            for index, type in shapes
            if type is not None and None in (type.shape or ())
            for dim, size in enumerate(graph.sizes[function].returned(index))
            if (type.shape or ())[dim] is None and not varies(size)
        }
    return found


def signature(frames: Frames, function: Op, results: ResultSizes) -> Signature:
    """Describe a public function, to which the plan has added its arguments."""
    type, lent = function.attribute("function_type").value, frames.lent[function]
    inputs, known = list(type.inputs), results.get(path_of(function), {})
    arguments = []
    for index, each in enumerate(inputs[: len(inputs) - len(lent)]):
        marks = (argument_attribute(function, index, name) for name in (RESULT, *_DONATIONS))
        result = next((int(m.value) for m in marks if isinstance(m, ir.IntegerAttr)), None)
        role, buffer = _role(function, index), read_memref(each)
        dims = (dim for k, dim in known if k == result and role == "result")
        sizes = tuple(_result_function(function, result or 0, dim) for dim in dims)
        arguments.append(
            Parameter(role, str(each), buffer and byte_size(buffer), None, result, sizes)
        )
    for block in lent:
        bytes = block.bytes if isinstance(block.bytes, int) else None
        sizes = (size_function(block, lent),)
        arguments.append(
            Parameter("workspace", str(bytes_type(block)), bytes, block.alignment, None, sizes)
        )
    return Signature(name_of(function), tuple(arguments), tuple(map(str, type.results)))
