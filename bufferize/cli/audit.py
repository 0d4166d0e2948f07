"""`bufferize audit`: check the in-place marks of another tool."""

import argparse

from bufferize.cli.common import write_stdout
from bufferize.cli.explain import add_format
from bufferize.cli.flags import add_option_flags, options_from
from bufferize.cli.inputs import read_source
from bufferize.cli.main import Subparsers
from bufferize.options import parse_options


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "audit",
        help="check the in-place marks of another tool",
        description="Check the marks that mlir-opt -one-shot-bufferize=test-analysis-only leaves. "
        "Exits with 1 if a decision is wrong.",
    )
    parser.add_argument("input", help="a marked MLIR file, or - for standard input")
    add_format(parser)
    add_option_flags(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    options, source = options_from(arguments), read_source(arguments)
    from bufferize.reports.audit import Auditor

    boundaries = parse_options(arguments.settings).get("bufferize_function_boundaries")
    auditor = Auditor(source, options, boundaries)
    write_stdout(auditor.json() if arguments.format == "json" else auditor.text(arguments.all))
    return 1 if auditor.faults else 0
