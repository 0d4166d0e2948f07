"""Where control flow hands values on: the one model of branches, choices and loops."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from bufferize.ir import ops
from bufferize.ir.nodes import Block, Op, Use, Value


class Transfer(NamedTuple):
    """`operands` become the arguments of a block, or the results of an op, from `first` on."""

    operands: range
    target: Block | Op
    first: int = 0

    @property
    def values(self) -> list[Value]:
        """The followed values that receive an operand."""
        all = self.target.arguments if isinstance(self.target, Block) else self.target.results
        return [value for value in all if value.index >= self.first]

    def pairs(self, op: Op) -> Iterator[tuple[Use, Value]]:
        """Yield each followed operand of `op` with the value that it becomes."""
        for value in self.values:
            yield op.use(self.operands[value.index - self.first]), value


def transfers(op: Op) -> list[Transfer]:
    """Return the ways in which control may leave `op`, or enter its regions."""
    count = len(op.handle.operands)
    if op.name in ops.BRANCHES:
        bounds = list(accumulate(_branch_groups(op)))
        return [Transfer(range(*bounds[k : k + 2]), to) for k, to in enumerate(op.block.successors)]
    if op.name in ops.CHOICES:
        arms = [Transfer(range(0), region.blocks[0]) for region in op.regions]
        return arms + [Transfer(range(0), op)] * (op.name in ops.OPTIONAL_ELSE and len(arms) < 2)
    if op.name == "scf.while":
        return [Transfer(range(count), op.regions[0].blocks[0])]
    if op.name in ops.LOOPS:
        return _iteration(op, range(count - len(op.handle.results), count))
    if op.name not in ops.YIELDS:
        return []
    parent = op.parent
    if op.name == "scf.condition":
        return [Transfer(range(1, count), to) for to in (parent.regions[1].blocks[0], parent)]
    if parent.name == "scf.while":
        return [Transfer(range(count), parent.regions[0].blocks[0])]
    if parent.name in ops.LOOPS:
        return _iteration(parent, range(count))
    return [Transfer(range(count), parent)] if parent.name in ops.CHOICES else []


def _iteration(loop: Op, operands: range) -> list[Transfer]:
    return [Transfer(operands, loop.regions[0].blocks[0], 1), Transfer(operands, loop)]


def _branch_groups(op: Op) -> list[int]:
    """Return the number of operands in front, and then the number that each successor gets."""
    if op.name == "cf.br":
        return [0, len(op.handle.operands)]
    groups = op.integers("operandSegmentSizes")
    return groups[:2] + op.integers("case_operand_segments") if op.name == "cf.switch" else groups
