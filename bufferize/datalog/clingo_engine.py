"""Runs a plan on clingo's grounder, which computes the model of a stratified program by itself."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain

import clingo

from bufferize.datalog.isolation import capture
from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Row, Rule, engine_name
from bufferize.errors import BufferizeError

_END = b"\n0\n"


def run_clingo(plan: Plan) -> dict[str, list[Row]]:
    if not plan.outputs:
        return {}
    output = b"\n" + capture(lambda path: _derive(plan, path))
    if not output.endswith(_END):
        raise BufferizeError("the clingo engine stopped before it had written all its results")
    return {name: _read_rows(output, name, plan.arities[name]) for name in plan.outputs}


class Grounder:
    """Holds the relations derived so far."""

    def __init__(self) -> None:
        self._control = clingo.Control(["--warn=none"])
        self._control.register_observer(clingo.Observer(), replace=True)  # Bypasses the solver.
        self._parts = 0
        self._facts: list[Sequence[Row]] = []
        self._ground("#show.")

    def add_facts(self, plan: Plan) -> None:
        """Hand each relation over as one term, which parses twice as fast as separate facts."""
        self._facts = list(plan.facts.values())
        statements = []
        for index, name in enumerate(plan.facts):
            cells = ",".join(f"V{column}" for column in range(plan.arities[name]))
            statements.append(f"{engine_name(name)}({cells}):-r({cells})=@rows({index}).")
        self._ground("".join(statements))

    def rows(self, index: clingo.Symbol) -> list[clingo.Symbol]:
        """Answer the grounder's call of `@rows`."""
        rows = self._facts[index.number]
        pattern = f"r({','.join(['%d'] * len(rows[0]))})"
        text = ",".join([pattern] * len(rows)) % tuple(chain.from_iterable(rows))
        return clingo.parse_term(f"all({text})").arguments

    def add_rules(self, rules: Iterable[Rule]) -> None:
        self._ground("\n".join(dict.fromkeys(text for rule in rules for text in rule.clingo)))

    def count(self, name: str, arity: int) -> int:
        return sum(1 for _ in self._control.symbolic_atoms.by_signature(engine_name(name), arity))

    def write(self, plan: Plan, path: str) -> None:
        """Print the outputs as aspif, many times faster than reading atoms through the API."""
        self._control.register_backend(clingo.BackendType.Aspif, path, replace=True)
        self._ground("".join(f"#show {engine_name(n)}/{plan.arities[n]}." for n in plan.outputs))
        self._control.solve()  # With no solver attached, this only ends the output.
        self._control.register_observer(clingo.Observer(), replace=True)  # Closes the file.

    def _ground(self, text: str) -> None:
        self._parts += 1
        self._control.add(f"part{self._parts}", [], text)
        self._control.ground([(f"part{self._parts}", [])], context=self)


def _derive(plan: Plan, path: str) -> None:
    grounder = Grounder()
    if os.environ.get("BUFFERIZE_PROFILE"):
        from bufferize.datalog.profile import ground_and_report

        ground_and_report(grounder, plan)
    else:
        grounder.add_facts(plan)
        grounder.add_rules(plan.rules)
    grounder.write(plan, path)


def _read_rows(output: bytes, relation: str, arity: int) -> list[Row]:
    """Cut a relation out of aspif, where its rows are adjacent lines such as `4 8 r_a(1,2) 0`."""
    name = engine_name(relation).encode()
    if not arity:
        return [()] if b" %s 0\n" % name in output else []
    marker = b" %s(" % name
    first = output.find(marker)
    if first < 0:
        return []
    lines = output[output.rfind(b"\n", 0, first) : output.find(b"\n", output.rfind(marker))]
    words = lines.replace(marker, b" ").translate(bytes.maketrans(b",)", b"  ")).split()
    width = arity + 3
    assert len(words) == width * lines.count(b"\n"), f"the grounder left '{relation}' undecided"
    return list(
        zip(*(map(int, words[2 + column :: width]) for column in range(arity)), strict=True)
    )
