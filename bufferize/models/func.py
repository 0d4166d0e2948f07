"""The `func` dialect, which counts only with `bufferize-function-boundaries`."""

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.emitter import Buffer
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.attributes import (
    argument_attribute,
    results_to_arguments,
    set_function_type,
    without_argument_attributes,
)
from bufferize.ir.bindings import ir, items
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.outline import Outline
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef, Tensor, element_count, read_tensor
from bufferize.models.signatures import (
    ACCESS,
    LAYOUT,
    WRITABLE,
    Signature,
    has_body,
    is_donor,
    is_private,
    is_read_only,
    read_signature,
)
from bufferize.options import Options
from bufferize.support.memo import Memo, table


class _Signatures(dict[Op, Signature]):
    """The signature of each function."""


class _OutParameters(dict[tuple[Op, int], Buffer]):
    """The argument that stands for a result of a function, by the result's number."""


def _signature(function: Op, memo: Memo, options: Options) -> Signature:
    known = table(memo, _Signatures)
    if function not in known:
        known[function] = read_signature(function, options)
    return known[function]


def _typed(function: Op, types: BufferTypes) -> Signature:
    return _signature(function, types.memo, types.converter.options)


def _has_tensors(function: Op, facts: OpFacts) -> bool:
    signature = _signature(function, facts.memo, facts.options)
    return any(map(read_tensor, (*signature.inputs, *signature.results)))


def _returns(function: Op) -> list[Op]:
    blocks = function.regions[0].blocks if function.regions else []
    return [block.ops[-1] for block in blocks if block.ops and block.ops[-1].name == "func.return"]


def _callee(op: Op, outline: Outline, attribute: str = "callee") -> Op:
    function = outline.symbol(op, symbol_name(op.attribute(attribute)))
    assert function is not None, "the verifier has checked the symbol"
    return function


def _argument_type(function: Op, index: int, tensor: Tensor, types: BufferTypes) -> MemRef:
    type = types.converter.at_boundary(tensor, function)
    layout = argument_attribute(function, index, LAYOUT)
    if layout is None:
        return type
    laid_out = types.converter.with_layout(type, layout, function)
    # Nothing lowers a layout without strides, and nobody outside can see a private function's.
    is_hidden = has_body(function) and is_private(function)
    return type if laid_out.strided is None and is_hidden else laid_out


def _result_type(function: Op, index: int, tensor: Tensor, types: BufferTypes) -> MemRef | None:
    returns, signature = _returns(function), _typed(function, types)
    if index in signature.donated:
        return _argument_type(function, signature.donated[index], tensor, types)
    if index in signature.out:
        if tensor.shape is None:
            raise function.error(f"result #{index} has no rank, so it cannot be an out-parameter")
        return types.converter.fresh(tensor, function)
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
        if _has_tensors(op, facts):
            facts.holds_tensors(op)
        options = facts.options
        donated = {k: r for r, k in _signature(op, facts.memo, options).donated.items()}
        has_attributes = op.attribute("arg_attrs") is not None
        for argument in op.regions[0].blocks[0].arguments if op.regions else []:
            index = argument.index
            facts.add("function_argument", op, index, argument)
            facts.add("model_named_buffer", argument)
            if options.function_arg_type_converter:
                facts.add("model_memory_space", argument)
                facts.add("model_unstrided", argument)
            elif has_attributes and (layout := argument_attribute(op, index, LAYOUT)) is not None:
                if not str(layout).startswith("strided"):
                    facts.add("model_unstrided", argument)
            elif options.function_boundary_type_conversion == "identity-layout-map":
                facts.add("model_dense", argument)
            if index in donated:
                facts.add("model_donated", argument, donated[index])
            elif has_attributes and is_read_only(op, index):
                facts.read_only(argument)
            elif has_attributes and is_donor(op, index):
                facts.add("model_donor", argument)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        return _argument_type(op, value.index, value.tensor, types)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        signature, build = _typed(op, rewriter.types), rewriter.build
        inputs, results = list(signature.inputs), list(signature.results)
        for side, convert in ((inputs, _argument_type), (results, _final_result_type)):
            for index, type in enumerate(side):
                if tensor := read_tensor(type):
                    side[index] = build.type(convert(op, index, tensor, rewriter.types))
        rewriter.warnings += [rewriter.types.outline.warning(op, why) for why in signature.ignored]
        for index in signature.out:
            handle = op.regions[0].blocks[0].handle.add_argument(results[index], build.location)
            table(rewriter.memo, _OutParameters)[op, index] = rewriter.memory.whole(handle)
        rewriter.finally_(lambda: self._set_signature(op, signature, inputs, results))

    @staticmethod
    def _set_signature(
        op: Op, signature: Signature, inputs: list[ir.Type], results: list[ir.Type]
    ) -> None:
        """Change the function last, since its calls read the old types and attributes."""
        without_argument_attributes(op, (WRITABLE, LAYOUT))
        kept = [k for k in range(len(results)) if signature.is_returned(k)]
        set_function_type(
            op, inputs + [results[k] for k in signature.out], [results[k] for k in kept]
        )
        if len(kept) < len(results):
            results_to_arguments(op, signature.out, kept)


@model("func.return")
class Return(OpModel):
    """Hands buffers to the caller, or puts them into donated arguments and out-parameters."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("op_part_of", op, op.parent)
        facts.reads(*op.uses)
        signature = _signature(op.parent, facts.memo, facts.options)
        targets = {*signature.donated, *signature.out}
        for use in op.uses:
            facts.add("function_return", op.parent, use.index, use)
            if use.index in targets:
                facts.add("model_target", use, 0, facts.space_of(use.value))

    def target(self, source: Use, rewriter: Rewriter) -> Buffer:
        function = source.op.parent
        donated = _typed(function, rewriter.types).donated
        if source.index not in donated:
            return table(rewriter.memo, _OutParameters)[function, source.index]
        return rewriter.holder(function.regions[0].blocks[0].argument(donated[source.index]))

    def target_type(self, source: Use, types: BufferTypes) -> MemRef:
        return _final_result_type(source.op.parent, source.index, source.value.tensor, types)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        signature, turns = _typed(op.parent, rewriter.types), rewriter.decisions.return_turn
        operands = op.operands()
        for use in op.uses:
            rewriter.stage(use)
            if use.id not in turns:
                operands[use.index] = rewriter.converted(
                    use, self.target_type(use, rewriter.types)
                ).handle
        for use in sorted((use for use in op.uses if use.id in turns), key=lambda u: turns[u.id]):
            rewriter.move(use, target := self.target(use, rewriter))
            operands[use.index] = target.handle
        rewriter.build.create(
            op.name,
            [x for k, x in enumerate(operands) if signature.is_returned(k)],
            (),
            op.attributes(),
        )
        rewriter.erase(op)


@model("func.call", always=True)
class Call(OpModel):
    """Does what the rules derive from the callee, or what `bufferization.access` declares."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        callee = _callee(op, facts.outline)
        facts.add("call", op, callee if has_body(callee) else 0)
        if op.uses or op.results:
            facts.add("op_tied", op, callee)
        for use in op.uses:
            options = facts.options
            if options.function_boundary_type_conversion == "identity-layout-map" or (
                argument_attribute(callee, use.index, LAYOUT) is not None
            ):
                facts.contiguous(use)
        if not has_body(callee):
            self._describe_external(op, callee, facts)
            return
        for use in op.uses:
            facts.add("call_operand", op, use.index, use)
        signature = _signature(callee, facts.memo, facts.options)
        for result in op.results:
            if result.index in signature.donated:
                facts.writes(op.use(signature.donated[result.index]), result)
            elif result.index not in signature.out:
                facts.add("call_result", op, result.index, result)
            elif element_count(result.type.shape) is None:
                message = f"'out-params' needs the sizes of result #{result.index} before this call"
                raise op.error(message, "make the callee private, or give the result a static type")
            else:
                facts.new(result)

    @staticmethod
    def _describe_external(op: Op, callee: Op, facts: OpFacts) -> None:
        """A result may be any part of any operand, or a constant."""
        for use in op.uses:
            declared = argument_attribute(callee, use.index, ACCESS)
            access = "read-write" if declared is None else declared.value
            if "read" in access:
                facts.reads(use)
            if "write" in access:
                facts.writes(use)
            for result in op.results:
                facts.add("model_aliases", use, result, 0)
        for result in op.results:
            facts.read_only(result)
            facts.add("model_named_buffer", result)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        callee = _callee(op, types.outline)
        type = _result_type(callee, value.index, value.tensor, types)
        return type and (
            types.of_site(value.id, type) if value.index in _typed(callee, types).out else type
        )

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        callee, types = _callee(op, rewriter.types.outline), rewriter.types
        signature, given = _typed(callee, types), {}
        for use in op.uses:
            type = _argument_type(callee, use.index, use.value.tensor, types)
            given[use.index] = rewriter.converted(use, type)
            op.handle.operands[use.index] = given[use.index].handle
        if signature.has_out_params and op.results:
            self._pass_results(op, signature, given, rewriter)
            return
        for result in op.results:
            rewriter.retype(result, _final_result_type(callee, result.index, result.tensor, types))

    @staticmethod
    def _pass_results(
        op: Op, signature: Signature, given: dict[int, Buffer], rewriter: Rewriter
    ) -> None:
        buffers = {index: given[argument] for index, argument in signature.donated.items()}
        buffers |= {index: rewriter.allocate(op.result(index)) for index in signature.out}
        kept = [result for k, result in enumerate(items(op.handle.results)) if k not in buffers]
        attributes = {"callee": op.attribute("callee")}
        with rewriter.dense_results(
            op, [(op.result(k), buffers[k]) for k in signature.out]
        ) as outs:
            call = rewriter.build.create(
                op.name, op.operands() + outs, [r.type for r in kept], attributes
            )
        for index, result in enumerate(kept):
            result.replace_all_uses_with(call.results[index])
        rewriter.replace(op, *(buffers[result.index] for result in op.results))


@model("func.constant", "func.call_indirect", always=True)
class Indirect(OpModel):
    """Not supported on tensors. A function whose address is taken keeps its tensor signature."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.refuse(op)
        if op.name == "func.call_indirect":
            facts.add("call", op, 0)
        elif _has_tensors(function := _callee(op, facts.outline, "value"), facts):
            facts.holds_tensors(op)
            facts.add("op_tied", op, function)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        """Only ops without tensors get here, and they stay as they are."""
