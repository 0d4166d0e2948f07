"""Simplifies the statements of `to_clingo`, once it is known which relations are empty.

The grounder makes an atom for each row that it derives, and for each negation that it tests, and
those are most of its time and memory. So a negation of an empty relation is dropped, and a
relation that is then a mere copy of another is read from that one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Rule, engine_name

_NAME = re.compile(r"\b(r_\w+)(?=\()")


class Specializer:
    """`has_rows` may grow between calls."""

    def __init__(self, plan: Plan, has_rows: Mapping[str, bool]) -> None:
        self._plan, self._has_rows = plan, has_rows
        self._relations = {engine_name(name): name for name in plan.arities}
        self._originals: dict[str, str] = {}
        self._seen: set[str] = set()

    def original(self, relation: str) -> str:
        """Return the relation that holds the rows of `relation`."""
        name = engine_name(relation)
        return self._relations[self._originals.get(name, name)]

    def statements(self, rules: Sequence[Rule]) -> Iterator[str]:
        """Yield what the grounder needs for a group, given all of its rules that can fire."""
        counts = Counter(rule.head for rule in rules)
        clauses = []
        for rule in rules:
            texts = [text for text in dict.fromkeys(rule.clingo) if text not in self._seen]
            self._seen.update(texts)
            own = [clause for text in texts if (clause := self._simplify(text))]
            if not (counts[rule.head] == len(own) == 1 and self._becomes_copy(rule, *own[0])):
                clauses += own
        for head, body in clauses:
            pieces = _NAME.split(";".join(body))
            text = "".join(map(self._originals.get, pieces, pieces))
            yield f"{head}:-{text}." if text else f"{head}."

    def _simplify(self, text: str) -> tuple[str, list[str]] | None:
        """Split a statement into its head and its literals. Return None if it is not needed."""
        head, _, body = text[:-1].partition(":-")
        if self._rows_of(head) is False:  # A projection, which only serves a negation.
            return None
        return head, [
            literal
            for literal in body.split(";")
            if not literal.startswith("not ") or self._rows_of(literal[4:]) is not False
        ]

    def _rows_of(self, atom: str) -> bool | None:
        """Say whether the relation of `atom`, or that which it is a projection of, has rows."""
        name = atom.partition("(")[0].partition("'")[0]
        return self._has_rows.get(self._relations.get(name, ""))

    def _becomes_copy(self, rule: Rule, head: str, body: list[str]) -> bool:
        body = [part for part in body if not (part.endswith("()") and self._rows_of(part))]
        if len(body) != 1 or rule.head in self._plan.facts:
            return False
        name, _, columns = head.partition("(")
        source, _, arguments = body[0].replace("--", "").partition("(")
        each_once = ",".join(f"V{index}" for index in range(self._plan.arities[rule.head])) + ")"
        if source not in self._relations or not columns == arguments == each_once:
            return False
        self._originals[name] = self._originals.get(source, source)
        return True
