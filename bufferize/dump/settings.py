"""The two files of a dump that are meant to be edited: `option.facts` and `op_filter.facts`."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bufferize.analysis.relations import Rows
from bufferize.datalog import Program, read_numbered_rows, read_rows
from bufferize.errors import BufferizeError, Place, suggestion
from bufferize.ir.filter_names import check_filter_names, filter_entries
from bufferize.options import Options, option_rows, parse_options
from bufferize.options.op_filter import Entry, OpFilter, entries, filter_of

_EFFECTS = ("allow", "deny")
_KINDS = ("dialect", "operation", "predicate")


def setting_rows(options: Options) -> Rows:
    """Return the rows of `option` and `op_filter`."""
    return {
        "option": option_rows(options),
        "op_filter": [entry[:3] for entry in filter_entries(options)],
    }


def joined_filter(*filters: OpFilter | None) -> OpFilter | None:
    """Return a filter with the entries of all of them, or None if they have none."""
    return filter_of(entry for op_filter in filters for entry in entries(op_filter))


def read_settings(directory: Path, program: Program) -> Options:
    """Return the options and the filter. An option that has no row has its default."""
    op_filter = filter_of(entry for _, entry in _filter_rows(directory, program))
    values = _option_values(directory, program)
    with _located(Place(str(directory / "option.facts"))):
        return Options(op_filter=op_filter, **values)


def check_saved_filter(directory: Path, program: Program, op_names: Collection[str]) -> None:
    """Refuse a row of `op_filter.facts` whose name looks misspelt."""
    for place, entry in _filter_rows(directory, program):
        check_filter_names([entry], op_names, place)


def _rows(directory: Path, program: Program, name: str) -> Iterator[tuple[Place, list[str]]]:
    path, relation = directory / f"{name}.facts", program.relation(name)
    for line, row in read_numbered_rows(path, relation):
        cells = [str(cell).strip() for cell in row]
        if [cell.lower() for cell in cells] != [column.name for column in relation.columns]:
            yield Place(str(path), line), cells


def _filter_rows(directory: Path, program: Program) -> Iterator[tuple[Place, Entry]]:
    for place, (effect, kind, name) in _rows(directory, program, "op_filter"):
        for column, word, known in (("effect", effect, _EFFECTS), ("kind", kind, _KINDS)):
            if word not in known:
                hint = suggestion("operation" if word == "op" else word.lower(), known)
                note = f"the {column} is one of {', '.join(known)}"
                raise BufferizeError(f"unknown {column} {word!r}{hint}", place, [note])
        if not name:
            raise BufferizeError(f"the name of the {kind} is empty", place)
        if kind == "predicate" and "#" not in name:
            _require_predicate(directory, program, name, place)
        yield place, Entry(effect, kind, name)


def _require_predicate(directory: Path, program: Program, name: str, place: Place) -> None:
    """A predicate from Python has a numbered name, and may hold for no op. Others need rows."""
    rows = read_rows(directory / "predicate_holds.facts", program.relation("predicate_holds"))
    if name not in (known := {str(row[0]) for row in rows}):
        message = f"predicate_holds.facts lists no op for '{name}'{suggestion(name, known)}"
        raise BufferizeError(message, place)


def _option_values(directory: Path, program: Program) -> dict[str, Any]:
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    for place, (name, text) in _rows(directory, program, "option"):
        with _located(place):
            [(field, value)] = parse_options([(name, text or None)]).items()
        if isinstance(value, tuple):
            values[field] = values.get(field, ()) + value
        elif values.setdefault(field, value) != value:
            message = f"'{name}' already has another value, in line {lines[field]}"
            raise BufferizeError(message, place, ["keep one of the two rows"])
        lines.setdefault(field, place.line)
    return values


@contextmanager
def _located(place: Place) -> Iterator[None]:
    try:
        yield
    except BufferizeError as error:
        raise BufferizeError(error.message, place, error.notes) from None
