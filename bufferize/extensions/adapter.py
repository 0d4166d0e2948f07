"""Make a user's description work as an op's model."""

from bufferize.datalog import Row
from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.extensions.description import Description
from bufferize.extensions.effects import Effects, Fault, OpInfo, Summary
from bufferize.extensions.emission import Emission
from bufferize.extensions.rewrite import Rewrite
from bufferize.facts import OpFacts
from bufferize.ir.nodes import Op, Value
from bufferize.ir.outline import Outline
from bufferize.ir.types import MemRef
from bufferize.options import Options
from bufferize.support.memo import table

_RELATIONS = (
    "model_aliases",
    "model_allocates",
    "model_lockstep",
    "model_needs_dense",
    "model_read_only",
    "model_reads",
    "model_updates",
    "model_writes",
)


class DescribedModel(OpModel):
    """The model of an op that a user has described."""

    def __init__(self, description: Description) -> None:
        self.description = description
        self.emits = description.rename or description.name
        if not description.rewrite:
            self.twin = "func.call" if description.call else self.emits

    def describe(self, op: Op, facts: OpFacts) -> None:
        with self.description.blamed(facts.outline, op):
            if any(region.blocks[0].arguments for region in op.regions):
                raise Fault("cannot describe the tensor arguments of the op's regions")
        if op.uses or op.results:
            for relation, rows in self._summary(
                op, facts.outline, facts.options
            ).facts.rows.items():
                facts.rows[relation] += rows

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        use = self._summary(op, types.outline, types.converter.options).viewed.get(value)
        if use is None:
            return types.inherited(value)
        # Nothing is promised of a view's layout, so whatever a rewrite gives can be cast to it.
        source = types.of_use(use)
        return source and source._replace(shape=value.type.shape).with_dynamic_layout()

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        description, outline = self.description, rewriter.types.outline
        summary = self._summary(op, outline, rewriter.types.converter.options)
        said = {(name, row) for name, rows in summary.facts.rows.items() for row in rows}
        with description.blamed(outline, op):
            if said != _analyzed(op, rewriter):
                raise Fault("says something else now than when the op was analyzed")
            emission = Emission(summary, rewriter)
            if description.rewrite:
                description.rewrite(OpInfo(op), Rewrite(emission))
            elif description.call:
                emission.as_call(description.call)
            else:
                emission.as_op(description.rename or op.name)
            emission.finish()

    def _summary(self, op: Op, outline: Outline, options: Options) -> Summary:
        summary = Summary(op, OpFacts(outline, options))
        with self.description.blamed(outline, op):
            if len(op.handle.successors):
                raise Fault("cannot describe an op that branches")
            self.description.describe(OpInfo(op), Effects(summary))
            summary.check()
        summary.finish()
        return summary


class _Analyzed(dict[int | str, list[tuple[str, Row]]]):
    """The facts of `_RELATIONS`, by their first column."""


def _analyzed(op: Op, rewriter: Rewriter) -> set[tuple[str, Row]]:
    """Return the facts about `op` that the decisions rest on."""
    if not (index := table(rewriter.memo, _Analyzed)):
        for relation in _RELATIONS:
            for row in rewriter.facts.get(relation, ()):
                index.setdefault(row[0], []).append((relation, tuple(row)))
    ids = [use.id for use in op.uses] + [result.id for result in op.results]
    return {fact for id in ids for fact in index.get(id, ())}
