"""The globals of the `ml_program` dialect."""

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.emitter import Buffer
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.attributes import is_elements
from bufferize.ir.bindings import ir
from bufferize.ir.nodes import Op, Use
from bufferize.ir.outline import Outline
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef, element_count, read_tensor
from bufferize.models.arith import elements_of


def _global(op: Op, outline: Outline) -> Op | None:
    return outline.symbol(op, symbol_name(op.attribute("global")))


def _is_given(value: ir.Attribute | str) -> bool:
    return isinstance(value, str) or is_elements(value)


def _global_type(definition: Op, types: BufferTypes) -> MemRef:
    tensor = read_tensor(definition.attribute("type").value)
    assert tensor is not None
    return types.converter.fresh(tensor, definition)


def _get_global(op: Op, rewriter: Rewriter) -> Buffer:
    definition = _global(op, rewriter.types.outline)
    assert definition is not None
    type = _global_type(definition, rewriter.types)
    handle = rewriter.build.value("memref.get_global", [], type, {"name": op.attribute("global")})
    return rewriter.memory.whole(handle, type)


@model("ml_program.global", always=True)
class Global(OpModel):
    """Becomes a `memref.global`, which needs a static shape."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        if tensor := read_tensor(op.attribute("type").value):
            facts.holds_tensors(op)
            value = elements_of(op)
            is_known = _is_given(value) or value is None or "ml_program.extern" in str(value)
            if element_count(tensor.shape) is None or not is_known:
                facts.refuse(op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if read_tensor(op.attribute("type").value) is None:
            return
        value = elements_of(op)
        is_given = _is_given(value)
        named = {name: op.attribute(name) for name in ("sym_name", "sym_visibility")}
        attributes = {name: a for name, a in named.items() if a is not None}
        attributes["type"] = str(_global_type(op, rewriter.types))
        if is_given or value is None:
            attributes["initial_value"] = "unit" if value is None else value
        if op.attribute("is_mutable") is None and is_given:
            attributes["constant"] = "unit"
        rewriter.constants.define(attributes)
        rewriter.erase(op)


class _Access(OpModel):
    def tie(self, op: Op, facts: OpFacts) -> Op | None:
        """Return the op's global, with which it stands or falls."""
        definition = _global(op, facts.outline)
        if definition is None:
            facts.refuse(op)
        else:
            facts.add("op_tied", op, definition)
        return definition


@model("ml_program.global_load", "ml_program.global_load_const")
class Load(_Access):
    """Shows the global's buffer, or a copy of it if a store could change it meanwhile."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.read_only(op.results[0])
        if definition := self.tie(op, facts):
            facts.add("model_loads", op.results[0], definition)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.replace(op, rewriter.snapshot(op.results[0], _get_global(op, rewriter)))


@model("ml_program.global_store")
class Store(_Access):
    """Copies into the global's buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(op.uses[0])
        if definition := self.tie(op, facts):
            facts.add("model_stores", op, definition)
            if op.uses and op.uses[0].value.type == read_tensor(definition.attribute("type").value):
                facts.add("model_target", op.uses[0], 0, facts.space_of(op.uses[0].value))

    def target(self, source: Use, rewriter: Rewriter) -> Buffer:
        return _get_global(source.op, rewriter)

    def target_type(self, source: Use, types: BufferTypes) -> MemRef:
        return types.converter.fresh(source.value.tensor, source.op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.move(op.uses[0], _get_global(op, rewriter))
        rewriter.erase(op)


@model("ml_program.global_load_graph", "ml_program.global_store_graph")
class InGraph(_Access):
    """Not supported, since a graph has no order. Their global stays a tensor."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        self.tie(op, facts)
        facts.refuse(op)
