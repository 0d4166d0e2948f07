"""Drives clingo's grounder, one stage of a plan at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

from bufferize.datalog.libclingo import Control
from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Rule, engine_name
from bufferize.datalog.specialize import Specializer


class Grounder:
    """Holds the relations derived so far. `has_rows` is that of `Stages`."""

    def __init__(self, plan: Plan, has_rows: Mapping[str, bool]) -> None:
        self._plan = plan
        self._specializer = Specializer(plan, has_rows)
        self._unloaded = dict(plan.facts)
        self._loaded: list[str] = []
        # A method here would close a cycle, and the commands collect no garbage.
        self._control = Control(partial(_rows, plan, self._loaded))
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

    def run(self) -> None:
        self._control.ground("\n".join(self._queued))
        self._queued = []

    def has_rows(self, relation: str) -> bool:
        return any(self.atoms(relation))

    def atoms(self, relation: str) -> Iterator[bool]:
        name = engine_name(self._specializer.original(relation))
        return self._control.atoms(name, self._plan.arities[relation])

    def write(self, path: str) -> None:
        """Run the last stage, and print the outputs.

        They come as aspif, which is many times faster than reading atoms through the API. After
        that comes, for each output, the name under which its rows stand.
        """
        names = [self._specializer.original(name) for name in self._plan.outputs]
        self.load(names)
        self.run()
        shown = (f"#show {engine_name(name)}/{self._plan.arities[name]}." for name in names)
        self._control.write("\n".join(shown), path)
        with open(path, "ab") as file:
            file.write(" ".join(names).encode())


def _rows(plan: Plan, loaded: Sequence[str], index: int) -> str:
    """Answer the grounder's call of `@rows`."""
    rows = plan.facts[loaded[index]]
    pattern = f"{engine_name(loaded[index])}({','.join(['%d'] * len(rows[0]))})"
    return f"all({','.join([pattern] * len(rows))})" % tuple(chain.from_iterable(rows))
