"""Give ops more operands and results, such as the flags that travel with buffers.

An op cannot grow, so a wider one is put in front of it. The old one stays until `finish`, which
keeps every handle in the outline valid until then.
"""

from collections.abc import Sequence

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, TypeLike, move_regions, segment_sizes
from bufferize.ir.nodes import Op
from bufferize.memory.edges import Edge


class Widener:
    """Replaces ops by wider ones."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._replaced: list[tuple[ir.Operation, ir.Operation]] = []

    def widen(
        self, op: Op, operands: Sequence[ir.Value], results: Sequence[TypeLike] = ()
    ) -> list[ir.Value]:
        """Append `operands` and `results` to `op`, and return the new results."""
        old, attributes = op.handle, op.attributes()
        if "operandSegmentSizes" in attributes:
            *fixed, last = op.integers("operandSegmentSizes")
            attributes["operandSegmentSizes"] = segment_sizes(*fixed, last + len(operands))
        self._builder.before(old)
        new = self._builder.create(
            op.name,
            [*old.operands, *operands],
            [*old.results.types, *results],
            attributes,
            len(old.regions),
            list(old.successors) or None,
        )
        self._replaced.append((old, new))
        return list(new.results)[len(old.results) :]

    def split(self, edge: Edge, successor: int) -> Op:
        """Put a new block on one edge of a branch, and return the branch that ends this block."""
        builder, branch = self._builder, edge.op.handle
        types = [branch.operands[index].type for index in edge.operands]
        with branch.location:
            block = edge.op.block.handle.create_after(*types)
        builder.location = branch.location
        builder.at_end(block)
        onward = builder.create(
            "cf.br", list(block.arguments), successors=[branch.successors[successor]]
        )
        branch.successors[successor] = block
        return Op(edge.op.id, onward, "cf.br")

    def finish(self) -> None:
        """Move the regions and uses of the old ops to the wider ones, and erase the old ones."""
        for old, new in reversed(self._replaced):
            move_regions(old, new)
            for index in range(len(old.results)):
                old.results[index].replace_all_uses_with(new.results[index])
            old.erase()

    def reroute_default(self, switch: Op) -> None:
        """Move the default operands of a `cf.switch` to a `cf.br` if one prints as `%r#0`.

        MLIR 22 cannot parse that in this one place, and widening gives ops several results.
        """
        builder, old, attributes = self._builder, switch.handle, switch.attributes()
        flag, passed, cases = switch.segments()
        if not any(map(_has_siblings, passed)):
            return
        default, *others = old.successors
        block = old.block.create_after()
        attributes["operandSegmentSizes"] = segment_sizes(1, 0, len(cases))
        builder.before(old)
        builder.create(switch.name, flag + cases, (), attributes, 0, [block, *others])
        builder.at_end(block)
        builder.create("cf.br", passed, successors=[default])
        old.erase()


def _has_siblings(value: ir.Value) -> bool:
    """Say whether `value` is one of several results."""
    return not isinstance(value.owner, ir.Block) and len(value.owner.results) > 1
