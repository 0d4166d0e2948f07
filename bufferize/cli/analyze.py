"""`bufferize analyze`: derive the relations of a program, a dump or a folder of dumps."""

import argparse
import os
from pathlib import Path

from bufferize.cli.common import write_stdout
from bufferize.cli.inputs import add_input, add_rules, relations_from
from bufferize.cli.main import Subparsers
from bufferize.cli.summary import summary
from bufferize.dump.folder import is_dump
from bufferize.dump.results import write_results


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "analyze",
        help="derive the relations, and sum up the decisions",
        description="Print which operands are in place, and why the others are not. The input "
        "may also be a folder of dumps, each of which gets a folder of its name under OUT.",
    )
    add_input(parser)
    add_rules(parser)
    help = "write each output relation to OUT/NAME.csv"
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=help)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    inputs = _inputs(arguments.input)
    loaded = {input: relations_from(arguments, input) for input in inputs}
    summaries = []
    for input, relations in loaded.items():
        footer = ""
        if arguments.output:
            directory = arguments.output / inputs[input]
            write_results(directory, relations)
            footer = f"  Relations are in {directory}\n"
        summaries.append(summary(input, relations) + footer)
    write_stdout("\n".join(summaries))


def _inputs(input: str) -> dict[str, str]:
    """Map each thing to analyze to the name of its folder under OUT."""
    folder = Path(input)
    if os.path.isdir(input) and not is_dump(folder):
        dumps = [path for path in sorted(folder.glob("*")) if path.is_dir() and is_dump(path)]
        if dumps:
            return {str(path): path.name for path in dumps}
    return {input: ""}
