"""Checks that each id in a dump is defined once, as the kind of thing that its column takes."""

from collections.abc import Mapping
from pathlib import Path

from bufferize.analysis.relations import Rows
from bufferize.datalog import Program, Relation, Row, read_numbered_rows
from bufferize.errors import BufferizeError, Place

# The first column of each of these relations defines ids of the given type.
_DEFINITIONS = {
    "op": "Op",
    "operand": "Use",
    "result": "Value",
    "block_argument": "Value",
    "block": "Block",
    "window": "Part",
}
_MAY_BE_UNLISTED = {("block_terminator", "op")}


def check_ids(paths: Mapping[str, Path], program: Program, facts: Rows) -> None:
    """Raise an error at the first row with an id that is defined twice, or not at all."""
    defined = _definitions(paths, program, facts)
    for name, rows in facts.items():
        relation = program.keyed(name)
        for index, column in enumerate(relation.columns):
            if column.type not in defined or (name, column.name) in _MAY_BE_UNLISTED:
                continue
            dangling = {row[index] for row in rows} - defined[column.type]
            if name not in _DEFINITIONS or (name, column.name) == ("op", "block"):
                dangling.discard(0)  # It stands for none.
            if dangling:
                row = next(row for row in rows if row[index] in dangling)
                files = [f"{n}.facts" for n, type in _DEFINITIONS.items() if type == column.type]
                raise BufferizeError(
                    f"column '{column.name}' holds the id {row[index]}, "
                    f"which is not defined in {' or '.join(files)}",
                    place_of_row(paths[name], relation, row),
                )


def place_of_row(path: Path, relation: Relation, row: Row) -> Place:
    """Return the line of a file that holds `row`."""
    lines = (line for line, found in read_numbered_rows(path, relation) if found == row)
    return Place(str(path), next(lines, 0))


def _definitions(paths: Mapping[str, Path], program: Program, facts: Rows) -> dict[str, set[int]]:
    defined: dict[str, set[int]] = {type: set() for type in _DEFINITIONS.values()}
    first: dict[tuple[bool, int], tuple[str, Row]] = {}

    def place(name: str, row: Row) -> Place:
        return place_of_row(paths[name], program.relation(name), row)

    for name, type in _DEFINITIONS.items():
        for row in facts[name]:
            id = int(row[0])
            key = (type == "Part", id)  # Parts are numbered apart from points.
            if id <= 0:
                raise BufferizeError(f"an id must be positive, not {id}", place(name, row))
            if key in first:
                note = f"{place(*first[key])}: it is also defined here"
                raise BufferizeError(f"the id {id} is defined twice", place(name, row), [note])
            first[key] = name, row
            defined[type].add(id)
    return defined
