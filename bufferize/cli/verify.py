"""`bufferize verify`: prove memref IR right against its source."""

import argparse

from bufferize.cli.common import write_stdout
from bufferize.cli.explain import add_format
from bufferize.cli.flags import add_option_flags, options_from
from bufferize.cli.inputs import read_source, source_at
from bufferize.cli.main import Subparsers
from bufferize.errors import BufferizeError


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "verify",
        help="prove that bufferized IR does what its source does",
        description="Prove the output of any bufferizer right. Exits with 0 only if that succeeds.",
    )
    parser.add_argument("input", metavar="source", help="an MLIR file, or - for standard input")
    parser.add_argument(
        "output", help="what was made of that file with -mlir-print-debuginfo, or -"
    )
    add_format(parser)
    add_option_flags(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    if arguments.input == arguments.output == "-":
        raise BufferizeError("only one of the two files can come from standard input")
    options, source = options_from(arguments), read_source(arguments)
    from bufferize.reports.verdict import Verified

    verified = Verified(source, source_at(arguments.output), options)
    as_json = arguments.format == "json"
    write_stdout(verified.to_json() if as_json else verified.to_text(all=arguments.all))
    return 0 if verified.ok else 1
