"""Upstream's greedy analysis: an order of the operands, and rounds of rules/upstream/order.dl."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bufferize.datalog import Program, Row, evaluate_built_in, numbers, pairs
from bufferize.errors import BufferizeError

Rows = Mapping[str, Sequence[Row]]


def ranked_uses(facts: Rows, decidable: Sequence[Row], heuristic: str, seed: int) -> list[int]:
    """Return the uses of `use_decidable` in the order that `heuristic` decides them."""
    ops = [int(op) for op, *_ in sorted(facts.get("op", ()), key=lambda row: row[3])]
    if heuristic == "fuzzer":
        import random

        random.Random(seed).shuffle(ops)
    elif heuristic == "bottom-up":
        ops.reverse()
    elif heuristic == "bottom-up-from-terminators":
        ops = list(dict.fromkeys([*_from_terminators(facts), *reversed(ops)]))
    turn = {op: k for k, op in enumerate(ops)}
    owner = pairs(facts.get("operand", ()))
    ranked = sorted((late, turn[owner[use]], use) for use, late in numbers(decidable))
    return [use for _, _, use in ranked]


def _from_terminators(facts: Rows) -> list[int]:
    """List the ops that each terminator's operands come from, within its block, depth first."""
    block_of = pairs(facts.get("op", ()), 2)
    definer = pairs(facts.get("result", ()))
    sources = defaultdict(list)
    for _, op, value in sorted(numbers(facts.get("operand", ()))):
        sources[op].append(definer.get(value, 0))
    found: dict[int, None] = {}
    terminators = numbers(facts.get("block_terminator", ()))
    for block, terminator in sorted(terminators, key=lambda row: row[1]):
        pending = [terminator]
        while pending:
            op = pending.pop()
            if op not in found and block_of.get(op) == block:
                found[op] = None
                pending += sources[op]
    return list(found)


def decide_in_order(
    program: Program, facts: Rows, order: Sequence[int], forced: Iterable[int], engine: str
) -> dict[str, list[Row]]:
    """Copy the operands that the specification blames until it finds no violation.

    Only the uses in `order` can be blamed. Those in `forced` are out of place from the start.
    """
    copies: list[Row] = [(use,) for use in forced]
    reasons: list[Row] = [(use, "no analysis") for (use,) in copies]
    conflicts: list[Row] = []
    ranks = [(use, rank) for rank, use in enumerate(order, 1)]
    wanted = ["violation", "next_copy", "next_reason", "next_conflict"]
    while True:
        given = {**facts, "use_rank": ranks, "out_of_place": copies}
        found = evaluate_built_in(program, given, wanted, engine)
        if not found["violation"]:
            return {"out_of_place": copies, "copy_reason": reasons, "copy_conflict": conflicts}
        if not set(found["next_copy"]) - set(copies):
            raise BufferizeError(
                "no copy of an operand resolves a conflict in this order of decisions",
                notes=["the default analysis-heuristic has more ways to resolve it"],
            )
        copies += found["next_copy"]
        reasons += found["next_reason"]
        conflicts += found["next_conflict"]
