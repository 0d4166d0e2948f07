"""Reads and writes relation files: `NAME.facts` and `NAME.csv`, as Soufflé does by default.

Cells are separated by tabs. In a symbol, a backslash starts an escape, which Soufflé passes
through as plain text. The reader also takes what editors and spreadsheets make of these files.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from bufferize.datalog.program import MAX_NUMBER, MIN_NUMBER, Column, Relation, Row
from bufferize.errors import BufferizeError, Place
from bufferize.support.files import read_text

_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r", '"': '\\"'}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_EMPTY = "\\e"  # Stands for no text, in a row that would otherwise be a blank line.
_NULLARY_ROW = "()"

# `re` compiles these on first use, so that importing this module stays cheap.
_NEEDS_ESCAPE = '[\\\\\t\n\r\0\ud800-\udfff]|^["\ufeff]'
_ESCAPE = r'\\(?:[\\tnr"e]|u[0-9a-f]{4})'
_QUOTED = r'"((?:[^"]|"")*+)"'


def format_rows(relation: Relation, rows: Iterable[Row]) -> str:
    """Return the text of the file that holds `rows`."""
    if not relation.columns:
        return "".join(f"{_NULLARY_ROW}\n" for _ in rows)
    if not any(column.is_symbol for column in relation.columns):
        pattern = "\t".join(["%d"] * len(relation.columns)) + "\n"
        return "".join([pattern % row for row in rows])
    special = re.compile(_NEEDS_ESCAPE)
    header = "\t".join(column.name for column in relation.columns)
    lines = []
    for row in rows:
        cells = (special.sub(_escape, c) if isinstance(c, str) else f"{c:d}" for c in row)
        line = "\t".join(cells)
        lines.append(f"{_EMPTY}{line}\n" if not line.strip() or line == header else f"{line}\n")
    return "".join(lines)


def read_rows(path: Path, relation: Relation) -> list[Row]:
    """Return the rows of a file, in its order."""
    text = read_text(path)
    rows = _read_plain_numbers(text, relation)
    return rows if rows is not None else [row for _, row in _read(text, str(path), relation)]


def read_numbered_rows(path: Path, relation: Relation) -> list[tuple[int, Row]]:
    """Return the rows of a file, each after the number of its line."""
    return _read(read_text(path), str(path), relation)


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04x}"


def _unescape(match: re.Match[str]) -> str:
    escape = match[0]
    return "" if escape == _EMPTY else _UNESCAPES.get(escape) or chr(int(escape[2:], 16))


def _read_plain_numbers(text: str, relation: Relation) -> list[Row] | None:
    """Read an unedited file of numbers in bulk. Nine digits always fit in 32 bits."""
    if not relation.columns or any(column.is_symbol for column in relation.columns):
        return None
    line = "\t".join(["-?[0-9]{1,9}"] * len(relation.columns))
    if not re.fullmatch(f"(?:{line}\n)*+", text):
        return None
    return list(zip(*[map(int, text.split())] * len(relation.columns), strict=True))


def _read(text: str, file: str, relation: Relation) -> list[tuple[int, Row]]:
    if "\0" in text:
        place = Place(file, text.count("\n", 0, text.index("\0")) + 1)
        note = "save it as UTF-8, or as UTF-16 with a byte order mark"
        raise BufferizeError("this is not a text file: it holds a NUL character", place, [note])
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    separator = _separator(lines, file, relation)
    header = [column.name for column in relation.columns]
    rows: list[tuple[int, Row]] = []
    for number, line in lines:
        place = Place(file, number)
        cells = _split(line, separator, place)
        if not any(cells):
            continue  # A spreadsheet's empty row.
        while len(cells) > len(header) and not cells[-1].strip():
            cells.pop()
        if not rows and _is_header(cells, relation, place):
            continue
        rows.append((number, _convert(cells, relation, place)))
    return rows


def _separator(lines: Sequence[tuple[int, str]], file: str, relation: Relation) -> str:
    """Choose by the first line. One column needs none, so its symbols may hold any."""
    if len(relation.columns) < 2 or not lines:
        return "\t"
    number, line = lines[0]
    if not relation.columns[-1].is_symbol:
        line = line.rstrip()  # A trailing tab cannot be the start of an empty symbol.
    bare = re.sub(f"(?:^|(?<=[\t,;])){_QUOTED}", "x", line)
    present = [mark for mark in ",;" if mark in bare]
    if not present or "\t" in bare or line.count("\t") == len(relation.columns) - 1:
        return "\t"
    fitting = [mark for mark in present if bare.count(mark) == len(relation.columns) - 1]
    if len(present) > 1 and len(fitting) != 1:
        message = "cannot tell whether commas or semicolons separate the cells"
        raise BufferizeError(message, Place(file, number), ["separate them with tabs"])
    return (fitting or present)[0]


def _split(line: str, separator: str, place: Place) -> list[str]:
    if separator != "\t":  # People put spaces around commas, but never around tabs.
        line = line.strip()
    if '"' not in line:
        cells = line.split(separator)
        return cells if separator == "\t" else [cell.strip() for cell in cells]
    space = "" if separator == "\t" else " *+"
    pattern = re.compile(f'{space}(?:{_QUOTED} *|(?!")([^{separator}]*))({separator}|$)')
    cells = []
    position = 0
    while match := pattern.match(line, position):
        quoted, bare, end = match.groups()
        cells.append(quoted.replace('""', '"') if bare is None else bare.strip() if space else bare)
        if not end:
            return cells
        position = match.end()
    raise BufferizeError(
        f"cell {len(cells) + 1} starts with a quote, but does not end with one",
        place,
        ['write \\" for a quote that starts the text, and \\n for a line break'],
    )


def _is_header(cells: Sequence[str], relation: Relation, place: Place) -> bool:
    header = [column.name for column in relation.columns]
    if list(cells) == header:
        return True
    all_symbols = all(column.is_symbol for column in relation.columns)
    found = [cell.strip().lower() for cell in cells]
    header = [name.lower() for name in header]
    if all_symbols or sorted(found) != sorted(header):
        return False  # Only the exact names tell a header from a row of symbols.
    if found != header:
        message = "this header lists the columns in another order"
        raise BufferizeError(message, place, [_columns_note(relation)])
    return True


def _convert(cells: Sequence[str], relation: Relation, place: Place) -> Row:
    columns = relation.columns
    if not columns and [cell.strip() for cell in cells] == [_NULLARY_ROW]:
        return ()
    if len(cells) != len(columns):
        message = f"expected {len(columns)} cell{'s' * (len(columns) != 1)}, found {len(cells)}"
        notes = [_columns_note(relation)]
        if len(cells) == 1 and columns:
            notes.append("separate cells with tabs, in every line")
        raise BufferizeError(message, place, notes)
    return tuple(
        _symbol(cell) if column.is_symbol else _number(cell, column, place)
        for cell, column in zip(cells, columns, strict=True)
    )


def _symbol(cell: str) -> str:
    return re.sub(_ESCAPE, _unescape, cell) if "\\" in cell else cell


def _number(cell: str, column: Column, place: Place) -> int:
    if len(cell) < 10 and cell.isascii() and cell.isdigit():
        return int(cell)
    shown = cell if len(cell) < 40 else f"{cell[:37]}..."
    match = re.fullmatch(r"([-+]?)([0-9]+)", cell.strip())
    if not match:
        message = f"column '{column.name}' takes a whole number, but holds {shown!r}"
        raise BufferizeError(message, place)
    value = int(match[1] + (match[2].lstrip("0")[:11] or "0"))
    if not MIN_NUMBER <= value <= MAX_NUMBER:
        message = f"column '{column.name}' holds {shown.strip()}, which does not fit in 32 bits"
        raise BufferizeError(message, place)
    return value


def _columns_note(relation: Relation) -> str:
    if not relation.columns:
        return f"'{relation.name}' has no columns, and the line {_NULLARY_ROW} makes it true"
    return f"the columns of '{relation.name}' are {', '.join(c.name for c in relation.columns)}"
