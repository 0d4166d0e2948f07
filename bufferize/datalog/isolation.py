"""Runs the grounder in a child process, where the platform can fork.

The grounder cannot be interrupted, and never frees the atoms that it has seen. A child can be
killed on Ctrl-C, gives all its memory back, and needs no file to return its output.
"""

import _thread
import gc
import os
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from bufferize.errors import BufferizeError
from bufferize.support import short_lived
from bufferize.support.memory_file import written_by

Work = Callable[[str], None]
"""Writes its output to the file with the given name."""

_FORKING = _thread.allocate_lock()  # Keeps the write end of a pipe out of other threads' children.


def capture(work: Work, is_small: bool = False) -> bytes:
    """Run `work`, and return what it wrote. A command does small work itself, to save the fork."""
    try:
        if is_small and short_lived.is_declared() and (output := written_by(work)) is not None:
            return output
        can_fork = hasattr(os, "fork") and os.path.isdir("/dev/fd")
        return _in_child(work) if can_fork else _in_this_process(work)
    except OSError as error:
        raise BufferizeError(f"cannot run the clingo engine: {error}") from None


def _in_this_process(work: Work) -> bytes:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="bufferize-") as folder:
        path = os.path.join(folder, "output")
        work(path)
        with open(path, "rb") as file:
            return file.read()


def _in_child(work: Work) -> bytes:
    # Ctrl-C waits until there is a child to kill, and never reaches the child itself.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    child = 0
    try:
        child, reader = _start(work)
        with open(reader, "rb", buffering=0) as pipe:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            output = pipe.readall()
    except BaseException:
        if child:
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
            _wait(child)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        raise
    code = _wait(child)
    if code < 0:
        notes = ["it may have run out of memory"] if code == -signal.SIGKILL else []
        raise BufferizeError(f"the clingo engine was killed by signal {-code}", notes=notes)
    if code:
        cause = output.rpartition(b"\0")[2].decode(errors="replace")
        raise BufferizeError(f"the clingo engine failed: {cause}")
    return output


def _start(work: Work) -> tuple[int, int]:
    """Return the id of a new child, and the pipe that it writes to."""
    with _FORKING:
        reader, writer = os.pipe()
        try:
            child = os.fork()
            if not child:
                _serve(work, reader, writer)
        except OSError:
            os.close(reader)
            raise
        finally:
            os.close(writer)
    return child, reader


def _serve(work: Work, reader: int, writer: int) -> NoReturn:
    code = 1
    try:
        gc.disable()  # The parent's garbage is not the child's to finalize.
        os.close(reader)
        _thread.start_new_thread(_exit_when_unread, (writer,))
        work(f"/dev/fd/{writer}")
        code = 0
    except Exception as error:
        cause = "out of memory" if isinstance(error, MemoryError) else str(error)
        os.write(writer, b"\0" + cause.encode(errors="replace"))
    finally:
        os._exit(code)


def _exit_when_unread(writer: int) -> None:
    """End the child if its parent dies, which closes the other end of the pipe."""
    watch = select.poll()
    watch.register(writer, select.POLLERR | select.POLLHUP)
    watch.poll()
    os._exit(1)


def _wait(child: int) -> int:
    try:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except ChildProcessError:  # The host program ignores SIGCHLD, or reaps children itself.
        return 0
