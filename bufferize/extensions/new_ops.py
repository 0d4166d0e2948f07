"""Ask the rules whether the filter allows an op that a rewrite has created."""

from bufferize.analysis.relations import Rows, main_program
from bufferize.datalog import evaluate
from bufferize.emit.rewriter import Rewriter
from bufferize.errors import blaming
from bufferize.ir.bindings import ir, items
from bufferize.ir.types import read_tensor
from bufferize.options.op_filter import entries
from bufferize.support.memo import table


class _Allowed(dict[tuple[str, ...], bool]):
    """The answer for an op's name and the predicates that hold for it."""


def works_on_tensors(op: ir.Operation) -> bool:
    """Say whether an operand, a result or a block argument of `op` is a tensor."""
    blocks = [block for region in op.regions for block in region.blocks]
    values = [*items(op.operands), *items(op.results), *(a for b in blocks for a in b.arguments)]
    return any(read_tensor(value.type) for value in values)


def is_allowed(op: ir.Operation, rewriter: Rewriter) -> bool:
    """Derive `op_allowed` for a program that has nothing but `op`."""
    options, holding = rewriter.types.converter.options, []
    for _, _, name, predicate in entries(options.op_filter):
        with blaming(f"the filter's predicate '{name.partition('#')[0]}'"):
            if predicate and predicate(op):
                holding.append(name)
    key, known = (op.name, *holding), table(rewriter.memo, _Allowed)
    if key not in known:
        facts: Rows = {
            "op": [(1, op.name, 0, 2)],
            "name_dialect": [(op.name, op.name.partition(".")[0])],
            "predicate_holds": [(name, 1) for name in holding],
            "op_filter": rewriter.facts.get("op_filter", ()),
            "option": rewriter.facts.get("option", ()),
        }
        found = evaluate(main_program(), facts, ["op_allowed"], options.engine)
        known[key] = bool(found["op_allowed"])
    return known[key]
