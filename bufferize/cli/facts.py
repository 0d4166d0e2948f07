"""`bufferize facts`: write the input relations of a program as a dump."""

import argparse
import os
from pathlib import Path

from bufferize.analysis.relations import main_program
from bufferize.cli.flags import options_from
from bufferize.cli.inputs import add_input, read_source
from bufferize.cli.main import Subparsers
from bufferize.dump.folder import SOURCE_FILE, read_options, write_dump
from bufferize.errors import BufferizeError, Place
from bufferize.options.op_filter import entries


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "facts",
        help="write a program's facts as a dump",
        description="Write one NAME.facts for each input relation, and the source. Given a dump, "
        "extract the facts of its source again, with its options and filter.",
    )
    add_input(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the dump")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    base = None
    if os.path.isdir(arguments.input):
        directory = Path(arguments.input)
        base = read_options(directory, main_program())
        if any(entry.kind == "predicate" for entry in entries(base.op_filter)):
            message = "the filter has a predicate, which only Python can apply to the source again"
            raise BufferizeError(message, Place(str(directory / "op_filter.facts")))
        arguments.input = str(directory / SOURCE_FILE)
    from bufferize.job import Job

    options = options_from(arguments, base)
    job = Job(read_source(arguments), options)
    write_dump(arguments.output, job.relations, job.source.content)
