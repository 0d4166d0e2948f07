"""From a command's `DIR|IN.mlir|-` argument and its flags to a job."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bufferize.cli.flags import add_option_flags, options_from

if TYPE_CHECKING:
    from bufferize.datalog import Program
    from bufferize.ir.source import Source
    from bufferize.job import Job


def add_input(parser: argparse.ArgumentParser) -> None:
    """Add the argument `input`, and the flags for options and ops."""
    parser.add_argument("input", help="an MLIR file, a fact dump, or - for standard input")
    add_option_flags(parser)


def read_source(arguments: argparse.Namespace) -> Source:
    """Return the MLIR that `input` names, and get the bindings and `--ops` ready for it."""
    from bufferize.ir.source import Source

    _prepare(arguments)
    if arguments.input == "-":
        return Source.from_bytes(sys.stdin.buffer.read(), "<stdin>")
    return Source.from_file(Path(arguments.input))


def job_from(
    arguments: argparse.Namespace, *, named: bool = True, program: Program | None = None
) -> Job:
    """Return the job for `input` and the flags. `named` and `program` are as in `Job`."""
    from bufferize.job import Job

    options = options_from(arguments)
    return Job(read_source(arguments), options, named=named, program=program)


def _prepare(arguments: argparse.Namespace) -> None:
    from bufferize.ir.bindings import skip_op_classes

    skip_op_classes()
    for path in arguments.ops:
        from bufferize.extensions import load_descriptions

        load_descriptions(path)
