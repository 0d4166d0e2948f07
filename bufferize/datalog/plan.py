"""Chooses the rules and facts that an evaluation needs, and encodes the facts as numbers."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, cast

from bufferize.datalog.program import MAX_NUMBER, MIN_NUMBER, Program, Relation, Row, Rule
from bufferize.errors import BufferizeError

_HINT = "often_empty"


class Plan(NamedTuple):
    """The work for an engine. Every row in it holds numbers alone."""

    arities: dict[str, int]
    """Every relation that the rules mention."""
    rules: list[Rule]
    facts: dict[str, Sequence[Row]]
    outputs: list[str]
    often_empty: frozenset[str]
    """What the facts `often_empty("name")` among the rules say."""

    @property
    def size(self) -> int:
        """The number of facts."""
        return sum(map(len, self.facts.values()))


class SymbolTable:
    """Numbers the strings of one evaluation, so that no engine ever parses one."""

    def __init__(self, program: Program) -> None:
        self._numbers = {text: number for number, text in enumerate(program.symbols)}

    def encode(self, relation: Relation, rows: Sequence[Row]) -> Sequence[Row]:
        if not any(column.is_symbol for column in relation.columns):
            return rows
        numbers = self._numbers
        columns = [
            [numbers.setdefault(cell, len(numbers)) for cell in cells] if is_symbol else cells
            for (_, _, is_symbol), cells in zip(relation.columns, _columns(rows), strict=True)
        ]
        return list(zip(*columns, strict=True))

    def decode(self, relation: Relation, rows: Sequence[Row]) -> Sequence[Row]:
        if not rows or not any(column.is_symbol for column in relation.columns):
            return rows
        texts = list(self._numbers)
        columns = [
            [texts[cell] for cell in cells] if is_symbol else cells
            for (_, _, is_symbol), cells in zip(relation.columns, _columns(rows), strict=True)
        ]
        return list(zip(*columns, strict=True))


def make_plan(
    program: Program, facts: Mapping[str, Sequence[Row]], wanted: Sequence[str], table: SymbolTable
) -> Plan:
    """Plan the derivation of `wanted`. A relation that no rule can add to is not an output."""
    replaced = {name for name in facts if not program.relation(name).is_input}
    rules = [rule for rule in program.rules if rule.head not in replaced]
    rules_of: dict[str, list[Rule]] = {}
    for rule in _rules_that_can_fire(rules, [name for name in facts if facts[name]]):
        rules_of.setdefault(rule.head, []).append(rule)
    outputs = [name for name in wanted if name in rules_of]
    needed = _reachable(outputs, rules_of)
    given = {name: facts[name] for name in needed if facts.get(name)}
    for name, rows in given.items():
        check_rows(program.relations[name], rows)
    return Plan(
        arities={name: len(program.relations[name].columns) for name in needed},
        rules=[rule for name in needed for rule in rules_of.get(name, ())],
        facts={name: table.encode(program.relations[name], rows) for name, rows in given.items()},
        outputs=outputs,
        often_empty=_often_empty(program, rules_of.get(_HINT, ())),
    )


def check_rows(relation: Relation, rows: Sequence[Row]) -> None:
    """Reject rows that do not fit the columns of `relation`."""
    if not rows:
        return
    if set(map(len, rows)) != {len(relation.columns)}:
        row = next(row for row in rows if len(row) != len(relation.columns))
        count = len(relation.columns)
        raise BufferizeError(f"a row of '{relation.name}' must have length {count}: {row!r}")
    if not any(column.is_symbol for column in relation.columns):
        with suppress(TypeError, OverflowError):  # The slow way only finds the culprit.
            array("i", chain.from_iterable(cast("Sequence[tuple[int, ...]]", rows)))
            return
    for column, cells in zip(relation.columns, _columns(rows), strict=True):
        where = f"column '{column.name}' of '{relation.name}'"
        expected = str if column.is_symbol else int
        if not all(issubclass(found, expected) for found in set(map(type, cells))):
            cell = next(cell for cell in cells if not isinstance(cell, expected))
            raise BufferizeError(f"{where} has type {column.type}, but holds {cell!r}")
        if not column.is_symbol and (min(cells) < MIN_NUMBER or max(cells) > MAX_NUMBER):
            cell = next(cell for cell in cells if not MIN_NUMBER <= cell <= MAX_NUMBER)
            raise BufferizeError(f"{where} holds {cell}, which does not fit in 32 bits")


def _often_empty(program: Program, hints: Sequence[Rule]) -> frozenset[str]:
    return frozenset(
        program.symbols[value]
        for rule in hints
        for column, value in rule.constants
        if program.relations[_HINT].columns[column].is_symbol
    )


def _columns(rows: Sequence[Row]) -> list[Sequence[Any]]:
    return [list(map(itemgetter(index), rows)) for index in range(len(rows[0]))]


def _rules_that_can_fire(rules: Sequence[Rule], filled: Collection[str]) -> list[Rule]:
    missing = [len(rule.requires) for rule in rules]
    waiting: dict[str, list[int]] = {}
    for index, rule in enumerate(rules):
        for name in rule.requires:
            waiting.setdefault(name, []).append(index)
    queue = [*filled, *(rule.head for rule in rules if not rule.requires)]
    for name in queue:
        for index in waiting.pop(name, ()):
            missing[index] -= 1
            if not missing[index]:
                queue.append(rules[index].head)
    return [rule for rule, count in zip(rules, missing, strict=True) if not count]


def _reachable(roots: Iterable[str], rules_of: Mapping[str, Sequence[Rule]]) -> list[str]:
    order = list(roots)
    seen = set(order)
    for name in order:
        for rule in rules_of.get(name, ()):
            order += [read for read in rule.reads if read not in seen]
            seen.update(rule.reads)
    return order
