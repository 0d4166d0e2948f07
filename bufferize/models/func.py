"""The `func` dialect, which counts only with `bufferize-function-boundaries`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufferize.ir.attributes import (
    argument_attribute,
    set_function_type,
    without_argument_attributes,
)
from bufferize.ir.bindings import Handle
from bufferize.ir.nodes import Op, Value
from bufferize.ir.outline import Outline
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import (
    MemRef,
    Tensor,
    read_tensor,
)
from bufferize.models.base import OpModel, model
from bufferize.models.facts import OpFacts

if TYPE_CHECKING:
    from bufferize.emit.buffer_types import BufferTypes
    from bufferize.emit.rewriter import Rewriter


_WRITABLE = "bufferization.writable"
_LAYOUT = "bufferization.buffer_layout"
_ACCESS = "bufferization.access"


def _signature(function: Op) -> tuple[list[Handle], list[Handle]]:
    type = function.attribute("function_type").value
    return list(type.inputs), list(type.results)


def _has_tensors(function: Op) -> bool:
    return any(read_tensor(type) for types in _signature(function) for type in types)


def _has_body(function: Op) -> bool:
    return len(function.handle.regions[0].blocks) > 0


def _returns(function: Op) -> list[Op]:
    blocks = function.regions[0].blocks if function.regions else []
    return [block.ops[-1] for block in blocks if block.ops and block.ops[-1].name == "func.return"]


def _callee(op: Op, outline: Outline, attribute: str = "callee") -> Op:
    function = outline.symbol(op, symbol_name(op.attribute(attribute)))
    assert function is not None, "the verifier has checked the symbol"
    return function


def _argument_type(function: Op, index: int, tensor: Tensor, types: BufferTypes) -> MemRef:
    type = types.converter.at_boundary(tensor, function)
    layout = argument_attribute(function, index, _LAYOUT)
    if layout is None:
        return type
    laid_out = types.converter.with_layout(type, layout, function)
    # Nothing lowers a layout without strides, and nobody outside can see a private function's.
    visibility = function.attribute("sym_visibility")
    is_hidden = _has_body(function) and visibility is not None and visibility.value == "private"
    return type if laid_out.strided is None and is_hidden else laid_out


def _result_type(function: Op, index: int, tensor: Tensor, types: BufferTypes) -> MemRef | None:
    returns = _returns(function)
    if returns and types.converter.infers_results:
        return types.common(op.use(index) for op in returns)
    return types.converter.at_boundary(tensor, function)


def _final_result_type(function: Op, index: int, tensor: Tensor, types: BufferTypes) -> MemRef:
    return _result_type(function, index, tensor, types) or types.converter.at_boundary(
        tensor, function
    )


@model("func.func", always=True)
class Func(OpModel):
    """Takes and returns memrefs. An argument is writable, and if written must overlap no other."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("function", op, symbol_name(op.attribute("sym_name")))
        facts.add("model_runs_once", op)
        if _has_tensors(op):
            facts.holds_tensors(op)
        for argument in op.regions[0].blocks[0].arguments if op.regions else []:
            facts.add("function_argument", op, argument.index, argument)
            facts.add("model_named_buffer", argument)
            writable = argument_attribute(op, argument.index, _WRITABLE)
            access = argument_attribute(op, argument.index, _ACCESS)
            if (writable is not None and not writable.value) or (
                access is not None and access.value == "read"
            ):
                facts.add("model_read_only", argument)
            if facts.options.function_arg_type_converter:
                facts.add("model_memory_space", argument)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        return _argument_type(op, value.index, value.type, types)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        inputs, results = _signature(op)
        for side, convert in ((inputs, _argument_type), (results, _final_result_type)):
            for index, type in enumerate(side):
                if tensor := read_tensor(type):
                    side[index] = rewriter.build.type(convert(op, index, tensor, rewriter.types))
        rewriter.finally_(lambda: self._set_signature(op, inputs, results))

    @staticmethod
    def _set_signature(op: Op, inputs: list[Handle], results: list[Handle]) -> None:
        """Change the function last, since its calls read the old types and attributes."""
        set_function_type(op, inputs, results)
        without_argument_attributes(op, (_WRITABLE, _LAYOUT))


@model("func.return")
class Return(OpModel):
    """Hands buffers to the caller, which may read them."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("op_part_of", op, op.parent)
        facts.reads(*op.uses)
        for use in op.uses:
            facts.add("function_return", op.parent, use.index, use)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        for use in op.uses:
            type = _final_result_type(op.parent, use.index, use.value.type, rewriter.types)
            op.handle.operands[use.index] = rewriter.converted(use, type).handle


@model("func.call", always=True)
class Call(OpModel):
    """Does what the rules derive from the callee, or what `bufferization.access` declares."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        callee = _callee(op, facts.outline)
        facts.add("call", op, callee if _has_body(callee) else 0)
        if op.uses or op.results:
            facts.add("op_tied", op, callee)
        for use in op.uses:
            options = facts.options
            if options.function_boundary_type_conversion == "identity-layout-map" or (
                argument_attribute(callee, use.index, _LAYOUT) is not None
            ):
                facts.add("model_needs_dense", use)
        if not _has_body(callee):
            self._describe_external(op, callee, facts)
            return
        for use in op.uses:
            facts.add("call_operand", op, use.index, use)
        for result in op.results:
            facts.add("call_result", op, result.index, result)

    @staticmethod
    def _describe_external(op: Op, callee: Op, facts: OpFacts) -> None:
        """A result may be any part of any operand, or a constant."""
        for use in op.uses:
            declared = argument_attribute(callee, use.index, _ACCESS)
            access = "read-write" if declared is None else declared.value
            if "read" in access:
                facts.reads(use)
            if "write" in access:
                facts.updates(use)
            for result in op.results:
                facts.add("model_aliases", use, result, 0)
        for result in op.results:
            facts.add("model_read_only", result)
            facts.add("model_named_buffer", result)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        return _result_type(_callee(op, types.outline), value.index, value.type, types)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        callee, types = _callee(op, rewriter.types.outline), rewriter.types
        for use in op.uses:
            type = _argument_type(callee, use.index, use.value.type, types)
            op.handle.operands[use.index] = rewriter.converted(use, type).handle
        for result in op.results:
            rewriter.retype(result, _final_result_type(callee, result.index, result.type, types))


@model("func.constant", "func.call_indirect", always=True)
class Indirect(OpModel):
    """Not supported on tensors. A function whose address is taken keeps its tensor signature."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.refuse(op)
        if op.name == "func.call_indirect":
            facts.add("call", op, 0)
        elif _has_tensors(function := _callee(op, facts.outline, "value")):
            facts.holds_tensors(op)
            facts.add("op_tied", op, function)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        """Only ops without tensors get here, and they stay as they are."""
