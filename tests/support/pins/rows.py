"""What is pinned of a program: the outputs of the analysis and of storage, and their work."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from bufferize.analysis.relations import Relations, main_program
from bufferize.support.rules_path import RULES
from support.pins.names import Names

STAGES = ("analysis", "storage")
_WIDTH, _INDENT = 100, "//    "


@cache
def _declared_in(stage: str) -> list[str]:
    relations = main_program().relations.values()
    return [each.name for each in relations if Path(each.place.file).is_relative_to(RULES / stage)]


@cache
def pinned_relations() -> list[str]:
    """Return the relations of `STAGES` that rules/outputs.dl lists, in the order of the rules."""
    text, relations = (RULES / "outputs.dl").read_text(), main_program().relations
    names = (name for stage in STAGES for name in _declared_in(stage))
    return [n for n in names if relations[n].is_output or f'internal_output("{n}")' in text]


def row_counts(relations: Relations) -> dict[str, int]:
    """Count the rows of all relations of each stage, helpers included."""
    rows = relations.fetch(name for stage in STAGES for name in _declared_in(stage))
    return {stage: sum(len(rows[name]) for name in _declared_in(stage)) for stage in STAGES}


def decisions(relations: Relations) -> str:
    """Write each pinned relation that has rows as comments.

    Rows are apart by semicolons. With two columns, "a, b -> c" is the rows (a, c) and (b, c).
    """
    names, types = Names(relations.facts), relations.program.types
    lines = []
    for name, rows in relations.fetch(pinned_relations()).items():
        is_id = [
            column.type in types and types[column.type].members <= types["Point"].members
            for column in relations.program.relation(name).columns
        ]
        cells = [
            [names[x] if named else _plain(x) for x, named in zip(row, is_id, strict=True)]
            for row in rows
        ]
        texts = _grouped(cells) if len(is_id) == 2 else [", ".join(row) for row in cells]
        lines += _wrapped(name, texts) if texts else []
    return "".join(f"{line}\n" for line in lines)


def _plain(cell: int | str) -> str:
    return f'"{cell}"' if isinstance(cell, str) else str(cell)


def _grouped(pairs: Sequence[Sequence[str]]) -> list[str]:
    groups = defaultdict(list)
    for left, right in pairs:
        groups[right].append(left)
    return [f"{', '.join(lefts)} -> {right}" for right, lefts in groups.items()]


def _wrapped(name: str, rows: Sequence[str]) -> Iterator[str]:
    """Break lines between rows, and after a comma only in a row that is too long for a line."""
    line = f"// {name}:"
    for row in [*(f"{row};" for row in rows[:-1]), rows[-1]]:
        for piece in re.split(r"(?<=,) ", row) if len(_INDENT + row) >= _WIDTH else [row]:
            if len(line + piece) >= _WIDTH:
                yield line
                line = _INDENT
            line += f" {piece}"
    yield line
