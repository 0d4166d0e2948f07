"""From a command's `DIR|IN.mlir|-` argument and its flags to a job, or to relations alone."""

from __future__ import annotations

import argparse
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bufferize.analysis.relations import Relations, main_program
from bufferize.analysis.user_rules import program_with, require_no_own_inputs
from bufferize.cli.flags import add_option_flags, options_from
from bufferize.datalog import Program
from bufferize.dump.replay import job_of, open_dump

if TYPE_CHECKING:
    from bufferize.ir.source import Source
    from bufferize.job import Job


def add_input(parser: argparse.ArgumentParser) -> None:
    """Add the argument `input`, and the flags for options and ops."""
    parser.add_argument("input", help="an MLIR file, a fact dump, or - for standard input")
    add_option_flags(parser)


def add_rules(parser: argparse.ArgumentParser) -> None:
    """Add the flag `--rules`."""
    help = "add the relations of a rule file; can be repeated"
    parser.add_argument(
        "--rules", action="append", default=[], type=Path, metavar="FILE", help=help
    )


def read_source(arguments: argparse.Namespace) -> Source:
    """Return the MLIR that `input` names, and get the bindings and `--ops` ready for it."""
    _prepare(arguments)
    return source_at(arguments.input)


def source_at(name: str) -> Source:
    """Read a file, or standard input if `name` is "-"."""
    from bufferize.ir.source import Source

    if name == "-":
        return Source.from_bytes(sys.stdin.buffer.read(), "<stdin>")
    return Source.from_file(Path(name))


def job_from(
    arguments: argparse.Namespace, *, named: bool = True, program: Program | None = None
) -> Job:
    """Return the job for `input` and the flags. `named` and `program` are as in `Job`."""
    from bufferize.job import Job

    program = program or main_program()
    if os.path.isdir(arguments.input):
        _prepare(arguments)
        dump = open_dump(Path(arguments.input), program, partial(options_from, arguments))
        return job_of(dump, named)
    require_no_own_inputs(program)
    options = options_from(arguments)
    return Job(read_source(arguments), options, named=named, program=program)


def relations_from(arguments: argparse.Namespace, input: str) -> Relations:
    """Return the relations of `input` and `--rules`. A dump is analyzed without MLIR."""
    program = program_with(arguments.rules)
    if os.path.isdir(input) and not arguments.ops:
        return open_dump(Path(input), program, partial(options_from, arguments)).relations
    return job_from(
        argparse.Namespace(**vars(arguments) | {"input": input}), program=program
    ).relations


def _prepare(arguments: argparse.Namespace) -> None:
    from bufferize.ir.bindings import skip_op_classes

    skip_op_classes()
    for path in arguments.ops:
        from bufferize.extensions import load_descriptions

        load_descriptions(path)
