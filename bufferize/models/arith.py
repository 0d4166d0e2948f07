"""The `arith` dialect."""

import re

from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.attributes import splat_value
from bufferize.ir.bindings import ir
from bufferize.ir.nodes import Op


def elements_of(op: Op, name: str = "value") -> ir.Attribute | str:
    """Return an attribute of elements: as text if complex, which the bindings cannot hold."""
    try:
        return op.attribute(name)
    except TypeError:
        text = op.handle.get_asm(print_generic_op_form=True, use_local_scope=True)
        pattern = rf"\b{name} = (dense<[^>]*> : tensor<.*?>)(?:}}>|, \w+ =)"
        return str(re.findall(pattern, text)[0])


@model("arith.constant")
class Constant(OpModel):
    """Becomes a read-only `memref.global`. Equal constants share one."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.read_only(op.results[0])
        facts.add("model_constant", op.results[0])
        if splat_value(elements_of(op)) is not None:
            facts.uniform(op.results[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        type = rewriter.types.of(op.results[0])
        name = rewriter.constants.symbol(op, type, elements_of(op))
        rewriter.replace(op, rewriter.build.value("memref.get_global", [], type, {"name": name}))

    def scalar(self, op: Op, rewriter: Rewriter) -> ir.Value:
        element = splat_value(op.attribute("value"))
        assert element is not None
        return rewriter.build.value(
            "arith.constant", [], op.results[0].type.element, {"value": element}
        )


@model("arith.index_cast")
class Elementwise(OpModel):
    """Applies the op to each element, into a new buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(*op.uses)
        facts.new(op.results[0])
        if op.results[0].type.shape is None:
            facts.refuse(op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        memory, sources = rewriter.memory, [rewriter.buffer(use) for use in op.uses]
        sizes = memory.sizes(sources[0])
        result = rewriter.allocate(op.results[0], sizes)
        with memory.each_index(sizes) as at:
            elements = [memory.load(source, at) for source in sources]
            element = rewriter.build.value(op.name, elements, result.type.element, op.attributes())
            memory.store(element, result, at)
        rewriter.replace(op, result)


@model("arith.select")
class Select(Elementwise):
    """Chooses one of two buffers, or each element if the condition is a tensor."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        if len(op.uses) == 2:
            facts.forwards(op.uses, op.results * 2)
        else:
            super().describe(op, facts)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if len(op.uses) != 2:
            super().rewrite(op, rewriter)
            return
        for use in op.uses:
            rewriter.forward(use, op.results[0])
        rewriter.retype(op.results[0])
