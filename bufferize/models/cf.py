"""The branches of the `cf` dialect."""

from collections.abc import Iterator

from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.builder import Builder
from bufferize.ir.control import transfers
from bufferize.ir.nodes import Op, Use, Value, defining_op


def _edges(op: Op) -> Iterator[tuple[Use, Value]]:
    """Pair each tensor operand with the block argument that it becomes."""
    return (pair for way in transfers(op) for pair in way.pairs(op))


@model("cf.br", "cf.cond_br", "cf.switch")
class Branch(OpModel):
    """Hands buffers to the arguments of other blocks."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        for use, argument in _edges(op):
            facts.forwards([use], [argument])
            facts.add("model_successor", use, argument.block)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        for use, argument in _edges(op):
            rewriter.forward(use, argument)
        if op.name == "cf.switch":
            _name_default_operands(op, rewriter.build)


def _name_default_operands(switch: Op, build: Builder) -> None:
    """MLIR 22 prints `%x#0` among the default's operands, and cannot read that back."""
    for index in transfers(switch)[0].operands:
        operand = switch.handle.operands[index]
        if (source := defining_op(operand)) is not None and len(source.results) > 1:
            true = build.value("arith.constant", [], "i1", {"value": "true"})
            same = build.value("arith.select", [true, operand, operand], operand.type)
            switch.handle.operands[index] = same
