"""The `bufferize` command. Each subcommand is a module with a function `register(subparsers)`.

`register` adds a parser whose default `run` takes the parsed arguments, and returns an exit status
or None. The modules import the pipeline only inside `run`, so that `--help` is quick.
"""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Sequence
from typing import Any, NoReturn, TypeAlias

from bufferize.cli.common import run_guarded, write_stdout
from bufferize.errors import suggestion

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_COMMANDS = ("facts", "analyze", "rewrite", "query", "relations", "explain", "audit", "verify")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    return run_guarded(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(argv: Sequence[str]) -> int | None:
    parser = _Parser(
        prog="bufferize",
        description="MLIR's One-Shot Bufferize, with the analysis written as Datalog.",
    )
    parser.add_argument("--version", action="store_true", help="print the versions and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    first = argv[0] if argv else "--help"
    for name in [first] if first in _COMMANDS else _COMMANDS:
        importlib.import_module(f"bufferize.cli.{name}").register(subparsers)
    try:
        if first not in _COMMANDS and not first.startswith("-"):
            parser.error(f"unknown command '{first}'{suggestion(first, _COMMANDS)}")
        arguments = parser.parse_args(argv)
        if not arguments.version and "run" not in arguments:
            parser.print_help(sys.stderr)
            return 2
    except SystemExit as exit:
        return int(exit.code or 0)
    if arguments.version:
        write_stdout(_version())
        return 0
    status: int | None = arguments.run(arguments)
    return status


def _version() -> str:
    from bufferize import __version__
    from bufferize.ir.bindings import MLIR_VERSION

    return f"bufferize {__version__} (MLIR {MLIR_VERSION})\n"


class _Parser(argparse.ArgumentParser):
    """Takes no abbreviations, suggests flags, and keeps its errors short."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**{"allow_abbrev": False, **settings})

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        arguments, extra = super().parse_known_args(args, namespace)
        flags = [word.partition("=")[0] for word in extra if word.startswith("-")]
        if flags:
            known = [flag for flag in self._option_string_actions if "=" not in flag]
            self.error(f"unknown option '{flags[0]}'{suggestion(flags[0], known)}")
        if extra:
            self.error(f"unexpected argument '{extra[0]}'")
        return arguments, extra

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}\nnote: see '{self.prog} --help'\n")
