"""The relations of one program, each derived on first use."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from bufferize.datalog import Program, Row, evaluate_built_in, load_program
from bufferize.support.rules_path import RULES

Rows = Mapping[str, Sequence[Row]]


def main_program() -> Program:
    """Return the rules of the analysis."""
    return load_program(RULES / "main.dl")


class Relations:
    """The input and derived relations of one program. Each is derived on first use.

    `facts` are by key, as `Program.swapped` explains. `decided` replaces the decisions of the rules
    by the given rows of `out_of_place`, and perhaps of `copy_reason` and `copy_conflict`.
    """

    def __init__(
        self,
        facts: Rows,
        engine: str = "clingo",
        program: Program | None = None,
        decided: Rows | None = None,
    ) -> None:
        self.facts = facts
        self.engine = engine
        self.program = program or main_program()
        self._decided = decided
        self._derived: dict[str, list[Row]] = {}

    def __getitem__(self, name: str) -> Sequence[Row]:
        return self.fetch([name])[name]

    def fetch(self, keys: Iterable[str]) -> dict[str, Sequence[Row]]:
        """Return the rows of several built-in relations, from one run of the engine."""
        is_input = {key: self.program.keyed(key).is_input for key in keys}
        if missing := [key for key in is_input if not is_input[key] and key not in self._derived]:
            self._derived |= evaluate_built_in(self.program, self.inputs, missing, self.engine)
        return {k: self.facts.get(k, ()) if is_input[k] else self._derived[k] for k in is_input}

    def fetch_named(self, names: Iterable[str]) -> dict[str, Sequence[Row]]:
        """As `fetch`, by the names that a user's rules see."""
        swapped = self.program.swapped
        return {swapped(key): rows for key, rows in self.fetch(map(swapped, names)).items()}

    def option(self, name: str, default: str) -> str:
        """Return the value that the facts give an option."""
        return next(
            (str(row[1]) for row in self.facts.get("option", ()) if row[0] == name), default
        )

    @cached_property
    def inputs(self) -> Rows:
        """The facts, with the derived relations that do not come from the default analysis."""
        heuristic = self.option("analysis-heuristic", "default")
        if self._decided is None and heuristic == "default":
            return self.facts
        facts = with_outside_decisions(self.facts)
        if self._decided is not None:
            return {**facts, "copy_reason": [], "copy_conflict": [], **self._decided}
        from bufferize.analysis.ordering import decide_in_order, ranked_uses

        seed = int(self.option("analysis-fuzzer-seed", "0"))
        start = evaluate_built_in(
            self.program, facts, ["use_decidable", "use_unanalyzed"], self.engine
        )
        order = ranked_uses(facts, start["use_decidable"], heuristic, seed)
        forced = [int(use) for (use,) in start["use_unanalyzed"]]
        return {**facts, **decide_in_order(self.program, facts, order, forced, self.engine)}


def with_outside_decisions(facts: Rows) -> Rows:
    """Turn off the rules that are sound only for the decisions of the default analysis."""
    return {**facts, "decisions_given": [()]}
