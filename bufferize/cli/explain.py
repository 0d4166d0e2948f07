"""`bufferize explain`: say why each copy and allocation exists, and what would remove it."""

import argparse
from pathlib import Path

from bufferize.cli.common import write_stdout
from bufferize.cli.inputs import add_input, job_from
from bufferize.cli.main import Subparsers
from bufferize.support.files import write_file


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "explain",
        help="say why each copy and allocation exists",
        description="Say why each copy and allocation exists, and what would remove it.",
    )
    add_format(parser)
    help = "also write a self-contained page"
    parser.add_argument("--html", type=Path, metavar="FILE", help=help)
    add_max_copies(parser)
    add_input(parser)
    parser.set_defaults(run=_run)


def add_format(parser: argparse.ArgumentParser) -> None:
    """Add the flags `--format` and `--all`."""
    help = "the form of the report on standard output"
    parser.add_argument("--format", choices=("text", "json"), default="text", help=help)
    help = "in text, show every entry, and not just one for each of the main causes"
    parser.add_argument("--all", action="store_true", help=help)


def add_max_copies(parser: argparse.ArgumentParser) -> None:
    """Add the flag `--max-copies`."""
    help = "fail, with the reasons, if the output has more than N copies"
    parser.add_argument("--max-copies", type=_limit, metavar="N", help=help)


def _limit(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"must be a whole number, not '{text}'")
    return int(text)


def _run(arguments: argparse.Namespace) -> None:
    job = job_from(arguments)
    from bufferize.reports.explanation import Explanation

    explanation = Explanation(job)
    if arguments.html:
        write_file(arguments.html, explanation.html())
    as_json = arguments.format == "json"
    write_stdout(explanation.json() if as_json else explanation.text(arguments.all))
    if arguments.max_copies is not None:
        explanation.check_copies(arguments.max_copies, with_reasons=as_json)
