"""Rows for people: ids become SSA names, op names and places, according to their column's type."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from bufferize.analysis.relations import Relations, Rows
from bufferize.datalog import (
    Program,
    Relation,
    Row,
    evaluate_built_in,
    numbers,
    pairs,
    typed,
    with_query,
)
from bufferize.errors import Place

_ASKED_FOR = ("violation", "violated_read")


class Table(NamedTuple):
    """Rows under the names of their columns. `is_text` tells text columns from numbers."""

    columns: list[str]
    is_text: list[bool]
    rows: Sequence[Row]


class Labels:
    """A name for each id. No two ids get the same one, so that tables can be joined on them.

    `brief` leaves the file's name out of places.
    """

    def __init__(self, facts: Rows, brief: bool = False) -> None:
        self._facts = facts
        self._brief = brief

    def __getitem__(self, id: int) -> str:
        return self._labels.get(id) or f"#{id}"

    @cached_property
    def _labels(self) -> dict[int, str]:
        facts = self._facts
        spots = typed(facts.get("source_place", ()), tuple[int, str, int, int])
        named = typed(facts.get("op", ()), tuple[int, str, int, int])
        places = {
            point: f" at line {line}" if self._brief and line else f" at {Place(file, line)}"
            for point, file, line, _ in spots
        }
        ops = {op: name + places.get(op, "") for op, name, _, _ in named}
        names = dict(typed(facts.get("value_name", ()), tuple[int, str]))
        definers, indices = pairs(facts.get("result", ())), pairs(facts.get("use_index", ()))
        labels = {0: "none", **ops}
        times = Counter(names.values())
        for value, name in names.items():
            where = places.get(definers.get(value, value), "")
            labels[value] = name if times[name] == 1 else name + where
        for use, op, value in numbers(facts.get("operand", ())):
            operand = f"operand {indices[use]}" if use in indices else "an operand"
            labels[use] = f"{names.get(value, f'#{value}')} ({operand} of {ops[op]})"
        for op, _, _, end in named:
            labels[end] = f"end of {ops[op]}"
        blocks: Counter[int] = Counter()
        for block, _, op, end in sorted(numbers(facts.get("block", ()))):
            labels[block] = f"block {blocks[op]} of {ops[op]}"
            labels[end] = f"end of {labels[block]}"
            blocks[op] += 1
        times = Counter(labels.values())
        return {id: text if times[text] == 1 else f"{text} #{id}" for id, text in labels.items()}


def relation_table(relations: Relations, name: str, labels: Labels | None) -> Table:
    """Return a relation in the order of its ids. Without `labels`, the ids are left as they are."""
    rows = sorted(set(relations.fetch_named([name])[name]))
    return _table(relations.program, relations.program.relation(name), rows, labels)


def query_table(relations: Relations, body: str, labels: Labels | None) -> Table:
    """Return the answers to a rule body, with a column for each of its variables."""
    program, answer = with_query(relations.program, body)
    found = evaluate_built_in(program, relations.inputs, [answer.name], relations.engine)
    return _table(program, answer, found[answer.name], labels)


def public_relations(program: Program, checks: bool = False) -> list[Relation]:
    """List the inputs and outputs. `checks` adds the specification's slow verdicts."""
    return [
        relation
        for name, relation in program.relations.items()
        if relation.is_input or relation.is_output or (checks and name in _ASKED_FOR)
        if not relation.is_hidden
    ]


def _table(
    program: Program, relation: Relation, rows: Sequence[Row], labels: Labels | None
) -> Table:
    points = program.types["Point"].members
    named = [
        labels is not None and c.type in program.types and program.types[c.type].members <= points
        for c in relation.columns
    ]
    if labels is not None and any(named):
        rows = [
            tuple(labels[int(x)] if is_id else x for x, is_id in zip(row, named, strict=True))
            for row in rows
        ]
    is_text = [c.is_symbol or is_id for c, is_id in zip(relation.columns, named, strict=True)]
    return Table([column.name for column in relation.columns], is_text, rows)


def printable(cell: object) -> str:
    """Return a cell as one line, with nothing in it that a terminal would act on."""
    text = str(cell)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
