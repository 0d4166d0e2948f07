"""Each rule file opens with a program and rows that it derives. rules/main.dl has the form."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from support.core import Compiled, expand, function

from bufferize.analysis.relations import Relations
from bufferize.options import parse_options
from bufferize.support.rules_path import RULES

FOLDERS = ("program", "analysis", "storage", "spec")
FILES = sorted(path for folder in FOLDERS for path in (RULES / folder).rglob("*.dl"))
ARGUMENTS = "%t: $T, %u: $T, %h: $H, %m: $M, %n: index, %p: i1"
GLOBAL = "ml_program.global private mutable @g(dense<0> : $T) : $T\n"
ALL_IN_PLACE = "all in place"


class Example(NamedTuple):
    options: str
    program: str
    rows: list[tuple[str, list[str]]]


def _atoms(rows: str) -> list[tuple[str, list[str]]]:
    atoms = [re.fullmatch(r"(\w+)\((.*)\)", line) for line in rows.splitlines()]
    assert atoms and all(atoms), rows
    return [(atom[1], [cell.strip('"') for cell in atom[2].split(", ")]) for atom in atoms]


def _example(path: Path) -> Example:
    header = path.read_text().partition("\n.once")[0]
    blocks = re.findall(r"(?m)(?:^//   .*\n?)+", header)
    assert len(blocks) >= 2, f"{path.name} opens with no program and rows"
    program, rows = (re.sub(r"(?m)^//   ", "", block) for block in blocks[-2:])
    options = re.match(r"options: (.*)\n", program)
    return Example(
        options[1] if options else "", program[options.end() if options else 0 :], _atoms(rows)
    )


def _analyzed(example: Example) -> Compiled:
    body, _, callee = example.program.partition("}\nfunc.func")
    source = GLOBAL + function(ARGUMENTS, body) + (callee and expand(f"func.func{callee}}}"))
    if example.options != ALL_IN_PLACE:
        words = (word.partition("=") for word in example.options.split())
        return Compiled(source, **parse_options((name, value or None) for name, _, value in words))
    result = Compiled(source)
    result.job.relations = Relations(result.job.relations.facts, decided={"out_of_place": []})
    return result


def _matches(cells: list[str], row: object, windows: set[tuple[str, int]]) -> bool:
    """A window goes by the name of a use that has it."""
    pairs = zip(cells, row if isinstance(row, tuple) else (row,), strict=True)
    return all(cell in ("_", str(each)) or (cell, each) in windows for cell, each in pairs)


def _assert_derives(result: Compiled, atoms: list[tuple[str, list[str]]]) -> None:
    result.job.relations.fetch({relation for relation, _ in atoms})
    for relation, cells in atoms:
        rows, windows = result.rows(relation), result.rows("model_window")
        assert any(_matches(cells, row, windows) for row in rows), f"{relation}{cells}: {rows}"


def test_each_folder_has_rule_files():
    assert {path.relative_to(RULES).parts[0] for path in FILES} == set(FOLDERS)


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(RULES)))
def test_a_rule_file_derives_the_rows_of_its_example(path):
    example = _example(path)
    _assert_derives(_analyzed(example), example.rows)


def test_the_manual_walks_through_real_rows_and_a_real_output():
    page = (RULES.parent / "docs/how-it-works.md").read_text()
    source, output = re.findall(r"(?ms)^```mlir\n(.*?)^```", page)
    result = Compiled(source)
    _assert_derives(result, _atoms("".join(re.findall(r"(?ms)^```souffle\n(.*?)^```", page))))
    assert " ".join(output.split()) in " ".join(result.text.split())
