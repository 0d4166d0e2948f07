"""Scatter, sort and scan, as IREE (`iree_linalg_ext`) and torch-mlir (`tm_tensor`) emit them.

Both dialects take the same operands in the same order, on tensors and on memrefs.
"""

from bufferize.facts import OpFacts, model
from bufferize.ir.nodes import Op, Use
from bufferize.models.linalg import DestinationStyle


class _FrontEnd(DestinationStyle):
    """Reads every operand, and updates the last ones. A subclass knows of what is not read."""

    replaceable = True

    def describe(self, op: Op, facts: OpFacts) -> None:
        destinations = self.destinations(op)
        inputs, outputs = op.segments()
        # A destination that is a tensor and has no result could only be written behind our back.
        if [use.index for use in destinations] != [len(inputs) + k for k in range(len(outputs))]:
            if op.uses:
                facts.refuse(op)
            return
        facts.reads(*self.read(op))
        for use, result in zip(destinations, op.results, strict=True):
            facts.writes(use, result)

    def read(self, op: Op) -> list[Use]:
        """Return the operands whose old elements matter."""
        return op.uses


@model("iree_linalg_ext.scatter", "tm_tensor.scatter")
class Scatter(_FrontEnd):
    """Combines the updates with the chosen slices of the destination's buffer."""


@model("iree_linalg_ext.sort", "tm_tensor.sort")
class Sort(_FrontEnd):
    """Sorts the buffers of its destinations."""


@model("iree_linalg_ext.scan", "tm_tensor.scan")
class Scan(_FrontEnd):
    """Overwrites its output and updates its accumulator. An inclusive one may write its input."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        super().describe(op, facts)
        # An exclusive scan loads element i - 1 of its input after it has stored that of its output.
        if len(op.uses) == 3 and op.attribute("inclusive").value:
            facts.elementwise(op.use(0), op.use(1))

    def read(self, op: Op) -> list[Use]:
        # Even an inclusive scan keeps its accumulator, if it runs over a single element.
        return [use for use in op.uses if use.index != 1]
