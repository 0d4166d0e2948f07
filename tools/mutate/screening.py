"""Find the recorded inputs on which a mutant changes a wanted relation, many in one grounding.

Every relation gets a first column that tells the inputs apart, so that their ids and options need
not agree. The rules as they are run once for a batch. For each mutant, a fork of the grounder asks
on which inputs its clause makes a difference. For those alone it derives what lies downstream
again, under other names, and compares. This only chooses the tests to run, and kills no mutant.
"""

import marshal
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import clingo

from bufferize.datalog.program import engine_name
from bufferize.datalog.syntax import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Constant,
    Literal,
    Variable,
    atoms,
    names,
    positive_atoms,
)
from bufferize.datalog.to_clingo import to_clingo
from tools.mutate.mutants import Mutant, Rules
from tools.mutate.suite import Input

# Inputs with the same wanted and given relations are of one kind, which `needs` the same rules.
_KIND, _NEEDS, _REACHED = "batch__kind", "batch__needs", "batch__reached"
_NAME = re.compile(r"\br_(\w*)")


class Effect(NamedTuple):
    """The number of inputs on which a clause differs, and of changed relations for each input."""

    reached: int
    changed: dict[int, int]


class Screen:
    """The rules in the form that takes many inputs at once."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.symbols: dict[str, int] = {}
        self.numbers = {name: number for number, name in enumerate(rules.program.relations)}
        self.reads: defaultdict[str, set[str]] = defaultdict(set)
        self.readers: defaultdict[str, set[str]] = defaultdict(set)
        for head, body in rules.clauses:
            for atom in atoms(body):
                self.reads[head.relation].add(atom.relation)
                self.readers[atom.relation].add(head.relation)
        self.texts = [self.text(clause, label) for label, clause in enumerate(rules.clauses)]

    def text(self, clause: Clause, label: int, as_probe: bool = False) -> str:
        """Translate a clause. A probe derives no row, and only says for which inputs it fires."""
        head, place = clause.head, clause.head.place
        which, kind = Variable("batch__input", place), Variable("batch__class", place)

        def widened(atom: Atom) -> Atom:
            return atom._replace(arguments=(which, *atom.arguments))

        def plain(part: Atom | Comparison) -> Atom | Comparison:
            return widened(part) if isinstance(part, Atom) else part

        recursive = () if as_probe else self.rules.groups[head.relation]
        body: list[Literal] = [
            Atom(_KIND, (which, kind), False, place),
            Atom(_NEEDS, (kind, Constant(self.numbers[head.relation], place)), False, place),
        ]
        for part in _connected(clause.body, recursive):
            if isinstance(part, Aggregate):
                body.append(part._replace(body=tuple(map(plain, part.body))))
            else:
                body.append(plain(part))
        head = Atom(_REACHED, (which,), False, place) if as_probe else widened(head)
        return "\n".join(to_clingo(Clause(head, tuple(body)), label, recursive, self.symbols))

    def probes(self, mutant: Mutant) -> str:
        """Return clauses that fire wherever the mutant's could give other rows."""
        probes = []
        for number, new in mutant.clauses.items():
            if mutant.kind != "conjunct":  # It may derive less.
                probes.append(self.rules.clauses[number])
            if new:
                probes.append(Clause(new.head, (*new.body, new.head._replace(negated=True))))
        first = len(self.texts)
        return "\n".join(self.text(c, k, as_probe=True) for k, c in enumerate(probes, first))


def _connected(body: Sequence[Literal], recursive: Collection[str]) -> Iterator[Literal]:
    """Put cross products last. The translation cannot, once all atoms share a variable."""
    rest = positive_atoms(body)
    first = next((atom for atom in rest if atom.relation in recursive), None)
    bound = names(first.arguments) if first else set()
    while rest:
        atom = next((atom for atom in rest if names(atom.arguments) & bound), rest[0])
        rest.remove(atom)
        bound |= names(atom.arguments)
        yield atom
    yield from (part for part in body if not isinstance(part, Atom) or part.negated)


def _closure(roots: Iterable[str], step: Mapping[str, set[str]], stop: Collection[str]) -> set[str]:
    found: set[str] = set()
    pending = list(roots)
    while pending:
        if (name := pending.pop()) not in found and name not in stop:
            found.add(name)
            pending += step.get(name, ())
    return found


class Batch:
    """Inputs, by their numbers, with all that the unchanged rules derive from them."""

    def __init__(self, screen: Screen, inputs: Sequence[Input]) -> None:
        self._screen, self._relations = screen, screen.rules.program.relations
        self._control = clingo.Control(["--warn=none"])
        self._control.register_observer(clingo.Observer(), replace=True)  # Bypasses the solver.
        self._parts = 0
        self._kinds: list[int] = []
        kinds: dict[tuple[frozenset[str], frozenset[str]], int] = {}
        lines = []
        for which, (data, _, wanted) in enumerate(inputs):
            facts = {n: rows for n, rows in marshal.loads(data).items() if n in self._relations}
            given = frozenset(name for name in facts if not self._relations[name].is_input)
            kind = kinds.setdefault((wanted & self._relations.keys() - given, given), len(kinds))
            self._kinds.append(kind)
            lines.append(_fact(_KIND, which, kind))
            for name, rows in facts.items():
                lines += [_fact(name, which, *map(self._number, row)) for row in rows]
        self._needed: set[str] = set()
        self._wanted = {name for wanted, _ in kinds for name in wanted}
        self._given = {name for _, given in kinds for name in given}
        for (asked, given), kind in kinds.items():
            needed = _closure(asked, screen.reads, given)
            self._needed |= needed
            lines += [_fact(_NEEDS, kind, screen.numbers[name]) for name in needed]
            lines += [f"wants({kind},{screen.numbers[name]})." for name in asked]
            lines += [f"gives({kind},{screen.numbers[name]})." for name in given]
        self._ground("".join(lines))
        self._ground("\n".join(self._texts(self._needed, {})))

    def effect(self, mutant: Mutant) -> Effect:
        """Try a mutant. This spoils the batch and may never end, so call it in a confined child."""
        screen = self._screen
        self._ground(screen.probes(mutant))
        reached = [which for (which,) in self._rows(engine_name(_REACHED), 1)]
        if not reached:
            return Effect(0, {})
        heads = {screen.rules.clauses[number].head.relation for number in mutant.clauses}
        downstream = _closure(heads, screen.readers, self._relations.keys() - self._needed)
        renamed = {engine_name(name)[2:] for name in (*downstream, _KIND, "")}  # "" for helpers.
        text = "\n".join(
            [
                *(_fact(_KIND, which, self._kinds[which]) for which in reached),
                *self._texts(downstream, mutant.clauses),
            ]
        )
        lines = [_NAME.sub(lambda name: f"m{name[0]}" if name[1] in renamed else name[0], text)]
        for name in downstream:
            cells = "".join(f",V{k}" for k in range(len(self._relations[name].columns)))
            old, number = f"{engine_name(name)}(I{cells})", screen.numbers[name]
            if name in self._given:
                lines.append(f"m{old}:-m{engine_name(_KIND)}(I,K);gives(K,{number});{old}.")
            if name in self._wanted:
                head = f"changed(I,{number}):-m{engine_name(_KIND)}(I,K);wants(K,{number})"
                lines += [f"{head};m{old};not {old}.", f"{head};{old};not m{old}."]
        self._ground("\n".join(lines))
        return Effect(len(reached), Counter(which for which, _ in self._rows("changed", 2)))

    def _texts(self, heads: set[str], instead: Mapping[int, Clause | None]) -> Iterable[str]:
        lines: dict[str, None] = {}  # Clauses share some helpers.
        for number, (head, _) in enumerate(self._screen.rules.clauses):
            if head.relation in heads and number not in instead:
                lines |= dict.fromkeys(self._screen.texts[number].splitlines())
            elif new := instead.get(number):
                lines |= dict.fromkeys(self._screen.text(new, number).splitlines())
        return lines

    def _number(self, cell: int | str) -> int:
        symbols = self._screen.symbols
        return symbols.setdefault(cell, len(symbols)) if isinstance(cell, str) else int(cell)

    def _ground(self, text: str) -> None:
        self._parts += 1
        self._control.add(f"part{self._parts}", [], text)
        self._control.ground([(f"part{self._parts}", [])])

    def _rows(self, name: str, arity: int) -> list[list[int]]:
        found = self._control.symbolic_atoms.by_signature(name, arity)
        return [[cell.number for cell in atom.symbol.arguments] for atom in found]


def _fact(relation: str, *cells: int) -> str:
    return f"{engine_name(relation)}({','.join(map(str, cells))})."
