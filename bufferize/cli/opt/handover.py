"""One launch of mlir-opt on one input: its files, its diagnostics and its failure."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bufferize.cli.common import write_stderr, write_stdout
from bufferize.cli.opt.tool import OptTool
from bufferize.cli.opt.tool_messages import Messages, read_messages
from bufferize.errors import BufferizeError, Place
from bufferize.ir.diagnostics import invalid_ir
from bufferize.support.files import read_bytes, temporary_folder, write_file

STDIN = "<stdin>"


class Input(NamedTuple):
    """What the tool reads. `file` holds `data` already, and is "-" to send it by standard input.

    Without a `file`, the data is IR that was printed on the way, whose positions mean nothing.
    """

    data: bytes
    file: str | None = None


def hand_over(
    tool: OptTool,
    words: Sequence[str],
    input: Input,
    name: str,
    listen: Callable[[Messages], None] | None,
) -> bytes:
    """Return the IR that the tool writes, or raise its errors. `name` is that of the source.

    `listen` gets all else that it says. Without it, the launch is silent.
    """
    with temporary_folder() as folder:
        file, result = input.file or str(folder / "between-passes.mlir"), folder / "result"
        if input.file is None:
            write_file(Path(file), input.data)
        words = [file, "-o", str(result), "--mlir-print-op-on-diagnostic=false", *words]
        status, printed, errors = tool.launch(words, input.data if file == "-" else b"")
        messages = read_messages(errors, partial(_renamed, name, input, file))
        failures = [group for group in messages.diagnostics if group[0].severity == "error"]
        # A crash, or a fault in the command line, is explained only by the other lines.
        unexplained = status < 0 or (status and not failures)
        if listen:
            shown = [g for g in messages.diagnostics if not status or g not in failures]
            listen(messages._replace(diagnostics=shown))
            if printed:
                write_stdout(printed)
            if messages.other and not unexplained:
                write_stderr(messages.other)
        if unexplained:
            how = f"was ended by signal {-status}" if status < 0 else f"failed with status {status}"
            said = [*(str(d) for group in failures for d in group), *messages.other.splitlines()]
            raise BufferizeError(f"{tool.name} {how}", None, filter(None, said))
        if status:
            raise invalid_ir(failures)
        if not result.exists():
            raise BufferizeError(f"{tool.name} wrote no output; it must take mlir-opt's flags")
        return read_bytes(result)


def file_with(data: bytes, name: str) -> str | None:
    """Return the word that makes the tool read `data` and call it `name`, if there is one."""
    if name == STDIN:
        return "-"
    is_plain = os.path.isfile(name) and not name.startswith(("-", "@"))
    return name if is_plain and read_bytes(Path(name)) == data else None


def _renamed(name: str, input: Input, file: str, place: Place) -> Place:
    if place.file == "<unknown>" or (input.file is None and place.file == file):
        return Place(name)
    return place._replace(file=name) if file == "-" and place.file == STDIN else place
