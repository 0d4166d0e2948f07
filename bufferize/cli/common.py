"""How a command writes its result and ends. Every start pays for this module's imports."""

import os
import sys
from collections.abc import Callable

from bufferize.errors import BufferizeError
from bufferize.ir.deferred import defer_compiler_drivers
from bufferize.support import progress

_INTERRUPTED = 130


def run_guarded(command: Callable[[], int | None]) -> int:
    """Run a command, report how it failed without a traceback, and return its exit status."""
    try:
        defer_compiler_drivers()
        with progress.shown():
            status = command() or 0
        write_stdout("")
        return status
    except BufferizeError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_stdout()
        return 0
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
        return 1
    except Exception as error:
        if os.environ.get("BUFFERIZE_TRACEBACK") == "1":
            raise
        print(f"internal error: {type(error).__name__}: {error}", file=sys.stderr)
        print("note: this is a bug; BUFFERIZE_TRACEBACK=1 shows where it is", file=sys.stderr)
        return 1


def write_stderr(message: object) -> None:
    """Print a diagnostic, in place of the progress line."""
    progress.hide()
    print(message, file=sys.stderr)


def write_output(target: str | None, content: str | bytes) -> None:
    """Replace the file `target` in one step, or write to standard output if it is None or "-"."""
    if target is None or target == "-":
        write_stdout(content)
        return
    from pathlib import Path

    from bufferize.support.files import write_file

    write_file(Path(target), content)


def write_stdout(content: str | bytes) -> None:
    """Write and flush. Text is UTF-8 with "\\n" for line ends, whatever the locale."""
    progress.hide()
    try:
        sys.stdout.flush()
        data = memoryview(content.encode(errors="replace") if isinstance(content, str) else content)
        while data:  # An unbuffered stream may take only a part.
            data = data[sys.stdout.buffer.write(data) :]
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        _discard_stdout()
        cause = (error.strerror or str(error)).lower()
        raise BufferizeError(f"cannot write to standard output: {cause}") from None


def _discard_stdout() -> None:
    """Keep Python's last flush from failing again."""
    with open(os.devnull, "wb") as null:
        os.dup2(null.fileno(), sys.stdout.fileno())
