"""Drives clingo's grounder, one stage of a plan at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import clingo

from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Rule, engine_name
from bufferize.datalog.specialize import Specializer


class Grounder:
    """Holds the relations derived so far. `has_rows` is that of `Stages`."""

    def __init__(self, plan: Plan, has_rows: Mapping[str, bool]) -> None:
        self._plan = plan
        self._specializer = Specializer(plan, has_rows)
        self._control = clingo.Control(["--warn=none"])
        self._control.register_observer(clingo.Observer(), replace=True)  # Bypasses the solver.
        self._parts = 0
        self._unloaded = dict(plan.facts)
        self._loaded: list[str] = []
        self._queued = ["#show."]

    def queue(self, rules: Sequence[Rule]) -> None:
        for rule in rules:
            self.load([rule.head, *rule.reads])
        self._queued += self._specializer.statements(rules)

    def load(self, relations: Iterable[str]) -> None:
        """Hand over each one's facts as one term, which parses twice as fast as separate facts."""
        for name in relations:
            if rows := self._unloaded.pop(name, None):
                cells = ",".join(f"V{column}" for column in range(len(rows[0])))
                atom = f"{engine_name(name)}({cells})"
                self._queued.append(f"{atom}:-{atom}=@rows({len(self._loaded)}).")
                self._loaded.append(name)

    def rows(self, index: clingo.Symbol) -> list[clingo.Symbol]:
        """Answer the grounder's call of `@rows`."""
        name = self._loaded[index.number]
        rows = self._plan.facts[name]
        pattern = f"{engine_name(name)}({','.join(['%d'] * len(rows[0]))})"
        text = ",".join([pattern] * len(rows)) % tuple(chain.from_iterable(rows))
        return clingo.parse_term(f"all({text})").arguments

    def run(self) -> None:
        self._parts += 1
        self._control.add(f"part{self._parts}", [], "\n".join(self._queued))
        self._control.ground([(f"part{self._parts}", [])], context=self)
        self._queued = []

    def has_rows(self, relation: str) -> bool:
        return next(self.atoms(relation), None) is not None

    def atoms(self, relation: str) -> Iterator[clingo.SymbolicAtom]:
        name = engine_name(self._specializer.original(relation))
        return self._control.symbolic_atoms.by_signature(name, self._plan.arities[relation])

    def write(self, path: str) -> None:
        """Run the last stage, and print the outputs.

        They come as aspif, which is many times faster than reading atoms through the API. After
        that comes, for each output, the name under which its rows stand.
        """
        names = [self._specializer.original(name) for name in self._plan.outputs]
        self.load(names)
        self.run()
        self._control.register_backend(clingo.BackendType.Aspif, path, replace=True)
        self._queued = [f"#show {engine_name(name)}/{self._plan.arities[name]}." for name in names]
        self.run()
        self._control.solve()  # With no solver attached, this only ends the output.
        self._control.register_observer(clingo.Observer(), replace=True)  # Closes the file.
        with open(path, "ab") as file:
            file.write(" ".join(names).encode())
