"""Run rules/spec on given decisions, and on each out-of-place operand tried in place."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from bufferize.analysis.relations import Relations, Rows, with_outside_decisions
from bufferize.datalog import Row, evaluate_built_in, numbers, pairs, typed
from bufferize.reports.index import ids, keyed
from bufferize.reports.operands import Conflict

_WANTED = ("violation", "violated_read")


class Verdict(NamedTuple):
    """The reasons of `violation`, and the rows of `violated_read`, that concern one operand."""

    reasons: list[str]
    conflicts: list[Conflict]


class Checker:
    """Judges the decisions `out_of_place`.

    With `as_upstream`, it shares upstream's caution: loops and unknown ops count as writes, and no
    slices are proved disjoint. Without, it finds only what can go wrong when the program runs.
    """

    def __init__(
        self, relations: Relations, out_of_place: Collection[int], as_upstream: bool = False
    ) -> None:
        self._relations = relations
        self._out_of_place = set(out_of_place)
        facts = relations.facts
        options = [row for row in facts["option"] if row[0] != "analysis-heuristic"]
        heuristic = "bottom-up" if as_upstream else "default"
        self._facts = {
            **with_outside_decisions(facts),
            "option": [*options, ("analysis-heuristic", heuristic)],
            # A presumed write counts only while it is on trial.
            "use_on_trial": [(use,) for use, _, _ in facts.get("operand", ()) if as_upstream],
            "value_snapshot": [],
            "copy_reason": [],
            "copy_conflict": [],
        }
        self._operands = pairs(facts.get("operand", ()), 2)

    def derive(
        self, names: Iterable[str], tried: Collection[int] = (), **given: Sequence[Row]
    ) -> Rows:
        """Return relations under these decisions, but with the uses `tried` in place."""
        copies = [(use,) for use in sorted(self._out_of_place.difference(tried))]
        facts = {**self._facts, "out_of_place": copies, **given}
        return evaluate_built_in(self._relations.program, facts, names, self._relations.engine)

    def late_copies(self) -> set[int]:
        """Return the operands that upstream marks in place, and copies all the same."""
        if not self._facts.get("model_sequential"):
            return set()
        edges = list(self.derive(["upstream_edge"])["upstream_edge"])
        return (
            ids(self.derive(["yield_copied"], alias_edge=edges)["yield_copied"])
            - self._out_of_place
        )

    def faults(self) -> dict[int, Verdict]:
        """Return what is wrong with each in-place write."""
        found = self.derive([*_WANTED, "write_idle"])
        idle = ids(found["write_idle"])
        conflicts = keyed([(row[1], *row) for row in found["violated_read"]], tuple[int, int, int])
        verdicts: dict[int, Verdict] = {}
        for reason, write in typed(found["violation"], tuple[str, int]):
            if reason != "conflict" or write not in idle:
                verdicts.setdefault(write, Verdict([], conflicts[write])).reasons.append(reason)
        return verdicts

    def sure_verdicts(self) -> dict[int, Verdict]:
        """Return some of what `tried_verdicts` would, from a single run."""
        found = self.derive(["sure_conflict", "sure_read_only"])
        conflicts = keyed(found["sure_conflict"], tuple[int, int, int])
        verdicts = {use: Verdict(["conflict"], rows) for use, rows in conflicts.items()}
        for (use,) in numbers(found["sure_read_only"]):
            verdicts.setdefault(use, Verdict([], [])).reasons.append("read-only")
        return verdicts

    def tried_verdicts(self, uses: Collection[int]) -> dict[int, Verdict]:
        """Return what goes wrong with each of `uses` alone in place, if anything does."""
        if not uses:
            return {}
        before = self.derive([*_WANTED, "would_alias"])
        set_of, touched = self._alias_sets(before["would_alias"], uses)
        known = {*before["violation"], *before["violated_read"]}
        verdicts: defaultdict[int, Verdict] = defaultdict(lambda: Verdict([], []))
        for trying in _rounds(self._suspects(uses, known), touched):
            found = self.derive(_WANTED, set(trying.values()))
            for reason, write in set(typed(found["violation"], tuple[str, int])) - known:
                if use := trying.get(set_of[self._operands[write]]):
                    verdicts[use].reasons.append(reason)
            for row in sorted(set(typed(found["violated_read"], tuple[int, int, int])) - known):
                if use := trying.get(set_of[self._operands[row[1]]]):
                    verdicts[use].reasons.append("conflict")
                    verdicts[use].conflicts.append(row)
        return dict(verdicts)

    def _suspects(self, uses: Collection[int], known: set[Row]) -> list[int]:
        """Leave out the uses whose alias set is sound even with all of `uses` in place at once."""
        found = self.derive([*_WANTED, "would_alias"], uses)
        new = {*found["violation"], *found["violated_read"]} - known
        moved = self._out_of_place.difference(uses)
        set_of = self._sets(found["would_alias"], moved)
        troubled = {set_of[self._operands[int(row[1])]] for row in new}
        return [use for use in sorted(uses) if set_of[self._operands[use]] in troubled]

    def _sets(self, edges: Iterable[Row], moved: Collection[int]) -> dict[int, int]:
        """Return alias sets that reach across calls, as a decision's effects do."""
        taken = [(source, use, value) for source, use, value, _ in edges if use not in moved]
        return pairs(self.derive(["alias_set"], alias_edge=taken)["alias_set"])

    def _alias_sets(
        self, edges: Sequence[Row], uses: Collection[int]
    ) -> tuple[dict[int, int], dict[int, set[int]]]:
        """Return the set of each value, and the sets that each of `uses` would merge."""
        set_of = self._sets(edges, self._out_of_place)
        touched = {use: {set_of[self._operands[use]]} for use in uses}
        for _, use, value, _ in typed(edges, tuple[int, int, int, str]):
            if use in touched:
                touched[use].add(set_of[value])
        return set_of, touched


def _rounds(uses: list[int], touched: dict[int, set[int]]) -> Iterator[dict[int, int]]:
    """Yield batches of uses that cannot affect each other, as a map from alias set to use."""
    while uses:
        trying: dict[int, int] = {}
        waiting = []
        for use in uses:
            if touched[use].isdisjoint(trying):
                trying |= dict.fromkeys(touched[use], use)
            else:
                waiting.append(use)
        yield trying
        uses = waiting
