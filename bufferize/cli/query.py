"""`bufferize query`: answer a rule body over all relations."""

import argparse
import csv
import io
import json

from bufferize.analysis.tables import Labels, Table, printable, query_table
from bufferize.cli.common import write_output
from bufferize.cli.inputs import add_input, add_rules, relations_from
from bufferize.cli.main import Subparsers
from bufferize.support.files import spreadsheet_safe


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "query",
        help="answer a query over the relations",
        description="Print the answers to a rule body, with a column for each of its variables. "
        "'bufferize relations' lists what can be asked.",
    )
    add_input(parser)
    parser.add_argument("query", help="a rule body, such as 'out_of_place(u), copy_reason(u, why)'")
    add_rules(parser)
    parser.add_argument("--format", choices=list(_FORMATS), default="table")
    parser.add_argument("--ids", action="store_true", help="show ids in place of names")
    help = "the file for the answers, in place of standard output"
    parser.add_argument("-o", "--output", metavar="FILE", help=help)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    relations = relations_from(arguments, arguments.input)
    labels = None if arguments.ids else Labels(relations.facts)
    table = query_table(relations, arguments.query, labels)
    write_output(arguments.output, _FORMATS[arguments.format](table))


def _as_text(table: Table) -> str:
    if not table.columns:
        return "true\n" if table.rows else "false\n"
    lines = [table.columns, *([printable(cell) for cell in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    text = "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)
    return f"{text}({len(table.rows)} {'row' if len(table.rows) == 1 else 'rows'})\n"


def _as_csv(table: Table) -> str:
    if not table.columns:
        return _as_text(table)
    text = io.StringIO()
    # Quoting all text keeps it one cell where a spreadsheet splits at semicolons or tabs too.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    text.write(",".join(table.columns) + "\n")
    writer.writerows([spreadsheet_safe(cell) for cell in row] for row in table.rows)
    return text.getvalue()


def _as_json(table: Table) -> str:
    objects = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    return json.dumps(objects, indent=2) + "\n"


_FORMATS = {"table": _as_text, "csv": _as_csv, "json": _as_json}
