"""`bufferize-opt`: takes `mlir-opt`'s command line. docs/bufferize-opt.md describes it."""

import os
import sys
from collections.abc import Sequence

from bufferize.cli.common import run_guarded, write_stdout
from bufferize.cli.opt.startup import import_bindings, take_over_process


def main(argv: Sequence[str] | None = None) -> int:
    """Run the tool on `argv` and return its exit status.

    Without `argv` the process is the tool's own, and ends here: collecting garbage and taking the
    IR apart would only cost time.
    """
    if argv is not None:
        return run_guarded(lambda: _run(argv))
    take_over_process()
    status = run_guarded(lambda: _run(sys.argv[1:]))
    sys.stderr.flush()
    os._exit(status)


def _run(argv: Sequence[str]) -> int:
    import_bindings()
    from bufferize.cli.opt.arguments import read_arguments
    from bufferize.ir.bindings import MLIR_VERSION, skip_op_classes

    skip_op_classes()
    arguments = read_arguments(argv)
    if arguments.has("help"):
        from bufferize.cli.opt.usage import usage

        write_stdout(usage())
        return 0
    if arguments.has("version"):
        from bufferize import __version__

        write_stdout(f"bufferize-opt {__version__} (MLIR {MLIR_VERSION})\n")
        return 0
    if arguments.has("list-passes") or arguments.has("show-dialects"):
        from bufferize.cli.opt.tool import Tools
        from bufferize.cli.opt.usage import dialect_list, pass_list

        listing = pass_list if arguments.has("list-passes") else dialect_list
        write_stdout(listing(Tools(arguments).found))
        return 0
    from bufferize.cli.opt.driver import run

    return run(arguments)
