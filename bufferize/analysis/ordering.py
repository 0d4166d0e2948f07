"""Upstream's greedy analysis: an order of the operands, and rounds of rules/upstream/order.dl."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bufferize.datalog import Program, Row, evaluate_built_in, numbers, pairs
from bufferize.errors import BufferizeError

Rows = Mapping[str, Sequence[Row]]

_FAULTS = ("violation", "violated_read")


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


class _Search:
    """Decides the `uses` of one alias set, by trials that put the next few of them in place.

    The first `clean` of the undecided ones are known to give no violation, and the first `faulty`
    give `found`. Once those differ by one use, that is copied. Only speed depends on the steps.
    """

    def __init__(self, uses: list[int], found: Rows) -> None:
        self.copies: dict[int, Rows] = {}
        """Each with the faults that it avoids."""
        self._uses, self._found = uses, found
        self._clean, self._faulty = 0, len(uses)
        self._gap = 0  # The number of uses between the last two copies.
        self._gap_after: dict[int, int] = {}
        self._settle()

    @property
    def is_done(self) -> bool:
        return self._clean == len(self._uses)

    def out_of_place(self) -> list[int]:
        """Return the uses that the next trial copies."""
        return [*self.copies, *self._uses[self._step() :]]

    def note(self, found: Rows) -> None:
        """Take the faults of that trial."""
        if found["violation"]:
            self._faulty, self._found = self._step(), found
        else:
            self._clean = self._step()
        self._settle()

    def _step(self) -> int:
        """Networks repeat their layers, so expect the gap that came next before. Else gallop."""
        clean, faulty, count = self._clean, self._faulty, len(self._uses)
        gap = self._gap_after.get(self._gap, 0)
        expected = (step for step in (gap + 1, gap) if clean < step < faulty)
        farthest = count if faulty > count else (clean + faulty) // 2
        return next(expected, min(2 * clean + 1, farthest))

    def _settle(self) -> None:
        if self._clean + 1 == self._faulty <= len(self._uses):
            self.copies[self._uses[self._clean]] = self._found
            self._gap_after[self._gap] = self._clean
            self._gap, self._uses = self._clean, self._uses[self._faulty :]
            self._clean, self._faulty = 0, len(self._uses) + 1


def decide_in_order(
    program: Program, facts: Rows, order: Sequence[int], forced: Iterable[int], engine: str
) -> dict[str, list[Row]]:
    """Copy each operand of `order` that the specification does not allow after those before it.

    The uses in `forced` are out of place from the start.
    """
    copies = list(forced)
    reasons: list[Row] = [(use, "no analysis") for use in copies]
    conflicts: list[Row] = []

    def judge(out_of_place: Iterable[int], *more: str) -> Rows:
        given = {"use_on_trial": order, "out_of_place": out_of_place}
        rows = {name: [(use,) for use in uses] for name, uses in given.items()}
        return evaluate_built_in(program, {**facts, **rows}, [*_FAULTS, *more], engine)

    while (found := judge(copies, "use_suspected"))["violation"]:
        sets = pairs(found["use_suspected"])
        members: defaultdict[int, list[int]] = defaultdict(list)
        copied = set(copies)
        for use in order:
            if use in sets and use not in copied:
                members[sets[use]].append(use)
        if not members:
            raise BufferizeError(
                "no copy of an operand resolves a conflict in this order of decisions",
                notes=["the default analysis-heuristic has more ways to resolve it"],
            )
        faults = _by_set(found, sets)
        searches = {key: _Search(uses, faults[key]) for key, uses in members.items()}
        while active := [key for key, search in searches.items() if not search.is_done]:
            tried = (use for search in searches.values() for use in search.out_of_place())
            faults = _by_set(judge([*copies, *tried]), sets)
            for key in active:
                searches[key].note(faults[key])
        for use, avoided in (item for s in searches.values() for item in s.copies.items()):
            copies.append(use)
            reasons += sorted({(use, reason) for reason, _ in avoided["violation"]})
            conflicts += [(use, *row) for row in avoided["violated_read"]]
    out_of_place: list[Row] = [(use,) for use in copies]
    return {"out_of_place": out_of_place, "copy_reason": reasons, "copy_conflict": conflicts}


def _by_set(found: Rows, sets: Mapping[int, int]) -> Mapping[int, Rows]:
    """Sort faults by the alias set of their write, which is the second column of each."""
    faults: defaultdict[int, dict[str, list[Row]]] = defaultdict(lambda: {n: [] for n in _FAULTS})
    for name in _FAULTS:
        for row in found[name]:
            faults[sets.get(int(row[1]), 0)][name].append(row)
    return faults
